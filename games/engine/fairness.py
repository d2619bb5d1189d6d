"""Is a die fair? A test that may be looked at after every throw.

The evidence is how much better some biased die explains the throws than a fair one, averaged over biases
fixed in advance. Under a fair die that average is a martingale that starts at 1, so by Ville's inequality
it ever reaches 200 for at most 1 die in 200. It depends only on the counts, not on their order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, lgamma, log

from games.engine.words import Phrase, Text, phrase

ALPHA = 0.005  # the promise is 1 in 100; half that leaves room to show it by simulation
STRENGTHS = (1, 8, 64)  # of the priors, in throws a face: gross, plain and slight biases
BIASES = (2, 1.5, 1.25)
ROUND_NUMBERS = [digits * 10**power for power in range(6) for digits in (10, 15, 20, 30, 40, 50, 70)]


def _log_marginal(counts: Sequence[int], prior: Sequence[float]) -> float:
    """The log chance of a sequence with these counts, when the faces' chances are drawn from a Dirichlet prior."""
    return (
        sum(lgamma(a + c) - lgamma(a) for a, c in zip(prior, counts, strict=True))
        + lgamma(sum(prior))
        - lgamma(sum(prior) + sum(counts))
    )


def _log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + log(sum(exp(value - top) for value in logs) / len(logs))


@lru_cache(maxsize=64)  # each search for a range asks it eighty times over
def _log_face_marginal(hits: int, throws: int, sides: int) -> float:
    return _log_mean([_log_marginal((hits, throws - hits), (a, a * (sides - 1))) for a in STRENGTHS])


def log_evidence(counts: Sequence[int]) -> float:
    """Half the weight is on every face being off, and half on one face alone."""
    throws, sides = sum(counts), len(counts)
    every = _log_mean([_log_marginal(counts, [a] * sides) for a in STRENGTHS])
    one = _log_mean([_log_face_marginal(hits, throws, sides) - (throws - hits) * log(sides - 1) for hits in counts])
    return _log_mean([every, one]) + throws * log(sides)


def _face_excluded(hits: int, throws: int, sides: int, chance: float) -> bool:
    """Whether one face's count rules out this chance for it, all faces together erring at most ALPHA of the time."""
    likelihood = hits * log(chance) + (throws - hits) * log(1 - chance)
    return _log_face_marginal(hits, throws, sides) - likelihood >= log(sides / ALPHA)


def chance_range(hits: int, throws: int, sides: int) -> tuple[float, float]:
    """The chances of one face that its count does not rule out."""
    ends = []
    for outside in (1e-12, 1 - 1e-12):
        inside = min(max(hits / throws if throws else 0.5, 1e-12), 1 - 1e-12)
        for _ in range(40):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if _face_excluded(hits, throws, sides, middle) else (middle, outside)
        ends.append(inside)
    return ends[0], ends[1]


def fair_band(throws: int, sides: int) -> tuple[int, int]:
    """The fewest and the most times that a face of a fair die is expected to have shown."""
    ends = []
    for outside in (-1, throws + 1):
        inside = round(throws / sides)
        while abs(inside - outside) > 1:
            middle = (inside + outside) // 2
            inside, outside = (
                (inside, middle) if _face_excluded(middle, throws, sides, 1 / sides) else (middle, outside)
            )
        ends.append(inside)
    return ends[0], ends[1]


def is_dodgy(counts: Sequence[int]) -> bool:
    return log_evidence(counts) >= log(1 / ALPHA)


def throws_wanted(throws: int, sides: int) -> tuple[int, float]:
    """About how many more would show the next finer bias: a face that comes up so many times as often as is fair."""

    def shows(more: int, bias: float) -> bool:
        hits = round((throws + more) * bias / sides)
        rest, odd = divmod(throws + more - hits, sides - 1)
        return is_dodgy([hits, *[rest + 1] * odd, *[rest] * (sides - 1 - odd)])

    bias = next((bias for bias in BIASES if not shows(0, bias)), 0)
    return (next(more for more in ROUND_NUMBERS if shows(more, bias)), bias) if bias else (0, 0)


@dataclass(frozen=True)
class Audit:
    counts: tuple[int, ...]
    faces: tuple[Text, ...]
    dodgy: bool
    band: tuple[int, int]
    verdict: Phrase

    @property
    def wanting(self) -> Text:
        """How many more throws it needs, if it has proved nothing."""
        more, bias = (0, 0) if self.dodgy else throws_wanted(sum(self.counts), len(self.counts))
        line = phrase("About {count} more throws would show a face that comes up {share} too often.")
        return line.filled(count=more, share=f"{bias - 1:.0%}") if more else ""


def audit(counts: Sequence[int], faces: Sequence[Text]) -> Audit:
    throws, sides = sum(counts), len(counts)
    dodgy = is_dodgy(counts)
    if dodgy:
        worst = max(range(sides), key=lambda face: abs(counts[face] - throws / sides))
        shares = {"face": faces[worst], "share": f"{counts[worst] / throws:.0%}", "fair": f"{1 / sides:.0%}"}
        verdict = (
            phrase("Dodgy: {face} comes up too often, {share} where {fair} is fair.", **shares)
            if counts[worst] > throws / sides
            else phrase("Dodgy: {face} comes up too seldom, {share} where {fair} is fair.", **shares)
        )
    elif throws:
        ranges = [chance_range(hits, throws, sides) for hits in counts]
        low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
        verdict = phrase(
            "Nothing proven. A face could still be {low} to {high}; {fair} is fair.",
            low=f"{low:.0%}",
            high=f"{high:.0%}",
            fair=f"{1 / sides:.0%}",
        )
    else:
        verdict = phrase("Nothing proven: no throws yet, so any bias could hide.")
    return Audit(tuple(counts), tuple(faces), dodgy, fair_band(throws, sides), verdict)
