import os
import tempfile
from pathlib import Path

import pytest

from potboy import cli


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test touches the user's data, USB stick, screen or systemd."""
    monkeypatch.setenv("POTBOY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("POTBOY_STICK", str(tmp_path / "stick"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "NOTIFY_SOCKET", "POTBOY_APPLIANCE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(autouse=True)
def no_dialog_fails_unnoticed(caplog):
    """The panel survives a dialog's exception, so it must fail the test here. One that expects it clears `caplog`."""
    yield
    assert not [
        record.exc_info for record in caplog.get_records("call") if record.name.endswith("panel") and record.exc_info
    ]


@pytest.fixture
def potboy(capfd):
    """Runs a command, and returns its status, output and errors."""

    def run(*arguments):
        status = cli.main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def refused(potboy):
    """Runs a command that must exit 2 with one line, and returns that line."""

    def run(*arguments):
        status, _, errors = potboy(*arguments)
        assert status == 2 and len(errors.splitlines()) == 1, errors
        return errors

    return run


@pytest.fixture
def tavern(monkeypatch, tmp_path):
    """Ann and Bob are at Dreidel, with phones on."""
    from support.phones import ServerThread, Tavern

    ServerThread.install(monkeypatch)
    with Tavern(journal=tmp_path / "journal.db") as tavern:
        yield tavern.begin("dreidel", "Ann", "Bob")


@pytest.fixture
def ram(tmp_path):
    """A folder in memory, where there is one, for tests that sync thousands of times."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else tmp_path) as folder:
        yield Path(folder)
