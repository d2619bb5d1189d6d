"""`potboy replay`."""

import json
import shutil
import tempfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from potboy import ledger, recording, settings
from potboy.commands import common
from potboy.errors import UserError
from potboy.eye import Eye
from potboy.keeper import Keeper
from potboy.pupil import Pupil
from potboy.table import Table


def run(args: Namespace) -> int:
    """Works on copies, so a recording can be replayed any number of times."""
    folder, games = args.folder, common.all_games()
    if not (folder / recording.LOG).is_file():
        raise UserError(f"{folder}: not a recording, since it has no {recording.LOG}")
    chosen = (
        settings.load(folder / recording.SETTINGS, games)
        if (folder / recording.SETTINGS).exists()
        else settings.Settings()
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name in (recording.JOURNAL, recording.TAUGHT):
            if (folder / name).exists():
                shutil.copyfile(folder / name, Path(scratch) / name)
        keeper, pupil = (
            Keeper.at_table(games, Path(scratch) / recording.JOURNAL),
            Pupil(Path(scratch) / recording.TAUGHT),
        )
        with closing(keeper.journal):
            if keeper.trouble or pupil.trouble:
                raise UserError(f"{folder}: its journal or its taught pictures are damaged, or from a newer Potboy")
            table = Table(keeper, Eye(None, pupil.taught), pupil, chosen)
            for _ in recording.replay(folder, table):
                page = table.page()
                if not args.json:
                    print(" ".join(filter(None, (f"[{page.title}]", page.news, page.prompt))))
            if args.json:
                print(json.dumps(keeper.night and ledger.summary(keeper.night.steps[-1], keeper.night.standing)))
    return 0
