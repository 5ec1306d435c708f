"""Which words of a vocabulary are spellings or inflections of one another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from lemminflect import getAllInflections, getAllInflectionsOOV, getAllLemmas

_BRITISH = re.compile(
    r"(?<=\w{3})our|(?<=\w{3})is(?=e[sd]?$|ing$|ations?$)|(?<=\w{2}[tb])re(?=s?$)|^grey"
)
_AMERICAN = {"our": "or", "is": "iz", "re": "er", "grey": "gray"}
_AROUND = re.compile(r"(?<=\w)['’]s$|^\W+(?=[^\W\d])|(?<=\w)[.,:;!?'’\")-]+$")
_JOINTS = re.compile(r"[-_.\s](?=[^\W\d])")


def _bare(text: str) -> str:
    """The text without case, hyphens, a possessive or the punctuation around it."""
    word = unicodedata.normalize("NFC", text).lower()
    return word if word.isalpha() else _JOINTS.sub("", _AROUND.sub("", word)) or word


@lru_cache(10_000)
def _english_lemmas(word: str) -> list[str]:
    return list(chain(*getAllLemmas(word).values()))


class _English:
    """LemmInflect's dictionary. A word that it lacks may still have a regular plural."""

    code = "en"

    def plain(self, word: str) -> str:
        if not word.isascii():
            word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
        return _BRITISH.sub(lambda match: _AMERICAN[match[0]], word)

    def lemmas(self, word: str) -> list[str]:
        for spelling in dict.fromkeys([word, self.plain(word)]):
            if known := _english_lemmas(spelling):
                return known
        singulars = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
        return [guess for guess in singulars if len(guess) > 2 and word in self.inflections(guess)]

    @staticmethod
    @lru_cache(10_000)
    def inflections(lemma: str) -> list[str]:
        plurals = getAllInflectionsOOV(lemma, "NOUN")["NNS"] if len(lemma) > 2 else ()
        listed = chain(*getAllInflections(lemma).values())
        return [*listed, *(plural for plural in plurals if not getAllLemmas(plural))]


class _Other:
    """simplemma's dictionary for the language that ``sample`` is in, if it knows half of it.

    If the language is not recognised, only forms that the English dictionary lists are joined.
    """

    def __init__(self, words: Sequence[str], sample: list[str]) -> None:
        import py3langid
        from simplemma.strategies.dictionaries import dictionary_factory as factory

        self.code = py3langid.classify(" ".join(sample))[0]
        supported = self.code in factory.SUPPORTED_LANGUAGES
        self._listed = (
            factory.DefaultDictionaryFactory().get_dictionary(self.code) if supported else {}
        )
        if 2 * sum(bool(self.lemmas(word)) for word in sample) < len(sample):
            self.code = ""
        self._forms = defaultdict(list)
        for word in map(_bare, words):
            for lemma in self.lemmas(word):
                self._forms[lemma].append(word)

    def plain(self, word: str) -> str:
        return word

    def lemmas(self, word: str) -> list[str]:
        if not self.code:
            return _english_lemmas(word)
        lemma = self._listed.get(word) or self._listed.get(word.capitalize())
        return [lemma.lower()] if lemma else []

    def inflections(self, lemma: str) -> list[str]:
        return self._forms.get(lemma, [])


def _grammar(words: Sequence[str]) -> _English | _Other:
    """English, if its dictionary knows half of the first words; else another language."""
    sample = re.findall(r"[^\W\d_]{3,}", " ".join(words[:1000]).lower())[:1000]
    if 2 * sum(bool(getAllLemmas(word)) for word in sample) >= len(sample):
        return _English()
    other = _Other(words, sample)
    return _English() if other.code == "en" else other


class Spellings:
    """An index from any word to its variants in a vocabulary, by the rules of its language.

    Example:
        >>> words = ["car", "Cars", "car's", "care", "caring", "carpet"]
        >>> [words[row] for row in Spellings(words).variants("cars")]
        ['car', 'Cars', "car's"]
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._grammar = words, _grammar(words)
        #: The language's ISO 639-1 code, or an empty string if it was not recognised.
        self.language = self._grammar.code
        self._rows = defaultdict(list)
        for row, word in enumerate(words):
            self._rows[self._grammar.plain(_bare(word))].append(row)

    def keys(self, text: str) -> tuple[str, ...]:
        """The text's plain spelling, then the words that it may be a form of, likeliest first."""
        word = _bare(text)
        lemmas = dict.fromkeys(self._grammar.lemmas(word) or [word])
        ranked = sorted(lemmas, key=lambda lemma: (lemma != word, lemma not in self._rows))
        return self._grammar.plain(word), *ranked

    def variants(self, text: str) -> list[int]:
        """The rows of the text itself, its other spellings and its inflections."""
        plain, *lemmas = self.keys(text)
        lemmas += map(self._grammar.plain, list(lemmas))
        forms = {plain, *lemmas}.union(*map(self._grammar.inflections, set(lemmas)))
        keys = set(map(self._grammar.plain, forms))
        return sorted(row for key in keys for row in self._rows.get(key, ()))
