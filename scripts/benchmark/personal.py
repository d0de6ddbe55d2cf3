"""User dictionaries, learning and candidate lists: what they gain, spoil and cost."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from statistics import fmean

from benchmark.bench import Bench, say
from benchmark.conversion import accuracy_of, seconds_of, timed
from benchmark.input_method import fill_history
from benchmark.tables import Cell, Figure, Table
from kanaforge import Converter
from kanaforge.accuracy.cases import Case, read_cases
from kanaforge.accuracy.metrics import Accuracy, comparable, score, summarize
from kanaforge.paths import PAGE
from kanaforge_schemas.tables import LEXICON

TEST_SETS = ("anthy-dev.txt", "wikipedia-dev.tsv", "everyday-dev.tsv", "words-dev.tsv")
CORRECTIONS = 1000
DICTIONARY_WORDS = 500_000

Segments = list[tuple[str, str]]

_ANTHY_LINE = re.compile(r"^\|(.+?)\|\s+\|(.+)\|$", re.MULTILINE)


def measure(bench: Bench) -> Iterator[Table]:
    sets = {name: read_cases(bench.shared / "eval" / name)[: bench.cases] for name in TEST_SETS}
    anthy = _anthy_segments(bench)
    yield choices(bench, sets["everyday-dev.tsv"], anthy)
    yield typing_in_order(bench, sets, anthy)
    yield general_dictionaries(bench, sets["wikipedia-dev.tsv"])
    yield times(bench)


def choices(bench: Bench, cases: Sequence[Case], anthy: dict[str, Segments]) -> Table:
    converter, choose = Converter.load(bench.model.folder), random.Random(0)
    on_page = []
    for reading, answers in anthy.items():
        cuts = accumulate((len(each) for each, _ in answers), initial=0)
        segments = converter.segments(reading, spans=pairwise(cuts))
        for segment, (_, answer) in zip(segments, answers, strict=True):
            on_page.append(comparable(answer) in map(comparable, segment[:5]))

    in_sentence, alone, after_other_text = [], [], []
    for case in cases[:CORRECTIONS]:
        segments = converter.segments(case.reading)
        commit = [(each.reading, each.surface) for each in segments]
        number = choose.randrange(len(segments))
        if not (others := segments[number][1:5]):
            continue
        reading, choice = commit[number] = commit[number][0], choose.choice(others)
        converter.learn(commit)
        in_sentence.append(converter.convert(case.reading) == "".join(each for _, each in commit))
        alone.append(converter.convert(reading) == choice)
        after_other_text.append(converter.convert(reading, context=choice) == choice)

    table = Table("Candidates and corrections", ("measurement", "share", "cases", "target"))
    for name, hits, target in (
        ("an Anthy segment's right spelling is among its first five", on_page, "98.5%"),
        ("a correction holds in its sentence", in_sentence, "99%"),
        ("and for its segment alone", alone, "99%"),
        ("and for its segment after other text", after_other_text, None),
    ):
        table.rows.append((name, Figure(100 * fmean(hits), "%"), Figure(len(hits)), target))
    table.notes.append("A correction is a random one of a random segment's candidates 2 to 5.")
    return table


def typing_in_order(bench: Bench, sets: dict[str, list[Case]], anthy: dict[str, Segments]) -> Table:
    fresh = timed(Converter.load(bench.model.folder).convert)
    before = {name: accuracy_of(fresh, cases) for name, cases in sets.items()}
    table = Table("Change in errors by learning: word errors; character errors", ("typed", *sets))
    for typed, cases in sets.items():
        say(f"typing {typed}")
        converter, scores = Converter.load(bench.model.folder), []
        for case in cases:
            scores.append(result := score(case, [converter.convert(case.reading)]))
            whole = [(case.reading, result.surface if result.right else case.answers[0])]
            converter.learn(anthy.get(case.reading, whole) if typed == TEST_SETS[0] else whole)
        convert = timed(converter.convert)
        after = {name: accuracy_of(convert, sets[name]) for name in sets if name != typed}
        after[typed] = summarize(scores)
        table.rows.append((typed, *(_change(before[name], after[name]) for name in sets)))
    table.notes.append(
        "Each case of a row's set is converted, then its answer is committed. The other sets are "
        "converted afterwards. The targets: below 0 for the typed set, at most +2% for the others."
    )
    return table


def general_dictionaries(bench: Bench, cases: Sequence[Case]) -> Table:
    table = Table("A general dictionary as user dictionary", ("dictionary", "exact on Wikipedia"))
    for path in (None, *bench.dictionaries):
        convert = timed(Converter.load(bench.model.folder, path or ()).convert)
        exact = Figure(100 * accuracy_of(convert, cases).exact, "%")
        table.rows.append((path.name if path else "none", exact))
    table.notes.append("Name the files with --dictionary. The target is at most 2 points lower.")
    return table


def times(bench: Bench) -> Table:
    load = partial(Converter.load, bench.model.folder)
    readings = [*bench.readings.short, *bench.readings.long]
    lexicon = bench.model.read(LEXICON, ["reading", "surface"])
    count = min(100 * bench.cases if bench.cases else DICTIONARY_WORDS, len(lexicon))
    words = lexicon.take(random.Random(0).sample(range(len(lexicon)), count)).to_pylist()
    dictionary, history = bench.work / "large.skk", bench.work / "large-history"
    dictionary.write_text("".join("{reading} /{surface}〓/\n".format(**w) for w in words), "utf-8")
    learnt = fill_history(load(history=history), readings, bench.cases)

    header = ("converter", "load", "`convert`", "ratio", "first page", "`learn`", "`forget`")
    table = Table("Time with a large dictionary or history", header)
    plain = 0.0
    for name, open_converter in (
        ("the model alone", load),
        (f"{count:,} dictionary words", partial(load, dictionary)),
        (f"{learnt:,} learnt phrases", partial(load, history=history)),
    ):
        converter = open_converter()
        convert = timed(converter.convert)
        for reading in readings[::2]:  # for the pages of the index; the others are new to it
            convert(reading)
        micros = fmean(convert(reading)[1] for reading in readings[1::2])
        plain = plain or micros
        sentences = [converter.segments(reading) for reading in readings[1::2]]
        pages = [
            seconds_of(partial(each[-1].details.__getitem__, slice(PAGE))) for each in sentences
        ]
        commits = [[(segment.reading, segment.surface) for segment in each] for each in sentences]
        learning = [seconds_of(partial(converter.learn, commit)) for commit in commits]
        row: list[Cell] = [name, _in_ms(seconds_of(open_converter))]
        row += Figure(micros / 1000, "ms"), Figure(micros / plain, "×"), _in_ms(fmean(pages))
        row += _in_ms(fmean(learning)), _in_ms(seconds_of(partial(converter.forget, "きょう")))
        table.rows.append(row)
    table.notes.append(
        "Means over readings of held-out text; the page is that of the last segment. The "
        "dictionary has new words for a sample of the lexicon's readings."
    )
    return table


def _anthy_segments(bench: Bench) -> dict[str, Segments]:
    """By the whole reading."""
    text = (bench.shared / "eval" / TEST_SETS[0]).read_text("utf-8")
    lines = (
        [side.split("|") for side in line] for line in _ANTHY_LINE.findall(text)[: bench.cases]
    )
    return {
        "".join(readings): list(zip(readings, surfaces, strict=True))
        for readings, surfaces in lines
        if len(readings) == len(surfaces) and all(readings + surfaces)
    }


def _change(before: Accuracy, after: Accuracy) -> str:
    pairs = (
        (before.word_error_rate, after.word_error_rate),
        (before.character_error_rate, after.character_error_rate),
    )
    return "; ".join(f"{(new or 0) / old - 1:+.1%}" if old else "-" for old, new in pairs)


def _in_ms(seconds: float) -> Figure:
    return Figure(1000 * seconds, "ms")
