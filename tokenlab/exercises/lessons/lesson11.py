"""Lesson 11: WordPiece and Unigram."""

from collections.abc import Callable, Collection
from itertools import product
from random import Random

from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, short_word
from tokenlab.tokenizing.loading import load

Pair = tuple[str, str]


ANIMALS = [
    "badger", "beaver", "camel", "cheetah", "dolphin", "donkey", "falcon", "giraffe", "gorilla",
    "hamster", "hedgehog", "kangaroo", "leopard", "lizard", "lobster", "otter", "panda", "parrot",
    "penguin", "pigeon", "raccoon", "squirrel", "turtle", "weasel", "zebra",
]  # fmt: skip
NOUNS = [
    "cat", "river", "table", "garden", "banana", "kitchen", "umbrella", "telescope", "dinosaur",
    "tokenizer", "lighthouse", "pancake", "python", "calendar", "squirrel", "giraffe", "trumpet",
    "teapot", "sunset", "mushroom", "violin", "sandal", "carrot", "pillow", "lantern", "sausage",
]  # fmt: skip


def _plurals(nouns: list[str], form: str, counts: Callable[[list[bytes]], bool]) -> dict[str, int]:
    """For each tokenizer, how many of the nouns, written in `form`, have tokens that count."""
    return {
        name: sum(
            counts([token.bytes for token in load(name).tokenize(form.format(noun))])
            for noun in nouns
        )
        for name in ("gpt2", "bert", "t5")
    }


def _ends_in_s(tokens: list[bytes]) -> bool:
    return tokens[-1] in (b"s", b"##s")


@exercise(
    level="medium",
    example=(["cat"], {"gpt2": 0, "bert": 0, "t5": 0}),
    cases=[["frog"], ["bed"]],  # GPT-2 cuts these only when they have no space
    generate=lambda random: picks(random, NOUNS, 4, least=1),
    samples=40,
    hint='`load(name).tokenize(" cats")` gives a list of tokens. The last is at `[-1]`, and its '
    '`.bytes` may be `b"s"`. Remember how BERT marks a token that continues a word.',
    mistakes={
        "BERT's count is always 0. It writes an s that continues a word as ##s.": (
            lambda nouns: _plurals(nouns, " {}s", lambda tokens: tokens[-1] == b"s")
        ),
        "Every count is 0. Did you add the s? Do you compare .bytes with bytes, such as b's'?": (
            lambda nouns: _plurals(nouns, " {}s", lambda tokens: False)
        ),
        "You counted every plural, but the last token must be the s alone. Do you use endswith, "
        "or an `or` with no comparison after it?": (
            lambda nouns: _plurals(nouns, " {}s", lambda tokens: True)
        ),
        "Put a space before each word, as in a sentence. GPT-2 cuts it differently without one.": (
            lambda nouns: _plurals(nouns, "{}s", _ends_in_s)
        ),
        "You counted every plural that is cut. Count it only if the last token is the s alone.": (
            lambda nouns: _plurals(nouns, " {}s", lambda tokens: len(tokens) > 1)
        ),
    },
    evidence=Evidence(
        ANIMALS,
        lambda counts: (
            counts == {"gpt2": 1, "bert": 15, "t5": 20}
            and len(ANIMALS) == 25
            and _plurals(ANIMALS, " {}s", lambda tokens: len(tokens) > 1)["gpt2"] == 23
            and [load("gpt2").decode([id]) for id in load("gpt2").encode(" donkeys")]
            == [" don", "keys"]
        ),
        "Of 25 animals, T5 gives the plural s its own token for 20, BERT for 15, and GPT-2 for "
        "only 1. GPT-2 does cut 23 of them, but mostly elsewhere, as in don + keys. The three also "
        "differ in training text and size, so this does not prove that the method is the cause.",
    ),
)
def plural_cuts(nouns: list[str]) -> dict[str, int]:
    """Who finds the plural?

    You would cut "donkeys" into "donkey" and "s". Guess first: which of GPT-2, BERT and T5 most
    often gives the `s` a token of its own?

    Write each noun with a space before it and an `s` after it. For each tokenizer, count the
    plurals whose last token is that `s` alone. The keys are the library's names for the three,
    which `load` also takes. When you pass, `check` tries 25 animals.
    """
    counts = {}
    for name in ["gpt2", "bert", "t5"]:
        counts[name] = 0
        for noun in nouns:
            tokens = load(name).tokenize(" " + noun + "s")
            if tokens[-1].bytes in [b"s", b"##s"]:
                counts[name] += 1
    return counts


