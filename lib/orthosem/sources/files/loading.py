"""Embeddings and softmax families from files, or from a gensim model."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, in_row_order
from orthosem.geometry.family import SoftmaxFamily
from orthosem.sources.files.formats import Options, read_file
from orthosem.sources.files.lists import Labels, read_labels
from orthosem.sources.files.numbers import Vectors
from orthosem.sources.files.opening import ENCODING, File, escape_bytes, first_few, notice

Words = File | Iterable[str] | None
Column = str | int

_WHOLE_WORD = re.compile(r"[Ġ▁](?![Ġ▁Ċ])(\w.*)|(\w.*)</w>")


def _read(path: File, words: Words, options: Options, glove: bool = False) -> Vectors:
    """The file's matrix, with a word for each row if there are any."""
    limit = None if options.limit is None else checks.whole("limit", options.limit, 1)
    if words is None:
        found, matrix, paired = read_file(path, 0, options, glove)
    else:
        if isinstance(words, str | os.PathLike):
            source, labels = words, read_labels(words, options.word_column, options.encoding)
        else:
            source, labels = "words", Labels(in_row_order(words))
        if not labels.words or not all(isinstance(word, str) for word in labels.words):
            raise ValueError("words must be a file of labels or a list of strings")
        bare = options._replace(limit=None, word_column=None)
        own, matrix, paired = read_file(path, len(labels.words), bare, glove)
        if own is not None:
            raise ValueError(f"{path} has its own words ({first_few(own)}), so it takes no labels")
        found = labels.placed(source, path, *matrix.shape)
    if limit and limit < len(matrix) and (found is None or len(found) == len(matrix)):
        found, matrix = found and found[:limit], matrix[:limit].copy()
    return Vectors(found, matrix, paired)


def _whole_words(path: File, tokens: list[str]) -> list[str]:
    """A tokenizer's vocabulary as words: Ġking or ▁king is king, and the suffix is ##king."""
    marks = [_WHOLE_WORD.fullmatch(token) for token in tokens]
    if 10 * sum(map(bool, marks)) < len(tokens):
        return tokens
    from tokenizers.decoders import ByteLevel

    spell, as_bytes = ByteLevel().decode, "▁" not in "".join(tokens)
    words = [mark and (mark[1] or mark[2]) for mark in marks]
    words = [w and (spell([w]) if as_bytes and "\ufffd" not in spell([w]) else w) for w in words]
    notice(path, "tokens marked as whole words lose the mark, and parts of words start with ##")
    taken = set(words)
    pieces = ["##" * bool(t in taken or re.match("[A-Za-z0-9]", t)) + t for t in tokens]
    return [word or piece for word, piece in zip(words, pieces, strict=True)]


