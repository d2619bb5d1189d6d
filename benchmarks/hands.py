"""Hands at the real loop, on a clock of their own. They go only by what the screen shows."""

from games.engine import cards
from games.engine.actions import Answer, Call, Cards, Roll
from potboy.app.loop import Loop
from potboy.camera.orders import Observation
from potboy.panel.dialogs.playing import BUTTONS
from potboy.panel.dialogs.widgets import Listing
from potboy.panel.ui import VoiceOutput
from potboy.play.table import Table
from vision.reading import Doubt, Reading


class Hands:
    """Readings are put in as the camera's thread would put them."""

    def __init__(self, table: Table, voice: VoiceOutput | None = None) -> None:
        self.now, self.presses = 0.0, 0
        self.loop = Loop(table, voice=voice, clock=lambda: self.now)
        self.panel, self.ui, self.session = self.loop.panel, self.loop.panel.ui, table.session
        self.loop.step()

    def wait(self, seconds: float, step: float = 0.5) -> None:
        end = self.now + seconds
        while self.now < end:
            self.now += step
            self.loop.step()

    def press(self, button: int, held: bool = False) -> None:
        self.presses += 1
        self.panel.press(button, held)

    def has(self, label: str) -> bool:
        return any(label == shown.hold or (label == shown.tap and shown.live) for shown in self.panel.page().labels)

    def key(self, label: str) -> None:
        labels = self.panel.page().labels
        button = next((n for n, shown in enumerate(labels) if label in (shown.tap, shown.hold)), None)
        assert button is not None, f"no {label} on {self.panel.page()}"
        self.press(button, labels[button].tap != label)

    def choose(self, start: str) -> None:
        dialog = self.ui.dialog
        assert isinstance(dialog, Listing) and any(item.startswith(start) for item in dialog.labels()), start
        while not dialog.labels()[dialog.cursor].startswith(start):
            self.press(1)
        self.press(0)

    def give(self, answer: Answer, sure: bool = True) -> None:
        if isinstance(answer, Call):
            self.press(BUTTONS[answer.name])
            return
        order = self.loop.camera.order
        self.loop.inbox.put(Observation(Reading(order.request, answer.values, None if sure else Doubt.UNCLEAR), order))
        self.loop.step()

    def pick(self, label: str) -> None:
        """Comes to one of the pad's keys by the four buttons."""
        pad, ends = self.panel.page().pad, list[str]()
        while len(ends) != 1:
            ranges = [shown.tap.split("–") for shown in self.panel.page().labels if shown.live]
            ends = next(one for one in ranges if pad.index(one[0]) <= pad.index(label) <= pad.index(one[-1]))
            self.press(ranges.index(ends))

    def enter(self, answer: Roll | Cards, known: tuple[str, ...] = ()) -> int:
        """By hand. Returns the most presses that one piece took."""
        most = 0
        for value in (value for value in answer.values if value not in known):
            before = self.presses
            if isinstance(value, str):
                self.press(list(cards.SUITS).index(cards.suit(value)))
            self.pick(cards.rank(value) if isinstance(value, str) else self.panel.page().pad[value - 1])
            most = max(most, self.presses - before)
        return most
