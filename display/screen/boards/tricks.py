"""The trick-taking games: trumps and the pots along the top, and a mat for each player's card."""

from pygame import Rect

from display.art import cards as card_art
from display.art.palette import BLACK, GOLD, INK, Colour
from display.page import Scene
from display.screen import money, pieces, seats
from display.screen.canvas import EM, LINE, Canvas, centred, columns, fit, rows, split
from games.engine.board import Place
from games.engine.events import Laid, Reneged, TrickWon
from games.engine.words import phrase, plural, term
from games.rules.ruff import GAME as RUFF
from games.rules.tricks import TrickBoard

MAT, TALL = 148, 140  # the least width of a mat, and the least height of one with a line for its tricks


def _trumps(canvas: Canvas, area: Rect, board: TrickBoard) -> None:
    """The best of them in order, where that is odd, and otherwise the card that was turned up."""
    words = canvas.language.say(term("the suit", "Trumps"))
    label, area = split(area, left=min(canvas.width(words) + 10, area.width - 64))
    canvas.text(words, label.inflate(-6, 0), GOLD)
    best = list(board.ranking[:8])
    while len(best) > 3 and len(best) * (pieces.size(best[0], area.height - 4)[0] + pieces.GAP) > area.width:
        best.pop()
    pieces.row(canvas, area.inflate(0, -4), best or [board.trump], align="left")


def _grid(area: Rect, count: int) -> list[Rect]:
    """As few rows as the width allows, evenly filled, running clockwise."""
    down = -(-count // max(1, area.width // MAT))
    across, places = -(-count // down), []
    for number, line in enumerate(rows(area, down)):
        here = min(across, count - number * across)
        width = min(area.width // across, max(line.height * 2, 260))
        cells = columns(centred(line, width * here, line.height), here)
        places += cells[::-1] if number == 1 and down == 2 else cells
    return places


def _card(canvas: Canvas, area: Rect, scene: Scene, name: str) -> bool:
    """Returns whether they have played one."""
    items = scene.board.places.get(name, Place()).items
    for card in items[-1:]:
        place = centred(area, *pieces.size(card, fit(area, 7, 10).height))
        if any(isinstance(event, TrickWon) and event.card == card for event in scene.events):
            canvas.plate(place.inflate(8, 8), GOLD, BLACK, 1)
        pieces.draw(canvas, place, card, fresh=Laid(name, (str(card),)) in scene.events)
    return bool(items)


def _small_mat(canvas: Canvas, area: Rect, scene: Scene, board: TrickBoard, name: str, ink: Colour) -> None:
    """The card lies over the emblem, and tricks are a pile with its number."""
    label, rest = split(area.inflate(-12, -2), top=LINE - 4)
    canvas.text(name, label, ink, "centerx", name=True)
    card, side = split(rest, left=rest.width * 45 // 100)
    if not _card(canvas, card.inflate(0, -2), scene, name):
        seats.emblem(canvas, card.inflate(0, -6), scene, name)
    amount, line = rows(side, 2)
    seats.purse(canvas, amount, scene, name, "centerx")
    if won := board.won.get(name):
        pile, number = split(centred(line, 56, line.height), left=22)
        canvas.art(card_art.back(), centred(pile, 17, 24))
        canvas.text(str(won), number, ink, "centerx")


def _mat(canvas: Canvas, area: Rect, scene: Scene, board: TrickBoard, name: str) -> None:
    ink, say = seats.plate(canvas, area, scene, name, name == scene.turn), canvas.language.say
    if area.height < TALL:
        return _small_mat(canvas, area, scene, board, name, ink)
    size, inside = 44 if area.height > 240 else EM, area.inflate(-12, -4)
    wide = inside.width - inside.height * 7 // 10 >= 170  # so that the card has the mat's whole height
    card, words = split(inside, left=inside.height * 7 // 10) if wide else (inside, inside)
    label, side = split(words, top=size + 2)
    side, foot = split(side, top=-LINE)
    if not wide:
        card, side = split(side, left=-max(62, side.width * 2 // 5))
    canvas.text(name, label, ink, "centerx", size, name=True)
    canvas.text(say(plural("{count} trick", "{count} tricks", board.won.get(name, 0))), foot, ink, "centerx")
    if not _card(canvas, card.inflate(-2, -8), scene, name):
        pieces.awaited(canvas, card.inflate(-2, -8))
    side = centred(side, side.width, min(side.height, side.width + 2 * LINE))
    if scene.game == RUFF.key:
        side, line = split(side, top=-LINE)
        canvas.text(say(plural("{count} pt", "{count} pts", board.points.get(name, 0))), line, ink, "centerx")
    badge, amount = split(side, top=-LINE)
    seats.emblem(canvas, badge.inflate(-10, -4), scene, name)
    return seats.purse(canvas, amount, scene, name, "centerx")


def _renege(canvas: Canvas, area: Rect, renege: Reneged) -> None:
    top, area = split(area, top=52)
    say = canvas.language.say
    canvas.text(say(phrase("Renege by {player}", player=renege.player)), top, GOLD, "centerx", 48, name=True)
    evidence = (term("a card", "played"), renege.played), (term("a card", "but held"), renege.held)
    for half, (words, card) in zip(columns(centred(area, min(area.width, 560), area.height), 2), evidence, strict=True):
        caption, place = split(centred(half, half.width, min(half.height, 300)), top=LINE + 4)
        canvas.text(say(words), caption, INK, "centerx")
        pieces.row(canvas, place, [card], tallest=place.height)


def draw(canvas: Canvas, area: Rect, scene: Scene, board: TrickBoard) -> None:
    if renege := next((event for event in scene.events if isinstance(event, Reneged)), None):
        return _renege(canvas, area, renege)
    strip = 76 if canvas.roomy else 44
    top, area = split(area, top=strip)
    if canvas.narrow and len(scene.pots) > 1 and board.trump:
        second, area = split(area, top=strip)
        money.pots(canvas, second, scene)
    else:
        top, piles = split(top, left=190 if board.trump else 0)
        top = top.union(money.pots(canvas, piles, scene))
    if board.trump:
        _trumps(canvas, top, board)
    room = max(1, area.width // MAT) * max(1, area.height // 86)
    names = seats.shown(canvas, scene, room, scene.turn)
    for place, name in zip(_grid(area, len(names)), names, strict=True):
        _mat(canvas, place.inflate(-4, -4), scene, board, name)
    return None
