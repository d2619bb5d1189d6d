"""`potboy demo`: the real loop, watcher and reader, with a pretend table under the camera."""

import sys
import time
from argparse import Namespace
from pathlib import Path
from random import Random

from display.voice import Voice
from display.window import UNSEEN, NoScreen, Window, screenshot
from games.actions import Answer, Call, Cards, Choose, Open, Roll
from games.question import Choice, Lay, Question, Throw
from games.simulation import Players
from potboy import ledger
from potboy.commands import common
from potboy.dialogs.playing import Asking, Playing
from potboy.errors import UserError
from potboy.eye import Eye
from potboy.journal import Journal
from potboy.keeper import Keeper
from potboy.loop import Loop, stopping_on_signals
from potboy.pupil import Pupil
from potboy.settings import Settings
from potboy.stage import PACK, TRUMP, Stage
from potboy.table import Table

NAMES = ("Janin", "Thye", "Freatury", "Yurig", "Ann", "Bob", "Cat", "Dirk", "Eve", "Finn")
BUTTONS = {"stick": 0, "twist": 1, "split": 2, "show": 2, "burn": 3}
PATIENCE = 5  # tries at one question before the demo gives up


class Demo:
    """Throws and deals for everyone. What it threw reaches the game only through the reader."""

    def __init__(self, table: Table, stage: Stage, chance: Random, auto: bool, shots: Path | None) -> None:
        self._table, self._stage, self._chance, self.auto, self._shots = table, stage, chance, auto, shots
        self._players = Players(table.keeper.current, chance)
        self._night, self._asked, self._tries, self._shot = table.keeper.current, -1, 0, 0
        self._rested = False
        self._answer: Answer | None = None
        self.typed = False  # calls come from the terminal

    def between(self) -> None:
        table, question = self._table, self._table.question
        if table.asked != self._asked:
            self._report()
            self._asked, self._tries, self._rested, self._answer = table.asked, 0, False, None
        if not self._stage.idle or not table.eye.events.empty():
            return
        if not self._rested:
            self._rested = True
            self._stage.rest((3 if table.keeper.current.steps[-1].result else 0.9) if self._stage.live else 0.1)
        elif self.auto and table.keeper.current.standing.rounds:
            table.leaving = "quit"
        elif isinstance(table.dialog, Asking) and (self.auto or self.typed):
            # As a player would, it looks at what really lies there before it says yes.
            really = self._answer.values if isinstance(self._answer, Roll | Cards) else ()
            table.press(0 if set(table.dialog.body().items) == set(really) and table.dialog.keys()[0].tap else 3)
        elif isinstance(table.dialog, Playing) and question:
            self._act(question)

    def _report(self) -> None:
        table, step = self._table, self._table.keeper.current.steps[-1]
        print(" ".join([ledger.told(step) + ".", *step.said * bool(step.player)]), flush=True)
        if self._shots:
            screenshot(table.page(), self._shots / f"{self._shot:03}.png")
            self._shot += 1

    def _act(self, question: Question) -> None:
        table, stage, night = self._table, self._stage, self._table.keeper.current
        if isinstance(question, Choice):
            if self.typed and not self.auto:
                self._ask(question)
            elif self.auto:
                call = self._players.answer(question)
                assert isinstance(call, Call)
                table.press(BUTTONS[call.name])
            return
        self._tries += 1
        if self._tries > PATIENCE or (isinstance(question, Throw) and not (PACK / f"{question.die}-1.webp").exists()):
            raise UserError(f"the demo has no pictures that answer this: {question.prompt}")
        if night is not self._night:  # after an undo
            self._night, self._players = night, Players(night, self._chance)
        answer = self._answer = self._answer or self._players.answer(question)
        if isinstance(answer, Roll) and isinstance(question, Throw):
            stage.throw(question.die, answer.values)
        elif isinstance(answer, Cards) and isinstance(question, Lay):
            if not question.seen or question.count > 1 or night.view.may_sweep or self._tries > 1:
                stage.sweep(keep=sum(piece[1:3] == TRUMP for piece in stage.lying) * bool(question.seen))
            stage.lay(
                answer.values, trump=not question.seen and night.view.layout == "trick" and "trumps" in question.prompt
            )

    def _ask(self, question: Choice) -> None:
        print(f"{question.prompt} [{'/'.join(question.labels)}/quit] ", end="", flush=True)
        line = sys.stdin.readline()
        calls = [call for call in (*question.labels, "quit") if line.strip() and call.startswith(line.strip().lower())]
        if not line:
            print("\nNobody is typing, so the demo makes the calls.")
            self.auto = True
        elif calls == ["quit"]:
            self._table.leaving = "quit"
        elif len(calls) == 1:
            self._table.press(BUTTONS[calls[0]])


def run(args: Namespace) -> int:
    games, chance = common.all_games(), Random(args.seed)
    game = common.game_named(games, args.game)
    if args.screenshots:
        args.screenshots.mkdir(parents=True, exist_ok=True)
    keeper, pupil = Keeper(games, Journal()), Pupil(None)
    keeper.open(Open(NAMES[: min(max(4, game.seats[0]), game.seats[1])]), Choose(game.key))
    stage, voice = Stage(chance), Voice()
    table = Table(keeper, Eye(lambda: stage, pupil.taught), pupil, Settings(), voice)
    demo, loop = Demo(table, stage, chance, args.auto, args.screenshots), Loop(table)
    try:
        try:
            loop.window = Window()
        except NoScreen:
            loop.window = None
        if loop.window and loop.window.driver not in UNSEEN:
            print("Keys 1 to 4, or clicks on the labels, are the four buttons. Esc ends the demo.")
            stage.live = True
            with stopping_on_signals(table):
                _watched(loop, demo)
        else:
            print("There is no display, so the demo plays in this terminal.")
            table.muted = demo.typed = True
            _unwatched(loop, demo, one_round=not sys.stdin or not sys.stdin.isatty())
    finally:
        loop.close()
        voice.close()
    return 0


def _watched(loop: Loop, demo: Demo) -> None:
    loop.table.eye.start()
    time.sleep(0.2)
    loop.run(demo.between)


def _unwatched(loop: Loop, demo: Demo, one_round: bool) -> None:
    table = loop.table
    while not table.leaving:
        table.eye.step()
        loop.step()
        demo.auto |= one_round and bool(table.keeper.current.standing.rounds)
        demo.between()
