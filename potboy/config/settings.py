"""The settings file. Whatever is wrong in it costs only itself."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from games.engine.actions import MONEY, Refused
from games.engine.game import Game, settle_rules
from games.engine.standing import MOST_COINS, Standing
from games.engine.words import Phrase, Text, listed, phrase
from potboy.config import text_file, toml_file
from potboy.errors import UserError
from potboy.store.atomic import replace_whole
from potboy.text import languages
from potboy.text.wording import Wording

VERSION = 1
TEMPLATE = Path(__file__).with_name("settings.toml")
MOST_LINES, MOST_LETTERS = 2000, 32_000
LONGEST_COIN = 20
DEEPEST = 0.4  # the part of the picture by which an edge of the playing area may come in
ASK = "ask"  # each new party how it keeps its money
FLIPS = ("none", "horizontal", "vertical", "both")
PAPERS = ("a4", "letter")
V_MEANS = {"auto": None, "jack": "J", "queen": "Q"}
Place = tuple[str, ...]  # a section and perhaps a key. () is the whole file


@dataclass(frozen=True)
class Settings:
    source: str = "auto"
    width: int = 1280
    mains: int = 50
    pins: tuple[int, ...] = (5, 6, 16, 26)
    lamps: tuple[int, ...] = ()
    rotation: int = 0
    engine: str = "auto"
    piper_model: str = ""
    coin: str = "coin"
    coins: str = ""
    d13: str = "d13"
    odds: bool = False
    rules: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    flip: str = "none"
    volume: int = 100
    speaker: str = "auto"
    v: str = "auto"
    language: str = languages.SOURCE
    paper: str = "a4"
    large_type: bool = False
    area: tuple[float, float, float, float] = (0, 0, 1, 1)
    muted: bool = False
    coach: str = "first"
    money: str = ASK
    stake: int = 1
    games: tuple[str, ...] = ()  # on offer. With none, all are
    doubts: Mapping[str, Text] = field(default_factory=dict, compare=False)  # by game, a fault in its house rules

    @property
    def wording(self) -> Wording:
        return self.wording_in(self.language)

    def wording_in(self, language: str) -> Wording:
        """With this table's coin."""
        named = (self.coin, self.coins) != (Settings.coin, Settings.coins)
        return _wording(language, self.coin if named else "", self.coins)

    @property
    def fixed_money(self) -> str:
        """The way to keep the money, or "" if each party is asked."""
        return "" if self.money == ASK else self.money

    def on_offer(self, games: Mapping[str, Game]) -> list[Game]:
        return [game for key, game in games.items() if key in self.games] or list(games.values())

    def house_rules(self, game: Game, now: Standing | None = None) -> dict[str, str]:
        """Each of a game's: as it is being played if it is the game in play, or else as set here, or its default."""
        usual = {**self.rules.get(game.key, {}), **(now.rules if now and now.game == game.key else {})}
        return {
            name: usual[name] if usual.get(name) in values else values[0] for name, values in game.house_rules.items()
        }

    def kind(self, die: str) -> str:
        """The die that is really thrown when a game asks for this one."""
        return self.d13 if die == "d13" else die


@lru_cache(maxsize=32)
def _wording(language: str, coin: str, coins: str) -> Wording:
    return Wording(languages.translations(language), coin, coins, language)


@dataclass(frozen=True)
class Fault:
    place: Place
    text: Text
    meant: tuple[str, ...] = ()  # the games that a misspelt section may be for

    def touches(self, name: str) -> bool:
        """Whether it may have spoilt a section or key, named as in "rules.maw"."""
        if name.removeprefix("rules.") in self.meant:
            return True
        return all(ours == theirs for ours, theirs in zip(self.place, name.split("."), strict=False))


@dataclass(frozen=True)
class Allowed:
    description: Phrase
    accepts: Callable[[Any], bool]


def _one_of(*values: object) -> Allowed:
    shown = (f'"{value}"' if isinstance(value, str) else str(value).lower() for value in values)
    return Allowed(listed(shown, "or"), lambda got: any(got == value and type(got) is type(value) for value in values))


def _text(least: int, most: int) -> Allowed:
    return Allowed(
        phrase("text in quotes, of {least} to {most} letters", least=least, most=most),
        lambda got: isinstance(got, str) and least <= len(got.strip()) <= most and got.isprintable(),
    )


def _whole(description: Phrase, values: range) -> Allowed:
    return Allowed(description, lambda got: type(got) is int and got in values)


def _four_pins(got: Any) -> bool:
    return (
        isinstance(got, list)
        and all(type(pin) is int and 2 <= pin <= 27 for pin in got)
        and len(set(got)) == len(got) == 4
    )


