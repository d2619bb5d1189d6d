"""The sound cards that can play."""

import os
from dataclasses import dataclass
from pathlib import Path

CARDS = Path("/proc/asound")
AUTO = "auto"
BUILT_IN = ("vc4hdmi", "Headphones", "b1", "b2", "ALSA", "HDMI")  # how the names of the Pi's own cards begin


@dataclass(frozen=True)
class Speaker:
    name: str  # ALSA's id, which stays the same when card numbers change
    usb: bool

    @property
    def device(self) -> str:
        """This one converts to whatever the card needs, as `plughw` does not for a Pi's HDMI."""
        return f"sysdefault:CARD={self.name}"


def connected() -> list[Speaker]:
    """USB first, then a sound HAT, and the Pi's own HDMI and jack last.

    A webcam's microphone is a card too, but has nothing to play through.
    """
    found = []
    for card in sorted(CARDS.glob("card[0-9]*")):
        try:
            if any(card.glob("pcm*p")):
                found.append(Speaker((card / "id").read_text().strip(), (card / "usbid").exists()))
        except OSError:  # it has just been unplugged
            continue
    return sorted(found, key=lambda speaker: (not speaker.usb, speaker.name.startswith(BUILT_IN)))


def choose(name: str) -> Speaker | None:
    """The named speaker if it is there, or else the best. None leaves the choice to the system."""
    speakers = connected()
    named = [speaker for speaker in speakers if speaker.name == name]
    return next(iter(named if _has_sound_server() else named + speakers), None)


def device(name: str) -> str:
    speaker = choose(name)
    return speaker.device if speaker else ""


def _has_sound_server() -> bool:
    """A desktop's holds the cards, and knows which its user prefers."""
    folder = os.environ.get("XDG_RUNTIME_DIR")
    return folder is not None and os.path.exists(f"{folder}/pulse/native")
