"""For each network: how a scene becomes training examples, and the loss on a batch of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from training.render import textures
from training.render.camera import candlelit
from training.render.dice_scenes import MIDDLE, MIX
from training.render.scenes import DECOY, FACE, INDEX, Specimen, encode
from vision import crops
from vision.detect import likeness, outputs
from vision.labels import (
    INDEX_SHAPE,
    INDEX_SPAN,
    INSPECTED,
    INSPECTOR_SIZE,
    MARK_SIZE,
    MARKS,
    NO_MARK,
    POINTER_SIZE,
    POINTER_SPAN,
    RANKS,
    SHAPES,
    SIGNS,
    SUITS,
    SYMMETRIC_SIGNS,
    Array,
)

Examples = Iterator[tuple[Array, Array]]
# In a mirror these are still themselves, at some turn.
SYMMETRIC_MARKS = {
    "0",
    "1",
    "3",
    "8",
    "10",
    "11",
    "13",
    "18",
    "nun",
    "heh",
    "shin",
    "none",
    *(f"pips{n}" for n in range(7)),
}


def _recolour(rng: Generator, patch: Array, any_hue: bool) -> Array:
    if any_hue and rng.random() < 0.5:
        patch = cv2.transform(patch, np.eye(3)[rng.permutation(3)])
    if rng.random() < 0.5:
        mix = (np.eye(3) + rng.normal(0, 0.06, (3, 3))) * np.exp(rng.normal(-0.1, 0.25))
        patch = cv2.transform(patch, mix)
    if rng.random() < 0.12 and patch.mean() > 80:
        patch = candlelit(rng, patch, grain=rng.uniform(0.1, 0.8))
    return patch


def _skew(rng: Generator, amount: float, mirror: bool = False) -> Array:
    return (np.eye(2) + rng.normal(0, amount, (2, 2))) * np.array([[-1 if mirror else 1], [1]])


def _lens(rng: Generator) -> Array:
    """A wide lens draws out what lies near the edge of its view."""
    turn, amount = rng.uniform(0, 7), rng.uniform(0, 0.13) * (rng.random() < 0.4)
    return np.cosh(amount) * np.eye(2) + np.sinh(amount) * np.array(
        [[np.cos(turn), np.sin(turn)], [np.sin(turn), -np.cos(turn)]]
    )


def _class_loss(logits: Tensor, chances: Tensor, smoothing: float = 0) -> Tensor:
    """Cross-entropy, less its least possible value. Rows that are not known count for nothing."""
    chances = (chances * (1 - smoothing) + smoothing / chances.shape[1]).nan_to_num()
    return (torch.xlogy(chances, chances) - chances * logits.log_softmax(1)).sum(1).mean()


def _fit_loss(out: Tensor, target: Tensor, beta: float = 0.2) -> Tensor:
    known = ~target.isnan()
    return functional.smooth_l1_loss(out[known], target[known], reduction="sum", beta=beta) / (known.sum() + 1)


def _pointer_examples(rng: Generator, scene: Specimen) -> Examples:
    for _ in range(2 if SHAPES[scene.shape] == "prism" else 1):  # its marks are the closest, and the hardest to place
        yield from _pointer_example(rng, scene)


def _pointer_example(rng: Generator, scene: Specimen) -> Examples:
    shape, rough = SHAPES[scene.shape], 1.0 if rng.random() < 0.6 else 0.4
    scale, (dx, dy) = np.exp(rng.normal(0, 0.11 * rough)), rng.normal(0, 5.5 * rough, 2)
    if shape == "dreidel" and rng.random() < 0.3:  # the finder often takes the body and leaves the handle
        scale, (dx, dy) = scale * rng.uniform(1.1, 1.4), rng.normal(0, 8, 2)
    if shape == "prism" and rng.random() < 0.5:  # it is looked at from nearer too, and the finder may take one end
        scale, (dx, dy) = rng.uniform(1.15, 1.7), rng.normal(0, 4 + 6 * (rng.random() < 0.4), 2)
    # A photographer's tilt moves the top face up the picture. From any other side, looks alone cannot tell it.
    overhead = scene.tilt < (0.2 if shape == "d20" else 0.3) or shape == "tetra"
    turned = rng.random() < (0.6 if overhead or shape in ("prism", "ball") else 0.35 if shape == "dreidel" else 0.12)
    told = (overhead or not turned) and np.degrees(scene.tilt) < 1.36 * MIX.get(shape, (0, 90))[1]
    zoom, image = POINTER_SIZE / POINTER_SPAN * scale, scene.image()
    if rng.random() < 0.05:  # half out of the picture
        cropped, edge = np.rot90(image, int(rng.integers(4))), int(rng.integers(30, 68))
        cropped[:edge] = cropped[edge]
    turn, stretch = (
        rng.uniform(0, 7) if turned else rng.normal(0, 0.07),
        _skew(rng, 0.02, rng.random() < 0.5) @ _lens(rng),
    )
    patch, place = crops.cut(image, MIDDLE + dx, MIDDLE + dy, zoom, (POINTER_SIZE,) * 2, turn, stretch)
    seen = scene.marks[(scene.marks[:, 4] > 0.3) | (scene.marks[:, 5] > 0)]
    linear = place[:, :2].T
    marks = np.c_[seen[:, :2] @ linear + place[:, 2], seen[:, 6:] @ linear / zoom, seen[:, 5] * (1 if told else np.nan)]
    extent = seen[seen[:, 5].argmax(), 2] * zoom if len(seen) else 0
    yield (
        _recolour(rng, patch, True),
        outputs.encode_pointer(scene.shape, place @ (MIDDLE, MIDDLE, 1), scale, extent, marks),
    )


def _pointer_loss(out: Tensor, target: Tensor) -> Tensor:
    got, want = outputs.POINTER.split(out), outputs.POINTER.split(target)
    listed = ~want["mark"].isnan()
    marks = functional.binary_cross_entropy_with_logits(got["mark"][listed], want["mark"][listed])
    fits = (("fit", 1.2, 0.1), ("extent", 0.3, 0.2), ("way", 2.0, 0.1), ("normal", 1.5, 0.1))
    return (
        _class_loss(got["top"], want["top"])
        + 0.8 * _class_loss(got["shape"], want["shape"])
        + 10 * marks
        + sum(weight * _fit_loss(got[name], want[name], beta) for name, weight, beta in fits)
    )


def _spoilt(rng: Generator, patch: Array, least: float) -> Array:
    """Now and then with as little as the `least` share of its detail, burnt out or coarsely compressed."""
    if rng.random() < 0.15:
        patch = cv2.resize(crops.shrink(patch, rng.uniform(least, 0.8)), patch.shape[1::-1])
    if rng.random() < 0.06 and (burnt := cv2.convertScaleAbs(patch, alpha=rng.uniform(1.3, 2.4))).std() > 20:
        patch = burnt
    return Specimen(encode(patch, int(rng.integers(10, 40)))).image() if rng.random() < 0.05 else patch


def _inspector_examples(rng: Generator, scene: Specimen) -> Examples:
    for _ in range(2 if scene.things[0, 5] else 1):  # there are over twice as many close-ups of other things
        yield from _inspector_example(rng, scene)


def _inspector_example(rng: Generator, scene: Specimen) -> Examples:
    kind, x, y, size, _, truth, _ = scene.things[0]
    what, image = list(INSPECTED)[int(kind)], scene.image()
    if rng.random() < 0.06:  # at the edge of the picture, or filling it
        sides = rng.permutation(4)[: rng.choice([1, 1, 2, 4])]
        for side in sides:
            turned, edge = np.rot90(image, side), int(x - size * rng.uniform(0.1 if len(sides) == 1 else 0.4, 0.7))
            turned[:edge] = turned[edge]
    (dx, dy), zoom = rng.normal(0, 0.04 * size, 2), np.exp(rng.normal(0, 0.08))
    turn = rng.normal(0, 0.12) + rng.integers(4) * (np.pi if what == "face" else np.pi / 2) * (rng.random() < 0.6)
    patch, _ = crops.cut(image, x + dx, y + dy, zoom, (INSPECTOR_SIZE,) * 2, turn, _skew(rng, 0.03, rng.random() < 0.5))
    yield _spoilt(rng, _recolour(rng, patch, what == "die"), 0.4), outputs.encode_inspector(what, bool(truth))


def _inspector_loss(out: Tensor, target: Tensor) -> Tensor:
    known = ~target.isnan()
    return functional.binary_cross_entropy_with_logits(out[known], target[known] * 0.999 + 0.0005)


def _glinting(rng: Generator, image: Array, x: float, y: float, extent: float) -> Array:
    """Polished plastic mirrors lamps as arcs, streaks and specks, which are no part of the mark."""
    glints = np.zeros(image.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 7)):
        centre = (rng.normal(0, extent * 0.2, 2) + (x, y)).astype(int).tolist()
        reach = extent * (rng.uniform(0.1, 0.35) if rng.random() < 0.7 else rng.uniform(0, 0.04))
        axes, width = (int(reach), int(reach * rng.uniform(0.4, 1))), 1 + int(rng.random() * extent / 25)
        cv2.ellipse(
            glints, centre, axes, rng.uniform(0, 360), 0, rng.uniform(30, 220), int(rng.integers(90, 240)), width
        )
    share = cv2.cvtColor(cv2.GaussianBlur(glints, (0, 0), rng.uniform(0.6, 1.4)), cv2.COLOR_GRAY2BGR)
    return cv2.add(image, cv2.multiply(255 - image, share, scale=1 / 255))


def _mark_examples(rng: Generator, scene: Specimen) -> Examples:
    aside = {"prism": 0.35, "ball": 0.3, "dreidel": 0.5, "tetra": 0.05}.get(SHAPES[scene.shape], 0.15)
    chosen = [
        m
        for m in scene.marks
        if (m[5] > 0.05 and rng.random() < 0.4 + m[5])
        or (m[4] > 0.55 and rng.random() < (0.6 if m[3] > NO_MARK else aside))
    ]
    if not len(scene.marks) and not scene.shape and rng.random() < 0.2:
        chosen = [np.array([*rng.uniform(30, 98, 2), rng.uniform(25, 70), NO_MARK, 1, 1, 0, 0])]
    if chosen and chosen[0][3] < NO_MARK and MARKS[int(chosen[0][3])].startswith(("pips", "6", "9")):
        chosen.append(chosen[0])  # the commonest marks, and the hardest
    image = scene.image() if chosen else np.zeros(0)
    for x, y, extent, label, _, _, *normal in chosen:
        name = MARKS[min(int(label), NO_MARK)]
        dx, dy = rng.normal(0, 0.045 * extent, 2)
        zoom, turn = MARK_SIZE / extent * np.exp(rng.normal(0, 0.11)), rng.uniform(0, 7)
        pips = name.startswith("pips")
        mirror = label < NO_MARK and rng.random() < (0.5 if pips else 0.12)
        source = _glinting(rng, image, x, y, extent) if rng.random() < (0.45 if pips else 0.1) else image
        lean = np.nan_to_num(normal) + rng.normal(0, 0.06 + 0.15 * np.isnan(normal[0]), 2)
        stretch = _skew(rng, 0.04, mirror) @ crops.turning(turn) @ crops.flattening(lean, rng.uniform(0.3, 1))
        patch, _ = crops.cut(source, x + dx, y + dy, zoom, (MARK_SIZE,) * 2, stretch=stretch)
        patch = _recolour(rng, patch, True)
        label = outputs.MIRRORED_MARK if mirror and name not in SYMMETRIC_MARKS else int(label)
        yield (255 - patch if rng.random() < 0.15 else patch), outputs.encode_mark(label)


def _mark_loss(out: Tensor, target: Tensor) -> Tensor:
    return _class_loss(outputs.MARK.split(out)["mark"], target, 0.002)


def _covered(rng: Generator, patch: Array) -> tuple[Array, Array]:
    """An index under a fingertip or a card's edge, and the shares of its rank's ink and its suit's that are lost."""
    cover, bearing = np.zeros(patch.shape[:2], np.uint8), rng.normal(np.pi / 2, 1.3)
    way, finger = np.array([np.cos(bearing), np.sin(bearing)]), rng.random() < 0.65
    width = int(rng.integers(18, 44)) if finger else 300
    tip = np.array([16, 24]) + rng.normal(0, 4, 2) + way * (rng.uniform(-1, 17) + width / 2)
    cv2.line(cover, tip.astype(int).tolist(), (tip + way * 80).astype(int).tolist(), 255, width, cv2.LINE_AA)
    share = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.4, 1.6))[..., None] / np.float32(255)
    paper = np.percentile(patch[8:40, 6:26], 85, (0, 1))
    skin = textures.hsv(rng.normal(0.04, 0.02), rng.uniform(0.2, 0.65), rng.uniform(0.25, 1))
    colour = paper * (skin if finger else textures.colour(rng) if rng.random() < 0.3 else rng.uniform(0.9, 1.05))
    shadow = 1 - rng.uniform(0.05, 0.6) * cv2.GaussianBlur(share, (0, 0), rng.uniform(1, 4))[..., None]
    ink = np.maximum(likeness.ink(patch).max(2) - 0.15, 0) + 1e-4
    parts = (np.s_[7:26, 7:25], np.s_[28:41, 8:24])
    lost = np.array([(ink[part] * share[part][..., 0]).sum() / ink[part].sum() for part in parts])
    return np.clip(patch * shadow * (1 - share) + colour * share, 0, 255).astype(np.uint8), lost


