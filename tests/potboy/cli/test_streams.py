"""Closed, full and broken streams, and Ctrl-C."""

import json
import shlex
import signal
import subprocess

import pytest
from support.helpers import POTBOY, environment


def shell(line, folder):
    command = line.replace("potboy", shlex.join(POTBOY), 1)
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], cwd=folder, env=environment(), capture_output=True, text=True
    )


def test_a_script_is_played_to_its_end_when_nobody_is_reading(potboy, tmp_path):
    (tmp_path / "long.txt").write_text("roll 4\n" * 60)
    done = shell("potboy play dreidel --players A,B --script long.txt --journal j.db | true", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(potboy("ledger", "--journal", tmp_path / "j.db", "--json")[1])["rounds"] == 60


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "status", "error"),
    [
        ("potboy rules >&-", 0, ""),
        ("potboy --help >&-", 0, ""),
        ("potboy rules nonsense 2>&-", 2, ""),
        ("potboy play dreidel --players A,B --script - <&- >&- 2>&-", 0, ""),
        ("potboy rules >/dev/full", 2, "potboy: [Errno 28] No space left on device\n"),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(tmp_path, line, status, error):
    done = shell(line, tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", error)


@pytest.mark.slow
@pytest.mark.parametrize("module", ["argparse", "numpy", "games.engine.night", "cv2", "pygame"])
def test_ctrl_c_during_start_up_gives_no_traceback(module):
    code = (
        "import os, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"sys.addaudithook(lambda event, what: event == 'import' and what[0] == {module!r} "
        f"and os.kill(os.getpid(), {int(signal.SIGINT)})); "
        "from potboy.cli import main; sys.exit(main(['--camera', 'none']))"
    )
    done = subprocess.run([POTBOY[0], "-c", code], env=environment(), capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, "")
