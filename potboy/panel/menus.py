"""The menu of a night in play, and the items that it shares with the start screen."""

from collections.abc import Callable
from functools import partial

from games.actions import SIDES, Close, Refused, Void
from games.words import Text, phrase
from potboy.panel import party
from potboy.panel.auditing import Auditing
from potboy.panel.guide import Guide
from potboy.panel.panel import Dialog, Do, Leaving, Panel
from potboy.panel.teaching import Teaching, taught_menu
from potboy.panel.widgets import Confirm, Item, Listing, Pages
from potboy.store.ledger import Ledger
from vision.labels import DICE


def all_rules(panel: Panel) -> None:
    items: list[Item] = [(game.title, partial(party.rules, panel, key)) for key, game in panel.session.games.items()]
    panel.open(Listing(panel, phrase("Rules"), lambda: items))


def reckoning(panel: Panel) -> list[str]:
    session = panel.session
    return panel.words.reckoning(Ledger.of(session.journal, session.number or 0), session.games)


def dice_menu(panel: Panel) -> None:
    def pick(title: Text, kinds: list[str], dialog: Callable[[Panel, str], Dialog]) -> None:
        def chosen(kind: str) -> None:
            panel.open(dialog(panel, kind))

        panel.open(Listing(panel, title, lambda: [(kind, partial(chosen, kind)) for kind in kinds]))

    items: list[Item] = [
        (phrase("Audit or test a die"), partial(pick, phrase("Which die?"), list(SIDES), Auditing)),
        (phrase("Teach a die or a deck"), partial(pick, phrase("Teach which?"), [*DICE, "cards"], Teaching)),
        (phrase("What has been taught"), partial(taught_menu, panel)),
    ]
    panel.open(Listing(panel, phrase("Dice and cards"), lambda: items))


def shut_down(panel: Panel) -> None:
    def leave() -> None:
        panel.leaving = Leaving.POWER_OFF
        panel.back()

    kept = phrase("The night will be here when you switch on again.")
    if not panel.session.journal.saving:
        kept = phrase("Tonight is NOT saved.")
    text = phrase("{kept} Wait for the green light to stop before you pull the plug.", kept=kept)
    panel.open(Confirm(panel, phrase("Shut down?"), text, leave))


def table_items(panel: Panel) -> list[Item]:
    """What can be done with or without a night."""

    def switch(name: str) -> None:
        setattr(panel, name, not getattr(panel, name))
        panel.session.journal.set_note(name, getattr(panel, name))
        panel.hush()

    return [
        (phrase("Rules"), partial(all_rules, panel)),
        (phrase("Dice and cards"), partial(dice_menu, panel)),
        (phrase("Camera"), lambda: panel.open(Guide(panel))),
        (phrase("Voice: off") if panel.muted else phrase("Voice: on"), partial(switch, "muted")),
        (phrase("Odds: on") if panel.odds else phrase("Odds: off"), partial(switch, "odds")),
        (phrase("Shut down"), partial(shut_down, panel)),
    ]


def night_menu(panel: Panel) -> None:
    night, games = panel.session.night, panel.session.games

    def between_rounds(action: Do) -> None:
        if night.in_round:
            raise Refused(phrase("finish the round first, or void it"))
        action()

    def terms() -> None:
        if night.standing.game not in games:
            raise Refused(phrase("choose another game"))
        panel.open(party.Terms(panel, games[night.standing.game], None))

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
        (phrase("Purses and results"), lambda: panel.open(Pages(panel, phrase("So far"), reckoning(panel)))),
        (phrase("Change the game"), partial(between_rounds, partial(party.choose_game, panel, night.standing.players))),
        (phrase("Players"), partial(between_rounds, partial(party.seats_menu, panel))),
        (phrase("Stake and house rules"), partial(between_rounds, terms)),
        (phrase("Void the round"), void),
        (phrase("Close the night"), close),
    ]
    panel.open(Listing(panel, phrase("Menu"), lambda: [*items, *table_items(panel)]))
