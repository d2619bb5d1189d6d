"""A TOML file that a person edits and that we edit too. A bad line costs only that line, and comments are kept."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import tomlkit

LONGEST_VALUE = 12  # lines, in a file that has a bad one
MOST_BAD = 50  # lines. After so many, the rest of the file is left out too


@dataclass(frozen=True)
class BadLine:
    number: int  # counted from 1
    section: tuple[str, ...]  # as far as its heading can be made out
    start: str


@dataclass(frozen=True)
class Parsed:
    text: str  # valid TOML, in which the bad lines have become comments
    bad_lines: tuple[BadLine, ...]

    @cached_property
    def data(self) -> dict[str, Any]:
        return tomllib.loads(self.text)


def _wrong_at(lines: list[str]) -> int | None:
    """The place of the line at which they stop being valid TOML."""
    try:
        tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        return (
            int(found[1]) - 1 if (found := re.search(r"at line (\d+), column \d+\)$", str(error))) else len(lines) - 1
        )
    return None


def parse(lines: list[str]) -> Parsed:
    """Each statement is first tried alone, so that the work does not grow with the square of the file."""
    lines, start = list(lines), 0
    bad: list[BadLine] = []
    starts: list[int] = []

    def strike(start: int) -> None:
        heading = next(filter(_is_heading, lines[start::-1]), "").partition("#")[0]
        bad.append(BadLine(start + 1, tuple(re.findall(r"[\w-]+", heading)), lines[start].strip()[:60]))
        end = start + 1 if len(bad) < MOST_BAD else len(lines)
        if _is_heading(lines[start]):  # or its keys would fall into the section above
            end = next((i for i in range(end, len(lines)) if _is_heading(lines[i])), len(lines))
        lines[start:end] = map(_commented, lines[start:end])

    while start < len(lines) and (start or _wrong_at(lines) is not None):
        starts.append(start)
        ends = range(start + 1, start + LONGEST_VALUE + 1)
        if end := next((end for end in ends if _wrong_at(lines[start:end]) is None), 0):
            start = end
        else:
            strike(start)
            start += 1
    while (wrong := _wrong_at(lines)) is not None:  # such as a key that is given twice
        earlier = (start for start in reversed(starts) if start <= wrong and lines[start] != _commented(lines[start]))
        strike(next(earlier))
    return Parsed("".join(line + "\n" for line in lines), tuple(sorted(bad, key=lambda line: line.number)))


def _is_heading(line: str) -> bool:
    return line.lstrip().startswith("[")


def _commented(line: str) -> str:
    line = "".join(char if char >= " " and char != "\x7f" else " " for char in line)
    return line if line.strip()[:1] in ("", "#") else f"# {line}"


def changed(text: str, changes: Mapping[tuple[str, ...], Any]) -> str:
    """`changes` gives new values by section, which may lie within another, and key."""
    document = tomlkit.parse(text)
    for (*names, key), value in changes.items():
        section: Any = document
        for name in names:
            if not isinstance(section.get(name), dict):
                section.pop(name, None)
                section[name] = tomlkit.table(is_super_table=name != names[-1])
            section = section[name]
        section[key] = value
    return tomlkit.dumps(document)
