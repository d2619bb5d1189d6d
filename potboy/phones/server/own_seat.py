"""The top of a guest's page: whose turn it is, the stake, their own purse, and what they must do."""

from dataclasses import dataclass, replace

from display.art.emblems import Emblem
from games.engine import standing
from games.engine.events import Payment
from games.engine.question import Choice
from games.engine.standing import Standing
from games.engine.words import Coins, Text, phrase
from potboy.phones.state import State
from potboy.play import guest_names
from potboy.text import wording
from potboy.text.wording import Wording
from potboy.views import seats

OFFERED = 5  # leavers who may be claimed, the latest
_STATES = {
    "in": phrase("You are at the table, {name}."),
    "watching": phrase("You watch until there is a place, {name}."),
    "out": phrase("You are sitting out, {name}."),
    "gone": phrase("You have left the table, {name}."),
    "broke": phrase("You are out of chips, {name}."),
    "beaten": phrase("You are out of the knock-out, {name}."),
}


@dataclass(frozen=True)
class OwnSeat:
    table: tuple[Text, ...] = ()  # whose turn it is, and the stake
    name: str = ""
    coins: int | None = None
    emblem: Emblem | None = None
    lines: tuple[Text, ...] = ()
    my_turn: bool = False
    calls: tuple[tuple[str, Text], ...] = ()
    may_ask: bool = True
    free: tuple[str, ...] = ()  # seats that no phone owns


def of(state: State, mark: str, words: Wording) -> OwnSeat:
    night, name = state.night, state.owned.get(mark, "")
    if night is None:
        return OwnSeat()
    now, question = night.standing, None if state.result_up else night.question
    turn = phrase("Turn: {player}", player=question.player) if question else phrase("Between rounds")
    own = OwnSeat(() if now.closed else (turn, phrase("Stake: {coins}", coins=Coins(now.stake))), name)
    if not name:
        unowned = [*now.present, *seats.unsettled(now, night.last.purses)[-OFFERED:]] if not now.closed else []
        return replace(own, free=tuple(one for one in unowned if one not in (*state.owned.values(), *now.house)))
    if name not in now.seats or (
        now.seats[name] != "in" and any(one.player == name for one in now.asked if now.seats[name] in ("gone", "out"))
    ):
        return replace(own, lines=(phrase("You have a seat when this round ends, {name}.", name=name),), may_ask=False)
    seat = now.seats[name]
    own = replace(own, coins=night.last.purses[name], emblem=guest_names.emblems(now, [name])[name])
    if now.closed or seat == "gone":
        return replace(
            own,
            lines=(
                _STATES["gone"].filled(name=name) if seat == "gone" else name,
                *_settling(now, night.last.purses, name),
            ),
        )
    if question and question.player == name:
        calls = tuple(question.labels.items()) if isinstance(question, Choice) else ()
        lines = phrase("It is your turn, {name}.", name=name), *(() if calls else (night.prompt(words),))
        return replace(own, lines=lines, my_turn=True, calls=calls, may_ask=False)
    return replace(own, lines=(_STATES[seat].filled(name=name),), may_ask=seat == "out")


def _settling(now: Standing, purses: dict[str, int], name: str) -> list[Text]:
    owed = standing.settling(now, purses) if now.closed else [due[1:] for due in standing.all_dues(now, purses)]
    dues: list[Text] = [wording.due(*due) for due in owed if name in due[:2]]
    paid = [wording.paid(Payment(*one)) for one in now.handed if name in one[:2]]
    return [*paid, *(dues or [phrase("You are square.")])]
