"""What a file's name says about it."""

import re

from kanaforge_pipeline.settings import SourceKind

_COMPRESSED = r"(?:\.(?:gz|bz2|zstd?|xz))"
_COMPANION = re.compile(
    r".*multistream-index.*|.*(?:md5|sha\d+)sums?(?:\.\w+)?|.*\.(?:md5|sha\d+)|checksums?(?:\.txt)?"
    r"|dumpstatus\.json|_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_.*|~\$.*"
    r"|Thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
_ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|robots)(?:\.\w+)?|.*-rss\.xml|.*\.html", re.I)
_AOZORA = re.compile(rf"(?!list_).*\.(?:txt{_COMPRESSED}?|zip)", re.IGNORECASE)


def is_hidden(path: str) -> bool:
    """For a path below the folder or the archive that the user named."""
    return any(name.startswith((".", "__MACOSX")) for name in path.split("/") if name != ".")


def is_text_of(kind: SourceKind, path: str) -> bool:
    """Whether a file in a source's folder or archive is to be read."""
    name = path.rpartition("/")[2]
    if _COMPANION.fullmatch(name):
        return False
    if kind in ("wikipedia", "aozora") and _ABOUT_THE_CORPUS.fullmatch(name):
        return False
    return kind != "aozora" or bool(_AOZORA.fullmatch(name))


def is_named_compressed(path: str) -> bool:
    return bool(re.search(rf"(?:{_COMPRESSED}|\.zip)\Z", path, re.IGNORECASE))
