"""Compiles the hot loops: every module that has a .pxd file of C types beside it."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOTS = ["runtime", "pipeline"]
DIRECTIVES = {
    "annotation_typing": False,  # the annotations are for mypy; the C types are in the .pxd
    "boundscheck": False,
    "cdivision": True,
    "infer_types": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}


class TranslateAndCompile(build_ext):
    """Runs Cython only when building, so that pip can read the requirements without waiting."""

    def run(self) -> None:
        translated = cythonize(
            self.extensions,
            build_dir="build/cython",
            include_path=ROOTS,
            compiler_directives=DIRECTIVES,
        )
        sources = {extension.name: extension.sources for extension in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name]
        super().run()


extensions = [
    Extension(
        ".".join(types.with_suffix("").parts[1:]),
        [str(types.with_suffix(".py"))],
        extra_compile_args=["-O3", "-g0"],
    )
    for root in ROOTS
    for types in sorted(Path(root).rglob("*.pxd"))
    if types.with_suffix(".py").exists()
]
setup(
    ext_modules=extensions,
    cmdclass={"build_ext": TranslateAndCompile},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
