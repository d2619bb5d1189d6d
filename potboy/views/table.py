"""The game in play, as the screen and the phones show it."""

from dataclasses import dataclass, replace

from display import timeline
from display.page import Podium, Scene
from games.engine.actions import Roll
from games.engine.board import Board
from games.engine.events import Crowned, Event, Seated
from games.engine.night import Night, Step
from games.engine.question import Question, Throw
from games.engine.standing import Standing
from games.engine.words import Language, Text
from potboy.play import guest_names
from potboy.text import money_wording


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
    def of(cls, night: Night) -> "TableView":
        throws = (step for step in reversed(night.steps) if step.die and (step is night.last or not step.standing))
        title = night.game.name if night.game else night.standing.game
        throw = next(throws, night.last)
        return cls(title, night.standing, night.last, night.board, night.question, night.waiting, throw)

    @property
    def turn(self) -> str:
        """Whose it is. While a result stands, it is nobody's."""
        return self.question.player if self.question and not self.last.results else ""

    def prompt(self, words: Language) -> Text:
        if self.question:
            return self.question.prompt
        return "" if self.standing.closed else words.sentence(self.waiting)

    def podium(self, events: tuple[Event, ...], serial: int) -> Scene:
        """The champions."""
        names = tuple(self.standing.champions)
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
