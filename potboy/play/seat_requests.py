"""Which phone owns which seat, and who is asking. Only the keeper or the table's buttons say yes.

It is all noted in the journal, with the night. A phone goes by a hash of its cookie, so a backup gives none away.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from games.engine import seating, standing
from games.engine.actions import Answer, Join, Refused, Rename
from games.engine.standing import Standing
from games.engine.words import Text, phrase, plural
from potboy.play import guest_names
from potboy.play.session import Begin, Change, Session

MOST_ASKING = 20  # guests at once
REMEMBERED = 60  # phones that neither ask nor have a seat at the table
NOTE = "phones"


class RequestState(Enum):
    NONE = auto()
    ASKING = auto()  # for a seat
    CLAIMING = auto()  # to be the one who has a seat already
    DECLINED = auto()


@dataclass(frozen=True)
class GuestPhone:
    seat: str = ""  # that it owns, by the first name that its player had tonight
    state: RequestState = RequestState.NONE
    name: str = ""  # that it asked as

    @property
    def waiting(self) -> bool:
        return self.state in (RequestState.ASKING, RequestState.CLAIMING)


def called_now(now: Standing | None, name: str) -> str:
    """Whoever has had this name tonight, or is to sit down under it when the round ends. "" if there is nobody."""
    if now is None or not name:
        return ""
    if name in now.seats or any(one.player == name for one in now.asked):
        return name
    return next((present for present, earlier in now.formerly.items() if name in earlier), "")


class SeatRequests:
    def __init__(self, session: Session, tell: Callable[[Text], object]) -> None:
        self._session, self._tell = session, tell
        noted = session.journal.note(NOTE) or {"night": None, "phones": {}}
        self._night: int | None = noted["night"]
        self._phones = {
            mark: GuestPhone(seat, RequestState[state], name) for mark, (seat, state, name) in noted["phones"].items()
        }
        session.listeners.append(self._follow)

    @property
    def by_phone(self) -> Mapping[str, GuestPhone]:
        """Oldest first. It is replaced and never changed, since it is sent from another thread."""
        return self._phones if self._night == self._session.number else {}

    @property
    def _now(self) -> Standing | None:
        return self._session.night.standing if self._session.has_night else None

    @property
    def names(self) -> list[str]:
        return [phone.name for phone in self.by_phone.values() if phone.waiting]

    @property
    def claims(self) -> list[str]:
        return [phone.name for phone in self.by_phone.values() if phone.state is RequestState.CLAIMING]

    @property
    def owned(self) -> dict[str, str]:
        """Each phone's mark, by its player's present name."""
        return {name: mark for mark, phone in self.by_phone.items() if (name := called_now(self._now, phone.seat))}

    def add(self, mark: str, name: str, claim: bool = False) -> None:
        """A phone that asks again only changes its name. The players are told how many ask, but never a name."""
        before = len(self.names)
        self.note(mark, name, claim)
        if (count := len(self.names)) > before:
            line = plural(
                "{count} guest asks for a seat: see the menu.", "{count} guests ask for a seat: see the menu.", count
            )
            self._tell(line)

    def note(self, mark: str, name: str, claim: bool = False) -> None:
        """As `add`, but the players are not told. Only a `claim` may name a leaver who is not this phone's own."""
        if not name.strip():
            raise Refused(phrase("type a name first"))
        now, phone = self._session.tonight, self.by_phone.get(mark, GuestPhone())
        others = [one.name for other, one in self.by_phone.items() if other != mark and one.waiting]
        name = guest_names.meant(name, [*others, *(now.names_used if now else ())])
        standing.check_name(name, ())
        if any(standing.same_name(name, other) for other in others):
            raise Refused(phrase("someone here is called {name} already: choose another name", name=name))
        if len(others) >= MOST_ASKING:
            raise Refused(phrase("too many are asking for a seat: try again later"))
        name, state = self._asking(now, mark, name, claim) if now else (name, RequestState.ASKING)
        self._keep(
            {other: one for other, one in self.by_phone.items() if other != mark}
            | {mark: GuestPhone(phone.seat, state, name)}
        )

    def _asking(self, now: Standing, mark: str, name: str, claim: bool) -> tuple[str, RequestState]:
        """Refuses whatever could never be granted."""
        owned = self.owned
        own = next((player for player, owner in owned.items() if owner == mark), "")
        used = next((one for one in now.names_used if standing.same_name(one, name)), "")
        if own and now.seats.get(own) not in ("gone", "out"):
            raise Refused(phrase("this phone has a seat already, as {name}", name=own))
        if own and used == own:
            seating.moved(now, Join(own), self._session.night.game)
        elif used:
            if (
                used in (*owned, *now.house)
                or called_now(now, used) != used
                or (now.seats.get(used) == "gone" and not claim)
            ):
                raise Refused(phrase("someone has had the name {name} tonight: choose another", name=used))
            return used, RequestState.CLAIMING
        return used or name, RequestState.ASKING

    def withdraw(self, mark: str) -> None:
        self._change(lambda other, phone: GuestPhone(phone.seat) if other == mark else phone)

    def decline(self, name: str) -> None:
        self._change(
            lambda _, one: replace(one, state=RequestState.DECLINED) if one.waiting and one.name == name else one
        )

    def grant(self, name: str) -> None:
        """The seat of this name goes to the phone that asked under it."""
        now = self._now
        seat = now.formerly.get(name, [name])[0] if now else name
        self._change(lambda _, one: GuestPhone(seat) if one.waiting and standing.same_name(one.name, name) else one)

    def free(self, player: str) -> None:
        owner = self.owned.get(player)
        self._change(lambda mark, phone: GuestPhone() if mark == owner else phone)

    def forget_all(self) -> None:
        self._keep({})

    def _follow(self, change: Change) -> None:
        """Whoever is seated under a name that was asked for is that guest, however the seat was given."""
        given = change.input
        if isinstance(given, Begin):
            self._keep(
                {
                    mark: GuestPhone("", one.state, one.name)
                    for mark, one in self._phones.items()
                    if one.state is RequestState.ASKING
                }
            )
        if isinstance(given, Answer) or not self.by_phone:
            return
        now = self._now
        self._change(lambda _, one: one if called_now(now, one.seat) else replace(one, seat=""))  # after an undo
        self._change(
            lambda _, one: (
                GuestPhone(one.seat)
                if one.state is RequestState.CLAIMING and called_now(now, one.name) != one.name
                else one
            )
        )
        seated = (
            given.opening.players if isinstance(given, Begin) else [given.player] if isinstance(given, Join) else []
        )
        for name in [given.name] if isinstance(given, Rename) else seated:
            asker = (
                mark
                for mark, one in self.by_phone.items()
                if one.state is RequestState.ASKING and standing.same_name(one.name, name)
            )
            if (mark := next(asker, None)) and self.owned.get(name, mark) == mark:
                self.grant(name)

    def _change(self, changed: Callable[[str, GuestPhone], GuestPhone]) -> None:
        self._keep({mark: changed(mark, phone) for mark, phone in self.by_phone.items()})

    def _keep(self, phones: dict[str, GuestPhone]) -> None:
        now = self._now
        here = now.present if now else ()
        idle = [mark for mark, one in phones.items() if not one.waiting and called_now(now, one.seat) not in here]
        phones = {mark: one for mark, one in phones.items() if one != GuestPhone() and mark not in idle[:-REMEMBERED]}
        if phones or self._phones:
            rows = {mark: (one.seat, one.state.name, one.name) for mark, one in phones.items()}
            self._session.journal.set_note(NOTE, {"night": self._session.number, "phones": rows})
        self._phones, self._night = phones, self._session.number
