"""A small ray tracer for one die: rounded edges, engraving, gloss and translucency."""

from typing import NamedTuple

import numpy as np
from numba import njit

from vision.labels import Array

Vector = tuple[float, float, float]


class Look(NamedTuple):
    """A die's material and its light. Directions are in the die's own frame."""

    body: Array  # a colour texture, projected through the die along `grain`
    grain: Array
    inks: Array  # a colour for each face's mark
    trim: Array  # the colour of ornament and of painted edges
    edge: float  # width of a painted edge
    depth: float  # of the engraving
    dish: float  # how far moulding has left the faces from flat
    clear: float  # how much shows through
    gloss: float
    sharpness: float
    glare: float  # strength of a broad reflection, such as a window's
    glare_width: float
    strip: Array  # a strip light: the normal of its plane, and its strength
    ambient: float
    lights: Array  # rows of (direction, strength); the first also glares
    sky: Array


@njit(fastmath=True, cache=True, inline="always")
def _dot(row: Array, v: Vector) -> float:
    return row[0] * v[0] + row[1] * v[1] + row[2] * v[2]


@njit(fastmath=True, cache=True, inline="always")
def _step(p: Vector, d: Vector, t: float) -> Vector:
    return p[0] + d[0] * t, p[1] + d[1] * t, p[2] + d[2] * t


