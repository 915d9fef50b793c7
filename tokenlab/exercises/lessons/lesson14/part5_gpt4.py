"""Lesson 14, part 5: special tokens, and the learner's whole encoder against tiktoken."""

from functools import cache
from random import Random
from typing import Any

import regex

from tokenlab import corpora
from tokenlab.checking.definition import Answer, Outcome, Review
from tokenlab.checking.results import same, shown
from tokenlab.checking.slips import first_difference
from tokenlab.data.openai_vocabularies import SPECIAL_TOKENS, token_ids
from tokenlab.exercises.inputs import text
from tokenlab.exercises.lessons.lesson14.part1_training import step
from tokenlab.exercises.lessons.lesson14.part2_encoding import (
    Large,
    Vocabulary,
    encode_piece,
    vocabulary_for,
)
from tokenlab.exercises.lessons.lesson14.part3_splitting import encode_text
from tokenlab.exercises.lessons.lesson14.part4_files import gpt4_file
from tokenlab.tokenizing.loading import load

Specials = dict[str, int]
Encoded = tuple[str, Specials, list[int]]

TRICKY = [
    "One, two, three, four.",
    "",
    "HE'S sure they'LL say 'twas O'Reilly's, isn't it? It’s",
    "1 12 123 1234 1,234,567.890 ٣٤٥٦ ²³ ½ Ⅷ",
    "def f(x):\n\tif x:\r\n        return {'a': [1]}\n\n\n  ",
    "a" * 41 + " " * 150 + "=" * 99 + "\n" * 35 + "0" * 20,
    "🦔😀 👩🏽‍🔬 🇳🇿 ❤️",
    "café cafe\u0301 İstanbul STRAẞE ǅ ſ I'ſo",
    "\ufeffa\0b\x1c\x1f \x7f\x85\xa0\xa0c\u200b\u2028\u3000 d\ufffd",
    "https://example.org/a_b?c=1&d=%20#e",
    "Hi  <|endoftext|> there.\n<|endoftext|><|fim_prefix|>12<|endofprompt|>34",
    "<|endoftext| <|ENDOFTEXT|> <<|endoftext|>>",
    "hedgehogs",
]


def _text_and_specials(random: Random) -> tuple[str, Specials]:
    names = ["<s>", "<|e|>", "[x]"]
    allowed = random.sample(names, random.randint(0, 3))
    sample = text(random, ["a", "x", "a ", " ", "\n", "<", *names, *allowed], 5)
    return sample, {name: 90 + names.index(name) for name in allowed}


def _cut(pattern: str, text: str) -> list[str]:
    return [part for part in regex.split(pattern, text) if part]


def _any_of(specials: Specials) -> str:
    return "|".join(map(regex.escape, specials))


@step(
    level="medium",
    example=(("a<|e|><|e|>b c", {"<|e|>": 9}), ["a", "<|e|>", "<|e|>", "b c"]),
    cases=[("", {}), ("ab", {}), ("a,|~<s>", {"<s>": 9})],
    generate=_text_and_specials,
    hint='`regex.split("(x|y)", text)` cuts at x or y, and keeps them. Pass each special token '
    "through `regex.escape`. An empty pattern would cut everywhere, so do not split at all when "
    "`specials` is empty.",
    mistakes={
        "With no special tokens, you cut everywhere, as an empty pattern does. Do you test "
        "for an empty dict first?": (lambda text, specials: _cut(f"({_any_of(specials)})", text)),
        "In a pattern, signs such as | and [ have a meaning. Do you build yours from the "
        "results of regex.escape?": (
            lambda text, specials: _cut(f"({'|'.join(specials) or '(?!)'})", text)
        ),
        "Keep the special tokens in the list too. If you use split, are there plain round "
        "brackets around the pattern?": (
            lambda text, specials: _cut(_any_of(specials) or "(?!)", text)
        ),
        "Leave out the empty strings.": (
            lambda text, specials: regex.split(f"({_any_of(specials) or '(?!)'})", text)
        ),
        "An empty text has no parts, even when there are no special tokens. Return [] for it.": (
            lambda text, specials: separate_specials(text, specials) if specials else [text]
        ),
        "You cut only at the first special token of the dict.": (
            lambda text, specials: separate_specials(text, dict(list(specials.items())[:1]))
        ),
    },
)
def separate_specials(text: str, specials: Specials) -> list[str]:
    """Find the special tokens

    Your pattern would cut `<|endoftext|>` into several pieces. So the special tokens must be found
    first. `specials` is a dict from each special token to its id. **It may be empty.** No special
    token overlaps another.

    Cut `text` into special tokens and the ordinary text between them, with no empty strings.
    `regex` has the same [`split` and `escape`](primer.ipynb#Regular-expressions) as `re`.
    """
    parts = [text]
    if specials:
        choices = []
        for special in specials:
            choices.append(regex.escape(special))
        parts = regex.split("(" + "|".join(choices) + ")", text)
    return [part for part in parts if part != ""]


