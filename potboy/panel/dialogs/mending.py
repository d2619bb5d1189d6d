"""Putting an earlier input right."""

from functools import partial

from display.page import Pieces
from games.engine.actions import Answer, Call, Cards, Pay, Refused, Roll
from games.engine.question import Throw
from games.engine.round import LABELS
from games.engine.words import Text, phrase, plural
from potboy.panel.dialogs.entry import by_hand
from potboy.panel.dialogs.widgets import Pages, picture
from potboy.panel.panel import Dialog, Key, Panel
from potboy.play.session import Mend
from potboy.text import wording
from vision import images

REACH = 30  # inputs; undo goes further


class Mending(Dialog):
    """One past input at a time, with the picture that the camera took of it."""

    title = phrase("Mend")

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._rows = [
            (back, row)
            for back, row in enumerate(panel.session.recent(REACH), 1)
            if isinstance(row.step.action, Answer | Pay)
        ]
        if not self._rows:
            raise Refused(phrase("nothing has been played yet"))
        self._place = 0
        self._go(0)

    def _go(self, steps: int) -> None:
        self._place = (self._place + steps) % len(self._rows)
        self._back, row = self._rows[self._place]
        action, words = row.step.action, self.panel.words
        self._values = action.values if isinstance(action, Roll | Cards) else ()
        self._body = Pieces(
            (words.say(LABELS[action.name]),) if isinstance(action, Call) else self._values,
            row.step.die,
            picture(images.decode(self.panel.session.journal.picture(row.origin) or b"")),
        )
        self.news = plural("The last input.", "{count} inputs ago.", self._back)
        self.prompt = words.deed(row.step.deed)

    def _enter(self, insert: bool) -> None:
        question = self.panel.session.night_before(self._back).question
        if question is None:
            raise Refused(phrase("that round can no longer be played again"))
        die = question.die if isinstance(question, Throw) else ""
        guess = ((), None) if insert else (self._values, self._body.picture)
        by_hand(self.panel, question, partial(self._preview, insert=insert, die=die), *guess)

    def _preview(self, answer: Answer | None, insert: bool = False, die: str = "") -> None:
        was = self.prompt
        if answer is None:
            query = phrase("Strike out “{was}”?", was=was)
        else:
            new = LABELS[answer.name] if isinstance(answer, Call) else wording.pieces(answer.values, die)
            query = (
                phrase("Add {new} before “{was}”?", new=new, was=was)
                if insert
                else phrase("Change “{was}” to {new}?", new=new, was=was)
            )
        self.panel.open(Previewing(self.panel, Mend(self._back, answer, insert), query))

    def keys(self) -> list[Key]:
        earlier = Key(phrase("Earlier"), partial(self._go, 1), phrase("Later"), partial(self._go, -1))
        if isinstance(self._rows[self._place][1].step.action, Pay):
            return [Key(phrase("Strike"), partial(self._preview, None)), earlier, Key(), self.back_key()]
        return [
            Key(phrase("Change"), partial(self._enter, False), phrase("Strike"), partial(self._preview, None)),
            earlier,
            Key(phrase("Add before"), partial(self._enter, True)),
            self.back_key(),
        ]

    def body(self) -> Pieces:
        return self._body


class Previewing(Pages):
    """What a mend would do to each purse, and what it would drop. Yes is out of a double tap's way."""

    def __init__(self, panel: Panel, mend: Mend, query: Text) -> None:
        super().__init__(panel, phrase("Mend it so?"), panel.words.mend_preview(panel.session.preview(mend)))
        self._mend, self.prompt = mend, query

    def keys(self) -> list[Key]:
        return [
            Key(phrase("No"), self.panel.back),
            super().keys()[1],
            Key(phrase("Yes"), partial(self.panel.play, self._mend)),
            self.back_key(),
        ]
