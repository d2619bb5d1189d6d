"""The table's page, worked out from a view for its templates."""

from dataclasses import dataclass

from display.art.emblems import Emblem
from games.engine import standing
from games.engine.actions import Seat
from games.engine.board import Place
from games.engine.events import Won
from games.engine.words import Text
from games.rules.blackjack import BlackJackBoard
from games.rules.dreidel import DreidelBoard
from games.rules.dublets import DubletsBoard
from games.rules.gluckhaus import GluckhausBoard
from games.rules.tricks import TrickBoard
from potboy.phones.server.words import WORDS
from potboy.phones.view import Ask, Outcome, Shelf, Tonight, View
from potboy.play import guest_names
from potboy.store.ledger import Ledger
from potboy.text import wording
from potboy.text.wording import Wording

LAYOUTS = {DreidelBoard: "dreidel", GluckhausBoard: "house", DubletsBoard: "points", TrickBoard: "tricks"}
RANKED = 30  # purses in a reckoning


@dataclass(frozen=True)
class Player:
    name: str
    emblem: Emblem
    coins: int
    place: Place
    turn: bool = False
    winner: bool = False
    away: bool = False


@dataclass(frozen=True)
class Scene:
    tonight: Tonight
    title: Text
    layout: str
    players: list[Player]
    pots: dict[str, int]
    piles: list[tuple[Text, int]]  # where a game has several pots that are not on its board
    results: list[str]
    prompt: Text
    lately: list[str]
    unranked: int = 0
    payments: tuple[tuple[str, str, int], ...] = ()


def _turn(tonight: Tonight) -> str:
    return tonight.question.player if tonight.question and not tonight.last.results else ""


def _players(tonight: Tonight) -> list[Player]:
    now, board, emblems = tonight.standing, tonight.board, guest_names.emblems(tonight.standing)
    winners = {event.player for event in tonight.last.results if isinstance(event, Won)}
    focus = board.focus if isinstance(board, BlackJackBoard) and tonight.in_round else ""
    return [
        Player(
            name,
            emblems[name],
            tonight.last.purses[name],
            board.places.get(name, Place()) if now.seats[name] == "in" else Place(note=WORDS[now.seats[name]]),
            turn=name == (focus or _turn(tonight)),
            winner=name in winners,
            away=now.seats[name] != "in",
        )
        for name in now.present
    ]


def _reckoning(tonight: Tonight) -> Scene:
    ranked = sorted(tonight.last.purses.items(), key=lambda purse: -purse[1])
    emblems = guest_names.emblems(tonight.standing, dict(ranked[:RANKED]))
    best = ranked[0][1] if ranked[0][1] > tonight.standing.buy_in else None
    players = [Player(name, emblems[name], coins, Place(), winner=coins == best) for name, coins in ranked[:RANKED]]
    payments = tuple(Ledger(tonight.last, tonight.standing).payments)
    return Scene(tonight, WORDS["reckoning"], "reckoning", players, {}, [], [], "", [], len(ranked[RANKED:]), payments)


def scene(view: View, shelf: Shelf, words: Wording) -> Scene | None:
    tonight = view.tonight
    if tonight is None:
        return None
    if tonight.standing.closed:
        return _reckoning(tonight)
    key, layout = tonight.standing.game, LAYOUTS.get(type(tonight.board), "hands")
    pots = tonight.last.pots.get(key, {})
    prompt = tonight.question.prompt if tonight.question else words.sentence(tonight.waiting)
    return Scene(
        tonight,
        shelf.games[key].name if key in shelf.games else key,
        layout,
        _players(tonight),
        pots,
        [(wording.POTS.get(name, name), coins) for name, coins in pots.items() if len(pots) > 1 and layout != "house"],
        words.events(tonight.last.results),
        "" if tonight.last.results else prompt,
        list(filter(None, map(words.transcript, view.told))),
    )


@dataclass(frozen=True)
class Own:
    """How one phone's guest stands. `state` names the words for it, and is empty before they have asked."""

    state: str = ""
    name: str = ""
    coins: int | None = None
    emblem: Emblem | None = None


def own_seat(view: View, mark: str) -> Own:
    ask = view.asks.get(mark)
    if ask is None:
        return Own()
    if ask.outcome is Outcome.GRANTED:
        return _seat(view.tonight, ask) if view.tonight and not view.tonight.standing.closed else Own(name=ask.name)
    return Own("asked" if ask.outcome is Outcome.ASKING else "declined", ask.name)


def _seat(tonight: Tonight, ask: Ask) -> Own:
    """The seat is looked for afresh, since it may have been renamed, or its giving undone."""
    now = tonight.standing
    if any(standing.same_name(ask.name, one.player) and not isinstance(one, Seat) for one in now.asked):
        return Own("promised", ask.name)
    for name in reversed(now.seats):
        if any(standing.same_name(ask.name, known) for known in (name, *now.formerly.get(name, ()))):
            state = "you_left" if now.seats[name] == "gone" else "your_turn" if _turn(tonight) == name else "seated"
            return Own(state, name, tonight.last.purses[name], guest_names.emblems(now).get(name))
    return Own(name=ask.name)
