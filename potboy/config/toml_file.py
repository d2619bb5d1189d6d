"""A TOML file that a person edits and that we edit too. A bad line costs only that line, and comments are kept."""

import re
import tomllib
from bisect import bisect_left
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


def _valid(lines: list[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return False
    return True


def parse(lines: list[str]) -> Parsed:
    lines, start = list(lines), 0
    bad: list[BadLine] = []
    while not _valid(lines) and len(bad) < MOST_BAD:
        start = _first_bad(lines, start)
        heading = next(filter(_is_heading, lines[start::-1]), "").partition("#")[0]
        bad.append(BadLine(start + 1, tuple(re.findall(r"[\w-]+", heading)), lines[start].strip()[:60]))
        end = start + 1
        if _is_heading(lines[start]):  # or its keys would fall into the section above
            end = next((i for i in range(end, len(lines)) if _is_heading(lines[i])), len(lines))
        lines[start:end] = map(_commented, lines[start:end])
    if not _valid(lines):
        lines[start:] = map(_commented, lines[start:])
    return Parsed("".join(line + "\n" for line in lines), tuple(bad))


def _is_heading(line: str) -> bool:
    return line.lstrip().startswith("[")


def _commented(line: str) -> str:
    line = "".join(char if char >= " " and char != "\x7f" else " " for char in line)
    return line if line.strip()[:1] in ("", "#") else f"# {line}"


def _first_bad(lines: list[str], start: int) -> int:
    """The first line that no valid beginning of the file reaches past. Those before `start` are known to be good."""

    def reached(line: int) -> bool:
        return any(_valid(lines[:end]) for end in range(line + 1, min(line + LONGEST_VALUE, len(lines)) + 1))

    end = len(lines)
    try:
        tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        if found := re.search(
            r"at line (\d+), column \d+\)$", str(error)
        ):  # a value that began earlier may be at fault
            end = min(end, int(found[1]))
            start = max(start, end - LONGEST_VALUE) if reached(max(start, end - LONGEST_VALUE) - 1) else start
    return bisect_left(range(len(lines)), True, start, end, key=lambda line: not reached(line))


def changed(text: str, changes: Mapping[tuple[str, str], Any]) -> str:
    """`changes` gives new values by section and key."""
    document = tomlkit.parse(text)
    for (name, key), value in changes.items():
        if not isinstance(document.get(name), dict):
            document.pop(name, None)
            document[name] = tomlkit.table()
        section: Any = document[name]
        section[key] = value
    return tomlkit.dumps(document)
