"""The ordinary words of a vocabulary, prepared for saying what other words mean."""

import re
from dataclasses import dataclass

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, check_embeddings
from orthosem.linalg import Mapped, Whitening, best, blocks, normalise, spectrum
from orthosem.queries.targets import spellings
from orthosem.sources import brown
from orthosem.spelling import Spellings

VOCABULARIES = ("auto", "own", "ordinary")
#: Where counts are known, only this many of the commonest words may answer.
SIZE = 8000
#: A form joins its base if their centred cosine is above this: "striped" does, "evening" does not.
SAME_MEANING = 0.5

_NOT_ORDINARY = re.compile(r"[\0-@\[-`{-\x7f]|^[a-zA-Z]{1,2}$|^\W*$")


@dataclass(frozen=True)
class Recipe:
    """The strength of each ingredient of :func:`~orthosem.explain`; zero leaves it out.

    The defaults were tuned on CLIP, with the tuning half of Chapter 8's nouns.
    """

    #: The share of the dimensions that the ridge whitening removes.
    whitening: float = 0.3
    #: Whether a word's vector is averaged with those of its inflections.
    pooled: bool = True
    #: The weight of the log of a word's support among the target's neighbours.
    support: float = 0.11
    #: The weight of the log of a word's commonness.
    frequency: float = 0.2
    #: What a lookalike loses, as a multiple of the cosine that such spelling adds on average.
    spelling: float = 1.25

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value not in (0, 1):
                checks.between(name, value, 0, 1 if name == "whitening" else 100)


def _ordinary(emb: Embeddings, counts: np.ndarray) -> np.ndarray:
    """The content words, commonest first. A test that nearly every word fails is not applied."""
    tags = np.array(emb.tags or [""] * len(emb))
    tests = [
        np.array([not _NOT_ORDINARY.search(word) for word in emb.words]),
        np.isin(tags, ["NOUN", "ADJ", "VERB"]),
    ]
    if len(emb) >= 5000:  # the hundred commonest words of a language are mostly grammar
        tests.append((counts <= np.partition(counts, -100)[-100]) | np.isin(tags, ["NOUN", "ADJ"]))
    keep = emb.usable
    for test in tests:
        if (keep & test).sum() >= np.clip(keep.sum() / 4, 2, 1000):
            keep = keep & test
    return best(np.where(keep, counts, -np.inf), len(emb) if emb.counts is None else 2 * SIZE)


def _ridge_whitening(unit: np.ndarray, share: float) -> Whitening:
    """The whitening that removes this share of the dimensions, or less where words are few."""
    components = spectrum(unit, centred=False)
    values = components.variances
    removed = min(share * unit.shape[1], share * len(unit) / 4, len(values) / 2)
    ridges = np.geomspace(values[0] * 1e4, values[-1] / 2, 1000)
    ridge = np.interp(removed, (values / (values + ridges[:, None])).sum(axis=1), ridges)
    return Whitening(components, power=bool(share), ridge=float(ridge))


def _letter_pairs(words: list[str]) -> np.ndarray:
    """For each word, 256 bits that say which pairs of letters it holds. Its first counts most."""
    letters = ("".join(filter(str.isalpha, word.lower())) for word in words)
    marked = [f"<{word[:1]}>{word} " for word in letters]
    codes = np.array(marked, "U16").view("u4").reshape(-1, 16)
    marks = np.zeros((len(words), 256), bool)  # the pairs share 251 of them, which is a prime
    bins = np.where(codes[:, 1:], (31 * codes[:, :-1] + codes[:, 1:]) % 251, 255)
    np.put_along_axis(marks, bins, True, axis=1)
    marks[:, 255] = False
    return np.packbits(marks, axis=1)


