"""Lesson 13, part one: the eight claims whose measurement is given.

No lesson answers them. The truth of each is measured when it is checked, and
tests/test_claim_findings.py measures what each finding adds.
"""

import textwrap
from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import Any

from tokenlab import corpora
from tokenlab.bpe.tokenizer import BPE
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import some, token_count
from tokenlab.tokenizing.loading import load

claim = partial(exercise, label="Claim", needs_verdict=True, samples=6)

_NAMES = ["GPT-2", "GPT-4"]
_MAKERS = ["BERT", "T5", "SmolLM2"]
_SERIALS = [Random(seed).getrandbits(128) for seed in range(100)]


def _swapped(measure: Callable[[], Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
    """`measure` gives the solution, which does not exist yet when its mistakes are listed."""
    message = "Your two numbers are right, but in the wrong order."
    return {message: lambda *case: measure()(*case)[::-1]}


def _name_and_size(random: Random) -> tuple[str, int]:
    return random.choice(_NAMES), random.randrange(2_000, 9_000)


def _in_both_bases(numbers: list[int], write: Callable[[int], str]) -> tuple[int, int]:
    return sum(token_count(str(n)) for n in numbers), sum(token_count(write(n)) for n in numbers)


@claim(
    level="warm-up",
    evidence=Evidence(
        _SERIALS,
        lambda totals: totals[1] <= 0.9 * totals[0],
        "Hexadecimal has fewer characters, but takes about 40% more tokens. GPT-4 always packs "
        "three digits into a token. In hexadecimal, its pattern cuts at every change between a "
        "letter and a digit.",
    ),
    example=([7, 255], (2, 2)),
    cases=[[0, 0]],
    generate=lambda random: some(random, lambda: random.getrandbits(40), 3, least=1),
    samples=40,
    hint="Keep two totals. For each number, make the two strings, and count the tokens of each.",
    mistakes={
        **_swapped(lambda: serial_number_tokens),
        'hex() puts "0x" in front. Use f"{number:x}".': lambda ns: _in_both_bases(ns, hex),
        "Write the letters in lower case.": lambda ns: _in_both_bases(ns, "{:X}".format),
        "You counted characters. Count tokens.": (
            lambda ns: (sum(len(str(n)) for n in ns), sum(len(f"{n:x}") for n in ns))
        ),
    },
)
def serial_number_tokens(numbers: list[int]) -> tuple[int, int]:
    """Long serial numbers cost GPT-4 at least 10% fewer tokens in hexadecimal.

    Databases often name their records with long random numbers. `str(number)` writes one in
    decimal, and `f"{number:x}"` writes it in [hexadecimal](primer.ipynb#Bytes). Encode each number
    by itself with GPT-4. Return the total tokens in decimal, and the total in hexadecimal.

    The trial uses 100 random numbers of up to 39 digits.
    """
    gpt4 = load("GPT-4")
    decimal = 0
    hexadecimal = 0
    for number in numbers:
        decimal += len(gpt4.encode(str(number)))
        hexadecimal += len(gpt4.encode(f"{number:x}"))
    return decimal, hexadecimal


def _wrapped_whole(name: str, width: int) -> tuple[int, int]:
    text = corpora.translations()["English"].text
    return token_count(text, name), token_count(textwrap.fill(text, width), name)


@claim(
    level="warm-up",
    evidence=Evidence(
        ("GPT-4", 72),
        lambda counts: counts[1] > 1.05 * counts[0],
        "A line end only replaces a space, but the space was free: it was part of the next "
        "word's token. Each new line end costs about one token. So join the lines of a paragraph "
        "that you copy from an email or a PDF.",
    ),
    example=(("GPT-2", 1000), (1520, 1520)),
    cases=[("GPT-2", 8)],
    generate=lambda random: (random.choice(_NAMES), random.randrange(20, 60)),
    hint="Keep two totals. In a loop over the passages, count each one as it is, and wrapped.",
    mistakes={
        **_swapped(lambda: wrapped_tokens),
        "Wrap and count each passage by itself, not the whole text.": _wrapped_whole,
        "Use the tokenizer that `name` gives.": (
            lambda name, width: wrapped_tokens("GPT-4", width)
        ),
    },
)
def wrapped_tokens(name: str, width: int) -> tuple[int, int]:
    """Breaking English into lines, as an email does, costs GPT-4 over 5% more.

    `textwrap.fill(passage, width)` **wraps** a text: it breaks it into lines of at most `width`
    characters. Count each of `corpora.translations()["English"].passages` by itself. Return the
    total tokens as they are, and the total when each is wrapped.

    The trial is `wrapped_tokens("GPT-4", 72)`.
    """
    before = 0
    after = 0
    for passage in corpora.translations()["English"].passages:
        before += len(load(name).encode(passage))
        after += len(load(name).encode(textwrap.fill(passage, width)))
    return before, after


@claim(
    level="warm-up",
    evidence=Evidence(
        ("English", _MAKERS),
        lambda errors: max(map(abs, errors)) <= 10,
        "But that is one text. On Python code, GPT-4's count is about 15% wrong. For the Russian "
        "text, it is at least 40% too low for all three, so a text that seems to fit may not.",
    ),
    example=(("Spanish", ["GPT-4"]), [0.0]),
    cases=[("Hindi", ["GPT-2", "BERT"])],
    generate=lambda random: (random.choice(["Maori", "French"]), [random.choice(_NAMES)]),
    samples=2,
    hint="Count with GPT-4 once, before the loop. Then count with each name in the loop.",
    mistakes={
        "Divide by the real count, not by the estimate.": lambda language, names: [
            100 * error / (100 + error) for error in estimate_errors(language, names)
        ],
        "Keep the sign. An estimate that is too low has a negative error.": (
            lambda language, names: [abs(error) for error in estimate_errors(language, names)]
        ),
        "Subtract the real count from the estimate.": (
            lambda language, names: [-error for error in estimate_errors(language, names)]
        ),
        "Multiply by 100, to get a percentage.": (
            lambda language, names: [error / 100 for error in estimate_errors(language, names)]
        ),
    },
)
def estimate_errors(language: str, names: list[str]) -> list[float]:
    """On the English Declaration, GPT-4's count is within 10% of BERT's, T5's and SmolLM2's.

    Those are three other models, but people often count with GPT-4's tokenizer for any model. Call
    that count the estimate. If it is 90 and the real count is 120, the error is
    100 × (90 − 120) ÷ 120 = −25%. Return a list of the errors for the tokenizers in `names`, on
    the Declaration in `language`.

    The trial is `estimate_errors("English", ["BERT", "T5", "SmolLM2"])`.
    """
    text = corpora.translations()[language].text
    estimate = len(load("GPT-4").encode(text))
    errors = []
    for name in names:
        real = len(load(name).encode(text))
        errors.append(100 * (estimate - real) / real)
    return errors


def _after_edit(name: str, size: int, edit: Callable[[str], str]) -> tuple[int, int]:
    code = corpora.code()[:size]
    return token_count(code, name), token_count(edit(code), name)


@claim(
    level="medium",
    evidence=Evidence(
        ("GPT-4", 200_000),
        lambda counts: counts[1] <= 0.98 * counts[0],
        "About one line in seven is empty, but deleting them all saves under 0.1%. GPT-4 has "
        "tokens that hold several line ends, so an empty line nearly always joins a token that "
        "is there anyway.",
    ),
    example=(("GPT-2", 40), (13, 12)),
    cases=[("GPT-2", 119), ("bytes", 50_000)],
    generate=_name_and_size,
    hint='`code.split("\\n")` gives the lines. Collect those that are not `""` in a list, and '
    'join them with `"\\n".join(kept)`.',
    mistakes={
        **_swapped(lambda: without_empty_lines),
        "You removed every line end. Join the lines with a line end between them.": (
            partial(_after_edit, edit=lambda code: code.replace("\n", ""))
        ),
        "One replace leaves some empty lines. Split the text into lines, and test each.": (
            partial(_after_edit, edit=lambda code: code.replace("\n\n", "\n"))
        ),
        "You removed the indentation too. Keep each line as it is.": partial(
            _after_edit, edit=lambda code: "\n".join(filter(None, map(str.strip, code.split("\n"))))
        ),
    },
)
def without_empty_lines(name: str, size: int) -> tuple[int, int]:
    """Deleting the empty lines of a program saves GPT-4 at least 2% of the tokens.

    Take `corpora.code()[:size]`. Split it at `"\\n"`, drop the empty lines, and join the rest with
    `"\\n"`. Return the token counts before and after.

    The trial is `without_empty_lines("GPT-4", 200_000)`.
    """
    code = corpora.code()[:size]
    kept = []
    for line in code.split("\n"):
        if line != "":
            kept.append(line)
    before = len(load(name).encode(code))
    after = len(load(name).encode("\n".join(kept)))
    return before, after


def _line_ends(name: str, size: int, seen: Callable[[bytes], bool]) -> tuple[int, int]:
    code = corpora.code()[:size]
    return sum(seen(token.bytes) for token in load(name).tokenize(code)), code.count("\n")


def _with_lines(name: str, size: int, cut: Callable[[str], list[str]]) -> tuple[int, int]:
    return line_ends_found(name, size)[0], len(cut(corpora.code()[:size]))


@claim(
    level="medium",
    evidence=Evidence(
        ("GPT-4", 200_000),
        lambda counts: counts[0] > counts[1] / 2,
        "It finds about 3 in 10. The others are inside longer tokens, such as a colon with its "
        "line end: this code uses 140 different tokens that hold one. Under GPT-2 the same method "
        "finds 8 in 10. To stop at a string, search the decoded text, not the ids.",
    ),
    example=(("GPT-2", 40), (2, 2)),
    cases=[("bytes", 1)],
    generate=_name_and_size,
    hint='`encode("\\n")` is a list with one id in it. Both lists and strings have a method '
    "`count`.",
    mistakes={
        **_swapped(lambda: line_ends_found),
        "You counted every token that holds a line end. Count only the id of a lone line end.": (
            partial(_line_ends, seen=lambda token: b"\n" in token)
        ),
        "You found no ids. encode gives a list: do you take the id out of it with [0]?": (
            partial(_line_ends, seen=lambda token: False)
        ),
        "The second number is the line ends in the text, not the tokens.": lambda name, size: (
            line_ends_found(name, size)[0],
            token_count(corpora.code()[:size], name),
        ),
        "Your second number is one too high. Count the line ends, not the lines.": (
            partial(_with_lines, cut=lambda code: code.split("\n"))
        ),
        "Count the line ends, not the lines. The last line may have no line end.": (
            partial(_with_lines, cut=str.splitlines)
        ),
    },
)
def line_ends_found(name: str, size: int) -> tuple[int, int]:
    """Watching for GPT-4's line-end id finds most of the line ends in Python code.

    An editor wants a model to write one line, so it stops the model at the id of `"\\n"`. Take
    `corpora.code()[:size]`. Return how often that id occurs in its ids, and how many line ends the
    text has.

    The trial is `line_ends_found("GPT-4", 200_000)`.
    """
    code = corpora.code()[:size]
    line_end_id = load(name).encode("\n")[0]
    ids = load(name).encode(code)
    return ids.count(line_end_id), code.count("\n")


def _trimmed(name: str, size: int, form: Callable[[list[int]], Iterable[int]]) -> tuple[int, float]:
    training, unseen = corpora.hold_out(corpora.prose()[:size])
    kept, ids = set(load(name).encode(training)), list(form(load(name).encode(unseen)))
    return len(kept), sum(id in kept for id in ids) / len(ids)


@claim(
    level="medium",
    evidence=Evidence(
        ("GPT-4", 500_000),
        lambda found: found[0] < 10_000 and found[1] >= 0.95,
        "But BPE builds each token from smaller ones. Keep only the used tokens and the 256 bytes, "
        "and merging cannot reach 1,661 of those 8,847. The training text then needs 10% more "
        "tokens. So also keep every token that is made on the way. With those 10,306, the training "
        "text is cut as before, and unseen text needs 3% more.",
    ),
    example=(("bytes", 20_000), (59, 1.0)),
    generate=lambda random: (random.choice(_NAMES), random.randrange(18_000, 22_000)),
    samples=3,
    hint="Put the training ids in a [set](primer.ipynb#Sets). Then loop over the list of unseen "
    "ids, and count those that are in the set.",
    mistakes={
        **_swapped(lambda: trimmed_vocabulary),
        "Count an unseen token each time that it occurs, not only once.": (
            partial(_trimmed, form=set)
        ),
        "That is the share that is missing. Return the share that is kept.": lambda name, size: (
            trimmed_vocabulary(name, size)[0],
            1 - trimmed_vocabulary(name, size)[1],
        ),
    },
)
def trimmed_vocabulary(name: str, size: int) -> tuple[int, float]:
    """Under 10,000 of GPT-4's 100,000 tokens cover 95% of unseen Shakespeare.

    To make a model smaller, people **trim** its vocabulary. How much of it does one text use?
    Start with `training, unseen = corpora.hold_out(corpora.prose()[:size])`. Keep
    the ids that occur in `training`. Return how many different ids that is, and the share (0 to 1)
    of the tokens in `unseen` that have a kept id. A token counts each time that it occurs.

    The trial is `trimmed_vocabulary("GPT-4", 500_000)`.
    """
    training, unseen = corpora.hold_out(corpora.prose()[:size])
    kept = set(load(name).encode(training))
    ids = load(name).encode(unseen)
    covered = 0
    for token_id in ids:
        if token_id in kept:
            covered += 1
    return len(kept), covered / len(ids)


def _survivors(
    ids: range, is_word: Callable[[str], bool], form: Callable[[str], str] = str
) -> tuple[int, int]:
    words = list(filter(is_word, (load("GPT-4").decode([id]) for id in ids)))
    return len(words), sum(token_count(form(word), "GPT-4o") == 1 for word in words)


@claim(
    level="medium",
    evidence=Evidence(
        range(0, 100_000, 10),
        lambda counts: counts[1] >= 0.95 * counts[0],
        "More than one in eight is now cut up, though the vocabulary is twice as large. Over a "
        "third of those are names such as onError, which GPT-4o's pattern cuts at the capital. "
        "If your program needs a label to be one token, test it again for each new model.",
    ),
    example=(range(60, 70), (6, 6)),
    cases=[range(0, 65, 32)],
    generate=lambda random: range(random.randrange(1_000), 100_000, 4_000),
    hint="`decode` takes a list, so write `decode([token_id])`. Use `strip` only for the test. "
    "Give GPT-4o the text as it was, with its space.",
    mistakes={
        **_swapped(lambda: still_one_token),
        "Give GPT-4o the text as it was, with its space.": (
            lambda ids: _survivors(ids, lambda text: text.strip().isalpha(), str.strip)
        ),
        "Words with a space before them are not counted. Do you call isalpha() on the result "
        "of strip()?": (lambda ids: _survivors(ids, str.isalpha)),
        "Tokens that are not made of letters count as words too. Do you call isalpha(), with "
        "its brackets?": lambda ids: _survivors(ids, bool),
    },
)
def still_one_token(ids: range) -> tuple[int, int]:
    """Of the words that are one token for GPT-4, 95% are one token for GPT-4o too.

    Decode each of `ids` by itself with GPT-4. Count the text as a word if
    `text.strip().isalpha()` is true. Return how many words there are, and how many of those texts
    are one token under GPT-4o.

    The trial takes every tenth id: `still_one_token(range(0, 100_000, 10))`.
    """
    words = 0
    whole = 0
    for token_id in ids:
        text = load("GPT-4").decode([token_id])
        if text.strip().isalpha():
            words += 1
            if len(load("GPT-4o").encode(text)) == 1:
                whole += 1
    return words, whole


def _tested_on_training(size: int, vocab_size: int) -> tuple[int, ...]:
    training, _ = corpora.hold_out(corpora.prose()[:size])
    texts = training, training[: len(training) // 10]
    return tuple(len(BPE.train(text, vocab_size).encode(training)) for text in texts)


@claim(
    level="medium",
    evidence=Evidence(
        (1_000_000, 1000),
        lambda counts: counts[1] < 1.1 * counts[0],
        "It needs about 7% more. But that depends on the size of the vocabulary: with 4,000 "
        "tokens, it needs about 19% more. So a sample can be enough, and a larger vocabulary "
        "needs a larger sample.",
    ),
    example=((20_000, 256), (976, 976)),
    generate=lambda random: (random.randrange(18_000, 22_000), random.randrange(330, 360)),
    samples=2,
    hint="`BPE.train(text, vocab_size)` gives a tokenizer, with an `encode` like any other. "
    "`//` divides and drops the remainder.",
    mistakes={
        **_swapped(lambda: trained_on_a_tenth),
        "You counted the tokens of the training text. Count those of unseen.": _tested_on_training,
    },
)
def trained_on_a_tenth(size: int, vocab_size: int) -> tuple[int, int]:
    """Train a small BPE on a tenth of the text, and it needs under 10% more tokens.

    Tokenizers are often trained on a sample, to save time. Start with
    `training, unseen = corpora.hold_out(corpora.prose()[:size])`. Train one `BPE` on all of
    `training`, and one on `training[: len(training) // 10]`. Return their token counts for
    `unseen`, in that order.

    The trial is `trained_on_a_tenth(1_000_000, 1000)`.
    """
    training, unseen = corpora.hold_out(corpora.prose()[:size])
    on_all = BPE.train(training, vocab_size)
    on_a_tenth = BPE.train(training[: len(training) // 10], vocab_size)
    return len(on_all.encode(unseen)), len(on_a_tenth.encode(unseen))


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "without_empty_lines": {
        "for line in list(code.split('\\n'))[1:]:": "the first line of the corpus is empty"
    },
    "line_ends_found": {"line_end_id = load(name).encode('\\n')[-1]": "the list holds one id"},
}