def _parts(word: str) -> list[str]:
    ends = range(len(word) + 1)
    return sorted({word[start:end] for start in ends for end in ends if 0 < end - start <= 4})


def _word_and_vocabulary(random: Random) -> tuple[str, list[str]]:
    word = short_word(random, 6)
    tokens = [mark + part for mark in ("", "##") for part in _parts(word)]
    return word, random.sample(tokens, min(len(tokens), random.randint(2, 12)))


def _greedy(word: str, known: Collection[str], mark: str, choose: Callable[..., str]) -> list[str]:
    pieces: list[str] = []
    while word:
        options = [mark * bool(pieces) + word[:end] for end in range(1, len(word) + 1)]
        if not (options := [option for option in options if option in known]):
            return [*pieces, "[UNK]"]
        pieces.append(choose(options, key=len))
        word = word[len(pieces[-1].removeprefix("##")) :]
    return pieces


def _or_unknown(pieces: list[str]) -> list[str]:
    return ["[UNK]"] if "[UNK]" in pieces else pieces


@exercise(
    level="medium",
    example=(("cats", ["cat", "##s"]), ["cat", "##s"]),
    cases=[
        ("internationalisations", ["inter", "internationalisation", "##s"]),
        ("fintechify", ["fin", "##tech", "##ify"]),
        ("abc", ["a", "ab", "##bc"]),
    ],
    generate=_word_and_vocabulary,
    hint="Try `word[:end]` for `end` from the length down to 1. Put `##` in front unless this is "
    "the first token. Cut off what matched, and go on.",
    mistakes={
        "After the first token, look for tokens that start with ##.": (
            lambda word, known: _or_unknown(_greedy(word, known, "", max))
        ),
        "You took the shortest token that fits. Take the longest.": (
            lambda word, known: _or_unknown(_greedy(word, known, "##", min))
        ),
        "If no token fits at some place, the whole word becomes one [UNK].": (
            lambda word, known: _greedy(word, known, "##", max)
        ),
        'If no token fits, return ["[UNK]"], not the tokens so far.': lambda word, known: [
            piece for piece in _greedy(word, known, "##", max) if piece != "[UNK]"
        ],
        "Keep the ## on the tokens that you return.": (
            lambda word, known: [piece.removeprefix("##") for piece in longest_match(word, known)]
        ),
    },
)
def longest_match(word: str, vocabulary: list[str]) -> list[str]:
    """Longest match

    Cut `word` as WordPiece does. If you reach a place where no token fits, return `["[UNK]"]`.
    """
    tokens = []
    mark = ""
    while word:
        end = len(word)
        while mark + word[:end] not in vocabulary:
            end -= 1
            if end == 0:
                return ["[UNK]"]
        tokens.append(mark + word[:end])
        word = word[end:]
        mark = "##"
    return tokens


def _counts(random: Random) -> tuple[dict[Pair, int], dict[str, int]]:
    """Each count is a different prime, so that no two scores tie."""
    pieces = dict(zip("abc", random.sample([17, 19, 29, 47, 97], 3)))
    pairs = random.sample(list(product("abc", "abc")), random.randint(2, 4))
    return dict(zip(pairs, random.sample([2, 3, 5, 7, 11, 13], 4))), pieces


def _best_by(score: Callable[[int, int, int], float]) -> Callable[..., Pair]:
    return lambda pairs, pieces: max(
        pairs, key=lambda pair: score(pairs[pair], pieces[pair[0]], pieces[pair[1]])
    )


@exercise(
    level="warm-up",
    example=(({("t", "h"): 20, ("q", "u"): 4}, {"t": 100, "h": 50, "q": 4, "u": 20}), ("q", "u")),
    cases=[
        ({("th", "e"): 900, ("in", "g"): 800}, {"th": 10**6, "e": 10**7, "in": 10**6, "g": 10**6})
    ],
    generate=_counts,
    hint="Loop over the pairs. Work out the score of each, and remember the best so far.",
    mistakes={
        "That is BPE's choice. Divide by left count × right count.": _best_by(lambda n, a, b: n),
        "Divide by the product of the two counts, not their sum.": (
            _best_by(lambda n, a, b: n / (a + b))
        ),
        "Python reads n / a * b as (n / a) * b. Put brackets around the product.": (
            _best_by(lambda n, a, b: n / a * b)
        ),
        "That is the pair with the lowest score.": _best_by(lambda n, a, b: a * b / n),
        "Divide by the right token's count too.": _best_by(lambda n, a, b: n / a),
        "You always return the last pair. Do you update the best score?": (
            lambda pairs, pieces: list(pairs)[-1]
        ),
        "You always return the first pair.": lambda pairs, pieces: next(iter(pairs)),
    },
)
def wordpiece_choice(pairs: dict[Pair, int], tokens: dict[str, int]) -> Pair:
    """The tutorials' choice

    `pairs` maps pairs to their counts, and `tokens` maps single tokens to theirs. Return the pair
    with the highest lift. The total is the same for every pair, so leave it out.
    """
    best_score = 0.0
    for left, right in pairs:
        score = pairs[left, right] / (tokens[left] * tokens[right])
        if score > best_score:
            best_pair = (left, right)
            best_score = score
    return best_pair


