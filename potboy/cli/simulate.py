"""`potboy simulate`."""

import json
from argparse import Namespace
from random import Random

from tqdm import tqdm

from games.engine.game import check_seats
from games.engine.simulation import simulate
from potboy.cli import common


def run(args: Namespace) -> int:
    games = common.all_games()
    game = common.game_named(games, args.game)
    names = [] if not args.players or args.players.isdecimal() else [name.strip() for name in args.players.split(",")]
    seats = len(names) or (int(args.players) if args.players else min(max(4, game.seats[0]), game.seats[1]))
    check_seats(game, seats)

    choice = common.choice(args, game, common.load_settings(args, games, f"rules.{game.key}"))
    with tqdm(total=args.rounds, unit=" rounds", disable=None, leave=False) as bar:  # None: only on a terminal
        outcome = simulate(game, seats, choice, args.rounds, Random(args.seed), bar.update)
    if args.json:
        print(
            json.dumps(
                {
                    "rounds": outcome.rounds,
                    "inputs": outcome.inputs,
                    "throws": outcome.throws,
                    "rollovers": outcome.rollovers,
                    "seats": [{"mean": mean, "error": error} for mean, error in outcome.winnings],
                }
            )
        )
        return 0
    print(f"{game.title}: {outcome.rounds} rounds at a stake of {choice.stake}. Seat 1 deals or throws first in each.")
    print("Coins won a round, give or take two standard errors:")
    for seat, (mean, error) in enumerate(outcome.winnings):
        print(f"  Seat {seat + 1:<2} {mean:+9.3f} ± {2 * error:.3f}  {names[seat] if names else ''}".rstrip())
    throws = f", {outcome.throws:.1f} of them throws" if outcome.throws else ""
    print(f"A round takes {outcome.inputs:.1f} inputs{throws}.")
    print(f"A pot rolls over after {outcome.rollovers:.1%} of rounds.")
    return 0
