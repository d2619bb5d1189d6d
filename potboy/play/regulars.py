"""What the table remembers of people from one night to the next."""

from games.engine.actions import SLATE, Open
from games.engine.standing import Standing
from potboy.play.commands import ChooseGame
from potboy.store.journal import Journal

MOST_NAMES = 40


def names(journal: Journal) -> list[str]:
    known: list[str] = journal.note("names", [])
    return known


def remember(journal: Journal, now: Standing) -> None:
    """Keeps the names that people gave themselves, and tonight's party so that it can play again."""
    earlier = {name for former in now.formerly.values() for name in former}
    own = (name for name in (*now.present, *now.seats, *names(journal)) if name not in {*now.ready_made, *earlier})
    journal.set_note("names", list(dict.fromkeys(own))[:MOST_NAMES])
    if now.broke or not now.people:  # those who are out would play again too
        return
    party = {
        "players": now.people,
        "playing": now.playing(now.game),
        "emblems": {name: now.emblems[name] for name in now.people if name in now.emblems},
        "ready_made": [name for name in now.people if name in now.ready_made],
        "buy_in": now.buy_in,
        "money": now.money,
        "knock_out": bool(now.knock_out),
        "game": now.game,
        "stake": now.stake,
        "rules": now.rules,
    }
    journal.set_note("party", party)


def same_again(journal: Journal, fixed_money: str) -> ChooseGame | None:
    """A night for the last party, at its last game, unless the keeper has since fixed another way to keep the money."""
    party = journal.note("party")
    if not party or fixed_money not in ("", money := party.get("money", SLATE)):
        return None
    opening = Open(
        tuple(party["players"]), party["buy_in"], party.get("emblems", {}), tuple(party.get("ready_made", ())), money
    )
    return ChooseGame(
        party["game"],
        party["stake"],
        party["rules"],
        tuple(party.get("playing", ())),
        opening,
        knock_out=party.get("knock_out", False),
    )
