"""What the phones' server refuses, and what it outlives."""

import os
import re
import shutil
import signal
import socket
import stat
import subprocess
from contextlib import ExitStack

import cv2
import numpy as np
import pygame
import pytest
from support.helpers import FIXTURES, POTBOY, ROOT, TWIST, environment
from support.phones import PATIENCE, Phone, ServerThread, Tavern, until

from display.screen.painter import paint
from potboy.config import paths
from potboy.panel import qr_codes
from potboy.phones import limits, links
from potboy.phones.host import service
from potboy.phones.limits import Rate
from potboy.phones.links import Role
from potboy.phones.server import main
from potboy.play import seat_requests

KEEPERS_OWN = main.KEEPERS.keys()
ELSEWHERE = "http://elsewhere.invalid"  # only ever written in a header


def shows(tavern, role):
    return tavern.do(lambda bench: bench.page.body.modules) == qr_codes.of_link(tavern.url(role))


def scanned(image):
    return cv2.QRCodeDetector().detectAndDecode(np.ascontiguousarray(image))[0]


def connected(tavern):
    url = tavern.guest().url
    return socket.create_connection((url.hostname, url.port), PATIENCE)


@pytest.mark.slow
def test_phones_are_off_until_the_menu_shows_a_code_and_the_keepers_is_shown_only_briefly(monkeypatch):
    ServerThread.install(monkeypatch)
    with Tavern(on=False) as tavern:
        tavern.begin("dreidel")
        assert not tavern.phones.on and not tavern.phones.server and not paths.phones().exists()
        tavern.do(lambda bench: (bench.key("Menu"), bench.choose("Phones: off")))
        guest = tavern.guest()
        assert shows(tavern, Role.GUEST) and "Ask for a seat" in guest.get().text
        tavern.do(lambda bench: (bench.key("Options"), bench.choose("Show the keeper's link")))
        tavern.do(lambda bench: bench.press(*[TWIST] * 10))  # a new code, twice
        assert shows(tavern, Role.KEEPER)
        tavern.do(lambda bench: (setattr(bench, "now", bench.now + 60), bench.wait(0.1)))
        assert tavern.bench.page.prompt == "Ann, spin."
        line = tavern.phones.server
        tavern.do(lambda bench: (bench.key("Menu"), bench.choose("Phones: on"), bench.key("Options")))
        tavern.do(lambda bench: (bench.press(*[TWIST] * 5), bench.choose("Switch phones off")))
        line.process.wait(PATIENCE)
        with pytest.raises(ConnectionRefusedError):
            guest.get()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 480), (480, 800)])
def test_the_code_can_be_scanned_from_the_screen(tavern, size):
    plain = 255 - 255 * np.pad(np.array([list(row) for row in qr_codes.of_link("inn")], np.uint8), 4)
    if not scanned(plain.repeat(8, 0).repeat(8, 1)):
        pytest.skip("this OpenCV has no QR decoder")
    screen = pygame.Surface(size)
    tavern.do(lambda bench: (bench.key("Menu"), bench.choose("Phones: on"), paint(screen, bench.page)))
    assert scanned(pygame.surfarray.array3d(screen).swapaxes(0, 1)) == tavern.url(Role.GUEST)


@pytest.mark.slow
def test_nothing_is_served_without_a_secret(tavern):
    stranger, secret = tavern.guest(), tavern.keeper().url.path.strip("/")
    for start in ("/", f"/{secret[:-1]}/", f"/{secret}x/", f"/{secret.swapcase()}/", "/%ff%00/", "//"):
        for method, page in (*main.GUESTS, *main.KEEPERS, ("GET", "static/page.css")):
            got = stranger.request(method, start + page)
            assert got.status in (400, 404) and "Ann" not in got.text and secret not in got.html, (start, page)


@pytest.mark.slow
def test_a_guest_reaches_no_page_of_the_keepers_and_moves_no_coin(tavern):
    guest, version = tavern.play("3").guest(), tavern.bench.session.version
    assert {page for _, page in KEEPERS_OWN} >= {"seats", "mend", "camera", "picture", "settings", "backup.zip"}
    for method, page in KEEPERS_OWN:
        for path in (page, f"static/../{page}", f"rules/../{page}"):
            got = guest.request(method, f"{path}?version={version}&do=stranger")
            assert got.status == 404 or path.startswith("rules/") and "Black Jack" in got.text, path
    assert guest.get("static/../../settings.toml").status == 404
    pages = [guest.post(name="Meg", do="grant", player="Meg", version=version), guest.get("rules")]
    assert tavern.bench.session.version == version and tavern.purses == {"Ann": -3, "Bob": -1}
    assert not any(tavern.keeper().url.path in page.html or "image/jpeg" in page.html for page in pages)


