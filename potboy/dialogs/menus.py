"""The menu of a night in play."""

from functools import partial
from typing import TYPE_CHECKING

from games.actions import Close, Refused, Void
from potboy.dialogs import party
from potboy.dialogs.base import Confirm, Do, Item, Listing, Pages
from potboy.dialogs.dice import dice_menu
from potboy.dialogs.guide import Guide
from potboy.ledger import Ledger

if TYPE_CHECKING:
    from potboy.table import Table


def rules(table: "Table", key: str) -> None:
    if key not in table.keeper.games:
        raise Refused(f"the game {key} is no longer installed")
    game = table.keeper.games[key]
    table.open(Pages(table, game.title, game.text.splitlines()))


def all_rules(table: "Table") -> None:
    table.open(
        Listing(
            table,
            "Rules",
            lambda: [(game.title, partial(rules, table, key)) for key, game in table.keeper.games.items()],
        )
    )


def reckoning(table: "Table") -> list[str]:
    keeper = table.keeper
    ledger = keeper.stored(lambda journal: Ledger.of(journal, keeper.number or 0))
    return ledger.lines(lambda key: keeper.games[key].title if key in keeper.games else key)


def shut_down(table: "Table") -> None:
    def leave() -> None:
        table.leaving = "power off"
        table.back()

    kept = (
        "Tonight is NOT saved."
        if table.keeper.journal.path is None
        else "The night will be here when you switch on again."
    )
    table.open(
        Confirm(table, "Shut down?", f"{kept} Wait for the green light to stop before you pull the plug.", leave)
    )


def machine_items(table: "Table") -> list[Item]:
    def switch(name: str) -> None:
        setattr(table, name, not getattr(table, name))
        table.keeper.set_note(name, getattr(table, name))
        table.hush()

    return [
        (f"Voice: {'off' if table.muted else 'on'}", partial(switch, "muted")),
        (f"Odds: {'on' if table.odds else 'off'}", partial(switch, "odds")),
        ("Shut down", partial(shut_down, table)),
    ]


def night_menu(table: "Table") -> None:
    night = table.keeper.current

    def between_rounds(action: Do) -> None:
        if night.in_round:
            raise Refused("finish the round first, or void it")
        action()

    def terms() -> None:
        if night.standing.game not in table.keeper.games:
            raise Refused("choose another game")
        table.open(party.Terms(table, table.keeper.games[night.standing.game], None))

    def void() -> None:
        if not night.in_round and night.standing.before is None:
            raise Refused("there is no round to void")
        which = "this round" if night.in_round else "the round just finished"
        table.open(
            Confirm(
                table,
                "Void the round?",
                f"Purses, pots and the deal go back to the start of {which}.",
                partial(table.play, Void()),
            )
        )

    closing = Confirm(
        table,
        "Close the night?",
        "Whatever is in the pots is shared out, and the table says who pays whom.",
        partial(table.play, Close()),
    )
    table.open(
        Listing(
            table,
            "Menu",
            lambda: [
                ("Purses and results", lambda: table.open(Pages(table, "So far", reckoning(table)))),
                ("Change the game", partial(between_rounds, partial(party.choose_game, table, night.standing.players))),
                ("Players", partial(between_rounds, partial(party.seats_menu, table))),
                ("Stake and house rules", partial(between_rounds, terms)),
                ("Void the round", void),
                ("Close the night", partial(table.open, closing)),
                ("Rules", partial(all_rules, table)),
                ("Dice and cards", partial(dice_menu, table)),
                ("Camera", lambda: table.open(Guide(table))),
                *machine_items(table),
            ],
        )
    )
