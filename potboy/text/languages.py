"""The languages that the table speaks. Each is one gettext catalogue, compiled as it is loaded and never stored."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

SOURCE = "en"  # the language that the code is written in
FOLDER = Path(__file__).with_name("locale")


def codes() -> list[str]:
    return [SOURCE, *sorted(file.stem for file in FOLDER.glob("*.po"))]


def available() -> dict[str, str]:
    """Each language's name for itself, by its code."""
    return {code: _own_name(code) for code in codes()}


@cache
def _own_name(code: str) -> str:
    from babel import Locale  # here and below, so that a command in English starts without it

    name = str(Locale.parse(code).display_name)
    return name[:1].upper() + name[1:]


@cache
def translations(code: str) -> NullTranslations:
    """A message that is missing, or marked fuzzy, stays in English."""
    if code == SOURCE:
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with (FOLDER / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
