"""Small turns of phrase that every game uses."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if abs(number) == 1 else "s")


def listed(items: Iterable[object], joiner: str = "and") -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} {joiner} {last}" if most else last


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "."