def _index_examples(rng: Generator, scene: Specimen) -> Examples:
    image, things = scene.image(), scene.things
    indices = things[things[:, 0] == INDEX]
    for _, x, y, size, turn, label, visible in indices:
        sign, suit = SIGNS[int(label) // len(SUITS)], int(label) % len(SUITS)
        # The smallest are mostly illegible, and the usual ranks are drawn far more often than the other signs.
        worth = min(1, (size - 13) / 10) * (0.25 if visible <= 0.7 else 0.5 if sign in RANKS else 1)
        if 0.7 < visible < 0.81 or rng.random() > worth:
            continue
        mirror = sign not in SYMMETRIC_SIGNS and rng.random() < 0.11
        rough = 1.0 if rng.random() < 0.35 else 0.35
        (dx, dy), scale = rng.normal(0, 0.075 * size * rough, 2), rng.normal(0, 0.14 * rough)
        twist, way = rng.normal(0, 0.22 * rough), -1 if mirror else 1
        zoom, stretch = INDEX_SPAN / size * np.exp(scale), np.diag([way * np.exp(rng.normal(0, 0.08)), 1])
        patch, place = crops.cut(image, x + dx, y + dy, zoom, INDEX_SHAPE, turn - twist, stretch)
        fit = np.array([*(place @ (x, y, 1) - (np.array(INDEX_SHAPE) - 1) / 2), scale, twist * way])
        patch, (rank_lost, suit_lost) = _covered(rng, patch) if rough < 1 and rng.random() < 0.22 else (patch, (0, 0))
        if 0.12 < rank_lost < 0.35 or (rank_lost <= 0.12 and 0.15 < suit_lost < 0.4):
            continue
        suits = np.full(len(SUITS), 1 / len(SUITS)) if suit_lost >= 0.4 else np.eye(len(SUITS))[suit]
        if visible <= 0.7 or rank_lost >= 0.35:
            target = outputs.encode_index("none")
        else:
            target = outputs.encode_index("mirrored" if mirror else sign, None if sign == "other" else suits, fit)
        yield _recolour(rng, patch, False), target
    for _ in range(
        min(3, (things[:, 0] == DECOY).sum()) or rng.random() < 0.4
    ):  # pips, courts and table, and indices upside down
        x, y, size, turn = *rng.uniform(0, image.shape[1::-1]), np.exp(rng.uniform(2.7, 4.2)), rng.uniform(0, 7)
        decoys = things[things[:, 0] == DECOY]
        if len(things) and rng.random() < 0.92:
            pool = decoys if len(decoys) and rng.random() < 0.8 else things
            kind, x, y, size, turn = pool[rng.integers(len(pool))][:5]
            if kind == DECOY:  # as it may be once the reader has centred it
                (x, y), size, turn = (
                    rng.normal((x, y), size * 0.06),
                    size * np.exp(rng.normal(0, 0.1)),
                    rng.normal(turn, 0.15),
                )
            elif kind == INDEX:
                turn += rng.choice([rng.normal(np.pi, 0.15), rng.uniform(1.4, 2 * np.pi - 1.4)])
            elif kind == FACE:
                (x, y), size = rng.normal(0, size * 0.22, 2) + (x, y), size * rng.uniform(0.15, 0.5)
                turn += rng.choice([0, np.pi, rng.uniform(0, 7)])
        near = (np.hypot(indices[:, 1] - x, indices[:, 2] - y) < indices[:, 3] * 0.4) & (indices[:, 3] > 0.55 * size)
        if not (near & (np.cos(indices[:, 4] - turn) > 0.2)).any():
            patch, _ = crops.cut(image, x, y, INDEX_SPAN / size, INDEX_SHAPE, turn)
            yield _recolour(rng, patch, False), outputs.encode_index("none")


def _index_loss(out: Tensor, target: Tensor) -> Tensor:
    got, want = outputs.INDEX.split(out), outputs.INDEX.split(target)
    classes = _class_loss(got["sign"], want["sign"], 0.002) + _class_loss(got["suit"], want["suit"], 0.002)
    return classes + 0.7 * _fit_loss(got["fit"], want["fit"])


def _finder_examples(classes: int, side: int, least: float, most: float) -> Callable[[Generator, Specimen], Examples]:
    """Things from `least` to `most` pixels are sought; others, and half-hidden ones, count neither way."""
    cells = outputs.finder_cells(side)

    def examples(rng: Generator, scene: Specimen) -> Examples:
        image = scene.image()
        for _ in range(classes):
            middle = rng.uniform(side * 0.4, np.maximum(np.array(image.shape[1::-1]) - side * 0.4, side * 0.41))
            if classes > 1 and len(scene.things) and rng.random() < 0.6:
                middle = (middle + scene.things[rng.integers(len(scene.things)), 1:3]) / 2
            zoom, spin = np.exp(rng.uniform(-0.3, 0.12)), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)
            mirror = rng.random() < (0.5 if classes == 1 else 0.08)
            patch, place = crops.cut(image, middle[0], middle[1], zoom, (side, side), spin, _skew(rng, 0, mirror))
            target = np.zeros((classes, 8, len(cells), len(cells)), np.float32)  # heat, 5 fits, fit weight, ignore
            for kind, x, y, size, turn, _, visible in scene.things[scene.things[:, 0] < classes]:
                (x, y), size, plane = place @ (x, y, 1), size * zoom, target[int(kind)]
                if not (-20 < x < side + 20 and -20 < y < side + 20) or visible < 0.4:
                    continue
                low, high, clear = (44, 150, 0.75) if kind == FACE else (least, most, 0.85)
                margin = size * (0.25 if kind == FACE else 0.12 if classes > 1 else -0.1)
                if not (low < size < high and visible > clear and margin < min(x, y) and max(x, y) < side - margin):
                    if low * 0.65 < size < high * 1.6:
                        plane[7][(cells - x) ** 2 + (cells[:, None] - y) ** 2 < max(10, size * 0.3) ** 2] = 1
                    continue
                spread, angle = max(3.5, size * (0.08 if kind == FACE else 0.13)), (turn - spin) * (-1) ** mirror
                new = outputs.encode_finder(int(kind), x, y, size, angle, spread, side)
                own = (new[0] > 0.25) & (new[0] > plane[0])
                np.copyto(plane[1:6], new[1:], where=own)
                np.copyto(plane[6], new[0], where=own)
                np.maximum(plane[0], new[0], out=plane[0])
            patch = _recolour(rng, patch, classes == 1)
            yield _spoilt(rng, patch, 0.6), target

    return examples


