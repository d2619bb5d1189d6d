"""Values that are stored, and their JSON. A record's class and field names are part of the stored formats."""

from dataclasses import dataclass
from enum import Enum, EnumType
from functools import cache
from types import UnionType
from typing import Any, dataclass_transform, get_args, get_origin, get_type_hints

_KINDS: dict[str, type] = {}
_PLAIN = {str, int, bool, dict, list, type(None)}


@dataclass_transform(frozen_default=True)
class Record:
    """Each subclass is a frozen dataclass that can be stored. Its `dict` and `list` fields hold only plain JSON.

    Its tuples are each of one type. A field added later needs a default, which older data then takes.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        if _KINDS.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"there is already a record called {cls.__name__}")


def to_data(value: Any) -> Any:
    if isinstance(value, Record):
        parts = {name: part if type(part) in _PLAIN else to_data(part) for name, part in vars(value).items()}
        return {"is": type(value).__name__} | parts
    if isinstance(value, tuple):
        return [to_data(item) for item in value]
    return value.name if isinstance(value, Enum) else value


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


@cache
def _classes(hint: Any) -> Any:
    """A field's type as `isinstance` takes it."""
    return hint if isinstance(hint, UnionType) else get_origin(hint) or hint


def from_data(data: Any, hint: Any = object) -> Any:
    """Raises KeyError or TypeError for what `to_data` did not make."""
    classes = _classes(hint)
    if isinstance(hint, EnumType):
        return hint[data]
    if isinstance(data, dict) and classes is not dict:
        kind = _KINDS[data["is"]]
        data = kind(**{name: from_data(value, _hints(kind)[name]) for name, value in data.items() if name != "is"})
    elif isinstance(data, list) and classes is tuple:
        data = tuple(from_data(item, get_args(hint)[0]) for item in data)
    if not isinstance(data, classes):
        raise TypeError(f"{data!r} is not a {hint}")
    return data
