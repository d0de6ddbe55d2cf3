"""Every other command and call, on a tiny and on the given model, with small and large input."""

import pickle
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import apache_beam as beam
import numpy as np
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from benchmark.bench import Bench, say
from benchmark.conversion import seconds_of
from benchmark.generated_text import coined_words
from benchmark.processes import run
from benchmark.readings import held_out_sentences
from benchmark.tables import Figure, Table
from kanaforge import Converter, NgramCounts
from kanaforge.text.kana import to_hiragana
from kanaforge_pipeline import CountNgrams

SAMPLE = Path(__file__).resolve().parents[2] / "sample"
USER_WORDS = 500_000
LINES = 20_000
SENTENCE = "なつはあつい"

Times = dict[str, float]


class Inputs(NamedTuple):
    readings: list[str]
    readings_file: Path
    sentence_file: Path
    text_file: Path
    dictionary: Path
    user_words: int


def measure(bench: Bench) -> Iterator[Table]:
    tiny, config = bench.work / "tiny", f"--config={SAMPLE / 'build.yml'}"
    pipeline: dict[str, list[object]] = {
        "`--help`": ["--help"],
        "`build`, the demo's": ["build", config, "--output", tiny],
        "`build`, nothing changed": ["build", config, "--output", tiny],
        "`build --force`": ["build", config, "--output", tiny, "--force"],
        "`sentences`": ["sentences", config],
        "`versions`": ["versions", "--output", tiny],
        "`rollback`": ["rollback", "--output", tiny],
    }
    table = Table("kanaforge-pipeline, on the sample", ("command", "time"))
    for label, words in pipeline.items():
        table.rows.append((label, Figure(run(["kanaforge-pipeline", *words]).seconds, "s")))
    yield table

    inputs, models = _write_inputs(bench), (tiny, bench.model.folder)
    yield _foreign_pipeline(bench, inputs)
    say("timing the commands")
    yield _side_by_side("kanaforge", [_commands(bench, inputs, model, tiny) for model in models])
    say("timing the calls")
    yield _side_by_side("The Python API", [_calls(inputs, model) for model in models])


def _foreign_pipeline(bench: Bench, inputs: Inputs) -> Table:
    def count(lines: list[str]) -> None:
        with beam.Pipeline(FnApiRunner()) as pipeline:
            pipeline | beam.Create(lines) | CountNgrams(bench.work / "counts")

    say("timing CountNgrams")
    lines = inputs.text_file.read_text("utf-8").splitlines()
    table = Table("`CountNgrams` on `FnApiRunner`", ("documents", "time"))
    for some in (lines[:1], lines, lines * 10):
        table.rows.append((f"{len(some):,}", Figure(seconds_of(partial(count, some)), "s")))
    return table


def _write_inputs(bench: Bench) -> Inputs:
    def write(name: str, lines: list[str]) -> Path:
        (bench.work / name).write_text("\n".join([*lines, ""]), encoding="utf-8")
        return bench.work / name

    count, user_words = bench.cases or LINES, bench.cases or USER_WORDS
    readings = np.resize(bench.readings.short + bench.readings.long, count).tolist()
    sentences = np.resize(np.array(held_out_sentences(bench.model), object), count).tolist()
    coined = coined_words(np.arange(2 * user_words + 10, dtype=np.uint64)).to_pylist()
    katakana = [word for word in coined if to_hiragana(word) != word][:user_words]
    return Inputs(
        readings,
        write("readings.txt", readings),
        write("sentence.txt", sentences[:1]),
        write("text.txt", sentences),
        write("user.skk", [f"{to_hiragana(word)} /{word}社/" for word in katakana]),
        len(katakana),
    )


