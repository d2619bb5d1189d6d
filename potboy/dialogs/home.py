"""The screen that the table comes back to: the start, the game in play, or the reckoning."""

from functools import partial
from typing import TYPE_CHECKING

from games import words
from games.actions import Choose, Open
from potboy.dialogs import menus
from potboy.dialogs.base import Dialog, Item, Key, Listing, Pages
from potboy.dialogs.dice import dice_menu
from potboy.dialogs.guide import Guide
from potboy.dialogs.party import new_night
from potboy.dialogs.playing import Playing

if TYPE_CHECKING:
    from potboy.table import Table


def home(table: "Table") -> Dialog:
    night = table.keeper.night
    if night is None:
        return Start(table)
    return Reckoning(table) if night.standing.closed else Playing(table)


class Start(Listing):
    def __init__(self, table: "Table") -> None:
        super().__init__(table, "Potboy", self._items)
        self._party = table.keeper.note("party")
        if self._party and self._party["game"] not in table.keeper.games:
            self._party = None
        self.prompt = (
            f"Welcome back, {words.listed(self._party['players'])}." if self._party else "Welcome. Press a button."
        )

    def _items(self) -> list[Item]:
        table, party = self.table, self._party
        again: list[Item] = []
        if party:
            again = [
                (
                    f"Same again: {table.keeper.games[party['game']].title}",
                    partial(
                        table.begin,
                        Open(tuple(party["players"]), party["buy_in"]),
                        Choose(party["game"], party["stake"], party["rules"]),
                    ),
                )
            ]
        return [
            *again,
            ("New night", partial(new_night, table)),
            ("Rules", partial(menus.all_rules, table)),
            ("Dice and cards", partial(dice_menu, table)),
            ("Camera", lambda: table.open(Guide(table))),
            *menus.machine_items(table),
        ]

    def back_key(self) -> Key:
        return super().back_key() if self.table.keeper.night else Key(why="this is the first screen")


class Reckoning(Pages):
    def __init__(self, table: "Table") -> None:
        super().__init__(table, "The reckoning", menus.reckoning(table))

    def keys(self) -> list[Key]:
        table = self.table
        return [
            Key("Play again", lambda: table.open(Start(table)), "Undo", table.undo),
            *super().keys()[1:3],
            Key("Shut down", partial(menus.shut_down, table)),
        ]
