"""Lesson 16: judging a tokenizer."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection
from random import Random

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, picks, text
from tokenlab.tokenizing.loading import load


@exercise(
    level="warm-up",
    example=((8, 2, "café!"), 1.0),
    cases=[(2.5, 1, "a")],
    generate=lambda random: (
        random.choice([2, 8, 20, 205]),
        random.randint(1, 3),
        text(random, ANY_SCRIPT, 8, least=3),
    ),
    hint="`math.log2(perplexity)` is the bits for one token. How many bits is the whole text?",
    mistakes={
        "You divided by the characters. Count the bytes: `len(text.encode())`.": (
            lambda perplexity, count, text: math.log2(perplexity) * count / len(text)
        ),
        "`math.log` does not give bits. Use `math.log2`.": (
            lambda *case: from_perplexity(*case) * math.log(2)
        ),
        "A perplexity is not a number of bits. Take its base-2 logarithm first.": (
            lambda perplexity, count, text: perplexity * count / len(text.encode())
        ),
        "That is the bits for one token. Use the counts of tokens and bytes too.": (
            lambda perplexity, count, text: math.log2(perplexity)
        ),
        "That is the bits of the whole text. Divide by its bytes.": (
            lambda perplexity, count, text: math.log2(perplexity) * count
        ),
        "You shared out the bits of only one token. Multiply by `token_count` first.": (
            lambda perplexity, count, text: from_perplexity(perplexity, 1, text)
        ),
        "It is the other way round: multiply by the tokens, and divide by the bytes.": (
            lambda perplexity, count, text: math.log2(perplexity) * len(text.encode()) / count
        ),
        "Your result has the wrong sign. The bits for one token are just "
        "`math.log2(perplexity)`.": (lambda *case: -from_perplexity(*case)),
    },
)
def from_perplexity(perplexity: float, token_count: int, text: str) -> float:
    """From perplexity to a fair score

    A paper reports a model's `perplexity` on a `text`. The model's tokenizer cuts that text into
    `token_count` tokens. Return the bits per byte.
    """
    bits = math.log2(perplexity) * token_count
    return bits / len(text.encode())


Pairs = list[tuple[int, ...]]


def _with_pairs(
    formula: Callable[[Pairs, Pairs], float], length: int = 2, step: int = 1
) -> Callable[[str, int], float]:
    """`formula` takes the runs of `length` ids in the training part, and in the held-out part."""

    def runs(ids: list[int]) -> Pairs:
        return list(zip(*(ids[start::step] for start in range(length))))

    return lambda name, size: formula(
        *(runs(load(name).encode(part)) for part in corpora.hold_out(corpora.prose()[:size]))
    )


def _new_share(training: Pairs, held_out: Collection[tuple[int, ...]]) -> float:
    seen = set(training)
    return sum(pair not in seen for pair in held_out) / len(held_out)


def _bytes_have_few_new_pairs(share: float) -> bool:
    return 0.48 < share < 0.53 and new_pair_share("bytes", 100_000) < 0.01


@exercise(
    level="medium",
    evidence=Evidence(
        ("GPT-4o", 100_000),
        _bytes_have_few_new_pairs,
        "With GPT-4o's tokens, about half of the held-out pairs are new. With bytes, under 1 in "
        "100 is. For a new pair, the context is no help to our model, and only smoothing saves "
        "it from a probability of 0. So a score with a large vocabulary says much about the "
        "smoothing, and not only about the tokenizer.",
    ),
    example=(("GPT-2", 20_000), 0.4782608695652174),
    generate=lambda random: (
        random.choice(["bytes", "GPT-2", "GPT-4"]),
        random.choice([20_000, 25_000]),
    ),
    samples=20,
    hint="`zip(ids, ids[1:])` gives the pairs. Put the training pairs in a "
    "[set](primer.ipynb#Sets): looking in a list is far too slow.",
    mistakes={
        "That is the share of pairs that were seen. Return the share that is new.": (
            lambda *case: 1 - new_pair_share(*case)
        ),
        "You counted each different pair once. Count it every time that it occurs.": _with_pairs(
            lambda training, held_out: _new_share(training, set(held_out))
        ),
        "Divide by the number of pairs. That is one less than the number of ids.": _with_pairs(
            lambda training, held_out: (
                _new_share(training, held_out) * len(held_out) / (len(held_out) + 1)
            )
        ),
        "That is a count. Divide it by the number of held-out pairs.": _with_pairs(
            lambda training, held_out: _new_share(training, held_out) * len(held_out)
        ),
        "You looked at single ids. A pair can be new even if both its ids were seen.": (
            _with_pairs(_new_share, length=1)
        ),
        "Pairs overlap: the ids 1, 2, 3 hold the pairs (1, 2) and (2, 3).": (
            _with_pairs(_new_share, step=2)
        ),
    },
)
def new_pair_share(name: str, size: int) -> float:
    """How much has the model never seen?

    Start with `training, held_out = corpora.hold_out(corpora.prose()[:size])`, and encode both
    with `load(name)`. A *pair* is two ids side by side. Return the share (0 to 1) of the held-out
    pairs that never occur in training. A pair counts each time that it occurs.

    Guess first: what is the share for GPT-4o's tokenizer, with `size` at 100,000?
    """
    training, held_out = corpora.hold_out(corpora.prose()[:size])
    training_ids = load(name).encode(training)
    seen = set(zip(training_ids, training_ids[1:]))
    ids = load(name).encode(held_out)
    new = 0
    for pair in zip(ids, ids[1:]):
        if pair not in seen:
            new += 1
    return new / (len(ids) - 1)


def _with_costs(
    cost: Callable[[str, list[str], list[str]], float], pattern: str = r"\s*\S+"
) -> Callable[[str, str], float]:
    """`cost` takes a piece, the pieces with the same ids, and all the pieces."""

    def total(name: str, text: str) -> float:
        pieces = re.findall(pattern, text)
        ids = {piece: load(name).encode(piece) for piece in pieces}
        return sum(cost(p, [q for q in pieces if ids[q] == ids[p]], pieces) for p in pieces)

    return total


def _surprise(piece: str, among: list[str]) -> float:
    return -math.log2(among.count(piece) / len(among))


@exercise(
    level="hard",
    example=(("BERT", " The the the THE cat"), 6.0),
    cases=[("BERT", "the the"), ("BERT", " a  a"), ("BERT", " a.b b.a c.b")],
    generate=lambda random: (
        random.choice(["BERT", "BERT", "BERT", "T5", "GPT-2"]),
        text(random, [" the", " the", " The", "\nthe", " cat", " Cat", " 🦔", " 🐟"], 7, least=1),
    ),
    samples=60,
    hint="Use two loops. The first fills two Counters: one for the pieces, and one for their ids. "
    "A list cannot be a key, so use `tuple(ids)`. The second loop adds up the bits.",
    mistakes={
        "Your result has the wrong sign. Surprise is minus the logarithm of a share, and a "
        "share is at most 1.": lambda *case: -lost_bits(*case),
        "`math.log` does not give bits. Use `math.log2`.": (
            lambda *case: lost_bits(*case) * math.log(2)
        ),
        "You charged each different piece once. Charge it every time that it occurs.": _with_costs(
            lambda piece, same, pieces: _surprise(piece, same) / same.count(piece)
        ),
        "Take the share among the pieces with the same ids, not among all pieces.": _with_costs(
            lambda piece, same, pieces: _surprise(piece, pieces)
        ),
        "The spellings are not equally likely. Use how often each one occurs.": _with_costs(
            lambda piece, same, pieces: math.log2(len(set(same)))
        ),
        "`split` drops the spaces and line ends, which a tokenizer can lose too. "
        "Use the pattern in the task.": _with_costs(
            lambda piece, same, pieces: _surprise(piece, same), pattern=r"\S+"
        ),
    },
)
def lost_bits(name: str, text: str) -> float:
    r"""Charge for the lost text

    BERT gives `␣The` and `␣the` the same ids. To get the text back, we must also guess which
    one it was. That costs bits too.

    Cut `text` with `re.findall(r"\s*\S+", text)`, and encode each piece with `load(name)`. A
    piece's probability is its share of all the pieces that have the same ids. Return the total
    surprise at all the pieces. On `held_out`, BERT owes about 0.08 bits per byte, and GPT-2 none.

    In the example below, four pieces have the same ids. `␣the` is two of the four, so it costs
    1 bit each time. `␣The` and `␣THE` cost 2 bits each. `␣cat` is alone, and costs 0.
    """
    pieces = re.findall(r"\s*\S+", text)
    piece_counts = Counter(pieces)
    ids_of = {}
    ids_counts: Counter[tuple[int, ...]] = Counter()
    for piece in pieces:
        ids_of[piece] = tuple(load(name).encode(piece))
        ids_counts[ids_of[piece]] += 1
    bits = 0.0
    for piece in pieces:
        bits -= math.log2(piece_counts[piece] / ids_counts[ids_of[piece]])
    return bits


def _ids_and_pair(random: Random) -> tuple[list[int], int, int, int]:
    size = random.randint(2, 4)
    return picks(random, range(size), 9, 2), random.randrange(size), random.randrange(size), size


def _with_counts(formula: Callable[[list[int], int, int], float]) -> Callable[..., float]:
    """`formula` takes the ids that follow `before`, the token, and the vocabulary's size."""
    return lambda ids, before, token, size: formula(_after(ids, before), token, size)


