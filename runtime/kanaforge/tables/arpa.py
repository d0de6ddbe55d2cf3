"""The pure Kneser-Ney layer as an ARPA file, which KenLM and other toolkits read."""

import math
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.model.tables import ModelTables
from kanaforge.tables.kneser_ney import id_columns
from kanaforge.tables.ngram_set import NgramSet, run_starts
from kanaforge.tables.row_groups import Advance, RowGroup, row_groups
from kanaforge.tables.vocabulary import Vocabulary
from kanaforge_schemas.tables import COSTS
from kanaforge_schemas.words import EOS_ID, UNKNOWN

Costs = NDArray[np.float32]

_NEVER = -99  # ARPA's log10 probability for `<s>`, which is never predicted


def write_arpa(tables: ModelTables, file: BinaryIO, advance: Advance | None = None) -> list[int]:
    """Write the file, and return how many n-grams it has of each order."""
    names = _names(Vocabulary(tables))
    groups = {n: row_groups(tables, COSTS[n]) for n in range(1, tables.manifest.order + 1)}
    groups.setdefault(2, [])  # KenLM refuses a file without a section of bigrams
    top = max(groups)
    sizes = [sum(group.rows for group in groups[order]) + (order == 1) for order in groups]

    header = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, start=1))
    file.write(f"\\data\\\n{header}".encode())
    for order in groups:
        file.write(f"\n\\{order}-grams:\n".encode())
        backoffs = _Backoffs(order, groups[order + 1]) if order < top else None
        for group in groups[order]:
            part = group.read([*id_columns(order), "cost"])
            _write_rows(file, names, part, backoffs.of(part) if backoffs else None)
            if advance:
                advance(group.rows)
    file.write(b"\n\\end\\\n")
    return sizes


class _Backoffs:
    """ARPA puts a history's backoff on its own line; the tables put it on the rows after it."""

    def __init__(self, length: int, longer: Sequence[RowGroup]) -> None:
        self._names = COSTS[length].sorted_by
        histories = [[np.zeros(0, np.int32)] * length + [np.zeros(0, np.float32)]]
        for group in longer:
            columns = [each.to_numpy() for each in group.read([*self._names, "backoff"]).columns]
            firsts = run_starts(columns[:-1])
            histories.append([column[firsts] for column in columns])
        *ids, backoffs = map(np.concatenate, zip(*histories, strict=True))
        self._histories = NgramSet(ids)
        self._backoffs = np.empty(self._histories.size(length), np.float32)
        self._backoffs[self._histories.numbers[-1]] = backoffs

    def of(self, ngrams: pa.Table) -> Costs:
        *_, found = self._histories.find([ngrams[name].to_numpy() for name in self._names])
        backoffs = np.zeros(len(ngrams), np.float32)
        backoffs[found.rows] = self._backoffs[found.numbers]
        return backoffs


def _names(vocabulary: Vocabulary) -> pa.StringArray:
    """By id: `</s>`, then `word/pos` or the bare word. `<s>` is at -2 and `<unk>` at -1."""
    tags = pc.if_else(pc.equal(vocabulary.pos, ""), None, vocabulary.pos)
    names = pc.binary_join_element_wise(vocabulary.words, tags, "/", null_handling="skip")
    names = pc.replace_substring_regex(names, r"^\\*(</?s>|<UNK>)$", r"\\\0")
    names = pc.replace_substring_regex(names, r"[\x00\t\n\v\f\r ]", "▁")
    return pa.concat_arrays([pa.array(["</s>"]), names[1:], pa.array(["<s>", UNKNOWN])])


def _write_rows(
    file: BinaryIO, names: pa.StringArray, part: pa.Table, backoffs: Costs | None
) -> None:
    *ids, costs = (column.to_numpy() for column in part.columns)
    opening = ids[0] == EOS_ID
    if len(ids) > 1:
        ids[0] = np.where(opening, -2, ids[0])
    elif opening.any():
        # The cost of `<eos>` is that of closing a sentence; its backoff follows the opening.
        line = f"{_NEVER}\t<s>"
        if backoffs is not None:
            line += f"\t{_log10(backoffs[opening])[0]}"
            backoffs[opening] = 0
        file.write(f"{line}\n".encode())

    ngrams = pc.binary_join_element_wise(*(names.take(column % len(names)) for column in ids), " ")
    fields = [_log10(np.maximum(costs, 0)), ngrams]
    if backoffs is not None:
        fields.append(_log10(backoffs))
    lines = pc.binary_join_element_wise(*fields, "\t")
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
    file.write(text[0].as_buffer())
    file.write(b"\n")


def _log10(costs: Costs) -> pa.StringArray:
    return pc.cast(0 - costs / math.log(10), pa.string())
