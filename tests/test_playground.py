"""What the playground sends to the browser. tests/browser/test_tools.py checks the drawing."""

import json
from functools import cache
from itertools import pairwise
from unittest.mock import Mock

import pytest
from hypothesis import given
from samples import HOSTILE, tricky_text

import tokenlab
from tokenlab import Unigram, WordPiece, corpora, load
from tokenlab._support.token import Token
from tokenlab.tokenizing.offsets import locate
from tokenlab.views.comparison import compare
from tokenlab.words import WordTokenizer
from tokenlab.workbook.save_hook import TEXTS, keep_still_pictures


class Shouting:
    """A learner's own class, whose tokens do not spell the text."""

    def tokenize(self, text, allow_special):
        return [Token(0, word.upper().encode()) for word in text.split()]


@cache
def tokenizer(name):
    ours = {
        "wordpiece": WordPiece.pretrained,
        "unigram": Unigram.pretrained,
        "words": lambda: WordTokenizer.train("a ,"),
        "own": Shouting,
    }
    return ours[name]() if name in ours else load(name)


def sent(tool):
    return json.loads(tool._viewer.value)


def headings(tool):
    return [(column["name"], column["amount"]) for column in sent(tool)["columns"]]


@pytest.mark.parametrize(
    ("names", "text", "stretches"),
    [
        ("gpt2", "a🦔", ["a", b"\xf0\x9f", b"\xa6", b"\x94"]),
        ("bert wordpiece", "Résumé  🦔 Unhappily", ["Résumé", "🦔", "Un", "ha", "pp", "ily"]),
        ("bert wordpiece", "a[SEP] של", ["a", "[SEP]", "ש", "ל"]),
        ("t5 unigram", "ﬁne 🦔🦔 day\nout", ["ﬁne", " ", "🦔🦔", " day", "out"]),
        ("xlm-r", "cafe\u0301 שלום", ["cafe\u0301", " שלום"]),
        ("words", "banana split, a", ["banana", "split", ",", "a"]),
        ("own", "straße  und", ["straße", "und"]),
    ],
)
def test_each_token_is_placed_on_the_text_that_it_stands_for(names, text, stretches):
    for name in names.split():
        _, starts, ends = locate(tokenizer(name), text, True)
        found = [text.encode()[start:end] for start, end in zip(starts, ends)]
        assert found == [s.encode() if isinstance(s, str) else s for s in stretches]


@given(text=tricky_text)
def test_every_token_has_a_place_and_they_are_in_order(text):
    for name in ("bert", "t5", "xlm-r", "smollm2", "wordpiece", "unigram"):
        tokens, starts, ends = locate(tokenizer(name), text)
        assert len(tokens) == len(starts) and starts == sorted(starts), name
        assert all(0 <= a <= b <= len(text.encode()) for a, b in zip(starts, ends)), name


@pytest.mark.parametrize("kind", ["prose", "code", "Arabic, Standard", "Japanese", "Thai"])
def test_rows_hold_every_token_and_start_where_all_tokenizers_cut(kind):
    if kind in ("prose", "code"):
        text = getattr(corpora, kind)()[:9000]
    else:
        text = "\n".join(corpora.translations()[kind].passages)
    chosen = [load(name) for name in ("gpt2", "o200k_base", "xlm-r")]
    data = compare(text, chosen)
    passages = data["passages"]
    assert "".join(passage["text"] for passage in passages) == text
    assert max(len(passage["text"]) for passage in passages) < 200
    assert {passage["dir"] for passage in passages} == {"rtl" if "Arabic" in kind else "ltr"}
    for which, column in enumerate(data["columns"]):
        ids = [column["entries"][entry][0] for entry in column["tokens"]]
        assert ids == chosen[which].encode(text)
        firsts = [*(passage["firsts"][which] for passage in passages), len(ids)]
        cuts = [*(passage["start"] for passage in passages), len(text.encode())]
        assert firsts[0] == 0
        for (first, last), (start, end) in zip(pairwise(firsts), pairwise(cuts)):
            assert all(start <= place for place in column["starts"][first:last])
            assert all(place <= end for place in column["ends"][first:last])


def test_rows_stay_short_when_the_tokenizers_never_agree():
    passages = compare("x" * 5000, [load("bert"), load("bytes")])["passages"]  # one [UNK]
    assert max(len(passage["text"]) for passage in passages) < 330


def test_a_text_past_the_limit_is_refused_and_kept():
    tool = tokenlab.playground("gpt2", text=" word" * 20_000)
    assert headings(tool) == [("GPT-2", "20,000 tokens")]
    tool._text.value += "s"
    assert not tool._viewer.value and len(tool._text.value) == 100_001
    assert "takes up to 100,000" in tool._output.value
    assert "takes up to 100,000" in tool._repr_mimebundle_()["text/plain"]
    tool._text.value = "word"
    assert headings(tool) == [("GPT-2", "1 token")] and not tool._output.value


@pytest.mark.parametrize(("text", "count"), [("", "0 tokens"), ("a\ud83d", "4 tokens")])
def test_odd_texts_are_drawn(text, count):
    tool = tokenlab.playground("bytes")
    tool._text.value = text
    assert headings(tool) == [("bytes", count)]


def test_a_trained_tokenizer_stands_beside_the_others():
    tool = tokenlab.playground(tokenlab.BPE.train("banana", 258, name="mine"), text="<|endoftext|>")
    assert headings(tool)[:2] == [("mine", "13 tokens"), ("GPT-2", "7 tokens")]
    tool._options["allow_special"].value = True
    assert ("GPT-2", "1 token") in headings(tool)


def test_the_label_says_what_the_button_trained_on():
    tool = tokenlab.playground("gpt2", text="")
    tool._train()
    assert "To train, type a text" in tool._output.value
    tool._text.value = HOSTILE
    tool._train()
    assert "<" not in tool._trained.description
    tool._text.value = "banana"
    tool._train()
    tool._text.value = "bandana"
    assert [name for name, _ in headings(tool)] == ["trained on “banana”", "GPT-2"]
    assert tool._trained.description == "trained on “banana” (characters: 6, merges: 4)"


def test_an_error_in_training_is_shown(monkeypatch):
    tool = tokenlab.playground("gpt2")
    monkeypatch.setattr(tokenlab.BPE, "train", Mock(side_effect=MemoryError))
    tool.children[1].children[-1].click()
    assert "MemoryError" in tool._output.value and not tool._viewer.value


def test_a_typed_text_is_saved_in_sight_and_is_in_no_cleared_cell_or_edition():
    def saved(times, outputs, **options):
        cell = {"metadata": {TEXTS: {"texts": [HOSTILE + "essay"]}}, "outputs": outputs}
        keep_still_pictures({"cells": [cell]})
        for _ in range(times - 1):
            keep_still_pictures({"cells": [cell]}, **options)
        return cell

    picture = {"data": {"text/html": "a picture"}}
    texts, still = saved(2, [picture])["outputs"]
    assert "essay" in texts["data"]["text/html"] and "<img" not in texts["data"]["text/html"]
    assert still == picture
    assert saved(2, [picture], all_widgets=True) == {"metadata": {}, "outputs": [picture]}
    assert saved(1, []) == {"metadata": {}, "outputs": []}
