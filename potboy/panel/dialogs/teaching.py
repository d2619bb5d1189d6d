"""Teaching a die or a deck at the camera, and forgetting what was taught."""

from collections import Counter
from dataclasses import replace
from functools import partial

from display.page import Pieces
from games.engine import cards
from games.engine.actions import Refused, kind_name
from games.engine.words import phrase, plural
from potboy.camera.worker import CameraWorker
from potboy.panel.dialogs.widgets import Confirm, Item, Listing, Turning, picture
from potboy.panel.ui import CameraDialog, Key, Ui
from potboy.store.taught import TaughtStore
from vision import rig
from vision.detect import teaching
from vision.labels import DICE, Array
from vision.reading import Value
from vision.samples import Sample

PICTURES = 2  # of each face, before teaching moves on


def taught_menu(ui: Ui, store: TaughtStore) -> None:
    def forget(kind: str) -> None:
        store.forget(kind)
        ui.back()

    def ask(kind: str) -> None:
        title = phrase("Forget {kind}?", kind=kind_name(kind))
        ui.open(Confirm(ui, title, phrase("Its taught pictures are deleted."), partial(forget, kind)))

    def items() -> list[Item]:
        counts = Counter(sample.kind for sample in store.taught.samples)
        return [
            (
                plural(
                    "Forget {kind}: {count} picture", "Forget {kind}: {count} pictures", count, kind=kind_name(kind)
                ),
                partial(ask, kind),
            )
            for kind, count in counts.items()
        ] or [(phrase("Nothing has been taught"), ui.back)]

    ui.open(Listing(ui, phrase("Taught"), items))


class Teaching(Turning, CameraDialog):
    def __init__(self, ui: Ui, camera: CameraWorker, store: TaughtStore, kind: str) -> None:
        super().__init__(ui)
        self._camera, self._store = camera, store
        self.title, self._kind = phrase("Teach: {kind}", kind=kind_name(kind)), kind
        self._values: tuple[Value, ...] = cards.DECK if kind == "cards" else tuple(range(1, DICE[kind] + 1))
        self._taken: list[list[Sample]] = []
        self._shown, self._picture = -9.0, picture(None)
        self.turn(0)

    def size(self) -> int:
        return len(self._values)

    def turn(self, steps: int) -> None:
        super().turn(steps)
        self.prompt = (
            phrase("Lay this card alone.") if self._kind == "cards" else phrase("Lay the die alone, with this face up.")
        )
        have = sum(batch[0].value == self._values[self.cursor] for batch in self._taken)
        taken = plural("{count} picture taken.", "{count} pictures taken.", have) if have else ""
        self.news = phrase("Now turn it, and move it a little.") if have == 1 else taken

    def _take(self) -> None:
        frame, value = self._camera.frame, self._values[self.cursor]
        if frame is None:
            raise Refused(phrase("there is no camera"))
        view = rig.playing_area(frame, self.ui.table.settings.area)
        work = partial(teaching.pictures, self._kind, view, self._camera.reader.pose)
        self._camera.submit(work, partial(self._took, value))

    def _took(self, value: Value, found: list[Array]) -> None:
        if not found:
            raise Refused(
                phrase("no card can be found in the picture")
                if self._kind == "cards"
                else phrase("no die can be found with one face plainly on top: move it nearer the middle")
            )
        added = [self._store.taught.add(self._kind, value, one) for one in found]
        self._taken.append(added)
        self._store.save()
        done = sum(batch[0].value == value for batch in self._taken) >= PICTURES
        if done and self.cursor == self.size() - 1:
            self.ui.warn(phrase("Every face is taught."))
        self.turn(int(done and value == self._values[self.cursor] and self.cursor < self.size() - 1))

    def _undo(self) -> None:
        if not self._taken:
            raise Refused(phrase("no picture has been taken here"))
        batch = self._taken.pop()
        self._store.taught.forget(batch)
        self._store.save()
        self.turn(self._values.index(batch[0].value) - self.cursor)

    def tick(self, now: float) -> None:
        if now - self._shown > 0.2:
            self._shown, self._picture = now, picture(self._camera.frame)

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Take it"), self._take, phrase("Undo"), self._undo),
            *self.turning_keys(),
            replace(self.back_key(), label=phrase("Done")),
        ]

    def body(self) -> Pieces:
        return Pieces((self._values[self.cursor],), self._kind, self._picture)
