"""The licence notices that a model must carry."""

from importlib.resources import files as package_files

from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage.stored_model import StoredModel
from kanaforge_schemas import layout

_OWN_TERMS = "under the terms on which you obtained it"
_TERMS = {
    "wikipedia": "text of Wikipedia by its contributors, under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/)",
    "aozora": "works from Aozora Bunko (https://www.aozora.gr.jp/), typed and proofread by its "
    "volunteers",
}
_SUDACHI_FILES = ("Apache-2.0.txt", "SudachiDict-LEGAL.txt")


def licence_files(settings: BuildSettings) -> dict[str, bytes]:
    """Each file's content, by name."""
    terms = {
        (source.name, source.credit or _TERMS.get(source.kind, _OWN_TERMS))
        for source in settings.sources
    }
    lines = ["This model is derived from these sources:", ""]
    lines += [f"- {name}: {text}" for name, text in sorted(terms)]
    lines += [f"- {path.rpartition('/')[2]}: {_OWN_TERMS}" for path in settings.dictionaries]
    found = {}
    if settings.base:
        notice = bytes(StoredModel(settings.base.folder).content(f"{layout.LICENSES}/NOTICE.txt"))
        credits = [line for line in notice.decode().splitlines()[2:] if line not in lines]
        lines += [line for line in credits if not line.startswith("- SudachiDict by")]
    if settings.tokenizer == "sudachi":
        lines.append(
            "- SudachiDict by Works Applications Co., Ltd., with parts of UniDic and NEologd: "
            "words, readings and parts of speech, selected and rearranged. "
            f"See {' and '.join(_SUDACHI_FILES)}."
        )
        folder = package_files("kanaforge_pipeline.release.manifest")
        found = {name: folder.joinpath(name).read_bytes() for name in _SUDACHI_FILES}
    return {"NOTICE.txt": "\n".join([*lines, ""]).encode(), **found}
