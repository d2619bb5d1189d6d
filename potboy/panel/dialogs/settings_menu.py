"""The everyday settings, on the four buttons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from games.engine.actions import Refused
from games.engine.words import Language, Text, phrase, plural
from potboy.config.settings import Settings
from potboy.panel.dialogs.spelling import Spelling
from potboy.panel.dialogs.widgets import Item, Listing, Number
from potboy.panel.ui import Dialog, Ui
from potboy.play.commands import ChangeSettings
from potboy.views.settings import PLAIN_COIN, VOLUMES, option

Named = tuple[Text, dict[str, Any]]  # a choice's name, and the settings that it makes
ORDER = "language volume speaker voice money stake coin rotation large_type flip d13 v".split()
OLD_COINS = (
    plural("penny", "pence", 1),
    plural("farthing", "farthings", 1),
    plural("groat", "groats", 1),
    plural("shilling", "shillings", 1),
    plural("florin", "florins", 1),
    plural("ducat", "ducats", 1),
)


def change(ui: Ui, **changes: Any) -> None:
    ChangeSettings(changes).act(ui.table)


def show(ui: Ui, more: list[Item]) -> None:
    made: tuple[Settings, list[Item]] | None = None

    games = phrase("Games on offer"), partial(_games, ui)

    def items() -> list[Item]:
        """They are made again only after a change, since finding the speakers and voices reads the disk."""
        nonlocal made
        if not made or made[0] is not ui.table.settings:
            made = ui.table.settings, [*(_item(ui, key) for key in ORDER), games, *more]
        return made[1]

    ui.open(Listing(ui, phrase("Settings"), items))


def _games(ui: Ui) -> None:
    games = ui.table.session.games

    def offered() -> list[str]:
        return [game.key for game in ui.table.settings.on_offer(games)]

    def toggle(key: str) -> None:
        if not (keys := tuple(one for one in games if (one in offered()) != (one == key))):
            raise Refused(phrase("one game at least must be on offer"))
        change(ui, games=keys if len(keys) < len(games) else ())

    def items() -> list[Item]:
        yes, no = phrase("{game}: on offer"), phrase("{game}: put away")
        return [
            ((yes if key in offered() else no).filled(game=game.name), partial(toggle, key))
            for key, game in games.items()
        ]

    ui.open(Listing(ui, phrase("Games on offer"), items))


def _item(ui: Ui, key: str) -> Item:
    if key == "coin":
        return phrase("{setting}: {value}", setting=phrase("Coin"), value=ui.words.coin or PLAIN_COIN), partial(
            _coin, ui
        )
    now = option(key, ui.table.settings)
    return phrase("{setting}: {value}", setting=now.title, value=now.shown), partial(pick, ui, key)


def switch(ui: Ui, key: str) -> Item:
    """One press moves it on to its next value."""
    now = option(key, ui.table.settings)
    values = list(now.choices)
    return now.shown, partial(change, ui, **now.changes(values[(values.index(now.value) + 1) % len(values)]))


def pick(ui: Ui, key: str) -> None:
    now = option(key, ui.table.settings)
    if key == "volume":
        ui.open(Number(ui, now.title, VOLUMES, now.value, lambda level: change(ui, volume=level)))
    else:
        _list(
            ui, now.title, [(name, now.changes(value)) for value, name in now.choices.items()], now.changes(now.value)
        )


def _list(ui: Ui, title: Text, choices: list[Named], chosen: object, *more: Item) -> None:
    def choose(changes: dict[str, Any]) -> None:
        ui.back()
        change(ui, **changes)

    listing = Listing(ui, title, lambda: [*((name, partial(choose, changes)) for name, changes in choices), *more])
    listing.cursor = next((place for place, (_, changes) in enumerate(choices) if changes == chosen), 0)
    ui.open(listing)


def coins(words: Language) -> dict[str, str]:
    """Names to offer for one coin and for several. Once chosen, a name is the table's own in every language."""
    return {words.say(coin): words.say(coin.filled(count=2)) for coin in OLD_COINS}


def _coin(ui: Ui) -> None:
    plain, chosen = ui.words.say(PLAIN_COIN), {"coin": ui.table.settings.coin, "coins": ui.table.settings.coins}

    def spell(title: Text, done: Callable[[str], object]) -> None:
        def spelled(name: str) -> None:
            ChangeSettings({"coin": name}).check(ui.table)  # one that is too long is refused while it can be mended
            ui.back()
            done(name.lower() if plain.islower() else name)  # German gives its nouns a capital

        spelling: Dialog = Spelling(ui, spelled)
        spelling.title = title
        ui.open(spelling)

    def name_several(one: str) -> None:
        def spelled(several: str) -> None:
            ui.back()
            change(ui, coin=one, coins=several)

        ui.back()
        guesses: list[Named] = [(several, {"coin": one, "coins": several}) for several in (one + "s", one)]
        other = phrase("Spell it…"), partial(spell, phrase("Several"), spelled)
        _list(ui, phrase("And several?"), guesses, chosen, other)

    choices: list[Named] = [(plain, {"coin": Settings.coin, "coins": Settings.coins})]
    choices += [(one, {"coin": one, "coins": several}) for one, several in coins(ui.words).items()]
    another = phrase("Another name…"), partial(spell, phrase("One coin"), name_several)
    _list(ui, phrase("Coin"), choices, chosen, another)
