"""Everything that can be done at the table, apart from answering the game.

The buttons, the keeper's phone and scripts only gather a command's fields, so all three act and are refused alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, dataclass_transform

from games.engine import seating, standing
from games.engine.actions import (
    CHIPS,
    SLATE,
    Answer,
    Call,
    Choose,
    Close,
    Join,
    Open,
    Pay,
    Refused,
    Rename,
    Reorder,
    Seat,
    Void,
)
from games.engine.events import Event, Mended, Payment, TakenBack
from games.engine.night import Night
from games.engine.standing import Standing
from games.engine.words import Coins, Language, Text, phrase
from potboy.config import settings
from potboy.errors import UserError
from potboy.play import guest_names
from potboy.play.session import MENDABLE, Begin, Input, Mend, Undo
from potboy.play.table import Table
from potboy.text import coaching, wording
from potboy.text.wording import Wording


@dataclass_transform(frozen_default=True)
class Command:
    """Each subclass is a frozen dataclass, so a phone's can be sent from the server's process.

    `check`, `preview` and `act` each raise Refused, with the reason, if it cannot be done now. Only `act`
    changes anything. A command with a `query` is previewed under that heading, and waits for a yes.
    """

    query: ClassVar[Text] = ""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

    def as_input(self, table: Table) -> Input:
        """What the session is to take, and the journal to keep."""
        raise NotImplementedError

    def check(self, table: Table) -> tuple[Event, ...]:
        return table.session.try_out(self.as_input(table))

    def preview(self, table: Table, words: Wording) -> list[Text]:
        """What it would do, in the language of whoever asks."""
        return [*words.events(self.check(table))]

    def act(self, table: Table, version: int | None = None) -> tuple[Event, ...]:
        """`version` is the session's, as the sender last saw it. If play has gone on since, nothing is done."""
        return table.session.take(self.as_input(table), version).events


class SeatCommand(Command):
    """It needs only a standing, so it also serves for the seats of a night that has not begun."""

    def move(self, now: Standing, words: Language) -> Join | Seat | Rename | Reorder:
        raise NotImplementedError

    def as_input(self, table: Table) -> Input:
        return self.move(table.session.night.standing, table.words)


class SitDown(SeatCommand):
    """With no name it seats a stranger. Someone who was here earlier gets their purse back."""

    name: str | None = None

    def move(self, now: Standing, words: Language) -> Join:
        return guest_names.stranger(now, words) if self.name is None else guest_names.named(now, self.name)


class GrantSeat(Command):
    """To a guest who has asked from a phone: a new seat, or for a claim the one that they have."""

    name: str

    def as_input(self, table: Table) -> Input:
        if self.name not in table.requests.names:
            raise Refused(phrase("{name} is no longer asking", name=self.name))
        return SitDown(self.name).as_input(table)

    def check(self, table: Table) -> tuple[Event, ...]:
        return () if self.name in table.requests.claims else super().check(table)

    def act(self, table: Table, version: int | None = None) -> tuple[Event, ...]:
        if self.name not in table.requests.claims:
            return super().act(table, version)
        table.requests.grant(self.name)
        return ()


class FreeSeat(Command):
    """From the phone that owns it, so that another can claim it."""

    player: str

    def check(self, table: Table) -> tuple[Event, ...]:
        if self.player not in table.requests.owned:
            raise Refused(phrase("no phone has {player}'s seat", player=self.player))
        return ()

    def act(self, table: Table, version: int | None = None) -> tuple[Event, ...]:
        self.check(table)
        table.requests.free(self.player)
        return ()


class GetUp(SeatCommand):
    player: str
    for_good: bool = True  # or only to sit out

    def move(self, now: Standing, words: Language) -> Seat:
        return Seat(guest_names.meant(self.player, now.names_used), "gone" if self.for_good else "out")


class RenameSeat(SeatCommand):
    player: str
    name: str
    emblem: str = ""  # or the same as before
    ready_made: bool = False

    def move(self, now: Standing, words: Language) -> Rename:
        return Rename(self.player, guest_names.meant(self.name, now.names_used), self.emblem, self.ready_made)


class MoveSeat(SeatCommand):
    player: str
    place: int  # among those present, from 0. It wraps round

    def move(self, now: Standing, words: Language) -> Reorder:
        player = seating.known(now, self.player)
        others = [name for name in now.present if name != player]
        others.insert(self.place % (len(others) + 1), player)
        return Reorder(tuple(others))


class RecordPayment(Command):
    """With a `leaver`, the payments must still be all that the leaver has to settle."""

    payments: tuple[Payment, ...]
    leaver: str = ""

    def as_input(self, table: Table) -> Input:
        night = table.session.night
        if self.leaver:
            dues = standing.dues(night.standing, night.purses, seating.known(night.standing, self.leaver))
            if not dues or dues != self.payments:
                raise Refused(phrase("what is owed has changed: look again"))
        now, owed = night.standing, standing.balances(night.standing, night.purses)
        most = max(standing.MOST_COINS, *map(abs, owed.values()))
        if any(one.coins > most for one in self.payments):
            raise Refused(phrase("a payment is at most {most}", most=Coins(most)))
        meant = partial(guest_names.meant, known=now.names_used)
        return Pay(tuple(Payment(meant(one.payer), meant(one.payee), one.coins) for one in self.payments))


