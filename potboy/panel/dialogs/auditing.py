"""Auditing and testing a die."""

from dataclasses import replace
from functools import partial

from display.page import Pieces
from games.engine import fairness
from games.engine.actions import Answer, Refused, Roll, faces, kind_name
from games.engine.question import Throw
from games.engine.words import phrase, plural
from potboy.panel.dialogs import entry
from potboy.panel.dialogs.widgets import Confirm, picture
from potboy.panel.ui import CameraDialog, Key, Ui
from potboy.play import judging
from potboy.play.judging import Accept, ThrowAgain, judge
from potboy.text import wording
from vision.reading import Reading, Request


class Auditing(CameraDialog):
    """A die's chart. While it is open, throws count towards the audit and towards no game."""

    def __init__(self, ui: Ui, die: str) -> None:
        super().__init__(ui)
        self._die, self._question = die, Throw(ui.words.say(phrase("you")), "", die, 1)
        self._counts = ui.table.session.journal.counts(die)
        self._added: list[int] = []
        self._guess: Reading | None = None
        self._next: list[Reading] = []  # dice that were thrown together, and are yet to be counted
        self._throw = 0  # where the last throw begins, among those added
        self._update()

    def _update(self) -> None:
        self._audit = fairness.audit(self._counts, faces(self._die))
        self.title = plural(
            "{die}: {count} throw", "{die}: {count} throws", sum(self._counts), die=kind_name(self._die)
        )
        self.news, self._guess = self._audit.verdict, None
        self.prompt = (self._audit.wanting if any(self._counts) else "") or phrase(
            "Throw to test it. Fair lies between the lines."
        )
        if self._added:
            last = self.ui.words.sentence(wording.pieces(self._added[self._throw :] or self._added[-1:], self._die))
            self.prompt = phrase("{last} {next}", last=last, next=self.prompt)
        self.ui.screen += 1

    def _count(self, answer: Answer) -> None:
        self._question.check(answer)
        assert isinstance(answer, Roll)
        self.ui.table.session.journal.add_trial(self._die, answer.values[0])
        self._added.append(answer.values[0])
        self._counts[answer.values[0] - 1] += 1
        self._return()
        if self._next:
            self._judge(self._next.pop(0))
        else:
            self._throw = len(self._added)

    def _undo(self) -> None:
        if not self._added:
            raise Refused(phrase("no test throw has been made here"))
        self.ui.table.session.journal.strike_trial()
        self._counts[self._added.pop() - 1] -= 1
        self._update()

    def _changed(self) -> None:
        self.ui.table.session.journal.change_die(self._die)
        self._counts, self._added = [0] * len(self._counts), []
        self._return()

    def _return(self) -> None:
        if self.ui.dialog is not self:
            self.ui.back()
        self._update()

    def request(self) -> Request:
        return Request(self.ui.table.settings.kind(self._die))

    def see(self, reading: Reading) -> None:
        """Each die of a pair counts, as it does when a game throws two."""
        first, *self._next = (
            sorted(judging.apart(reading), key=lambda one: not one.sure) if judging.together(reading) else [reading]
        )
        self._throw = len(self._added)
        self._judge(first)

    def _judge(self, reading: Reading) -> None:
        match judge(self._question, reading):
            case Accept(answer):
                self._count(answer)
            case judging.AskPlayers(Roll(values)):
                # If unsure throws were dropped, a face that is hard to read would make a fair die look loaded.
                self._guess, self.news = reading, wording.doubt(reading)
                self.prompt = phrase("Is it {guess}?", guess=wording.pieces(values, self._die))
                self.ui.screen += 1
            case ThrowAgain(_, sides):
                self.ui.warn(phrase("Over {sides}: throw again.", sides=sides))
                if self._next:
                    self._judge(self._next.pop(0))
            case _:
                self.ui.warn(phrase("{doubt} Enter it by hand, or throw again.", doubt=wording.doubt(reading)))

    def keys(self) -> list[Key]:
        ui, guess = self.ui, self._guess.values if self._guess else ()
        changed = Confirm(
            ui,
            phrase("A new {die}?", die=kind_name(self._die)),
            phrase("Its audit starts again from no throws."),
            self._changed,
        )
        yes = (
            Key(phrase("Yes"), partial(self._count, Roll(tuple(map(int, guess)))))
            if guess
            else Key(why=phrase("throw the die to test it"))
        )
        return [
            replace(yes, hold_label=phrase("Undo"), hold=self._undo),
            Key(phrase("New die"), partial(ui.open, changed)),
            Key(phrase("By hand"), partial(entry.begin, ui, self._question, self._count, guess)),
            self.back_key(),
        ]

    def body(self) -> fairness.Audit | Pieces:
        if self._guess:
            return Pieces(self._guess.values, self._die, picture(self._guess.picture))
        return replace(self._audit, faces=tuple(map(self.ui.words.say, self._audit.faces)))
