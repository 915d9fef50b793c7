"""Lesson 14, part 4: vocabulary files, in OpenAI's format."""

import base64
from functools import cache
from pathlib import Path
from random import Random

from tokenlab.data.cache import fetch
from tokenlab.exercises.inputs import picks
from tokenlab.exercises.lessons.lesson14.part1_training import step
from tokenlab.exercises.lessons.lesson14.part2_encoding import Vocabulary


def gpt4_file() -> Path:
    """Where OpenAI's own file of GPT-4's vocabulary is stored."""
    return fetch("cl100k_base.tiktoken")


@cache
def _real_lines() -> list[str]:
    return gpt4_file().read_text(encoding="ascii").splitlines()


def _some_real_lines(random: Random) -> list[str]:
    """The first 256 are single bytes, and half of those are not text by themselves."""
    lines = _real_lines()
    return picks(random, lines[:256], 2) + picks(random, lines, 2)


@step(
    level="medium",
    example=(["IQ== 0", "IHRoZQ== 279"], {b"!": 0, b" the": 279}),
    cases=[["IENvbnZleW9y 100255"]],
    generate=_some_real_lines,
    hint="`line.split()` gives the two parts. `base64.b64decode` turns the first into bytes, and "
    "`int` turns the second into a number. Do not call `.decode()` on the token.",
    mistakes={
        "Your ids are strings. int(text) gives a number.": (
            lambda lines: {token: str(id) for token, id in read_vocabulary(lines).items()}
        ),
        "Your tokens are still in base64. base64.b64decode gives their bytes.": (
            lambda lines: {line.split()[0]: int(line.split()[1]) for line in lines}
        ),
        "Keep each token as bytes. Some tokens are only part of a character.": lambda lines: {
            token.decode(): id for token, id in read_vocabulary(lines).items()
        },
        "Your dict goes from id to token. Turn it round: the token is the key.": (
            lambda lines: {id: token for token, id in read_vocabulary(lines).items()}
        ),
        "You numbered the lines yourself. Use the id that is written on each line.": lambda lines: {
            base64.b64decode(line.split()[0]): place for place, line in enumerate(lines)
        },
    },
)
def read_vocabulary(lines: list[str]) -> Vocabulary:
    """Load a vocabulary

    To get GPT-4's ids, you need GPT-4's vocabulary. Each string in `lines` holds a token in base64,
    a space, and the token's id. Return a dict from token to id.

    The check gives you real lines from OpenAI's file, in any order.
    """
    vocabulary = {}
    for line in lines:
        spelling, number = line.split()
        vocabulary[base64.b64decode(spelling)] = int(number)
    return vocabulary


def _line(token: bytes, id: int) -> str:
    return f"{base64.b64encode(token).decode()} {id}"


@step(
    level="medium",
    example=({b" the": 279, b"!": 0}, ["IQ== 0", "IHRoZQ== 279"]),
    cases=[{b"[[[": 100_000, b"!": 99_999}],
    generate=lambda random: read_vocabulary(_some_real_lines(random)),
    hint="Make a list of `(id, token)` tuples, and sort it. `base64.b64encode(token)` gives bytes, "
    "so call `.decode()` on the result.",
    mistakes={
        "The lines are right. Now put them in order of id.": (
            lambda known: [_line(token, id) for token, id in known.items()]
        ),
        "You sorted by token. Sort by id.": (
            lambda known: [_line(token, id) for token, id in sorted(known.items())]
        ),
        "You sorted the finished lines, as text. Sort by id.": (
            lambda known: sorted(write_vocabulary(known))
        ),
        "b64encode gives bytes, which print as b'...'. Call .decode() on them.": lambda known: [
            f"{base64.b64encode(token)!r} {known[token]}" for token in sorted(known, key=known.get)
        ],
        "Leave out the line ends. They are added when the file is written.": (
            lambda known: [line + "\n" for line in write_vocabulary(known)]
        ),
    },
)
def write_vocabulary(vocabulary: Vocabulary) -> list[str]:
    """Save a vocabulary

    Training takes time, and a model needs the same ids for all its life. So a vocabulary is trained
    once, and then saved.

    Return the lines that `read_vocabulary` would read, in order of id, without line ends.
    """
    entries = []
    for token, token_id in vocabulary.items():
        entries.append((token_id, token))
    lines = []
    for token_id, token in sorted(entries):
        spelling = base64.b64encode(token).decode()
        lines.append(f"{spelling} {token_id}")
    return lines
