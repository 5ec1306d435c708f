"""The array primitives that everything else shares. Vectors are rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

#: A function that acts on one vector, or on each row of a matrix.
RowMap = Callable[[np.ndarray], np.ndarray]


def blocks(count: int, width: int, numbers: int = 2_000_000) -> Iterator[slice]:
    """Cut ``count`` rows of ``width`` numbers into runs that hold about ``numbers`` each."""
    size = max(numbers // max(width, 1), 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


class Mapped:
    """The rows of ``function(vectors)``, computed when they are indexed, to spare a copy."""

    def __init__(self, vectors: "np.ndarray | Mapped", function: RowMap) -> None:
        self.vectors, self.function = vectors, function
        self.shape: tuple[int, int] = len(vectors), self[:1].shape[1]

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Any) -> np.ndarray:
        with np.errstate(invalid="ignore", over="ignore"):  # a row that is not used may hold NaN
            return self.function(self.vectors[rows])

    def array(self, dtype: DTypeLike, out: np.ndarray | None = None) -> np.ndarray:
        """All the rows. ``out`` may be the matrix that they are computed from."""
        out = np.empty(self.shape, dtype) if out is None else out
        for block in blocks(len(self), 1, 512):  # few enough rows for the processor's cache
            out[block] = self[block]
        return out


def products(frames: Sequence[np.ndarray], vectors: np.ndarray) -> Iterator[np.ndarray]:
    """``frame @ vectors.T`` for each matrix in ``frames``, in the precision of ``vectors``.

    The frames share their passes over the vectors, which is far quicker, and also the memory for
    the products. So each product is valid only until the next is asked for.

    Example:
        >>> [product.tolist() for product in products([np.eye(2), np.ones((1, 2))], np.eye(2))]
        [[[1.0, 0.0], [0.0, 1.0]], [[1.0, 1.0]]]
    """
    starts, first = np.cumsum([0, *map(len, frames)]), 0
    room = min(2 * vectors.size, 48_000_000) // len(vectors)
    height = max([min(room, starts[-1]), *map(len, frames)])
    memory = np.empty((height, len(vectors)), vectors.dtype)
    while first < len(frames):
        last = np.searchsorted(starts, starts[first] + height, "right") - 1
        stacked = np.vstack(frames[first:last], dtype=vectors.dtype)
        found = np.matmul(stacked, vectors.T, out=memory[: len(stacked)])
        yield from np.split(found, starts[first + 1 : last] - starts[first])
        first = last


def lengths(vectors: np.ndarray) -> np.ndarray:
    """The length of each row, in float64, even where its square would overflow or underflow."""
    found = np.asarray(np.sqrt(np.einsum("...d,...d->...", vectors, vectors, dtype=float)))
    extreme = (found < 1e-150) | (found > 1e150)
    if extreme.any():
        found[extreme] = np.hypot.reduce(vectors[extreme], axis=-1, dtype=float, initial=0)
    return found


def normalise(vectors: ArrayLike, dtype: DTypeLike = float) -> np.ndarray:
    """Scale each row to length one, in float64 by default. A row with no direction becomes zero."""
    x = np.asarray(vectors)
    x = x if x.dtype.kind == "f" else x.astype(float)
    sizes, unit = lengths(x), np.empty(x.shape, dtype)
    with np.errstate(invalid="ignore"):
        np.divide(x, sizes[..., None], out=unit)
    unit[~((sizes > 0) & (sizes < np.inf))] = 0
    return unit


def best(scores: np.ndarray, k: int) -> np.ndarray:
    """The places of the ``k`` greatest scores, best first. Ties go to the first, and -inf is out.

    Example:
        >>> best(np.array([1, 3, -np.inf, 3]), 9).tolist()
        [1, 3, 0]
    """
    floor = np.partition(scores, -k)[-k] if k < len(scores) else -np.inf
    places = np.flatnonzero(scores >= floor if floor > -np.inf else scores > floor)
    return places[np.argsort(-scores[places], kind="stable")[:k]]


class Spectrum(NamedTuple):
    """The principal components of some vectors, for the directions in which they vary."""

    mean: np.ndarray
    #: Positive, and greatest first.
    variances: np.ndarray
    #: One orthonormal row for each variance.
    axes: np.ndarray


def spectrum(
    vectors: np.ndarray | Mapped, weights: np.ndarray | None = None, centred: bool = True
) -> Spectrum:
    """The eigenvalues and axes of the covariance, at a cost that follows the smaller side.

    Args:
        vectors: Shape ``(n, d)``, of which no whole copy is made unless ``n < d``.
        weights: One for each row, in any scale. A row of weight zero may hold anything.
        centred: If false, the mean is taken to be zero, which gives the second moment.

    Example:
        >>> spectrum(np.array([[1, 5], [5, 5]])).variances.round(9).tolist()
        [4.0]
    """
    weights = np.ones(len(vectors)) if weights is None else weights / weights.sum(dtype=float)
    rows, d = np.flatnonzero(weights), vectors.shape[1]
    shares, origin = weights / weights.sum(), vectors[rows[0]].astype(float)
    parts = [rows[block] for block in blocks(len(rows), d, max(100_000, 2 * d * d))]
    mean = np.zeros(d)
    if centred:  # measured from one of the rows, so that equal rows have no variance at all
        mean = origin + sum(shares[part] @ (vectors[part] - origin) for part in parts)
    spreads = ((vectors[part] - mean) * np.sqrt(shares[part, None]) for part in parts)
    if len(rows) < d:
        [spread] = spreads
        values, mixtures = np.linalg.eigh(spread @ spread.T)
        axes = normalise(mixtures.T @ spread)
    else:
        values, columns = np.linalg.eigh(sum(spread.T @ spread for spread in spreads))
        axes = columns.T
    kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1]  # the rest is float32's rounding
    return Spectrum(mean, values[kept], axes[kept])


class Whitening:
    """The map from ``x`` to ``(x - mean) @ (covariance + ridge I)**(-power / 2)``.

    A power of 1 whitens in full, and 0 only centres. Without a ridge, the directions in which
    nothing varies are dropped. The root is the symmetric one, so LAPACK's signs do not show.

    Example:
        >>> Whitening(spectrum(np.array([[1, 5], [5, 5]])))(np.array([[7, 6]])).round(9).tolist()
        [[2.0, 0.0]]
    """

    def __init__(self, spectrum: Spectrum, power: float = 1, ridge: float = 0) -> None:
        self.mean, variances, axes = spectrum
        rank, d = axes.shape
        self._elsewhere = ridge ** (-power / 2) if ridge and rank < d else 0.0
        scaled = axes.T * ((variances + ridge) ** (-power / 2) - self._elsewhere)
        self._factors = [scaled @ axes] if 2 * rank > d else [scaled, axes]

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """The images of some vectors, in float64."""
        mapped = offsets = vectors - self.mean
        for factor in self._factors:
            mapped = mapped @ factor
        return mapped + self._elsewhere * offsets if self._elsewhere else mapped
