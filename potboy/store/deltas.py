"""A crowded night's steps, each stored as what it changed. Otherwise a night would grow with its visitors squared."""

from itertools import takewhile
from typing import Any, NamedTuple

CROWD = 16  # purses, beyond which steps are stored in this way
_STANDINGS = ("standing", "seating")


class Base(NamedTuple):
    """What the next step's changes are from, as JSON. `depth` is the steps since one was stored whole."""

    purses: Any
    standing: Any
    depth: int

    @classmethod
    def of(cls, step: dict[str, Any], before: "Base | None" = None) -> "Base":
        standing = step["standing"] or step.get("seating") or (before and before.standing)
        return cls(step["purses"], standing, before.depth + 1 if before else 0)


def packed(step: dict[str, Any], base: Base) -> dict[str, Any] | None:
    """None if it is to be stored whole. That gets rarer as it gets larger, so it adds a fixed share to a night."""
    if (step["standing"] or step["seating"]) and (not base.standing or base.depth > len(step["purses"]) // 2):
        return None
    standings = {name: step[name] and _change(base.standing, step[name]) for name in _STANDINGS}
    return step | standings | {"purses": _change(base.purses, step["purses"])}


def unpacked(step: dict[str, Any], base: Base) -> dict[str, Any]:
    standings = {name: step[name] and _changed(base.standing, step[name]) for name in _STANDINGS}
    return step | standings | {"purses": _changed(base.purses, step["purses"])}


_SAME: dict[str, Any] = {"values": {}}


def _change(old: Any, new: Any) -> Any:
    """A dict's order is kept, since the order of the seats is the order of play."""
    if isinstance(old, dict) and isinstance(new, dict):
        differing = (key for key, value in new.items() if key not in old or type(value) is dict or old[key] != value)
        values = {key: change for key in differing if (change := _change(old.get(key), new[key])) != _SAME}
        return {"values": values} | ({} if list(old) == list(new) else {"keys": _change(list(old), list(new))})
    if isinstance(old, list) and isinstance(new, list):
        start = _shared(old, new)
        kept = _shared(old[start:][::-1], new[start:][::-1])
        return [start, len(old) - kept, new[start : len(new) - kept]]
    return [new]


def _shared(one: list[Any], other: list[Any]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _changed(old: Any, change: Any) -> Any:
    if isinstance(change, list):
        return change[0] if len(change) == 1 else old[: change[0]] + change[2] + old[change[1] :]
    new = {key: old.get(key) for key in _changed(list(old), change["keys"])} if "keys" in change else old
    return (
        new | {key: _changed(old.get(key), one) for key, one in change["values"].items()} if change["values"] else new
    )
