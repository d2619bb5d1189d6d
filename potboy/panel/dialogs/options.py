"""The everyday settings, on the four buttons."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from games.engine.words import Language, Text, phrase, plural
from hardware import speakers
from potboy.config import paths, settings
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.panel.devices import Component
from potboy.panel.dialogs.spelling import Spelling
from potboy.panel.dialogs.widgets import Item, Listing, Number
from potboy.panel.panel import Dialog, Panel
from potboy.text import device_wording, languages, wording

Changes = Mapping[str, Any]
Option = tuple[Text, Changes]
VOLUMES = range(0, 101, 10)
OLD_COINS = (
    plural("penny", "pence", 1),
    plural("farthing", "farthings", 1),
    plural("groat", "groats", 1),
    plural("shilling", "shillings", 1),
    plural("florin", "florins", 1),
    plural("ducat", "ducats", 1),
)
PLAIN_COIN = phrase("coin")
ROTATIONS = {
    0: phrase("Upright"),
    90: phrase("Quarter turn right"),
    180: phrase("Upside down"),
    270: phrase("Quarter turn left"),
}
TYPE_SIZES = {False: phrase("Usual"), True: phrase("Large, for a small screen")}
FLIPS = {
    "none": phrase("Not flipped"),
    "horizontal": phrase("Left to right"),
    "vertical": phrase("Top to bottom"),
    "both": phrase("Both ways"),
}
STAND_INS = {"d13": phrase("A d13"), "d14": phrase("A d14"), "d20": phrase("A d20")}
V_CARDS = {"auto": phrase("Automatic"), "jack": phrase("A French jack"), "queen": phrase("A Dutch queen")}


def change(panel: Panel, **changes: Any) -> None:
    """Takes effect at once, even if it cannot be saved."""
    panel.settings, file = settings.changed(panel.settings, changes), panel.appliance.settings_file
    if "language" in changes:  # what is on show was worded in the old one
        panel.news = ""
        panel.go_home()
    if any(key == "language" or settings.SECTION_OF[key] == "voice" for key in changes):
        test_sound(panel)
    try:
        if file:
            settings.save(file, changes)
    except UserError as error:
        panel.warn(phrase("That holds only until the table is switched off. {why}.", why=wording.cause(error)))


def test_sound(panel: Panel) -> None:
    """A fault that still stands is reported afresh."""
    panel.appliance.faults.pop(Component.SOUND, None)
    panel.appliance.set_voice(panel.settings)
    panel.hush()
    panel.say([device_wording.TEST_LINE])


def _chosen(panel: Panel, options: list[Option]) -> int | None:
    matches = (all(getattr(panel.settings, key) == value for key, value in option.items()) for _, option in options)
    return next((place for place, match in enumerate(matches) if match), None)


def _pick(panel: Panel, title: Text, options: list[Option], *more: Item) -> None:
    def choose(changes: Changes) -> None:
        panel.back()
        change(panel, **changes)

    listing = Listing(panel, title, lambda: [*((name, partial(choose, changes)) for name, changes in options), *more])
    listing.cursor = _chosen(panel, options) or 0
    panel.open(listing)


def _item(panel: Panel, title: Text, now: Text, action: Callable[[Text], object]) -> Item:
    return phrase("{setting}: {value}", setting=title, value=now), partial(action, title)


def _one_of(panel: Panel, title: Text, key: str, names: Mapping[Any, Text]) -> Item:
    value = getattr(panel.settings, key)
    options: list[Option] = [(name, {key: choice}) for choice, name in names.items()]
    return _item(panel, title, names.get(value, str(value)), partial(_pick, panel, options=options))


def volume(panel: Panel) -> Item:
    def pick(title: Text) -> None:
        panel.open(Number(panel, title, VOLUMES, panel.settings.volume, lambda level: change(panel, volume=level)))

    return _item(panel, phrase("Volume"), str(panel.settings.volume), pick)


def speaker(panel: Panel) -> Item:
    automatic, now = phrase("Automatic"), panel.settings.speaker

    def pick(title: Text) -> None:
        options: list[Option] = [(automatic, {"speaker": speakers.AUTO})]
        for found in speakers.connected():
            options.append(
                (phrase("{name} (USB)", name=found.name) if found.usb else found.name, {"speaker": found.name})
            )
        _pick(panel, title, options)

    return _item(panel, phrase("Speaker"), automatic if now == speakers.AUTO else now, pick)


def _voice(panel: Panel) -> Item:
    chosen, off = panel.settings, phrase("None")
    piper = chosen.piper_model if chosen.engine in ("auto", "piper") else ""

    def pick(title: Text) -> None:
        models = dict.fromkeys([*map(str, sorted(paths.voices().glob("*.onnx"))), *filter(None, [chosen.piper_model])])
        pipers: list[Option] = [(Path(model).stem, {"engine": "auto", "piper_model": model}) for model in models]
        _pick(panel, title, [("espeak-ng", {"engine": "espeak-ng"}), *pipers, (off, {"engine": "off"})])

    return _item(panel, phrase("Voice"), off if chosen.engine == "off" else Path(piper).stem or "espeak-ng", pick)


def coins(words: Language) -> dict[str, str]:
    """Names to offer for one coin and for several. Once chosen, a name is the table's own in every language."""
    return {words.say(coin): words.say(replace(coin, values={"count": 2})) for coin in OLD_COINS}


def _coin(panel: Panel) -> Item:
    plain = panel.words.say(PLAIN_COIN)

    def spell(title: Text, done: Callable[[str], object]) -> None:
        def spelled(name: str) -> None:
            settings.changed(panel.settings, {"coin": name})  # one that is too long is refused while it can be mended
            panel.back()
            done(name.lower() if plain.islower() else name)  # German gives its nouns a capital

        spelling: Dialog = Spelling(panel, spelled)
        spelling.title = title
        panel.open(spelling)

    def name_several(one: str) -> None:
        def spelled(several: str) -> None:
            panel.back()
            change(panel, coin=one, coins=several)

        panel.back()
        guesses: list[Option] = [(several, {"coin": one, "coins": several}) for several in (one + "s", one)]
        _pick(panel, phrase("And several?"), guesses, (phrase("Spell it…"), partial(spell, phrase("Several"), spelled)))

    def pick(title: Text) -> None:
        options: list[Option] = [(plain, {"coin": Settings.coin, "coins": Settings.coins})]
        options += [(one, {"coin": one, "coins": several}) for one, several in coins(panel.words).items()]
        _pick(panel, title, options, (phrase("Another name…"), partial(spell, phrase("One coin"), name_several)))

    return _item(panel, phrase("Coin"), panel.words.coin or plain, pick)


def items(panel: Panel) -> list[Item]:
    return [
        _one_of(panel, phrase("Language"), "language", languages.available()),
        volume(panel),
        speaker(panel),
        _voice(panel),
        _coin(panel),
        _one_of(panel, phrase("Screen"), "rotation", ROTATIONS),
        _one_of(panel, phrase("Lettering"), "large_type", TYPE_SIZES),
        _one_of(panel, phrase("Picture"), "flip", FLIPS),
        _one_of(panel, phrase("For the d13"), "d13", STAND_INS),
        _one_of(panel, phrase("A card marked V"), "v", V_CARDS),
    ]
