"""Saves a table's frames and presses, and plays them back exactly.

A recording is a folder: JPEG frames, `log.jsonl`, and the journal, settings and taught pictures at its start.
"""

import json
import shutil
import threading
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hardware.buttons import Press
from hardware.source import Frame
from potboy import text
from potboy.errors import UserError
from potboy.eye import Orders, Seen
from potboy.table import Table
from vision import images, samples
from vision.reading import Request

FORMAT, VERSION = "potboy-recording", 1
LOG, JOURNAL, SETTINGS, TAUGHT = "log.jsonl", "journal.db", "settings.toml", "taught.zip"
MOST_BYTES = 2_000_000_000


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: already holds something; name a new folder")


class Recorder:
    def __init__(self, folder: Path, table: Table, settings_file: Path | None) -> None:
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        table.keeper.journal.copy_to(folder / JOURNAL)
        if settings_file:
            shutil.copyfile(settings_file, folder / SETTINGS)
        if table.pupil.taught.samples:
            samples.save(folder / TAUGHT, table.pupil.taught.samples)
        self._folder, self._eye, self._lock = folder, table.eye, threading.Lock()
        self._log = (folder / LOG).open("w", encoding="utf-8", buffering=1)
        self._frames = self._bytes = 0
        self._write({"format": FORMAT, "version": VERSION, "asked": table.asked})

    def frame(self, frame: Frame, orders: Orders, afresh: bool) -> Frame:
        """The watcher is given the frame as it was saved, so that a replay sees the very same pixels."""
        if self._log.closed:
            return frame
        jpeg, name = images.encode(frame.image, quality=90), f"{self._frames:06}.jpg"
        self._frames, self._bytes = self._frames + 1, self._bytes + len(jpeg)
        self._write(
            {"frame": name, "t": frame.t, "want": asdict(orders.want), "tag": orders.tag, "afresh": afresh}, jpeg
        )
        saved = images.decode(jpeg)
        return frame if saved is None else Frame(saved, frame.t)

    def event(self, event: Press[int] | Seen) -> None:
        if isinstance(event, Seen):
            self._write({"seen": event.reading.values, "sure": event.reading.sure})
        else:
            self._write({"press": event.button, "held": event.held})

    def _write(self, line: dict[str, Any], jpeg: bytes = b"") -> None:
        with self._lock:
            try:
                if self._log.closed:
                    return
                if self._bytes > MOST_BYTES:
                    raise OSError(0, f"it has reached {MOST_BYTES // 10**9} GB")
                if jpeg:
                    (self._folder / line["frame"]).write_bytes(jpeg)
                self._log.write(json.dumps(line) + "\n")
            except OSError as error:
                self._eye.events.put(f"The recording has stopped: {error.strerror}.")
                self.close()

    def close(self) -> None:
        try:
            self._log.close()
        except OSError:
            pass  # the disk is full, which has been reported


def lines(folder: Path) -> Iterator[dict[str, Any]]:
    for number, line in text.lines(str(folder / LOG)):
        try:
            entry = json.loads(line)
            if number == 1 and (entry["format"] != FORMAT or entry["version"] > VERSION):
                raise UserError(f"{folder}: not a recording that this Potboy can read")
            if "frame" in entry:
                want = entry["want"]
                gone = None if want["gone"] is None else tuple(want["gone"])
                entry["orders"] = Orders(
                    Request(want["kind"], want["count"], tuple(want["holding"]), gone), entry["tag"]
                )
                entry["frame"], entry["t"] = Path(entry["frame"]).name, float(entry["t"])
            elif "press" in entry and entry["press"] not in range(4):
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{folder / LOG}, line {number}: damaged") from None
        yield entry


def replay(folder: Path, table: Table) -> Iterator[None]:
    """Yields after each press or reading that the table takes. Frames go through today's watcher and reader."""
    for entry in lines(folder):
        if "asked" in entry:
            table.asked = entry["asked"]
        elif "frame" in entry:
            table.eye.watch(Frame(images.load(folder / entry["frame"]), entry["t"]), entry["orders"], entry["afresh"])
        elif "press" in entry:
            table.press(entry["press"], entry["held"])
            yield
        elif "seen" in entry and not table.eye.events.empty():
            table.see(table.eye.events.get())
            yield
