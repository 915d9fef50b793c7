"""Lesson 04: whitespace and casing."""

import re

from tokenlab import corpora
from tokenlab.checking.definition import Evidence, exercise
from tokenlab.exercises.inputs import picks, text, token_count
from tokenlab.tokenizing.loading import load


def _with_spaces(*forms: str) -> set[str]:
    return {space + form for space in ("", " ") for form in forms}


@exercise(
    level="warm-up",
    example=("ox", {"ox", "Ox", "OX", " ox", " Ox", " OX"}),
    cases=["internationalISATION", "I", "Dog", "don't", "Fuß"],
    generate=lambda random: text(random, "abcABé", 4, least=1),
    hint="Strings have `.lower()`, `.capitalize()` and `.upper()`.",
    mistakes={
        "Each form also comes with a space before it.": (
            lambda word: {word.lower(), word.capitalize(), word.upper()}
        ),
        "The word may arrive with capitals. Use .lower() for the lower-case form.": (
            lambda word: _with_spaces(word, word.capitalize(), word.upper())
        ),
        "In the capitalised form, all letters after the first are lower case.": (
            lambda word: _with_spaces(word.lower(), word[0].upper() + word[1:], word.upper())
        ),
        "The capitalised form with a space is missing. Do you add the space before capitalising?": (
            lambda word: twins(word) - {" " + word.capitalize()} | {" " + word.upper()}
        ),
        "Only the first letter becomes a capital. title() gives Don'T, so use capitalize().": (
            lambda word: _with_spaces(word.lower(), word.title(), word.upper())
        ),
        "The lower-case form keeps its ß. Use word.lower(), which does not turn it into ss.": (
            lambda word: _with_spaces(word.casefold(), word.capitalize(), word.upper())
        ),
    },
)
def twins(word: str) -> set[str]:
    """List the twins

    Return the [set](primer.ipynb#Sets) of a word's forms: lower case, first letter a capital, and
    all capitals. Each comes with and without a leading space. `word` may already have capitals.
    """
    forms = set()
    for form in [word.lower(), word.capitalize(), word.upper()]:
        forms.add(form)
        forms.add(" " + form)
    return forms


def _page(space: str = " ") -> str:
    return corpora.translations()["English"].text.replace(" ", space)


def _deleting_spaces_costs_tokens(extra: int) -> bool:
    tokens = b"|".join(token.bytes for token in load("GPT-4").tokenize(_page("")))
    deleted = round(1 - len(_page("")) / len(_page()), 2)
    hindi = corpora.translations()["Hindi"].text
    saved = round(1 - token_count(hindi.replace(" ", "")) / token_count(hindi), 2)
    return (extra, deleted, saved) == (360, 0.16, 0.05) and b"|ande|qual|" in tokens


@exercise(
    level="warm-up",
    example=("  ", 1331),
    cases=[" ", "\t", "\n", "_"],
    generate=lambda random: text(random, " \t\n_-.,", 2, least=1),
    samples=40,
    hint='`page.replace(" ", replacement)` gives the new text. Count its tokens, and subtract the '
    "number of tokens in `page`.",
    mistakes={
        "That is the new total. Subtract the tokens of the page as written.": (
            lambda new: token_count(_page(new))
        ),
        "The sign is wrong. Subtract the old count from the new count.": (
            lambda new: token_count(_page()) - token_count(_page(new))
        ),
        "You divided the two counts. Subtract them.": (
            lambda new: token_count(_page(new)) / token_count(_page())
        ),
        "You counted characters or bytes. Count the ids that `gpt4.encode` gives.": (
            lambda new: len(_page(new)) - len(_page())
        ),
        "You counted SmolLM2's tokens. Use `gpt4`, and not `tokenizer`.": (
            lambda new: (
                len(load("SmolLM2").encode(_page(new))) - len(load("SmolLM2").encode(_page()))
            )
        ),
        "Your result is always 0. `replace` returns a new text: do you count that one?": (
            lambda new: 0
        ),
        "You replaced the line ends too, as split() does. Replace only the spaces.": (
            lambda new: token_count(new.join(_page().split())) - token_count(_page())
        ),
    },
    evidence=Evidence(
        "",
        _deleting_spaces_costs_tokens,
        "Deleting the spaces removes 16% of the characters, but it adds 360 tokens. The spaces "
        'were already inside the tokens of the words. Without them, "and equal" is cut into '
        '"ande" and "qual". In Hindi, whose words GPT-4 cuts up anyway, your friend would save 5%.',
    ),
)
def cost_of_replacing_spaces(replacement: str) -> int:
    """Delete the spaces to save money?

    A friend says: "Delete all the spaces from your prompt. It gets shorter, so you pay less." How
    many tokens would that save on the Declaration? Guess first, and then measure.

    Replace every space in the lesson's `page` with `replacement`. Return GPT-4's token count for
    the new text, minus its count for `page`. When you pass, `check` tries your friend's idea.
    """
    gpt4 = load("GPT-4")
    page = corpora.translations()["English"].text
    changed = page.replace(" ", replacement)
    return len(gpt4.encode(changed)) - len(gpt4.encode(page))


def _marked(text: str, first_capital: str, capitals: str) -> str:
    def mark(word: str) -> str:
        plain = word.replace("Été", "Ete")
        if re.fullmatch(capitals, plain):
            return "⇈" + word.lower()
        return "↑" + word.lower() if re.fullmatch(first_capital, plain) else word

    return " ".join(map(mark, text.split(" ")))


