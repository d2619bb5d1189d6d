"""What is installed round the program. tests/appliance/boot.py runs it all for real."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.helpers import ROOT

DEBIAN_NAMES = {"opencv-python-headless": "opencv", "pillow": "pil", "pygame-ce": "pygame", "python-bidi": "bidi"}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's scripts")


def test_the_installer_takes_every_library_from_apt():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    names = {re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"]}
    listed = re.search(r'^packages="([^"]*)"', (ROOT / "systemd/install.sh").read_text(), re.M)[1].split()
    assert {f"python3-{DEBIAN_NAMES.get(name, name)}" for name in names} <= set(listed)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return install


def test_only_a_lasting_crash_brings_up_the_screen_that_says_so(stand_in, tmp_path):
    stand_in("journalctl", r"printf '%s\n' 'ImportError: C:\lib'")
    stand_in("systemctl", 'echo "$@"')
    stand_in("setfont", "exit 71")
    (tmp_path / "settings.toml").write_bytes(b"[screen]\r\n# rotation = 90\r\nrotation=270  # on its side\r\n")

    def stopped(result):
        env = os.environ | {"SERVICE_RESULT": result, "EXIT_STATUS": "1", "INVOCATION_ID": "0"}
        env["POTBOY_HOME"] = str(tmp_path)
        return "start potboy-console" in subprocess.check_output(
            [ROOT / "systemd/stopped.sh", tmp_path, tmp_path], env=env, text=True
        )

    (tmp_path / "crashes").write_text("-700\n-650\n")  # long ago
    results = ["exit-code", "watchdog", "success", "signal", "exit-code", "exit-code", "exit-code"]
    assert [stopped(result) for result in results] == [False] * 5 + [True] * 2
    screen = (tmp_path / "fault.issue").read_text()
    assert "KEEPS STOPPING" in screen and r"ImportError: C:\\lib" in screen
    assert (tmp_path / "rotate_all").read_text() == "3\n"


@pytest.mark.parametrize("may_enter", [True, False])
def test_sudo_leaves_a_folder_that_the_tables_user_may_not_enter(stand_in, tmp_path, may_enter):
    stand_in("id", "echo 0")
    stand_in("setpriv", f'case "$*" in *"test -x"*) exit {int(not may_enter)};; esac; pwd')
    (tmp_path / "state").mkdir()
    script = (ROOT / "systemd/potboy.sh").read_text().replace("/var/lib/potboy", str(tmp_path / "state"))
    done = subprocess.run(["sh", "-c", script, "potboy", "doctor"], cwd=tmp_path, capture_output=True, text=True)
    assert Path(done.stdout.strip()) == (tmp_path if may_enter else tmp_path / "state")
    assert ("may not enter" in done.stderr) != may_enter
