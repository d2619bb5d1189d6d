"""Setting up the camera and the buttons, step by step."""

from enum import Enum
from functools import partial

from display.page import Pieces
from games import words
from games.actions import SIDES
from games.words import phrase
from potboy import wording
from potboy.panel.panel import Dialog, Key, Panel
from potboy.panel.widgets import picture
from vision import rig
from vision.reading import Reading, Request

BUTTONS = ("Stick", "Twist", "Split", "Burn")
EDGES = ("left", "top", "right", "bottom")


class Stage(Enum):
    """Each with its title and its prompt."""

    AIM = phrase("Aim"), phrase("Point the camera down at the middle of the table.")
    AREA = phrase("Playing area"), phrase("Keep purses and cups outside the frame.")
    FOCUS = phrase("Focus"), phrase("Lay a card there. Turn the lens for the highest number.")
    LIGHT = phrase("Light"), phrase("Light the table as it will be tonight.")
    DIE_SIZE = phrase("Size of a die"), phrase("Lay one die in the playing area.")
    BUTTONS = phrase("Buttons"), phrase("Press each button.")
    TRIAL = phrase("Trial throw"), phrase("Throw the die, and see that it is read.")


STEPS = list(Stage)


class Guide(Dialog):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._step = self._edge = self._die = self._sharpest = 0
        self._looked, self._picture = -9.0, picture(None)
        self._pressed: set[int] = set()
        self._trial: Reading | None = None
        self._measuring = False
        self._go(0)

    def _go(self, steps: int) -> None:
        self._step += steps
        if not 0 <= self._step < len(STEPS):
            self._finish()
            return
        self._stage = STEPS[self._step]
        name, self.prompt = self._stage.value
        self.title, self.news = phrase("{step} of {all}: {name}", step=self._step + 1, all=len(STEPS), name=name), ""
        self._pressed, self._trial, self._looked = set(), None, -9.0
        self.panel.screen += 1

    def _finish(self) -> None:
        self.panel.session.journal.set_note("guided", True)
        self.panel.back()

    def tick(self, now: float) -> None:
        frame = self.panel.camera.frame
        if now - self._looked < (1.5 if self._stage is Stage.DIE_SIZE else 0.2):
            return
        self._looked, self._picture = now, picture(frame)
        if frame is None:
            self.news = "There is no camera. Every game can be played by hand." * (self._stage is not Stage.BUTTONS)
            return
        area = rig.playing_area(frame, self.panel.area)
        if self._stage is Stage.FOCUS:
            sharpness = rig.sharpness(area)
            self._sharpest = max(self._sharpest, sharpness)
            self.news = f"Sharpness {sharpness}; the best so far is {self._sharpest}."
        elif self._stage is Stage.LIGHT:
            self.news = rig.light(area).text
        elif self._stage is Stage.DIE_SIZE:
            if not self._measuring:
                self._measuring = True
                self.panel.camera.submit(partial(rig.die_size, area), self._measured)
        elif not self._trial:
            self.news = ""

    def _measured(self, check: rig.Check) -> None:
        self._measuring = False
        if self._stage is Stage.DIE_SIZE:
            self.news = check.text

    def _move_edge(self, steps: int) -> None:
        """An edge moves inwards by twentieths, and from two fifths in goes back to the picture's edge."""
        area, far = list(self.panel.area), self._edge > 1
        inset = (round((1 - area[self._edge] if far else area[self._edge]) * 20) + steps) % 9 / 20
        area[self._edge] = 1 - inset if far else inset
        self.panel.area = (area[0], area[1], area[2], area[3])
        self.panel.session.journal.set_note("area", area)

    def _next_edge(self) -> None:
        self._edge = (self._edge + 1) % 4

    def _next_die(self) -> None:
        self._die, self._trial = (self._die + 1) % len(SIDES), None

    @property
    def _kind(self) -> str:
        return self.panel.settings.kind(list(SIDES)[(self._die + 1) % len(SIDES)])

    def _press(self, button: int) -> None:
        self._pressed.add(button)
        if len(self._pressed) == len(BUTTONS):
            self._go(1)
        else:
            self.prompt = f"Now press {words.listed(name for i, name in enumerate(BUTTONS) if i not in self._pressed)}."

    def keys(self) -> list[Key]:
        if self._stage is Stage.BUTTONS:
            return [
                Key(
                    phrase("Works") if i in self._pressed else name,
                    partial(self._press, i),
                    "Skip",
                    partial(self._go, 1),
                )
                for i, name in enumerate(BUTTONS)
            ]
        middle = [Key(), Key()]
        if self._stage is Stage.AREA:
            middle = [
                Key(
                    f"{EDGES[self._edge].capitalize()} in",
                    partial(self._move_edge, 1),
                    "Out",
                    partial(self._move_edge, -1),
                ),
                Key(phrase("Next edge"), self._next_edge),
            ]
        elif self._stage is Stage.TRIAL:
            middle[0] = Key(f"Die: {self._kind}", self._next_die)
        return [
            Key(phrase("Finish") if self._step == len(STEPS) - 1 else "Next", partial(self._go, 1)),
            *middle,
            Key(
                phrase("Back") if self._step else "Skip all",
                partial(self._go, -1),
                "Finish" * bool(self._step),
                self._finish,
            ),
        ]

    def request(self) -> Request | None:
        return Request(self._kind) if self._stage is Stage.TRIAL else None

    def see(self, reading: Reading) -> None:
        if self._stage is Stage.TRIAL:
            self._trial, self.news = reading, wording.doubt(reading) or "Read, and sure. The table is ready."

    def body(self) -> Pieces:
        return Pieces(self._trial.values if self._trial else (), self._kind, self._picture, area=self.panel.area)
