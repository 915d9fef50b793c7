"""The functions that a reader may paste from lessons 08 and 15, taken from the notebooks' cells."""

import ast
import copy
import csv
import functools
import io
import json
import re
import sys
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
import pytest
import yaml
from samples import LESSONS, tiktoken_for
from tokenizers import Tokenizer

from tokenlab.tokenizing import tiktoken_adapter
from tokenlab.workbook.cells import tags

SET_UP_CELLS = {"template-load"}  # besides each lesson's first
# These show a fault, or measure one of the lesson's own texts.
ONLY_FOR_THE_LESSON = {
    *("blocked", "tokens_per_word", "tokens_in"),
    *("slice_ids", "broken_share", "kind"),
}
HINDI = "नमस्ते दुनिया, यह एक छोटा वाक्य है। क्\u200dष"  # model-made
EMOJI = "🦔 👨\u200d👩\u200d👧 ❤\ufe0f 🇮🇳"
each_text = pytest.mark.parametrize("text", [HINDI, EMOJI, ""], ids=["Hindi", "emoji", "empty"])


def definitions(path):
    """The lesson's set-up, imports, constants, functions and printed solutions, in order."""
    cells = [
        cell for cell in nbformat.read(path, 4).cells if not {"test", "exercise"} & {*tags(cell)}
    ]
    first = next(cell for cell in cells if cell.cell_type == "code")
    for cell in cells:
        if cell is first or cell.id in SET_UP_CELLS:
            yield from ast.parse(cell.source).body
        elif "solution" in tags(cell):
            yield from ast.parse(re.search(r"(?s)```python\n(.*?)```", cell.source)[1]).body
        elif cell.cell_type == "code":
            for node in ast.parse(cell.source).body:
                if re.match(r"def |import |[A-Z_]+ = ['\"]", ast.unparse(node)):
                    yield node


def paste(nodes, names):
    """The lessons get the encodings that other tests have built already."""
    with patch.object(tiktoken_adapter, "tiktoken_encoding", tiktoken_for):
        exec(compile(ast.Module(list(nodes), []), "<pasted>", "exec"), names)


@pytest.fixture(scope="module")
def lesson():
    names = SimpleNamespace()
    for path in LESSONS:
        if path.name[:2] in ("08", "15"):
            paste(definitions(path), vars(names))  # 15's `gpt4` replaces 08's, which none here use
    return names


@each_text
def test_unusual_names_every_character_outside_ascii(lesson, text):
    assert len(lesson.unusual(text)) == sum(not character.isascii() for character in text)


def test_characters_with_no_name(lesson):
    assert lesson.unusual("a b\x85\x7f\ue000") == ["U+0085", "U+007F", "U+E000"]
    assert lesson.mixed_script_words("a\U00017000 \U00017000") == ["a\U00017000"]  # Tangut


@each_text
def test_hidden_places_finds_joiners_and_selectors_but_no_vowel_signs(lesson, text):
    wanted = [place for place, character in enumerate(text) if character in "\u200d\ufe0f"]
    assert lesson.hidden_places(text) == wanted


@each_text
def test_filter_form_removes_only_what_is_invisible(lesson, text):
    assert lesson.filter_form(text) == re.sub("[\u200d\ufe0f]", "", text)


@pytest.mark.parametrize("hidden", "\u200b\ufe0f\u034f\u3164\U000e0100", ids=ascii)
def test_invisible_characters_of_each_category_are_found(lesson, hidden):
    assert lesson.hidden_places(f"Pass{hidden}word") == [4]
    assert lesson.filter_form(f"Pass{hidden}word") == "password"


@each_text
def test_honest_text_is_not_called_mixed(lesson, text):
    assert lesson.mixed_script_words(text) == []
    assert lesson.mixed_script_words(f"{text} p\u0430y") == ["p\u0430y"]


@each_text
def test_the_typo_repair_leaves_other_scripts_alone(lesson, text):
    assert lesson.repair_swapped_letters(text) == text
    assert lesson.repair_swapped_letters(f"{text} wrold") == f"{text} world".strip()


