"""P(reading | word).

Sudachi reports one reading for a word in a given context, often not the one that people type. So
three other kinds of evidence are mixed in, and every dictionary reading gets a floor.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge_pipeline.lexicon.rows import Origin, joined, matches, numbered
from kanaforge_pipeline.lexicon.sound_changes import ODDS_AGAINST_A_SLIP, are_slips
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats

EVIDENCE_SHARE = 0.08
"""Of each kind. What Sudachi reports has the rest."""
EVIDENCE_PRIOR = 3
# The least that a reading gets.
FLOOR = 0.002
CURRENT_FLOOR = 0.02
ORIGIN_FLOORS = {Origin.EXTRA: 0.5, Origin.NUMBER: 0.3, Origin.ACRONYM: 0.5}


def reading_costs(entries: pa.Table, glosses: pa.Table, standards: NDArray[np.int32]) -> Floats:
    """`standards` numbers the entries' standard spellings."""
    words = numbered(joined(entries, "surface", "pos"))
    has_choice = np.bincount(words).take(words) > 1
    choices = entries.filter(has_choice)
    evidence = [
        _spelled_in_kana(choices, entries),
        _glossed(choices, glosses),
        np.sqrt(np.asarray(choices["compounds"])),
    ]
    costs = np.zeros(len(entries))
    costs[has_choice] -= np.log(
        _shares(choices, words[has_choice], standards[has_choice], evidence)
    )
    return costs


def _shares(
    entries: pa.Table,
    words: NDArray[np.int32],
    standards: NDArray[np.int32],
    evidence: list[Floats],
) -> Floats:
    def by_word(values: NDArray[Any]) -> Floats:
        sums: Floats = np.bincount(words, values).take(words)
        return sums

    origins, heard = np.asarray(entries["origin"]), np.asarray(entries["heard"])
    listed = origins <= Origin.ACRONYM
    is_slip = are_slips(entries, words)
    prior = listed * np.where(is_slip, 1, ODDS_AGAINST_A_SLIP)
    reported = (heard + prior / np.maximum(by_word(prior), 1)) / (by_word(heard) + 1)
    # 少女 read おとめ is 乙女 in disguise, and what speaks for 乙女 says nothing of 少女.
    is_itself = listed & (standards == _of_commonest(standards, words, heard))
    is_itself &= ~is_slip  # the evidence is in the dictionary's spelling too
    shares = reported.copy()
    for counts in evidence:
        votes = counts * is_itself
        voted = (votes + EVIDENCE_PRIOR * reported) / (by_word(votes) + EVIDENCE_PRIOR)
        shares += EVIDENCE_SHARE * (voted - reported)
    shares[by_word(listed) == 0] = 1
    floors = np.array([ORIGIN_FLOORS.get(origin, FLOOR) for origin in Origin]).take(origins)
    floors = np.maximum(floors, CURRENT_FLOOR * (is_itself & _is_current(entries)))
    clipped: Floats = np.clip(shares, floors, 1)
    return clipped


def _is_current(entries: pa.Table) -> NDArray[np.bool_]:
    """Readings that are in use although Sudachi never picks them, as からい of 辛い.

    They are those of its thesaurus, and those of verbs and adjectives. A voiced one (がいしゃ)
    only ends a compound, so it has to rely on its evidence.
    """
    inflects = matches(entries["pos"], "^(動詞|形容詞)")
    is_voiced = matches(entries["reading"], "^[がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽ]")
    current: NDArray[np.bool_] = (inflects | (np.asarray(entries["is_term"]) > 0)) & ~is_voiced
    return current


def _of_commonest(
    values: NDArray[np.int32], words: NDArray[np.int32], heard: Floats
) -> NDArray[np.int32]:
    """For each entry, the value of its word's commonest entry; its own if none was heard."""
    used = np.flatnonzero(heard)
    used = used[np.argsort(heard[used], kind="stable")]
    commonest = np.full(words.max(initial=0) + 1, -1, np.int32)
    commonest[words[used]] = values[used]  # the last one stays
    return np.where(commonest[words] < 0, values, commonest[words])


def _spelled_in_kana(choices: pa.Table, entries: pa.Table) -> Floats:
    """Every あした in the corpus is a vote for that reading of 明日."""
    is_kana = np.asarray(pc.equal(entries["surface"], entries["reading"]))
    has_standard = np.asarray(pc.not_equal(entries["standard"], ""))
    voters = entries.filter(is_kana & has_standard & (np.asarray(entries["heard"]) > 0))
    key = ("standard", "pos", "reading")
    found = pc.index_in(joined(choices, *key), joined(voters, *key).combine_chunks())
    votes: Floats = np.asarray(voters["heard"].take(found).fill_null(0))
    return votes


def _glossed(entries: pa.Table, glosses: pa.Table) -> Floats:
    """Writers gloss the unusual reading, so a gloss's count is damped."""
    rows = pc.index_in(
        joined(entries, "surface", "reading"),
        joined(glosses, "surface", "reading").combine_chunks(),
    )
    counts: Floats = np.sqrt(np.asarray(glosses["count"].take(rows).fill_null(0)))
    return counts
