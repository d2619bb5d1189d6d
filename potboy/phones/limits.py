"""How much the phones may ask. docs/phones.md states these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    most: int
    seconds: int


CONNECTIONS, CONNECTIONS_AN_ADDRESS = 400, 160  # one address may be a router with many phones behind it
GUEST_STREAMS, KEEPER_STREAMS = 100, 8  # pages being kept live
REQUESTS = Rate(400, 10)  # from one address, counted apart for each link and for no link
GUEST_FORMS, KEEPER_FORMS = Rate(30, 20), Rate(40, 10)  # from one address
BODY, LINE, HEADERS = 4096, 4096, 64  # bytes of a form, bytes of a URL or a header, and how many headers
BACKUP = 200  # MB of one that is sent to be restored
ERRANDS = 8  # of each kind, that may be waiting for the table
TABLE_PATIENCE = 5.0  # seconds for the table to take up an errand
PATIENCE = 15.0  # seconds for a phone to send a request, or to take a piece of an answer
HEARTBEAT = 5.0  # seconds between signs of life on a quiet stream
PICTURE_EVERY = 0.25  # seconds between pictures from the camera, however many ask
