"""`potboy ledger`."""

import json
from argparse import Namespace
from contextlib import closing

from games.catalogue import GAMES
from potboy import home, ledger
from potboy.commands import common
from potboy.errors import UserError
from potboy.journal import Journal
from potboy.ledger import Ledger


def run(args: Namespace) -> int:
    path = args.journal or home.journal()
    with closing(Journal(path, write=False)) as journal:
        night = args.night or journal.latest_night()
        if night is None or not journal.has_night(night):
            raise UserError(f"{path}: holds no night" + (f" numbered {night}" if night else " yet"))
        book = Ledger.of(journal, night)
    if args.json:
        detail = {
            "night": night,
            "closed": book.state.closed,
            "corrections": book.corrections,
            "payments": [{"from": payer, "to": payee, "coins": coins} for payer, payee, coins in book.payments],
            "results": [{"game": game, "result": result} for game, result in book.results],
        }
        print(json.dumps(ledger.summary(book.last, book.state) | (detail if args.detail else {})))
    elif args.csv:
        print(book.csv(), end="")
    else:
        games = common.all_games() if common.settings_file(args) else GAMES
        settings = common.load_settings(args, games)
        print(f"Night {night}, {'closed' if book.state.closed else 'still open'}.")
        print(settings.in_coin("\n".join(book.lines(lambda key: games[key].title if key in games else key))))
    return 0
