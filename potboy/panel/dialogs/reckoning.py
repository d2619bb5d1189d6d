"""Who has won what and who pays whom: for a leaver, so far tonight, and at closing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from display.page import Body, Ranking
from games.engine import standing
from games.engine.words import Text, phrase
from potboy.panel.dialogs.widgets import Pages
from potboy.panel.ui import Dialog, Key, Ui
from potboy.play.commands import RecordPayment
from potboy.store.ledger import Ledger
from potboy.text import wording
from potboy.views import seats


class Standings(Pages):
    snapshot = True

    def __init__(self, ui: Ui, title: Text) -> None:
        night = ui.table.session.night
        ranking = seats.reckoning(night.standing, night.last, ui.words)
        square = [] if ranking.payments else [wording.SQUARE[night.standing.money]]
        super().__init__(ui, title, [*square, *ui.words.footnotes(Ledger(night.last, night.standing))])
        self._ranking = replace(ranking, paragraphs=self.paragraphs)

    def body(self) -> Body:
        return replace(self._ranking, page=self.turned)

    def _results(self) -> None:
        session, words = self.ui.table.session, self.ui.words
        book = Ledger.of(session.journal, session.number or 0)
        lines: list[Text] = [*map(wording.paid, book.handed), *words.history(book, session.games)]
        self.ui.open(Pages(self.ui, phrase("Results"), lines or [phrase("No round has been finished yet.")]))

    def keys(self) -> list[Key]:
        done, on, back, leave = super().keys()
        return [done, replace(on, hold_label=back.label, hold=back.tap), Key(phrase("Results"), self._results), leave]


def so_far(ui: Ui) -> None:
    ui.open(Standings(ui, phrase("So far")))


class Farewell(Dialog):
    """What a leaver pays or collects. `later` is told if that is put off."""

    decides = snapshot = True

    def __init__(self, ui: Ui, leaver: str, later: Callable[[str], object]) -> None:
        super().__init__(ui)
        night, self._leaver, self._later = ui.table.session.night, leaver, later
        self._pay = RecordPayment(standing.dues(night.standing, night.purses, leaver), leaver)
        self._body = seats.reckoning(night.standing, night.last, ui.words, leaver)
        self.title = phrase("Farewell, {player}", player=leaver)
        self.prompt = phrase("Hand over the coins, then press Paid.")
        ui.say([wording.due(due.payer, due.payee, due.coins) for due in self._pay.payments], self.prompt)

    def body(self) -> Ranking:
        return self._body

    def _turn(self) -> None:
        self._body = replace(self._body, page=self._body.page + 1)

    def _put_off(self) -> None:
        self._later(self._leaver)
        self.ui.go_home()

    def keys(self) -> list[Key]:
        more = Key(phrase("Next page"), self._turn) if len(self._pay.payments) > 2 else Key()
        return [
            Key(phrase("Paid"), partial(self.ui.do, self._pay)),
            more,
            Key(),
            Key(phrase("Pay later"), self._put_off),
        ]
