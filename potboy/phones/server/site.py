"""What all the requests to one server share."""

import asyncio
from collections import defaultdict
from math import inf

from potboy.phones.host.errands import CameraPicture
from potboy.phones.links import Role
from potboy.phones.server.connections import Connections
from potboy.phones.server.table_link import TableLink
from potboy.text import languages


class Site:
    def __init__(self, table: TableLink, connections: Connections) -> None:
        self.table, self.connections = table, connections
        self.languages = languages.available()
        self.streams: dict[Role, list[asyncio.Transport]] = defaultdict(list)
        self.downloading, self.photographing = asyncio.Lock(), asyncio.Lock()
        self.picture = CameraPicture()
        self.picture_taken = -inf
