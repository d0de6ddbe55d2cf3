"""Groups a path's words into segments: a content word with the function words after it."""

import re
from collections.abc import Iterable, Sequence

from kanaforge.input.request import Request, Span
from kanaforge.paths import Token
from kanaforge.text.kana import HIRAGANA, KATAKANA
from kanaforge.text.word_classes import NUMERAL_POS

_FUNCTION_WORDS = ("助詞", "助動詞", "形状詞,助動詞語幹", "名詞,助動詞語幹")
_HELPERS = ("動詞,非自立可能", "形容詞,非自立可能")
_PUNCTUATION = ("空白", "補助記号,句点", "補助記号,読点", "補助記号,括弧")
_FOREIGN = re.compile(f"[^{HIRAGANA}{KATAKANA}ｦ-ﾝ、。「」\\s]+")
_CANNOT_BEGIN = "ーぁぃぅぇぉっゃゅょんゝゞ゛゜\u3099\u309a"


def group_tokens(
    tokens: Iterable[Token],
    request: Request,
    learnt: Sequence[Span] = (),
    listed: Sequence[Span] = (),
) -> list[list[Token]]:
    """Where words begin and end with it, a `learnt` stretch is exactly one segment, and a `listed`
    one lies within one. The request's boundaries and spans come before both.
    """
    words = [token for token in tokens if token.surface]
    is_joined: dict[int, bool] = {}
    if learnt or listed:
        edges = {request.end, *(word.start for word in words)}
        for start, end in (*listed, *learnt):
            if start in edges and end in edges:
                is_joined |= dict.fromkeys(range(start + 1, end), True)
        is_joined |= {start: False for start, _ in learnt}
    is_joined |= dict.fromkeys(request.boundaries, False)

    groups: list[list[Token]] = []
    for word in words:
        joins = is_joined.get(word.start)
        # Only a later word of a fixed choice has no reading of its own.
        if groups and (
            word.start == word.end
            or (request.spans and request.span_around(word.start))
            or (_joins(groups[-1][-1], word, request.reading) if joins is None else joins)
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def is_function_word(before: Token | None, token: Token) -> bool:
    """A particle, an auxiliary, or a verb that serves as one: 読んで|いる, 勉強|する, 高く|ない."""
    if token.pos.startswith(_FUNCTION_WORDS):
        return True
    if before is None or not token.pos.startswith(_HELPERS):
        return False
    if "サ行変格" in token.pos or token.surface.startswith(("でき", "出来")):
        return "サ変" in before.pos
    is_conjunctive = before.pos == "助詞,接続助詞" and before.surface in ("て", "で")
    return is_conjunctive or "連用形" in before.pos


def _joins(before: Token, token: Token, reading: str) -> bool:
    if before.pos.startswith(_PUNCTUATION) or token.pos.startswith(_PUNCTUATION):
        return False
    return (
        is_function_word(before, token)
        or token.pos.startswith("接尾辞")
        or before.pos == "接頭辞"
        or (before.pos == NUMERAL_POS and (token.pos == NUMERAL_POS or "助数詞" in token.pos))
        or token.surface[0] in _CANNOT_BEGIN
        # What has no kana has nothing to choose, and an emoji must not come apart.
        or bool(_FOREIGN.fullmatch(reading, before.start, token.end))
    )
