"""`potboy ledger`."""

import json
from argparse import Namespace

from games.engine.actions import SLATE
from games.engine.words import phrase
from potboy.cli import common
from potboy.config import paths
from potboy.errors import UserError
from potboy.store import ledger
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH
from potboy.views import spreadsheets


def run(args: Namespace) -> int:
    path = args.journal or paths.journal()
    with common.journal(args) as journal:
        night = args.night or journal.latest_night()
        if night is None or not journal.tail(night):
            raise UserError(f"{path}: holds no night" + (f" numbered {night}" if night else " yet"))
        book = Ledger.of(journal, night)
    if args.json:
        english = ENGLISH.keeping(book.state.money)
        detail = {
            "night": night,
            "closed": book.state.closed,
            "corrections": list(map(english.correction, book.corrections)),
            "payments": [{"from": payer, "to": payee, "coins": coins} for payer, payee, coins in book.payments],
            "results": [{"game": result.game, "result": english.result(result)} for result in book.results],
        }
        if book.state.money != SLATE:
            detail["money"] = book.state.money
        if book.handed:
            detail["paid"] = [{"from": one.payer, "to": one.payee, "coins": one.coins} for one in book.handed]
        print(json.dumps(ledger.summary(book.last, book.state) | (detail if args.detail else {})))
    elif args.csv:
        print(spreadsheets.of_ledger(book), end="")
    else:
        games = common.all_games()
        words = common.load_settings(args, games).wording
        closed, still_open = (
            phrase("Night {number}, closed.", number=night),
            phrase("Night {number}, still open.", number=night),
        )
        print(words.say(closed if book.state.closed else still_open))
        print("\n".join(words.reckoning(book, games)))
    return 0
