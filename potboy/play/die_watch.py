"""Watches each die all night, and speaks up once the evidence against it is there."""

from games.engine import fairness
from games.engine.actions import Roll, faces, kind_name
from games.engine.words import Phrase, phrase
from potboy.play.session import Change, Session


class DieWatch:
    """It is the audit's own test, on the audit's own counts, so false alarms are as rare however long it watches."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._counts: dict[str, list[int]] = {}  # running ones, which an undo may have left a little out
        self._told: set[tuple[int | None, str]] = set()  # with the night

    def alarms(self, change: Change) -> list[Phrase]:
        session, die = self._session, self._session.night.last.die
        if not isinstance(change.input, Roll) or (session.number, die) in self._told:
            return []
        if counts := self._counts.get(die):
            for value in change.input.values:
                counts[value - 1] += 1
        if not counts or fairness.is_dodgy(counts):
            counts = self._counts[die] = session.journal.counts(die)
        if not fairness.is_dodgy(counts):
            return []
        self._told.add((session.number, die))
        return [
            phrase(
                "Look at the {die}. {verdict}", die=kind_name(die), verdict=fairness.audit(counts, faces(die)).verdict
            )
        ]
