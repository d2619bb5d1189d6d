"""The check that any game must pass. The caller supplies the chance."""

from collections import Counter
from random import Random

from games.engine import standing
from games.engine.actions import CALLS, SIDES, Answer, Call, Cards, Choose, Open, Refused, Roll
from games.engine.events import Transfer
from games.engine.game import Game
from games.engine.night import Night, Step
from games.engine.player import random_answer
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.round import GameFault

LONGEST_ROUND = 5000  # inputs


def illegal_answers(question: Question) -> list[Answer]:
    wrong: list[Answer] = [Roll(()), Roll((0,)), Cards(()), Cards(("1X",))]
    wrong += [Call(call) for call in CALLS if not (isinstance(question, Choice) and call in question.labels)]
    if isinstance(question, Throw):
        wrong += [Roll((SIDES[question.die] + 1,) * question.count), Roll((1,) * (question.count + 1))]
    if isinstance(question, Lay):
        gone = [card for card in question.seen if card not in question.holding]
        wrong += [Cards((card, *question.unseen[: question.count - 1])) for card in gone[:1]]
    return wrong


def state(night: Night) -> object:
    return night.last, night.standing, night.question, len(night.steps)


def accounted_for(before: Step, after: Step) -> bool:
    """Whether a step's transfers explain every coin that it moved."""
    held = Counter(standing.accounts(before.purses, before.pots))
    for event in after.events:
        if isinstance(event, Transfer):
            held[event.source] -= event.coins
            held[event.target] += event.coins
    return held == Counter(standing.accounts(after.purses, after.pots))


def check(game: Game, chance: Random, rounds: int) -> None:
    """Plays at random. Raises GameFault if coins are lost, an illegal input is taken, or a replay differs."""
    players = tuple(f"Seat {seat + 1}" for seat in range(chance.randint(*game.seats)))
    rules = {name: chance.choice(values) for name, values in game.house_rules.items()}
    opening = Open(players, chance.choice([0, 20]))
    night, twin = Night.open({game.key: game}, opening), Night.open({game.key: game}, opening)
    night.apply(Choose(game.key, chance.randint(1, 5), rules))
    while night.standing.rounds < rounds:
        question, before = night.question, state(night)
        if question is None:
            raise GameFault(night.waiting)
        if len(night.steps) > LONGEST_ROUND * (night.standing.rounds + 1):
            raise GameFault.of(game.title, f"a round outlasts {LONGEST_ROUND} inputs")
        wrong = chance.choice(illegal_answers(question))
        try:
            night.apply(wrong)
        except Refused as refusal:
            if not str(refusal) or state(night) != before:
                raise GameFault.of(game.title, f"refusing {wrong} changed the game") from None
        else:
            raise GameFault.of(game.title, f"it accepted {wrong}")
        if not accounted_for(night.last, night.apply(random_answer(question, chance))):
            raise GameFault.of(game.title, "coins appeared or vanished")
    for step in night.steps[1:]:
        if twin.apply(step.action) != step:
            raise GameFault.of(game.title, "the same inputs gave a different result")
