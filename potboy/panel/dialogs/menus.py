"""The menu of a night in play, and the items that it shares with the start screen."""

from collections.abc import Callable
from functools import partial

from games.engine.actions import SIDES, Close, Refused, Void, kind_name
from games.engine.words import Text, phrase
from hardware import system
from potboy.panel.dialogs import choosing, league, options, phone_menu, reckoning, rules, seats
from potboy.panel.dialogs.auditing import Auditing
from potboy.panel.dialogs.checkup import Checkup
from potboy.panel.dialogs.guide import Guide
from potboy.panel.dialogs.teaching import Teaching, taught_menu
from potboy.panel.dialogs.widgets import Confirm, Item, Listing
from potboy.panel.panel import Dialog, Leaving, Panel
from potboy.text import coaching
from vision.labels import DICE


def all_rules(panel: Panel) -> None:
    games = list(panel.session.games.values())
    panel.open(choosing.GameList(panel, phrase("Rules"), games, lambda game: rules.show(panel, game.key)))


def dice_menu(panel: Panel) -> None:
    def pick(title: Text, kinds: list[str], dialog: Callable[[Panel, str], Dialog]) -> None:
        def chosen(kind: str) -> None:
            panel.open(dialog(panel, kind))

        panel.open(Listing(panel, title, lambda: [(kind_name(kind), partial(chosen, kind)) for kind in kinds]))

    items: list[Item] = [
        (phrase("Audit or test a die"), partial(pick, phrase("Which die?"), list(SIDES), Auditing)),
        (phrase("Teach a die or a deck"), partial(pick, phrase("Teach which?"), [*DICE, "cards"], Teaching)),
        (phrase("What has been taught"), partial(taught_menu, panel)),
    ]
    panel.open(Listing(panel, phrase("Dice and cards"), lambda: items))


def _confirm_leaving(panel: Panel, title: Text, leaving: Leaving, advice: Text) -> None:
    def leave() -> None:
        panel.leaving = leaving
        panel.back()

    kept = phrase("The night is saved.") if panel.session.journal.saving else phrase("Tonight is NOT saved.")
    panel.open(Confirm(panel, title, phrase("{kept} {advice}", kept=kept, advice=advice), leave))


def shut_down(panel: Panel) -> None:
    advice = phrase("Wait for the green light to stop before you pull the plug.")
    _confirm_leaving(panel, phrase("Shut down?"), Leaving.POWER_OFF, advice)


def _login_prompt(panel: Panel) -> None:
    advice = phrase(
        "You need a keyboard. The table comes back when you type exit, or in two minutes if nobody logs in."
    )
    _confirm_leaving(panel, phrase("Leave for a login prompt?"), Leaving.CONSOLE, advice)


def settings_menu(panel: Panel) -> None:
    more: list[Item] = [(phrase("Check the table"), lambda: panel.open(Checkup(panel)))]
    if system.is_service():
        more.append((phrase("Login prompt"), partial(_login_prompt, panel)))
    panel.open(Listing(panel, phrase("Settings"), lambda: [*options.items(panel), *more]))


def table_items(panel: Panel) -> list[Item]:
    """What can be done with or without a night."""

    def switch(name: str) -> None:
        setattr(panel, name, not getattr(panel, name))
        panel.session.journal.set_note(name, getattr(panel, name))
        panel.hush()

    def next_coach() -> None:
        modes = list(coaching.MODES)
        panel.coach = modes[(modes.index(panel.coach) + 1) % len(modes)]
        panel.session.journal.set_note("coach", panel.coach)

    return [
        (phrase("Rules"), partial(all_rules, panel)),
        (phrase("League and past nights"), partial(league.menu, panel)),
        (phrase("Dice and cards"), partial(dice_menu, panel)),
        (phrase("Camera"), lambda: panel.open(Guide(panel))),
        *phone_menu.items(panel),
        (phrase("Voice: off") if panel.muted else phrase("Voice: on"), partial(switch, "muted")),
        (phrase("Odds: on") if panel.odds else phrase("Odds: off"), partial(switch, "odds")),
        (coaching.MODES[panel.coach], next_coach),
        (phrase("Settings"), partial(settings_menu, panel)),
        (phrase("Shut down"), partial(shut_down, panel)),
    ]


def night_menu(panel: Panel) -> None:
    night = panel.session.night

    def void() -> None:
        if night.in_round:
            text = phrase("Purses, pots and the deal go back to the start of this round.")
        elif night.standing.before:
            text = phrase("Purses, pots and the deal go back to the start of the round just finished.")
        else:
            raise Refused(phrase("there is no round to void"))
        panel.open(Confirm(panel, phrase("Void the round?"), text, partial(panel.play, Void())))

    def close() -> None:
        text = phrase("Whatever is in the pots is shared out, and the table says who pays whom.")
        panel.open(Confirm(panel, phrase("Close the night?"), text, partial(panel.play, Close())))

    items: list[Item] = [
        (phrase("Seat a newcomer"), partial(seats.seat_a_stranger, panel)),
        (phrase("Someone leaves"), partial(seats.someone_leaves, panel)),
        (phrase("Players"), partial(seats.show, panel)),
        *[(phrase("Settle with a leaver"), partial(reckoning.settle_with_a_leaver, panel))]
        * bool(reckoning.unsettled(panel)),
        (phrase("Purses and results"), partial(reckoning.so_far, panel)),
        (phrase("Change the game"), partial(choosing.change_game, panel)),
        *[(phrase("Change who plays"), partial(choosing.change_players, panel))]
        * ("watching" in night.standing.seats.values()),
        (phrase("Stake and house rules"), partial(choosing.change_terms, panel)),
        (phrase("Void the round"), void),
        (phrase("Close the night"), close),
    ]
    panel.open(Listing(panel, phrase("Menu"), lambda: [*phone_menu.asking(panel), *items, *table_items(panel)]))
