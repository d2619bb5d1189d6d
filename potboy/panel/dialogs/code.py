"""Asking for the keeper's code, and setting it."""

from collections.abc import Callable
from functools import partial

from display import page
from games.engine.actions import Refused
from games.engine.words import Text, phrase
from potboy.config.keeper_code import LENGTH
from potboy.panel.ui import Dialog, Do, Key, Ui


class CodeEntry(Dialog):
    title = phrase("The keeper's code")

    def __init__(self, ui: Ui, prompt: Text, done: Callable[[str], object]) -> None:
        super().__init__(ui)
        self.prompt, self._done, self._code = prompt, done, ""

    def _add(self, digit: str) -> None:
        self._code += digit
        if len(code := self._code) == LENGTH:
            self.ui.back()
            self._done(code)

    def keys(self) -> list[Key]:
        return [Key(digit, partial(self._add, digit), phrase("Back"), self.ui.back) for digit in "1234"]

    def body(self) -> page.Slip:
        return page.Slip(" ".join(("•" * len(self._code)).ljust(LENGTH, "_")))


def guard(ui: Ui, action: Do, needs_a_code: bool = False) -> None:
    """Does it for the keeper, who is asked once until the menus are left. With `needs_a_code`, one is first set."""

    def check(code: str) -> None:
        ui.table.code.check(code, ui.now)
        ui.keeper_here = True
        action()
        ui.keeper_here &= not ui.at_home

    if ui.table.code.is_set and not ui.keeper_here:
        ui.open(CodeEntry(ui, phrase("This is for the keeper. Press the code."), check))
    elif needs_a_code and not ui.table.code.is_set:
        choose(ui, action)
    else:
        action()


def guarded(ui: Ui, action: Do) -> Do:
    return partial(guard, ui, action)


def choose(ui: Ui, then: Do = lambda: None) -> None:
    def confirm(first: str, second: str) -> None:
        if first != second:
            raise Refused(phrase("those two codes differ, so nothing is changed"))
        ui.table.code.set(first)
        ui.keeper_here = True
        ui.warn(phrase("The keeper's code is set."))
        then()
        ui.keeper_here &= not ui.at_home

    def again(first: str) -> None:
        ui.open(CodeEntry(ui, phrase("Now press the same five again."), partial(confirm, first)))

    ui.open(CodeEntry(ui, phrase("Choose five presses that only the keeper knows."), again))
