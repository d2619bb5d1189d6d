"""A night of games: the one way in for every action, and undo."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from games.engine import chips, events, house, knock_out, seating
from games.engine import standing as standings
from games.engine.actions import (
    CHIPS,
    Action,
    Answer,
    Arrangement,
    Choose,
    Close,
    EarlyRoll,
    Join,
    Open,
    PassDeal,
    Pay,
    Personal,
    Refused,
    Rename,
    Reorder,
    Seat,
    Void,
)
from games.engine.board import Board
from games.engine.data import Record
from games.engine.events import CardsDone, Event, Purse, Reneged, RoundOver, Transfer
from games.engine.game import Game, check_seats, settle_rules
from games.engine.question import Advice, Choice, Question, Throw
from games.engine.round import GameFault, LocalRun, Moment, Running, Terms
from games.engine.standing import Pots, Standing
from games.engine.words import Text, phrase

RESETTLES = events.Seated | events.Paid | events.RoundVoided  # after these, a leaver may have other dues


class Step(Record):
    """An action that was taken, and where it left the money. One that ends between rounds has a `standing`.

    One that changes the standing during a round, such as a newcomer's, has that as its `seating`.
    """

    action: Action
    purses: dict[str, int]
    pots: Pots
    standing: Standing | None = None
    player: str = ""
    die: str = ""
    events: tuple[Event, ...] = ()
    results: tuple[Event, ...] = ()  # of the round that this step finished
    reneges: tuple[str, ...] = ()  # everyone caught so far tonight
    seating: Standing | None = None
    round: int = 0  # for an answer, the number of its round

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

    standing: Standing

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
        return self._moments[-1].question if self._moments and not self.waiting else None

    @property
    def now(self) -> Standing:
        """The standing, with the purses and pots of this moment."""
        return replace(self.standing, purses=self.purses, pots=self.pots, reneges=list(self.last.reneges))

    @property
    def may_change_game(self) -> bool:
        """All of a drop-in game's round lies in its pots, so it can wait while another game is played."""
        return not self.in_round or bool(self._turn)

    @property
    def _turn(self) -> str:
        """Who throws next, if a drop-in game is in mid-round."""
        question = self._moments[-1].question if self.in_round and self._moments else None
        return question.player if question and self.game and self.game.drop_in and not self.standing.knock_out else ""

    @property
    def awaits_the_house(self) -> bool:
        return isinstance(question := self.question, Choice) and question.player in self.standing.house

    @property
    def game(self) -> Game | None:
        """None if it is no longer installed."""
        return self.games.get(self.standing.game) if self.standing.game else None

    @property
    def price(self) -> int:
        """The most that anyone pays in when the next round begins."""
        staked = Counter[object]()
        for event in self._moments[0].events if self._moments else ():
            if isinstance(event, Transfer) and isinstance(event.source, Purse):
                staked[event.source] += event.coins
        return max(staked.values(), default=0)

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

    def advice(self) -> Advice:
        """Its call is a legal one, or none."""
        try:
            if isinstance(question := self.question, Choice):
                advice = self._running().advice()
                return advice if advice.call in ("", *question.labels) else Advice()
        except Refused:
            self._run = None
        return Advice()

    def apply(self, action: Action) -> Step:
        """Takes an action, or raises Refused and changes nothing."""
        if self.standing.closed:
            raise Refused(phrase("the night is closed"))
        if isinstance(action, Answer):
            step = self._answer(action)
            board = self.asking_board
        elif self.in_round and isinstance(action, Personal):
            step, board = self._during_round(action), None
        else:
            step, board = self._arrange(action), None
        if (now := step.standing or step.seating) and any(isinstance(one, RESETTLES) for one in step.events):
            now = self.standing = replace(now, told=standings.all_dues(now, step.purses))
            step = replace(step, standing=now) if step.standing else replace(step, seating=now)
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
        if not step.player or step.standing or step.seating or not self._moments:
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
        self.standing = standing
        self.waiting, self.terms, self._run, self._moments, self._finished = "", None, None, [], None
        try:
            if standing.closed or not standing.game:
                raise Refused(phrase("the night is closed") if standing.closed else phrase("no game is chosen"))
            if standing.knock_out == "won":
                raise Refused(phrase("the knock-out is over"))
            self.terms = self._terms(standing)
            self._run = self._start_round(standing, self.terms)
            self._moments = [self._run.moment]
        except Refused as refusal:
            self.waiting = refusal.reason

    def _terms(self, standing: Standing) -> Terms:
        game = self._game(standing.game)
        check_seats(game, len(standing.players))
        rules, pots = settle_rules(game, standing.rules), standing.pots.get(game.key, {})
        terms = Terms(game.key, standing.players, standing.dealer, standing.stake, rules, standing.purses, pots)
        return replace(terms, chips=standing.money == CHIPS, house=tuple(standing.house))

    def _start_round(self, standing: Standing, terms: Terms) -> Running:
        game = self.games[terms.game]
        if game.drop_in and game.key in standing.paused:
            return LocalRun(game.title, partial(game.drop_in.resume, standing.paused[game.key]), terms)
        return game.start(terms)

    def _settled(self, standing: Standing) -> seating.Changed:
        """Who is to play the next round."""
        game = self.games.get(standing.game)
        if game is None or standing.closed or standing.knock_out == "won":
            return standing, ()
        standing, moved = knock_out.lined_up(standing) if standing.knock_out else house.made_room(standing, game)
        standing, out = self._staking(standing)
        standing, more = self._settled(standing) if out and standing.knock_out else (standing, ())
        return standing, (*(one for one in moved if not (more and isinstance(one, events.MatchCalled))), *out, *more)

    def _staking(self, standing: Standing) -> seating.Changed:
        def short_of(standing: Standing) -> tuple[str, ...]:
            try:
                return self._start_round(standing, self._terms(standing)).moment.short
            except Refused:  # no round can begin, so nothing is due
                return ()

        game = self.games.get(standing.game) if standing.money == CHIPS and not standing.closed else None
        return chips.staking(standing, game, short_of) if game else (standing, ())

    def _take_up(self) -> None:
        """Runs the round in play again from its start. Earlier rounds are never run again."""
        self._start = next(place for place in reversed(range(len(self._steps))) if self._steps[place].standing)
        start, *played = self._steps[self._start :]
        assert start.standing is not None
        del self._steps[self._start + 1 :]
        self._begin(start.standing)
        try:
            for step in played:
                assert isinstance(step.action, Answer | Personal)
                action = step.action
                again = self._answer(action) if isinstance(action, Answer) else self._during_round(action)
                if again.standing or (again.player, again.purses, again.pots) != (step.player, step.purses, step.pots):
                    raise Refused(phrase("it would now pay differently"))
                self._steps.append(step)
        except Refused as refusal:
            self._moments = []
            self.waiting = phrase("this round cannot be carried on ({why}): void it, or undo", why=refusal.reason)
        finally:
            self._steps[self._start + 1 :] = played
            self.standing = standing_of(self._steps)

    def _running(self) -> Running:
        assert self.terms is not None
        if self._run is None and self.in_round and (now := self._moments[-1]).bookmark:
            terms = replace(self.terms, purses=now.purses, pots=now.pots)
            self._run = LocalRun(self.games[terms.game].title, now.bookmark, terms)
        if self._run is None:
            self._run = self._run_again(self.terms)
        return self._run

    def _run_again(self, terms: Terms) -> Running:
        run = self._start_round(self.standing, terms)
        for step in self._steps[self._start + 1 :]:
            if isinstance(step.action, Answer):
                run.send(step.action)
        return run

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
        die = question.die if isinstance(question, Throw) else ""
        happened = (*now.events, events.CameEarly()) if isinstance(answer, EarlyRoll) else now.events
        step = Step(answer, now.purses, pots, None, question.player, die, happened, (), tuple(reneges))
        step = replace(step, round=start.rounds + 1)
        if now.question:
            return (
                self._going_out(step, now.short)
                if now.short and self.games[start.game].drop_in and not start.knock_out
                else step
            )
        standing = replace(
            start,
            purses=now.purses,
            pots=pots,
            dealers=start.dealers | {start.game: now.next_dealer},
            rounds=step.round,
            reneges=reneges,
            learnt=list(dict.fromkeys([*start.learnt, *(f"{start.game}\n{name}" for name in start.players)])),
            paused={game: staked for game, staked in start.paused.items() if game != start.game},
            before=Standing(
                start.seats if start.knock_out else {},
                start.purses,
                start.pots,
                start.dealers,
                rounds=start.rounds,
                learnt=start.learnt,
                paused=start.paused,
                champions=start.champions,
                knock_out=start.knock_out,
                match=start.match,
            ),
        )
        standing, beaten = knock_out.judged(replace(standing, asked=()))
        asked = (
            one for one in start.asked if standing.seats.get(one.player) != "beaten" or one == Seat(one.player, "gone")
        )
        standing, seated = seating.granted(replace(standing, asked=tuple(asked)), self.game)
        standing, out = self._settled(standing)
        step = replace(step, purses=standing.purses, standing=standing, events=happened + beaten + seated + out)
        step = replace(step, results=now.results or (RoundOver(),))
        return (self._crowning(step, standing) or step) if _any_broke(out) and not standing.knock_out else step

    def _going_out(self, step: Step, short: tuple[str, ...]) -> Step:
        """In a drop-in game, whoever could not pay in full is out at once."""
        game, question = self.games[self.standing.game], self._moments[-1].question
        assert question is not None
        standing, out = chips.put_out(self.standing, short, game, step.round)
        step = replace(step, events=step.events + out)
        if last := self._crowning(step, replace(standing, purses=step.purses, pots=step.pots, asked=())):
            return last
        self._moments.pop()
        return self._reseated(step, standing, question.player)

    def _crowning(self, step: Step, standing: Standing) -> Step | None:
        """The step as the night's last, if too few remain for the game."""
        if len(standing.remaining) >= self.games[standing.game].seats[0]:
            return None
        standing, happened = chips.crowned(standing, self.standing.players)
        return replace(step, purses=standing.purses, pots={}, standing=standing, events=step.events + happened)

    def _personal(self, action: Personal, turn: str = "") -> seating.Changed:
        now = replace(self.standing, reneges=list(self.last.reneges))
        if isinstance(action, Pay):
            return seating.paid(now, action)
        if isinstance(action, Rename):
            return seating.renamed(now, action)
        if self.in_round and not turn:
            if isinstance(action, Reorder):
                raise Refused(phrase("that must wait until the round is finished or voided"))
            return seating.asked(now, action, self.game)
        return (
            seating.moved(now, action, self.game, turn)
            if isinstance(action, Join | Seat)
            else seating.reordered(now, action)
        )

    def _during_round(self, action: Personal) -> Step:
        """A drop-in game goes on with its new seats. After a rename, any other replays its round with the new name."""
        terms, turn, moment = self.terms, self._turn, self._moments[-1] if self._moments else None
        standing, happened = self._personal(action, turn)
        was, name = (happened[0].player, happened[0].name) if isinstance(happened[0], events.Renamed) else ("", "")
        purses = standing.purses | seating.rekeyed(self.purses, was, name)
        step = Step(action, purses, self.pots, events=happened, reneges=tuple(standing.reneges), seating=standing)
        if turn:
            return self._reseated(step, standing, name if turn == was else turn, name)
        if terms and moment and was != name:
            dealer = name if terms.dealer == was else terms.dealer
            terms = replace(terms, players=standing.players, dealer=dealer, purses=standing.purses)
            run = self._run_again(terms)
            moment = run.moment
            if moment.question is None or (moment.purses, moment.pots) != (purses, self.pots.get(terms.game, {})):
                raise Refused(phrase("that must wait until the round is finished or voided"))
            self.terms, self._run = terms, run
        self.standing = standing
        self._moments += [moment] if moment else []
        return step

    def _reseated(self, step: Step, standing: Standing, turn: str, renamed: str = "") -> Step:
        """Plays a drop-in game's round on with these seats, from whoever's `turn` it is. A newcomer stakes at once."""
        game, terms = self.game, self.terms
        assert game and game.drop_in and terms
        players = standing.players or terms.players  # if all are out but some who sit out, it waits for those
        staked = [renamed, *terms.players]
        first = standing.playing_from(turn) if standing.players else turn
        terms = replace(terms, players=players, dealer=first, purses=step.purses, pots=step.pots.get(game.key, {}))
        stakes = LocalRun(game.title, partial(game.drop_in.resume, staked), terms).moment
        if (
            stakes.short
            and isinstance(step.action, Join | Seat)
            and seating.known(standing, step.action.player) in stakes.short
        ):
            raise Refused(phrase("{player} is out of chips", player=stakes.short[0]))
        self.standing, self.terms = standing, replace(terms, purses=stakes.purses, pots=stakes.pots)
        self._run, self.waiting = LocalRun(game.title, game.drop_in.rest, self.terms), _too_few(game, standing)
        self._moments.append(self._run.moment)
        pots = step.pots | {game.key: stakes.pots}
        return replace(step, purses=stakes.purses, pots=pots, events=step.events + stakes.events, seating=standing)

    def _arrange(self, action: Arrangement) -> Step:
        standing, happened = self._personal(action) if isinstance(action, Personal) else self._arranged(action)
        if isinstance(action, Close | Void):
            moved = standings.transfers(self.now, standing)
            standing, back = chips.revived(standing, self.game) if isinstance(action, Void) else (standing, ())
            if isinstance(action, Void) and not self.in_round and (start := self.standing.before) and start.knock_out:
                standing = knock_out.put_back(standing, start)
            standing, seated = seating.granted(standing, self.game)
            happened += moved + back + seated
        standing, out = self._settled(standing)
        if _any_broke(out) and isinstance(action, Choose) and not self._game(action.game).fits(len(standing.players)):
            raise Refused(phrase("too few have the chips for that stake"))
        happened += out
        return Step(action, standing.purses, standing.pots, standing, events=happened, reneges=tuple(standing.reneges))

    def _arranged(self, action: Open | Choose | PassDeal | Void | Close) -> seating.Changed:
        now = replace(self.standing, reneges=list(self.last.reneges))
        if isinstance(action, Close):
            purses = standings.shared_out(now.remaining or now.present, self.purses, self.pots)
            closed = replace(now, purses=purses, pots={}, paused={}, closed=True, before=None, asked=())
            return closed, (events.NightClosed(standings.total(self.pots)),)
        if isinstance(action, Void):
            start = self.standing if self.in_round else now.before
            if start is None:
                raise Refused(phrase("there is no round to void"))
            voided = replace(now, purses=now.purses | start.purses, pots=start.pots, dealers=start.dealers, before=None)
            return replace(voided, rounds=start.rounds, learnt=start.learnt, paused=start.paused), (
                events.RoundVoided(),
            )
        if isinstance(action, Open):
            raise Refused(phrase("the night is already open"))
        if isinstance(action, Choose) and self._turn:
            paused, dealers = now.paused | {now.game: list(now.players)}, now.dealers | {now.game: self._turn}
            now = replace(self.now, paused=paused, dealers=dealers, before=None)
        elif self.in_round:
            raise Refused(phrase("that must wait until the round is finished or voided"))
        if isinstance(action, PassDeal):
            if action.player not in now.players:
                raise Refused(phrase("{player} is not at this table", player=action.player))
            return replace(now, dealers=now.dealers | {now.game: action.player}), (events.DealPassed(action.player),)
        return self._chosen(now, action)

    def _chosen(self, now: Standing, action: Choose) -> seating.Changed:
        game = self._game(action.game)
        standings.check_coins(phrase("the stake"), action.stake, 1)
        if not (action.knock_out and now.knock_out == "on"):  # which goes on, under new terms
            if now.knock_out:
                now = replace(knock_out.ended(now), before=None)
            now = seating.picked(house.dismissed(now), () if action.knock_out else action.players)
            now = house.seated(now, action.house, game)
        if action.knock_out:
            now = replace(knock_out.begun(now, game), before=now.before if now.knock_out else None)
        else:
            check_seats(game, len(now.players))
        chosen = replace(now, game=game.key, stake=action.stake, rules=settle_rules(game, action.rules))
        joined = (events.Seated(seat.player, "in") for seat in action.house if seat.player not in self.standing.willing)
        return chosen, (events.GameChosen(game.title, action.stake, game.key), *joined)


def _any_broke(happened: Sequence[Event]) -> bool:
    return any(isinstance(event, events.Seated) and event.state == "broke" for event in happened)


def _too_few(game: Game, standing: Standing) -> Text:
    try:
        check_seats(game, len(standing.players))
    except Refused as refusal:
        return refusal.reason
    return ""


def standing_of(steps: Sequence[Step]) -> Standing:
    """The one in force after these steps."""
    return next(found for step in reversed(steps) if (found := step.standing or step.seating))


def may_undo(last_two: Sequence[Step]) -> bool:
    """A night's opening and its first choice of game go together, and stay."""
    return len(last_two) == 2 and not (isinstance(last_two[0].action, Open) and isinstance(last_two[1].action, Choose))
