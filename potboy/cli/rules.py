"""`potboy rules`."""

import textwrap
from argparse import Namespace
from collections.abc import Iterator

from games.engine.game import Game, seat_range
from games.engine.words import Phrase, listed, phrase
from potboy.cli import common
from potboy.config.settings import Settings
from potboy.views.rules import RulesView

COLUMNS = 88


def run(args: Namespace) -> int:
    games = common.all_games()
    chosen = [common.game_named(games, args.game)] if args.game else list(games.values())
    printed = (f"rules.{game.key}" for game in chosen if args.pdf)
    settings = common.load_settings(args, games, *printed)
    words = settings.wording
    if args.pdf:
        from potboy import sheets

        args.pdf.write_bytes(sheets.pdf(chosen, settings, paper=args.paper or ""))
    elif args.game:
        print("\n".join(_rules(chosen[0], settings)))
    else:
        for game in chosen:
            print(f"{game.key:16}{words.say(_title(game))}")
        print("\n" + words.say(phrase("For one game's rules: potboy rules GAME")))
    return 0


def _title(game: Game) -> Phrase:
    return phrase("{game}, for {seats}", game=game.name, seats=seat_range(game))


def _rules(game: Game, settings: Settings) -> Iterator[str]:
    def item(text: str) -> str:
        return textwrap.fill(text, COLUMNS, initial_indent="- ", subsequent_indent="  ")

    view, say = RulesView.of(game, settings, settings.wording), settings.wording.say
    yield say(_title(game))
    yield " · ".join(filter(None, (view.origin, view.needs, view.length)))
    yield ""
    yield from map(item, (*view.aim.items, *view.play.items, *view.house_rules.items))
    if view.terms.items:
        yield from ("", *(item(term.line) for term in view.terms.items))
    for name, values in game.house_rules.items():
        flag = phrase(
            "--rule {rule}= takes {values}; the default is {default}.",
            rule=name,
            values=listed(values, "or"),
            default=values[0],
        )
        yield from ("", say(flag))
        if game.rulebook:
            yield from (f"  {name}={value}  {say(meaning)}" for value, meaning in game.book.house_rules[name].items())
    for credit in view.credit.items:
        yield from ("", textwrap.fill(credit, COLUMNS))