def _splits(word: str, costs: dict[str, int]) -> list[list[str]]:
    firsts = [piece for piece in costs if word.startswith(piece)]
    return [[p, *rest] for p in firsts for rest in _splits(word[len(p) :], costs)] if word else [[]]


def _word_and_costs(random: Random) -> tuple[str, dict[str, int]]:
    """Tries again until one split is cheaper than all others."""
    while True:
        word = short_word(random, 6)
        parts = random.sample(_parts(word), random.randint(1, len(_parts(word))))
        costs = {part: random.randint(1, 9) for part in parts}
        totals = sorted(sum(map(costs.__getitem__, split)) for split in _splits(word, costs))
        if totals and totals.count(totals[0]) == 1:
            return word, costs


@exercise(
    level="hard",
    example=(("ab", {"a": 3, "b": 3, "ab": 4}), ["ab"]),
    cases=[
        ("ab", {"a": 4e9, "b": 5e9, "ab": 9.5e9}),
        ("ab", {"a": 1.4, "b": 1.4, "ab": 2.7}),
        ("hedgehogs", {"hedge": 9, "hog": 8, "s": 3, "hedgehog": 16, "hogs": 12}),
        ("ab", {"ab": 4}),
        ("international", {"inter": 5, "national": 5, "international": 9}),
        ("abc", {"a": 2, "ab": 3, "bc": 2, "c": 5}),
    ],
    generate=_word_and_costs,
    hint="For each place, store the cheapest cost so far and the tokens that gave it. Some places "
    "cannot be reached at all, so leave them out of your dict.",
    mistakes={
        "That is longest match. A shorter first token can lead to a cheaper whole.": (
            lambda word, costs: _greedy(word, costs, "", max)
        ),
        "You took the longest token at each place. Compare the total costs of whole splits.": (
            lambda word, costs: _greedy(word, [*costs, *word], "", max)
        ),
        "The fewest tokens are not always the cheapest.": (
            lambda word, costs: min(_splits(word, costs), key=len)
        ),
        "That is the cheapest cost. Return the tokens that give it.": (
            lambda word, costs: sum(costs[piece] for piece in cheapest_split(word, costs))
        ),
    },
)
def cheapest_split(word: str, costs: dict[str, int]) -> list[str]:
    """Viterbi, with the path

    The lesson's `viterbi` gave the lowest *costs*, and we read the split by hand. Now return the
    cheapest *split*. Try it without looking back. `costs` maps each token to its cost. Some split
    always exists, and one is cheaper than all the others.
    """
    cost_to = {0: 0}
    tokens_to: dict[int, list[str]] = {0: []}
    for end in range(len(word) + 1):
        for start in range(end):
            token = word[start:end]
            if start in cost_to and token in costs:
                cost = cost_to[start] + costs[token]
                if end not in cost_to or cost < cost_to[end]:
                    cost_to[end] = cost
                    tokens_to[end] = tokens_to[start] + [token]
    return tokens_to[len(word)]


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "wordpiece_choice": {
        "if score >= best_score:": "no two scores tie",
        "best_score = -1.0": "every score is above 0",
    },
    "longest_match": {"if end == -1:": "no token is empty"},
    "cheapest_split": {
        "for end in list(range(len(word) + 1))[1:]:": "nothing ends at place 0",
        "cost_to = {0: 1}": "every split costs 1 more",
        "cost_to = {0: -1}": "every split costs 1 less",
        "for end in range(len(word) + 2):": "the extra place is never read",
        "if end not in cost_to or cost <= cost_to[end]:": "the cheapest split has no tie",
    },
}
