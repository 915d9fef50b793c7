"""Lesson 18: cracks in a model."""

from collections.abc import Callable
from functools import cache
from os.path import commonprefix
from random import Random

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import WORDS, some, text
from tokenlab.tokenizing.loading import load

WEAK = [" questionna", " cockro", "swigfaiss", " lawsu"]
PARTS = [*WEAK, " questionnaire", " cockroach", " lawsuit", " the"]


def _tokens(text: str) -> list[str]:
    return [token.bytes.decode(errors="replace") for token in load("SmolLM2").tokenize(text)]


@exercise(
    level="warm-up",
    example=(("import _swigfaiss", ["swigfaiss", "port"]), ["swigfaiss"]),
    cases=[
        ("🦔 lawsu", [" lawsu"]),  # not every token is valid text
        ("the The the", [" the"]),
        ("a.", ["."]),
    ],
    generate=lambda random: (text(random, PARTS, 4), random.sample(WEAK, 3)),
    samples=60,
    hint="Loop over `tokenizer.tokenize(text)`. Compare `token.bytes` with each string's bytes.",
    mistakes={
        "You searched the text. A string can be in the text without being one of its tokens.": (
            lambda text, weak: [token for token in weak if token in text]
        ),
        "Give the tokens in the order of the text, and repeat those that it repeats.": (
            lambda text, weak: [token for token in weak if token in _tokens(text)]
        ),
        "List a token each time that it occurs.": (
            lambda text, weak: list(dict.fromkeys(weak_tokens_in(text, weak)))
        ),
        "You cut the text at its spaces. Cut it with the tokenizer: a token may hold a space.": (
            lambda text, weak: [word for word in text.split() if word in weak]
        ),
        "You found nothing. `weak` holds strings: do you look for strings, or for ids or bytes?": (
            lambda text, weak: []
        ),
    },
    evidence=Evidence(
        ("a cockroach or a cockroch", [" cockro"]),
        lambda found: found == [" cockro"] and _tokens(" cockroach") == [" cockroach"],
        'In "a cockroach or a cockroch", the token ␣cockro occurs only once: in the typo. It '
        "is a step to a longer token, so correct text hardly uses it. Look "
        'up `nearness[id_of[b" cockro"]]`. A simple typo can reach a row that had little training.',
    ),
)
def weak_tokens_in(text: str, weak: list[str]) -> list[str]:
    """A warning for prompts

    `weak` lists tokens that had little training, such as glitch tokens, as strings. Cut `text` with
    SmolLM2's tokenizer. Return a list of its tokens that are in `weak`, in the order of the text,
    with any repeats. Remember that a token can be only part of a character.
    """
    text_of = {string.encode(): string for string in weak}
    found = []
    for token in load("SmolLM2").tokenize(text):
        if token.bytes in text_of:
            found.append(text_of[token.bytes])
    return found


@cache
def _vocabulary() -> set[bytes]:
    return {token.bytes for token in load("SmolLM2").vocabulary()}  # type: ignore[attr-defined]


class _LazyVocabulary:
    """Stands for the lesson's `id_of`, so that importing this file loads no tokenizer."""

    def __contains__(self, token: bytes) -> bool:
        return token in _vocabulary()


id_of = _LazyVocabulary()


def _is_token(part: str) -> bool:
    return part.encode() in id_of


def _by_characters(word: str) -> int:
    ends = [end for end in range(1, len(word) + 1) if _is_token(word[:end])]
    return sum(_by_characters(word[end:]) for end in ends) if word else 1


def _two_tokens(word: str) -> int:
    return sum(_is_token(word[:cut]) and _is_token(word[cut:]) for cut in range(1, len(word)))


def _tokens_inside(word: str) -> int:
    return sum(_is_token(word[start:end]) for end in range(len(word) + 1) for start in range(end))


