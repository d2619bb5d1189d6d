"""Events, doubts and reports, put into whole sentences in the table's language. No code reads them again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from games.engine import cards, events, standing
from games.engine.actions import CALLS, CHIPS, COINS, SLATE, face, kind_name
from games.engine.coins import Direction
from games.engine.events import Event, Mended, PotStays, Said, Why, WhyNot, Won
from games.engine.game import Game
from games.engine.night import Night
from games.engine.standing import Standing
from games.engine.words import Blank, Coins, Language, Phrase, Text, listed, phrase, plural
from games.rules import blackjack, thirty_one
from games.rules.catalogue import GAMES
from potboy.camera.orders import CameraState
from potboy.store import ledger, reports
from potboy.store.ledger import Ledger
from potboy.store.losses import Loss
from potboy.text import money_wording
from potboy.text.money_wording import POTS
from vision.reading import Doubt, Reading, WatchState

MOST_SPOKEN = 9  # payments
SQUARE = {
    SLATE: phrase("Nobody owes anything."),
    COINS: phrase("The coins have changed hands already. There is nothing to settle."),
    CHIPS: phrase("That was just for fun. There is nothing to settle."),
}
_DICE = {
    Doubt.UNCLEAR: phrase("The die is hard to read."),
    Doubt.UNREAD: phrase("Something landed that will not read."),
    Doubt.MAYBE_PIECE: phrase("Something else may be a die."),
    Doubt.COCKED: phrase("The die is cocked."),
    Doubt.CUT_OFF: phrase("The die is partly out of view."),
    Doubt.WRONG_KIND: phrase("That is not a {kind}."),
    Doubt.CROWDED: phrase("Too many dice are in view."),
    Doubt.TOO_DIM: phrase("Nothing shows, but the picture is dark."),
    Doubt.HELD: phrase("A hand may be holding the die."),
    Doubt.TIPPED: phrase("The die turned over where it lay."),
    Doubt.UNMOVED: phrase("One die hardly moved."),
    Doubt.SAME_AGAIN: phrase("This may be the last throw, moved."),
    Doubt.TOO_FEW: phrase("Only {seen} of the {count} dice came to rest in view."),
    Doubt.TOO_MANY: phrase("{seen} dice were thrown, not {count}."),
    Doubt.TOO_SMALL: phrase("It is too small in the picture: lower the camera."),
}
_CARDS = _DICE | {
    Doubt.UNCLEAR: phrase("A card is hard to read."),
    Doubt.UNREAD: phrase("A card will not read."),
    Doubt.MAYBE_PIECE: phrase("Something else may be a card."),
    Doubt.CUT_OFF: phrase("A card is partly out of view."),
    Doubt.CROWDED: phrase("Too many cards are in view."),
    Doubt.TOO_FEW: phrase("Only {seen} of {count} cards can be seen."),
}
_WINS = {
    Why.TOTAL: phrase("{player} wins {coins} with {count}."),
    Why.ELDER_HAND: phrase("{player} wins {coins} with {count}, as the elder hand."),
    Why.THIRTY_ONE: phrase("{player} wins {coins} with 31, second stakes included."),
    Why.ELDER_THIRTY_ONE: phrase("{player} wins {coins} with 31, as the elder hand, second stakes included."),
    Why.OTHERS_OUT: phrase("{player} wins {coins} as all the others are out."),
    Why.OTHERS_OUT_AND_THIRTY_ONE: phrase("{player} wins {coins} as all the others are out, second stakes included."),
    Why.MOST_THROWS: plural(
        "{player} wins {coins} with 21 in {count} throw.", "{player} wins {coins} with 21 in {count} throws.", 0
    ),
    Why.BONE: phrase("{player} takes the bone, {coins}, with the {card}."),
    Why.GIMEL: phrase("{player} wins {coins} with gimel."),
    Why.WHOLE_HOUSE: phrase("{player} wins {coins}, the whole house, with 12."),
    Why.BORNE_OFF: phrase("{player} wins {coins}, first to bear off."),
    Why.MOST_TRICKS: plural(
        "{player} wins {coins} with {count} trick.", "{player} wins {coins} with {count} tricks.", 0
    ),
    Why.THREE_TRICKS: phrase("{player} wins {coins} with three tricks."),
    Why.FOURTH_TRICK_LOST: phrase("{player} loses the fourth trick, but wins {coins}."),
    Why.ALL_TRICKS: phrase("{player} wins {coins} with all five tricks."),
    Why.POINTS: plural("{player} wins {coins} with {count} point.", "{player} wins {coins} with {count} points.", 0),
    Why.CARD_TAKEN: phrase("{player} wins {coins} with the {card}."),
    Why.KING_OF_TRUMPS: phrase("{player} wins {coins} with the king of trumps."),
    Why.TRIOLET: phrase("{player} wins {coins} with three {ranks}."),
}
_THREES = (
    phrase("aces"),
    phrase("twos"),
    phrase("threes"),
    phrase("fours"),
    phrase("fives"),
    phrase("sixes"),
    phrase("sevens"),
    phrase("eights"),
    phrase("nines"),
    phrase("tens"),
    phrase("jacks"),
    phrase("queens"),
    phrase("kings"),
)
_STAYS = {
    WhyNot.ALL_BUST: phrase("Everyone is bust. The pot rolls over."),
    WhyNot.DRAW: phrase("{players} draw on {total}. The pot rolls over."),
    WhyNot.NO_THREE_TRICKS: phrase("Nobody took three tricks. The pot stays."),
    WhyNot.PRIZE_UNWON: phrase("Nobody wins the {pot} pot, and it stays."),
    WhyNot.PILE_UNWON: phrase("The {pot} pile stays."),
}
_TRUMPS = {
    "S": phrase("Spades are trumps."),
    "H": phrase("Hearts are trumps."),
    "D": phrase("Diamonds are trumps."),
    "C": phrase("Clubs are trumps."),
}
_SEATED = {
    "in": phrase("{player} joins the table."),
    "out": phrase("{player} sits out."),
    "gone": phrase("{player} leaves the table."),
    "watching": phrase("{player} watches until there is a place."),
    "broke": phrase("{player} is out of chips."),
    "beaten": phrase("{player} is knocked out."),
}
_ASKED = {
    "in": phrase("{player} joins when this round ends."),
    "out": phrase("{player} sits out when this round ends."),
    "gone": phrase("{player} leaves when this round ends."),
    "watching": _SEATED["watching"],
}
_PLAIN: dict[type[Event], Phrase] = {  # each blank is the event's field of that name
    events.CameEarly: phrase("That throw came before the call."),
    events.Tied: phrase("{players} tie on {value}."),
    events.OrderSettled: phrase("The order is {players}."),
    events.TookNothing: phrase("Nothing for {player}."),
    events.TookHalf: phrase("{player} takes half: {coins}."),
    events.PaidIn: phrase("{player} pays in {coins}."),
    events.StakedAgain: phrase("Everyone stakes again."),
    events.RoomStaked: phrase("{player} puts {coins} on the {room}."),
    events.RoomCleared: phrase("{player} takes {coins} from the {room}."),
    events.TrickTied: phrase("A tie. The trick is set aside."),
    events.Dealt: phrase("{dealer} deals five more."),
    events.AnotherHand: phrase("Shuffle, and deal twelve each again."),
    events.HonourBidden: phrase('Whoever holds the ace of trumps says "I have the honour."'),
    events.OwnedOut: phrase("{player} is out."),
    events.PlaysOn: phrase("{player} plays on."),
    events.HonourDeclared: phrase('{player}: "I have the honour."'),
    events.HonourScored: phrase("{player} scores {points} for the honour."),
    events.PotMatched: phrase("{player} loses the fifth trick and pays in {coins}. The pot stays."),
    events.RoundOver: phrase("The round is over."),
    events.NightOpened: phrase("The night opens with {players}."),
    events.Renamed: phrase("{player} is now {name}."),
    events.Reordered: phrase("The seats are now {players}."),
    events.DealPassed: phrase("{player} begins the next round."),
    events.RoundVoided: phrase("The round is void."),
    events.PutBack: phrase("An undo or a mend."),
    events.MendUndone: phrase("The mend is taken back."),
}
_BLANKS: dict[str, Callable[[Any], Blank]] = {"coins": Coins, "players": listed}
CAMERA: dict[WatchState | CameraState, Phrase] = {
    CameraState.STARTING: phrase("Starting"),
    CameraState.FOCUSING: phrase("Focusing"),
    CameraState.ABSENT: phrase("No camera"),
    CameraState.ENDED: phrase("Film ended"),
    WatchState.READY: phrase("Ready"),
    WatchState.MOVING: phrase("Moving"),
    WatchState.READ: phrase("Read"),
    WatchState.CLUTTERED: phrase("Clear the tray"),
    WatchState.DARK: phrase("Too dark"),
}


def doubt(reading: Reading) -> Text:
    """What stands in the way of acting on a reading, or ""."""
    request, of_cards = reading.request, reading.request.kind == "cards"
    if reading.doubt is None:
        return "" if reading.values else phrase("No card is in view.") if of_cards else phrase("No die is in view.")
    if not reading.values and len(suits := {one.suit for one in reading.detections} - {""}) == 1:
        return phrase("A court of {suit} has not been taught.", suit=cards.SUITS[suits.pop()])
    blank = (_CARDS if of_cards else _DICE)[reading.doubt]
    return blank.filled(kind=kind_name(request.kind), seen=len(reading.values), count=request.count)


def cause(error: BaseException) -> Text:
    """What an error says, still to be translated if it can be."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else str(error)


