"""Events, doubts and reports, put into whole sentences in the table's language. No code reads them again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from games import blackjack, cards, events, settle, standing, thirty_one
from games.actions import CALLS, face, kind_name
from games.catalogue import GAMES
from games.events import Event, Mended, PotStays, Said, Why, WhyNot, Won
from games.game import Game
from games.night import Night
from games.standing import Standing
from games.words import Blank, Coins, Language, Phrase, Text, listed, phrase, plural, term
from potboy.inbox import CameraState
from potboy.store import ledger, log
from potboy.store.ledger import Ledger
from vision.reading import Doubt, Reading, WatchState

MOST_SPOKEN = 9  # payments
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
POTS = {
    "pot": term("pot", "pot"),
    "bone": term("pot", "bone"),
    "tricks": term("pot", "tricks"),
    "three": term("pot", "three"),
    "king": term("pot", "king"),
    "play": term("pot", "play"),
    "triolet": term("pot", "triolet"),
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
}
_ASKED = {
    "in": phrase("{player} joins when this round ends."),
    "out": phrase("{player} sits out when this round ends."),
    "gone": phrase("{player} leaves when this round ends."),
    "watching": _SEATED["watching"],
}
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


def _filled(blank: Phrase, **values: Blank) -> Phrase:
    return replace(blank, values=values)


def doubt(reading: Reading) -> Text:
    """What stands in the way of acting on a reading, or ""."""
    request, of_cards = reading.request, reading.request.kind == "cards"
    if reading.doubt is None:
        return "" if reading.values else phrase("No card is in view.") if of_cards else phrase("No die is in view.")
    blank = (_CARDS if of_cards else _DICE)[reading.doubt]
    return _filled(blank, kind=kind_name(request.kind), seen=len(reading.values), count=request.count)


def cause(error: BaseException) -> Text:
    """What an error says, still to be translated if it can be."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else str(error)


def pieces(values: Iterable[int | str], die: str = "") -> Phrase:
    """A throw, or cards, as a dealer would call them."""
    return listed(cards.spoken(value) if isinstance(value, str) else face(die, value) for value in values)


def due(payer: str, payee: str, coins: int) -> Phrase:
    return phrase("{payer} pays {payee} {coins}.", payer=payer, payee=payee, coins=Coins(coins))


def paid(payment: events.Payment) -> Phrase:
    return phrase(
        "{payer} has paid {payee} {coins}.", payer=payment.payer, payee=payment.payee, coins=Coins(payment.coins)
    )


def closing(closed: Standing) -> list[Phrase]:
    """The reckoning, as it is spoken."""
    best, payments = max(closed.purses.values()), settle.payments(standing.balances(closed, closed.purses))
    leaders = [name for name, coins in closed.purses.items() if coins == best and best > closed.buy_in]
    lines = [
        phrase("{player} does best, and is {coins} up.", player=name, coins=Coins(best - closed.buy_in))
        for name in leaders[:MOST_SPOKEN]
    ]
    lines += [due(*payment) for payment in payments[:MOST_SPOKEN]] or [phrase("Nobody owes anything.")]
    return lines + [phrase("The rest is on the screen.")] * (len(payments) > MOST_SPOKEN)


def _answer(event: Event) -> Phrase | None:
    match event:
        case events.Thrown(_, die, values):
            return pieces(values, die)
        case events.Laid(_, names):
            return pieces(names)
        case events.Called(_, call):
            return CALLS[call]
    return None


