"""The embeddings that a set of options asks for, on the command line or in a chapter."""

import warnings
from typing import Any, NamedTuple

from orthosem.embeddings import Embeddings
from orthosem.geometry.family import SoftmaxFamily
from orthosem.sources import files
from orthosem.sources.models.embedding import embed


class Choice(NamedTuple):
    """What was chosen, and what the user should know about the files that it came from."""

    embeddings: Embeddings
    family: SoftmaxFamily | None
    notices: list[str]


def choose(
    vectors: str = "",
    words: str = "",
    contexts: str = "",
    model: str = "",
    template: str = "",
    device: str = "cpu",
    key: str = "",
    context_key: str = "",
    limit: int | None = None,
    word_column: str | int = "",
    columns: Any = "",
    encoding: str = "",
    tokens: bool = False,
) -> Choice:
    """Read ``vectors`` if it is given, and else encode ``words``, or Brown, with ``model``."""
    if vectors and (model or template or tokens):
        raise ValueError("give either vectors or a model with its template and tokens, not both")
    if not vectors and (contexts or key or context_key or columns or limit is not None):
        raise ValueError("contexts, key, context_key, columns and limit need a file of vectors")
    if not (vectors or words) and (word_column or encoding):
        raise ValueError("word_column and encoding need a file of vectors or of words")
    options: dict[str, Any] = {"word_column": word_column or None, "encoding": encoding or None}
    family = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", files.FileNotice)
        if vectors:
            options |= {"words": words or None, "key": key or None, "limit": limit}
            options["columns"] = columns or None
        if contexts or context_key:
            options["context_key"] = context_key or None
            family = files.load_family(vectors, contexts or None, **options)
            emb = family.embeddings
        elif vectors:
            emb = files.load(vectors, **options)
        else:
            texts = files.read_words(words, **options) if words else None
            emb = embed(model or "clip", texts, template, device, tokens)
    notices = [str(w.message) for w in caught if w.category is files.FileNotice]
    return Choice(emb, family, list(dict.fromkeys(notices)))
