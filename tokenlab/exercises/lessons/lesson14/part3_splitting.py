"""Lesson 14, part 3: GPT-4's pattern, in three stages."""

from collections.abc import Callable
from random import Random

import regex

from tokenlab.exercises.inputs import text
from tokenlab.exercises.lessons.lesson14.part1_training import step
from tokenlab.exercises.lessons.lesson14.part2_encoding import (
    Vocabulary,
    encode_piece,
    vocabulary_for,
)

_KINDS = [*"abZé猫7²٣.(_🦔 \n\t", "1234", "\u0301", "\xa0"]
_LEADS = [*_KINDS, *"  '\r", "'s", "'d", "'m", "'t", "'ll", "'ve", "'re", "'S", "'LL", ".\n"]
_SPACES = [*_LEADS, *"    \n\n\r\t", "  ", "\r\n"]
_ENDINGS = ["I'sa", "I'da", "I'ma", "I'ta", "I'lla", "I'vea", "I'rea", "I'Ta", "I'xa", "I'la"]
# A sign that is typed between square brackets by mistake becomes one of the characters there.
_SIGNS = ["|", "^", "+", ",", "{", "\u200b"]
_EDGES = [
    *_ENDINGS, *_SIGNS, ".\r\n\na", "a\rb", "a\nb", "1a", "\t.", "..a", "  .", "12345678",
    "|a", "'||", "\n|", ".\n|", ".\n,", ".\n\r", "I’sa",
]  # fmt: skip

# Each mistake is the right pattern with one part replaced.
_SYMBOLS = r"[^\s\p{L}\p{N}]+"
_FIRST = rf"\p{{L}}+|\p{{N}}{{1,3}}|{_SYMBOLS}|\s"
_WORDS = (
    rf"'(?i:s|d|m|t|ll|ve|re)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|\p{{N}}{{1,3}}| ?{_SYMBOLS}[\r\n]*"
)
_SECOND = _WORDS + r"|\s"
_THIRD = _WORDS + r"|\s+$|\s*[\r\n]|\s+(?!\S)|\s"


def _with(pattern: str, old: str, new: str) -> Callable[[str], list[str]]:
    return lambda text: regex.findall(pattern.replace(old, new), text)


@step(
    level="medium",
    example=("Olé, 2025!?", ["Olé", ",", " ", "202", "5", "!?"]),
    cases=["a  b", "12345678", *_SIGNS],
    generate=lambda random: text(random, _KINDS, 6),
    hint=r"The first clause is `\p{L}+`. A symbol is `[^\s\p{L}\p{N}]`. Put the four clauses in a "
    r'list, each as `r"..."`. Then `"|".join(clauses)` is the pattern.',
    mistakes={
        r"Letters outside English are lost. Use \p{L} for a letter.": (
            _with(_FIRST, r"\p{L}+", "[a-zA-Z]+")
        ),
        r"\d misses numbers such as ². Use \p{N}.": _with(_FIRST, r"\p{N}{", r"\d{"),
        "A piece may hold three digits at most. Use {1,3}.": _with(_FIRST, "{1,3}", "+"),
        "One or two digits are a piece too. Use {1,3}.": _with(_FIRST, "{1,3}", "{3}"),
        "The digits are lost. Write their clause with {1,3}, and put no space in it.": (
            _with(_FIRST, "{1,3}", "{1, 3}")
        ),
        "Symbols that stand together are one piece. Add a + to their clause.": (
            _with(_FIRST, "]+", "]")
        ),
        "For now, each whitespace character is a piece of its own.": _with(_FIRST, r"|\s", r"|\s+"),
        "The whitespace is lost. findall drops whatever no clause matches.": (
            _with(_FIRST, r"|\s", "")
        ),
        r"You take ² for a symbol, but it is a number. Use \p{N} in both clauses, not \d.": (
            _with(_FIRST, r"\p{N}", r"\d")
        ),
        'The sign | is lost. Between square brackets it does not mean "or", so leave it out.': (
            _with(_FIRST, "[^", "[^|")
        ),
    },
)
def split_by_kind(text: str) -> list[str]:
    """Cut by kind of character

    First, keep letters, numbers and symbols apart, so that `dog.` and `dog!` can share the token
    `dog`. Return `regex.findall(pattern, text)`, for a pattern with these four clauses:

    1. one or more letters
    2. one to three digits
    3. one or more **symbols**: characters that are not whitespace, letters or digits
    4. one whitespace character
    """
    clauses = [
        r"\p{L}+",
        r"\p{N}{1,3}",
        r"[^\s\p{L}\p{N}]+",
        r"\s",
    ]
    return regex.findall("|".join(clauses), text)


