"""Writing a file so that a power cut leaves the old one or the new one."""

import os
from pathlib import Path


def replace_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
