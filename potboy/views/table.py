"""The game in play, as the screen and the phones show it."""

from dataclasses import dataclass, replace

from display import timeline
from display.page import Podium, Scene
from games.engine.actions import Roll, Void
from games.engine.board import Board
from games.engine.events import Crowned, Event, Seated
from games.engine.night import Night, Step
from games.engine.question import Choice, Question, Throw
from games.engine.standing import Standing
from games.engine.words import Language, Text, listed, phrase
from games.rules.blackjack import BlackJackBoard
from games.rules.tricks import TrickBoard
from potboy.play import guest_names
from potboy.text import money_wording, wording


@dataclass(frozen=True)
class TableView:
    """One moment of a night. It is in no language yet, and can be sent to another process."""

    title: Text
    standing: Standing
    last: Step
    board: Board
    question: Question | None
    waiting: Text  # why there is no question, if there is none
    throw: Step  # the round's latest

    @classmethod
    def of(cls, night: Night, cleared: bool = False) -> "TableView":
        """With `cleared`, the last round's result has been put away."""
        if cleared and night.last.results:
            last = replace(night.last, results=(), events=(), action=Void(), die="")
            return replace(cls.of(night), last=last, board=night.asking_board, throw=last)
        throws = (step for step in reversed(night.steps) if step.die and (step is night.last or not step.standing))
        title = night.game.name if night.game else night.standing.game
        throw = next(throws, night.last)
        return cls(title, night.standing, night.last, night.board, night.question, night.waiting, throw)

    @property
    def turn(self) -> str:
        """Whose it is. While a result stands, it is nobody's."""
        return self.question.player if self.question and not self.last.results else ""

    def prompt(self, words: Language) -> Text:
        question, house = self.question, self.standing.house
        if isinstance(question, Choice) and question.player in house:
            return phrase("{player} is thinking.", player=question.player)
        if isinstance(question, Throw) and question.player in house:
            return phrase(
                "Throw {dice} for {player}, please.", dice=question.dice, player=question.hand or question.player
            )
        if question:
            return question.prompt
        if self.standing.knock_out == "won" and not self.standing.closed:
            return wording.crowned(self._champions)
        return "" if self.standing.closed else words.sentence(self.waiting)

    @property
    def _champions(self) -> tuple[str, ...]:
        """The latest."""
        crowned = (event.players for event in self.last.events if isinstance(event, Crowned))
        return next(crowned, tuple(self.standing.champions[-1:]))

    @property
    def race(self) -> Text:
        """How things stand: what there is to beat, who is winning the trick, or who is left in a knock-out."""
        board, queue = self.board, self.standing.willing
        if isinstance(board, BlackJackBoard) and board.leaders:
            return phrase("To beat: {total}, from {players}.", total=board.to_beat, players=listed(board.leaders))
        if isinstance(board, TrickBoard) and board.winning:
            return phrase("{player} is winning the trick.", player=board.winning)
        if self.standing.knock_out == "on" and queue[2:]:
            return phrase("{count} are still in. Next up: {players}.", count=len(queue), players=listed(queue[2:4]))
        return ""

    def podium(self, events: tuple[Event, ...], serial: int) -> Scene:
        """The champions."""
        names = self._champions
        purses = tuple((name, self.last.purses[name]) for name in names)
        crowning = tuple(event for event in events if isinstance(event, Crowned))
        emblems = guest_names.emblems(self.standing, names)
        return Scene(Podium(), purses, {}, events=crowning, serial=serial, winners=names, emblems=emblems)

    def scene(self, words: Language, events: tuple[Event, ...] = (), serial: int = 0) -> Scene:
        """`events` are to be acted out, once for each `serial`. After an undo they are not the last step's."""
        now, last = self.standing, self.last
        places = {name: replace(place, note=words.say(place.note)) for name, place in self.board.places.items()}
        pots = dict(last.pots.get(now.game, {}))
        # Whoever got up at the end of a round stays in sight with its result.
        moved = {event.player for event in last.events if isinstance(event, Seated) and last.results}
        names = [name for name, state in now.seats.items() if state == "in" or name in moved]
        if last.results and now.before and now.before.match:  # the pair who have just played, and not the next
            names = list(now.before.match)
        return Scene(
            replace(self.board, places=places),
            tuple((name, last.purses[name]) for name in names),
            pots,
            self.turn,
            self.throw.action.values if isinstance(self.throw.action, Roll) else (),
            self.throw.die,
            events,
            serial,
            timeline.winners(last.events),
            {name: words.say(money_wording.POTS.get(name, name)) for name in pots},
            guest_names.emblems(now, [*names, *now.present]),
            now.game,
            self.question.die if isinstance(self.question, Throw) else "",
        )
