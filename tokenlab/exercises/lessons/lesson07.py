"""Lesson 07: quadratic cost."""

import json
from itertools import accumulate

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, some, text, token_count
from tokenlab.tokenizing.loading import load


def _skipping(lengths: list[int], window: int) -> list[int]:
    kept: list[int] = []
    for length in reversed(lengths):
        kept = [length, *kept] if sum(kept) + length <= window else kept
    return kept


@exercise(
    level="warm-up",
    example=(([1, 2, 3], 5), [2, 3]),
    cases=[([90_000, 30_000, 98_000], 128_000), ([1, 9, 2], 4), ([9], 4), ([], 4)],
    generate=lambda random: (picks(random, range(1, 8), 6), random.randint(1, 15)),
    hint="While `sum(lengths)` is too large, drop the first message with `lengths = lengths[1:]`.",
    mistakes={
        "You kept the oldest messages. Keep the newest.": (
            lambda lengths, window: keep_recent(lengths[::-1], window)[::-1]
        ),
        "A chat that exactly fills the window fits.": (
            lambda lengths, window: keep_recent(lengths, window - 1)
        ),
        "You left a gap in the chat. Once a message is dropped, all older ones go too.": _skipping,
        "You dropped one message at most. Go on until the rest fit.": (
            lambda lengths, window: lengths[1:] if sum(lengths) > window else lengths
        ),
        "The window counts tokens, not messages.": lambda lengths, window: lengths[-window:],
    },
)
def keep_recent(lengths: list[int], window: int) -> list[int]:
    """Fit the window

    `lengths` holds the token count of each message in a chat, oldest first. Drop whole messages
    from the old end until the rest fit in `window`, and return what is left. Do not change
    `lengths` itself.
    """
    while sum(lengths) > window:
        lengths = lengths[1:]
    return lengths


RUSSIAN = "Все люди рождаются свободными и равными в своем достоинстве и правах."


def _escapes_hide_the_gain(counts: tuple[int, int]) -> bool:
    return counts == (186, 18) and json_token_counts(RUSSIAN, "GPT-4") == (186, 36)


@exercise(
    level="warm-up",
    evidence=Evidence(
        (RUSSIAN, "GPT-4o"),
        _escapes_hide_the_gain,
        "With escapes, this Russian sentence takes 186 tokens in place of 18: ten times the bill, "
        "and about 100 times the attention scores. GPT-4 needs 186 and 36, so the escapes also "
        "remove all that GPT-4o's tokenizer gained. Use ensure_ascii=False for JSON that you put "
        "inside a prompt.",
    ),
    example=(("café", "GPT-4o"), (7, 4)),
    generate=lambda random: (
        text(random, ["hello", " café", " мир", "猫", "\n", '"'], 4),
        random.choice(["GPT-2", "GPT-4o"]),
    ),
    samples=40,
    hint="Make both strings with `json.dumps`. Count each with `len(load(name).encode(...))`.",
    mistakes={
        "Put the count with escapes first.": lambda *case: json_token_counts(*case)[::-1],
        "Those are counts of characters. Count tokens.": (
            lambda text, name: (len(json.dumps(text)), len(json.dumps(text, ensure_ascii=False)))
        ),
        "The second count is of the plain text. It must be of JSON too, with its quotes.": (
            lambda text, name: (token_count(json.dumps(text), name), token_count(text, name))
        ),
        "Both counts are with escapes. Is the second of a string made with ensure_ascii=False?": (
            lambda text, name: (token_count(json.dumps(text), name),) * 2
        ),
        "Those are always GPT-4o's counts. Use the tokenizer that `name` gives.": (
            lambda text, name: json_token_counts(text, "GPT-4o")
        ),
    },
)
def json_token_counts(text: str, name: str) -> tuple[int, int]:
    r"""A hidden cost in your prompt

    Programs often put data inside a prompt in a format called JSON. Python's `json.dumps("café")`
    writes `"caf\u00e9"`: a letter that English lacks becomes a code, called an escape.
    `json.dumps("café", ensure_ascii=False)` writes `"café"`. Both mean the same.

    Return two token counts for `text` as JSON, under the tokenizer `name`: first with escapes, then
    without. Guess first: how many times more tokens does a Russian sentence take with escapes?
    """
    tokenizer = load(name)
    escaped = json.dumps(text)
    readable = json.dumps(text, ensure_ascii=False)
    return len(tokenizer.encode(escaped)), len(tokenizer.encode(readable))


@exercise(
    level="medium",
    example=([(10, 5), (2, 7)], 27),
    generate=lambda random: some(random, lambda: (random.randint(1, 9), random.randint(1, 9)), 5),
    hint="Keep a running length of the history. "
    "Add the question, bill the history, then add the answer.",
    mistakes={
        "You counted each question once. Every request sends all the earlier turns again.": (
            lambda turns: sum(question for question, _ in turns)
        ),
        "You counted each turn once. Every request sends all the earlier turns again.": (
            lambda turns: sum(map(sum, turns))
        ),
        "Earlier answers are sent again too.": lambda turns: sum(accumulate(q for q, _ in turns)),
        "An answer is not input until the next turn.": lambda ts: sum(accumulate(map(sum, ts))),
        "You sent only the turn before. Send all the earlier turns.": (
            lambda turns: sum(q for q, _ in turns) + sum(map(sum, turns[:-1]))
        ),
        "The new question is input too.": lambda turns: sum(accumulate(map(sum, turns[:-1]))),
        "That equals the last request alone. Do you add up all the requests, and does each hold "
        "all the earlier turns?": (lambda turns: tokens_billed(turns) - tokens_billed(turns[:-1])),
    },
)
def tokens_billed(turns: list[tuple[int, int]]) -> int:
    """The other quadratic

    A chat sends its whole history again with each question. `turns` is a list of
    `(question tokens, answer tokens)`. Return the total *input* tokens sent: 10 + 17 in the
    example. How does the total grow with the number of turns?
    (Prompt caching lowers the price of the repeated tokens, but not their number.)
    """
    history = 0
    billed = 0
    for question, answer in turns:
        history += question
        billed += history
        history += answer
    return billed  # grows with the square of the number of turns


@exercise(
    level="warm-up",
    example=(3, 6),
    cases=[0, 1, 2],
    generate=lambda random: random.randint(0, 300),
    hint="Add the numbers from 1 to `n`. The first and the last make `n + 1`.",
    mistakes={
        "That is the whole square. A token cannot see the tokens after it.": lambda n: n * n,
        "A token also looks at itself. (Remember that range(n) stops before n.)": (
            lambda n: n * (n - 1) // 2
        ),
        "Half the square counts only half of each token's score with itself.": lambda n: n * n / 2,
        "Half the square, rounded down, leaves out some scores.": lambda n: n * n // 2,
    },
)
def visible_pairs(n: int) -> int:
    """No looking ahead

    Each token scores only itself and the tokens before it. Return how many scores that makes for
    `n` tokens. For 3 tokens it is 1 + 2 + 3. Can you find a formula that needs no loop?
    """
    return n * (n + 1) // 2  # about half of n², so still quadratic
