import random
from collections import Counter

import pytest

from corpus.samples import (
    json_lines,
    made_up_sentences,
    run_stages,
    save,
    selected,
    sentences,
    source,
    work,
)
from kanaforge_pipeline.corpus.selection import repeats, selection
from kanaforge_pipeline.corpus.sources import shards
from kanaforge_schemas.errors import InputError


def test_a_sentence_counts_on_a_few_pages_only(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 200)
    monkeypatch.setattr(selection, "GROUP_CHARACTERS", 500)
    draw, pool = random.Random(0), made_up_sentences(40)
    pages = [draw.sample(pool, 4) for _ in range(50)]
    pages += [["同じ頁で繰り返す。"] * 60, *[["同じ頁が何度もある。"]] * 8]
    path = save(tmp_path / "a", json_lines(map("".join, pages)))
    state = run_stages(tmp_path, source(path, "wikipedia"))
    on_pages = Counter(sentence for page in pages for sentence in set(page))
    expected = {sentence: min(count, repeats.MAX_PAGES) for sentence, count in on_pages.items()}
    expected["同じ頁で繰り返す。"] = 60
    assert Counter(selected(state)) == expected
    account = state.manifest["accounting"]["wikipedia"]["sentences"]
    assert account["read"] == 268
    assert account["kept"] == sum(expected.values()) == 268 - account["dropped"]["boilerplate"]


def test_lines_and_utterances_repeat_freely(tmp_path):
    said = ["おはようございます。"] * 30
    assert sentences(save(tmp_path / "a", "\n".join(said))) == said
    assert sentences(save(tmp_path / "a", json_lines(said))) == said
    pages = json_lines(own + said[0] for own in made_up_sentences(30))
    assert sentences(save(tmp_path / "a", pages)).count(said[0]) == repeats.MAX_PAGES


def test_one_version_of_a_work_is_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 30)
    story = ["岬に灯台がある。", "老人が火を守っていた。", "冬の夜は長い。", "船は遠くを通る。"]
    namesake = ["都会の駅で友人を待つあいだ、新聞を読む。"]
    save(tmp_path / "in/1.txt", work("".join(story[:3])))
    save(tmp_path / "in/2.txt", work("".join(story).replace("岬", "岬《みさき》")))
    save(tmp_path / "in/3.txt", work(namesake[0]))
    save(tmp_path / "in/4.txt", work("".join(story)))
    state = run_stages(tmp_path, source(tmp_path / "in", "aozora"))
    assert sorted(selected(state)) == sorted(story + namesake)
    account = state.manifest["accounting"]["aozora"]
    assert account["documents"]["dropped"] == {"other_version": 2}
    assert account["sentences"]["dropped"] == {"other_version": 7}


def test_whole_documents_are_held_out_by_their_content(tmp_path):
    texts = made_up_sentences(1000)
    documents = [first + second for first, second in zip(texts[::2], texts[1::2], strict=True)]
    state = run_stages(tmp_path, source(save(tmp_path / "a", json_lines(documents))), holdout=0.2)
    held_out = selected(state, "held_out")
    assert sorted(held_out + selected(state)) == sorted(texts)
    assert 150 < len(held_out) < 250
    account = state.manifest["accounting"]["text"]
    assert 2 * account["documents"]["held_out"] == account["sentences"]["held_out"] == len(held_out)

    other = save(tmp_path / "b", json_lines(reversed(documents[:300])))
    again = selected(run_stages(tmp_path, source(other, name="b"), holdout=0.2), "held_out")
    assert set(again) == set(held_out) & set(texts[:600])


def test_a_new_line_of_plain_text_moves_few_others(tmp_path):
    texts = made_up_sentences(5000)
    before, after = (
        run_stages(tmp_path, source(save(tmp_path / "a", "\n".join(lines))), holdout=0.5)
        for lines in (texts, ["新しい行だ。", *texts])
    )
    assert set(selected(before)) - set(texts[:500]) == set(selected(after)) & set(texts[500:])


@pytest.mark.parametrize(("count", "share"), [(500, 0), (10_000, 0.01)])
def test_the_default_spares_a_tiny_corpus(tmp_path, count, share):
    state = run_stages(tmp_path, source(save(tmp_path / "a", json_lines(made_up_sentences(count)))))
    assert state.manifest["accounting"]["text"]["holdout"] == share
    assert len(selected(state, "held_out")) == pytest.approx(count * share, rel=0.4)


def test_holding_everything_out_is_an_error(tmp_path):
    with pytest.raises(InputError, match="--holdout"):
        run_stages(tmp_path, source(save(tmp_path / "a", "文がある。")), holdout=0.999999)


def test_repeats_are_found_across_sections(tmp_path, monkeypatch):
    footer, own = "この頁は書きかけの項目です。", made_up_sentences(12)
    for number, text in enumerate(own):
        save(tmp_path / f"in/{number}.jsonl", json_lines([text + footer]))
    sources = source(tmp_path / "in", "wikipedia"), source(tmp_path / "in", "wikipedia", "again")
    together = selected(run_stages(tmp_path, *sources))
    monkeypatch.setattr(selection, "SECTION_CHARACTERS", 1)
    monkeypatch.setattr(selection, "GROUP_CHARACTERS", 100)
    assert selected(run_stages(tmp_path, *sources)) == together
    assert Counter(together) == dict.fromkeys(own, 2) | {footer: 2 * repeats.MAX_PAGES}


def test_a_copy_of_counted_text_is_not_held_out(tmp_path):
    texts, phrase = made_up_sentences(400), "はい。"
    first = save(tmp_path / "a", json_lines(texts))
    second = save(tmp_path / "b", "\n".join(f"{text}\n{phrase}" for text in texts[:300]))
    state = run_stages(tmp_path, source(first), source(second, name="b"), holdout=0.3)
    counted, held_out = selected(state), selected(state, "held_out")
    assert set(counted) & set(held_out) <= {phrase}
    assert len(set(held_out) & set(texts[300:])) > 15
    accounts = state.manifest["accounting"].values()
    copies = sum(each["sentences"]["dropped"].get("copy", 0) for each in accounts)
    assert len(counted) + len(held_out) == 1000 - copies < 1000


def test_what_a_source_counts_does_not_depend_on_the_others(tmp_path):
    texts = made_up_sentences(400)
    first = source(save(tmp_path / "a", json_lines(texts)))
    alone = run_stages(tmp_path, first, holdout=0.3)
    counted, copied = selected(alone), selected(alone, "held_out")
    second = source(save(tmp_path / "b", "\n".join(copied)), name="b")
    both = selected(run_stages(tmp_path, first, second, holdout=0.3))
    assert [text for text in both if text not in copied] == counted
    assert 0 < len(both) - len(counted) == len(set(both) & set(copied))


def test_a_small_source_does_not_vanish_into_the_holdout(tmp_path):
    texts = made_up_sentences(200)
    large = source(save(tmp_path / "a", json_lines(texts)))
    unlucky = selected(run_stages(tmp_path, large, holdout=0.1), "held_out")[0]
    rest = source(save(tmp_path / "a", json_lines(text for text in texts if text != unlucky)))
    small = source(save(tmp_path / "b", json_lines([unlucky])), name="small")
    state = run_stages(tmp_path, rest, small, holdout=0.1)
    assert unlucky in selected(state) and selected(state, "held_out")
    assert state.manifest["accounting"]["small"]["holdout"] == 0
