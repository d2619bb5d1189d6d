"""Notices that the players have gone, and puts the inn sign up. Their night stays just as it was."""

from display import page
from games.engine.words import phrase
from potboy.panel.ui import Dialog, Key, Ui

QUIET, ANSWER = 180.0, 30.0  # seconds before the table asks, and then before it gives up
NOTE = "away"


class Calling(Dialog):
    """Every button only answers, so that none makes a call for anyone."""

    title = prompt = phrase("Is anyone there?")
    for_the_game = True

    def keys(self) -> list[Key]:
        return [Key(phrase("Still here"), self.ui.back)] * 4

    def body(self) -> page.Text:
        return page.Text((self.ui.words.say(phrase("Press any button, or play on. Nothing will be lost.")),))


class Attendant:
    def __init__(self, ui: Ui) -> None:
        self._ui, self._journal = ui, ui.table.session.journal
        self.away: bool = self._journal.note(NOTE, False)  # the sign is up, though there is a night to show
        self._stirred: float | None = None

    def stir(self) -> None:
        """Somebody has pressed, thrown or laid."""
        self._stirred = None

    def set_away(self, away: bool) -> None:
        if away != self.away:
            self.away = away
            self._journal.set_note(NOTE, away)

    def put_up_the_sign(self) -> None:
        self.set_away(self._ui.table.session.has_night)
        self._ui.clear_notice()
        self._ui.go_home()

    def bring_back(self) -> None:
        self.set_away(False)
        self._ui.go_home()
        self._ui.say([], self._ui.dialog.prompt)

    @property
    def quiet_for(self) -> float:
        return 0 if self._stirred is None else self._ui.now - self._stirred

    def tick(self) -> None:
        ui, at_the_sign = self._ui, self.away or not self._ui.table.session.has_night
        if self._stirred is None or ui.dialog.stays:
            self._stirred = ui.now
        if self.quiet_for < QUIET or (at_the_sign and ui.at_home):
            return
        if self.quiet_for >= QUIET + ANSWER:
            self.put_up_the_sign()
        elif not isinstance(ui.dialog, Calling):
            ui.open(Calling(ui))
            ui.say([], Calling.prompt)
