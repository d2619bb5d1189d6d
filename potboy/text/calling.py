"""What the voice says of an input. It is a dealer's patter: shorter than the screen, and always with who is next."""

from collections.abc import Iterator, Sequence

from display.audio.mixer import Line
from games.engine import events
from games.engine.actions import CALLS, kind_name
from games.engine.coins import Direction
from games.engine.events import Event, Why, WhyNot
from games.engine.night import Night
from games.engine.question import Choice, Lay, Throw
from games.engine.words import Coins, Text, listed, phrase, plural
from games.rules import blackjack
from potboy.text.wording import Wording

LASTING = Direction | events.Reneged | events.Crowned | events.Seated | events.MatchCalled
SUMS = events.Totalled | events.HandShown | events.RoomStaked | events.RoomCleared  # they stand for the pieces
GLOATS = (phrase("The house thanks you."), phrase("It is all in the wrist."), phrase("Again? You are due a win."))
SIGHS = (phrase("Well played."), phrase("There go my wages."), phrase("I shall have that back."))


def _hand_begun(begun: events.HandBegun, night: Night) -> Iterator[Text]:
    deed = night.last.deed
    if (finished := getattr(deed, "hand", "") or night.last.player) in begun.leaders[-1:]:
        yield phrase("Level.") if begun.leaders[1:] else phrase("{player} leads.", player=finished)
    needed = min(21, begun.to_beat + 1)
    if not begun.to_beat:
        yield phrase("{player} to play.", player=begun.player)
    elif begun.player in night.standing.house:
        yield phrase("{player} needs {total}.", player=begun.player, total=needed)
    else:
        yield phrase("{player}, you need {total}.", player=begun.player, total=needed)


def _said(event: Event, night: Night, words: Wording, brief: bool) -> Iterator[Text]:
    match event:
        case events.Thrown() | events.Laid():
            hand = isinstance(event, events.Laid) and len(event.cards) > 1
            yield (
                ""
                if hand or (brief and any(isinstance(one, SUMS) for one in night.last.events))
                else words.called(event)
            )
        case events.HandBegun():
            yield from _hand_begun(event, night)
        case events.Remark():
            yield event.words
        case events.PotStays(WhyNot.DRAW):
            yield phrase("A draw. The pot stays.")
        case _ if not brief:
            yield words.event(event)
        case events.Totalled(_, low, high):
            yield words.sentence(blackjack.worth(low, high))
        case events.RoomStaked(_, _, room):
            yield phrase("{room}: pay in.", room=room)
        case events.RoomCleared(_, coins, room):
            yield phrase("{room}: take {coins}.", room=room, coins=coins)
        case events.MenMoved(_, down, off):
            yield "" if down or off else phrase("No move.")
        case events.OrderSettled() | events.TookNothing() | events.CameEarly():
            pass
        case _:
            yield words.event(event)


def _wins(wins: Sequence[events.Won]) -> Iterator[Text]:
    """The screen has the reasons. These must be over before the next round is under way."""
    if len(wins) == 1:
        line = phrase("{player} takes the bone.") if wins[0].why is Why.BONE else phrase("{player} wins {coins}.")
        yield line.filled(player=wins[0].player, coins=Coins(wins[0].coins))
    elif wins:
        first, *rest = [
            (name, sum(one.coins for one in wins if one.player == name))
            for name in dict.fromkeys(one.player for one in wins)
        ]
        yield phrase("{player} wins {coins}.", player=first[0], coins=first[1])
        yield from (phrase("{player}, {coins}.", player=name, coins=coins) for name, coins in rest)


def lines(happened: Sequence[Event], night: Night, words: Wording, brief: bool) -> list[Line]:
    """For an answer to the game. A card that ends a round goes unsaid, so that the result is not kept waiting."""
    results, wins = night.last.results, [event for event in happened if isinstance(event, events.Won)]
    said: list[Line] = []
    for event in happened:
        if wins and event is wins[0]:
            said += (Line(words.say(text), lasting=True) for text in _wins(wins))
        elif not (
            event in wins
            or (wins and isinstance(event, events.PotStays))
            or (results and isinstance(event, events.Laid | events.TrickWon))
        ):
            lasting, house = event in results or isinstance(event, LASTING), isinstance(event, events.Remark)
            said += (Line(words.say(text), lasting, house) for text in _said(event, night, words, brief) if text)
    now, own = night.standing, set(night.standing.house)
    if wins and results and own & set(now.players) and now.rounds % 2:  # it would be a bore after every round
        said.append(Line(words.say((GLOATS if wins[-1].player in own else SIGHS)[now.rounds // 2 % 3]), house=True))
    return said


def prompt(night: Night) -> Text | None:
    """Who is next, in as few words as will do. None if it takes the whole prompt."""
    question, last = night.question, night.last
    if question is None or not last.player or (last.results and not isinstance(question, Throw)):
        return None
    player, name = question.player, phrase("{player}.", player=question.player)
    if isinstance(question, Throw):
        thrown = next((step for step in reversed(night.steps) if step.die), last)
        if player in night.standing.house:
            return "" if question.hand else phrase("For {player}.", player=player)
        if thrown.die != question.die and not question.hand:
            return phrase("{player}, the {die}.", player=player, die=kind_name(question.die))
        return "" if question.hand and thrown.player == player else name
    if isinstance(question, Lay):
        if question.dealt:
            return name if isinstance(last.deed, events.Laid) and not (last.may_sweep or night.standing.house) else None
        won = any(isinstance(event, events.TrickWon) and event.player == player for event in last.events)
        show = plural("{player}, show {count}.", "{player}, show {count}.", question.count, player=player)
        return "" if won else name if question.count == 1 else show
    assert isinstance(question, Choice)
    if player in night.standing.house:
        return ""
    if any(isinstance(event, events.Totalled) for event in last.events):
        first = not any(step.player == player and not step.die for step in night.steps[-3:])
        return (
            phrase("{calls}?", calls=listed(map(CALLS.__getitem__, question.labels), "or"))
            if first or len(question.labels) > 2
            else ""
        )
    return (
        None
        if question.by_a_lead
        else ""
        if last.player == player and not last.die and "show" in question.labels
        else name
    )
