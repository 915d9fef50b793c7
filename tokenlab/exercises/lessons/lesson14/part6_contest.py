"""Lesson 14, part 6: beat GPT-4 in one language, on articles that were held out."""

from functools import cache
from typing import Any

from tokenlab import corpora
from tokenlab.checking.definition import Answer, Flag, Outcome, Review
from tokenlab.checking.results import shown
from tokenlab.exercises.lessons.lesson14.part1_training import byte_tokens, learn_merges, step
from tokenlab.exercises.lessons.lesson14.part2_encoding import Vocabulary, build_vocabulary
from tokenlab.exercises.lessons.lesson14.part3_splitting import encode_text, split_like_gpt4
from tokenlab.tokenizing.loading import load

MERGES = 500
_ALPHABET = [bytes([number]) for number in range(256)]


def articles(held_out: bool = False) -> dict[str, str]:
    """By language: the Declaration's articles for training, or else every third one."""
    texts = corpora.ByLanguage()
    for language, translation in corpora.translations().items():
        numbered = enumerate(translation.passages, 1)
        texts[language] = "\n".join(a for n, a in numbered if a and (n % 3 == 0) == held_out)
    return texts


def train_on(texts: list[str], merge_count: int, trainer: Answer) -> Vocabulary:
    """The lesson's helper of the same name."""
    return build_vocabulary(_ALPHABET, trainer(list(map(byte_tokens, texts)), merge_count))


def _is_a_vocabulary(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and all(isinstance(token, bytes) and isinstance(id, int) for token, id in value.items())
        and len(set(value.values())) == len(value)
        and all(byte in value for byte in _ALPHABET)
    )


@cache
def _contests() -> dict[str, tuple[str, str, int]]:
    """By language: the training text, the test text, and GPT-4's count of the test."""
    training, contests = articles(), corpora.ByLanguage()
    for language, test in articles(held_out=True).items():
        contests[language] = training[language], test, len(load("GPT-4").encode(test))
    return contests


def _against_gpt4(answer: Answer, contests: dict[str, tuple[str, str, int]]) -> Outcome:
    result = answer(corpora.ByLanguage({name: texts[0] for name, texts in contests.items()}))
    if not (isinstance(result, tuple | list) and len(result) == 2 and isinstance(result[0], str)):
        message = "Return two things: the name of the language, and then the vocabulary."
        return Outcome("not yet", message, {"Yours": shown(result)})
    language, vocabulary = result
    try:
        training, test, theirs = contests[language]
    except KeyError as error:
        return Outcome("not yet", error.args[0], kind="The language is unknown.")
    if not _is_a_vocabulary(vocabulary):
        message = "Return a vocabulary: a dict from token to id, with all 256 bytes in it."
        return Outcome("not yet", message, {"Yours": shown(vocabulary)})
    learned = [token for token in vocabulary if len(token) > 1]
    if len(learned) > MERGES:
        message = f"You have {len(learned):,} merges, and the limit is {MERGES}."
        return Outcome("not yet", message, kind="There are too many merges.")
    if strays := [token for token in learned if token not in training.encode()]:
        message = "Some of your tokens are not in `texts[language]`. Train on that text alone."
        flag = Flag.HELD_OUT if all(token in test.encode() for token in strays) else None
        return Outcome("not yet", message, {"Language": language, "Tokens": shown(strays)}, flag)

    yours = len(encode_text(test, vocabulary))
    facts = {
        "Language": language,
        "Yours": f"{yours:,} tokens, with {len(learned)} merges",
        "GPT-4": f"{theirs:,} tokens",
    }
    if yours < theirs:
        return Outcome("passed", "You beat GPT-4, on articles that your trainer never saw.", facts)
    if len(learned) < MERGES:
        message = (
            f"You have only {len(learned)} of the {MERGES} merges. Do you ask for all of them? And "
            "do you train on a list of pieces, and not on one string?"
        )
        return Outcome("not yet", message, facts, kind="There are too few merges.")
    message = (
        "You have not beaten GPT-4 yet. Do you train on pieces? If so, your code may be right: "
        "GPT-4 is too strong in some languages. Choose another."
    )
    return Outcome("not yet", message, facts)


@step(
    level="warm-up",
    review=Review(_against_gpt4, _contests),
    seconds=40,
    forbidden_module="tokenlab.bpe.tokenizer",
    hint="Cut `texts[language]` into pieces with `split_like_gpt4`. The helper from part 2 does "
    "the rest: `train_on(pieces, 500, learn_merges)`.",
)
def beat_gpt4(texts: dict[str, str]) -> tuple[str, Vocabulary]:
    """Beat GPT-4

    `texts` is a dict from each language to its training text. Choose a language, and learn at most
    500 merges from its pieces. Return `language, vocabulary`.

    You pass if the held-out articles take fewer tokens with your vocabulary than with GPT-4's.
    Training takes a few seconds.
    """
    language = "Ukrainian"
    pieces = split_like_gpt4(texts[language])
    return language, train_on(pieces, 500, learn_merges)
