"""Four buttons and their lamps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from hardware.pins import PinError

BOUNCE = 0.02  # lgpio swallows any tap shorter than this
CHATTER = 0.04  # a press this soon after a release is the same press
HOLD, SLOW_HOLD = 0.7, 1.8  # the second where a hold does what a slow press must not
LINGER = 1.25  # a press that is let go after this is no tap
STUCK = 10.0
Tag = TypeVar("Tag")


class Buttons:
    """gpiozero's buttons and LEDs. `edge(button, down)` is called on gpiozero's thread, and must only enqueue."""

    def __init__(
        self, factory: Any, pins: Sequence[int], lamp_pins: Sequence[int], edge: Callable[[int, bool], None]
    ) -> None:
        from gpiozero import LED, Button

        self._buttons: list[Any] = []
        self._lamps: list[Any] = []
        try:
            for number, pin in enumerate(pins):
                button = Button(pin, bounce_time=BOUNCE, pin_factory=factory)
                self._buttons.append(button)
                button.when_pressed, button.when_released = (_bound(edge, number, down) for down in (True, False))
            for pin in lamp_pins:
                self._lamps.append(LED(pin, pin_factory=factory))
        except Exception as error:  # lgpio's own errors come through gpiozero unwrapped
            self.close()
            raise PinError(
                f"GPIO{pin} cannot be used ({error}). If the potboy service is running, it has the pins."
            ) from error

    def held_down(self) -> list[bool]:
        return [bool(button.is_pressed) for button in self._buttons]

    def light(self, lit: Sequence[bool]) -> None:
        for lamp, on in zip(self._lamps, lit, strict=False):
            lamp.value = on

    def close(self) -> None:
        for device in self._buttons + self._lamps:
            device.close()


def _bound(edge: Callable[[int, bool], None], number: int, down: bool) -> Callable[[], None]:
    return lambda: edge(number, down)


@dataclass(frozen=True)
class Press(Generic[Tag]):
    button: int
    held: bool
    tag: Tag  # whatever was on the screen when the button went down
    lasted: float = field(default=0.0, compare=False)


class Presses(Generic[Tag]):
    """Turns edges into taps, decided on release, and holds, decided while the button is still down."""

    def __init__(self) -> None:
        self.hold = HOLD
        self._down: dict[int, tuple[float, Tag, bool]] = {}  # since when, its tag, and whether it has been told
        self._released: dict[int, float] = {}

    def edge(self, button: int, down: bool, t: float, tag: Tag) -> Press[Tag] | None:
        if down:  # a press that follows a lost release simply starts afresh
            if t - self._released.get(button, -9) >= CHATTER:
                self._down[button] = t, tag, False
            return None
        self._released[button] = t
        since, tag, told = self._down.pop(button, (t, tag, True))
        return None if told else Press(button, t - since >= self.hold, tag, t - since)

    def holds(self, t: float, really_down: Callable[[int], bool]) -> list[Press[Tag]]:
        """Presses that have lasted long enough. One whose release was lost is the tap that it really was."""
        due = [
            (button, since, tag)
            for button, (since, tag, told) in self._down.items()
            if not told and t - since >= self.hold
        ]
        for button, since, tag in due:
            self._down[button] = since, tag, True
        return [Press(button, really_down(button), tag) for button, _, tag in due]

    def under_way(self, t: float) -> dict[int, float]:
        """How long each button that is down has been so, while it has done nothing yet."""
        return {button: t - since for button, (since, _, told) in self._down.items() if not told}

    def stuck(self, t: float, really_down: Callable[[int], bool]) -> list[int]:
        return [button for button, (since, _, _) in self._down.items() if t - since > STUCK and really_down(button)]