@exercise(
    level="hard",
    example=("cat", 4),
    cases=["é", "café", "été", "iOS", " everything"],
    generate=lambda random: random.choice(["", " "]) + random.choice(WORDS)[: random.randint(1, 7)],
    samples=30,
    hint="Keep a list `ways`, where `ways[end]` counts the cuts of `data[:end]`. It starts as "
    "`[1]`. If `data[start:end]` is a token, add `ways[start]` to `ways[end]`.",
    mistakes={
        "You cut only between characters. A token can be part of one, so cut the bytes.": (
            _by_characters
        ),
        "A cut can have any number of tokens, not only two.": _two_tokens,
        "A cut can have more than two tokens.": (lambda word: _two_tokens(word) + _is_token(word)),
        "The whole word as one token is a cut too.": (
            lambda word: ways_to_spell(word) - _is_token(word)
        ),
        "You counted the tokens inside the word. Count the lists of tokens that spell all of it.": (
            _tokens_inside
        ),
        "You counted every way to cut the word. Each part must be a token.": (
            lambda word: 2 ** (len(word) - 1)
        ),
    },
    evidence=Evidence(
        " tokenization",
        lambda ways: ways == 2044,
        "␣tokenization has 2,044 cuts. The encoder gives only one of them, but a model can "
        "write any.",
    ),
)
def ways_to_spell(word: str) -> int:
    """How many cuts?

    Count the lists of SmolLM2's tokens that join to give `word`. Look up parts of
    `data = word.encode()` in `id_of`. So `cat` can be `cat`, `c·at`, `ca·t` or `c·a·t`. Guess
    first: how many cuts has `␣tokenization`?
    """
    data = word.encode()
    ways = [1]  # ways[end] counts the cuts of data[:end]
    for end in range(1, len(data) + 1):
        count = 0
        for start in range(end):
            if data[start:end] in id_of:
                count += ways[start]
        ways.append(count)
    return ways[-1]


def _tokens_and_digits(random: Random) -> tuple[list[str], str]:
    tokens = some(random, lambda: text(random, "1190a ", 4, least=1), 6, least=1)
    return list(dict.fromkeys(tokens)), text(random, "129", 4)


def _where(fits: Callable[[str, str], bool]) -> Callable[[list[str], str], list[int]]:
    return lambda tokens, written: [id for id, token in enumerate(tokens) if fits(token, written)]


@exercise(
    level="medium",
    example=((["7", "a", "84", "123"], "19"), [0, 2]),
    cases=[(["12345", "1"], ""), (["-1", "1.", "1\n", "A", "7"], ""), (["0123", "7"], "0")],
    generate=_tokens_and_digits,
    hint="`token.isdigit()` says whether a token is all digits. Then ask how long the year would "
    "be with that token added.",
    mistakes={
        "A token of several digits can make the year too long.": (
            _where(lambda token, written: token.isdigit())
        ),
        "Count the digits that are already written too.": (
            _where(lambda token, written: token.isdigit() and len(token) <= 4)
        ),
        "A token need not finish the year. More tokens can follow it.": (
            _where(lambda token, written: token.isdigit() and len(written + token) == 4)
        ),
        "A token that brings the year to exactly four digits is allowed too.": (
            _where(lambda token, written: token.isdigit() and len(written + token) < 4)
        ),
        "Allow tokens of several digits too, or the model must use cuts that it never saw.": (
            _where(lambda token, written: token.isdigit() and len(token) == 1 and len(written) < 4)
        ),
        "Every character of the token must be a digit, not only the first.": (
            _where(lambda token, written: token[0].isdigit() and len(written + token) <= 4)
        ),
        "Return the ids, not the tokens.": (
            lambda tokens, written: [tokens[id] for id in year_mask(tokens, written)]
        ),
    },
)
def year_mask(tokens: list[str], written: str) -> list[int]:
    """A mask for a year

    The reply must be exactly four digits. `written` is the digits so far. `tokens` is a vocabulary
    as a list of strings, so a token's id is its place. Return a list of the ids that may come next.
    These tokens are plain ASCII. Real ones need `isascii` too, since `isdigit` accepts `²`.
    """
    allowed = []
    for id, token in enumerate(tokens):
        if token.isascii() and token.isdigit() and len(written + token) <= 4:
            allowed.append(id)
    return allowed


