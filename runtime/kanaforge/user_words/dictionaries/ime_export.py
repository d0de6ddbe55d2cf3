"""The exports of Mozc, Google Japanese Input and MS-IME.

A row is a reading, a surface, a part of speech and perhaps a comment, with tabs between them.
"""

from kanaforge.text.files import is_heading, split_cells
from kanaforge.user_words.dictionaries.entry import Entry, normal_reading

SUPPRESS_POS = "抑制単語"


def parse_line(line: str) -> list[Entry]:
    cells = split_cells(line)
    if is_heading(cells):
        return []
    reading, surface, pos = (*cells, "", "")[:3]
    if not surface:
        raise ValueError("the word is empty")
    return [Entry(normal_reading(reading), surface, pos, pos == SUPPRESS_POS)]
