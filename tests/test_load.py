"""`load` with hub ids, files and the libraries' own objects."""

import base64
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
import types
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

import huggingface_hub.constants
import pytest
import tokenizers
from hypothesis import given
from samples import tricky_text
from tokenizers import decoders, models, normalizers, pre_tokenizers, processors

from tokenlab import BPE, corpora, languages, load, playground, show
from tokenlab.cli import main
from tokenlab.data.cache import fetch
from tokenlab.tokenizing import counting, loading
from tokenlab.tokenizing.tiktoken_adapter import tiktoken_encoding

TEXT = "The café's 🦔 costs 12345 yen.\n\n    नमस्ते"


def like_llama():
    """▁ for a space and before the text, no cuts, and a token for each byte that it lacks."""
    spellings = ["<s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", "▁a", "▁▁"]
    model = models.BPE(
        {spelling: id for id, spelling in enumerate(spellings)},
        [("▁", "▁"), ("▁", "a")],
        byte_fallback=True,
    )
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()])
    tokenizer.add_special_tokens(["<s>"])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return tokenizer


@pytest.fixture(scope="module")
def trained():
    return BPE.train(corpora.prose()[:20_000], 400, "cl100k_base", ["<|end|>"], name="mine")


def rank_lines(bpe):
    return [f"{base64.b64encode(token.bytes).decode()} {token.id}" for token in bpe.vocabulary()]


@pytest.fixture
def sources(trained, tmp_path):
    """The same tokenizer in each form, with the options that the form needs."""
    (tmp_path / "my model").mkdir()
    trained.to_huggingface().save(str(tmp_path / "my model/tokenizer.json"))
    trained.save(tmp_path / "saved.json")
    (tmp_path / "mine.tiktoken").write_text("\n".join(rank_lines(trained)))
    wrapper = types.SimpleNamespace(backend_tokenizer=trained.to_huggingface(), name_or_path="w")
    plain = [tmp_path / "my model", str(tmp_path / "my model/tokenizer.json")]
    plain += [tmp_path / "saved.json", trained.to_tiktoken(), trained.to_huggingface(), wrapper]
    ranks = (tmp_path / "mine.tiktoken", {"pattern": "cl100k_base"})
    return [*((source, {}) for source in [*plain, trained]), ranks]


def test_every_form_gives_the_same_tokens_and_can_be_pickled(sources, trained):
    for source, options in sources:
        tokenizer = load(source, **options)
        for each in (tokenizer, pickle.loads(pickle.dumps(tokenizer))):
            assert each.tokenize(TEXT + "<|end|>") == trained.tokenize(TEXT + "<|end|>"), source
            assert each.decode(each.encode(TEXT)) == TEXT
            assert each.vocabulary() == trained.vocabulary()
        assert options or tokenizer.encode("<|end|>", allow_special=True) == [399]


def test_every_form_works_where_a_name_does(sources, trained, tmp_path, capsys):
    pair = {name: corpora.translations()[name] for name in ("English", "French")}
    amount = f"{len(trained.encode(TEXT))} tokens"
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8")
    for source, options in sources:
        given = load(source, **options) if options else source
        assert amount in show(TEXT, given).plain
        assert amount in playground(given, text=TEXT)._viewer.value
        assert languages.premiums(given, pair) == languages.premiums(trained, pair)
        if isinstance(source, str | os.PathLike):
            flags = [f"--{name}={value}" for name, value in options.items()]
            assert main(["count", f"--tokenizer={source}", *flags, str(tmp_path / "text.txt")]) == 0
            assert amount in capsys.readouterr().out


def test_settings_that_falsify_a_count_are_dropped_and_the_original_keeps_them(tmp_path):
    theirs = BPE.train(TEXT, 280).to_huggingface()
    ids = theirs.encode(TEXT).ids
    theirs.enable_truncation(4)
    theirs.enable_padding(length=99)
    theirs.model.dropout = 0.9
    theirs.save(str(tmp_path / "tokenizer.json"))
    before = theirs.to_str()
    assert load(theirs).encode(TEXT) == load(tmp_path).encode(TEXT) == ids
    assert theirs.to_str() == before and not theirs.encode_special_tokens


