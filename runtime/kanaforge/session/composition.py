"""What has been typed and not yet committed. It is never changed in place, so it can be kept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from kanaforge.input.request import Span
from kanaforge.input.typed_text import compose_kana
from kanaforge.session.romaji import Romaji

# A capital starts a Latin word, which two capitals end: Python, but USBを. 3.5 keeps its point.
_AS_TYPED = re.compile(r"(?:(?<![A-Z])[A-Z][a-z]+|[0-9][.,/-])\Z")
_LOOK_BACK = 40
_VOICING_MARKS = "゛゜\u3099\u309a"


@dataclass(frozen=True)
class Composition:
    kana: str = ""
    cursor: int = 0
    pending: str = ""
    """Keys at the cursor that wait for more, such as `ky`. They are not in `kana`."""
    decided: Mapping[Span, str | None] = field(default_factory=dict)
    """The segments that the user has sized, with the surface if that is chosen too."""

    def typed(self, key: str, romaji: Romaji) -> Self:
        before = self.kana[max(self.cursor - _LOOK_BACK, 0) : self.cursor]
        if not self.pending and _AS_TYPED.search(before + key):
            return self.replaced(self.cursor, self.cursor, key)
        if not self.pending and before and key in _VOICING_MARKS:
            voiced = compose_kana(before[-1] + key, 0, 2)[0]
            return self.replaced(self.cursor - 1, self.cursor, voiced)
        return self.replaced(self.cursor, self.cursor, *romaji.write(self.pending + key))

    def settled(self, romaji: Romaji) -> Self:
        """With the pending keys written: `n` as ん, and most others as they are."""
        if not self.pending:
            return self
        return self.replaced(self.cursor, self.cursor, *romaji.write(self.pending, is_last=True))

    def replaced(self, start: int, end: int, text: str, pending: str = "") -> Self:
        """With the cursor after the new text. A decision that the change cuts into is dropped."""
        shift = len(text) - (end - start)
        decided = {
            (first, last) if last <= start else (first + shift, last + shift): surface
            for (first, last), surface in self.decided.items()
            if last <= start or first >= end
        }
        kana = self.kana[:start] + text + self.kana[end:]
        return type(self)(kana, start + len(text), pending, decided)
