"""A few distinct, ordinary words that explain a word or phrase."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, Target
from orthosem.linalg import best, blocks, normalise
from orthosem.orthogonality.neighbourhood import support
from orthosem.orthogonality.projection import VANISHING, reject
from orthosem.queries import results
from orthosem.queries.asking import Question, ask
from orthosem.queries.dictionary import Recipe as Recipe
from orthosem.queries.targets import Exclude

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

#: The most words in an explanation.
MAX_WORDS = 100
#: The words are chosen among this many near ones, of which the first ``VOTERS`` give support.
CANDIDATES, VOTERS = 150, 80
#: So many words may be put off to the end because they would make a weight negative.
PATIENCE = 20


@dataclass(frozen=True)
class Explanation:
    """The words that explain one target."""

    #: The target, as it was asked for.
    target: str
    #: The explaining words, in the order in which they were chosen.
    words: list[str]
    #: The least-squares coefficients of the words in the target, all whitened and of length one.
    weights: list[float]
    #: The share of the whitened target's squared length that lies outside the words' span.
    unexplained: float

    def __repr__(self) -> str:
        terms = [f"{x:z.2f} {word!r}" for word, x in zip(self.words, self.weights, strict=True)]
        fit = " + ".join(terms) or "0"
        return f"Explanation({self.target!r} = {fit}, {self.unexplained:.0%} unexplained)"

    def to_frame(self) -> DataFrame:
        """One row a word, with its weight."""
        return results.frame(zip(self.words, self.weights, strict=True), "word", "weight")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw one bar a word, on ``ax`` or on a new figure."""
        title = f"{self.target}: {self.unexplained:.0%} unexplained"
        return results.bars(ax, self.words, self.weights, "weight", title)

    def _repr_html_(self) -> str:
        return results.html(self.to_frame(), f"{self.target}: {self.unexplained:.0%} unexplained")


