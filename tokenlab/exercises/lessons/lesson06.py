"""Lesson 06: the non-English penalty."""

from random import Random

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import ANY_SCRIPT, text
from tokenlab.tokenizing.loading import load


def _counts(random: Random) -> tuple[list[int], list[int]]:
    passages = random.choice([1, 2, 3, 4, 30])
    return random.choices(range(1, 30), k=passages), random.choices(range(1, 12), k=passages)


@exercise(
    level="warm-up",
    example=(([5, 10], [1, 9]), 1.5),
    generate=_counts,
    hint="Add up first, then divide once.",
    mistakes={
        "You averaged the ratios, so short passages count too much. Divide the totals.": (
            lambda counts, english: sum(a / b for a, b in zip(counts, english)) / len(counts)
        ),
        "You added up the ratios. Add up the counts, then divide once.": (
            lambda counts, english: sum(a / b for a, b in zip(counts, english))
        ),
        "A premium is a ratio. Divide, and do not subtract.": lambda a, b: sum(a) - sum(b),
        "You used only the first passage.": lambda counts, english: counts[0] / english[0],
        "You used only the last passage.": lambda counts, english: counts[-1] / english[-1],
    },
)
def premium(counts: list[int], english_counts: list[int]) -> float:
    """The premium

    You get the token counts of some passages, and of the same passages in English. Return the
    premium over all of them.
    """
    return sum(counts) / sum(english_counts)


_Measured = dict[str, tuple[float, int]]
_LANGUAGES = ["English", "Spanish", "Finnish", "Turkish", "Russian", "Polish", "Korean"]


def _measured(languages: list[str], name: str = "GPT-4", gap: str | None = None) -> _Measured:
    found = {}
    for language in languages:
        whole = corpora.translations()[language].text
        tokens = len(load(name).encode(whole))
        found[language] = (tokens / len(whole.split(gap)), tokens)
    return found


def _fertility_misleads(found: _Measured) -> bool:
    (zulu, zulu_tokens), (samoan, samoan_tokens) = found["Zulu"], found["Samoan"]
    words = round(samoan_tokens / samoan), round(zulu_tokens / zulu)
    more = samoan_tokens / zulu_tokens - 1
    return round(zulu / samoan) == 2 and 0.33 < more < 0.4 and words == (2198, 820)


def _by_passages(languages: list[str]) -> _Measured:
    found = {}
    for language in languages:
        translation = corpora.translations()[language]
        tokens = sum(len(load("GPT-4").encode(each)) for each in translation.passages)
        found[language] = (tokens / len(translation.text.split()), tokens)
    return found


@exercise(
    level="medium",
    example=(["English"], {"English": (1524 / 1361, 1524)}),
    cases=[["Thai"]],
    generate=lambda random: random.sample(_LANGUAGES, random.randint(1, 3)),
    samples=40,
    hint='For each language, the total is `len(load("GPT-4").encode(text))`. Divide it by '
    "the number of words. Store both: `result[language] = (fertility, tokens)`.",
    mistakes={
        "You counted each article alone, as the lesson's `count` does. That leaves out the line "
        "ends between them. Encode the whole `.text`.": _by_passages,
        'Those are the counts of GPT-4o. For GPT-4, use load("GPT-4").': (
            lambda languages: _measured(languages, "GPT-4o")
        ),
        "A line end separates words too. Use split() with no argument.": (
            lambda languages: _measured(languages, gap=" ")
        ),
        "That is words per token. Fertility is tokens divided by words.": lambda languages: {
            name: (1 / fertility, n) for name, (fertility, n) in _measured(languages).items()
        },
        "Put the fertility first, and the total second.": lambda languages: {
            name: pair[::-1] for name, pair in _measured(languages).items()
        },
        "Only the first language is there. Is your return inside the loop?": (
            lambda languages: _measured(languages[:1])
        ),
    },
    evidence=Evidence(
        ["Zulu", "Samoan"],
        _fertility_misleads,
        "Zulu has twice the fertility of Samoan, yet Samoan needs over a third more tokens. Samoan "
        "uses 2,198 words where Zulu uses 820. A word is not the same amount of meaning in every "
        "language, so fertility cannot tell you who pays more.",
    ),
)
def fertility_and_total(languages: list[str]) -> dict[str, tuple[float, int]]:
    """Does fertility show who pays more?

    Many papers compare languages by **fertility**: tokens divided by words. Guess first: if one
    language has twice the fertility of another, must its speakers pay more?

    Measure it with GPT-4's tokenizer. A language's text is `corpora.translations()[language].text`,
    and its words are `text.split()`. Return a dict that gives each language a tuple: its
    fertility, and its total number of tokens.
    """
    tokenizer = load("GPT-4")
    result = {}
    for language in languages:
        text = corpora.translations()[language].text
        tokens = len(tokenizer.encode(text))
        words = len(text.split())
        result[language] = (tokens / words, tokens)
    return result


