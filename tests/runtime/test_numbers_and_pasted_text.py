import pytest

from benchmark.generated_numbers import KINDS, number_cases
from kanaforge import RerankingWeights

FIRST_PASS = RerankingWeights()


@pytest.mark.parametrize("kind", KINDS)
def test_generated_numbers_are_found_even_with_a_tiny_corpus(converter, kind):
    cases = [case for case in number_cases(100) if case.kind == kind and case.is_alone]
    missed = [
        case.reading
        for case in cases
        if not any(case.is_right(path.surface) for path in converter.k_best(case.reading))
    ]
    assert len(missed) <= 0.02 * len(cases), missed


@pytest.mark.parametrize("kind", ["prices", "decimals"])
def test_generated_amounts_come_first(converter, kind):
    cases = [case for case in number_cases(300) if case.kind == kind and case.is_alone]
    surfaces = converter.convert_many([case.reading for case in cases], FIRST_PASS)
    wrong = [each for case, each in zip(cases, surfaces, strict=True) if not case.is_right(each)]
    assert len(wrong) <= 0.02 * len(cases), wrong


@pytest.mark.parametrize(
    ("typed", "ways"),
    [
        ("480まんえん", "480万円"),
        ("４８０まんえん", "４８０万円"),
        ("3まん5せんにん", "3万5千人"),
        ("1.2おくえん", "1.2億円"),
        ("9じはん", "9時半"),
        ("れいてんれいごびょう", "0.05秒"),
        ("にてんごおくえん", "2.5億円"),
        ("ごろっぽん", "5、6本 五、六本"),
        ("にさんびゃくえん", "2、300円 二、三百円"),
        ("ろっぴょう", "6票 六票"),
        ("くがつようか", "9月8日 九月八日"),
    ],
)
def test_a_number_and_its_counter(converter, typed, ways):
    assert converter.convert(typed, FIRST_PASS) in ways.split()


@pytest.mark.parametrize(
    "text",
    [
        "垣根を繕おう。",
        "空気が淀んでいる",
        "炭が燻る。",
        "動きはじめる",
        "友達に本を貸してください。",
        "峠(とうげ)を越える。",
    ],
)
def test_converted_text_stays(converter, text):
    assert converter.convert(text) == text


def test_new_kana_after_converted_text_is_converted(converter):
    typed = "友達に本を貸してください。なつはあつい"
    assert converter.convert(typed) == "友達に本を貸してください。夏は暑い"
