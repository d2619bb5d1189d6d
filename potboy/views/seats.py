"""Who sits where, who has what, and who pays whom."""

from collections.abc import Iterable, Mapping

from display.page import Debt, Guest, Ranking
from games.engine import standing
from games.engine.actions import SLATE
from games.engine.night import Step
from games.engine.standing import Standing
from games.engine.words import Language, Text, phrase, term
from potboy.play import guest_names
from potboy.store.ledger import Ledger

_NOTES = {
    "out": term("seat", "sits out"),
    "watching": term("seat", "watches"),
    "gone": term("seat", "leaving"),
    "broke": term("seat", "no chips"),
    "beaten": term("seat", "beaten"),
}


def _note(now: Standing, name: str) -> Text:
    if now.knock_out and now.seats[name] == "watching":
        return term("seat", "next up") if name in now.willing[2:4] else term("seat", "still in")
    return _NOTES.get(now.seats[name], term("seat", "the house") if name in now.house else "")


def guests(now: Standing, purses: Mapping[str, int], names: Iterable[str], words: Language) -> tuple[Guest, ...]:
    """Each has a note if they are not playing."""
    return tuple(
        Guest(name, emblem, purses.get(name), words.say(_note(now, name)))
        for name, emblem in guest_names.emblems(now, names).items()
    )


def unsettled(now: Standing, purses: dict[str, int]) -> list[str]:
    """Leavers who still have something to pay or collect."""
    return list(dict.fromkeys(leaver for leaver, *_ in standing.all_dues(now, purses)))


def reckoning(now: Standing, last: Step, words: Language, leaver: str = "") -> Ranking:
    """Every purse, best first, and who would pay whom if the night closed now. For a `leaver`, only their payments."""
    everyone = {
        name: Guest(name, emblem, last.purses[name], away=now.seats.get(name) == "gone")
        for name, emblem in guest_names.emblems(now, last.purses).items()
    }
    if leaver:
        owed = [(due.payer, due.payee, due.coins) for due in standing.dues(now, last.purses, leaver)]
    else:
        owed = Ledger(last, now).payments
    debts = tuple(Debt(everyone[payer], everyone[payee], coins) for payer, payee, coins in owed)
    ranked = (
        ()
        if leaver
        else sorted(everyone.values(), key=lambda one: (one.name not in now.champions, -last.purses[one.name]))
    )
    return Ranking(tuple(ranked), debts, words.say(phrase("Who pays whom")) if now.money == SLATE else "")
