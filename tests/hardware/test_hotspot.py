"""The hotspot, against a stand-in for nmcli. No test reaches a real NetworkManager or systemd."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support.helpers import environment
from support.phones import ServerThread, Tavern, until

from hardware import network
from hardware.network import Hotspot, HotspotError
from potboy.config import paths
from potboy.panel import qr_codes
from potboy.phones import links
from potboy.phones.host import service

OURS = Hotspot("Potboy inn", "pa:ss;word", "10.42.0.1")
NMCLI = """#!/bin/sh
# A profile is a file that holds its settings, named by its UUID. The one that is up has a second file.
cd "${0%/*}"
shift 2
for last; do :; done
ours() { for one in ours-*$1; do [ ! -e "$one" ] || echo "${one%.*}:potboy-hotspot"; done; }
case "$*" in
    *"TYPE device") echo eth0:ethernet; [ -e no-wifi ] || echo wlan0:wifi;;
    *"connection show --active") echo 1:Home; ours .up;;
    *"connection show") echo 1:Home; ours .kept;;
    "connection add"*) echo "$*" >"ours-$$.kept";;
    "connection modify uuid"*) echo "$*" >>"$4.kept";;
    "connection delete uuid"*) /bin/rm "$last.kept";;
    "connection up uuid"*) [ ! -e asleep ] || { echo "Error: The radio is asleep." >&2; exit 4; }; : >"$last.up";;
    "connection down uuid"*) /bin/rm "$last.up";;
    "--show-secrets"*) printf '%s\\n' 'Potboy inn' 'pa:ss;word' 10.42.0.1/24;;
    *) exit 2;;
esac
"""


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    """All that is on the PATH."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "nmcli").write_text(NMCLI)
    (folder / "nmcli").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    return folder


def up(tools):
    return list(tools.glob("*.up"))


def test_there_is_one_profile_whatever_the_machine_is_called_and_it_keeps_guests_off_the_cable(tools, monkeypatch):
    assert network.switch_hotspot(True) == OURS
    (tools / "ours-spare.kept").touch()
    monkeypatch.setattr(network.socket, "gethostname", lambda: "renamed")
    assert network.switch_hotspot(True) == OURS and len(up(tools)) == 1
    (profile,) = tools.glob("*.kept")
    for setting in ("wifi.ssid Potboy renamed", "iif wlan0 type prohibit", "connection.autoconnect no"):
        assert setting in profile.read_text().splitlines()[-1]
    assert [network.switch_hotspot(False), network.switch_hotspot(False), up(tools)] == [None, None, []]


def test_a_failure_gives_its_cause(tools):
    (tools / "no-wifi").touch()
    with pytest.raises(HotspotError, match="^No Wi-Fi device found$"):
        network.switch_hotspot(True)
    (tools / "nmcli").unlink()
    with pytest.raises(HotspotError, match="nmcli is not installed"):
        network.switch_hotspot(True)


@pytest.mark.slow
def test_the_installed_table_has_its_unit_do_it(tools, monkeypatch):
    monkeypatch.setenv("POTBOY_APPLIANCE", "1")
    monkeypatch.setattr(network, "OUTCOME", tools / "outcome")
    (tools / "systemctl").write_text(f'#!/bin/sh\necho "$*" >{tools}/started')
    (tools / "systemctl").chmod(0o755)

    def run_unit():
        printed = subprocess.check_output([sys.executable, "-m", "hardware.network", "on"], env=environment())
        network.OUTCOME.write_bytes(printed)
        return json.loads(printed)

    run_unit()
    assert network.switch_hotspot(True) == OURS and "start potboy-hotspot@on.service" in (tools / "started").read_text()
    (tools / "no-wifi").touch()
    assert run_unit() == {"fault": "No Wi-Fi device found"}
    with pytest.raises(HotspotError, match="No Wi-Fi device"):
        network.switch_hotspot(True)


def switch(tavern):
    def press(bench):
        bench.ui.go_home()
        bench.key("Menu"), bench.choose("Phones: on"), bench.key("Options"), bench.choose("Hotspot: off")
        bench.key("Yes")

    tavern.do(press)
    until(lambda: tavern.do(lambda _: not tavern.phones.switching_hotspot))
    return tavern.do(lambda bench: bench.page)


@pytest.mark.slow
def test_the_menu_starts_it_and_shows_a_code_for_joining_and_it_outlasts_a_restart(monkeypatch, tools):
    ServerThread.install(monkeypatch)
    with Tavern(camera=False) as tavern:
        tavern.begin("dreidel")
        (tools / "no-wifi").touch()
        switch(tavern)
        assert any("No Wi-Fi device found" in line for line in tavern.bench.voice.lines)
        assert not links.load(paths.phones()).hotspot
        (tools / "no-wifi").unlink()
        code = switch(tavern).body
        assert code.modules == qr_codes.of_link(r"WIFI:T:WPA;S:Potboy inn;P:pa\:ss\;word;;")
        assert "Password: pa:ss;word" in code.lines
    up(tools)[0].unlink()  # a power cut, after which the radio is slow to wake
    (tools / "asleep").touch()
    monkeypatch.setattr(service, "HOTSPOT_RETRY", 0.05)
    with Tavern(on=False, camera=False) as tavern:
        until(lambda: any("The radio is asleep" in line for line in tavern.bench.voice.lines))
        (tools / "asleep").unlink()
        assert until(lambda: tavern.phones.hotspot) == OURS
        tavern.do(lambda _: tavern.phones.switch(False))
        until(lambda: not links.load(paths.phones()).hotspot)
        until(lambda: not up(tools))


def test_wifi_is_the_likeliest_address(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.0.2.2",
        "wlan2": "169.254.7.7",
        "wlan0": "192.0.2.9",
        "wlan1": ("::1", 0, 0),
    }
    adapters = [SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    assert network.addresses() == ["192.0.2.9", "192.0.2.2", "172.17.0.1", "169.254.7.7"]
