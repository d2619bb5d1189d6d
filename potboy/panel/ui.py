"""What a dialog is, and the little that every dialog is given: the stack that it stands in, and a way to be heard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Protocol

from display.audio.mixer import Line
from display.page import Body, Label, Page
from games.engine.events import Event
from games.engine.words import Text, phrase
from potboy.play.commands import Command
from potboy.play.table import Table
from potboy.text.wording import Wording
from vision.reading import Reading, Request

NOTICE = 12.0  # seconds for which a message covers the news, unless a press clears it
Do = Callable[[], object]


class VoiceOutput(Protocol):
    def say(self, lines: list[Line], prompt: str = "") -> None: ...

    def sound(self, events: Sequence[Event]) -> None: ...

    def hush(self) -> None: ...


@dataclass(frozen=True)
class Key:
    """One value gives a button both its label and its effect. With no `hold`, a long press is a tap."""

    label: Text = ""
    tap: Do | None = None
    hold_label: Text = ""
    hold: Do | None = None
    why: Text = phrase("that button does nothing here")


class Dialog:
    title: Text = ""
    prompt: Text = ""
    news: Text = ""
    for_the_game = False  # play goes on while it is open. Under any other, a throw waits to be asked about
    decides = False  # one tap here changes the night, so the second tap of a double must not reach it
    slow_holds = False  # a hold here undoes something, so a slow press must not be taken for one
    about: Sequence[object] = ()  # the waiting readings that it shows itself
    stays = False  # even when the table is left alone
    snapshot = False  # it shows one moment of the night, and closes if the night changes

    def __init__(self, ui: "Ui") -> None:
        self.ui, self._version = ui, ui.table.session.version

    @property
    def stale(self) -> bool:
        """Whether what it is about has gone. The panel then closes it."""
        return self.snapshot and self._version != self.ui.table.session.version

    def keys(self) -> Sequence[Key]:
        raise NotImplementedError

    def pad(self) -> Sequence[Key]:
        """More keys, which only a finger can press."""
        return ()

    def body(self) -> Body:
        raise NotImplementedError

    def page(self, labels: tuple[Label, ...]) -> Page:
        say = self.ui.words.say
        pad = tuple(say(key.label) for key in self.pad())
        return Page(say(self.title), self.body(), labels, say(self.prompt), say(self.news), pad=pad)

    def tick(self, now: float) -> None:
        """Called many times a second."""

    def back_key(self) -> Key:
        return Key(phrase("Back"), self.ui.back, phrase("Home"), self.ui.go_home)


class CameraDialog(Dialog):
    """It borrows the camera: while it is on top, what is seen comes here and not to the game."""

    def request(self) -> Request | None:
        """What the camera should look for. With None it only keeps track of the pieces."""
        return None

    def see(self, reading: Reading) -> None:
        """Called with each reading."""


class Ui:
    """`home` makes the dialog that lies at the bottom of the stack."""

    def __init__(self, table: Table, voice: VoiceOutput | None, home: Callable[[], Dialog]) -> None:
        self.table, self._voice, self._home = table, voice, home
        self.screen = 0  # changes whenever the buttons' meanings may have
        self.now = 0.0
        self.keeper_here = False  # the keeper's code has been given since the home screen was last on top
        self._dialogs: list[Dialog] = []
        self._notice, self._notice_until = "", 0.0

    @property
    def words(self) -> Wording:
        return self.table.words

    def do(self, command: Command) -> tuple[Event, ...]:
        """Acts on a command, and goes back to the game to show what came of it."""
        events = command.act(self.table)
        if not self.at_home:
            self.go_home()
        return events

    # The stack

    @property
    def dialog(self) -> Dialog:
        return self._dialogs[-1]

    @property
    def home(self) -> Dialog:
        return self._dialogs[0]

    @property
    def at_home(self) -> bool:
        return len(self._dialogs) == 1

    def open(self, dialog: Dialog) -> None:
        self._show([*self._dialogs, dialog])

    def back(self) -> None:
        self._show(self._dialogs[:-1] or self._dialogs)

    def back_to(self, dialog: Dialog) -> None:
        while dialog in self._dialogs[:-1]:
            self.back()

    def go_home(self, instead: Dialog | None = None) -> None:
        self._show([instead or self._home()])

    def renew_home(self) -> None:
        """Brings the home screen up to date, and leaves open whatever stands on it."""
        self._show([self._home(), *self._dialogs[1:]])

    def _show(self, dialogs: list[Dialog]) -> None:
        if dialogs[-1:] != self._dialogs[-1:]:
            self.screen += 1
        self._dialogs, self.keeper_here = dialogs, self.keeper_here and len(dialogs) > 1

    # Being heard

    @property
    def notice(self) -> str:
        return self._notice if self.now < self._notice_until else ""

    def warn(self, text: Text, lasting: bool = False) -> None:
        """A `lasting` notice stays until a press or the next input, and a later notice is added to it."""
        words, kept = self.words.say(text), self._notice if self._notice_until == inf else ""
        self._notice = kept if words in kept else f"{kept} {words}".strip()
        self._notice_until = inf if lasting or kept else self.now + NOTICE
        self.say([], words)

    def clear_notice(self) -> None:
        self._notice = ""

    def say(self, news: Sequence[Text | Line], prompt: Text = "") -> None:
        """News that is not a lasting `Line` is dropped if the next input overtakes it."""
        if self._voice and not self.table.settings.muted:
            lines = [one if isinstance(one, Line) else Line(self.words.say(one)) for one in news]
            self._voice.say([line for line in lines if line.words], self.words.say(prompt))

    def sound(self, events: Sequence[Event]) -> None:
        if self._voice and not self.table.settings.muted:
            self._voice.sound(events)

    def hush(self) -> None:
        if self._voice:
            self._voice.hush()
