"""Starts the phones' server or a house game in a process of its own."""

import os
import subprocess
import sys


def start(module: str, handles: list[int], *arguments: str) -> subprocess.Popen[bytes]:
    """It is given these open files, and their numbers before its other arguments."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, handles), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=2,  # what it prints must not end up in a command's JSON
        pass_fds=handles,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
    )
