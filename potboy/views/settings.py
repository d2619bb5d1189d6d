"""The everyday settings, as the menu and the keeper's phone offer them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from games.engine.words import Text, phrase
from hardware import speakers
from potboy.config import paths
from potboy.config.settings import ASK, Settings
from potboy.text import languages, money_wording

AMOUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000)
VOLUMES = range(0, 101, 10)
PLAIN_COIN = phrase("coin")
_FIXED: dict[str, tuple[Text, Mapping[Any, Text]]] = {
    "muted": (phrase("Sound"), {False: phrase("Voice: on"), True: phrase("Voice: off")}),
    "odds": (phrase("Show the odds"), {False: phrase("Odds: off"), True: phrase("Odds: on")}),
    "coach": (
        phrase("Hints"),
        {"first": phrase("Coach: first round"), "always": phrase("Coach: always"), "off": phrase("Coach: off")},
    ),
    "money": (phrase("Money"), {ASK: phrase("Ask each party"), **money_wording.CHOICES}),
    "stake": (phrase("Stake"), {coins: str(coins) for coins in AMOUNTS}),
    "volume": (phrase("Volume"), {level: str(level) for level in VOLUMES}),
    "rotation": (
        phrase("Screen"),
        {
            0: phrase("Upright"),
            90: phrase("Quarter turn right"),
            180: phrase("Upside down"),
            270: phrase("Quarter turn left"),
        },
    ),
    "large_type": (phrase("Lettering"), {False: phrase("Usual"), True: phrase("Large, for a small screen")}),
    "flip": (
        phrase("Picture"),
        {
            "none": phrase("Not flipped"),
            "horizontal": phrase("Left to right"),
            "vertical": phrase("Top to bottom"),
            "both": phrase("Both ways"),
        },
    ),
    "d13": (phrase("For the d13"), {"d13": phrase("A d13"), "d14": phrase("A d14"), "d20": phrase("A d20")}),
    "v": (
        phrase("A card marked V"),
        {"auto": phrase("Automatic"), "jack": phrase("A French jack"), "queen": phrase("A Dutch queen")},
    ),
}
KEYS = "language money stake coin coins muted odds coach volume speaker voice rotation large_type flip d13 v".split()


@dataclass(frozen=True)
class Option:
    """One setting. `choices` has a name for each value that it may take. One with no choices is typed."""

    key: str
    title: Text
    value: Any
    choices: Mapping[Any, Text] = field(default_factory=dict)

    @property
    def shown(self) -> Text:
        return self.choices.get(self.value, str(self.value))

    def changes(self, value: Any) -> dict[str, Any]:
        """The keys of the settings file that give it this value."""
        if self.key == "voice":
            return {"engine": value} if value in ("espeak-ng", "off") else {"engine": "auto", "piper_model": value}
        return {self.key: Settings.coin if (self.key, value) == ("coin", "") else value}


def option(key: str, settings: Settings) -> Option:
    """The speakers and voices are those that are there at this moment."""
    choices: dict[Any, Text]
    match key:
        case "language":
            return Option(key, phrase("Language"), settings.language, languages.available())
        case "coin":
            return Option(key, phrase("One coin"), "" if settings.coin == Settings.coin else settings.coin)
        case "coins":
            return Option(key, phrase("Several coins"), settings.coins)
        case "speaker":
            choices = {speakers.AUTO: phrase("Automatic")}
            for found in speakers.connected():
                choices[found.name] = phrase("{name} (USB)", name=found.name) if found.usb else found.name
            return Option(key, phrase("Speaker"), settings.speaker, choices)
        case "voice":
            models = filter(None, [*map(str, sorted(paths.voices().glob("*.onnx"))), settings.piper_model])
            choices = {"espeak-ng": "espeak-ng", **{model: Path(model).stem for model in models}, "off": phrase("None")}
            piper = settings.engine in ("auto", "piper")
            value = (settings.piper_model or "espeak-ng") if piper else settings.engine
            return Option(key, phrase("Voice"), value, choices)
    title, fixed = _FIXED[key]
    return Option(key, title, getattr(settings, key), fixed)
