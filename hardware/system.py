"""Talking to systemd."""

import os
import socket
import subprocess
from contextlib import suppress


def notify(message: str) -> None:
    """Sends a line such as READY=1, if systemd is listening."""
    address = os.environ.get("NOTIFY_SOCKET")
    if address:
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def power_off() -> str:
    """Shuts the appliance down. Returns why not, if it could not."""
    if os.environ.get("POTBOY_APPLIANCE") != "1":
        return "only the installed service may switch the machine off"
    try:
        done = subprocess.run(
            ["systemctl", "--no-ask-password", "poweroff"], capture_output=True, text=True, timeout=10
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stderr.strip() or "systemctl refused") if done.returncode else ""
