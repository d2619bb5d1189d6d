"""What several commands share."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from games.engine.actions import CHIPS, SLATE, Choose, Open
from games.engine.game import Game
from games.engine.standing import usual_buy_in
from potboy.config import paths, settings
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.play import guest_names
from potboy.plugins import house_games
from potboy.store.journal import Journal
from potboy.text.wording import ENGLISH


def complain(message: object) -> None:
    with suppress(OSError):  # a warning that nobody reads must not end the work
        print("potboy: " + " ".join(str(message).splitlines()), file=sys.stderr)


def announce(line: str) -> None:
    """Prints news of work that must go on to its end, even when nobody is reading any more."""
    try:
        print(line, flush=True)
    except BrokenPipeError:
        discard_output()


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def journal(args: Namespace, write: bool = False) -> Iterator[Journal]:
    """Any damage that it meets is told of."""
    with closing(Journal(args.journal or paths.journal(), write=write)) as opened:
        try:
            yield opened
        finally:
            for report in opened.reports:
                complain(ENGLISH.report(report))


def all_games() -> Mapping[str, Game]:
    return house_games.Catalogue(paths.house_games(), complain)


def game_named(games: Mapping[str, Game], name: str) -> Game:
    for game in games.values():
        if name.casefold() in (game.key, game.title.casefold()):
            return game
    raise UserError(f"there is no game {name!r}: choose from {', '.join(games)}")


def settings_file(args: Namespace) -> Path | None:
    if args.settings and not args.settings.exists():
        raise UserError(f"{args.settings}: no such file")
    return args.settings or (paths.settings() if os.path.lexists(paths.settings()) else None)


def load_settings(args: Namespace, games: Mapping[str, Game], *needed: str) -> Settings:
    """A fault outside the `needed` sections and keys is only told."""
    path = settings_file(args)
    return with_language(args, settings.load(path, games, needed, complain) if path else Settings())


def with_language(args: Namespace, chosen: Settings) -> Settings:
    return replace(chosen, language=getattr(args, "language", None) or chosen.language)


def given_rules(args: Namespace) -> dict[str, str]:
    rules: dict[str, str] = {}
    for rule in args.rule:
        name, equals, value = (part.strip() for part in rule.partition("="))
        if not equals:
            raise UserError(f"--rule takes name=value, not {rule!r}")
        if rules.setdefault(name, value) != value:
            raise UserError(f"--rule {name} is given twice, as {rules[name]} and {value}")
    return rules


def choice(args: Namespace, game: Game, chosen: Settings) -> Choose:
    return Choose(game.key, 1 if args.stake is None else args.stake, chosen.house_rules(game) | given_rules(args))


def opening(args: Namespace, chosen: Settings) -> Open:
    """A script means the same at every table, so the keeper's way with money is not for it."""
    money = args.money or (CHIPS if args.house else "") or (chosen.fixed_money if args.script is None else "") or SLATE
    buy_in = usual_buy_in(money) if args.buy_in is None else args.buy_in
    return Open(guest_names.party(name.strip() for name in args.players.split(",")), buy_in, money=money)
