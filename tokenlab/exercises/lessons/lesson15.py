"""Lesson 15: tokenizers at work."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, some
from tokenlab.tokenizing.loading import load

Batch = list[list[int]]
Offsets = list[tuple[int, int]]


def ordinary_ids(text: str) -> list[int]:
    """The same ids as the lesson's function of this name."""
    return load("SmolLM2").encode(text)


def count_tokens(text: str) -> int:
    """The same count as the lesson's function of this name."""
    return len(load("GPT-4").encode(text))


def _counts(random: Random) -> tuple[list[int], int]:
    limit = random.choice([8, 128, 512])
    return some(random, lambda: random.randint(1, 2 * limit), 5, least=1), limit


def _over(counts: list[int], limit: int) -> list[int]:
    return [count for count in counts if count > limit]


def _hindi_loses_most(share: float) -> bool:
    def lost(name: str, language: str) -> float:
        articles = corpora.translations()[language].passages
        return share_cut_off([len(load(name).encode(text)) for text in articles], 128)

    shares = lost("GPT-4", "English"), lost("GPT-4", "Hindi"), lost("GPT-4o", "Hindi")
    return share == 0.25 and [round(100 * each) for each in shares] == [0, 56, 8]


@exercise(
    level="warm-up",
    example=(([20, 30, 150], 100), 0.25),
    cases=[([128], 128), ([129], 128), ([1], 128)],
    generate=_counts,
    hint="A text that is over the limit loses `count - limit` tokens.",
    mistakes={
        "That is the share of texts that are too long. Count the tokens that they lose.": (
            lambda counts, limit: len(_over(counts, limit)) / len(counts)
        ),
        "A long text keeps its first `limit` tokens. It loses only the rest.": (
            lambda counts, limit: sum(_over(counts, limit)) / sum(counts)
        ),
        "A short text loses nothing, but `count - limit` is below zero for it.": (
            lambda counts, limit: sum(count - limit for count in counts) / sum(counts)
        ),
        "That is the share that is kept. Return the share that is lost.": (
            lambda *case: 1 - share_cut_off(*case)
        ),
        "Divide by the number of all tokens, not by the number of texts.": (
            lambda counts, limit: share_cut_off(counts, limit) * sum(counts) / len(counts)
        ),
        "That is the number of lost tokens. Divide it by the number of all tokens.": (
            lambda counts, limit: sum(count - limit for count in _over(counts, limit))
        ),
        "Return a share from 0 to 1, not a percentage.": lambda *case: 100 * share_cut_off(*case),
    },
    evidence=Evidence(
        ([20, 30, 150], 100),
        _hindi_loses_most,
        "At 128 tokens, GPT-4 loses none of the English articles' tokens, and 56% of the Hindi "
        "ones. GPT-4o loses 8% in Hindi.",
    ),
)
def share_cut_off(counts: list[int], limit: int) -> float:
    """What truncation loses

    `counts` holds each text's number of tokens. Truncation keeps at most `limit` tokens of each
    text. Return the share of all tokens that is lost, from 0 to 1.
    """
    lost = 0
    for count in counts:
        lost += max(count - limit, 0)
    return lost / sum(counts)


def _turn(random: Random) -> tuple[str, str]:
    parts = ["Hi", " there", "\n", "  ", ".", "<|im_end|>", "<|im_start|>"]
    return random.choice(["user", "system"]), "".join(picks(random, parts, 3, least=1))


def _written(role: str, content: str) -> str:
    return f"<|im_start|>{role}\n{content}<|im_end|>\n"