def _altered(real: Vocabulary) -> Vocabulary:
    """Fewer tokens, with other ids. No merge reaches the last one, but tiktoken would use it."""
    return {token: id + 7 for token, id in real.items() if id < 5000} | {b"hedgehogs": 6000}


@cache
def _by_tiktoken() -> tuple[list[Encoded], int]:
    """Texts with their special tokens and their ids, and how many of them are translations."""
    articles = [next(filter(None, each.passages)) for each in corpora.translations().values()]
    real_texts = [corpora.prose()[:3000], corpora.code()[:3000], *articles]
    trials = [(each, allowed) for each in TRICKY for allowed in ({}, SPECIAL_TOKENS["cl100k_base"])]
    trials += [(each, {}) for each in real_texts]
    encode = load("cl100k_base").encode
    return [(each, allowed, encode(each, bool(allowed))) for each, allowed in trials], len(articles)


def _differs(message: str, text: str, expected: list[int], yours: Any) -> Outcome:
    facts = {"Text": shown(text), "Expected": shown(expected), "Yours": shown(yours)}
    return Outcome("not yet", f"{message} {first_difference(expected, yours)}".strip(), facts)


def _against_tiktoken(encode: Answer, by_tiktoken: tuple[list[Encoded], int]) -> Outcome:
    trials, translations = by_tiktoken
    entries = token_ids("cl100k_base")
    real = Large(gpt4_file().name, entries)
    altered = Large("a changed copy of GPT-4's vocabulary", _altered(entries))

    encode(TRICKY[0], real, {})
    if real.loops > 2:
        message = (
            "Your code is right on small vocabularies, but it loops over the whole vocabulary "
            "again and again. That is too slow for GPT-4's. Look tokens up with `in`."
        )
        return Outcome("not yet", message)
    for sample in TRICKY:
        expected, yours = encode_text(sample, altered), encode(sample, altered, {})
        if not same(expected, yours):
            message = (
                "Your ids are wrong for a changed copy of GPT-4's vocabulary. "
                "Use the vocabulary that is passed in, with your own steps and no other tokenizer."
            )
            return _differs(message, sample, expected, yours)

    count = 0
    for sample, allowed, expected in trials:
        yours = encode(sample, real, allowed)
        if not same(expected, yours):
            message = "With GPT-4's vocabulary, your ids differ from tiktoken's."
            return _differs(message, sample, expected, yours)
        count += len(expected)
    return Outcome(
        "passed",
        f"With GPT-4's real vocabulary, all {count:,} ids are the same as tiktoken's: on tricky "
        f"text, Shakespeare, code, and {translations} translations.",
    )


def _whole_case(random: Random) -> tuple[str, Vocabulary, Specials]:
    sample, specials = _text_and_specials(random)
    return sample, vocabulary_for(random, sample), specials


def _by_parts(
    text: str, known: Vocabulary, specials: Specials, ordinary: Answer, keep: bool = True
) -> list[int]:
    ids: list[int] = []
    for part in separate_specials(text, specials):
        ids += [specials[part]] * keep if part in specials else ordinary(part, known)
    return ids


@step(
    level="medium",
    example=(("aa<s>a", {b"a": 0, b"aa": 1}, {"<s>": 9}), [1, 9, 0]),
    cases=[
        ("a a", {b"a": 0, b" ": 1, b"a ": 2}, {}),
        ("<s>", {b"<": 1, b"s": 2, b">": 3}, {"<s>": 0}),
    ],
    generate=_whole_case,
    review=Review(_against_tiktoken, _by_tiktoken),
    seconds=10,
    hint="Loop over the result of `separate_specials`. A part that is in `specials` adds one id. "
    "Any other part goes to `encode_text`.",
    mistakes={
        "The special tokens are lost. Add the id of each one.": (
            lambda text, known, specials: _by_parts(text, known, specials, encode_text, keep=False)
        ),
        "Ordinary text must still be cut into pieces. Use encode_text, not encode_piece.": (
            lambda text, known, specials: _by_parts(text, known, specials, encode_piece)
        ),
        "Some of your items are lists. Use extend for the ids of ordinary text.": (
            lambda text, known, specials: _by_parts(
                text, known, specials, lambda part, known: [encode_text(part, known)]
            )
        ),
    },
)
def encode_like_gpt4(text: str, vocabulary: Vocabulary, specials: Specials) -> list[int]:
    """GPT-4's tokenizer

    This is the whole encoder. Return the ids of `text`. A special token that is in `specials` gets
    its own id. Everything else is ordinary text.

    After the small inputs, the check gives **your code** GPT-4's real vocabulary, and compares your
    ids with those of OpenAI's library, `tiktoken`. It also tries a changed vocabulary, so calling
    a library will not work. It takes a few seconds.
    """
    ids = []
    for part in separate_specials(text, specials):
        if part in specials:
            ids.append(specials[part])
        else:
            ids.extend(encode_text(part, vocabulary))
    return ids
