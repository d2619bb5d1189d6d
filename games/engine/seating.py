"""Sitting down, getting up, changing names and seats, and handing over coins: each takes a standing to the next."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from games.engine import events
from games.engine.actions import SLATE, Join, Pay, Refused, Rename, Reorder, Seat
from games.engine.events import Event
from games.engine.game import MOST_SEATS, Game
from games.engine.standing import Standing, check_name, newcomer, same_name
from games.engine.words import phrase

Changed = tuple[Standing, tuple[Event, ...]]
T = TypeVar("T")


def known(standing: Standing, name: str) -> str:
    """The name as the night has it."""
    found = name if name in standing.seats else next((one for one in standing.seats if same_name(name, one)), None)
    if found is None:
        raise Refused(phrase("{player} is not at this table", player=name))
    return found


def moved(standing: Standing, action: Join | Seat, game: Game | None, turn: str = "") -> Changed:
    """`turn` is whoever throws next in a round that is under way."""
    new = action.player not in standing.seats and not any(same_name(action.player, one) for one in standing.seats)
    name = action.player if new else known(standing, action.player)
    if name in standing.broke and action != Seat(action.player, "gone"):
        raise Refused(phrase("{player} is out of chips", player=name))
    if name in standing.house and action != Seat(action.player, "gone"):
        raise Refused(phrase("{player} is the house, and takes a seat only when a game lacks one", player=name))
    if standing.seats.get(name) == "beaten" and action != Seat(action.player, "gone"):
        raise Refused(phrase("{player} is out of the knock-out", player=name))
    if isinstance(action, Join):
        after = _joined(standing, replace(action, player=name), game, turn)
    elif action.state not in ("in", "out", "gone"):
        raise Refused(phrase("a player is in, out or gone, not {given}", given=repr(action.state)))
    elif new and action.state != "in":
        raise Refused(phrase("{player} is not at this table", player=name))
    elif standing.seats.get(name) == action.state == "gone":
        raise Refused(phrase("{player} has left already", player=name))
    else:
        after = _with(newcomer(standing, name) if new else standing, {name: action.state})
    after, called = called_in(after, game)
    if len(after.people) > MOST_SEATS:
        raise Refused(phrase("the table seats at most {most} players", most=MOST_SEATS))
    if not (after.people if after.knock_out else set(after.players) - set(after.house)):
        raise Refused(phrase("the last player cannot leave: close the night"))
    return after, tuple(events.Seated(one, after.seats[one]) for one in dict.fromkeys([name, *called]))


def called_in(standing: Standing, game: Game | None) -> tuple[Standing, list[str]]:
    """Those who watch take any places that are free."""
    room = standing.room(game) if game else 0
    called = [one for one, state in standing.seats.items() if state == "watching"][: max(0, room)]
    return _with(standing, dict.fromkeys(called, "in")), called


def _with(standing: Standing, states: Mapping[str, str]) -> Standing:
    return replace(standing, seats=standing.seats | dict(states))


def _joined(standing: Standing, action: Join, game: Game | None, turn: str) -> Standing:
    name, was = action.player, standing.seats.get(action.player)
    if was in ("in", "watching"):
        raise Refused(phrase("{player} is at the table already", player=name))
    after = standing if was else newcomer(standing, name, action.emblem, action.ready_made)
    if standing.knock_out:  # to the back of the queue
        after = replace(after, seats={one: after.seats[one] for one in sorted(after.seats, key=name.__eq__)})
    elif game and game.drop_in and was != "out":
        names, first = [one for one in after.seats if one != name], turn or standing.dealer
        names.insert(len(names) if first == standing.players[0] else names.index(first), name)
        dealers = standing.dealers | {game.key: standing.dealer}  # who was due, and not the newcomer on their right
        after = replace(after, seats={one: after.seats[one] for one in names}, dealers=dealers)
    return _with(after, {name: "watching" if game and standing.room(game) < 1 else "in"})


def granted(standing: Standing, game: Game | None) -> Changed:
    """With all that was asked for during the round."""
    after, happened = replace(standing, asked=()), tuple[Event, ...]()
    for action in standing.asked:
        after, more = moved(after, action, game)
        happened += more
    return after, happened


def asked(standing: Standing, action: Join | Seat, game: Game | None) -> Changed:
    """It is checked now against the table as it will be, so that it cannot fail when the round ends."""
    _, (seated, *_) = moved(granted(standing, game)[0], action, game)
    assert isinstance(seated, events.Seated)
    after = replace(standing, asked=(*standing.asked, replace(action, player=seated.player)))
    return after, (events.SeatAsked(seated.player, seated.state),)


def picked(standing: Standing, players: tuple[str, ...]) -> Standing:
    """These play, or with none named everyone does. The rest watch."""
    names = {known(standing, name) for name in players} or set(standing.willing)
    if strangers := sorted(names - set(standing.willing)):
        raise Refused(phrase("{player} is not at this table", player=strangers[0]))
    return _with(standing, {name: "in" if name in names else "watching" for name in standing.willing})


def rekeyed(by_name: Mapping[str, T], was: str, name: str) -> dict[str, T]:
    return {name if one == was else one: value for one, value in by_name.items()}


def _under(standing: Standing, was: str, name: str) -> Standing:
    return replace(
        standing,
        seats=rekeyed(standing.seats, was, name),
        purses=rekeyed(standing.purses, was, name),
        paid=rekeyed(standing.paid, was, name),
        emblems=rekeyed(standing.emblems, was, name),
        formerly=rekeyed(standing.formerly, was, name),
        broke=rekeyed(standing.broke, was, name),
        paused={game: [name if one == was else one for one in staked] for game, staked in standing.paused.items()},
        told=[[name if one == was else one for one in due] for due in standing.told],
        handed=[[name if one == was else one for one in due] for due in standing.handed],
        match=rekeyed(standing.match, was, name),
        house=[name if one == was else one for one in standing.house],
        champions=[name if one == was else one for one in standing.champions],
        learnt=[one.replace(f"\n{was}", f"\n{name}") if one.endswith(f"\n{was}") else one for one in standing.learnt],
        dealers={game: name if one == was else one for game, one in standing.dealers.items()},
        reneges=sorted(name if one == was else one for one in standing.reneges),
        asked=tuple(replace(one, player=name) if one.player == was else one for one in standing.asked),
        before=standing.before and _under(standing.before, was, name),
    )


def renamed(standing: Standing, action: Rename) -> Changed:
    was, name = known(standing, action.player), action.name
    own = [was, *standing.formerly.get(was, ())]
    check_name(name, (one for one in standing.names_used if one not in own))
    after = _under(standing, was, name)
    if name != was:
        after = replace(
            after,
            formerly=after.formerly | {name: [one for one in (*own[1:], was) if one != name]},
            ready_made=[*after.ready_made, name] if action.ready_made else after.ready_made,
        )
    if action.emblem:
        after = replace(after, emblems=after.emblems | {name: action.emblem})
    return after, (events.Renamed(was, name),)


def reordered(standing: Standing, action: Reorder) -> Changed:
    """Those named change places among themselves."""
    order = [known(standing, name) for name in action.players]
    if len(set(order)) != len(order) or not order:
        raise Refused(phrase("name each player once"))
    taking = iter(order)
    names = [next(taking) if name in order else name for name in standing.seats]
    after = replace(standing, seats={name: standing.seats[name] for name in names})
    return after, (events.Reordered(after.present),)


def paid(standing: Standing, action: Pay) -> Changed:
    if standing.money != SLATE:
        raise Refused(phrase("nobody owes anything, since tonight is not played on the slate"))
    handed, payments = dict(standing.paid), []
    for payment in action.payments:
        payer, payee, coins = known(standing, payment.payer), known(standing, payment.payee), payment.coins
        if payer == payee:
            raise Refused(phrase("a payment needs two people, and both are {player}", player=payer))
        if type(coins) is not int or coins < 1:
            raise Refused(phrase("a payment is whole coins, 1 or more, not {given}", given=coins))
        handed[payer], handed[payee] = handed.get(payer, 0) + coins, handed.get(payee, 0) - coins
        payments.append(events.Payment(payer, payee, coins))
    if not payments:
        raise Refused(phrase("there is nothing to pay"))
    told, made = standing.told, [[one.payer, one.payee, one.coins] for one in payments]
    for one in payments:
        between, coins = [one.payer, one.payee], one.coins
        place = next((n for n, due in enumerate(told) if due[1:3] == between and due[3] >= coins), None)
        told = [[*due[:3], due[3] - coins] if n == place else due for n, due in enumerate(told)]
    after = replace(standing, paid=handed, told=[due for due in told if due[3]], handed=standing.handed + made)
    return after, (events.Paid(tuple(payments)),)
