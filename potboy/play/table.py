"""What every front end works on."""

from collections.abc import Callable, Collection
from pathlib import Path

from games.engine.words import Text
from potboy.config.keeper_code import KeeperCode
from potboy.config.settings import Settings
from potboy.play.seat_requests import SeatRequests
from potboy.play.session import Session
from potboy.text.wording import Wording


class Table:
    """The night, the settings, and the guests who ask for a seat. A `Command` is what changes it.

    With no `settings_file`, a change of settings lasts only as long as the process.
    """

    def __init__(self, session: Session, settings: Settings, settings_file: Path | None = None) -> None:
        self.session, self.settings, self.settings_file = session, settings, settings_file
        self.code = KeeperCode()
        self.tell: Callable[[Text], object] = lambda news: None  # the players, if there is a screen or a voice
        self.settings_listeners: list[Callable[[Collection[str]], object]] = []  # each is given the keys that changed
        self.requests = SeatRequests(session, lambda news: self.tell(news))

    @property
    def words(self) -> Wording:
        return self.words_in(self.settings.language)

    def words_in(self, language: str) -> Wording:
        """With the latest night's word for its money."""
        words = self.settings.wording_in(language)
        return words.keeping(self.session.night.standing.money) if self.session.has_night else words
