"""The compiled loops of :mod:`orthosem.orthogonality.subsets`, whose notation they use."""

import numpy as np

from orthosem.jit import compiled
from orthosem.orthogonality.projection import CLOSE, VANISHING

_BLOCK = 384  # words at a time, so that their coordinates stay in the processor's first cache


@compiled
def _remove(vectors: np.ndarray, row: int, axes: np.ndarray, axis: int) -> float:
    """Take a unit vector's part out of a row, and return the squared length that is left."""
    along = square = 0.0
    for i in range(vectors.shape[1]):
        along += vectors[row, i] * axes[axis, i]
    for i in range(vectors.shape[1]):
        vectors[row, i] -= along * axes[axis, i]
        square += vectors[row, i] ** 2
    return square


@compiled
def gram_schmidt(frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column for each subset: the axis that its last candidate adds; the target's residual."""
    axes, residuals = np.zeros((2, 1 << len(frame) - 1, frame.shape[1]))
    residuals[0] = frame[0]
    for j in range(len(frame) - 1):
        for mask in range(1 << j, 2 << j):
            for i in range(frame.shape[1]):
                axes[mask, i], residuals[mask, i] = frame[j + 1, i], residuals[mask ^ 1 << j, i]
            square = 1.0
            for again in range(2):  # a short residual needs a second pass for its digits
                for i in range(0 if again and square > CLOSE else j):
                    if mask >> i & 1:
                        square = _remove(axes, mask, axes, mask % (2 << i))
            for i in range(frame.shape[1]):
                axes[mask, i] *= 1 / np.sqrt(square) if square > VANISHING**2 else 0
            _remove(residuals, mask, axes, mask)
    return axes.T.copy(), residuals.T.copy()


@compiled
def _rows(count: int) -> np.ndarray:
    """Zeros for a block of words. They start on a cache line, which makes loads twice as fast."""
    memory = np.zeros(count * _BLOCK + 16, np.float32)
    start = -np.int64(memory.ctypes.data) % 64 // 4
    return memory[start : start + count * _BLOCK].reshape(count, _BLOCK)


@compiled
def _load(c: np.ndarray, start: int, block: np.ndarray) -> None:
    """Copy one block of words, padded with zeros. Numba's own copy of a slice is much slower."""
    for j in range(len(c)):
        row = c[j, start : start + _BLOCK]
        for i in range(len(row)):
            block[j, i] = row[i]
        for i in range(len(row), _BLOCK):
            block[j, i] = 0


@compiled
def moments(c: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each word's ``rest``, and three sums over the words whose ``rest`` is at least ``CLOSE``.

    They are those of ``w (1 - g) c``, of ``slope w**3 c c c`` and of ``sum(g) g w**2 c c``.
    """
    (h, n), one, two = c.shape, np.float32(1), np.float32(2)
    block, dots, weights, linear = _rows(h), _rows(len(candidates)), _rows(h + 4), _rows(h)
    least, flat, steep, gaps = _rows(1)[0], _rows(1)[0], _rows(1)[0], _rows(1)[0]
    rest, higher = np.ones(n + _BLOCK, np.float32), np.zeros((h, h, h + 4))
    for start in range(0, n, _BLOCK):
        _load(c, start, block)
        np.dot(candidates, block, dots)
        left, least[:] = rest[start:], 1
        for j in range(h):
            for i in range(_BLOCK):
                left[i] -= block[j, i] ** 2
        for j in range(len(dots)):
            for i in range(_BLOCK):
                least[i] = min(least[i], dots[j, i] ** 2)
        for i in range(_BLOCK):
            square = (left[i] >= CLOSE) / max(left[i], np.float32(CLOSE))
            top = max((one - least[i]) * square - one, np.float32(0))
            slope = one / (one + top + np.sqrt(one + top))
            z = two * slope
            y = z * ((two + z) / (one + two * z)) ** 2  # just below the cube root, and much sooner
            g = ((one - y) / two) ** 2 * (two + y)
            weights[0, i], gaps[i], w = g * square, gaps[i] + g, np.sqrt(square)
            flat[i], steep[i] = (one - g) * w, slope * square * w
        for j in range(h):
            for i in range(_BLOCK):
                weights[j + 1, i] = steep[i] * block[j, i]
                linear[j, i] += flat[i] * block[j, i]
            for k in range(j + 1):
                for m in range(0, k + 2, 4):  # four sums at once share their loads
                    p = q = r = s = np.float32(0)
                    for i in range(_BLOCK):
                        pair = block[j, i] * block[k, i]
                        p, q = p + pair * weights[m, i], q + pair * weights[m + 1, i]
                        r, s = r + pair * weights[m + 2, i], s + pair * weights[m + 3, i]
                    for place, total in enumerate((p, q, r, s)):
                        higher[j, k, m + place] += total
    cubic, quadratic = np.empty((h, h, h)), np.empty((h, h))
    for j, k, m in np.ndindex(cubic.shape):
        low, high = min(j, k, m), max(j, k, m)
        cubic[j, k, m] = higher[high, j + k + m - low - high, low + 1]
        quadratic[high, low] = quadratic[low, high] = higher[high, low, 0]
    return rest[:n], linear.sum(axis=1), cubic, gaps.sum() * quadratic


@compiled
def cosine_sums(c: np.ndarray, vectors: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """For each subset, the sum over the words of their conditional cosines with the target.

    Row s of ``vectors`` is t for subset s, and ``paths[s]`` holds the rows of its axes, or zeros.
    """
    block, along, squares = _rows(len(c)), _rows(len(vectors)), _rows(1)[0]
    sums = np.zeros(len(paths))
    for start in range(0, c.shape[1], _BLOCK):
        _load(c, start, block)
        np.dot(vectors, block, along)
        for s in range(len(paths)):
            squares[:] = 1
            for row in paths[s]:
                for i in range(_BLOCK if row else 0):
                    squares[i] -= along[row, i] ** 2
            total = np.float32(0)
            for i in range(_BLOCK):
                total += along[s, i] / np.sqrt(squares[i])
            sums[s] += total
    return sums
