"""Plays random nights, damages the journal's files, and checks what the table then believes."""

import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

from games.engine.actions import MONEY, Choose, Open, Refused, Void
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Session
from potboy.store import backups, deltas, files, rows
from potboy.store.journal import Journal
from potboy.store.league import League
from potboy.store.ledger import Ledger
from potboy.store.losses import Loss
from potboy.store.reports import Recovered
from potboy.text.wording import ENGLISH
from support.helpers import NAMES
from support.nights import something

NAME = "journal.db"


def state(session):
    """All that decides the money from here on, which includes what a void would do."""
    night = session.night
    try:
        voided = session.try_out(Void())
    except Refused:
        voided = None
    return session.number, night.now, night.question, voided


def books(journal):
    reckonings = [ENGLISH.reckoning(Ledger.of(journal, night), GAMES) for night in journal.ends()]
    return reckonings, [(one.name, one.score()) for one in League.of(journal).players]


@dataclass
class Played:
    files: dict[str, bytes]
    states: list
    books: tuple
    rows: dict[int, rows.Row]


def played(folder, seed):
    """Half are left as a power cut leaves them, and half are stored as a crowded night is."""
    random, path, states = Random(seed), folder / "played" / NAME, []
    shutil.rmtree(path.parent, ignore_errors=True)
    with closing(Journal(path)) as journal, patch.object(deltas, "CROWD", random.choice([1, deltas.CROWD])):
        session, players = Session(GAMES, journal), Players(random)
        for _ in range(random.randint(1, 2)):
            game, money = random.choice(list(GAMES.values())), random.choice(["slate", *MONEY])
            opening = Open(NAMES[: min(game.seats[1], 4)], 9, money=money)
            session.take(Begin(opening, Choose(game.key)))
            states.append(state(session))
            for _ in range(random.randint(5, 70)):
                with suppress(Refused):
                    session.take(something(random, session, players), picture=b"a picture")
                    states.append(state(session))
                if random.random() < 0.05:
                    journal.set_note("names", [random.random()])
            journal.settle()
        written, truth = {row.id: row for row in journal.rows_from(1)}, books(journal)
        cut = _contents(path)
    return Played(random.choice([cut, _contents(path)]), states, truth, written)


def _contents(path):
    return {one.name: one.read_bytes() for one in path.parent.iterdir() if one.suffix not in (".lock", ".db-shm")}


def spoilt(data, random):
    """None is a file that has vanished."""
    if not data or (way := random.randrange(8)) == 0:
        return None
    in_use = next(place for place in iter(lambda: random.randrange(len(data)), None) if data[place])
    page = random.randrange(max(1, len(data) // files.PAGE)) * files.PAGE
    place = min(len(data) - 1, random.choice([random.randrange(108), page + random.randrange(24), page, *[in_use] * 3]))
    if way == 1:
        return data[: random.choice([place, data.rfind(b"\n", 0, place) + 1])]
    length = len(data[place : place + random.choice([8, 512, files.PAGE])])
    new = {2: bytes(length), 3: random.randbytes(length), 4: bytes(8)}.get(
        way, bytes([data[place] ^ 1 << random.randrange(8)])
    )
    return (data[:place] + new + data[place + len(new) :])[: len(data)]


def without_row(data, number):
    """Eight bytes of the row's text are zeroed, wherever it stands."""
    first, *rest = data.split(start := b"potboy2 %d " % number)
    return start.join([first, *(part[:30] + bytes(8) + part[38:] for part in rest)])


def _opened(folder, contents, at_table):
    path = folder / "trial" / NAME
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    for name, data in contents.items():
        if data is not None:
            path.with_name(name).write_bytes(data)
    journal = Journal.at_table(path) if at_table else Journal(path)
    session = Session.resuming(GAMES, journal)
    if at_table:
        journal.back_up()
        journal.settle()
    return session, session.tend(0)


def one_file(folder, night, random):
    """Whichever it is, and whatever is done to it, nothing is lost. Returns whether the damage was met."""
    name = random.choice([NAME, NAME + files.MIRROR, *night.files])
    damaged = night.files | {name: spoilt(night.files[name], random)}
    # A database whose header now claims a later format is left alone, which only the table can work round.
    at_table = random.random() < 0.5 or (damaged[NAME] or b"")[60:72] != night.files[NAME][60:72]
    session, reports = _opened(folder, damaged, at_table)
    with closing(session.journal) as journal:
        assert state(session) == night.states[-1] and books(journal) == night.books
        assert not any(isinstance(one, Loss) or getattr(one, "missing", 0) for one in reports + session.tend(0))
        session.take(Begin(Open(("New", "Night")), Choose("dreidel")))
        assert journal.saving
    return bool(reports)


def both_copies(folder, night, random):
    """The table is left in a state that the night had, and says truly what is missing. Returns whether any is."""
    damaged = {name: data for name, data in night.files.items() if ".backup" not in name}
    if random.random() < 0.6:
        for number in random.sample(sorted(night.rows), random.randint(1, 2)):
            damaged = {name: without_row(data, number) for name, data in damaged.items()}
    else:
        for name in (random.choice([name for name in damaged if files.MIRROR not in name]), NAME + files.MIRROR):
            damaged[name] = spoilt(damaged[name], random)
    session, reports = _opened(folder, damaged, at_table=True)
    with closing(session.journal) as journal:
        kept = {row.id for row in journal.rows_from(1) if row == night.rows.get(row.id)}
        missing = night.rows.keys() - kept
        assert not session.has_night or state(session) in night.states
        if not missing:
            assert state(session) == night.states[-1] and books(journal) == night.books
            return False
        found = [one for one in reports if isinstance(one, Recovered)]
        if not found:  # nothing is left to show that more was ever written
            assert (
                not kept
                or journal.path.name != NAME
                or (damaged[NAME + files.MIRROR] is None and min(missing) > max(kept))
            )
            return True
        assert found[-1].missing == len(missing) or (not found[-1].end_known and max(missing) > max(kept, default=0))
        for cut in (row for row in journal.rows_from(1) if row.cut):
            (loss,) = journal.losses(cut.night)
            for number, told in zip(cut.cut, loss.later, strict=True):
                assert (told is None) == (number in missing)
                assert told is None or not night.rows[number].is_step or told == night.rows[number].deed
        while loss := journal.undecided():
            session.decide(loss, accept=random.random() < 0.7)
            assert not session.has_night or state(session) in night.states
        for number in journal.ends():
            if journal.tail(number):
                assert ENGLISH.reckoning(Ledger.of(journal, number), GAMES)
        League.of(journal)
        backups.take(journal.path)
    return True


def trials(folder, seeds, each):
    """How many met damage to one file, and how many lost rows from both."""
    met = lost = 0
    for seed in seeds:
        night = played(folder, seed)
        for trial in range(each):
            try:
                met += one_file(folder, night, Random(f"one {seed} {trial}"))
                lost += both_copies(folder, night, Random(f"both {seed} {trial}"))
            except Exception as error:
                error.add_note(f"seed {seed}, trial {trial}")
                raise
    return met, lost
