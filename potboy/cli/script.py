"""Scripts: one input a line."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from games.engine import cards
from games.engine.actions import CALLS, DREIDEL_FACES, Answer, Call, Cards, Roll
from games.engine.events import Payment
from potboy.config import text_file
from potboy.errors import UserError
from potboy.play.commands import Command, GetUp, RecordPayment, SitDown, TakeBack, VoidRound

FACES = {name: value for value, name in enumerate(DREIDEL_FACES, 1)} | {"peh": 3}
_SUITS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")
_WORDS = re.compile(r'["“„]([^"“”„]*)["”“]|([^\s,#"“”„]+)|(#)|(["“”„])')


@dataclass(frozen=True)
class ScriptPhoto:
    path: Path


@dataclass(frozen=True)
class ScriptLine:
    where: str
    input: Answer | Command | ScriptPhoto
    lettered: bool = False  # a throw given as a dreidel's letters


def card(word: str) -> str:
    name = re.sub("^T", "10", word.translate(_SUITS).upper())
    if name not in cards.DECK:
        raise UserError(f"{word!r} is not a card: write A, 2 to 10, J, Q or K, then S, H, D or C")
    return name


def face(word: str) -> int:
    if word.lower() in FACES:
        return FACES[word.lower()]
    if not re.fullmatch("-?[0-9]{1,9}", word):
        raise UserError(f"{word!r} is not a die's value")
    return int(word)


def _personal(verb: str, rest: str) -> Command:
    """A name may be in double quotes, straight or as a word processor curls them."""
    words = []
    for quoted, bare, comment, stray in _WORDS.findall(rest):
        if comment:
            break
        if "\ufffd" in quoted + bare:
            raise UserError("a name has a letter that is not UTF-8: save the script as UTF-8")
        if stray:
            raise UserError("a name's double quotes are not closed")
        words.append(" ".join((quoted or bare).split()))
    if len(words) != (3 if verb == "pay" else 1):
        needs = "a payer, a payee and a number of coins" if verb == "pay" else "one name"
        raise UserError(f"{verb} needs {needs}, and a name with spaces goes in double quotes")
    if verb != "pay":
        return SitDown(words[0]) if verb == "join" else GetUp(words[0])
    if not re.fullmatch("-?[0-9]{1,12}", coins := unicodedata.normalize("NFKC", words[2])):
        raise UserError(f"{words[2][:40]!r} is not a whole number of coins")
    return RecordPayment((Payment(words[0], words[1], int(coins)),))


def _parse(line: str, folder: Path) -> Answer | Command | ScriptPhoto | None:
    if photo := re.fullmatch(r"""[\s,]*photo[\s,]+(?:"([^"]+)"|'([^']+)'|([^#]*[^#\s,]))[\s,]*(?:#.*)?""", line, re.I):
        return ScriptPhoto(folder / next(name for name in photo.groups() if name))
    if personal := re.fullmatch(r"[\s,]*(join|leave|pay)(?![^\s,#])(.*)", line, re.I | re.S):
        return _personal(personal[1].lower(), personal[2])
    words = unicodedata.normalize("NFKC", line.partition("#")[0]).replace(",", " ").split()
    if not words:
        return None
    verb, rest = words[0].lower(), words[1:]
    if verb in ("undo", "void"):
        if rest:
            raise UserError(f"nothing may follow {verb}")
        return TakeBack() if verb == "undo" else VoidRound()
    if verb not in ("roll", "cards", "recount", "call", "photo"):
        raise UserError(
            f"{words[0][:40]!r} is not an input: a line starts with "
            "roll, cards, call, photo, undo, recount, void, join, leave or pay"
        )
    if not rest:
        raise UserError(f"{verb} needs something after it")
    if verb == "roll":
        return Roll(tuple(map(face, rest)))
    if verb == "call":
        if len(rest) > 1 or rest[0].lower() not in CALLS:
            raise UserError(f"{' '.join(rest)!r} is not a call: use one of {', '.join(CALLS)}")
        return Call(rest[0].lower())
    return Cards(tuple(map(card, rest)), recount=verb == "recount")


def read(name: str) -> Iterator[ScriptLine]:
    folder = Path() if name == "-" else Path(name).parent
    for number, line in text_file.lines(name):
        where = f"{text_file.label(name)}, line {number}"
        try:
            parsed = _parse(line, folder)
        except UserError as error:
            raise UserError(f"{where}: {error}") from None
        if parsed is not None:
            lettered = isinstance(parsed, Roll) and any(name in line.partition("#")[0].lower() for name in FACES)
            yield ScriptLine(where, parsed, lettered)