def test_fallback_tokens_show_their_real_bytes():
    tokens = load(like_llama()).tokenize("a🦔")
    assert [token.bytes for token in tokens] == ["▁a".encode(), b"\xf0", b"\x9f", b"\xa6", b"\x94"]


def byte_level():
    return BPE.train(TEXT, 280, special_tokens=["<|im_end|>"]).to_huggingface()


def test_an_added_token_is_plain_text_and_special_only_if_it_says_so():
    theirs = byte_level()
    theirs.add_tokens(["café au lait"])
    ours = load(theirs)
    assert [token.bytes.decode() for token in ours.tokenize("café au lait")] == ["café au lait"]
    assert "café au lait" not in ours.special_tokens and "<|im_end|>" in ours.special_tokens


def test_an_added_word_decodes_as_it_is_and_an_added_letter_spoils_no_byte():
    theirs = byte_level()
    theirs.add_tokens(["Straße", "é"])  # é is also how the vocabulary spells the first byte of 鲁
    ours, text = load(theirs), "Die Straße, 鲁 🦔Straße"
    assert ours.encode(text).count(280) == 2 and ours.decode(ours.encode(text)) == text


def configured(folder, config):
    BPE.train("a", 256).to_huggingface().save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder


CONFIGS = [
    {"added_tokens_decoder": {"256": {"content": "<|photo|>", "special": True}}},
    {"additional_special_tokens": ["<|photo|>"]},
    {"extra_special_tokens": {"image_token": "<|photo|>"}},
    {"eos_token": {"__type": "AddedToken", "content": "<|photo|>"}, "bos_token": None},
]


@pytest.mark.parametrize("config", CONFIGS)
def test_a_token_that_only_the_config_names_gets_its_id(config, tmp_path):
    assert len(load(configured(tmp_path, {})).encode("<|photo|>", allow_special=True)) == 9
    for source in (configured(tmp_path, config), tmp_path / "tokenizer.json"):
        assert load(source).encode("<|photo|>", allow_special=True) == [256]
        assert len(load(source).encode("<|photo|>")) == 9


@pytest.mark.parametrize("config", [[], {"added_tokens_decoder": {"300": {"content": "<x>"}}}])
def test_a_config_that_does_not_fit_is_refused(config, tmp_path):
    with pytest.raises(ValueError, match="tokenizer_config.json does not fit"):
        load(configured(tmp_path, config))


def test_a_letter_that_has_no_token_gets_a_message_and_later_files_are_counted(tmp_path, capsys):
    tokenizers.Tokenizer(models.Unigram([("a", -1.0)])).save(str(tmp_path / "tokenizer.json"))
    with pytest.raises(ValueError, match="cannot encode this text"):
        show("ab", tmp_path)
    for name in ("ab", "aaa"):
        (tmp_path / name).write_text(name)
    assert main(["count", f"--tokenizer={tmp_path}", f"{tmp_path}/ab", f"{tmp_path}/aaa"]) == 1
    out, err = capsys.readouterr()
    assert "3 tokens" in out and "cannot encode this text" in err


def test_a_rank_file_may_end_with_an_empty_token_as_whispers_does(trained, tmp_path):
    (tmp_path / "a.tiktoken").write_text("\n".join([*rank_lines(trained), "= 399\n"]))
    ours = load(tmp_path / "a.tiktoken", pattern="cl100k_base")
    assert ours.tokenize(TEXT) == trained.tokenize(TEXT)
    assert (ours.vocab_size, ours.decode([399])) == (400, "")


def test_ids_with_gaps():
    theirs = tokenizers.Tokenizer(models.WordLevel({"?": 0, "cat": 7}, unk_token="?"))
    theirs.pre_tokenizer = pre_tokenizers.Whitespace()
    ours = load(theirs)
    assert (ours.vocab_size, ours.decode([7]), len(ours.vocabulary())) == (8, "cat", 2)
    with pytest.raises(ValueError, match="Unknown token id 3"):
        ours.decode([3])


def test_a_long_run_keeps_tiktokens_ids_under_a_pattern_with_gaps(trained, tmp_path):
    (tmp_path / "a.tiktoken").write_text("\n".join(rank_lines(trained)))
    ours, text = load(tmp_path / "a.tiktoken", pattern=r"(\p{L})+"), "the,1" * 30_000
    assert ours.encode(text) == ours._encoding.encode_ordinary(text)


