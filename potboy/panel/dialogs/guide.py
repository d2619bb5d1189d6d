"""Setting up the camera, the speaker and the buttons, step by step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from display.page import Label, Page, Pieces
from games.engine.actions import SIDES, kind_name
from games.engine.words import Text, listed, phrase, plural
from hardware.source import Focus
from potboy.camera.worker import CameraWorker
from potboy.checks import BUTTONS
from potboy.panel.dialogs import code, settings_menu
from potboy.panel.dialogs.widgets import picture
from potboy.panel.ui import CameraDialog, Do, Key, Ui
from potboy.text import device_wording, wording
from vision import focus, rig
from vision.labels import Array
from vision.reading import Reading, Request
from vision.watch import WatchState

GLANCE, STUDY = 0.2, 1.5  # seconds between looks at the picture: cheap ones, and those that run a network
T = TypeVar("T")


class GuideStep:
    """One screen of the guide. It is made afresh each time that it is come to."""

    name: Text
    prompt: Text
    news: Text = ""
    every = GLANCE
    needs_camera = True

    def __init__(self, guide: "Guide") -> None:
        self.guide, self.ui, self.camera, self._studying = guide, guide.ui, guide.camera, False
        self.begin()

    def begin(self) -> None:
        """Called once, as the step is shown."""

    def look(self, area: Array) -> None:
        """Called with the playing area, `every` so often."""

    def keys(self) -> Sequence[Key]:
        """The two middle buttons, or all four."""
        return Key(), Key()

    def study(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Runs a network on the camera's thread, unless the last run is still going."""

        def finished(found: T) -> None:
            self._studying = False
            done(found)

        if not self._studying:
            self._studying = True
            self.camera.submit(work, finished)


class AimStep(GuideStep):
    name, prompt = phrase("Aim"), phrase("Point the camera down at the middle of the table.")


class AreaStep(GuideStep):
    name, prompt = phrase("Playing area"), phrase("Keep purses and cups outside the frame.")
    EDGES = (phrase("Left in"), phrase("Top in"), phrase("Right in"), phrase("Bottom in"))
    _edge = 0

    def _move(self, steps: int) -> None:
        """An edge moves inwards by twentieths, and from two fifths in goes back to the picture's edge."""
        area, far = list(self.ui.table.settings.area), self._edge > 1
        inset = (round((1 - area[self._edge] if far else area[self._edge]) * 20) + steps) % 9 / 20
        area[self._edge] = round(1 - inset, 2) if far else inset
        settings_menu.change(self.ui, area=tuple(area))

    def _next_edge(self) -> None:
        self._edge = (self._edge + 1) % 4

    def keys(self) -> Sequence[Key]:
        inwards = Key(self.EDGES[self._edge], partial(self._move, 1), phrase("Out"), partial(self._move, -1))
        return inwards, Key(phrase("Next edge"), self._next_edge)


class FocusingStep(GuideStep):
    """A lens with a motor focuses once something has lain in view for a moment, and again on request."""

    name, prompt = phrase("Focus"), phrase("Lay a card in the playing area.")
    LOOKS = 8  # with something in view
    _sharpest = _looks = 0

    def _focus(self) -> None:
        self._looks = self.LOOKS
        self.camera.refocus()

    def look(self, area: Array) -> None:
        state, sharpness = self.camera.focus, rig.sharpness(area)
        self._sharpest = max(self._sharpest, sharpness)
        self.news = phrase("Sharpness {now}; the best so far is {best}.", now=sharpness, best=self._sharpest)
        if state is not Focus.BY_HAND and self._looks < self.LOOKS:
            self._looks = 0 if focus.blur(area) is None else self._looks + 1
            if self._looks == self.LOOKS:
                self._focus()
        else:
            self.prompt = device_wording.FOCUS[state]

    def keys(self) -> Sequence[Key]:
        return Key() if self.camera.focus is Focus.BY_HAND else Key(phrase("Focus"), self._focus), Key()


class MirrorStep(GuideStep):
    name, prompt, every = phrase("Mirror"), phrase("Lay a card there, but no ace or eight."), STUDY
    VERDICTS = {
        True: phrase("The picture is mirrored: press Flip it."),
        False: phrase("The picture is the right way round."),
        None: phrase("Nothing in view tells whether the picture is mirrored."),
    }
    MIRRORED = {"none": "horizontal", "horizontal": "none", "vertical": "both", "both": "vertical"}

    def look(self, area: Array) -> None:
        self.study(partial(rig.mirrored, area), partial(self._judged, self.ui.table.settings.flip))

    def _judged(self, flip: str, mirrored: bool | None) -> None:
        if flip == self.ui.table.settings.flip:
            self.news = self.VERDICTS[mirrored]

    def _flip(self) -> None:
        self.news = ""
        settings_menu.change(self.ui, flip=self.MIRRORED[self.ui.table.settings.flip])

    def keys(self) -> Sequence[Key]:
        return Key(phrase("Flip it"), self._flip), Key()


class LightStep(GuideStep):
    name, prompt = phrase("Light"), phrase("Light the table as it will be tonight.")

    def look(self, area: Array) -> None:
        self.news = device_wording.LIGHT[rig.light(area)]


class DieSizeStep(GuideStep):
    name, prompt, every = phrase("Size of a die"), phrase("Lay one die in the playing area."), STUDY

    def look(self, area: Array) -> None:
        self.study(partial(rig.die_size, area), lambda span: setattr(self, "news", device_wording.die_size(span)))