def _area(got: Any) -> bool:
    if not (isinstance(got, list | tuple) and len(got) == 4 and all(type(edge) in (int, float) for edge in got)):
        return False
    left, top, right, bottom = got
    return all(0 <= round(inset, 6) <= DEEPEST for inset in (left, top, 1 - right, 1 - bottom))


KEYS: dict[str, dict[str, Allowed]] = {
    "camera": {
        "source": Allowed(
            phrase('"auto", "picamera", "none", a webcam\'s number or a path'),
            lambda got: (type(got) is int and got >= 0) or _text(1, 4096).accepts(got),
        ),
        "flip": _one_of(*FLIPS),
        "width": _whole(phrase("an even number from 320 to 4096"), range(320, 4097, 2)),
        "mains": _one_of(50, 60),
        "area": Allowed(phrase("[left, top, right, bottom], the first two 0 to 0.4 and the others 0.6 to 1"), _area),
    },
    "buttons": {
        "pins": Allowed(phrase("four different GPIO numbers from 2 to 27"), _four_pins),
        "lamps": Allowed(
            phrase("[] or four different GPIO numbers from 2 to 27"), lambda got: got == [] or _four_pins(got)
        ),
    },
    "screen": {"rotation": _one_of(0, 90, 180, 270), "large_type": _one_of(True, False)},
    "voice": {
        "engine": _one_of("auto", "piper", "espeak-ng", "off"),
        "piper_model": _text(0, 4096),
        "speaker": _text(1, 40),
        "volume": _whole(phrase("a whole number from 0 to 100"), range(101)),
        "muted": _one_of(True, False),
    },
    "table": {
        "language": _one_of(*languages.codes()),
        "paper": _one_of(*PAPERS),
        "coin": _text(1, LONGEST_COIN),
        "coins": _text(0, LONGEST_COIN),
        "d13": _one_of("d13", "d14", "d20"),
        "v": _one_of(*V_MEANS),
        "odds": _one_of(True, False),
        "money": _one_of(ASK, *MONEY),
        "stake": _whole(phrase("whole coins from 1 to {most}", most=MOST_COINS), range(1, MOST_COINS + 1)),
        "games": Allowed(
            phrase('a list of games, such as ["dreidel", "maw"]'),
            lambda got: isinstance(got, list | tuple) and all(isinstance(key, str) for key in got),
        ),
        "coach": _one_of("first", "always", "off"),
    },
}
SECTION_OF = {key: section for section, keys in KEYS.items() for key in keys}


def read(path: Path, games: Mapping[str, Game]) -> tuple[Settings, list[Fault]]:
    """All that is right in a file, and what is wrong with the rest."""
    try:
        parsed = _parse(path)
    except UserError as error:
        return Settings(doubts=_doubts([Fault((), str(error))], games)), [Fault((), str(error))]
    chosen: dict[str, Any] = {}
    faults = [
        *(
            Fault(line.section, phrase("line {number} is not valid TOML: {line}", number=line.number, line=line.start))
            for line in parsed.bad_lines
        ),
        *(fault for section, entries in parsed.data.items() for fault in _take(section, entries, games, chosen)),
    ]
    settings = Settings(**chosen)
    if unknown := [key for key in settings.games if key not in games]:
        why = phrase("there is no game {key}: choose from {keys}", key=repr(unknown[0]), keys=tuple(games))
        faults.append(Fault(("table", "games"), why))
    if shared := set(settings.pins) & set(settings.lamps):
        clash = phrase("GPIO{pin} is in both buttons.pins and buttons.lamps", pin=min(shared))
        settings, faults = replace(settings, lamps=()), [*faults, Fault(("buttons", "lamps"), clash)]
    faults = [in_file(path, fault) for fault in faults]
    return replace(settings, doubts=_doubts(faults, games)), faults


def _doubts(faults: list[Fault], games: Mapping[str, Game]) -> dict[str, Text]:
    pairs = ((key, fault) for fault in faults for key in games if fault.touches(f"rules.{key}"))
    return {key: fault.text for key, fault in pairs if games[key].house_rules}


def _meant(name: str, entries: Any, games: Mapping[str, Game]) -> tuple[str, ...]:
    """The games that a section is named much like, or whose house rules it sets."""
    inside = entries if isinstance(entries, dict) else {}
    alike = get_close_matches(name.casefold(), list(games), 1)
    setting = (key for key, game in games.items() if game.house_rules.keys() & inside.keys())
    deeper = (key for inner, more in inside.items() if isinstance(more, dict) for key in _meant(inner, more, games))
    return (*(alike or setting), *deeper)


