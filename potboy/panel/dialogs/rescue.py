"""The keeper's two choices after a disaster: what to do about lost entries, and whether to restore a backup."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from games.engine.words import Text, listed, phrase, signed
from potboy.errors import UserError
from potboy.panel.dialogs.widgets import Confirm, Pages
from potboy.panel.ui import Key, Ui
from potboy.store.losses import Loss


class Reviewing(Pages):
    """A night has gone back to its last whole state. It stays up until it is answered."""

    decides = snapshot = stays = True

    def __init__(self, ui: Ui, loss: Loss) -> None:
        lines: list[Text] = [*ui.words.loss(loss), phrase("This list stays with the night's results.")]
        if loss.known:
            purses = loss.known[-1].step.purses
            known = (phrase("{player} {coins}", player=name, coins=signed(coins)) for name, coins in purses.items())
            lines.insert(0, phrase("The last known purses: {purses}.", purses=listed(known)))
        super().__init__(ui, phrase("Entries were lost"), lines)
        self._loss = loss
        self.prompt = (
            phrase("Accept those purses, or enter the rest again?") if loss.known else phrase("Enter the rest again.")
        )

    def keys(self) -> list[Key]:
        decide, on, back = self.ui.table.session.decide, *super().keys()[1:3]
        accept = Key(phrase("Accept"), partial(decide, self._loss, True)) if self._loss.known else Key()
        return [accept, on, back, Key(phrase("Enter again"), partial(decide, self._loss, False))]


def offer_restore(ui: Ui, restore: Callable[[Path], object], backups: Sequence[Path]) -> None:
    """It takes the newest that is sound."""

    def yes() -> None:
        for backup in backups:
            try:
                restore(backup)
                return ui.back()
            except UserError:
                if backup == backups[-1]:
                    raise
        return None

    text = phrase(
        "The USB stick holds a backup of a table: its nights, league, settings, taught pieces and house games."
    )
    ui.open(offer := Confirm(ui, phrase("Restore it?"), text, yes))
    offer.stays = True
