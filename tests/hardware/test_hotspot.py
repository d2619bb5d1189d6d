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

OURS = Hotspot("Potboy inn", "pa:ss;word", "10.42.0.1")
NMCLI = """#!/bin/sh
here=${0%/*}
echo "$*" >>"$here/asked"
[ -e "$here/no-wifi" ] && { echo "Error: No Wi-Fi device found." >&2; exit 10; }
case "$*" in
    *"show --active") echo Home; [ ! -e "$here/up" ] || echo potboy-hotspot;;
    *"wifi hotspot con-name potboy-hotspot "*) : >"$here/up";;
    *"connection down id potboy-hotspot") /bin/rm "$here/up";;
    *"--show-secrets"*) printf '%s\\n' 'Potboy inn' 'pa:ss;word' 10.42.0.1/24;;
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


def test_it_is_started_once_and_stopped_once(tools):
    assert [network.switch_hotspot(on) for on in (True, True, False, False)] == [OURS, OURS, None, None]
    asked = (tools / "asked").read_text()
    assert asked.count("wifi hotspot") == asked.count("connection down") == 1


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
        (tools / "no-wifi").unlink()
        code = switch(tavern).body
        assert code.modules == qr_codes.of_link(r"WIFI:T:WPA;S:Potboy inn;P:pa\:ss\;word;;")
        assert "Password: pa:ss;word" in code.lines
    (tools / "up").unlink()
    with Tavern(on=False, camera=False) as tavern:
        assert until(lambda: tavern.phones.hotspot) == OURS
        tavern.do(lambda _: tavern.phones.switch(False))
        until(lambda: not links.load(paths.phones()).hotspot)
        assert not (tools / "up").exists()


def test_wifi_is_the_likeliest_address(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.0.2.2",
        "wlan0": "192.0.2.9",
        "wlan1": ("::1", 0, 0),
    }
    adapters = [SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    assert network.addresses() == ["192.0.2.9", "192.0.2.2", "172.17.0.1"]
