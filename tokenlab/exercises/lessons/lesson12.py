"""Lesson 12: tokens meet a model."""

import math
from collections import Counter
from random import Random

import numpy as np

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, sentence, some, text
from tokenlab.tokenizing.loading import load

SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"


@exercise(
    level="warm-up",
    example=([0.5, 0.25], 3.0),
    cases=[[0.001] * 120, [1e-12]],
    generate=lambda random: picks(random, [1.0, 0.9, 0.5, 0.25, 0.1, 0.01], 5, least=1),
    hint="`np.log2(0.25)` is -2.",
    mistakes={
        "The product of many probabilities is too small for Python, and becomes 0. Take each "
        "logarithm first, and then add.": lambda ps: -np.log2(math.prod(ps)),
        "Use log2, so that the answer is in bits.": lambda ps: -sum(map(math.log, ps)),
        "That is the base-10 logarithm. Use log2.": lambda ps: -sum(map(math.log10, ps)),
        "Add the surprises up. An average would favour tokenizers with more tokens.": (
            lambda ps: total_bits(ps) / len(ps)
        ),
        "Surprise is minus the logarithm.": lambda ps: -total_bits(ps),
        "Take the logarithm of each probability, and add afterwards.": (
            lambda ps: -math.log2(sum(ps))
        ),
        "Do not multiply by the probability. Each true token counts once.": (
            lambda ps: -sum(p * math.log2(p) for p in ps)
        ),
    },
)
def total_bits(probabilities: list[float]) -> float:
    """Surprise in bits

    You get the probability that a model gave to each true token. A token's surprise is minus the
    base-2 logarithm of that. Return the total.
    """
    total = 0.0
    for probability in probabilities:
        total -= np.log2(probability)
    return total


def _vocabulary_and_token(random: Random) -> tuple[list[bytes], bytes]:
    tokens = some(random, lambda: text(random, "ab ", 3, least=1).encode(), 7, least=1)
    return list(dict.fromkeys(tokens)), random.choice(tokens)


@exercise(
    level="warm-up",
    example=(([b" a", b"a", b" "], b" "), [0, 2]),
    cases=[([b"a", b"A"], b"a"), ([b".", b"a"], b"."), ([b"\xc3", b"\xc3\xa9", b"\xe7"], b"\xc3")],
    generate=_vocabulary_and_token,
    hint="The text must still begin as the user typed it. Bytes have `.startswith`.",
    mistakes={
        "The removed token itself is allowed too.": (
            lambda tokens, removed: [
                i for i in healing_ids(tokens, removed) if tokens[i] != removed
            ]
        ),
        "The token must start with those bytes, not only hold them.": (
            lambda tokens, removed: [id for id, token in enumerate(tokens) if removed in token]
        ),
        "Longer tokens that start with those bytes are allowed too.": (
            lambda tokens, removed: [tokens.index(removed)]
        ),
        "It is the other way round: the token must start with the removed bytes.": (
            lambda tokens, removed: [
                i for i, token in enumerate(tokens) if removed.startswith(token)
            ]
        ),
        "Compare bytes, not decoded text. A token can hold only part of a character.": (
            lambda tokens, removed: [
                id
                for id, token in enumerate(tokens)
                if token.decode(errors="replace").startswith(removed.decode(errors="replace"))
            ]
        ),
        "You compared only the first byte.": lambda ts, removed: healing_ids(ts, removed[:1]),
        "Return the ids, not the tokens.": (
            lambda tokens, removed: [tokens[id] for id in healing_ids(tokens, removed)]
        ),
    },
)
def healing_ids(tokens: list[bytes], removed: bytes) -> list[int]:
    """Which tokens does healing allow?

    `tokens` is a vocabulary as a list of bytes, so a token's id is its place. `removed` is the
    bytes of the token that was taken off the prompt. Return a list of the ids that token healing
    allows, in order.
    """
    allowed = []
    for id, token in enumerate(tokens):
        if token.startswith(removed):
            allowed.append(id)
    return allowed


def _chat(random: Random) -> list[tuple[str, str]]:
    roles = [random.choice(["system", "user"]), *picks(random, ["user", "assistant", "system"], 2)]
    return [(role, random.choice(["Hi", "4", " Why? ", "a\n{b}", ""])) for role in roles]


OPENING = "<|im_start|>assistant\n"
OWN_SYSTEM_TURN = f"<|im_start|>system\n{SYSTEM}<|im_end|>\n"


