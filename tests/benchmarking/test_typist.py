from benchmark.typist import Keys, count_keys, romaji_keys
from kanaforge import Converter
from kanaforge.paths import Candidate


def test_romaji_takes_the_shortest_spelling():
    assert romaji_keys("きょうはがっこう。") == len("kyouhagakkou.")
    assert romaji_keys("しんぶんやじゃま") == len("sinbunnyajama")


def test_keys_are_counted_as_by_hand(sample_model):
    converter = Converter.load(sample_model)
    offers = {
        ("あ", "夏は"): [
            Candidate("熱い", "あつい", "word", 0),
            Candidate("暑い", "あつい", "word", 0),
        ]
    }
    converter.complete = lambda reading, k, context: offers.get((reading, context), [])
    plain, completed = count_keys(converter, "なつはあつい", "夏は暑い")
    assert plain == Keys(len("natuhaatui"), 6, 6 + 2)
    assert completed == Keys(len("natuhaa") + 1, 4 + 1, 4 + 1 + 1)
