"""What the table shows and says of the game: the news of each change, the prompt and the coach's line."""

from collections.abc import Sequence

from display.audio.mixer import Line
from games.engine.actions import Answer, Cards, Choose, Close, Void
from games.engine.coins import Direction
from games.engine.events import CameEarly, Crowned, Event, MatchCalled, Remark, Seated
from games.engine.words import Text, phrase
from potboy.panel.ui import Ui
from potboy.play.die_watch import DieWatch
from potboy.play.referee import Referee, not_counted
from potboy.play.session import Begin, Change, Mend, Undo
from potboy.text import calling, coaching, wording
from potboy.views.table import TableView

BESIDE_A_RESULT = CameEarly | Seated | Direction | Remark


class Announcer:
    def __init__(self, ui: Ui, referee: Referee) -> None:
        self._ui, self._referee, self._session = ui, referee, ui.table.session
        self.news = (
            " ".join(self._shown(self._session.night.last.events))
            if self._session.has_night and self._session.night.last.player
            else ""
        )
        self._dice = DieWatch(self._session)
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
        self._ui.sound(())
        night = self._session.night
        self._ui.say([*(() if self._brief else coaching.opening(night)), *self._new_coaching()], self.prompt)

    def discard(self) -> None:
        """Drops the first reading that waits, and says so."""
        self.news = self._ui.words.say(not_counted(self._referee.waiting.discard()))
        self._ui.say([self.news], self.prompt)

    @property
    def _brief(self) -> bool:
        """The players know the game, or want no coach."""
        night = self._session.night
        return not coaching.is_on(
            self._ui.table.settings.coach, night, bool(night.last.results) and self._referee.result_up
        )

    def _shown(self, happened: Sequence[Event]) -> list[str]:
        """Of an answer. The pieces are drawn, so they are written only when nothing else is."""
        step, words = self._session.night.last, self._ui.words
        if step.results and not step.renege:
            happened = [event for event in happened if event in step.results or isinstance(event, BESIDE_A_RESULT)]
        shown = words.events(happened) or list(filter(None, [words.called(step.deed)]))
        sweep = step.may_sweep and isinstance(step.action, Cards) and not step.results
        return [*shown, words.say(phrase("Sweep the cards."))] if sweep else shown

    def announce(self, change: Change) -> None:
        ui, given, words, night = self._ui, change.input, self._ui.words, self._session.night
        if isinstance(given, Void | Undo | Mend):
            ui.hush()
        shown, prompt = words.events(change.events), self.prompt
        spoken = [Line(line, lasting=not isinstance(given, Begin | Choose)) for line in shown]
        if isinstance(given, Answer):
            shown, spoken = self._shown(change.events), calling.lines(change.events, night, words, self._brief)
            short = calling.prompt(night) if self._brief or night.awaits_the_house else None
            prompt = prompt if short is None or self._referee.result_up else short
            prompt = "" if any(isinstance(event, Crowned | MatchCalled) for event in change.events) else prompt
        elif isinstance(given, Begin | Choose):
            shown = words.events(
                event for event in change.events if isinstance(event, Direction | Seated | MatchCalled)
            )
            spoken += [Line(words.say(line)) for line in coaching.opening(night)]
        elif isinstance(given, Close):
            spoken += [Line(words.say(line), lasting=True) for line in wording.closing(night.standing)]
        also = [words.say(not_counted(self._referee.dropped))] if self._referee.dropped else []
        also += map(words.say, self._dice.alarms(change))
        self.news, self.events = " ".join([*shown, *also]), change.events
        ui.sound(change.events)
        ui.say([*spoken, *(Line(line, lasting=True) for line in also), *self._new_coaching()], prompt)
