"""From bytes to text. A file that is not in the encoding stated for it is refused."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from kanaforge.text.kana import HIRAGANA
from kanaforge_pipeline.corpus.formats.records import Unreadable
from kanaforge_pipeline.settings import Source

_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_CHECKED_BYTES = 2048
_REMEDY = "set the source's encoding, as in --encoding cp932 for what Excel saves in Japan"
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # First, as it begins like that of UTF-16.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_HTML_CHARSET = re.compile(
    rb"""(?is)\s*<(?:[!?]|html|head|(?=meta))(?:.*?<)?meta[^<>]*charset=["']?(?:x-)?([\w-]+)"""
)


def encoding_of(source: Source, head: bytes) -> str:
    """A byte order mark beats the source's encoding, which beats what an HTML page declares."""
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)
    declared = found[1].decode() if (found := _HTML_CHARSET.match(head)) else None
    name = (
        marked or source.encoding or declared or ("cp932" if source.kind == "aozora" else "utf-8")
    )
    try:
        "".encode(name)
    except LookupError:
        raise Unreadable(f"the encoding {name!r} is unknown") from None
    name = codecs.lookup(name).name
    # What people call Shift_JIS is Microsoft's superset of it.
    return {"shift_jis": "cp932", "utf-8-sig": "utf-8"}.get(name, name)


def keeps_ascii(encoding: str) -> bool:
    """Whether a line end or a tag can be found in the bytes, and decoding can start there."""
    return encoding in ("utf-8", "cp932", "euc_jp")


def check_encoding(head: bytes, encoding: str) -> None:
    """Some encodings decode the bytes of others without an error, to nonsense."""
    head = head[:_CHECKED_BYTES]
    # Of these, only ISO-2022-JP is also valid UTF-8.
    for other in ("iso2022_jp",) if encoding == "utf-8" else ("utf-8", "euc_jp", "iso2022_jp"):
        if other != encoding and _count_hiragana(head, other) > len(head) // 50:
            raise Unreadable(f"is not {encoding} text, and looks like {other}; {_REMEDY}")


def _count_hiragana(head: bytes, encoding: str) -> int:
    try:
        return len(_HIRAGANA.findall(codecs.getincrementaldecoder(encoding)().decode(head)))
    except UnicodeError:
        return 0


class DecodedText:
    """Decoded chunks with \\n as the line end, counting the lines as they pass."""

    def __init__(self, chunks: Iterable[bytes], encoding: str) -> None:
        self._chunks = chunks
        self._encoding = encoding
        self.lines = 0

    def __iter__(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        for chunk in chain(filter(None, self._chunks), [b""]):
            try:
                text = newlines.decode(chunk, final=not chunk)
            except UnicodeError as error:
                if not chunk:
                    raise Unreadable("is cut short in the middle of a character") from error
                cause = getattr(error, "reason", error)
                raise Unreadable(f"is not {self._encoding} text ({cause}); {_REMEDY}") from error
            if "\0" in text:
                raise Unreadable(f"is not {self._encoding} text (it has NUL bytes); {_REMEDY}")
            self.lines += text.count("\n")
            yield text.replace("\ufeff", "")