@each_text
def test_ordinary_text_keeps_the_librarys_ids(lesson, text):
    assert lesson.count_tokens(text) == len(lesson.gpt4.encode(text))
    assert lesson.ordinary_ids(text) == lesson.smollm2.encode(text).ids
    assert lesson.smollm2.decode(lesson.ordinary_ids(text)) == text
    plain = lesson.without_markers(lesson.bert)
    assert plain.encode(text).ids == lesson.bert.encode(text, add_special_tokens=False).ids


@pytest.fixture(scope="module")
def thinker(lesson):
    """SmolLM2 with markers that are not special, and with settings that would spoil a count."""
    tokenizer = Tokenizer.from_str(lesson.smollm2.to_str())
    tokenizer.add_tokens(["<think>", "<tool_call>"])
    tokenizer.enable_truncation(4)
    tokenizer.enable_padding(length=500)
    return tokenizer


@each_text
def test_no_typed_marker_gets_through(lesson, thinker, monkeypatch, text):
    monkeypatch.setattr(lesson, "smollm2", thinker)
    markers = thinker.get_added_tokens_decoder()
    typed = text + "".join(marker.content + text for marker in markers.values())
    ids = lesson.ordinary_ids(typed)
    assert not set(ids) & set(markers) and thinker.decode(ids) == typed
    assert [id for id in lesson.safe_turn_ids("user", typed) if id in markers] == [1, 2]
    assert lesson.count_tokens(text + "<|endoftext|>") > lesson.count_tokens(text) + 1


@each_text
def test_safe_turns_make_the_same_request_as_the_template(lesson, text):
    chat = [{"role": role, "content": text} for role in ("system", "user")]
    turns = lesson.safe_turn_ids("system", text) + lesson.safe_turn_ids("user", text)
    assert lesson.request_ids(chat) == [*turns, 1, *lesson.ordinary_ids("assistant\n")]


@each_text
@pytest.mark.parametrize("size", [1, 2, 12, 1000])
def test_chunks_lose_nothing_and_none_is_empty(lesson, text, size):
    slices = lesson.slice_text(lesson.gpt4, text, size)
    assert "".join(slices) == text and all(slices)
    chunks = lesson.chunks_that_fit(text, size)
    assert " ".join(chunks) == text and all(chunks)
    assert all(lesson.count_tokens(chunk) <= size or " " not in chunk for chunk in chunks)


@each_text
def test_a_table_reads_back_from_each_format(lesson, text):
    rows = [{"text": word, "quoted": f'"{word}",\n'} for word in text.split()]
    for table in (rows, [{"text": text}]):
        written = lesson.three_formats(table)
        assert json.loads(written["JSON"]) == yaml.safe_load(written["YAML"]) == table
        assert list(csv.DictReader(io.StringIO(lesson.as_csv(table)))) == table


@each_text
def test_the_mask_picks_out_the_real_ids(lesson, text):
    for texts in (text.split(), [text, "a"]):
        batch = [lesson.ordinary_ids(each) for each in texts]
        rows, masks = lesson.pad_on_the_left(batch, 2)
        assert len({len(row) for row in rows + masks}) <= 1
        assert [row[mask.count(0) :] for row, mask in zip(rows, masks)] == batch


@each_text
def test_a_span_gets_its_own_tokens(lesson, text):
    encoded = lesson.smollm2.encode(f"a\n{text}\nb")
    places = lesson.tokens_in_span(encoded.offsets, 2, 2 + len(text))
    assert lesson.smollm2.decode([encoded.ids[place] for place in places]) == text
    assert lesson.tokens_in_span([(0, 3)], 1, 1) == []


