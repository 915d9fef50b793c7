"""Lesson 13: optional revision. These claims are on the topics of earlier lessons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tokenlab import corpora, cost
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import WORDS, picks, text, token_count
from tokenlab.languages import premiums
from tokenlab.tokenizing.loading import load

GPTS = ["GPT-2", "p50k_base", "GPT-4", "GPT-4o"]
claim = partial(exercise, label="Revision", level="warm-up", needs_verdict=True, samples=40)


def _pieces(text: str, name: str = "GPT-4") -> list[str]:
    return [token.bytes.decode() for token in load(name).tokenize(text)]


def _under_others(measure: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {
        f"Those are the figures of {name}. Use GPT-4.": partial(measure, name=name)
        for name in ("GPT-2", "GPT-4o")
    }


@claim(
    evidence=Evidence("strawberry", lambda pieces: pieces == ["straw", "berry"]),
    example=("unbelievable", ["un", "belie", "vable"]),
    generate=lambda random: random.choice(["", " "]) + random.choice(WORDS),
    hint="For each token of `tokenize(word)`, take `token.bytes.decode()`. "
    "Afterwards, try the word with a space before it.",
    mistakes=_under_others(_pieces)
    | {
        "Those are the ids. Return the tokens as strings.": lambda w: load("GPT-4").encode(w),
        "Use the word as it is given, with no space added.": lambda word: _pieces(" " + word),
    },
)
def gpt4_pieces(word: str) -> list[str]:
    """GPT-4 cuts strawberry into straw and berry.

    Return the tokens of `word` under GPT-4, as a list of strings.
    """
    tokens = []
    for token in load("GPT-4").tokenize(word):
        tokens.append(token.bytes.decode())
    return tokens


@claim(
    evidence=Evidence(["serendipitous", "cat"], lambda broken: broken == ["serendipitous"]),
    example=(["dog", "giraffe"], ["giraffe"]),
    cases=[[word] for word in WORDS],
    generate=lambda random: picks(random, WORDS, 4),
    hint="Keep a word if its list of ids is longer than 1.",
    mistakes=_under_others(lambda words, name: [w for w in words if token_count(w, name) > 1])
    | {
        "Keep the words with more than one token.": lambda ws: [
            w for w in ws if token_count(w) == 1
        ],
        "Two tokens are already more than one.": lambda ws: [w for w in ws if token_count(w) > 2],
        "Use each word as it is given, with no space added.": (
            lambda words: [word for word in words if token_count(" " + word) > 1]
        ),
    },
)
def broken_words(words: list[str]) -> list[str]:
    """In GPT-4, serendipitous breaks up, and cat does not.

    Return those of `words` that are more than one token under GPT-4.
    """
    broken = []
    for word in words:
        if len(load("GPT-4").encode(word)) > 1:
            broken.append(word)
    return broken


@claim(
    evidence=Evidence(("running", "runnin"), lambda extra: extra > 0),
    example=(("because", "becuase"), 2),
    generate=lambda random: (random.choice(WORDS), random.choice(WORDS)),
    hint="Subtract one length from the other.",
    mistakes=_under_others(
        lambda word, other, name: token_count(other, name) - token_count(word, name)
    )
    | {
        "Subtract the first count from the second.": lambda a, b: token_count(a) - token_count(b),
        "The result may be negative. Do not stop at zero.": lambda a, b: max(extra_tokens(a, b), 0),
        "You compared characters. Compare tokens.": lambda a, b: len(b) - len(a),
    },
)
def extra_tokens(word: str, variant: str) -> int:
    """In GPT-4, runnin costs more than running.

    Return how many more tokens `variant` takes than `word`, under GPT-4. The answer may be
    zero or negative.
    """
    gpt4 = load("GPT-4")
    return len(gpt4.encode(variant)) - len(gpt4.encode(word))


@claim(
    evidence=Evidence("12345", lambda splits: splits == {"123|45"}),
    example=("2024", {"20|24", "202|4"}),
    generate=lambda random: text(random, "0123456789", 7, least=1),
    hint='For each name, join the tokens with `"|"`, and collect the results in a set. '
    "Does the claim hold for 1234?",
    mistakes={
        "The cuts of GPT-2 are missing. Does the cut of each of the four tokenizers reach "
        "your set?": (lambda number: {"|".join(_pieces(number))}),
        "The cuts of GPT-4 are missing. Does the cut of each of the four tokenizers reach "
        "your set?": (lambda number: {"|".join(_pieces(number, "GPT-2"))}),
        "You joined the ids. Join the text of the tokens.": (
            lambda number: {"|".join(map(str, load(name).encode(number))) for name in GPTS}
        ),
    },
)
def number_splits(number: str) -> set[str]:
    """All four GPT tokenizers cut 12345 into 123 and 45.

    `number` is a string. Return the set of different ways that the tokenizers in `GPTS` cut it.
    """
    splits = set()
    for name in GPTS:
        tokens = []
        for token in load(name).tokenize(number):
            tokens.append(token.bytes.decode())
        splits.add("|".join(tokens))
    return splits


@claim(
    evidence=Evidence("__init__", lambda fewest: fewest == 1),
    example=("self.", 2),
    cases=["🦔" * 4000, "2009", " 12", "मानव"],
    generate=lambda random: text(random, [*WORDS, " ", "_", "2009"], 3, least=1),
    hint="Use `min` over the four counts. Lesson 03's patterns explain the result.",
    mistakes={
        "Take the least count of the four.": lambda text: max(
            token_count(text, name) for name in GPTS
        ),
        "That is always the count of GPT-2. Do you compare the counts of all four?": partial(
            token_count, name="GPT-2"
        ),
        "That is always the count of GPT-4. Do you compare the counts of all four?": token_count,
        "That is always the count of GPT-4o. Do you compare the counts of all four?": partial(
            token_count, name="GPT-4o"
        ),
    },
)
def fewest_tokens(text: str) -> int:
    """`__init__` is so common that some GPT tokenizer has a token for it.

    Return the fewest tokens that any tokenizer in `GPTS` needs for `text`.
    """
    counts = []
    for name in GPTS:
        counts.append(len(load(name).encode(text)))
    return min(counts)


@claim(
    evidence=Evidence([1, 2, 3, 4], lambda ns: all(b - a == 1 for a, b in zip(ns, ns[1:]))),
    example=([0], [1]),
    generate=lambda random: picks(random, [0, 20, 21, 22, 33, 45, 54, 70], 3),
    hint='The line is `"    " * level + "pass"`.',
    mistakes={
        "Those are the figures of GPT-2. Use GPT-4.": (
            lambda levels: [token_count("    " * level + "pass", "GPT-2") for level in levels]
        ),
        "A level is four spaces, not one.": lambda ns: [token_count(" " * n + "pass") for n in ns],
        "A level is four spaces, not a tab.": lambda ns: [
            token_count("\t" * n + "pass") for n in ns
        ],
        "Count the word pass too.": lambda levels: [
            token_count("    " * level) for level in levels
        ],
    },
)
def indent_counts(levels: list[int]) -> list[int]:
    """GPT-4 spends one more token for each level of indentation.

    A level is four spaces. For each number in `levels`, count GPT-4's tokens in the word
    `pass`, indented that deep. Return the list of counts.
    """
    counts = []
    for level in levels:
        counts.append(len(load("GPT-4").encode("    " * level + "pass")))
    return counts


@claim(
    evidence=Evidence(("Japanese", "GPT-2"), lambda premium: premium >= 3),
    example=(("English", "GPT-2"), 1.0),
    generate=lambda random: (
        random.choice(["Spanish", "Hindi", "Maori"]),
        random.choice(GPTS[::3]),
    ),
    samples=4,
    hint="`premiums(name)` is a dict from each language to its premium.",
    mistakes={
        "Divide by the English count.": lambda language, name: sum(
            token_count(passage, name) for passage in corpora.translations()[language].passages
        ),
        "Use the tokenizer that `name` gives.": lambda language, name: premiums("GPT-2")[language],
    },
)
def language_premium(language: str, name: str) -> float:
    """In GPT-2, Japanese costs at least three times as much as English.

    Return the premium of `language` under the tokenizer `name`, on the Declaration. Count each
    article by itself, as `premiums` does. Is the claim still true of GPT-4o?
    """
    return premiums(name)[language]


@claim(
    evidence=Evidence(("GPT-4", "GPT-4o"), lambda worse: not worse),
    example=(("GPT-2", "GPT-2"), set()),
    cases=[("GPT-2", "GPT-4"), ("GPT-4", "GPT-2")],
    generate=lambda random: tuple(random.sample(["GPT-2", "GPT-4"], 2)),
    samples=4,
    hint="Call `premiums` once for each tokenizer, before you loop over the languages.",
    mistakes={
        "Keep the languages whose premium rose, not fell.": lambda old, new: worse_off(new, old),
        "Leave out a language whose premium stays the same.": (
            lambda old, new: premiums(old).keys() - worse_off(new, old)
        ),
    },
    seconds=8,
)
def worse_off(old: str, new: str) -> set[str]:
    """No language has a higher premium under GPT-4o than under GPT-4.

    `old` and `new` are names of tokenizers. Return the set of languages whose premium is higher
    under `new` than under `old`.
    """
    before = premiums(old)
    after = premiums(new)
    worse = set()
    for language in before:
        if after[language] > before[language]:
            worse.add(language)
    return worse


@claim(
    evidence=Evidence((200, 1000), lambda ratio: round(ratio) == 25),
    example=((4608, 9216), 3.0),
    generate=lambda random: sorted(random.sample(range(500, 100_000, 500), 2)),
    hint="Divide one result of `cost.layer_flops` by the other. "
    "At what lengths does the claim come close?",
    mistakes={
        "That is attention alone. Use layer_flops.": lambda short, long: (long / short) ** 2,
        "That is the ratio of the lengths. Use layer_flops.": lambda short, long: long / short,
        "Divide the two amounts of work. Do not subtract.": (
            lambda short, long: cost.layer_flops(long, 768) - cost.layer_flops(short, 768)
        ),
        "layer_flops takes the tokens first, and then the width.": (
            lambda short, long: cost.layer_flops(768, long) / cost.layer_flops(768, short)
        ),
    },
)
def work_ratio(short: int, long: int) -> float:
    """For GPT-2, 1,000 tokens are 25 times the work of 200.

    `short` and `long` are token counts. Return how many times more work a whole layer of width 768
    does for the long one.
    """
    return cost.layer_flops(long, 768) / cost.layer_flops(short, 768)


ROUND_TRIPPERS = ["GPT-2", "GPT-4", "BERT", "T5", "SmolLM2"]


@claim(
    evidence=Evidence(("Hi  there", ROUND_TRIPPERS), lambda failures: not failures),
    example=(("hi", ["GPT-2", "BERT"]), []),
    generate=lambda random: (
        text(random, ["hi", "Hi", " ", "é", "\x04"], 3, least=1),
        random.sample(ROUND_TRIPPERS, random.randint(1, 4)),
    ),
    hint='Encode, decode, and compare. One counter-example disproves a claim about "every".',
    mistakes={
        "List the tokenizers that change the text, not those that keep it.": (
            lambda text, names: [name for name in names if name not in lossy(text, names)]
        ),
    },
)
def lossy(text: str, names: list[str]) -> list[str]:
    """Every tokenizer gives back the text that you put in.

    Return those of the tokenizers in `names` that change `text` when they encode and decode it, in
    the order given.
    """
    changed = []
    for name in names:
        tokenizer = load(name)
        if tokenizer.decode(tokenizer.encode(text)) != text:
            changed.append(name)
    return changed


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "number_splits": {
        "for name in list(GPTS)[1:]:": "p50k_base cuts digits as gpt2 does",
        "for name in list(GPTS)[:-1]:": "o200k_base cuts digits as cl100k_base does",
    },
    "fewest_tokens": {
        "for name in list(GPTS)[1:]:": "p50k_base is gpt2 with more tokens for spaces"
    },
    "indent_counts": {
        "counts.append(len(load('GPT-4').encode('    ' * level + 'pas')))": "one token too",
        "counts.append(len(load('GPT-4o').encode('    ' * level + 'pass')))": "equal counts",
    },
}