def _of_dice(event: Event) -> Phrase | None:
    match event:
        case events.CameEarly():
            return phrase("That throw came before the call.")
        case events.Tied(players, value):
            return phrase("{players} tie on {value}.", players=listed(players), value=value)
        case events.OrderSettled(players):
            return phrase("The order is {players}.", players=listed(players))
        case events.Totalled(player, low, high):
            return phrase("{player} has {total}.", player=player, total=blackjack.worth(low, high))
        case events.TookNothing(player):
            return phrase("Nothing for {player}.", player=player)
        case events.TookHalf(player, coins):
            return phrase("{player} takes half: {coins}.", player=player, coins=Coins(coins))
        case events.PaidIn(player, coins):
            return phrase("{player} pays in {coins}.", player=player, coins=Coins(coins))
        case events.StakedAgain():
            return phrase("Everyone stakes again.")
        case events.RoomStaked(player, coins, room):
            return phrase("{player} puts {coins} on the {room}.", player=player, coins=Coins(coins), room=room)
        case events.RoomCleared(player, coins, 2):
            return phrase("{player} takes {coins} from all but the 7.", player=player, coins=Coins(coins))
        case events.RoomCleared(player, coins, room):
            return phrase("{player} takes {coins} from the {room}.", player=player, coins=Coins(coins), room=room)
        case events.MenMoved(player, (), ()):
            return phrase("{player} cannot move.", player=player)
        case events.MenMoved(player, down, ()):
            return phrase("{player} plays down on {points}.", player=player, points=listed(down))
        case events.MenMoved(player, (), off):
            return phrase("{player} bears off from {points}.", player=player, points=listed(off))
        case events.MenMoved(player, down, off):
            return phrase(
                "{player} plays down on {down}, and bears off from {off}.",
                player=player,
                down=listed(down),
                off=listed(off),
            )
    return None


def _of_cards(event: Event) -> Phrase | None:
    match event:
        case events.TrumpsTurned(card):
            return _TRUMPS[cards.suit(card)]
        case events.TrickWon(player, _, _, tricks):
            return plural("{player} takes the trick.", "{player} takes {count} tricks.", tricks, player=player)
        case events.TrickTied():
            return phrase("A tie. The trick is set aside.")
        case events.Reneged(player, played, held):
            return phrase(
                "Renege! {player} played the {played} while holding the {held}.",
                player=player,
                played=cards.spoken(played),
                held=cards.spoken(held),
            )
        case events.Dealt(dealer):
            return phrase("{dealer} deals five more.", dealer=dealer)
        case events.AnotherHand():
            return phrase("Shuffle, and deal twelve each again.")
        case events.HonourDeclared(player):
            return phrase('{player}: "I have the honour."', player=player)
        case events.HonourScored(player, points):
            return phrase("{player} scores {points} for the honour.", player=player, points=points)
        case events.HandShown(player, total):
            return phrase("{player} has {total}.", player=player, total=thirty_one.worth(total))
    return None


def _of_results(event: Event) -> Phrase | None:
    match event:
        case Won(player, coins, why, number, card):
            return _filled(
                _WINS[why],
                player=player,
                coins=Coins(coins),
                count=number,
                card=card and cards.spoken(card),
                ranks=_THREES[number - 1] if why is Why.TRIOLET else "",
            )
        case PotStays(why_not, pot, players, number):
            return _filled(_STAYS[why_not], pot=POTS.get(pot, pot), players=players and listed(players), total=number)
        case events.PotMatched(player, coins):
            return phrase(
                "{player} loses the fifth trick and pays in {coins}. The pot stays.", player=player, coins=Coins(coins)
            )
        case events.RoundOver():
            return phrase("The round is over.")
    return None


def _of_the_night(event: Event) -> Phrase | None:
    match event:
        case events.NightOpened(players):
            return phrase("The night opens with {players}.", players=listed(players))
        case events.GameChosen(title, _, key):
            return phrase("The game is {game}.", game=GAMES[key].name if key in GAMES else title)
        case events.SeatAsked(player, state):
            return _filled(_ASKED[state], player=player)
        case events.Renamed(player, name) if player == name:
            return phrase("{player} has a new emblem.", player=player)
        case events.Renamed(player, name):
            return phrase("{player} is now {name}.", player=player, name=name)
        case events.Reordered(players):
            return phrase("The seats are now {players}.", players=listed(players))
        case events.Seated(player, state):
            return _filled(_SEATED[state], player=player)
        case events.DealPassed(player):
            return phrase("{player} begins the next round.", player=player)
        case events.RoundVoided():
            return phrase("The round is void.")
        case events.NightClosed(0):
            return phrase("The night is closed.")
        case events.NightClosed(shared):
            return phrase("The night is closed. The table shares {coins}.", coins=Coins(shared))
        case events.MendUndone():
            return phrase("The mend is taken back.")
    return None


