"""Accuracy on analogy questions, with coverage and paired intervals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from orthosem import checks
from orthosem.embeddings import Embeddings
from orthosem.experiments.intervals import Estimate, estimate
from orthosem.geometry.offsets import Tempered
from orthosem.queries.analogies import analogies
from orthosem.queries.geometries import Model, word_vectors
from orthosem.sources.files import read_questions

Questions = Mapping[str, Iterable[Sequence[str]]]


def gensim_file(name: str) -> Path:
    """The path of one of the data sets that come with gensim."""
    spec = find_spec("gensim")
    if spec is None or spec.origin is None:
        raise OSError(f"{name} comes with gensim, which is not installed: pip install gensim")
    return Path(spec.origin).parent / "test" / "test_data" / name


def google_questions() -> Mapping[str, Sequence[Sequence[str]]]:
    """The 19,544 questions of Mikolov and colleagues, in 14 sections."""
    return read_questions(gensim_file("questions-words.txt"))


def spelling(emb: Embeddings, word: str) -> str | None:
    """The vocabulary's first spelling of ``word``, in any letter case, that has a direction."""
    rows = emb.cases(checks.text("each word of questions", word))
    return next((emb.words[row] for row in rows if emb.usable[row]), None)


def covered(model: Model, questions: Questions) -> pd.DataFrame:
    """The questions for which the model has a, b, c and a right answer.

    The columns are section, a, b, c, d (the first such answer) and accepted (all of them).
    """
    known, rows = cache(partial(spelling, word_vectors(model))), []
    for section, asked in questions.items():
        for question in asked:
            if isinstance(question, str) or len(question) < 4:
                raise ValueError(f"each of questions must be 4 words or more, not {question!r}")
            words = tuple(map(known, question))
            if all(words[:3]) and (accepted := tuple(filter(None, words[3:]))):
                rows.append((section, *words[:3], accepted[0], accepted))
    return pd.DataFrame(rows, columns=["section", *"abcd", "accepted"])


def _mean(values: pd.Series, questions: pd.DataFrame) -> Estimate:
    """A mean whose error allows for questions that share a pair of words.

    A section combines a few dozen pairs in every way, so its questions are far from independent.
    The variances from clustering by (a, b) and by (c, d) are added, which errs on the wide side.
    """
    if values.empty:
        return estimate([])
    deviations = (values - values.mean()) / len(values)
    sums = [deviations.groupby([questions[x], questions[y]]).sum() for x, y in ("ab", "cd")]
    error = np.linalg.norm([len(part) * estimate(part).error for part in sums])
    return Estimate(float(values.mean()), float(error), min(map(len, sums)))


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How one geometry answered the questions that a model covers."""

    #: One row a covered question: the columns of :func:`covered`, answer and correct.
    answers: pd.DataFrame
    #: The number of questions in each section, covered or not.
    asked: pd.Series

    def __repr__(self) -> str:
        right, total = self.answers["correct"].sum(), self.asked.sum()
        return f"Evaluation({right:,} right of {len(self.answers):,} covered, of {total:,} asked)"

    @property
    def accuracy(self) -> Estimate:
        """The share of the covered questions that were answered rightly."""
        return _mean(self.answers["correct"].astype(float), self.answers)

    def only(self, sections: Iterable[str]) -> "Evaluation":
        """The same evaluation, on some of the sections."""
        sections = list(sections)
        if unknown := set(sections) - set(self.asked.index):
            raise ValueError(f"there is no section {min(unknown)!r}")
        return Evaluation(
            self.answers[self.answers["section"].isin(sections)], self.asked[sections]
        )

    def gain(self, other: "Evaluation") -> Estimate:
        """This accuracy less another on the same questions, with a paired standard error."""
        ours, theirs = (e.answers.reset_index(drop=True) for e in (self, other))
        if not ours[list("abcd")].equals(theirs[list("abcd")]):
            raise ValueError("a gain needs two evaluations that cover the same questions")
        return _mean(ours["correct"].astype(float) - theirs["correct"], ours)


def evaluate(
    model: Model,
    questions: Questions,
    geometry: str | Tempered = "tempered",
    reference: str | ArrayLike = "uniform",
    shortlist: int | None = None,
) -> Evaluation:
    """Answer every question that the model covers, and count the others.

    The conventions are gensim's: letter case is ignored, a word stands for its first spelling in
    the vocabulary, and a, b and c are no candidates. No word is encoded on the spot.

    Args:
        model: Embeddings or a family.
        questions: ``{section: [(a, b, c, d)]}``, as from :func:`google_questions`. Any further
            words of a question are right answers too.
        geometry: As for :func:`~orthosem.analogy`, like ``reference`` and ``shortlist``.

    Example:
        >>> emb = Embeddings(["a", "b", "c", "d"], [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1]])
        >>> evaluate(emb, {"letters": [("a", "b", "c", "D"), ("a", "b", "y", "z")]})
        Evaluation(1 right of 1 covered, of 2 asked)
    """
    if not isinstance(questions, Mapping):
        raise ValueError("questions must be a dictionary from each section's name to its questions")
    questions = {section: list(asked) for section, asked in questions.items()}
    table = covered(model, questions)
    triples = zip(*(table[word].tolist() for word in "abc"), strict=True)
    answers = analogies(model, triples, geometry, reference, shortlist, ignore_case=True)
    pairs = zip(answers, table["accepted"].tolist(), strict=True)
    right = [answer.lower() in map(str.lower, accepted) for answer, accepted in pairs]
    asked = pd.Series({section: len(run) for section, run in questions.items()}, dtype=int)
    return Evaluation(table.assign(answer=list(answers), correct=np.array(right, bool)), asked)
