"""Tells the spelling of before 1946 from today's, by weighing forms that only one of them has."""

import re

_WINDOWS = 6
_WINDOW_CHARACTERS = 400

_OLD_KANA = re.compile(
    "[ゐゑヰ]|[やさかだせら]う(?<![あおかもはら]らう)(?<![むつ向]かう)|でせう|[いちきし]ふ(?=[こもの、。])"
    "|[ふひへは](?<=[云言思笑違行考答使合伝加覚].)(?<!.[はへ](?![てたなずれるば]))|[なたけ]り(?=\n|。)|[なた]る(?=\n)"
)
_NEW_KANA = re.compile("[てで]い[たるまな]|[よそろょ]う|いう|[云言思笑違][ういわ]|[考答][え]")
_OLD_KANJI = re.compile(
    "[來國會學體氣實當對發經與從樣聲點處變數圖舊戰觀讀畫兩萬廣樂邊驛號關眞傳殘歸晝]"
)
_NEW_KANJI = re.compile(
    "[来国会学体気実当対発経与従様声点処変数図旧戦観読画両万広楽辺駅号関真伝残帰昼]"
)


def is_old_orthography(text: str) -> bool:
    """Looks at a few windows of the text, so that a long work costs no more than a short one."""
    step = max(_WINDOW_CHARACTERS, len(text) // _WINDOWS)
    sample = "".join(text[at : at + _WINDOW_CHARACTERS] for at in range(0, len(text), step))
    old_kana, new_kana, old_kanji, new_kanji = (
        len(forms.findall(sample)) for forms in (_OLD_KANA, _NEW_KANA, _OLD_KANJI, _NEW_KANJI)
    )
    return old_kana > new_kana or old_kanji > new_kanji
