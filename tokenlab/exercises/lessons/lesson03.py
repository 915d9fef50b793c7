"""Lesson 03: from toy to GPT."""

import codecs
import re
from collections.abc import Iterable
from random import Random

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, cut, picks, text
from tokenlab.patterns import split
from tokenlab.tokenizing.loading import load


def _slice_of_text(random: Random) -> bytes:
    data = text(random, ANY_SCRIPT + "\ufffd", 3, least=1).encode()
    start = random.choice([0, random.randrange(len(data))])
    return data[start : random.choice([len(data), random.randint(start + 1, len(data))])]


@exercise(
    level="warm-up",
    example=(b"\xf0\x9f", False),
    cases=[
        b"\xff",
        b"a\xc3b",
        b"\xf0\x9f\xa6",
        "a long token, 猫".encode(),
        b"cat",
        "\ufffd".encode(),
    ],
    generate=_slice_of_text,
    hint='`token.decode(errors="replace")` gives a text, and `.encode()` turns that text into '
    "bytes again. Compare those bytes with `token`.",
    mistakes={
        "Not only English text is whole: é is two bytes that belong together.": bytes.isascii,
        "The sign \ufffd is itself a whole character. Encode the text again, and compare.": (
            lambda token: "\ufffd" not in token.decode(errors="replace")
        ),
        "You looked only at the first byte. A token can also end inside a character.": (
            lambda token: not 128 <= token[0] <= 191
        ),
        "Your result is always False. Do you compare a string with bytes? They are never equal.": (
            lambda token: False
        ),
        "Compare the bytes, not their lengths. The sign \ufffd can replace three other bytes.": (
            lambda token: len(token.decode(errors="replace").encode()) == len(token)
        ),
        "Length does not decide it: a whole token can have many bytes.": lambda t: len(t) == 1,
    },
)
def is_whole(token: bytes) -> bool:
    """Whole or part?

    Return `True` if the bytes of `token` are valid text by themselves, and `False` if they hold
    part of a character.

    Decode them with `errors="replace"`, and encode the text again. Only whole characters come back
    as the same bytes.
    """
    text = token.decode(errors="replace")
    return text.encode() == token


EVERY_ID = range(100_256)
# " the", ";\n", " className", ".get", and two tokens that hold a letter and part of another
SOME_IDS = [279, 280, 2022, 673, 2275, 20541]


def _texts(ids: Iterable[int], partial: bool = False) -> list[str]:
    gpt4 = load("GPT-4")
    texts = [gpt4.decode([id]) for id in ids]
    return [each for each in texts if partial or "\ufffd" not in each]


def _is_symbol_and_word(token: str) -> bool:
    return not (token[0].isalnum() or token[0].isspace()) and token[1:].isalpha()


def _bears_out(found: int) -> bool:
    lost = [token for token in _texts(EVERY_ID) if len(split(token, "gpt2")) > 1]
    return (
        found == 21_685 > len(EVERY_ID) / 5
        and sum(map(_is_symbol_and_word, lost)) > 0.8 * found
        and {".get", "_id", "(self"} <= set(lost)
        and forbidden_tokens("cl100k_base", EVERY_ID) == 0
    )


