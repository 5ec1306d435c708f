"""Putting targets to a dictionary, as explanations and senses both do."""

from collections.abc import Callable, Iterable
from threading import Lock
from typing import NamedTuple, TypeVar

import numpy as np

from orthosem.embeddings import Embeddings, Target, as_list
from orthosem.linalg import best, normalise, products
from orthosem.orthogonality.projection import basis, reject
from orthosem.queries.batches import in_batches
from orthosem.queries.dictionary import Dictionary, Recipe, answering, dictionary
from orthosem.queries.targets import (
    VECTOR,
    Exclude,
    Targets,
    check_exclude,
    resolve_targets,
    spellings,
)

T = TypeVar("T")


class Question(NamedTuple):
    """One target, in the space of the dictionary that will answer."""

    words: Dictionary
    name: str
    #: Orthonormal rows for what is given, whitened.
    given: np.ndarray
    #: What ``given`` leaves of the whitened target; and the same, averaged with its inflections.
    vector: np.ndarray
    query: np.ndarray
    #: The places of the words that may not answer.
    barred: np.ndarray
    #: The cosines of the query with the dictionary, in float32.
    rough: np.ndarray = np.empty(0)

    def nearest(self, count: int, spelling: float, bonus: np.ndarray) -> tuple[np.ndarray, ...]:
        """The places of the best words by cosine plus bonus, and their cosines less a discount."""
        scores = self.rough + bonus
        scores[self.barred] = -np.inf
        near = np.sort(best(scores, 2 * count))
        # Taken again, so that the rounding of a batch's product does not show.
        cosines = np.einsum("wd,d->w", self.words.vectors[near], self.query.astype(np.float32))
        if _is_word(self.name):
            cosines -= spelling * self.words.lookalikes(near, self.name.strip())[0]
        order = best(cosines + bonus[near], count)
        return near[order], cosines[order]


def _is_word(name: str) -> bool:
    return name is not VECTOR and " " not in name.strip()


def ask(
    answer: Callable[[Question], T],
    emb: Embeddings,
    targets: Iterable[Target],
    exclude: Exclude,
    vocabulary: str | Embeddings,
    label: str,
    recipe: Recipe | None = None,
    given: Target | Iterable[Target] = (),
) -> list[T]:
    """Put each target to ``answer``. Words go inside the prompt; phrases and vectors cannot."""
    other, exclude, given = answering(emb, vocabulary), check_exclude(exclude), as_list(given)
    said = [text for text in given if isinstance(text, str)]
    unsaid = [row for text in said for row in spellings(other).variants(text)]
    nothing = emb.lookup(given)[:0]  # an unknown word is reported before any dictionary is made
    preparing = Lock()

    def pose(name: str, vector: np.ndarray, barred: list[int]) -> Question:
        is_word = _is_word(name)
        with preparing:
            words = dictionary(other, recipe, other is emb and is_word and len(said) == len(given))
            space = words.emb if other is emb else emb
            vector = query = vector if space is emb else space.vector(name)
            span = basis(words.whiten(space.lookup(given))) if given else nothing
        if other is not emb:
            [barred] = resolve_targets(other, [name if name in other else vector], exclude).excluded
            barred += spellings(other).variants(name) if is_word and exclude != "self" else []
        elif name in emb and name is not VECTOR and exclude not in ("self", "paper"):
            query = words.pool(emb.index(name))
        vector, query = normalise(reject(words.whiten(np.array([vector, query])), span))
        if not vector.any():
            raise ValueError(f"{name!r} lies in the span of what is given, so nothing is left")
        places = words.places[barred + unsaid]
        return Question(words, name, span, vector, query, places[places >= 0])

    def answer_all(batch: Targets) -> list[T]:
        questions = list(map(pose, *batch))
        cosines = {
            words: products([q.query[None] for q in questions if q.words is words], words.vectors)
            for words in {question.words for question in questions}
        }
        return [answer(q._replace(rough=next(cosines[q.words])[0])) for q in questions]

    return in_batches(answer_all, emb, targets, exclude, label)
