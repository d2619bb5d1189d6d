"""What else lies on a tavern table: coins, chips, cups, keys, pens, crumbs, writing, cables and hands."""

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


def placing(source: tuple[float, float], target: tuple[float, float] | Array, zoom: float, turn: float = 0) -> Array:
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
        sign = (
            glyphs.word(font, str(rng.choice([1, 2, 5, 10, 20, 50])), 4) if rng.random() < 0.6 else glyphs.foreign(rng)
        )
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


def _embossed(rng: Generator, colour: Array, relief: Array, alpha: Array) -> Array:
    """Something of one colour, shaded by its height under a low lamp."""
    height, (across, down) = (
        cv2.GaussianBlur(relief / np.float32(255), (0, 0), rng.uniform(0.6, 1.6)),
        rng.normal(0, 0.3, 2),
    )
    shade = (
        0.5 + across * cv2.Sobel(height, -1, 1, 0) + down * cv2.Sobel(height, -1, 0, 1) + rng.normal(0, 0.2) * height
    )
    shade += textures.noise(rng, (len(alpha), alpha.shape[1]), 4) * rng.uniform(0, 0.25)
    face = textures.blend(colour * 0.3, np.clip(colour * 1.6, 0, 1), shade)
    return with_shadow(np.dstack([(face * 255).astype(np.uint8), alpha]), rng.uniform(0.1, 0.7), 7, (2, 3))


def _metal(rng: Generator) -> Array:
    return textures.hsv(rng.normal(0.1, 0.03), rng.choice([0.05, rng.uniform(0.2, 0.75)]), rng.uniform(0.4, 0.9))


def struck_thing(rng: Generator) -> Array:
    """A coin with a legend in relief, or a button with its holes, 96 pixels wide inside its margin."""
    relief, alpha = np.zeros((2, 96, 96), np.uint8)
    corners = rng.choice([7, 12, 40, 40, 40, 40])
    turns = np.arange(corners) * 2 * np.pi / corners
    cv2.fillPoly(alpha, [(48 + 47 * np.c_[np.cos(turns), np.sin(turns)]).astype(np.int32)], 255, cv2.LINE_AA)
    cv2.circle(relief, (48, 48), int(rng.integers(40, 46)), 255, int(rng.integers(2, 6)))
    if rng.random() < 0.2:
        for x, y in ((-1, -1), (1, 1), (1, -1), (-1, 1))[: rng.choice([2, 4])]:
            cv2.circle(alpha, (48 + 9 * x, 48 + 9 * y), 5, 0, -1, cv2.LINE_AA)
        return _embossed(rng, textures.colour(rng), relief, alpha)
    font = glyphs.pick_font(rng)
    sign = glyphs.word(font, str(rng.choice([1, 2, 5, 10, 20, 50])), 5) if rng.random() < 0.7 else glyphs.foreign(rng)
    tall = rng.uniform(26, 55)
    glyphs.stamp(relief, sign, 48, 46, min(58, tall * sign.shape[1] / sign.shape[0]), tall)
    for angle in np.arange(0, rng.uniform(0, 9), 0.33):
        letter = glyphs.glyph(font, str(rng.choice(list("AEKNORS019"))))
        glyphs.stamp(relief, letter, 48 + 35 * np.sin(angle), 48 - 35 * np.cos(angle), 7, 9, angle)
    coin = _embossed(rng, _metal(rng), relief, alpha)
    if rng.random() < 0.25:  # two metals
        centre = cv2.circle(np.zeros((120, 120), np.uint8), (60, 60), 31, 1, -1) > 0
        coin[centre, :3] *= rng.choice([[0.55, 0.85, 1], [1.3, 1.05, 0.9]])
    return coin


