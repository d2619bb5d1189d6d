"""What the table shows and says of the game: the news of each change, the prompt and the coach's line."""

from display.audio.voice import CHIME
from games.engine.actions import Answer, Cards, Choose, Close, Void
from games.engine.coins import Direction
from games.engine.events import CameEarly, Event, MatchCalled, Remark, Seated
from games.engine.words import Text, phrase
from potboy.panel.ui import Ui
from potboy.play.referee import Referee, not_counted
from potboy.play.session import Begin, Change, Mend, Undo
from potboy.text import coaching, wording
from potboy.views.table import TableView

BESIDE_A_RESULT = CameEarly | Seated | Direction | Remark


class Announcer:
    def __init__(self, ui: Ui, referee: Referee) -> None:
        self._ui, self._referee, self._session = ui, referee, ui.table.session
        self.news = ""
        self.events: tuple[Event, ...] = ()  # of the last change
        self._advice: tuple[int, Text] = -1, ""  # with the session's version, since it takes some working out
        self._coached: set[str] = set()  # lines spoken in this round

    @property
    def prompt(self) -> Text:
        """What the night is waiting for."""
        night, leavers = self._session.night, self._referee.leavers
        if not (self._referee.result_up and night.question):
            return TableView.of(night).prompt(self._ui.words)
        if leavers and night.last.results:
            return phrase("{player}, settle up before you go.", player=leavers[0])
        called = self._ui.words.events(event for event in night.last.events if isinstance(event, MatchCalled))
        return called[0] if called else phrase("Another round?")

    @property
    def coach_line(self) -> str:
        night, result_up, words = self._session.night, self._referee.result_up, self._ui.words
        result = bool(night.last.results) and (result_up or bool(self.events))
        if not coaching.is_on(self._ui.table.settings.coach, night, result):
            return ""
        reason = coaching.reason(night) if night.in_round or result else ""
        hint = night.question.hint if night.question and not result and not result_up else ""
        if night.awaits_the_house:
            return ""
        if hint and not reason and self._advice[0] != self._session.version:
            self._advice = self._session.version, coaching.advice(night)
        advice = self._advice[1] if hint and not reason else ""
        return words.in_coin(" ".join(map(words.say, filter(None, [reason or hint, advice]))))

    def _new_coaching(self) -> list[str]:
        """A line is spoken once in a round."""
        if not self._session.night.in_round and not self._referee.result_up:
            self._coached.clear()
        line = self.coach_line
        fresh = [line] if line and line not in self._coached else []
        self._coached.add(line)
        return fresh

    def start_round(self) -> None:
        self._referee.start_round()
        self.news, self.events = "", ()
        self._ui.go_home()
        self._ui.hush()
        self._ui.say([*coaching.opening(self._session.night), *self._new_coaching()], self.prompt)

    def discard(self) -> None:
        """Drops the first reading that waits, and says so."""
        self.news = self._ui.words.say(not_counted(self._referee.waiting.discard()))
        self._ui.say([self.news], self.prompt)

    def announce(self, change: Change) -> None:
        ui, given, words, night = self._ui, change.input, self._ui.words, self._session.night
        if isinstance(given, Void | Undo | Mend):
            ui.hush()
        step = night.last
        spoken: list[Text] = list(shown := words.events(change.events))
        if isinstance(given, Answer):
            called, sweep = list(filter(None, [words.called(step.deed)])), step.may_sweep and isinstance(given, Cards)
            spoken = [CHIME, *called, *spoken] if sweep else [*called, *spoken]
            if step.results and not step.renege:
                shown = words.events(
                    event for event in change.events if event in step.results or isinstance(event, BESIDE_A_RESULT)
                )
            shown = shown or called  # the pieces are drawn, so they are written only when nothing else is
            if sweep and not step.results:
                shown = [*shown, words.say(phrase("Sweep the cards."))]
        elif isinstance(given, Begin | Choose):
            shown = words.events(
                event for event in change.events if isinstance(event, Direction | Seated | MatchCalled)
            )
            spoken = [*spoken, *coaching.opening(night)]
        elif isinstance(given, Close):
            spoken += wording.closing(night.standing)
        lost = [words.say(not_counted(self._referee.dropped))] if self._referee.dropped else []
        self.news, self.events = " ".join([*shown, *lost]), change.events
        ui.sound(change.events)
        ui.say([*spoken, *lost, *self._new_coaching()], self.prompt)
