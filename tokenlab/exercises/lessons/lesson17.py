"""Lesson 17: better merges."""

import math
from collections.abc import Collection, Mapping
from itertools import pairwise
from random import Random

from tokenlab import corpora
from tokenlab.bpe.plain import Pair, Piece, best_pair, count_pairs, merge_pair
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import short_word
from tokenlab.patterns import split
from tokenlab.tokenizing.loading import load
from tokenlab.tokenizing.protocol import Tokenizer

Counts = Mapping[str, int]


def _before_and_after(random: Random) -> tuple[Counts, Counts]:
    languages = ["English", *random.sample(["Hindi", "Tamil", "Zulu"], random.randint(1, 3))]
    random.shuffle(languages)
    before, after = ({name: random.choice([10, 20, 30, 40]) for name in languages} for _ in "12")
    return before, after


def _premium_change(before: Counts, after: Counts, language: str) -> float:
    return after[language] / after["English"] - before[language] / before["English"]


@exercise(
    level="warm-up",
    example=(({"English": 10, "Zulu": 20}, {"English": 20, "Zulu": 25}), ["Zulu"]),
    cases=[
        ({"English": 1524, "Zulu": 3000}, {"English": 1526, "Zulu": 3001}),
        ({"English": 1, "Zulu": 4, "Hindi": 4}, {"English": 2, "Hindi": 5, "Zulu": 5}),
    ],
    generate=_before_and_after,
    hint='For each language, divide its count by that of `"English"` in the same dict. '
    "Then make two comparisons.",
    mistakes={
        "Those are all the languages whose premium fell. Keep only those whose count rose.": (
            lambda old, new: [name for name in old if _premium_change(old, new, name) < 0]
        ),
        "Those are all the languages whose count rose. Keep only those whose premium fell.": (
            lambda old, new: [name for name in old if new[name] > old[name]]
        ),
        "A language whose count stays the same does not pay more.": lambda old, new: [
            name for name in old if new[name] >= old[name] and _premium_change(old, new, name) < 0
        ],
        "The premium must fall. English's own premium is always 1.": lambda old, new: [
            name for name in old if new[name] > old[name] and _premium_change(old, new, name) <= 0
        ],
        "A premium is a ratio. Divide by English's count; do not subtract it.": lambda old, new: [
            name
            for name in old
            if new[name] > old[name] and new[name] - new["English"] < old[name] - old["English"]
        ],
        "You found none. Do you divide each count by the English one in the same dict? And do you "
        "keep a language whose premium fell while its count rose?": lambda old, new: [],
        "The languages are right. Keep them in the order of `before`.": (
            lambda old, new: sorted(false_winners(old, new))
        ),
    },
)
def false_winners(before: Counts, after: Counts) -> list[str]:
    """Who only seems to gain?

    `before` and `after` map the same languages, English among them, to their token counts under
    two tokenizers. Return a list of the languages whose premium over English fell, although their
    count rose. Keep the order of `before`. Then try it on our `balanced` and `parity`.
    """
    languages = []
    for language in before:
        old_premium = before[language] / before["English"]
        new_premium = after[language] / after["English"]
        if new_premium < old_premium and after[language] > before[language]:
            languages.append(language)
    return languages


# The next solution calls these four functions of the lesson.
def start_from(tokenizer: Tokenizer, text: str, pattern: str) -> list[Piece]:
    return [[token.bytes for token in tokenizer.tokenize(part)] for part in split(text, pattern)]


def apply_merges(pieces: list[Piece], merges: list[Pair]) -> list[Piece]:
    for pair in merges:
        pieces = [merge_pair(piece, pair) if pair[0] in piece else piece for piece in pieces]
    return pieces


def learn(pieces: list[Piece], merge_count: int) -> list[Pair]:
    merges = []
    for _ in range(merge_count):
        merges.append(best_pair(count_pairs(pieces)))
        pieces = apply_merges(pieces, merges[-1:])
    return merges


def flat(pieces: list[Piece]) -> Piece:
    return [token for piece in pieces for token in piece]


def _last_article(language: str) -> str:
    return corpora.translations()[language].passages[-1]


