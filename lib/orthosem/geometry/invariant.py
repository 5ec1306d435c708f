"""Embeddings that depend only on the predictions of a softmax model."""

from dataclasses import dataclass

import numpy as np

from orthosem.linalg import Mapped, blocks, spectrum


@dataclass
class Affine:
    """The map from ``x`` to ``(x - origin) @ matrix``."""

    origin: np.ndarray
    matrix: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.origin) @ self.matrix


def fisher_map(V: np.ndarray | Mapped, r: np.ndarray, origin: np.ndarray) -> Affine:
    """The map to coordinates in which the Fisher matrix at ``r`` is the identity.

    The covariance gives it soonest, but squares the condition number. Where that would cost more
    than six digits, a QR factorisation is used instead.
    """
    mean, variances, axes = spectrum(V, r)
    if len(variances) == V.shape[1] and variances[-1] > 1e-6 * variances[0]:
        return Affine(origin.astype(float), axes.T * np.sqrt(variances))
    R, width = V[:0], V.shape[1]
    for part in blocks(len(V), width, max(100_000, 4 * width**2)):
        rows = np.vstack([R, (V[part] - mean) * np.sqrt(r[part, None])])
        R = np.asarray(np.linalg.qr(rows, "r"))
    return Affine(origin.astype(float), R.T)


def invariant_map(
    U: np.ndarray, V: np.ndarray, g: float, r: np.ndarray, weights: np.ndarray | None = None
) -> Affine:
    """The map from word vectors to those of :meth:`~orthosem.SoftmaxFamily.balanced`.

    In the Fisher coordinates, the principal components of the words are the singular vectors of
    the doubly centred logits, which need never be formed.
    """
    mean = U.mean(axis=0, dtype=float) if weights is None else np.einsum("n,nd->d", weights, U)
    fisher = fisher_map(V, r, mean)
    points = Mapped(U, fisher).array(U.dtype)
    _, variances, axes = spectrum(points, weights)
    if not len(variances):
        raise ValueError("all words predict the same distribution, so none has a direction")
    # LAPACK's signs are arbitrary, so each axis is turned towards the first word that is far out.
    leading = points[:1000] @ axes.T
    far = (abs(leading) > 0.6 * abs(leading).max(axis=0)).argmax(axis=0)
    signs = np.copysign(1, leading[far, range(len(far))])
    return Affine(mean, fisher.matrix @ (axes.T * signs * variances ** ((g - 1) / 4)))
