"""A whole table's data in one zip file, and restoring from one."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from games.engine.words import phrase
from potboy.errors import UserError
from potboy.store import atomic, files
from potboy.store.files import Damaged

JOURNAL, STAGED, REPLACED = "journal.db", "restoring", "before-restore"
LARGEST = 1000  # MB, unpacked
_OURS = re.compile(r"journal\.db|settings\.toml|taught\.zip|games/[^/.][^/]*\.py")


def pack(journal: Path, others: Mapping[str, Path], target: Path) -> None:
    """`journal` is a verified copy. `others` are by their names in the data folder, and need not exist."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for name, path in {JOURNAL: journal, **others}.items():
            if path.is_file():
                bundle.write(path, name)


def stage(source: Path, folder: Path, with_games: bool = True) -> None:
    """Unpacks and checks a backup, ready for `finish`. If it raises UserError, nothing has changed."""
    partial = folder / f"{STAGED}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    try:
        with zipfile.ZipFile(source) as bundle:
            members = [
                member
                for member in bundle.infolist()
                if _OURS.fullmatch(member.filename) and (with_games or "/" not in member.filename)
            ]
            if JOURNAL not in bundle.namelist():
                raise UserError(phrase("that is not a Potboy backup: it holds no journal"))
            if sum(member.file_size for member in members) > LARGEST * 10**6:
                raise UserError(phrase("that backup is over the limit of {most} MB", most=LARGEST))
            bundle.extractall(partial, members)
        with files.explained(Path(JOURNAL)), closing(files.for_reading(partial / JOURNAL)) as db:
            files.verify(db, Path(JOURNAL))
        for path in partial.rglob("*"):
            atomic.sync(path)
        shutil.rmtree(folder / STAGED, ignore_errors=True)
        partial.rename(folder / STAGED)
        atomic.sync(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, Damaged):
        raise UserError(phrase("that backup is damaged, or is no backup at all")) from None
    except OSError as error:
        raise UserError(phrase("the backup cannot be unpacked: {why}", why=error.strerror or str(error))) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def finish(folder: Path) -> Path | None:
    """Puts a staged backup in place, before the table opens any file. Returns where what it replaced is kept.

    After a power cut it takes up where it left off.
    """
    staged = folder / STAGED
    if not staged.is_dir():
        return None
    with files.explained(folder / JOURNAL), closing(files.lock(folder / JOURNAL)):
        kept = staged / REPLACED
        (kept / "games").mkdir(parents=True, exist_ok=True)
        (folder / "games").mkdir(exist_ok=True)
        for name in (str(path.relative_to(staged)) for path in sorted(staged.rglob("*"))):
            if _OURS.fullmatch(name):
                old = folder.glob(f"{JOURNAL}*") if name == JOURNAL else [folder / name]
                for path in [path for path in old if path.exists() and path.suffix != ".lock"]:
                    path.replace(kept / path.relative_to(folder))
                (staged / name).replace(folder / name)
        kept = kept.rename(files.unused(folder / REPLACED, ""))
        atomic.sync(folder)
        shutil.rmtree(staged)
    return kept
