"""Reads text as people's editors save it."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from potboy.errors import UserError

LONGEST_LINE = 10_000


def lines(name: str, longest: int = LONGEST_LINE) -> Iterator[tuple[int, str]]:
    """Numbered lines of a file, or of standard input for "-", each as soon as it arrives."""
    try:
        with (
            open(sys.stdin.fileno() if sys.stdin else 0, "rb", closefd=False)
            if name == "-"
            else Path(name).open("rb") as raw
        ):
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace")
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise UserError(f"{label(name)}, line {number}: over {longest} characters long")
                if "\0" in line:
                    raise UserError(f"{label(name)}, line {number}: this is not a text file")
                yield number, line.rstrip("\n").lstrip("\ufeff").rstrip("\x1a")
    except OSError as error:
        raise UserError(f"{label(name)}: {error.strerror or error}") from None


def label(name: str) -> str:
    return "standard input" if name == "-" else name
