"""Putting an earlier input right, and playing again what came after it.

A mend changes as little as it can. The later inputs of its own round are played again. Every other round keeps
its inputs and its first player, seatings and payments stand, and a void stays with its own round.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from games.engine.actions import Action, Answer, Call, Choose, Close, PassDeal, Pay, Refused, Void
from games.engine.events import Event, Mended, PurseChange
from games.engine.game import Game
from games.engine.night import Night, Step
from games.engine.question import Throw
from games.engine.words import phrase

Placed = tuple[int, Step]  # a step, and its place among those that come after the mend


@dataclass(frozen=True)
class Plan:
    """The steps that replace the later ones, each with the place of the one that it stands for, if any."""

    steps: tuple[tuple[int | None, Step], ...]
    outcome: Mended


def plan(
    games: Mapping[str, Game], earlier: Sequence[Step], later: Sequence[Step], answer: Answer | None, insert: bool
) -> Plan:
    """Replaces the first of `later` with `answer`, strikes it out for None, or inserts the answer before it."""
    mending = _Mending(Night(games, earlier), later)
    if answer:
        mending.take(answer, None if insert else 0)
    own, *rest = _runs(later)
    mending.voidable = mending.night.in_round or bool(answer) or (bool(later[0].standing) and not later[0].player)
    mending.play(own if insert else own[1:])
    for run in rest:
        if run[0][1].player:
            mending.play_round(run)
        else:
            mending.arrange(*run[0])
    before, after = later[-1].purses, mending.night.purses
    purses = tuple(PurseChange(name, coins, after.get(name, 0)) for name, coins in before.items())
    was, now = () if insert else (later[0].deed,), (mending.steps[0][1].deed,) if answer else ()
    return Plan(tuple(mending.steps), Mended(purses, tuple(mending.dropped), mending.voided, was, now))


def swap(games: Mapping[str, Game], earlier: Sequence[Step], later: Sequence[Step], second: int) -> Plan:
    """The first of `later`, and the one at the place `second`, were the other way round."""
    answer = later[second].action
    assert isinstance(answer, Answer)
    swapped = [*later[:second], replace(later[second], action=later[0].action), *later[second + 1 :]]
    made = plan(games, earlier, swapped, answer, insert=False)
    return replace(made, outcome=replace(made.outcome, was=(later[0].deed, later[second].deed)))


def _runs(later: Sequence[Step]) -> Iterator[list[Placed]]:
    """Each round's answers together, with the seatings among them, and every other step alone."""
    run: list[Placed] = []
    for place, step in enumerate(later):
        if run and step.standing and not step.player:
            yield run
            run = []
        run.append((place, step))
        if step.standing:
            yield run
            run = []
    if run:
        yield run


def again(night: Night, step: Step) -> Step | None:
    """Plays an answer again, unless it was meant for another question: another player's call, or another die."""
    question = night.question
    if isinstance(question, Throw) and step.player and question.die != step.die:
        return None
    if question and isinstance(step.action, Call) and question.player != step.player:
        return None
    try:
        return night.apply(step.action)
    except Refused:
        return None


class _Mending:
    def __init__(self, night: Night, later: Sequence[Step]) -> None:
        self.night, self._later = night, later
        self.steps: list[tuple[int | None, Step]] = []
        self.dropped: list[Event] = []
        self.voided = 0
        self.voidable = False  # whether a later Void would still cancel the round that it cancelled before the mend

    def take(self, action: Action, place: int | None = None) -> None:
        self.steps.append((place, self.night.apply(action)))

    def play(self, run: Sequence[Placed], fits: bool = True) -> None:
        """Plays one round's answers again, and drops them from the first that no longer fits. Seatings stand."""
        for place, step in run:
            if not step.player:
                self._keep(place, step)
            elif fits and (self.night.in_round or not self.voidable) and (played := again(self.night, step)):
                self.steps.append((place, played))
                self.voidable = True
            else:
                fits = False
                self.dropped.append(step.deed)

    def play_round(self, run: Sequence[Placed]) -> None:
        if self.night.in_round and self._carries_on(run):
            return self.play(run)
        self._end_round()
        self.voidable = False
        start = self._later[run[0][0] - 1].standing
        assert start is not None
        now = self.night.standing
        if start.knock_out and set(start.players) != set(now.players):  # it was another pair's match
            return self.play(run, fits=False)
        if self.night.question and start.dealer != now.dealer and start.dealer in now.players:
            self.take(PassDeal(start.dealer))
        return self.play(run)

    def _carries_on(self, run: Sequence[Placed]) -> bool:
        """Whether these answers fit as the rest of the unfinished round, each by the same player as before.

        That happens when a misread throw ended a round early, and the mend takes that ending away.
        """
        for step in self._later[run[-1][0] + 1 :]:
            if isinstance(step.action, Void):
                return False
            if step.player:
                break
        trial = Night(self.night.games, self.night.steps)
        for _, step in run:
            played = again(trial, step)
            if not played or (played.player, bool(played.standing)) != (step.player, bool(step.standing)):
                return False
        return True

    def _end_round(self) -> None:
        """Voids the round in play, if there is one, because the steps after it belong to a later round."""
        if self.night.in_round:
            self.take(Void())
            self.voided, self.voidable = self.voided + 1, False

    def arrange(self, place: int, step: Step) -> None:
        if isinstance(step.action, Void):
            if not self.voidable:
                return
            self.voidable = False
        elif not isinstance(step.action, Close | Pay) and not self._paused_a_round(place):
            self._end_round()
        self._keep(place, step)

    def _paused_a_round(self, place: int) -> bool:
        return isinstance(self._later[place].action, Choose) and self._later[place - 1].standing is None

    def _keep(self, place: int, step: Step) -> None:
        """Plays again a step that is not an answer. If it is allowed only between rounds, the round is first voided."""
        for _ in range(2):
            try:
                return self.take(step.action, place)
            except Refused:
                if not self.night.in_round or not (step.standing or isinstance(step.action, Pay)):
                    break
                self._end_round()
        if isinstance(step.action, Pay):
            raise Refused(phrase("a payment would be lost: strike that out first"))
        return self.dropped.append(step.deed)
