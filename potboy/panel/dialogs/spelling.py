"""Spelling a name with four buttons."""

from collections.abc import Callable

from display.page import Wheel
from games.engine import standing
from games.engine.actions import Refused
from games.engine.words import phrase
from potboy.panel.dialogs.widgets import Turning
from potboy.panel.ui import Key, Ui

LETTERS = "abcdefghijklmnopqrstuvwxyz '-áàâäåæçčðéèêëíîïłñóôöøřšßþúüýž23456789"


class Spelling(Turning):
    title, prompt = phrase("A new name"), phrase("Spell the name, then hold the first button.")

    def __init__(self, ui: Ui, done: Callable[[str], object]) -> None:
        super().__init__(ui)
        self._done, self._name = done, ""

    def size(self) -> int:
        return len(LETTERS)

    def _letters(self) -> list[str]:
        capital = self._name[-1:] in ("", " ", "-")
        return [letter.upper() if capital and letter != "ß" else letter for letter in LETTERS]

    def _add(self) -> None:
        if len(self._name) == standing.LONGEST_NAME:
            raise Refused(phrase("a name has at most {most} letters", most=standing.LONGEST_NAME))
        self._name += self._letters()[self.cursor]

    def _finish(self) -> None:
        if not self._name.strip():
            raise Refused(phrase("add a letter first"))
        self._done(" ".join(self._name.split()))

    def _rub_out(self) -> None:
        self._name = self._name[:-1]

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Add letter"), self._add, phrase("Done"), self._finish),
            *self.turning_keys(),
            Key(phrase("Rub out"), self._rub_out, phrase("Cancel"), self.ui.back) if self._name else self.back_key(),
        ]

    def body(self) -> Wheel:
        return Wheel(tuple(letter.replace(" ", "_") for letter in self._letters()), self.cursor, self._name + "_")
