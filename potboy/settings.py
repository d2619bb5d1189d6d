"""The settings file."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from games import words
from games.actions import Refused
from games.game import Game, settle_rules
from potboy import text
from potboy.errors import UserError
from potboy.wording import Wording

VERSION = 1
TEMPLATE = Path(__file__).with_name("settings.toml")
MOST_LINES = 2000


@dataclass(frozen=True)
class Settings:
    source: str = "auto"
    width: int = 1280
    mains: int = 50
    pins: tuple[int, ...] = (5, 6, 16, 26)
    lamps: tuple[int, ...] = ()
    rotation: int = 0
    engine: str = "auto"
    piper_model: str = ""
    coin: str = "coin"
    coins: str = ""
    d13: str = "d13"
    odds: bool = False
    rules: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @cached_property
    def wording(self) -> Wording:
        if (self.coin, self.coins) == (Settings.coin, Settings.coins):
            return Wording()
        return Wording(coin=self.coin, coins=self.coins)

    def kind(self, die: str) -> str:
        """The die that is really thrown when a game asks for this one."""
        return self.d13 if die == "d13" else die


Allowed = tuple[str, Callable[[Any], bool]]


def _one_of(*values: object) -> Allowed:
    shown = (f'"{value}"' if isinstance(value, str) else str(value).lower() for value in values)
    return str(words.listed(shown, "or")), lambda got: any(
        got == value and type(got) is type(value) for value in values
    )


def _text(least: int, most: int) -> Allowed:
    return (
        f"text in quotes, of {least} to {most} letters",
        lambda got: isinstance(got, str) and least <= len(got.strip()) <= most and got.isprintable(),
    )


def _four_pins(got: Any) -> bool:
    return (
        isinstance(got, list)
        and all(type(pin) is int and 2 <= pin <= 27 for pin in got)
        and len(set(got)) == len(got) == 4
    )


KEYS: dict[str, dict[str, Allowed]] = {
    "camera": {
        "source": (
            '"auto", "picamera", "none", a webcam\'s number or a path',
            lambda got: (type(got) is int and got >= 0) or _text(1, 4096)[1](got),
        ),
        "width": ("an even number from 320 to 4096", lambda got: type(got) is int and got in range(320, 4097, 2)),
        "mains": _one_of(50, 60),
    },
    "buttons": {
        "pins": ("four different GPIO numbers from 2 to 27", _four_pins),
        "lamps": ("[] or four different GPIO numbers from 2 to 27", lambda got: got == [] or _four_pins(got)),
    },
    "screen": {"rotation": _one_of(0, 90, 180, 270)},
    "voice": {"engine": _one_of("auto", "piper", "espeak-ng", "off"), "piper_model": _text(0, 4096)},
    "table": {
        "coin": _text(1, 20),
        "coins": _text(0, 20),
        "d13": _one_of("d13", "d14", "d20"),
        "odds": _one_of(True, False),
    },
}


def load(path: Path, games: Mapping[str, Game]) -> Settings:
    lines = []
    for number, line in text.lines(str(path)):
        if number > MOST_LINES:
            raise UserError(f"{path}: over {MOST_LINES} lines long")
        if "\ufffd" in line.partition("#")[0]:
            raise UserError(f"{path}, line {number}: not UTF-8; save the file as UTF-8")
        lines.append(line)
    try:
        return _settings(tomllib.loads("\n".join(lines)), games)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not valid TOML: {error}") from None
    except (UserError, Refused) as error:
        raise UserError(f"{path}: {error}") from None


def _settings(data: dict[str, Any], games: Mapping[str, Game]) -> Settings:
    version = data.pop("version", VERSION)
    if type(version) is not int or version != VERSION:
        raise UserError(f"this Potboy reads only version {VERSION}, written as a bare number, not {version!r}")
    chosen: dict[str, Any] = {}
    for section, entries in data.items():
        if section not in (*KEYS, "rules") or not isinstance(entries, dict):
            raise UserError(
                f"{section!r} is not a section: there are {words.listed(f'[{s}]' for s in (*KEYS, 'rules'))}"
            )
        if section == "rules":
            chosen["rules"] = {key: _rules(games, key, rules) for key, rules in entries.items()}
            continue
        for key, value in entries.items():
            if key not in KEYS[section]:
                raise UserError(f"[{section}] has no key {key!r}: it has {words.listed(KEYS[section])}")
            allowed, accepts = KEYS[section][key]
            if not accepts(value):
                raise UserError(f"{section}.{key} is {allowed}, not {value!r}")
            chosen[key] = tuple(value) if isinstance(value, list) else str(value) if key == "source" else value
    settings = Settings(**chosen)
    if shared := set(settings.pins) & set(settings.lamps):
        raise UserError(f"GPIO{min(shared)} is in both buttons.pins and buttons.lamps")
    return settings


def _rules(games: Mapping[str, Game], key: str, rules: Any) -> dict[str, str]:
    if key not in games or not isinstance(rules, dict):
        raise UserError(f"[rules.{key}] is not a game's section: the games are {', '.join(games)}")
    chosen = {name: str(value) for name, value in rules.items()}
    settle_rules(games[key], chosen)
    return chosen
