"""The rows of an atlas: what the queries answer for each word."""

from dataclasses import dataclass, replace
from threading import Lock

import pyarrow as pa
from threadpoolctl import threadpool_limits

from orthosem import checks
from orthosem.embeddings import Embeddings
from orthosem.queries.boundaries import check_candidates, markov_boundaries
from orthosem.queries.dictionary import answering
from orthosem.queries.explanations import explanations
from orthosem.queries.neighbours import neighbour_lists, random_spans
from orthosem.queries.senses import sense_lists
from orthosem.queries.targets import Exclude, check_exclude
from orthosem.queries.tested import grow_shrink_many

# Two queries run mostly in Python. Threads take turns at them, and meanwhile multiply matrices.
_INTERPRETER = Lock()

_WORDS, _NUMBERS = pa.list_(pa.string()), pa.list_(pa.float32())
SCHEMA = pa.schema(
    {
        "word": pa.string(),
        "neighbours": _WORDS,
        "neighbour_cosines": _NUMBERS,
        "candidates": _WORDS,
        "candidate_cosines": _NUMBERS,
        "boundary": _WORDS,
        "score": pa.float32(),
        "excluded": _WORDS,
        "explanation": _WORDS,
        "weights": _NUMBERS,
        "unexplained": pa.float32(),
        "tested_boundary": _WORDS,
        "partials": _NUMBERS,
        "threshold": pa.float32(),
        "largest_outside": pa.float32(),
        "whitened": pa.bool_(),
        "senses": pa.list_(_WORDS),
    }
)


@dataclass(frozen=True)
class Settings:
    """The arguments of the queries that fill an atlas.

    ``k``, ``n_r``, ``d_r`` and ``seed`` are those of :func:`~orthosem.markov_boundary`, and ``k``
    is also the number of neighbours. ``explain_k`` is the length of an explanation, ``level`` is
    that of :func:`~orthosem.grow_shrink`, and ``vocabulary`` says which words make explanations
    and senses. ``exclude`` applies to every answer.
    """

    k: int | None = None
    n_r: int = 10
    d_r: int | None = None
    seed: int = 0
    exclude: Exclude = "variants"
    explain_k: int = 5
    level: float = 0.05
    vocabulary: str | Embeddings = "auto"

    def resolved(self, emb: Embeddings) -> "Settings":
        """The same settings, checked, and with what each default comes to for ``emb``."""
        check_candidates(self.k)
        checked = replace(
            self,
            k=self.k and int(self.k),
            exclude=check_exclude(self.exclude),
            explain_k=checks.whole("explain_k", self.explain_k, 1),
            level=checks.between("level", self.level, 0, 1),
            vocabulary="own" if (other := answering(emb, self.vocabulary)) is emb else other,
        )
        with threadpool_limits(1, "blas"):
            spans = random_spans(emb, self.n_r, self.d_r, self.seed)
        return replace(checked, n_r=spans.n_r, d_r=spans.d_r, seed=spans.seed)


def answerable(emb: Embeddings, words: list[str]) -> list[str]:
    """The words that are not blank, and whose vectors have a direction."""
    return [w for w in words if w.strip() and ((row := emb.find(w)) is None or emb.usable[row])]


def entries(emb: Embeddings, words: list[str], s: Settings) -> pa.Table:
    """One row a word. A word that is not :func:`answerable` has nulls for answers."""
    asked = answerable(emb, words)
    with threadpool_limits(1, "blas"):  # so that rounding is the same on any number of cores
        with _INTERPRETER:
            explained = explanations(emb, asked, s.explain_k, s.exclude, vocabulary=s.vocabulary)
            grouped = sense_lists(emb, asked, exclude=s.exclude, vocabulary=s.vocabulary)
        answers = zip(
            neighbour_lists(emb, asked, s.k or 10, exclude=s.exclude),
            markov_boundaries(emb, asked, s.k, s.n_r, s.d_r, s.seed, s.exclude),
            explained,
            grow_shrink_many(emb, asked, s.level, s.exclude),
            grouped,
            strict=True,
        )
    found = {
        word: {
            "neighbours": [other for other, _ in near],
            "neighbour_cosines": [cosine for _, cosine in near],
            "candidates": boundary.candidates,
            "candidate_cosines": boundary.cosines,
            "boundary": boundary.words,
            "score": boundary.score,
            "excluded": boundary.excluded,
            "explanation": explanation.words,
            "weights": explanation.weights,
            "unexplained": explanation.unexplained,
            "tested_boundary": tested.words,
            "partials": tested.partials,
            "threshold": tested.threshold,
            "largest_outside": tested.largest_outside,
            "whitened": tested.whitened,
            "senses": senses,
        }
        for word, (near, boundary, explanation, tested, senses) in zip(asked, answers, strict=True)
    }
    return pa.Table.from_pylist([{"word": word, **found.get(word, {})} for word in words], SCHEMA)
