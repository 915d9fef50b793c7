"""Lesson 14, part 7: a fast trainer, judged by counted work and never by the clock."""

import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from tokenlab import corpora
from tokenlab.checking.definition import Answer, Outcome, Review
from tokenlab.checking.results import same
from tokenlab.checking.slips import first_difference
from tokenlab.exercises.inputs import picks
from tokenlab.exercises.lessons.lesson14.part1_training import (
    TOKENS,
    Pair,
    Piece,
    any_pair,
    any_pieces,
    byte_tokens,
    choose_pair,
    count_neighbours,
    counted_only_once,
    join_pair,
    step,
    training_case,
    without_repeats,
)
from tokenlab.exercises.lessons.lesson14.part2_encoding import Large
from tokenlab.exercises.lessons.lesson14.part3_splitting import split_like_gpt4

CHARACTERS, MERGES = 40_000, 100  # the training that is measured
ALLOWANCE = 2.2  # times the work of our solution; a beginner's choose_pair needs the room


@step(
    level="warm-up",
    example=([[b"a", b"b"], [b"c"], [b"a", b"b", b"c"]], {(b"a", b"b"): {0, 2}, (b"b", b"c"): {2}}),
    cases=[[[b"a", b"b"], [b"a", b"b"]]],
    generate=any_pieces,
    hint="`for place, piece in enumerate(pieces)` gives each piece with its place. "
    "When you meet a pair for the first time, start an empty `set()` for it.",
    mistakes={
        "You keep only the last piece of each pair. Add to the set that is already there.": (
            lambda pieces: {pair: {max(at)} for pair, at in index_pairs(pieces).items()}
        ),
        "Two pieces can be equal, and pieces.index finds only the first. Use enumerate.": (
            lambda pieces: {
                pair: {pieces.index(pieces[place]) for place in at}
                for pair, at in index_pairs(pieces).items()
            }
        ),
        "Use a set for each pair, not a list, so that each piece is in it only once.": (
            lambda pieces: {
                pair: [at for at, piece in enumerate(pieces) for p in pairwise(piece) if p == pair]
                for pair in index_pairs(pieces)
            }
        ),
    },
)
def index_pairs(pieces: list[Piece]) -> dict[Pair, set[int]]:
    """Remember where each pair is

    To merge a pair without reading every piece, you need an **index**, like the one at the back of
    a book. Return a dict from each pair to the [set](primer.ipynb#Sets) of the pieces that hold it.
    Name a piece by its place in `pieces`.
    """
    index: dict[Pair, set[int]] = {}
    for place, piece in enumerate(pieces):
        for pair in zip(piece, piece[1:]):
            if pair not in index:
                index[pair] = set()
            index[pair].add(place)
    return index


def _counts_and_change(random: Random) -> tuple[dict[Pair, int], Piece, Piece]:
    old = picks(random, TOKENS, 6, least=1)
    pair = random.choice([*pairwise(old), any_pair(random)])
    return count_neighbours([old, picks(random, TOKENS, 4)]), old, join_pair(old, pair)


def _pairs(piece: Piece) -> Counter[Pair]:
    return Counter(pairwise(piece))


def _changes_the_counts_themselves(recount: Answer) -> Outcome:
    counts = Large("the counts", {(b"a", b"b"): 2})
    recount(counts, [b"a", b"b"], [b"ab"])
    if counts.loops or list(counts.values()) != [1]:
        message = (
            "The result is right, but you copy `counts` or loop over it. In training it is large. "
            "Change it itself, and touch only the pairs of `old` and `new`."
        )
        return Outcome("not yet", message)
    return Outcome("passed", "It is right on all the inputs.")


@step(
    level="medium",
    example=(
        ({(b"a", b"b"): 5, (b"b", b"c"): 1}, [b"a", b"b", b"c"], [b"ab", b"c"]),
        {(b"a", b"b"): 4, (b"ab", b"c"): 1},
    ),
    generate=_counts_and_change,
    review=_changes_the_counts_themselves,
    hint="Write two loops, one over the pairs of `old` and one over the pairs of `new`. "
    "`del counts[pair]` removes a pair.",
    mistakes={
        "Remove a pair when its count reaches 0, or training could choose it later.": (
            lambda counts, old, new: dict.fromkeys(counts, 0) | recount_piece(counts, old, new)
        ),
        "A pair that occurs twice in a piece must be counted twice.": lambda counts, old, new: (
            Counter[Pair](counts) - Counter(set(_pairs(old))) + Counter(set(_pairs(new)))
        ),
        "The pairs of the new piece are missing. Add 1 for each.": (
            lambda counts, old, new: Counter[Pair](counts) - _pairs(old)
        ),
        "The pairs of the old piece are still counted. Subtract 1 for each.": (
            lambda counts, old, new: Counter[Pair](counts) + _pairs(new)
        ),
        "You remove every pair of the old piece. Other pieces may hold it too: subtract 1.": (
            lambda counts, old, new: (
                Counter({p: n for p, n in counts.items() if p not in _pairs(old)}) + _pairs(new)
            )
        ),
    },
)
def recount_piece(counts: dict[Pair, int], old: Piece, new: Piece) -> dict[Pair, int]:
    """Correct the counts

    When one piece changes from `old` to `new`, there is no need to count all the others again.
    Subtract 1 for each pair of `old`, and add 1 for each pair of `new`. Remove a pair whose count
    reaches 0.

    Change `counts` itself, and return it. Do not copy it or loop over it, because it will be large.
    """
    for pair in zip(old, old[1:]):
        counts[pair] -= 1
        if counts[pair] == 0:
            del counts[pair]
    for pair in zip(new, new[1:]):
        counts[pair] = counts.get(pair, 0) + 1
    return counts


