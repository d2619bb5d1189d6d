"""3,000 trials of damage to one of the journal's files, 3,000 to both copies, and 1,000 kills. It needs a checkout."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
NIGHTS, EACH, KILLS = range(1000, 1500), 6, 1000  # the tests use lower seeds

if __name__ == "__main__":
    sys.path.append(str(TESTS))
    with tempfile.TemporaryDirectory() as scratch:
        met, lost = import_module("support.damage").trials(Path(scratch), NIGHTS, EACH)
        print(
            f"{len(NIGHTS) * EACH} trials with one file damaged: {met} came to light at once, and none lost anything."
        )
        print(f"{len(NIGHTS) * EACH} with both copies damaged: {lost} lost rows, and each left a true state.")
        killing = [sys.executable, "-m", "support.kills", f"{scratch}/killed.db", str(KILLS)]
        subprocess.run(killing, env=os.environ | {"PYTHONPATH": f"{TESTS}{os.pathsep}{TESTS.parent}"}, check=True)
