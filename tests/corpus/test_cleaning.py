import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanaforge.text.normalize import normalize
from kanaforge_pipeline.corpus.cleaning.cleaner import Cleaner
from kanaforge_pipeline.corpus.cleaning.document import HOLE, Document
from kanaforge_pipeline.corpus.cleaning.normalizing import normalize_document
from kanaforge_pipeline.corpus.cleaning.orthography import is_old_orthography
from kanaforge_pipeline.corpus.cleaning.splitting import MAX_SENTENCE, split_sentences

seeded = settings(derandomize=True, deadline=None, max_examples=300)


def clean(text, markup="plain", title=""):
    return Cleaner("sudachi").sentences(Document(title, text, markup))


@pytest.mark.parametrize(
    "marked",
    [
        "雨が降る。|傘を差す。",
        "彼は「待て。まだだ。」と叫んだ。|誰も止まらない。",
        "「行くの?」|「行くよ。」|二人は歩き出した。",
        "「『無理だ。』と父は言う。」と兄が笑った。",
        "会場(雨なら体育館。晴れなら校庭。)に集まる。|(詳細は後日。)|以上です。",
        "円周率は3.14である.|次に半径を測る.|2回目も同じだ.",
        "設定はメモ.txtにある。|J.S.バッハを聴く。",
        "本当?と聞いた。|いいね!|とても好きです!?|また明日",
        "Yahoo!で調べた。",
        "そうか...それなら行こう。|...いや、やめよう。",
        "「閉じ忘れた括弧がある。|次の文は別になる。",
        "了解",
        "文中の<eos>は文字である。",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    assert clean(marked.replace("|", "")) == marked.split("|")


@seeded
@given(st.text("あ漢と。!?.「」() \nA1、", max_size=40))
def test_splitting_loses_no_japanese(text):
    sentences, with_hole, _ = split_sentences(text, False)
    assert re.findall("[あ漢と]", "".join(sentences)) == re.findall("[あ漢と]", text)
    assert with_hole == 0
    assert all(sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)


@pytest.mark.parametrize("unit", ["長い文", "長い文、", "「あ", "あ((", "𠮷の"])
def test_a_long_line_is_cut_and_not_lost(unit):
    sentences = clean(unit * 5000)
    assert "".join(sentences) == unit * 5000
    assert max(map(len, sentences)) <= MAX_SENTENCE


@seeded
@given(st.text("かｶﾞ\u3099゛ａA\u0301①㍿～…（ハ\u309aᄀ\u1161﨑", max_size=30))
def test_a_document_is_normalized_as_the_runtime_does(text):
    assert normalize_document(text) == re.sub(" +", " ", normalize(text))


MARKS = """
    {{ }} [[ ]] | {| |} <ref> </ref> <!-- --> '' = * : &amp; &#0; &#xD800; <br> ` ** [ ] ( ) 、 。
    仮リンク convert ruby ［＃ ］ ※ 《 》 ｜ ／＼ ／″＼ ゞ 〔 〕 e' U+D800 1-99-3 か 漢 ｶ ﾞ
""".split()  # noqa: SIM905
MARKS += " \n\r\t\x01\u200b\u3099\u2028\ud800"


@seeded
@given(
    st.lists(st.sampled_from(MARKS), max_size=25).map("".join),
    st.sampled_from(["wikitext", "extracted", "aozora", "plain"]),
)
def test_any_markup_gives_normal_printable_sentences(text, markup):
    for sentence in clean(text, markup):
        assert sentence == normalize(sentence)
        assert HOLE not in sentence
        assert not {"Cc", "Cf", "Cs", "Zl"} & set(map(unicodedata.category, sentence))


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''''赤石'''''は[[火山|山]]の[[名前]]だ。", "赤石は山の名前だ。"),
        ("{{仮リンク|北湖|en|North|label=北の湖}}に注ぐ。", "北の湖に注ぐ。"),
        ("{{Nowrap|{{lang|fr|[[パン|pain]]}}}}と書く。", "painと書く。"),
        ("高さは{{Convert|35|m|ft}}で{{formatnum:800}}段ある。", "高さは35mで800段ある。"),
        ("{{PER}}と{{GER}}と{{flag|カナダ}}を巡る。", "ペルーとドイツとカナダを巡る。"),
        ("北の運河{{Enlink|North Canal|a=on}}を下る。", "北の運河を下る。"),
        ("幅は{{convert|3|-|5|km}}だ。", "幅は3-5kmだ。"),
        ("古い{{要出典|date=2020年1月}}寺だ{{Sfn|某|1990|p=3}}。", "古い寺だ。"),
        ("{{要出典範囲|最古の寺|date=2020年1月}}とされる。", "最古の寺とされる。"),
        ("{{要出典|=最古の寺|date=2020年1月}}だ{{要出典|2020年1月}}。", "最古の寺だ。"),
        ("北港（{{Sfn|某|1990}}）でrun()を使う。", "北港でrun()を使う。"),
        ("人口は{{不明な型|市}}人だ。港がある。", "港がある。"),
        ("北港（{{不明な型|x}}、旧称）は古い。", "北港は古い。"),
        ("面積は<math>r^2</math>になる。円は丸い。", "円は丸い。"),
        ("面積は\n:<math>r^2</math>\nと書ける。円は丸い。", "円は丸い。"),
        ("{{箱\n|a={{b|c}}\n|説明=箱の文だ。\n}}本文だ。", "本文だ。"),
        ("{{閉じない箱\n|説明=箱の文だ。\n本文だ。", "本文だ。"),
        ('橋だ<REF name="a>b/c">注だ。{{x</REF><ref name=d/>。', "橋だ。"),
        ("橋<!-- 隠れた文だ。\n{{ -->を渡る。<!-- 閉じない。", "橋を渡る。"),
        ("[[File:a.png|thumb|[[港]]の絵だ。[http://a.example 元]]]船が出る。", "船が出る。"),
        ("船が出る。[[Category:船|ふね]][[en:Ship]]", "船が出る。"),
        ("[[:en:Ship]]と[[:Category:船|分類]]を見る。", "Shipと分類を見る。"),
        ("[https://a.example/x 公式の頁]で読める。", "公式の頁で読める。"),
        (":{| a\n|\n{|\n|内だ。\n|}\n外だ。\n|}\n本文だ。", "本文だ。"),
        ("<table><tr><td>表の文だ。</td></tr></table>本文だ。", "本文だ。"),
        ("<gallery>\na.jpg|絵の説明だ。\n</gallery>\n本文だ。", "本文だ。"),
        ("== 町の歴史 ==\n* 項目の名\n*# 項目の文だ。\n__NOTOC__", "項目の文だ。"),
        ("本文だ。\n== 参考文献 ==\n* 某『町の本』1990年。", "本文だ。"),
        ("町は北にあり、\n冬が長い。", "町は北にあり、冬が長い。"),
        ("<span style='a'>赤</span>&amp;<ruby>青<rt>あお</rt></ruby>の旗だ。", "赤&青の旗だ。"),
        ("記号<nowiki>[[</nowiki>を使う。記号<eos>は残る。", "記号<eos>は残る。"),
    ],
)
def test_wikitext(wikitext, expected):
    assert clean(wikitext, "wikitext") == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("北港（, ）は港だ。", "北港は港だ。"),
        ("北港 () とは港だ。", "北港とは港だ。"),
        ("北港（ほっこう、英: ）は港だ。", "北港は港だ。"),
        ("英語で「」と呼ぶ。港だ。", "港だ。"),
        ("ここで は速さを表す。港だ。", "港だ。"),
        ("港だ。は、これを退けた。", "港だ。"),
        ("値はformula_3になる。港だ。", "港だ。"),
        ("町の歴史.\n港と&amp;船[1][要出典]だ。 ^ a b 某の本 p.3 ^ 注の文だ。", "港と&船だ。"),
        ("元和 (日本)元年に開いた。", "元和元年に開いた。"),
        ("はじめに、のどかな港がある。", "はじめに、のどかな港がある。"),
    ],
)
def test_extracted_text(text, expected):
    assert clean(text, "extracted") == [expected]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("　岬《みさき》の白い｜灯台《とうだい》だ。", "岬の白い灯台だ。"),
        ("［＃３字下げ］海だ［＃「海だ」に傍点］。", "海だ。"),
        ("森※［＃「區＋鳥」、第3水準1-94-69］外を読む。", "森鷗外を読む。"),
        ("※［＃「てへん＋宛」、第3水準1-84-80］ぐ［＃「※［＃x、1-84-80］ぐ」に傍点］。", "捥ぐ。"),
        ("※［＃「口＋七」、U+20B9F、12-3］られた。", "𠮟られた。"),
        ("※［＃「魚＋某」、174-5］を釣る。海だ。", "海だ。"),
        ("※［＃縦線、1-1-35］は線だ。", "|は線だ。"),
        (
            "そろ／＼、とき／″＼、ちょろ／＼、ところ／″＼。",
            "そろそろ、ときどき、ちょろちょろ、ところどころ。",
        ),
        ("ガタン／＼／＼と鳴る。", "ガタンガタンガタンと鳴る。"),
        ("あの塔（［＃割り注］焼けた［＃改行］塔［＃割り注終わり］）を見た。", "あの塔を見た。"),
        ("塔［＃ここから割り注］今は無い。［＃ここで割り注終わり］を見た。", "塔を見た。"),
        ("人がかわる／″＼来る。", "人がかわるがわる来る。"),
        ("ぬぺもげ／＼と鳴く。海だ。", "海だ。"),
        ("たゞこゝに居る。", "ただここに居る。"),
        ("〔cafe'〕で〔以下略〕と書く。", "caféで〔以下略〕と書く。"),
    ],
)
def test_aozora_markup(body, expected):
    assert clean(body, "aozora") == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x<i なら i>y で、5**2と3**4を比べる。", "x<i なら i>y で、5**2と3**4を比べる。"),
        ("a[0][1]とvector<int>を使う。", "a[0][1]とvector<int>を使う。"),
        ("https://a.example/x を開く。次へ進む。", "次へ進む。"),
        ("\x1b[1;31m赤い文字だ。\x1b[0m", "赤い文字だ。"),
        ("-5度まで下がった。", "-5度まで下がった。"),
        ("Only English here.\n見\u200bえない\x07文字だ。", "見えない文字だ。"),
    ],
)
def test_plain_text(text, expected):
    assert clean(text) == [expected]