def _finder_loss(out: Tensor, target: Tensor) -> Tensor:
    out = out.unflatten(1, (-1, outputs.FINDER_PLANES))
    logit, heat = out[:, :, 0], target[:, :, 0]
    # The quality focal loss: heat is a soft target, and cells already right count for little.
    miss = (
        functional.binary_cross_entropy_with_logits(logit, heat, reduction="none")
        * (logit.sigmoid() - heat).abs() ** 1.5
    )
    miss = miss * (1 - target[:, :, 7] * (heat < 0.1))
    fit = functional.smooth_l1_loss(out[:, :, 1:], target[:, :, 1:6], reduction="none", beta=0.15)
    fit = (fit if out.shape[1] > 1 else fit[:, :, :3]).sum(2) * target[:, :, 6]
    return (miss.sum() + 0.3 * fit.sum()) / ((heat > 0.999).sum() + 1)


@dataclass(frozen=True)
class Objective:
    shards: str
    batch: int
    examples: Callable[[Generator, Specimen], Examples]
    pack: Callable[[list[Array]], Array]
    loss: Callable[[Tensor, Tensor], Tensor]


OBJECTIVES = {
    "dice_finder": Objective("dice", 16, _finder_examples(1, 128, 12, 66), crops.pack_scenes, _finder_loss),
    "pointer": Objective("die", 48, _pointer_examples, crops.pack, _pointer_loss),
    "inspector": Objective("sights", 96, _inspector_examples, crops.pack, _inspector_loss),
    "mark_reader": Objective("die", 80, _mark_examples, crops.pack, _mark_loss),
    "card_finder": Objective("cards", 10, _finder_examples(2, 160, 12, 56), crops.pack_scenes, _finder_loss),
    "index_reader": Objective("cards", 64, _index_examples, crops.pack, _index_loss),
}
