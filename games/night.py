"""A night of games: the one way in for every action, and undo."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from games import standing as standings
from games import words
from games.actions import Action, Answer, Call, Cards, Choose, Close, Open, Refused, Roll, Seat, Void
from games.game import Game, check_seats, settle_rules
from games.question import Question, Throw
from games.round import Round
from games.standing import Pots, Standing
from games.view import View


class GameFault(Refused):
    """A game's own code went wrong."""


@dataclass(frozen=True)
class Step:
    """An action that was taken, and where it left the money. One that ends between rounds has a `standing`."""

    action: Action
    purses: dict[str, int]
    pots: Pots
    standing: Standing | None = None
    player: str = ""
    die: str = ""
    said: tuple[str, ...] = ()
    result: str = ""  # of the round that this step finished
    reneges: tuple[str, ...] = ()  # everyone caught so far tonight


class _Play:
    """A round's generator, run as far as its next question."""

    def __init__(self, game: Game, standing: Standing) -> None:
        self.game = game
        self.round = Round(
            standing.players,
            standing.dealer,
            standing.stake,
            settle_rules(game, standing.rules),
            dict(standing.purses),
            dict(standing.pots.get(game.key, {})),
        )
        self.question: Question | None = None
        self.send(None)

    def send(self, answer: Answer | None) -> None:
        view = self.round._view
        self.round._said, view.renege, view.may_sweep = [], None, False
        try:
            if answer is None:
                self._steps = self.game.play(self.round)
            self.question = next(self._steps) if answer is None else self._steps.send(answer)
            if not isinstance(self.question, Question) or self.question.player not in self.round.players:
                raise TypeError("each question is asked of a player, with `yield from`")
        except StopIteration:
            self.question = None
            if answer is None or self.round.next_dealer not in self.round.players:
                raise GameFault(f"{self.game.title} is broken: a round must ask something and name a dealer") from None
        except (Exception, SystemExit) as error:  # a house game is somebody else's code
            raise GameFault(f"{self.game.title} is broken: {type(error).__name__}: {error}") from error


