import base64
import contextlib
import hashlib
import random
from itertools import chain, product

import pytest
from hypothesis import given
from samples import (
    ENCODINGS,
    long_tricky_text,
    numpy_routes,
    tiktoken_for,
    train_quietly,
    tricky_text,
)

from tokenlab import BPE, load
from tokenlab.bpe.fast import encode as fast_encode
from tokenlab.bpe.fast import split as fast_split
from tokenlab.bpe.fast.spans import Spans
from tokenlab.data import openai_vocabularies
from tokenlab.patterns import PATTERNS, split


def code_points(stride):
    """Planes 4 to 16 are empty or private, but for one block, so a sample needs few of them."""
    in_use = [*range(0x600, 0xD800), *range(0xE000, 0x40000), *range(0xE0000, 0xE0200)]
    others = chain(range(0x40000, 0xE0000, stride**2), range(0xE0200, 0x110000, stride**2))
    return [*range(0x600), *in_use[::stride], *others]


@pytest.mark.parametrize("name", ENCODINGS)
def test_same_ids_as_tiktoken_on_the_corpora(name, pretrained, all_corpora):
    for kind, text in all_corpora.items():
        if name == "p50k_base":  # it is gpt2, with tokens for runs of spaces
            text = "\n".join(line for line in text.split("\n") if "  " in line)
        same = pretrained(name).encode(text) == tiktoken_for(name).encode_ordinary(text)
        assert same, kind


@given(text=tricky_text)
def test_same_ids_as_tiktoken_on_tricky_text(pretrained, text):
    usual = contextlib.nullcontext
    ways = [(text, usual), (text * 20, usual), (text, numpy_routes)]
    for name, (sample, route) in product(ENCODINGS, ways):
        ours, theirs = pretrained(name), tiktoken_for(name)
        ids = theirs.encode_ordinary(sample)
        assert ours.decode(ids) == sample
        with route():
            assert ours.encode(sample) == ids, name
            assert ours.encode(sample, True) == theirs.encode(sample, allowed_special="all"), name


@pytest.mark.parametrize("name", ENCODINGS)
def test_same_ids_and_pieces_on_a_long_tricky_text(name, pretrained):
    text = long_tricky_text(30_000)
    same = pretrained(name).encode(text) == tiktoken_for(name).encode_ordinary(text)
    assert same
    # A wrong cut shows in the ids only if some token would have crossed it.
    (pieces,) = fast_split.distinct_pieces(text, PATTERNS[name])
    assert set(pieces.distinct.strings()) == {piece.encode() for piece in split(text, name)}


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "o200k_base"])
@pytest.mark.parametrize("stride", [61, pytest.param(1, marks=pytest.mark.opt_in("sweep"))])
def test_same_ids_on_every_code_point(name, stride, pretrained):
    points = code_points(stride)
    exported = pretrained(name).to_huggingface()
    for start in range(0, len(points), 20_000):
        text = "".join(
            f"x{c}'s {c}.com A{c}a'{c}e 1{c}11 {c} \n"
            for c in map(chr, points[start : start + 20_000])
        )
        ours = pretrained(name).encode(text)
        (by_huggingface,) = exported.encode_batch_fast([text])  # it works out no offsets
        same = ours == tiktoken_for(name).encode_ordinary(text) == by_huggingface.ids
        assert same, f"from U+{points[start]:04X}"


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "o200k_base"])
def test_patterns_and_specials_are_openais(name, monkeypatch):
    from tiktoken_ext import openai_public

    for loader in ("load_tiktoken_bpe", "data_gym_to_mergeable_bpe_ranks"):
        monkeypatch.setattr(openai_public, loader, lambda *_, **__: {})
    theirs = getattr(openai_public, name)()
    assert PATTERNS[name] == theirs["pat_str"]
    assert openai_vocabularies.SPECIAL_TOKENS[name] == theirs["special_tokens"]


def test_derived_p50k_has_the_hash_that_openai_pins():
    ranks = sorted(openai_vocabularies.token_ids("p50k_base").items(), key=lambda item: item[1])
    lines = b"".join(base64.b64encode(token) + b" %d\n" % id for token, id in ranks)
    assert hashlib.sha256(lines).hexdigest().startswith("94b5ca7dff4d00767bc256fdd1b27e5b")


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("", "gpt2", []),
        ("a\0b", "gpt2", [64, 188, 65]),
        ("\ufeffhi", "o200k_base", [5574, 3686]),
        ("a\ud83db", "cl100k_base", [64, 5809, 65]),
        ("\ud83e\udd94", "cl100k_base", [9468, 99, 242]),
        ("x\u0558's", "gpt2", [87, 145, 246, 6, 82]),
        ("\x1c's", "cl100k_base", [216, 6, 82]),
        ("a  \n", "gpt2", [64, 220, 220, 198]),
        (" token", "cl100k_base", [4037]),
    ],
)
def test_known_ids(text, name, ids, pretrained):
    assert pretrained(name).encode(text) == load(name).encode(text) == ids


