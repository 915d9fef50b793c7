"""Apply merges to pieces: one piece in plain Python, or thousands at once with NumPy.

Each way always merges the pair that makes the lowest id, leftmost first. That equals replaying
every merge in order, because ids were handed out in that order.
"""

import heapq
from itertools import pairwise
from typing import Any

import numpy as np

from tokenlab.bpe.fast.lookup import TokenTable
from tokenlab.bpe.fast.spans import FILL, WIDTHS, Ints, Spans, windows

SHORT_PIECE = 24  # bytes; up to here, a search for the best pair is quicker than a heap
SPARE = 1  # a row ends in FILL, so that no merge reaches into the next row
_NO_MERGE = 2**30 - 1  # above any id, and small enough for Python's quick comparison
_SINGLE_BYTES = [bytes([byte]) for byte in range(256)]


def merge_one(piece: bytes, id_of: dict[bytes, int]) -> list[int]:
    """The ids of one piece."""
    return _by_search(piece, id_of) if len(piece) <= SHORT_PIECE else _by_heap(piece, id_of)


def _by_search(piece: bytes, id_of: dict[bytes, int]) -> list[int]:
    find = id_of.get
    parts = [_SINGLE_BYTES[byte] for byte in piece]
    # offers[i] is the id that parts i and i + 1 would make
    offers = [find(left + right, _NO_MERGE) for left, right in pairwise(parts)]
    while True:
        best = _NO_MERGE
        for offer in offers:  # quicker than `min`, for so few
            if offer < best:
                best = offer
        if best == _NO_MERGE:
            return [id_of[part] for part in parts]
        at = offers.index(best)
        del offers[at]
        merged = parts[at] = parts[at] + parts.pop(at + 1)
        if at:
            offers[at - 1] = find(parts[at - 1] + merged, _NO_MERGE)
        if at < len(offers):
            offers[at] = find(merged + parts[at + 1], _NO_MERGE)


def _by_heap(piece: bytes, id_of: dict[bytes, int]) -> list[int]:
    """In n log n time."""
    size = len(piece)
    numbers = list(range(-1, size + 1))
    # Of the token that starts at each byte: where it ends (0 once merged away), and what precedes.
    ends, previous = numbers[2:], numbers[:-1]
    starts_of: dict[int, list[int]] = {}  # by id: where that token could be made
    heap: list[tuple[int, int]] = []  # those ids, with their lengths

    def offer(start: int, end: int) -> None:
        if (id := id_of.get(piece[start:end])) is not None:
            if id in starts_of:
                starts_of[id].append(start)
            else:
                starts_of[id] = [start]
                heapq.heappush(heap, (id, end - start))

    for start in range(size - 1):
        offer(start, start + 2)
    while heap:
        id, length = heapq.heappop(heap)
        made, last_end = [], 0
        for start in sorted(starts_of.pop(id)):
            middle = ends[start]
            # Unless one of the two tokens has grown since.
            if 0 < middle < size and (end := ends[middle]) == start + length:
                ends[start], ends[middle], previous[end] = end, 0, start
                made.append(start)
        for start in made:  # only now, or a run would offer each pair twice
            end = start + length
            if start != last_end:
                offer(previous[start], end)
            if end < size:
                offer(start, ends[end])
            last_end = end
    return [id_of[piece[start:end]] for start, end in enumerate(ends) if end]


def merge_rows(pieces: Spans, width: int, table: TokenTable, least: int = 1) -> tuple[Ints, Ints]:
    """The ids of all the pieces end to end, and how many each has. None goes below `least`.

    Each piece is a row of a matrix, and in each round every row makes its best merge.
    A place is a byte's position in the whole matrix, and a token is known by its first place.
    """
    rows, count = pieces.rows(width).ravel(), len(pieces.lengths)
    data = rows.tobytes() + bytes([FILL]) * WIDTHS[0]
    ids, is_token = table.byte_ids.take(rows), rows != FILL
    after = np.arange(1, len(rows) + 1, dtype=np.int32)
    before = after - 2

    # An offer is the id that a token and the next would make, with its column in the low byte.
    # So a row's least offer is its best merge. NumPy finds that fastest down a column.
    kind: type[np.signedinteger[Any]] = np.int32 if table.missing < 2**23 else np.int64
    pair_ids = table.pair_ids.take(windows(data, "<u2")[: len(rows)]).reshape(count, width)
    offers = np.ascontiguousarray(pair_ids.T, kind) << 8 | np.arange(width, dtype=kind)[:, None]
    no_offer = table.missing << 8

    def offer(row: Ints, start: Ints, end: Ints) -> None:
        column = start - row * width
        made = table.find(Spans(data, start, end - start)).astype(kind, copy=False)
        offers.ravel()[column * count + row] = made << 8 | column

    sizes = pieces.lengths.copy()
    while len(row := np.flatnonzero(((best := offers.min(axis=0)) < no_offer) & (sizes > least))):
        best = best[row]
        column = best & 0xFF
        start = row * width + column
        middle = after[start]
        end = after[middle]
        ids[start], is_token[middle], after[start], before[end] = best >> 8, False, end, start
        sizes[row] -= 1
        offers.ravel()[(middle - row * width) * count + row] = no_offer
        offers.ravel()[column * count + row] = no_offer
        followed, preceded = np.flatnonzero(is_token[end]), np.flatnonzero(column)
        offer(row[followed], start[followed], after[end[followed]])
        offer(row[preceded], before[start[preceded]], end[preceded])
    return ids[is_token], sizes
