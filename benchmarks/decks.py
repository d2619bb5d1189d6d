"""Reads decks that the renderer never drew and no network trains on: those of Debian's gnome-cards-data.

Needs rsvg-convert, from librsvg2-bin. Each card lies alone on a random table, at a random turn, under a random camera.
"""

import argparse
import subprocess
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from training.render import clutter, textures
from training.render.camera import photograph
from vision.detect import cards
from vision.labels import RANKS

WIDE, TALL = 210, 310
SHEET = "CDHS"  # a sheet's rows, each from ace to king; jokers and the back follow
# English, four-colour, German, French and Russian decks, and what V means in each.
DECKS = {
    "anglo_poker": None,
    "anglo_modern_4_color": None,
    "tigullio": None,
    "berlin": None,
    "rheinland": None,
    "atlasnye_skat": None,
    "ancient_french": "J",
    "Атласные": None,
    "slavic_costumes": None,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/aisleriot/cards"))
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for deck, v in DECKS.items():
        command = ["rsvg-convert", "-w", str(13 * WIDE), "-h", str(5 * TALL), str(args.folder / f"{deck}.svgz")]
        sheet = cv2.imdecode(np.frombuffer(subprocess.check_output(command), np.uint8), cv2.IMREAD_UNCHANGED)
        rng, outcomes = np.random.default_rng(0), Counter[str]()
        for row, column in np.ndindex(4, 13):
            if RANKS[column] not in "AJQK" and (row + column) % 4:  # the numerals are much alike, so take each once
                continue
            name, card = RANKS[column] + SHEET[row], sheet[row * TALL :, column * WIDE :][:TALL, :WIDE]
            scene = textures.table_top(rng, (400, 400))
            place = clutter.placing((WIDE / 2 + 12, TALL / 2 + 12), (200, 200), rng.uniform(0.8, 1), rng.uniform(0, 7))
            clutter.lay(scene, clutter.with_shadow(np.ascontiguousarray(card), 0.3, 5, (1, 1)), place)
            reading = cards.read_cards(photograph(rng, scene, 1), v=v)
            outcome = "asked" if not reading.sure else "right" if reading.values == (name,) else "wrong"
            outcomes[outcome] += 1
            if args.misses and outcome != "right":
                print(f"  {outcome}: {name} read as {reading.values}")
        print(f"{deck:22}" + ", ".join(f"{outcomes[name]} {name}" for name in ("right", "asked", "wrong")), flush=True)


if __name__ == "__main__":
    main()
