"""How often each phone may ask."""

import time
from collections.abc import Callable, Hashable

from potboy.phones.limits import ADDRESSES, Rate


class Allowance:
    """A bucket of tokens for each asker. Those not heard from for longest are forgotten first."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        self._buckets: dict[Hashable, tuple[float, float]] = {}  # tokens, and when they were counted

    def spend(self, asker: Hashable) -> bool:
        now = self._clock()
        tokens, then = self._buckets.pop(asker, (self._rate.burst, now))
        tokens = min(self._rate.burst, tokens + (now - then) * self._rate.a_second)
        self._buckets[asker] = tokens - (tokens >= 1), now
        if len(self._buckets) > ADDRESSES:
            del self._buckets[next(iter(self._buckets))]
        return tokens >= 1