def pieces(values: Iterable[int | str], die: str = "") -> Phrase:
    """A throw, or cards, as a dealer would call them."""
    return listed(cards.spoken(value) if isinstance(value, str) else face(die, value) for value in values)


def game_name(games: Mapping[str, Game], key: str) -> Text:
    """A house game may have been removed since it was played."""
    return games[key].name if key in games else key


def due(payer: str, payee: str, coins: int) -> Phrase:
    return phrase("{payer} pays {payee} {coins}.", payer=payer, payee=payee, coins=Coins(coins))


def paid(payment: events.Payment) -> Phrase:
    return phrase(
        "{payer} has paid {payee} {coins}.", payer=payment.payer, payee=payment.payee, coins=Coins(payment.coins)
    )


def crowned(players: Sequence[str]) -> Phrase:
    return plural("{players} is the champion!", "{players} are the champions!", len(players), players=listed(players))


def closing(closed: Standing) -> list[Phrase]:
    """The reckoning, as it is spoken."""
    best, payments = max(closed.purses.values()), standing.settling(closed, closed.purses)
    leaders = [name for name, coins in closed.purses.items() if coins == best and best > closed.buy_in]
    lines = [
        phrase("{player} does best, and is {coins} up.", player=name, coins=Coins(best - closed.buy_in))
        for name in leaders[:MOST_SPOKEN]
    ]
    lines += [due(*payment) for payment in payments[:MOST_SPOKEN]] or [SQUARE[closed.money]]
    return [*lines, phrase("The rest is on the screen.")] if len(payments) > MOST_SPOKEN else lines


