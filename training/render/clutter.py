"""What else lies on a tavern table: coins, chips, cups, crumbs, writing, cables and hands."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render import glyphs, textures
from vision.labels import Array


def lay(scene: Array, pixels: Array, place: Array) -> None:
    """Lays premultiplied BGRA floats on a scene through a 2x3 or 3x3 transform."""
    place = np.vstack([place, [0, 0, 1]])[:3]
    h, w = pixels.shape[:2]
    corners = cv2.perspectiveTransform(np.array([[[0, 0], [w, 0], [w, h], [0, h]]], np.float64), place)[0]
    left, top = np.maximum(np.floor(corners.min(0)).astype(int), 0)
    right, bottom = np.minimum(np.ceil(corners.max(0)).astype(int) + 1, scene.shape[1::-1])
    if right <= left or bottom <= top:
        return
    zoom = (cv2.contourArea(corners.astype(np.float32)) / (w * h)) ** 0.5
    if zoom < 0.8:  # warping alone would alias
        pixels = cv2.resize(pixels, (max(2, round(w * zoom)), max(2, round(h * zoom))), interpolation=cv2.INTER_AREA)
        kx, ky = w / pixels.shape[1], h / pixels.shape[0]
        place = place @ np.array([[kx, 0, (kx - 1) / 2], [0, ky, (ky - 1) / 2], [0, 0, 1]])
    place = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ place
    warped = cv2.warpPerspective(pixels, place, (int(right - left), int(bottom - top)))
    part = scene[top:bottom, left:right]
    part *= cv2.cvtColor(1 - warped[..., 3], cv2.COLOR_GRAY2BGR)
    part += cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)


def placing(source: tuple[float, float], target: tuple[float, float], zoom: float, turn: float = 0) -> Array:
    """Moves `source` to `target`, scaled, and turned clockwise by `turn` radians."""
    place = cv2.getRotationMatrix2D((float(source[0]), float(source[1])), -np.degrees(turn), float(zoom))
    place[:, 2] += np.subtract(target, source)
    return place


def with_shadow(pixels: Array, strength: float, blur: int, shift: tuple[int, int]) -> Array:
    """BGRA bytes to premultiplied floats, with a margin of 12 pixels that holds a drop shadow."""
    padded = cv2.copyMakeBorder(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA), 12, 12, 12, 12, cv2.BORDER_CONSTANT)
    sprite = padded * np.float32(1 / 255)
    alpha = np.ascontiguousarray(sprite[..., 3])
    sprite[..., 3] += (1 - alpha) * np.roll(cv2.blur(alpha, (blur, blur)), shift, (0, 1)) * strength
    return sprite


def round_thing(rng: Generator) -> Array:
    """A coin, a chip, a cup or a plain spot, 96 pixels wide inside its margin."""
    pick, base = rng.random(), textures.colour(rng)
    if pick < 0.45:
        base = textures.hsv(rng.normal(0.1, 0.03), rng.uniform(0, 0.75), rng.uniform(0.4, 0.9))
    elif pick < 0.72 and rng.random() < 0.4:
        base = textures.hsv(0.1, 0.05, 0.95)
    shade = textures.noise(rng, (96, 96), int(rng.integers(2, 7))) * rng.uniform(0, 0.3) + 0.5
    face = (textures.blend(base * 0.6, np.clip(base * 1.3, 0, 1), shade) * 255).astype(np.uint8)
    other = (np.clip(base * rng.uniform(0.4, 1.6), 0, 1) if pick < 0.45 else textures.colour(rng)) * 255
    if pick < 0.85:
        cv2.circle(face, (48, 48), int(rng.integers(28, 46)), other.tolist(), int(rng.integers(1, 5)), cv2.LINE_AA)
    if pick < 0.6:
        page = np.zeros((96, 96), np.uint8)
        font = glyphs.pick_font(rng)
        sign = glyphs.word(font, str(rng.choice([1, 2, 5, 10, 20, 50])), 4) if rng.random() < 0.6 else glyphs.rune(rng)
        tall = rng.uniform(20, 45)
        glyphs.stamp(page, sign, 48, 48, min(60, tall * sign.shape[1] / sign.shape[0]), tall)
        for angle in np.arange(0, 6.2, 0.35) if pick < 0.3 else ():
            cv2.circle(page, (int(48 + 39 * np.cos(angle)), int(48 + 39 * np.sin(angle))), 2, 255, 1)
        face[page > 127] = other
    if 0.45 < pick < 0.72:
        for start in range(0, 360, int(rng.choice([45, 60, 90]))):
            cv2.ellipse(face, (48, 48), (43, 43), start, 0, 14, other.tolist(), 9)
            for dx, dy in rng.integers(-4, 5, (rng.integers(0, 6), 2)).tolist():
                angle = np.radians(start + 30)
                cv2.circle(
                    face, (int(48 + 38 * np.cos(angle)) + dx, int(48 + 38 * np.sin(angle)) + dy), 2, other.tolist(), -1
                )
    elif 0.72 < pick < 0.85:
        cv2.circle(face, (48, 48), int(rng.integers(30, 42)), (other * 0.5).tolist(), -1, cv2.LINE_AA)
    alpha = np.zeros((96, 96), np.uint8)
    cv2.ellipse(alpha, (48, 48), (47, int(47 * rng.uniform(0.5, 1) ** 0.4)), 0, 0, 360, 255, -1, cv2.LINE_AA)
    return with_shadow(np.dstack([face, alpha]), rng.uniform(0, 0.6), 7, (2, 2))


def hand(rng: Generator) -> Array:
    """Fingers up and the arm down, 160 by 320 inside its margin."""
    skin = textures.hsv(rng.normal(0.05, 0.015), rng.uniform(0.25, 0.6), rng.uniform(0.35, 0.95))
    alpha = np.zeros((320, 160), np.uint8)
    cv2.ellipse(alpha, (80, 135), (44, 52), 0, 0, 360, 255, -1)
    cv2.line(alpha, (80, 150), (80, 320), 255, 62)
    for root, tip in zip((48, 69, 90, 111, 118), (55, 25, 15, 28, 95), strict=True):
        end = (int(80 + (root - 80) * rng.uniform(1, 1.7)), int(tip + rng.uniform(0, 20)))
        cv2.line(alpha, (root - 14 * (tip == 95), 120 + 40 * (tip == 95)), end, 255, 19, cv2.LINE_AA)
    relief = np.minimum(cv2.distanceTransform(alpha, cv2.DIST_L2, 3) / 12, 1) ** 0.5
    face = textures.blend(skin * 0.5, skin, relief * (0.9 + 0.08 * textures.noise(rng, (320, 160), 9)))
    return with_shadow(np.dstack([(face * 255).astype(np.uint8), alpha]), 0.4, 11, (5, 5))


def tray(rng: Generator, scene: Array, whole: bool = False) -> None:
    """A rimmed tray or a mat, seen whole or by a corner, with specks of dust on it."""
    side = len(scene)
    box = cv2.boxPoints(
        (
            rng.normal(side / 2, side * rng.choice([0.03, 0.03 if whole else 0.4]), 2).tolist(),
            (side * np.exp(rng.uniform(-0.65, -0.35 if whole else 0.5)) * rng.uniform(0.85, 1.15, 2)).tolist(),
            rng.normal(0, rng.choice([2, 40])),
        )
    )
    floor = textures.colour(rng) * rng.choice([1, 0.1])
    cv2.fillPoly(scene, [box.astype(np.int32)], floor.tolist())
    for width in sorted(rng.integers(1, side // 8, rng.integers(0, 4)).tolist(), reverse=True):
        for corner in range(4):
            ends = (box[[corner, corner - 1]] + rng.normal(0, 1.5, (2, 2))).astype(int).tolist()
            cv2.line(
                scene,
                ends[0],
                ends[1],
                (textures.colour(rng) if corner == 0 else floor * 0.3 + rng.random() * 0.7).tolist(),
                width,
            )
    for x, y in rng.integers(0, side, (rng.integers(0, 25), 2)).tolist():
        cv2.circle(scene, (x, y), int(rng.integers(0, 3)), (floor + rng.uniform(-0.3, 0.6)).tolist(), -1)


def scatter(rng: Generator, scene: Array, count: int, size: float) -> None:
    """Strews flat clutter over a scene. `size` is roughly a coin's width."""
    h, w = scene.shape[:2]
    for _ in range(count):
        pick, colour = rng.random(), textures.colour(rng).tolist()
        x, y = int(rng.uniform(0, w)), int(rng.uniform(0, h))
        reach = size * np.exp(rng.normal(0, 0.5))
        if pick < 0.35:
            coin = round_thing(rng)
            for _ in range(rng.choice([1, 1, 1, 4])):
                spot = (x + rng.normal(0, reach / 2), y + rng.normal(0, reach / 2))
                lay(scene, coin, placing((60, 60), spot, reach / 96, rng.uniform(0, 7)))
        elif pick < 0.5:
            box = cv2.boxPoints(
                ((x, y), (reach * rng.uniform(0.5, 9), reach * rng.uniform(2, 12)), rng.uniform(0, 180))
            )
            cv2.drawContours(scene, [box.astype(np.int32)], 0, colour, int(rng.choice([-1, -1, 1, 3, 8])))
        elif pick < 0.62:
            cv2.ellipse(
                scene,
                (x, y),
                (int(reach * 4), int(reach * rng.uniform(0.3, 4))),
                rng.uniform(0, 360),
                0,
                rng.uniform(60, 360),
                colour,
                int(rng.integers(1, 6)),
            )
        elif pick < 0.76:
            for _ in range(rng.integers(1, 14)):
                crumb = rng.normal(0, reach * rng.uniform(0.02, 0.14), (6, 2)) + rng.normal(0, reach * 1.5, 2) + (x, y)
                cv2.fillPoly(scene, [cv2.convexHull(crumb.astype(np.int32))], colour)
        elif pick < 0.92:
            text = "".join(rng.choice(list("0123456789AJQK"), rng.integers(1, 9)))
            sign = glyphs.word(glyphs.pick_font(rng), text, 8) / np.float32(255)
            lay(
                scene,
                sign[..., None] * np.array([*colour, 1], np.float32),
                placing((0, 0), (x, y), reach / 130, rng.uniform(0, 7)),
            )
        else:
            lay(scene, hand(rng), placing((92, 60), (x, y), reach / 25, rng.uniform(0, 7)))
