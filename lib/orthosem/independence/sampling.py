"""Gaussian samples with a sparse precision matrix ``K``, drawn without any dense ``n x n`` matrix.

Each method turns white noise ``Z`` into ``F Z`` in place, for some ``F`` with ``F F' = inv(K)``.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebinterpolate
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from orthosem.jit import compiled
from orthosem.threads import parallel_map

#: A graph that is a forest but for this many edges has a sparse Cholesky factor.
MOST_CYCLES = 5000

#: Ordering the nodes for elimination takes time that grows with the square of the largest degree.
MOST_NEIGHBOURS = 20_000

_BLOCK = 1024  # rows that share one stream of random numbers, whatever the number of threads


def white_noise(n: int, k: int, seed: int) -> np.ndarray:
    """An ``(n, k)`` float32 matrix of independent standard normal entries."""
    noise = np.empty((n, k), np.float32)

    def fill(start: int) -> None:
        stream = np.random.Generator(np.random.SFC64([seed, start]))
        stream.standard_normal(dtype=np.float32, out=noise[start : start + _BLOCK])

    list(parallel_map(fill, range(0, n, _BLOCK)))
    return noise


@compiled
def _substitute(
    x: np.ndarray,
    order: np.ndarray,
    scales: np.ndarray,
    starts: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
) -> None:
    for step in range(len(order) - 1, -1, -1):
        row = x[order[step]]
        row *= scales[step]
        for entry in range(starts[step], starts[step + 1]):
            source, weight = x[sources[entry]], weights[entry]
            for column in range(len(row)):
                row[column] -= weight * source[column]


def by_elimination(matrix: sparse.csr_array, noise: np.ndarray) -> None:
    """Factor ``K = L diag(p) L'``, leaves first, and solve ``L' X = Z / sqrt(p)``.

    On a tree this makes each row a multiple of its parent's, plus noise of its own.
    """
    factors = splu(
        matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    order = np.argsort(factors.perm_c)
    below = sparse.tril(factors.L, -1, format="csc")
    scales = (factors.U.diagonal() ** -0.5).astype(noise.dtype)
    weights = below.data.astype(noise.dtype)
    _substitute(noise, order, scales, below.indptr, order[below.indices], weights)


def by_series(matrix: sparse.csr_array, noise: np.ndarray) -> None:
    """Apply ``D^(-1/2) (I - N)^(-1/2)``, where ``K = D^(1/2) (I - N) D^(1/2)``.

    The root is a Chebyshev series in ``N``, summed to the precision of float32. It takes only
    products with ``K``, which must be diagonally dominant and not diagonal.
    """
    diagonal = matrix.diagonal()
    links = sparse.diags_array(diagonal) - matrix
    radius = (abs(links).sum(axis=1) / diagonal).max()  # no eigenvalue of N is larger in size
    degree = 2 + int(np.log(1e7) / np.arccosh(1 / radius))
    terms = chebinterpolate(lambda t: (1 - radius * t) ** -0.5, degree).astype(noise.dtype)
    scale = sparse.diags_array(diagonal**-0.5)
    doubled = (scale @ links @ scale * (2 / radius)).tocsr().astype(noise.dtype)

    def apply(start: int) -> None:
        before = noise[:, start : start + 32].copy()
        latest = doubled @ before / 2
        total = terms[0] * before + terms[1] * latest
        for term in terms[2:]:
            before, latest = latest, doubled @ latest - before
            total += term * latest
        noise[:, start : start + 32] = scale @ total

    list(parallel_map(apply, range(0, noise.shape[1], 32)))


def correlate(matrix: sparse.csr_array, noise: np.ndarray) -> None:
    """Use elimination where the graph of ``K`` is nearly a forest, and the series elsewhere."""
    n = matrix.shape[0]
    cycles = (matrix.nnz - n) // 2 - n + connected_components(matrix, directed=False)[0]
    easy = cycles <= MOST_CYCLES and np.diff(matrix.indptr).max() <= MOST_NEIGHBOURS
    (by_elimination if easy else by_series)(matrix, noise)
