"""The league in words, for the screen and the command line."""

from datetime import datetime

from games.engine.words import Coins, Phrase, Text, listed, phrase, plural, signed
from potboy.store.league import League, Member, Score
from potboy.store.tally import Tally

TITLE = phrase("The league")
CHAMPIONS = phrase("Champions")
EMPTY = phrase("No night has been played yet.")


def name(player: Member) -> Text:
    if player.stranger_of:
        return phrase("{player} (night {number})", player=player.name, number=player.stranger_of)
    return player.name


def gain(coins: int) -> str:
    return f"+{coins}" if coins > 0 else signed(coins)


def place(number: int, player: Member, winnings: int) -> Phrase:
    return phrase("{place}. {player}: {winnings}", place=number, player=name(player), winnings=gain(winnings))


def crowns(number: int, player: Member) -> Phrase:
    times = plural("champion {count} time", "champion {count} times", player.championships)
    return phrase("{place}. {player}: {winnings}", place=number, player=name(player), winnings=times)


def laurels(player: Member) -> list[Phrase]:
    chips = (
        [phrase("For chips: {gain}.", gain=gain(player.chips))] if any("chips" in one for one in player.entries) else []
    )
    return chips + [plural("Champion {count} time.", "Champion {count} times.", player.championships)] * bool(
        player.championships
    )


def _feat(player: Member) -> Phrase:
    if player.championships:
        return plural("champion {count} time", "champion {count} times", player.championships)
    if player.winnings > 0:
        return phrase("{coins} up", coins=Coins(player.winnings))
    return phrase("{coins} up", coins=plural("{count} chip", "{count} chips", player.chips))


def best_today(today: League) -> Text:
    return phrase("Best today: {player}, {feat}.", player=best.name, feat=_feat(best)) if (best := today.best) else ""


def best_of_season(season: League) -> Text:
    best = season.best
    return phrase("Best this season: {player}, {feat}.", player=name(best), feat=_feat(best)) if best else ""


def record(score: Score) -> Phrase:
    nights = plural("{count} night", "{count} nights", score.nights)
    if not score.rounds_won:
        return phrase("{nights}, no round won.", nights=nights)
    won = plural("{count} round won", "{count} rounds won", score.rounds_won)
    if not score.best_pot:
        return phrase("{nights}, {won}.", nights=nights, won=won)
    return phrase("{nights}, {won}, best pot {coins}.", nights=nights, won=won, coins=Coins(score.best_pot))


def at(game: Text, score: Score) -> Phrase:
    return phrase("{game}: {winnings}. {record}", game=game, winnings=gain(score.winnings), record=record(score))


def after(nights: int) -> Phrase:
    return plural("The league after {count} night.", "The league after {count} nights.", nights)


def night(tally: Tally) -> Phrase:
    """With the date that the table's clock gave, if that can be read."""
    try:
        day = datetime.fromisoformat(tally["began"]).astimezone()
    except (ValueError, OverflowError):
        return phrase("Night {number}", number=tally["night"])
    date = phrase("{day}/{month}/{year}", day=f"{day.day:02}", month=f"{day.month:02}", year=day.year)
    return phrase("Night {number}, {date}", number=tally["night"], date=date)


def outcome(tally: Tally) -> Phrase:
    best = max(tally["entries"], key=lambda entry: entry["winnings"])
    played = plural("{count} round", "{count} rounds", sum(tally["rounds"].values()))
    if champions := [entry["name"] for entry in tally["entries"] if entry.get("champion")]:
        return phrase("{rounds}, won by {players}.", rounds=played, players=listed(champions))
    if "chips" in best:
        return phrase("{rounds} for chips.", rounds=played)
    if best["winnings"] <= 0:
        return phrase("{rounds}. Nobody came out ahead.", rounds=played)
    return phrase("{rounds}. {player} won {coins}.", rounds=played, player=best["name"], coins=Coins(best["winnings"]))