class Explanations(list[Explanation]):
    """The explanations of several targets."""

    def to_frame(self) -> DataFrame:
        """One row a target."""
        rows = ((x.target, x.words, x.weights, x.unexplained) for x in self)
        return results.frame(rows, "target", "words", "weights", "unexplained")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a histogram of the unexplained shares."""
        return results.histogram(ax, [x.unexplained for x in self], "share unexplained")

    def _repr_html_(self) -> str:
        return results.html(self.to_frame().drop(columns="weights"))


def _same_root(a: str, b: str) -> bool:
    """Whether one word is nearly the start of the other, as with wood and wooden."""
    root = max(4, min(len(a), len(b)) - 2)
    return min(len(a), len(b)) >= 4 and a[:root].lower() == b[:root].lower() and (a + b).isalpha()


def _candidates(question: Question, recipe: Recipe) -> Iterator[tuple[str, np.ndarray]]:
    """The target's near words in order of merit, each with its own whitened vector."""
    words = question.words
    prior = recipe.frequency * words.commonness
    lenient = 0.3 * prior  # rare neighbours vote too
    near, cosines = question.nearest(CANDIDATES, recipe.spelling, lenient)
    if not len(near):
        return
    scores, voters = cosines + lenient[near], min(VOTERS, len(prior) // 10, len(near) - 1)
    votes = np.sqrt(scores[:voters] - scores[voters])
    backing = support(words.vectors[near], votes, *words.related)
    merit = cosines + prior[near] + recipe.support * np.log(0.03 + backing)
    ranked = near[best(merit, len(near))]
    for block in blocks(len(ranked), 1, 8):
        atoms = reject(words.whiten(words.emb.vectors[words.rows[ranked[block]]]), question.given)
        yield from zip([words.words[i] for i in ranked[block]], normalise(atoms), strict=True)


def _explain(question: Question, k: int, recipe: Recipe, root: str) -> Explanation:
    """Take the best words that repeat neither ``root`` nor one another, and fit their weights."""
    target = question.vector
    chosen: list[str] = []
    lemmas: set[str] = set()
    put_off: list[tuple[str, np.ndarray]] = []
    atoms, weights = np.empty((0, len(target))), np.empty(0)
    offers = chain(zip(_candidates(question, recipe), repeat(True)), zip(put_off, repeat(False)))
    for (word, atom), can_wait in offers:
        keys = question.words.spellings.keys(word)
        if (
            (len(word) > len(root) and _same_root(word, root))
            or any(_same_root(word, earlier) for earlier in chosen)
            or not lemmas.isdisjoint(keys)
            or not atom.any()
            or (atoms @ atom > 1 - 1e-6).any()
        ):
            continue
        more = np.vstack([atoms, atom])
        fit = np.linalg.lstsq(more @ more.T, more @ target, rcond=VANISHING**2)[0]
        if fit.min() < 0 and can_wait and len(put_off) < PATIENCE:
            put_off.append((word, atom))
            continue
        chosen, lemmas, atoms, weights = [*chosen, word], lemmas.union(keys), more, fit
        if len(chosen) == k:
            break
    left = target - weights @ atoms
    return Explanation(question.name, chosen, weights.tolist(), min(float(left @ left), 1.0))


def check_size(k: int) -> int:
    """Refuse a number of words that is past the limit."""
    return checks.whole("k", k, 1, MAX_WORDS)


def explanations(
    emb: Embeddings,
    targets: Iterable[Target],
    k: int = 5,
    exclude: Exclude = "variants",
    recipe: Recipe | None = None,
    given: Target | Iterable[Target] = (),
    vocabulary: str | Embeddings = "auto",
) -> Explanations:
    """:func:`~orthosem.explain` for each target: the same answers, sooner."""
    k, recipe = check_size(k), checks.instance("recipe", recipe or Recipe(), Recipe)

    def answer(question: Question) -> Explanation:
        lenient = isinstance(exclude, str) and exclude != "variants"
        return _explain(question, k, recipe, "" if lenient else question.name.strip())

    found = ask(answer, emb, targets, exclude, vocabulary, "Explanations", recipe, given)
    return Explanations(found)


def explain(
    emb: Embeddings,
    target: Target,
    k: int = 5,
    exclude: Exclude = "variants",
    recipe: Recipe | None = None,
    given: Target | Iterable[Target] = (),
    vocabulary: str | Embeddings = "auto",
) -> Explanation:
    """Explain a word or phrase by a few distinct, ordinary words. Nothing is random.

    A word is chosen for being near the target after ridge whitening, related to many of the
    target's other neighbours, common, and more than a lookalike. If ``emb`` has a ``prompt``, as
    Brown under CLIP does, then a word and the words that explain it are encoded inside it.

    Args:
        emb: The embeddings of the target.
        target: A word, a vector, or any text if ``emb`` has an encoder.
        k: How many words to return, at most 100; fewer if fewer may answer. A greater ``k`` keeps
            the earlier words.
        exclude: Which words may not answer: ``"variants"``, ``"paper"``, ``"self"`` or a list.
            A word and its inflections answer as one, so barring one bars them all.
        recipe: Other strengths for the ingredients, as a :class:`~orthosem.Recipe`.
        given: Words or vectors to condition on. What they leave of the target is explained.
        vocabulary: Which words answer: ``"own"``; ``"ordinary"``, Brown's words under ``emb``'s
            encoder; or other embeddings in the same space. ``"auto"`` takes ordinary words if
            ``emb`` has an encoder and holds mostly English phrases, and else its own.

    Returns:
        An :class:`~orthosem.Explanation`.

    Example:
        >>> words = ["zebra", "zebras", "striped", "animal", "teapot"]
        >>> emb = Embeddings(words, [[4, 3, 0], [4, 3, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
        >>> explain(emb, "zebra", k=2).words
        ['striped', 'animal']
    """
    return explanations(emb, [target], k, exclude, recipe, given, vocabulary)[0]