@dataclass(frozen=True)
class Wording(Language):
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
                return " ".join([self.say(phrase("Put right.")), *self._mend_costs(event)])
        return self.say(_of_dice(event) or _of_cards(event) or _of_results(event) or _of_the_night(event) or "")

    def events(self, happened: Iterable[Event]) -> list[str]:
        return list(filter(None, map(self.event, happened)))

    def called(self, event: Event) -> str:
        """A throw or cards, as the dealer calls them out."""
        answer = _answer(event) if isinstance(event, events.Thrown | events.Laid) else None
        return self.sentence(answer) if answer else ""

    def deed(self, event: Event) -> str:
        """An input in a few words."""
        if isinstance(event, events.Thrown | events.Laid | events.Called):
            return self.say(phrase("{player}: {answer}", player=event.player, answer=_answer(event) or ""))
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
            case ledger.Early(what):
                line = phrase("{what} was thrown before the call.", what=self.deed(what))
            case ledger.Voided(result):
                line = phrase("A round of {game} was voided: {result}", game=result.game, result=self.result(result))
            case events.TakenBack(what):
                line = phrase("{what} was taken back.", what=self.deed(what))
            case events.MendUndone():
                line = phrase("A mend was made, and taken back.")
            case ledger.Lost(rows):
                line = plural(
                    "{count} entry of this night was lost when the journal was damaged.",
                    "{count} entries of this night were lost when the journal was damaged.",
                    rows,
                )
        return self.say(line)

    def reckoning(self, book: Ledger, games: Mapping[str, Game]) -> list[str]:
        owed = [due(*payment) for payment in book.payments] or [phrase("Nobody owes anything.")]
        purses = [phrase("{player} has {coins}.", player=name, coins=Coins(n)) for name, n in book.last.purses.items()]
        return [*map(self.say, owed), *self.footnotes(book), *map(self.say, purses), *self.history(book, games)]

    def footnotes(self, book: Ledger) -> list[str]:
        """What the payments take into account."""
        lines = []
        if pot := standing.total(book.last.pots):
            lines.append(phrase("That shares out the {coins} still in the pots.", coins=Coins(pot)))
        if buy_in := book.state.buy_in:
            lines.append(phrase("Each purse began with {coins}, which its owner takes back.", coins=Coins(buy_in)))
        return list(map(self.say, [*lines, *map(paid, book.handed)]))

    def history(self, book: Ledger, games: Mapping[str, Game]) -> list[str]:
        lines = []
        if book.last.reneges:
            lines.append(phrase("Caught reneging: {players}.", players=listed(book.last.reneges)))
        for number, result in enumerate(book.results, 1):
            title = games[result.game].name if result.game in games else result.game
            lines.append(
                phrase("Round {number}, {game}: {result}", number=number, game=title, result=self.result(result))
            )
        return [*map(self.say, lines), *map(self.correction, book.corrections)]

    def report(self, report: log.Report) -> str:
        """News of the journal."""
        match report:
            case log.NotSaving(why):
                line = phrase("{why}. Play goes on, and is saved as soon as it can be.", why=cause(why))
            case log.SavingAgain():
                line = phrase("The journal is saving again, and nothing was lost.")
            case log.NoBackup(why):
                line = phrase("No backup was made. {why}.", why=cause(why))
            case log.UsingSpare(why, spare):
                line = phrase("{why}. Tonight is saved in {file}.", why=cause(why), file=spare.name)
            case log.Recovered():
                return " ".join(map(self.say, self._recovered(report)))
        return self.say(line)

    def _recovered(self, report: log.Recovered) -> list[Phrase]:
        lines = [
            phrase("The journal was damaged, and is mended.")
            if report.kept_as
            else phrase("The journal was missing, and is restored.")
        ]
        for night, rows in report.lost.items():
            if night:
                lines.append(
                    plural(
                        "{count} entry of night {night} is missing.",
                        "{count} entries of night {night} are missing.",
                        rows,
                        night=night,
                    )
                )
            else:
                lines.append(plural("{count} test throw is missing.", "{count} test throws are missing.", rows))
        if not report.end_known and report.last:
            lines.append(
                phrase(
                    "Anything after this, in night {night}, is missing: {what}.",
                    night=report.last.night,
                    what=self.deed(report.last.step.deed),
                )
            )
        elif not report.end_known:
            lines.append(phrase("No night could be recovered."))
        elif not report.lost:
            lines.append(phrase("Nothing is missing."))
        if report.kept_as:
            lines.append(phrase("The old file is kept as {file}.", file=report.kept_as.name))
        return lines


ENGLISH = Wording()
