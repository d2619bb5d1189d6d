"""The reckoning. It is worked from stored figures alone, so no later change to a rule can alter it."""

from dataclasses import dataclass, field

from games.engine import standing
from games.engine.actions import CHIPS, EarlyRoll, Pay, Void
from games.engine.events import Event, MendUndone, Paid, Payment, TakenBack
from games.engine.night import Step, standing_of
from games.engine.standing import Standing
from potboy.store.journal import Journal
from potboy.store.losses import Loss
from potboy.store.rows import Row


def summary(step: Step, state: Standing) -> dict[str, object]:
    """The JSON object of `play` and `ledger`."""
    return {
        "purses": step.purses,
        "pot": standing.total(step.pots),
        "rounds": state.rounds,
        "reneges": list(step.reneges),
        **(
            {"champions": sorted({*state.champions})}
            if state.money == CHIPS or state.knock_out or state.champions
            else {}
        ),
    }


@dataclass(frozen=True)
class Result:
    game: str
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Corrected:
    was: Event
    now: Event


@dataclass(frozen=True)
class Added:
    """By a mend."""

    what: Event


@dataclass(frozen=True)
class Voided:
    result: Result


@dataclass(frozen=True)
class Lost:
    """To damage."""

    rows: int


@dataclass(frozen=True)
class Early:
    """A throw that counted, though it was made before the call."""

    what: Event


Correction = Added | Early | Corrected | Voided | TakenBack | MendUndone | Lost | Loss


@dataclass(frozen=True)
class Ledger:
    """The last step and its standing are enough to settle up. Only the rest needs the whole night read."""

    last: Step
    state: Standing
    results: list[Result] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    handed: list[Payment] = field(default_factory=list)  # real coins, on the way

    @classmethod
    def of(cls, journal: Journal, night: int) -> "Ledger":
        results: list[Result] = []
        corrections: list[Correction] = []
        handed: list[Payment] = []
        struck: dict[int, Row] = {}  # by origin
        rounds = 0
        journal.check_end(night)
        for row, stands in journal.history(night):
            if row.was:
                corrections.append(MendUndone())
                continue
            before = struck.pop(row.origin, None)
            if before and before.data["action"] != row.data["action"]:
                corrections.append(Corrected(before.deed, row.deed))
            if not stands:
                struck[row.origin] = row
                continue
            kind = row.data["action"]["is"]  # most rows need never be unpacked
            if row.more and row.origin == row.id and row.data["player"]:  # only a mend writes an answer along with more
                corrections.append(Added(row.deed))
            if kind == EarlyRoll.__name__:
                corrections.append(Early(row.step.deed))
            if kind == Pay.__name__ and isinstance(paid := row.step.deed, Paid):
                handed += paid.payments
            if (row.data["results"] or kind == Void.__name__) and (step := row.step).standing:
                if step.results:
                    results.append(Result(step.standing.game, step.results))
                elif isinstance(step.action, Void) and step.standing.rounds < rounds and results:
                    corrections.append(Voided(results.pop()))
                rounds = step.standing.rounds
        corrections += [TakenBack(row.deed) for row in struck.values()]
        if lost := journal.lost(night):
            corrections.append(Lost(lost))
        corrections += journal.losses(night)
        tail = journal.tail(night)
        return cls(tail[-1], standing_of(tail), results, corrections, handed)

    @property
    def payments(self) -> list[tuple[str, str, int]]:
        """Were the night closed now, with any pots shared out. What has been handed over is left out."""
        purses = standing.shared_out(self.state.remaining or self.state.present, self.last.purses, self.last.pots)
        return standing.settling(self.state, purses)
