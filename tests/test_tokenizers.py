"""`load`, and the word, WordPiece and Unigram tokenizers."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from samples import tricky_text

import tokenlab
from tokenlab import BPE, Tokenizer, Unigram, WordPiece, corpora, load
from tokenlab.patterns.splitting import blocks
from tokenlab.tokenizing.huggingface_adapter import huggingface_tokenizer
from tokenlab.tokenizing.loading import NAMES
from tokenlab.words import WordTokenizer, split_words

OTTER = "the quick otter swims under seven wooden bridges"
TRAINERS = {BPE: 270, WordPiece: 45, Unigram: 30, WordTokenizer: 20}


@pytest.fixture(params=[*NAMES, *TRAINERS])
def tokenizer(request):
    kind = request.param
    return load(kind) if kind in NAMES else kind.train(OTTER, TRAINERS[kind])


def test_every_tokenizer_keeps_the_same_contract(tokenizer):
    ids = tokenizer.encode("the otter swims")
    assert isinstance(tokenizer, Tokenizer)
    assert tokenizer.decode(ids) == "the otter swims"
    assert [token.id for token in tokenizer.tokenize("the otter swims")] == ids
    assert tokenizer.encode("") == []
    assert tokenizer.encode("a\ud83db") == tokenizer.encode("a\ufffdb")


def test_every_tokenizer_names_bad_input(tokenizer):
    for id in (-1, tokenizer.vocab_size, 2**70):
        with pytest.raises(ValueError, match=f"Unknown token id {id}"):
            tokenizer.decode([id])
    with pytest.raises(TypeError, match="whole numbers"):
        tokenizer.decode("text")
    with pytest.raises(TypeError, match="got bytes"):
        tokenizer.encode(b"text")


@pytest.mark.parametrize("name", NAMES)
def test_counting_in_blocks_gives_the_same_ids(name, all_corpora):
    text = all_corpora["code"][:30_000] + all_corpora["languages"][::150]
    assert [id for part in blocks(text, 50) for id in load(name).encode(part)] == load(name).encode(
        text
    )


def test_names():
    assert load("gpt-4o") is load("o200k_base")
    assert load("davinci") is load("gpt2")
    with pytest.raises(ValueError, match="Did you mean 'cl100k_base'"):
        load("cl100k")
    with pytest.raises(ValueError, match="Did you mean 'GPT-4o'"):
        load("gpt4o")


@pytest.mark.parametrize(
    ("name", "special", "id"),
    [("gpt2", "<|endoftext|>", 50256), ("smollm2", "<|im_end|>", 2), ("bert", "[SEP]", 102)],
)
def test_typed_specials_are_text_unless_allowed(name, special, id):
    assert load(name).encode(special, allow_special=True) == [id]
    assert id not in load(name).encode(special)


def test_import_loads_nothing_heavy():
    program = "import sys, tokenlab; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "regex", "tiktoken", "matplotlib", "httpx2", "nltk"} & set(loaded)


def test_every_public_name_exists():
    assert [getattr(tokenlab, name).__name__ for name in tokenlab.__all__] == tokenlab.__all__


def test_nltk_words_need_no_data_and_keep_their_quotes():
    assert split_words("Hi there.") == ["Hi", "there", "."]
    assert split_words('She said "go". I can\'t') == [
        "She",
        "said",
        '"',
        "go",
        '"',
        ".",
        "I",
        "ca",
        "n't",
    ]


@given(tricky_text.map(lambda text: text.replace("_", '"').replace("!", "`")))
def test_nltk_words_are_the_text_without_its_whitespace(text):
    assert "".join(split_words(text)) == "".join(text.split())


@pytest.fixture(scope="module", params=[(WordPiece, "bert"), (Unigram, "t5")], ids=["bert", "t5"])
def ours(request):
    kind, name = request.param
    return kind.pretrained(name)


@pytest.mark.parametrize("stride", [20, pytest.param(1, marks=pytest.mark.opt_in("thorough"))])
def test_same_ids_as_huggingface_on_the_corpora(ours, all_corpora, stride):
    library = huggingface_tokenizer(ours.name)
    for kind, whole in all_corpora.items():
        text = "\n".join(whole.split("\n")[::stride])
        theirs = library.encode_batch_fast(list(blocks(text, 100_000)), add_special_tokens=False)
        same = ours.encode(text) == [id for encoding in theirs for id in encoding.ids]
        assert same, kind


@given(text=tricky_text)
def test_same_ids_as_huggingface_on_tricky_text(ours, text):
    assert ours.encode(text) == load(ours.name).encode(text)


@pytest.mark.parametrize("kind", [WordPiece, Unigram])
def test_an_unknown_character_is_never_dropped(kind):
    with pytest.warns(UserWarning, match="stopped early"):
        tokenizer = kind.train("at at a t", 50)
    assert 0 in tokenizer.encode("cat")
    assert 0 not in tokenizer.encode("tata")
    with pytest.raises(ValueError, match="at least"):
        kind.train(OTTER, 5)
    with pytest.warns(UserWarning, match="at 1 of"):
        assert kind.train("", 10).encode("x") == [0]


def test_training_does_not_depend_on_hash_order():
    program = "from tokenlab import Unigram, WordPiece\nfor kind in Unigram, WordPiece:\n"
    program += f"    print(kind.train({OTTER!r}, 45).vocabulary())"
    results = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(results) == 1


def test_unigram_fills_its_vocabulary_with_common_words():
    unigram = Unigram.train(corpora.prose()[:50_000], 400)
    assert unigram.vocab_size == 400
    assert [token.bytes.decode() for token in unigram.tokenize("the and")] == ["▁the", "▁and"]
