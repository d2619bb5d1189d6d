"""What a learner is told: how a round begins, what to do at each step, and why a trick or a throw went as it did."""

from dataclasses import replace

from games.engine import cards, events
from games.engine.actions import CALLS, COINS
from games.engine.events import Event, TrickWhy
from games.engine.night import Night
from games.engine.words import Coins, Text, phrase
from games.rules.tricks import TrickBoard


def price(night: Night) -> Text:
    return phrase("{coins} each to play.", coins=Coins(night.price)) if night.price else ""


def opening(night: Night) -> list[Text]:
    """For a round that is about to begin."""
    if night.game is None or night.question is None:
        return []
    book = night.game.book
    dealer = phrase("{dealer} deals.", dealer=night.standing.dealer) if book.has_dealer else ""
    wait = phrase("Stake when the table says.") if night.standing.money == COINS and night.price else ""
    return list(filter(None, (dealer, book.deal, price(night), wait)))


def is_on(mode: str, night: Night, result: bool) -> bool:
    """With `result`, the round in question is the one that has just ended."""
    standing = night.standing.before if result and night.standing.before else night.standing
    return mode == "always" or (mode == "first" and replace(night.standing, learnt=standing.learnt).learners)


def advice(night: Night) -> Text:
    """On the open call, from the house's own reckoning."""
    advice = night.advice()
    return phrase("The house would {call}.", call=CALLS[advice.call]) if advice.call else advice.why


def reason(night: Night) -> Text:
    """For what the last answer led to, where that needs explaining."""
    return next(filter(None, (_reason(event, night) for event in night.last.events)), "")


def _low_won(card: str, night: Night) -> bool:
    """Whether a number card beat a greater one of its own suit."""
    numbers = cards.RANKS[1:10]
    greater = numbers[numbers.index(cards.rank(card)) + 1 :] if cards.rank(card) in numbers else ()
    played = {item for place in night.board.places.values() for item in place.items}
    return any(rank + cards.suit(card) in played for rank in greater)


def _of_trick(won: events.TrickWon, night: Night) -> Text:
    card, board = cards.spoken(won.card), night.board
    ranking = board.ranking if isinstance(board, TrickBoard) else ()
    if won.why is TrickWhy.FIRST_TRICK:
        return phrase("A tied last trick goes to whoever took the first.")
    if won.why is TrickWhy.HIGHEST_RANK:
        return phrase("The {card} is the highest card.", card=card)
    if won.card == "AH" and ranking:
        return phrase("The ace of hearts is always a high trump.")
    if won.why is TrickWhy.ONLY_TRUMP:
        return phrase("The {card} is a trump.", card=card)
    if won.card not in ranking[:1] and _low_won(won.card, night):
        return phrase("The {card} wins, as low is best in black.", card=card)
    if won.why is TrickWhy.HIGHEST_TRUMP:
        return phrase("The {card} is the best trump here.", card=card)
    return phrase("The {card} is best of the suit led.", card=card)


def _reason(event: Event, night: Night) -> Text:
    match event:
        case events.TrickWon():
            return _of_trick(event, night)
        case events.TrickTied():
            return phrase("Whoever wins the next trick takes this too.")
        case events.RoomStaked(_, _, 7):
            return phrase("The 7 always costs. Only a 12 empties it.")
        case events.RoomCleared(_, _, 2):
            return phrase("A 2 takes everything but the 7.")
        case events.MenMoved(_, down, off) if len(down + off) > 2:
            return phrase("A double moves a man for every pip.")
        case events.MenMoved(_, (), ()):
            return phrase("A die with nothing to move is lost.")
        case events.StakedAgain():
            return phrase("The pot must hold two stakes at least.")
    return ""
