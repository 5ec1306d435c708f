"""The senses of a word: its neighbours, in groups that only the word itself links."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from orthosem.embeddings import Embeddings, Target
from orthosem.orthogonality.neighbourhood import MOST_SENSES, sense_groups
from orthosem.queries import results
from orthosem.queries.asking import Question, ask
from orthosem.queries.dictionary import Recipe
from orthosem.queries.targets import Exclude

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

#: The most neighbours that are grouped.
NEIGHBOURS = 100


class Senses(list[list[str]]):
    """A list of lists of words: one list a sense, the main sense first."""

    def __init__(
        self, groups: Iterable[list[str]] = (), target: str = "", cosines: Iterable[float] = ()
    ) -> None:
        super().__init__(groups)
        self.target = target
        #: For each sense, the mean whitened cosine of its words with the target.
        self.cosines = list(cosines)

    def to_frame(self) -> DataFrame:
        """One row a sense."""
        return results.frame(zip(self, self.cosines, strict=True), "words", "cosine")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each sense's first words, with a bar for its nearness to the target."""
        names = [", ".join(group[:3]) for group in self]
        return results.bars(ax, names, self.cosines, "mean cosine", self.target)

    def _repr_html_(self) -> str:
        return results.html(self.to_frame(), self.target)


class SenseLists(list[Senses]):
    """The senses of each of several targets."""

    def to_frame(self) -> DataFrame:
        """One row for each sense of each target."""
        rows = ((s.target, *sense) for s in self for sense in zip(s, s.cosines, strict=True))
        return results.frame(rows, "target", "words", "cosine")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a histogram of the numbers of senses."""
        return results.histogram(
            ax, list(map(len, self)), "senses", np.arange(MOST_SENSES + 2) - 0.5
        )

    def _repr_html_(self) -> str:
        return results.html(self.to_frame())


def _senses(question: Question) -> Senses:
    words, query = question.words, question.query
    near, nearness = question.nearest(NEIGHBOURS, Recipe.spelling, np.zeros_like(question.rough))
    # A small vocabulary has fewer true neighbours, and the rest are near only by chance.
    related = nearness > min(1.5 / np.sqrt(len(query)), nearness.max(initial=0) / 2)
    near, nearness = near[related], nearness[related]
    groups = [np.arange(len(near))] if len(near) else []
    if len(near) > 5:
        vectors, spelling = words.vectors[near].astype(float), words.lookalikes(near)
        spelling = Recipe.spelling * (spelling - spelling.mean())
        groups = sense_groups(vectors, query, nearness, spelling)
    cosines = [float((words.vectors[near[group]] @ query).mean()) for group in groups]
    names = ([words.words[i] for i in near[group]] for group in groups)
    return Senses(names, question.name, cosines)


def sense_lists(
    emb: Embeddings,
    targets: Iterable[Target],
    exclude: Exclude = "variants",
    vocabulary: str | Embeddings = "auto",
) -> SenseLists:
    """:func:`~orthosem.senses` for each target: the same answers, sooner."""
    return SenseLists(ask(_senses, emb, targets, exclude, vocabulary, "Senses"))


def senses(
    emb: Embeddings,
    target: Target,
    exclude: Exclude = "variants",
    vocabulary: str | Embeddings = "auto",
) -> Senses:
    """Group a word's neighbours by sense. Nothing is random.

    Given the word itself, neighbours of one sense stay alike, and those of different senses become
    opposed. A sense that the model hardly knows is missed, and two unrelated sides of one meaning,
    such as an ambulance's wheels and its doctors, can come out as two senses.

    Args:
        emb: The embeddings of the target.
        target: A word, a vector, or any text if ``emb`` has an encoder.
        exclude: Which words may not answer: ``"variants"``, ``"paper"``, ``"self"`` or a list.
        vocabulary: Which words answer, as for :func:`~orthosem.explain`.

    Returns:
        A :class:`~orthosem.Senses`: at most five lists, of at most eight words each. It is empty
        if no word that may answer is near the target.

    Example:
        >>> topics = np.repeat(np.eye(50)[:20], 4, axis=0)
        >>> vectors = topics + 0.05 * np.random.default_rng(0).standard_normal((80, 50))
        >>> emb = Embeddings([f"{t}{i}" for t in "abcdefghijklmnopqrst" for i in "1234"], vectors)
        >>> [sorted(words) for words in senses(emb, 3 * topics[0] + 2 * topics[4])]
        [['a1', 'a2', 'a3', 'a4'], ['b1', 'b2', 'b3', 'b4']]
    """
    return sense_lists(emb, [target], exclude, vocabulary)[0]
