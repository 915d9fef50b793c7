"""Lesson 05: digit splitting."""

import re
from random import Random

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import text
from tokenlab.tokenizing.loading import load


def _digits(random: Random, most: int = 11) -> str:
    return text(random, "0123456789", most, least=1)


@exercise(
    level="warm-up",
    example=("1234", ["123", "4"]),
    cases=["12", "123", "02024"],
    generate=_digits,
    hint="`range(0, len(digits), 3)` gives the place where each group starts.",
    mistakes={
        "You grouped from the right.": lambda digits: right_threes(digits),
        "You lost the short group at the end.": lambda digits: re.findall("...", digits),
        "Your groups overlap. Move forward by three digits each time.": (
            lambda digits: [digits[start : start + 3] for start in range(len(digits))]
        ),
        "A slice stops before its end: digits[0:2] has only two digits.": (
            lambda digits: [group[:2] for group in left_threes(digits)]
        ),
    },
)
def left_threes(digits: str) -> list[str]:
    """GPT-4's rule

    Cut a string of digits into groups of three, from the left.
    """
    groups = []
    for start in range(0, len(digits), 3):
        groups.append(digits[start : start + 3])
    return groups


def cuts(text: str, name: str) -> list[str]:
    """The lesson's function of the same name."""
    return [token.bytes.decode() for token in load(name).tokenize(text)]


def _some_numbers(random: Random) -> tuple[str, int, int]:
    start = random.randrange(10 ** random.randint(3, 7))
    name = random.choice(["GPT-2", "GPT-2", "GPT-4", "SmolLM2"])
    return name, start, start + random.randint(1, 8)


def _groups_without_a_token(name: str) -> set[str]:
    return {f"{n:03}" for n in range(1000) if len(cuts(f"{n:03}", name)) > 1}


def _missing_groups_explain(failures: int) -> bool:
    missing = _groups_without_a_token("GPT-2")
    return (
        failures == len(missing) == 223
        and "521" in missing
        and not _groups_without_a_token("GPT-4")
        and comma_failures("GPT-4", 1_000_000, 1_001_000) == 0
    )


@exercise(
    level="medium",
    example=(("SmolLM2", 8, 12), 2),
    cases=[
        ("GPT-2", 1520, 1522),
        ("GPT-2", 1521, 1523),
        ("GPT-4", 998, 1002),
        ("GPT-2", 2000, 2001),  # one token when it has no comma
    ],
    generate=_some_numbers,
    samples=40,
    hint='`text.split(",")` gives the groups. Compare that list with `cuts(text, name)`, after you '
    "have left out the tokens that are commas.",
    mistakes={
        "You counted the numbers for which commas work. Count those for which they fail.": (
            lambda name, start, stop: stop - start - comma_failures(name, start, stop)
        ),
        "You count every number that has a comma. A comma is a token too: do you leave it out?": (
            lambda name, start, stop: sum(
                cuts(f"{n:,}", name) != f"{n:,}".split(",") for n in range(start, stop)
            )
        ),
        "Give the tokenizer the number with its commas.": lambda name, start, stop: sum(
            cuts(str(n), name) != f"{n:,}".split(",") for n in range(start, stop)
        ),
        "You counted the groups that fail. Count a number once, even if several groups fail.": (
            lambda name, start, stop: sum(
                len(cuts(group, name)) > 1
                for n in range(start, stop)
                for group in f"{n:,}".split(",")
            )
        ),
        "You included `stop`. End just before it, as range does.": (
            lambda name, start, stop: comma_failures(name, start, stop + 1)
        ),
        "You always measure GPT-2. Use the tokenizer that `name` gives.": (
            lambda name, start, stop: comma_failures("GPT-2", start, stop)
        ),
    },
    evidence=Evidence(
        ("GPT-2", 1_000_000, 1_001_000),
        _missing_groups_explain,
        "For GPT-2, commas fail on 223 of these 1,000 numbers. A comma can force a cut, but it "
        "cannot prevent one, and GPT-2 has no token for 223 groups of three digits, such as 521. "
        "GPT-4 has a token for all 1,000 groups, so it has no failures.",
    ),
)
def comma_failures(name: str, start: int, stop: int) -> int:
    """Do commas always work?

    Commas aligned GPT-4's tokens. Do they also repair GPT-2's? Guess first: for how many of the
    1,000 numbers from 1,000,000 to 1,000,999 will they fail?

    Write each number in `range(start, stop)` with commas: `f"{number:,}"` does that. Cut it with
    `cuts` and the tokenizer `name`. The commas *work* if each group of digits is exactly one token,
    as in `1`·`,`·`234`. Return how many numbers fail.
    """
    failures = 0
    for number in range(start, stop):
        text = f"{number:,}"
        digit_tokens = []
        for token in cuts(text, name):
            if token != ",":
                digit_tokens.append(token)
        if digit_tokens != text.split(","):
            failures += 1
    return failures


