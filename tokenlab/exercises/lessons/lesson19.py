"""Lesson 19: your own model."""

import math
from random import Random

from tokenlab.checking.definition import exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, some, text

_PARTS = ["king", "King", "kin", "ing", "the", "thou", "мир", "घर", " ", " ", " ", "\n", ","]


def _missing(words: list[str], known: list[str] | str) -> list[str]:
    return [word for word in words if word not in known]


@exercise(
    level="warm-up",
    example=(("the kin of the quing", "the king of\nthe sea"), ["kin", "quing"]),
    cases=[("King", "king"), ("", "a b"), ("a a", ""), ("a\tb", "b\ta")],
    generate=lambda random: (text(random, _PARTS, 20), text(random, _PARTS, 60)),
    hint="Make `known = set(text.split())` once. Then loop over `sample.split()`.",
    mistakes={
        "`word in text` also finds a part of a longer word. Split the text into words first.": (
            lambda sample, text: _missing(sample.split(), text)
        ),
        'A line end also separates words. Use `.split()`, and not `.split(" ")`.': (
            lambda sample, text: _missing(sample.split(" "), text.split(" "))
        ),
        "Those words are in the text. Return the others.": (
            lambda sample, text: [word for word in sample.split() if word in text.split()]
        ),
        "Capitals count, so `King` is not `king`. Leave out `.lower()`.": (
            lambda sample, text: invented_words(sample.lower(), text.lower())
        ),
        "Keep a word each time that it appears.": (
            lambda sample, text: list(dict.fromkeys(invented_words(sample, text)))
        ),
    },
)
def invented_words(sample: str, text: str) -> list[str]:
    """Find the invented words

    Return a list of the words of `sample` that are not words of `text`, in order and with repeats.
    Here a word is whatever `.split()` gives, so capitals and punctuation count.

    When you pass, try `invented_words(byte_sample, training)`, and then `token_sample`.
    """
    known = set(text.split())
    invented = []
    for word in sample.split():
        if word not in known:
            invented.append(word)
    return invented


def _bits(probabilities: list[float]) -> float:
    return sum(-math.log2(probability) for probability in probabilities)


def _scored_text(random: Random) -> tuple[list[float], str]:
    probabilities = some(random, lambda: random.choice([1, 0.5, 0.25, 0.1, 0.03, 0.0001]), 8, 1)
    count = len(probabilities)
    return probabilities, text(random, ANY_SCRIPT, 4 * count, count)


@exercise(
    level="medium",
    example=(([0.5, 0.125], "to be me"), 0.5),
    cases=[([0.01] * 500, "the king " * 250)],
    generate=_scored_text,
    hint="Add up `-math.log2(probability)` in a loop. The text has `len(text.encode())` bytes.",
    mistakes={
        "That is bits per token. Divide by the bytes of the text.": (
            lambda probabilities, text: _bits(probabilities) / len(probabilities)
        ),
        "You divided by the characters. One character can take several bytes.": (
            lambda probabilities, text: _bits(probabilities) / len(text)
        ),
        "A surprise is never negative. Is there exactly one minus before "
        "`math.log2(probability)`?": (lambda *case: -score_from_probabilities(*case)),
        "`math.log` does not give bits. Use `math.log2`.": (
            lambda *case: score_from_probabilities(*case) * math.log(2)
        ),
        "That is the total surprise. Divide it by the bytes of the text.": (
            lambda probabilities, text: _bits(probabilities)
        ),
    },
)
def score_from_probabilities(probabilities: list[float], text: str) -> float:
    """Score any model

    A model read `text`, and `probabilities` holds the probability that it gave to each true token.
    Return its bits per byte. The surprise at one token is `-math.log2(probability)`.
    The text may be in any language.
    """
    bits = 0.0
    for probability in probabilities:
        bits += -math.log2(probability)
    return bits / len(text.encode())
