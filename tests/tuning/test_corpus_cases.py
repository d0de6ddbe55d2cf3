from kanaforge.accuracy.cases import Case
from kanaforge_pipeline.release.corpus_cases import cut_cases


def test_cases_of_every_length_are_cut_from_sentences_that_can_be_read():
    cut = cut_cases(
        ["お茶を3杯注いで、友達を待った。", "夏は暑い。", "彁彁を見た。"] + ["夏は暑い。"] * 20
    )
    assert cut["sentences"][1] == Case("なつはあつい。", ("夏は暑い。",))
    assert len(cut["sentences"]) == 22
    assert {case.answers[0] for case in cut["phrases"][1:]} == {"夏は", "暑い", "夏は暑い"}
    words = [case.answers[0] for case in cut["words"]]
    assert {"夏", "暑い", "友達"} <= set(words)
    assert len(words) == len(set(words))
    assert not {"を", "待っ"} & set(words)
