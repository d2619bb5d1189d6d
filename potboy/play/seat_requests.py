"""Guests who have asked for a seat. A seat may cost a stake, so only the keeper or the table's buttons give one."""

from collections.abc import Callable

from display.art.emblems import Emblem
from games.engine import standing
from games.engine.actions import Choose, Join, Open, Refused, Rename
from games.engine.words import Text, phrase, plural
from potboy.phones import limits
from potboy.phones.view import Ask, Outcome
from potboy.play import guest_names
from potboy.play.session import Begin, Change, Session

REMEMBERED = 200  # phones whose asking has been answered


class Asks:
    def __init__(self, session: Session, tell: Callable[[Text], object]) -> None:
        self._session, self._tell = session, tell
        self.by_phone: dict[str, Ask] = {}  # replaced and never changed, since it is sent from another thread

    @property
    def names(self) -> list[str]:
        return [ask.name for ask in self.by_phone.values() if ask.outcome is Outcome.ASKING]

    @property
    def night_open(self) -> bool:
        return self._session.has_night and not self._session.night.standing.closed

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
        name = " ".join(name.split())
        if not any(letter.isprintable() and not letter.isspace() for letter in name):
            raise Refused(phrase("type a name first"))
        standing.opened(Open((name,)))  # refuses whatever is no name
        others = [ask.name for mark, ask in self.by_phone.items() if mark != phone and ask.outcome is Outcome.ASKING]
        seated = self._session.night.standing.present if self.night_open else ()
        if any(standing.same_name(name, other) for other in (*others, *seated)):
            raise Refused(phrase("someone here is called {name} already: choose another name", name=name))
        if len(others) >= limits.ASKING:
            raise Refused(phrase("too many are asking for a seat: try again later"))
        answered = [mark for mark, ask in self.by_phone.items() if ask.outcome is not Outcome.ASKING]
        for mark in (*answered[:-REMEMBERED], phone):
            self.withdraw(mark)
        self.by_phone = self.by_phone | {phone: Ask(name)}

    def returns(self, name: str) -> bool:
        """Whether a seat would give back the purse of someone who has left."""
        return any(standing.same_name(name, other) for other in self._session.night.standing.seats)

    def withdraw(self, phone: str) -> None:
        self.by_phone = {mark: ask for mark, ask in self.by_phone.items() if mark != phone}

    def grant(self, name: str) -> None:
        if name not in self.names:
            raise Refused(phrase("{name} is no longer asking", name=name))
        self.seat(name)

    def seat(self, name: str) -> None:
        """With an emblem that nobody here has, unless they had one earlier tonight."""
        emblem = Emblem.of(name, guest_names.emblems(self._session.night.standing).values())
        self._session.take(Join(name) if self.returns(name) else Join(name, f"{emblem.colour} {emblem.charge}"))

    def begin(self, choice: Choose) -> None:
        """A new night, for all who are asking."""
        if self.night_open:
            raise Refused(phrase("the night is already open"))
        self._session.take(Begin(Open(tuple(self.names)), choice))

    def decline(self, name: str) -> None:
        self._answer(name, Ask(name, Outcome.DECLINED))

    def follow(self, change: Change) -> None:
        """Whoever is seated under a name that was asked for is that guest, by whichever hand it was done."""
        match change.input:
            case Begin(opening):
                self.by_phone = {mark: ask for mark, ask in self.by_phone.items() if ask.outcome is Outcome.ASKING}
                for name in opening.players:
                    self._answer(name, Ask(name, Outcome.GRANTED))
            case Join(name) | Rename(_, name):
                self._answer(name, Ask(name, Outcome.GRANTED))

    def _answer(self, name: str, now: Ask) -> None:
        self.by_phone = {
            mark: now if ask.outcome is Outcome.ASKING and standing.same_name(ask.name, name) else ask
            for mark, ask in self.by_phone.items()
        }
