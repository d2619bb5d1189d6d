"""What every screen is made of, and the plain ones: a list, a text, a question and a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from display.page import Body, Label, Menu, Page, Picture, Text, Wheel
from vision import crops
from vision.labels import Array
from vision.reading import Reading, Request

if TYPE_CHECKING:
    from potboy.table import Table

Do = Callable[[], object]
Item = tuple[str, Do]
AMOUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Key:
    """One value gives a button both its label and its effect. With no `hold`, a long press is a tap."""

    label: str = ""
    tap: Do | None = None
    hold_label: str = ""
    hold: Do | None = None
    why: str = "that button does nothing here"


def picture(image: Array | None, longest: int = 480) -> Picture | None:
    if image is None:
        return None
    small = crops.shrink(image, min(1, longest / max(image.shape)))
    return Picture(small.tobytes(), (small.shape[1], small.shape[0]))


class Dialog:
    title = prompt = news = ""

    def __init__(self, table: "Table") -> None:
        self.table = table

    def keys(self) -> Sequence[Key]:
        raise NotImplementedError

    def body(self) -> Body:
        raise NotImplementedError

    def page(self, labels: tuple[Label, ...]) -> Page:
        return Page(self.title, self.body(), labels, self.prompt, self.news)

    def want(self) -> Request | None:
        """What the camera should look for. With None it only keeps track."""
        return None

    def see(self, reading: Reading) -> None:
        self.table.warn("That was not counted: finish with this screen first.")

    def tick(self, now: float) -> None:
        """Called many times a second."""

    def back_key(self) -> Key:
        return Key("Back", self.table.back, "Home", self.table.go_home)


class Turning(Dialog):
    """A cursor that the two middle buttons move round and round."""

    cursor = 0

    def size(self) -> int:
        raise NotImplementedError

    def turn(self, steps: int) -> None:
        self.cursor = (self.cursor + steps) % self.size()

    def turning_keys(self, forth: str = "Next", back: str = "Previous") -> list[Key]:
        if self.size() <= 6:
            return [Key(forth, partial(self.turn, 1)), Key(back, partial(self.turn, -1))]
        return [
            Key(forth, partial(self.turn, 1), "5 on", partial(self.turn, 5)),
            Key(back, partial(self.turn, -1), "5 back", partial(self.turn, -5)),
        ]


class Listing(Turning):
    """`items` is asked afresh each time, so labels follow what they change."""

    def __init__(self, table: "Table", title: str, items: Callable[[], list[Item]], prompt: str = "") -> None:
        super().__init__(table)
        self.title, self.items, self.prompt = title, items, prompt

    def size(self) -> int:
        return len(self.items())

    def keys(self) -> list[Key]:
        items = self.items()
        return [Key("Choose", items[self.cursor % len(items)][1]), *self.turning_keys("Down", "Up"), self.back_key()]

    def body(self) -> Menu:
        items = self.items()
        return Menu(tuple(label for label, _ in items), self.cursor % len(items))


class Pages(Dialog):
    def __init__(self, table: "Table", title: str, paragraphs: Sequence[str]) -> None:
        super().__init__(table)
        self.title, self._paragraphs, self._page = title, tuple(map(table.settings.in_coin, paragraphs)), 0

    def turn(self, steps: int) -> None:
        self._page += steps

    def keys(self) -> list[Key]:
        return [
            Key("Done", self.table.back),
            Key("Next page", partial(self.turn, 1)),
            Key("Page back", partial(self.turn, -1)),
            self.back_key(),
        ]

    def body(self) -> Text:
        return Text(self._paragraphs, self._page)


class Confirm(Dialog):
    """Yes is on the third button, so that a double tap on the first cannot choose it."""

    def __init__(self, table: "Table", title: str, text: str, yes: Do) -> None:
        super().__init__(table)
        self.title, self._text, self._yes = title, text, yes

    def keys(self) -> list[Key]:
        return [Key("No", self.table.back), Key(), Key("Yes", self._yes), self.back_key()]

    def body(self) -> Text:
        return Text((self._text,))


class Number(Turning):
    def __init__(
        self, table: "Table", title: str, values: Sequence[int], value: int, done: Callable[[int], object]
    ) -> None:
        super().__init__(table)
        self.title, self._values, self._done = title, sorted({*values, value}), done
        self.cursor = self._values.index(value)

    def size(self) -> int:
        return len(self._values)

    def _accept(self) -> None:
        self.table.back()
        self._done(self._values[self.cursor])

    def keys(self) -> list[Key]:
        return [Key("Choose", self._accept), *self.turning_keys("More", "Less"), self.back_key()]

    def body(self) -> Wheel:
        return Wheel(tuple(map(str, self._values)), self.cursor)
