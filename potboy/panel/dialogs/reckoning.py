"""Who has won what and who pays whom: for a leaver, so far tonight, and at closing."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from display.page import Debt, Guest, Ranking
from games.engine import standing
from games.engine.actions import Pay, Refused
from games.engine.words import Text, phrase
from potboy.panel.dialogs.widgets import Item, Listing, Pages
from potboy.panel.panel import Dialog, Key, Panel
from potboy.play import guest_names
from potboy.store.ledger import Ledger
from potboy.text import wording


def _guests(panel: Panel) -> dict[str, Guest]:
    night = panel.session.night
    emblems, seats = guest_names.emblems(night.standing, night.purses), night.standing.seats
    return {name: Guest(name, emblems[name], n, away=seats.get(name) == "gone") for name, n in night.purses.items()}


def _payments(guests: Mapping[str, Guest], payments: Iterable[tuple[str, str, int]]) -> tuple[Debt, ...]:
    return tuple(Debt(guests[payer], guests[payee], coins) for payer, payee, coins in payments)


class Standings(Pages):
    def __init__(self, panel: Panel, title: Text) -> None:
        night, words = panel.session.night, panel.words
        book, guests = Ledger(night.last, night.standing), _guests(panel)
        payments = _payments(guests, book.payments)
        square = [] if payments else [phrase("Nobody owes anything.")]
        super().__init__(panel, title, [*square, *words.footnotes(book)])
        ranked = tuple(sorted(guests.values(), key=lambda guest: -(guest.coins or 0)))
        self._ranking = Ranking(ranked, payments, words.say(phrase("Who pays whom")), self.paragraphs)

    def body(self) -> Ranking:
        return replace(self._ranking, page=self.turned)

    def _results(self) -> None:
        session, words = self.panel.session, self.panel.words
        book = Ledger.of(session.journal, session.number or 0)
        lines: list[Text] = [*map(wording.paid, book.handed), *words.history(book, session.games)]
        self.panel.open(Pages(self.panel, phrase("Results"), lines or [phrase("No round has been finished yet.")]))

    def keys(self) -> list[Key]:
        done, on, back, leave = super().keys()
        return [done, replace(on, hold_label=back.label, hold=back.tap), Key(phrase("Results"), self._results), leave]


def so_far(panel: Panel) -> None:
    panel.open(Standings(panel, phrase("So far")))


def see_off(panel: Panel, leaver: str) -> None:
    night = panel.session.night
    if standing.dues(night.standing, night.purses, leaver):
        panel.open(Farewell(panel, leaver))
    else:
        panel.leavers.remove(leaver)


def unsettled(panel: Panel) -> list[str]:
    """Leavers who still have something to pay or collect."""
    night = panel.session.night
    owed = standing.balances(night.standing, night.purses)
    return [name for name, state in night.standing.seats.items() if state == "gone" and owed[name]]


def settle_with_a_leaver(panel: Panel) -> None:
    items: list[Item] = [(name, partial(see_off, panel, name)) for name in unsettled(panel)]
    if not items:
        raise Refused(phrase("everyone who has left is square"))
    panel.open(Listing(panel, phrase("Who settles up?"), lambda: items))


class Farewell(Dialog):
    decides = True

    def __init__(self, panel: Panel, leaver: str) -> None:
        super().__init__(panel)
        night, self._leaver = panel.session.night, leaver
        self._dues = standing.dues(night.standing, night.purses, leaver)
        dues = [(due.payer, due.payee, due.coins) for due in self._dues]
        self._body = Ranking(
            payments=_payments(_guests(panel), dues), settling=panel.words.say(phrase("Who pays whom"))
        )
        self.title = phrase("Farewell, {player}", player=leaver)
        self.prompt = phrase("Hand over the coins, then press Paid.")
        self._page = 0
        panel.say([wording.due(*due) for due in dues], self.prompt)

    def body(self) -> Ranking:
        return replace(self._body, page=self._page)

    def _turn(self) -> None:
        self._page += 1

    def _seen_off(self) -> None:
        self.panel.leavers[:] = [name for name in self.panel.leavers if name != self._leaver]

    def _pay(self) -> None:
        self._seen_off()
        self.panel.play(Pay(self._dues))

    def _later(self) -> None:
        self._seen_off()
        self.panel.go_home()

    def keys(self) -> list[Key]:
        more = Key(phrase("Next page"), self._turn) if len(self._dues) > 2 else Key()
        return [Key(phrase("Paid"), self._pay), more, Key(), Key(phrase("Pay later"), self._later)]
