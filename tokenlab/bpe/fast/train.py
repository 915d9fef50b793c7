"""The merges of `plain.train`, without reading the whole text again for each one.

1. Equal pieces are merged once, and their pairs weighted by how often the piece occurs.
2. Each pair knows where it occurs, and a merge updates only the counts beside those places.
3. A heap finds the best pair. A count in it may be too high, so it is checked on the way out.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from tokenlab.bpe.fast import split
from tokenlab.bpe.fast.linked_text import SHIFT, LinkedText
from tokenlab.bpe.plain import Merge
from tokenlab.patterns import PATTERNS
from tokenlab.patterns.splitting import split_to_bytes

_COST_OF_A_TEXT = 10  # in characters: a million tiny texts take memory too
MASK = (1 << SHIFT) - 1


def count_pieces(texts: Iterable[str], pattern: str | None) -> Counter[bytes]:
    """Reads the texts once, and keeps only a batch of them in memory."""
    frequencies: Counter[bytes] = Counter()
    for batch in _batches(texts):
        is_short = sum(map(len, batch)) < split.SHORT_TEXT
        if is_short or pattern is None or pattern not in PATTERNS.values():
            for text in batch:
                frequencies.update(split_to_bytes(text, pattern))
            continue
        pieces = split.pieces_of_texts(batch, pattern)
        weights = np.repeat(np.bincount(pieces.word_order), pieces.per_word)
        totals = np.bincount(pieces.in_words, weights).astype(np.int64)
        for piece, total in zip(pieces.distinct.strings(), totals.tolist()):
            frequencies[piece] = frequencies.get(piece, 0) + total
    return frequencies


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in filter(None, texts):
        batch.append(text)
        size += len(text) + _COST_OF_A_TEXT
        if size >= split.BLOCK_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def learn_merges(frequencies: Counter[bytes]) -> Iterator[Merge]:
    """Yield merges, best first, until no pair is left."""
    text = LinkedText(frequencies)
    counts = text.counts
    tokens = [bytes([byte]) for byte in range(256)]
    # The heap yields its least entry, so these keys sort in the opposite order to the bytes.
    keys = [chr(255 - byte) + chr(256) for byte in range(256)]

    def entries(pairs: Iterable[int], floor: int) -> list[tuple[int, str, str, int]]:
        return [
            (-n, keys[p >> SHIFT], keys[p & MASK], p) for p in pairs if (n := counts[p]) >= floor
        ]

    while highest := max(counts.values(), default=0):
        # Most pairs are too rare to win soon, so they stay out of the heap until it runs dry.
        floor = max(highest // 8, 1)
        heap = entries(counts, floor)
        heapq.heapify(heap)
        while heap:
            negated, left_key, right_key, pair = heapq.heappop(heap)
            changed = [pair]
            if counts[pair] == -negated:
                left, right = pair >> SHIFT, pair & MASK
                yield Merge(tokens[left], tokens[right], -negated)
                changed = text.merge(left, right, len(tokens), floor)
                tokens.append(tokens[left] + tokens[right])
                keys.append(left_key[:-1] + right_key)
            for entry in entries(changed, floor):
                heapq.heappush(heap, entry)
