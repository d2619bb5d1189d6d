"""`potboy league`."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping

from games.engine.game import Game
from games.engine.words import Language, Text, term
from potboy.cli import common
from potboy.config import paths
from potboy.errors import UserError
from potboy.store.league import League, Member, Score, seasons, start_season, strike, uncollected
from potboy.text import league_wording, wording
from potboy.views import spreadsheets

COLUMNS = term("league", "Winnings"), term("league", "Nights"), term("league", "Rounds won"), term("league", "Best pot")


@uncollected()
def run(args: Namespace) -> int:
    night = args.strike or args.unstrike
    if (night or args.new_season) and not (args.journal or paths.journal()).is_file():
        raise UserError(f"{args.journal or paths.journal()}: no such journal")
    with common.journal(args, write=bool(night or args.new_season)) as journal:
        if night:
            strike(journal, night, bool(args.strike))
        if args.new_season:
            start_season(journal)
        spans = seasons(journal)
        if args.season and args.season > len(spans):
            raise UserError(f"there is no season {args.season}: the present one is {len(spans)}")
        league = League.of(journal, spans[args.season - 1]) if args.season else League.of(journal)
    if args.json:
        print(json.dumps(_detail(league) if args.detail else _summary(league)))
    elif args.csv:
        print(spreadsheets.of_league(league), end="")
    else:
        games = common.all_games()
        words = common.load_settings(args, games).wording
        lines = _lines(league, games, words, args.detail) if league.nights else [words.say(league_wording.EMPTY)]
        print("\n".join(lines).rstrip())
    return 0


def _summary(league: League) -> dict[str, object]:
    players = [
        {"name": one.name, "winnings": one.winnings, "nights": len(one.entries), **league.laurels(one)}
        for one in league.players
    ]
    return {"nights": len(league.nights), "players": players}


def _detail(league: League) -> dict[str, object]:
    def player(one: Member) -> dict[str, object]:
        games = {game: score._asdict() for game, score in one.by_game().items()}
        return {
            "name": one.name,
            **one.score()._asdict(),
            "stranger_of": one.stranger_of or None,
            "games": games,
            **league.laurels(one),
        }

    past = [{key: value for key, value in night.items() if key not in ("end", "entries")} for night in league.nights]
    return {"nights": len(league.nights), "players": list(map(player, league.players)), "past": past}


def _lines(league: League, games: Mapping[str, Game], words: Language, detail: bool) -> Iterator[str]:
    heads = [words.say(head) for head in COLUMNS]
    row = "".join(f"{{:>{len(head) + 2}}}" for head in heads) + "   {}"
    names = {player: words.say(league_wording.name(player)) for player in league.players}
    tables: list[tuple[Text, list[tuple[Member, Score]]]] = [
        (league_wording.after(len(league.nights)), [(player, player.score()) for player in league.players]),
        *((wording.game_name(games, game), lines) for game, lines in league.tables().items()),
    ]
    for title, lines in tables:
        yield from (words.say(title), row.format(*heads, "").rstrip())
        for player, (winnings, *figures) in lines:
            yield row.format(league_wording.gain(winnings), *figures, names[player])
        yield ""
    if league.champions:
        yield words.say(league_wording.CHAMPIONS)
        yield from (words.say(league_wording.crowns(*placed)) for placed in enumerate(league.champions, 1))
        yield ""
    for night in league.nights if detail else ():
        yield f"{words.sentence(league_wording.night(night))} {words.say(league_wording.outcome(night))}"