def _after(ids: list[int], before: int) -> list[int]:
    return [second for first, second in zip(ids, ids[1:]) if first == before]


@exercise(
    level="medium",
    example=(([0, 1, 0, 1, 0], 0, 1, 3), 0.6),
    cases=[
        ([300, 49_000, 300, 7], int("300"), 49_000, 50_257),  # `is` fails on this 300
        ([1, 0, 1], 1, 0, 2),
    ],
    generate=_ids_and_pair,
    hint="Make a list of the ids that come straight after `before`. If each token of the "
    "vocabulary gets one more, by how much does the total grow?",
    mistakes={
        "Every token of the vocabulary gets 1 more, so the total grows by `vocab_size`. "
        "Your total does not grow, so your probabilities add up to more than 1.": _with_counts(
            lambda after, token, size: (after.count(token) + 1) / len(after)
        ),
        "You added only 1 to the total, so your probabilities add up to more than 1. "
        "Every token of the vocabulary gets 1 more.": _with_counts(
            lambda after, token, size: (after.count(token) + 1) / (len(after) + 1)
        ),
        "Add 1 to the token's own count too.": _with_counts(
            lambda after, token, size: after.count(token) / (len(after) + size)
        ),
        "Nothing follows the last id, so leave it out of the total.": (
            lambda ids, before, token, size: (
                (_after(ids, before).count(token) + 1) / (ids.count(before) + size)
            )
        ),
        "The total is only of the ids that follow `before`, not of all pairs.": (
            lambda ids, before, token, size: (
                (_after(ids, before).count(token) + 1) / (len(ids) - 1 + size)
            )
        ),
        "Tokens that never occur also get 1 more. Use `vocab_size`.": (
            lambda ids, before, token, size: add_one_probability(ids, before, token, len(set(ids)))
        ),
    },
)
def add_one_probability(ids: list[int], before: int, token: int, vocab_size: int) -> float:
    """A third smoothing

    *Add-one smoothing* is the simplest kind. Count which ids come straight after `before` in
    `ids`. Then add 1 to the count of *every* token in the vocabulary, seen or not. Return the
    share of the new total that `token` has. Test yourself: do the shares of all tokens add up to 1?
    """
    after = []
    for place in range(1, len(ids)):
        if ids[place - 1] == before:
            after.append(ids[place])
    return (after.count(token) + 1) / (len(after) + vocab_size)