def _extended(training: str, test: str, merge_count: int, pattern: str = "GPT-4") -> int:
    gpt4 = load("GPT-4")
    merges = learn(start_from(gpt4, training, pattern), merge_count)
    return len(flat(apply_merges(start_from(gpt4, test, pattern), merges)))


def _beginning(language: str, length: int) -> str:
    return corpora.translations()[language].text[:length]


def _stays_above_the_floor(count: int) -> bool:
    test = _last_article("Hindi")
    gpt4, gpt4o = (len(load(name).encode(test)) for name in ("GPT-4", "GPT-4o"))
    return (gpt4, count, gpt4o, len(split(test, "GPT-4"))) == (257, 180, 70, 136)


@exercise(
    level="medium",
    evidence=Evidence(
        ("Hindi", 5000, 100),
        _stays_above_the_floor,
        "GPT-4 cannot match GPT-4o. With 100 merges from 5,000 characters, the last article falls "
        "from 257 tokens to 180. "
        "GPT-4o needs only 70. More merges would not be enough, because GPT-4's pattern cuts it "
        "into 136 pieces. An extension that keeps the old pattern also keeps the old floor.",
    ),
    example=(("Hindi", 200, 5), 250),
    cases=[("Tamil", 100, 3)],
    generate=lambda random: ("Hindi", random.randint(60, 200), random.randint(2, 6)),
    samples=4,
    hint="Follow the lesson's `after_more_merges`. Change the tokenizer, the pattern, the two "
    "texts and the number of merges.",
    mistakes={
        "Use GPT-4's own pattern here. `WORDS` is GPT-4o's.": lambda name, n, count: _extended(
            _beginning(name, n), _last_article(name), count, "o200k_base"
        ),
        "You counted the tokens of the training text. Count those of the last article.": (
            lambda name, n, count: _extended(_beginning(name, n), _beginning(name, n), count)
        ),
        "You learned the merges from the last article. Learn them from the beginning.": (
            lambda name, _, count: _extended(_last_article(name), _last_article(name), count)
        ),
        "That is GPT-4's count with no new merges. Do you learn some, and use the result of "
        "`apply_merges`?": (lambda name, *_: len(load("GPT-4").encode(_last_article(name)))),
        "That is the number of pieces. Count the tokens in them, with `flat`.": (
            lambda name, *_: len(split(_last_article(name), "GPT-4"))
        ),
    },
)
def gpt4_extended(language: str, length: int, merge_count: int) -> int:
    """Teach GPT-4 more Hindi

    Start from GPT-4's tokenizer, `load("GPT-4")`, with its own pattern, `"GPT-4"`.
    Take `corpora.translations()[language]`, and learn `merge_count` more merges from its
    `.text[:length]`. Return the number of tokens in its last article, `.passages[-1]`. You may call
    the lesson's functions.

    Guess first: with 100 more merges, can GPT-4 match GPT-4o on Hindi?
    """
    gpt4 = load("GPT-4")
    translation = corpora.translations()[language]
    merges = learn(start_from(gpt4, translation.text[:length], "GPT-4"), merge_count)
    pieces = start_from(gpt4, translation.passages[-1], "GPT-4")
    return len(flat(apply_merges(pieces, merges)))


Rules = Collection[tuple[str, str]]


def _word_and_merges(random: Random) -> tuple[str, Rules]:
    """Merges that make some cuts of the word, so that one cut can often be reached in two ways."""
    word = short_word(random, 5)
    merges = []
    for _ in range(2):
        tokens = list(word)
        for _ in range(random.randint(0, len(word) - 1)):
            place = random.randrange(len(tokens) - 1)
            merges.append((tokens[place], tokens[place + 1]))
            tokens[place : place + 2] = [tokens[place] + tokens[place + 1]]
    distinct = list(dict.fromkeys(merges))
    return word, random.sample(distinct, len(distinct))


def _one_merge_on(cut: list[str], merges: Rules) -> list[list[str]]:
    places = [place for place, pair in enumerate(pairwise(cut)) if pair in merges]
    return [[*cut[:place], cut[place] + cut[place + 1], *cut[place + 2 :]] for place in places]


def _paths(cut: list[str], merges: Rules) -> int:
    return 1 + sum(_paths(shorter, merges) for shorter in _one_merge_on(cut, merges))


