"""One die: its marks, its material and its pose, rendered to a labelled sprite."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from training.render import glyphs, solids, textures, tracer
from training.render.solids import cross, unit
from vision.labels import FOREIGN_MARKS, MARKS, NO_MARK, Array

PAGE = 96
SIDES = {"tetra": 4, "arch": 4, "d6": 6, "d8": 8, "d10": 10, "d12": 12, "d20": 20, "dreidel": 4, "domino": 6}
HEBREW = {"nun": "נ", "heh": "ה", "shin": "ש", "gimel": "ג", "peh": "פ"}
CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
PIPS = {
    1: [(0, 0)],
    2: CORNERS[:2],
    3: [*CORNERS[:2], (0, 0)],
    4: CORNERS,
    5: [*CORNERS, (0, 0)],
    6: [*CORNERS, (-1, 0), (1, 0)],
    7: [*CORNERS, (-1, 0), (1, 0), (0, 0)],
    8: [*CORNERS, (-1, 0), (1, 0), (0, 1), (0, -1)],
    9: [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)],
}
# A numeral's height, in face inradii.
HEIGHTS = {
    "tetra": (0.58, 0.95),
    "arch": (0.7, 1.35),
    "d6": (0.7, 1.45),
    "d8": (1.0, 1.6),
    "d10": (1.0, 1.5),
    "d12": (0.8, 1.3),
    "d20": (0.95, 1.45),
    "ball": (0.8, 1.3),
    "prism": (1.3, 1.75),
    "dreidel": (1.0, 1.55),
    "domino": (1, 1),
}
FIRST_FOREIGN = len(MARKS) + 1  # among the mark reader's classes, after MARKS and "mirrored"


@dataclass
class Sprite:
    """A die on nothing. Lengths are pixels.

    `marks` is rows of (x, y, extent, class, facing, decides, and the x and y of its face's normal as the lens sees it).
    """

    pixels: Array  # premultiplied BGRA, shadow included
    centre: tuple[float, float]
    span: float
    marks: Array
    shape: str
    tilt: float
    outline: Array  # convex
    colour: Array


class Die:
    """One made die, which can be rendered in any pose."""

    def __init__(
        self,
        rng: Generator,
        shape: str,
        *,
        pips: bool = False,
        runic: bool = False,
        sides: int = 13,
        held_out: bool = False,
        plain: bool = False,
        period: bool = False,
        alphabet: str = "",
    ) -> None:
        """A `period` die is cut by hand from bone, wood or metal.

        A `runic` one bears signs that are no numerals: those of an `alphabet`, or else those that are trained on.
        """
        self.shape, self.pips, self.runic, self.period = shape, pips, runic, period
        self.solid = solids.make(rng, shape, sides)
        if period:
            self.solid = solids.hand_cut(rng, self.solid)
        self.names = self._names(rng, SIDES.get(shape, sides))
        pool = len(alphabet) or FOREIGN_MARKS
        self._runes, self._alphabet = rng.permutation(pool).tolist() if runic else [], alphabet
        self._axes = [self.solid.axes(face) for face in range(len(self.names))]
        self._font = glyphs.pick_font(
            rng, alphabet or ("נהשגפ" if shape == "dreidel" else "0123456789I"), held_out and not alphabet
        )
        self._height = rng.uniform(*HEIGHTS[shape]) * self.solid.inradius
        self._bottom_read, self._outward = rng.random() < 0.35, rng.uniform(0.21, 0.32)
        self._scale = (PAGE - 1) / 2 / self.solid.reach
        self._marks: list[tuple[int, float, float, int]] = []  # face, right, up, whose name it bears
        self.pages = self.pip_pages(rng) if pips else self._lettered_pages(rng)
        if not plain and rng.random() < (0.3 if runic else 0.015 if pips else 0.14):
            self._ornament(rng)
        self._dress(rng, plain)
        if period:
            self._age(rng)
        if not plain and rng.random() < (0.4 if period else 0.1):
            self._wear(rng)
        if not plain and rng.random() < (0.07 if pips else 0.18):
            self._leave_unpainted(rng) if pips else self._line_the_grooves(rng)

    def _names(self, rng: Generator, sides: int) -> list[str]:
        if self.shape == "dreidel":
            return ["nun", "gimel", "heh", "peh" if rng.random() < 0.4 else "shin"]
        values = rng.permutation(sides) + (self.shape != "d10")
        if self.shape in ("d6", "domino"):
            values = np.array([1, 2, 3, 6, 5, 4] if rng.random() < 0.5 else [1, 3, 2, 6, 4, 5])
        return [("pips" if self.pips else "") + str(value) for value in values]

    def pip_pages(self, rng: Generator) -> Array:
        side = self.solid.inradius * self._scale
        apart = rng.uniform(0.4, 0.58) * side * (1 - 0.5 * self.solid.rounding)
        radius = min(rng.uniform(0.14, 0.28) * side, apart * 0.48)
        big_one = rng.uniform(1.2, 2.1) if rng.random() < 0.3 else 1
        # A ring-and-dot pip is a dot in one or two rings, which a hand drill seldom places truly.
        rings = rng.choice([1, 1, 2]) * (rng.random() < (0.65 if self.period else 0.04))
        stray, hollow = 0.07 * self.period * rng.random(), rng.random() < 0.15
        radius = apart * rng.uniform(0.38, 0.5) if rings else radius
        sink, spread = rng.uniform(0.2, 0.8) * (rng.random() < 0.6), rng.uniform(1.1, 2.6)
        narrow = rng.uniform(0.8, 1) if rng.random() < 0.3 else 1
        pages = np.zeros((6, PAGE, PAGE, 3), np.uint8)
        grid = np.arange(PAGE, dtype=np.float32) - (PAGE - 1) / 2
        for face, name in enumerate(self.names):
            count, flip = int(name[-1]), rng.choice([-1, 1])
            size, wide = radius * (big_one if count == 1 else 1), apart * (narrow if count == 6 else 1)
            places = (PIPS[count] + rng.normal(0, stray, (count, 2))) * (flip * wide, apart)
            if self.shape == "domino":
                places = self._domino_pips(rng, apart) if face == 0 else np.full((1, 2), PAGE)
            away = np.sqrt(np.min([(grid - x) ** 2 + (grid[:, None] - y) ** 2 for x, y in places.tolist()], 0)) / size
            ink = np.clip((1 - away) * size + 0.5, 0, 1)
            if rings:
                ink *= np.clip(1.5 * np.cos(away * (rings / 0.85) * 2 * np.pi) + 0.6, 0, 1) * (away > 0.4 * hollow)
            pages[face, ..., 0] = 255 * ink
            # The plastic sinks a little around each pip, and catches the light there in arcs.
            pages[face, ..., 2] = 255 * (
                (1 - sink) * np.clip(1 - away**2, 0, 1) + sink * np.exp(-((away / spread) ** 2))
            )
            if rings:
                pages[face, ..., 2] = 160 * ink
            self._marks.append((face, 0, 0, face))
        if self.shape == "domino":
            bar, (above, below) = int(side * rng.uniform(0.6, 0.9)), rng.integers((1, 0), 4)
            pages[0, PAGE // 2 - above : PAGE // 2 + below, PAGE // 2 - bar : PAGE // 2 + bar, ::2] = 255
        return pages

    def _domino_pips(self, rng: Generator, apart: float) -> Array:
        half, most = self.solid.inradius * self._scale, rng.choice([7, 7, 7, 10])
        return np.array(
            [(PAGE, PAGE)]
            + [(x * apart, y * apart + end) for end in (-half, half) for x, y in PIPS.get(int(rng.integers(most)), [])]
        )

    def _lettered_pages(self, rng: Generator) -> Array:
        weight, gap, bare_one = int(rng.integers(-2, 5)), int(rng.integers(2, 11)), rng.random() < 0.25
        gap = max(gap, weight + 5)  # or a heavy 11 would close up into a 1
        squeeze, wobble = rng.uniform(0.75, 1.15), rng.uniform(0, 1.8)
        dotted = rng.random() < 0.55
        tell_six = len(self.names) > 8 or rng.random() < 0.4
        signs = []
        for face, name in enumerate(self.names):
            if not self.runic:
                sign = glyphs.word(self._font, HEBREW.get(name, name), gap, bare_one)
            elif self._alphabet:
                sign = glyphs.glyph(self._font, self._alphabet[self._runes[face]])
            else:
                sign = glyphs.foreign(rng, self._runes[face])
            sign = glyphs.weigh(glyphs.bend(rng, sign, wobble), weight)
            signs.append(_tell_apart(rng, sign, dotted) if tell_six and name in ("6", "9") and not self.runic else sign)
        turn = 0.0
        if self.shape in ("d6", "d12") and rng.random() < 0.3:
            turn = np.pi / 4 if self.shape == "d6" else np.pi
        elif self.shape == "ball":
            turn = rng.uniform(0, 7)
        elif self.shape == "prism" or (self.shape == "arch" and rng.random() < 0.2):
            turn = np.pi / 2
        lift = rng.uniform(-0.05, 0.2) * self.solid.inradius * (self.solid.corners == 3)
        if self.shape == "arch":
            lift = rng.uniform(-0.1, 0.3)
        widest = self.solid.inradius * {"prism": 3, "d20": 1.65, "d8": 1.6}.get(self.shape, 1.45)
        pages = np.zeros((len(signs), PAGE, PAGE, 3), np.uint8)
        for face in range(len(signs)):
            page = np.zeros((PAGE, PAGE), np.uint8)
            places = [(0.0, lift, turn, face)]
            if self.shape == "tetra":
                places = self._tetra_places(face)
            elif self.shape == "ball":
                places = [(rng.normal(0, 0.05), rng.normal(0, 0.05), turn, face)]
            for x, y, angle, owner in places:
                h = self._height * signs[owner].shape[0] / (glyphs.HEIGHT + weight)
                h = min(h, self._height * 1.2)
                w = min(h * signs[owner].shape[1] / signs[owner].shape[0] * squeeze, widest)
                glyphs.stamp(
                    page,
                    signs[owner],
                    (PAGE - 1) / 2 + x * self._scale,
                    (PAGE - 1) / 2 - y * self._scale,
                    w * self._scale,
                    h * self._scale,
                    angle,
                )
                self._marks.append((face, x, y, owner))
            pages[face, ..., 0], pages[face, ..., 2] = page, cv2.GaussianBlur(page, (0, 0), 1.1)
        return pages

    def _tetra_places(self, face: int) -> list[tuple[float, float, float, int]]:
        """A d4 bears the name of the face it rests on: by the top corner, or along the bottom edge."""
        right, up = self._axes[face]
        places = []
        for below in range(4):
            if below != face:
                apex = -self.solid.faces[below, :3]
                x, y = unit(np.array([apex @ right, apex @ up]))
                away = -(0.43 - self._height * 0.55) if self._bottom_read else self._outward + self._height * 0.42
                places.append((x * away, y * away, float(np.arctan2(x, y)), below))
        return places

    def _ornament(self, rng: Generator) -> None:
        """Scrolls, rings and borders around the marks."""
        page = np.zeros((PAGE, PAGE), np.uint8)
        if rng.random() < 0.6:
            for _ in range(rng.integers(15, 60)):
                start = rng.uniform(0, 360)
                cv2.ellipse(
                    page,
                    rng.integers(0, PAGE, 2).tolist(),
                    rng.integers(2, 12, 2).tolist(),
                    start,
                    0,
                    rng.uniform(90, 360),
                    255,
                    int(rng.integers(1, 3)),
                    cv2.LINE_AA,
                )
        else:
            corners = self.solid.corners if rng.random() < 0.7 and self.solid.corners else 24
            angles = (np.arange(corners) + 0.5 * (corners == 4)) * 2 * np.pi / corners
            reach = self.solid.inradius * self._scale * rng.uniform(0.75, 0.92) / np.cos(np.pi / corners)
            outline = PAGE / 2 + reach * np.stack([np.sin(angles), -np.cos(angles)], 1)
            cv2.polylines(page, [outline.astype(np.int32)], True, 255, int(rng.integers(1, 4)), cv2.LINE_AA)
        for face in self.pages:
            clear = cv2.dilate(np.ascontiguousarray(face[..., 0]), np.ones((11, 11), np.uint8))
            face[..., 1] = cv2.subtract(page, clear)
            face[..., 2] |= face[..., 1] // 2

    def _dress(self, rng: Generator, plain: bool) -> None:
        base = textures.colour(rng)
        if (self.pips and rng.random() < 0.3) or (self.shape == "dreidel" and rng.random() < 0.3):
            base = textures.hsv(rng.normal(0.11, 0.02), rng.uniform(0, 0.7) ** 2, rng.uniform(0.75, 1))
        self._body = textures.material(rng, base, 1 if plain else 0.75 if self.pips else 0.45)
        ground = textures.brightness(self._body[::8, ::8].mean((0, 1)))
        gold = textures.hsv(rng.normal(0.12, 0.02), rng.uniform(0.35, 0.85), rng.uniform(0.6, 1))
        choices = [np.full(3, rng.uniform(0.8, 1)), np.full(3, rng.uniform(0, 0.12)), gold, textures.colour(rng)]
        least = 0.45 if plain else rng.uniform(0.14, 0.4)
        chances = np.array([3, 3, 0.4 if self.pips else 2.5, 1])
        chances *= [abs(textures.brightness(ink) - ground) > least for ink in choices]
        if not plain and rng.random() < 0.25:  # told from the body by hue, more than by brightness
            choices[3] = textures.hsv(rng.choice([0, rng.random()]), rng.uniform(0.6, 1), rng.uniform(0.4, 0.9))
            chances[3] = 30 * (np.abs(choices[3] - self._body[::8, ::8].mean((0, 1))).max() > 0.28)
        ink = choices[rng.choice(4, p=chances / chances.sum()) if chances.any() else int(ground > 0.5)]
        self._inks = np.tile(ink.astype(np.float64), (len(self.names), 1))
        if ground > 0.6 and (self.pips or self.shape == "dreidel") and rng.random() < 0.3:
            for face in rng.choice(len(self.names), 3):
                self._inks[face] = textures.hsv(rng.choice([0, 0, 0.62, 0.35]), 0.9, rng.uniform(0.45, 0.8))
        self._trim = (ink if rng.random() < 0.6 else textures.colour(rng)).astype(np.float64)
        framed = not plain and rng.random() < (0.02 if self.pips else 0.12) and self.shape != "prism"
        self._edge = rng.uniform(0.02, 0.16) * self.solid.inradius * 1.5 if framed else -1.0
        self._clear = rng.uniform(0.3, 1) if not plain and rng.random() < 0.22 else 0.0
        self._depth = rng.uniform(0, 2.2 if self.pips else 1.3) * self.solid.reach
        self._gloss, self._sharpness = rng.uniform(0, 1.3) ** 2, float(np.exp(rng.uniform(2, 5.5)))
        self._dish = rng.normal(0, 0.25) * self.solid.reach
        self._grain = unit(rng.normal(size=(2, 3)))

    def _age(self, rng: Generator) -> None:
        self._body, shines = textures.period_stock(rng)
        ground = self._body[::8, ::8].mean((0, 1))
        pale = textures.brightness(ground) < 0.3
        self._inks[:] = np.clip(ground + 0.5, 0, 1) if pale else ground * rng.uniform(0.05, 0.55)
        self._clear, self._edge, self._gloss = 0.0, -1.0, rng.uniform(0.6, 1.6) if shines else rng.uniform(0, 0.3)
        self._sharpness, self._depth = rng.uniform(4, 25), rng.uniform(0.6, 2.2) * self.solid.reach

    def _wear(self, rng: Generator) -> None:
        """Paint rubs off in patches, and the engraving stays."""
        for page in self.pages:
            left = 1 - np.clip(textures.noise(rng, (PAGE, PAGE), int(rng.integers(5, 30))), 0, 1) * rng.uniform(
                0.3, 0.8
            )
            page[..., 0] = page[..., 0] * left

    def _leave_unpainted(self, rng: Generator) -> None:
        """Pips that are told only by the shade in their hollows."""
        self._inks[:] = self._body[::8, ::8].mean((0, 1)) * rng.uniform(0.5, 0.85)
        self._depth = rng.uniform(1.5, 3) * self.solid.reach

    def _line_the_grooves(self, rng: Generator) -> None:
        """Paint lies in the floor of a groove, and its walls show as a dark line around the mark."""
        wall = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.choice([3, 3, 5])),) * 2)
        for page in self.pages:
            page[..., 1] |= cv2.dilate(np.ascontiguousarray(page[..., 0]), wall)
        self._trim = (self._body[::8, ::8].mean((0, 1)) * rng.uniform(0.1, 0.6)).astype(np.float64)

    def value(self, face: int) -> str:
        return self.names[face]

    def render(
        self,
        rng: Generator,
        face: int,
        *,
        spin: float,
        tilt: float = 0,
        roll: float = 0,
        lean: float = 0,
        size: int = 176,
        glare: bool = True,
        dazzle: bool = False,
    ) -> Sprite:
        """The die showing `face`, about two thirds of `size` across.

        The camera is `tilt` from overhead, which moves the top face up the picture, and then `roll`ed.
        `lean` (0 to 1) cocks the die towards a neighbouring face. Angles are radians.
        Without `glare` the light is diffuse, and no lamp is mirrored in a face. With `dazzle` one is mirrored
        in the top face.
        """
        solid, (right, ahead) = self.solid, self._axes[face]
        up = solid.faces[face, :3] * (-1 if self.shape == "tetra" else 1)
        deciding = {face: 1.0}
        if lean:
            closeness = solid.faces[:, :3] @ solid.faces[face, :3]
            closeness[face] = -2
            other = int(closeness.argmax())
            up = unit(up * (1 - lean) + solid.faces[other, :3] * lean)
            deciding = {face: 0.5, other: 0.5}
        elif self.shape in ("ball", "dreidel"):  # neither rests with its top face level
            up = unit(up + ahead * rng.uniform(-0.22, 0.22) * (self.shape == "ball" or rng.random() < 0.6))
        east = unit(cross(ahead * np.cos(spin) + right * np.sin(spin), up))
        north = cross(up, east)
        back = up * np.cos(tilt) - north * np.sin(tilt)
        high = cross(back, east)
        across, down = east * np.cos(roll) + high * np.sin(roll), east * np.sin(roll) - high * np.cos(roll)
        distance, pixel = float(np.exp(rng.uniform(1.7, 3.4))), 2.9 / size
        camera = np.array([back * distance, across * pixel, down * pixel])
        lights = np.zeros((2, 4))
        for light in lights:
            bearing, slant = rng.uniform(0, 2 * np.pi), rng.uniform(0.05, 1.1)
            light[:3] = up * np.cos(slant) + (east * np.cos(bearing) + north * np.sin(bearing)) * np.sin(slant)
        if dazzle:
            lights[0, :3] = unit(2 * (back @ up) * up - back + rng.normal(0, 0.14, 3))
        lights[:, 3] = rng.uniform(0.15, 0.8), rng.uniform(0, 0.3)
        ambient = max(0.15, rng.uniform(0.8, 1.25) - lights[:, 3].sum() * 0.8)
        strip = np.append(
            unit(east * rng.normal() + north * rng.normal() + up * rng.normal(0, 0.5)),
            rng.uniform(0.2, 0.8) * (glare and rng.random() < 0.45),
        )
        look = tracer.Look(
            self._body,
            self._grain,
            self._inks,
            self._trim,
            self._edge,
            self._depth,
            self._dish,
            self._clear,
            self._gloss * (1 if glare and not dazzle else 0.2),
            self._sharpness,
            rng.uniform(0.05, 0.6) * (dazzle or (glare and rng.random() < 0.4)),
            rng.uniform(0.03, 0.3),
            strip,
            ambient,
            lights,
            up,
        )
        frames = np.hstack([solid.faces, np.array(self._axes).reshape(-1, 6) / solid.reach])
        pixels = tracer.trace(
            size, camera, solid.planes, solid.handle, solid.ball, solid.rounding, frames, self.pages, look
        )
        outline, _ = cv2.findContours((pixels[..., 3] > 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        hull = cv2.convexHull(np.vstack(outline))
        (x, y), radius = cv2.minEnclosingCircle(hull)
        self._cast_shadow(rng, pixels, camera, up, lights[0, :3].copy())
        return Sprite(
            pixels,
            (x, y),
            2 * radius,
            self._project(camera, size, deciding),
            self.shape,
            float(np.arccos(np.clip(back @ solid.faces[face, :3], -1, 1))) if lean else tilt,
            hull[:, 0].astype(np.float32),
            self._body[::8, ::8].mean((0, 1)),
        )

    def _cast_shadow(self, rng: Generator, pixels: Array, camera: Array, up: Array, light: Array) -> None:
        size, solid = len(pixels), self.solid
        coarse = camera * np.array([[1], [size / 44], [size / 44]])
        cast, under = (
            tracer.shadow(44, coarse, solid.planes, solid.ball, up, solid.faces[0, 3], ray) for ray in (light, up)
        )
        dark = cv2.GaussianBlur(cast, (0, 0), rng.uniform(0.4, 3)) * rng.uniform(0.05, 0.7)
        dark += (1 - dark) * cv2.GaussianBlur(under, (0, 0), rng.uniform(1, 2.5)) * rng.uniform(0.1, 0.6)
        fade = np.clip(np.minimum(np.arange(44), np.arange(44)[::-1]) / 5, 0, 1).astype(np.float32)
        pixels[..., 3] += (1 - pixels[..., 3]) * cv2.resize(dark * fade * fade[:, None], (size, size))

    def _project(self, camera: Array, size: int, deciding: dict[int, float]) -> Array:
        eye, pixel = camera[0], float(np.linalg.norm(camera[1]))
        distance = float(np.linalg.norm(eye))
        extent = 2.2 * self.solid.inradius if self.pips else 1.9 * self._height
        rows = []
        for face, x, y, owner in self._marks:
            plane, (right, up) = self.solid.faces[face], self._axes[face]
            point = plane[:3] * plane[3] + right * x + up * y
            facing = float(unit(eye - point) @ plane[:3])
            if facing > 0.12:
                zoom = distance / (distance - point @ eye / distance) / pixel
                weight = deciding.get(owner, 0) * (facing**2 if self.shape == "tetra" else 1)
                rows.append(
                    [
                        *((size - 1) / 2 + camera[1:] @ point / pixel * zoom),
                        extent * zoom,
                        self._label(owner),
                        facing,
                        weight,
                        *(camera[1:] @ plane[:3] / pixel),
                    ]
                )
        return np.array(rows, np.float32).reshape(-1, 8)

    def _label(self, face: int) -> int:
        if not self.runic:
            return MARKS.index(self.names[face])
        return NO_MARK if self._alphabet else FIRST_FOREIGN + self._runes[face]


def _tell_apart(rng: Generator, sign: Array, dotted: bool) -> Array:
    """Adds the dot or the bar that tells a 6 from a 9."""
    h, w = sign.shape
    page = cv2.copyMakeBorder(sign, 0, 20, 8, 22, cv2.BORDER_CONSTANT)
    if dotted:
        radius = int(rng.integers(4, 8))
        spot = (w + 10 + radius, h - radius) if rng.random() < 0.85 else (w // 2 + 8, h + 4 + radius)
        cv2.circle(page, spot, radius, 255, -1, cv2.LINE_AA)
    else:
        inset, top = int(rng.integers(-3, 7)), h + int(rng.integers(3, 8))
        cv2.rectangle(page, (8 + inset, top), (8 + w - inset, top + int(rng.integers(4, 9))), 255, -1)
    return glyphs.trim(page)
