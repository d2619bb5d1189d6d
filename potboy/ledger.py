"""The reckoning. It is worked from stored figures alone, so no later change to a rule can alter it."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass

from games import settle, standing, words
from games.actions import Call, Cards, Roll, Void, describe
from games.night import Step
from games.standing import Standing
from potboy.journal import Journal


def summary(step: Step, state: Standing) -> dict[str, object]:
    """The JSON object of `play` and `ledger`."""
    return {
        "purses": step.purses,
        "pot": standing.total(step.pots),
        "rounds": state.rounds,
        "reneges": list(step.reneges),
    }


def told(step: Step) -> str:
    """An input in a few words."""
    if isinstance(step.action, Roll | Cards | Call):
        return f"{step.player}: {describe(step.action, step.die)}"
    return " ".join(step.said).rstrip(".")


@dataclass(frozen=True)
class Ledger:
    last: Step
    state: Standing
    results: list[tuple[str, str]]  # the game, and what happened
    corrections: list[str]

    @classmethod
    def of(cls, journal: Journal, night: int) -> "Ledger":
        tail = journal.tail(night)
        results: list[tuple[str, str]] = []
        struck: dict[int, Step] = {}
        corrections, rounds = [], 0
        for entry, why in journal.record(night):
            step, before = entry.step, struck.pop(entry.origin, None)
            if before and before.action != step.action:
                corrections.append(f"{told(before)} was corrected to {told(step)}.")
            if why:
                struck[entry.origin] = step
            elif step.standing:
                if step.result:
                    results.append((step.standing.game, step.result))
                elif isinstance(step.action, Void) and step.standing.rounds < rounds and results:
                    game, result = results.pop()
                    corrections.append(f"A round of {game} was voided: {result}")
                rounds = step.standing.rounds
        assert tail[0].step.standing is not None
        return cls(
            tail[-1].step,
            tail[0].step.standing,
            results,
            corrections + [f"{told(step)} was taken back." for step in struck.values()],
        )

    @property
    def payments(self) -> list[tuple[str, str, int]]:
        """Were the night closed now, with any pots shared out."""
        purses = standing.shared_out(self.state.seats, self.last.purses, self.last.pots)
        return settle.payments({name: coins - self.state.buy_in for name, coins in purses.items()})

    def lines(self, title: Callable[[str], str]) -> list[str]:
        pot = standing.total(self.last.pots)
        lines = [f"{payer} pays {payee} {words.count(coins, 'coin')}." for payer, payee, coins in self.payments]
        lines = lines or ["Nobody owes anything."]
        if pot:
            lines.append(f"That shares out the {words.count(pot, 'coin')} still in the pots.")
        if self.state.buy_in:
            lines.append(f"Each purse began with {words.count(self.state.buy_in, 'coin')}, which its owner takes back.")
        lines += [f"{name} has {words.count(coins, 'coin')}." for name, coins in self.last.purses.items()]
        if self.last.reneges:
            lines.append(f"Caught reneging: {words.listed(self.last.reneges)}.")
        lines += [f"Round {number}, {title(game)}: {result}" for number, (game, result) in enumerate(self.results, 1)]
        return lines + self.corrections

    def csv(self) -> str:
        rows: list[tuple[object, ...]] = [("record", "name", "to", "coins", "note")]
        rows += [("purse", name, "", coins, "") for name, coins in self.last.purses.items()]
        rows += [
            ("pot", game, "", coins, pot)
            for game, pots in self.last.pots.items()
            for pot, coins in pots.items()
            if coins
        ]
        rows += [("payment", *payment, "") for payment in self.payments]
        rows += [("round", game, "", "", result) for game, result in self.results]
        rows += [("correction", "", "", "", correction) for correction in self.corrections]
        out = io.StringIO()
        csv.writer(out, quoting=csv.QUOTE_MINIMAL, lineterminator="\n").writerows(map(_inert, row) for row in rows)
        return out.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
