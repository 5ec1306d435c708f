"""A vocabulary with one vector a word."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from orthosem import checks, linalg

T = TypeVar("T")

#: A word, a phrase or a vector.
Target = str | ArrayLike


class UnknownWordError(ValueError):
    """A word has no vector, and the embeddings cannot make one."""


class _Fixed(list[str]):
    """A list that cannot be changed in place. Its copies and slices are plain lists."""

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("each entry goes with a row of the vectors; change a copy, list(...)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


def settle(owner: object, name: str, value: Any) -> None:
    """Let an attribute be set only once, and make it read-only if it is an array."""
    if name in vars(owner):
        raise AttributeError(f"queries rely on {name}; call {type(owner).__name__}(...) again")
    if isinstance(value, np.ndarray):
        value.flags.writeable = False


def _fold(word: str) -> str:
    # Not casefold(), which would merge the German Maße and Masse.
    return unicodedata.normalize("NFC", word.strip()).lower()


def as_list(targets: Target | Iterable[Target]) -> list[Any]:
    """Words and vectors as a list; one word, or one vector, counts as a list of one."""
    items = checks.items(targets)
    return [items] if items and all(isinstance(item, Real) for item in items) else items


def in_row_order(words: Iterable[str]) -> list[str]:
    """The words as a list. A map from words to their rows, as a tokenizer has, is sorted by row."""
    rows = dict(words) if isinstance(words, Mapping) else {}
    numbers = sorted(row for row in rows.values() if isinstance(row, Integral))
    if rows and numbers == [*range(len(rows))]:
        return sorted(rows, key=rows.__getitem__)
    return checks.items(words)


def _column(name: str, values: Any, words: list[str]) -> list[Any]:
    """One value a word. A dictionary or a Series that has words as its keys is read by them."""
    if not (hasattr(values, "keys") and any(word in values for word in words)):
        return checks.items(values)
    try:
        return [values[word] for word in words]
    except KeyError as error:
        raise ValueError(f"{name} has no entry for {error}") from None


def _matrix(vectors: ArrayLike) -> np.ndarray:
    """A float matrix that the caller cannot change afterwards."""
    given = np.asarray(vectors)
    if given.dtype.kind not in "fiub" or given.ndim != 2 or 0 in given.shape:
        raise ValueError(
            "vectors must be a matrix of real numbers with one row a word, "
            f"not {given.dtype} of shape {given.shape}"
        )
    dtype = np.float32 if given.dtype in (np.float16, np.float32) else np.float64
    return np.array(given, dtype, copy=True if given.flags.writeable else None, order="C")


class Embeddings:
    """Words and their vectors, which cannot be changed afterwards.

    Args:
        words: Distinct strings, or a dictionary from each to its row.
        vectors: One row a word. Lengths are kept, and so is float32 or float64. The matrix is
            copied unless it is read-only. A row that is zero or not finite has no direction: it
            answers no query, and asking about its word is an error.
        encoder: A function from a list of texts to their vectors, for texts outside ``words``.
        counts: How often each word occurs in some corpus, if known; in order, or keyed by word.
        tags: Each word's usual part of speech (``NOUN``, ``ADJ``, ``VERB``, ...), likewise.
        prompt: A template with ``{}``, inside which ``encoder`` describes a word better than alone.
            :func:`~orthosem.explain` then encodes the words in it.

    Example:
        >>> emb = Embeddings(["oak", "elm"], [[3, 4], [1, 0]])
        >>> emb["Oak"].tolist(), emb.index("elm")
        ([3.0, 4.0], 1)
    """

    def __init__(
        self,
        words: Iterable[str],
        vectors: ArrayLike,
        *,
        encoder: Callable[[list[str]], np.ndarray] | None = None,
        counts: ArrayLike | Mapping[str, float] | None = None,
        tags: Sequence[str] | Mapping[str, str] | None = None,
        prompt: str = "",
    ) -> None:
        listed = in_row_order(words)
        if isinstance(words, str) or not all(isinstance(word, str) for word in listed):
            raise ValueError("words must be a list of strings")
        self.words: list[str] = _Fixed(map(str, listed))
        self.vectors = _matrix(vectors)
        self.encoder, self.prompt = encoder, checks.template("prompt", prompt)
        self.counts = None if counts is None else np.array(_column("counts", counts, listed), float)
        self.tags = None if tags is None else _Fixed(_column("tags", tags, listed))
        for name, column in ("vectors", self.vectors), ("counts", self.counts), ("tags", self.tags):
            if column is not None and len(column) != len(self.words):
                raise ValueError(f"there are {len(self.words)} words but {len(column)} {name}")
        if self.counts is not None and self.counts.ndim > 1:
            raise ValueError("counts must hold one number a word")
        self._rows = {word: row for row, word in enumerate(self.words)}
        if len(self._rows) < len(self.words):
            word, times = Counter(self.words).most_common(1)[0]
            raise ValueError(f"words must be distinct, but {word!r} occurs {times} times")
        self._derived: dict[Callable[..., Any], tuple[tuple[Any, ...], Any]] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("words", "vectors", "counts", "tags"):
            settle(self, name, value)
        vars(self).update({name: value, "_derived": {}})  # which may rest on an encoder or prompt

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __getitem__(self, texts: str | Iterable[str]) -> np.ndarray:
        return self.vector(texts) if isinstance(texts, str) else self.lookup(texts)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle what was given, and nothing that was derived from it."""
        options = {name: getattr(self, name) for name in ("encoder", "counts", "tags", "prompt")}
        return partial(type(self), **options), (self.words, self.vectors)

    def __repr__(self) -> str:
        return f"Embeddings({len(self):,} words in {self.vectors.shape[1]} dimensions)"

    @cached_property
    def lengths(self) -> np.ndarray:
        """The length of each vector."""
        return linalg.lengths(self.vectors)

    @cached_property
    def usable(self) -> np.ndarray:
        """For each word, whether its vector has a direction."""
        return np.isfinite(self.lengths) & (self.lengths > 0)

    @cached_property
    def unit(self) -> np.ndarray:
        """The vectors at length one, in float32; a row without a direction is zero."""
        if self.vectors.dtype == np.float32 and np.all(abs(self.lengths - 1) < 3e-7):
            return self.vectors
        unit = linalg.normalise(self.vectors, np.float32)
        unit.flags.writeable = False
        return unit

    @cached_property
    def _folded(self) -> dict[str, tuple[int, ...]]:
        folded: dict[str, tuple[int, ...]] = {}
        for row, key in enumerate(map(_fold, self.words)):
            folded[key] = (*folded.get(key, ()), row)
        return folded

    def cases(self, word: str) -> list[int]:
        """The rows of ``word`` in every letter case."""
        return list(self._folded.get(_fold(word), ()))

    def find(self, word: str) -> int | None:
        """The row of ``word`` as typed, else in lower case, else in any case; or None."""
        for spelling in word, word.strip(), _fold(word):
            if spelling in self._rows:
                return self._rows[spelling]
        return min(self.cases(word), default=None)

    def index(self, word: str) -> int:
        """The row of ``word``; an unknown word is an error that offers close spellings."""
        row = self.find(checks.text("a word", word))
        if row is None:
            close = difflib.get_close_matches(_fold(word), self._folded, n=3, cutoff=0.6)
            offers = ", ".join(repr(self.words[self._folded[key][0]]) for key in close)
            hint = f"; did you mean {offers}?" if close else ""
            raise UnknownWordError(f"{word!r} is not in the vocabulary{hint}")
        if not self.usable[row]:
            raise UnknownWordError(f"the vector of {word!r} is zero or not finite")
        return row

    def vector(self, text: Target) -> np.ndarray:
        """The vector of one word or phrase, in float64; also ``emb[text]``."""
        return self.lookup([text] if np.ndim(text) else checks.text("a word", text))[0]

    def lookup(self, texts: Target | Iterable[Target]) -> np.ndarray:
        """One float64 row a text; those outside the vocabulary go to the encoder, if any.

        This is also ``emb[texts]``. A vector among the texts is checked, and stands for itself.
        """
        items, new = as_list(texts), {}
        found = np.empty((len(items), self.vectors.shape[1]))
        for i, item in enumerate(items):
            if not isinstance(item, str):
                found[i] = checks.vector(item, found.shape[1])
            elif self.encoder is None or item in self:
                found[i] = self.vectors[self.index(item)]
            else:
                new[i] = checks.text("a word", item)
        if self.encoder is not None and new:
            encoded, shape = np.asarray(self.encoder([*new.values()])), found[list(new)].shape
            if encoded.shape != shape or not linalg.normalise(encoded).any(axis=1).all():
                raise ValueError(
                    f"for {[*new.values()][:3]}, the encoder must give a matrix of shape {shape} "
                    "in which no row is zero or not finite"
                )
            found[list(new)] = encoded
        return found

    def derived(self, make: Callable[..., T], *settings: Any) -> T:
        """Return ``make(self, *settings)``, remembering the latest result of each ``make``."""
        kept = self._derived.get(make)
        if kept is None or kept[0] != settings:
            kept = self._derived[make] = (settings, make(self, *settings))
        return kept[1]


def check_embeddings(emb: object) -> None:
    """Refuse what is often passed in the place of embeddings."""
    how = "Embeddings(words, vectors), load, embed, from_gensim, or a family's balanced()"
    checks.instance("emb", emb, Embeddings, f"; get them from {how}")
