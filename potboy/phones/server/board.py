"""The table's page: the same scene and reckoning as the screen's."""

from functools import partial

from games.engine.coins import Direction
from games.engine.events import Crowned, MatchCalled, Payment
from games.rules.dreidel import DreidelBoard
from games.rules.dublets import DubletsBoard
from games.rules.gluckhaus import GluckhausBoard
from games.rules.tricks import TrickBoard
from potboy.phones.server.visit import render
from potboy.phones.state import State
from potboy.text import money_wording
from potboy.text.wording import SQUARE, Wording, paid
from potboy.views import seats

MOST = 30  # payments that the reckoning recalls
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
        return page(
            layout="reckoning",
            ranking=seats.reckoning(now, night.last, words),
            square=SQUARE[now.money],
            handed=[paid(Payment(*one)) for one in now.handed[-MOST:]],
        )
    scene = night.scene(words)
    aside = [name for name in now.present if name not in dict(scene.purses)]
    return page(
        layout=LAYOUTS.get(type(night.board), "hands"),
        scene=scene,
        aside=seats.guests(now, night.last.purses, aside, words),
        results=words.events(night.last.results),
        result_up=state.result_up,
        lately=list(filter(None, map(words.transcript, state.told))),
    )
