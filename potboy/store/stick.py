"""Backups on a USB stick labelled POTBOY. Each is a new file, so pulling the stick out spoils none that is there."""

import errno
import os
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import closing, suppress
from glob import glob
from pathlib import Path

from potboy.store import atomic, backups, bundle, files

MOUNTS = ("/media/POTBOY", "/media/*/POTBOY", "/run/media/*/POTBOY", "/Volumes/POTBOY")
_NAME = re.compile(r"potboy-([0-9]{6})-([0-9a-f]{8})\.zip")  # a serial number, and a mark of the journal


def find() -> Path | None:
    """`POTBOY_STICK` names a folder to use in its place."""
    if folder := os.environ.get("POTBOY_STICK"):
        return Path(folder) if os.path.isdir(folder) else None
    return next((Path(found) for pattern in MOUNTS for found in glob(pattern) if os.path.ismount(found)), None)


def held(stick: Path) -> list[Path]:
    """Newest first."""
    with suppress(OSError):
        return sorted((path for path in stick.iterdir() if _NAME.fullmatch(path.name)), reverse=True)
    return []


def _contents(path: Path) -> dict[str, int] | None:
    """Each member's checksum, or None if any is damaged."""
    with suppress(OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError), zipfile.ZipFile(path) as packed:
        return None if packed.testzip() else {member.filename: member.CRC for member in packed.infolist()}
    return None


def save(stick: Path, backup: Path, others: Mapping[str, Path]) -> None:
    """Adds a verified backup of the journal, unless the stick has the same. Another journal's are never removed."""
    with files.explained(backup), closing(files.for_reading(backup)) as db:
        mark = f"{zlib.crc32(next(files.select(db, 'id = 1')).line):08x}"
    earlier, partial = held(stick), stick / "potboy.partial"
    serial = int(earlier[0].name.split("-")[1]) + 1 if earlier else 1
    with files.explained(stick):
        try:
            bundle.pack(backup, others, partial)
            atomic.sync(partial)
            if (contents := _contents(partial)) is None:
                raise OSError(errno.EIO, "the copy does not verify")
            if earlier and contents == _contents(earlier[0]):
                return
            # FAT keeps a file's length beside its name, so under a new name it is empty until it is synced again.
            atomic.sync(partial.replace(stick / f"potboy-{serial:06}-{mark}.zip"))
            atomic.sync(stick)
        finally:
            with suppress(OSError):
                partial.unlink()
        for old in [path for path in earlier if path.stem.endswith(mark)][backups.GENERATIONS - 1 :]:
            old.unlink()
        atomic.sync(stick)
