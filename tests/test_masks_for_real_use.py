"""Lesson 18's functions as a reader would paste them: from its cells and its printed solutions."""

import ast
import copy
import re

import nbformat
import numpy as np
import pytest
from samples import PROJECT

from tokenlab import load, smollm
from tokenlab.workbook.cells import tags

# In each pair, the two texts begin with the same bytes, and part ways inside a character.
PAIRS = {"Hindi": [" हाँ", " नहीं"], "Korean": [" 한국", " 호주"], "emoji": [" 👍", " 👎"]}
TEXTS = {name: pair[0] for name, pair in PAIRS.items()} | {"empty": ""}
CHOICES = PAIRS | {"empty": ["", " yes"], "one starts the other": [" New York", " New York City"]}

each_text = pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
each_choices = pytest.mark.parametrize("choices", CHOICES.values(), ids=CHOICES)
each_method = pytest.mark.parametrize("method", ["choose", "choose_whole"])


@pytest.fixture(scope="module")
def pasted():
    """The set-up cells, every visible function and every solution, in one namespace."""
    names = {}
    for cell in nbformat.read(PROJECT / "notebooks" / "18_cracks_in_a_model.ipynb", 4).cells:
        if cell.id in ("imports", "deeper-imports"):
            exec(cell.source, names)
        elif "solution" in tags(cell):
            exec(re.search(r"(?s)```python\n(.*?)```", cell.source)[1], names)
        elif cell.cell_type == "code" and not {"test", "exercise"} & set(tags(cell)):
            for node in ast.parse(cell.source).body:
                if isinstance(node, ast.FunctionDef):
                    exec(ast.unparse(node), names)
    return names


@pytest.fixture
def use(pasted, monkeypatch):
    """Give the functions a model, or another global, for one test."""
    return lambda name, value: monkeypatch.setitem(pasted, name, value)


class Wanting:
    """A model that wants to write one line after the prompt, and takes its shortest tokens."""

    def __init__(self, pasted, line):
        self.bytes_of = pasted["bytes_of"]
        self.goal = f"{pasted['question']('Seoul')}{line}\n".encode()

    def fits(self, ids):
        return self.goal.startswith(b"".join(self.bytes_of[id] for id in ids))

    def generate(self, ids, length, first_from):
        return [min(first_from, key=lambda id: (not self.fits([*ids, id]), len(self.bytes_of[id])))]

    def losses(self, ids):
        return np.array([1 if self.fits(ids[: end + 1]) else 50 for end in range(1, len(ids))])


class FailingOnce:
    """Passes calls on to `real`, apart from one, which raises."""

    def __init__(self, real, call):
        self.real, self.left = real, call

    def __getattr__(self, name):
        self.left -= 1
        if self.left == 0:
            raise RuntimeError("stopped in mid-call")
        return getattr(self.real, name)


def spellings(data, id_of):
    if not data:
        return [[]]
    starts = [data[:end] for end in range(1, len(data) + 1) if data[:end] in id_of]
    return [[id_of[s], *rest] for s in starts for rest in spellings(data[len(s) :], id_of)]


@each_choices
def test_the_mask_allows_exactly_the_tokens_that_keep_a_choice_possible(pasted, choices):
    goals = [choice.encode() for choice in choices]
    for written in {goal[:end] for goal in goals for end in range(len(goal) + 1)}:
        rests = [goal[len(written) :] for goal in goals if goal.startswith(written)]
        fitting = [id for rest in rests for t, id in pasted["id_of"].items() if rest.startswith(t)]
        assert sorted(pasted["mask"](choices, written)) == sorted(set(fitting))


@each_method
@each_choices
def test_every_choice_can_be_reached(pasted, use, method, choices):
    for wanted in choices:
        use("model", Wanting(pasted, wanted))
        assert pasted[method]("Seoul", choices) == wanted
        assert pasted[method]("Seoul", choices * 2) == wanted


@pytest.mark.parametrize(
    ("method", "city", "name"),
    [
        ("choose", "दिल्ली", "Hindi"),
        ("choose", "🗼", "emoji"),
        ("choose_whole", "서울", "Korean"),
        ("choose_whole", "", "empty"),
    ],
)
def test_the_real_model_gives_one_of_the_choices(pasted, use, method, city, name):
    use("model", smollm.load_model())
    assert pasted[method](city, CHOICES[name]) in CHOICES[name]


@each_method
def test_no_choices_is_an_error(pasted, method):
    with pytest.raises((IndexError, ValueError)):
        pasted[method]("Seoul", [])


