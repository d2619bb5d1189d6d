"""Who pays whom."""

from typing import TypeVar

Who = TypeVar("Who")
MOST_SEARCHED = 16  # unsettled purses, for the fewest payments


def payments(gains: dict[str, int]) -> list[tuple[str, str, int]]:
    """(payer, payee, coins) that settle gains which add up to nothing: the fewest, or fewer than there are purses.

    A group of n that adds up to nothing settles in n - 1 payments, so the fewest come from the most such groups.
    """
    names = [name for name, gain in gains.items() if gain]
    groups = [names] if len(names) > MOST_SEARCHED else _most_groups(names, gains)
    return [payment for group in groups for payment in greedily({name: gains[name] for name in group})]


def _most_groups(names: list[str], gains: dict[str, int]) -> list[list[str]]:
    """They are the steps of the longest chain of sets, each within the next, that add up to nothing.

    A set of people is a number with a bit for each, and a collection of sets is a number with a bit for each set.
    """
    sums, lacking = [0], list[int]()  # for each person, the sets that lack them
    for name in names:
        lacking = [sets | sets << len(sums) for sets in lacking] + [(1 << len(sums)) - 1]
        sums += [total + gains[name] for total in sums]
    even = int("".join("0" if total else "1" for total in reversed(sums)), 2)
    chain = [1]
    while chain[-1]:
        larger = 0
        for person, sets in enumerate(lacking):
            larger |= ((chain[-1] | larger) & sets) << (1 << person)
        chain.append(larger & even)
    groups, people = [], len(sums) - 1
    for sets in reversed(chain[:-2]):
        bits = f"{sets:b}"[::-1]
        fewer = next(one for one, bit in enumerate(bits) if bit == "1" and one & people == one != people)
        groups.append([name for person, name in enumerate(names) if (people ^ fewer) >> person & 1])
        people = fewer
    return groups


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
