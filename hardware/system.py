"""Talking to systemd."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

PATIENCE = 25  # seconds: polkit may have to start first, and the watchdog allows 30
CRASHES, LASTING, WITHIN = Path("/run/potboy/crashes"), 3, 600  # as in systemd/stopped.sh


def notify(message: str) -> None:
    """Sends a line such as READY=1, if systemd is listening."""
    address = os.environ.get("NOTIFY_SOCKET")
    if address:
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def is_service() -> bool:
    return os.environ.get("POTBOY_APPLIANCE") == "1"


def may_crash() -> bool:
    """Whether one more crash would bring the table straight back, and not the screen for a lasting one."""
    try:
        times = [int(line) for line in CRASHES.read_text().split()]
    except (OSError, ValueError):
        return True
    return sum(time.monotonic() - then < WITHIN for then in times) < LASTING - 1


def power_off() -> str:
    """Shuts the appliance down. Returns why not, if it could not."""
    return _systemctl("poweroff")


def open_console() -> str:
    """Has systemd stop the table and show a login prompt. Returns why not, if it could not."""
    return _systemctl("--no-block", "start", "potboy-console.service")


def set_clock(seconds: int) -> str:
    """To so many seconds since 1970. Returns why not, if it could not."""
    return _systemctl("start", f"potboy-clock@{seconds}.service")


def _systemctl(*request: str) -> str:
    if not is_service():
        return "only the installed service may do that"
    try:
        done = subprocess.run(
            ["systemctl", "--no-ask-password", *request], capture_output=True, text=True, timeout=PATIENCE
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stderr.strip() or "systemctl refused") if done.returncode else ""
