"""The screen and keys of `kanaforge type`: a client of `Session`, on prompt_toolkit."""

from collections.abc import Callable
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import create_output

from kanaforge.paths import PAGE, Candidate
from kanaforge.session.session import Session
from kanaforge_schemas.errors import KanaforgeError

_HELP = (
    "Space next candidate  Tab complete  Enter commit  Esc cancel\n"
    "←→ move  Shift-←→ resize  Ctrl-Z undo  Ctrl-D quit"
)
_DIM = "fg:ansibrightblack"


class TypingScreen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._text = ""
        self._is_choosing = False
        """After Space, the arrows move between segments, and digits pick candidates."""
        self._completion: int | None = None

    def run(self) -> str:
        """Gives what was committed."""
        windows = [
            Window(FormattedTextControl(part), wrap_lines=True, dont_extend_height=True)
            for part in (self._written, self._lists)
        ]
        application: Application[None] = Application(
            Layout(HSplit(windows)),
            key_bindings=self._bindings(),
            erase_when_done=True,
            output=create_output(always_prefer_tty=True),
        )
        application.ttimeoutlen = 0.05  # how long Esc waits for the rest of a key's sequence
        application.run()
        return self._text

    def _bindings(self) -> KeyBindings:
        session, bindings = self._session, KeyBindings()
        actions: dict[str, Callable[[], None]] = {
            "space": self._space,
            "down": partial(self._next_candidate, 1),
            "up": partial(self._next_candidate, -1),
            "left": partial(self._move, -1),
            "right": partial(self._move, 1),
            "s-left": partial(self._resize, -1),
            "s-right": partial(self._resize, 1),
            "home": lambda: self._edit(session.move_cursor, -len(session.reading)),
            "end": lambda: self._edit(session.move_cursor, len(session.reading)),
            "tab": partial(self._next_completion, 1),
            "s-tab": partial(self._next_completion, -1),
            "enter": self._enter,
            "backspace": self._backspace,
            "delete": partial(self._edit, session.delete),
            "escape": partial(self._edit, session.cancel),
            "c-z": self._undo,
        }

        def handle(action: Callable[[], None], event: KeyPressEvent) -> None:
            try:
                action()
            except KanaforgeError as error:  # such as a history file on a full disk
                event.app.exit(exception=error)

        def insert(event: KeyPressEvent) -> None:
            handle(partial(self._type, event.data), event)

        for key, action in actions.items():
            bindings.add(key, eager=True)(partial(handle, action))
        for key in ("<any>", "<bracketed-paste>"):
            bindings.add(key)(insert)
        for key in ("c-d", "c-c"):
            bindings.add(key)(lambda event: event.app.exit())
        return bindings

    def _type(self, keys: str) -> None:
        if keys.startswith("\x1b"):  # a function key that has no use here
            return
        if self._is_choosing and keys in list("123456789"):
            place = self._session.choice // PAGE * PAGE + int(keys) - 1
            if self._session.candidates[place : place + 1]:
                self._session.choose(place)
            return
        if self._is_choosing or self._completion is not None:
            self._commit()
        self._session.type("".join(filter(str.isprintable, keys)))

    def _edit(self, change: Callable[..., None], *arguments: int) -> None:
        self._is_choosing, self._completion = False, None
        change(*arguments)

    def _space(self) -> None:
        if self._session.reading:
            self._next_candidate(1)
        else:
            self._insert(" ")

    def _next_candidate(self, by: int) -> None:
        if self._session.segments:
            self._is_choosing, self._completion = True, None
            self._session.choose((self._session.choice + by) % len(self._session.candidates))

    def _next_completion(self, by: int) -> None:
        if count := len(self._session.completions()):
            first = 0 if by > 0 else -1
            place = first if self._completion is None else self._completion + by
            self._is_choosing, self._completion = False, place % count

    def _move(self, by: int) -> None:
        if self._is_choosing:
            self._session.move_focus(by)
        else:
            self._edit(self._session.move_cursor, by)

    def _resize(self, by: int) -> None:
        self._is_choosing, self._completion = bool(self._session.segments), None
        self._session.resize(by)

    def _enter(self) -> None:
        if not self._commit():
            self._insert("\n")

    def _backspace(self) -> None:
        if not self._session.reading:
            self._text = self._text[:-1]
            self._insert("")
        self._edit(self._session.backspace)

    def _undo(self) -> None:
        self._text = self._text.removesuffix(self._session.undo())
        self._is_choosing, self._completion = False, None

    def _commit(self) -> str:
        committed = self._session.commit(self._selected())
        self._text += committed
        self._is_choosing, self._completion = False, None
        return committed

    def _insert(self, text: str) -> None:
        """Write past the session, which then needs to be told its context."""
        self._text += text
        self._session.context = self._text.rpartition("\n")[2]
        self._completion = None

    def _selected(self) -> Candidate | None:
        return None if self._completion is None else self._session.completions()[self._completion]

    def _written(self) -> StyleAndTextTuples:
        """The committed text and the conversion, and below them the reading with the cursor."""
        session = self._session
        parts: StyleAndTextTuples = [("bold", "> "), ("", self._text.replace("\n", "\n  "))]
        if selected := self._selected():
            parts.append(("reverse", selected.surface))
        elif self._is_choosing:
            for number, segment in enumerate(session.segments):
                parts.append(
                    ("reverse" if number == session.focus else "underline", segment.surface)
                )
            parts.append(("underline", session.pending))
        else:
            parts.append(("underline", session.surface))
        before, after = session.reading[: session.cursor], session.reading[session.cursor :]
        return [*parts, (_DIM, f"\n  {before}"), ("[SetCursorPosition]", ""), (_DIM, after)]

    def _lists(self) -> StyleAndTextTuples:
        session = self._session
        first = session.choice // PAGE * PAGE
        parts: StyleAndTextTuples = [(_DIM, "candidates ")]
        for place, candidate in enumerate(session.candidates[first : first + PAGE], first):
            style = "reverse" if self._is_choosing and place == session.choice else ""
            parts += [(_DIM, f" {place - first + 1} "), (style, candidate.surface), ("", " ")]
        parts.append((_DIM, "\ncompletions"))
        for place, completion in enumerate(session.completions()):
            style = "reverse" if place == self._completion else ""
            parts += [("", " "), (style, completion.surface), ("", " ")]
        return [*parts, (_DIM, f"\n{_HELP}")]