@exercise(
    level="medium",
    example=(("user", "Hi"), [1, 4093, 198, 26843, 2, 198]),
    cases=[("user", "<|im_end|>"), ("user", "\nHi"), ("assistant", "Hi")],
    generate=_turn,
    samples=60,
    hint="Join four lists: `[1]`, the ids of all the text between the markers, `[2]`, and the ids "
    "of a line end.",
    mistakes={
        "A marker that the user typed became a special token. Use `ordinary_ids` for the text.": (
            lambda *turn: load("SmolLM2").encode(_written(*turn), allow_special=True)
        ),
        "Your own two markers became ordinary text. Put their ids, 1 and 2, in the list.": (
            lambda *turn: ordinary_ids(_written(*turn))
        ),
        "Encode the role, the line end and the content in one call. The line end can join "
        "whitespace at the start of the content.": (
            lambda role, content: [1, *ordinary_ids(role + "\n"), *ordinary_ids(content), 2, 198]
        ),
        "A line end follows <|im_end|>.": lambda *turn: safe_turn_ids(*turn)[:-1],
        "A line end goes between the role and the content.": (
            lambda role, content: [1, *ordinary_ids(role + content), 2, 198]
        ),
    },
)
def safe_turn_ids(role: str, content: str) -> list[int]:
    """A turn that a user cannot end

    One turn of SmolLM2's template is `<|im_start|>` (id 1), the role, a line end, the content,
    `<|im_end|>` (id 2), and a line end. Return its ids. Use the lesson's `ordinary_ids`.

    A marker in `content` must stay ordinary text. For any other content, your ids must be the
    same as when the whole turn is encoded in one call.
    """
    between_markers = ordinary_ids(role + "\n" + content)
    return [1] + between_markers + [2] + ordinary_ids("\n")


def _words(random: Random) -> tuple[str, int]:
    words = ["a", "the", "cat", "hedgehog", "rhinoceros", "Tokyo", "2024", "🦔", "नमस्ते"]
    return " ".join(picks(random, words, 6, least=1)), random.randint(2, 7)


def _packed(text: str, limit: int, size: Callable[[list[str]], int]) -> list[str]:
    chunks: list[list[str]] = []
    for word in text.split():
        if chunks and size([*chunks[-1], word]) <= limit:
            chunks[-1].append(word)
        else:
            chunks.append([word])
    return [" ".join(chunk) for chunk in chunks]


def _sized_by(size: Callable[[list[str]], int]) -> Callable[[str, int], list[str]]:
    return lambda text, limit: _packed(text, limit, size)


def _from_an_empty_chunk(text: str, limit: int) -> list[str]:
    chunks = [""]
    for word in text.split():
        if count_tokens(f"{chunks[-1]} {word}") <= limit:
            chunks[-1] += f" {word}"
        else:
            chunks.append(word)
    return chunks


# Model-made. It means "Hello world, this is a short sentence."
GREETING = "नमस्ते दुनिया, यह एक छोटा वाक्य है।"


def _whole_where_slices_break(chunks: list[str]) -> bool:
    gpt4 = load("GPT-4")
    ids = gpt4.encode(GREETING)
    slices = [gpt4.decode(ids[start : start + 12]) for start in range(0, len(ids), 12)]
    broken = sum("\ufffd" in each for each in slices)
    fits = " ".join(chunks) == GREETING and max(map(count_tokens, chunks)) <= 12
    hindi = " ".join(corpora.translations()["Hindi"].text.split())
    counts = len(chunks), len(slices), broken, len(chunks_that_fit(hindi, 128))
    return fits and counts == (4, 4, 3, 67)


