import json
import os

import pytest
from hypothesis import given
from samples import PROJECT, train_quietly, tricky_text

from tokenlab import BPE, corpora
from tokenlab.bpe.saving import _checksum

EXPORTABLE = [
    "gpt2",
    "cl100k_base",
    "o200k_base",
    None,
    r"\w+",
    r"[\s\S]+",
    r"(?i:'s|'t)| ?(\p{L}+)|\d{1,2}|\s+(?!\S)|.",
]


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    """For each pattern: a tokenizer, and its copies from a file, in tiktoken and in tokenizers."""
    text = corpora.prose()[:5000] + corpora.code()[:5000] + "é猫 12345  \n\n" * 20
    path, made = tmp_path_factory.mktemp("saved") / "bpe.json", {}
    for pattern in EXPORTABLE:
        bpe = BPE.train(text, 600, pattern, ["<|endoftext|>", "<end turn>"])
        bpe.save(path)
        made[pattern] = bpe, BPE.load(path), bpe.to_tiktoken(), bpe.to_huggingface()
    return made


@given(text=tricky_text)
def test_every_copy_gives_the_same_ids(copies, text):
    text = f"{text}<end turn>{text}"
    for pattern, (bpe, loaded, in_tiktoken, in_huggingface) in copies.items():
        ids = bpe.encode(text, allow_special=True)
        assert loaded.encode(text, allow_special=True) == ids, pattern
        assert in_tiktoken.encode(text, allowed_special="all") == ids, pattern
        assert in_tiktoken.encode_ordinary(text) == bpe.encode(text), pattern
        assert in_huggingface.encode(text).ids == ids, pattern


@pytest.mark.parametrize("pattern", EXPORTABLE)
def test_saving_keeps_everything(copies, pattern):
    bpe, loaded, _, _ = copies[pattern]
    for part in ("name", "vocab_size", "pattern", "merges", "special_tokens"):
        assert getattr(loaded, part) == getattr(bpe, part)


def test_a_published_vocabulary_survives_saving_and_export(pretrained, tmp_path):
    bpe, text = pretrained("p50k_base"), corpora.code()[:20_000] + "<|endoftext|>"
    bpe.save(tmp_path / "p50k.json")
    ids = bpe.encode(text, allow_special=True)
    assert BPE.load(tmp_path / "p50k.json").encode(text, allow_special=True) == ids
    assert bpe.to_huggingface().encode(text).ids == ids


def test_a_version_1_file_still_opens():
    bpe = BPE.load(PROJECT / "tests" / "data" / "bpe-v1.json")
    assert bpe.merges == [(b"a", b"n", 4), (b"b", b"an", 2), (b"an", b"a", 2)]
    assert bpe.encode("banana<end turn>", allow_special=True) == [257, 258, 259]


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [(r"\bx", "differ"), (r"^a", "differ"), (r"(a)\1", "differ"), ("a*", "empty")],
)
@pytest.mark.parametrize("export", [BPE.to_tiktoken, BPE.to_huggingface])
def test_exports_refuse_patterns_that_other_engines_read_differently(pattern, reason, export):
    with pytest.raises(ValueError, match=f"Cannot export the pattern.*{reason}"):
        export(train_quietly("aa xa", 257, pattern))


def test_exports_refuse_specials_that_they_would_confuse():
    with pytest.raises(ValueError, match="begins"):
        BPE.train("", 258, special_tokens=["<a>", "<a><b>"]).to_tiktoken()
    with pytest.raises(ValueError, match="spelled like"):
        BPE.train("", 257, special_tokens=["x"]).to_huggingface()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:100], "corrupt.*JSON"),
        (lambda text: "", "corrupt"),
        (lambda text: "[]", "not a saved tokenlab BPE"),
        (lambda text: text.replace("[110, 97, 256]", "[111, 97, 256]"), "corrupt.*checksum"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "version 2, newer"),
        (lambda text: json.dumps(json.loads(text) | {"version": "x"}), "corrupt.*version"),
    ],
)
def test_a_bad_file_names_its_fault(damage, cause, tmp_path):
    path = tmp_path / "bpe.json"
    BPE.train("banana", 258).save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=cause):
        BPE.load(path)


def forged(path, change):
    """A small saved tokenizer with `change` made to it, and a checksum to match."""
    content = {
        "name": "forged",
        "pattern": None,
        "byte_ids": list(range(256)),
        "merges": [[97, 98, 256], [99, 100, 257]],
        "counts": [2, 1],
        "special_tokens": {"<end>": 258},
    } | change
    header = {"format": "tokenlab-bpe", "version": 1, "sha256": _checksum(content)}
    path.write_text(json.dumps(header | content))
    return path


def test_a_sound_file_from_another_program_opens(tmp_path):
    bpe = BPE.load(forged(tmp_path / "bpe.json", {}))
    assert bpe.encode("abcd<end>", allow_special=True) == [256, 257, 258]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pattern": "("}, "not a regular expression"),
        ({"byte_ids": list(range(255))}, "256 byte tokens"),
        ({"byte_ids": [*range(256), 300]}, "256 byte tokens"),
        ({"special_tokens": {"<end>": 258.5}}, "whole numbers"),
        ({"special_tokens": {"<end>": -1}}, "whole numbers"),
        ({"special_tokens": {"<end>": 2**31 - 1}}, "whole numbers"),
        ({"special_tokens": {"<end>": 97}}, "not distinct"),
        ({"special_tokens": {"<end>": 257}}, "not distinct"),
        ({"merges": [[97, 98, 257], [99, 100, 256]]}, "out of order"),
        ({"merges": [[97, 98, 256], [97, 98, 257]]}, "repeated"),
        ({"merges": [[97, 98, 256], [99, 999, 257]]}, "lacks a definition of 999"),
        ({"counts": [2]}, "one count for each merge"),
        ({"counts": [3, 2, 1]}, "one count for each merge"),
        ({"special_tokens": {"": 258}}, "empty special token"),
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_content(change, cause, tmp_path):
    with pytest.raises(ValueError, match=f"is corrupt: .*{cause}"):
        BPE.load(forged(tmp_path / "bpe.json", change))


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "bpe.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        BPE.train("banana", 258).save(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("bpe.json", "old")]
