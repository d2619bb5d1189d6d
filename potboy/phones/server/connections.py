"""Connections: how many are let in, and how long one may dawdle."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import cast

from potboy.phones import limits

FULL = b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 5\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Connections:
    def __init__(self) -> None:
        self._addresses: dict[socket.socket, str] = {}
        self._deadlines: dict[asyncio.BaseTransport, float] = {}

    def extend(self, transport: asyncio.BaseTransport | None, seconds: float = 0) -> None:
        """To be called whenever a connection gets somewhere. One that does not is dropped."""
        if transport:
            self._deadlines[transport] = time.monotonic() + limits.PATIENCE + seconds

    async def admit(self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            await asyncio.sleep(0)  # or a rush of arrivals would starve those who are in
            with suppress(ConnectionError):
                line, (address, *_) = await loop.sock_accept(listener)
                if not self._has_room(address):
                    with closing(line):
                        line.send(FULL)
                    continue
                self._addresses[line] = address
                if hasattr(socket, "TCP_USER_TIMEOUT"):  # a phone that has walked out of range says no goodbye
                    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(limits.PATIENCE * 1000))
                self.extend((await loop.connect_accepted_socket(protocol, line))[0])

    def _has_room(self, address: str) -> bool:
        self._addresses = {line: whose for line, whose in self._addresses.items() if line.fileno() >= 0}
        inside = list(self._addresses.values())
        return len(inside) < limits.CONNECTIONS and inside.count(address) < limits.CONNECTIONS_AN_ADDRESS

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(limits.PATIENCE / 15)
            now = time.monotonic()
            for transport in [late for late, deadline in self._deadlines.items() if deadline < now]:
                del self._deadlines[transport]
                cast(asyncio.Transport, transport).abort()
