"""`potboy demo`: the real loop, watcher and reader, with a pretend table under the camera."""

import sys
import time
from argparse import Namespace
from pathlib import Path
from random import Random

from display.audio.voice import Manner, Voice
from display.screen.window import UNSEEN, NoScreen, Window, screenshot
from games.engine.actions import Answer, Call, Cards, Choose, Open, Roll
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.simulation import Players
from games.engine.words import phrase
from games.rules.tricks import TrickBoard
from potboy.app.loop import Loop, stopping_on_signals
from potboy.camera.simulated_camera import PACK, TRUMP, SimulatedCamera
from potboy.camera.worker import CameraWorker
from potboy.cli import common
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.inbox import Inbox
from potboy.panel import phone_controls
from potboy.panel.dialogs.asking import Asking, Querying
from potboy.panel.dialogs.home import HOMES
from potboy.panel.dialogs.playing import BUTTONS, Playing
from potboy.panel.panel import Leaving, Panel
from potboy.play.session import Begin, Session
from potboy.store.journal import Journal
from potboy.store.taught import TaughtStore

NAMES = ("Janin", "Thye", "Freatury", "Yurig", "Ann", "Bob", "Cat", "Dirk", "Eve", "Finn")
CODE_SHOWN = 30  # seconds for which the phones' code holds up the demo, unless a key is pressed
PATIENCE = 5  # tries at one question before the demo gives up


class Demo:
    """Throws and deals for everyone. What it threw reaches the game only through the reader."""

    def __init__(self, loop: Loop, film: SimulatedCamera, chance: Random, auto: bool, shots: Path | None) -> None:
        self._panel, self._inbox, self._film, self.auto, self._shots = loop.panel, loop.inbox, film, auto, shots
        self._players = Players(chance)
        self._asked, self._tries, self._shot = -1, 0, 0
        self._rested = False
        self._answer: Answer | None = None
        self.typed = False  # calls come from the terminal

    def between(self) -> None:
        panel, question = self._panel, self._panel.session.question
        if panel.session.version != self._asked:
            self._report()
            self._asked, self._tries, self._rested, self._answer = panel.session.version, 0, False, None
        if not self._film.idle or not self._inbox.empty():
            return
        if not self._rested:
            self._rested = True
            self._film.rest((3 if panel.session.night.last.results else 0.9) if self._film.live else 0.1)
        elif self.auto and panel.session.night.standing.rounds:
            panel.leaving = Leaving.QUIT
        elif isinstance(panel.dialog, Asking) and (self.auto or self.typed):
            # As a player would, it looks at what really lies there before it says yes.
            really = self._answer.values if isinstance(self._answer, Roll | Cards) else ()
            panel.press(0 if set(panel.dialog.body().items) == set(really) and panel.dialog.keys()[0].tap else 3)
        elif isinstance(panel.dialog, Querying) and (self.auto or self.typed):
            panel.discard()
        elif isinstance(panel.dialog, Playing) and panel.result_up:
            panel.press(0)
        elif isinstance(panel.dialog, Playing) and question:
            self._act(question)

    def _report(self) -> None:
        panel, step = self._panel, self._panel.session.night.last
        print(panel.words.transcript(step.events), flush=True)
        if self._shots:
            screenshot(panel.page(), self._shots / f"{self._shot:03}.png")
            self._shot += 1

    def _act(self, question: Question) -> None:
        panel, film, night = self._panel, self._film, self._panel.session.night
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
                film.sweep(keep=sum(piece[1:3] == TRUMP for piece in film.lying) * bool(question.seen))
            film.lay(answer.values, trump=isinstance(night.asking_board, TrickBoard) and night.asking_board.turning_up)

    def _ask(self, question: Choice) -> None:
        print(f"{self._panel.words.say(question.prompt)} [{'/'.join(question.labels)}/quit] ", end="", flush=True)
        phones = self._panel.appliance.phones
        line = phones.meanwhile(sys.stdin.readline, self._panel.receive) if phones else sys.stdin.readline()
        calls = [call for call in (*question.labels, "quit") if line.strip() and call.startswith(line.strip().lower())]
        if not line:
            print("\n" + self._panel.words.say(phrase("Nobody is typing, so the demo makes the calls.")))
            self.auto = True
        elif calls == ["quit"]:
            self._panel.leaving = Leaving.QUIT
        elif len(calls) == 1 and self._asked == self._panel.session.version:
            self._panel.press(BUTTONS[calls[0]])


def run(args: Namespace) -> int:
    games, chance = common.all_games(), Random(args.seed)
    game = common.game_named(games, args.game)
    if args.screenshots:
        args.screenshots.mkdir(parents=True, exist_ok=True)
    session, taught, inbox = Session(games, Journal()), TaughtStore(None), Inbox()
    session.take(Begin(Open(NAMES[: min(max(4, game.seats[0]), game.seats[1])]), Choose(game.key)))
    chosen = common.with_language(args, Settings())
    film, voice = SimulatedCamera(chance), Voice(Manner(language=chosen.language))
    panel = Panel(session, CameraWorker(lambda: film, taught.taught, inbox), taught, chosen, HOMES, voice)
    loop, phones = Loop(panel, inbox), phone_controls.connect(panel, inbox)
    demo = Demo(loop, film, chance, args.auto, args.screenshots)
    try:
        try:
            loop.window = Window()
        except NoScreen:
            loop.window = None
        watched = loop.window and loop.window.driver not in UNSEEN
        if args.phones:
            phones.listen(args.phones)
            phone_controls.start(panel, phones, CODE_SHOWN if watched and not args.auto else 0.1)
        if watched:
            print(
                panel.words.say(
                    phrase("Keys 1 to 4, or clicks on the labels, are the four buttons. Esc ends the demo.")
                )
            )
            film.live = True
            with stopping_on_signals(panel):
                _watched(loop, demo)
        else:
            print(panel.words.say(phrase("There is no display, so the demo plays in this terminal.")))
            panel.muted = demo.typed = True
            _unwatched(loop, demo, one_round=not sys.stdin or not sys.stdin.isatty())
    finally:
        loop.close()
        voice.close()
    return 0


def _watched(loop: Loop, demo: Demo) -> None:
    loop.panel.camera.start()
    time.sleep(0.2)
    loop.run(demo.between)


def _unwatched(loop: Loop, demo: Demo, one_round: bool) -> None:
    panel = loop.panel
    while not panel.leaving:
        panel.camera.step()
        loop.step()
        demo.auto |= one_round and bool(panel.session.night.standing.rounds)
        demo.between()