class DirectionStep(GuideStep):
    """Which face of a round die is on top depends on the direction to the camera. Play teaches that too."""

    name, every = phrase("Camera's place"), STUDY
    prompt = phrase("Throw any die but a d4 to different parts of the tray.")

    def look(self, area: Array) -> None:
        if self.camera.state is not WatchState.MOVING:
            self.study(partial(self._survey, area), self._surveyed)

    def _survey(self, area: Array) -> tuple[int, bool]:
        reader = self.camera.reader
        reader.survey(area)
        return reader.pose.throws, reader.pose.known

    def _surveyed(self, learnt: tuple[int, bool]) -> None:
        throws, known = learnt
        self.news = (
            phrase("That is enough: the table knows where its camera is.")
            if known
            else plural("{count} throw so far, of up to 15.", "{count} throws so far, of up to 15.", throws)
        )

    def keys(self) -> Sequence[Key]:
        return Key(
            phrase("Start again"), partial(self.camera.submit, self.camera.reader.pose.forget, lambda _: None)
        ), Key()


class SoundStep(GuideStep):
    name, prompt, needs_camera = phrase("Sound"), phrase("Did you hear that? If not, choose another speaker."), False

    def begin(self) -> None:
        if self.ui.table.settings.muted or self.ui.table.settings.engine == "off":
            self.prompt = phrase("The voice is switched off in the menu.")
        self.guide.test_sound()

    def keys(self) -> Sequence[Key]:
        pick = partial(settings_menu.pick, self.ui)
        return (
            Key(phrase("Say it again"), self.guide.test_sound),
            Key(phrase("Speaker"), partial(pick, "speaker"), phrase("Volume"), partial(pick, "volume")),
        )


class ButtonsStep(GuideStep):
    name, prompt, needs_camera = phrase("Buttons"), phrase("Press each button."), False

    def begin(self) -> None:
        self._waiting = dict(enumerate(BUTTONS))

    def _press(self, button: int) -> None:
        self._waiting.pop(button, None)
        if self._waiting:
            self.prompt = phrase("Now press {buttons}.", buttons=listed(self._waiting.values()))
        else:
            self.guide.go(1)

    def keys(self) -> Sequence[Key]:
        skip = partial(self.guide.go, 1)
        return [
            Key(self._waiting.get(button, phrase("Works")), partial(self._press, button), phrase("Skip"), skip)
            for button in range(len(BUTTONS))
        ]


class TrialStep(GuideStep):
    name, prompt = phrase("Trial throw"), phrase("Throw the die, and see that it is read.")
    values: tuple[int | str, ...] = ()
    _die = list(SIDES).index("d6")

    @property
    def kind(self) -> str:
        return self.ui.table.settings.kind(list(SIDES)[self._die])

    def _next_die(self) -> None:
        self._die, self.values, self.news = (self._die + 1) % len(SIDES), (), ""

    def keys(self) -> Sequence[Key]:
        return Key(phrase("Die: {kind}", kind=kind_name(self.kind)), self._next_die), Key()


class CodeStep(GuideStep):
    name, needs_camera = phrase("The keeper's code"), False
    prompt = phrase("A code keeps strangers out of the settings, and away from the keeper's link.")

    def keys(self) -> Sequence[Key]:
        return Key(phrase("Set a code"), partial(code.choose, self.ui)), Key()


STEPS: tuple[type[GuideStep], ...] = (
    AimStep,
    AreaStep,
    FocusingStep,
    MirrorStep,
    LightStep,
    DieSizeStep,
    DirectionStep,
    SoundStep,
    ButtonsStep,
    CodeStep,
    TrialStep,
)


class Guide(CameraDialog):
    stays = True

    def __init__(self, ui: Ui, camera: CameraWorker, test_sound: Do) -> None:
        super().__init__(ui)
        self.camera, self.test_sound = camera, test_sound
        self._place, self._picture = 0, picture(None)
        self.go(0)

    def go(self, steps: int) -> None:
        if not 0 <= self._place + steps < len(STEPS):
            self._finish()
            return
        self._place += steps
        self.step = STEPS[self._place](self)
        self.title = phrase("{step} of {all}: {name}", step=self._place + 1, all=len(STEPS), name=self.step.name)
        self._drawn = self._looked = -STUDY
        self.ui.screen += 1

    def _finish(self) -> None:
        self.ui.table.session.journal.set_note("guided", True)
        self.ui.back()

    def tick(self, now: float) -> None:
        frame, step = self.camera.frame, self.step
        if now - self._drawn >= GLANCE:
            self._drawn, self._picture = now, picture(frame)
        if frame is not None and now - self._looked >= step.every:
            self._looked = now
            step.look(rig.playing_area(frame, self.ui.table.settings.area))

    def page(self, labels: tuple[Label, ...]) -> Page:
        self.prompt, self.news = self.step.prompt, self.step.news
        if self.camera.frame is None and self.step.needs_camera:
            self.news = phrase("There is no camera. Every game can be played by hand.")
        return super().page(labels)

    def keys(self) -> Sequence[Key]:
        own, first, last = self.step.keys(), self._place == 0, self._place == len(STEPS) - 1
        if len(own) == len(BUTTONS):
            return own
        back = partial(self.go, -1)
        return [
            Key(phrase("Finish") if last else phrase("Next"), partial(self.go, 1)),
            *own,
            Key(phrase("Skip all"), back) if first else Key(phrase("Back"), back, phrase("Finish"), self._finish),
        ]

    def request(self) -> Request | None:
        return Request(self.step.kind) if isinstance(self.step, TrialStep) else None

    def see(self, reading: Reading) -> None:
        if isinstance(self.step, TrialStep):
            self.step.values = reading.values
            self.step.news = wording.doubt(reading) or phrase("Read, and sure. The table is ready.")

    def body(self) -> Pieces:
        values, kind = (self.step.values, self.step.kind) if isinstance(self.step, TrialStep) else ((), "")
        return Pieces(values, kind, self._picture, area=self.ui.table.settings.area)