@step(
    level="hard",
    example=("We'll go(now) !\n", ["We", "'ll", " go", "(now", ")", " !\n"]),
    cases=_EDGES,
    generate=lambda random: text(random, _LEADS, 6),
    hint=r"The contraction is `'(?i:s|d|m|t|ll|ve|re)`. The lead of a word is "
    r"`[^\r\n\p{L}\p{N}]?`. The symbols get a space and a `?` before them, and `[\r\n]*` after.",
    mistakes={
        "A contraction may be in capitals too. Use (?i:...).": _with(_SECOND, "(?i:", "(?:"),
        "Your contraction clause never matches. Is it the first clause, and does it start "
        "with a plain apostrophe, '?": (_with(_SECOND, "'(?i:s|d|m|t|ll|ve|re)|", "")),
        "With plain round brackets, findall returns only what is inside them. Use (?i:...).": (
            _with(_SECOND, "(?i:", "(")
        ),
        "The lead of a word can also be a symbol or a tab, and not only a space.": (
            _with(_SECOND, r"[^\r\n\p{L}\p{N}]?", " ?")
        ),
        r"A line end, \r or \n, cannot be the lead of a word.": _with(_SECOND, r"[^\r\n", "[^"),
        r"\r is a line end too. Name it wherever you name \n.": _with(_SECOND, r"\r", ""),
        "Digits take no space before them.": _with(_SECOND, r"|\p{N}", r"| ?\p{N}"),
        "Symbols take one space before them, if there is one.": _with(_SECOND, "| ?", "|"),
        r"Only a plain space can go before symbols. \s also matches a tab or a line end.": (
            _with(_SECOND, "| ?", r"|\s?")
        ),
        "Symbols take all the line ends that follow them.": _with(_SECOND, r"[\r\n]*", ""),
        'You take | for a line end. Between square brackets it does not mean "or".': (
            _with(_SECOND, r"[\r\n]*", r"[\r|\n]*")
        ),
    },
)
def split_with_leads(text: str) -> list[str]:
    r"""Let a word take its space

    So far, every space would cost a token. GPT-4 lets a word take one character before it, which
    we call its **lead**. Copy your pattern, and change it to these five clauses:

    1. **new:** a contraction: `'` and then `s`, `d`, `m`, `t`, `ll`, `ve` or `re` (capitals too)
    2. **an optional lead**, then letters. A lead is anything except a line end, letter or digit.
    3. one to three digits
    4. **an optional space** (not a tab), then symbols, **then any number of line ends**
    5. one whitespace character
    """
    clauses = [
        r"'(?i:s|d|m|t|ll|ve|re)",
        r"[^\r\n\p{L}\p{N}]?\p{L}+",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        r"\s",
    ]
    return regex.findall("|".join(clauses), text)


@step(
    level="medium",
    example=("a\n\n   b\n ", ["a", "\n\n", "  ", " b", "\n "]),
    cases=[*_EDGES, "a \r b", "a\n \n b", "a\n  1"],
    generate=lambda random: text(random, _SPACES, 7),
    hint=r"The three new clauses are `\s+$`, then `\s*` with one line end after it, then `\s+` "
    r"with `(?!\S)` after it. Keep `\s` as the last clause.",
    mistakes={
        "Whitespace that ends the text is one piece, even with a line end in it. Do you have "
        "that clause, before the other whitespace clauses?": _with(_THIRD, r"|\s+$", ""),
        "Whitespace must be cut after its last line end.": _with(_THIRD, r"|\s*[\r\n]", ""),
        r"Leave the last space for the next piece. (?!\S) does that, with a capital S.": (
            _with(_THIRD, r"(?!\S)", "")
        ),
        r"Spaces before a word stay together, except the last. Use \s+ before (?!\S).": (
            _with(_THIRD, r"\s+(?!", r"\s(?!")
        ),
        r"You get an empty piece at the end. \s*$ also matches nothing at all, so use \s+$.": (
            _with(_THIRD, r"\s+$", r"\s*$")
        ),
        r"A single space before a digit is lost. Keep \s as the last clause.": (
            _with(_THIRD, r"(?!\S)|\s", r"(?!\S)")
        ),
        "Every whitespace character is still alone. Are the new clauses in your pattern, "
        r"before the clause \s?": (split_with_leads),
    },
)
def split_like_gpt4(text: str) -> list[str]:
    """Keep whitespace together

    Code is full of indentation, and it should not cost one token for each space. Copy your pattern
    again. Just before its last clause, add these three, in this order:

    1. one or more whitespace characters, at the end of the text
    2. any amount of whitespace (or none), and then one line end
    3. one or more whitespace characters, if no visible character comes next. You tried it above.
    """
    clauses = [
        r"'(?i:s|d|m|t|ll|ve|re)",
        r"[^\r\n\p{L}\p{N}]?\p{L}+",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        r"\s+$",
        r"\s*[\r\n]",
        r"\s+(?!\S)",
        r"\s",
    ]
    return regex.findall("|".join(clauses), text)


def _text_and_vocabulary(random: Random) -> tuple[str, Vocabulary]:
    sample = text(random, ["a", "b", " a", " ", "  ", "11", ".", "\n", "é"], 7)
    return sample, vocabulary_for(random, sample)


def _cut_by(split: Callable[[str], list[str]]) -> Callable[[str, Vocabulary], list[int]]:
    return lambda text, known: [id for piece in split(text) for id in encode_piece(piece, known)]


@step(
    level="warm-up",
    example=(("a a", {b"a": 0, b" ": 1, b"a ": 2, b" a": 3}), [0, 3]),
    generate=_text_and_vocabulary,
    hint="`ids.extend(more)` adds every item of the list `more`. `ids.append(more)` would add the "
    "list itself, as one item.",
    mistakes={
        "You encode the text as one piece. Cut it with split_like_gpt4 first.": encode_piece,
        "You return one list for each piece. Use extend, to get one flat list.": (
            lambda text, known: [encode_piece(piece, known) for piece in split_like_gpt4(text)]
        ),
        "text.split() loses the whitespace. Use your split_like_gpt4.": _cut_by(str.split),
        "You cut as split_with_leads does. Use split_like_gpt4.": _cut_by(split_with_leads),
        "You cut as split_by_kind does. Use split_like_gpt4.": _cut_by(split_by_kind),
    },
)
def encode_text(text: str, vocabulary: Vocabulary) -> list[int]:
    """Encode a whole text

    Now put the pattern and the encoder together. Cut `text` into pieces as GPT-4 does, encode each
    piece alone, and return all the ids in one list.

    In the example below, `a␣` has a lower id than `␣a`. But it would cross a cut, so it is
    never made.
    """
    ids = []
    for piece in split_like_gpt4(text):
        ids.extend(encode_piece(piece, vocabulary))
    return ids
