"""Saves each frame, each reading, and each input that the session takes, whichever press or client it came from."""

import json
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from games.engine.words import phrase
from hardware.source import Frame
from potboy.camera.orders import Observation, Order
from potboy.errors import UserError
from potboy.inbox import Inbox, Notice
from potboy.play.session import Change
from potboy.play.table import Table
from potboy.recording import entries
from potboy.recording.entries import Seen, Shot
from vision import images, samples
from vision.samples import Sample

MOST_BYTES = 2_000_000_000


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: already holds something; name a new folder")


class Recorder:
    """It hears the session by itself. The camera is to call `frame`, and the loop `observation`."""

    def __init__(self, folder: Path, table: Table, taught: list[Sample], inbox: Inbox) -> None:
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        table.session.journal.copy_to(folder / entries.JOURNAL)
        if table.settings_file and table.settings_file.exists():
            shutil.copyfile(table.settings_file, folder / entries.SETTINGS)
        if taught:
            (folder / entries.TAUGHT).write_bytes(samples.packed(taught))
        self._folder, self._inbox, self._lock = folder, inbox, threading.Lock()
        self._log = (folder / entries.LOG).open("w", encoding="utf-8", buffering=1)
        self._frames = self._bytes = 0
        self._write({"format": entries.FORMAT, "version": entries.VERSION, "asked": table.session.version})
        table.session.listeners.append(self._change)

    def frame(self, frame: Frame, order: Order, afresh: bool) -> Frame:
        """The watcher is given the frame as it was saved, so that a replay sees the very same pixels."""
        if self._log.closed:
            return frame
        jpeg, name = images.encode(frame.image, quality=90), f"{self._frames:06}.jpg"
        self._frames, self._bytes = self._frames + 1, self._bytes + len(jpeg)
        self._write(entries.line(Shot(name, frame.t, order.request, order.version, afresh)), jpeg)
        saved = images.decode(jpeg)
        return frame if saved is None else Frame(saved, frame.t)

    def observation(self, observation: Observation) -> None:
        self._write(entries.line(Seen(observation.reading.values, observation.reading.sure, observation.t)))

    def _change(self, change: Change) -> None:
        self._write(entries.line(change.input))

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
                self._inbox.put(Notice(phrase("The recording has stopped: {why}.", why=str(error.strerror))))
                self.close()

    def close(self) -> None:
        with suppress(OSError):  # the disk is full, which has been reported
            self._log.close()
