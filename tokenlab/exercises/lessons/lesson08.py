"""Lesson 08: spelling and lookalikes."""

import re
import unicodedata
from random import Random
from unicodedata import normalize

import regex

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import WORDS, picks, some, text
from tokenlab.tokenizing.loading import load

INVISIBLE = r"\p{Default_Ignorable_Code_Point}"  # as in the lesson
HIDDEN = "\u200b\u200d\u00ad\u202e\ufeff\u2060\u061c\U000e0041"  # in category Cf
NOT_FORMAT = "\ufe0f\u034f\u3164"  # invisible, and in other categories


@exercise(
    level="warm-up",
    example=("a\u200bb", [1]),
    cases=["e\u0301"],
    generate=lambda random: text(random, "abé \n\u00a0\u200b" + HIDDEN + NOT_FORMAT, 6),
    hint="[Use `enumerate`](primer.ipynb#Counting). It gives each character with its index.",
    mistakes={
        "Not every character outside ASCII is hidden: é is visible.": (
            lambda text: [place for place, c in enumerate(text) if not c.isascii()]
        ),
        "A line end is not printable, but `INVISIBLE` does not match it.": (
            lambda text: [place for place, c in enumerate(text) if not c.isprintable()]
        ),
        "text.index finds the first equal character, which may be another one. Use enumerate.": (
            lambda text: [text.index(text[place]) for place in hidden_places(text)]
        ),
        "Category Cf holds only some of the invisible characters. Test with `INVISIBLE`.": (
            lambda text: [place for place, c in enumerate(text) if c in HIDDEN]
        ),
        "Return the indexes, not the characters.": lambda t: [t[i] for i in hidden_places(t)],
        "U+200B is only one of the invisible characters. Test with `INVISIBLE`.": (
            lambda text: [place for place, c in enumerate(text) if c == "\u200b"]
        ),
    },
)
def hidden_places(text: str) -> list[int]:
    """Find the invisible

    Return a list of the indexes of the invisible characters in `text`. Test each character with
    `regex.match(INVISIBLE, character)`.
    """
    places = []
    for place, character in enumerate(text):
        if regex.match(INVISIBLE, character):
            places.append(place)
    return places


def _visible(text: str, hidden: str = HIDDEN + NOT_FORMAT) -> str:
    return "".join(character for character in text if character not in hidden)


@exercise(
    level="medium",
    example=("Ｃ\u200bat", "cat"),
    cases=["e\u200b\u0301", "Straße", "𝐏ass", "a\ufe0fb"],
    generate=lambda random: text(random, "aeE ßｃ𝐏ﬁ\u0301\n" + HIDDEN + NOT_FORMAT, 5),
    hint='`unicodedata.normalize("NFKC", text)` is the second step. It cannot go first, since an '
    "invisible character between a letter and its accent keeps the two from joining.",
    mistakes={
        "The invisible characters are still there. Do you remove them with `regex.sub`, and go on"
        " with the string that it returns?": (lambda text: normalize("NFKC", text).casefold()),
        "Most invisible characters are not in category Cf. Remove all that `INVISIBLE` matches.": (
            lambda text: normalize("NFKC", _visible(text, HIDDEN)).casefold()
        ),
        "NFC leaves wide letters alone. Use NFKC.": (
            lambda text: normalize("NFC", _visible(text)).casefold()
        ),
        "The text is not normalised. normalize returns a new string: do you keep it?": (
            lambda text: _visible(text).casefold()
        ),
        "Remove the invisible characters first: they keep an accent from joining.": (
            lambda text: _visible(normalize("NFKC", text)).casefold()
        ),
        "Call casefold last: NFKC can produce new capitals.": (
            lambda text: normalize("NFKC", _visible(text).casefold())
        ),
        "Use casefold, not lower: it also turns ß into ss.": (
            lambda text: normalize("NFKC", _visible(text)).lower()
        ),
    },
)
def filter_form(text: str) -> str:
    """A copy for searching

    Return a copy of `text` to search in. In this order: remove all that `INVISIBLE` matches,
    normalise to NFKC, and call `.casefold()`, a stronger `.lower()`. This catches accidents, not
    attackers.
    """
    visible = regex.sub(INVISIBLE, "", text)
    return unicodedata.normalize("NFKC", visible).casefold()


def _swapped(word: str, place: int) -> str:
    return word[:place] + word[place + 1] + word[place] + word[place + 2 :]


def _with_typos(random: Random) -> str:
    words = picks(random, [*WORDS[1:], "maji", "kuona", "vesi", "talossa"], 3, least=1)
    return " ".join(
        random.choice([word, _swapped(word, random.randrange(len(word) - 1))]) for word in words
    )


def _repaired(text: str, space: str = " ", name: str = "GPT-4", places: slice = slice(None)) -> str:
    words = []
    for word in text.split():
        swaps = [_swapped(word, place) for place in range(len(word) - 1)[places]]
        words.append(min([word, *swaps], key=lambda each: len(load(name).encode(space + each))))
    return " ".join(words)


def _last_of_equals(text: str) -> str:
    words = []
    for word in text.split():
        choices = [word, *(_swapped(word, place) for place in range(len(word) - 1))]
        words.append(min(choices[::-1], key=lambda w: len(load("GPT-4").encode(" " + w))))
    return " ".join(words)


def _repairs_typos_and_damages_names(result: str) -> bool:
    found = set(re.findall(" ([a-z]{6,})", corpora.translations()["English"].text))
    words = [word for word in found if word[2] != word[3]]
    repaired = sum(repair_swapped_letters(_swapped(word, 2)) == word for word in words)
    return (repaired, len(words)) == (268, 270) and result == "Nancy and Nimah read your letter"


