"""Every argument of the command line. A subcommand takes those that its function names."""

import inspect
from argparse import SUPPRESS, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The library's list, repeated so that --help imports no NumPy. A test keeps the two equal.
GEOMETRIES = "tempered 3cosadd 3cosmul euclidean exponential mixture sphere levi-civita"


def _filled(text: str) -> str:
    if not text.strip():  # an unset shell variable must not mean the default embeddings
        raise ArgumentTypeError("it is blank")
    return text


def _value(metavar: str, text: str, kind: Callable[[str], Any] = _filled) -> dict[str, Any]:
    return {"metavar": metavar, "help": text, "type": kind}


def _choice(choices: str, text: str) -> dict[str, Any]:
    return {"choices": choices.split(), "help": text}


_SOURCE = {
    "vectors": _value("FILE", "your own vectors: word2vec, GloVe, a table, NumPy or safetensors"),
    "words": _value("FILE", "the labels of a matrix or, without --vectors, the words to encode"),
    "contexts": _value("FILE", "context vectors; the same file again for GloVe's two matrices"),
    "key": _value("NAME", "the word matrix, in a file that holds several"),
    "context_key": _value("NAME", "the context matrix, in a file that holds several"),
    "limit": _value("N", "read only the first N words of --vectors", int),
    "word_column": _value("NAME", "a table's column of words: its heading, or its position from 1"),
    "columns": _value("NAMES", "a table's columns of vectors, such as embedding, x,y or 3..302"),
    "encoding": _value("NAME", "that of files which are not UTF-8, such as cp1252 or gbk"),
    "model": _value("NAME", "a CLIP, sentence or language model: a hub name or a folder"),
    "template": _value("TEXT", "a prompt with {} where each word goes"),
    "device": _value("NAME", "where to encode (default: cpu)"),
    "tokens": {"action": "store_true", "help": "all of a language model's tokens, not only words"},
}
_OWN: dict[str, dict[str, Any]] = {
    "word": _value("WORD", "a word, or a phrase in quotes"),
    "a": _value("A", "a word, such as man"),
    "b": _value("B", "a word, such as king"),
    "c": _value("C", "a word, such as woman"),
    "k": _value("K", "how many words", int),
    "given": _value("WORD", "project these out") | {"nargs": "+", "action": "extend"},
    "exclude": _choice("variants paper self", "which words may not answer"),
    "vocabulary": _choice(
        "auto own ordinary",
        "which words answer: the embeddings' own, or ordinary English words under the same model; "
        "auto takes ordinary words for a list of English phrases",
    ),
    "method": _choice("algorithm-1 grow-shrink", "the paper's, or the one that passes a test"),
    "level": _value("P", "of grow-shrink's test (default: 0.05)", float),
    "n_r": _value("N", "random subspaces (default: 10)", int),
    "d_r": _value("N", "random words in each subspace (default: 50)", int),
    "seed": _value("N", "fixes the subspaces (default: 0)", int),
    "geometry": _choice(
        GEOMETRIES,
        "how to compare A : B with C : D; without --contexts, the last four take the words as "
        "their own contexts",
    ),
    "reference": _choice("uniform unigram", "where the last four geometries compare the two"),
    "shortlist": _value("N", "how many words levi-civita ranks", int),
    "ignore_case": {"action": "store_true", "help": "bar A, B and C in every letter case"},
    "folder": _value("FOLDER", "the atlas's folder", Path),
    "explain_k": _value("K", "words in an explanation", int),
    "first": _value("N", "answer for the first N words only", int),
    "part_size": _value("N", "words in each file", int),
    "scheduler": _value("ADDRESS", "compute on the Dask cluster at this address"),
    "name": _value("NAME", "a chapter's number or file name, such as 03"),
    "settings": _value("key=value", "its parameters") | {"nargs": "*", "default": ()},
    "output": _value("FOLDER", "a new or empty folder", Path),
}


def _flags(name: str) -> list[str]:
    return [*{"k": ["-k"], "output": ["-o"]}.get(name, []), "--" + name.replace("_", "-")]


def add_options(subparsers: Any, command: Callable[..., Any]) -> None:
    """Add a subcommand. Its keywords are options, and ``**source`` chooses the embeddings."""
    text = inspect.getdoc(command) or ""
    parser = subparsers.add_parser(
        command.__name__, help=text.partition("\n")[0], description=text, argument_default=SUPPRESS
    )
    parser.set_defaults(command=command)
    for name, parameter in inspect.signature(command).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            group = parser.add_argument_group("embeddings (default: Brown's words under CLIP)")
            for option, settings in _SOURCE.items():
                group.add_argument(*_flags(option), **settings)
        elif parameter.kind is parameter.KEYWORD_ONLY:
            required = parameter.default is parameter.empty
            action = parser.add_argument(*_flags(name), required=required, **_OWN[name])
            if parameter.default and not required:
                action.help += f" (default: {parameter.default})"
        else:
            parser.add_argument(name, **_OWN[name])
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
