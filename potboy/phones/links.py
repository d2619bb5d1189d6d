"""The two secrets, and the file in which a table keeps them through a restart."""

import json
import re
import secrets
from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from functools import partial
from pathlib import Path

from games.engine.words import phrase
from potboy.errors import UserError
from potboy.store.atomic import replace_whole

VERSION = 1
_secret = partial(secrets.token_urlsafe, 16)


class Role(Enum):
    GUEST = auto()
    KEEPER = auto()


@dataclass(frozen=True)
class Secrets:
    guest: str = field(default_factory=_secret, repr=False)
    keeper: str = field(default_factory=_secret, repr=False)

    def of(self, role: Role) -> str:
        return self.keeper if role is Role.KEEPER else self.guest

    def role(self, given: str) -> Role | None:
        shown = given.encode(errors="replace")
        return next((role for role in Role if secrets.compare_digest(shown, self.of(role).encode())), None)


@dataclass(frozen=True)
class Kept:
    secrets: Secrets = field(default_factory=Secrets)
    on: bool = False  # switched on from the menu
    hotspot: bool = False


def load(path: Path) -> Kept:
    """With no file, phones are off and the secrets are new."""
    try:
        data = json.loads(path.read_bytes())
        kept = Kept(Secrets(data["guest"], data["keeper"]), data["on"] is True, data["hotspot"] is True)
        pair = {kept.secrets.guest, kept.secrets.keeper}
        if data["version"] == VERSION and len(pair) == 2 and all(re.fullmatch(r"[\w-]{22}", s, re.A) for s in pair):
            return kept
    except FileNotFoundError:
        return Kept()
    except (OSError, ValueError, LookupError, TypeError):
        pass
    raise UserError(phrase("{file} cannot be read, so phones are off and the old links are void", file=str(path)))


def save(path: Path, kept: Kept) -> None:
    data = {"version": VERSION, "on": kept.on, "hotspot": kept.hotspot, **asdict(kept.secrets)}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        replace_whole(path, json.dumps(data).encode())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
