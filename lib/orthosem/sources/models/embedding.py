"""A text encoder or a language model, given by name, as a source of embeddings."""

import os
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, UnknownWordError
from orthosem.sources import brown
from orthosem.sources.cache import cached_array, code
from orthosem.sources.files import FileNotice
from orthosem.sources.models import clip, language, sentences
from orthosem.sources.models.encoding import MAX_TEXTS, loading
from orthosem.sources.models.weights import Model, check_unchanged, fingerprint, locate


@lru_cache(maxsize=1)
def _open(model: Model, key: str, device: str) -> Callable[[list[str], list[str]], np.ndarray]:
    check_unchanged(model, key)
    with loading(model.path, device):
        if model.kind == "sentences":
            return partial(sentences.encode_with, sentences.open_model(str(model.path), device))
        weights = str(model.path) if model.path.is_file() else None
        parts = clip.open_model(model.architecture, weights, model.quick_gelu, device)
        return lambda texts, _: clip.encode_with(parts[0], parts[1], texts)


def _encode(
    model: Model | None, key: str, template: str, device: str, words: list[str]
) -> np.ndarray:
    texts = [template.replace("{}", word) for word in words]
    if model is None:
        return clip.cached(texts, device)
    software = clip.CODE if model.kind == "clip" else sentences.software()
    inputs = [software, code("transformers"), key, texts, words]
    return cached_array("model", inputs, lambda: _open(model, key, device)(texts, words))


def _readable(encode: Callable[[list[str]], np.ndarray], words: list[str]) -> np.ndarray:
    vectors = encode(words)
    for row in np.flatnonzero(~vectors.any(axis=1)):
        raise UnknownWordError(f"the model has only unknown tokens for {words[row]!r}")
    return vectors


def embed(
    model: str | os.PathLike[str] = "clip",
    texts: Iterable[str] | None = None,
    template: str = "",
    device: str = "cpu",
    tokens: bool = False,
) -> Embeddings:
    """Unit vectors from a text encoder, or the output embeddings of a causal language model.

    The result is cached under a hash of the model's files, and any other text gets its vector when
    it is asked about. Only safetensors weights are loaded, and no code of the model's own is run.

    Args:
        model: ``"clip"``, the book's model; a name on the Hugging Face hub, such as
            ``"all-MiniLM-L6-v2"`` or ``"distilbert/distilgpt2"``; a folder; or open_clip's
            architecture and tag or file of weights, such as ``"ViT-L-14:openai"``.
        texts: Words or phrases; by default Brown's, or a language model's own words. A repeat
            counts once. A text is never cut: one that is too long, or for a language model more
            than one token, is an error.
        template: A prompt with ``{}`` where each text goes, such as ``"a photo of a {}"``.
        device: A PyTorch device, such as ``"cuda"``.
        tokens: Give all of a language model's tokens, in order; ``##king`` continues a word.
    """
    checks.template("template", template)
    if texts is not None:
        texts = list(dict.fromkeys(checks.texts("texts", texts)))
        checks.whole("the number of texts", len(texts), 1, MAX_TEXTS)
    is_default = str(model).lower() in ("clip", "vit-b-32:openai", "vit-b-32-quickgelu:openai")
    found = None if is_default else locate(model)
    if found and found.kind == "language":
        if template or (tokens and texts):
            raise ValueError("a language model takes no template, and either words or tokens")
        return language.output_embeddings(found, texts, tokens)
    if tokens:
        raise ValueError(f"only a causal language model has tokens to give, and {model} is none")
    if is_default and texts is None and not template:
        return clip.clip_brown(device)
    known: dict[str, Any] = {}
    if texts is None:
        texts, known["counts"], known["tags"] = brown.vocabulary()
    encode = partial(_encode, found, fingerprint(found) if found else "", template or "{}", device)
    emb = Embeddings(texts, encode(texts), encoder=partial(_readable, encode), **known)
    if unread := [texts[row] for row in np.flatnonzero(~emb.usable)]:
        message = f"{model} has only unknown tokens, and so no vector, for {len(unread):,} of the"
        warnings.warn(f"{message} texts, such as {unread[0]!r}", FileNotice, stacklevel=2)
    return emb
