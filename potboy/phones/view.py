"""What the table tells the server, as plain values that are not yet in any language."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum, auto

from games.engine.actions import Roll
from games.engine.board import Board
from games.engine.events import Event
from games.engine.game import Game
from games.engine.night import Night, Step
from games.engine.player import Player
from games.engine.question import Question
from games.engine.round import Asking, Round
from games.engine.standing import Standing
from games.engine.words import Text
from potboy.config.settings import Settings


class Outcome(Enum):
    ASKING = auto()
    GRANTED = auto()
    DECLINED = auto()


@dataclass(frozen=True)
class Ask:
    """For a seat."""

    name: str
    outcome: Outcome = Outcome.ASKING


@dataclass(frozen=True)
class Tonight:
    standing: Standing
    last: Step
    board: Board
    question: Question | None
    waiting: Text
    in_round: bool
    thrown: tuple[int, ...]
    die: str

    @classmethod
    def of(cls, night: Night) -> "Tonight":
        throw = next((step for step in reversed(night.steps) if step.die and not step.standing), night.last)
        throw = night.last if night.last.die else throw
        values = throw.action.values if isinstance(throw.action, Roll) else ()
        return cls(
            night.standing, night.last, night.board, night.question, night.waiting, night.in_round, values, throw.die
        )


@dataclass(frozen=True, eq=False)
class View:
    settings: Settings
    night: int | None  # its number in the journal
    tonight: Tonight | None
    told: tuple[tuple[Event, ...], ...]  # the last few changes, newest first
    asks: Mapping[str, Ask]  # by the mark of the phone that asked, oldest first

    @property
    def asking(self) -> list[str]:
        return [ask.name for ask in self.asks.values() if ask.outcome is Outcome.ASKING]


def _unplayed(table: Round) -> Asking[None]:
    raise TypeError("no game is played in the server")


@dataclass(frozen=True)
class Shelf:
    """The games, only to be read."""

    games: Mapping[str, Game]

    @classmethod
    def of(cls, games: Mapping[str, Game]) -> "Shelf":
        def described(game: Game) -> Game:
            plain = Game(**{field.name: getattr(game, field.name) for field in fields(Game) if field.init})
            return replace(plain, play=_unplayed, player=Player, drop_in=None)

        return cls({key: described(game) for key, game in games.items()})