@pytest.mark.parametrize(
    ("choices", "start"),
    [
        *[(pair, "") for pair in PAIRS.values()],
        ([" हाँ", " हार"], " हा"),
        ([" Vote 👍", " Vote 👎"], " Vote"),
        ([" 한국 사람", " 한국 음식"], " 한국"),
        (["a\n\nb", "a\n\nc"], "a\n"),  # at the end of a text, two newlines are one token
        (["", " yes"], ""),
        ([], ""),
    ],
)
def test_what_is_safe_to_paste_starts_every_choice_as_text_and_as_ids(pasted, choices, start):
    assert pasted["safe_to_paste"](choices) == start
    encode = load("smollm2").encode
    for choice in choices:
        assert choice.startswith(start) and encode(choice)[: len(encode(start))] == encode(start)


@each_text
def test_choose_goes_on_from_what_was_pasted(pasted, use, text):
    choices = [f" Vote{text} 👍", f" Vote{text} 👎"]
    for wanted in choices:
        use("model", Wanting(pasted, wanted))
        assert pasted["choose"]("Seoul", choices, pasted["safe_to_paste"](choices)) == wanted


@each_text
def test_part_of_a_character_is_not_taken_for_a_weak_token(pasted, text):
    assert pasted["weak_tokens_in"](text, ["\ufffd", ""]) == []
    assert pasted["weak_tokens_in"](f"{text} lawsu{text}", [" lawsu", "\ufffd"]) == [" lawsu"]


def test_a_year_has_only_ascii_digits(pasted):
    tokens = ["२०", "이", "２", "²", "1️⃣", "", "20", "2२"]
    assert pasted["year_mask"](tokens, "") == [tokens.index("20")]
    assert pasted["year_mask"](tokens, "2024") == pasted["year_mask"]([], "") == []


@pytest.mark.parametrize("word", [*TEXTS.values(), "ह", "한", "👍"])
def test_spellings_include_cuts_inside_a_character(pasted, word):
    every = spellings(word.encode(), pasted["id_of"])
    assert pasted["ways_to_spell"](word) == len(every) > 0
    canonical = load("smollm2").encode(word)
    assert pasted["other_cuts"](word) == [i for i in every if len(i) == 2 and i != canonical]


@each_text
def test_encoded_again_gives_the_canonical_ids(pasted, text):
    single_bytes = [pasted["id_of"][bytes([byte])] for byte in text.encode()]
    assert pasted["encoded_again"](single_bytes) == load("smollm2").encode(text)


@each_text
def test_respelling_keeps_the_bytes_even_if_every_row_is_weak(pasted, use, text):
    use("nearness", np.ones(load("smollm2").vocab_size))
    ids = [new for id in load("smollm2").encode(text) for new in pasted["respelled"](id)]
    assert [pasted["bytes_of"][id] for id in ids] == [bytes([byte]) for byte in text.encode()]


@each_text
def test_only_the_third_copy_is_scored(pasted, use, text):
    use("model", Wanting(pasted, ""))  # every token of this prompt costs it 50 bits
    ids = load("smollm2").encode(text)
    assert pasted["copy_chance"](ids) == 0.5 ** (50 * len(ids))


@pytest.mark.parametrize(
    ("name", "arguments", "part", "call"),
    [
        ("choose", ["Seoul", PAIRS["Korean"]], "model", 2),
        ("choose_whole", ["Seoul", PAIRS["Korean"]], "model", 2),
        ("copy_chance", [[100, 200]], "model", 1),
        ("encoded_again", [[100, 200]], "tokenizer", 2),
        ("other_cuts", [" night"], "tokenizer", 2),
    ],
)
def test_a_failing_model_or_tokenizer_leaves_nothing_behind(
    pasted, use, name, arguments, part, call
):
    use("model", Wanting(pasted, " 호주"))
    given = copy.deepcopy(arguments)
    expected = pasted[name](*given)
    use(part, FailingOnce(pasted[part], call))
    with pytest.raises(RuntimeError, match="mid-call"):
        pasted[name](*given)
    assert given == arguments and pasted[name](*given) == expected


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("mask", [[" हाँ"], b""], [[" हाँ", None], b""]),
        ("safe_to_paste", [[" हाँ", " हार"]], [[" हाँ", None]]),
        ("weak_tokens_in", ["👍 lawsu", [" lawsu"]], [None, [" lawsu"]]),
        ("year_mask", [["1", "२"], ""], [["1", None], ""]),
        ("ways_to_spell", ["한"], ["한\ud83d"]),
        ("respelled", [1000], [-1]),
    ],
)
def test_bad_input_raises_and_leaves_nothing_behind(pasted, use, name, good, bad):
    use("nearness", np.zeros(load("smollm2").vocab_size))
    given, expected = copy.deepcopy(bad), pasted[name](*good)
    with pytest.raises((AttributeError, KeyError, TypeError, UnicodeError)):
        pasted[name](*given)
    assert given == bad and pasted[name](*good) == expected
