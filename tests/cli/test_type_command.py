"""Runs `kanaforge type` in a pseudo-terminal, and reads its screen through an emulator."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

from kanaforge import Converter
from kanaforge.cli.main import main

ENTER, TAB, ESCAPE, BACKSPACE, UNDO, QUIT = "\r", "\t", "\x1b", "\x7f", "\x1a", "\x04"
LEFT, SHIFT_LEFT, F5 = "\x1b[D", "\x1b[1;2D", "\x1b[15~"

# The child runs another program at once, so other tests' threads cannot harm it.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of forkpty")


class Terminal:
    def __init__(self, *arguments):
        self.screen = pyte.Screen(100, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            str(Path(sys.executable).with_name("kanaforge")),
            ["type", *map(str, arguments)],
            env=os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8"},
            dimensions=(24, 100),
        )
        self.screen.write_process_input = self.child.send
        self.press("", "Ctrl-D quit")

    @property
    def text(self):
        return "".join(line.rstrip() + "\n" for line in self.screen.display)

    def press(self, keys, *expected):
        self.child.send(keys.encode())
        deadline = time.monotonic() + 30
        while not all(each in self.text for each in expected):
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self.stream.feed(self.child.read_nonblocking(65536, 0.1))

    def quit(self):
        self.child.send(QUIT)
        self.stream.feed(self.child.read())
        assert self.child.wait() == 0
        return self.text.strip()


@pytest.fixture
def start(sample_model):
    terminals = []

    def run(*arguments):
        terminals.append(Terminal("--model", sample_model, *arguments))
        return terminals[-1]

    yield run
    for terminal in terminals:
        terminal.child.close(force=True)


def test_a_newcomer_converts_chooses_completes_and_undoes(start):
    terminal = start()
    terminal.press("natuhaatui", "> 夏は暑い\n  なつはあつい\n", "1 暑い", "厚い")
    terminal.press(f"{F5}{ENTER}tosho", "> 夏は暑い図書\n", "completions 図書館")
    terminal.press(f"{BACKSPACE * 3}kisha {SHIFT_LEFT}", "騎士")
    terminal.press(ESCAPE, "> 夏は暑い\n\n")
    terminal.press(f"{ENTER}inu{LEFT}k", "  いkぬ\n")
    terminal.press(ESCAPE, "> 夏は暑い\n\n\n")
    terminal.press(f"osewa{TAB}{TAB}", "  お世話になっております\n")
    terminal.press(f"{ENTER}neko{ENTER}{UNDO}", "ます猫\n  ねこ\n")
    assert terminal.quit() == "夏は暑い\nお世話になっております"


def test_a_choice_is_kept_in_the_history_file(start, sample_model, tmp_path):
    (tmp_path / "romaji.tsv").write_text("q\tきしゃ\n")
    usual, second, third = Converter.load(sample_model).segments("きしゃ")[0][:3]
    terminal = start("--history", tmp_path / "history", "--romaji", tmp_path / "romaji.tsv")
    terminal.press("q", f"> {usual}\n")
    terminal.press(" ", f"> {second}\n")
    terminal.press(f"3{ENTER}", f"> {third}\n\n")
    assert terminal.quit() == third
    assert Converter.load(sample_model, history=tmp_path / "history").convert("きしゃ") == third


def test_without_a_terminal(sample_model, capsys):
    assert main(["type", "--model", str(sample_model)]) != 0
    assert "not a terminal" in capsys.readouterr().err
