"""Analogies by the offsets of word vectors: the parallelogram, 3CosAdd, 3CosMul, the tempered rule.

A rule multiplies the distinct words of some questions by the whole vocabulary once, and returns a
:class:`Scorer`. Questions come in runs that share a and b, so what depends on those two alone is
kept for the next question.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from orthosem import checks
from orthosem.linalg import Mapped, RowMap, Whitening, blocks, lengths, normalise, spectrum

#: The moments of a vocabulary are shrunk as though it had this many more words, spread evenly over
#: all directions. So a handful of words is hardly centred.
PRIOR_WORDS = 1000

_FAR = 1e12  # typical distances; the square of much more would overflow float32


class Scorer(NamedTuple):
    """Ranks the vocabulary for a : b = c : ?, given the places of a, b and c among some words."""

    #: From (a, b, c), a new array with a key for every word. A higher key is a better answer.
    screen: Callable[[int, int, int], np.ndarray]
    #: From (a, b, c, rows), the exact keys of some words, and their scores.
    exact: Callable[[int, int, int, np.ndarray], tuple[np.ndarray, np.ndarray]]
    #: If the screen gives only upper bounds: from (a, b, c, row, bound), a lower bound.
    floor: Callable[[int, int, int, int, float], float] | None = None


def _rounding(dimensions: int) -> float:
    """A bound on the error of an inner product of unit vectors, and of a few sums, in float32."""
    return (dimensions + 16) * 2.0**-24


class Parallelogram:
    """The search for the word nearest to ``b - a + c``, once ``place`` has mapped every vector.

    The screen runs in float32, about the median word and in units of the median distance, so that
    neither the scale of the vectors nor an outlier costs it any digits.
    """

    def __init__(self, vectors: np.ndarray, usable: np.ndarray, place: RowMap) -> None:
        self.place, self.placed, rows = place, Mapped(vectors, place), np.flatnonzero(usable)
        sample = self.placed[rows[:: len(rows) // 200 + 1]]
        self.centre = np.median(sample, axis=0)
        self.scale = np.median(lengths(sample - self.centre)) or abs(self.centre).max() or 1
        self.points = Mapped(self.placed, self._standardise).array(np.float32)
        self.points[~usable] = 0
        self.squares = np.vecdot(self.points, self.points)

    def _standardise(self, points: np.ndarray) -> np.ndarray:
        return ((points - self.centre) / self.scale).clip(-_FAR, _FAR)

    def scorer(self, vectors: np.ndarray, cosine: bool = False) -> Scorer:
        """Score by minus the squared distance, or for unit vectors by the cosine, as 3CosAdd."""
        placed, error = self.place(vectors), 2 * _rounding(self.points.shape[1])
        given = self._standardise(placed)
        products, sizes = (2 * given).astype(np.float32) @ self.points.T, lengths(given).tolist()
        squares = (1 - error) * self.squares
        from_ab = lru_cache(1)(lambda a, b: products[b] - products[a] - squares)

        def floor(a: int, b: int, c: int, row: int, bound: float) -> float:
            size = self.squares.item(row) + (sizes[a] + sizes[b] + sizes[c]) ** 2
            return bound - 2 * error * size if size < (_FAR / 2) ** 2 else -np.inf

        def exact(a: int, b: int, c: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            aim = placed[b] - placed[a] + placed[c]
            parts = blocks(len(rows), len(aim))
            gaps = np.concatenate([lengths(self.placed[rows[part]] - aim) for part in parts])
            if cosine:
                return -gaps, (1 + aim @ aim - gaps**2) / (2 * lengths(aim) or np.inf)
            with np.errstate(over="ignore"):  # the keys stay in order even if the squares cannot
                return -gaps, -(gaps**2)

        return Scorer(lambda a, b, c: from_ab(a, b) + products[c], exact, floor)


def cos_mul(words: np.ndarray, unit: np.ndarray, vectors: np.ndarray) -> Scorer:
    """``s(b) s(c) / (s(a) + 1e-6)``, where ``s`` is the cosine, moved to lie between 0 and 1.

    ``words`` is the vocabulary, and ``unit`` the same at length one.
    """
    given, error = normalise(vectors), _rounding(unit.shape[1])
    high = (given / 2).astype(np.float32) @ unit.T
    high += 0.5 + error
    ratio = lru_cache(1)(lambda a, b: high[b] / ((high[a] - 2 * error).clip(0) + 1e-6))

    def floor(a: int, b: int, c: int, row: int, _: float) -> float:
        low_b, low_c = high.item(b, row) - 2 * error, high.item(c, row) - 2 * error
        return low_b * low_c / (high.item(a, row) + 1e-6) if low_c > 0 else 0

    def exact(a: int, b: int, c: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        def far(word: int, units: np.ndarray) -> np.ndarray:  # 1 - s, with all of its digits
            return (lengths(units - given[word]) ** 2 / 4).clip(max=1)

        parts = (normalise(words[rows[part]]) for part in blocks(len(rows), unit.shape[1]))
        x, y, z = np.hstack([[far(word, units) for word in (a, b, c)] for units in parts])
        keys = (x / (1 + 1e-6) - y - z + y * z) / (1 - x + 1e-6)
        return keys, keys + 1 / (1 + 1e-6)

    return Scorer(lambda a, b, c: ratio(a, b) * high[c], exact, floor)


@dataclass(frozen=True)
class Tempered:
    """The settings of the tempered rule. The defaults are those that Chapter 7 tests.

    Cosines are taken after centring the unit vectors and whitening them in part; a family's vectors
    are first :meth:`~orthosem.SoftmaxFamily.balanced`. The score of d is
    ``L(cos(d, c)) + weight_b L(cos(d, b)) - weight_a cos(d, a) - hubness h(d) - frequency g**2``.
    ``L`` is the alpha-logarithm of :meth:`damp`, ``h(d)`` is the root mean square cosine of d with
    the vocabulary, and ``g`` is ``log(count(a) count(d) / (count(b) count(c))) - shift``, or zero
    if the counts are not known.
    """

    #: The metric is the covariance of the unit vectors to the power ``-power``.
    power: float = 0.2
    #: How fast a greater cosine stops counting for more; at 1 it never does.
    alpha: float = 1.3
    #: The weight of b against that of c.
    weight_b: float = 0.6
    #: The weight of a against that of c.
    weight_a: float = 0.6
    #: The penalty for being near to everything.
    hubness: float = 1.0
    #: The penalty for being too rare or too common to complete the analogy.
    frequency: float = 0.01
    #: How far, in the logarithm of the count, that penalty leans towards common words.
    shift: float = 1.0

    def __post_init__(self) -> None:
        limits = {"power": (-2.5, 2.5), "alpha": (-1.5, 3.5)}
        for name in (field.name for field in fields(self)):
            value = checks.between(name, getattr(self, name), *limits.get(name, (-99, 99)))
            object.__setattr__(self, name, value)  # NumPy's float64 would widen every table

    def damp(self, cosines: np.ndarray, temperature: float) -> np.ndarray:
        """The alpha-logarithm of ``exp(x / temperature)``, times the temperature.

        That is ``(1 - exp(-k x)) / k``, with ``k = (alpha - 1) / (2 temperature)``. Here x is the
        cosine less one half.

        Example:
            >>> Tempered(alpha=1.4).damp(np.array([0, 0.5, 1]), 0.1).round(2).tolist()
            [-0.86, 0.0, 0.32]
        """
        damped, k = cosines - 0.5, (self.alpha - 1) / (2 * temperature)
        if k:
            damped *= -k
            np.expm1(damped, out=damped)
            damped *= -1 / k
        return damped


class TemperedSpace:
    """A vocabulary's directions after ``place``, centred, and with the dominant axes shortened."""

    def __init__(
        self, vectors: np.ndarray, usable: np.ndarray, place: RowMap, power: float
    ) -> None:
        # Offsets from one word keep their digits in float32, however alike the directions are.
        first = normalise(place(vectors[usable.argmax()]))
        self._offsets = lambda x: normalise(place(x)) - first
        offsets = Mapped(vectors, self._offsets).array(np.float32)
        size, dimensions, found = usable.sum(), len(first), spectrum(offsets, usable)
        prior, spread = PRIOR_WORDS / (size + PRIOR_WORDS), found.variances.sum()
        left = PRIOR_WORDS * spread / (size + PRIOR_WORDS * spread)  # the share of the mean
        found = found._replace(mean=found.mean - left * (first + found.mean))
        whitening = Whitening(found, power, prior * spread / dimensions)
        self._whiten = lambda x: normalise(whitening(x), np.float32)
        #: One unit row a word.
        self.unit = unit = Mapped(offsets, self._whiten).array(np.float32, out=offsets)
        unit[~usable] = 0
        moment = [unit.T, unit] if len(unit) < dimensions else [unit.T @ unit]
        parts = (unit[block] for block in blocks(*unit.shape))
        squares = np.concatenate([np.vecdot(np.linalg.multi_dot([x, *moment]), x) for x in parts])
        #: Each word's root mean square cosine with the vocabulary.
        self.hubs = np.sqrt(squares / float(size + PRIOR_WORDS) + float(prior / dimensions))
        #: The size of a typical cosine, but at least 0.025, which keeps every exponential finite.
        self.temperature = max(float(self.hubs[usable].mean()), 0.025)

    def scorer(self, vectors: np.ndarray, rule: Tempered, logs: np.ndarray, rows: list) -> Scorer:
        """``logs`` holds each word's log count, and ``rows`` the row of each vector, or None."""
        cosines, hubs = self._whiten(self._offsets(vectors)) @ self.unit.T, rule.hubness * self.hubs
        damp, counted = partial(rule.damp, temperature=self.temperature), logs.any()
        known = [logs.item(row) if counted and row is not None else None for row in rows]

        # The square of the gap in frequency is expanded, and each term joins the words it needs.
        @lru_cache(1)
        def from_ab(a: int, b: int, counts_c: bool) -> tuple[np.ndarray, float, float]:
            log_a, log_b, weight, step = known[a], known[b], 0.0, 0.0
            if counts_c and log_a is not None and log_b is not None:
                weight, step = rule.frequency, log_b - log_a + rule.shift
            near = rule.weight_b * damp(cosines[b]) - rule.weight_a * cosines[a]
            return near + 2 * weight * step * logs, weight, step

        @lru_cache(128)
        def from_c(c: int, weight: float) -> np.ndarray:
            return damp(cosines[c]) - hubs - weight * (logs - (known[c] or 0)) ** 2

        def screen(a: int, b: int, c: int) -> np.ndarray:
            near, weight, _ = from_ab(a, b, known[c] is not None)
            return near + from_c(c, weight)

        def exact(a: int, b: int, c: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            keys, (_, weight, step) = screen(a, b, c)[rows], from_ab(a, b, known[c] is not None)
            return keys, keys - weight * step * (2 * (known[c] or 0) + step)

        return Scorer(screen, exact)