@njit(fastmath=True, cache=True, inline="always")
def _inner(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(fastmath=True, cache=True, inline="always")
def _unit(v: Vector) -> Vector:
    k = 1 / (_inner(v, v) + 1e-12) ** 0.5
    return v[0] * k, v[1] * k, v[2] * k


@njit(fastmath=True, cache=True, inline="always")
def _span(planes: Array, ball: float, p: Vector, d: Vector) -> tuple[float, float]:
    """Where a ray enters and leaves the sharp-edged solid. It misses when enter > leave."""
    b = _inner(p, d)
    root = b * b - _inner(p, p) + min(ball, 1.25) ** 2
    if root < 0 or len(planes) == 0:
        return 1.0, 0.0
    enter, leave = -b - root**0.5, -b + root**0.5
    for i in range(len(planes)):
        towards = planes[i, 0] * d[0] + planes[i, 1] * d[1] + planes[i, 2] * d[2]
        t = (planes[i, 3] - planes[i, 0] * p[0] - planes[i, 1] * p[1] - planes[i, 2] * p[2]) / (towards + 1e-9)
        if towards < 0:
            enter = max(enter, t)
        else:
            leave = min(leave, t)
    return enter, leave


@njit(fastmath=True, cache=True, inline="always")
def _hit(planes: Array, ball: float, rounding: float, eye: Vector, d: Vector) -> tuple[float, Vector]:
    """Distance to the rounded surface, or -1, and its normal. The solid is convex, so Newton's method is safe."""
    t, leave = _span(planes, ball, eye, d)
    n = d
    for _ in range(8):
        if t > leave:
            return -1.0, n
        p = _step(eye, d, t)
        out = max(_inner(p, p) ** 0.5 - ball + rounding, 0.0)
        total, n = out * out, _step((0.0, 0.0, 0.0), _unit(p), out)
        for i in range(len(planes)):
            out = planes[i, 0] * p[0] + planes[i, 1] * p[1] + planes[i, 2] * p[2] - planes[i, 3] + rounding
            if out > 0:
                total, n = total + out * out, _step(n, (planes[i, 0], planes[i, 1], planes[i, 2]), out)
        gap, slope = total**0.5 - rounding, -_inner(n, d) / (total**0.5 + 1e-9)
        if gap < 0.002:
            break
        if slope < 0.01:
            return -1.0, n
        t += gap / slope
    return t, _unit(n)


@njit(fastmath=True, cache=True, inline="always")
def _sample(pages: Array, face: int, x: float, y: float, channel: int) -> float:
    last = pages.shape[1] - 1.001
    x, y = min(max(x, 0.0), last), min(max(y, 0.0), last)
    i, j = int(x), int(y)
    a, b = x - i, y - j
    return (
        (pages[face, j, i, channel] * (1 - a) + pages[face, j, i + 1, channel] * a) * (1 - b)
        + (pages[face, j + 1, i, channel] * (1 - a) + pages[face, j + 1, i + 1, channel] * a) * b
    ) / 255


@njit(fastmath=True, cache=True, inline="always")
def _locate(faces: Array, size: int, p: Vector) -> tuple[int, float, float, float]:
    """The face under a point, the place on its page, and how far off the next face is."""
    face, best, second = 0, -9.0, -9.0
    for i in range(len(faces)):
        out = faces[i, 0] * p[0] + faces[i, 1] * p[1] + faces[i, 2] * p[2] - faces[i, 3]
        if out > best:
            face, best, second = i, out, best
        elif out > second:
            second = out
    x = faces[face, 4] * p[0] + faces[face, 5] * p[1] + faces[face, 6] * p[2]
    y = faces[face, 7] * p[0] + faces[face, 8] * p[1] + faces[face, 9] * p[2]
    return face, (size - 1) / 2 * (1 + x), (size - 1) / 2 * (1 - y), best - second


@njit(fastmath=True, cache=True)
def trace(
    size: int,
    camera: Array,
    planes: Array,
    handle: Array,
    ball: float,
    rounding: float,
    faces: Array,
    pages: Array,
    look: Look,
) -> Array:
    """Premultiplied BGRA.

    `camera` is rows of eye, right and down, the last two a pixel long at the die. `faces` is rows of
    (plane, right, up), the axes scaled so that a page spans -1 to 1. `pages` hold ink, trim and relief.
    """
    image = np.zeros((size, size, 4), np.float32)
    eye, right, down = [(camera[i, 0], camera[i, 1], camera[i, 2]) for i in range(3)]
    lamps = [(look.lights[i, 0], look.lights[i, 1], look.lights[i, 2]) for i in range(2)]
    body, inks, trim_colour, lights = look.body, look.inks, look.trim, look.lights
    sky, strip, grain_x, grain_y = look.sky, look.strip, look.grain[0], look.grain[1]
    middle, page = (size - 1) / 2, pages.shape[1]
    for row in range(size):
        for column in range(size):
            d = _unit(_step(_step(_step((0.0, 0.0, 0.0), eye, -1.0), right, column - middle), down, row - middle))
            t, n = _hit(planes, ball, rounding, eye, d)
            on_body = t > 0
            if len(handle):
                stem, stem_normal = _hit(handle, 9.0, 0.03, eye, d)
                if stem > 0 and (t < 0 or stem < t):
                    t, n, on_body = stem, stem_normal, False
            if t < 0:
                continue
            p = _step(eye, d, t)
            face, x, y, margin = _locate(faces, page, p)
            ink = trim = behind = 0.0
            if on_body:
                ink = _sample(pages, face, x, y, 0)
                trim = max(_sample(pages, face, x, y, 1), min(max((look.edge - margin) * 60, 0.0), 1.0))
                across = _sample(pages, face, x + 1, y, 2) - _sample(pages, face, x - 1, y, 2)
                upward = _sample(pages, face, x, y - 1, 2) - _sample(pages, face, x, y + 1, 2)
                u, v = 2 * x / page - 1, 1 - 2 * y / page
                bowl = look.dish * (u * u + v * v)
                n = _step(n, (faces[face, 4], faces[face, 5], faces[face, 6]), across * look.depth + bowl * u)
                n = _unit(_step(n, (faces[face, 7], faces[face, 8], faces[face, 9]), upward * look.depth + bowl * v))
            light = look.ambient * (0.75 + 0.25 * _dot(sky, n))
            mirror = _step(d, n, -2 * _inner(d, n))
            shine = 0.0
            for k in range(2):
                light += lights[k, 3] * max(_inner(lamps[k], n), 0.0)
                off = (1 - _inner(lamps[k], mirror)) * look.sharpness
                if off < 6:
                    shine += look.gloss * lights[k, 3] * np.exp(-off)
            glare = look.glare * min(max((look.glare_width - 1 + _inner(lamps[0], mirror)) * 14, 0.0), 1.0)
            glare += look.gloss * 0.2 * (1 + _inner(d, n)) ** 3
            if _dot(sky, mirror) > 0.5:
                glare = min(glare + strip[3] * max(0.0, 1 - abs(_dot(strip, mirror)) * 7), 0.9)
            inner = 1.0
            if look.clear > 0 and on_body:
                bent = _unit(_step(d, n, -0.55))
                q = _step(p, bent, max(_span(planes, ball, p, bent)[1], 0.0))
                far, fx, fy, far_margin = _locate(faces, page, q)
                behind = _sample(pages, far, fx, fy, 0) * look.clear * 0.5
                facing = faces[far, 0] * lamps[0][0] + faces[far, 1] * lamps[0][1] + faces[far, 2] * lamps[0][2]
                inner = 1 + look.clear * (0.6 * -facing - 0.25 + 0.5 * max(0.0, 1 - far_margin * 14))
            gx = int(len(body) * (0.5 + 0.45 * _dot(grain_x, p))) % len(body)
            gy = int(len(body) * (0.5 + 0.45 * _dot(grain_y, p))) % len(body)
            alpha = 1 - look.clear * 0.35 * (1 - max(ink, trim))
            for c in range(3):
                colour = body[gy, gx, c] * inner
                colour += (inks[face, c] * (0.4 + 0.6 * body[gy, gx, c]) - colour) * behind
                colour += (trim_colour[c] - colour) * trim
                colour += (inks[face, c] - colour) * ink
                colour = colour * light + shine * (1 - 0.5 * ink)
                image[row, column, c] = (colour + (1 - colour) * glare * (1 - 0.4 * ink)) * alpha
            image[row, column, 3] = alpha
    return image


@njit(fastmath=True, cache=True)
def shadow(size: int, camera: Array, planes: Array, ball: float, up: Array, drop: float, light: Array) -> Array:
    """Where the die hides `light` from the table, which lies `drop` below its centre."""
    image = np.zeros((size, size), np.float32)
    eye, right, down = [(camera[i, 0], camera[i, 1], camera[i, 2]) for i in range(3)]
    middle = (size - 1) / 2
    for row in range(size):
        for column in range(size):
            d = _unit(_step(_step(_step((0.0, 0.0, 0.0), eye, -1.0), right, column - middle), down, row - middle))
            ground = _step(eye, d, -(drop + _dot(up, eye)) / min(_dot(up, d), -0.05))
            enter, leave = _span(planes, ball, ground, (light[0], light[1], light[2]))
            image[row, column] = enter < leave
    return image
