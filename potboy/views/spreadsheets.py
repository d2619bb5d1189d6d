"""The ledger and the league as CSV, for the commands and the keeper's downloads."""

import csv
import io
from collections.abc import Iterable

from games.engine.actions import SLATE
from potboy.store.league import League, Score
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH


def of_ledger(book: Ledger) -> str:
    pots = ((game, pot, coins) for game, piles in book.last.pots.items() for pot, coins in piles.items())
    words, money = ENGLISH.keeping(book.state.money), "" if book.state.money == SLATE else book.state.money
    return _csv(
        ("record", "name", "to", "coins", "note"),
        *(("purse", name, "", coins, money) for name, coins in book.last.purses.items()),
        *(("pot", game, "", coins, pot) for game, pot, coins in pots if coins),
        *(("payment", *payment, "") for payment in book.payments),
        *(("paid", one.payer, one.payee, one.coins, "") for one in book.handed),
        *(("champion", name, "", "", "") for name in book.state.champions),
        *(("round", result.game, "", "", words.result(result)) for result in book.results),
        *(("correction", "", "", "", words.correction(correction)) for correction in book.corrections),
    )


def of_league(league: League) -> str:
    """A row for each player, with no game, and then one for each of their games."""
    rows = (
        (
            player.name,
            game,
            *score,
            player.stranger_of or "",
            *(figure if not game else "" for figure in league.laurels(player).values()),
        )
        for player in league.players
        for game, score in {"": player.score(), **player.by_game()}.items()
    )
    return _csv(
        ("name", "game", *Score._fields, "stranger_of", *(league.laurels(league.players[0]) if league.players else ())),
        *rows,
    )


def _csv(*rows: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
