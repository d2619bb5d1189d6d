"""A table with its phones on, and a phone with no browser. Everything listens on loopback alone."""

import asyncio
import html
import http.client
import json
import os
import re
import socket
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from http.cookies import SimpleCookie
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from potboy import processes
from potboy.config import paths
from potboy.phones.links import Role
from potboy.phones.server import main
from support.helpers import Bench, answer

LOOPBACK, PATIENCE = ("127.0.0.1", 0), 60


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.02)
    return found


class ServerThread(threading.Thread):
    """Stands in for the server's process, so that a test starts quickly and can change its limits."""

    def __init__(self, command, pass_fds, **options):
        pipe, listener = map(os.dup, pass_fds)
        super().__init__(args=(Connection(pipe), socket.socket(fileno=listener), command[-1]), target=self.serve)
        self.daemon = True
        self.start()

    def serve(self, pipe, listener, host):
        with pipe, listener:
            asyncio.run(main.serve(pipe, listener, host))

    def poll(self):
        return None if self.is_alive() else 0

    def wait(self, timeout=None):
        self.join(timeout)

    def kill(self):
        pass

    @classmethod
    def install(cls, monkeypatch):
        monkeypatch.setattr(processes, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": cls}))


class Tavern:
    """A `Bench` whose loop runs on a thread of its own, which alone may touch it: hence `do`."""

    def __init__(self, on=True, address=LOOPBACK, **bench):
        self._address = address
        self._jobs, self._thread = SimpleQueue(), threading.Thread(target=self._run, daemon=True)
        self.bench = None
        self._thread.start()
        self.do(lambda _: self._build(on, bench))

    def _build(self, on, options):
        bench = Bench(settings_file=paths.settings(), taught=paths.taught(), **options)
        self.phones = bench.loop.connect_phones(paths.phones())
        self.phones.address = self._address
        self.phones.resume()
        if on and not self.phones.on:
            self.phones.switch(True)
        self.phones.tend()
        self.bench = bench

    def _run(self):
        while True:
            try:
                work, done = self._jobs.get(timeout=0.01)
            except Empty:
                if self.bench:
                    self.bench.loop.step()
                continue
            if work is None:
                return
            try:
                done.set_result(work(self.bench))
            except BaseException as error:
                done.set_exception(error)

    def do(self, work):
        done = Future()
        self._jobs.put((work, done))
        return done.result(PATIENCE)

    def begin(self, game, *players):
        self.do(lambda bench: bench.begin(game, *filter(None, [players])))
        return self.play()

    def take(self, *inputs):
        for given in inputs:
            self.do(lambda bench, given=given: bench.session.take(answer(given) if isinstance(given, str) else given))
        self.do(lambda bench: bench.loop.step())
        return self

    def play(self, *inputs):
        """Returns once the server knows of them, as it does by the time that the table has answered an errand."""
        if self.take(*inputs).phones.on:
            self.keeper().get("mend")
        return self

    @property
    def purses(self):
        return self.do(lambda bench: bench.night.purses)

    @property
    def standing(self):
        return self.do(lambda bench: bench.night.standing)

    def url(self, role):
        return self.phones.url(LOOPBACK[0], keeper=role is Role.KEEPER)

    def guest(self, **headers):
        return Phone(self.url(Role.GUEST), **headers)

    def keeper(self, **headers):
        return Phone(self.url(Role.KEEPER), **headers)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        def close(bench):
            self.bench = None
            bench.__exit__()

        self.do(close)
        self._jobs.put((None, None))


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Page:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()
        self.html = self.body.decode(errors="replace")
        self.text = words_of(self.html)

    def field(self, name):
        return html.unescape(re.search(f'name="{name}" value="([^"]*)"', self.html)[1])

    def links(self, start):
        return [html.unescape(link) for link in re.findall(f'href="({start}[^"]*)"', self.html)]


class Phone:
    """Keeps cookies, follows redirects, and names its origin in a form as a browser does."""

    def __init__(self, url, **headers):
        self.url, self._cookies = urlsplit(url), SimpleCookie()
        self._headers = {name.replace("_", "-"): value for name, value in headers.items()}

    def _send(self, method, page, body, headers):
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=PATIENCE)
        cookies = {"Cookie": "; ".join(f"{name}={morsel.value}" for name, morsel in self._cookies.items())}
        path = page if page.startswith("/") else self.url.path + page
        connection.request(method, path, body, self._headers | cookies | headers)
        return connection

    def request(self, method, page, body=None, headers=None):
        with closing(self._send(method, page, body, headers or {})) as connection:
            got = Page(connection.getresponse())
        for cookie in got.headers.get_all("Set-Cookie", ()):
            self._cookies.load(cookie)
        return self.get(got.headers["Location"]) if got.status == 303 else got

    def get(self, page="", headers=None):
        return self.request("GET", page, headers=headers)

    def post(self, page="", headers=None, **fields):
        if page == "seats" and "arranged" not in fields and (shown := self.get(page)).status == 200:
            fields["arranged"] = shown.field("arranged")
        form = {"Origin": f"http://{self.url.netloc}", "Content-Type": "application/x-www-form-urlencoded"}
        return self.request("POST", page, urlencode(fields), form | (headers or {}))

    def upload(self, page, content):
        body = (
            b'--x\r\nContent-Disposition: form-data; name="backup"; filename="b.zip"\r\n\r\n%s\r\n--x--\r\n' % content
        )
        form = {"Origin": f"http://{self.url.netloc}", "Content-Type": "multipart/form-data; boundary=x"}
        return self.request("POST", page, body, form)

    def follow(self, tavern):
        """To the port that the table has after a restart."""
        self.url = self.url._replace(netloc=tavern.guest().url.netloc)
        return self

    def live(self):
        return Live(self._send("GET", "live", None, {}))


class Live:
    def __init__(self, connection):
        self._connection, self.response = connection, connection.getresponse()

    def next(self):
        """The words of the next change, or None once the stream has ended."""
        for sent in self.response:
            if sent.startswith(b"data: "):
                return words_of(" ".join(json.loads(sent[6:]).values()))
        return None

    def until(self, words):
        deadline = time.monotonic() + PATIENCE
        while words not in (shown := self.next()):
            assert time.monotonic() < deadline, shown
        return shown

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.response.close()
        self._connection.close()
