"""The machine's addresses, and its own hotspot by way of NetworkManager.

The installed table has no rights in NetworkManager. It may only start systemd/potboy-hotspot@.service, which runs
this file as root.
"""

import json
import secrets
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
    """Those by which a phone might reach this machine: Wi-Fi's first, then a cable's, then any other."""
    found = [
        (ip_address(ip.ip).is_link_local, not adapter.name.startswith("wl"), not adapter.name.startswith("e"), ip.ip)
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


def profile(device: str) -> list[str]:
    """As nmcli takes it. The routing rule lets guests reach the Pi itself, and nothing that it is plugged into."""
    settings = {
        "connection.interface-name": device,
        "connection.autoconnect": "no",
        "wifi.ssid": f"Potboy {socket.gethostname()}"[:32],
        "wifi.mode": "ap",
        "wifi.band": "bg",
        "wifi-sec.key-mgmt": "wpa-psk",
        "wifi-sec.proto": "rsn",
        "wifi-sec.pairwise": "ccmp",
        "wifi-sec.group": "ccmp",
        "wifi-sec.pmf": "disable",  # which is said to keep some phones off a Pi
        "ipv4.method": "shared",
        "ipv4.routing-rules": f"priority 100 iif {device} type prohibit",
        "ipv6.method": "disabled",
    }
    return [word for pair in settings.items() for word in pair]


def _listed(fields: str, wanted: str, *what: str) -> list[str]:
    """The first field of each line whose second is the `wanted` one."""
    lines = (line.partition(":") for line in _nmcli("--get-values", fields, *what))
    return [first for first, _, second in lines if second == wanted]


def _switch(on: bool) -> Hotspot | None:
    """Profiles go by their UUIDs, since two may share a name. One is kept, and its password with it."""
    active = _listed("UUID,NAME", PROFILE, "connection", "show", "--active")
    for uuid in active:  # even to switch on, since it may be up with older settings
        _nmcli("connection", "down", "uuid", uuid)
    if not on:
        return None
    if not (devices := _listed("DEVICE,TYPE", "wifi", "device")):
        raise HotspotError("No Wi-Fi device found")
    if not (ours := active or _listed("UUID,NAME", PROFILE, "connection", "show")):
        password = "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(12))
        _nmcli("connection", "add", "type", "wifi", "con-name", PROFILE, *profile(devices[0]), "wifi-sec.psk", password)
    everyone = _listed("UUID,NAME", PROFILE, "connection", "show")
    kept = (ours or everyone)[0]
    for spare in set(everyone) - {kept}:
        _nmcli("connection", "delete", "uuid", spare)
    _nmcli("connection", "modify", "uuid", kept, *profile(devices[0]))
    _nmcli("connection", "up", "uuid", kept)
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk,IP4.ADDRESS"
    found = _nmcli("--show-secrets", "--escape", "no", "--get-values", fields, "connection", "show", "uuid", kept)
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
