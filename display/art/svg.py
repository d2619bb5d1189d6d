"""The few words of SVG that the pictures are written in."""

from collections.abc import Iterable
from math import cos, radians, sin

from display.art.palette import Colour

Point = tuple[float, float]


def picture(width: float, height: float, *parts: str) -> str:
    box = f'viewBox="0 0 {width} {height}" preserveAspectRatio="none"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(parts)}</svg>'


def hexed(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def shape(path: str, fill: str = "none", stroke: str = "none", width: float = 1, opacity: float = 1) -> str:
    pen = f'stroke="{stroke}" stroke-width="{width}" stroke-linejoin="round" stroke-linecap="round"'
    return f'<path d="{path}" fill="{fill}" {pen} opacity="{opacity}"/>' if path else ""


def line(path: str, stroke: str, width: float, opacity: float = 1) -> str:
    return shape(path, "none", stroke, width, opacity)


def placed(parts: str, x: float = 0, y: float = 0, scale: float = 1, turn: float = 0) -> str:
    return f'<g transform="translate({x:.2f} {y:.2f}) rotate({turn:.2f}) scale({scale:.4f})">{parts}</g>'


def mirrored(parts: str, width: float = 100) -> str:
    """Both the parts and their reflection."""
    return f'{parts}<g transform="translate({width} 0) scale(-1 1)">{parts}</g>'


def oval(x: float, y: float, across: float, down: float = 0) -> str:
    arc = f"A{across:.2f} {down or across:.2f} 0 0 1"
    return f"M{x - across:.2f} {y:.2f}{arc} {x + across:.2f} {y:.2f}{arc} {x - across:.2f} {y:.2f}Z"


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> str:
    r, right, foot = radius, x + width, y + height
    return (
        f"M{x + r} {y}H{right - r}Q{right} {y} {right} {y + r}V{foot - r}Q{right} {foot} {right - r} {foot}"
        f"H{x + r}Q{x} {foot} {x} {foot - r}V{y + r}Q{x} {y} {x + r} {y}Z"
    )


def ring(count: int, radius: float, turn: float = 0, x: float = 50, y: float = 50) -> list[Point]:
    """Points round a circle, clockwise from the top."""
    angles = (radians(turn + 360 * i / count) for i in range(count))
    return [(x + radius * sin(angle), y - radius * cos(angle)) for angle in angles]


def polygon(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points) + "Z"


def star(points: int, outer: float, inner: float, turn: float = 0, x: float = 50, y: float = 50) -> str:
    tips, dips = ring(points, outer, turn, x, y), ring(points, inner, turn + 180 / points, x, y)
    return polygon(point for pair in zip(tips, dips, strict=True) for point in pair)


def _stops(colours: tuple[str, ...]) -> str:
    """Evenly spaced. A colour may have its opacity after a slash."""
    stops = ""
    for place, stop in enumerate(colours):
        colour, _, opacity = stop.partition("/")
        stops += f'<stop offset="{place / (len(colours) - 1)}" stop-color="{colour}" stop-opacity="{opacity or 1}"/>'
    return stops


def fade(name: str, start: Point, end: Point, *colours: str) -> str:
    ends = f'x1="{start[0]}" y1="{start[1]}" x2="{end[0]}" y2="{end[1]}" gradientUnits="userSpaceOnUse"'
    return f'<defs><linearGradient id="{name}" {ends}>{_stops(colours)}</linearGradient></defs>'


def glow(name: str, centre: Point, radius: float, *colours: str) -> str:
    reach = f'cx="{centre[0]}" cy="{centre[1]}" r="{radius}" gradientUnits="userSpaceOnUse"'
    return f'<defs><radialGradient id="{name}" {reach}>{_stops(colours)}</radialGradient></defs>'
