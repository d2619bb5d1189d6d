"""Random inputs of every kind."""

from games.engine.actions import Choose, Close, Join, Pay, Rename, Reorder, Seat, Void
from games.engine.events import Payment
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.play.session import Mend, Undo
from support.helpers import NAMES


def something(random, session, players):
    """It may be refused, here or when it is taken."""
    night, name = session.night, random.choice(NAMES)
    back, seated = random.randint(1, 6), random.choice(list(night.standing.seats))
    if night.question and random.random() < 0.75:
        return players.answer(night)
    if random.random() < 0.2:
        earlier = session.night_before(back)
        return Mend(back, Players(random).answer(earlier), insert=random.random() < 0.3)
    key = random.choice(list(GAMES))
    return random.choice(
        [
            *(Undo(), Undo(), Void(), Mend(back), Mend(back, swap=True)),
            *(Join(name), Seat(seated, random.choice(["in", "out", "gone"])), Rename(seated, seated + "+")),
            Choose(key, random.randint(1, 2), players=night.standing.willing[: GAMES[key].seats[1]]),
            Pay((Payment(seated, name, 2),)),
            Reorder(night.standing.present[::-1]),
            Close() if random.random() < 0.2 else Undo(),
        ]
    )
