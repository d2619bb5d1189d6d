"""Setting up the camera and the buttons, step by step."""

from functools import partial
from typing import TYPE_CHECKING

from display.page import Pieces
from games import words
from games.actions import SIDES
from potboy import doubts
from potboy.dialogs.base import Dialog, Key, picture
from vision import rig
from vision.reading import Reading, Request

if TYPE_CHECKING:
    from potboy.table import Table

BUTTONS = ("Stick", "Twist", "Split", "Burn")
EDGES = ("left", "top", "right", "bottom")
STEPS = {
    "Aim": "Point the camera down at the middle of the table.",
    "Playing area": "Keep purses and cups outside the frame.",
    "Focus": "Lay a card there. Turn the lens for the highest number.",
    "Light": "Light the table as it will be tonight.",
    "Size of a die": "Lay one die in the playing area.",
    "Buttons": "Press each button.",
    "Trial throw": "Throw the die, and see that it is read.",
}


class Guide(Dialog):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._step = self._edge = self._die = self._sharpest = 0
        self._looked, self._picture = -9.0, picture(None)
        self._pressed: set[int] = set()
        self._trial: Reading | None = None
        self._go(0)

    def _go(self, steps: int) -> None:
        self._step += steps
        if not 0 <= self._step < len(STEPS):
            self._finish()
            return
        self._name = list(STEPS)[self._step]
        self.title, self.prompt, self.news = f"{self._step + 1} of {len(STEPS)}: {self._name}", STEPS[self._name], ""
        self._pressed, self._trial, self._looked = set(), None, -9.0
        self.table.screen += 1

    def _finish(self) -> None:
        self.table.keeper.set_note("guided", True)
        self.table.back()

    def tick(self, now: float) -> None:
        frame = self.table.eye.frame
        if now - self._looked < (1.5 if self._name == "Size of a die" else 0.2):
            return
        self._looked, self._picture = now, picture(frame)
        if frame is None:
            self.news = "There is no camera. Every game can be played by hand." * (self._name != "Buttons")
            return
        area = rig.playing_area(frame, self.table.area)
        if self._name == "Focus":
            sharpness = rig.sharpness(area)
            self._sharpest = max(self._sharpest, sharpness)
            self.news = f"Sharpness {sharpness}; the best so far is {self._sharpest}."
        elif self._name in ("Light", "Size of a die"):
            self.news = (rig.light if self._name == "Light" else rig.die_size)(area).text
        elif not self._trial:
            self.news = ""

    def _move_edge(self, steps: int) -> None:
        """An edge moves inwards by twentieths, and from two fifths in goes back to the picture's edge."""
        area, far = list(self.table.area), self._edge > 1
        inset = (round((1 - area[self._edge] if far else area[self._edge]) * 20) + steps) % 9 / 20
        area[self._edge] = 1 - inset if far else inset
        self.table.area = (area[0], area[1], area[2], area[3])
        self.table.keeper.set_note("area", area)

    def _next_edge(self) -> None:
        self._edge = (self._edge + 1) % 4

    def _next_die(self) -> None:
        self._die, self._trial = (self._die + 1) % len(SIDES), None

    @property
    def _kind(self) -> str:
        return self.table.settings.kind(list(SIDES)[(self._die + 1) % len(SIDES)])

    def _press(self, button: int) -> None:
        self._pressed.add(button)
        if len(self._pressed) == len(BUTTONS):
            self._go(1)
        else:
            self.prompt = f"Now press {words.listed(name for i, name in enumerate(BUTTONS) if i not in self._pressed)}."

    def keys(self) -> list[Key]:
        if self._name == "Buttons":
            return [
                Key("Works" if i in self._pressed else name, partial(self._press, i), "Skip", partial(self._go, 1))
                for i, name in enumerate(BUTTONS)
            ]
        middle = [Key(), Key()]
        if self._name == "Playing area":
            middle = [
                Key(
                    f"{EDGES[self._edge].capitalize()} in",
                    partial(self._move_edge, 1),
                    "Out",
                    partial(self._move_edge, -1),
                ),
                Key("Next edge", self._next_edge),
            ]
        elif self._name == "Trial throw":
            middle[0] = Key(f"Die: {self._kind}", self._next_die)
        return [
            Key("Finish" if self._step == len(STEPS) - 1 else "Next", partial(self._go, 1)),
            *middle,
            Key("Back" if self._step else "Skip all", partial(self._go, -1), "Finish" * bool(self._step), self._finish),
        ]

    def want(self) -> Request | None:
        return Request(self._kind) if self._name == "Trial throw" else None

    def see(self, reading: Reading) -> None:
        if self._name == "Trial throw":
            self._trial, self.news = reading, doubts.note(reading) or "Read, and sure. The table is ready."

    def body(self) -> Pieces:
        return Pieces(self._trial.values if self._trial else (), self._kind, self._picture, area=self.table.area)
