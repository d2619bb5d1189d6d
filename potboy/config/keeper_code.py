"""The keeper's code: five presses of the four buttons."""

import json
import os
import re
from math import inf
from pathlib import Path

from games.engine.actions import Refused
from games.engine.words import phrase, plural
from potboy.errors import UserError
from potboy.store.atomic import replace_whole

VERSION, LENGTH = 1, 5
FREE_TRIES, FIRST_WAIT, LONGEST_WAIT = 3, 60, 900  # wrong codes before the first wait, and seconds
NO_CODE = Path("/boot/firmware/potboy-no-code")  # on the one part of the card that any computer can write to


class KeeperCode:
    """With no `file` it lasts only as long as the process. A file that cannot be read lets nobody in."""

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._code = file, ""
        self._wrong, self._barred_until = 0, -inf
        try:
            if file and os.path.lexists(file) and not any(NO_CODE.parent.glob(f"{NO_CODE.name}*")):
                self._code = "unreadable"
                data = json.loads(file.read_bytes())
                if data["version"] == VERSION and re.fullmatch(f"[1-4]{{{LENGTH}}}", data["code"]):
                    self._code = data["code"]
        except (OSError, ValueError, LookupError, TypeError):
            pass

    @property
    def is_set(self) -> bool:
        return bool(self._code)

    def set(self, code: str) -> None:
        try:
            if self._file:
                replace_whole(self._file, json.dumps({"version": VERSION, "code": code}).encode())
                self._file.chmod(0o600)
        except OSError as error:
            raise UserError(f"{self._file}: {error.strerror}") from None
        self._code = code

    def check(self, code: str, now: float) -> None:
        """Raises Refused unless it is right. Each wrong one past the third doubles the wait for the next try."""
        if now < self._barred_until:
            minutes = int((self._barred_until - now) // 60) + 1
            raise Refused(
                plural(
                    "too many wrong codes: wait {count} minute", "too many wrong codes: wait {count} minutes", minutes
                )
            )
        self._wrong = 0 if code == self._code else self._wrong + 1
        if self._wrong >= FREE_TRIES:
            self._barred_until = now + min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(self._wrong - FREE_TRIES, 9))
        if self._wrong:
            raise Refused(phrase("that is not the keeper's code"))