def _answer(event: Event) -> Phrase | None:
    match event:
        case events.Thrown(_, die, values):
            return pieces(values, die)
        case events.Laid(_, names):
            return pieces(names)
        case events.Called(_, call):
            return CALLS[call]
    return None


def _sentence(event: Event) -> Phrase | None:
    match event:
        case events.Totalled(player, low, high):
            return phrase("{player} has {total}.", player=player, total=blackjack.worth(low, high))
        case events.HandShown(player, total):
            return phrase("{player} has {total}.", player=player, total=thirty_one.worth(total))
        case events.RoomCleared(player, coins, 2):
            return phrase("{player} takes {coins} from all but the 7.", player=player, coins=Coins(coins))
        case events.MenMoved(player, (), ()):
            return phrase("{player} cannot move.", player=player)
        case events.MenMoved(player, down, ()):
            return phrase("{player} plays down on {points}.", player=player, points=listed(down))
        case events.MenMoved(player, (), off):
            return phrase("{player} bears off from {points}.", player=player, points=listed(off))
        case events.MenMoved(player, down, off):
            both = phrase("{player} plays down on {down}, and bears off from {off}.")
            return both.filled(player=player, down=listed(down), off=listed(off))
        case events.TrumpsTurned(card):
            return _TRUMPS[cards.suit(card)]
        case events.TrickWon(player, _, _, tricks):
            return plural("{player} takes the trick.", "{player} takes {count} tricks.", tricks, player=player)
        case events.Reneged(player, played, held):
            renege = phrase("Renege! {player} played the {played} while holding the {held}.")
            return renege.filled(player=player, played=cards.spoken(played), held=cards.spoken(held))
        case Won(player, coins, why, number, card):
            ranks, spoken = _THREES[number - 1] if why is Why.TRIOLET else "", card and cards.spoken(card)
            return _WINS[why].filled(player=player, coins=Coins(coins), count=number, card=spoken, ranks=ranks)
        case PotStays(why_not, pot, players, number):
            return _STAYS[why_not].filled(pot=POTS.get(pot, pot), players=players and listed(players), total=number)
        case events.GameChosen(title, _, key):
            return phrase("The game is {game}.", game=GAMES[key].name if key in GAMES else title)
        case events.SeatAsked(player, state):
            return _ASKED[state].filled(player=player)
        case events.Seated(player, state):
            return _SEATED[state].filled(player=player)
        case events.Renamed(player, name) if player == name:
            return phrase("{player} has a new emblem.", player=player)
        case events.Crowned(players):
            return crowned(players)
        case events.MatchCalled(players, final):
            return (phrase("The final: {players}.") if final else phrase("To the table: {players}.")).filled(
                players=listed(players)
            )
        case events.Remark(player, words):
            return phrase("{player}: “{words}”", player=player, words=words)
        case events.NightClosed(0):
            return phrase("The night is closed.")
        case events.NightClosed(shared):
            return phrase("The night is closed. The table shares {coins}.", coins=Coins(shared))
    if isinstance(event, Direction):
        return money_wording.direction(event)
    if plain := _PLAIN.get(type(event)):
        return plain.filled(**{name: _BLANKS.get(name, str)(value) for name, value in vars(event).items()})
    return None