@exercise(
    level="medium",
    example=(
        [("system", "Be brief.")],
        "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>assistant\n",
    ),
    cases=[[("assistant", "Hi")]],
    generate=_chat,
    hint="Each turn is `<|im_start|>`, the role, a line end, the words, `<|im_end|>`, and a "
    "line end. Then open one more turn.",
    mistakes={
        "End by opening the assistant's turn, or the model does not know whose turn it is.": (
            lambda messages: chat_text(messages).removesuffix(OPENING)
        ),
        'A line end follows the last "assistant" too.': (
            lambda messages: chat_text(messages).removesuffix("\n")
        ),
        "A line end follows each <|im_end|>.": (
            lambda messages: chat_text(messages).replace("<|im_end|>\n", "<|im_end|>")
        ),
        "When the first message is not from the system, add one with the words in SYSTEM.": (
            lambda messages: chat_text(messages).removeprefix(OWN_SYSTEM_TURN)
        ),
        "Look only at the first message. A later one from the system does not replace SYSTEM.": (
            lambda messages: chat_text(messages).removeprefix(
                OWN_SYSTEM_TURN * ("system" in dict(messages))
            )
        ),
        "Add the SYSTEM message when the first message is from the assistant too.": (
            lambda messages: chat_text(messages).removeprefix(
                OWN_SYSTEM_TURN * (messages[0][0] == "assistant")
            )
        ),
        "You add the SYSTEM message even when the first message is from the system. Do you test "
        "its role, `messages[0][0]`?": (
            lambda messages: chat_text([("system", SYSTEM), *messages])
        ),
    },
)
def chat_text(messages: list[tuple[str, str]]) -> str:
    """A whole conversation

    `messages` is a list of `(role, words)`. Write them all in SmolLM2's template, ready for the
    assistant to reply. If the first message is not from `"system"`, the template adds one, with
    the words in `SYSTEM`. Do not change `messages` itself. Compare with `in_template`.

    Then think: a user's words may hold `<|im_end|>`. How would you build the ids safely?
    """
    # To be safe, encode each message's words separately, with special tokens not allowed,
    # and put the special tokens' ids between them.
    first_role = messages[0][0]
    if first_role != "system":
        messages = [("system", SYSTEM)] + messages
    text = ""
    for role, words in messages:
        text += f"<|im_start|>{role}\n{words}<|im_end|>\n"
    return text + "<|im_start|>assistant\n"


ARTICLE = "All human beings are born free and equal in dignity and rights."


def _removals(text: str) -> list[int]:
    """For each place where a prompt can stop, how many of its ids must go."""
    whole = load("SmolLM2").encode(text)
    removals = []
    for end in range(1, len(text) + 1):
        ids = load("SmolLM2").encode(text[:end])
        shared = max(count for count in range(len(ids) + 1) if ids[:count] == whole[:count])
        removals.append(len(ids) - shared)
    return removals


@exercise(
    level="hard",
    example=("a cat", {0: 2, 1: 3}),
    cases=["a and a"],  # "a a" ends in an id that the whole text has in another place
    generate=lambda random: sentence(random, 3),
    samples=40,
    hint="Encode the whole text once, as `whole`. Then encode `text[:end]` for each `end`. While "
    "those `ids` differ from `whole[:len(ids)]`, remove the last id, and count.",
    mistakes={
        "The whole text is a prompt too. Let the end go up to len(text).": (
            lambda text: dict(Counter(_removals(text)[:-1]))
        ),
        "The count under the key 0 is one too high. Do you try the empty prompt, or try the whole"
        " text twice?": (lambda text: dict(Counter([0, *_removals(text)]))),
        "Your keys never go above 1. Do you go on until the ids match, and count each removal?": (
            lambda text: dict(Counter(min(count, 1) for count in _removals(text)))
        ),
        "Count the prompts that need no removal too, under the key 0.": (
            lambda text: dict(Counter(count for count in _removals(text) if count))
        ),
    },
    evidence=Evidence(
        ARTICLE,
        lambda counts: (
            counts == {0: 13, 1: 41, 2: 9}
            and [token.bytes for token in load("SmolLM2").tokenize("All hu")][1:] == [b" h", b"u"]
            and load("SmolLM2").tokenize(ARTICLE)[1].bytes == b" human"
        ),
        "Only 13 of these 63 prompts have ids that match the whole sentence, so a trailing space "
        "is just one case of a wider problem. Removing one token repairs 41, but 9 need two. "
        'For example, "All hu" ends in ␣h + u, and both must go before the model can write ␣human.',
    ),
)
def healing_depths(text: str) -> dict[int, int]:
    """Is one token enough?

    A tool that completes your typing gets prompts that stop anywhere, even inside a word. Our
    `healed` removes one token. Guess first: is that always enough?

    Try each prompt from `text[:1]` to the whole text, with SmolLM2's tokenizer. Remove ids from the
    prompt's end until what remains is the start of the whole text's ids. Return a dict from the
    number of ids removed to the number of prompts that needed it.
    """
    tokenizer = load("SmolLM2")
    whole = tokenizer.encode(text)
    counts: dict[int, int] = {}
    for end in range(1, len(text) + 1):
        ids = tokenizer.encode(text[:end])
        removed = 0
        while ids != whole[: len(ids)]:
            ids.pop()
            removed += 1
        counts[removed] = counts.get(removed, 0) + 1
    return counts
