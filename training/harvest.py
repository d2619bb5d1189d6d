"""Turns real photos into training scenes: python -m training.harvest dice|cards PHOTOS.

The photos say which values they hold, but not where. The present networks propose places, and a
proposal is kept only where it agrees with the photo's label. The places are thus model-labelled.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from training import photos, shards, sights
from training.photos import Photo
from training.render.scenes import DECOY, FACE, INDEX, Specimen, encode
from vision import crops
from vision.detect import cards, dice, indices, lettering, marks, pointing
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.pointing import Sighting
from vision.detect.pose import CameraPose
from vision.labels import CARDS, DIE_CROP, DIE_SPAN, MARKS, MEANINGS, SHAPES, SIGNS, SUITS, Array

Harvest = dict[str, list[Specimen]]


def _close_up(photo: Photo, sighting: Sighting, value: int | None) -> Specimen | None:
    """The die with the marks that bear its value. When it is one of several, the value is what was read."""
    order = np.arange(min(3, len(sighting.marks)))
    shares = sighting.pointed[order]
    chances = marks.read(sighting, order, shares).chances @ marks.meaning(photo.expect)
    value = value or int(chances[0].argmax()) + 1
    label = MARKS.index(("pips" if photo.pips else "") + str(value))
    bearers = [n for n in order.tolist() if chances[n, value - 1] > 0.2 and shares[n] > 0.04]
    if photo.expect != "d4":  # with no bearer, it may be plainly this face but hard to read
        bearers = bearers[:1] or [0] * int(shares[0] > 0.9 and chances[0].max() < 0.7)
    weights = np.sqrt(shares[bearers]) / max(1e-6, np.sqrt(shares[bearers]).sum())
    rows = [
        (*sighting.marks[n], sighting.extent, label, 1, w, np.nan, np.nan)
        for n, w in zip(bearers, weights, strict=True)
    ]
    shape = SHAPES.index("tetra" if photo.expect == "d4" else photo.expect)
    tilt = float(np.arcsin(min(1, np.hypot(*sighting.normals[bearers[0] if bearers else 0]))))
    return Specimen(encode(sighting.crop), marks=np.array(rows, np.float32).reshape(-1, 8), shape=shape, tilt=tilt)


def _tables(rng: np.random.Generator, image: Array, spots: list[Spot]) -> list[Specimen]:
    scenes = []
    for span in (16, 24, 36, 52, rng.uniform(115, 200)):
        zoom = span / spots[0].size if spots else rng.uniform(150, 600) / max(image.shape)
        small = crops.shrink(image, zoom)
        pad = np.maximum(0, 150 - np.array(small.shape[1::-1])) // 2
        small = cv2.copyMakeBorder(small, pad[1], pad[1], pad[0], pad[0], cv2.BORDER_REPLICATE)
        rows = [
            (0, (s.x + 0.5) * zoom - 0.5 + pad[0], (s.y + 0.5) * zoom - 0.5 + pad[1], s.size * zoom, 0, 0, 1)
            for s in spots
        ]
        scenes.append(Specimen(encode(small), np.array(rows, np.float32).reshape(-1, 7)))
    return scenes


def harvest_dice(rng: np.random.Generator, photo: Photo, out: Harvest) -> None:
    image = photo.image(1600)
    faint = pointing.search(image, least_heat=dice.FAINTEST)
    spots = [spot for spot in faint if spot.heat > 0.15]
    count = 0 if photo.expect == "cards" else len(photo.values)
    sightings = pointing.sight(image, pointing.centre(image, pointing.centre(image, spots))) if count else []
    found = dice.separate(sightings)[:count]
    if any(
        b.odds > 0 and a.spot.size * 1.6 < b.spot.size > 2 * a.spot.distance(b.spot) for a in found for b in sightings
    ):
        return  # what was found may be only a part of the die
    if len(found) < count or any(one.spot.heat < 0.35 for one in found):
        return
    if count > 1 and sorted(
        dice.read_die(one, photo.expect, image.shape, CameraPose()).chances.argmax() + 1 for one in found
    ) != sorted(photo.values):
        return
    places = [one.spot for one in found]
    for one in found if photo.expect != "d10" else ():
        if scene := _close_up(photo, one, int(photo.values[0]) if count == 1 else None):
            out["realdie"].append(scene)
    decoys = [s for s in spots if all(s.distance(p) > 0.7 * p.size or s.size < 0.45 * p.size for p in places)]
    decoys = decoys[:2] if not count else decoys[:1] if rng.random() < 0.5 else []
    out["realdie"] += [
        Specimen(encode(crops.cut(image, s.x, s.y, DIE_SPAN / s.size, (DIE_CROP,) * 2)[0])) for s in decoys
    ]
    false = [spot for spot in sights.mistaken(faint, places, 0.45) if not count or spot.heat < 0.5]
    passed = sights.mistaken(pointing.centre(image, false[:8]), places, 0.45)
    out["realsights-dice"] += sights.close_ups(rng, image, "die", places * (1 + 3 * photo.pips), True, 24)
    out["realsights-dice"] += sights.close_ups(rng, image, "die", passed + false[: 1 if count else 6], False, 10)
    out["realsights-dice"] += sights.whole(rng, image, places) if not count or rng.random() < 0.3 else []
    out["realdice"] += _tables(rng, image, places)
    if count == 1 and places[0].size < 0.45 * min(image.shape[:2]) and rng.random() < 0.25:
        spot, (h, w) = places[0], image.shape[:2]
        reach = spot.size * 0.75
        sides = (
            image[: max(0, int(spot.y - reach))],
            image[int(spot.y + reach) : h],
            image[:, : max(0, int(spot.x - reach))],
            image[:, int(spot.x + reach) : w],
        )
        bare = max(sides, key=lambda side: side.size)
        if min(bare.shape[:2]) > 80:
            out["baredice"].append(Specimen(encode(crops.shrink(bare, min(1, 640 / max(bare.shape))))))


def _sign(index: Index, rank: str) -> str:
    """The likeliest way in which this index prints a rank."""
    signs = [sign for sign in SIGNS if MEANINGS.get(sign) == rank or (sign == "V" and rank in "JQ")]
    return max(signs, key=lambda sign: index.signs[SIGNS.index(sign)])


def harvest_cards(rng: np.random.Generator, photo: Photo, out: Harvest) -> None:
    image = photo.image(1600)
    spots, faces = indices.search(image)
    allowed = [CARDS.index(str(value)) for value in photo.values] if photo.expect == "cards" else []
    rows: list[tuple[float, ...]] = []
    read = indices.read(image, [index.spot for index in indices.read(image, spots)]) if allowed else []
    for index in read:
        chances = lettering.card_chances(index.signs, index.suits, None) * index.is_index
        best, s = allowed[int(chances[allowed].argmax())], index.spot
        chance, best = chances[best], SIGNS.index(_sign(index, CARDS[best][:-1])) * len(SUITS) + best % len(SUITS)
        if chance > 0.8 or (
            len(allowed) < 9 and chance > 0.05 and chance > 0.9 * chances[allowed].sum() and s.heat > 0.4
        ):
            rows.append((INDEX, s.x, s.y, s.size, s.turn, best, 1))
        elif s.heat > 0.35:
            rows.append((INDEX, s.x, s.y, s.size, s.turn, best, 0.8))  # counts neither way
    good = [Spot(x, y, size, turn, 1) for _, x, y, size, turn, _, visible in rows if visible == 1]
    if len({row[5] for row in rows if row[6] == 1}) < 0.9 * len(allowed):
        return
    for face in faces if allowed else ():
        ends = [s for s in good if cards.on_face(face, s)]
        pair = next(((a, b) for a in ends for b in ends if cards.twins(a, b, [face])), None)
        if pair and len(allowed) < 9:
            x, y = (pair[0].x + pair[1].x) / 2, (pair[0].y + pair[1].y) / 2
            rows.append((FACE, x, y, face.size, pair[0].turn, 0, 1))
            sign = SIGNS[int(next(row[5] for row in rows if row[1] == pair[0].x)) // len(SUITS)]
            if MEANINGS.get(sign, "J") in "JQK" and face.size > 150:
                wide = int(2 * 200 * (abs(cards.offset(face, pair[0])[0]) - 0.3 * pair[0].size) / face.size)
                art = crops.cut(image, x, y, 200 / face.size, (max(wide, 40), 156), pair[0].turn)[0]
                out["art"].append(Specimen(encode(cv2.convertScaleAbs(art * (250 / np.percentile(art, 92, (0, 1)))))))
        elif face.heat > 0.25:
            rows.append((FACE, face.x, face.y, face.size, face.turn, 0, 0.6))
    rows += [
        (DECOY, s.x, s.y, s.size, s.turn, 0, 1)
        for s in spots
        if not any(np.hypot(s.x - row[1], s.y - row[2]) < 0.6 * row[3] for row in rows if row[0] == INDEX)
    ]
    size = float(np.median([s.size for s in good])) if good else max(image.shape) / 14
    for span in (6, 15, 20, 27, 36, 48) if good else (rng.uniform(15, 48),):
        if (zoom := span / size) < 1.3 and (good or rows):
            things = np.array(rows, np.float32).reshape(-1, 7)
            things[:, 1:3], things[:, 3] = (things[:, 1:3] + 0.5) * zoom - 0.5, things[:, 3] * zoom
            out["realcards"].append(Specimen(encode(crops.shrink(image, zoom)), things))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["dice", "cards"])
    parser.add_argument("photos", type=Path)
    parser.add_argument("--work", type=Path, default=Path("work"))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    out: Harvest = defaultdict(list)
    for photo in photos.listed(args.photos):
        if not photo.held_out and (args.what == "dice" or photo.expect == "cards" or rng.random() < 0.15):
            (harvest_dice if args.what == "dice" else harvest_cards)(rng, photo, out)
    out["realsights-faces"] += [one for table in out["realcards"][::2] for one in sights.of_faces(rng, table)]
    for name, scenes in out.items():
        if scenes:
            shards.save(args.work, f"{name}-0", scenes)
            print(name, len(scenes))


if __name__ == "__main__":
    main()