def _commands(bench: Bench, inputs: Inputs, model: Path, other_model: Path) -> Times:
    written = bench.work / "written"
    written.mkdir()

    def seconds(command: str, *words: object, stdin: Path | None = None) -> float:
        return run(["kanaforge", command, "--model", model, *words], stdin, written).seconds

    lines, few_cases = f"{len(inputs.readings):,} lines", SAMPLE / "dev.tsv"
    times = {
        "`--help`": run(["kanaforge", "--help"]).seconds,
        "`convert`, one word": seconds("convert", "なつ"),
        f"`convert`, {lines}": seconds("convert", stdin=inputs.readings_file),
        f"`convert`, {inputs.user_words:,} user words": seconds(
            "convert", "なつ", "--user-dict", inputs.dictionary
        ),
        "`check`, one word": seconds("check", "なつ"),
        "`check -k 100`, a long sentence": seconds("check", "-k", 100, bench.readings.long[0]),
        "`check --expect`": seconds("check", SENTENCE, "--expect", "夏は厚い"),
        "`predict`, one word": seconds("predict", "夏"),
        "`predict --all`, the commonest word": seconds("predict", "--all", "の"),
        "`evidence`, one word": seconds("evidence", "夏"),
        "`evidence`, the commonest word": seconds("evidence", "の"),
        "`perplexity`, one line": seconds("perplexity", inputs.sentence_file),
        f"`perplexity`, {lines}": seconds("perplexity", inputs.text_file),
        "`evaluate`, the sample's cases": seconds("evaluate", few_cases),
        "`evaluate`, all test sets": seconds("evaluate", *bench.test_files),
        "`diff` with the tiny model": run(["kanaforge", "diff", other_model, model]).seconds,
        "`diff` with itself": run(["kanaforge", "diff", model, model]).seconds,
        "`verify`": seconds("verify"),
        "`export`": seconds("export", "--output", "export"),
        "`export --max-mb 30`": seconds("export", "--output", "small", "--max-mb", 30),
        "`arpa`": seconds("arpa", "--output", "model.arpa"),
        "`tune`, the sample's cases": seconds("tune", few_cases, "--output", "few.yml"),
        "`tune`, all test sets": seconds("tune", *bench.test_files, "--output", "all.yml"),
    }
    shutil.rmtree(written)
    return times


def _calls(inputs: Inputs, model: Path) -> Times:
    converter, counts = Converter.load(model), NgramCounts.load(model)
    longest, text = max(inputs.readings, key=len), "。".join(inputs.readings)[:100_000]
    written = inputs.text_file.read_text("utf-8")[:100_000]
    commit = [(each.reading, each[:2][-1]) for each in converter.segments(text[:10_000])]
    keystrokes = [longest[: end + 1] for end in range(len(longest))]
    repeatable: dict[str, Callable[[], object]] = {
        "`Converter.load`": lambda: Converter.load(model),
        "`convert`, one word": lambda: converter.convert("なつ"),
        "`convert`, with context": lambda: converter.convert("あつい", context="夏は"),
        "`convert`, with a fixed span": lambda: converter.convert(SENTENCE, fixed={(0, 2): "夏"}),
        f"`convert`, each of {len(longest)} keystrokes": lambda: [
            converter.convert(typed) for typed in keystrokes
        ],
        f"`convert`, {len(text):,} characters": lambda: converter.convert(text),
        f"`convert_many`, {len(inputs.readings):,}": lambda: converter.convert_many(
            inputs.readings
        ),
        "`k_best`, one word": lambda: converter.k_best("なつ"),
        "`k_best(k=1000)`, a long sentence": lambda: converter.k_best(longest, k=1000),
        "all candidates of its segments": lambda: [
            list(segment) for segment in converter.k_best(longest)[0].segments
        ],
        "`explain`": lambda: converter.explain(SENTENCE, "夏は厚い"),
        "`complete`, one word": lambda: converter.complete("なつ"),
        "`complete`, 1,000 characters": lambda: converter.complete(text[:1000]),
        "`reading_of`, one word": lambda: converter.reading_of("夏"),
        f"`reading_of`, {len(written):,} characters": lambda: converter.reading_of(written),
        "pickle and unpickle": lambda: pickle.loads(pickle.dumps(converter)),
    }
    # The first call reads what later ones reuse, so each of these is made once, in order.
    once: dict[str, Callable[[], object]] = {
        "`NgramCounts.load`": lambda: NgramCounts.load(model),
        "`count`, the first": lambda: counts.count(["夏", "は"]),
        "`probability`": lambda: counts.probability("の", ["こと"], alpha=1),
        "`followers`, of the commonest word": lambda: dict(counts.followers(["の"])),
        "`distribution`": lambda: counts.distribution(["は"], alpha=1),
        "`learn`, one word": lambda: converter.learn([("なつ", "ナツ")]),
        f"`learn`, {len(text[:10_000]):,} characters": lambda: converter.learn(commit),
        "`forget`": converter.forget,
        "`add_word`": lambda: converter.add_word("あつい", "篤い"),
        f"`add_dictionary`, {inputs.user_words:,} words": lambda: converter.add_dictionary(
            inputs.dictionary
        ),
        "`convert` with them, the first": lambda: converter.convert(longest),
        "`convert` with them, the second": lambda: converter.convert(inputs.readings[0]),
        "`suppress_word`": lambda: converter.suppress_word("あつい", "暑い"),
        "`remove_word`": lambda: converter.remove_word("あつい", "篤い"),
    }
    times = {label: median(map(seconds_of, [call] * 3)) for label, call in repeatable.items()}
    return times | {label: seconds_of(call) for label, call in once.items()}


def _side_by_side(title: str, columns: list[Times]) -> Table:
    table = Table(title, ("", "tiny model", "the given model"))
    for label in columns[0]:
        table.rows.append((label, *(Figure(1000 * column[label], "ms") for column in columns)))
    return table
