"""Loads house games, from a folder and from installed packages. A broken one is reported and skipped."""

import contextlib
import importlib.util
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from random import Random
from types import FrameType
from typing import Any

from games import Game, chance
from games.catalogue import GAMES

GROUP = "potboy.games"
PATIENCE = 10.0  # seconds for one game to load and pass the check


class _TooSlow(BaseException):
    pass


@contextlib.contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Breaks out of a loop that never asks a question."""
    end, before = time.monotonic() + seconds, sys.gettrace()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if time.monotonic() > end:
            raise _TooSlow(f"it ran for over {seconds:g} seconds")
        ours = frame.f_globals.get("__name__", "").startswith(("games.", "random", "dataclasses", "importlib"))
        frame.f_trace_opcodes = not ours
        return None if ours else trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _from_file(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"potboy_house_{path.stem}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(folder: Path) -> tuple[dict[str, Game], list[str]]:
    """Every game that can be played, and a line for each that cannot."""
    sources: list[tuple[str, Callable[[], object]]] = [
        (str(path), partial(_from_file, path)) for path in sorted(folder.glob("[!._]*.py"))
    ]
    sources += [(point.value, point.load) for point in entry_points(group=GROUP)]
    games, faults = dict(GAMES), []
    for name, source in sources:
        try:
            with contextlib.redirect_stdout(sys.stderr), _deadline(PATIENCE):
                loaded = source()
                game = getattr(loaded, "GAME", loaded)
                if not isinstance(game, Game):
                    raise TypeError("it sets no GAME = Game(...)")
                if game.key in games:
                    raise ValueError(f"the key {game.key!r} is taken")
                for seed in range(3):
                    chance.check(game, Random(seed), rounds=2)
            games[game.key] = game
        except (Exception, SystemExit, _TooSlow) as error:  # somebody else's code
            faults.append(" ".join(f"The house game {name} is skipped: {error or type(error).__name__}".split()))
    return games, faults
