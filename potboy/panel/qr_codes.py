"""QR codes, as rows in which 1 is dark."""

from functools import lru_cache

Modules = tuple[bytes, ...]


@lru_cache(maxsize=8)
def of_link(text: str) -> Modules:
    import segno  # here, so that a table with its phones off starts without it

    return tuple(map(bytes, segno.make_qr(text).matrix))


def of_wifi(name: str, password: str) -> Modules:
    from segno.helpers import make_wifi_data

    return of_link(make_wifi_data(name, password, "WPA"))
