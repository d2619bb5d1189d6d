"""Auditing, testing and teaching the table's dice and cards."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from display.page import Pieces
from games import cards, fairness
from games.actions import SIDES, Answer, Refused, Roll, faces
from games.question import Throw
from potboy import doubts
from potboy.dialogs.base import Confirm, Dialog, Item, Key, Listing, Turning, picture
from potboy.dialogs.entry import by_hand
from vision import rig
from vision.detect import teaching
from vision.labels import DICE
from vision.reading import Reading, Request, Value
from vision.samples import Sample

if TYPE_CHECKING:
    from potboy.table import Table

PICTURES = 2  # of each face, before teaching moves on


def dice_menu(table: "Table") -> None:
    def pick(title: str, kinds: list[str], dialog: Callable[[str], Dialog]) -> None:
        def chosen(kind: str) -> None:
            table.open(dialog(kind))

        table.open(Listing(table, title, lambda: [(kind, partial(chosen, kind)) for kind in kinds]))

    def forget(kind: str) -> None:
        table.pupil.forget(kind)
        table.back()

    def taught() -> list[Item]:
        counts = Counter(sample.kind for sample in table.pupil.taught.samples)
        return [
            (
                f"Forget {kind}: {count} pictures",
                partial(
                    table.open,
                    Confirm(table, f"Forget {kind}?", "Its taught pictures are deleted.", partial(forget, kind)),
                ),
            )
            for kind, count in counts.items()
        ] or [("Nothing has been taught", table.back)]

    table.open(
        Listing(
            table,
            "Dice and cards",
            lambda: [
                ("Audit or test a die", partial(pick, "Which die?", list(SIDES), partial(Auditing, table))),
                ("Teach a die or a deck", partial(pick, "Teach which?", [*DICE, "cards"], partial(Teaching, table))),
                ("What has been taught", lambda: table.open(Listing(table, "Taught", taught))),
            ],
        )
    )


class Auditing(Dialog):
    """A die's chart. While it is open, throws count towards the audit and towards no game."""

    def __init__(self, table: "Table", die: str) -> None:
        super().__init__(table)
        self._die, self._question = die, Throw("you", "", die, 1)
        self._counts = table.keeper.stored(lambda journal: journal.counts(die))
        self._added: list[int] = []
        self._guess: Reading | None = None
        self._update()

    def _update(self) -> None:
        self._audit = fairness.audit(self._counts, faces(self._die))
        self.title, self.news, self._guess = f"{self._die}: {sum(self._counts)} throws", self._audit.verdict, None
        last = f"{faces(self._die)[self._added[-1] - 1].capitalize()}. " if self._added else ""
        self.prompt = f"{last}Throw to test it. Fair lies between the lines."
        self.table.screen += 1

    def _count(self, answer: Answer) -> None:
        self._question.check(answer)
        assert isinstance(answer, Roll)
        self.table.keeper.stored(lambda journal: journal.add_trial(self._die, answer.values[0]))
        self._added.append(answer.values[0])
        self._counts[answer.values[0] - 1] += 1
        self._return()

    def _undo(self) -> None:
        if not self._added:
            raise Refused("no test throw has been made here")
        self.table.keeper.stored(lambda journal: journal.strike_trial())
        self._counts[self._added.pop() - 1] -= 1
        self._update()

    def _changed(self) -> None:
        self.table.keeper.stored(lambda journal: journal.change_die(self._die))
        self._counts, self._added = [0] * len(self._counts), []
        self._return()

    def _return(self) -> None:
        if self.table.dialog is not self:
            self.table.back()
        self._update()

    def want(self) -> Request:
        return Request(self.table.settings.kind(self._die))

    def see(self, reading: Reading) -> None:
        if len(reading.values) != 1 or int(reading.values[0]) > SIDES[self._die]:
            self.table.warn(doubts.note(reading) or "Over 13: throw again.")
        elif reading.sure:
            self._count(Roll((int(reading.values[0]),)))
        else:  # dropping unsure throws would accuse a fair die of whichever face is hard to read
            self._guess, self.news = reading, doubts.note(reading)
            self.prompt = f"Is it {faces(self._die)[int(reading.values[0]) - 1]}?"
            self.table.screen += 1

    def keys(self) -> list[Key]:
        table, guess = self.table, self._guess.values if self._guess else ()
        changed = Confirm(table, f"A new {self._die}?", "Its audit starts again from no throws.", self._changed)
        yes = (
            Key("Yes", partial(self._count, Roll(tuple(map(int, guess)))))
            if guess
            else Key(why="throw the die to test it")
        )
        return [
            replace(yes, hold_label="Undo", hold=self._undo),
            Key("New die", partial(table.open, changed)),
            Key("By hand", partial(by_hand, table, self._question, self._count, guess)),
            self.back_key(),
        ]

    def body(self) -> fairness.Audit | Pieces:
        return Pieces(self._guess.values, self._die, picture(self._guess.picture)) if self._guess else self._audit


class Teaching(Turning):
    def __init__(self, table: "Table", kind: str) -> None:
        super().__init__(table)
        self.title, self._kind = f"Teach: {kind}", kind
        self._values: tuple[Value, ...] = cards.DECK if kind == "cards" else tuple(range(1, DICE[kind] + 1))
        self._taken: list[list[Sample]] = []
        self._shown, self._picture = -9.0, picture(None)
        self.turn(0)

    def size(self) -> int:
        return len(self._values)

    def turn(self, steps: int) -> None:
        super().turn(steps)
        self.prompt = "Lay this card alone." if self._kind == "cards" else "Lay the die alone, with this face up."
        have = sum(batch[0].value == self._values[self.cursor] for batch in self._taken)
        self.news = "Now turn it, and move it a little." if have == 1 else f"{have} pictures taken." if have else ""

    def _take(self) -> None:
        frame, value = self.table.eye.frame, self._values[self.cursor]
        if frame is None:
            raise Refused("there is no camera")
        added = teaching.teach(self.table.pupil.taught, self._kind, value, rig.playing_area(frame, self.table.area))
        if not added:
            raise Refused(f"no {'card' if self._kind == 'cards' else 'die'} can be found in the picture")
        self._taken.append(added)
        self.table.pupil.save()
        done = sum(batch[0].value == value for batch in self._taken) >= PICTURES
        if done and self.cursor == self.size() - 1:
            self.table.warn("Every face is taught.")
        self.turn(int(done and self.cursor < self.size() - 1))

    def _undo(self) -> None:
        if not self._taken:
            raise Refused("no picture has been taken here")
        batch = self._taken.pop()
        self.table.pupil.taught.forget(batch)
        self.table.pupil.save()
        self.turn(self._values.index(batch[0].value) - self.cursor)

    def tick(self, now: float) -> None:
        if now - self._shown > 0.2:
            self._shown, self._picture = now, picture(self.table.eye.frame)

    def see(self, reading: Reading) -> None:
        """Pieces are expected to move about here."""

    def keys(self) -> list[Key]:
        return [
            Key("Take it", self._take, "Undo", self._undo),
            *self.turning_keys(),
            replace(self.back_key(), label="Done"),
        ]

    def body(self) -> Pieces:
        return Pieces((self._values[self.cursor],), self._kind, self._picture)