@pytest.mark.parametrize(
    ("unit", "times", "name", "count"),
    [
        ("a", 10**6, "cl100k_base", 125_000),
        (" ", 10**6, "o200k_base", 7813),
        ("7", 10**6, "gpt2", 500_000),
        ("山川日月", 83_333, "o200k_base", 333_332),
    ],
)
def test_one_piece_of_a_megabyte(unit, times, name, count, pretrained, capfd):
    text = unit * times + "<|endoftext|>"
    ids = load(name).encode(text, allow_special=True)
    same = ids == pretrained(name).encode(text, allow_special=True)
    assert same and len(ids) == count + 1
    assert capfd.readouterr().err == ""  # a Rust panic would print here


@pytest.mark.parametrize("alphabet", ["ab", "acgt", "aaaab", "=-", "etaoinshr", "山川日月"])
def test_same_ids_as_tiktoken_on_long_random_pieces(alphabet, pretrained):
    generator = random.Random(0)
    for length in (30, 300, 3000):
        text = "".join(generator.choices(alphabet, k=length))
        assert pretrained("cl100k_base").encode(text) == load("cl100k_base").encode(text)


@given(text=tricky_text)
def test_round_trip_under_patterns_with_gaps_or_groups(text):
    for pattern in (r"\w+", r"(a)(b)?", r"x*", r"(?r)\w\w", r"a\K.", None):
        bpe = train_quietly(text, 270, pattern)
        assert "".join(split(text, pattern)) == text == bpe.decode(bpe.encode(text)), pattern


def test_blocks_do_not_change_the_ids(pretrained, monkeypatch):
    text = long_tricky_text(15_000)
    monkeypatch.setattr(fast_split, "BLOCK_SIZE", 100)
    monkeypatch.setattr(fast_split, "SLICE_SIZE", 50)
    same = pretrained("o200k_base").encode(text) == load("o200k_base").encode(text)
    assert same


@pytest.mark.parametrize("specials", [["<a>", "<a><b>"], ["<a><b>", "<a>"]])
def test_specials_are_text_unless_allowed_and_the_longest_wins(specials):
    bpe = BPE.train("", 258, special_tokens=specials)
    assert bpe.encode("<a><b>") == list(b"<a><b>")
    assert bpe.encode("<a><b>", allow_special=True) == [bpe.special_tokens["<a><b>"]]
    assert bpe.decode([bpe.special_tokens["<a><b>"]]) == "<a><b>"


def test_published_merges_rebuild_the_vocabulary(pretrained):
    gpt2 = pretrained("gpt2")
    assert gpt2.merges[0] == (b" ", b"t", None)
    assert [m.left + m.right for m in gpt2.merges] == [t.bytes for t in gpt2.vocabulary()[256:]]


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(fast_encode, "CACHE_SIZE", 10)
    bpe, generator = BPE.train("red hen", 258), random.Random(0)
    for _ in range(100):
        bpe.encode("".join(generator.choices("abcdef", k=8)))
    bpe.encode("x" * 900)
    assert 0 < len(bpe._encoder._cache) <= 10
    assert max(map(len, bpe._encoder._cache)) == 8


@pytest.mark.parametrize("unit", ["a", " ", "\0", "ab", "é", "="])
def test_pieces_at_the_edge_of_every_matrix(unit, pretrained):
    text = "1".join(unit * length for length in range(1, 260))
    with numpy_routes():
        assert pretrained("gpt2").encode(text) == tiktoken_for("gpt2").encode_ordinary(text)


@pytest.mark.parametrize("first_id", [256, 2**23 - 2, 2**31 - 4])
def test_huge_ids_and_tokens_that_no_text_holds(first_id):
    id_of = {bytes([byte]): byte for byte in range(256)}
    id_of |= {b"ab": first_id, b"ab\xff": first_id + 1, b"c\xff": first_id + 2}
    with numpy_routes():
        ids = fast_encode.Encoder(id_of, PATTERNS["gpt2"]).encode("cab abc")
    assert ids == [ord("c"), first_id, ord(" "), first_id, ord("c")]


def test_equal_strings_get_one_number_and_others_never_share_it():
    generator = random.Random(0)
    strings = [
        b"x" * generator.choice([0, 6, 14, 60]) + bytes(generator.choices(b"\0ab", k=length))
        for length in generator.choices(range(1, 9), k=20_000)
    ]
    distinct, numbers = Spans.of(strings).numbered()
    found = distinct.strings()
    assert sorted(found) == sorted(set(strings))
    assert [found[number] for number in numbers] == strings


def test_encoding_does_not_work_out_the_merge_rules(monkeypatch):
    monkeypatch.delattr(fast_encode.Encoder, "rules")
    bpe, text = BPE.pretrained("gpt2"), "Tokenization is unglamorous. "
    for sample in (text, text * 1000):
        assert bpe.decode(bpe.encode(sample)) == sample
