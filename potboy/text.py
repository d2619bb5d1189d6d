"""Reads text as people's editors save it."""

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from potboy.errors import UserError

LONGEST_LINE = 10_000


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) > 1 and (start[0] == 0) != (start[1] == 0):
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def lines(name: str) -> Iterator[tuple[int, str]]:
    """Numbered lines of a file, or of standard input for "-", each as soon as it arrives."""
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if name == "-" else Path(name).open("rb") as raw:
            encoding = _encoding(raw.peek(4)[:4])
            text = io.TextIOWrapper(raw, encoding, errors="surrogateescape" if encoding == "utf-8" else "replace")
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise UserError(f"{label(name)}, line {number}: over {LONGEST_LINE} characters long")
                if "\0" in line:
                    raise UserError(f"{label(name)}, line {number}: this is not a text file")
                yield number, line.rstrip("\n").lstrip("\ufeff").rstrip("\x1a")
    except OSError as error:
        raise UserError(f"{label(name)}: {error.strerror or error}") from None


def label(name: str) -> str:
    return "standard input" if name == "-" else name
