"""What a query is asked about, and which words may not answer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, Target
from orthosem.linalg import lengths, normalise
from orthosem.orthogonality.nearest import Vocabulary, nearest, subspaces
from orthosem.orthogonality.projection import VANISHING
from orthosem.spelling import Spellings

RULES = ("variants", "paper", "self")

#: The name of a rule, or words to bar besides the target's variants.
Exclude = str | Iterable[str]

#: What an answer calls a target that is a vector and no word's.
VECTOR = "(vector)"

#: The paper's filter looks at this many nearest words, the target included. The paper does not say
#: so, but its Table 4 comes out with this cap and not without it.
PAPER_NEAREST = 20
PAPER_COSINE, PAPER_WU_PALMER = 0.9, 0.99


class Targets(NamedTuple):
    """Some targets, ready for the mathematics."""

    #: Each one's text, or :data:`VECTOR`.
    names: list[str]
    vectors: np.ndarray
    #: For each, the rows that may not answer.
    excluded: list[list[int]]


def vocabulary(emb: Embeddings) -> Vocabulary:
    """The arrays that the searches work on."""
    return Vocabulary(emb.vectors, emb.unit, emb.usable)


def _spellings(emb: Embeddings) -> Spellings:
    return Spellings(emb.words)


def spellings(emb: Embeddings) -> Spellings:
    """The vocabulary's index of variants."""
    return emb.derived(_spellings)


def _by_first_coordinate(emb: Embeddings) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(emb.unit[:, 0])
    return order, emb.unit[order, 0]


def _twins(emb: Embeddings, vector: np.ndarray) -> list[int]:
    """The words with the vector's own direction, such as R&D and R&amp;D for CLIP."""
    unit, (order, firsts) = normalise(vector, np.float32), emb.derived(_by_first_coordinate)
    rows = order[
        firsts.searchsorted(unit[0] - VANISHING) : firsts.searchsorted(unit[0] + VANISHING)
    ]
    rows = rows[abs(emb.unit[rows, -1] - unit[-1]) < VANISHING]
    return sorted(rows[lengths(emb.unit[rows] - unit) < VANISHING].tolist())


def _too_similar(emb: Embeddings, target: str, rows: np.ndarray, cosines: np.ndarray) -> list[int]:
    from orthosem.sources.wordnet import wu_palmer

    return [
        int(row)
        for row, cosine in zip(rows, cosines, strict=True)
        if cosine >= PAPER_COSINE or wu_palmer(target, emb.words[row]) >= PAPER_WU_PALMER
    ]


def check_exclude(exclude: Exclude) -> str | list[str]:
    """``exclude`` as the name of a rule or a list of words, which can be used more than once."""
    if isinstance(exclude, str) and exclude not in RULES:
        raise ValueError(f"exclude must be one of {RULES} or a list of words, not {exclude!r}")
    return exclude if isinstance(exclude, str) else checks.texts("exclude", exclude)


def resolve_targets(emb: Embeddings, targets: list[Target], exclude: Exclude) -> Targets:
    """Look the targets up, and apply ``exclude``. A word's own vector stands for that word."""
    exclude = check_exclude(exclude)
    rule, listed = (exclude, []) if isinstance(exclude, str) else ("variants", exclude)
    # One at a time, so that a target encoded on the spot does not depend on the others.
    vectors = np.stack([emb.vector(target) for target in targets])
    names, barred = [], []
    for target, vector in zip(targets, vectors, strict=True):
        if not isinstance(target, str):
            same = [row for row in _twins(emb, vector) if (emb.vectors[row] == vector).all()]
            target = emb.words[same[0]] if same else VECTOR
        rows = {emb.find(word) for word in [target, *listed]}
        if rule == "variants" and target is not VECTOR:
            rows.update(spellings(emb).variants(target))
        if rule == "variants" and (emb.encoder is not None or target is VECTOR):
            rows.update(_twins(emb, vector))
        names.append(target)
        barred.append({row for row in rows if row is not None})
    if rule == "paper":
        words, nothing = vocabulary(emb), subspaces(vocabulary(emb), [vectors[:0]])
        rankings = nearest(words, nothing, vectors, PAPER_NEAREST, [[]] * len(targets))
        for name, bars, ranking in zip(names, barred, rankings, strict=True):
            bars.update(_too_similar(emb, name.strip(), *ranking))
    return Targets(names, vectors, list(map(sorted, barred)))
