"""Controls: what the mean and the covariance of a vocabulary's unit vectors can do alone."""

from collections.abc import Sequence

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings
from orthosem.linalg import Mapped, RowMap, Spectrum, Whitening, normalise, spectrum
from orthosem.queries.boundaries import Boundary
from orthosem.queries.neighbours import neighbour_lists
from orthosem.queries.tested import TestedBoundary

Found = Boundary | TestedBoundary


def excluded_rows(emb: Embeddings, boundary: Found) -> list[int]:
    """The rows of the words that the boundary could not use."""
    return [row for word in boundary.excluded if (row := emb.find(word)) is not None]


def _spectrum(emb: Embeddings) -> Spectrum:
    if emb.usable.sum() < 2:
        raise ValueError("a covariance needs at least two words with a direction")
    return spectrum(emb.unit, emb.usable)


def _mapped(emb: Embeddings, move: RowMap) -> Embeddings:
    vectors, encoder = Mapped(emb.unit, move).array(np.float32), emb.encoder
    vectors[~emb.usable] = 0
    vectors.flags.writeable = False
    moved = None if encoder is None else lambda texts: move(normalise(encoder(texts)))
    return Embeddings(emb.words, vectors, encoder=moved, counts=emb.counts, tags=emb.tags)


def centred(emb: Embeddings) -> Embeddings:
    """The unit vectors less their mean. A text encoded on the spot is moved in the same way."""
    mean = emb.unit.mean(axis=0, dtype=float, where=emb.usable[:, None])
    return _mapped(emb, lambda unit: unit - mean)


def whitened(emb: Embeddings) -> Embeddings:
    """The centred vectors, stretched so that their variance is one in every direction.

    This needs many more words than dimensions: it leaves ``d + 1`` words all equally far apart.
    """
    return _mapped(emb, Whitening(emb.derived(_spectrum)))


def gaussian_cloud(emb: Embeddings, seed: int = 0) -> Embeddings:
    """As many Gaussian points as there are words, with the unit vectors' mean and covariance.

    The points (``point 0``, ``point 1``, ...) have the shape of the vocabulary and no meaning.
    """
    rng, shape = np.random.default_rng(checks.whole("seed", seed)), emb.derived(_spectrum)
    points = rng.standard_normal((int(emb.usable.sum()), len(shape.mean)), np.float32)
    colour = Whitening(shape, power=-1)
    Mapped(points, lambda x: shape.mean + colour(shape.mean + x)).array(np.float32, out=points)
    points.flags.writeable = False
    return Embeddings([f"point {i}" for i in range(len(points))], points)


def nearest_words(space: Embeddings, boundaries: Sequence[Found], k: int = 10) -> list[list[str]]:
    """Each target's ``k`` nearest words in ``space``, among those that its boundary could use."""
    enough = k + max((len(b.excluded) for b in boundaries), default=0)
    rankings = neighbour_lists(space, [b.target for b in boundaries], enough, exclude="self")
    return [
        [word for word, _ in ranking if word not in b.excluded][:k]
        for b, ranking in zip(boundaries, rankings, strict=True)
    ]


def random_test_words(
    emb: Embeddings, boundary: Found, count: int, draws: int = 1, seed: int = 0
) -> list[list[str]]:
    """Draws of ``count`` distinct words that the boundary could have used, or of all there are."""
    rng = np.random.default_rng([checks.whole("seed", seed), *boundary.target.encode()])
    allowed = emb.usable.copy()
    allowed[excluded_rows(emb, boundary)] = False
    rows = np.flatnonzero(allowed)
    picks = (rng.choice(rows, min(count, len(rows)), replace=False) for _ in range(draws))
    return [[emb.words[row] for row in pick] for pick in picks]
