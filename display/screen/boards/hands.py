"""Black Jack and One and Thirty: the hand in play is large, and everyone's totals are beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect

from display.art import boards as board_art
from display.art import tavern
from display.art.palette import BLACK, EDGE, FADED, GOLD, GROUND, INK, PAPER, WINE
from display.page import Piece, Scene
from display.screen import money, pieces, seats
from display.screen.canvas import EM, LINE, Canvas, centred, columns, fit, rows, split
from games.engine.board import FACE_DOWN, Place
from games.engine.events import Called, Laid, Thrown, Totalled
from games.engine.words import Text, phrase, term
from games.rules import thirty_one as thirty
from games.rules.blackjack import BlackJackBoard, totals

CHIT = 46


@dataclass(frozen=True)
class _Hand:
    items: tuple[Piece, ...] = ()
    total: int | None = None
    over: bool = False
    remark: Text = ""


def _chit(canvas: Canvas, area: Rect, hand: _Hand, die: str) -> None:
    """A hand in little: its total, which is struck out if it is over, or else the most that is known of it."""
    place = centred(area, area.width - 2, min(area.height - 4, 54))
    if hand.total is None:
        piece = hand.items[-1]
        pieces.draw(canvas, centred(area, *pieces.size(piece, min(area.height - 1, area.width))), piece, die)
        return
    canvas.plate(place, WINE if hand.over else PAPER, EDGE, 1)
    canvas.text(
        str(hand.total), place.inflate(-4, 0), INK if hand.over else BLACK, "centerx", max(EM, place.height - 8)
    )
    if hand.over:
        canvas.art(board_art.stroke(), place)


def _backs(canvas: Canvas, area: Rect, hand: _Hand) -> None:
    """Cards that are all face down, fanned, and ticked once their player has stuck."""
    width, height = pieces.size(FACE_DOWN, min(area.height - 4, 66, area.width))
    step = min(width + 2, (area.width - width) / max(1, len(hand.items) - 1))
    last = Rect(area.right - width, area.centery - height // 2, width, height)
    for behind in reversed(range(len(hand.items))):
        pieces.draw(canvas, last.move(-round(behind * step), 0), FACE_DOWN)
    if hand.remark:
        canvas.art(tavern.tick(), centred(last, width + 2, width + 2))


def _best(hands: Sequence[_Hand]) -> _Hand:
    return max(hands, key=lambda hand: (not hand.over, hand.total or 0))


def _bench(
    canvas: Canvas, area: Rect, scene: Scene, hands: dict[str, list[_Hand]], active: str, die: str, least: int
) -> Rect:
    """Lists the players, and returns the stage, which when upright is at `least` so high."""
    if canvas.narrow:
        stage, bench = split(area, top=max(least, area.height - len(scene.purses) * 62))
    else:
        bench, stage = split(area, left=area.width * 46 // 100 if canvas.roomy else 310)
    for line, name in seats.bench(canvas, [bench], scene, active, list(scene.board.places)):
        own = [hand for hand in hands.get(name, []) if hand.items]
        tiled = any(hand.total is None and hand.items[-1] != FACE_DOWN and not die for hand in own)
        wide = (tiled and line.height <= pieces.STANDING) or (line.height >= seats.TWO_LINES and line.width > 250)
        own = own if line.width >= seats.LIST else [_best(own)] if own else []
        chits = (62 if wide else CHIT) * max(1, len(own))
        spare = seats.seat(canvas, line, scene, name, name == active, max(chits, line.width - 270))
        dice, right = split(spare, left=-chits)
        if len(own) == 1 and set(own[0].items) == {FACE_DOWN}:
            _backs(canvas, spare, own[0])
            continue
        for cell, hand in zip(columns(right, len(own)), own, strict=True):
            _chit(canvas, cell, hand, die)
        if len(own) == 1 and dice.width > 100:
            items, dice = own[0].items[: -1 if own[0].total is None else None], dice.inflate(-8, -2)
            if pieces.fits(canvas, dice, items):
                pieces.row(canvas, dice, items, die, align="right", tallest=66)
    return stage.inflate(-12, -2).move(0 if canvas.narrow else 4, 0)


def _total(canvas: Canvas, area: Rect, hand: _Hand) -> None:
    """On a medal, over its remark if there is room for both."""
    if area.height > 120 and hand.remark:
        area, line = split(area, top=-LINE)
        canvas.text(canvas.language.say(hand.remark), line, INK, "centerx")
    medal = fit(area)
    canvas.art(tavern.medal(WINE if hand.over else GROUND), medal)
    face = centred(medal, medal.width * 3 // 4, medal.height)
    canvas.text(str(hand.total), face, INK if hand.over else GOLD, "centerx", max(EM, medal.height * 7 // 10))
    if hand.over:
        canvas.art(board_art.stroke(), centred(medal, face.width, face.width // 2))


def _stage(
    canvas: Canvas,
    area: Rect,
    scene: Scene,
    name: str,
    hands: Sequence[_Hand],
    die: str,
    fresh: dict[int, int],
    lit: int,
) -> None:
    """`fresh` is how many pieces have just come to each hand. Of several hands, one may be `lit`."""
    top, area = split(area, top=76 if canvas.roomy else 44)
    if len(money.filled(scene)) > 1:
        area, foot = split(area, top=-top.height)
        money.pots(canvas, foot, scene)
    else:
        top = money.pots(canvas, top, scene)
    if name:
        badge, label = split(top, left=top.height)
        seats.emblem(canvas, badge.inflate(0, -4), scene, name)
        canvas.text(name, label.inflate(-8, 0), GOLD, size=top.height * 3 // 4 + 8, name=True)
    for number, (line, hand) in enumerate(zip(rows(area, len(hands)), hands, strict=True)):
        if len(hands) > 1 and number == lit:
            canvas.plate(line.inflate(8, 0), None, GOLD)
        if hand.total is not None:
            line, total = split(line, left=-min(line.height, line.width * 38 // 100))
            _total(canvas, total.inflate(0, -6), hand)
        elif hand.remark:
            line, foot = split(line, top=-LINE)
            canvas.text(canvas.language.say(hand.remark), foot, FADED, "centerx")
        tallest = 230 if canvas.roomy else 160
        pieces.row(canvas, line.inflate(-4, -2), hand.items, die, tallest=tallest, fresh=fresh.get(number, 0))
        if not hand.items:
            pieces.awaited(canvas, centred(line, line.width, min(line.height - 12, tallest)), scene.awaits)


def _thrown_hand(throws: tuple[int, ...], ace: int) -> _Hand:
    low, high = totals(throws, ace)
    remark = term("over 21", "Bust") if low > 21 else phrase("or {low}", low=low) if low != high else ""
    return _Hand(throws, high if throws else None, low > 21, remark)


def black_jack(canvas: Canvas, area: Rect, scene: Scene, board: BlackJackBoard) -> None:
    thrown = next((event for event in scene.events if isinstance(event, Thrown)), None)
    if not board.focus and not board.hands:  # throwing for the order
        hands = {name: [_Hand(place.items, remark=place.note)] for name, place in board.places.items()}
        stage, name = _bench(canvas, area, scene, hands, scene.turn, "d8", 190), thrown.player if thrown else scene.turn
        return _stage(canvas, stage, scene, name, hands.get(name, [_Hand()]), "d8", {0: bool(thrown)}, 0)
    hands = {name: [_thrown_hand(half, board.ace) for half in halves] for name, halves in board.hands.items()}
    # A hand that this throw has ended stays up until the next input.
    totalled = next((event for event in scene.events if isinstance(event, Totalled)), None)
    served = totalled.player if totalled else board.focus
    name = next(iter(scene.winners), served or list(hands)[-1])
    own = hands.get(name, [_Hand()])
    stage = _bench(canvas, area, scene, hands, board.focus if scene.turn else "", "d13", 260 if own[1:] else 190)
    newest = int(len(own) > 1 and len(own[1].items) > 1)
    fresh = {newest: 1} if thrown and thrown.die == "d13" and name == served else {}
    return _stage(
        canvas, stage, scene, name, own, "d13", fresh, board.half if name == board.focus and scene.turn else -1
    )


def _dealt_hand(place: Place) -> _Hand:
    if not place.items or FACE_DOWN in place.items:
        return _Hand(place.items, remark=place.note)
    total = thirty.count(list(map(str, place.items)))
    return _Hand(place.items, total, total > 31, term("over 31", "Out") if total > 31 else "")


def thirty_one(canvas: Canvas, area: Rect, scene: Scene) -> None:
    hands = {name: [_dealt_hand(place)] for name, place in scene.board.places.items()}
    laid = next((event for event in scene.events if isinstance(event, Laid)), None)
    name = next(iter(scene.winners), laid.player if laid else scene.turn)
    fresh = len(laid.cards) if laid and laid.player == name else int(Called(name, "twist") in scene.events)
    stage = _bench(canvas, area, scene, hands, scene.turn, "", 244 if len(money.filled(scene)) > 1 else 200)
    _stage(canvas, stage, scene, name, hands.get(name, [_Hand()]), "", {0: fresh}, 0)