FORMS = [
    "cat",
    "Cat",
    "CAT",
    "I",
    "a",
    "iPhone",
    "O'Brien",
    "Don't",
    "NO!",
    "McCoy",
    "42",
    "",
    "Été",
]


@exercise(
    level="medium",
    example=("The CAT", "↑the ⇈cat"),
    cases=[*FORMS, "I,", "CDs", "pH", "Fuß"],
    generate=lambda random: " ".join(picks(random, FORMS, 4, least=1)),
    hint="The first form is `word[:1].isupper()` with `word == word.capitalize()`. The second is "
    '`word.isupper()`. Both are true of "I", so the order of your tests matters. '
    '`text.split(" ")` keeps doubled spaces.',
    mistakes={
        "You marked each capital letter. Mark whole words.": (
            lambda text: re.sub("[A-ZÉ]", lambda capital: "↑" + capital[0].lower(), text)
        ),
        'Keep the spaces exactly as they are: use split(" "), not split().': (
            lambda text: mark_capitals(" ".join(text.split()))
        ),
        'A lone capital, as in "I", gets ↑. Test rule 1 first, and check that "I" passes it.': (
            lambda text: _marked(text, "[A-Z][^A-Z]*", "[A-Z][^a-z]*")
        ),
        'In "I," only the first letter is a capital. It gets ↑, though no lower case follows.': (
            lambda text: _marked(text, "[A-Z][^A-Z]*", "[A-Z][^a-z]+")
        ),
        "A word such as McCoy has other capitals too, and must be left alone.": (
            lambda text: _marked(text, "[A-Z].*", "[A-Z][^a-z]+")
        ),
        "Every word that starts with a capital gets ↑, even CAT and McCoy. Does your test for "
        "rule 1 check the other letters?": (lambda text: _marked(text, "[A-Z].*", "⇈")),
        'Rule 1 needs a capital. "42" and "" have none, but capitalize() leaves them equal.': (
            lambda text: _marked(text, "([^a-z][^A-Z]*)?", "[A-Z]{2}[^a-z]*")
        ),
        "istitle() is true of O'Brien, and false of Don't. Compare with word.capitalize().": (
            lambda text: " ".join(
                "↑" + w.lower() if w.istitle() else "⇈" + w.lower() if w.isupper() else w
                for w in text.split(" ")
            )
        ),
    },
)
def mark_capitals(text: str) -> str:
    """Lower-case without losing anything

    A text can be made lower case and still keep its case, as a separate mark. Words are separated
    by spaces, which must stay exactly as they are. Use the first rule that fits each word:

    1. Only its first letter is a capital, as in "The" or "I": write `↑` and its lower case.
    2. It is all capitals: write `⇈` and its lower case.
    3. Leave any other word, such as "O'Brien", as it is.
    """
    words = []
    for word in text.split(" "):
        if word[:1].isupper() and word == word.capitalize():
            words.append("↑" + word.lower())
        elif word.isupper():
            words.append("⇈" + word.lower())
        else:
            words.append(word)
    return " ".join(words)


def _by_line(text: str, pattern: str, new: str) -> str:
    return "\n".join(re.sub(pattern, new, line.rstrip()) for line in text.split("\n"))


@exercise(
    level="hard",
    example=("a  b \n  c", "a b\n  c"),
    cases=["a    b", "a\r\nb", "a\tb", "a\t\tb", "\t  a"],
    generate=lambda random: text(
        random, ["a", "b", "c", " ", "  ", "   ", "\n", "\r\n", "a\tb", "\n\ta", "\t\n"], 7
    ),
    hint='Work on each line of `text.split("\\n")`. The indentation is what `lstrip` would remove.',
    mistakes={
        "You lost the line ends. Tidy each line by itself.": lambda text: " ".join(text.split()),
        "You dropped the last line end. splitlines does not keep it.": (
            lambda text: tidy("\n".join(text.splitlines()))
        ),
        "You lost the indentation, and the tabs between words.": (
            lambda text: "\n".join(" ".join(line.split()) for line in text.split("\n"))
        ),
        "You lost the indentation, which can carry meaning.": (
            lambda text: "\n".join(line.lstrip() for line in tidy(text).split("\n"))
        ),
        "You shortened the indentation too. Keep it as it is.": lambda t: _by_line(t, " +", " "),
        "One replace turns four spaces into two, and it changes the indentation.": (
            lambda text: _by_line(text, "  ", " ")
        ),
        "Indentation can mix tabs and spaces. Keep all of it as it is.": (
            lambda text: re.sub(r"(?m)^( *\t+) +", r"\1 ", tidy(text))
        ),
        "A tab between words must stay a tab.": lambda text: _by_line(text, r"(?<=\S)\s+", " "),
        "Two tabs between words must stay two tabs. Shorten only runs of spaces.": (
            lambda text: _by_line(text, r"(?<=\S)\s{2,}", " ")
        ),
        "Runs of spaces between words are still there.": lambda text: _by_line(text, "^$", ""),
    },
)
def tidy(text: str) -> str:
    r"""Tidy a prompt

    Remove the whitespace at the end of each line (that includes the `\r` of a Windows line end),
    and turn each run of spaces between words into one space. Keep line ends, tabs between words,
    and the indentation at the start of a line.
    """
    lines = []
    for line in text.split("\n"):
        line = line.rstrip()
        words = line.lstrip()
        indentation = line[: len(line) - len(words)]
        while "  " in words:
            words = words.replace("  ", " ")
        lines.append(indentation + words)
    return "\n".join(lines)


# Mutants that pass, and why no input can catch them.
HARMLESS_CHANGES = {"tidy": {"words = line.strip()": "the line's end is already stripped"}}
