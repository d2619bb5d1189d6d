"""The process in which one house game lives, so that nothing it does can hang or end the table.

It answers each request with (True, the answer) or (False, what went wrong).
"""

import importlib.util
import os
import signal
import sys
from dataclasses import replace
from importlib.metadata import EntryPoint
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Any

from games import Game
from games.engine import check
from games.engine.actions import Answer
from games.engine.board import Board
from games.engine.events import Event, Said
from games.engine.player import Player
from games.engine.question import Advice, Question
from games.engine.round import Moment, Running, Terms
from games.engine.words import Text


def _known(value: object) -> bool:
    """The table cannot draw, say or store a class that only the house game has."""
    return type(value).__module__.startswith("games.")


def _plain(events: tuple[Event, ...]) -> tuple[Event, ...]:
    return tuple(event if _known(event) else Said(str(event)) for event in events)


class Host:
    def __init__(self) -> None:
        self._run: tuple[Terms, tuple[Answer, ...], Running] | None = None
        self._player: tuple[int, Player] | None = None

    def load(self, source: Path | EntryPoint) -> dict[str, Any]:
        loaded: object
        if isinstance(source, Path):
            spec = importlib.util.spec_from_file_location(f"potboy_house_{source.stem}", source)
            assert spec is not None and spec.loader is not None
            loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(loaded)
        else:
            loaded = source.load()
        game = getattr(loaded, "GAME", loaded)
        if not isinstance(game, Game):
            raise TypeError("it sets no GAME = Game(...)")
        self._game = game
        rules = {name: tuple(values) for name, values in game.house_rules.items()}
        return {
            "key": game.key,
            "title": game.title,
            "seats": tuple(game.seats),
            "text": game.text,
            "house_rules": rules,
        }

    def vet(self, source: Path | EntryPoint) -> dict[str, Any]:
        described = self.load(source)
        for seed in range(3):
            check.check(self._game, Random(seed), rounds=2)
        return described

    def _after(self, terms: Terms, answers: tuple[Answer, ...]) -> Running:
        """Goes on from the last request where it can, and otherwise from the round's start."""
        last, self._run = self._run, None
        if last is None or last[0] != terms or last[1] != answers[: len(last[1])]:
            last = terms, (), self._game.start(terms)
        for answer in answers[len(last[1]) :]:
            last[2].send(answer)
        self._run = terms, answers, last[2]
        return last[2]

    def moment(self, terms: Terms, answers: tuple[Answer, ...]) -> Moment:
        now = self._after(terms, answers).moment
        board = now.board if _known(now.board) else Board(now.board.places)
        return replace(now, board=board, events=_plain(now.events), results=_plain(now.results), bookmark=None)

    def odds(self, terms: Terms, answers: tuple[Answer, ...]) -> Text:
        return self._after(terms, answers).odds()

    def advice(self, terms: Terms, answers: tuple[Answer, ...]) -> Advice:
        return self._after(terms, answers).advice()

    def simulated(self, terms: Terms, seed: int, question: Question, board: Board) -> Answer:
        if self._player is None or self._player[0] != seed:
            self._player = seed, self._game.player(terms, Random(seed))
        own = self._run[2].moment.board if self._run and self._run[2].moment.question == question else board
        return self._player[1].answer(question, own)


def serve(line: Connection) -> None:
    host = Host()
    while True:
        seconds, method, arguments = line.recv()
        signal.alarm(int(seconds) + 2)  # ends a game that is stuck, even if the table has gone
        try:
            reply = True, getattr(host, method)(*arguments)
            sys.stdout.flush()
            line.send(reply)
        except (Exception, SystemExit) as error:  # somebody else's code
            line.send((False, str(error) or type(error).__name__))
        signal.alarm(0)


if __name__ == "__main__":
    try:
        serve(Connection(int(sys.argv[1])))
    finally:
        os._exit(0)  # without waiting for any thread of the game's
