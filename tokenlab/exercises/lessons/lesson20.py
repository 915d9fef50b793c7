"""Lesson 20: tokens in training."""

from collections.abc import Callable
from os.path import commonprefix
from random import Random

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, WORDS, picks, sentence, some, text
from tokenlab.tokenizing.loading import load

Messages = list[tuple[str, str]]
Example = tuple[list[int], list[int]]  # ids, and their mask
Rows = list[list[float]]


def _prompt_and_choices(random: Random) -> tuple[str, list[str]]:
    ending = random.choice(["\nAnswer: ", "\nAnswer:", " ", "\n", " All hu", " 🦔", " उत्तर: "])
    words = [*random.sample(WORDS, 4), " yes", " no", "1945", "man", "\n", "हाँ", ""]
    return sentence(random) + ending, picks(random, words, 4, least=1)


def _matches(prompt: str, choice: str) -> list[bool]:
    encode = load("SmolLM2").encode
    return [a == b for a, b in zip(encode(prompt), encode(prompt + choice))]


@exercise(
    level="medium",
    example=(("Answer: ", ["Paris", "Rome"]), 2),
    cases=[
        ("", ["a"]),
        ("a", ["n"]),
        ("All hu", ["man"]),
        ("In ", ["1945", "May", "1066"]),
        (" a a", ["n"]),
    ],
    generate=_prompt_and_choices,
    hint="Start with the prompt's ids. For each choice, remove the last of them until they are "
    "the first ids of the whole text.",
    mistakes={
        "That is the prompt's length, which is the bug. Its last ids may change when a choice "
        "follows.": lambda prompt, choices: len(load("SmolLM2").encode(prompt)),
        "The prompt's last id does not always change. Compare the ids.": (
            lambda prompt, choices: len(load("SmolLM2").encode(prompt)) - 1
        ),
        "A space is not the only cause, and it does not always join the choice. Compare the ids.": (
            lambda prompt, choices: len(load("SmolLM2").encode(prompt.rstrip()))
        ),
        "Compare with the ids of `prompt` alone too. Two choices may start alike.": (
            lambda prompt, choices: len(
                commonprefix([load("SmolLM2").encode(prompt + choice) for choice in choices])
            )
        ),
        "Only the first choice decides your result. Is the return inside the loop?": (
            lambda p, choices: choice_start(p, choices[:1])
        ),
        "Only the last choice decides your result. Do you keep the smallest count from one "
        "choice to the next?": lambda p, choices: choice_start(p, choices[-1:]),
        "The ids must stay the same with every choice, so take the smallest count.": (
            lambda prompt, choices: max(sum(_matches(prompt, choice)) for choice in choices)
        ),
    },
    evidence=Evidence(
        ("It ended in ", ["1945", "spring"]),
        lambda start: start == 3 and choice_start("It ended in ", ["1945"]) == 4,
        'After "It ended in ", the space stays a token before 1945, but it joins ␣spring. With a '
        "separate start for each choice, only ␣spring would pay for the space.",
    ),
)
def choice_start(prompt: str, choices: list[str]) -> int:
    """Where do the choices start?

    To report the bits of a choice alone, you need a safe place to slice. Encode `prompt`, and
    `prompt + choice` for each choice, with SmolLM2's tokenizer. Return how many ids at the start
    are the same in all these lists.
    """
    tokenizer = load("SmolLM2")
    same = tokenizer.encode(prompt)
    for choice in choices:
        whole = tokenizer.encode(prompt + choice)
        while same != whole[: len(same)]:
            same.pop()
    return len(same)


def _messages(random: Random) -> Messages:
    def words() -> str:
        odd = random.choice(["", "\nHi", "  Hi ", "<|im_end|>", "assistant\n", "नमस्ते"])
        return random.choice([sentence(random), text(random, ANY_SCRIPT, 6), odd])

    roles = ["system", "user", "assistant", "assistant", "tool"]
    return some(random, lambda: (random.choice(roles), words()), 5)


def _remasked(change: Callable[[list[int], list[int]], list[int]]) -> Callable[[Messages], Example]:
    def mistake(messages: Messages) -> Example:
        ids, mask = masked_chat(messages)
        return ids, change(ids, mask)

    return mistake


def _by_turn(mask_of: Callable[[str, int], list[int]]) -> Callable[[Messages], Example]:
    """The right ids, with each turn's mask made from its role and its length."""

    def mistake(messages: Messages) -> Example:
        turns = [(role, len(masked_chat([(role, words)])[0])) for role, words in messages]
        return masked_chat(messages)[0], [on for turn in turns for on in mask_of(*turn)]

    return mistake


