"""The training text as a linked list, in which a merge touches only its own neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from tokenlab.bpe.fast.spans import FILL, Ints

GAP = -1  # stands between pieces, and where a token was merged away
SHIFT = 24  # a pair of ids is one number: left << SHIFT | right
MANY_PLACES = 80  # from here on, NumPy's cost per call is less than a Python loop's

Places = Sequence[int]
Groups = Iterable[tuple[int, int, Places]]  # a key, the weight of its places, and those places


class LinkedText:
    """All the distinct pieces, end to end, with the count of each pair."""

    def __init__(self, frequencies: Counter[bytes]) -> None:
        data = np.frombuffer(bytes([FILL]).join([b"", *frequencies, b""]), np.uint8)
        is_gap, numbers = data == FILL, np.arange(len(data), dtype=np.int32)
        # Python reads a memoryview quickly, and NumPy can work on the same memory.
        self._ids = np.where(is_gap, GAP, data.astype(np.int32)).data
        self._before, self._after = (numbers - 1).data, (numbers + 1).data
        self._weights = np.array([*frequencies.values(), 0])[np.cumsum(is_gap) - 1].data

        self.counts: dict[int, int] = {}
        self._places: dict[int, Places] = {}  # ascending; some are out of date
        places = np.flatnonzero(~is_gap[:-1] & ~is_gap[1:])
        byte_pairs = data[places].astype(np.uint16) << 8 | data[places + 1]
        for two_bytes, weight, where in self._grouped(byte_pairs, places):
            pair = two_bytes >> 8 << SHIFT | two_bytes & 0xFF
            self.counts[pair], self._places[pair] = weight, where

    def merge(self, left: int, right: int, new: int, floor: int) -> list[int]:
        """Replace `left`, `right` with `new`. Returns the new pairs that may reach `floor`."""
        counts, places = self.counts, self._places
        where = places.pop(left << SHIFT | right)
        join = self._join_at_once if len(where) >= MANY_PLACES else self._join_in_turn
        following, preceding = join(where, left, right, new)

        created = []
        # `following` goes first: in a·b·a·b it makes (ab, a), which `preceding` then takes back.
        for neighbours, shift, old_half, new_half in (
            (following, 0, right << SHIFT, new << SHIFT),
            (preceding, SHIFT, left, new),
        ):
            for other, weight, where in neighbours:
                if other != GAP:
                    other <<= shift
                    counts[other | old_half] -= weight
                    pair = other | new_half
                    counts[pair], places[pair] = weight, where
                    if weight >= floor:
                        created.append(pair)
        counts[left << SHIFT | right] = 0
        return created

    def _join_in_turn(self, where: Places, left: int, right: int, new: int) -> list[Groups]:
        """Returns the places of the new pairs, by following token and by preceding token."""
        ids, before, after = self._ids, self._before, self._after
        following: defaultdict[int, list[int]] = defaultdict(list)
        preceding: defaultdict[int, list[int]] = defaultdict(list)
        for place in where:
            if ids[place] == left and ids[second := after[place]] == right:
                ahead, behind = after[second], before[place]
                ids[place], ids[second] = new, GAP
                after[place], before[ahead] = ahead, place
                following[ids[ahead]].append(place)
                preceding[ids[behind]].append(behind)
        return [self._weighed(following), self._weighed(preceding)]

    def _join_at_once(self, where: Places, left: int, right: int, new: int) -> list[Groups]:
        ids, before, after = map(np.asarray, (self._ids, self._before, self._after))
        places = np.array(where, np.intp)
        places = places[(ids[places] == left) & (ids[after[places]] == right)]
        if left == right:  # in a run such as a·a·a·a, only every other place is joined
            order = np.arange(len(places))
            run_starts = np.where(before[places] == np.roll(places, 1), 0, order)
            places = places[(order - np.maximum.accumulate(run_starts)) % 2 == 0]
        seconds = after[places]
        ahead = after[seconds]
        following = self._grouped(ids[ahead], places)
        ids[places], ids[seconds], after[places], before[ahead] = new, GAP, ahead, places
        behind = before[places]
        return [following, self._grouped(ids[behind], behind)]

    def _weighed(self, places: dict[int, list[int]]) -> Iterator[tuple[int, int, list[int]]]:
        weights = self._weights
        places.pop(GAP, None)
        for key, where in places.items():
            weight = 0
            for place in where:
                weight += weights[place]
            yield key, weight, where

    def _grouped(self, keys: np.ndarray, places: Ints) -> Groups:
        order = keys.argsort(kind="stable")
        keys, places = keys[order], places[order]
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        # A list would need ten times the memory.
        firsts, where = np.flatnonzero(is_first), places.astype(np.int32).data
        weights = np.add.reduceat(np.asarray(self._weights)[places], firsts)
        groups = [where[start:end] for start, end in pairwise([*firsts.tolist(), len(where)])]
        return zip(keys[firsts].tolist(), weights.tolist(), groups)
