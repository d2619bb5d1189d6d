"""House games, from a folder and from installed packages. Each runs in a process of its own, against the clock."""

import subprocess
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import EntryPoint, entry_points
from multiprocessing import Pipe
from pathlib import Path
from random import Random
from typing import Any

from games import Game, Play, Round
from games.engine.actions import Answer
from games.engine.board import Board
from games.engine.player import Player
from games.engine.question import Advice, Question
from games.engine.round import GameFault, Moment, Running, Terms
from games.engine.words import Text
from games.rules.catalogue import GAMES
from potboy import processes

GROUP = "potboy.games"
PATIENCE = 10.0  # seconds for the games to load and pass the check
PATIENCE_IN_PLAY = 3.0  # seconds for one input


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


class _Process:
    """Talks to `potboy.plugins.host`. It is ended when it fails to answer, and started again when next asked."""

    def __init__(self, source: Path | EntryPoint) -> None:
        self.source, self.title = source, ""
        self._end: weakref.finalize[Any, Any] | None = None

    def _start(self) -> None:
        self._line, theirs = Pipe()
        with theirs:
            process = processes.start("potboy.plugins.host", [theirs.fileno()])
        self._end = weakref.finalize(self, _end, process)

    def stop(self) -> None:
        if self._end:
            self._end()
            self._line.close()
        self._end = None

    def begin(self, method: str) -> Callable[[], Any]:
        """Starts the process on loading the game, and returns what waits for that."""
        self._start()
        return self._send(PATIENCE, method, self.source)

    def ask(self, method: str, *arguments: object) -> Any:
        try:
            if not self._end:
                self.begin("load")()
        except GameFault:
            self.stop()
            raise
        return self._send(PATIENCE_IN_PLAY, method, *arguments)()

    def _send(self, seconds: float, method: str, *arguments: object) -> Callable[[], Any]:
        with suppress(OSError):  # it has ended, as the wait will find
            self._line.send((seconds, method, arguments))
        return partial(self._wait, seconds, time.monotonic() + seconds)

    def _wait(self, seconds: float, deadline: float) -> Any:
        cause = f"it ran for over {seconds:g} seconds"
        try:
            if self._line.poll(max(0, deadline - time.monotonic())):
                answered, reply = self._line.recv()
                if answered:
                    return reply
                raise GameFault(reply)
        except (EOFError, OSError):
            cause = "its process ended"
        except (ImportError, AttributeError) as error:
            cause = f"it gave a value of its own kind in place of a plain one ({error})"
        self.stop()
        raise GameFault.of(self.title, cause) if self.title else GameFault(cause)


class _RemoteRun:
    def __init__(self, process: _Process, terms: Terms) -> None:
        self._process, self._terms = process, terms
        self._answers: tuple[Answer, ...] = ()
        self.moment: Moment = process.ask("moment", terms, ())

    def send(self, answer: Answer) -> None:
        self._answers += (answer,)
        self.moment = self._process.ask("moment", self._terms, self._answers)

    def odds(self) -> Text:
        odds: Text = self._process.ask("odds", self._terms, self._answers)
        return odds

    def advice(self) -> Advice:
        advice: Advice = self._process.ask("advice", self._terms, self._answers)
        return advice


class _RemotePlayer(Player):
    def __init__(self, process: _Process, terms: Terms, chance: Random) -> None:
        super().__init__(terms, chance)
        self._process, self._seed = process, chance.getrandbits(64)

    def answer(self, question: Question, board: Board) -> Answer:
        answer: Answer = self._process.ask("simulated", self.terms, self._seed, question, board)
        return answer


def _elsewhere(table: Round) -> Play:
    raise TypeError("a house game's rules run in its own process")


@dataclass(frozen=True, kw_only=True)
class _HouseGame(Game):
    process: _Process

    def start(self, terms: Terms) -> Running:
        return _RemoteRun(self.process, terms)


def load(folder: Path) -> tuple[dict[str, Game], list[str]]:
    """Every game that can be played, and a line for each that cannot. They load side by side."""
    sources: dict[str, Path | EntryPoint] = {str(path): path for path in sorted(folder.glob("[!._]*.py"))}
    sources |= {point.value: EntryPoint(point.name, point.value, GROUP) for point in entry_points(group=GROUP)}
    games, faults, loading = dict(GAMES), [], []

    def skip(name: str, why: object) -> None:
        faults.append(" ".join(f"The house game {name} is skipped: {why}".split()))

    for name, source in sources.items():
        try:
            loading.append((name, process := _Process(source), process.begin("vet")))
        except OSError as error:
            skip(name, error.strerror)
    for name, process, described in loading:
        try:
            game = _HouseGame(**described(), play=_elsewhere, player=partial(_RemotePlayer, process), process=process)
            if game.key in games:
                raise GameFault(f"the key {game.key!r} is taken")
            games[game.key], process.title = game, game.title
        except GameFault as fault:
            process.stop()
            skip(name, fault)
    return games, faults


class Catalogue(Mapping[str, Game]):
    """Every game by its key. House games are loaded, and their faults told, only once one is wanted."""

    def __init__(self, folder: Path, tell: Callable[[str], object]) -> None:
        self._folder, self._tell = folder, tell

    @cached_property
    def _games(self) -> dict[str, Game]:
        games, faults = load(self._folder)
        for fault in faults:
            self._tell(fault)
        return games

    def __getitem__(self, key: str) -> Game:
        return GAMES[key] if key in GAMES else self._games[key]

    def __iter__(self) -> Iterator[str]:
        yield from GAMES
        yield from (key for key in self._games if key not in GAMES)

    def __len__(self) -> int:
        return len(self._games)
