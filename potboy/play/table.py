"""What every front end works on."""

from collections.abc import Callable, Collection
from pathlib import Path

from games.engine.actions import Answer, Personal
from games.engine.events import Seated
from games.engine.words import Text
from potboy.config.keeper_code import KeeperCode
from potboy.config.settings import Settings
from potboy.play.seat_requests import SeatRequests
from potboy.play.session import Change, Session
from potboy.text.wording import Wording


class Table:
    """The night, the settings, and the guests who ask for a seat. A `Command` is what changes it.

    With no `settings_file`, a change of settings lasts only as long as the process.
    """

    def __init__(self, session: Session, settings: Settings, settings_file: Path | None = None) -> None:
        self.session, self.settings, self.settings_file = session, settings, settings_file
        self.code = KeeperCode()
        self.unsaved: Text = ""  # why the last change of settings did not reach the file
        self.result_up = False  # a round's result waits for a press, and nothing counts meanwhile
        self.cleared = False  # that press has come, and the next round has yet to have its first input
        self.arranged = session.version  # goes up whenever the seats, the game, its terms or the purses are rearranged
        session.listeners.append(self._follow)
        self.tell: Callable[[Text], object] = lambda news: None  # the players, if there is a screen or a voice
        self.settings_listeners: list[Callable[[Collection[str]], object]] = []  # each is given the keys that changed
        self.requests = SeatRequests(session, lambda news: self.tell(news))

    def _follow(self, change: Change) -> None:
        self.cleared &= isinstance(change.input, Personal)
        self.arranged += not isinstance(change.input, Answer) or any(isinstance(one, Seated) for one in change.events)

    @property
    def words(self) -> Wording:
        return self.words_in(self.settings.language)

    def words_in(self, language: str) -> Wording:
        """With the latest night's word for its money."""
        words = self.settings.wording_in(language)
        return words.keeping(self.session.night.standing.money) if self.session.has_night else words
