"""The doctor's checks that the command line and the table share. Each returns what it found, or raises the remedy."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from display.audio.voice import Manner
from games.engine.round import LABELS
from games.engine.words import Text, listed, phrase
from hardware import speakers
from potboy.camera import simulated_camera
from potboy.config import paths
from potboy.config.settings import Settings
from potboy.errors import EXPECTED, UserError
from potboy.text import device_wording, wording
from vision import rig
from vision.detect import stills
from vision.labels import Array

LEAST_FREE = 100_000_000
SWITCHED_OFF = phrase("switched off in the settings")
BUTTONS = tuple(LABELS[call] for call in ("stick", "twist", "split", "burn"))


class Component(Enum):
    """What the doctor checks."""

    SETTINGS = phrase("Settings")
    GAMES = phrase("Games")
    CAMERA = phrase("Camera")
    LIGHT = phrase("Light")
    BUTTONS = phrase("Buttons")
    SCREEN = phrase("Screen")
    SOUND = phrase("Sound")
    STORAGE = phrase("Storage")
    READER = phrase("Reader")


@dataclass(frozen=True)
class Finding:
    good: bool
    text: Text


def finding(check: Callable[[], Text]) -> Finding:
    try:
        return Finding(True, check())
    except (*EXPECTED, OSError) as error:
        return Finding(False, wording.cause(error))


def manner(settings: Settings) -> Manner:
    model = _piper_model(settings)
    engine = "espeak-ng" if settings.engine == "piper" and settings.piper_model and not model else settings.engine
    return Manner(engine, model, settings.volume, partial(speakers.device, settings.speaker), settings.language)


def _piper_model(settings: Settings) -> str:
    """Piper's voices are named as de_DE-thorsten-low. One of another language gives way to one of the table's."""
    language = settings.language.partition("_")[0]
    named = re.match("([a-z]{2,3})_[A-Z]{2}-", Path(settings.piper_model).name)
    if not named or named[1] == language:
        return settings.piper_model
    return str(min(paths.voices().glob(f"{language}_*.onnx"), default=""))


def picture(frame: Array) -> Text:
    die = device_wording.die_size(rig.die_size(frame))
    return phrase("{across}x{down}. {die}", across=frame.shape[1], down=frame.shape[0], die=die)


def light(frame: Array | None) -> Text:
    if frame is None:
        return phrase("not checked, with no camera")
    found = rig.light(frame)
    if found is not rig.Light.GOOD:
        raise UserError(device_wording.LIGHT[found])
    return device_wording.LIGHT[found]


def buttons(settings: Settings) -> Text:
    return phrase("GPIO {pins}, all released", pins=listed(settings.pins))


def speaker(settings: Settings) -> Text:
    """Where a test line has just gone."""
    if settings.engine == "off" or not settings.volume:
        return SWITCHED_OFF
    chosen = speakers.choose(settings.speaker)
    if settings.speaker != speakers.AUTO and (chosen is None or chosen.name != settings.speaker):
        raise UserError(phrase("The speaker {name} is not connected.", name=settings.speaker))
    if chosen is None:
        return phrase("a test line went to the system's own speaker")
    if chosen.usb or chosen.name == settings.speaker:
        return phrase("a test line went to {name}", name=chosen.name)
    return phrase("a test line went to {name}, since no USB speaker is connected", name=chosen.name)


def room(folder: Path) -> Text:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            phrase("{folder}: {why}. Run this as the user who owns it.", folder=str(folder), why=str(error.strerror))
        ) from None
    free = shutil.disk_usage(folder).free
    if free < LEAST_FREE:
        raise UserError(phrase("Only {free} MB is free: delete old recordings.", free=free // 10**6))
    return phrase("{folder}, with {free} MB free", folder=str(folder), free=free // 10**6)


def reader() -> Text:
    times = []
    for kind, name, value in (("d6", "d6-5", 5), ("cards", "QH", "QH")):
        image = simulated_camera.compose([(name, 400, 300, 20)])
        for _ in range(2):  # the first loads the networks
            started = time.perf_counter()
            if stills.read(image, kind).values != (value,):
                raise UserError(phrase("It misread its own test picture of {name}: install Potboy again.", name=name))
        times.append(round((time.perf_counter() - started) * 1000))
    return phrase("a still of a die takes {die} ms here, and of a card {card} ms", die=times[0], card=times[1])
