import pytest

from kanaforge import InputError
from kanaforge.session.romaji import ROMAJI, Romaji, read_romaji


def typed(keys, table=ROMAJI):
    romaji, text, pending = Romaji(table), "", ""
    for key in keys:
        written, pending = romaji.write(pending + key)
        text += written
    return text, pending


@pytest.mark.parametrize(
    ("keys", "kana", "pending"),
    [
        ("shinbun", "しんぶ", "n"),
        ("sinnbunn", "しんぶん", ""),
        ("konnnichiha", "こんにちは", ""),
        ("kin'youbi", "きんようび", ""),
        ("kinyuu", "きにゅう", ""),
        ("gakkou", "がっこう", ""),
        ("matcha", "まっちゃ", ""),
        ("kitt", "きっ", "t"),
        ("ky", "", "ky"),
        ("kyk", "ky", "k"),
        ("pa-thi-,vaiorin.", "ぱーてぃー、ゔぁいおりん。", ""),
        ("xtsultutsudzu", "っっつdず", ""),
        ("かna3", "かな3", ""),
    ],
)
def test_the_usual_table(keys, kana, pending):
    assert typed(keys) == (kana, pending)


def test_every_kana_can_be_typed():
    assert set(ROMAJI.values()) >= {chr(code) for code in range(ord("ぁ"), ord("ゖ") + 1)}


def test_a_table_can_be_replaced():
    assert typed("kzq", {**ROMAJI, "kz": "かん", "q": "ん"}) == ("かん", "q")
    assert typed("ka", {"k": "こ"}) == ("こa", "")


def test_a_rule_that_would_never_end_is_refused():
    with pytest.raises(InputError, match="fewer keys"):
        Romaji({"a": ("あ", "a")})


@pytest.mark.parametrize(
    "content",
    [
        "ga\tが\nkk\tっ\tk\n".encode(),
        "入力\t出力\t次の入力\r\n\r\nga\tか\u3099\t\r\nkk\tっ\tk".encode("utf-8-sig"),
        '"ga"\t"が"\n"kk"\t"っ"\t"k"\n'.encode("utf-16"),
    ],
)
def test_a_file_as_it_was_saved(tmp_path, content):
    (tmp_path / "table").write_bytes(content)
    assert typed("kkga", read_romaji(tmp_path / "table")) == ("っkが", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\tあ\nka,か\n", "line 2: expected keys, a tab"), ("\n", "no romaji rule")],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "table").write_text(text)
    with pytest.raises(InputError, match=f"table.*{message}"):
        read_romaji(tmp_path / "table")
