"""The plain dialogs: a list, a text, a question and a number."""

from collections.abc import Callable, Sequence
from functools import partial

from display import page
from display.page import Body, Example, Heading, Menu, Paragraph, Picture, Wheel
from games.engine.words import Text, phrase
from potboy.panel.ui import Dialog, Do, Key, Ui
from potboy.play.commands import Command
from vision import crops
from vision.labels import Array

Item = tuple[Text, Do]
NEXT, PREVIOUS, MORE, LESS = phrase("Next"), phrase("Previous"), phrase("More"), phrase("Less")


def picture(image: Array | None, longest: int = 480) -> Picture | None:
    if image is None:
        return None
    small = crops.shrink(image, min(1, longest / max(image.shape)))
    return Picture(small.tobytes(), (small.shape[1], small.shape[0]))


class Turning(Dialog):
    """A cursor that the two middle buttons move round and round."""

    cursor = 0

    def size(self) -> int:
        raise NotImplementedError

    def turn(self, steps: int) -> None:
        self.cursor = (self.cursor + steps) % self.size()

    def turning_keys(self, forth: Text = NEXT, back: Text = PREVIOUS) -> list[Key]:
        if self.size() <= 6:
            return [Key(forth, partial(self.turn, 1)), Key(back, partial(self.turn, -1))]
        return [
            Key(forth, partial(self.turn, 1), phrase("5 on"), partial(self.turn, 5)),
            Key(back, partial(self.turn, -1), phrase("5 back"), partial(self.turn, -5)),
        ]


class Listing(Turning):
    """`items` is asked afresh each time, so labels follow what they change."""

    ways: tuple[Text, Text] = phrase("Down"), phrase("Up")

    def __init__(self, ui: Ui, title: Text, items: Callable[[], list[Item]], prompt: Text = "") -> None:
        super().__init__(ui)
        self.title, self.items, self.prompt = title, items, prompt

    def size(self) -> int:
        return len(self.items())

    def keys(self) -> list[Key]:
        items = self.items()
        return [
            Key(phrase("Choose"), items[self.cursor % len(items)][1]),
            *self.turning_keys(*self.ways),
            self.back_key(),
        ]

    def labels(self) -> tuple[str, ...]:
        return tuple(self.ui.words.say(label) for label, _ in self.items())

    def body(self) -> Body:
        labels = self.labels()
        return Menu(labels, self.cursor % len(labels))


def choose_from(ui: Ui, title: Text, items: list[Item], prompt: Text = "") -> None:
    ui.open(Listing(ui, title, lambda: items, prompt))


class Pages(Dialog):
    def __init__(self, ui: Ui, title: Text, paragraphs: Sequence[Text | Paragraph]) -> None:
        super().__init__(ui)
        self.title, self.turned = title, 0
        self.paragraphs = tuple(one if isinstance(one, Heading | Example) else ui.words.say(one) for one in paragraphs)

    def turn(self, steps: int) -> None:
        self.turned += steps

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Done"), self.ui.back),
            Key(phrase("Next page"), partial(self.turn, 1)),
            Key(phrase("Page back"), partial(self.turn, -1)),
            self.back_key(),
        ]

    def body(self) -> Body:
        return page.Text(self.paragraphs, self.turned)


class Confirm(Dialog):
    """Yes is on the third button, so that a double tap on the first cannot choose it."""

    def __init__(self, ui: Ui, title: Text, text: Text, yes: Do) -> None:
        super().__init__(ui)
        self.title, self._text, self._yes = title, text, yes

    def keys(self) -> list[Key]:
        return [Key(phrase("No"), self.ui.back), Key(), Key(phrase("Yes"), self._yes), self.back_key()]

    def body(self) -> page.Text:
        return page.Text((self.ui.words.say(self._text),))


def confirm(ui: Ui, command: Command) -> None:
    ui.open(
        Confirm(
            ui, command.query, " ".join(map(ui.words.say, command.preview(ui.table, ui.words))), partial(ui.do, command)
        )
    )


class Number(Turning):
    def __init__(self, ui: Ui, title: Text, values: Sequence[int], value: int, done: Callable[[int], object]) -> None:
        super().__init__(ui)
        self.title, self._values, self._done = title, sorted({*values, value}), done
        self.cursor = self._values.index(value)

    def size(self) -> int:
        return len(self._values)

    def _accept(self) -> None:
        self.ui.back()
        self._done(self._values[self.cursor])

    def keys(self) -> list[Key]:
        return [Key(phrase("Choose"), self._accept), *self.turning_keys(MORE, LESS), self.back_key()]

    def body(self) -> Wheel:
        return Wheel(tuple(map(str, self._values)), self.cursor)
