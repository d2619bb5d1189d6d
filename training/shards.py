"""Renders scenes to disk, a shard at a time: python -m training.shards WHAT SEED COUNT."""

import argparse
import pickle
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from training import photos, sights
from training.render.card_scenes import CardStudio
from training.render.dice_scenes import DiceStudio
from training.render.lookalikes import CrowdStudio
from training.render.scenes import DECOY, INDEX, Specimen, encode
from vision import crops
from vision.detect import finder, nets
from vision.labels import DIE_CROP, DIE_SPAN, Array


def save(work: Path, name: str, scenes: list[Specimen]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    partial = work / f"partial-{name}"
    partial.write_bytes(pickle.dumps(scenes))
    partial.replace(work / f"{name}.shard")


def load(work: Path, prefix: str) -> list[Specimen]:
    return [scene for path in sorted(work.glob(f"{prefix}-*.shard")) for scene in pickle.loads(path.read_bytes())]


def _backdrops(folder: Path | None, work: Path, sought: str) -> list[Array]:
    """Photos of cards hold no dice, and photos of dice no cards. Harvesting adds tables with the dice painted out."""
    usable = [
        p
        for p in photos.listed(folder)
        if not p.held_out and (not p.values or (p.expect == "cards") != (sought == "cards"))
    ]
    images = [p.image(640) for p in {p.clip: p for p in usable}.values()]
    return images + [scene.image() for scene in load(work, f"bare{sought}")]


def _decoys(table: Specimen) -> list[Specimen]:
    """Close-ups of whatever the present finder wrongly takes for a die on a large table."""
    image, dice = table.image(), table.things
    spots = [
        s
        for s in finder.find_at("dice_finder", image, [0.45, 0.16], 0.04)[0]
        if not (
            (np.hypot(dice[:, 1] - s.x, dice[:, 2] - s.y) < 0.4 * dice[:, 3]) & (abs(np.log(dice[:, 3] / s.size)) < 0.6)
        ).any()
    ]
    return [Specimen(encode(crops.cut(image, s.x, s.y, DIE_SPAN / s.size, (DIE_CROP, DIE_CROP))[0])) for s in spots[:6]]


def _with_decoys(scene: Specimen, coarse: int) -> Specimen:
    """Lists the places that the present finder, if there is one, wrongly takes for an index."""
    if nets.file("card_finder").exists():
        scene.things = scene.things[scene.things[:, 0] != DECOY]
        true = scene.things[scene.things[:, 0] == INDEX]
        rows = [
            (DECOY, s.x, s.y, s.size, s.turn, 0, 1)
            for s in finder.find("card_finder", scene.image(), 0.33 if coarse else 0.7, 0.14)[0]
            if not ((np.hypot(true[:, 1] - s.x, true[:, 2] - s.y) < 0.5 * s.size) & (true[:, 3] > 0.5 * s.size)).any()
        ]
        scene.things = np.vstack([scene.things, np.array(rows, np.float32).reshape(-1, 7)])
    return scene


def refresh(work: Path) -> None:
    """Gives the tables of cards the mistakes that the finder makes now."""
    for path in sorted(work.glob("*cards-*.shard")):
        if not path.name.startswith("trial"):
            save(
                work,
                path.stem,
                [_with_decoys(scene, rough) for rough, scene in zip(cycle((1, 0, 1)), pickle.loads(path.read_bytes()))],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["dice", "cards", "decoys", "sights", "refresh"])
    parser.add_argument("seed", type=int, nargs="?", default=0, help="of the first shard")
    parser.add_argument("count", type=int, nargs="?", default=1, help="shards to render")
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--photos", type=Path, help="real training photos, for backdrops")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.what == "refresh":
        return refresh(args.work)
    backdrops = _backdrops(args.photos, args.work, "cards" if args.what == "cards" else "dice")
    art = [scene.image() for scene in load(args.work, "art")]
    for seed in range(args.seed, args.seed + args.count):
        rng = np.random.default_rng(seed)
        if args.what == "cards":
            cards = CardStudio(rng, backdrops, art)
            tables = [_with_decoys(cards.table(), number % 2) for number in range(1000)]
            save(args.work, f"cards-{seed}", tables)
            save(args.work, f"sights-faces{seed}", [one for table in tables for one in sights.of_faces(rng, table)])
            continue
        if args.what == "sights":
            crowds = CrowdStudio(rng, backdrops, art)
            save(args.work, f"sights-{seed}", [one for _ in range(1000) for one in sights.of_dice(rng, crowds.crowd())])
            save(
                args.work,
                f"sights-likes{seed}",
                [one for _ in range(1000) for one in sights.of_dice(rng, crowds.likes())],
            )
            save(args.work, f"dice-crowds{seed}", [crowds.table() for _ in range(1000)])
            continue
        studio, close_ups, tables = DiceStudio(rng, backdrops, art), [], []
        if args.what == "decoys":
            large = [studio.table(288, rng.uniform(45, 100), most=3) for _ in range(800)]
            large += [Specimen(encode(np.rot90(photo, turn))) for photo in backdrops for turn in (0, 1)]
            save(args.work, f"die-decoys{seed}", [decoy for table in large for decoy in _decoys(table)])
            continue
        for _ in range(1000):
            close_ups += [studio.close_up() for _ in range(5)]
            tables.append(studio.table())
        save(args.work, f"die-{seed}", close_ups)
        save(args.work, f"dice-{seed}", tables)


if __name__ == "__main__":
    main()
