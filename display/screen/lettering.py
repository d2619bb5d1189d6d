"""Type. A letter that our face lacks comes from an installed font, and is otherwise spelt out by its number."""

import re
import subprocess
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import pygame
import pygame.freetype

from display.art.palette import Colour

FONT = Path(__file__).parent.parent / "fonts" / "LinLibertine_RZ.otf"
_SELECTORS = re.compile("[\ufe00-\ufe0f]")  # they only choose between forms of the letter before
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+(?:[ '\"-][\u0590-\u08ff]+)*")
_faces = [FONT]  # ours, then each fallback that has been needed so far


@lru_cache(maxsize=64)
def font(pixels: int, face: Path = FONT) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(str(face), pixels)


@cache
def _outlines(face: Path) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(str(face), 12)


def _has(face: Path, letter: str) -> bool:
    try:
        return _outlines(face).get_metrics(letter)[0] is not None
    except (OSError, pygame.error):
        return False


def _installed(letter: str) -> list[Path]:
    """The fonts that have a letter, largest first, since that one will likely have the rest of the name too."""
    try:
        command = ["fc-list", "--format", "%{file}\n", f":outline=true:charset={ord(letter):x}"]
        found = subprocess.run(command, capture_output=True, text=True, timeout=5).stdout.splitlines()
        return sorted(set(map(Path, found)), key=lambda face: (-face.stat().st_size, face))
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return []


@cache
def face_for(letter: str) -> Path | None:
    if not letter.isprintable() or _SELECTORS.match(letter):
        return None
    if face := next((face for face in _faces if _has(face, letter)), None):
        return face
    if face := next((face for face in _installed(letter) if _has(face, letter)), None):
        _faces.append(face)
    return face


def _stand_in(letter: str) -> str:
    if letter.isspace():
        return " "
    return f"[{ord(letter):X}]" if letter.isprintable() and not _SELECTORS.match(letter) else ""


def can_draw(text: str) -> bool:
    return all(face_for(letter) or not _stand_in(letter).strip() for letter in text)


def drawable(text: str) -> str:
    """So that two names never look alike for want of a font."""
    return "".join(letter if face_for(letter) else _stand_in(letter) for letter in text)


class _FarFont:
    """For emoji and all else beyond the first plane of Unicode, which older SDL_ttf refuses."""

    def __init__(self, face: Path, pixels: int) -> None:
        self._face, self._pixels = _outlines(face), pixels * 0.85

    def size(self, run: str) -> tuple[int, int]:
        return self._face.get_rect(run, size=self._pixels).inflate(2, 0).size

    def get_ascent(self) -> int:
        return round(self._pixels * 0.8)

    def render(self, run: str, smooth: bool, colour: Colour) -> pygame.Surface:
        return self._face.render(run, colour, size=self._pixels)[0]


def _as_seen(run: re.Match[str]) -> str:
    from bidi.algorithm import get_display

    return str(get_display(run[0]))


def _runs(text: str, pixels: int) -> list[tuple[pygame.font.Font | _FarFont, str]]:
    """From left to right. Each name that runs the other way is turned on its own, so the sentence keeps its order."""
    runs = groupby(
        _RIGHT_TO_LEFT.sub(_as_seen, drawable(text)), lambda letter: (face_for(letter) or FONT, letter > "\uffff")
    )
    return [(_FarFont(face, pixels) if far else font(pixels, face), "".join(run)) for (face, far), run in runs]


@lru_cache(maxsize=4096)
def width(text: str, pixels: int) -> int:
    return sum(face.size(run)[0] for face, run in _runs(text, pixels))


@lru_cache(maxsize=256)
def rendered(text: str, pixels: int, colour: Colour) -> pygame.Surface:
    ours, runs = font(pixels), [(face, run) for face, run in _runs(text, pixels) if face.size(run)[0]]
    if [face for face, _ in runs] == [ours]:
        return ours.render(runs[0][1], True, colour)
    line, x = pygame.Surface((width(text, pixels), ours.get_height()), pygame.SRCALPHA), 0
    line.fill((*colour, 0))
    for face, run in runs:
        line.blit(face.render(run, True, colour), (x, ours.get_ascent() - face.get_ascent()))
        x += face.size(run)[0]
    return line


@lru_cache(maxsize=256)
def narrowed(text: str, pixels: int, colour: Colour, room: int) -> tuple[pygame.Surface, pygame.Rect]:
    """No wider than `room`, and with the part of it that has ink."""
    line = rendered(text, pixels, colour)
    if line.get_width() > room:
        line = pygame.transform.smoothscale(line, (max(1, room), line.get_height()))
    return line, line.get_bounding_rect()
