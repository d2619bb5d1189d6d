"""`potboy rules`."""

import textwrap
from argparse import Namespace

from games import words
from games.game import seat_range
from potboy.commands import common


def run(args: Namespace) -> int:
    games = common.all_games()
    if not args.game:
        for game in games.values():
            print(f"{game.key:16}{game.title}, for {seat_range(game)}")
        print("\nFor one game's rules: potboy rules GAME")
        return 0
    game = common.game_named(games, args.game)
    print(f"{game.title}, for {seat_range(game)}\n")
    for paragraph in game.text.splitlines():
        print(textwrap.fill(paragraph, 88, initial_indent="- ", subsequent_indent="  "))
    for name, values in game.house_rules.items():
        print(f"\n--rule {name}= takes {words.listed(values, 'or')}; the default is {values[0]}.")
    return 0
