"""Spelling a name, with three presses to a letter or one touch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from display.page import Slip
from games.engine import standing
from games.engine.actions import Refused
from games.engine.words import phrase
from potboy.panel.dialogs.picker import Picker
from potboy.panel.ui import Dialog, Key, Ui

PLAIN, OTHERS = "abcdefghijklmnopqrstuvwxyz", " '-áàâäåæçčðéèêëíîïłñóôöøřšßþúüýž0123456789"


class Spelling(Dialog):
    title, prompt = phrase("A new name"), phrase("Spell the name, then hold the first button.")

    def __init__(self, ui: Ui, done: Callable[[str], object]) -> None:
        super().__init__(ui)
        self._done, self._name = done, ""
        self._offer(PLAIN)

    def _offer(self, letters: str) -> None:
        capital = self._name[-1:] in ("", " ", "-")
        self._plain, shown = letters == PLAIN, (one.upper() if capital and one != "ß" else one for one in letters)
        self._picker = Picker({one: one.replace(" ", "_") for one in shown}, self._add)

    def _add(self, letter: str) -> None:
        if len(self._name) == standing.LONGEST_NAME:
            raise Refused(phrase("a name has at most {most} letters", most=standing.LONGEST_NAME))
        self._name += letter
        self._offer(PLAIN)

    def _finish(self) -> None:
        if not self._name.strip():
            raise Refused(phrase("add a letter first"))
        self._done(" ".join(self._name.split()))

    def _rub_out(self) -> None:
        self._name = self._name if self._picker.begun else self._name[:-1]
        self._offer(PLAIN)

    def _holds(self) -> list[Key]:
        others = Key("_ É 9" if self._plain else "A–Z", lambda: self._offer(OTHERS if self._plain else PLAIN))
        return [
            Key(phrase("Done"), self._finish),
            others,
            Key(phrase("Rub out"), self._rub_out),
            Key(phrase("Cancel"), self.ui.back),
        ]

    def keys(self) -> list[Key]:
        pairs = zip(self._picker.keys(), self._holds(), strict=True)
        return [replace(tap, hold_label=hold.label, hold=hold.tap) for tap, hold in pairs]

    def pad(self) -> Sequence[Key]:
        return [*self._picker.pad(), *([Key("_", partial(self._add, " "))] if self._plain else [])]

    def body(self) -> Slip:
        return Slip(self._name + "_")