def _encoded_together(messages: Messages) -> Example:
    ids, mask = [], []
    for role, words in messages:
        turn = [1, *load("SmolLM2").encode(f"{role}\n{words}"), 2, 198]
        ids += turn
        mask += [int(role == "assistant" and 4 <= at < len(turn) - 1) for at in range(len(turn))]
    return ids, mask


def _tool_as_a_reply(messages: Messages) -> Example:
    ids, mask = [], []
    for role, words in messages:
        turn, ones = masked_chat([(role, words)])
        if role == "tool":
            given, written = (load("SmolLM2").encode(part) for part in ("tool\n", words))
            turn = [1, *given, *written, 2, 198]
            ones = [0, *[0] * len(given), *[1] * len(written), 1, 0]
        ids += turn
        mask += ones
    return ids, mask


def _only_the_last_reply(messages: Messages) -> Example:
    ids, mask = masked_chat(messages)
    last = max((i for i, (role, _) in enumerate(messages) if role == "assistant"), default=0)
    before = len(masked_chat(messages[:last])[0])
    return ids, [0] * before + mask[before:]


@exercise(
    level="medium",
    example=(
        [("assistant", "Hi")],
        ([1, 520, 9531, 198, 26843, 2, 198], [0, 0, 0, 0, 1, 1, 0]),
    ),
    generate=_messages,
    hint="Build both lists together, one turn at a time. Whenever you add some ids, add as many "
    "zeros or ones to the mask.",
    mistakes={
        "Your mask is one late. Give each id its own number, with no shift.": (
            _remasked(lambda ids, mask: [0, *mask][:-1])
        ),
        "Your mask is one early. Give each id its own number, with no shift.": (
            _remasked(lambda ids, mask: [*mask, 0][1:])
        ),
        "A reply's end marker needs a 1, or the model does not learn to stop.": (
            _remasked(lambda ids, mask: [0 if id == 2 else on for id, on in zip(ids, mask)])
        ),
        "The line end after the end marker gets 0. The model has stopped by then.": (
            _remasked(lambda ids, mask: [max(pair) for pair in zip(mask, [0, *mask])])
        ),
        "The start marker, the role and the last line end get 0. The model does not write them.": (
            _by_turn(lambda role, length: [int(role == "assistant")] * length)
        ),
        "Encode `assistant\\n` and the reply apart. Together, a space or a line end at the start "
        "of the reply can join the token before it.": _encoded_together,
        "The mask needs one number for each id. The line end after a reply gets a 0.": (
            lambda messages: (
                masked_chat(messages)[0],
                [
                    on
                    for turn in messages
                    for on in masked_chat([turn])[1][: -1 if turn[0] == "assistant" else None]
                ],
            )
        ),
        "Every reply of the assistant gets ones, not only the last.": _only_the_last_reply,
        "The ids are not those of the messages alone. Add no system turn.": (
            lambda messages: masked_chat(
                [("system", "You are a helpful AI assistant named SmolLM, trained by Hugging Face")]
                + messages
            )
        ),
        'Your "tool" turns get ones. Only an "assistant" turn gets them.': _tool_as_a_reply,
    },
)
def masked_chat(messages: Messages) -> Example:
    """A mask for a whole chat

    `messages` is a list of `(role, words)`. Return `(ids, mask)` for just these turns. Encode an
    `"assistant"` turn as the last lines of `training_example` do, with ones on its words and
    its end marker.
    Encode any other turn as `turn` does, with zeros. That includes a `"tool"` turn, such as a
    search result: the model must not learn to invent those.
    """
    tokenizer = load("SmolLM2")
    start, end, line_end = 1, 2, 198
    ids: list[int] = []
    mask: list[int] = []
    for role, words in messages:
        if role == "assistant":
            given = [start] + tokenizer.encode("assistant\n")
            written = tokenizer.encode(words) + [end]
        else:
            given = [start] + tokenizer.encode(role + "\n" + words) + [end]
            written = []
        ids += given + written + [line_end]
        mask += [0] * len(given) + [1] * len(written) + [0]
    return ids, mask


def _rows_and_ids(random: Random) -> tuple[Rows, list[int]]:
    width, count = random.choice([1, 2, 3, 3, 5, 64]), random.randint(2, 9)
    rows = [[random.randint(-9, 9) / 10 for _ in range(width)] for _ in range(count)]
    return rows, picks(random, range(count), 4, least=1)


