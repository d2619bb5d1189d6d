"""Who pays whom."""

from typing import TypeVar

Who = TypeVar("Who")


def payments(gains: dict[str, int]) -> list[tuple[str, str, int]]:
    """The fewest (payer, payee, coins) that settle gains which add up to nothing.

    A group of n that adds up to nothing settles in n - 1 payments, so the fewest come from the most such groups.
    """
    names = [name for name, gain in gains.items() if gain]
    sums, groups = [0], [0]
    for subset in range(1, 1 << len(names)):
        lowest = subset & -subset
        sums.append(sums[subset ^ lowest] + gains[names[lowest.bit_length() - 1]])
        groups.append(max(groups[subset ^ 1 << i] for i in range(len(names)) if subset >> i & 1) + (sums[subset] == 0))
    paid: list[tuple[str, str, int]] = []
    subset, group = len(sums) - 1, {}
    while subset:
        last = max((i for i in range(len(names)) if subset >> i & 1), key=lambda i: groups[subset ^ 1 << i])
        group[names[last]] = gains[names[last]]
        subset ^= 1 << last
        if sums[subset] == 0:
            paid += greedily(group)
            group = {}
    return paid


def greedily(gains: dict[Who, int]) -> list[tuple[Who, Who, int]]:
    """The greatest loser pays the greatest winner, until all are square."""
    owed, paid = dict(gains), []
    while any(owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        coins = min(-owed[payer], owed[payee])
        if coins <= 0:
            raise ValueError("the gains do not add up to nothing")
        owed[payer] += coins
        owed[payee] -= coins
        paid.append((payer, payee, coins))
    return paid
