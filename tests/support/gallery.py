"""Every scene, reached through the real panel. To look at them: `PYTHONPATH=tests python -m support.gallery FOLDER`."""

import argparse
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from display.page import Code, Example, Hold, Text
from display.screen.window import screenshot
from games.engine import cards
from games.engine.actions import Choose, Close, Open, Roll, Seat
from games.engine.simulation import Players
from games.engine.standing import Standing
from games.rules.catalogue import GAMES
from potboy.camera.preview import preview
from potboy.camera.simulated_camera import compose
from potboy.config.settings import Settings
from potboy.panel import qr_codes
from potboy.panel.dialogs import code, rules, seats
from potboy.panel.dialogs.phone_menu import Showing
from potboy.panel.dialogs.rescue import Reviewing, offer_restore
from potboy.panel.dialogs.teaching import Comparing
from potboy.play import guest_names
from potboy.play.session import Begin
from potboy.store.losses import Loss
from support import old_cards
from support.helpers import BURN, SPLIT, STICK, TWIST, Bench, answer
from vision.detect import teaching
from vision.reading import Detection

SIZES = {"small": (800, 480), "upright": (480, 800), "large": (1920, 1080)}
CODE = qr_codes.of_link("http://10.42.0.1:8080/g/0123456789abcdefghijkl")
SPLIT_HAND = "8, 2, 2, 2, split, 3, twist, 1, twist, 1, twist, 4, twist, 2, twist, 1, twist, 3, stick, 11, twist, 5"


def seated(bench, key, count, stake=1, buy_in=0, money="slate"):
    """Strangers, under their ready-made names."""
    joins = list(islice(guest_names.strangers(Standing(), bench.ui.words), count))
    names = tuple(join.player for join in joins)
    bench.session.take(
        Begin(Open(names, buy_in, {join.player: join.emblem for join in joins}, names, money), Choose(key, stake))
    )