def _two_texts(random: Random) -> tuple[str, int, str, int]:
    other, english = text(random, ANY_SCRIPT, 5, least=1), text(random, "abcdé", 5, least=1)
    return other, random.randint(1, len(other.encode())), english, random.randint(1, len(english))


@exercise(
    level="medium",
    example=(("вода", 2, "water", 1), (0.8, 2.0, 1.25)),
    cases=[("abcd", 2, "ab", 1), ("да", 1, "I do", 2)],
    generate=_two_texts,
    hint="Follow the lesson's table for вода. Work out the three measures for each text, then "
    "divide each by the English one. `len(text.encode())` counts the bytes.",
    mistakes={
        "You counted characters where bytes are needed. text.encode() gives the bytes.": (
            lambda text, n, english, m: causes("a" * len(text), n, "a" * len(english), m)
        ),
        "You took each English character as one byte. Count the bytes of `english` too.": (
            lambda text, n, english, m: causes(text, n, "a" * len(english), m)
        ),
        "The third factor is tokens per byte, not tokens.": (
            lambda text, n, english, m: (*causes(text, n, english, m)[:2], n / m)
        ),
        "The third factor is tokens per byte, not per character.": lambda text, n, english, m: (
            *causes(text, n, english, m)[:2],
            n / len(text) / (m / len(english)),
        ),
        "The third factor is upside down. It is tokens per byte.": lambda *case: (
            *causes(*case)[:2],
            1 / causes(*case)[2],
        ),
        "Those are the ratios of characters, bytes and tokens. Divide each by the one before.": (
            lambda text, n, english, m: (
                len(text) / len(english),
                len(text.encode()) / len(english.encode()),
                n / m,
            )
        ),
        "Divide the second and third factors by the same measures for English.": (
            lambda text, n, english, m: (len(text) / len(english), *causes(text, n, "a", 1)[1:])
        ),
    },
)
def causes(text: str, tokens: int, english: str, english_tokens: int) -> tuple[float, float, float]:
    """The three factors

    You get a text and its token count, then the same for English. Return a tuple of three ratios
    to English: characters, bytes per character, and tokens per byte. Their product is the premium.
    Why does that not prove that each is a cause?
    """
    character_ratio = len(text) / len(english)
    byte_ratio = len(text.encode()) / len(english.encode())
    token_ratio = tokens / english_tokens
    return character_ratio, byte_ratio / character_ratio, token_ratio / byte_ratio


def _sizes(random: Random) -> tuple[dict[str, int], float]:
    languages = random.sample(["en", "hi", "my", "sw"], random.randint(2, 4))
    return {name: random.randint(1, 99) for name in languages}, random.choice([0, 0.3, 0.5, 1])


@exercise(
    level="warm-up",
    example=(({"en": 9, "hi": 1}, 0.5), {"en": 0.75, "hi": 0.25}),
    cases=[({"en": 2_000_000_000, "my": 3}, 0.7), ({"en": 5}, 0.5)],
    generate=_sizes,
    hint="Take `size ** alpha` for each language, then divide each by the total of those.",
    mistakes={
        "alpha makes no difference to your shares. Raise each size to it: size ** alpha.": (
            lambda sizes, alpha: sampling_shares(sizes, 1)
        ),
        "The shares must add up to 1. Divide by the total after taking the powers.": (
            lambda sizes, alpha: {k: v**alpha for k, v in sampling_shares(sizes, 1).items()}
        ),
        "Divide by the total of the powers, not of the sizes.": (
            lambda sizes, alpha: {k: v**alpha / sum(sizes.values()) for k, v in sizes.items()}
        ),
        "Those are the powers. Divide each by their total.": (
            lambda sizes, alpha: {name: size**alpha for name, size in sizes.items()}
        ),
    },
)
def sampling_shares(sizes: dict[str, int], alpha: float) -> dict[str, float]:
    """Rebalance the training text

    Makers of multilingual tokenizers give small languages extra weight. They raise each language's
    amount of text to a power `alpha`, between 0 and 1, and take text in proportion to the results.
    With `alpha = 0.5`, the amounts 9 and 1 become 3 and 1.
    Return each language's share, as a dict. What does `alpha = 0` do?
    """
    total = 0.0
    for size in sizes.values():
        total += size**alpha
    shares = {}
    for language, size in sizes.items():
        shares[language] = size**alpha / total
    return shares