@pytest.mark.parametrize(
    ("markup", "text", "expected", "glosses"),
    [
        ("plain", "高い峠（とうげ）だ。", "高い峠だ。", ["峠 とうげ"]),
        ("plain", "この取り組み(とりくみ)だ。", "この取り組みだ。", ["取り組み とりくみ"]),
        (
            "plain",
            "首都（パリ）と人口（ただし、推計）だ。",
            "首都(パリ)と人口(ただし、推計)だ。",
            [],
        ),
        (
            "wikitext",
            "'''森の 三郎'''（もりの さぶろう、1900年 - ）は画家。",
            "森の 三郎(1900年 - )は画家。",
            ["森の三郎 もりのさぶろう"],
        ),
        ("wikitext", "{{ruby|[[岬]]|ミサキ}}に立つ。", "岬に立つ。", ["岬 みさき"]),
        (
            "aozora",
            "大｜硝子戸《ガラスど》の奥《おく》。",
            "大硝子戸の奥。",
            ["硝子戸 がらすど", "奥 おく"],
        ),
    ],
)
def test_glosses_leave_the_text_and_are_collected(markup, text, expected, glosses):
    cleaner = Cleaner("sudachi")
    assert cleaner.sentences(Document("森の三郎 (画家)", text, markup)) == [expected]
    assert sorted(map(" ".join, cleaner.glosses.elements())) == sorted(glosses)


@pytest.mark.parametrize(
    "opener",
    ["{{", "{{nowrap|", "[[", "<ref>", '<ref a="', "<b ", "\n{|", "(", "［＃", "〔a'", "《", "["],
)
@pytest.mark.parametrize("markup", ["wikitext", "extracted", "aozora", "plain"])
def test_marks_that_never_close_spare_the_text_before_them(opener, markup):
    assert clean("最初の文だ。\n" + opener * 20_000, markup)[0] == "最初の文だ。"


def test_templates_nested_too_deeply_are_a_hole():
    nested = "{{nowrap|" * 3000 + "奥" + "}}" * 3000
    assert clean(f"{nested}にある。次の文だ。", "wikitext") == ["次の文だ。"]


@pytest.mark.parametrize(
    ("text", "is_old"),
    [
        ("彼は笑つてゐるやうに思はれた。", True),
        ("國の學校で會う。", True),
        ("彼は笑っているように思われた。", False),
        ("雨が降る。", False),
    ],
)
def test_orthography(text, is_old):
    assert is_old_orthography(text) == is_old