def in_file(path: Path, fault: Fault) -> Fault:
    return replace(fault, text=phrase("{file}: {fault}", file=str(path), fault=fault.text))


def load(
    path: Path,
    games: Mapping[str, Game],
    needed: Collection[str] | None = None,
    tell: Callable[[Text], object] = lambda fault: None,
) -> Settings:
    """For a command, which is refused only for a fault in what it `needed`, or in anything if that is None."""
    settings, faults = read(path, games)
    for fault in faults:
        if needed is None or any(map(fault.touches, needed)):
            raise UserError(fault.text)
    for fault in faults:
        tell(fault.text)
    return settings


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """`rules` sets the house rules of the games that it names."""
    for key, value in changes.items():
        if key != "rules" and (why := _refusal(SECTION_OF[key], key, value)):
            raise Refused(why)
    rules = changes.get("rules", {})
    doubts = {game: doubt for game, doubt in settings.doubts.items() if game not in rules}
    return replace(settings, **{**changes, "rules": {**settings.rules, **rules}, "doubts": doubts})


def save(path: Path, changes: Mapping[str, Any]) -> None:
    """Changes these keys in the file as it now is. A line that is not valid TOML becomes a comment."""
    try:
        before = _parse(path if path.exists() else TEMPLATE).text
        places: dict[Place, Any] = {(SECTION_OF[key], key): value for key, value in changes.items() if key != "rules"}
        for game, rules in changes.get("rules", {}).items():
            places |= {("rules", game, name): value for name, value in rules.items()}
        after = toml_file.changed(before, places)
        replace_whole(path, after.encode())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def _parse(path: Path) -> toml_file.Parsed:
    lines, letters = [], 0
    for number, line in text_file.lines(str(path)):
        if (letters := letters + len(line)) > MOST_LETTERS:
            raise UserError(phrase("{file}: over {most} characters long", file=str(path), most=MOST_LETTERS))
        if number > MOST_LINES:
            raise UserError(phrase("{file}: over {most} lines long", file=str(path), most=MOST_LINES))
        lines.append(line)
    parsed = toml_file.parse(lines)
    version = parsed.data.get("version", VERSION)
    if type(version) is not int or version != VERSION:
        raise UserError(
            phrase(
                "{file}: this Potboy reads only version {ours}, written as a bare number, not {theirs}",
                file=str(path),
                ours=VERSION,
                theirs=repr(version),
            )
        )
    return parsed


def _take(section: str, entries: Any, games: Mapping[str, Game], chosen: dict[str, Any]) -> Iterator[Fault]:
    """Puts a section's good keys into `chosen`, and yields the faults of the rest."""
    if section == "version":
        return
    if section not in (*KEYS, "rules") or not isinstance(entries, dict):
        sections = listed(f"[{name}]" for name in (*KEYS, "rules"))
        yield Fault(
            (section,),
            phrase("{name} is not a section: there are {all}", name=repr(section), all=sections),
            _meant(section, entries, games),
        )
        return
    for key, value in entries.items():
        if section == "rules":
            yield from _take_rules(key, value, games, chosen.setdefault("rules", {}))
        elif why := _refusal(section, key, value):
            yield Fault((section, key), why)
        else:
            chosen[key] = tuple(value) if isinstance(value, list) else str(value) if key == "source" else value


def _refusal(section: str, key: str, value: Any) -> Phrase | None:
    if key not in KEYS[section]:
        keys = listed(KEYS[section])
        return phrase("[{section}] has no key {key}: it has {keys}", section=section, key=repr(key), keys=keys)
    allowed, name = KEYS[section][key], f"{section}.{key}"
    if not allowed.accepts(value):
        return phrase("{key} is {allowed}, not {value}", key=name, allowed=allowed.description, value=repr(value))
    if isinstance(value, str) and "\ufffd" in value:
        return phrase("{key} is not UTF-8; save the file as UTF-8", key=name)
    return None


def _take_rules(key: str, rules: Any, games: Mapping[str, Game], chosen: dict[str, dict[str, str]]) -> Iterator[Fault]:
    if key not in games or not isinstance(rules, dict):
        why = phrase("[rules.{key}] is not a game's section: the games are {games}", key=key, games=tuple(games))
        yield Fault(("rules", key), why, _meant(key, rules, games))
        return
    chosen[key] = {}
    for name, value in rules.items():
        try:
            settle_rules(games[key], {name: str(value)})
            chosen[key][name] = str(value)
        except Refused as refusal:
            yield Fault(("rules", key, name), refusal.reason)
