"""Putting an earlier input right."""

from functools import partial

from display.page import Pieces
from games.engine.actions import Answer, Call, Cards, Pay, Refused, Roll
from games.engine.question import Choice, Lay, Throw
from games.engine.round import LABELS
from games.engine.words import Text, phrase, plural
from potboy.panel.dialogs import entry
from potboy.panel.dialogs.widgets import Item, Pages, choose_from, picture
from potboy.panel.ui import Dialog, Key, Ui
from potboy.play.commands import MendInput
from potboy.text import wording
from vision import images


class Mending(Dialog):
    """One past input at a time, with the picture that the camera took of it."""

    title = phrase("Mend")

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._session, self._place = ui.table.session, 0
        self._inputs = list(self._session.mendable().items())
        if not self._inputs:
            raise Refused(phrase("nothing has been played yet"))
        self._go(0)

    def _go(self, steps: int) -> None:
        self._place = (self._place + steps) % len(self._inputs)
        self._origin, self._step = self._inputs[self._place]
        action, words = self._step.action, self.ui.words
        self._values = action.values if isinstance(action, Roll | Cards) else ()
        self._photo = images.decode(self._session.journal.picture(self._origin) or b"")
        shown = (words.say(LABELS[action.name]),) if isinstance(action, Call) else self._values
        self._body = Pieces(shown, self._step.die, picture(self._photo))
        self.news = plural("The last input.", "{count} inputs ago.", self._session.inputs_ago(self._origin))
        self.prompt = words.deed(self._step.deed)

    def _enter(self, insert: bool) -> None:
        ui, question = self.ui, self._session.question_before(self._origin)
        done = partial(self._preview, insert=insert, die=question.die if isinstance(question, Throw) else "")
        if isinstance(question, Choice):
            calls: list[Item] = [(label, partial(done, Call(call))) for call, label in question.labels.items()]
            choose_from(ui, phrase("By hand"), calls, question.prompt)
        elif isinstance(question, Throw | Lay):
            entry.begin(ui, question, done, *(((), None) if insert else (self._values, self._photo)))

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
        self.ui.open(Previewing(self.ui, MendInput(self._origin, answer, insert), query))

    def keys(self) -> list[Key]:
        earlier = Key(phrase("Earlier"), partial(self._go, 1), phrase("Later"), partial(self._go, -1))
        if isinstance(self._step.action, Pay):
            return [Key(phrase("Strike"), partial(self._preview, None)), earlier, Key(), self.back_key()]
        return [
            Key(phrase("Change"), partial(self._enter, False), phrase("Strike"), partial(self._preview, None)),
            earlier,
            Key(phrase("Add before"), partial(self._enter, True), phrase("Swap"), partial(swap, self.ui, self._origin)),
            self.back_key(),
        ]

    def body(self) -> Pieces:
        return self._body


class Previewing(Pages):
    """What a mend would do to each purse, and what it would drop."""

    snapshot = decides = True

    def __init__(self, ui: Ui, mend: MendInput, prompt: Text) -> None:
        what, *changes = mend.preview(ui.table, ui.words)
        super().__init__(ui, mend.query, [what, *changes] if mend.swap else changes)  # or the prompt says what
        self._mend, self.prompt = mend, prompt

    def keys(self) -> list[Key]:
        return [
            Key(phrase("No"), self.ui.back),
            super().keys()[1],
            Key(phrase("Yes"), partial(self.ui.do, self._mend)),
            self.back_key(),
        ]


class Swapping(Previewing):
    """Two cards or throws were the other way round. `back` is how many inputs ago the later of them lies."""

    def __init__(self, ui: Ui, back: int) -> None:
        session = ui.table.session
        mend = MendInput(session.recent(back)[-1].origin, swap=True)
        super().__init__(ui, mend, phrase("Were these two the other way round?"))
        self._first = session.swappable(back) or back

    def _earlier(self) -> None:
        earlier = Swapping(self.ui, self._first)
        self.ui.back()
        self.ui.open(earlier)

    def keys(self) -> list[Key]:
        no, page, yes, back = super().keys()
        return [no, Key(phrase("Earlier"), self._earlier, page.label, page.tap), yes, back]


def swap(ui: Ui, origin: int | None = None) -> None:
    ui.open(Swapping(ui, ui.table.session.inputs_ago(origin) if origin else 1))
