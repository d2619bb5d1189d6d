"""For each network: how a scene becomes training examples, and the loss on a batch of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from training.render.camera import candlelit
from training.render.scenes import DECOY, FACE, INDEX, Scene
from vision import crops
from vision.labels import (
    DIE_CROP,
    FINDER_STRIDE,
    INDEX_SHAPE,
    INDEX_SPAN,
    MARK_SIZE,
    MARKS,
    NO_MARK,
    POINTER_SIZE,
    POINTER_SPAN,
    RANKS,
    SHAPES,
    SUITS,
    Array,
)

Examples = Iterator[tuple[Array, Array]]
MIDDLE = (DIE_CROP - 1) / 2
CELLS = POINTER_SIZE // 4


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


def _pointer_examples(rng: Generator, scene: Scene) -> Examples:
    scale, (dx, dy) = np.exp(rng.normal(0, 0.11)), rng.normal(0, 5.5, 2)
    if SHAPES[scene.shape] == "dreidel" and rng.random() < 0.3:  # the finder often takes the body and leaves the handle
        scale, (dx, dy) = scale * rng.uniform(1.1, 1.4), rng.normal(0, 8, 2)
    overhead = scene.tilt < (0.2 if SHAPES[scene.shape] == "d20" else 0.3)
    turn = rng.uniform(0, 7) if overhead and rng.random() < 0.7 else rng.normal(0, 0.07)
    zoom = POINTER_SIZE / POINTER_SPAN * scale
    image = scene.image()
    if rng.random() < 0.05:  # half out of the picture
        turned, edge = np.rot90(image, int(rng.integers(4))), int(rng.integers(30, 68))
        turned[:edge] = turned[edge]
    patch, place = crops.cut(
        image, MIDDLE + dx, MIDDLE + dy, zoom, (POINTER_SIZE,) * 2, turn, _skew(rng, 0.025, rng.random() < 0.5)
    )
    heat, cells, extent = np.zeros((CELLS, CELLS)), np.arange(CELLS) * 4 + 1.5, 30.0
    for x, y, size, _, _, weight in scene.marks[scene.marks[:, 5] > 0]:
        x, y = place @ (x, y, 1)
        heat += weight * np.exp(-((cells - x) ** 2 + (cells[:, None] - y) ** 2) / (2 * 2.3**2))
        extent = size
    heat /= heat.sum() + 1e-9
    x, y = (place @ (MIDDLE, MIDDLE, 1) - (POINTER_SIZE - 1) / 2) / 8
    sizes = [np.log(scale) * 4, np.log(extent * zoom / 24) * 4, scene.tilt * 3]
    yield _recolour(rng, patch, True), np.array([*heat.ravel(), scene.shape, x, y, *sizes], np.float32)


def _pointer_loss(out: Tensor, target: Tensor) -> Tensor:
    n = CELLS**2
    heat, shape = target[:, :n], target[:, n].long()
    pointing = (torch.xlogy(heat, heat) - heat * out[:, :n].log_softmax(1)).sum(1).mean()
    known = (shape > 0)[:, None] * torch.ones(5)
    known[:, 3:] *= heat.sum(1, keepdim=True) > 0.5
    fit = (functional.smooth_l1_loss(out[:, -5:], target[:, n + 1 :], reduction="none", beta=0.2) * known).mean()
    return pointing + 0.6 * functional.cross_entropy(out[:, n : n + len(SHAPES)], shape) + 1.5 * fit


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


def _mark_examples(rng: Generator, scene: Scene) -> Examples:
    chosen = [
        m for m in scene.marks if (m[5] > 0.05 and rng.random() < 0.4 + m[5]) or (m[4] > 0.6 and rng.random() < 0.15)
    ]
    if not len(scene.marks) and not scene.shape and rng.random() < 0.25:
        chosen = [np.array([*rng.uniform(30, 98, 2), rng.uniform(25, 70), NO_MARK])]
    if chosen and MARKS[int(chosen[0][3])].startswith(("pips", "6", "9")):  # the commonest marks, and the hardest
        chosen.append(chosen[0])
    image = scene.image() if chosen else np.zeros(0)
    for x, y, extent, label in (mark[:4] for mark in chosen):
        dx, dy = rng.normal(0, 0.045 * extent, 2)
        zoom = MARK_SIZE / extent * np.exp(rng.normal(0, 0.11))
        pips = MARKS[int(label)].startswith("pips")
        patch, _ = crops.cut(
            _glinting(rng, image, x, y, extent) if rng.random() < (0.6 if pips else 0.1) else image,
            x + dx,
            y + dy,
            zoom,
            (MARK_SIZE,) * 2,
            rng.uniform(0, 7),
            _skew(rng, 0.05, pips and rng.random() < 0.5),
        )
        patch = _recolour(rng, patch, True)
        yield (255 - patch if rng.random() < 0.15 else patch), np.array([label], np.float32)


def _mark_loss(out: Tensor, target: Tensor) -> Tensor:
    return functional.cross_entropy(out[:, : len(MARKS)], target[:, 0].long(), label_smoothing=0.005)


def _index_examples(rng: Generator, scene: Scene) -> Examples:
    image, things = scene.image(), scene.things
    indices = things[things[:, 0] == INDEX]
    for _, x, y, size, turn, label, visible in indices:
        if size < 13 or 0.7 < visible < 0.81 or (visible <= 0.7 and rng.random() < 0.5) or rng.random() > size / 25:
            continue
        rough = 1.0 if rng.random() < 0.5 else 0.4
        (dx, dy), scale = rng.normal(0, 0.075 * size * rough, 2), rng.normal(0, 0.14 * rough)
        twist = rng.normal(0, 0.22 * rough)
        patch, place = crops.cut(
            image,
            x + dx,
            y + dy,
            INDEX_SPAN / size * np.exp(scale),
            INDEX_SHAPE,
            turn - twist,
            np.diag([np.exp(rng.normal(0, 0.08)), 1]),
        )
        offset = (place @ (x, y, 1) - (np.array(INDEX_SHAPE) - 1) / 2) / 4
        rank, suit = divmod(int(label), len(SUITS)) if visible > 0.7 else (len(RANKS), 0)
        yield _recolour(rng, patch, False), np.array([rank, suit, *offset, scale * 5, twist * 4], np.float32)
    for _ in range(2 + (things[:, 0] == DECOY).any()):  # pips, courts and table, and indices upside down
        x, y, size, turn = *rng.uniform(0, image.shape[1::-1]), np.exp(rng.uniform(2.7, 4.2)), rng.uniform(0, 7)
        decoys = things[things[:, 0] == DECOY]
        if len(things) and rng.random() < 0.85:
            pool = decoys if len(decoys) and rng.random() < 0.7 else things
            kind, x, y, size, turn = pool[rng.integers(len(pool))][:5]
            if kind == INDEX:
                turn += rng.uniform(1.4, 2 * np.pi - 1.4)
            elif kind == FACE:
                (x, y), size = rng.normal(0, size * 0.22, 2) + (x, y), size * rng.uniform(0.15, 0.4)
                turn += rng.choice([0, np.pi, rng.uniform(0, 7)])
        near = np.hypot(indices[:, 1] - x, indices[:, 2] - y) < indices[:, 3] * 0.4
        if not (near & (np.cos(indices[:, 4] - turn) > 0.2)).any():
            patch, _ = crops.cut(image, x, y, INDEX_SPAN / size, INDEX_SHAPE, turn)
            yield _recolour(rng, patch, False), np.array([len(RANKS), 0, 0, 0, 0, 0], np.float32)


def _index_loss(out: Tensor, target: Tensor) -> Tensor:
    rank, suit, n = target[:, 0].long(), target[:, 1].long(), len(RANKS) + 1
    rest = functional.cross_entropy(out[:, n : n + 4], suit, reduction="none", label_smoothing=0.003)
    rest = rest + functional.smooth_l1_loss(out[:, n + 4 : n + 8], target[:, 2:], reduction="none", beta=0.2).mean(1)
    return functional.cross_entropy(out[:, :n], rank, label_smoothing=0.003) + (rest * (rank < len(RANKS))).mean()


def _finder_examples(classes: int, side: int, least: float, most: float) -> Callable[[Generator, Scene], Examples]:
    """Things from `least` to `most` pixels are sought; others, and half-hidden ones, count neither way."""
    cells = (np.arange(side // FINDER_STRIDE) + 0.5) * FINDER_STRIDE - 0.5

    def examples(rng: Generator, scene: Scene) -> Examples:
        image = scene.image()
        for _ in range(classes):
            middle = rng.uniform(side * 0.4, np.maximum(np.array(image.shape[1::-1]) - side * 0.4, side * 0.41))
            if classes > 1 and len(scene.things) and rng.random() < 0.6:
                middle = (middle + scene.things[rng.integers(len(scene.things)), 1:3]) / 2
            zoom, spin = np.exp(rng.uniform(-0.3, 0.12)), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)
            patch, place = crops.cut(
                image,
                middle[0],
                middle[1],
                zoom,
                (side, side),
                spin,
                _skew(rng, 0, classes == 1 and rng.random() < 0.5),
            )
            target = np.zeros((classes, 8, len(cells), len(cells)), np.float32)  # heat, 5 fits, fit weight, ignore
            for kind, x, y, size, turn, _, visible in scene.things[scene.things[:, 0] < classes]:
                (x, y), size, plane = place @ (x, y, 1), size * zoom, target[int(kind)]
                if not (-20 < x < side + 20 and -20 < y < side + 20) or visible < 0.4:
                    continue
                away = (cells - x) ** 2 + (cells[:, None] - y) ** 2
                low, high, clear = (44, 150, 0.75) if kind == FACE else (least, most, 0.85)
                margin = size * (0.25 if kind == FACE else 0.12 if classes > 1 else -0.1)
                if not (low < size < high and visible > clear and margin < min(x, y) and max(x, y) < side - margin):
                    if low * 0.65 < size < high * 1.6:
                        plane[7][away < max(10, size * 0.3) ** 2] = 1
                    continue
                heat = np.exp(-(away - away.min()) / (2 * max(3.5, size * (0.08 if kind == FACE else 0.13)) ** 2))
                own = (heat > 0.25) & (heat > plane[0])
                angle = (turn - spin) * (2 if kind == FACE else 1)  # a face looks the same either way up
                fits = [
                    (x - cells) / 8,
                    (y - cells[:, None]) / 8,
                    np.log(size / 32) * 2,
                    np.cos(angle),
                    np.sin(angle),
                    heat,
                ]
                for channel, fit in enumerate(fits, 1):
                    np.copyto(plane[channel], fit, where=own, casting="same_kind")
                np.maximum(plane[0], heat, out=plane[0])
            yield _recolour(rng, patch, classes == 1), target

    return examples


def _finder_loss(out: Tensor, target: Tensor) -> Tensor:
    out = out.unflatten(1, (-1, 6))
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
class Lesson:
    shards: str
    batch: int
    examples: Callable[[Generator, Scene], Examples]
    pack: Callable[[list[Array]], Array]
    loss: Callable[[Tensor, Tensor], Tensor]


LESSONS = {
    "dice_finder": Lesson("dice", 24, _finder_examples(1, 128, 12, 66), crops.pack_scenes, _finder_loss),
    "pointer": Lesson("die", 96, _pointer_examples, crops.pack, _pointer_loss),
    "mark_reader": Lesson("die", 160, _mark_examples, crops.pack, _mark_loss),
    "card_finder": Lesson("cards", 16, _finder_examples(2, 160, 12, 56), crops.pack_scenes, _finder_loss),
    "index_reader": Lesson("cards", 128, _index_examples, crops.pack, _index_loss),
}
