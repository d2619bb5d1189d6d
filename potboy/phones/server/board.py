"""The table's page: the same scene and reckoning as the screen's, and how one phone's guest stands."""

from dataclasses import dataclass
from functools import partial

from display.art.emblems import Emblem
from games.engine import standing
from games.engine.actions import Seat
from games.engine.coins import Direction
from games.engine.events import Crowned, MatchCalled
from games.rules.dreidel import DreidelBoard
from games.rules.dublets import DubletsBoard
from games.rules.gluckhaus import GluckhausBoard
from games.rules.tricks import TrickBoard
from potboy.phones.server.visit import render
from potboy.phones.state import State
from potboy.play import guest_names
from potboy.play.seat_requests import RequestState
from potboy.text import money_wording
from potboy.text.wording import SQUARE, Wording
from potboy.views import seats
from potboy.views.table import TableView

LAYOUTS = {DreidelBoard: "dreidel", GluckhausBoard: "house", DubletsBoard: "points", TrickBoard: "tricks"}


def html(state: State, words: Wording) -> str:
    night = state.night
    if night is None:
        return render("board", words, night=None)
    now = night.standing
    last = state.told[0] if state.told else night.last.events
    moves = words.events(event for event in last if isinstance(event, Direction | Crowned | MatchCalled))
    page = partial(render, "board", words, night=night, moves=moves, money=money_wording.NAMES[now.money])
    if now.closed:
        return page(layout="reckoning", ranking=seats.reckoning(now, night.last, words), square=SQUARE[now.money])
    scene = night.scene(words)
    aside = [name for name in now.present if name not in dict(scene.purses)]
    return page(
        layout=LAYOUTS.get(type(night.board), "hands"),
        scene=scene,
        aside=seats.guests(now, night.last.purses, aside, words),
        results=words.events(night.last.results),
        lately=list(filter(None, map(words.transcript, state.told))),
    )


@dataclass(frozen=True)
class Own:
    """How one phone's guest stands. `state` names the words for it, and is empty before they have asked."""

    state: str = ""
    name: str = ""
    coins: int | None = None
    emblem: Emblem | None = None


def own_seat(state: State, mark: str) -> Own:
    request = state.requests.get(mark)
    if request is None:
        return Own()
    if request.state is RequestState.GRANTED:
        return _seat(state.tonight, request.name) if state.tonight else Own(name=request.name)
    return Own("asked" if request.state is RequestState.ASKING else "declined", request.name)


def _seat(tonight: TableView, asked_as: str) -> Own:
    """The seat is looked for afresh, since it may have been renamed, or taken back by an undo."""
    now = tonight.standing
    if any(standing.same_name(asked_as, one.player) and not isinstance(one, Seat) for one in now.asked):
        return Own("promised", asked_as)
    for name in reversed(now.seats):
        if any(standing.same_name(asked_as, known) for known in (name, *now.formerly.get(name, ()))):
            seated = "your_turn" if tonight.turn == name else "seated"
            state = {"gone": "you_left", "broke": "broke", "beaten": "beaten"}.get(now.seats[name], seated)
            return Own(state, name, tonight.last.purses[name], guest_names.emblems(now).get(name))
    return Own(name=asked_as)
