import re

import numpy as np
import pyarrow as pa

from benchmark.generated_text import TextGenerator
from benchmark.tables import Figure, Table
from benchmark.tasks import critical_path

NOUN = "名詞,普通名詞,一般"
VOCABULARY = pa.table(
    {
        "word": ["<eos>", "が", "猫", "走る", "犬", "眠る"],
        "pos": ["", "助詞", NOUN, "動詞", NOUN, "動詞"],
        "class_id": [0, 3, 2, 1, 2, 1],
    }
)


def generated(count):
    tokens = np.array([2, 1, 3, 0, 4, 1, 5, 0], np.int32)  # 猫が走る, 犬が眠る
    batches = TextGenerator(tokens, VOCABULARY).sentences(np.resize([0, 4], count))
    return [sentence for batch in batches for sentence in batch.to_pylist()]


def test_generated_sentences_are_new_but_follow_the_old_ones_grammar():
    sentences = generated(5000)
    assert len(sentences) == 5000 and sentences == generated(5000)
    assert {"猫が走る", "猫が眠る", "犬が走る", "犬が眠る"} < set(sentences)
    noun = "猫|犬|[ァ-ン]{5,7}|[一-龠]{2}"
    assert all(re.fullmatch(f"({noun})が(走る|眠る)", each) for each in sentences)


def test_sixteen_times_the_text_has_about_four_times_the_words():
    few, many = (len({each[:-3] for each in generated(count)}) for count in (20_000, 320_000))
    assert 3 < many / few < 5


def test_a_table_gives_ratios_and_verdicts_and_survives_a_missing_peer():
    table = Table("Speed", notes=["Skipped: b"])
    table.compare("time", Figure(0.15, "ms"), "a", 0.75, 0.25)
    table.compare("rate", Figure(1500.0, "/s"), "a", 1000, 1.8, at_least=True)
    table.compare("time", Figure(2.0, "s"), "b", None, 1)
    table.limit("size", Figure(114.0, "MB"), 150, "c", 228)
    assert table.markdown().splitlines()[4:] == [
        "| time | 0.150 ms | a | 0.750 ms | 0.200 × | ≤ 0.25 × | yes |",
        "| rate | 1,500 /s | a | 1,000 /s | 1.50 × | ≥ 1.8 × | no |",
        "| time | 2.00 s | b | - | - | ≤ 1 × | - |",
        "| size | 114 MB | c | 228 MB | 0.500 × | ≤ 150 MB | yes |",
        "",
        "Skipped: b",
    ]


def test_the_critical_path_takes_the_longest_task_of_each_step_on_the_longest_branch():
    def step(name, after, *seconds):
        return [{"step": name, "after": after, "seconds": each} for each in seconds]

    tasks = [
        *step("read", [], 1, 3, 2),
        *step("count", ["read"], 2, 2, 2, 2),
        *step("train", ["read"], 5),
        *step("pack", ["count", "train", "a step without tasks"], 1),
    ]
    assert critical_path(tasks) == 3 + 5 + 1
