"""The shapes of dice, as convex parts bounded by planes."""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from numpy.random import Generator

from vision.labels import Array

PHI = (1 + 5**0.5) / 2


@dataclass
class Solid:
    """Planes are rows of (normal, distance). `faces` are the planes that carry a mark."""

    faces: Array
    planes: Array
    inradius: float  # of a face
    reach: float  # from a face's centre to its furthest corner
    corners: int  # of a face; 0 when it is round or long
    rounding: float
    ball: float = 9.0  # radius of a sphere that trims the corners
    handle: Array = field(default_factory=lambda: np.zeros((0, 4)))
    along: Array | None = None  # the long axis, where there is one

    def axes(self, face: int) -> tuple[Array, Array]:
        """A face's right and up as seen from outside. Up points at a corner, or at an edge on a cube."""
        normal = self.faces[face, :3]
        if self.along is not None and abs(self.along @ normal) < 0.99:
            up = self.along
        else:
            closeness = self.faces[:, :3] @ normal
            closeness[face] = -2
            up = -self.faces[closeness.argmax(), :3]
        up = unit(up - normal * (up @ normal))
        return cross(up, normal), up


def cross(a: Array, b: Array) -> Array:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def unit(v: Array) -> Array:
    return v / np.sqrt((v * v).sum(axis=-1, keepdims=True))


def _planes(normals: object, distance: float) -> Array:
    rows = unit(np.array(normals, float))
    return np.hstack([rows, np.full((len(rows), 1), distance)])


def _ring(count: int, z: float = 0, start: float = 0) -> list[tuple[float, float, float]]:
    return [(np.cos(a), np.sin(a), z) for a in (np.arange(count) + start) * 2 * np.pi / count]


def _cycled(a: float, b: float) -> list[Array]:
    return [np.roll([0, s * a, t * b], k) for s, t in product((1, -1), repeat=2) for k in range(3)]


def _spread(count: int) -> Array:
    """Points pushed evenly over a sphere."""
    points = unit(np.random.default_rng(count).normal(size=(count, 3)))
    for _ in range(300):
        apart = points[:, None] - points
        points = unit(points + 0.05 * (apart / ((apart**2).sum(-1, keepdims=True) + 1e-6) ** 1.5).sum(1))
    return points


OCTANTS = list(product((1, -1), repeat=3))
BALLS = {count: _spread(count) for count in (13, 14)}
Z = np.array([0.0, 0, 1])


def make(rng: Generator, shape: str, sides: int = 13) -> Solid:
    """A die of about unit radius. `sides` applies to the ball and the prism."""
    soft = rng.uniform(0.01, 0.075)
    if shape == "tetra":
        faces = _planes([o for o in OCTANTS if np.prod(o) > 0], 1 / 3)
        tips = _planes(-faces[:, :3], rng.uniform(0.72, 0.9) if rng.random() < 0.25 else 0.99)
        return Solid(faces, np.vstack([faces, tips]), 0.471, 0.943, 3, soft * 0.7)
    if shape == "d6":
        faces = _planes(np.vstack([np.eye(3), -np.eye(3)]), 0.62)
        style = rng.random()
        rounding = rng.uniform(0.08, 0.26) if style < 0.35 else soft * 1.3
        return Solid(faces, faces, 0.62, 0.7, 4, rounding, rng.uniform(0.85, 1.0) if style > 0.65 else 9)
    if shape == "d8":
        faces = _planes(OCTANTS, 0.577)
        return Solid(faces, faces, 0.408, 0.816, 3, soft)
    if shape == "d10":
        faces = _planes(_ring(5, 0.85) + _ring(5, -0.85, 0.5), 0.65)
        return Solid(faces, faces, 0.36, 0.75, 0, soft, along=Z)
    if shape == "d12":
        faces = _planes(_cycled(1, PHI), 0.795)
        return Solid(faces, faces, 0.491, 0.607, 5, soft * 1.3)
    if shape == "d20":
        faces = _planes([*OCTANTS, *_cycled(PHI, 1 / PHI)], 0.795)
        return Solid(faces, faces, 0.304, 0.607, 3, soft)
    if shape == "ball":
        faces = _planes(BALLS[sides], rng.uniform(0.78, 0.9))
        return Solid(faces, faces, rng.uniform(0.38, 0.46), 0.6, 0, soft, 1.0 if rng.random() < 0.8 else 1.1)
    if shape == "domino":
        faces = _planes([Z, -Z, *_ring(4)], 1)
        faces[:, 3] = (thick := rng.uniform(0.1, 0.22)), thick, 0.42, 0.84, 0.42, 0.84
        return Solid(faces, faces, 0.42, 0.9, 4, soft, along=np.array([0.0, 1, 0]))
    if shape == "prism":
        return _prism(rng, sides)
    return _arch(rng, soft) if shape == "arch" else _dreidel(rng, soft)


def hand_cut(rng: Generator, solid: Solid) -> Solid:
    """The same die with each side a little askew, and too near or too far."""
    planes = solid.planes + rng.normal(0, 0.028, solid.planes.shape)
    planes[:, :3] = unit(planes[:, :3])
    marked = np.array_equal(solid.faces, solid.planes[: len(solid.faces)])
    return replace(solid, planes=planes, faces=planes[: len(solid.faces)]) if marked else solid


def _prism(rng: Generator, sides: int) -> Solid:
    radius = rng.uniform(0.55, 0.72)
    half = (1 - radius**2) ** 0.5
    walls = _planes(_ring(sides), radius)
    # An odd prism rests with an edge uppermost, so makers print across the edges as often as on the faces.
    faces = _planes(_ring(sides, start=0.5), radius) if rng.random() < 0.4 else walls
    ends = _planes([Z, -Z], half * rng.uniform(0.9, 1.3))
    return Solid(faces, np.vstack([walls, ends]), radius * 0.25, 0.45, 0, 0.01, rng.uniform(0.95, 1.1), along=Z)


def _arch(rng: Generator, soft: float) -> Solid:
    """Four long faces: rounded over at each end as an arch, or drawn to points as a crystal."""
    half = rng.uniform(0.42, 0.56)
    faces = _planes(_ring(4), half)
    if rng.random() < 0.3:
        slope = rng.uniform(0.5, 1.2)
        ends = _planes(_ring(4, slope) + _ring(4, -slope), slope / np.hypot(1, slope) * rng.uniform(1.0, 1.15))
    else:
        straight = rng.uniform(0.78, 0.92) - half
        angles = np.linspace(0, np.pi, 10)[1:-1]
        ends = _planes([(np.cos(a), 0, np.sin(a)) for a in angles] + [(0, np.cos(a), -np.sin(a)) for a in angles], half)
        ends[:, 3] += straight * abs(ends[:, 2])
    return Solid(faces, np.vstack([faces, ends]), half, 0.7, 0, soft, along=Z)


def _dreidel(rng: Generator, soft: float) -> Solid:
    half, slope, stem = rng.uniform(0.32, 0.44), rng.uniform(0.7, 1.4), rng.uniform(0.05, 0.1)
    faces = _planes(_ring(4), half)
    point = _planes(_ring(int(rng.choice([4, 8])), -slope), (half + slope * half * 0.95) / np.hypot(1, slope))
    body = np.vstack([faces, point, _planes([Z], half * rng.uniform(0.9, 1.15))])
    handle = np.vstack([_planes(_ring(8), stem), _planes([Z], rng.uniform(0.8, 1.0)), _planes([-Z], 0)])
    return Solid(faces, body, half, 0.5, 4, soft * 0.7, handle=handle, along=Z)