@given(tricky_text)
def test_blocks_are_exact_for_a_tokenizer_that_marks_the_start(text):
    tokenizer, text = load(like_llama()), f"a a {text} <s> a  a" * 3
    with patch.object(counting, "BLOCK", 1):
        counted = counting.count_tokens(text, tokenizer, allow_special=True)
    assert counted == len(tokenizer.encode(text, allow_special=True))


def test_count_can_allow_special_tokens(tmp_path, capsys):
    (tmp_path / "prompt.txt").write_text("<|im_start|>user\nHi<|im_end|>")
    for flags, expected in ((["--allow-special"], 5), ([], 15)):
        main(["count", "--tokenizer=qwen", "--json", *flags, str(tmp_path / "prompt.txt")])
        assert json.loads(capsys.readouterr().out)[0]["tokens"] == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(encoding, trained, tmp_path):
    contents = {
        "a.json": trained.to_huggingface().to_str(pretty=True),
        "a.tiktoken": "\n".join(rank_lines(trained)) + "\n\n",
    }
    for (name, content), pattern in zip(contents.items(), (None, "cl100k_base")):
        (tmp_path / name).write_text(content, encoding, newline="\r\n")
        assert load(tmp_path / name, pattern=pattern).encode(TEXT) == trained.encode(TEXT)


def test_a_changed_file_is_read_again_and_a_name_wins_over_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for size in (257, 259):
        BPE.train("banana bandana", size).save("gpt-4o-mine.json")
        assert load("gpt-4o-mine.json").vocab_size == size
    (tmp_path / "gpt2").mkdir()
    shutil.copy(fetch("bert-tokenizer.json"), "gpt2/tokenizer.json")
    assert (load("gpt2").vocab_size, load("./gpt2").vocab_size) == (50_257, 30_522)


@pytest.mark.parametrize(
    ("content", "pattern", "cause"),
    [
        (b"", None, "another kind"),
        (b"\n\x0e\n\x05<unk>\x15\x00", None, "another kind"),
        (b'{"hello": 0}', None, "JSON of another kind"),
        (b'{"model": {"ty', None, "not whole, valid JSON"),
        (b'{"model": {"type": "New"}}', None, "damaged, or too new"),
        (b'{"model": {}}', "gpt2", "its own pattern"),
        (b"version https://git-lfs.github.com/spec/v1\n", None, "git lfs pull"),
        (b"YQ== 0\n", None, "does not hold its split pattern"),
        (b"YQ== 0\n", "(", "not a regular expression"),
        (b"YQ== 0\n", "gpt2", "no token for the byte 0x00"),
        (b"YQ== 0\nYg== 0\n", "gpt2", "twice"),
        (b"YQ== 0\nYg==\n", "gpt2", "line 2"),
    ],
)
def test_a_wrong_file_gets_its_cause(content, pattern, cause, tmp_path):
    (tmp_path / "it").write_bytes(content)
    with pytest.raises(ValueError, match=f"Could not load .*it: .*{cause}"):
        load(tmp_path / "it", pattern=pattern)


def test_other_wrong_sources(tmp_path):
    for source, cause in {
        tmp_path: "no tokenizer.json.*AutoTokenizer",
        "gone/tokenizer.json": "no such file",
        "~/gone": "no such file",
        "bert-base-cased": "needs its owner",
    }.items():
        with pytest.raises(ValueError, match=cause):
            load(source)
    with pytest.raises(ValueError, match="only for a .tiktoken"):
        load("gpt2", pattern="gpt2")
    with pytest.raises(TypeError, match="use_fast=True"):
        load(types.SimpleNamespace(convert_ids_to_tokens=None))
    with pytest.raises(TypeError, match="got int"):
        load(3)


class Hub(BaseHTTPRequestHandler):
    FAILURES = {"gated": (403, "GatedRepo"), "gone": (404, "RepoNotFound")}
    FAILURES |= {"bare": (404, "EntryNotFound"), "blocked": (403, "")}

    def do_HEAD(self):
        self.server.paths.append(self.path)
        name, content = self.path.split("/")[2], self.server.content
        if self.path.endswith("config.json"):
            name = {"plain": "bare", "flaky": "blocked"}.get(name, name)
            content = json.dumps(CONFIGS[1]).encode()
        status, code = self.FAILURES.get(name, (200, ""))
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{len(content)}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.content = [], like_llama().to_str().encode()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TOKENLAB_ROUTES", "hub")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        yield server
        server.shutdown()
    loading._from_hub.cache_clear()


