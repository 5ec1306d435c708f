"""The words nearest to a target once a span, or each of several spans, is projected out."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from orthosem.linalg import best, blocks, normalise, products
from orthosem.orthogonality.projection import basis, reject, stretches

Ranking = tuple[np.ndarray, np.ndarray]  # rows of the vocabulary and their scores, best first


class Vocabulary(NamedTuple):
    """The rows that may answer, in the three forms that a search needs."""

    vectors: np.ndarray
    #: The same at length one, in float32.
    unit: np.ndarray
    #: Whether each row has a direction.
    usable: np.ndarray


class Subspace(NamedTuple):
    """An orthonormal basis, and ``1 / |residual|`` of each word; zero where there is none."""

    basis: np.ndarray
    stretches: np.ndarray


def subspaces(words: Vocabulary, bases: Sequence[np.ndarray]) -> list[Subspace]:
    """The subspaces that have these orthonormal bases."""
    pairs = zip(bases, products(bases, words.unit), strict=True)
    return [Subspace(b, stretches(words.vectors, b, along) * words.usable) for b, along in pairs]


def nearest(
    words: Vocabulary, spans: list[Subspace], targets: np.ndarray, k: int, excluded: Sequence[list]
) -> Iterator[Ranking]:
    """The best ``k`` words for each target, or all that have a score; ties go to the first.

    A word's score is the mean over the subspaces of its residual's cosine with the target's,
    ``mean(stretch_i * <r_i, u>)``, where ``r_i`` is the target's unit residual. A subspace that
    holds the word adds nothing. Replacing each stretch by the word's mean stretch costs a single
    product, and Cauchy-Schwarz bounds the error; only words within the bound of the best ``k``
    are then scored in full.
    """
    stretch = np.array([span.stretches for span in spans])
    mean, spread, kth = stretch.mean(axis=0), stretch.std(axis=0), max(len(words.unit) - k, 0)
    scoreless, rounding = np.flatnonzero(mean == 0), 1e-5 * mean
    for run in blocks(len(targets), len(spans) * targets.shape[1], 3_000_000):
        residuals = np.stack([normalise(reject(targets[run], s.basis)) for s in spans], axis=1)
        centres = residuals.mean(axis=1, keepdims=True)
        offsets = residuals - centres
        scatter = np.linalg.eigvalsh(offsets @ offsets.mT)[:, -1] / len(spans)
        for i, [rough] in enumerate(products(list(centres), words.unit)):
            rough *= mean
            rough[scoreless] = rough[excluded[run.start + i]] = -np.inf
            error = float(np.sqrt(abs(scatter[i]))) * spread + rounding
            rows = np.flatnonzero(rough + error > np.partition(rough - error, kth)[kth])
            dots = normalise(words.vectors[rows]) @ residuals[i].T
            scores = (dots * stretch[:, rows].T).mean(axis=1)
            order = best(scores.round(12), k)  # so that equal vectors tie wherever they stand
            yield rows[order], scores[order].clip(-1, 1)


class RandomSpans:
    """The first stage of Algorithm 1: ``n_r`` subspaces, each spanned by ``d_r`` random words.

    The seed fixes an endless sequence of subspaces, and a target takes the first ``n_r`` that do
    not hold it. So targets share almost all the work, and none depends on the others.
    """

    def __init__(self, words: Vocabulary, n_r: int, d_r: int, seed: int) -> None:
        self.words, self.n_r, self.d_r, self.seed = words, n_r, d_r, seed
        self._drawn = dict(enumerate(subspaces(words, [*map(self._draw, range(n_r))])))

    def _draw(self, i: int) -> np.ndarray:
        rng, rows = np.random.default_rng([self.seed, i]), np.flatnonzero(self.words.usable)
        return basis(self.words.vectors[rng.choice(rows, self.d_r, replace=False)])

    def _avoiding(self, target: np.ndarray) -> Iterator[Subspace]:
        for i in range(4 * self.n_r + 40):
            if i not in self._drawn:
                [self._drawn[i]] = subspaces(self.words, [self._draw(i)])
            if reject(target, self._drawn[i].basis).any():
                yield self._drawn[i]
        raise ValueError(f"{self.d_r} random words nearly always span the target; lower d_r")

    def nearest(self, targets: np.ndarray, k: int, excluded: Sequence[list[int]]) -> list[Ranking]:
        """The ``k`` words whose residuals are on average nearest to each target's."""
        first = [self._drawn[i] for i in range(self.n_r)]
        rankings = list(nearest(self.words, first, targets, k, excluded))
        outside = [reject(targets, span.basis).any(axis=1) for span in first]
        for i in np.flatnonzero(~np.all(outside, axis=0)).tolist():
            spans = list(islice(self._avoiding(targets[i]), self.n_r))
            [rankings[i]] = nearest(self.words, spans, targets[i, None], k, [excluded[i]])
        return rankings
