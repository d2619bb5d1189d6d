"""What the table tells the server, as plain values that are not yet in any language."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

from games.engine.events import Event
from games.engine.game import Game
from games.engine.player import Player
from games.engine.round import Asking, Round
from potboy.config.settings import Settings
from potboy.play.seat_requests import GuestPhone, RequestState, called_now
from potboy.play.table import Table
from potboy.text.wording import Wording
from potboy.views.table import TableView


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    version: int  # the session's
    number: int | None  # the night's, in the journal
    night: TableView | None
    told: tuple[tuple[Event, ...], ...]  # the last few changes, newest first
    requests: Mapping[str, GuestPhone]  # by each phone's mark, oldest first
    arranged: int  # the table's
    result_up: bool

    @classmethod
    def of(cls, table: Table, told: tuple[tuple[Event, ...], ...]) -> "State":
        session = table.session
        night = TableView.of(session.night, table.cleared) if session.has_night else None
        phones = table.requests.by_phone
        return cls(
            table.settings, session.version, session.number, night, told, phones, table.arranged, table.result_up
        )

    @cached_property
    def owned(self) -> dict[str, str]:
        """Each phone's player, by its mark."""
        now = self.night.standing if self.night else None
        return {mark: name for mark, phone in self.requests.items() if (name := called_now(now, phone.seat))}

    @property
    def claims(self) -> list[str]:
        return [phone.name for phone in self.requests.values() if phone.state is RequestState.CLAIMING]

    @property
    def tonight(self) -> TableView | None:
        """The night, unless it is closed."""
        return self.night if self.night and not self.night.standing.closed else None

    def words_in(self, language: str) -> Wording:
        words = self.settings.wording_in(language)
        return words.keeping(self.night.standing.money) if self.night else words

    @property
    def asking(self) -> list[str]:
        return [request.name for request in self.requests.values() if request.waiting]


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