@dataclass(frozen=True)
class Wording(Language):
    def keeping(self, money: str) -> "Wording":
        """For a night whose money is kept in this way."""
        return self if self.chips == (money == CHIPS) else replace(self, chips=money == CHIPS)

    def event(self, event: Event) -> str:
        """What the table says of an event. Some, such as a transfer or the answer itself, are only shown."""
        match event:
            case Said(text):
                return self.in_coin(text)
            case events.TakenBack(what):
                return self.say(phrase("Taken back: {what}.", what=self.deed(what)))
            case events.Paid(payments):
                return " ".join(self.say(paid(payment)) for payment in payments)
            case Mended():
                return " ".join([self.say(phrase("Put right.")), self.mended(event), *self._mend_costs(event)])
        return self.say(_sentence(event) or "")

    def events(self, happened: Iterable[Event]) -> list[str]:
        return list(filter(None, map(self.event, happened)))

    def called(self, event: Event) -> str:
        """A throw or cards, as the dealer calls them out."""
        answer = _answer(event) if isinstance(event, events.Thrown | events.Laid) else None
        return self.sentence(answer) if answer else ""

    def deed(self, event: Event) -> str:
        """An input in a few words."""
        if isinstance(event, events.Thrown | events.Laid | events.Called):
            owner = event.hand if isinstance(event, events.Thrown) and event.hand else event.player
            return self.say(phrase("{player}: {answer}", player=owner, answer=_answer(event) or ""))
        return self.event(event).rstrip(".")

    def transcript(self, happened: Iterable[Event]) -> str:
        """An input and all that came of it, on one line."""
        return " ".join(
            filter(None, (self.deed(event) + "." if _answer(event) else self.event(event) for event in happened))
        )

    def farewells(self, night: Night) -> list[str]:
        """How those who left with the last input settle up."""
        now = night.standing
        left = (one.player for one in night.last.events if isinstance(one, events.Seated))
        dues = (one for name in left if now.seats[name] == "gone" for one in standing.dues(now, night.purses, name))
        return [self.say(due(one.payer, one.payee, one.coins)) for one in dues]

    def mended(self, mend: Mended) -> str:
        """What is changed, and how."""
        match list(map(self.deed, mend.was)), list(map(self.deed, mend.now)):
            case [one, other], _:
                return self.say(phrase("{one} changes places with {other}.", one=one, other=other))
            case [was], [now]:
                return self.say(phrase("“{was}” becomes “{now}”.", was=was, now=now))
            case [was], _:
                return self.say(phrase("“{was}” is struck out.", was=was))
            case _, now:
                return self.say(phrase("“{now}” is added.", now=tuple(now)))

    def _mend_costs(self, mend: Mended) -> list[str]:
        costs = [
            plural(
                "{count} later input no longer fitted.", "{count} later inputs no longer fitted.", len(mend.dropped)
            ),
            plural(
                "{count} round was left with no ending, and is void.",
                "{count} rounds were left with no ending, and are void.",
                mend.voided,
            ),
        ]
        return [self.say(cost) for cost in costs if cost.values["count"]]

    def mend_preview(self, mend: Mended) -> list[str]:
        """What is lost comes first, where it cannot be missed."""
        lines = []
        if mend.voided:
            lines.append(
                plural(
                    "{count} round is left with no ending, and will be void.",
                    "{count} rounds are left with no ending, and will be void.",
                    mend.voided,
                )
            )
        if mend.dropped:
            lines.append(
                plural(
                    "{count} later input no longer fits, and will be dropped.",
                    "{count} later inputs no longer fit, and will be dropped.",
                    len(mend.dropped),
                )
            )
        moved = [
            phrase("{player}: {before} becomes {after}.", player=purse.player, before=purse.before, after=purse.after)
            for purse in mend.purses
            if purse.before != purse.after
        ]
        same = [purse.player for purse in mend.purses if purse.before == purse.after]
        lines += moved or [phrase("No purse changes.")]
        if moved and same:
            lines.append(phrase("No change for {players}.", players=listed(same)))
        lines += [phrase("Dropped: {what}.", what=self.deed(event)) for event in mend.dropped]
        return list(map(self.say, lines))

    def result(self, result: ledger.Result) -> str:
        return " ".join(self.events(result.events))

    def correction(self, correction: ledger.Correction) -> str:
        match correction:
            case ledger.Corrected(was, now):
                line = phrase("{was} was corrected to {now}.", was=self.deed(was), now=self.deed(now))
            case ledger.Added(what):
                line = phrase("{what} was added afterwards.", what=self.deed(what))
            case ledger.Early(what):
                line = phrase("{what} was thrown before the call.", what=self.deed(what))
            case ledger.Voided(result):
                line = phrase("A round of {game} was voided: {result}", game=result.game, result=self.result(result))
            case events.TakenBack(what):
                line = phrase("{what} was taken back.", what=self.deed(what))
            case events.MendUndone():
                line = phrase("A mend was made, and taken back.")
            case Loss():
                return self.report(correction)
            case ledger.Lost(rows):
                line = plural(
                    "{count} entry of this night was lost when the journal was damaged.",
                    "{count} entries of this night were lost when the journal was damaged.",
                    rows,
                )
        return self.say(line)

    def reckoning(self, book: Ledger, games: Mapping[str, Game]) -> list[str]:
        words = self.keeping(book.state.money)
        owed = [due(*payment) for payment in book.payments] or [SQUARE[book.state.money]]
        purses = [phrase("{player} has {coins}.", player=name, coins=Coins(n)) for name, n in book.last.purses.items()]
        return [*map(words.say, owed), *words.footnotes(book), *map(words.say, purses), *words.history(book, games)]

    def footnotes(self, book: Ledger) -> list[str]:
        """What the payments take into account, or what should be on the table, or who won."""
        now, lines = book.state, list[Text]()
        if now.champions:
            lines.append(crowned(sorted({*now.champions})))
        if now.money == COINS:
            pots = standing.accounts({}, book.last.pots).items()
            lines += [money_wording.lying(pot, n, now.game) for pot, n in pots if n and isinstance(pot, events.Pot)]
        if now.money == SLATE and (left := standing.total(book.last.pots)):
            lines.append(phrase("That shares out the {coins} still in the pots.", coins=Coins(left)))
        if now.money == SLATE and now.buy_in:
            lines.append(phrase("Each purse began with {coins}, which its owner takes back.", coins=Coins(now.buy_in)))
        return list(map(self.say, [*lines, *map(paid, book.handed)]))

    def history(self, book: Ledger, games: Mapping[str, Game]) -> list[str]:
        lines = []
        if book.last.reneges:
            lines.append(phrase("Caught reneging: {players}.", players=listed(book.last.reneges)))
        for number, result in enumerate(book.results, 1):
            title = game_name(games, result.game)
            lines.append(
                phrase("Round {number}, {game}: {result}", number=number, game=title, result=self.result(result))
            )
        return [*map(self.say, lines), *map(self.correction, book.corrections)]

    def report(self, report: reports.Report) -> str:
        """News of the journal."""
        match report:
            case reports.NotSaving(why):
                line = phrase("{why}. Play goes on, and is saved as soon as it can be.", why=cause(why))
            case reports.SavingAgain():
                line = phrase("The journal is saving again, and nothing was lost.")
            case reports.NoBackup(why):
                line = phrase("No backup was made. {why}.", why=cause(why))
            case reports.UsingSpare(why, spare):
                line = phrase("{why}. Tonight is saved in {file}.", why=cause(why), file=spare.name)
            case reports.ReadRound(found):
                damaged = phrase(
                    "The journal is damaged, and was read from all that is sound. `potboy doctor` mends it."
                )
                return " ".join(map(self.say, [damaged, *self._extent(found)]))
            case reports.Recovered(None):
                return " ".join(
                    map(self.say, [phrase("The journal was missing, and is restored."), *self._extent(report)])
                )
            case reports.Recovered(Path(name=name)):
                mended, kept = (
                    phrase("The journal was damaged, and is mended."),
                    phrase("The old file is kept as {file}.", file=name),
                )
                return " ".join(map(self.say, [mended, *self._extent(report), kept]))
            case Loss():
                return " ".join(self.loss(report, MOST_SPOKEN))
        return self.say(line)

    def _extent(self, found: reports.Recovered) -> list[Phrase]:
        lines = (
            [plural("{count} entry is missing.", "{count} entries are missing.", found.missing)]
            if found.missing
            else []
        )
        if not found.last:
            lines.append(phrase("No night could be recovered."))
        elif not found.end_known:
            unknown = phrase("Anything after this, in night {night}, is missing: {what}.")
            lines.append(unknown.filled(night=found.last.night, what=self.deed(found.last.deed)))
        return lines or [phrase("Nothing is missing.")]

    def loss(self, loss: Loss, most: int | None = None) -> list[str]:
        """Where a night went back to, and what had come after that, in order."""
        if loss.last:
            back = phrase("Night {night} went back to “{what}”.", night=loss.night, what=self.deed(loss.last))
        else:
            back = phrase("Night {night} lost its beginning.", night=loss.night)
        later = [
            phrase("Then: {what}.", what=self.deed(one)) if one else phrase("Then an entry that is missing.")
            for one in loss.later[:most]
        ]
        if rest := len(loss.later) - len(later):
            later.append(plural("And {count} more.", "And {count} more.", rest))
        return list(map(self.say, [back, *later]))


ENGLISH = Wording()
