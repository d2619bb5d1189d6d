"""`potboy league`."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import closing

from games.game import Game
from games.words import Text, phrase
from potboy import league_wording, paths
from potboy.commands import common
from potboy.commands.ledger import print_csv
from potboy.store.journal import Journal
from potboy.store.league import League, Player, Score


def run(args: Namespace) -> int:
    with closing(Journal(args.journal or paths.journal(), write=False)) as journal:
        league = League.of(journal)
    if args.json:
        print(json.dumps(_detail(league) if args.detail else _summary(league)))
    elif args.csv:
        print_csv(rows(league))
    else:
        games = common.all_games()
        words = common.load_settings(args, games).wording
        print("\n".join(map(words.say, _lines(league, games, args.detail))))
    return 0


def _summary(league: League) -> dict[str, object]:
    players = [{"name": one.name, "winnings": one.winnings, "nights": len(one.entries)} for one in league.players]
    return {"nights": len(league.nights), "players": players}


def _detail(league: League) -> dict[str, object]:
    def player(one: Player) -> dict[str, object]:
        games = {game: score._asdict() for game, score in one.by_game().items()}
        return {"name": one.name, **one.score()._asdict(), "stranger_of": one.stranger_of or None, "games": games}

    past = [{key: value for key, value in night.items() if key not in ("end", "entries")} for night in league.nights]
    return {"nights": len(league.nights), "players": list(map(player, league.players)), "past": past}


def rows(league: League) -> Iterator[tuple[object, ...]]:
    """A row for each player, with no game, and then one for each of theirs."""
    yield "name", "game", *Score._fields, "stranger_of"
    for player in league.players:
        for game, score in {"": player.score(), **player.by_game()}.items():
            yield player.name, game, *score, player.stranger_of or ""


def _lines(league: League, games: Mapping[str, Game], detail: bool) -> Iterator[Text]:
    def table(lines: list[tuple[Player, Score]]) -> Iterator[Text]:
        for number, (player, score) in enumerate(lines, 1):
            place = league_wording.place(number, player, score.winnings)
            yield phrase("{what}. {record}", what=place, record=league_wording.record(score))

    if not league.nights:
        yield league_wording.EMPTY
        return
    yield league_wording.after(len(league.nights))
    yield from table([(player, player.score()) for player in league.players])
    for game, lines in league.tables().items():
        yield from ("", league_wording.game_name(games, game))
        yield from table(lines)
    if detail:
        yield ""
        for night in league.nights:
            yield phrase("{what}. {record}", what=league_wording.night(night), record=league_wording.outcome(night))
