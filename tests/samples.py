"""Texts and helpers that several test files share."""

import contextlib
import linecache
import random
import re
import time
import warnings
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from hypothesis import strategies

from tokenlab import BPE, load
from tokenlab.checking.definition import known_exercises
from tokenlab.checking.judging import judge

PROJECT = Path(__file__).parent.parent
NOTEBOOKS = sorted((PROJECT / "notebooks").glob("*.ipynb"))
LESSONS = [path for path in NOTEBOOKS if path.name[0].isdigit()]  # without the primer
ENCODINGS = ["gpt2", "p50k_base", "cl100k_base", "o200k_base"]

# Chosen to land on the edges of the patterns' clauses.
_PARTS = [
    *"aAzsStT07 \t\r\n'./_!\0\x1c\x85\xa0\u2003\u2028\u3000éÉǅʰſ\u212a\u0301²猫ก🦔\u0558",
    *["'s", "'LL", "'re", "  ", "\n\n", " the", "12345", "<|endoftext|>"],
]
_ANY = strategies.characters(exclude_categories=["Cs"])  # but half of a surrogate pair
tricky_text = strategies.lists(strategies.sampled_from(_PARTS) | _ANY, max_size=40).map("".join)


def long_tricky_text(parts):
    """Nearly every two of those parts meet in it, which short texts leave to chance."""
    generator = random.Random(0)
    times = generator.choices([1, 2, 3, 20], weights=[40, 4, 2, 1], k=parts)
    return "".join(generator.choice(_PARTS) * each for each in times)


# A right answer to lesson 14's step 5, for the tests that train on real text again and again.
QUICK_TRAINER = """
from collections import Counter
from itertools import pairwise

def learn_merges(pieces, merge_count):
    pieces, merges = list(pieces), []
    counts = Counter(count_neighbours(pieces))
    while counts and len(merges) < merge_count:
        merges.append(pair := choose_pair(counts))
        for place, piece in enumerate(pieces):
            if pair[0] in piece and pair in pairwise(piece):
                pieces[place] = join_pair(piece, pair)
                counts.subtract(pairwise(piece))
                counts.update(pairwise(pieces[place]))
        counts = +counts
    return merges
"""

HOSTILE = '<img src=x onerror="alert(1)"> $x^2$ \x1b[31m \u202eabc "q" &amp;'


@contextlib.contextmanager
def numpy_routes():
    """Send even the shortest text through the code that long texts take."""
    with pytest.MonkeyPatch.context() as patch:
        for limit in ("split.SHORT_TEXT", "encode.SHORT_TEXT", "encode.FEW_PIECES"):
            patch.setattr(f"tokenlab.bpe.fast.{limit}", 1)
        patch.setattr("tokenlab.bpe.fast.linked_text.MANY_PLACES", 1)
        yield


def tiktoken_for(name):
    return load(name)._encoding  # tiktoken's own object, which is then built only once


def train_quietly(*arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return BPE.train(*arguments, **options)


def judged(name, answer, verdict=None, **changes):
    """What `check` would decide from the results alone. `answer` may call our solution."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tokenlab.checking.judging.SOLUTIONS_CALLED", set())
        exercise = replace(known_exercises()[name], forbidden_module="", **changes)
        return judge(exercise, answer, verdict)


def open_cases(name):
    """All that `check` tries, in the form of an exercise's `cases`."""
    return [case if len(case) > 1 else case[0] for case in known_exercises()[name].open_cases()]


def ends(process):
    for _ in range(600):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.1)
    return False


def written(source, name=None):
    """The function that a cell defines, with the cell's text where Python looks for it."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), names)
    return names[name or re.findall(r"(?m)^def (\w+)", source)[-1]]
