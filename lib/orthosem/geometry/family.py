"""The softmax model, in which each word is a probability distribution over contexts."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from orthosem import checks
from orthosem.embeddings import Embeddings, Target, settle
from orthosem.geometry.invariant import invariant_map
from orthosem.linalg import Mapped, blocks, normalise, spectrum

#: The greatest words times contexts times dimensions for which every word's softmax is computed.
#: That is about a minute's work. Fewer than 100 dimensions count as 100.
MAX_SOFTMAX = 3e12

_BLOCK = 16_000_000  # probabilities held at a time


def distribution(name: str, weights: ArrayLike, size: int, of: str = "context") -> np.ndarray:
    """``size`` positive weights, scaled to sum to one."""
    given = np.asarray(weights)
    if given.dtype.kind not in "fiu" or given.shape != (size,):
        raise ValueError(f"{name} must hold one number for each of the {size} {of}s")
    if not (np.isfinite(given) & (given > 0)).all():
        raise ValueError(f"{name} must give every {of} a positive, finite weight")
    scaled = given.astype(float) / given.max()
    return scaled / scaled.sum()


def softmax(logits: np.ndarray) -> np.ndarray:
    """Turn each row of logits into probabilities, in place."""
    logits -= logits.max(axis=-1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=-1, keepdims=True)
    return logits


def floored(logits: np.ndarray) -> np.ndarray:
    """Shift each row to a maximum of zero, in place, and lift what would slow to subnormals."""
    logits -= logits.max(axis=-1, keepdims=True)
    return np.maximum(logits, np.log(np.finfo(logits.dtype).tiny) / 2, out=logits)


def covariance(vectors: np.ndarray, p: np.ndarray) -> np.ndarray:
    """The covariance of the rows of ``vectors`` under the distribution ``p``, in float64."""
    spread = vectors - p @ vectors
    spread *= np.sqrt(p)[:, None]
    return spread.T @ spread


def fisher_frame(vectors: np.ndarray, p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Matrices ``F`` and ``G``, with ``F @ F.T`` the covariance under ``p`` and ``G.T @ F = 1``.

    ``theta @ F`` and ``vectors @ G`` are the same model in coordinates where the Fisher matrix at
    ``p`` is the identity. Directions of ``theta`` that change no distribution are dropped.
    """
    offsets = vectors - vectors[p.argmax()].astype(float)
    scale = np.sqrt(p @ offsets**2)  # so that the units of a coordinate cannot hide it
    if not scale.any():
        raise ValueError("the contexts that have any probability all share one vector")
    scale[scale == 0] = 1
    _, variances, axes = spectrum(offsets / scale, p)
    return (axes * scale).T * np.sqrt(variances), (axes / scale).T / np.sqrt(variances)


def mild_temperature(emb: Embeddings) -> float:
    """The temperature at which a word finds itself ``sqrt(n)`` times as likely as an average word.

    Much colder, every word of a tied family predicts only itself, and all are equally far apart.
    """
    unit, size = Mapped(emb.vectors, normalise), max(emb.usable.sum(), 2)
    mean = sum(unit[block].sum(axis=0) for block in blocks(*unit.shape)) / size
    return 2 * max(1 - float(np.vecdot(mean, mean)), 1e-9) / float(np.log(size))


def _scaled_directions(scale: float, vectors: np.ndarray) -> np.ndarray:
    return scale * normalise(vectors)


def _composed(outer: Callable, inner: Callable, texts: list[str]) -> np.ndarray:
    return outer(inner(texts))


