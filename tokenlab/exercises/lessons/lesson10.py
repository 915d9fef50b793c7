"""Lesson 10: vocabulary size."""

from collections import Counter
from collections.abc import Callable, Collection
from random import Random

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.data.openai_vocabularies import token_ids
from tokenlab.exercises.inputs import picks
from tokenlab.patterns import PATTERNS
from tokenlab.tokenizing.loading import load


@exercise(
    level="warm-up",
    example=((1000, 500, True), 1.0),
    generate=lambda random: (
        random.choice([256, 1000, 32768, 50257]),
        random.choice([64, 500, 768]),
        random.random() < 0.5,
    ),
    hint="Multiply the rows, the columns, the bytes and the number of tables. "
    "Then divide by `1_000_000`.",
    mistakes={
        "Your result is half of the right one. Do you count two bytes for each number, and two "
        "tables for a model that is not tied?": lambda *case: table_megabytes(*case) / 2,
        "A model that is not tied has two tables.": lambda v, w, tied: table_megabytes(v, w, True),
        "A tied model has one table.": lambda v, w, tied: table_megabytes(v, w, False),
        "The tied model is the one with a single table.": (
            lambda size, width, tied: table_megabytes(size, width, not tied)
        ),
        "Here a megabyte is a million bytes, not 1024 × 1024.": (
            lambda *case: table_megabytes(*case) * 1e6 / 2**20
        ),
    },
)
def table_megabytes(vocab_size: int, width: int, tied: bool) -> float:
    """The size of the tables

    Return the megabytes (millions of bytes) that a model's token tables take, at two bytes for
    each parameter. A model needs a table of `vocab_size` × `width` to read tokens, and another to
    score them. A `tied` model uses one table for both jobs.
    """
    one_table = vocab_size * width * 2 / 1_000_000
    if tied:
        return one_table
    return 2 * one_table


def _hindi_in_a_smaller_vocabulary(counts: tuple[int, int]) -> bool:
    """The control: take the later tokens out of the vocabulary, and encode again."""
    import tiktoken

    early = {token: id for token, id in token_ids("o200k_base").items() if id < 100_000}
    smaller = tiktoken.Encoding(
        "smaller", pat_str=PATTERNS["o200k_base"], mergeable_ranks=early, special_tokens={}
    )
    hindi = corpora.translations()["Hindi"].text
    lengths = len(smaller.encode(hindi)), len(load("GPT-4").encode(hindi))
    return counts == (2152, 244) and lengths == (2672, 8329)


def _either_side(ids: Collection[int], size: int) -> tuple[int, int]:
    return sum(id < size for id in ids), sum(id >= size for id in ids)


def _declaration_ids(language: str, name: str = "GPT-4o") -> list[int]:
    return load(name).encode(corpora.translations()[language].text)


@exercise(
    level="medium",
    evidence=Evidence(
        ("Hindi", 100_000),
        _hindi_in_a_smaller_vocabulary,
        "Only 244 of the 2,396 tokens, about 10%, come from the second half of the vocabulary. "
        "If we remove that half and encode again, Hindi takes 2,672 tokens, while GPT-4 needs "
        "8,329 at about the same size. So most of the gain comes from which tokens the "
        "vocabulary holds (and the pieces that allow them), not from how many.",
    ),
    example=(("English", 1000), (703, 821)),
    cases=[("English", 290), ("English", 291), ("Spanish", 0)],  # 290 is the id of " the"
    generate=lambda random: (
        random.choice(["English", "Spanish", "Russian"]),
        random.choice([256, 1000, 5000, 20_000, 50_000]),
    ),
    samples=40,
    hint='Encode the text with `load("GPT-4o")`. Loop over the ids, and keep two counts.',
    mistakes={
        "Put the count of early tokens first.": lambda *case: early_and_late_tokens(*case)[::-1],
        "Ids start at 0, so a token whose id equals `size` is already late.": (
            lambda language, size: early_and_late_tokens(language, size + 1)
        ),
        "You counted each different token once. Count it every time that it occurs.": (
            lambda language, size: _either_side(set(_declaration_ids(language)), size)
        ),
        "Those are the counts of GPT-4. Use GPT-4o.": (
            lambda language, size: _either_side(_declaration_ids(language, "GPT-4"), size)
        ),
        "You encoded the name of the language. Encode its Declaration.": (
            lambda language, size: _either_side(load("GPT-4o").encode(language), size)
        ),
    },
)
def early_and_late_tokens(language: str, size: int) -> tuple[int, int]:
    """Was it the size?

    For Hindi, GPT-4o needs less than a third of the tokens that GPT-4 needs. Its vocabulary is also
    twice as large: 200,000 against 100,000. Is the size the reason? Ids follow the order of the
    merges. So if training had stopped at `size` tokens, only the ids below `size` would exist. Call
    those *early*, and the others *late*.

    `corpora.translations()[language].text` is the Declaration of Human Rights. Encode it with
    GPT-4o. Return how many of its tokens are early, and how many are late. Guess first: with `size`
    at 100,000, what share of the Hindi text's tokens is late?
    """
    text = corpora.translations()[language].text
    early = 0
    late = 0
    for id in load("GPT-4o").encode(text):
        if id < size:
            early += 1
        else:
            late += 1
    return early, late


