"""WordNet 3.0 (Princeton University), read by NLTK: its nouns' graph, and Wu-Palmer similarity."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import nltk
from nltk.corpus.reader import CorpusReader
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from orthosem import checks
from orthosem.sources.corpora import require

if TYPE_CHECKING:
    from networkx import Graph


class _English(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Make no map to other languages' wordnets, which is half of NLTK's time to start."""


@cache
def wordnet() -> WordNetCorpusReader:
    """NLTK's reader of the English WordNet, with the data fetched if need be."""
    require("corpora/wordnet")
    root = nltk.data.find("corpora/wordnet/")
    return _English(root, CorpusReader(root, []))


def noun_graph(root: str = "entity.n.01") -> "Graph":
    """The synsets from ``root`` down, by name, each joined to its kinds and its instances.

    Example:
        >>> sorted(noun_graph("chess.n.02"))
        ['chess.n.02', 'shogi.n.01']
    """
    import networkx as nx

    senses = wordnet().synsets(checks.text("root", root).rsplit(".", 2)[0], "n")
    level = {synset for synset in senses if synset.name() == root}
    if not level:
        raise ValueError(f"root must name a noun synset of WordNet, like dog.n.01, not {root!r}")
    links: set[tuple[str, str]] = set()
    while found := [(s, kind) for s in level for kind in s.hyponyms() + s.instance_hyponyms()]:
        links.update((synset.name(), kind.name()) for synset, kind in found)
        level = {kind for _, kind in found}
    graph = nx.Graph(sorted(links))
    graph.add_node(root)
    return graph


def _merged(tables: list[dict[Synset | None, int]], more: int) -> dict[Synset | None, int]:
    """The fewest steps to each ancestor in any of the tables, plus ``more``."""
    fewest: dict[Synset | None, int] = {}
    for table in tables:
        for ancestor, steps in table.items():
            fewest[ancestor] = min(steps + more, fewest.get(ancestor, steps + more))
    return fewest


@cache
def _above_sense(synset: Synset) -> dict[Synset | None, int]:
    """The steps up to each ancestor. None is a root that joins the separate hierarchies."""
    parents = synset.hypernyms() + synset.instance_hypernyms()
    return {synset: 0, None: 1} | _merged(list(map(_above_sense, parents)), 1)


@lru_cache(100_000)
def _above_word(word: str) -> dict[Synset | None, int]:
    return _merged(list(map(_above_sense, wordnet().synsets(word))), 0)


def wu_palmer(a: str, b: str) -> float:
    """The greatest Wu-Palmer similarity of a sense of ``a`` to one of ``b``; 0 without senses.

    Two senses that lie x and y steps below a common ancestor at depth h score ``2h / (2h + x +
    y)``, for the ancestor that makes this greatest. So the score is symmetric, and is 1 exactly
    when the words share a sense. NLTK's ``wup_similarity`` is neither, because it chooses the
    ancestor by its least depth and then scores it by its greatest.

    Example:
        >>> wu_palmer("car", "automobile"), round(wu_palmer("dog", "cat"), 3), wu_palmer("dog", "!")
        (1.0, 0.857, 0.0)
    """
    first, second = _above_word(a), _above_word(b)
    depths = {c: 1 if c is None else c.max_depth() + 1 for c in first.keys() & second.keys()}
    return max((2 * h / (2 * h + first[c] + second[c]) for c, h in depths.items()), default=0.0)
