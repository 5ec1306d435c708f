"""Projection onto a span, and the cosines of what it leaves. Vectors are rows."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from orthosem.linalg import lengths, normalise, products

#: A residual shorter than this share of its vector has vanished, as if it were in the span. Model
#: outputs carry float32 noise of up to about 1e-6, whose direction would give any cosine at all.
VANISHING = 1e-5

#: A unit vector whose squared residual is below this is too close to the span for float32.
CLOSE = 1e-2


def basis(given: ArrayLike) -> np.ndarray:
    """Orthonormal rows that span the rows of ``given``, which may be dependent or zero.

    Example:
        >>> basis([[1, 0, 0], [2, 0, 0], [0, 1e-9, 0]]).shape
        (2, 3)
    """
    rows = np.atleast_2d(np.asarray(given, dtype=float))
    if not np.isfinite(rows).all():
        raise ValueError("given must hold finite numbers")
    _, strengths, directions = np.linalg.svd(normalise(rows), full_matrices=False)
    return directions[strengths > VANISHING]


def reject(vectors: np.ndarray, orthonormal: np.ndarray) -> np.ndarray:
    """:func:`residual` for a span whose :func:`basis` is already known."""
    left = vectors - (vectors @ orthonormal.T) @ orthonormal
    left[lengths(left) <= VANISHING * lengths(vectors)] = 0
    return left


def residual(vectors: ArrayLike, given: ArrayLike = ()) -> np.ndarray:
    """What is left of each vector once its projection on the span of ``given`` is taken away.

    Args:
        vectors: Shape ``(d,)`` or ``(n, d)``.
        given: Shape ``(m, d)``, or one vector; may be empty or dependent.

    Returns:
        Float64, in the shape of ``vectors``. A residual that vanishes is exactly zero.

    Example:
        >>> residual([3, 4, 5], given=[[1, 0, 0], [2, 0, 0]]).tolist()
        [0.0, 4.0, 5.0]
    """
    x, span = np.asarray(vectors, dtype=float), np.asarray(given, dtype=float)
    if span.size and span.shape[-1] != x.shape[-1]:
        raise ValueError(f"given has {span.shape[-1]} dimensions, but vectors has {x.shape[-1]}")
    return reject(x, basis(span.reshape(-1, x.shape[-1])))


def conditional_cosine(a: ArrayLike, b: ArrayLike, given: ArrayLike = ()) -> np.ndarray:
    """The cosines between the residuals of ``a`` and of ``b``; NaN where one vanishes.

    Each of ``a`` and ``b`` is a vector or a matrix, and the result has the shape of ``a @ b.T``.

    Example:
        >>> float(conditional_cosine([1, 1, 0], [1, 0, 1], given=[1, 0, 0]))
        0.0
    """
    left, right = residual(a, given), residual(b, given)
    defined = np.multiply.outer(lengths(left) > 0, lengths(right) > 0)
    return np.where(defined, np.clip(normalise(left) @ normalise(right).T, -1, 1), np.nan)[()]


def stretches(vectors: np.ndarray, orthonormal: np.ndarray, along: np.ndarray) -> np.ndarray:
    """``1 / |residual|`` for each row at length one; zero where the residual vanishes.

    ``along`` is ``orthonormal @ unit.T``, perhaps in float32. Subtracting its squares loses the
    digits of rows that are close to the span, so those are taken again from ``vectors``.
    """
    squares = 1 - np.einsum("kn,kn->n", along, along)
    close = np.flatnonzero(squares < CLOSE)
    squares[close] = lengths(reject(normalise(vectors[close]), orthonormal)) ** 2
    squares[squares == 0] = np.inf
    return 1 / np.sqrt(squares)


def vocabulary_cosines(
    vectors: np.ndarray, targets: Iterable[np.ndarray], spans: Iterable[np.ndarray]
) -> Iterator[np.ndarray]:
    """``conditional_cosine(vectors, target, span)`` for each target and its span.

    The targets share their passes over the vocabulary, which makes this much quicker. The products
    are in float32 if ``vectors`` is.
    """
    unit = normalise(vectors, np.float32 if vectors.dtype == np.float32 else float)
    frames = [
        np.vstack([normalise(reject(np.asarray(target, float), span)), span])
        for target, span in zip(targets, map(basis, spans), strict=True)
    ]
    directionless = ~unit.any(axis=1)
    for frame, along in zip(frames, products(frames, unit), strict=True):
        stretch = stretches(vectors, frame[1:], along[1:])
        close = np.flatnonzero(stretch > CLOSE**-0.5)
        along[0, close] = normalise(vectors[close]) @ frame[0]
        undefined = (stretch == 0) | directionless | ~frame[0].any()
        yield np.where(undefined, np.nan, along[0] * stretch)
