"""Lesson 09: code."""

import re
from random import Random

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import text, token_count
from tokenlab.tokenizing.loading import load


def _code(random: Random) -> str:
    return text(random, ["a", "b", " ", "  ", "    ", "\n", "\n    ", "\t"], 6, least=1)


def _matched(pattern: str, code: str) -> int:
    return sum(map(len, re.findall(pattern, code)))


@exercise(
    level="warm-up",
    example=("  ab", 0.5),
    cases=[" é"],
    generate=_code,
    hint='For each line, compare `len(line)` with `len(line.lstrip(" "))`.',
    mistakes={
        "Count only the spaces that begin a line.": lambda code: code.count(" ") / len(code),
        'You counted tabs too. Use lstrip(" "), which removes only spaces.': (
            lambda code: _matched(r"(?m)^[ \t]+", code) / len(code)
        ),
        "You counted the whitespace at both ends of a line. Count only spaces at its start.": (
            lambda code: _matched(r"(?m)^[ \t]+|[ \t]+$", code) / len(code)
        ),
        "You looked only at the first line.": lambda code: _matched("^ +", code) / len(code),
        "Divide by all the characters, line ends too.": (
            lambda code: _matched("(?m)^ +", code) / len(code.replace("\n", ""))
        ),
        "That is a count. Divide it by the number of characters.": (
            lambda code: _matched("(?m)^ +", code)
        ),
    },
)
def indent_share(code: str) -> float:
    """How much is indentation?

    Return the share of the characters in `code` that are spaces at the start of a line. `code` is
    never empty. Then try your function on `corpora.code()`.
    """
    spaces = 0
    for line in code.split("\n"):
        spaces += len(line) - len(line.lstrip(" "))
    return spaces / len(code)


