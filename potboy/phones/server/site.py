"""What all the requests to one server share."""

import asyncio
from collections import defaultdict
from math import inf

from games.engine.words import Text
from potboy.phones.links import Role
from potboy.phones.server.connections import Door
from potboy.phones.server.table_link import Table
from potboy.text import languages


class Site:
    def __init__(self, table: Table, door: Door) -> None:
        self.table, self.door = table, door
        self.languages = languages.available()
        self.streams: dict[Role, list[asyncio.Transport]] = defaultdict(list)
        self.downloading, self.photographing = asyncio.Lock(), asyncio.Lock()
        self.picture: tuple[bytes, tuple[Text, ...]] = b"", ()
        self.picture_taken = -inf
