import random

import pytest

from kanaforge import ROMAJI, Session


@pytest.fixture
def session(own_converter):
    return Session(own_converter)


def shown(session):
    return [segment.surface for segment in session.segments]


def choose(session, surface):
    session.choose([each.surface for each in session.candidates].index(surface))


def test_conversion_is_live(session):
    session.type("natuhaatuid")
    assert (session.reading, session.pending, session.surface) == (
        "なつはあついd",
        "d",
        "夏は暑いd",
    )
    session.type("esu")
    assert session.commit() == "夏は暑いです"
    assert (session.reading, session.surface, session.context) == ("", "", "夏は暑いです")


def test_a_last_n_is_converted_as_a_kana_and_can_still_become_another(session):
    session.type("nihon")
    assert (session.reading, session.surface) == ("にほn", "日本")
    session.type("o")
    assert session.reading == "にほの"
    session.cancel()
    session.type("nihon")
    assert session.commit() == "日本"


@pytest.mark.parametrize(
    ("keys", "reading"),
    [("USBwo", "USBを"), ("Python", "Python"), ("3.5bai.", "3.5ばい。"), ("か゛は゜", "がぱ")],
)
def test_keys_that_are_not_romaji(session, keys, reading):
    session.type(keys)
    assert session.reading == reading


def test_the_cursor_and_deletion(session):
    session.type("natuatuiky")
    session.backspace()
    assert session.reading == "なつあついk"
    session.backspace()
    session.move_cursor(-3)
    session.type("h")
    assert (session.reading, session.cursor) == ("なつhあつい", 3)
    assert session.surface.startswith("夏h")
    session.type("a")
    assert session.surface == "夏は暑い"
    session.move_cursor(-99)
    session.backspace()
    session.delete()
    assert (session.reading, session.cursor) == ("つはあつい", 0)


def test_choosing_keeps_the_list_and_the_other_segments(session):
    session.type("natuhaatui")
    listed = [each.surface for each in session.candidates]
    for place, surface in enumerate(listed):
        session.choose(place)
        assert (shown(session), session.choice) == (["夏は", surface], place)
        assert [each.surface for each in session.candidates] == listed
    choose(session, "熱い")
    session.move_focus(-1)
    choose(session, "ナツハ")
    assert session.surface == "ナツハ熱い"
    session.move_focus(5)
    assert session.candidates[0].surface == "熱い" and len(session.candidates) > 3


def test_a_choice_survives_edits_elsewhere_but_not_inside(session):
    session.type("atui")
    choose(session, "熱い")
    session.move_cursor(-3)
    session.type("natuha")
    assert session.surface == "夏は熱い"
    session.move_cursor(3)
    session.backspace()
    session.type("i")
    assert session.surface == "夏は暑い"


def test_resizing(session):
    session.type("kyouhaishaniiku")
    session.move_focus(-9)
    session.resize(3 - session.segments[0].end)
    session.move_focus(1)
    session.resize(8 - session.segments[1].end)
    choose(session, "歯医者に")
    assert shown(session) == ["今日", "歯医者に", "行く"]
    session.resize(-99)
    assert session.segments[1].reading == "は"


def test_a_commit_is_learnt_and_undone(session, own_converter):
    usual = own_converter.convert("きしゃ")
    session.type("kisha")
    choose(session, "貴社")
    assert session.commit() == "貴社" == own_converter.convert("きしゃ") != usual
    assert session.undo() == "貴社"
    assert (session.reading, session.surface, session.context) == ("きしゃ", "貴社", "")
    assert own_converter.convert("きしゃ") == usual
    assert session.undo() == ""


def test_undo_does_nothing_after_more_typing_or_a_jump(session):
    session.type("natu")
    session.commit()
    session.type("a")
    assert session.undo() == "" and session.reading == "あ"
    session.cancel()
    session.context = "板は"
    assert session.undo() == ""


def test_a_private_session_teaches_nothing(own_converter):
    session = Session(own_converter, learn=False)
    session.type("kisha")
    choose(session, "貴社")
    assert session.commit() == "貴社" != own_converter.convert("きしゃ")
    assert session.undo() == "貴社"


def test_commits_are_the_context_of_what_follows(converter):
    session = Session(converter, learn=False)
    session.type("itaha")
    session.commit()
    session.type("atui")
    assert session.surface == "厚い"


def test_taking_a_completion(session):
    session.type("kotosinonatuhaatuidesune.kyouhaiite")
    best = session.completions()[0]
    assert best.surface.startswith("今年の夏は暑いですね。今日はいい天気")
    assert best.reading.startswith(session.reading)
    assert session.commit(best) == best.surface and session.reading == ""


def test_pending_keys_narrow_the_completions(session):
    session.type("ak")
    assert session.completions()
    assert all(each.reading[1] in "かきくけこっ" for each in session.completions())


def test_reconversion_and_another_table(own_converter):
    session = Session(own_converter, romaji={**ROMAJI, "kz": "かん"})
    session.reconvert("難しい")
    session.type("kzji")
    assert session.reading == "むずかしいかんじ"


def test_any_order_of_operations_leaves_a_sound_state(session):
    rng = random.Random(0)

    def choose_any():
        if page := session.candidates[:9]:
            place = rng.randrange(len(page))
            session.choose(place)
            assert session.segments[session.focus].surface == page[place].surface

    def commit():
        expected = session.surface
        assert session.commit() == expected

    def complete():
        session.commit(next(iter(session.completions()), None))

    operations = [
        *[lambda: session.type(rng.choice(["a", "n", "ky", "ha", "tu", "A", "1", "。", "ｶﾞ", "😀"]))]
        * 8,
        *(
            session.backspace,
            session.delete,
            session.undo,
            choose_any,
            choose_any,
            commit,
            complete,
        ),
        *(
            lambda move=move: move(rng.randint(-2, 2))
            for move in (session.move_cursor, session.move_focus, session.resize)
        ),
    ]
    for _ in range(1500):
        rng.choice(operations)()
        assert 0 <= session.cursor <= len(session.reading)
        converted = "".join(segment.reading for segment in session.segments)
        before = session.reading[: session.cursor - len(session.pending)]
        after = session.reading[session.cursor :]
        assert converted == before + "ん" * (session.pending == "n") + after


@pytest.mark.parametrize("pasted", ["😀" * 1001, "「123」" * 2001, "あ\ud800"], ids=len)
def test_a_text_that_cannot_be_learnt_is_committed_all_the_same(session, pasted):
    session.type(pasted)
    shown = session.surface
    assert session.commit() == shown == session.undo()


def test_the_most_completions_can_be_asked_for_with_a_key_pending(session):
    session.type("ak")
    assert 0 < len(session.completions(100)) <= 100