class _OverTheLimit(BaseException):
    """Not an Exception, so that it is not taken for a fault in the learner's code."""


@dataclass
class _Run:
    merges: Any
    work: int
    look_ups: int  # the part of the work that is hashing


def _measure(trainer: Answer, pieces: list[Piece], merges: int, limit: int = sys.maxsize) -> _Run:
    """Train on tokens that count each time they are hashed, compared or joined."""
    look_ups = other_work = 0
    hashed, equal = bytes.__hash__, bytes.__eq__  # each is needed millions of times

    class Token(bytes):
        __slots__ = ()

        def __hash__(self) -> int:
            nonlocal look_ups
            look_ups += 1
            if look_ups + other_work > limit:
                raise _OverTheLimit
            return hashed(self)

        def __eq__(self, other: object) -> bool:
            nonlocal other_work
            other_work += 1
            return equal(self, other)

        def __ne__(self, other: object) -> bool:
            return not self == other

        def __add__(self, other: Any) -> "Token":
            nonlocal other_work
            other_work += 1
            return Token(bytes.__add__(self, other))

    learned = None
    with suppress(_OverTheLimit):
        learned = trainer([list(map(Token, piece)) for piece in pieces], merges)
    return _Run(learned, look_ups + other_work, look_ups)


def count_work(trainer: Answer, pieces: list[Piece], merge_count: int) -> int:
    """How often `trainer` looks up, compares or joins a token."""
    return _measure(trainer, pieces, merge_count).work


@cache
def _our_run() -> tuple[list[Piece], _Run]:
    pieces = [byte_tokens(piece) for piece in split_like_gpt4(corpora.prose()[:CHARACTERS])]
    run = _measure(learn_merges_fast, pieces, MERGES)
    return pieces, replace(run, merges=[(bytes(left), bytes(right)) for left, right in run.merges])


def _by_counted_work(trainer: Answer, our_run: tuple[list[Piece], _Run]) -> Outcome:
    pieces, ours = our_run
    limit = round(ALLOWANCE * ours.work)
    yours = _measure(trainer, pieces, MERGES, limit)
    task = f"{MERGES} merges on {CHARACTERS:,} characters of Shakespeare"
    if yours.work > limit:
        message = (
            f"Your merges are right on small inputs, but {task} took too much work. Count all the "
            "pairs only once. After that, visit only the pieces that hold the chosen pair."
        )
        return Outcome("not yet", message, {"Limit": f"{limit:,} units of work"})
    if not same(ours.merges, yours.merges):
        difference = first_difference(ours.merges, yours.merges)
        return Outcome("not yet", f"Your {task} are not the right ones. {difference}".strip())
    # Any trainer could hide its work by turning the tokens into something else at the start.
    if yours.look_ups - _measure(trainer, pieces, 1).look_ups < 10 * MERGES:
        message = (
            "Your merges are right, but your work cannot be counted. Keep the tokens that you are "
            "given, and join them with +. Do not turn them into numbers, strings or new bytes."
        )
        return Outcome("not yet", message)
    facts = {"Your work": f"{yours.work:,}", "Our work": f"{ours.work:,}", "Limit": f"{limit:,}"}
    return Outcome("passed", f"Your {task} are right, and within the limit.", facts)


def _with_a_stale_index(pieces: list[Piece], merge_count: int) -> list[Pair]:
    index, merges = index_pairs(pieces), list[Pair]()
    while len(merges) < merge_count and (counts := count_neighbours(pieces)):
        merges.append(best := choose_pair(counts))
        for place in index.get(best, ()):
            pieces[place] = join_pair(pieces[place], best)
    return merges


@step(
    level="hard",
    example=(([[b"a", b"b", b"c"], [b"a", b"b"]], 5), [(b"a", b"b"), (b"ab", b"c")]),
    generate=training_case,
    review=Review(_by_counted_work, _our_run),
    seconds=20,
    hint="Before the loop, call `count_neighbours` and `index_pairs`. In each round, choose a "
    "pair. For each place in its set: join the pair, call `recount_piece`, store the new piece, "
    "and add the place to the index for each pair of the new piece. You never have to remove a "
    "place: if a piece no longer holds the pair, `join_pair` changes nothing.",
    mistakes={
        "A pair that a merge has made is chosen, but never merged. Do you store each new piece in "
        "your list? And do you add its new pairs to the index?": _with_a_stale_index,
        "You use only the first counts. Correct them for each piece that changes.": (
            counted_only_once
        ),
        "A piece that occurs twice must be counted twice.": without_repeats,
    },
)
def learn_merges_fast(pieces: list[Piece], merge_count: int) -> list[Pair]:
    """Train fast

    Return the same merges as `learn_merges`, with far less work. Count and index the pairs once.
    In each round, change only the pieces that hold the chosen pair. For each such piece, correct
    the counts, and add its new pairs to the index, because a later round may choose one.
    Start with `pieces = list(pieces)`, so that you change a copy.

    The check counts your work on a part of a play. For that, keep the tokens that you are
    given, and join them with `+`. Do not turn them into numbers or strings.
    """
    pieces = list(pieces)  # a copy, so that the caller's list does not change
    counts = count_neighbours(pieces)
    index = index_pairs(pieces)
    merges: list[Pair] = []
    while counts and len(merges) < merge_count:
        best = choose_pair(counts)
        merges.append(best)
        for place in index[best]:
            new = join_pair(pieces[place], best)
            counts = recount_piece(counts, pieces[place], new)
            pieces[place] = new
            for pair in zip(new, new[1:]):
                if pair not in index:
                    index[pair] = set()
                index[pair].add(place)
    return merges