def _ids(random: Random) -> tuple[list[int], int, int]:
    size = random.randint(1, 6)
    return picks(random, range(size), 9), size, random.randint(1, 3)


@exercise(
    level="warm-up",
    example=(([0, 0, 1], 4, 2), 0.75),
    cases=[([50_000, 7, 7, 7, 7, 7], 50_257, 5)],
    generate=_ids,
    hint="Loop over the vocabulary, not over the text. "
    "A `Counter` gives 0 for what it has not seen.",
    mistakes={
        "Tokens that never occur are also rare. Count them too.": (
            lambda ids, size, least: sum(ids.count(id) < least for id in set(ids)) / size
        ),
        "You looked only at the tokens that occur. Use the whole vocabulary.": (
            lambda ids, size, least: sum(ids.count(id) < least for id in set(ids)) / len(set(ids))
        ),
        "A token seen exactly `least` times is not rare.": (
            lambda ids, size, least: rare_share(ids, size, least + 1)
        ),
        "Divide by the size of the vocabulary, not of the text.": (
            lambda ids, size, least: rare_share(ids, size, least) * size / len(ids)
        ),
        "That is a count. Divide it by the size of the vocabulary.": (
            lambda ids, size, least: rare_share(ids, size, least) * size
        ),
    },
)
def rare_share(ids: list[int], vocab_size: int, least: int) -> float:
    """The rare share

    `ids` is an encoded text. Return the share of the whole vocabulary, ids 0 to `vocab_size - 1`,
    that occurs in it fewer than `least` times.
    """
    uses = Counter(ids)
    rare = 0
    for id in range(vocab_size):
        if uses[id] < least:
            rare += 1
    return rare / vocab_size


def _sweep(random: Random) -> tuple[dict[int, int], int, int]:
    """Two sizes whose totals are close, so that a small error in the formula changes the winner."""
    small, large, largest = sorted(random.sample([256, 1024, 4096, 16384, 65536], 3))
    width, layers = random.choice([8, 64, 256, 768]), random.choice([1, 2, 12])
    fixed = 12 * layers * width
    even = 10_000 * (fixed + small) // (fixed + large)
    tokens = {small: 10_000, large: even + random.choice([-1, 1, 2, 50, -20]), largest: even - 21}
    return dict(random.sample(list(tokens.items()), 3)), width, layers


def _least(work: Callable[[int, int, int], int]) -> Callable[[dict[int, int], int, int], int]:
    return lambda tokens, *shape: min(tokens, key=lambda size: tokens[size] * work(size, *shape))


@exercise(
    level="medium",
    example=(({256: 1000, 4096: 330, 32768: 260}, 64, 2), 256),
    cases=[
        ({1024: 9 * 10**12, 65536: 5 * 10**12, 4096: 7 * 10**12}, 12_288, 96),
        ({256: 1000, 512: 300, 1024: 310}, 64, 2),  # the winner is neither smallest nor largest
    ],
    generate=_sweep,
    hint="Loop over the sizes. Work out the total for each, and remember the best so far. "
    "Or use `min` with a [key](primer.ipynb#Sorting-with-a-key).",
    mistakes={
        "You always choose the size with the fewest tokens. Do you compare total work, and does "
        "one token's work grow with the size?": (_least(lambda size, width, layers: 1)),
        "You always choose the smallest size. Do you compare sizes, or the work for one token, "
        "and not the total work?": (lambda tokens, *_: min(tokens)),
        "Multiply 24 × width² by the number of layers. The scores are worked out only once.": (
            _least(lambda size, width, layers: 24 * width**2 + 2 * size * width)
        ),
        "Return the size, not its total work.": lambda tokens, width, layers: min(
            n * (24 * layers * width**2 + 2 * size * width) for size, n in tokens.items()
        ),
    },
)
def cheapest_size(tokens: dict[int, int], width: int, layers: int) -> int:
    """Choose a size

    `tokens` maps each vocabulary size to the length of a text under it. One token costs
    24 × width² FLOPs in each layer, plus 2 × size × width for the scores. Return the size with the
    least total work. Then try it on our `length`, with 12 layers and a few widths. How wide must a
    model be to prefer 32,768?
    """

    def total_work(size: int) -> int:
        for_one_token = layers * 24 * width**2 + 2 * size * width
        return tokens[size] * for_one_token

    return min(tokens, key=total_work)


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "table_megabytes": {
        "one_table = vocab_size * width * 2 / 1000001": "within the tolerance for floats",
        "one_table = vocab_size * width * 2 / 999999": "within the tolerance for floats",
    }
}