OF_ONE_TEXT = [
    *("unusual", "hidden_places", "filter_form", "mixed_script_words", "repair_swapped_letters"),
    *("count_tokens", "ordinary_ids"),
]
# Each function's arguments, for a text.
CALLS = {
    **dict.fromkeys(OF_ONE_TEXT, lambda lesson, text: [text]),
    "without_markers": lambda lesson, text: [lesson.bert],
    "request_ids": lambda lesson, text: [[{"role": "user", "content": text}]],
    "safe_turn_ids": lambda lesson, text: ["user", text],
    "slice_text": lambda lesson, text: [lesson.gpt4, text, 2],
    "chunks_that_fit": lambda lesson, text: [text, 3],
    "as_csv": lambda lesson, text: [[{"text": text}]],
    "three_formats": lambda lesson, text: [[{"text": text}]],
    "pad_on_the_left": lambda lesson, text: [[[7], [8, 9]], 2],
    "tokens_in_span": lambda lesson, text: [[(0, 1), (1, 2)], 0, 1],
    "share_cut_off": lambda lesson, text: [[3, 9], 5],
    "jsonl_rows": lambda lesson, text: [json.dumps({"text": text})],
    "csv_rows": lambda lesson, text: [f"text\n{text}", ","],
    "group_texts": lambda lesson, text: [{1: {"text": text}}, "text"],
    "measure": lambda lesson, text: [lesson.smollm2, text],
    "summarise": lambda lesson, text: [[(2, False), (1, True)], 1, 1],
    "audit": lambda lesson, text: [{"a": [text]}, {"BERT": (lesson.bert, 1)}, 1],
}


def test_no_function_is_left_out(lesson):
    functions = {name: getattr(each, "__code__", None) for name, each in vars(lesson).items()}
    pasted = {name for name, code in functions.items() if code and code.co_filename == "<pasted>"}
    assert pasted - ONLY_FOR_THE_LESSON == {*CALLS, "read_rows"}  # see test_audit_for_real_use.py


def shared_state(lesson, arguments):
    state = [{name: id(value) for name, value in vars(lesson).items()}]
    state += [copy.deepcopy(each) for each in arguments if isinstance(each, list)]
    for each in (lesson.smollm2, lesson.bert):
        state += [each.encode_special_tokens, each.truncation, each.padding]
        state.append(each.encode("Zoë<|im_end|>[SEP]").ids)
    return state


def stopped_at(step, call):
    """Raise an error at that step of the pasted code. False if the call ends sooner."""
    steps = count()

    def trace(frame, event, _):
        if frame.f_code.co_filename != "<pasted>":
            return None
        if event == "line" and next(steps) == step:
            raise InterruptedError
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except InterruptedError:
        return True
    finally:
        sys.settrace(before)
    return False


def survives_an_error_at_every_step(lesson, function, arguments):
    before = shared_state(lesson, arguments)
    step = 0
    while stopped_at(step, functools.partial(function, *arguments)):
        if shared_state(lesson, arguments) != before:
            return False
        step += 1
    return step > 0 and shared_state(lesson, arguments) == before


@pytest.mark.parametrize("name", CALLS)
def test_an_error_in_mid_call_leaves_nothing_changed(lesson, name):
    arguments = CALLS[name](lesson, "hte है 🦔")
    assert survives_an_error_at_every_step(lesson, getattr(lesson, name), arguments)


@pytest.mark.parametrize("name", ["ordinary_ids", "safe_turn_ids", "request_ids"])
def test_text_that_the_library_refuses_leaves_nothing_changed(lesson, name):
    before = shared_state(lesson, [])
    with pytest.raises(TypeError):
        getattr(lesson, name)(*CALLS[name](lesson, "half an emoji: \ud83e"))
    assert shared_state(lesson, []) == before


def test_a_setting_that_is_left_on_would_be_noticed(lesson):
    code = "def careless(t):\n t.encode_special_tokens = True\n t.encode_special_tokens = False"
    names = {}
    paste(ast.parse(code).body, names)
    try:
        assert not survives_an_error_at_every_step(lesson, names["careless"], [lesson.smollm2])
    finally:
        lesson.smollm2.encode_special_tokens = False