def _alike(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosines between two lists of :func:`_letter_pairs`."""
    a, b = (np.unpackbits(pairs, axis=1).astype(np.float32) for pairs in (a, b))
    return a @ b.T / np.sqrt(np.outer(a.sum(axis=1), b.sum(axis=1)))


class Dictionary:
    """The words that may answer, from :func:`dictionary`. A word's inflections count as one."""

    def __init__(self, emb: Embeddings, index: Spellings, whitening: float, pooled: bool) -> None:
        #: The whole vocabulary, as it was encoded for this dictionary.
        self.emb = emb
        self.spellings, self._pooled = index, pooled
        counts = np.ones(len(emb)) if emb.counts is None else np.nan_to_num(emb.counts, posinf=0)
        self._counts = counts.clip(counts[counts > 0].min(initial=1))
        forms = _ordinary(emb, self._counts)
        if not len(forms):
            raise ValueError("no word of the vocabulary has a direction")
        sample = normalise(emb.vectors[forms[:: -(-len(forms) // SIZE)]], np.float32)
        self._mean = sample.mean(axis=0)
        self.whitening = _ridge_whitening(sample, whitening)

        # A family is shown by its commonest form, and counted as a whole.
        _, first, family = np.unique(self._bases(forms), return_index=True, return_inverse=True)
        totals = np.bincount(family, self._counts[forms])
        kept = best(totals, len(totals) if emb.counts is None else SIZE)
        #: The row of each word in the vocabulary, commonest first.
        self.rows = forms[first[kept]]
        self.words = [emb.words[row] for row in self.rows]
        #: The log of ``count / (count + c)``, where three words in ten have a count above ``c``.
        self.commonness = -np.log1p(np.quantile(totals[kept], 0.7) / totals[kept]).clip(max=4)
        places = np.full(len(totals), -1)
        places[kept] = np.arange(len(kept))
        #: For each row of the vocabulary, the place of its family in the dictionary, or -1.
        self.places = np.full(len(emb), -1)
        self.places[forms] = places[family]

        #: One whitened unit vector for each word.
        self.vectors = np.zeros((len(kept), len(self._mean)), np.float32)
        for row in np.flatnonzero(self.places >= 0) if pooled else self.rows:
            self.vectors[self.places[row]] += self._weighted(row)
        Mapped(self.vectors, self.whiten).array(np.float32, out=self.vectors)

        self._pairs = _letter_pairs(self.words)
        spaced = slice(None, None, max(len(kept) // 700, 1))
        upper = np.triu_indices(len(self.words[spaced]), 1)
        cosines = (self.vectors[spaced] @ self.vectors[spaced].T)[upper]
        chance = np.array([2.5, 5]) / np.sqrt(len(self._mean))
        #: The cosines that 2 pairs of words in 100, and 1 in 1,000, exceed, if chance would not.
        self.related = np.maximum(np.quantile(np.append(cosines, 0), [0.98, 0.999]), chance)
        self._slope = 0.0
        if len(cosines) > 10_000:
            alike = _alike(self._pairs[spaced], self._pairs[spaced])[upper]
            (variance, covariance), _ = np.cov(alike, cosines)
            self._slope = float(np.clip(covariance / (variance + 1e-9), 0, 0.2))

    def lookalikes(self, places: np.ndarray, text: str | None = None) -> np.ndarray:
        """The cosine that spelling adds on average between these words and a text, or each other.

        It is measured on the dictionary, so it is near zero for a model that never sees spelling.
        """
        pairs = self._pairs[places]
        return self._slope * _alike(pairs if text is None else _letter_pairs([text]), pairs)

    def _agree(self, forms: np.ndarray, bases: np.ndarray) -> np.ndarray:
        """Whether each form means what its base does."""
        unit = normalise(self.emb.vectors[np.concatenate([forms, bases])], np.float32)
        unit = normalise(unit - self._mean, np.float32)
        return np.vecdot(unit[: len(forms)], unit[len(forms) :]) > SAME_MEANING

    def _bases(self, forms: np.ndarray) -> np.ndarray:
        """For each row, that of the word that it is an inflection of, or else its own."""
        words, base = self.emb.words, np.arange(len(self.emb))
        rows = {word: row for row, word in enumerate(words)}
        lemmas = ((row, key) for row in forms for key in self.spellings.keys(words[row])[:0:-1])
        pairs = np.array([(r, rows[key]) for r, key in lemmas if rows.get(key, r) != r], int)
        for block in blocks(len(pairs), 4 * len(self._mean)):
            form, lemma = pairs[block][self._agree(*pairs[block].T)].T
            base[form] = lemma
        return base[base[forms]]

    def _weighted(self, row: int | np.integer) -> np.ndarray:
        return self.emb.vectors[row] * (self._counts[row] ** 0.25 / self.emb.lengths[row])

    def whiten(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors under the ridge whitening."""
        return normalise(self.whitening(normalise(vectors)))

    def pool(self, row: int) -> np.ndarray:
        """A word's direction, averaged with those of its inflections if the recipe says so."""
        forms = np.array(self.spellings.variants(self.emb.words[row]) if self._pooled else [], int)
        if len(forms) > 1:
            forms = forms[self.emb.usable[forms] & self._agree(forms, np.array([row]))]
        return np.sum([self._weighted(form) for form in [row, *forms]], axis=0)


def _brown(emb: Embeddings) -> Embeddings:
    if emb.encoder is None:
        raise ValueError("ordinary words need a model to encode them, and these vectors have none")
    words, counts, tags = brown.vocabulary()
    return Embeddings(words, emb.encoder(words), encoder=emb.encoder, counts=counts, tags=tags)


def _english_phrases(emb: Embeddings) -> bool:
    phrases = sum(" " in word.strip() for word in emb.words)
    return phrases > len(emb) / 2 and spellings(emb).language == "en"


def answering(emb: Embeddings, vocabulary: str | Embeddings = "auto") -> Embeddings:
    """The embeddings whose words answer questions about ``emb``."""
    check_embeddings(emb)
    if isinstance(vocabulary, Embeddings):
        if (theirs := vocabulary.vectors.shape[1]) != (ours := emb.vectors.shape[1]):
            raise ValueError(f"vocabulary has {theirs} dimensions, but the embeddings have {ours}")
        return vocabulary
    if checks.one_of("vocabulary", vocabulary, VOCABULARIES) == "auto":
        vocabulary = "ordinary" if emb.encoder and emb.derived(_english_phrases) else "own"
    return emb if vocabulary == "own" else emb.derived(_brown)


def _prompted(emb: Embeddings) -> Embeddings:
    if not emb.prompt or (encode := emb.encoder) is None:
        return emb

    def encoder(texts: list[str]) -> np.ndarray:
        return encode([emb.prompt.replace("{}", text) for text in texts])

    vectors = encoder(emb.words)
    return Embeddings(emb.words, vectors, encoder=encoder, counts=emb.counts, tags=emb.tags)


def dictionary(emb: Embeddings, recipe: Recipe | None = None, prompted: bool = True) -> Dictionary:
    """The words that explain ``emb``'s own, encoded inside ``emb.prompt`` if there is one."""
    space, recipe = emb.derived(_prompted) if prompted else emb, recipe or Recipe()
    return space.derived(Dictionary, spellings(emb), recipe.whitening, recipe.pooled)
