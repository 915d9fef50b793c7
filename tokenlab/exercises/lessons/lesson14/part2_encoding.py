"""Lesson 14, part 2: from tokens to ids, and back."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

from tokenlab.checking.definition import Answer, Outcome
from tokenlab.exercises.inputs import cut, picks, text
from tokenlab.exercises.lessons.lesson14.part1_training import (
    Pair,
    Piece,
    byte_tokens,
    join_pair,
    learn_merges,
    step,
)

Vocabulary = dict[bytes, int]


def _alphabet_and_merges(random: Random, sample: str) -> tuple[Piece, list[Pair]]:
    """Really trained, on parts of `sample`, so that every right way to encode agrees."""
    tokens = byte_tokens(sample)
    alphabet = sorted(set(tokens))
    random.shuffle(alphabet)
    starts = picks(random, range(len(tokens) + 1), 6)
    parts = [tokens[start : start + random.randint(2, 5)] for start in starts]
    return alphabet, learn_merges(parts, random.randint(1, 6))


def vocabulary_for(random: Random, sample: str) -> Vocabulary:
    """It can spell `sample`. The order of its keys says nothing about their ids."""
    entries = list(build_vocabulary(*_alphabet_and_merges(random, sample)).items())
    random.shuffle(entries)
    start = random.choice([0, 0, 0, 199_000])  # real ids are this large
    return {token: start + id for token, id in entries}


class Large(dict[bytes, int]):
    """A vocabulary that is too large to copy or print for each call, or to loop over."""

    def __init__(self, name: str, entries: dict[Any, int]) -> None:
        super().__init__(entries)
        self.name, self.loops = name, 0

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def __deepcopy__(self, _: Any) -> "Large":
        return self

    def __iter__(self) -> Iterator[bytes]:
        self.loops += 1
        return super().__iter__()

    def items(self) -> Any:
        self.loops += 1
        return super().items()

    def keys(self) -> Any:
        return self  # `in` is no loop, and a loop over it is counted

    def values(self) -> Any:
        self.loops += 1
        return super().values()


def _numbered(tokens: list[Any], start: int = 0) -> dict[Any, int]:
    return {token: id for id, token in enumerate(tokens, start)}


def _joined(merges: list[Pair]) -> Piece:
    return [left + right for left, right in merges]


@step(
    level="warm-up",
    example=(([b"b", b"a"], [(b"a", b"b")]), {b"b": 0, b"a": 1, b"ab": 2}),
    cases=[([bytes([number]) for number in range(256)], [(b"a", b"b")])],
    generate=lambda random: _alphabet_and_merges(random, text(random, "abc", 8, least=1)),
    hint="The next free id is always `len(vocabulary)`.",
    mistakes={
        "Your dict goes from id to token. Turn it round: the token is the key.": (
            lambda alphabet, merges: dict(enumerate(alphabet + _joined(merges)))
        ),
        "A merge adds one token, left + right. Do not use the pair itself as the key.": (
            lambda alphabet, merges: _numbered(alphabet + merges)
        ),
        "Your merges start again at id 0. They must follow the alphabet.": (
            lambda alphabet, merges: _numbered(alphabet) | _numbered(_joined(merges))
        ),
        "Your merges start at id 256, but this alphabet is shorter. Use the next free id.": (
            lambda alphabet, merges: _numbered(alphabet) | _numbered(_joined(merges), 256)
        ),
        "Keep the alphabet in the order that you were given.": (
            lambda alphabet, merges: build_vocabulary(sorted(alphabet), merges)
        ),
    },
)
def build_vocabulary(alphabet: Piece, merges: list[Pair]) -> Vocabulary:
    """Give each token an id

    A model takes numbers, so each token needs an id. The **alphabet** is the list of tokens that
    training starts from. A real one has all 256 bytes. The check uses short ones, which are easier
    to read.

    Return a dict from token to id. Number the alphabet first, from 0. Then number the token that
    each merge makes, in order.
    """
    vocabulary: Vocabulary = {}
    for token in alphabet:
        vocabulary[token] = len(vocabulary)
    for left, right in merges:
        vocabulary[left + right] = len(vocabulary)
    return vocabulary


def _piece_and_vocabulary(random: Random) -> tuple[str, Vocabulary]:
    piece = text(random, "aaabbcé", 8)
    return piece, vocabulary_for(random, piece)


def _merged(piece: str, vocabulary: Vocabulary, choose: Callable[..., Pair], most: int = 99) -> Any:
    tokens = byte_tokens(piece)
    for _ in range(most):
        if pairs := [pair for pair in pairwise(tokens) if b"".join(pair) in vocabulary]:
            tokens = join_pair(tokens, choose(pairs, key=lambda pair: vocabulary[b"".join(pair)]))
    return [vocabulary[token] for token in tokens]


def _ties_from_the_right(piece: str, vocabulary: Vocabulary) -> list[int]:
    tokens = byte_tokens(piece)
    while True:
        joined = _joined(list(pairwise(tokens)))
        places = [place for place, token in enumerate(joined) if token in vocabulary]
        if not places:
            return [vocabulary[token] for token in tokens]
        best = min(reversed(places), key=lambda place: vocabulary[joined[place]])
        tokens[best : best + 2] = [joined[best]]


def _longest_first(piece: str, vocabulary: Vocabulary) -> list[int]:
    data, ids = piece.encode(), []
    while data:
        token = max(filter(data.startswith, vocabulary), key=len)
        ids.append(vocabulary[token])
        data = data[len(token) :]
    return ids


def _tokens(ids: list[int], vocabulary: Vocabulary) -> Piece:
    token_of = {id: token for token, id in vocabulary.items()}
    return [token_of[id] for id in ids]


def _looks_tokens_up(encode: Answer) -> Outcome:
    vocabulary = Large("a vocabulary", _numbered([b"a", b"b", b"c", b"ab", b"abc"]))
    encode("abc", vocabulary)
    if vocabulary.loops:
        message = (
            "The ids are right, but your function loops over the whole vocabulary. That is too "
            "slow for GPT-4's. Loop over the pairs of the piece, and test each with `in`."
        )
        return Outcome("not yet", message)
    return Outcome("passed", "It is right on all the inputs.")


def _longest(pairs: list[Pair], key: Callable[[Pair], int]) -> Pair:
    return min(pairs, key=lambda pair: (-len(pair[0] + pair[1]), key(pair)))


@step(
    level="hard",
    example=(("abc", {b"a": 0, b"b": 1, b"c": 2, b"bc": 3, b"ab": 4}), [0, 3]),
    cases=[
        ("ab", {b"a": 1, b"b": 2, b"ab": 0}),
        ("abcd", _numbered([b"a", b"b", b"c", b"d", b"ab", b"cd", b"abc"])),
        ("aaa", {b"a": 0, b"aaa": 1}),
        (" A", _numbered([b" ", b"a", b"A"])),
    ],
    generate=_piece_and_vocabulary,
    review=_looks_tokens_up,
    hint="Use `while True`. In each round, collect the pairs whose `left + right` is in the "
    "vocabulary, in a dict from that id to the pair. If the dict is empty, `break`. If not, `min` "
    "gives the lowest id, and your `join_pair` does the rest.",
    mistakes={
        "You merge the pair that makes the longest token. Merge the one with the lowest id.": (
            lambda piece, vocabulary: _merged(piece, vocabulary, _longest)
        ),
        "You merge the leftmost pair that fits. Merge the one that makes the lowest id.": (
            lambda piece, vocabulary: _merged(piece, vocabulary, lambda pairs, key: pairs[0])
        ),
        "You merge the pair that makes the highest id. The lowest was learned first.": (
            lambda piece, vocabulary: _merged(piece, vocabulary, max)
        ),
        "In a tie, you merge the pair on the right. Take the one on the left.": (
            _ties_from_the_right
        ),
        "You stop after one merge. Go on until no pair makes a token.": (
            lambda piece, vocabulary: _merged(piece, vocabulary, min, most=1)
        ),
        "Nothing was merged. Do you look for left + right, and keep the list that you make?": (
            lambda piece, vocabulary: _merged(piece, vocabulary, min, most=0)
        ),
        "You take the longest token that fits. BPE starts from bytes, and merges pairs.": (
            _longest_first
        ),
        "You look up the whole piece first. Here, use only tokens that merges can reach.": (
            lambda piece, vocabulary: (
                [vocabulary[piece.encode()]]
                if piece.encode() in vocabulary
                else encode_piece(piece, vocabulary)
            )
        ),
        "The tokens are right. Now return their ids.": (
            lambda piece, vocabulary: _tokens(encode_piece(piece, vocabulary), vocabulary)
        ),
    },
)
def encode_piece(piece: str, vocabulary: Vocabulary) -> list[int]:
    """Encode one piece

    A model must get new text cut in the same way as the text that it learned from.

    Return the ids of the string `piece`. Start from its bytes. Of all the pairs of neighbours whose
    joined token is in `vocabulary`, merge the one that makes the **lowest id**. In a tie, go from
    left to right, as in step 4. Repeat until there is no such pair.

    Look tokens up with `in`. Do not loop over the vocabulary: GPT-4's has about 100,000 tokens.
    """
    tokens = byte_tokens(piece)
    while True:
        pair_of = {}
        for left, right in zip(tokens, tokens[1:]):
            if left + right in vocabulary:
                pair_of[vocabulary[left + right]] = (left, right)
        if not pair_of:
            break
        lowest = min(pair_of)
        tokens = join_pair(tokens, pair_of[lowest])

    ids = []
    for token in tokens:
        ids.append(vocabulary[token])
    return ids


def _ids_and_vocabulary(random: Random) -> tuple[list[int], Vocabulary]:
    tokens = cut(random, text(random, "ab é猫🦔", 4).encode())
    distinct = sorted(set(tokens))
    vocabulary = dict(zip(distinct, random.sample(range(len(distinct)), len(distinct))))
    kept = tokens[: random.choice([1, 99, 99])]  # a reply may be cut short
    return [vocabulary[token] for token in kept], vocabulary


@step(
    level="medium",
    example=(([2, 0, 1], {b"\xc3": 0, b"\xa9": 1, b"caf": 2}), "café"),
    cases=[
        ([199_998, 7], {b" a ": 7, b"\n": 199_998}),
        ([0], {b"\xc3": 0}),
        ([0, 1], {b"\xc3": 0, b"a": 1}),
    ],
    generate=_ids_and_vocabulary,
    hint="First build a dict from id to token. Join all the tokens into one `bytes` object, and "
    'call `.decode(errors="replace")` once, at the end.',
    mistakes={
        "You decode each token alone. Join the bytes first: two tokens can share a character.": (
            lambda ids, known: "".join(t.decode(errors="replace") for t in _tokens(ids, known))
        ),
        'Part of a character disappears. Use errors="replace", so that the reader sees it.': (
            lambda ids, known: b"".join(_tokens(ids, known)).decode(errors="ignore")
        ),
        "The bytes are right. Now decode them to a string.": (
            lambda ids, known: b"".join(_tokens(ids, known))
        ),
        "Your text follows the order of the vocabulary. It must follow the order of `ids`.": (
            lambda ids, known: decode_ids(
                [id for id in known.values() for each in ids if each == id], known
            )
        ),
        "A token's id is its value in the dict, and not its place there.": (
            lambda ids, known: decode_ids(ids, _numbered(list(known)))
        ),
        "You take each token by its place in the dict. Build a dict from id to token first.": (
            lambda ids, known: b"".join(list(known)[id] for id in ids).decode(errors="replace")
        ),
    },
)
def decode_ids(ids: list[int], vocabulary: Vocabulary) -> str:
    """Decode

    A model answers in ids, and the user wants text. Return the text that `ids` stand for.

    One character can be spread over several tokens, and an answer can stop in the middle of one.
    Your function must not fail then. `data.decode(errors="replace")` writes the sign � for bytes
    that are not a whole character.
    """
    token_of = {}
    for token, token_id in vocabulary.items():
        token_of[token_id] = token
    data = b""
    for token_id in ids:
        data += token_of[token_id]
    return data.decode(errors="replace")
