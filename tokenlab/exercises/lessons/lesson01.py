"""Lesson 01: text to tokens."""

from collections.abc import Iterable
from itertools import accumulate

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, picks, sentence, text
from tokenlab.tokenizing.loading import load


@exercise(
    level="warm-up",
    example=("é", 2),
    cases=["e\u0301", "A whole page. " * 20, "cat", "", "猫!", "🦔 up"],
    generate=lambda random: text(random, ANY_SCRIPT, 6),
    hint="`text.encode()` gives the bytes, and `len` works on bytes too.",
    mistakes={
        "You counted characters. Count bytes: text.encode() gives them.": len,
        "You counted every character outside ASCII as 2 bytes. Some take 3 or 4.": (
            lambda text: sum(1 if c.isascii() else 2 for c in text)
        ),
        "You counted GPT-4's tokens. Count bytes: text.encode() gives them.": (
            lambda text: len(load("GPT-4").encode(text))
        ),
        "That is the length of how Python prints the bytes. Leave out str().": (
            lambda text: len(str(text.encode()))
        ),
    },
)
def utf8_length(text: str) -> int:
    """Count the bytes

    Return how many bytes `text` takes in UTF-8.
    """
    return len(text.encode())


WORDS = ["a", "b", "A", "ab", "c"]


@exercise(
    level="warm-up",
    example=((["a"], ["b", "b", "a", "c"]), 0.75),
    generate=lambda random: (picks(random, WORDS, 4), picks(random, WORDS, 7, least=1)),
    hint="Loop over the test words, and count those that are not in `training`. Then divide.",
    mistakes={
        "You counted each different word once. A word that occurs twice is unknown twice.": (
            lambda old, new: len(set(new) - set(old)) / len(set(new))
        ),
        "You counted each unknown word once. A word that occurs twice is unknown twice.": (
            lambda old, new: len(set(new) - set(old)) / len(new)
        ),
        "That is the share of known words.": lambda old, new: 1 - unknown_share(old, new),
        "That is a count. Divide it by the number of test words.": (
            lambda old, new: sum(word not in old for word in new)
        ),
        "Divide by the number of test words, not of training words.": (
            lambda old, new: sum(word not in old for word in new) / len(old)
        ),
        "The two lists have changed places. Look for test words in the training words.": (
            lambda old, new: unknown_share(new, old)
        ),
    },
)
def unknown_share(training: list[str], test: list[str]) -> float:
    """How much is unknown?

    You get two lists of words. The vocabulary is the words of `training`. Count the words of
    `test` that would become `[UNK]`, each time they occur. Return their share of `test`, as a
    number from 0 to 1: one word in four is 0.25. `test` is never empty.
    """
    unknown = 0
    for word in test:
        if word not in training:
            unknown += 1
    return unknown / len(test)


def _counts(texts: Iterable[str], name: str = "GPT-4") -> list[int]:
    return [len(load(name).encode(each)) for each in texts]


def _beginnings(text: str) -> list[str]:
    return list(accumulate(text))


@exercise(
    level="medium",
    example=("go on", [1, 1, 2, 2, 2]),
    cases=[" a\nb ", "", "a", "Hi 🦔"],
    generate=lambda random: sentence(random, 2),
    samples=40,
    hint='Start with `typed = ""`. In a loop, add one character to it, and put '
    "`len(gpt4.encode(typed))` in your list.",
    mistakes={
        "You encoded each character alone. Encode all that has been typed so far.": _counts,
        "You added up the counts of single characters. Encode all that has been typed so far.": (
            lambda text: list(accumulate(_counts(text)))
        ),
        "You encoded the whole text each time. Encode only what has been typed so far.": (
            lambda text: _counts([text] * len(text))
        ),
        "Each count is one character late. Do you include the character that was just typed?": (
            lambda text: _counts(text[:end] for end in range(len(text)))
        ),
        "The last count, for the whole text, is missing.": lambda t: _counts(_beginnings(t)[:-1]),
        "Your list starts with a count for the empty text. Start after the first character.": (
            lambda text: _counts(["", *_beginnings(text)])
        ),
        "You counted bytes. `typed.encode()` gives bytes, and `gpt4.encode(typed)` gives ids.": (
            lambda text: _counts(_beginnings(text), "bytes")
        ),
        "Those are the ids. Use len to count them.": (
            lambda text: [load("GPT-4").encode(each) for each in _beginnings(text)]
        ),
    },
    evidence=Evidence(
        "Unfortunately",
        lambda counts: len(counts) == 13 and counts[-2:] == [4, 1],
        'Yes, a longer text can have fewer tokens. "Unfortunatel" is 4 tokens, and one more letter '
        "makes it 1. The whole word is in the vocabulary, and the unfinished word is not.",
    ),
)
def tokens_while_typing(text: str) -> list[int]:
    """Count tokens while you type

    You type a text, one character at a time. Can one more character ever make the number of tokens
    go *down*? Guess first, and then measure. Return a list with GPT-4's token count after the first
    character of `text`, after the first two, and so on to the end.
    """
    gpt4 = load("GPT-4")
    counts = []
    typed = ""
    for character in text:
        typed += character
        counts.append(len(gpt4.encode(typed)))
    return counts


def _grouped(data: bytes, first: int, last: int) -> list[bytes]:
    starts = [place for place, byte in enumerate(data) if not first <= byte <= last]
    return [data[start:end] for start, end in zip(starts, [*starts[1:], len(data)])]


@exercise(
    level="hard",
    example=(b"a\xc3\xa9", [b"a", b"\xc3\xa9"]),
    cases=[b"a\xe7\x8c", b"hi", b""],
    generate=lambda random: text(random, ANY_SCRIPT, 5).encode()[: random.choice([None, None, -1])],
    hint="A loop over bytes gives numbers, and `bytes([number])` turns a number into "
    "one byte. Either add that to the last group, `groups[-1]`, or start a new group.",
    mistakes={
        "You cut at every byte. A byte from 128 to 191 continues a character.": (
            lambda data: [bytes([byte]) for byte in data]
        ),
        "bytes(5) makes five zero bytes. For the one byte 5, write bytes([5]).": (
            lambda data: [b"".join(map(bytes, group)) for group in group_bytes(data)]
        ),
        "Byte 191 also continues a character.": lambda data: _grouped(data, 128, 190),
        "Byte 128 also continues a character.": lambda data: _grouped(data, 129, 191),
        "Bytes 128 and 191 also continue a character.": lambda data: _grouped(data, 129, 190),
        "A byte above 191 starts a new character.": lambda data: _grouped(data, 128, 255),
    },
)
def group_bytes(data: bytes) -> list[bytes]:
    """Find the characters in the bytes

    In UTF-8, a byte from 128 to 191 always *continues* a character. Any other byte *starts* one.
    So in 97, 195, 169, the bytes 97 and 195 each start a character, and 169 belongs with 195.
    Cut `data` into one `bytes` object for each character. The last character may be unfinished,
    as at the end of a token, so `decode` cannot do this for you.
    """
    groups: list[bytes] = []
    for number in data:
        if 128 <= number <= 191:
            groups[-1] += bytes([number])
        else:
            groups.append(bytes([number]))
    return groups


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {"group_bytes": {"if 128 <= number <= 192:": "UTF-8 never uses byte 192"}}
