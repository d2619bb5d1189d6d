"""Teaching a die or a deck at the camera, and forgetting what was taught."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from display.page import Pieces
from games.engine import cards
from games.engine.actions import Refused, kind_name
from games.engine.words import phrase, plural
from potboy.camera.worker import CameraWorker
from potboy.panel.dialogs.widgets import Confirm, Item, Listing, Turning, choose_from, picture
from potboy.panel.ui import CameraDialog, Do, Key, Ui
from potboy.store.taught import TaughtStore
from vision import rig
from vision.detect import teaching
from vision.detect.teaching import LaidCard
from vision.labels import DICE, Array
from vision.reading import Value
from vision.samples import Sample

PICTURES = 2  # of each face, before teaching moves on
ACROSS = 5  # cards in a row, as the screen draws a suit
Lesson = tuple[Value, ...]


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


def teach(ui: Ui, camera: CameraWorker, store: TaughtStore, kind: str) -> None:
    def begin(lessons: Iterable[Iterable[Value]]) -> Do:
        each = [tuple(lesson) for lesson in lessons]
        return lambda: ui.open(Teaching(ui, camera, store, kind, each))

    def by_suits(*missing: str) -> Do:
        return begin([rank + suit for rank in cards.RANKS if rank not in missing] for suit in cards.SUITS)

    if kind != "cards":
        begin([value] for value in range(1, DICE[kind] + 1))()
        return
    items: list[Item] = [
        (phrase("Only the twelve courts"), begin([[rank + suit for suit in cards.SUITS for rank in "JQK"]])),
        (phrase("A suit at a time"), by_suits()),
        (phrase("A suit at a time, with no 10"), by_suits("10")),
        (phrase("A suit at a time, with no 8, 9 or 10"), by_suits("8", "9", "10")),
        (phrase("One card at a time"), begin([card] for card in cards.DECK)),
    ]
    choose_from(ui, phrase("Teach: {kind}", kind=kind_name(kind)), items)


class Teaching(Turning, CameraDialog):
    """Each lesson is one face, or cards that are laid out together."""

    def __init__(self, ui: Ui, camera: CameraWorker, store: TaughtStore, kind: str, lessons: Sequence[Lesson]) -> None:
        super().__init__(ui)
        self._camera, self._store, self._lessons = camera, store, lessons
        self.title, self._kind = phrase("Teach: {kind}", kind=kind_name(kind)), kind
        self._taken: list[tuple[int, list[Sample]]] = []  # each picture's lesson, and what it gave
        self._shown, self._picture = -9.0, picture(None)
        self._together = len(lessons[0]) > 1
        self.turn(0)

    def size(self) -> int:
        return len(self._lessons)

    def turn(self, steps: int) -> None:
        super().turn(steps)
        if self._together:
            self.prompt = phrase("Lay these out apart, in rows, in this order.")
        elif self._kind == "cards":
            self.prompt = phrase("Lay this card alone.")
        else:
            self.prompt = phrase("Lay the die alone, with this face up.")
        have = self._pictures(self.cursor)
        taken = plural("{count} picture taken.", "{count} pictures taken.", have) if have else ""
        self.news = phrase("Now turn it, and move it a little.") if have == 1 and not self._together else taken

    def _pictures(self, lesson: int) -> int:
        return sum(one == lesson for one, _ in self._taken)

    def _take(self) -> None:
        if (frame := self._camera.frame) is None:
            raise Refused(phrase("there is no camera"))
        view = rig.playing_area(frame, self.ui.table.settings.area)
        if self._together:
            self._camera.submit(partial(teaching.laid_out, view), partial(self._took_several, self.cursor))
        else:
            work = partial(teaching.pictures, self._kind, view, self._camera.reader.pose)
            self._camera.submit(work, partial(self._took_one, self.cursor))

    def _took_one(self, lesson: int, found: list[Array]) -> None:
        if not found:
            raise Refused(
                phrase("no card can be found in the picture")
                if self._kind == "cards"
                else phrase("no die can be found with one face plainly on top: move it nearer the middle")
            )
        self._learn(lesson, [found])

    def _took_several(self, lesson: int, laid: list[LaidCard]) -> None:
        values = self._lessons[lesson]
        if len(laid) != len(values):
            why = phrase("{seen} cards can be found, and not {count}: leave a gap round each, and keep all in view")
            raise Refused(why.filled(seen=len(laid), count=len(values)))
        ways = sorted((laid, laid[::-1]), key=lambda way: len(teaching.at_odds(way, values)))
        if wrong := teaching.at_odds(ways[0], values):
            raise Refused(phrase("another card lies where the {card} should", card=cards.spoken(str(wrong[0]))))
        if self.ui.dialog is self:
            possible = [way for way in ways if not teaching.at_odds(way, values)]
            self.ui.open(Comparing(self.ui, values, possible, partial(self._learn, lesson)))

    def _learn(self, lesson: int, found: list[list[Array]]) -> None:
        pairs = zip(self._lessons[lesson], found, strict=True)
        added = [self._store.taught.add(self._kind, value, one) for value, each in pairs for one in each]
        self._taken.append((lesson, added))
        self._store.save()
        done, last = self._together or self._pictures(lesson) >= PICTURES, self.cursor == self.size() - 1
        if done and last:
            self.ui.warn(phrase("Every face is taught."))
        self.turn(int(done and lesson == self.cursor and not last))

    def _undo(self) -> None:
        if not self._taken:
            raise Refused(phrase("no picture has been taken here"))
        lesson, added = self._taken.pop()
        self._store.taught.forget(added)
        self._store.save()
        self.turn(lesson - self.cursor)

    def tick(self, now: float) -> None:
        if now - self._shown > 0.2:
            self._shown, self._picture = now, picture(self._camera.frame)

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Take it"), self._take, phrase("Undo"), self._undo),
            *(self.turning_keys() if self.size() > 1 else [Key(), Key()]),
            replace(self.back_key(), label=phrase("Done")),
        ]

    def body(self) -> Pieces:
        return Pieces(self._lessons[self.cursor], self._kind, self._picture)


class Comparing(Turning):
    """The cards as they were found, beside what they would be taught as. The camera may face the keeper."""

    title, prompt = phrase("Is this right?"), phrase("Are they in the same order?")

    def __init__(
        self, ui: Ui, values: Lesson, ways: list[list[LaidCard]], learn: Callable[[list[list[Array]]], None]
    ) -> None:
        super().__init__(ui)
        self._values, self._ways, self._learn = values, ways, learn
        self._pictures = [picture(_in_rows([card.pictures[0] for card in way])) for way in ways]

    def size(self) -> int:
        return len(self._ways)

    def _yes(self) -> None:
        self.ui.back()
        self._learn([card.pictures for card in self._ways[self.cursor]])

    def keys(self) -> list[Key]:
        reverse = Key(phrase("Reverse"), partial(self.turn, 1)) if self.size() > 1 else Key()
        return [Key(phrase("No"), self.ui.back), reverse, Key(phrase("Yes"), self._yes), self.back_key()]

    def body(self) -> Pieces:
        return Pieces(self._values, "cards", self._pictures[self.cursor])


def _in_rows(faces: list[Array]) -> Array:
    padded = np.pad(faces, ((0, -len(faces) % ACROSS), (3, 3), (3, 3), (0, 0)))
    return np.vstack([np.hstack(list(row)) for row in np.split(padded, len(padded) // ACROSS)])
