"""A tokenizer of whole words, cut by NLTK. It needs none of NLTK's downloads."""

from collections import Counter
from typing import Self

from tokenlab._support.input_checks import check_vocab_size, checked_text
from tokenlab.tokenizing.word_by_word import WordByWord

__all__ = ["WordTokenizer", "split_words"]

UNKNOWN = "[UNK]"
# NLTK would learn these from a download. Their full stop does not end a sentence.
_ABBREVIATIONS = {"dr", "mr", "mrs", "ms", "prof", "st", "jr", "vs", "e.g", "i.e", "u.s", "u.k"}


def split_words(text: str) -> list[str]:
    """NLTK's words and punctuation marks, each exactly as it stands in `text`."""
    # Slow to import, and marking lesson 01 needs none of it.
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
    from nltk.tokenize.punkt import PunktParameters

    cutter = NLTKWordTokenizer()
    known = PunktParameters()
    known.abbrev_types = _ABBREVIATIONS
    words = []
    for sentence in PunktSentenceTokenizer(known).tokenize(checked_text(text)):
        place = 0
        for word in cutter.tokenize(sentence):
            while sentence[place].isspace():
                place += 1
            if word in ("``", "''"):  # NLTK rewrites quotation marks, so take the original
                word = '"' if sentence[place] == '"' else sentence[place : place + 2]
            words.append(word)
            place += len(word)
    return words


class WordTokenizer(WordByWord):
    """One token for each known word. Every other word becomes [UNK], which is id 0."""

    @classmethod
    def train(cls, text: str, vocab_size: int | None = None, *, name: str = "words") -> Self:
        """Keep the commonest words of `text`, or all of them."""
        if vocab_size is not None:
            check_vocab_size(vocab_size, 1, f"{UNKNOWN} needs an id")
        common = Counter(split_words(text)).most_common(vocab_size and vocab_size - 1)
        return cls(name, [UNKNOWN, *(word for word, _ in common)], [UNKNOWN])

    def _words(self, text: str) -> list[str]:
        return split_words(text)

    def _segment(self, word: str) -> list[str]:
        return [word if word in self._id_of else UNKNOWN]

    def _join(self, spellings: list[str]) -> str:
        return " ".join(spellings)