def key_or_pen(rng: Generator) -> Array:
    """96 by 300 inside its margin. The key's bow, or the pen's cap, is about (60, 60)."""
    relief, alpha = np.zeros((2, 300, 96), np.uint8)
    if rng.random() < 0.5:
        bow = cv2.ellipse2Poly((48, 48), rng.integers(34, 47, 2).tolist(), 0, 0, 360, int(rng.choice([10, 45, 60, 90])))
        teeth = [(52 + int(rng.integers(0, 16)), y) for y in range(230, 90, -14)]
        cv2.fillPoly(alpha, [bow], 255, cv2.LINE_AA)
        cv2.fillPoly(alpha, [np.array([(66, 70), (32, 70), (34, 235), *teeth])], 255, cv2.LINE_AA)
        cv2.circle(alpha, (48, int(rng.integers(24, 48))), int(rng.integers(6, 20)), 0, -1, cv2.LINE_AA)
        glyphs.stamp(relief, glyphs.phrase(rng, 4), 48, 66, 44, 12)
        cv2.line(relief, (44, 95), (44, 230), 255, 3)
        return _embossed(rng, _metal(rng), relief | (255 - alpha), alpha)
    width = int(rng.integers(14, 30))
    cv2.line(alpha, (48, 20), (48, 255), 255, width, cv2.LINE_AA)
    cv2.fillPoly(alpha, [np.array([(48 - width // 2, 255), (48 + width // 2, 255), (48, 298)])], 255, cv2.LINE_AA)
    cv2.line(relief, (46, 20), (46, 255), 120, width // 2)
    glyphs.stamp(relief, glyphs.phrase(rng, 7), 48, 150, 80, width * 0.5, np.pi / 2)
    pen = _embossed(rng, textures.colour(rng), relief, alpha)
    pen[: rng.integers(40, 110), :, :3] *= textures.colour(rng)
    return pen


def banknote(rng: Generator) -> Array:
    """Or a beer mat, or a receipt: printed paper, 240 by 130 inside its margin."""
    paper = textures.hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.75, 1))
    ink, page = textures.colour(rng) * 0.6, np.zeros((130, 240), np.uint8)
    for x, y in ((25, 22), (215, 22), (25, 108), (215, 108))[: rng.integers(1, 5)]:
        value = glyphs.word(glyphs.pick_font(rng), str(rng.choice([1, 2, 5, 10, 10, 20, 50, 100])), 5)
        glyphs.stamp(page, value, x, y, min(40, value.shape[1] / 2.2), 26)
    for x, y in rng.uniform((20, 10), (220, 120), (rng.integers(2, 8), 2)):
        glyphs.stamp(page, glyphs.phrase(rng, 7), x, y, rng.uniform(35, 80), rng.uniform(6, 14))
    glyphs.stamp(page, glyphs.foreign(rng), rng.uniform(70, 170), 65, 70, 85)
    share = page / np.float32(255) + np.clip(textures.noise(rng, (130, 240), 9), 0, 1) * rng.uniform(0, 0.5)
    face = (textures.blend(paper, ink, share) * 255).astype(np.uint8)
    return with_shadow(np.dstack([face, np.full_like(page, 255)]), 0.3, 5, (1, 1))


def print_on(rng: Generator, scene: Array, tall: float) -> None:
    """Words, suit signs and boxes as on a casino's felt, with letters about `tall`."""
    colour, turn = np.append(textures.colour(rng), np.float32(1)), rng.choice([0, rng.uniform(0, 7)])
    for x, y in rng.uniform(0, scene.shape[1::-1], (rng.integers(2, 7), 2)):
        pick, zoom = rng.random(), tall / glyphs.HEIGHT * np.exp(rng.normal(0, 0.4))
        if pick < 0.7:
            mask = glyphs.phrase(rng, int(rng.integers(1, 10)))
        elif pick < 0.85:
            mask = glyphs.foreign(rng)
        else:
            mask = cv2.rectangle(np.zeros((200, 140), np.uint8), (4, 4), (135, 195), 255, int(rng.integers(2, 8)))
        middle = (mask.shape[1] / 2, mask.shape[0] / 2)
        lay(scene, mask[..., None] / np.float32(255) * colour, placing(middle, (x, y), zoom, turn))


def grille(rng: Generator, scene: Array, pitch: float, cover: float) -> None:
    """Bars across a scene, straight or in rings, `pitch` apart and each hiding the share `cover` of that."""
    h, w = scene.shape[:2]
    y, x = np.ogrid[:h, :w]
    turn, pick, (cx, cy) = rng.uniform(0, 7), rng.random(), rng.uniform(0, (w, h))
    ways = [x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn), np.hypot(x - cx, y - cy)]
    bars = np.zeros((h, w), np.float32)
    for way in ways[:1] if pick < 0.3 else ways[:2] if pick < 0.8 else ways[1:]:
        bars = np.maximum(bars, np.clip((cover / 2 - abs(way / pitch % 1 - 0.5)) * pitch + 0.5, 0, 1))
    scene += (textures.colour(rng) - scene) * bars.astype(np.float32)[..., None]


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
        if pick < 0.06:
            lay(scene, key_or_pen(rng), placing((60, 60), (x, y), reach / 80, rng.uniform(0, 7)))
        elif pick < 0.08:
            lay(scene, banknote(rng), placing((130, 75), (x, y), reach / 50, rng.uniform(0, 7)))
        elif pick < 0.38:
            coin = round_thing(rng) if rng.random() < 0.6 else struck_thing(rng)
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