def _added_into_the_first_row(rows: Rows, ids: list[int]) -> list[float]:
    for id in ids[1:]:
        rows[ids[0]] = [a + b for a, b in zip(rows[ids[0]], rows[id])]
    return [number / len(ids) for number in rows[ids[0]]]


@exercise(
    level="warm-up",
    example=(([[1.0, 2.0], [9.0, 9.0], [3.0, 6.0]], [0, 2]), [2.0, 4.0]),
    cases=[([[id / 8] * 576 for id in range(4)], [3, 1, 3])],
    generate=_rows_and_ids,
    hint="For each place in a row, add up `rows[id][place]` over the ids. Then divide.",
    mistakes={
        "That is the sum. Divide by the number of ids.": (
            lambda rows, ids: [number * len(ids) for number in starting_row(rows, ids)]
        ),
        "That is the mean of all rows. Use only the rows of `ids`.": (
            lambda rows, ids: starting_row(rows, list(range(len(rows))))
        ),
        "Divide by the number of ids, not by the number of rows.": (
            lambda rows, ids: [n * len(ids) / len(rows) for n in starting_row(rows, ids)]
        ),
        "An id that comes twice counts twice.": lambda rows, ids: starting_row(rows, [*{*ids}]),
        "You took the mean along each row. Take it across the rows, for each place.": (
            lambda rows, ids: [sum(rows[id]) / len(rows[id]) for id in ids]
        ),
        "You add into the row of the first id, so it is wrong when that id comes again. "
        "Keep the totals in a new list.": _added_into_the_first_row,
    },
)
def starting_row(rows: Rows, ids: list[int]) -> list[float]:
    """A row for a new token

    `rows[id]` is a token's row, as a list of numbers. `ids` are the old tokens of a new word, and
    there is at least one. Return the mean of their rows, place by place. These are plain lists, and
    not NumPy arrays, so use loops.
    """
    row = []
    for place in range(len(rows[0])):
        total = 0.0
        for id in ids:
            total += rows[id][place]
        row.append(total / len(ids))
    return row


def _reply(random: Random) -> tuple[list[int], int, int]:
    start, end = random.sample(range(49_152, 49_160), 2)
    thought, answer = (picks(random, range(49_152), 6) for _ in range(2))
    opened, closed = picks(random, [start], 1)[:1], picks(random, [end], 1)[:1]
    return opened + thought + closed + answer, start, end


@exercise(
    level="warm-up",
    example=(([8, 5, 6, 9, 7], 8, 9), [7]),
    cases=[
        ([5, 8, 6], 8, 9),
        ([5, 8, 6, 9, 5, 0], 8, 9),
        ([0, 9, 7], 0, 9),
        ([8, 0, 7], 8, 0),
        ([0, 5], 0, 9),
    ],
    generate=_reply,
    hint="Test for `end` first. `ids.index(end)` gives its place.",
    mistakes={
        "You removed only the markers. The reasoning between them must go too.": (
            lambda ids, start, end: [id for id in ids if id not in (start, end)]
        ),
        "The end marker is not part of the answer.": (
            lambda ids, start, end: [end] * (end in ids) + answer_ids(ids, start, end)
        ),
        "If the reasoning starts and never ends, there is no answer.": (
            lambda ids, start, end: answer_ids(ids, start, end) if end in ids else ids
        ),
        "A reply with no marker is all answer.": (
            lambda ids, start, end: answer_ids(ids, start, end) if end in ids else []
        ),
        "A reply can have an end marker and no start marker.": (
            lambda ids, start, end: answer_ids(ids, start, end) if start in ids else ids
        ),
    },
)
def answer_ids(ids: list[int], start: int, end: int) -> list[int]:
    """Keep only the answer

    `start` and `end` are the ids of `<think>` and `</think>`. Each is in `ids` once at most.
    Return the ids after `end`, even if `start` is missing: some templates put it in the prompt.
    If there is only `start`, the reply was cut off, so return `[]`. With neither, return all.
    """
    # If your template puts `start` in the prompt, put it in front of `ids` too. Otherwise
    # reasoning that was cut off looks like an answer.
    if end in ids:
        return ids[ids.index(end) + 1 :]
    if start in ids:
        return []
    return ids


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "starting_row": {
        "for place in range(len(rows[1])):": "all rows have one length",
        "for place in range(len(rows[-1])):": "the same",
    },
}
