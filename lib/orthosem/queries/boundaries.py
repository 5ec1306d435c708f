"""Algorithm 1 of Jiang, Aragam and Veitch: a generalised Markov boundary for a word."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import InitVar, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, Target
from orthosem.queries import results
from orthosem.queries.batches import in_batches
from orthosem.queries.neighbours import random_spans
from orthosem.queries.targets import Exclude, Targets

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

#: The most candidates whose subsets are searched. Each one more doubles the time.
MAX_CANDIDATES = 16


@dataclass(frozen=True)
class Boundary:
    """What Algorithm 1 found for one target."""

    #: The target, as it was asked for.
    target: str
    #: The subset of the candidates with the least ``|S|``, in the candidates' order.
    words: list[str]
    #: The signed S of ``words``.
    score: float = field(compare=False)
    #: The K words that the random subspaces chose, best first.
    candidates: list[str]
    #: The words that could not answer and took no part in S, the target among them.
    excluded: list[str]
    #: Each candidate's mean cosine with the target, given the random subspaces.
    cosines: list[float] = field(compare=False, repr=False)
    # No field, since asdict, and so pandas, would copy the vocabulary that it refers to.
    _score_all: InitVar[Callable[[], np.ndarray] | None] = None

    def __post_init__(self, _score_all: Callable[[], np.ndarray] | None) -> None:
        vars(self)["_score_all"] = _score_all

    @cached_property
    def scores(self) -> np.ndarray:
        """S for each of the ``2**K`` subsets; bit j of the index says if candidate j is in it."""
        return vars(self)["_score_all"]()

    def __repr__(self) -> str:
        return f"Boundary({self.target!r}, words={self.words}, score={self.score:z.4f})"

    def to_frame(self) -> DataFrame:
        """One row a candidate, with its mean cosine and whether it is in the boundary."""
        chosen = [word in self.words for word in self.candidates]
        rows = zip(self.candidates, self.cosines, chosen, strict=True)
        return results.frame(rows, "candidate", "mean cosine", "in the boundary")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the candidates' mean cosines, with the boundary in colour."""
        colours = [results.POSITIVE if w in self.words else results.MUTED for w in self.candidates]
        label, title = "mean cosine (blue: the boundary)", f"{self.target}: S = {self.score:z.4f}"
        return results.bars(ax, self.candidates, self.cosines, label, title, colours)

    def _repr_html_(self) -> str:
        return results.html(self.to_frame(), f"{self.target}: S = {self.score:z.4f}")


class Boundaries(list[Boundary]):
    """What Algorithm 1 found for each of several targets."""

    def to_frame(self) -> DataFrame:
        """One row a target."""
        rows = ((b.target, b.words, b.score, b.candidates) for b in self)
        return results.frame(rows, "target", "words", "score", "candidates")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a histogram of the scores."""
        return results.histogram(ax, [b.score for b in self], "S of the boundary")

    def _repr_html_(self) -> str:
        return results.html(self.to_frame().drop(columns="candidates"))


def check_candidates(k: int | None) -> None:
    """Refuse a number of candidates that is past the limit."""
    if k is not None:
        checks.whole("k", k, 1, MAX_CANDIDATES, "all 2**k subsets are searched")


def markov_boundaries(
    emb: Embeddings,
    targets: Iterable[Target],
    k: int | None = None,
    n_r: int = 10,
    d_r: int | None = None,
    seed: int = 0,
    exclude: Exclude = "variants",
) -> Boundaries:
    """:func:`~orthosem.markov_boundary` for each target: the same answers, sooner."""
    check_candidates(k)
    spans = random_spans(emb, n_r, d_r, seed)

    def answer(batch: Targets) -> list[Boundary]:
        from orthosem.orthogonality.subsets import all_scores, subsets  # Numba loads slowly

        rankings = spans.nearest(batch.vectors, k or 10, batch.excluded)
        for name, (rows, _) in zip(batch.names, rankings, strict=True):
            if len(rows) < (k or 1):
                raise ValueError(
                    f"k is {k or 10}, but only {len(rows)} words may answer for {name!r}"
                )
        searches = subsets(spans.words, batch.vectors, [r for r, _ in rankings], batch.excluded)
        found = []
        for i, (mask, score) in enumerate(search.least() for search in searches):
            (rows, cosines), vector, barred = rankings[i], batch.vectors[i], batch.excluded[i]
            candidates = [emb.words[row] for row in rows]
            boundary = Boundary(
                target=batch.names[i],
                words=[word for j, word in enumerate(candidates) if mask >> j & 1],
                score=score,
                candidates=candidates,
                excluded=[emb.words[row] for row in barred],
                cosines=cosines.tolist(),
                _score_all=partial(all_scores, spans.words, vector, rows, barred),
            )
            found.append(boundary)
        return found

    return Boundaries(in_batches(answer, emb, targets, exclude, "Boundaries"))


def markov_boundary(
    emb: Embeddings,
    target: Target,
    k: int | None = None,
    n_r: int = 10,
    d_r: int | None = None,
    seed: int = 0,
    exclude: Exclude = "variants",
) -> Boundary:
    """Find a few words given which the target is, on average, orthogonal to all the others.

    Random subspaces choose ``k`` candidates. Of their ``2**k`` subsets M, the answer
    minimises ``|S|``, where S is the mean cosine, given M, of the target with every word that is
    neither excluded nor in the span of M.

    Args:
        emb: The vocabulary.
        target: A word, a vector, or any text if ``emb`` has an encoder.
        k: The number of candidates, at most 16. By default 10, or all the words if there are fewer.
        n_r: The number of random subspaces, at most 1,000.
        d_r: The number of random words that span each. By default 50, but at most half the
            dimension and half the vocabulary.
        seed: Fixes the subspaces, and with them the answer.
        exclude: Which words may not answer: ``"variants"`` (the target's spellings and
            inflections), ``"paper"`` (the paper's filter, which needs WordNet), ``"self"`` or a
            list of words.

    Returns:
        A :class:`~orthosem.Boundary`.

    Example:
        >>> emb = Embeddings(["v", "up", "a", "b"], [[2, 1, 0], [1, 0, 0], [2, 0, 1], [2, 0, -1]])
        >>> markov_boundary(emb, "v")
        Boundary('v', words=['up'], score=0.0000)
    """
    return markov_boundaries(emb, [target], k, n_r, d_r, seed, exclude)[0]