PLACES = [
    " Austria", " Australia", " South", " South Africa", " South Korea", " North Korea",
    " Southampton", " New York", " New York City", " New Mexico City", " New Zealand",
    " भारत", " भूटान", " 한국", " 호주",
]  # fmt: skip


def _all_shared(choices: list[str]) -> str:
    tokenizer = load("SmolLM2")
    return tokenizer.decode(commonprefix([tokenizer.encode(choice) for choice in choices]))


def _agreeing(choices: list[str]) -> list[int]:
    columns = zip(*map(load("SmolLM2").encode, choices))
    return [column[0] for column in columns if len(set(column)) == 1]


@exercise(
    level="medium",
    example=([" South Africa", " South Korea"], " South"),
    cases=[
        [" New York City", " New York", " New Zealand"],
        [" New York City", " New York"],
        [" South Korea", " North Korea"],
        [" South Africa", " Southampton"],
        [" हाँ", " नहीं"],
        [" Vote 👍", " Vote 👎"],
        [" Say हाँ", " Say नहीं"],
        ["In 1945", "In 2024"],
        ["Vote\n\nA", "Vote\n\nB"],  # alone, the two line ends are one token
    ],
    generate=lambda random: random.sample(PLACES, random.randint(2, 3)),
    samples=40,
    hint="`commonprefix` works on lists of ids too. Then remove ids from the end, until decoding "
    "and encoding gives them back.",
    mistakes={
        "The shared ids can end inside a character. Remove ids until their text gives them back.": (
            _all_shared
        ),
        "Those are the letters that the choices share. They can end inside a token. Compare ids.": (
            commonprefix
        ),
        "You compared letters. Even without the last space, they can end inside a token.": (
            lambda choices: commonprefix(choices).rstrip()
        ),
        "Stop at the first place where the ids differ, even if later ones agree.": (
            lambda choices: load("SmolLM2").decode(_agreeing(choices))
        ),
        "There can be more than two choices. All must agree.": (
            lambda choices: safe_to_paste(choices[:2])
        ),
        "The choices can share more than one token.": (
            lambda choices: "".join(_tokens(safe_to_paste(choices))[:1])
        ),
        "Return the text, not the ids.": (
            lambda choices: load("SmolLM2").encode(safe_to_paste(choices))
        ),
    },
    evidence=Evidence(
        [" Indonesia", " India"],
        lambda shared: shared == "",
        "␣Indonesia and ␣India share four characters, but no token. So nothing is safe to paste, "
        "not even the space.",
    ),
)
def safe_to_paste(choices: list[str]) -> str:
    """Repair the shortcut

    Encode each of `choices` with SmolLM2's tokenizer. Find the longest list of ids that they all
    start with, and whose text encodes to the same ids again. Return that text. Take care: `␣हाँ`
    and `␣नहीं` share a token that ends inside a character.
    """
    tokenizer = load("SmolLM2")
    shared = commonprefix([tokenizer.encode(choice) for choice in choices])
    while shared and tokenizer.encode(tokenizer.decode(shared)) != shared:
        shared = shared[:-1]
    return tokenizer.decode(shared)


HARMLESS_CHANGES = {
    "year_mask": {
        "if token and token.isdigit() and (len(written + token) <= 4):": "The check's tokens are "
        "ASCII. test_masks_for_real_use.py tries other digits."
    },
    "safe_to_paste": {
        "while tokenizer.encode(tokenizer.decode(shared)) != shared:": "There is always a choice."
    },
    "ways_to_spell": {
        "for end in range(1, len(data) + 2):": "A slice stops at the end: the last count repeats."
    },
}
