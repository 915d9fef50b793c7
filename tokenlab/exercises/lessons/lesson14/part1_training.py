"""Lesson 14, part 1: learn the merges."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tokenlab.checking.definition import exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, picks, some, text

Piece = list[bytes]
Pair = tuple[bytes, bytes]

step = partial(exercise, label="Step", forbidden_module="tokenlab.bpe.plain")

TOKENS = [b"a", b"a", b"b", b"ab", b"c"]


def any_pair(random: Random) -> Pair:
    return random.choice(TOKENS), random.choice(TOKENS)


def any_pieces(random: Random) -> list[Piece]:
    return some(random, lambda: picks(random, TOKENS, 6, least=1), 4)


def training_case(random: Random) -> tuple[list[Piece], int]:
    """Some pieces repeat, and the pairs often run out."""
    words = [text(random, "aabc", 7, least=1) for _ in range(random.randint(1, 4))]
    merge_count = random.choice([*range(8), 300])
    return [byte_tokens(word) for word in picks(random, words, 5)], merge_count


@step(
    level="warm-up",
    example=("hé", [b"h", b"\xc3", b"\xa9"]),
    cases=[""],
    generate=lambda random: text(random, ANY_SCRIPT, 4),
    hint="A loop over `text.encode()` gives numbers. `bytes([number])` turns a number into a "
    "token. Do not forget the square brackets.",
    mistakes={
        "You made one token for each character. Make one for each byte: é is two.": (
            lambda text: [character.encode() for character in text]
        ),
        "These are numbers. bytes([number]) turns a number into a token.": (
            lambda text: list(text.encode())
        ),
        "bytes(5) makes five zero bytes. For the one byte 5, write bytes([5]).": (
            lambda text: [bytes(number) for number in text.encode()]
        ),
        "These are characters. Loop over text.encode(), and make a token of each byte.": list,
    },
)
def byte_tokens(text: str) -> Piece:
    """Start from bytes

    Any text can be written with the 256 [bytes](primer.ipynb#Bytes). So a tokenizer that starts
    from bytes never meets an unknown character.

    Return a list with one token for each byte of `text`. In this project, a token is always a
    `bytes` object.
    """
    tokens = []
    for number in text.encode():
        tokens.append(bytes([number]))
    return tokens


def _pairs(pieces: list[Piece]) -> list[Pair]:
    return [pair for piece in pieces for pair in pairwise(piece)]


@step(
    level="warm-up",
    example=([[b"a", b"b", b"c"], [b"a", b"b"]], {(b"a", b"b"): 2, (b"b", b"c"): 1}),
    cases=[[[b"a", b"a", b"a"]]],
    generate=any_pieces,
    hint="Use one loop over the pieces, and inside it `for pair in zip(piece, piece[1:])`. "
    "Like lesson 02's `pairwise`, that gives each token together with the next one. "
    "`counts.get(pair, 0)` is 0 for a pair that you have not seen yet.",
    mistakes={
        "You counted pairs across two pieces. A pair must be inside one piece.": (
            lambda pieces: Counter(pairwise(sum(pieces, [])))
        ),
        "You looked only at places 0, 2, 4 and so on. A pair can start at any place.": (
            lambda pieces: Counter(p for piece in pieces for p in zip(piece[::2], piece[1::2]))
        ),
        "Every count is 1. Do you add 1 to the count that the pair already has?": (
            lambda pieces: dict.fromkeys(_pairs(pieces), 1)
        ),
        "The last pair of each piece is missing. Does your loop stop too soon?": (
            lambda pieces: Counter(_pairs([piece[:-1] for piece in pieces]))
        ),
        "You counted only the first piece. Is the return inside the loop?": (
            lambda pieces: Counter(_pairs(pieces[:1]))
        ),
        "You counted only the last piece. Is the dict made once, before the loops?": (
            lambda pieces: Counter(_pairs(pieces[-1:]))
        ),
        "Your keys are joined tokens. Keep the two apart, as a tuple: (left, right).": (
            lambda pieces: Counter(left + right for left, right in _pairs(pieces))
        ),
    },
)
def count_neighbours(pieces: list[Piece]) -> dict[Pair, int]:
    """Count the pairs

    Training must know which two tokens stand side by side most often. It gets the text as
    **pieces**. Each piece is a list of tokens, and no pair goes across two pieces.

    Return a dict from each pair, a [tuple](primer.ipynb#Counting) `(left, right)`, to its count.
    Pairs may overlap: `a·a·a` holds `a·a` twice. (We write `·` between two tokens.)
    """
    counts: dict[Pair, int] = {}
    for piece in pieces:
        for pair in zip(piece, piece[1:]):
            counts[pair] = counts.get(pair, 0) + 1
    return counts


def _any_counts(random: Random) -> dict[Pair, int]:
    tokens = [b"a", b"ab", b"b", b"z"]
    pairs = some(random, lambda: (random.choice(tokens), random.choice(tokens)), 5, least=1)
    return {pair: random.choice([1, 2, 2, 10, 3_000_000]) for pair in pairs}


@step(
    level="warm-up",
    example=({(b"a", b"n"): 2, (b"n", b"a"): 2, (b"z", b"a"): 1}, (b"n", b"a")),
    cases=[{(b"a", b"z"): 1, (b"ab", b"a"): 1}, {(b"z", b"a"): 1, (b"\xc3", b"\xa9"): 1}],
    generate=_any_counts,
    hint="Python compares tuples from the left. So make a list of `(count, pair)` tuples. "
    "`max` of that list has the highest count and, in a tie, the greatest pair.",
    mistakes={
        "In a tie you take the first pair that you meet. Take the greatest pair.": (
            lambda counts: max(counts, key=counts.get)
        ),
        "In a tie you take the last pair that you meet. Take the greatest pair.": (
            lambda counts: max(reversed(counts), key=counts.get)
        ),
        "In a tie you take the least pair. Take the greatest.": (
            lambda counts: min(counts, key=lambda pair: (-counts[pair], pair))
        ),
        "In a tie, compare the pairs as tuples. Do not join their tokens first.": (
            lambda counts: max(counts, key=lambda pair: (counts[pair], b"".join(pair)))
        ),
        "That is the greatest pair, whatever its count. The count comes first.": max,
        "That is the highest count. Return the pair that has it.": lambda c: max(c.values()),
        "Return the pair alone, without its count.": lambda c: max(zip(c.values(), c)),
    },
)
def choose_pair(counts: dict[Pair, int]) -> Pair:
    """Choose the best pair

    The most frequent pair becomes the next token. Ties are common, so we need a rule for them.
    Without one, two programs could learn different tokens from the same text.

    Return the pair with the highest count. In a tie, return the **greatest** pair, as Python
    [compares tuples](primer.ipynb#Sorting-with-a-key). `counts` is never empty.
    """
    choices = []
    for pair, count in counts.items():
        choices.append((count, pair))
    count, pair = max(choices)
    return pair


def _joined_at(tokens: Piece, pair: Pair, most: int = 99, jump: int = 2) -> Piece:
    joined, place = [], 0
    while place < len(tokens):
        found = most > 0 and tuple(tokens[place : place + 2]) == pair
        joined.append(b"".join(pair) if found else tokens[place])
        place, most = place + (jump if found else 1), most - found
    return joined


def _by_joined_bytes(tokens: Piece, pair: Pair) -> Piece:
    if len(tokens) > 1 and tokens[0] + tokens[1] == pair[0] + pair[1]:
        return [tokens[0] + tokens[1], *_by_joined_bytes(tokens[2:], pair)]
    return tokens and [tokens[0], *_by_joined_bytes(tokens[1:], pair)]


def _without_the_last(tokens: Piece, pair: Pair) -> Piece:
    joined = join_pair(tokens, pair)
    return joined[:-1] if joined[-1:] == tokens[-1:] else joined


@step(
    level="medium",
    example=(([b"a", b"b", b"c", b"a", b"b"], (b"a", b"b")), [b"ab", b"c", b"ab"]),
    cases=[
        ([b"a", b"a", b"a"], (b"a", b"a")),
        ([b"a", b"bc"], (b"ab", b"c")),
        ([b" ", b"\xc3"], (b" ", b"\xc3")),
    ],
    generate=lambda random: (picks(random, TOKENS, 7), any_pair(random)),
    hint="Use a `while` loop with a variable `place`. If the pair starts at `place`, add the "
    "joined token to a new list and move two places on. If not, copy one token and move one on. "
    "The last token has no neighbour on its right.",
    mistakes={
        "You joined only the first occurrence. Join them all.": (
            lambda tokens, pair: _joined_at(tokens, pair, most=1)
        ),
        "The right token of a join is used again. Do you move two places on? That needs a "
        "`while` loop: a `for` loop ignores a change to its variable.": (
            lambda tokens, pair: _joined_at(tokens, pair, jump=1)
        ),
        "You compare the joined bytes, but ab·c is not the pair a·bc. Compare both tokens.": (
            _by_joined_bytes
        ),
        "The last token is lost, unless it is part of a join. Copy it too.": _without_the_last,
        "You went from right to left. From the left, a·a·a becomes aa·a.": lambda tokens, pair: [
            token[::-1]
            for token in join_pair([t[::-1] for t in tokens[::-1]], (pair[1][::-1], pair[0][::-1]))
        ][::-1],
        "Nothing was joined. Either your test for the pair is never true (a list never equals a "
        "tuple), or you return the old list.": (lambda tokens, pair: tokens),
    },
)
def join_pair(tokens: Piece, pair: Pair) -> Piece:
    """Merge one pair

    A **merge** turns two tokens into one. Both training and encoding will need this step.

    Return a new list, in which every occurrence of `pair` is joined with `+`. Go from left to
    right, and use each token only once: joining `a` and `a` turns `a·a·a` into `aa·a`.
    """
    left, right = pair
    joined = []
    place = 0
    while place < len(tokens):
        if tokens[place : place + 2] == [left, right]:
            joined.append(left + right)
            place += 2
        else:
            joined.append(tokens[place])
            place += 1
    return joined


def _learned(
    pieces: list[Piece], merge_count: int, after: Callable[[list[Piece], Pair], list[Piece]]
) -> list[Pair]:
    merges: list[Pair] = []
    while len(merges) < merge_count and (counts := count_neighbours(pieces)):
        merges.append(choose_pair(counts))
        pieces = after(pieces, merges[-1])
    return merges


def counted_only_once(pieces: list[Piece], merge_count: int) -> list[Pair]:
    counts = count_neighbours(pieces)
    return sorted(counts, key=lambda pair: (counts[pair], pair), reverse=True)[:merge_count]


def without_repeats(pieces: list[Piece], merge_count: int) -> list[Pair]:
    return learn_merges(list(map(list, set(map(tuple, pieces)))), merge_count)


@step(
    level="medium",
    example=(([[b"a", b"b", b"c"], [b"a", b"b"]], 5), [(b"a", b"b"), (b"ab", b"c")]),
    generate=training_case,
    hint="In each round, call `count_neighbours`, and `break` if the dict is empty. Then call "
    "`choose_pair`. Last, build a new list of pieces with `join_pair`, for the next round.",
    mistakes={
        "The same pair wins every round, so the counts never change. Do you call join_pair on each "
        "piece by itself, keep the new pieces, and count again?": lambda pieces, count: _learned(
            pieces, count, lambda old, _: old
        ),
        "You use only the first counts. Merge, and then count again: a merge makes new pairs.": (
            counted_only_once
        ),
        "Only the last piece reaches the next round. Keep all the pieces.": lambda pieces, count: (
            _learned(pieces, count, lambda old, pair: [join_pair(old[-1], pair)])
        ),
        "You stop after one merge. Is the return inside the loop, or is your list of new "
        "pieces empty?": (lambda pieces, count: learn_merges(pieces, min(count, 1))),
        "You make one merge too many.": lambda pieces, count: learn_merges(pieces, count + 1),
        "Return each merge as a pair, (left, right), and not as the joined token.": (
            lambda pieces, count: [left + right for left, right in learn_merges(pieces, count)]
        ),
        "A piece that occurs twice must be counted twice.": without_repeats,
    },
)
def learn_merges(pieces: list[Piece], merge_count: int) -> list[Pair]:
    """Train

    Training is your last three functions in a loop: count, choose, and merge in every piece.
    Each round must count again, because a merge makes new pairs. After `a·b·c` has become `ab·c`,
    the pair `b·c` is gone, and `ab·c` is new.

    Return the chosen pairs, in order. Stop after `merge_count` merges, or when no pair is left.
    Do not change `pieces` itself: build a new list.
    """
    merges = []
    for _ in range(merge_count):
        counts = count_neighbours(pieces)
        if not counts:
            break
        pair = choose_pair(counts)
        merges.append(pair)
        new_pieces = []
        for piece in pieces:
            new_pieces.append(join_pair(piece, pair))
        pieces = new_pieces
    return merges
