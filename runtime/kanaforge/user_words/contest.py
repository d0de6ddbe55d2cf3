"""Makes the user's words win where their readings stand as words, and nowhere else.

No one cost can do that: low enough to beat 暑い, it would also break 会社 up for a word read かい.
So the words first compete at a fair cost. Where the best path then has other words exactly on a
user's reading, that entry is made cheaper than they are, there only, and the search is repeated.
"""

from collections.abc import Sequence

from kanaforge.conversion.segments.grouping import INFLECTING, is_function_word
from kanaforge.decoder.query import OwnWord, Placed, Query
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.paths import Token
from kanaforge.user_words.store import Match

LEAD = 4.0
"""By how many nats an entry is to beat its rivals. It doubles in each round."""
MAX_DISCOUNT = 400.0
LONG_READING = 5
"""So many kana seldom match by chance, whatever words the path makes of them."""

_UNINFLECTED_FORMS = ("終止形-一般", "連体形-一般")


class Contest:
    """Token positions are those of the query's text."""

    def __init__(self, query: Query, matches: list[Match]) -> None:
        self._query = query
        self._matches = matches
        self._suppressed = [
            (start, end, surface) for start, end, offer in matches for surface in offer.suppressed
        ]
        self._banned = set(self._suppressed)
        self._discounts: dict[tuple[int, int], int] = {}
        self._lead = LEAD

    def query(self) -> Query:
        words: list[OwnWord] = list(self._query.words)
        for start, end, offer in self._matches:
            discount = self._discounts.get((start, end), 0)
            for surface, word_id, word_class, cost, vector in offer.words:
                word = (start, end, surface, word_id, word_class, cost - discount, vector)
                words.append(tuple.__new__(OwnWord, word))
        return self._query._replace(words=words, banned=self._banned)

    def object_to(self, tokens: list[Token]) -> bool:
        """Whether the path goes against the user. If so, the next `query` is to prevent that."""
        places = _places(tokens)
        banned = self.suppressed(tokens)
        self._banned.update(banned)
        lost, free_from = False, 0
        standing = [match for match in self._matches if match[0] in places and match[1] in places]
        for start, end, offer in sorted(standing, key=lambda match: (match[0], -match[1])):
            first, last = places[start], places[end]
            if start < free_from or not offer.words:
                continue
            written = "".join(token.surface for token in tokens[first:last])
            is_alone = last - first == len(tokens) - 1
            # Among a reading's entries the context chooses; without any, their order does.
            if any(word[0] == written for word in offer.words[: 1 if is_alone else None]):
                free_from = end
            elif is_alone or any(_may_replace(pos, tokens, first, last) for pos in offer.pos):
                self._undercut(start, end, offer.words[0][3], tokens[first : last + 1])
                lost, free_from = True, end
        self._lead *= 2
        return lost or bool(banned)

    def suppressed(self, tokens: list[Token]) -> list[Placed]:
        """Of each suppressed word that the path spells out of smaller ones, the dearest part."""
        places = _places(tokens) if self._suppressed else {}
        found = []
        for start, end, surface in self._suppressed:
            if start in places and end in places:
                parts = tokens[places[start] : places[end]]
                if "".join(part.surface for part in parts) == surface:
                    dearest = max(parts, key=lambda part: part.unigram_cost)
                    found.append((dearest.start, dearest.end, dearest.surface))
        return found

    def _undercut(self, start: int, end: int, cost: int, rivals_and_next: Sequence[Token]) -> None:
        *rivals, following = rivals_and_next
        to_beat = sum(each.unigram_cost + each.bigram_cost + each.ngram_cost for each in rivals)
        to_beat += min(following.bigram_cost + following.ngram_cost, 0)
        earlier = self._discounts.get((start, end), 0) / UNITS_PER_NAT
        discount = max(cost / UNITS_PER_NAT - to_beat, earlier) + self._lead
        self._discounts[start, end] = round(min(discount, MAX_DISCOUNT) * UNITS_PER_NAT)


def _places(tokens: list[Token]) -> dict[int, int]:
    """The number of the token that starts at each position; `<eos>` starts at the end."""
    return {token.start: place for place, token in enumerate(tokens)}


def _may_replace(pos: str, tokens: list[Token], first: int, last: int) -> bool:
    """Whether a word of this part of speech can stand where `tokens[first:last]` do."""
    opening, closing, following = tokens[first], tokens[last - 1], tokens[last]
    length = closing.end - opening.start
    if length >= LONG_READING:
        return True
    if is_function_word(tokens[first - 1] if first else None, opening):
        return False
    if pos.startswith(("接頭辞", "接尾辞", "助詞")):
        return opening.pos.startswith(pos[:3]) or ("助数詞" in pos and "助数詞" in opening.pos)
    if pos.startswith(INFLECTING) and not pos.endswith(_UNINFLECTED_FORMS):
        return opening.pos.startswith(INFLECTING)
    goes_on = is_function_word(closing, following)
    if closing.pos.startswith((*INFLECTING, "助動詞")):  # 書い of 書いた is not a word
        is_whole = closing.pos.endswith(_UNINFLECTED_FORMS) or not goes_on
        return is_whole or following.pos.startswith(("助詞,格助詞", "助詞,係助詞"))
    if closing.pos.startswith("助詞"):  # in 今日は行く, は is at work; in 棚かさん, か is not
        leans = goes_on or not following.surface or following.pos.startswith("接尾辞")
        return length > 2 and leans
    return True
