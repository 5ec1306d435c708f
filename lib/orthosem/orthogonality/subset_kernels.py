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
def unit_residuals(vector: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """A row for each subset: the direction of what it leaves of a unit vector, or zeros.

    Row s of ``axes`` is the direction that the last candidate of subset s adds to the others.
    """
    left, squares, last = np.empty(axes.shape), np.ones(len(axes)), 1
    for mask in range(len(axes)):
        last = mask if mask == 2 * last else last
        for i in range(len(vector)):
            left[mask, i] = left[mask - last, i] if mask else vector[i]
        squares[mask] = _remove(left, mask, axes, mask)
        for j in range(16 if squares[mask] < CLOSE else 0):
            if mask >> j & 1:  # a short residual needs a second pass for its digits
                squares[mask] = _remove(left, mask, axes, mask % (2 << j))
    for mask in range(len(axes)):
        scale = 1 / np.sqrt(squares[mask]) if squares[mask] > VANISHING**2 else 0
        for i in range(len(vector)):
            left[mask, i] *= scale
    return left


@compiled
def gram_schmidt(frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column for each subset: the axis that its last candidate adds, and t."""
    axes = np.zeros((1 << len(frame) - 1, frame.shape[1]))
    for j in range(len(frame) - 1):
        axes[1 << j : 2 << j] = unit_residuals(frame[j + 1], axes[: 1 << j])
    return axes.T.copy(), unit_residuals(frame[0], axes).T.copy()


@compiled
def accumulate(terms: np.ndarray) -> np.ndarray:
    """From a column for each subset's last axis to the sum over all of its axes, in place."""
    for row in terms:
        size = 1
        while size < len(row):
            before, after = row[:size], row[size:]
            for i in range(size):
                after[i] += before[i]
            size *= 2
    return terms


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

    ``vectors`` holds zeros, some axes and each subset's t. ``paths`` has each subset's rows in it.
    """
    block, along, squares = _rows(len(c)), _rows(len(vectors)), _rows(1)[0]
    sums, targets = np.zeros(len(paths)), along[-len(paths) :]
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
                total += targets[s, i] / np.sqrt(squares[i])
            sums[s] += total
    return sums
