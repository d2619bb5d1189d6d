"""Putting an earlier input right."""

from functools import partial
from typing import TYPE_CHECKING

from display.page import Pieces
from games.actions import Call, Cards, Refused, Roll
from potboy import ledger
from potboy.dialogs.base import Dialog, Key, picture
from potboy.dialogs.entry import by_hand
from vision import images

if TYPE_CHECKING:
    from potboy.table import Table

REACH = 30  # inputs; undo goes further


class Mending(Dialog):
    """One past input at a time, with the picture that the camera took of it."""

    title = "Mend"

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._entries = [(back, entry) for back, entry in enumerate(table.keeper.recent(REACH), 1) if entry.step.player]
        if not self._entries:
            raise Refused("nothing has been played yet")
        self._place = 0
        self._go(0)

    def _go(self, steps: int) -> None:
        self._place = (self._place + steps) % len(self._entries)
        self._back, entry = self._entries[self._place]
        action = entry.step.action
        jpeg = self.table.keeper.stored(lambda journal: journal.picture(entry.origin))
        self._values = action.values if isinstance(action, Roll | Cards) else ()
        self._body = Pieces(
            (action.name.capitalize(),) if isinstance(action, Call) else self._values,
            entry.step.die,
            picture(images.decode(jpeg or b"")),
        )
        self.news = "The last input." if self._back == 1 else f"{self._back} inputs ago."
        self.prompt = ledger.told(entry.step)

    def _enter(self, insert: bool) -> None:
        question = self.table.keeper.question_before(self._back)
        if question is None:
            raise Refused("that round can no longer be played again")
        by_hand(
            self.table,
            question,
            partial(self.table.amend, self._back, insert=insert),
            *(((), None) if insert else (self._values, self._body.picture)),
        )

    def keys(self) -> list[Key]:
        return [
            Key("Change", partial(self._enter, False), "Strike", partial(self.table.amend, self._back, None)),
            Key("Earlier", partial(self._go, 1), "Later", partial(self._go, -1)),
            Key("Add before", partial(self._enter, True)),
            self.back_key(),
        ]

    def body(self) -> Pieces:
        return self._body
