"""What all the requests to one server share."""

import asyncio
from collections import defaultdict
from math import inf

from games.words import Text
from potboy import languages
from potboy.phones.door import Door
from potboy.phones.links import Role
from potboy.phones.table import Table


class Site:
    def __init__(self, table: Table, door: Door) -> None:
        self.table, self.door = table, door
        self.languages = languages.available()
        self.streams: dict[Role, list[asyncio.Transport]] = defaultdict(list)
        self.downloading, self.photographing = asyncio.Lock(), asyncio.Lock()
        self.picture: tuple[bytes, tuple[Text, ...]] = b"", ()
        self.picture_taken = -inf
