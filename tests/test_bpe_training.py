import contextlib
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import numpy_routes, train_quietly, tricky_text

from tokenlab import BPE, corpora
from tokenlab.bpe import plain, tokenizer

PATTERNS = [None, "gpt2", "cl100k_base", "o200k_base", r"\w+"]


@given(st.text("ab c", max_size=80) | tricky_text, st.sampled_from(PATTERNS))
def test_fast_code_matches_plain_code(text, pattern):
    bpe, merges = train_quietly(text, 300, pattern), plain.train(text, 300, pattern)
    assert bpe.merges == merges
    unseen = text[::-1] + text
    assert bpe.encode(unseen) == plain.encode(unseen, merges, pattern)
    assert plain.decode(bpe.encode(unseen), merges) == unseen
    with numpy_routes():
        assert train_quietly(text, 300, pattern).merges == merges
        assert bpe.encode(unseen) == plain.encode(unseen, merges, pattern)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_fast_code_matches_plain_code_on_long_text(pattern):
    text = (
        corpora.prose()[:8000] + corpora.code()[:2000] + corpora.translations()["Hindi"].text[:500]
    )
    size = 400 if pattern in (None, "gpt2") else 280  # the others only cut the text elsewhere
    bpe, merges = BPE.train(text, size, pattern), plain.train(text, size, pattern)
    assert bpe.merges == merges
    unseen = corpora.prose()[8000:19_000]
    assert bpe.encode(unseen) == plain.encode(unseen, merges, pattern)


@pytest.mark.parametrize(
    ("text", "first"),
    [("zzzz,xy,xy", (b"z", b"z", 3)), ("ab,xy", (b"x", b"y", 1)), ("aaaa", (b"a", b"a", 3))],
)
def test_overlaps_count_and_the_greatest_pair_wins_a_tie(text, first):
    assert BPE.train(text, 257).merges == [first]


@pytest.mark.parametrize(("text", "merges"), [("", 0), ("q", 0), ("red hen", 5)])
def test_training_stops_early_and_says_so(text, merges):
    with pytest.warns(UserWarning, match=f"stopped early, at {256 + merges} of 300"):
        bpe = BPE.train(text, 300)
    assert (len(bpe.merges), bpe.vocab_size) == (merges, 256 + merges)


def test_special_tokens_cut_the_text_and_come_last():
    bpe = train_quietly("ab<|end|>ab<|end|>", 300, None, ["<|end|>"])
    assert bpe.merges == [(b"a", b"b", 2)]
    assert bpe.special_tokens == {"<|end|>": 257}
    assert bpe.vocab_size == 258


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"vocab_size": 100}, ValueError, "at least 256"),
        ({"vocab_size": 256, "special_tokens": ["<s>"]}, ValueError, "at least 257"),
        ({"vocab_size": 300.5}, TypeError, "whole number"),
        ({"text": b"abc"}, TypeError, "got bytes"),
        ({"pattern": "(a"}, ValueError, "not a regular expression"),
        ({"pattern": "cl100k"}, ValueError, "Did you mean 'cl100k_base'"),
        ({"pattern": 5}, TypeError, "pattern must be"),
        ({"special_tokens": "<s>"}, TypeError, "must be a list"),
        ({"special_tokens": [""]}, ValueError, "not empty"),
        ({"special_tokens": ["<s>", "<s>"]}, ValueError, "distinct"),
    ],
)
def test_bad_arguments_name_their_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        BPE.train(**{"text": "red hen", "vocab_size": 258} | options)


@pytest.mark.parametrize(
    "alphabet", ["a", " ", "7", "".join(map(chr, range(0x4E00, 0x6000)))], ids=len
)
def test_one_piece_of_a_megabyte_trains_and_round_trips(alphabet):
    size = 10**6 // len(alphabet[0].encode())
    text = "".join(random.Random(0).choices(alphabet, k=size))
    bpe = train_quietly(text, 400)
    assert len(bpe.merges) >= 19
    assert bpe.decode(bpe.encode(text[:50_000])) == text[:50_000]


def test_only_long_training_shows_progress(monkeypatch, capsys):
    monkeypatch.delenv("TOKENLAB_PROGRESS")
    monkeypatch.setattr(tokenizer, "QUIET_SECONDS", 3600)
    BPE.train("red hen", 258)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(tokenizer, "QUIET_SECONDS", 0)
    BPE.train("red hen", 258)
    assert "Merging" in capsys.readouterr().err


@given(st.lists(st.text("ab '\n", max_size=12) | tricky_text), st.sampled_from(PATTERNS))
def test_many_texts_are_never_joined(texts, pattern):
    apart = train_quietly("<|cut|>".join(texts), 301, pattern, ["<|cut|>"])
    with numpy_routes(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("tokenlab.bpe.fast.split.BLOCK_SIZE", 60)
        assert train_quietly(iter(texts), 300, pattern).merges == apart.merges


def test_no_pair_is_counted_across_two_texts():
    for route in (contextlib.nullcontext, numpy_routes):
        with route():
            assert train_quietly(["a", "", "b", "a", "b", "cd"], 300).merges == [(b"c", b"d", 1)]


def test_many_texts_are_not_all_kept(monkeypatch):
    monkeypatch.setattr("tokenlab.bpe.fast.split.BLOCK_SIZE", 20_000)
    BPE.train("the imports", 257)
    tracemalloc.start()
    bpe = BPE.train((f"text {number} " * 2000 for number in range(400)), 260)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert bpe.merges[0].count == 800_000 and peak < 2_000_000  # of 7 MB


@pytest.mark.parametrize(
    ("texts", "cause"),
    [({"a": "b"}, "values"), (b"ab", "got bytes"), ([b"ab"], "got bytes"), (None, "NoneType")],
)
def test_what_is_not_texts_is_refused(texts, cause):
    with pytest.raises(TypeError, match=cause):
        BPE.train(texts, 257)
