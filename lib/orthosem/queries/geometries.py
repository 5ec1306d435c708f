"""Each analogy rule, prepared for a model. What is slow to prepare is kept with the model."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from orthosem import checks
from orthosem.embeddings import Embeddings, Target
from orthosem.geometry import mismatch
from orthosem.geometry.alpha import alpha_map
from orthosem.geometry.family import SoftmaxFamily, distribution, mild_temperature
from orthosem.geometry.invariant import fisher_map, invariant_map
from orthosem.geometry.offsets import Parallelogram, Scorer, Tempered, TemperedSpace, cos_mul
from orthosem.linalg import Mapped, RowMap, normalise
from orthosem.progress import progress

Model = Embeddings | SoftmaxFamily

#: The geometries of the slides, which need context vectors.
ON_DISTRIBUTIONS = ("exponential", "mixture", "sphere", "levi-civita")
GEOMETRIES = ("tempered", "3cosadd", "3cosmul", "euclidean", *ON_DISTRIBUTIONS)

TABLE = 200_000_000  # bytes in a table of some words against the vocabulary


def word_vectors(model: Model) -> Embeddings:
    """The words of a model, with their vectors."""
    if not isinstance(model, Model):
        raise ValueError(f"model must be Embeddings or a SoftmaxFamily, not {type(model).__name__}")
    return model if isinstance(model, Embeddings) else model.embeddings


def _every_softmax(family: SoftmaxFamily, label: str, keep: RowMap) -> np.ndarray:
    """What ``keep`` makes of each word's logits, with progress if there are a billion or more."""
    parts, found = family.blocks(family.U), []
    with progress(label, len(family.U), 10**9 // len(family.V)) as advance:
        for logits in parts:
            found.append(keep(logits))
            advance(len(logits))
    return np.concatenate(found)


def _log_counts(emb: Embeddings) -> np.ndarray:
    counts = np.nan_to_num(np.zeros(len(emb)) if emb.counts is None else emb.counts, posinf=0)
    rarest = counts[counts > 0].min() if (counts > 0).any() else 1
    return np.log(counts.clip(rarest) / rarest).astype(np.float32)


def _tempered(emb: Embeddings, family: SoftmaxFamily | None, power: float) -> TemperedSpace:
    if family is None:
        return TemperedSpace(emb.vectors, emb.usable, np.asarray, power)
    balance = invariant_map(family.U, family.V, 0, family.reference())
    return TemperedSpace(family.U, np.ones(len(emb), bool), balance, power)


def _offsets(emb: Embeddings, place: RowMap) -> Parallelogram:
    return Parallelogram(emb.vectors, np.isfinite(emb.lengths), place)


def _exponential(emb: Embeddings, family: SoftmaxFamily | None, r: bytes) -> Parallelogram:
    if family is not None:
        return _offsets(emb, fisher_map(family.V, np.frombuffer(r), family.U[0]))
    # The tied family's own matrices would be two more copies, and this geometry needs neither.
    weights, unit = np.zeros(len(emb)), Mapped(emb.vectors, normalise)
    weights[emb.usable], scale = np.frombuffer(r), 1 / emb.derived(mild_temperature)
    fisher = fisher_map(unit, weights, unit[0])
    return _offsets(emb, lambda vectors: scale * fisher(normalise(vectors)))


def _mixture(_: Embeddings, family: SoftmaxFamily, r: bytes) -> Callable[[np.ndarray], Scorer]:
    means = alpha_map(family, -1, np.frombuffer(r))[0]
    points = _every_softmax(family, "mean contexts", means)
    search = Parallelogram(points, np.ones(len(points), bool), partial(np.asarray, dtype=float))
    return lambda vectors: search.scorer(np.concatenate([*map(means, family.blocks(vectors))]))


class _Sphere:
    """Keeps every word's roots if they fit in a table, and the cosines of the words asked about."""

    def __init__(self, _: Embeddings, family: SoftmaxFamily) -> None:
        self.family, self.kept = family, dict[bytes, np.ndarray]()
        self.room = TABLE // (len(family.U) * family.V.itemsize)
        fits = len(family.V) <= self.room
        self.roots = _every_softmax(family, "sphere", mismatch.roots) if fits else None

    def scorer(self, vectors: np.ndarray, r: np.ndarray) -> Scorer:
        family, keys = self.family, [*(x.tobytes() for x in vectors), b"r" + r.tobytes()]
        parts = [*map(mismatch.roots, family.blocks(vectors)), np.sqrt(r)[None]]
        given = np.concatenate(parts, dtype=family.V.dtype)
        if len(self.kept.keys() | keys) > self.room:
            self.kept = {}
        if new := [i for i, key in enumerate(keys) if key not in self.kept]:
            asked = given[new].T
            if self.roots is None:
                cosines = _every_softmax(family, "sphere", lambda x: mismatch.roots(x) @ asked)
            else:
                cosines = self.roots @ asked
            self.kept |= zip([keys[i] for i in new], cosines.T.copy(), strict=True)
        return mismatch.on_sphere(given, [self.kept[key] for key in keys])


class Rule:
    """One model, geometry and reference, ready for questions."""

    def __init__(self, model: Model, geometry: str | Tempered, reference: str | ArrayLike) -> None:
        self.settings = geometry if isinstance(geometry, Tempered) else Tempered()
        name = "tempered" if isinstance(geometry, Tempered) else geometry
        self.name, self.emb = checks.one_of("geometry", name, GEOMETRIES), word_vectors(model)
        self.source = self.emb  # where a, b and c are looked up; `emb` holds the candidates
        uniform = isinstance(reference, str) and reference == "uniform"
        if name not in ON_DISTRIBUTIONS and not uniform:
            raise ValueError(f"{name} takes no reference; {', '.join(ON_DISTRIBUTIONS)} do")
        if not (self.emb.usable.any() or isinstance(model, SoftmaxFamily)):
            raise ValueError("no word has a direction")
        by_cosine = name in ("3cosadd", "3cosmul")
        self.family = model if isinstance(model, SoftmaxFamily) and not by_cosine else None
        self.tied = self.family is None and name in ON_DISTRIBUTIONS[1:]
        if self.tied:
            self.family = self.emb.derived(SoftmaxFamily.tied)
            self.emb = self.family.embeddings
        if self.family:
            self.r = self.family.reference(reference)
        elif uniform:
            self.r = distribution("reference", np.ones(size := int(self.emb.usable.sum())), size)
        else:
            self.r = self.emb.derived(SoftmaxFamily.tied).reference(reference)
        self.levi_civita = None
        if self.family and name == "levi-civita":
            self.levi_civita = mismatch.LeviCivitaMismatch(self.family, self.r)
        #: The rows that never answer. In a family, a zero vector is a word like any other.
        self.barred = np.flatnonzero(~self.emb.usable & (self.family is None))
        #: How many distinct words a scorer can take at a time.
        self.batch = max(TABLE // (4 * max(len(self.emb), len(self.r))) - 1, 3)

    def vector(self, word: Target) -> np.ndarray:
        """The vector of a word, or a given one, as the rule takes it."""
        if self.tied:
            return normalise(self.source.vector(word)) / self.source.derived(mild_temperature)
        return (self.family or self.emb).vector(word)

    def scorer(self, vectors: np.ndarray, rows: list[int | None]) -> Scorer:
        """The scorer for some vectors; ``rows`` places them in the vocabulary, where it can."""
        emb, family, r = self.emb, self.family, self.r.tobytes()
        if self.name == "tempered":
            space = emb.derived(_tempered, family, self.settings.power)
            return space.scorer(vectors, self.settings, emb.derived(_log_counts), rows)
        if self.name == "3cosadd":
            return emb.derived(_offsets, normalise).scorer(vectors, cosine=True)
        if self.name == "3cosmul":
            return cos_mul(emb.vectors, emb.unit, vectors)
        if self.name == "euclidean":
            return emb.derived(_offsets, np.asarray).scorer(vectors)
        if self.name == "exponential":
            return emb.derived(_exponential, family, r).scorer(vectors)
        if self.name == "mixture":
            return emb.derived(_mixture, family, r)(vectors)
        sphere = emb.derived(_Sphere, family).scorer(vectors, self.r)
        return self.levi_civita.scorer(vectors, sphere) if self.levi_civita else sphere