def between_rounds(table: Table) -> Standing:
    if not table.session.night.may_change_game:
        raise Refused(phrase("finish the round first, or void it"))
    return table.session.night.standing


class ChooseGame(Command):
    """Sets the game, its terms and who plays. Whatever is not given stays as it is, or as the settings have it.

    With an `opening` it begins a new night. In a night of chips, the house fills the seats that the game lacks.
    """

    game: str
    stake: int | None = None
    rules: Mapping[str, str] = field(default_factory=dict)
    players: tuple[str, ...] = ()
    opening: Open | None = None
    house: int | None = None  # seats
    knock_out: bool | None = None

    def choice(self, table: Table) -> Choose:
        now = standing.opened(guest_names.emblazoned(self.opening)) if self.opening else between_rounds(table)
        game = table.session.games.get(self.game)
        same, usual = self.game == now.game, table.settings.stake if self.opening else now.stake
        knock_out = (same and now.knock_out == "on") if self.knock_out is None else self.knock_out
        players = tuple(name for name in self.players if name not in now.house) or now.playing(self.game)
        lacking = game.seats[0] - len(players) if game and game.has_house and now.money == CHIPS else 0
        seated = len(set(now.players) & set(now.house)) if same and not self.players else 0
        return Choose(
            self.game,
            usual if self.stake is None else self.stake,
            {**(table.settings.house_rules(game, now) if game else {}), **self.rules},
            players,
            guest_names.house(now, max(lacking, seated) if self.house is None else self.house, table.words),
            knock_out,
        )

    def doubt(self, table: Table) -> Text:
        """A fault in the settings that may have cost this game a house rule. It is asked about before play."""
        playing = table.session.tonight.game if table.session.tonight and not self.opening else ""
        return "" if self.game == playing else table.settings.doubts.get(self.game, "")

    def as_input(self, table: Table) -> Input:
        return Begin(guest_names.emblazoned(self.opening), self.choice(table)) if self.opening else self.choice(table)

    def preview(self, table: Table, words: Wording) -> list[Text]:
        self.check(table)
        choice = self.choice(table)
        trial = Night.open(table.session.games, Open(choice.players, standing.MOST_COINS, money=CHIPS))
        trial.apply(choice)
        money = self.opening.money if self.opening else table.session.night.standing.money
        return [words.keeping(money).say(coaching.price(trial))]


class MendInput(Command):
    """As `Mend`, but it names the input by its origin, which stays the same while play goes on."""

    query = phrase("Mend it so?")
    origin: int
    answer: Answer | None = None
    insert: bool = False
    swap: bool = False

    def as_input(self, table: Table) -> Input:
        return Mend(table.session.inputs_ago(self.origin), self.answer, self.insert, self.swap)

    def preview(self, table: Table, words: Wording) -> list[Text]:
        (outcome,) = self.check(table)
        assert isinstance(outcome, Mended)
        closed = [phrase("The night is closed, and people may have settled up already.")]
        return [
            words.mended(outcome),
            *(closed if table.session.night.standing.closed else ()),
            *words.mend_preview(outcome),
        ]


class TakeBack(Command):
    def as_input(self, table: Table) -> Input:
        return Undo()

    def preview(self, table: Table, words: Wording) -> list[Text]:
        (undone,) = self.check(table)
        for step in (row.step for row in table.session.recent(MENDABLE) if isinstance(undone, TakenBack)):
            if not (isinstance(step.action, Call) and step.player in table.session.night.standing.house):
                return [words.deed(step.deed)]
        return [words.deed(undone.what) if isinstance(undone, TakenBack) else phrase("The last mend")]


class VoidRound(Command):
    query = phrase("Void the round?")

    def as_input(self, table: Table) -> Input:
        return Void()

    def preview(self, table: Table, words: Wording) -> list[Text]:
        self.check(table)
        if table.session.night.in_round:
            return [phrase("Purses, pots and the deal go back to the start of this round.")]
        return [phrase("Purses, pots and the deal go back to the start of the round just finished.")]


class CloseNight(Command):
    query = phrase("Close the night?")

    def as_input(self, table: Table) -> Input:
        return Close()

    def preview(self, table: Table, words: Wording) -> list[Text]:
        self.check(table)
        if table.session.night.standing.money != SLATE:
            return [phrase("Whatever is in the pots is shared out.")]
        return [phrase("Whatever is in the pots is shared out, and the table says who pays whom.")]


class ChangeSettings(Command):
    """It takes effect at once, even if the file cannot be saved."""

    changes: Mapping[str, Any]

    def check(self, table: Table) -> tuple[Event, ...]:
        settings.changed(table.settings, self.changes)
        return ()

    def act(self, table: Table, version: int | None = None) -> tuple[Event, ...]:
        table.settings, table.unsaved = settings.changed(table.settings, self.changes), ""
        for listener in table.settings_listeners:
            listener(self.changes.keys())
        try:
            if table.settings_file and self.changes:
                settings.save(table.settings_file, self.changes)
        except UserError as error:
            table.unsaved = phrase("That holds only until the table is switched off. {why}.", why=wording.cause(error))
            table.tell(table.unsaved)
        return ()
