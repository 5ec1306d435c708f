"""The second stage of Algorithm 1: the subset of the candidates with the least ``|S|``.

All that matters of a word is its coordinates c in the span of the target and the candidates, and
the squared length ``rest`` that lies outside it. If P projects a subset out of that span, and t is
the target's unit residual, the word's conditional cosine is ``t'c / sqrt(rest + c'Pc)``.

Write that as ``w t'c / sqrt(1 + x)``, with ``w = 1 / sqrt(rest)`` and ``x = w**2 c'Pc``. For every
subset but the empty one, x lies between 0 and some ``top``. There ``1 / sqrt(1 + x)`` is below its
chord ``1 - slope x`` by at most ``2 g = (1 - y)**2 (2 + y) / 2``, where y is the cube root of
``2 slope``, or anything less. So it is within g of ``1 - g - slope x``. With that line, the sum
over the words follows from moments that all subsets share, and Cauchy-Schwarz bounds its error.
That rules out nearly every subset, and only the others are summed word by word.

A subset is a bit mask, in which bit j says whether candidate j is given.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from orthosem.linalg import blocks, normalise, products
from orthosem.orthogonality import subset_kernels as kernels
from orthosem.orthogonality.nearest import Vocabulary
from orthosem.orthogonality.projection import CLOSE, VANISHING

_TIE = 1e-7  # scores that differ by less are equal, to rounding


def best_subset(scores: np.ndarray) -> int:
    """The subset with the least ``|S|``; among those equal to rounding, the smallest."""
    sizes = abs(scores)
    tied = np.flatnonzero(sizes <= np.nanmin(sizes) + _TIE)
    return int(tied[np.argmin(np.bitwise_count(tied))])


class Subsets:
    """S for one target, given any subset of its candidates. :func:`subsets` makes these.

    Words in the span take no part in the mean, and S is NaN if the target lies in the span or no
    word is left.
    """

    def __init__(
        self, words: Vocabulary, frame: np.ndarray, span: np.ndarray, c: np.ndarray, barred: list
    ) -> None:
        frame, self.c, self.bits = frame @ span.T, c, 1 << np.arange(len(frame) - 1)
        (self.axes, self.t), c[:, barred] = kernels.gram_schmidt(frame), 0
        rest, *self.moments = kernels.moments(c, frame[1:].astype(np.float32))
        close = np.flatnonzero(rest < CLOSE)
        c[:, close] = 0  # these need float64

        tested = np.count_nonzero(words.usable) - words.usable[barred].sum()
        self.counts = tested * self.t.any(axis=0).astype(float)
        self.sums = np.zeros(len(self.counts))
        for block in blocks(len(close), len(self.sums), 500_000):
            x = normalise(words.vectors[close[block]]) @ span.T
            squares = 1 - kernels.accumulate((x @ self.axes) ** 2)
            vanished = squares <= VANISHING**2
            squares[vanished] = np.inf
            self.sums += (x @ self.t / np.sqrt(squares)).sum(axis=0)
            self.counts -= vanished.sum(axis=0)
        self.counts[self.counts <= 0] = np.nan

    def scores(self, masks: np.ndarray) -> np.ndarray:
        """S for these subsets."""
        sums, members = self.sums[masks], masks[:, None] & self.bits
        starts = np.where(members, members.cumsum(axis=1), 0)  # the subsets that hold its axes
        order = np.lexsort(members.T[::-1])  # so that neighbours share their first axes
        for run in (order[block] for block in blocks(len(masks), 1, 32)):
            shared = np.array(sorted({0, *starts[run].ravel().tolist()}))
            vectors = np.vstack([self.axes.T[shared], self.t.T[masks[run]]], dtype=np.float32)
            sums[run] += kernels.cosine_sums(self.c, vectors, shared.searchsorted(starts[run]))
        return sums / self.counts[masks]

    def estimates(self) -> tuple[np.ndarray, np.ndarray]:
        """Every subset's ``|S|`` with the line in place of the root, and a bound on its error."""
        (linear, cubic, quadratic), t, axes = self.moments, self.t, self.axes.astype(np.float32)
        removed = np.einsum("jks,ks->js", cubic.astype(np.float32) @ axes, axes)
        line = (linear - np.trace(cubic))[:, None] + kernels.accumulate(removed)
        rough = abs(self.sums + (t * line).sum(axis=0)) / self.counts
        error = np.sqrt(abs((quadratic @ t * t).sum(axis=0))) / self.counts + 1e-5
        rough[0] = error[0] = 1  # the line says nothing of the empty subset
        return rough, error

    def least(self) -> tuple[int, float]:
        """The :func:`best_subset` and its S, without computing most of the others."""
        rough, error = self.estimates()
        scores, bar = np.full(len(rough), np.nan), np.nanmin(rough)
        while len(doubtful := np.flatnonzero(np.isnan(scores) & (rough - error <= bar))):
            scores[doubtful] = self.scores(doubtful)
            bar = np.nanmin(abs(scores))
        return (mask := best_subset(scores)), float(scores[mask])


def subsets(
    words: Vocabulary,
    targets: np.ndarray,
    candidates: Sequence[np.ndarray],
    excluded: Sequence[list[int]],
) -> Iterator[Subsets]:
    """The :class:`Subsets` of each target, which is valid until the next is asked for.

    Args:
        words: The test words.
        targets: Vectors, of shape ``(t, d)``.
        candidates: For each target, the rows of its candidates.
        excluded: For each target, the rows that take no part in S.
    """
    pairs = zip(targets, candidates, strict=True)
    frames = [normalise(np.vstack([target, words.vectors[rows]])) for target, rows in pairs]
    spans = [np.linalg.qr(frame.T).Q.T for frame in frames]
    for arguments in zip(frames, spans, products(spans, words.unit), excluded, strict=True):
        yield Subsets(words, *arguments)


def all_scores(words: Vocabulary, target: np.ndarray, rows: np.ndarray, barred: list) -> np.ndarray:
    """S for one target, given each subset of the candidates in ``rows``."""
    return next(subsets(words, target[None], [rows], [barred])).scores(np.arange(2 ** len(rows)))