@exercise(
    level="medium",
    example=(("GPT-4o", [279, 2022]), 1),
    cases=[("GPT-2", []), ("GPT-2", SOME_IDS), ("GPT-4o", [6128])],  # 6128 is "ViewById"
    generate=lambda random: (
        random.choice(["GPT-2", "GPT-4", "GPT-4o"]),
        random.sample(EVERY_ID, 6) + picks(random, SOME_IDS, 2),
    ),
    samples=40,
    hint="`gpt4.decode([id])` gives the text of one token, and "
    "`split(text, pattern)` gives a list of its pieces. Look at the length of that list.",
    mistakes={
        'Skip a token if any part of it is the sign \ufffd. Test that with: "\\ufffd" in text': (
            lambda pattern, ids: sum(
                len(split(token, pattern)) > 1 for token in _texts(ids, partial=True)
            )
        ),
        "You counted the tokens that stay whole. Count those that are cut.": (
            lambda pattern, ids: sum(len(split(token, pattern)) == 1 for token in _texts(ids))
        ),
        "A token that is cut into three or more pieces counts too.": (
            lambda pattern, ids: sum(len(split(token, pattern)) == 2 for token in _texts(ids))
        ),
        "You always used GPT-2's pattern. Give `pattern` to `split`.": (
            lambda pattern, ids: forbidden_tokens("gpt2", ids)
        ),
        "You counted pieces. Count a token once, and only if it has more than one piece.": (
            lambda pattern, ids: sum(len(split(token, pattern)) for token in _texts(ids))
        ),
    },
    evidence=Evidence(
        ("GPT-2", EVERY_ID),
        _bears_out,
        "GPT-2's pattern would cut 21,685 of GPT-4's tokens, more than a fifth, and GPT-4's own "
        "pattern cuts none. Over 80% of them are one symbol and then letters, such as '.get', "
        "'_id' and '(self'. One small change to a clause made all of those possible.",
    ),
)
def forbidden_tokens(pattern: str, ids: Iterable[int]) -> int:
    r"""Tokens that a pattern forbids

    GPT-4 has 100,256 ordinary tokens. How many of them could not have been learned with GPT-2's
    pattern: about 200, 2,000 or 20,000? Guess first.

    Decode each of the `ids` alone, always with GPT-4's tokenizer. Return how many of those texts
    `split(text, pattern)` cuts into more than one piece. Skip a text that holds `�`, which you can
    type as `"\ufffd"`. The example has GPT-4o's pattern, and the tokens `␣the` and `␣className`.
    """
    gpt4 = load("GPT-4")
    count = 0
    for id in ids:
        text = gpt4.decode([id])
        if "\ufffd" not in text and len(split(text, pattern)) > 1:
            count += 1
    return count


def _text_and_specials(random: Random) -> tuple[str, list[str]]:
    specials = random.sample(["<s>", "<s><t>", "<t>", "<|e|>", "[x]"], random.randint(1, 3))
    return text(random, ["a", "x", " ", "\n", "<", "<s>", "<t>", *specials], 6), specials


def _split(pattern: str, text: str) -> list[str]:
    return [part for part in re.split(pattern, text) if part]


def _any_of(specials: list[str], longest_first: bool = True) -> str:
    return "|".join(map(re.escape, sorted(specials, key=len, reverse=longest_first)))


@exercise(
    level="medium",
    example=(("a<s>b", ["<s>"]), ["a", "<s>", "b"]),
    cases=[("<s><t>", ["<s>", "<s><t>"]), ("<s><t>", ["<s><t>", "<s>"])],
    generate=_text_and_specials,
    hint='`re.split("(x|y)", text)` cuts at x or y and keeps them. Sort the specials by length, '
    "longest first, and pass each through `re.escape`.",
    mistakes={
        "In a pattern, signs such as | and [ have a meaning. Use re.escape.": lambda text, found: (
            _split(f"({'|'.join(sorted(found, key=len, reverse=True))})", text)
        ),
        "Use re.escape on each special token, and put the longest first.": (
            lambda text, specials: _split(f"({'|'.join(specials)})", text)
        ),
        "Where two special tokens match, the longer must win.": (
            lambda text, specials: _split(f"({'|'.join(map(re.escape, specials))})", text)
        ),
        "Where two special tokens match, you let the shorter win.": (
            lambda text, specials: _split(f"({_any_of(specials, longest_first=False)})", text)
        ),
        "Keep the special tokens in the list too.": (
            lambda text, specials: _split(_any_of(specials), text)
        ),
        "You cut only at the first special token of the list.": (
            lambda text, specials: cut_at_specials(text, specials[:1])
        ),
        "Leave out the empty strings.": lambda text, found: re.split(f"({_any_of(found)})", text),
    },
)
def cut_at_specials(text: str, specials: list[str]) -> list[str]:
    """Cut at special tokens

    Cut `text` into parts of ordinary text and special tokens, with no empty strings. `specials` is
    never empty. Where two of them match at one place, the longer wins. The primer shows
    [`re.split`](primer.ipynb#Regular-expressions), which helps here.
    """
    choices = []
    for special in sorted(specials, key=len, reverse=True):
        choices.append(re.escape(special))
    parts = []
    for part in re.split("(" + "|".join(choices) + ")", text):
        if part != "":
            parts.append(part)
    return parts


