"""Word analogies: a is to b as c is to what?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from orthosem import checks
from orthosem.embeddings import Target
from orthosem.geometry.offsets import Scorer, Tempered
from orthosem.linalg import best
from orthosem.queries.geometries import Model, Rule
from orthosem.queries.results import Ranked, bars, frame, html
from orthosem.queries.targets import VECTOR

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

_LOWEST = float(np.finfo(np.float32).min)  # above the key of a barred word


class Answers(list[str]):
    """The best word for each of some analogies."""

    def __init__(self, words: Iterable[str] = (), questions: Iterable[Sequence[Any]] = ()) -> None:
        super().__init__(words)
        self.questions = list(questions)

    def to_frame(self) -> DataFrame:
        """One row a question: a, b, c and the answer."""
        rows = zip(map(_names, self.questions), self, strict=True)
        return frame(([*asked, word] for asked, word in rows), "a", "b", "c", "answer")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the fifteen commonest answers, which shows any word that answers too often."""
        common = dict(Counter(self).most_common(15))
        shares = [count / len(self) for count in common.values()]
        return bars(ax, list(common), shares, "share of the answers")

    def _repr_html_(self) -> str:
        return html(self.to_frame())


def _names(triple: Sequence[Any]) -> list[str]:
    return [word if isinstance(word, str) else VECTOR for word in triple]


def _key(rule: Rule, item: Target) -> str | tuple[float, ...]:
    """A vector as a key of a dictionary. A word's own vector stands for that word."""
    rule.vector(item)
    vector, known = np.asarray(item), rule.source.vectors
    rows = np.flatnonzero(known[:, 0] == vector[0])
    same = (rule.source.words[row] for row in rows if (known[row] == vector).all())
    return next(same, tuple(vector.tolist()))


def _batches(rule: Rule, triples: list[Sequence[Target]]) -> Iterator[tuple[dict, list]]:
    """Runs of questions, as their distinct words and the places of a, b and c among those."""
    places: dict[Any, int] = {}
    run: list[list[int]] = []
    for triple in triples:
        if not isinstance(triple, (tuple, list, np.ndarray)) or len(triple) != 3:
            raise ValueError(f"each of triples must be 3 words or vectors, not {triple!r}")
        if len(places) + 3 > rule.batch:
            yield places, run
            places, run = {}, []
        keys = [word if isinstance(word, str) else _key(rule, word) for word in triple]
        run.append([places.setdefault(key, len(places)) for key in keys])
    if run:
        yield places, run


def _contenders(
    rule: Rule,
    triples: list[Sequence[Target]],
    k: int,
    shortlist: int | None,
    ignore_case: bool,
) -> Iterator[tuple[Scorer, tuple[int, int, int], np.ndarray]]:
    """For each question: a scorer, the places of a, b and c, and rows that hold its best ``k``."""
    if rule.levi_civita:
        listed = rule.levi_civita.shortlist if shortlist is None else shortlist
        k = max(k, checks.whole("shortlist", listed, 1))
    elif shortlist is not None:
        raise ValueError(f"only levi-civita takes a shortlist; {rule.name} scores all words")
    # One at a time, so that a word encoded on the spot does not depend on the others, and all at
    # the start, so that an unknown word is reported before any long computation.
    emb, batches = rule.emb, list(_batches(rule, triples))
    vectors = [np.array([rule.vector(word) for word in places]) for places, _ in batches]
    for given, (places, run) in zip(vectors, batches, strict=True):
        rows = [emb.find(word) if isinstance(word, str) else None for word in places]
        own = [[] if row is None else [row] for row in rows]
        if ignore_case:
            own = [found and emb.cases(emb.words[found[0]]) for found in own]
        scorer = rule.scorer(given, rows)
        for a, b, c in run:
            keys = scorer.screen(a, b, c)
            if len(rule.barred):
                keys[rule.barred] = -np.inf
            for row in own[a] + own[b] + own[c]:
                keys[row] = -np.inf
            found = best(keys, k) if k > 1 else keys.argmax(0, keepdims=True)
            if not (len(found) and keys[found[0]] > -np.inf):
                raise ValueError("there is no word to answer with, apart from a, b and c")
            if scorer.floor:
                lows = [scorer.floor(a, b, c, row, keys.item(row)) for row in found.tolist()]
                found = (keys >= max(min(lows), _LOWEST)).nonzero()[0]
            yield scorer, (a, b, c), found


def analogy(
    model: Model,
    a: Target,
    b: Target,
    c: Target,
    geometry: str | Tempered = "tempered",
    k: int = 5,
    reference: str | ArrayLike = "uniform",
    shortlist: int | None = None,
    ignore_case: bool = False,
) -> Ranked:
    """The words d that best complete ``a : b = c : d``. The words a, b and c are no candidates.

    Args:
        model: Embeddings or a :class:`~orthosem.SoftmaxFamily`. A geometry that needs contexts
            takes Embeddings as ``SoftmaxFamily.tied(model)``.
        a: A word, a vector, or any text if the model has an encoder.
        b: Likewise.
        c: Likewise.
        geometry: ``"tempered"`` is the tuned rule, and a ``Tempered(...)`` is that rule with
            other settings; on a family it depends only on the predictions and the counts.
            ``"3cosadd"`` and ``"3cosmul"`` score as gensim does.
            The rest score minus a squared mismatch: ``"euclidean"`` between the offsets ``b - a``
            and ``d - c``, and ``"exponential"``, ``"mixture"``, ``"sphere"`` and ``"levi-civita"``
            between ``Log_a b`` and ``Log_c d``, both transported to the reference. The last three
            need every word's softmax, and refuse if words times contexts times dimensions (taken
            as at least 100) is over 3e12.
        k: How many words to return, if there are as many.
        reference: For the last four geometries: ``"uniform"``, ``"unigram"`` or a positive weight
            for each context.
        shortlist: Levi-Civita ranks only this many of the sphere's best words, and at least ``k``.
            By default 10, or 50 if contexts times dimensions squared is at most 100,000.
        ignore_case: Whether a, b and c are barred in every letter case.

    Returns:
        ``[(word, score)]``, best first; a higher score is better.

    Example:
        >>> from orthosem import Embeddings
        >>> words = ["man", "king", "woman", "queen", "apple"]
        >>> emb = Embeddings(words, [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, 0, 0]])
        >>> analogy(emb, "man", "king", "woman")[0][0]
        'queen'
    """
    k, rule = checks.whole("k", k, 1), Rule(model, geometry, reference)
    [(scorer, places, rows)] = _contenders(rule, [(a, b, c)], k, shortlist, ignore_case)
    keys, scores = scorer.exact(*places, rows)
    pairs = [(rule.emb.words[rows[i]], scores[i]) for i in best(keys, k)]
    return Ranked(pairs, "score", "{} : {} = {} : ?".format(*_names((a, b, c))))


def analogies(
    model: Model,
    triples: Iterable[Sequence[Target]],
    geometry: str | Tempered = "tempered",
    reference: str | ArrayLike = "uniform",
    shortlist: int | None = None,
    ignore_case: bool = False,
) -> Answers:
    """The best word of :func:`~orthosem.analogy` for each ``(a, b, c)``, much sooner."""
    asked, rule, words = checks.items(triples), Rule(model, geometry, reference), []
    for scorer, places, rows in _contenders(rule, asked, 1, shortlist, ignore_case):
        first = scorer.exact(*places, rows)[0].argmax() if len(rows) > 1 else 0
        words.append(rule.emb.words[rows[first]])
    return Answers(words, asked)
