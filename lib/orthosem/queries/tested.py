"""A word's Markov boundary by grow-shrink, with a test of whether any other word is needed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, Target, check_embeddings
from orthosem.linalg import Mapped, Whitening, best, normalise, spectrum
from orthosem.orthogonality.stepwise import select, thresholds
from orthosem.queries import results
from orthosem.queries.batches import in_batches
from orthosem.queries.targets import VECTOR, Exclude, Targets

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

#: The most words in a boundary. The search also stops at half the dimensions or half the words.
MAX_WORDS = 100
#: Whitening in full takes more than this many words for each dimension that they span.
WORDS_A_DIMENSION = 2


@dataclass(frozen=True)
class TestedBoundary:
    """What grow-shrink found for one target."""

    __test__ = False  # for pytest, in a user's test that imports this name

    #: The target, as it was asked for.
    target: str
    #: The boundary, strongest tie first.
    words: list[str]
    #: Each word's signed cosine with the target, given the other words.
    partials: list[float] = field(compare=False)
    #: The size of conditional cosine that one more word would have had to pass.
    threshold: float
    #: The size of the largest conditional cosine outside the boundary.
    largest_outside: float = field(compare=False)
    #: The words that could not answer, the target among them.
    excluded: list[str]
    #: False if the words were too few to whiten in full. The test is then approximate.
    whitened: bool

    @property
    def complete(self) -> bool:
        """False if the search stopped at its limit, with a word outside that still passes."""
        return self.largest_outside <= self.threshold

    @property
    def caveats(self) -> list[str]:
        """What a reader should know, if the search was cut short or the whitening was partial."""
        stopped = [f"stopped at the limit of {len(self.words)} words"] * (not self.complete)
        return stopped + ["too few words to whiten in full"] * (not self.whitened)

    def __repr__(self) -> str:
        parts = [f"{self.target!r}, words={self.words}, threshold={self.threshold:.3f}"]
        return f"TestedBoundary({'; '.join(parts + self.caveats)})"

    def to_frame(self) -> DataFrame:
        """One row a word, with its partial cosine."""
        return results.frame(zip(self.words, self.partials, strict=True), "word", "partial")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the partial cosines, over the band that chance stays within."""
        label, title = "cosine given the other words", "; ".join([self.target, *self.caveats])
        ax = results.bars(ax, self.words, self.partials, f"{label} (grey: chance)", title)
        ax.axvspan(-self.threshold, self.threshold, color=results.MUTED, alpha=0.35, lw=0, zorder=0)
        return ax

    def _repr_html_(self) -> str:
        test = f"threshold {self.threshold:.3f}, largest outside {self.largest_outside:.3f}"
        return results.html(self.to_frame(), "; ".join([f"{self.target}: {test}", *self.caveats]))


class TestedBoundaries(list[TestedBoundary]):
    """What grow-shrink found for each of several targets."""

    __test__ = False

    def to_frame(self) -> DataFrame:
        """One row a target."""
        names = ["target", "words", "partials", "threshold", "largest_outside"]
        names += ["complete", "whitened"]
        return results.frame(([getattr(b, name) for name in names] for b in self), *names)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a histogram of the boundaries' sizes."""
        sizes = [len(b.words) for b in self]
        edges = np.arange(max(sizes, default=0) + 2) - 0.5
        return results.histogram(ax, sizes, "words in the boundary", edges)

    def _repr_html_(self) -> str:
        caveats = dict.fromkeys(caveat for b in self for caveat in b.caveats)
        return results.html(self.to_frame()[["target", "words"]], "; ".join(caveats))


