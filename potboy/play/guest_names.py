"""What may be a name, ready-made names for strangers, and everyone's emblems."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count, filterfalse, islice

from display.art.emblems import CHARGES, COLOURS, Emblem, lent
from games.engine.actions import Join, Open, Refused
from games.engine.standing import Standing, folded
from games.engine.words import Language, phrase, term

NAMES = {  # by emblem. Neighbours differ in colour and in sound.
    "red fox": term("tavern name", "Red Fox"),
    "blue bell": term("tavern name", "Blue Bell"),
    "golden key": term("tavern name", "Gold Key"),
    "green oak": term("tavern name", "Green Oak"),
    "white swan": term("tavern name", "White Swan"),
    "black cat": term("tavern name", "Black Cat"),
    "purple crown": term("tavern name", "Old Crown"),
    "blue moon": term("tavern name", "Half Moon"),
    "red rose": term("tavern name", "Wild Rose"),
    "green hare": term("tavern name", "March Hare"),
    "black owl": term("tavern name", "Night Owl"),
    "white ship": term("tavern name", "Tall Ship"),
    "golden sun": term("tavern name", "Rising Sun"),
    "purple harp": term("tavern name", "Merry Harp"),
    "blue fish": term("tavern name", "Flying Fish"),
    "red stag": term("tavern name", "Proud Stag"),
    "black star": term("tavern name", "North Star"),
    "green tankard": term("tavern name", "Full Tankard"),
    "white tower": term("tavern name", "High Tower"),
    "golden horseshoe": term("tavern name", "Lucky Shoe"),
    "blue anchor": term("tavern name", "Sea Anchor"),
    "red hammer": term("tavern name", "Iron Hammer"),
    "purple candle": term("tavern name", "Last Candle"),
    "green wheel": term("tavern name", "Mill Wheel"),
    "black axe": term("tavern name", "Sharp Axe"),
}


HOUSE = (  # the names of the table's own seats
    term("the house's name", "Potboy"),
    term("the house's name", "Alewife"),
    term("the house's name", "Ostler"),
    term("the house's name", "Cook"),
    term("the house's name", "Fiddler"),
)
_JOINERS = re.compile(
    "[\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]"
)  # unseen, but some scripts and emoji need them
_BLANKS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\uffa0]")  # unseen, though not formatting
_REVERSERS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def _unseen(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf" or bool(_BLANKS.match(letter) or _JOINERS.match(letter))


def _look(name: str) -> str:
    return " ".join(folded("".join(filterfalse(_unseen, name))).split())


def meant(typed: str, known: Collection[str]) -> str:
    """The one rule for a name, wherever it was typed. If it looks like a `known` one, it is that one."""
    if typed in known:
        return typed
    if _REVERSERS.search(typed):
        raise Refused(phrase("{name} is not a name: it is blank or holds a control character", name=ascii(typed[:60])))
    if "\ufffd" in typed:
        raise Refused(phrase("{name} has lost a letter on the way: type it again", name=typed[:60]))
    name = "".join(letter for letter in typed if _JOINERS.match(letter) or not _unseen(letter)).strip()
    if not any(unicodedata.category(letter)[0] not in "MZ" for letter in _look(name)):
        raise Refused(phrase("{name} is not a name: it is blank or holds a control character", name=ascii(typed[:60])))
    return next((one for one in known if _look(one) == _look(name) and folded(one) != folded(name)), name)


def party(typed: Iterable[str]) -> tuple[str, ...]:
    names: list[str] = []
    for name in typed:
        names.append(meant(name, names))
    return tuple(names)


def parsed(stored: str) -> Emblem:
    colour, _, charge = stored.partition(" ")
    return Emblem(charge, colour)


def _own(standing: Standing, name: str) -> Emblem | None:
    emblem = parsed(standing.emblems.get(name, ""))
    return emblem if emblem.colour in COLOURS and emblem.charge in CHARGES else None


def emblems(standing: Standing, names: Iterable[str] | None = None) -> dict[str, Emblem]:
    """Of those at the table, or of these. Whoever has none is lent one."""
    here = lent({name: _own(standing, name) for name in standing.present})
    return (
        here if names is None else {name: here.get(name) or _own(standing, name) or Emblem.of(name) for name in names}
    )


def emblazoned(opening: Open) -> Open:
    """With an emblem of their own for everyone, since one that is only lent changes as others come and go."""
    own = lent({name: parsed(opening.emblems[name]) if name in opening.emblems else None for name in opening.players})
    return replace(opening, emblems={name: f"{emblem.colour} {emblem.charge}" for name, emblem in own.items()})


def worn(standing: Standing) -> list[Emblem]:
    """By those at the table, and by those who join when the round ends."""
    coming = (parsed(action.emblem) for action in standing.asked if isinstance(action, Join))
    return [*emblems(standing).values(), *coming]


def returns(standing: Standing, name: str) -> bool:
    """Whether a seat under this name would give back a purse."""
    return folded(name) in map(folded, standing.seats)


def named(standing: Standing, name: str) -> Join:
    """A newcomer gets an emblem that nobody here has. Someone who returns keeps their own."""
    name = meant(name, standing.names_used)
    emblem = Emblem.of(name, worn(standing))
    return Join(name) if returns(standing, name) else Join(name, f"{emblem.colour} {emblem.charge}")


def strangers(standing: Standing, words: Language) -> Iterator[Join]:
    """Names that nobody has had tonight, with emblems that nobody here has. When all are used, they are numbered."""
    used = set(map(folded, standing.names_used))
    taken = {emblem.charge for emblem in worn(standing)}
    free = {emblem: name for emblem, name in NAMES.items() if parsed(emblem).charge not in taken} or NAMES
    for lap in count(1):
        for emblem, text in free.items():
            name = f"{words.say(text)} {lap}" if lap > 1 else words.say(text)
            if folded(name) not in used:
                yield Join(name, emblem, ready_made=True)


def stranger(standing: Standing, words: Language) -> Join:
    return next(strangers(standing, words))


def house(standing: Standing, seats: int, words: Language) -> tuple[Join, ...]:
    """Those that sit already stay. Any other is new, and so has a full purse."""
    joins = [Join(name) for name in standing.house if standing.seats[name] in ("in", "watching")][:seats]
    used, taken = set(map(folded, standing.names_used)), worn(standing)
    names = (words.say(text) + (f" {lap}" if lap > 1 else "") for lap in count(1) for text in HOUSE)
    for name in islice((name for name in names if folded(name) not in used), seats - len(joins)):
        taken.append(emblem := Emblem.of(name, taken))
        joins.append(Join(name, f"{emblem.colour} {emblem.charge}", ready_made=True))
    return tuple(joins)