class Night:
    """`steps` may be only the night's latest, so long as the first of them has a standing."""

    def __init__(self, games: Mapping[str, Game], steps: list[Step]) -> None:
        self.games, self.steps = games, steps
        self._replay()

    @classmethod
    def open(cls, games: Mapping[str, Game], action: Open) -> "Night":
        standing = standings.opened(action)
        return cls(games, [Step(action, standing.purses, {}, standing)])

    @property
    def question(self) -> Question | None:
        """None while nothing can be played, and then `waiting` says why."""
        return self._play.question if self._play else None

    @property
    def in_round(self) -> bool:
        return self.steps[-1].standing is None

    @property
    def purses(self) -> dict[str, int]:
        return self.steps[-1].purses

    @property
    def pots(self) -> Pots:
        return self.steps[-1].pots

    @property
    def view(self) -> View:
        """The round in play, or the one just finished."""
        return self._finished or (self._play.round._view if self._play else View())

    def apply(self, action: Action) -> Step:
        """Takes an action, or raises Refused and changes nothing."""
        if self.standing.closed:
            raise Refused("the night is closed")
        if isinstance(action, Roll | Cards | Call):
            return self._answer(action)
        standing, said = self._rearranged(action)
        self.steps.append(
            Step(action, standing.purses, standing.pots, standing, said=(said,), reneges=tuple(standing.reneges))
        )
        self._begin(standing)
        return self.steps[-1]

    def undo(self) -> Step:
        if len(self.steps) < 2 or (
            isinstance(self.steps[-2].action, Open) and isinstance(self.steps[-1].action, Choose)
        ):
            raise Refused("there is nothing to undo")
        step = self.steps.pop()
        self._replay()
        return step

    def _begin(self, standing: Standing) -> None:
        self.standing, self.waiting = standing, ""
        self._play: _Play | None = None
        self._finished: View | None = None
        try:
            if standing.closed or not standing.game:
                raise Refused("the night is closed" if standing.closed else "no game is chosen")
            game = self._game(standing.game)
            check_seats(game, len(standing.players))
            self._play = _Play(game, standing)
        except Refused as refusal:
            self.waiting = str(refusal)

    def _replay(self) -> None:
        """Runs the round in play again from its start. Earlier rounds are never run again."""
        start = next(i for i in reversed(range(len(self.steps))) if self.steps[i].standing)
        standing = self.steps[start].standing
        assert standing is not None
        self._begin(standing)
        for step in self.steps[start + 1 :]:
            try:
                assert isinstance(step.action, Roll | Cards | Call)
                again = self._run(step.action)
                if (again.purses, again.pots, again.standing) != (step.purses, step.pots, None):
                    raise Refused("it would now pay differently")
            except Refused as refusal:
                self._play = None
                self.waiting = f"this round cannot be carried on ({refusal}): void it, or undo"
                return

    def _game(self, key: str) -> Game:
        if key not in self.games:
            raise Refused(f"there is no game {key!r}: choose from {', '.join(self.games)}")
        return self.games[key]

    def _answer(self, answer: Answer) -> Step:
        try:
            step = self._run(answer)
        except GameFault:
            self._replay()
            raise
        self.steps.append(step)
        self._finished = None
        if step.standing:
            view = self.view
            self._begin(step.standing)
            self._finished = view
        return step

    def _run(self, answer: Answer) -> Step:
        play, question, start = self._play, self.question, self.standing
        if play is None or question is None:
            raise Refused(self.waiting)
        question.check(answer)
        play.send(answer)
        table = play.round
        purses, pots = dict(table._purses), start.pots | {start.game: dict(table._pots)}
        reneges, standing, result = sorted({*start.reneges, *table._reneges}), None, ""
        if play.question is None:
            standing = replace(
                start,
                purses=purses,
                pots=pots,
                dealers=start.dealers | {start.game: table.next_dealer},
                rounds=start.rounds + 1,
                reneges=reneges,
                before=replace(start, before=None),
            )
            result = " ".join(table._results) or "The round is over."
        return Step(
            answer,
            purses,
            pots,
            standing,
            question.player,
            question.die if isinstance(question, Throw) else "",
            tuple(table._said),
            result,
            tuple(reneges),
        )

    def _rearranged(self, action: Open | Choose | Seat | Void | Close) -> tuple[Standing, str]:
        now = replace(self.standing, reneges=list(self.steps[-1].reneges))
        if isinstance(action, Close):
            pooled = standings.total(self.pots)
            said = "The night is closed." + (f" The table shares {words.count(pooled, 'coin')}." if pooled else "")
            purses = standings.shared_out(now.seats, self.purses, self.pots)
            return replace(now, purses=purses, pots={}, closed=True, before=None), said
        if isinstance(action, Void):
            start = now if self.in_round else now.before
            if start is None:
                raise Refused("there is no round to void")
            return replace(
                now,
                purses=now.purses | start.purses,
                pots=start.pots,
                dealers=start.dealers,
                rounds=start.rounds,
                before=None,
            ), "The round is void."
        if isinstance(action, Open):
            raise Refused("the night is already open")
        if self.in_round:
            raise Refused("that must wait until the round is finished or voided")
        if isinstance(action, Seat):
            verb = {"in": "joins the table", "out": "sits out"}.get(action.state, "leaves the table")
            return standings.reseated(now, action), f"{action.player} {verb}."
        game = self._game(action.game)
        standings.check_coins("stake", action.stake, 1)
        check_seats(game, len(now.players))
        return (
            replace(now, game=game.key, stake=action.stake, rules=settle_rules(game, action.rules)),
            f"{game.title}, for {words.count(action.stake, 'coin')}.",
        )
