"""Choosing one of many values with four buttons. Each press quarters what is left."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from games.engine.words import Text, phrase
from potboy.panel.ui import Key

T = TypeVar("T")


class Picker(Generic[T]):
    def __init__(self, labels: Mapping[T, Text], done: Callable[[T], object]) -> None:
        self._labels, self._done = labels, done
        self._narrowed: list[list[T]] = []

    @property
    def begun(self) -> bool:
        return bool(self._narrowed)

    def widen(self) -> None:
        del self._narrowed[-1:]

    def _take(self, group: list[T]) -> None:
        self._narrowed = [*self._narrowed, group] if group[1:] else []
        if not group[1:]:
            self._done(group[0])

    def keys(self) -> list[Key]:
        left = self._narrowed[-1] if self._narrowed else list(self._labels)
        size = -(-len(left) // 4)
        groups = [left[start : start + size] for start in range(0, len(left), size)]
        return [*(Key(self._label(group), partial(self._take, group)) for group in groups), *[Key()] * 3][:4]

    def _label(self, group: list[T]) -> Text:
        first, last = self._labels[group[0]], self._labels[group[-1]]
        return phrase("{first}–{last}", first=first, last=last) if group[1:] else first

    def pad(self) -> list[Key]:
        """A finger needs only one tap."""
        return [Key(label, partial(self._take, [value])) for value, label in self._labels.items()]