def test_only_the_tokenizers_two_files_are_fetched_and_it_then_works_offline(hub, monkeypatch):
    assert load("us/model").name == "us/model"
    assert set(hub.paths) == {
        f"/us/model/resolve/main/tokenizer{kind}.json" for kind in ("", "_config")
    }
    assert list(load("us/plain").special_tokens) == ["<s>"]
    loading._from_hub.cache_clear()
    hub.paths.clear()
    monkeypatch.setenv("TOKENLAB_ROUTES", "none")
    assert load("us/model").encode("a a<|photo|>", allow_special=True) == [259, 259, 261]
    with pytest.raises(ValueError, match="TOKENLAB_ROUTES.*pass that file"):
        load("us/other")
    assert hub.paths == []


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("gated", "Accept its terms"),
        ("gone", "Check the spelling"),
        ("bare", "no tokenizer.json.*AutoTokenizer"),
        ("blocked", "403.*pass that file.*AutoTokenizer"),
        ("flaky", "403"),
    ],
)
def test_a_refusal_says_what_to_do(name, advice, hub):
    with pytest.raises(ValueError, match=f"Could not load us/{name}.*{advice}"):
        load(f"us/{name}")


def test_a_tiktoken_object_is_used_as_it_is():
    assert load(tiktoken_encoding("gpt2")).tokenize(TEXT) == load("gpt2").tokenize(TEXT)


@pytest.mark.parametrize(
    ("name", "size", "ids"),
    [
        ("qwen", 151_851, [9707, 51950, 220, 16, 17]),
        ("tekken", 131_072, [22177, 101840, 1204, 1129, 1032, 1049, 1050]),
    ],
)
def test_known_ids_of_the_open_vocabularies(name, size, ids):
    assert (load(name).vocab_size, load(name).encode("Hello cafe\u0301 12")) == (size, ids)


THEIR_ENCODERS = """
import json, sys
from importlib.resources import files
from dashscope import get_tokenizer
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from transformers import AutoTokenizer
import tokenlab

texts = json.load(sys.stdin)
qwen = get_tokenizer("qwen-turbo")
tekken = Tekkenizer.from_file(str(files("mistral_common") / "data/tekken_240718.json"))
for text in texts:
    assert tokenlab.load("qwen").encode(text, allow_special=True) == qwen.encode(text)
    assert tokenlab.load("tekken").encode(text) == tekken.encode(text, bos=False, eos=False)
for special, id in tokenlab.load("qwen").special_tokens.items():
    assert qwen.encode(special) == [id]
for special, id in tokenlab.load("tekken").special_tokens.items():
    assert tekken.id_to_piece(id) == special
for repository in ("FacebookAI/roberta-base", "google-bert/bert-base-cased", "google-t5/t5-small"):
    theirs = AutoTokenizer.from_pretrained(repository)
    for text in texts:
        ids = theirs.encode(text, add_special_tokens=False)
        assert tokenlab.load(theirs).encode(text, allow_special=True) == ids, repository
        assert tokenlab.load(repository).encode(text, allow_special=True) == ids, repository
"""


@pytest.mark.opt_in("makers")
def test_same_ids_as_the_makers_own_encoders(tmp_path, all_corpora):
    makers = ["dashscope==2.0.2", "mistral-common==1.13.1", "transformers"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-qt", tmp_path, *makers], check=True)
    texts = [TEXT, "Hello cafe\u0301 12", "<|im_end|> [INST] </s>", "a" * 60_000, "人人" * 30_000]
    texts += [
        text[start : start + 5000]
        for text in all_corpora.values()
        for start in range(0, len(text), 50_000)
    ]
    paths = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    subprocess.run(
        [sys.executable, "-c", THEIR_ENCODERS],
        input=json.dumps(texts).encode(),
        env=os.environ | {"PYTHONPATH": paths},
        check=True,
    )
