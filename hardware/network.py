"""The machine's addresses, and its own hotspot by way of NetworkManager.

The installed table has no rights in NetworkManager. It may only start systemd/potboy-hotspot@.service, which runs
this file as root.
"""

import json
import socket
import subprocess
import sys
from dataclasses import asdict, dataclass
from ipaddress import ip_address
from pathlib import Path

import ifaddr

from hardware import system
from hardware.errors import HardwareError

PROFILE = "potboy-hotspot"
OUTCOME = Path("/run/potboy-hotspot.json")  # what the unit printed
PATIENCE = 75  # seconds for any command, which is more than the unit is given


class HotspotError(HardwareError):
    pass


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str
    address: str


def addresses() -> list[str]:
    """Those by which a phone might reach this machine: Wi-Fi's first, then a cable's, then a bridge's or a tunnel's."""
    found = [
        (not adapter.name.startswith("wl"), not adapter.name.startswith("e"), ip_address(ip.ip).is_link_local, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip_address(ip.ip).is_loopback
    ]
    return [address for *_, address in sorted(found)]


def switch_hotspot(on: bool) -> Hotspot | None:
    """Takes seconds. While it is on, the Pi is on no other Wi-Fi network."""
    if not system.is_service():
        return _switch(on)
    _run("systemctl", "--no-ask-password", "start", f"potboy-hotspot@{'on' if on else 'off'}.service")
    try:
        outcome = json.loads(OUTCOME.read_bytes())
    except (OSError, ValueError) as error:
        raise HotspotError(f"{OUTCOME}: {error}") from None
    if "fault" in outcome:
        raise HotspotError(outcome["fault"])
    return Hotspot(**outcome) if on else None


def _switch(on: bool) -> Hotspot | None:
    """NetworkManager makes up the password, and keeps it in the profile for next time."""
    active = PROFILE in _nmcli("--get-values", "NAME", "connection", "show", "--active")
    if not on:
        if active:
            _nmcli("connection", "down", "id", PROFILE)
        return None
    if not active:
        name = f"Potboy {socket.gethostname()}"[:32]
        _nmcli("device", "wifi", "hotspot", "con-name", PROFILE, "ssid", name, "band", "bg")
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk,IP4.ADDRESS"
    found = _nmcli("--show-secrets", "--escape", "no", "--get-values", fields, "connection", "show", "id", PROFILE)
    if len(found) != 3 or not all(found):
        raise HotspotError("NetworkManager gave no name, password or address")
    return Hotspot(found[0], found[1], found[2].partition("/")[0])


def _nmcli(*request: str) -> list[str]:
    return _run("nmcli", "--wait", "30", *request)


def _run(*command: str) -> list[str]:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
    except FileNotFoundError:
        raise HotspotError(f"{command[0]} is not installed") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HotspotError(str(error)) from None
    if done.returncode:
        raise HotspotError(done.stderr.strip().partition("\n")[0].removeprefix("Error: ").rstrip("."))
    return done.stdout.splitlines()


if __name__ == "__main__":
    try:
        hotspot = _switch(sys.argv[1:] == ["on"])
        print(json.dumps(asdict(hotspot) if hotspot else {}))
    except HotspotError as fault:
        print(json.dumps({"fault": str(fault)}))
