"""The lines of a recording's log."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from games.engine import cards
from games.engine.data import from_data, to_data
from potboy.errors import UserError
from potboy.play.session import Input
from vision.labels import KINDS
from vision.reading import Request, Value

FORMAT, VERSION = "potboy-recording", 4
LOG, JOURNAL, SETTINGS, TAUGHT = "log.jsonl", "journal.db", "settings.toml", "taught.zip"


@dataclass(frozen=True)
class Shot:
    """A frame, and what the camera was asked for. `tag` changes with every change to the night."""

    file: str
    t: float
    request: Request
    tag: int
    afresh: bool  # the camera had just been opened


@dataclass(frozen=True, eq=False)
class Seen:
    """What the reader of the day made of a throw or a card, at about the time `t`."""

    values: tuple[Value, ...]
    sure: bool
    t: float


@dataclass(frozen=True)
class Pressed:
    """Format 1 only."""

    button: int
    held: bool


Entry = Shot | Seen | Input


@dataclass(frozen=True)
class RecordingLog:
    version: int
    tag: int  # at the start
    entries: list[Entry | Pressed]


def line(entry: Entry) -> dict[str, Any]:
    if isinstance(entry, Shot):
        return {
            "frame": entry.file,
            "t": entry.t,
            "want": vars(entry.request),
            "tag": entry.tag,
            "afresh": entry.afresh,
        }
    if isinstance(entry, Seen):
        return {"seen": entry.values, "sure": entry.sure, "t": entry.t}
    return {"do": to_data(entry)}


def _typed(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError
    return value


def _pieces(values: Any) -> Any:
    if not all(type(value) is int or value in cards.DECK for value in _typed(values, list)):
        raise ValueError
    return tuple(values)


def _entry(data: dict[str, Any], version: int, t: float) -> Entry | Pressed:
    if "frame" in data:
        want = data["want"]
        if want["kind"] not in KINDS:
            raise ValueError
        gone = None if want["gone"] is None else _pieces(want["gone"])
        request = Request(want["kind"], _typed(want["count"], int), _pieces(want["holding"]), gone)
        t = _typed(data["t"], int, float)
        return Shot(Path(data["frame"]).name, t, request, _typed(data["tag"], int), _typed(data["afresh"], bool))
    if "seen" in data:
        return Seen(
            _pieces(data["seen"]), _typed(data["sure"], bool), t if version == 1 else _typed(data["t"], int, float)
        )
    if version == 1:
        return Pressed(range(4).index(_typed(data["press"], int)), _typed(data["held"], bool))
    given: Input = from_data(data["do"], Input)
    return given


def read(folder: Path, tell: Callable[[str], object]) -> RecordingLog:
    """A last line that was cut off is passed over, and told of. Any other damage is refused, by its line."""
    path = folder / LOG
    if not path.is_file():
        raise UserError(f"{folder}: not a recording, since it has no {LOG}")
    # A power cut may leave the end of a file as zeros.
    lines = path.read_bytes().rstrip(b"\0").splitlines() or [b""]
    log, t = RecordingLog(0, 0, []), 0.0
    for number, raw in enumerate(lines, 1):
        try:
            data: Any = json.loads(raw) if raw.strip() or number == 1 else None
        except (ValueError, RecursionError):
            if not 1 < number == len(lines):
                raise UserError(f"{path}, line {number}: damaged") from None
            tell(f"{path}, line {number}: cut off, so the recording ends just before it")
            break
        try:
            if number == 1:
                if data["format"] != FORMAT or data["version"] not in range(1, VERSION + 1):
                    raise UserError(f"{folder}: not a recording that this Potboy can read")
                log = RecordingLog(data["version"], _typed(data["asked"], int), [])
            elif data is not None:
                log.entries.append(entry := _entry(data, log.version, t))
                t = entry.t if isinstance(entry, Shot) else t
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path}, line {number}: damaged") from None
    return log
