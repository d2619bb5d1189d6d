"""The league and past nights, on the four buttons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from display.page import Label, Page
from games.engine.actions import Refused
from games.engine.words import Text, phrase
from potboy.panel.dialogs import code
from potboy.panel.dialogs.widgets import Confirm, Item, Listing, Pages, choose_from
from potboy.panel.ui import Do, Key, Ui
from potboy.store import league as store
from potboy.store.league import League, Member, Score
from potboy.store.ledger import Ledger
from potboy.text import league_wording, wording
from potboy.text.league_wording import CHAMPIONS

SHELF = 10  # lines in a list, and then as many ranges of further lines
BY_PLAYER, BY_GAME, PAST = phrase("By player"), phrase("By game"), phrase("Past nights")


class ShelfLine(NamedTuple):
    label: Text
    note: Text  # shown while the cursor is on it
    open: Do


class Shelves(Listing):
    """Any number of lines. The first ten are listed and the rest go in ranges, so that none is many presses away.

    `line` is asked only for those that are listed.
    """

    def __init__(self, ui: Ui, title: Text, numbers: Sequence[int], line: Callable[[int], ShelfLine]) -> None:
        listed, span = SHELF if len(numbers) > 2 * SHELF else len(numbers), SHELF
        while span * SHELF < len(numbers) - listed:
            span *= SHELF
        self._lines = list(map(line, numbers[:listed]))
        for start in range(listed, len(numbers), span):
            part = numbers[start : start + span]
            label = phrase("{first} to {last}…", first=part[0], last=part[-1])
            self._lines.append(ShelfLine(label, "", partial(shelves, ui, title, part, line)))
        items: list[Item] = [(label, action) for label, _, action in self._lines]
        super().__init__(ui, title, lambda: items)

    def page(self, labels: tuple[Label, ...]) -> Page:
        self.prompt = self.ui.table.settings.wording.say(
            self._lines[self.cursor].note
        )  # in coins, even on a night of chips
        return super().page(labels)


def shelves(ui: Ui, title: Text, numbers: Sequence[int], line: Callable[[int], ShelfLine]) -> None:
    ui.open(Shelves(ui, title, numbers, line))


def menu(ui: Ui, season: int = 0) -> None:
    """Of the present season, unless it is given an earlier one's number."""
    journal, games = ui.table.session.journal, ui.table.session.games
    store.write_up(journal)
    seasons = store.seasons(journal)
    league = League.of(journal, seasons[season - 1])
    if not (league.nights or league.struck or seasons[1:]):
        raise Refused(league_wording.EMPTY)

    def by_game() -> None:
        tables = [(wording.game_name(games, game), lines) for game, lines in league.tables().items()]
        if not tables:
            raise Refused(phrase("no round has been played yet"))
        items: list[Item] = [(name, partial(_table, ui, name, len(lines), lines.__getitem__)) for name, lines in tables]
        choose_from(ui, BY_GAME, items)

    def overall(place: int) -> tuple[Member, Score]:
        return league.players[place], league.players[place].score()

    items: list[Item] = [
        (BY_PLAYER, partial(_table, ui, league_wording.TITLE, len(league.players), overall)),
        (BY_GAME, by_game),
        (PAST, partial(_past_nights, ui, league)),
        *([(CHAMPIONS, partial(_champions, ui, league.champions))] if league.champions else []),
    ]
    if not league.nights:
        items = items[2:] if league.struck else []
    if not season:
        items += [(phrase("Season {number}", number=n), partial(menu, ui, n)) for n in range(len(seasons) - 1, 0, -1)]
        text = phrase("The league starts afresh with the next night. This season is kept, and can still be looked at.")
        asking = Confirm(ui, phrase("Start a new season?"), text, partial(_start_season, ui))
        items.append((phrase("Start a new season"), code.guarded(ui, partial(ui.open, asking))))
    title = phrase("Season {number}", number=season) if season else league_wording.TITLE
    choose_from(ui, title, items or [(phrase("Back"), ui.back)], league_wording.after(len(league.nights)))
    bests = [league_wording.best_today(store.today(journal)), league_wording.best_of_season(league)]
    ui.dialog.news = " ".join(map(ui.table.settings.wording.say, filter(None, bests[bool(season) :])))


def _start_season(ui: Ui) -> None:
    store.start_season(ui.table.session.journal)
    ui.go_home()
    menu(ui)


def _table(ui: Ui, title: Text, size: int, placed: Callable[[int], tuple[Member, Score]]) -> None:
    def line(number: int) -> ShelfLine:
        player, score = placed(number - 1)
        label = league_wording.place(number, player, score.winnings)
        return ShelfLine(label, league_wording.record(score), partial(_record, ui, player))

    shelves(ui, title, range(1, size + 1), line)


def _champions(ui: Ui, players: list[Member]) -> None:
    def line(number: int) -> ShelfLine:
        player = players[number - 1]
        return ShelfLine(league_wording.crowns(number, player), "", partial(_record, ui, player))

    shelves(ui, CHAMPIONS, range(1, len(players) + 1), line)


def _record(ui: Ui, player: Member) -> None:
    games = ui.table.session.games
    scores = [(wording.game_name(games, game), score) for game, score in player.by_game().items()]
    lines = [league_wording.at(what, score) for what, score in [(phrase("In all"), player.score()), *scores]]
    ui.open(
        Pages(
            ui,
            league_wording.name(player),
            list(map(ui.table.settings.wording.say, [*lines, *league_wording.laurels(player)])),
        )
    )


class PastNight(Pages):
    def __init__(self, ui: Ui, number: int, struck: bool) -> None:
        session = ui.table.session
        super().__init__(
            ui,
            phrase("Night {number}", number=number),
            ui.words.reckoning(Ledger.of(session.journal, number), session.games),
        )
        self._number, self._struck = number, struck

    def _strike(self) -> None:
        store.strike(self.ui.table.session.journal, self._number, not self._struck)
        self.ui.go_home()
        menu(self.ui)

    def keys(self) -> list[Key]:
        done, *rest = super().keys()
        if self._struck:
            return [replace(done, hold_label=phrase("Count it"), hold=code.guarded(self.ui, self._strike)), *rest]
        text = phrase("The night keeps its ledger, and can be counted again.")
        asking = Confirm(self.ui, phrase("Strike it from the league?"), text, self._strike)
        return [
            replace(done, hold_label=phrase("Strike"), hold=code.guarded(self.ui, partial(self.ui.open, asking))),
            *rest,
        ]


def _past_nights(ui: Ui, league: League) -> None:
    nights = {night["night"]: night for night in (*league.nights, *league.struck)}

    def line(number: int) -> ShelfLine:
        night = nights[number]
        struck = night in league.struck
        note = phrase("Struck from the league.") if struck else league_wording.outcome(night)
        return ShelfLine(league_wording.night(night), note, lambda: ui.open(PastNight(ui, number, struck)))

    shelves(ui, PAST, sorted(nights, reverse=True), line)