class SoftmaxFamily:
    """The model ``p(context | word) = softmax(V @ u + log(base))``.

    Args:
        words: Distinct strings.
        U: The word vectors, one row a word. A zero row is a word like any other, whose
            distribution is the base measure.
        V: The context vectors, one row for each of the N contexts, as wide as ``U``.
        base: A positive weight for each context; by default all are equal. For skip-gram with
            negative sampling it is the noise distribution, and for GloVe the exponential of the
            context biases.
        unigram: How often each context occurs. By default, its marginal in the joint model.
        counts: How often each word occurs, if known.
        encoder: A function from texts outside ``words`` to their word vectors.

    Example:
        >>> family = SoftmaxFamily(["hot", "mild"], [[np.log(3) / 2], [0]], [[1], [-1]])
        >>> family.conditional("hot").round(2).tolist(), family.fisher("uniform").round(2).tolist()
        ([0.75, 0.25], [[1.0]])
    """

    def __init__(
        self,
        words: Iterable[str],
        U: ArrayLike,
        V: ArrayLike,
        base: ArrayLike | None = None,
        *,
        unigram: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        encoder: Callable[[list[str]], np.ndarray] | None = None,
    ) -> None:
        #: The words and their vectors, without the contexts.
        self.embeddings = Embeddings(words, U, counts=counts, encoder=encoder)
        self.words, self.U = self.embeddings.words, self.embeddings.vectors
        given, width = np.asarray(V), self.U.shape[1]
        if given.dtype.kind not in "fiub" or given.shape[1:] != (width,) or len(given) < 2:
            raise ValueError(
                f"V must be a matrix of two or more context vectors with {width} columns, "
                f"as U has, not {given.dtype} of shape {given.shape}"
            )
        small = len(self.U) * len(given) <= _BLOCK  # single precision is worth it only when large
        dtype = float if small else np.promote_types(given.dtype, self.U.dtype)
        self.V = np.array(given, dtype, copy=given.flags.writeable or None)
        for name, matrix in ("U", self.U), ("V", self.V):
            if not np.isfinite(matrix).all():
                raise ValueError(f"{name} holds a number that is not finite")
        size = len(self.V)
        self.base = distribution("base", np.ones(size) if base is None else base, size)
        if unigram is not None:
            self.unigram = distribution("unigram", unigram, size)

    @classmethod
    def tied(cls, emb: Embeddings, temperature: float | None = None) -> "SoftmaxFamily":
        """The family whose contexts are the words, with logits ``cosine / temperature``.

        The default temperature is ``2 (1 - mean cosine) / log(n)``, for n words. CLIP's is 0.01.
        """
        temperature = emb.derived(mild_temperature) if temperature is None else temperature
        scale = 1 / checks.between("temperature", temperature, 1e-12, 1e12)
        rows = np.flatnonzero(emb.usable)
        V = normalise(emb.vectors[rows], emb.vectors.dtype if scale <= 1000 else float)
        U, counts = scale * V, None if emb.counts is None else emb.counts[rows]
        U.flags.writeable = V.flags.writeable = False
        place = partial(_scaled_directions, scale)
        return cls(
            [emb.words[row] for row in rows],
            U,
            V,
            unigram=counts if counts is not None and (counts > 0).all() else None,
            counts=counts,
            encoder=partial(_composed, place, emb.encoder) if emb.encoder else None,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(SoftmaxFamily, unigram=vars(self).get("unigram"))
        return make, (self.words, self.U, self.V, self.base), self.embeddings

    def __setstate__(self, emb: Embeddings) -> None:
        vars(self).update(embeddings=emb, words=emb.words, U=emb.vectors)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("words", "U", "V", "base"):
            settle(self, name, value)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        words, (contexts, dimensions) = len(self.words), self.V.shape
        return f"SoftmaxFamily({words:,} words, {contexts:,} contexts, {dimensions} dimensions)"

    @cached_property
    def rank(self) -> int:
        """The dimension of the family, at most the width of ``V``, and at most N - 1."""
        return fisher_frame(self.V, self.reference())[0].shape[1]

    def vector(self, word: Target) -> np.ndarray:
        """The word's natural parameter u, in float64. A vector stands for itself."""
        if np.ndim(word) == 1:
            return self.point(word)
        row = self.embeddings.find(checks.text("a word", word))
        return self.embeddings.vector(word) if row is None else self.U[row].astype(float)

    def point(self, theta: ArrayLike) -> np.ndarray:
        """``theta`` in float64, if it is a parameter of this family or a matrix of them."""
        theta, width = np.asarray(theta, float), self.V.shape[1]
        if theta.shape[-1:] != (width,) or not np.isfinite(theta).all():
            raise ValueError(f"a point or tangent vector of this family is {width} finite numbers")
        return theta

    def logits(self, theta: ArrayLike) -> np.ndarray:
        """``V @ theta + log(base)``, for one vector or for each row of a matrix."""
        logits = np.asarray(theta) @ self.V.T
        logits += np.log(self.base / self.base.max()).astype(logits.dtype)
        return logits

    def conditional(self, word: str | ArrayLike) -> np.ndarray:
        """The distribution over contexts of a word, of a vector, or of each row of a matrix."""
        theta = self.vector(word) if isinstance(word, str) else self.point(word)
        return softmax(self.logits(theta))

    def blocks(self, thetas: np.ndarray) -> Iterator[np.ndarray]:
        """The logits of the rows of ``thetas``, a few hundred rows at a time."""
        contexts, dimensions = self.V.shape
        if len(thetas) * contexts * max(dimensions, 100) > MAX_SOFTMAX:
            raise ValueError(
                f"a softmax over {contexts:,} contexts for each of {len(thetas):,} words is past "
                f"the limit of {MAX_SOFTMAX:.0e} for words times contexts times dimensions; keep "
                "fewer words, or use the tempered or the exponential geometry"
            )
        runs = blocks(len(thetas), contexts, _BLOCK)
        return (self.logits(thetas[run].astype(self.V.dtype, copy=False)) for run in runs)

    def joint(self) -> np.ndarray:
        """The table of ``p(word, context)``, in proportion to ``base * exp(u @ v)``."""
        if len(self.U) * len(self.V) > 100_000_000:
            raise ValueError("the joint table would have over 100 million entries; use conditional")
        logits = self.logits(self.U.astype(float))
        return softmax(logits.ravel()).reshape(logits.shape)

    @cached_property
    def unigram(self) -> np.ndarray:
        """The probability of each context, whatever the word."""
        total = np.full(len(self.V), -np.inf)
        for logits in self.blocks(self.U):
            top = logits.max(axis=0)
            total = np.logaddexp(total, top + np.log(np.exp(logits - top).sum(axis=0)))
        return softmax(floored(total))

    def reference(self, reference: str | ArrayLike = "uniform") -> np.ndarray:
        """The distribution named ``"uniform"`` or ``"unigram"``, or given by positive weights."""
        if isinstance(reference, str):
            name = checks.one_of("reference", reference, ["uniform", "unigram"])
            reference = self.unigram if name == "unigram" else np.ones(len(self.V))
        return distribution("reference", reference, len(self.V))

    def fisher(self, reference: str | ArrayLike = "uniform") -> np.ndarray:
        """The Fisher matrix: the covariance of the context vectors under a distribution.

        The distribution is named as in :meth:`reference`, or given, as by :meth:`conditional`.
        """
        if isinstance(reference, str):
            return covariance(self.V, self.reference(reference))
        p = np.asarray(reference, float)
        p = np.where(p == 0, np.finfo(float).tiny, p) if p.any() else p  # underflow is no mistake
        return covariance(self.V, distribution("reference", p, len(self.V)))

    def balanced(
        self, g: float = 0, reference: str | ArrayLike = "uniform", weights: ArrayLike | None = None
    ) -> Embeddings:
        """Word vectors that depend only on the family's predictions, whatever its coordinates.

        Centre the table of ``log p(context | word)`` over words and over contexts, which removes
        the base measure and the normalisers, and let ``P S Q'`` be its singular value
        decomposition. The vectors are the rows of ``P S**((1 + g) / 2)``, where each column of
        ``P`` has a mean square of one. Counts are kept, and a new text goes through the same map.

        Args:
            g: At 1, inner products are the Fisher metric's. At 0, words and contexts share the
                singular values equally. At -1, the words are whitened in full.
            reference: The weights of the contexts, as in :meth:`reference`.
            weights: A positive weight for each word; by default all are equal.

        Example:
            >>> SoftmaxFamily(["hot", "cold"], [[9], [1]], [[1], [-1]]).balanced().vectors.tolist()
            [[2.0], [-2.0]]
        """
        g, emb = checks.between("g", g, -4, 4), self.embeddings
        shares = None if weights is None else distribution("weights", weights, len(emb), "word")
        place = invariant_map(self.U, self.V, g, self.reference(reference), shares)
        vectors = Mapped(self.U, place).array(self.U.dtype)
        vectors.flags.writeable = False
        encoder = partial(_composed, place, emb.encoder) if emb.encoder else None
        return Embeddings(self.words, vectors, encoder=encoder, counts=emb.counts)
