"""Lesson 02: BPE merges."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from random import Random
from typing import Any

from tokenlab import corpora
from tokenlab.bpe.plain import Pair, best_pair, merge_pair
from tokenlab.bpe.tokenizer import BPE
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, text
from tokenlab.tokenizing.loading import load

TOKENS = ["a", "a", "b", "ab", "c"]


@exercise(
    level="warm-up",
    example=((["a", "b", "a", "b"], ("a", "b")), 2),
    cases=[
        ([b"a", b"b", b"c"], (b"a", b"b")),
        (["a", "a", "a"], ("a", "a")),
        (["b", "a"], ("a", "b")),
        ([], ("a", "b")),
    ],
    generate=lambda random: (picks(random, TOKENS, 8), tuple(picks(random, TOKENS, 2, least=2))),
    hint="Counting the pairs is not enough: remember `aaa`. Compare the lengths before and after.",
    mistakes={
        "You counted overlapping pairs. In a·a·a, the middle a can be merged only once.": (
            lambda tokens, pair: list(pairwise(tokens)).count(pair)
        ),
        "You searched the joined text. The pair must be two whole tokens.": (
            lambda tokens, pair: "".join(tokens).count("".join(pair))
        ),
        "That is the new length. Subtract it from the old one.": (
            lambda tokens, pair: len(merge_pair(tokens, pair))
        ),
        "You looked only at places 0, 2, 4 and so on. A pair can start at any place.": (
            lambda tokens, pair: list(zip(tokens[::2], tokens[1::2])).count(pair)
        ),
        "Your result is never more than 1. Every occurrence is merged: do you count them all?": (
            lambda tokens, pair: int(pair in pairwise(tokens))
        ),
    },
)
def tokens_saved(tokens: list[Any], pair: tuple[Any, Any]) -> int:
    """What a merge saves

    Return how many tokens shorter the list gets when `pair` is merged. You may call `merge_pair`,
    which works on strings too.
    """
    merged = merge_pair(tokens, pair)
    return len(tokens) - len(merged)


def _first_tokens(name: str, length: int, count: int) -> tuple[list[str], list[str]]:
    """Ours and theirs."""
    ours, ids = BPE.train(corpora.prose()[:length], 256 + count), range(256, 256 + count)
    return [ours.decode([id]) for id in ids], [load(name).decode([id]) for id in ids]


def _in_same_place(name: str, length: int, count: int) -> int:
    return sum(a == b for a, b in zip(*_first_tokens(name, length, count)))


def _anywhere(name: str, length: int, count: int) -> int:
    ours, _ = _first_tokens(name, length, count)
    return sum(len(load(name).encode(token)) == 1 for token in ours)


def _without_spaces(name: str, length: int, count: int) -> int:
    ours, theirs = _first_tokens(name, length, count)
    return sum(token.strip() in map(str.strip, theirs) for token in ours)


@exercise(
    level="medium",
    example=(("GPT-2", 1000, 5), 1),
    cases=[("GPT-2", 300, 5)],
    generate=lambda random: (
        random.choice(["GPT-2", "GPT-4"]),
        random.randint(300, 1000),
        random.randint(1, 30),
    ),
    samples=40,
    hint="Loop over `range(256, 256 + count)` twice. The first time, put their tokens in a list. "
    "The second time, count your tokens that are in that list.",
    mistakes={
        "You counted only tokens that have the same id in both. The order may differ.": (
            _in_same_place
        ),
        "You searched their whole vocabulary. Look only at their first `count` learned tokens.": (
            _anywhere
        ),
        "You ignored spaces. A space is part of its token.": _without_spaces,
        "Your result is always 0. Do you compare bytes with strings? They are never equal. "
        "Or is a loop empty? The ids are `range(256, 256 + count)`.": lambda name, length, count: 0,
    },
    evidence=Evidence(
        ("GPT-2", 10_000, 100),
        lambda shared: (
            shared == 61
            and shared_early_tokens("GPT-2", 300_000, 100) == 75
            and shared_early_tokens("GPT-4", 300_000, 100) == 54
            and _first_tokens("GPT-4", 1000, 2)[1] == [" " * 2, " " * 4]
        ),
        "A few pages of Shakespeare find 61 of GPT-2's first 100 tokens, and 300,000 characters "
        "find 75. That longer text finds only 54 of GPT-4's, whose first two merged tokens "
        "are two spaces and four spaces, as at the start of a line of code.",
    ),
)
def shared_early_tokens(name: str, length: int, count: int) -> int:
    """Shakespeare against GPT-2

    How many of GPT-2's first 100 merged tokens can you find from only 10,000 characters of
    Shakespeare? Guess first.

    Train a `BPE` on `corpora.prose()[:length]`, with `vocab_size=256 + count`. Get the other
    tokenizer with `load(name)`. In both, look at the first `count` merged tokens: their ids start
    at 256, and `tokenizer.decode([256])` gives the first one. Return how many of these tokens both
    have. A token counts even if its two ids differ.
    """
    ours = BPE.train(corpora.prose()[:length], vocab_size=256 + count)
    theirs = load(name)

    their_tokens = []
    for token_id in range(256, 256 + count):
        their_tokens.append(theirs.decode([token_id]))

    shared = 0
    for token_id in range(256, 256 + count):
        if ours.decode([token_id]) in their_tokens:
            shared += 1
    return shared


def _pair_counts(random: Random) -> Counter[Pair]:
    tokens = [b"a", b"b", b"ab", b"z"]
    pairs = [
        (random.choice(tokens), random.choice(tokens)) for _ in range(random.choice([0, 2, 5, 40]))
    ]
    return Counter({pair: random.choice([1, 2, 2, 10, 3_000_000]) for pair in pairs})


def _ranked_by(key: Callable[[int, Pair], Any]) -> Callable[[Counter[Pair]], list[Pair]]:
    return lambda counts: sorted(counts, key=lambda pair: key(counts[pair], pair), reverse=True)


@exercise(
    level="medium",
    example=(Counter({(b"a", b"b"): 1, (b"c", b"d"): 3}), [(b"c", b"d"), (b"a", b"b")]),
    generate=_pair_counts,
    hint="Call your copy `remaining`. Add its best pair to your list, and remove that pair with "
    "`del remaining[pair]`. Repeat `while len(remaining) > 0`.",
    mistakes={
        "The tie rule: of pairs with equal counts, the greatest comes first.": (
            _ranked_by(lambda count, pair: count)
        ),
        "The tie rule is reversed: the greatest pair wins, not the least.": (
            lambda counts: sorted(counts, key=lambda pair: (-counts[pair], pair))
        ),
        "When the left tokens tie too, the right token decides.": (
            _ranked_by(lambda count, pair: (count, pair[0]))
        ),
        "Compare the two tokens one after the other, without joining them.": (
            _ranked_by(lambda count, pair: (count, pair[0] + pair[1]))
        ),
        "You sorted by the pair alone. The count comes first.": _ranked_by(lambda _, pair: pair),
        "The highest count comes first.": lambda counts: sorted(counts, key=counts.get),
        "Return the pairs alone, without their counts.": (
            lambda counts: [(pair, counts[pair]) for pair in rank_pairs(counts)]
        ),
        "Return the pairs without their counts, and apply the tie rule.": Counter.most_common,
    },
)
def rank_pairs(counts: Counter[Pair]) -> list[Pair]:
    """Sort the pairs

    `counts` maps pairs to their counts. Return a list of all the pairs, from best to worst, with
    our rule for a tie. You may call `best_pair`, which finds the best one. Do not change `counts`:
    work on a copy, `Counter(counts)`.
    """
    remaining = Counter(counts)
    ranked = []
    while remaining:
        pair = best_pair(remaining)
        ranked.append(pair)
        del remaining[pair]
    return ranked


def _word_and_merges(random: Random) -> tuple[str, list[Pair]]:
    """As in real training, each merge joins tokens that exist, and makes one that is new."""
    word, known, merges = text(random, "aaabbcé", 7), [b"a", b"b", b"c"], []
    tokens = _single_bytes(word)
    for _ in range(random.randint(0, 4)):
        choices = [*pairwise(tokens), *pairwise(_single_bytes(word)), (b"a", random.choice(known))]
        left, right = random.choice(choices)
        if left + right not in known:
            known.append(left + right)
            merges.append((left, right))
            tokens = merge_pair(tokens, (left, right))
    return word, merges


def _single_bytes(word: str) -> list[bytes]:
    return [bytes([byte]) for byte in word.encode()]


def _merged(tokens: list[bytes], merges: list[Pair], choose: Any, most: int = 99) -> list[bytes]:
    for _ in range(most):
        if not (options := [pair for pair in pairwise(tokens) if pair in merges]):
            break
        tokens = merge_pair(tokens, choose(options, key=merges.index))
    return tokens


def _first_occurrences(word: str, merges: list[Pair]) -> list[bytes]:
    tokens = _single_bytes(word)
    for pair in merges:
        if pair in (pairs := list(pairwise(tokens))):
            tokens[pairs.index(pair) : pairs.index(pair) + 2] = [pair[0] + pair[1]]
    return tokens


def _in_list_order(word: str, merges: list[Pair]) -> list[bytes]:
    return reduce(merge_pair, merges, _single_bytes(word))


def _longest(pairs: list[Pair], key: Callable[[Pair], int]) -> Pair:
    return min(pairs, key=lambda pair: (-len(pair[0] + pair[1]), key(pair)))


_UNUSED_MERGES = [(b"%d" % number, b"0") for number in range(10_001)]


@exercise(
    level="hard",
    example=(("cat", [(b"a", b"t")]), [b"c", b"at"]),
    cases=[
        ("abcd", [(b"a", b"b"), (b"c", b"d"), (b"ab", b"c")]),
        ("abc", [(b"ab", b"c"), (b"a", b"b")]),
        ("cat", [*_UNUSED_MERGES, (b"a", b"t")]),
        ("abc", [(b"a", b"b"), (b"b", b"c")]),
        ("abc", [(b"b", b"c"), (b"a", b"b")]),
        ("banana", [(b"a", b"n")]),
        (" A", [(b" ", b"A")]),
    ],
    generate=_word_and_merges,
    hint="Make a dict from each pair to its place in `merges`. In a loop, list the word's pairs "
    "that are in the dict, take the one with the lowest place, and call `merge_pair`.",
    mistakes={
        "You go through `merges` once, as the lesson's `encode` does. Start from the pairs of the "
        "word, and look again after each merge.": _in_list_order,
        "You took the pair that makes the longest token. Take the one that was learned earliest.": (
            lambda word, merges: _merged(_single_bytes(word), merges, _longest)
        ),
        "You took the leftmost pair. Take the one that was learned earliest.": (
            lambda word, merges: _merged(_single_bytes(word), merges, lambda pairs, key: pairs[0])
        ),
        "You took the pair that was learned last. Take the earliest.": (
            lambda word, merges: _merged(_single_bytes(word), merges, max)
        ),
        "You made one merge and stopped. Go on until no pair of the word is in `merges`.": (
            lambda word, merges: _merged(_single_bytes(word), merges, min, most=1)
        ),
        "You merged only the first occurrence of each pair. Merge them all.": _first_occurrences,
        "You started from characters. Start from single bytes: é is two.": (
            lambda word, merges: _merged([c.encode() for c in word], merges, min)
        ),
        "Nothing was merged. The merges hold bytes, so your tokens must be bytes too.": (
            lambda word, merges: list(word)
        ),
        "Nothing was merged. A loop over bytes gives numbers; bytes([number]) gives a token.": (
            lambda word, merges: list(word.encode())
        ),
        "Nothing was merged. Are your pairs tuples of bytes, as in `merges`? And do you keep the "
        "new list that `merge_pair` returns?": (lambda word, merges: _single_bytes(word)),
    },
)
def encode_by_rank(word: str, merges: list[Pair]) -> list[bytes]:
    """A faster encoder

    The lesson's `encode` tries every merge, even those that cannot apply. GPT-4 has about 100,000.
    Real encoders look only at the pairs that are *in the word*. They merge the one with the lowest
    rank (the one that was learned earliest), and repeat until no pair of the word is in `merges`.

    Write that. `word` is a string, so start from its single bytes, as `to_pieces` does. Return the
    tokens as a list of bytes. Look at the pairs again after each merge, because a new pair may
    have any rank.
    """
    rank = {}
    for place, pair in enumerate(merges):
        rank[pair] = place
    tokens = []
    for byte in word.encode():
        tokens.append(bytes([byte]))

    while True:
        places = []
        for pair in pairwise(tokens):
            if pair in rank:
                places.append(rank[pair])
        if not places:
            return tokens
        tokens = merge_pair(tokens, merges[min(places)])


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "shared_early_tokens": {
        "for token_id in range(255, 256 + count):": "a lone byte is in neither list of merges",
        "ours = BPE.train(corpora.prose()[:length], vocab_size=257 + count)": (
            "the extra merge is never looked at"
        ),
    }
}