class WhitenedSpace:
    """A vocabulary, centred and whitened, in which the Beta law says what chance does.

    Whitening in full would leave ``d + 1`` words all equally far apart. So a vocabulary with too
    few words gets a ridge as large as its mean variance, and counts as having the dimensions in
    which unrelated words would have the mean squared cosine that these have.
    """

    def __init__(self, emb: Embeddings) -> None:
        self.words = int(emb.usable.sum())
        if self.words < 2:
            raise ValueError("a boundary needs at least two words with a direction")
        components = spectrum(emb.vectors, emb.usable)
        variances = components.variances
        self.full = self.words > WORDS_A_DIMENSION * len(variances)
        #: The number of samples that the test may count on.
        self.dimensions, ridge = float(len(variances)), 0.0
        if not self.full:
            ridge = variances.mean()
            shares = normalise(variances / (variances + ridge))
            mean_square = shares.sum() ** -2 - 1 / self.words
            self.dimensions = min(1 / mean_square, emb.vectors.shape[1])
        self.whitening = Whitening(components, ridge=ridge)
        #: One whitened unit vector a word, in float32; zero for a word without a direction.
        self.unit = Mapped(emb.vectors, self.place).array(np.float32)
        self.unit[~emb.usable] = 0
        #: The most words in a boundary.
        self.most = int(min(MAX_WORDS, self.dimensions // 2, (self.words - 1) // 2))

    def place(self, vector: np.ndarray, is_text: bool = True) -> np.ndarray:
        """A target's whitened unit vector.

        A text holds the mean once. A bare vector may hold any multiple of it (a difference holds
        none, and a sum two), so that multiple is estimated and taken away.
        """
        offset = self.whitening(vector)
        if not is_text:
            mean = -self.whitening(0 * vector)
            offset += mean
            offset -= (offset @ mean) / (1 + mean @ mean) * mean
        return normalise(offset)


def grow_shrink_many(
    emb: Embeddings, targets: Iterable[Target], level: float = 0.05, exclude: Exclude = "variants"
) -> TestedBoundaries:
    """:func:`~orthosem.grow_shrink` for each target: the same answers, sooner."""
    check_embeddings(emb)
    level, space = checks.between("level", level, 0, 1), emb.derived(WhitenedSpace)
    bars = thresholds(space.dimensions, space.words, level, space.most)

    def answer(batch: Targets) -> list[TestedBoundary]:
        is_text = [name is not VECTOR for name in batch.names]
        vectors = np.array(list(map(space.place, batch.vectors, is_text)))
        found = []
        for i, (rows, partials, outside) in enumerate(
            select(space.unit, vectors, batch.excluded, bars)
        ):
            order = best(abs(partials).round(12), len(rows))
            boundary = TestedBoundary(
                target=batch.names[i],
                words=[emb.words[rows[j]] for j in order],
                partials=partials[order].tolist(),
                threshold=float(bars[len(rows)]),
                largest_outside=outside,
                excluded=[emb.words[row] for row in batch.excluded[i]],
                whitened=space.full,
            )
            found.append(boundary)
        return found

    return TestedBoundaries(in_batches(answer, emb, targets, exclude, "Boundaries"))


def grow_shrink(
    emb: Embeddings, target: Target, level: float = 0.05, exclude: Exclude = "variants"
) -> TestedBoundary:
    """Find words given which no other word is nearer to the target than chance would allow.

    The vectors are centred and whitened, so no shift or invertible linear map of them changes the
    answer, if there are more than twice as many words as dimensions. Nothing is random.

    Args:
        emb: The vocabulary.
        target: A word, a vector, or any text if ``emb`` has an encoder.
        level: The most often that a target which is unrelated to every word gets any answer.
        exclude: Which words may not answer: ``"variants"``, ``"paper"``, ``"self"`` or a list.

    Returns:
        A :class:`~orthosem.TestedBoundary`.

    Example:
        >>> vectors = np.random.default_rng(0).standard_normal((500, 50))
        >>> vectors[0] += 3 * vectors[1] - 2 * vectors[2]
        >>> grow_shrink(Embeddings([f"w{i}" for i in range(500)], vectors), "w0").words
        ['w1', 'w2']
    """
    return grow_shrink_many(emb, [target], level, exclude)[0]
