"""A knock-out. The seats are its queue, and the first two play. Each function takes a standing to the next."""

from dataclasses import replace

from games.engine.actions import Refused
from games.engine.events import Crowned, MatchCalled, Seated
from games.engine.game import Game, check_seats
from games.engine.seating import Changed
from games.engine.standing import Standing
from games.engine.words import phrase


def ended(standing: Standing) -> Standing:
    """Those who were beaten may play again."""
    seats = {name: "watching" if state == "beaten" else state for name, state in standing.seats.items()}
    return replace(standing, seats=seats, knock_out="", match={})


def begun(standing: Standing, game: Game) -> Standing:
    check_seats(game, 2)
    if len(standing.willing) < 2:
        raise Refused(phrase("a knock-out needs at least two players"))
    return replace(standing, knock_out="on")


def judged(standing: Standing) -> Changed:
    """After a round. If it has left one of the pair ahead, the other is out and the winner joins the back."""
    gains = {name: standing.purses[name] - had for name, had in standing.match.items()}
    if len(set(gains.values())) < 2:
        return standing, ()
    loser, winner = sorted(gains, key=gains.__getitem__)
    seats = {name: state for name, state in standing.seats.items() if name != winner}
    seats |= {loser: "beaten", winner: "watching"}
    return replace(standing, seats=seats, match={}), (Seated(loser, "beaten"),)


def lined_up(standing: Standing) -> Changed:
    """Between rounds, calls up the first two unless they are playing already, or crowns the last one left."""
    queue = standing.willing
    pair, seats = queue[:2], standing.seats | {name: "watching" if n > 1 else "in" for n, name in enumerate(queue)}
    if len(queue) < 2:
        won = replace(standing, seats=seats, knock_out="won", match={}, champions=[*standing.champions, *queue])
        return won, (Crowned(queue),) if queue else ()
    if set(pair) == standing.match.keys():
        return replace(standing, seats=seats), ()
    match, dealers = {name: standing.purses[name] for name in pair}, standing.dealers | {standing.game: pair[0]}
    return replace(standing, seats=seats, match=match, dealers=dealers), (MatchCalled(pair, len(queue) == 2),)


def put_back(standing: Standing, start: Standing) -> Standing:
    """The queue as it was at the `start` of a round that is voided, but for those who have come or gone since."""
    kept = ("in", "watching", "beaten")
    seats = {
        name: state if standing.seats[name] in kept else standing.seats[name] for name, state in start.seats.items()
    }
    later = {name: state for name, state in standing.seats.items() if name not in seats or seats[name] not in kept}
    seats = {name: state for name, state in seats.items() if name not in later} | later
    return replace(standing, seats=seats, match=start.match, knock_out=start.knock_out, champions=start.champions)
