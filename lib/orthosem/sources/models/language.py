"""Causal language models: their output embeddings, and their softmax family of prompts."""

import os
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, UnknownWordError
from orthosem.geometry.family import SoftmaxFamily
from orthosem.sources.cache import cached_array, code
from orthosem.sources.models.encoding import MAX_TEXTS, by_length, check_length, loading
from orthosem.sources.models.weights import Model, check_unchanged, fingerprint, locate

_CODE = code("*/models/encoding.py", "*/models/language.py", "simplemma", "transformers")


class _Prompts(Embeddings):
    """Prompts are found only as typed: a capital or a space changes what the model predicts."""

    def find(self, word: str) -> int | None:
        return self._rows.get(word)


@lru_cache(maxsize=1)
def _tokenizer(model: Model, key: str) -> Any:
    from transformers import AutoTokenizer

    check_unchanged(model, key)
    with loading(model.path):
        return AutoTokenizer.from_pretrained(model.path, trust_remote_code=False)


@lru_cache(maxsize=1)
def _network(model: Model, key: str, device: str) -> Any:
    from transformers import AutoModelForCausalLM

    check_unchanged(model, key)
    options = {"use_safetensors": True, "trust_remote_code": False, "output_loading_info": True}
    with loading(model.path, device):
        network, info = AutoModelForCausalLM.from_pretrained(model.path, dtype="float32", **options)
        if info["missing_keys"]:  # transformers would draw them at random
            raise ValueError(f"it has no weights for {', '.join(sorted(info['missing_keys']))}")
        return network.to(device).requires_grad_(False)


def _pieces(tokenizer: Any, words: list[str]) -> list[list[int]]:
    """The tokens of each word as it stands in running text, after a space."""
    texts = ["a", *(f"a {word.strip()}" for word in words)]
    before, *sequences = tokenizer(texts, add_special_tokens=False, verbose=False).input_ids
    return [sequence[len(before) :] for sequence in sequences]


def _table(network: Any, tokenizer: Any) -> np.ndarray:
    """For each token its name, whether it is a word, its output embedding and its bias."""
    from simplemma import is_known

    head = network.get_output_embeddings()
    size, width = head.weight.shape
    texts = [tokenizer.decode([token]).strip() for token in range(size)]
    whole = [pieces == [token] for token, pieces in enumerate(_pieces(tokenizer, texts))]
    names: dict[str, None] = {}
    for token, text in enumerate(texts):
        is_plain = text and text.isprintable() and "\ufffd" not in text
        name = text if is_plain else tokenizer.convert_ids_to_tokens(token) or "unused"
        name = name if whole[token] else f"##{name}"
        names[f"{name}#{token}" if name in names else name] = None
    # A token such as " eleph" is no word. It exists only as a step towards a longer token.
    spellings = sorted({text.lower() for text, ok in zip(texts, whole, strict=True) if ok})
    steps = {a for a, b in pairwise(spellings) if b.startswith(a) and a and not is_known(a, "en")}
    words = [name.isalpha() and name.lower() not in steps for name in names]
    bias = np.zeros(size) if head.bias is None else head.bias.cpu().numpy()
    columns = [("name", f"U{max(map(len, names))}"), ("word", "?"), ("v", "f4", width), ("b", "f4")]
    return np.rec.fromarrays([list(names), words, head.weight.cpu().numpy(), bias], dtype=columns)


def _tokens(model: Model, key: str, device: str = "cpu") -> np.ndarray:
    return cached_array(
        "tokens", [_CODE, key], lambda: _table(_network(model, key, device), _tokenizer(model, key))
    )


def _word_vectors(model: Model, key: str, words: list[str]) -> np.ndarray:
    def compute() -> np.ndarray:
        tokenizer = _tokenizer(model, key)
        found = _pieces(tokenizer, words)
        for word, pieces in zip(words, found, strict=True):
            if len(pieces) != 1 or pieces == [tokenizer.unk_token_id]:
                shown = " + ".join(repr(tokenizer.decode([piece])) for piece in pieces)
                raise UnknownWordError(f"the model has no one token for {word!r}: it reads {shown}")
        return _tokens(model, key)["v"][np.ravel(found)]

    return cached_array("words", [_CODE, key, words], compute)