@exercise(
    level="hard",
    example=("the wrold", "the world"),
    cases=["a", "ym", "hte", "kitchne", "talossa"],
    generate=_with_typos,
    samples=40,
    hint="The swap at `place` is `word[:place] + word[place + 1] + word[place] + word[place + 2:]`."
    " Start with `best = word`. Replace `best` only when a swap has fewer tokens than `best` has.",
    mistakes={
        'Count each spelling with a space in front: encode(" " + spelling).': (
            lambda text: _repaired(text, space="")
        ),
        'Those are the choices of GPT-4o. For GPT-4, use load("GPT-4").': (
            lambda text: _repaired(text, name="GPT-4o")
        ),
        "The last two letters are never swapped. The places are range(len(word) - 1).": (
            lambda text: _repaired(text, places=slice(-1))
        ),
        "The first two letters are never swapped. Start at place 0.": (
            lambda text: _repaired(text, places=slice(1, None))
        ),
        "When the counts are equal, keep the earlier spelling. Do you use <= where < is needed?": (
            _last_of_equals
        ),
    },
    evidence=Evidence(
        "Nancy and Niamh raed yuor letetr",
        _repairs_typos_and_damages_names,
        "With no dictionary, this repairs 268 of the lesson's 270 typos. But it also changes the "
        "correct Irish name Niamh to Nimah, and leaves Nancy alone. A token count cannot tell a "
        "wrong word from a rare one.",
    ),
)
def repair_swapped_letters(text: str) -> str:
    """Repair typos with a tokenizer

    A typo is usually more tokens than the correct word. Can that make a spelling checker? Guess
    first: what share of the lesson's typos will it repair? Can it do any harm?

    For each word of `text`, try every swap of two neighbouring letters, from left to right. Each
    swap starts from the unchanged word. Count GPT-4's tokens for each spelling, with a space in
    front. Keep the spelling with the fewest tokens. If counts are equal, keep the earlier one; the
    unchanged word comes first. Return the words, joined by spaces. The check's words have only
    ASCII letters. In real use, skip other words: swaps would spoil correct Hindi.
    """
    gpt4 = load("GPT-4")
    repaired = []
    for word in text.split():
        best = word
        if word.isascii() and word.isalpha():
            for place in range(len(word) - 1):
                swapped = word[:place] + word[place + 1] + word[place] + word[place + 2 :]
                if len(gpt4.encode(" " + swapped)) < len(gpt4.encode(" " + best)):
                    best = swapped
        repaired.append(best)
    return " ".join(repaired)


def _scripts(letters: str) -> set[str]:
    return {unicodedata.name(letter).split()[0] for letter in letters}


ALPHABETS = ["abé", "даж", "λο", "ab1.", "да-2", "aд", "aλ", "дλ", "aאд", "д猫"]


@exercise(
    level="medium",
    example=("pay p\u0430y", ["p\u0430y"]),
    cases=["aд aд", "Aд.", "a-д", "«да»"],
    generate=lambda random: random.choice("  \n").join(
        some(random, lambda: text(random, random.choice(ALPHABETS), 4, least=1), 3)
    ),
    hint='For each word, collect `unicodedata.name(c, "UNNAMED").split()[0]` in a set, for the '
    "characters where `c.isalpha()` is true.",
    mistakes={
        "A word that is all in another script is not mixed. An accent is fine too.": (
            lambda text: [word for word in text.split() if not word.isascii()]
        ),
        "Look at letters only. Digits and punctuation belong to no script.": (
            lambda text: [word for word in text.split() if len(_scripts(word)) > 1]
        ),
        "Split at all whitespace, line ends too: use split() with no argument.": lambda text: [
            w for w in text.split(" ") if mixed_script_words("".join(filter(str.isalpha, w)))
        ],
        "You cut at punctuation too. The words are those of text.split().": (
            lambda text: mixed_script_words(" ".join(re.findall(r"\w+", text)))
        ),
        "Return each word as it is written, with its capitals.": (
            lambda text: mixed_script_words(text.lower())
        ),
        "Any two scripts count, not only Latin with Cyrillic.": lambda text: [
            word for word in text.split() if {"LATIN", "CYRILLIC"} <= _scripts(word)
        ],
    },
)
def mixed_script_words(text: str) -> list[str]:
    """Catch the homoglyph

    A word that is all Cyrillic is normal. A word that mixes Latin letters with Cyrillic or Greek
    ones may be a disguise. Each of these sets of signs is a script. (The rule is not perfect:
    normal Japanese mixes scripts.) Return the words of `text.split()` whose letters come from more
    than one script. Take the first word of a letter's Unicode name as its script. In the example,
    the second `a` is Cyrillic.
    """
    suspects = []
    for word in text.split():
        scripts = set()
        for character in word:
            if character.isalpha():
                scripts.add(unicodedata.name(character, "UNNAMED").split()[0])
        if len(scripts) > 1:
            suspects.append(word)
    return suspects


# Mutants that pass, and why. tests/test_functions_for_real_use.py covers the other scripts.
HARMLESS_CHANGES = {
    "mixed_script_words": {
        "scripts.add(unicodedata.name(character, 'UNNAME').split()[0])": "any label will do"
    },
    "repair_swapped_letters": dict.fromkeys(
        [
            "if True:",
            "if word.isascii():",
            "if word.isalpha():",
            "if word and word.isalpha():",
            "if word.isascii() and word:",
            "if word.isascii() or word.isalpha():",
            "if word.isascii() and word.isalnum():",
        ],
        "the inputs are all ASCII letters, so that saved answers with no such test still pass",
    ),
}