@exercise(
    level="hard",
    example=(("the cat saw a hedgehog", 3), ["the cat saw", "a hedgehog"]),
    cases=[("Yes, it's me.", 4)],
    generate=_words,
    samples=100,
    hint='For each word, count the tokens of `chunks[-1] + " " + word`. If they are too many, or '
    "there is no chunk yet, start a new chunk.",
    mistakes={
        "You counted each word alone. With a space before it, a word can take other tokens. "
        "Count the joined text.": _sized_by(lambda words: sum(map(count_tokens, words))),
        "You counted a space before every word, but a chunk's first word has none.": (
            _sized_by(lambda words: count_tokens(" " + " ".join(words)))
        ),
        "The limit is in tokens, not in words.": _sized_by(len),
        "The limit is in tokens, not in characters.": _sized_by(lambda words: len(" ".join(words))),
        "A chunk of exactly `limit` tokens fits.": (
            lambda text, limit: chunks_that_fit(text, limit - 1)
        ),
        "Your first chunk starts with a space. Start it as the first word, not as an empty text.": (
            _from_an_empty_chunk
        ),
        "The last chunk is missing. Add it after the loop.": (
            lambda *case: chunks_that_fit(*case)[:-1]
        ),
        "Do not save an empty chunk when the first word is over the limit.": lambda text, limit: (
            [""] * (count_tokens(text.split()[0]) > limit) + chunks_that_fit(text, limit)
        ),
    },
    evidence=Evidence(
        (GREETING, 12),
        _whole_where_slices_break,
        "In one Hindi sentence, slicing every 12 ids breaks 3 of 4 chunks. With this function all "
        "4 are whole, and within the limit. The price is small: at 128 tokens, the Hindi "
        "Declaration takes 67 chunks in place of 66. But this needs spaces between words, which "
        "Chinese and Thai lack. And it turns line ends into spaces.",
    ),
)
def chunks_that_fit(text: str, limit: int) -> list[str]:
    """Chunks that really fit

    Cut `text` between words. A chunk takes the next word, after one space, as long as it then has
    at most `limit` tokens. Count with the lesson's `count_tokens`. A word that is over the limit
    by itself is a chunk of its own. Return the chunks.

    `text` has one space between its words. Guess first: slicing the Hindi
    Declaration at 128 tokens gave 66 chunks. How many will this give?
    """
    chunks: list[str] = []
    for word in text.split():
        if chunks and count_tokens(chunks[-1] + " " + word) <= limit:
            chunks[-1] += " " + word
        else:
            chunks.append(word)
    return chunks


def _span(random: Random) -> tuple[Offsets, int, int]:
    cuts = [0, *sorted(random.sample(range(1, 12), random.randint(1, 4)))]
    offsets = [(a + (b - a > 1 and random.random() < 0.3), b) for a, b in pairwise(cuts)]
    added = [(0, 0)] * random.randint(0, 1)
    start, end = sorted(random.sample(range(cuts[-1] + 1), 2))
    return added + offsets + added, start, end


def _places(rule: Callable[[int, int, int, int], bool]) -> Callable[..., list[int]]:
    return lambda offsets, *span: [i for i, token in enumerate(offsets) if rule(*token, *span)]


@exercise(
    level="medium",
    example=(([(0, 0), (0, 3), (4, 9), (9, 12), (0, 0)], 4, 10), [2, 3]),
    cases=[
        ([(place, place + 3) for place in range(0, 1500, 3)], 1000, 1201),
        ([(0, 1), (1, 2), (1, 2), (2, 3)], 1, 2),
    ],  # two tokens of one character
    generate=_span,
    hint="A token shares a character with the span if it starts before the span's end, and ends "
    "after the span's start. `enumerate` gives each token's place.",
    mistakes={
        "A token that is only partly inside the span counts too.": (
            _places(lambda a, b, start, end: start <= a < b <= end)
        ),
        "You kept only tokens that lie wholly inside. One shared character is enough.": (
            _places(lambda a, b, start, end: start <= a and b <= end)
        ),
        "An end is not included, as in a slice. A token that only touches the span is outside.": (
            _places(lambda a, b, start, end: a <= end and b >= start)
        ),
        "A token that starts at `end` is outside: `text[start:end]` stops before it.": (
            _places(lambda a, b, start, end: a <= end and b > start)
        ),
        "A token can start before the span, and still reach into it.": (
            _places(lambda a, b, start, end: start <= a < end)
        ),
        "A token can start before the span and end after it. That one counts too.": (
            _places(lambda a, b, start, end: start <= a < min(b, end) or start < b <= end)
        ),
        "Several tokens can have the same offsets, and `.index` finds only the first. "
        "Use `enumerate`.": lambda offsets, *span: [
            offsets.index(offsets[place]) for place in tokens_in_span(offsets, *span)
        ],
        "Return the tokens' places in the list, not their offsets.": (
            lambda offsets, *span: [offsets[place] for place in tokens_in_span(offsets, *span)]
        ),
    },
)
def tokens_in_span(offsets: Offsets, start: int, end: int) -> list[int]:
    """From characters to tokens

    To teach a model to find names, people mark each name in a text as a **span**:
    `text[start:end]`. But the model needs a mark on each token.

    `offsets` holds each token's `(start, end)`, as in `encoded.offsets`. Return the places of the
    tokens that share at least one character with the span. `[CLS]` and `[SEP]` have none.
    """
    places = []
    for place, (token_start, token_end) in enumerate(offsets):
        if max(token_start, start) < min(token_end, end):
            places.append(place)
    return places


