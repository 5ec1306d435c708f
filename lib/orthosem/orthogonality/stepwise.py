"""Grow-shrink: a Markov boundary that passes a test, with the dimensions as the samples.

Given r words in d dimensions, the squared cosine of two unrelated vectors has the law
Beta(1/2, (d - r - 1) / 2). A word joins the boundary while its conditional cosine with the target
is too large for that law, and a member leaves once its cosine, given the others, no longer is.
"""

from collections.abc import Generator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import betainccinv

from orthosem.linalg import normalise
from orthosem.orthogonality.projection import CLOSE, VANISHING


class Selection(NamedTuple):
    """Where the search for one target ended."""

    #: The members, in the order in which they joined.
    rows: list[int]
    #: Each member's cosine with the target, given the other members.
    partials: np.ndarray
    #: The size of the largest cosine outside, given all the members.
    outside: float


_Search = Generator[np.ndarray, np.ndarray, Selection]


def thresholds(dimensions: float, tests: int, level: float, most: int) -> np.ndarray:
    """The cosine that any of ``tests`` unrelated words passes with probability ``level`` at most.

    There is one for each number of given words, from 0 to ``most``.

    Example:
        >>> thresholds(3, tests=1, level=0.25, most=0).round(9).tolist()  # Archimedes: uniform
        [0.75]
    """
    freedom = (dimensions - np.arange(most + 1) - 1).clip(1e-9)
    return np.sqrt(betainccinv(0.5, freedom / 2, level / tests))


def _search(unit: np.ndarray, target: np.ndarray, excluded: list[int], bars: np.ndarray) -> _Search:
    """The search for one target. It yields a direction and is sent its products with ``unit``.

    Those products keep every word's conditional cosine up to date, in float32. They only screen:
    each decision is taken in float64, so it does not depend on the other targets of a batch.
    """
    dots = (yield target).copy()  # of each word with the target's residual
    squares = np.ones(len(unit), np.float32)  # of each word's residual
    squares[excluded] = np.inf
    rows: list[int] = []
    patience = 10 * len(bars)  # for joins, lest rounding should let a word come and go for ever
    while True:
        members = unit[rows].astype(float)
        duals = np.linalg.inv(members @ members.T) @ members  # each is orthogonal to the others
        weights = duals @ target
        left = target - weights @ members
        spare = max(left @ left, 1e-30)
        partials = weights / np.sqrt(weights**2 + spare * np.vecdot(duals, duals))
        if rows and abs(partials[weakest := abs(partials).argmin()]) <= bars[len(rows) - 1]:
            direction, sign = normalise(duals[weakest]), 1
            del rows[weakest]
        else:
            rough = np.square(dots)
            rough /= squares.clip(CLOSE, np.inf)
            near = np.flatnonzero((rough > 0.999 * rough.max()) | (squares < CLOSE))
            words = unit[near].astype(float)
            residuals = words - (words @ duals.T) @ members
            sizes = np.vecdot(residuals, residuals)
            sizes[(sizes <= VANISHING**2) | (spare <= VANISHING**2)] = np.inf
            cosines = (abs(residuals @ left) / np.sqrt(sizes * spare)).round(12)
            largest = float(cosines.max(initial=0))
            if largest <= bars[len(rows)] or len(rows) == len(bars) - 1 or not patience:
                return Selection(rows, partials, largest)
            direction, sign = normalise(residuals[cosines.argmax()]), -1
            rows.append(int(near[cosines.argmax()]))
            patience -= 1
        along = yield direction
        dots += np.float32(sign * (direction @ target)) * along
        squares += sign * np.square(along, out=along)


def select(
    unit: np.ndarray, targets: np.ndarray, excluded: Sequence[list[int]], bars: np.ndarray
) -> list[Selection]:
    """Run grow-shrink for each target. The searches share their passes over the vocabulary.

    Args:
        unit: The vocabulary at length one, in float32; a zero row never answers.
        targets: Unit vectors, of shape ``(t, d)``.
        excluded: For each target, the rows that may not answer.
        bars: From :func:`thresholds`. A search stops at ``len(bars) - 1`` members.

    Example:
        >>> unit, target = np.eye(3, dtype=np.float32), np.array([[0.6, 0, 0.8]])
        >>> select(unit, target, [[]], np.array([0.7, 0.7, 0.7]))[0].rows
        [2, 0]
    """
    searches = (
        _search(unit, target, rows, bars) for target, rows in zip(targets, excluded, strict=True)
    )
    waiting, room = enumerate(searches), min(max(24_000_000 // len(unit), 1), 192, len(targets))
    memory = np.empty((room, len(unit)), np.float32)
    live: list[tuple[int, _Search, np.ndarray]] = []
    found = {}
    while live := live + [(i, s, next(s)) for i, s in islice(waiting, room - len(live))]:
        directions = np.array([direction for *_, direction in live], np.float32)
        products = np.matmul(directions, unit.T, out=memory[: len(live)])
        going, live = live, []
        for (i, search, _), along in zip(going, products, strict=True):
            try:
                live.append((i, search, search.send(along)))
            except StopIteration as end:
                found[i] = end.value
    return [found[i] for i in range(len(targets))]
