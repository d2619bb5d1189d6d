"""Renders scenes to disk, a shard at a time: python -m training.shards dice|cards|decoys SEED COUNT."""

import argparse
import pickle
from pathlib import Path

import cv2
import numpy as np

from training import photos
from training.render.scenes import DECOY, INDEX, Scene, Studio, encode
from vision import crops
from vision.detect import finder, nets
from vision.labels import DIE_CROP, DIE_SPAN, Array


def save(work: Path, name: str, scenes: list[Scene]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    partial = work / f"partial-{name}"
    partial.write_bytes(pickle.dumps(scenes))
    partial.replace(work / f"{name}.shard")


def load(work: Path, prefix: str) -> list[Scene]:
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


def _decoys(image: Array) -> list[Scene]:
    """Close-ups of whatever the present finder takes for a die, in a picture that has none."""
    spots = [spot for zoom in (0.8, 0.22) for spot in finder.find("dice_finder", image, zoom, 0.13)[0][:3]]
    return [Scene(encode(crops.cut(image, s.x, s.y, DIE_SPAN / s.size, (DIE_CROP, DIE_CROP))[0])) for s in spots]


def _with_decoys(scene: Scene, coarse: int) -> Scene:
    """Adds the places that the present finder, if there is one, wrongly takes for an index."""
    if (nets.WEIGHTS / "card_finder.onnx").exists():
        true = scene.things[scene.things[:, 0] == INDEX]
        rows = [
            (DECOY, s.x, s.y, s.size, s.turn, 0, 1)
            for s in finder.find("card_finder", scene.image(), 0.3 if coarse else 0.75, 0.17)[0]
            if not ((np.hypot(true[:, 1] - s.x, true[:, 2] - s.y) < 0.5 * s.size) & (true[:, 3] > 0.5 * s.size)).any()
        ]
        scene.things = np.vstack([scene.things, np.array(rows, np.float32).reshape(-1, 7)])
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["dice", "cards", "decoys"])
    parser.add_argument("seed", type=int, help="of the first shard")
    parser.add_argument("count", type=int, help="shards to render")
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--photos", type=Path, help="real training photos, for backdrops")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    backdrops = _backdrops(args.photos, args.work, "cards" if args.what == "cards" else "dice")
    art = [scene.image() for scene in load(args.work, "art")]
    for seed in range(args.seed, args.seed + args.count):
        studio = Studio(np.random.default_rng(seed), backdrops, art)
        if args.what == "cards":
            save(args.work, f"cards-{seed}", [_with_decoys(studio.card_table(), number % 2) for number in range(1000)])
            continue
        if args.what == "decoys":
            save(args.work, f"die-decoys{seed}", [decoy for _ in range(2000) for decoy in _decoys(studio.no_dice())])
            continue
        close_ups, tables = [], []
        for _ in range(800):
            close_ups += [studio.close_up() for _ in range(6)]
            tables.append(studio.dice_table())
        save(args.work, f"die-{seed}", close_ups)
        save(args.work, f"dice-{seed}", tables)


if __name__ == "__main__":
    main()
