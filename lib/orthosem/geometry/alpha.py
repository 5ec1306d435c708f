"""Alpha-embeddings: each word's distribution, seen from a reference, as a vector of the family."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from orthosem.geometry.family import SoftmaxFamily, fisher_frame, floored
from orthosem.geometry.invariant import Affine
from orthosem.linalg import Mapped, RowMap


def alpha_map(family: SoftmaxFamily, alpha: float, r: np.ndarray) -> tuple[RowMap, np.ndarray]:
    """A function from logits, which it overwrites, to alpha-embeddings, and its coordinates.

    In those the Fisher matrix at ``r`` is the identity, and ``@ G.T`` leads back to the family's.
    """
    power, (_, G) = (1 - alpha) / 2, fisher_frame(family.V, r)
    V = Mapped(family.V, Affine(r @ family.V, G)).array(family.V.dtype)
    log_r, weighted = np.log(r).astype(V.dtype), V * r[:, None].astype(V.dtype)

    def embed(logits: np.ndarray) -> np.ndarray:
        if alpha == -1:  # the mean of V, with one exponential instead of two
            weights = np.exp(floored(logits), out=logits)
            return weights @ V / weights.sum(axis=1, keepdims=True)
        if alpha == -np.inf:
            return V[(logits - log_r).argmax(axis=1)]
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True)) + log_r
        return np.expm1(power * logits) @ weighted / power

    return embed, G


def alpha_embeddings(
    family: SoftmaxFamily, alpha: float, reference: str | ArrayLike = "uniform"
) -> np.ndarray:
    """One row a word: ``I^-1 sum(r * 2/(1-alpha) * ((p/r)**((1-alpha)/2) - 1) * (v - E v))``.

    Args:
        family: The family.
        alpha: At 1 the power becomes a logarithm, and the rows are the word vectors, less a
            constant that vanishes if the reference is the base measure. At -1 they are the mean
            context vectors, centred and multiplied by ``I^-1``. As alpha falls the rows grow
            without bound; ``-inf`` gives their limiting direction, ``I^-1 (v - E v)`` for the
            context with the greatest ``p / r``.
        reference: The distribution r under which ``E`` and the Fisher matrix ``I`` are taken:
            ``"uniform"``, ``"unigram"`` or a positive weight for each context.

    Example:
        >>> family = SoftmaxFamily(["w"], [[2]], [[1], [-1]])
        >>> [alpha_embeddings(family, alpha).round(3).item() for alpha in (1, -1, -np.inf)]
        [2.0, 0.964, 1.0]
    """
    if isinstance(alpha, bool) or not isinstance(alpha, Real) or not float(alpha) < np.inf:
        raise ValueError(f"alpha must be a finite number or -inf, not {alpha!r}")
    r = family.reference(reference)
    if alpha == 1:  # linear in the word vectors, so no softmax is needed
        F, G = fisher_frame(family.V, r)
        shift = (r * np.log(family.base / r)) @ (family.V - r @ family.V) @ G
        return (family.U @ F + shift) @ G.T
    embed, G = alpha_map(family, float(alpha), r)
    with np.errstate(over="ignore", invalid="ignore"):
        found = np.concatenate([*map(embed, family.blocks(family.U))])
    if not np.isfinite(found).all():
        raise ValueError(f"alpha={alpha} overflows on this family; take it nearer to 1, or -inf")
    return found @ G.T