def rounds(settings, keys=GAMES):
    """The first, a middle and the last page of a round of each game, with the fewest players and with the most."""
    for key in keys:
        for count in sorted({*GAMES[key].seats, *[5] * (key == "maw")}):
            with Bench(camera=False, settings=settings) as bench:
                seated(bench, key, count, 1 if count < 6 else 2)
                bench.camera.preview = preview(compose([]), (), "")
                players, pages = Players(Random(3)), [bench.page]
                while not bench.night.standing.rounds:
                    bench.session.take(players.answer(bench.night))
                    pages.append(bench.page)
            for moment, place in (("start", 0), ("middle", (len(pages) - 1) * 3 // 4), ("end", -1)):
                yield f"{key}-{count}-{moment}", pages[place]


def rarities(settings):
    for name, key, count, inputs in (
        ("split", "blackjack", 3, SPLIT_HAND),
        ("renege", "maw", 2, "2H, 3S, 4D, 5C, 6S"),
    ):
        with Bench(camera=False, settings=settings) as bench:
            seated(bench, key, count)
            for text in inputs.split(", "):
                bench.session.take(answer(text))
            yield f"{key}-{name}", bench.page


def lobby(settings):
    """From the inn sign to the first throw."""
    with Bench(camera=False, settings=settings) as bench:
        panel = bench.panel
        yield "sign", bench.page
        yield "sign-code", replace(bench.page, body=replace(bench.page.body, code=CODE))
        yield "code", replace(bench.page, body=Code(CODE, (bench.ui.words.say(Showing.invitation), "10.42.0.1")))
        panel.press(TWIST)
        panel.press(STICK)
        for count in range(11):
            if count in (0, 2, 5, 10):
                yield f"bench-{count}", bench.page
            if count < 10:
                panel.press(STICK)
        for name, buttons in (
            ("spelling", [TWIST, STICK, STICK]),
            ("picking", [SPLIT]),
            ("seat-menu", [SPLIT, STICK]),
            ("emblems", [SPLIT, STICK, TWIST, TWIST, STICK]),
            ("casting", [BURN, STICK, SPLIT, STICK, STICK]),
            ("games", [BURN, STICK]),
        ):
            gathering = bench.ui.dialog
            for button in buttons:
                panel.press(button)
            yield name, bench.page
            if name == "games":
                panel.press(STICK, held=True)
                yield "terms", bench.page
            bench.ui.back_to(gathering)
        panel.menus.rules()
        for key in GAMES:
            yield f"games-{key}", bench.page
            panel.press(TWIST)
        for key in GAMES:
            rules.show(bench.ui, key)
            page = bench.page
            yield f"rules-{key}", page
            examples = tuple(one for one in page.body.paragraphs if isinstance(one, Example))
            yield f"example-{key}", replace(page, body=Text(examples))


def evening(settings):
    """What interrupts a game, and how it ends."""
    for count in (2, 10):
        with Bench(camera=False, settings=settings) as bench:
            panel = bench.panel
            seated(bench, "dreidel", count)
            for spin in (3, 4, 2, 3, 3, 4, 3, 2, 4):
                bench.session.take(Roll((spin,)))
            for name, show in (("menu", panel.menus.night), ("players", partial(seats.show, bench.ui))):
                show()
                yield f"{name}-{count}", bench.page
            bench.session.take(Seat(bench.night.standing.players[1], "out" if count == 2 else "gone"))
            bench.ui.go_home()
            panel.tick(0)
            yield f"farewell-{count}", bench.page
            bench.session.take(Close())
            for turned in range(2):
                yield f"reckoning-{count}-{turned}", replace(bench.page, body=replace(bench.page.body, page=turned))
    with Bench(settings=settings) as bench:
        seated(bench, "gluckhaus", 3)
        bench.wait(0.2)
        bench.throw(3, 5)
        yield "live-dice", replace(bench.page, hold=Hold(0, 0.6))
        bench.panel.press(SPLIT)
        yield "by-hand", bench.page
        bench.panel.press(SPLIT, held=True)
        bench.wait(0.1)
        bench.see(2, 6, sure=False, picture=bench.camera.frame)
        yield "asking", bench.page
        seated(bench, "maw", 4)
        bench.wait(0.2)
        for number, card in enumerate(("2H", "KS", "10D", "5C")):
            bench.lay(card, trump=not number)
        yield "live-cards", bench.page
        bench.panel.press(TWIST, held=True)
        yield "mending", bench.page
        bench.film.sweep()
        seated(bench, "blackjack", 3)
        for text in SPLIT_HAND.split(", ")[:4]:
            bench.session.take(answer(text))
        bench.wait(0.2)
        bench.see(7)
        yield "early", bench.page


def money(settings):
    """Real coins, chips, and whose card it was."""
    with Bench(camera=False, settings=settings) as bench:
        for button in (STICK, STICK, BURN):
            bench.panel.press(button)
        yield "money", bench.page
        seated(bench, "beast", 4, money="coins")
        bench.session.take(answer("2H"))
        yield "coins-staked", bench.page
        for card in ("KS", "QS"):
            bench.session.take(answer(card))
        bench.panel.press(TWIST)
        yield "swap", bench.page
        bench.session.take(Close())
        yield "coins-closed", bench.page
        seated(bench, "dreidel", 2, buy_in=3, money="chips")
        for spin in (3, 1, 3):
            bench.session.take(Roll((spin,)))
        yield "champion", bench.page
        seated(bench, "ruff", 4)
        for card, side in zip("2H AS 5S 4S 3S 9C".split(), (0, 0, 90, 180, 270, 90), strict=True):
            bench.wait(0.1)
            bench.see(card, detections=(Detection(card, 0, 0, 30, 1, bearing=side),))
        yield "who-played", bench.page
        seated(bench, "maw", 3)
        bench.wait(0.1)
        bench.see(sure=False, detections=(Detection("", 0, 0, 30, 0, suit="C"),))
        yield "which-court", bench.page
        laid = teaching.laid_out(old_cards.in_rows([rank + "?" for rank in "A2345678A2JQK"], 6))
        bench.ui.open(Comparing(bench.ui, cards.DECK[:13], [laid, laid], print))
        yield "teaching-a-suit", bench.page
        bench.ui.back()
        seated(bench, "one-and-thirty", 2)
        for card, x in zip("KS QS 9S KH QH 8H".split(), (0, 100, 200, 700, 800, 900), strict=True):
            bench.wait(0.1)
            bench.see(card, detections=(Detection(card, x, 0, 30, 1),))
        yield "hands-waiting", bench.page
        for _ in range(2):
            bench.panel.press(STICK)
        yield "which-hand", bench.page


def rescue(settings):
    with Bench(camera=False, settings=settings) as bench:
        seated(bench, "dreidel", 3)
        for spin in (3, 1, 4):
            bench.session.take(Roll((spin,)))
        last, *_, first = bench.session.recent(3)
        bench.ui.open(Reviewing(bench.ui, Loss(1, first.deed, (None, last.deed), (last,))))
        yield "lost", bench.page
        offer_restore(bench.ui, print, [])
        yield "restore", bench.page


def unattended(settings):
    """The house, a knock-out, entry by hand, and a table that is left alone."""
    with Bench(camera=False, settings=settings) as bench:
        for button in (STICK, BURN):
            bench.panel.press(button)
        yield "alone", bench.page
        bench.panel.press(STICK)
        for text in "8, 2, 10, 9, stick, 10, 6".split(", "):
            bench.session.take(answer(text))
        yield "house-thinks", bench.page
        bench.wait(2)
        yield "house-calls", bench.page
        bench.panel.press(SPLIT)
        yield "d13-by-hand", bench.page
        seated(bench, "maw", 10)
        bench.wait(0.1)
        bench.panel.press(TWIST)
        yield "card-by-hand", bench.page
        bench.panel.press(BURN, held=True)
        seated(bench, "dreidel", 5)
        bench.session.take(Choose("dreidel", knock_out=True))
        bench.session.take(Roll((4,)))
        yield "next-match", bench.page
        for _ in range(3):
            bench.session.take(Roll((4,)))
        yield "knock-out-won", bench.page
        for name, seconds in (("anyone", 190), ("carry-on", 25), ("exhibition", 55)):
            for _ in range(seconds):
                bench.now += 1
                bench.loop.step()
            yield name, bench.page
        code.choose(bench.ui)
        bench.panel.press(STICK)
        yield "code-entry", bench.page


def pages(settings):
    for part in (lobby, rounds, rarities, evening, money, rescue, unattended):
        yield from part(settings)


def main():
    parser = argparse.ArgumentParser(description="Saves a picture of every scene at each size.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, page in pages(Settings(language=args.language)):
        for shape, size in SIZES.items():
            screenshot(page, args.folder / f"{name}-{shape}.png", size)


if __name__ == "__main__":
    main()