def output_embeddings(model: Model, words: list[str] | None, tokens: bool) -> Embeddings:
    """The rows of the output matrix for these words, for all its words, or for all its tokens."""
    key = fingerprint(model)
    encoder = partial(_word_vectors, model, key)
    if words:
        return Embeddings(words, encoder(words), encoder=encoder)
    table = _tokens(model, key)
    rows = slice(None) if tokens else table["word"]
    return Embeddings(table["name"][rows].tolist(), table["v"][rows], encoder=encoder)


def _head_scale(network: Any) -> np.ndarray:
    """The factor between the head's output and the logits, if that is all that comes between."""
    import torch

    head, pairs = network.get_output_embeddings(), torch.tensor([[1, 2], [1, 3]])
    probe = torch.linspace(-1000, 1000, len(head.weight)).to(network.device)  # no cap hides here
    one, other = network(pairs.to(network.device)).logits[:, 0]
    with head.register_forward_hook(lambda _, __, out: probe.expand_as(out).clone()):
        logits = network(pairs.to(network.device)).logits[0, 0]
    scale = float(logits[-1] / probe[-1])
    if type(head) is not torch.nn.Linear or not torch.allclose(logits, scale * probe, atol=1e-3):
        raise ValueError("this model's head is not a plain softmax of an affine map")
    if not torch.allclose(one, other, atol=1e-4):
        raise ValueError("this model is not causal: a later token changes an earlier prediction")
    return np.array(scale)


def _states(network: Any, tokenizer: Any, prompts: list[str]) -> np.ndarray:
    """What the head receives after each prompt's last token."""
    import torch

    ids, seen = tokenizer(prompts, verbose=False).input_ids, []
    for prompt, row in zip(prompts, ids, strict=True):
        check_length(prompt, len(row), getattr(network.config, "max_position_embeddings", np.inf))

    def keep_last(_: Any, inputs: Any) -> Any:
        seen.append(inputs[0][:, -1].cpu().numpy())
        return inputs[0][:1, -1:]  # nobody reads the logits, so few are computed

    def run(rows: list[int]) -> np.ndarray:
        network(torch.tensor([ids[row] for row in rows], device=network.device), use_cache=False)
        return seen.pop()

    with network.get_output_embeddings().register_forward_pre_hook(keep_last):
        return by_length(list(map(len, ids)), run)


def _encode(model: Model, key: str, device: str, scale: float, prompts: list[str]) -> np.ndarray:
    def compute() -> np.ndarray:
        return scale * _states(_network(model, key, device), _tokenizer(model, key), prompts)

    return cached_array("prompts", [_CODE, key, prompts], compute)


def language_model(
    name: str | os.PathLike[str], prompts: Iterable[str], device: str = "cpu"
) -> SoftmaxFamily:
    """The family whose words are prompts and whose contexts are a language model's tokens.

    ``conditional(prompt)`` is the model's own distribution of the next token, for these prompts or
    any other. Context ``i`` is token ``i``, which ``embed(name, tokens=True).words[i]`` names.

    Args:
        name: A causal language model, by its name on the Hugging Face hub or its folder. One whose
            logits are not an affine map of its last state is refused.
        prompts: Each is read exactly as typed, and a repeat counts once.
        device: A PyTorch device, such as ``"cuda"``.
    """
    prompts = list(dict.fromkeys(checks.texts("prompts", prompts)))
    checks.whole("the number of prompts", len(prompts), 1, MAX_TEXTS)
    if (model := locate(name)).kind != "language":
        raise ValueError(f"{name} is not a causal language model")
    key = fingerprint(model)
    scale = cached_array("head", [_CODE, key], lambda: _head_scale(_network(model, key, device)))
    table, encoder = _tokens(model, key, device), partial(_encode, model, key, device, float(scale))
    bias = scale * table["b"].astype(float)
    base = np.exp(np.maximum(bias - bias.max(), -600))  # a base measure must be positive
    family = SoftmaxFamily(prompts, encoder(prompts), table["v"], base)
    family.embeddings = _Prompts(prompts, family.U, encoder=encoder)
    return family