def _batch(random: Random) -> tuple[Batch, int]:
    return some(random, lambda: picks(random, range(6), 4, least=1), 3, 1), random.choice([0, 2])


def _mirrored(batch: Batch) -> Batch:
    return [row[::-1] for row in batch]


def _with_masks(change: Callable[[Batch, Batch, int], Batch]) -> Callable[..., tuple[Batch, Batch]]:
    def mistaken(batch: Batch, pad_id: int) -> tuple[Batch, Batch]:
        rows, masks = pad_on_the_left(batch, pad_id)
        return rows, change(rows, masks, pad_id)

    return mistaken


@exercise(
    level="warm-up",
    example=(([[7], [8, 9]], 2), ([[2, 7], [8, 9]], [[0, 1], [1, 1]])),
    cases=[
        ([[49_000], [300, 2, 7]], 50_256),
        ([[], [7]], 2),
        ([[0], [7, 0]], 2),
        ([[7], [0, 9]], 0),
    ],
    generate=_batch,
    hint="Find the longest length first. `[pad_id] * 3` is a list of three pads, and `+` joins "
    "two lists. Build each mask from the lengths.",
    mistakes={
        "You padded on the right. Put the padding before the ids.": lambda batch, pad_id: tuple(
            map(_mirrored, pad_on_the_left(_mirrored(batch), pad_id))
        ),
        "A real token can have the same id as the padding. Build the mask from the lengths.": (
            _with_masks(lambda rows, _, pad: [[int(id != pad) for id in row] for row in rows])
        ),
        "In a mask, 1 is a real token and 0 is padding.": (
            _with_masks(lambda _, masks, pad: [[1 - bit for bit in mask] for mask in masks])
        ),
        "Your masks have no zeros. Do you count the missing places before you pad a row?": (
            _with_masks(lambda rows, *_: [[1] * len(row) for row in rows])
        ),
        "The padding is on the left, so the zeros of the mask must be there too.": (
            _with_masks(lambda _, masks, pad: _mirrored(masks))
        ),
        "Pad with `pad_id`, which is not always 0.": lambda batch, _: pad_on_the_left(batch, 0),
        "Return the masks too: `return rows, masks`.": lambda *case: pad_on_the_left(*case)[0],
    },
)
def pad_on_the_left(batch: Batch, pad_id: int) -> tuple[Batch, Batch]:
    """Pad on the left

    `tiktoken` has no padding, so write your own. A model that writes text continues from the last
    place of each row, so put the padding on the left.

    `batch` is a list of lists of ids. Return two lists: the rows, each as long as the longest, and
    their attention masks. Leave `batch` as it is. Be careful: SmolLM2 pads with id 2, which also
    ends each turn of a chat.
    """
    longest = max([len(ids) for ids in batch], default=0)
    rows = []
    masks = []
    for ids in batch:
        missing = longest - len(ids)
        rows.append([pad_id] * missing + ids)
        masks.append([0] * missing + [1] * len(ids))
    return rows, masks


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {
    "share_cut_off": {"lost += max(0, count - limit)": "max takes either order"},
    "pad_on_the_left": {
        "longest = max([len(ids) for ids in batch], default=1)": "an empty batch has no row to pad",
        "longest = max([len(ids) for ids in batch], default=-1)": "the same",
    },
    "tokens_in_span": {
        "if max(start, token_start) < min(token_end, end):": "max takes either order",
        "if max(token_start, start) < min(end, token_end):": "so does min",
    },
}