@exercise(
    level="medium",
    example=("1234", ["1", "234"]),
    cases=["12", "123", "02024"],
    generate=_digits,
    hint="Take the last three digits, `digits[-3:]`, and put them at the front of your list. "
    "Repeat with the rest, `digits[:-3]`.",
    mistakes={
        "You grouped from the left. The short group comes first.": left_threes,
        "The digits and the groups are still reversed.": lambda digits: left_threes(digits[::-1]),
        "The digits inside each group are reversed.": lambda d: left_threes(d[::-1])[::-1],
        "You lost the short group at the front.": lambda d: left_threes(d[len(d) % 3 :]),
        "When the length divides by three, there is no short group. Do not add an empty one.": (
            lambda digits: [digits[: len(digits) % 3], *left_threes(digits[len(digits) % 3 :])]
        ),
    },
)
def right_threes(digits: str) -> list[str]:
    """Your own experiment

    Cut a string of digits into groups of three, from the right. When your function passes, a cell
    below trains a model with it.

    Predict first: these groups are perfectly aligned. Is that enough for the model to learn to add
    in 1,500 steps?
    """
    groups: list[str] = []
    while digits:
        groups = [digits[-3:]] + groups
        digits = digits[:-3]
    return groups


def _by_place(groups: list[str], base: int) -> list[int]:
    return [int(group) * base ** (len(groups) - 1 - place) for place, group in enumerate(groups)]


@exercise(
    level="medium",
    example=(["123", "4"], [1230, 4]),
    cases=[["12", "12"], ["1", "234", "005"]],
    generate=lambda random: [_digits(random, 3)[:3] for _ in range(random.randint(1, 6))],
    hint="A group is worth `int(group) * 10 ** n`, where n is how many digits come after it.",
    mistakes={
        "Not every group has three digits. Count the digits that follow each group.": (
            lambda groups: _by_place(groups, 1000)
        ),
        "You counted the groups that follow. Count their digits.": lambda gs: _by_place(gs, 10),
        "Every group has the place value 1. Do you multiply by 10 for each digit after it?": (
            lambda groups: _by_place(groups, 1)
        ),
        "groups.index finds the first equal group, which may be another one. Use enumerate.": (
            lambda groups: [group_values(groups)[groups.index(group)] for group in groups]
        ),
        "Count the digits of all the groups that follow, not only of the next.": lambda groups: [
            int(group) * 10 ** len(after) for group, after in zip(groups, [*groups[1:], ""])
        ],
        "A group's own digits do not come after it. Leave them out of the count.": (
            lambda groups: [v * 10 ** len(g) for v, g in zip(group_values(groups), groups)]
        ),
        "Count the digits after each group, not before it.": (
            lambda groups: group_values(groups[::-1])[::-1]
        ),
    },
)
def group_values(groups: list[str]) -> list[int]:
    """What is each token worth?

    Given a number's tokens, return what each adds to its value. This is what a model has to work
    out before it can add.
    """
    values = []
    digits_after = len("".join(groups))
    for group in groups:
        digits_after -= len(group)
        values.append(int(group) * 10**digits_after)
    return values
