"""Whether the workers' image fits this machine, as far as its name tells.

Workers whose Python, Beam or kanaforge differs from the submitter's start, and only then fail.
"""

import re
import sys
from importlib.metadata import version

DOCKERFILE_VERSIONS = {"Python": "3.14", "Beam": "2.79.0"}
"""Those of `deploy/Dockerfile`, which are assumed where an image's name states none."""

_STATED = {
    "Python": re.compile(r"(?<![a-z])py(?:thon)?(3\.\d+)"),
    "Beam": re.compile(r"(?:beam|_sdk:)(2\.\d+\.\d+)"),
    "kanaforge": re.compile(r"kanaforge:(\d+\.\d+\.\d+)"),
}


def image_mismatches(image: str) -> list[str]:
    here = {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "Beam": version("apache-beam"),
        "kanaforge": version("kanaforge"),
    }
    stated = {name: found[1] for name, tag in _STATED.items() if (found := tag.search(image))}
    tag = "{kanaforge}-py{Python}-beam{Beam}".format(**here)
    return [
        f"this machine has {name} {here[name]}, but the image {image} has {theirs}: build the "
        f"image from these versions, and tag it {tag}"
        for name, theirs in (DOCKERFILE_VERSIONS | stated).items()
        if theirs != here[name]
    ]