def _reply(random: Random) -> list[bytes]:
    parts = [c.encode() for c in "ab é猫🦔"] + [b"\x80", b"\xff", b"\xc3a"]
    return cut(random, b"".join(random.choices(parts, k=random.randint(0, 4))))


def _all_or_nothing(tokens: list[bytes]) -> list[str]:
    printed, waiting = [], b""
    for token in tokens:
        waiting += token
        printed.append(waiting.decode() if is_whole(waiting) else "")
        waiting = b"" if printed[-1] else waiting
    return printed


def _first_error_only(tokens: list[bytes], hold_all: bool) -> list[str]:
    printed, waiting = [], b""
    for token in tokens:
        waiting += token
        end = len(waiting)
        try:
            waiting.decode()
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data":
                end = 0 if hold_all else error.start
        printed.append(waiting[:end].decode(errors="replace"))
        waiting = waiting[end:]
    return printed


@exercise(
    level="hard",
    example=([b"a\xc3", b"\xa9"], ["a", "é"]),
    cases=[[b"a", b"\x80", b"hello"], [b"\xe7\x8ca"]],
    generate=_reply,
    hint="Add each token to `waiting`, and loop while `waiting` is not empty. After an error, the "
    "bytes before `error.start` are good text. Keep an unfinished character, and `break`. Replace "
    "other bad bytes, and go on from `error.end`.",
    mistakes={
        "You print \ufffd for an unfinished character. Do its bytes wait for the next token?": (
            lambda tokens: [token.decode(errors="replace") for token in tokens]
        ),
        "You hold back everything when decoding fails. Hold back only an unfinished character.": (
            _all_or_nothing
        ),
        "You hold back the good text before an unfinished character. Print that text at once.": (
            lambda tokens: _first_error_only(tokens, hold_all=True)
        ),
        "After a bad byte, you replace an unfinished character too. Keep it for the next token.": (
            lambda tokens: _first_error_only(tokens, hold_all=False)
        ),
        "You threw unfinished bytes away. Keep them for the next token.": (
            lambda tokens: [token.decode(errors="ignore") for token in tokens]
        ),
        "Bytes that can never be a character must be printed as U+FFFD.": (
            lambda tokens: list(map(codecs.getincrementaldecoder("utf-8")("ignore").decode, tokens))
        ),
    },
)
def stream_text(tokens: list[bytes]) -> list[str]:
    r"""Stream a reply

    A chat window prints each token as it arrives, but must not print half a character. For each
    token, return the text that can be printed at that moment, which may be `""`.

    A model can also write bytes that will never be a character. Print `"\ufffd"` for those, as
    `decode(errors="replace")` does, and go on.

    You need two new lines, `try` and `except`. Here `waiting` holds the bytes not yet printed:

    ```python
    try:
        text = waiting.decode()
    except UnicodeDecodeError as error:
        bad_bytes = waiting[error.start : error.end]
    ```

    If decoding fails, Python does not stop, but runs the lines under `except`. There, if
    `error.reason` is `"unexpected end of data"`, more bytes may still complete the character.
    """
    printed = []
    waiting = b""
    for token in tokens:
        waiting += token
        text = ""
        while waiting:
            try:
                text += waiting.decode()
                waiting = b""
            except UnicodeDecodeError as error:
                text += waiting[: error.start].decode()
                if error.reason == "unexpected end of data":
                    waiting = waiting[error.start :]
                    break
                text += "\ufffd"
                waiting = waiting[error.end :]
        printed.append(text)
    return printed
