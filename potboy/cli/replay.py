"""`potboy replay`."""

import json
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from games.engine.actions import Cards, Refused, Roll
from games.engine.game import Game
from potboy.cli import common
from potboy.cli.read import shown, taught_from
from potboy.config.settings import V_MEANS, Settings
from potboy.errors import UserError
from potboy.play.session import Change, Input, Session
from potboy.recording import entries, format1
from potboy.recording.entries import Entry, Pressed, Seen, Shot
from potboy.recording.rereading import Rereading, reread
from potboy.store import ledger
from potboy.store.files import JournalError
from potboy.store.journal import Journal
from potboy.text.wording import Wording
from vision.detect.reader import Reader


@contextmanager
def _session(folder: Path, games: Mapping[str, Game]) -> Iterator[Session]:
    """On a copy of the recording's journal, so that it can be replayed any number of times."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / entries.JOURNAL
        if (folder / entries.JOURNAL).exists():
            shutil.copyfile(folder / entries.JOURNAL, copy)
        try:
            journal = Journal(copy)
            journal.detach()
        except JournalError:
            raise UserError(f"{folder}: its journal is damaged, or from a newer Potboy") from None
        with closing(journal):
            yield Session.resuming(games, journal)


def run(args: Namespace) -> int:
    folder = args.folder
    log = entries.read(folder, common.complain)
    games, settings_file, taught_file = common.all_games(), folder / entries.SETTINGS, folder / entries.TAUGHT
    settings = common.load_settings(Namespace(settings=settings_file), games) if settings_file.exists() else Settings()
    taught = taught_from(taught_file if taught_file.exists() else None)
    today = reread(folder, log.entries, Reader(taught, v_means=V_MEANS[settings.v]), common.complain)
    played: list[Entry] = [entry for entry in log.entries if not isinstance(entry, Pressed)]
    if log.version == 1:
        kinds = {sample.kind for sample in taught.samples} if taught else set()
        with _session(folder, games) as session:
            played = list(format1.translate(log, session, settings.rules, kinds, today.paired))
    with _session(folder, games) as session:
        for report in session.tend(0):
            common.complain(f"{folder}: {settings.wording.report(report)}")
        for given in _inputs(played, today, args.reread):
            try:
                change = session.take(given)
            except Refused as refusal:
                if not args.reread:
                    raise UserError(f"{folder}: damaged, or made with other house games: {refusal}") from None
                common.complain(f"an input no longer fits: {refusal}")
                continue
            if not args.json:
                print(_line(session, change, settings.wording.keeping(session.night.standing.money)))
        if args.json:
            print(json.dumps(ledger.summary(session.night.last, session.night.standing) if session.has_night else None))
    for t, reading in today.extra:
        common.complain(f"{t:.2f} s: today's reader also sees {shown(reading)}")
    return 0


def _inputs(played: list[Entry], today: Rereading, trust_today: bool) -> Iterator[Input]:
    """What was done at the table. If today's reader is trusted, it overrules readings that were taken unasked."""
    seen: Seen | None = None
    for entry in played:
        if isinstance(entry, Seen):
            seen, now = entry, today.paired.get(entry)
            if now is None or (sorted(now.values), now.sure) != (sorted(entry.values), entry.sure):
                then = " ".join(map(str, entry.values)) + ("" if entry.sure else ", unsure")
                common.complain(f"{entry.t:.2f} s: read then as {then}; today as {shown(now) if now else 'nothing'}")
        elif not isinstance(entry, Shot):
            now = today.paired.get(seen) if trust_today and seen and seen.sure else None
            if now and now.sure and seen and isinstance(entry, Roll | Cards) and entry.values == seen.values:
                entry = replace(entry, values=now.values)  # type: ignore[arg-type]
            seen = None
            yield entry


def _line(session: Session, change: Change, words: Wording) -> str:
    night = session.night
    game = session.games.get(night.standing.game)
    prompt = words.say(night.question.prompt) if night.question else ""
    return " ".join(
        filter(None, (f"[{game.title if game else night.standing.game}]", words.transcript(change.events), prompt))
    )
