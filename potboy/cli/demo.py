"""`potboy demo`: the real loop, watcher and reader, with a pretend table under the camera."""

import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from random import Random

from display.audio.voice import Manner, Voice
from display.screen.window import UNSEEN, NoScreen, Window, screenshot
from games.engine.actions import Answer, Call, Cards, Open, Roll
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.simulation import Players
from games.engine.words import phrase
from games.rules.tricks import TrickBoard
from potboy.app.loop import Loop
from potboy.camera.simulated_camera import PACK, TRUMP, SimulatedCamera
from potboy.cli import common
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.panel.devices import Leaving
from potboy.panel.dialogs.asking import Asking, Querying
from potboy.panel.dialogs.playing import BUTTONS, Playing
from potboy.play.commands import ChangeSettings, ChooseGame
from potboy.play.session import Session
from potboy.play.table import Table
from potboy.store.journal import Journal

NAMES = ("Janin", "Thye", "Freatury", "Yurig", "Ann", "Bob", "Cat", "Dirk", "Eve", "Finn")
CODE_SHOWN = 30  # seconds for which the phones' code holds up the demo, unless a key is pressed
PATIENCE = 5  # tries at one question before the demo gives up


class Demo:
    """Throws and deals for everyone. What it threw reaches the game only through the reader."""

    def __init__(self, loop: Loop, film: SimulatedCamera, chance: Random, auto: bool, shots: Path | None) -> None:
        self._loop, self._film, self.auto, self._shots = loop, film, auto, shots
        self._panel, self._session = loop.panel, loop.table.session
        self._players = Players(chance)
        self._asked, self._tries, self._shot = -1, 0, 0
        self._rested = False
        self._answer: Answer | None = None
        self.typed = False  # calls come from the terminal

    def between(self) -> None:
        panel, question = self._panel, self._session.question
        if self._session.version != self._asked:
            self._report()
            self._asked, self._tries, self._rested, self._answer = self._session.version, 0, False, None
        if not self._film.idle or not self._loop.inbox.empty():
            return
        if not self._rested:
            self._rested = True
            self._film.rest((3 if self._session.night.last.results else 0.9) if self._film.live else 0.1)
        elif self.auto and self._session.night.standing.rounds:
            self._loop.devices.leaving = Leaving.QUIT
        elif isinstance(panel.ui.dialog, Asking) and (self.auto or self.typed):
            # As a player would, it looks at what really lies there before it says yes.
            really = self._answer.values if isinstance(self._answer, Roll | Cards) else ()
            panel.press(0 if set(panel.ui.dialog.body().items) == set(really) and panel.ui.dialog.keys()[0].tap else 3)
        elif isinstance(panel.ui.dialog, Querying) and (self.auto or self.typed):
            panel.announcer.discard()
        elif isinstance(panel.ui.dialog, Playing) and panel.referee.result_up:
            panel.press(0)
        elif isinstance(panel.ui.dialog, Playing) and question:
            self._act(question)

    def _report(self) -> None:
        print(self._loop.table.words.transcript(self._session.night.last.events), flush=True)
        if self._shots:
            screenshot(self._panel.page(), self._shots / f"{self._shot:03}.png")
            self._shot += 1

    def _act(self, question: Question) -> None:
        panel, film, night = self._panel, self._film, self._session.night
        if isinstance(question, Choice):
            if self.typed and not self.auto:
                self._ask(question)
            elif self.auto:
                call = self._players.answer(night)
                assert isinstance(call, Call)
                panel.press(BUTTONS[call.name])
            return
        self._tries += 1
        if self._tries > PATIENCE or (isinstance(question, Throw) and not (PACK / f"{question.die}-1.webp").exists()):
            raise UserError(f"the demo has no pictures that answer this: {question.prompt}")
        answer = self._answer = self._answer or self._players.answer(night)
        if isinstance(answer, Roll) and isinstance(question, Throw):
            film.throw(question.die, answer.values)
        elif isinstance(answer, Cards) and isinstance(question, Lay):
            if not question.seen or question.count > 1 or night.last.may_sweep or self._tries > 1:
                film.sweep(keep=sum(piece[1:3] == TRUMP for piece in film.lying) if question.seen else 0)
            film.lay(answer.values, trump=isinstance(night.asking_board, TrickBoard) and night.asking_board.turning_up)

    def _ask(self, question: Choice) -> None:
        print(f"{self._loop.table.words.say(question.prompt)} [{'/'.join(question.labels)}/quit] ", end="", flush=True)
        phones = self._loop.phones
        line = phones.meanwhile(sys.stdin.readline, self._panel.receive) if phones else sys.stdin.readline()
        calls = [call for call in (*question.labels, "quit") if line.strip() and call.startswith(line.strip().lower())]
        if not line:
            print("\n" + self._loop.table.words.say(phrase("Nobody is typing, so the demo makes the calls.")))
            self.auto = True
        elif calls == ["quit"]:
            self._loop.devices.leaving = Leaving.QUIT
        elif len(calls) == 1 and self._asked == self._session.version:
            self._panel.press(BUTTONS[calls[0]])


def run(args: Namespace) -> int:
    games, chance = common.all_games(), Random(args.seed)
    game = common.game_named(games, args.game)
    if args.screenshots:
        args.screenshots.mkdir(parents=True, exist_ok=True)
    table = Table(Session(games, Journal()), common.with_language(args, Settings()))
    ChooseGame(game.key, opening=Open(NAMES[: min(max(4, game.seats[0]), game.seats[1])])).act(table)
    film, voice = SimulatedCamera(chance), Voice(Manner(language=table.settings.language))
    loop = Loop(table, lambda: film, voice=voice)
    demo, phones = Demo(loop, film, chance, args.auto, args.screenshots), loop.connect_phones()
    try:
        with suppress(NoScreen):
            loop.window = Window()
        watched = loop.window and loop.window.driver not in UNSEEN
        if args.phones:
            phones.listen(args.phones)
            loop.resume_phones(CODE_SHOWN if watched and not args.auto else 0.1)
        if watched:
            keys = phrase("Keys 1 to 4, or clicks on the labels, are the four buttons. Esc ends the demo.")
            print(table.words.say(keys))
            film.live = True
            with loop.stopping_on_signals():
                loop.camera.start()
                time.sleep(0.2)
                loop.run(demo.between)
        else:
            print(table.words.say(phrase("There is no display, so the demo plays in this terminal.")))
            ChangeSettings({"muted": True}).act(table)
            _in_terminal(loop, demo, one_round=not sys.stdin or not sys.stdin.isatty())
    finally:
        loop.close()
        voice.close()
    return 0


def _in_terminal(loop: Loop, demo: Demo, one_round: bool) -> None:
    demo.typed = True
    while not loop.devices.leaving:
        loop.camera.step()
        loop.step()
        demo.auto |= one_round and bool(loop.table.session.night.standing.rounds)
        demo.between()