@exercise(
    level="medium",
    example=("      a", "\t  a"),
    cases=["a = '    '", "if a:\n        b\n"],
    generate=_code,
    hint="Count a line's leading spaces. `count // 4` is the number of tabs, and `count % 4` is "
    "the number of spaces left over.",
    mistakes={
        "You also changed spaces inside a line, which can change a string.": (
            lambda code: code.replace("    ", "\t")
        ),
        "Keep the spaces that are left over after the last group of four.": (
            lambda code: re.sub("(?m)^ +", lambda run: "\t" * (len(run[0]) // 4), code)
        ),
        "You replaced only the first group of four on each line.": (
            lambda code: re.sub("(?m)^    ", "\t", code)
        ),
        "You changed only the first line.": (
            lambda code: re.sub("^(    )+", lambda run: "\t" * (len(run[0]) // 4), code)
        ),
        "You add a line end after the last line.": lambda code: tabs_for_spaces(code) + "\n",
        "You dropped the last line end. splitlines forgets it.": (
            lambda code: tabs_for_spaces(code).removesuffix("\n")
        ),
    },
)
def tabs_for_spaces(code: str) -> str:
    """Tabs for spaces

    Replace each group of four spaces at the start of a line with a tab. Keep any spaces that are
    left over, and do not change the rest of the line. How many GPT-2 tokens does that save on
    `program`?
    """
    lines = []
    for line in code.split("\n"):
        rest = line.lstrip(" ")
        count = len(line) - len(rest)
        lines.append("\t" * (count // 4) + " " * (count % 4) + rest)
    return "\n".join(lines)


def _start(size: int) -> str:
    return corpora.code()[:size]


def _only_gpt2_gains(p50k_saving: int) -> bool:
    code = _start(1_000_000)
    return (
        round(p50k_saving / token_count(code, "p50k_base"), 2) == -0.08
        and all(token_count("\t" * tabs, "p50k_base") == tabs for tabs in range(2, 26))
        and round(tab_saving("GPT-2", len(code)) / token_count(code, "GPT-2"), 2) == 0.25
        and abs(tab_saving("GPT-4", len(code))) < 0.01 * token_count(code)
    )


@exercise(
    level="medium",
    example=(("GPT-2", 5000), 366),
    cases=[("bytes", 50_000)],
    generate=lambda random: (
        random.choice(["GPT-2", "p50k_base", "GPT-4"]),
        random.randrange(1000, 9000, 100),
    ),
    samples=40,
    hint="`len(load(name).encode(code))` counts the tokens. Count twice: once for `code`, and "
    "once for `tabs_for_spaces(code)`.",
    mistakes={
        "The sign is wrong. Subtract the count with tabs from the count with spaces.": (
            lambda name, size: -tab_saving(name, size)
        ),
        "Keep the sign of the difference.": lambda name, size: abs(tab_saving(name, size)),
        "You counted characters or bytes. Count tokens.": (
            lambda name, size: size - len(tabs_for_spaces(_start(size)))
        ),
        "That is the count with tabs. Subtract it from the count with spaces.": (
            lambda name, size: token_count(tabs_for_spaces(_start(size)), name)
        ),
        "You always measure GPT-2. Use the tokenizer that `name` gives.": (
            lambda name, size: tab_saving("GPT-2", size)
        ),
    },
    evidence=Evidence(
        ("p50k_base", 1_000_000),
        _only_gpt2_gains,
        "Tabs save GPT-2 25% of its tokens, but p50k_base needs 8% more. Adding tokens for runs "
        "of tabs would still leave 4%, because its pattern joins the last space to the next word, "
        "but never the last tab. For GPT-4 the change is under 1%.",
    ),
)
def tab_saving(name: str, size: int) -> int:
    """Do tabs save tokens?

    One tab is shorter than four spaces, and it helps GPT-2. Guess first: does it help `p50k_base`
    and GPT-4 as much, less, or not at all?

    Take the first `size` characters of `corpora.code()`. Count their tokens with the tokenizer
    `name`, before and after your `tabs_for_spaces`. Return the count before minus the count after.
    """
    tokenizer = load(name)
    code = corpora.code()[:size]
    before = len(tokenizer.encode(code))
    after = len(tokenizer.encode(tabs_for_spaces(code)))
    return before - after


@exercise(
    level="hard",
    example=("parseHTTPReply", ["parse", "HTTP", "Reply"]),
    cases=["max_size", "__init__", "utf8Length", "top100"],
    generate=lambda random: text(random, ["get", "x", "Name", "ID", "A", "_", "8", "64"], 4, 1),
    hint="Use `re.findall` with three choices: capitals that are not followed by a lower-case "
    "letter, which is `[A-Z]+(?![a-z])`; an optional capital and then lower case; and digits.",
    mistakes={
        "Cut at capitals and digits too, not only at underscores.": (
            lambda name: re.findall("[^_]+", name)
        ),
        "Cut at capitals and digits too, and leave out empty strings.": lambda n: n.split("_"),
        "A run of capitals, such as HTTP, is one word.": (
            lambda name: re.findall(r"[A-Z][a-z]*|[a-z]+|\d+", name)
        ),
        "You keep a run of capitals with the word after it. HTTPReply is two words.": (
            lambda name: re.findall(r"[A-Z]+[a-z]*|[a-z]+|\d+", name)
        ),
        "In HTTPReply, the R belongs to Reply.": (
            lambda name: re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name)
        ),
        "You cut a capital off its word. Name is one word, not N and ame.": (
            lambda name: re.findall(r"[A-Z]+|[a-z]+|\d+", name)
        ),
        "You cut between digits. A run of digits, such as 64, is one word.": (
            lambda name: re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d", name)
        ),
        "The digits are lost. A run of digits is a word too.": (
            lambda name: [word for word in split_identifier(name) if word.isalpha()]
        ),
    },
)
def split_identifier(name: str) -> list[str]:
    """A pattern for names

    Cut a name into its words, and drop the underscores. A run of digits is one word. So is a run
    of capitals, except that a capital followed by lower case starts the next word. A
    [regular expression](primer.ipynb#Regular-expressions) can do it in one line.
    """
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)