def _tidy(path: File, words: list[str] | None, matrix: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Mark broken words, and drop repeated and blank ones."""
    if words is None:
        raise ValueError(
            f"{path} has {len(matrix):,} vectors but no words; name their labels with words"
        )
    if len(words) != len(matrix):
        raise ValueError(f"{path} has {len(words):,} words, but its matrix has {len(matrix)} rows")
    foreign = [word for word in words if not word.isascii()]
    if broken := {word: escape_bytes(word) for word in foreign if escape_bytes(word) != word}:
        if 2 * len(broken) > len(foreign):  # word2vec cuts a few long words inside a character
            raise ValueError(f"{path}: {next(iter(broken.values()))[:40]!r} {ENCODING}")
        notice(path, f"bytes that are not UTF-8 are written out in {first_few([*broken.values()])}")
    words = _whole_words(path, [broken.get(word, word) for word in words])
    first: dict[str, int] = {}
    if repeats := [w for row, w in enumerate(words) if w and first.setdefault(w, row) != row]:
        notice(
            path, f"duplicate words keep their first vector: {first_few([*dict.fromkeys(repeats)])}"
        )
    if not first:
        raise ValueError(f"{path}: every word is blank")
    if "" in words:
        notice(path, f"vectors without a word are left out: {words.count(''):,} of them")
    rows = list(first.values())
    for start in range(0, len(rows) * (len(rows) < len(words)), 256):  # in place, to save memory
        matrix[start : min(start + 256, len(rows))] = matrix[rows[start : start + 256]]
    matrix.flags.writeable = False
    return list(first), matrix[: len(rows)]


def load(
    path: File,
    words: Words = None,
    *,
    key: str | None = None,
    limit: int | None = None,
    word_column: Column | None = None,
    columns: Column | Sequence[Column] | None = None,
    encoding: str | None = None,
) -> Embeddings:
    """Read embeddings from a file, whose format is told from its contents.

    Nothing is ever unpickled. Whatever is left out or marked is reported in a warning.

    Args:
        path: word2vec, GloVe, CSV, TSV, JSON, JSON Lines, Parquet, NumPy or safetensors.
        words: For a matrix without words, the file of labels, or the labels themselves.
        key: The matrix to read, in an ``.npz`` or safetensors file that holds several.
        limit: Read only the first so many words.
        word_column: The column of words, by its heading or its position from 1.
        columns: Those of the vectors, likewise: ``"embedding"``, ``["x", "y"]`` or ``"3..302"``.
        encoding: That of text which is not UTF-8 or UTF-16, such as ``"cp1252"``.
    """
    found, matrix, paired = _read(path, words, Options(key, limit, word_column, columns, encoding))
    if paired:
        raise ValueError(f"{path} is GloVe's output of two matrices; name it as the contexts too")
    emb = Embeddings(*_tidy(path, found, matrix))
    if not emb.usable.any():
        raise ValueError(f"{path}: every vector is zero or not finite")
    if unusable := [emb.words[row] for row in np.flatnonzero(~emb.usable)]:
        notice(path, f"vectors that are zero or not finite answer no query: {first_few(unusable)}")
    return emb


def load_family(
    path: File,
    contexts: File | None = None,
    words: Words = None,
    *,
    key: str | None = None,
    context_key: str | None = None,
    limit: int | None = None,
    word_column: Column | None = None,
    columns: Column | Sequence[Column] | None = None,
    encoding: str | None = None,
) -> SoftmaxFamily:
    """Read word vectors and context vectors as a :class:`~orthosem.SoftmaxFamily`.

    ``contexts`` is a second file, which needs no labels, and ``context_key`` names its matrix. If
    it is ``path`` again, each row holds GloVe's two vectors (``-model 0``), and the context biases
    give the base measure. The other arguments are those of :func:`~orthosem.load`.
    """
    options, other = Options(key, limit, word_column, columns, encoding), contexts or path
    same = Path(path).expanduser().resolve() == Path(other).expanduser().resolve()
    found, U, paired = _read(path, words, options, glove := same and context_key is None)
    (found, U), base = _tidy(path, found, U), None
    if glove:
        width, odd = divmod(U.shape[1] - 2, 2)
        if odd or width < 1 or not (contexts or paired):
            raise ValueError(
                f"{path} is not GloVe's output of two matrices, or does not say so; give contexts: "
                "a second file, or this one again if each row has 2d + 2 numbers from -model 0"
            )
        U, V, bias = U[:, :width], U[:, width + 1 : -1], U[:, -1].astype(float)
        base = np.exp(bias - bias.max())
    else:
        names, V, _ = _read(other, None, options._replace(key=context_key, word_column=None))
        V = _tidy(other, names, V)[1] if names is not None and context_key is None else V
    try:
        return SoftmaxFamily(found, U, V, base)
    except ValueError as error:
        raise ValueError(f"{path} as U and {other} as V: {error}") from None


def from_gensim(model: Any, contexts: bool = False) -> Embeddings | SoftmaxFamily:
    """Convert a gensim model, or its ``KeyedVectors``, with its counts. The vectors are copied.

    With ``contexts``, a model trained by negative sampling becomes a
    :class:`~orthosem.SoftmaxFamily`, whose base measure is the model's noise distribution.
    """
    if not hasattr(kept := getattr(model, "wv", model), "index_to_key"):
        raise ValueError(f"model must be a gensim model or KeyedVectors, not {type(model)}")
    if getattr(model, "dbow", False) and not model.dbow_words:
        raise ValueError("Doc2Vec(dm=0) trains no word vectors; pass model.dv, or use dbow_words=1")
    rows = [row for row, word in enumerate(kept.index_to_key) if word is not None]
    words = [str(kept.index_to_key[row]) for row in rows]
    counts = kept.expandos["count"][rows] if "count" in kept.expandos else None
    if not contexts:
        # Vectors read from a file have made-up counts, which fall by one from word to word.
        counts = None if counts is None or (np.diff(counts) == -1).all() else counts
        return Embeddings(words, kept.vectors[rows], counts=counts)
    # gensim keeps its own settings on a model that Facebook's fastText trained.
    native = hasattr(model, "num_original_vectors")
    if not hasattr(model, "syn1neg") or counts is None or (native and model.hs):
        raise ValueError("contexts needs a whole model that was trained with negative sampling")
    noise = counts ** (0.5 if native else float(model.ns_exponent))
    return SoftmaxFamily(words, kept.vectors, model.syn1neg, noise, unigram=counts, counts=counts)
