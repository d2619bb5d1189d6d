"""Guests who have asked for a seat. A seat may cost a stake, so only the keeper or the table's buttons give one."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from games.engine import standing
from games.engine.actions import Join, Refused, Rename
from games.engine.words import Text, phrase, plural
from potboy.play import guest_names
from potboy.play.session import Begin, Change, Session

MOST_ASKING = 20  # guests at once
REMEMBERED = 200  # phones whose request has been answered


class RequestState(Enum):
    ASKING = auto()
    GRANTED = auto()
    DECLINED = auto()


@dataclass(frozen=True)
class SeatRequest:
    name: str
    state: RequestState = RequestState.ASKING


class SeatRequests:
    def __init__(self, session: Session, tell: Callable[[Text], object]) -> None:
        self._session, self._tell = session, tell
        self.by_phone: dict[str, SeatRequest] = {}  # replaced and never changed, since it is sent from another thread
        session.listeners.append(self._follow)

    @property
    def names(self) -> list[str]:
        return [ask.name for ask in self.by_phone.values() if ask.state is RequestState.ASKING]

    def add(self, phone: str, name: str) -> None:
        """A phone that asks again only changes its name. The players are told how many ask, but never a name."""
        before = len(self.names)
        self.note(phone, name)
        if (count := len(self.names)) > before:
            self._tell(
                plural(
                    "{count} guest asks for a seat: see the menu.",
                    "{count} guests ask for a seat: see the menu.",
                    count,
                )
            )

    def note(self, phone: str, name: str) -> None:
        """As `add`, but the players are not told."""
        if not name.strip():
            raise Refused(phrase("type a name first"))
        others = [ask.name for mark, ask in self.by_phone.items() if mark != phone and ask.state is RequestState.ASKING]
        seated = now.present if (now := self._session.tonight) else ()
        name = guest_names.meant(name, [*others, *(now.names_used if now else ())])
        standing.check_name(name, ())
        if any(standing.same_name(name, other) for other in (*others, *seated)):
            raise Refused(phrase("someone here is called {name} already: choose another name", name=name))
        if len(others) >= MOST_ASKING:
            raise Refused(phrase("too many are asking for a seat: try again later"))
        answered = [mark for mark, ask in self.by_phone.items() if ask.state is not RequestState.ASKING]
        for mark in (*answered[:-REMEMBERED], phone):
            self.withdraw(mark)
        self.by_phone = self.by_phone | {phone: SeatRequest(name)}

    def withdraw(self, phone: str) -> None:
        self.by_phone = {mark: ask for mark, ask in self.by_phone.items() if mark != phone}

    def decline(self, name: str) -> None:
        self._answer(name, SeatRequest(name, RequestState.DECLINED))

    def _follow(self, change: Change) -> None:
        """Whoever is seated under a name that was asked for is that guest, however the seat was given."""
        match change.input:
            case Begin(opening):
                self.by_phone = {mark: ask for mark, ask in self.by_phone.items() if ask.state is RequestState.ASKING}
                for name in opening.players:
                    self._answer(name, SeatRequest(name, RequestState.GRANTED))
            case Join(name) | Rename(_, name):
                self._answer(name, SeatRequest(name, RequestState.GRANTED))

    def _answer(self, name: str, now: SeatRequest) -> None:
        self.by_phone = {
            mark: now if ask.state is RequestState.ASKING and standing.same_name(ask.name, name) else ask
            for mark, ask in self.by_phone.items()
        }
