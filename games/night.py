"""A night of games: the one way in for every action, and undo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from games import events, settle
from games import standing as standings
from games.actions import Action, Answer, Arrangement, Choose, Close, Open, PassDeal, Refused, Seat, Void
from games.board import Board
from games.data import Record
from games.events import CardsDone, Event, Reneged, RoundOver, Transfer
from games.game import Game, check_seats, settle_rules
from games.question import Question, Throw
from games.round import GameFault, LocalRun, Moment, Running, Terms
from games.standing import Pots, Standing
from games.words import Text, phrase


@dataclass(frozen=True)
class Step(Record):
    """An action that was taken, and where it left the money. One that ends between rounds has a `standing`."""

    action: Action
    purses: dict[str, int]
    pots: Pots
    standing: Standing | None = None
    player: str = ""
    die: str = ""
    events: tuple[Event, ...] = ()
    results: tuple[Event, ...] = ()  # of the round that this step finished
    reneges: tuple[str, ...] = ()  # everyone caught so far tonight

    @property
    def deed(self) -> Event:
        """The event that is the action itself."""
        return next(event for event in self.events if not isinstance(event, Transfer))

    @property
    def may_sweep(self) -> bool:
        return CardsDone() in self.events

    @property
    def renege(self) -> Reneged | None:
        return next((event for event in self.events if isinstance(event, Reneged)), None)


class Night:
    """`steps` may be only the night's latest, so long as the first of them has a standing.

    A generator cannot be wound back. So every moment of the round in play is kept, undo drops the last, and the
    rules are run again only when they are next needed: from a bookmark if they left one, or else from the start.
    """

    def __init__(self, games: Mapping[str, Game], steps: Sequence[Step]) -> None:
        self.games, self._steps = games, list(steps)
        self._start = 0  # the place of the last step that has a standing
        self.waiting: Text = ""
        self.terms: Terms | None = None  # of the round in play, or of the next
        self._run: Running | None = None
        self._moments: list[Moment] = []
        self._finished: Board | None = None
        self._take_up()

    @classmethod
    def open(cls, games: Mapping[str, Game], action: Open) -> "Night":
        standing = standings.opened(action)
        return cls(games, [Step(action, standing.purses, {}, standing, events=(events.NightOpened(action.players),))])

    @property
    def steps(self) -> Sequence[Step]:
        return self._steps

    @property
    def last(self) -> Step:
        return self._steps[-1]

    @property
    def in_round(self) -> bool:
        return self.last.standing is None

    @property
    def purses(self) -> dict[str, int]:
        return self.last.purses

    @property
    def pots(self) -> Pots:
        return self.last.pots

    @property
    def question(self) -> Question | None:
        """None while nothing can be played, and then `waiting` says why."""
        return self._moments[-1].question if self._moments else None

    @property
    def asking_board(self) -> Board:
        """The board of the round that asks the question."""
        return self._moments[-1].board if self._moments else Board()

    @property
    def board(self) -> Board:
        """The round in play, or the one just finished."""
        return self._finished or self.asking_board

    def odds(self) -> Text:
        try:
            return self._running().odds() if self.question else ""
        except Refused:
            self._run = None
            return ""

    def apply(self, action: Action) -> Step:
        """Takes an action, or raises Refused and changes nothing."""
        if self.standing.closed:
            raise Refused(phrase("the night is closed"))
        if isinstance(action, Answer):
            step = self._answer(action)
            board = self.asking_board
        else:
            step, board = self._arrange(action), None
        self._steps.append(step)
        self._finished = None
        if step.standing:
            self._begin(step.standing)
            self._start, self._finished = len(self._steps) - 1, board
        return step

    def undo(self) -> Step:
        if not may_undo(self._steps[-2:]):
            raise Refused(phrase("there is nothing to undo"))
        step = self._steps.pop()
        if step.standing or not self._moments:
            self._take_up()
        else:
            self._moments.pop()
            self._run = None
        return step

    def forget_finished_rounds(self) -> None:
        """They can no longer be undone here."""
        del self._steps[: self._start]
        self._start = 0

    def _begin(self, standing: Standing) -> None:
        self.standing: Standing = standing
        self.waiting, self.terms, self._run, self._moments, self._finished = "", None, None, [], None
        try:
            if standing.closed or not standing.game:
                raise Refused(phrase("the night is closed") if standing.closed else phrase("no game is chosen"))
            game = self._game(standing.game)
            check_seats(game, len(standing.players))
            rules, pots = settle_rules(game, standing.rules), standing.pots.get(game.key, {})
            self.terms = Terms(
                game.key, standing.players, standing.dealer, standing.stake, rules, standing.purses, pots
            )
            self._run = game.start(self.terms)
            self._moments = [self._run.moment]
        except Refused as refusal:
            self.waiting = refusal.reason

    def _take_up(self) -> None:
        """Runs the round in play again from its start. Earlier rounds are never run again."""
        self._start = next(place for place in reversed(range(len(self._steps))) if self._steps[place].standing)
        start, *played = self._steps[self._start :]
        assert start.standing is not None
        self._begin(start.standing)
        for step in played:
            try:
                assert isinstance(step.action, Answer)
                again = self._answer(step.action)
                if (again.player, again.purses, again.pots, again.standing) != (
                    step.player,
                    step.purses,
                    step.pots,
                    None,
                ):
                    raise Refused(phrase("it would now pay differently"))
            except Refused as refusal:
                self._moments = []
                self.waiting = phrase("this round cannot be carried on ({why}): void it, or undo", why=refusal.reason)
                return

    def _running(self) -> Running:
        assert self.terms is not None
        if self._run is None and self.in_round and (now := self._moments[-1]).bookmark:
            terms = replace(self.terms, purses=now.purses, pots=now.pots)
            self._run = LocalRun(self.games[terms.game].title, now.bookmark, terms)
        if self._run is None:
            run = self.games[self.terms.game].start(self.terms)
            for step in self._steps[self._start + 1 :]:
                assert isinstance(step.action, Answer)
                run.send(step.action)
            self._run = run
        return self._run

    def _game(self, key: str) -> Game:
        if key not in self.games:
            raise Refused(phrase("there is no game {key}: choose from {keys}", key=repr(key), keys=tuple(self.games)))
        return self.games[key]

    def _answer(self, answer: Answer) -> Step:
        question, start = self.question, self.standing
        if question is None:
            raise Refused(self.waiting)
        question.check(answer)
        run = self._running()
        try:
            run.send(answer)
        except GameFault:
            self._run = None
            raise
        now = run.moment
        self._moments.append(now)
        pots = start.pots | {start.game: now.pots}
        reneges = sorted({*self.last.reneges, *(event.player for event in now.events if isinstance(event, Reneged))})
        standing = None
        results: tuple[Event, ...] = ()
        if now.question is None:
            results = now.results or (RoundOver(),)
            standing = replace(
                start,
                purses=now.purses,
                pots=pots,
                dealers=start.dealers | {start.game: now.next_dealer},
                rounds=start.rounds + 1,
                reneges=reneges,
                before=replace(start, before=None),
            )
        die = question.die if isinstance(question, Throw) else ""
        return Step(answer, now.purses, pots, standing, question.player, die, now.events, results, tuple(reneges))

    def _arrange(self, action: Arrangement) -> Step:
        standing, event = self._arranged(action)
        moved = transfers(self.last, standing) if isinstance(action, Close | Void) else ()
        return Step(action, standing.purses, standing.pots, standing, events=(event, *moved), reneges=self.last.reneges)

    def _arranged(self, action: Arrangement) -> tuple[Standing, Event]:
        now = replace(self.standing, reneges=list(self.last.reneges))
        if isinstance(action, Close):
            purses = standings.shared_out(now.seats, self.purses, self.pots)
            closed = replace(now, purses=purses, pots={}, closed=True, before=None)
            return closed, events.NightClosed(standings.total(self.pots))
        if isinstance(action, Void):
            start = now if self.in_round else now.before
            if start is None:
                raise Refused(phrase("there is no round to void"))
            purses = now.purses | start.purses
            voided = replace(
                now, purses=purses, pots=start.pots, dealers=start.dealers, rounds=start.rounds, before=None
            )
            return voided, events.RoundVoided()
        if isinstance(action, Open):
            raise Refused(phrase("the night is already open"))
        if self.in_round:
            raise Refused(phrase("that must wait until the round is finished or voided"))
        if isinstance(action, Seat):
            return standings.reseated(now, action), events.Seated(action.player, action.state)
        if isinstance(action, PassDeal):
            if action.player not in now.players:
                raise Refused(phrase("{player} is not at this table", player=action.player))
            return replace(now, dealers=now.dealers | {now.game: action.player}), events.DealPassed(action.player)
        game = self._game(action.game)
        standings.check_coins(phrase("the stake"), action.stake, 1)
        check_seats(game, len(now.players))
        chosen = replace(now, game=game.key, stake=action.stake, rules=settle_rules(game, action.rules))
        return chosen, events.GameChosen(game.title, action.stake)


def may_undo(last_two: Sequence[Step]) -> bool:
    """A night's opening and its first choice of game go together, and stay."""
    return len(last_two) == 2 and not (isinstance(last_two[0].action, Open) and isinstance(last_two[1].action, Choose))


def transfers(before: Step | Standing, after: Step | Standing) -> tuple[Transfer, ...]:
    """Transfers that turn one spread of the coins into another. There are none if a buy-in came or went."""
    was, now = (standings.accounts(state.purses, state.pots) for state in (before, after))
    gains = {account: now.get(account, 0) - was.get(account, 0) for account in was | now}
    return () if sum(gains.values()) else tuple(Transfer(*payment) for payment in settle.greedily(gains))