def _spellings(word: str, merges: Rules) -> int:
    tokens = {*word, *(left + right for left, right in merges)}
    rests = [word[len(token) :] for token in tokens if word.startswith(token)]
    return sum(_spellings(rest, merges) for rest in rests) if word else 1


def _in_list_order(word: str, merges: Rules) -> int:
    cuts = [list(word)]
    for pair in merges:
        for cut in cuts:
            cuts += [each for each in _one_merge_on(cut, [pair]) if each not in cuts]
    return len(cuts)


@exercise(
    level="hard",
    example=(("abc", [("a", "b"), ("ab", "c")]), 3),
    cases=[
        ("abc", [("ab", "c"), ("a", "b")]),
        ("aaaaaaaa", [("a", "a"), ("aa", "aa")]),
        ("abcd", [("b", "c"), ("a", "bc"), ("ab", "cd"), ("c", "d")]),
    ],
    generate=_word_and_merges,
    hint="Keep a list of the cuts that you have found, starting with `[list(word)]`. For each cut "
    "in it, try every place where a merge applies. Add the result only if it is new.",
    mistakes={
        "You use the merges in the order of the list. Any merge may come at any step.": (
            _in_list_order
        ),
        "Count the single letters too: dropout may skip every merge.": (
            lambda word, merges: dropout_cuts(word, merges) - 1
        ),
        "Two orders of merging can give the same cut. Count that cut once.": (
            lambda word, merges: _paths(list(word), merges)
        ),
        "That counts only the cuts with one merge or none. Do you try the merges again on "
        "each new cut?": (lambda word, merges: 1 + len(_one_merge_on(list(word), merges))),
        "A token can be made only from its own two parts, so those must be made first.": _spellings,
    },
)
def dropout_cuts(word: str, merges: Rules) -> int:
    """How many cuts can dropout give?

    Start from the single letters of `word`. At each step, dropout can make any one of `merges` at
    any one place where its pair stands, or it can stop. Return how many different cuts it can give.
    The example has `a·b·c`, `ab·c` and `abc`.
    """
    cuts = [list(word)]
    for cut in cuts:  # this loop also reaches the cuts that we add
        for place, pair in enumerate(pairwise(cut)):
            if pair in merges:
                shorter = cut[:place] + [pair[0] + pair[1]] + cut[place + 2 :]
                if shorter not in cuts:
                    cuts.append(shorter)
    return len(cuts)


def _shares(counts: Mapping[int, int]) -> list[float]:
    return [count / sum(counts.values()) for count in counts.values()]


@exercise(
    level="medium",
    example=({97: 2, 101: 1, 111: 1}, 1.5),
    generate=lambda random: {
        byte: random.randint(1, 6) for byte in random.sample(b"aeiou ", random.randint(1, 4))
    },
    hint="Find the total of the counts first. Then, for each count, work out its share, and add "
    "`share * -math.log2(share)`.",
    mistakes={
        "A surprise is never negative. Is there exactly one minus sign before the logarithm "
        "of the share?": (lambda counts: -next_byte_entropy(counts)),
        "Bits need `math.log2`. `math.log` uses another base.": (
            lambda counts: next_byte_entropy(counts) * math.log(2)
        ),
        "Multiply each surprise by its share before you add it.": (
            lambda counts: -sum(map(math.log2, _shares(counts)))
        ),
        "That average treats all bytes alike. A frequent byte must count more: use its share.": (
            lambda counts: -sum(map(math.log2, _shares(counts))) / len(counts)
        ),
        "You used the keys, which are the bytes. The counts are `counts.values()`.": (
            lambda counts: next_byte_entropy({byte: byte for byte in counts})
        ),
    },
)
def next_byte_entropy(counts: Mapping[int, int]) -> float:
    """How hard is the next byte?

    Our `sureness` looks only at the best guess. **Entropy** looks at all of them: it is the average
    surprise, in bits. A byte with a share of 1/4 brings a surprise of `-math.log2(1/4)`, or 2 bits.
    Multiply each byte's surprise by its share, and add the results.

    `counts` maps each next byte to its count. Return the entropy. Then try it on
    `followers[b"Kin"]` and `followers[b"he "]`.
    """
    total = sum(counts.values())
    bits = 0.0
    for count in counts.values():
        share = count / total
        bits += share * -math.log2(share)
    return bits
