"""The fallback report against a case worked out on paper, and against plain loops.

Counted   news: a b c / a b c / a b d          chat: b c a
Held out  news: a b c / a c z                  chat: a c / y

With · for `<eos>`, each held-out bigram and the order that it hits (? is unknown):

    news   ·a 2   ab 3   bc 4   c· 4      ·a 2   ac ?   cz ?   z· ?
    chat   ·a 2   ac ?   c· 2             ·y ?   y· ?
"""

import json
import math
from collections import Counter
from html.parser import HTMLParser
from itertools import count, pairwise

import pyarrow.parquet as pq
import pytest
import xxhash

from kanaforge.index.file import open_index
from kanaforge_pipeline.report.held_out import Share, WordFacts, score_bigrams
from kanaforge_pipeline.report.sums import FallbackSums, sum_share

Z = "</td><script>alert(1)</script>"
TITLE = '<img src="x">'
DOCUMENTS = {
    "news": ("a b c\na b c\na b d", f"a b c\na c {Z}"),
    "chat": ("b c a", "a c\ny"),
}


def steered(text, held_out):
    """Spaces at the end change no word, but they change the hash that holds a document out."""
    padded = (text + " " * spaces for spaces in count())
    return next(t for t in padded if (xxhash.xxh3_64_intdigest(t.encode()) < 2**63) == held_out)


def report_of(model):
    return json.loads((model / "current/reports/fallback.json").read_bytes())


def table_of(model, name):
    return pq.read_table(model / "current" / name)


class Page(HTMLParser):
    def __init__(self, model):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed((model / "current/reports/index.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def paper_model(build, tmp_path_factory):
    sources = []
    for name, texts in DOCUMENTS.items():
        records = [{"title": TITLE, "text": steered(t, bool(i))} for i, t in enumerate(texts)]
        path = tmp_path_factory.mktemp("paper") / f"{name}.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        sources += ["--text", f"{name}={path}"]
    return build(*sources, "--tokenizer", "whitespace", "--holdout", "0.5")


@pytest.mark.parametrize(
    ("source", "tokens", "types", "words", "hits", "backoffs"),
    [
        ("news", (3, 8), (3, 7), (1, 6), [3, 2, 1, 2], 2),
        ("chat", (3, 5), (3, 5), (1, 3), [3, 2, 0, 0], 2),
        (None, (6, 13), (5, 9), (2, 9), [6, 4, 1, 2], 4),
    ],
)
def test_figures_on_paper(paper_model, source, tokens, types, words, hits, backoffs):
    report = report_of(paper_model)
    row = report["by_source"][source] if source else report["total"]
    assert (row["unknown_bigram_tokens"], row["bigram_tokens"]) == tokens
    assert (row["unknown_bigram_types"], row["bigram_types"]) == types
    assert (row["unknown_words"], row["words"]) == words
    assert row["unknown_bigram_rate"] == tokens[0] / tokens[1]
    assert row["unknown_bigram_type_rate"] == types[0] / types[1]
    assert row["unknown_word_rate"] == words[0] / words[1]
    assert list(row["order_hits"].values()) == hits
    # The discounts take half of every count, so backing off from a known word costs ln 2, and
    # from an unknown one nothing. The class costs are within 0.01 of 0, and the index rounds.
    assert row["unknown_bigram_cost"] == pytest.approx(backoffs * math.log(2), rel=0.05)
    assert row["fallback_share"] == row["unknown_bigram_cost"] / row["path_cost"]


def test_unknown_pairs_on_paper(paper_model):
    report = report_of(paper_model)
    pairs = {(p["w1"], p["w2"]): p for p in report["top_unknown_bigrams"]}
    assert next(iter(pairs)) == ("a", "c")
    assert {key: pair["count"] for key, pair in pairs.items()} == {
        ("a", "c"): 2,
        ("c", Z): 1,
        (Z, "<eos>"): 1,
        ("<eos>", "y"): 1,
        ("y", "<eos>"): 1,
    }
    example = pairs["c", Z]
    assert (example["source"], example["before"], example["match"]) == ("news", "a ", f"c {Z}")
    bands = [
        (b["band"], b["unknown_bigram_tokens"], b["bigram_tokens"])
        for b in report["by_frequency_band"]
    ]
    assert bands == [(0, 4, 4), (1, 2, 9)]
    assert table_of(paper_model, "reports/unknown_bigrams").to_pylist() == list(pairs.values())


def test_a_pruned_bigram_falls_back_but_is_not_unknown(pruned_model):
    known, held_out = set(), []
    for row in table_of(pruned_model, "sentences").to_pylist():
        pairs = list(pairwise([None, *row["text"].split(), None]))
        (held_out.extend if row["held_out"] else known.update)(pairs)
    total = report_of(pruned_model)["total"]
    assert total["bigram_tokens"] == len(held_out)
    assert total["bigram_types"] == len(set(held_out))
    assert total["unknown_bigram_types"] == len(set(held_out) - known)
    unknown = sum(pair not in known for pair in held_out)
    assert total["order_hits"]["1"] > total["unknown_bigram_tokens"] == unknown


def test_shares_add_up_to_the_whole(weather_model):
    index = open_index(weather_model / "current/index.bin")
    words = WordFacts.of(table_of(weather_model, "vocabulary"))
    sentences = pq.read_table(
        weather_model / "current/sentences", filters=[("held_out", "==", True)]
    )

    def sums(shares):
        scored = (score_bigrams(index, words, sentences, Share(i, shares)) for i in range(shares))
        return sum((sum_share(*each)[0] for each in scored), FallbackSums())

    whole, shared = sums(1), sums(50)
    assert len(whole.top_pairs) > 0
    assert whole == shared


def test_nothing_held_out(dusk_model):
    report = report_of(dusk_model)
    assert (report["total"]["bigram_tokens"], report["total"]["unknown_bigram_rate"]) == (0, None)
    assert report["top_unknown_bigrams"] == [] and report["dev"] is None
    assert "No text was held out" in Page(dusk_model).text


def test_the_page_has_every_plot_and_needs_nothing_else(weather_model):
    page, report = Page(weather_model), report_of(weather_model)
    assert page.tags["svg"] == 10
    assert f"{report['total']['unknown_bigram_rate']:.1%}" in page.text
    assert "名詞 + 助詞" in page.text
    means = {
        row["part"]: row["mean"] for row in table_of(weather_model, "reports/dev_scale").to_pylist()
    }
    assert means["token_count"] == pytest.approx((3 + 4 + 4) / 3)
    assert means["unigram_cost"] == report["dev"]["parts"]["unigram_cost"]["mean"]
    links = [value for name, value in page.attributes if name.endswith(("src", "href"))]
    assert all(link.startswith("#") for link in links)


def test_corpus_text_stays_text(paper_model):
    page = Page(paper_model)
    assert Z in page.text and TITLE in page.text
    assert not page.tags["script"] and not page.tags["img"]