@pytest.mark.slow
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": ELSEWHERE},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Referer": f"{ELSEWHERE}/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.invalid", "Origin": ELSEWHERE},
    ],
)
def test_a_request_forged_by_another_site_is_refused(tavern, headers):
    keeper = tavern.keeper()
    assert keeper.request("POST", "seats", "do=stranger", headers).status == 403
    assert keeper.get("picture", headers | {"Sec-Fetch-Mode": "no-cors"}).status == 403
    assert tavern.standing.present == ("Ann", "Bob")


def test_a_link_may_be_followed_from_anywhere_but_its_page_loads_nothing_from_outside(tavern):
    keeper = tavern.keeper(Referer=f"{ELSEWHERE}/", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate")
    page = keeper.get("seats?do=stranger")
    assert page.status == 200 and tavern.standing.present == ("Ann", "Bob")
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert (page.headers["Referrer-Policy"], page.headers["Cache-Control"]) == ("same-origin", "no-store")
    for text in (page.html, keeper.get("static/page.css").html, keeper.get("static/page.js").html):
        assert not re.findall(r"https?://(?!www\.w3\.org/)", text)


def test_renewal_voids_both_links_and_ends_their_live_pages(tavern):
    guest, keeper = tavern.guest(), tavern.keeper()
    with guest.live() as live:
        live.next()
        tavern.do(lambda bench: (bench.key("Menu"), bench.choose("Phones: on"), bench.key("Options")))
        tavern.do(lambda bench: (bench.choose("Make new links"), bench.key("Yes")))
        tavern.play("4")
        assert live.next() is None
    assert [phone.get().status for phone in (guest, keeper, tavern.guest(), tavern.keeper())] == [404, 404, 200, 200]
    assert links.load(paths.phones()).secrets.keeper in tavern.url(Role.KEEPER)
    assert stat.S_IMODE(paths.phones().stat().st_mode) == 0o600


def test_stored_links_work_after_a_restart_and_a_spoilt_file_leaves_phones_off(monkeypatch):
    ServerThread.install(monkeypatch)
    paths.folder().mkdir()
    shutil.copy(FIXTURES / "formats/1/phones.json", paths.phones())
    with Tavern(on=False, camera=False) as tavern:
        assert tavern.guest().get("/sample-keeper-secret-1/settings").status == 200
    paths.phones().write_text(paths.phones().read_text().replace("sample-keeper-secret-1", ""))
    with Tavern(on=False, camera=False) as tavern:
        assert not tavern.phones.on and "phones are off" in tavern.do(lambda bench: bench.screen())


@pytest.mark.slow
def test_too_large_a_request_is_refused(tavern):
    guest = tavern.guest()
    assert guest.post(name="x" * limits.BODY).status == 413
    assert guest.request("POST", "", headers={"Content-Length": "9999999999"}).status == 413
    assert guest.request("POST", "", iter([b"name=", b"x" * limits.BODY])).status == 413  # in chunks, of no stated size
    assert guest.get("?" + "x" * limits.LINE).status == 400
    assert guest.get(headers={f"X-{number}": "x" for number in range(limits.HEADERS)}).status == 431
    assert guest.get().status == 200


def test_a_guest_who_asks_too_often_is_refused_and_the_keeper_is_not(monkeypatch):
    ServerThread.install(monkeypatch)
    monkeypatch.setattr(limits, "GUEST_FORMS", Rate(2, 600))
    monkeypatch.setattr(limits, "REQUESTS", Rate(7, 600))
    with Tavern(camera=False) as tavern:
        guest = tavern.guest()
        assert [guest.post(name="Meg").status for _ in range(3)] == [200, 200, 429]
        assert [guest.get().status for _ in range(3)] == [200, 200, 429] and guest.get().headers["Retry-After"]
        assert tavern.keeper().post("seats", do="decline", player="Meg").status == 200


@pytest.mark.slow
def test_a_guest_who_was_refused_may_ask_again_later(monkeypatch):
    ServerThread.install(monkeypatch)
    monkeypatch.setattr(limits, "GUEST_FORMS", Rate(1, 1))
    with Tavern(camera=False) as tavern:
        guest = tavern.guest()
        until(lambda: guest.post(name="Meg").status == 429)
        assert "as Peg" in until(lambda: (page := guest.post(name="Peg")).status == 200 and page.text)


@pytest.mark.slow
def test_only_so_many_may_ask_or_watch_at_once(tavern, monkeypatch):
    monkeypatch.setattr(seat_requests, "MOST_ASKING", 2)
    assert [tavern.guest().post(name=name).status for name in ("Cat", "Dan", "Eve")] == [200, 200, 422]
    with ExitStack() as stack:
        watching = [stack.enter_context(tavern.guest().live()) for _ in range(limits.GUEST_STREAMS + 1)]
        assert [live.response.status for live in watching] == [200] * limits.GUEST_STREAMS + [503]
        assert "Ann" in stack.enter_context(tavern.keeper().live()).next()
    until(lambda: stack.enter_context(tavern.guest().live()).response.status == 200)
    stack.close()


@pytest.mark.slow
def test_connections_are_limited_and_one_that_dawdles_is_dropped(monkeypatch):
    ServerThread.install(monkeypatch)
    monkeypatch.setattr(limits, "CONNECTIONS_AN_ADDRESS", 2)
    monkeypatch.setattr(limits, "PATIENCE", 1.5)
    with (
        Tavern(camera=False) as tavern,
        connected(tavern) as idle,
        connected(tavern) as slow,
        connected(tavern) as third,
    ):
        slow.sendall(b"GET / HTTP/1.1\r\nHo")
        assert third.recv(100).startswith(b"HTTP/1.1 503")
        assert idle.recv(100) == slow.recv(100) == b""
        assert until(lambda: tavern.guest().get().status == 200)


@pytest.mark.slow
def test_a_phone_that_stops_reading_holds_up_nobody(tavern):
    url = tavern.guest().url
    with socket.socket() as stalled, tavern.guest().live() as live:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        stalled.connect((url.hostname, url.port))
        stalled.sendall(f"GET {url.path}live HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
        for throws in range(1, 100):
            tavern.take("3")
            live.until(f"Pot {2 + 2 * throws} ")


@pytest.mark.slow
def test_a_frozen_or_dead_server_never_touches_the_game_and_comes_back(monkeypatch):
    monkeypatch.setattr(service, "SOONEST", 0.01)
    with Tavern(camera=False) as tavern:
        assert tavern.begin("dreidel", "Ann", "Bob").guest().get().status == 200
        process = tavern.phones.server.process
        os.kill(process.pid, signal.SIGSTOP)
        for _ in range(150):  # far more than its pipe holds
            tavern.take("3")
        process.kill()
        assert tavern.play("4").purses == {"Ann": 151, "Bob": -151}
        assert "Ann wins 302 coins" in tavern.guest().get().text
        process = tavern.phones.server.process
    assert process.poll() is not None


@pytest.mark.slow
def test_an_errand_that_the_table_reaches_too_late_is_not_done(tavern, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_PATIENCE", 0.05)
    assert tavern.do(lambda _: tavern.keeper().post("seats", do="stranger")).status == 503
    assert tavern.play().standing.present == ("Ann", "Bob")


@pytest.mark.slow
def test_the_flag_prints_both_links_and_serves_a_script(tmp_path):
    command = [*POTBOY, "play", "dreidel", "--players", "Ann,Bob", "--script", "-", "--json", "--phones", "127.0.0.1:0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=environment(), text=True, cwd=tmp_path, **pipes) as play:
        guest, keeper = (
            Phone(play.stderr.readline().removeprefix(start).strip()) for start in ("Guests: ", "Keeper: ")
        )
        with guest.live() as live:
            print("roll 4", file=play.stdin, flush=True)
            live.until("Ann wins 2 coins")
        keeper.post("seats", do="add", name="Meg")
        output, errors = play.communicate(timeout=PATIENCE)
    assert (play.returncode, errors) == (0, "") and '{"Ann": 1, "Bob": -1, "Meg": 0}' in output


def test_an_address_that_cannot_be_served_is_refused(refused):
    play = ["play", "dreidel", "--players", "Ann,Bob", "--script", os.devnull, "--phones"]
    assert "takes HOST:PORT" in refused(*play, "8021")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Address already in use" in refused(*play, f"127.0.0.1:{taken.getsockname()[1]}")


def test_the_manual_states_the_limits():
    manual = (ROOT / "docs/phones.md").read_text().partition("## Limits")[2].partition("\n## ")[0]
    values = [value for name, value in vars(limits).items() if name.isupper()] + [seat_requests.MOST_ASKING]
    figures = [part for value in values for part in (vars(value).values() if isinstance(value, Rate) else [value])]
    assert {f"{figure:g}" for figure in figures} <= set(re.findall(r"\d+(?:\.\d+)?", manual))
