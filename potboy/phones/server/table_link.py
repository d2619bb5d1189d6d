"""The table as the server sees it: its latest state, and errands that it runs when it is ready."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from games.engine.actions import Refused
from games.engine.words import phrase
from potboy.phones import limits
from potboy.phones.host.errands import Errands
from potboy.phones.ipc import Errand, Later, Reply
from potboy.phones.links import Secrets
from potboy.phones.state import Shelf, State

P = ParamSpec("P")
T = TypeVar("T")


class Busy(Refused):
    def __init__(self) -> None:
        super().__init__(phrase("the table is busy: try again in a moment"))


class TableLink:
    secrets: Secrets
    shelf: Shelf
    view: State

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._numbers = pipe, count()
        self._replies: dict[int, asyncio.Future[Reply]] = {}
        self._errands: Counter[object] = Counter()
        self.changed = asyncio.Event()  # is set once, and then replaced
        self.ready, self.gone = asyncio.Event(), asyncio.Event()

    def listen(self, loop: asyncio.AbstractEventLoop) -> None:
        """On a thread of its own, until the table says goodbye or is no more."""
        try:
            while (message := self._pipe.recv()) is not None:
                loop.call_soon_threadsafe(self._take, message)
        except (EOFError, OSError):
            pass
        finally:
            loop.call_soon_threadsafe(self._take, None)

    def _take(self, message: object) -> None:
        match message:
            case Reply(number):
                if (awaited := self._replies.get(number)) and not awaited.done():
                    awaited.set_result(message)
                return
            case Secrets():
                self.secrets = message
            case Shelf():
                self.shelf = message
            case State():
                self.state = message
                self.ready.set()
            case None:
                self.gone.set()
        self.changed.set()
        self.changed = asyncio.Event()

    @overload
    async def ask(
        self, method: Callable[Concatenate[Errands, P], Later[T]], *given: P.args, **named: P.kwargs
    ) -> T: ...

    @overload
    async def ask(self, method: Callable[Concatenate[Errands, P], T], *given: P.args, **named: P.kwargs) -> T: ...

    async def ask(self, method: Callable[..., Any], *given: Any, **named: Any) -> Any:
        """Raises Refused as the table did."""
        if self._errands[method] >= limits.ERRANDS:
            raise Busy
        number = next(self._numbers)
        self._replies[number] = asyncio.get_running_loop().create_future()
        self._errands[method] += 1
        try:
            self._pipe.send(Errand(number, method, given, named, time.monotonic() + limits.TABLE_PATIENCE))
            reply = await asyncio.wait_for(self._replies[number], 2 * limits.TABLE_PATIENCE)
        except (TimeoutError, OSError):
            raise Busy from None
        finally:
            self._errands[method] -= 1
            del self._replies[number]
        if reply.refusal is not None:
            raise Refused(reply.refusal)
        return reply.answer
