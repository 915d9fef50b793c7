"""`tokenlab count`, and the file reader behind it."""

import base64
import io
import json
import os
import random
import subprocess
import sys
import tracemalloc
import zipfile
from unittest.mock import patch

import pytest
from hypothesis import given, strategies
from samples import tricky_text

from tokenlab import __version__, corpora, files, load
from tokenlab.cli import main
from tokenlab.tokenizing import counting
from tokenlab.tokenizing.loading import NAMES

TEXT = "Café “naïve” – €5 for the señor\nsecond line\n"


def word_file():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", "<document/>")
    return buffer.getvalue()


@pytest.fixture
def count(tmp_path, capsys):
    def run(content, *options):
        (tmp_path / "sample.txt").write_bytes(content)
        status = main(
            ["count", str(tmp_path / "sample.txt"), "--tokenizer", "gpt2", "--json", *options]
        )
        out, err = capsys.readouterr()
        records = json.loads(out)
        assert status == (0 if records else 1)
        return records[0]["tokens"] if records else None, err

    return run


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "guess"),
    [
        ("utf-8", ""),
        ("utf-8-sig", ""),
        ("utf-16", ""),
        ("utf-32", ""),
        ("utf-16-le", "utf-16-le"),
        ("utf-16-be", "utf-16-be"),
        ("cp1252", "windows-1252"),
    ],
)
def test_files_as_people_save_them(count, encoding, guess, line_end):
    tokens, notice = count(TEXT.replace("\n", line_end).encode(encoding))
    assert tokens == len(load("gpt2").encode(TEXT))
    assert f"Guessed the encoding {guess}" in notice if guess else notice == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_raw_counts_the_bom_and_line_ends(count, encoding):
    content = "one\r\ntwo\r\n".encode(encoding)
    assert count(content)[0] == 4
    assert count(content, "--raw")[0] == count(content, "--raw", "--encoding", encoding)[0] == 9


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("", ""),
        ("say <|endoftext|> now", ""),
        ("a\0b  \u200b ", "NULs"),
        ("Hello\0", "NULs"),
        ("\u1112\u1161\u11ab", "decomposed accents"),
        ("BM is how this text starts", ""),
        ("BMW é \x1b[31mred\x1b[0m", "colour codes (2)"),
        ("cafe\u0301", "decomposed accents"),
        pytest.param("tea " * 24_999 + "cafe\u0301", "decomposed accents", id="far in"),
        ("5\xa0km", "no-break spaces (1)"),
    ],
)
def test_text_counts_as_typed(count, text, notice):
    tokens, said = count(text.encode())
    assert tokens == len(load("gpt2").encode(text))
    assert notice in said if notice else said == ""


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        ("Turkish", "cp1254"),
        ("Czech", "cp1250"),
        ("Russian", "cp1251"),
        ("Japanese", "shift_jis"),
        ("Japanese", "iso2022_jp"),
    ],
)
def test_older_encodings_give_the_clean_count_and_a_notice(count, language, encoding):
    content = corpora.translations()[language].text.encode(encoding, "ignore")
    clean = len(load("gpt2").encode(content.decode(encoding)))
    tokens, notice = count(content)
    assert tokens == clean and "Guessed the encoding" in notice
    assert count(content, "--encoding", encoding) == (clean, "")


def test_the_guess_reads_the_whole_file(count):
    text = "plain words\n" * 30_000 + TEXT
    assert count(text.encode("cp1252"))[0] == len(load("gpt2").encode(text))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF file"),
        (word_file(), "a Word file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "a Word file"),
        (b"{\\rtf1\\ansi hello}", "a Word file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "an image (PNG)"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "an image (JPG)"),
        (bytes(range(256)), "not valid utf-8 at byte 128"),
        ("é".encode() * 3 + b" \xe9 ", "--encoding"),
        ("it’s caf".encode() + b"\xe9", "--encoding"),
        (b"\xff\xfea\0b", "not valid utf-16-le"),
    ],
    ids=range(10),
)
def test_other_kinds_of_file_are_named(count, content, cause):
    tokens, message = count(content)
    assert tokens is None and cause in message


def test_bad_paths_are_named_and_the_other_files_still_count(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_text("one two")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(files.SIZE_LIMIT + 1)
    assert main(["count", "gone\x1b[2J", ".", "--model", "gpt-4", "huge.txt", "good.txt"]) == 1
    out, err = capsys.readouterr()
    assert "good.txt: 2 tokens in cl100k_base" in out and "$0.000060" in out and "2026-12-16" in out
    for part in ("gone‹U+001B›[2J: there is no such file", "is a folder", "limit of 100 MB"):
        assert part in err


def test_json_has_one_object_for_each_file_and_tokenizer(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.txt").write_text("one")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"one two")))
    assert main(["count", "--json", str(tmp_path / "a.txt"), "-"]) == 0
    found = [
        (r["file"][-1], r["tokenizer"], r["tokens"]) for r in json.loads(capsys.readouterr().out)
    ]
    assert found == [
        ("t", "cl100k_base", 1),
        ("t", "o200k_base", 1),
        ("-", "cl100k_base", 2),
        ("-", "o200k_base", 2),
    ]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--version"], 0, __version__),
        (["count", "--help"], 0, "--tokenizer"),
        ([], 2, "required"),
        (["count", "--tokenizer", "gtp2"], 2, "Did you mean 'gpt2'"),
        (["count", "--model", "nonsense"], 2, "Unknown model"),
        (["count", "--encoding", "base64"], 2, "Unknown encoding"),
        (["count", "--what\x1b"], 2, "--what‹U+001B›"),
    ],
)
def test_usage(words, status, said, capsys):
    with pytest.raises(SystemExit) as stop:
        main(words)
    assert stop.value.code == status
    assert said in "".join(capsys.readouterr())


def test_names_in_other_scripts_work_under_an_ascii_locale(tmp_path):
    (tmp_path / "моя 猫.txt").write_text("one two")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "tokenlab", "count", "моя 猫.txt", "--tokenizer", "bytes"]
    options = {"cwd": tmp_path, "env": os.environ | ascii_only}
    assert b": 7 tokens" in subprocess.check_output(command, **options)
    assert (
        json.loads(subprocess.check_output([*command, "--json"], **options))[0]["file"]
        == "моя 猫.txt"
    )


def test_read_text_warns_of_a_guess(tmp_path):
    (tmp_path / "old.txt").write_bytes(TEXT.encode("cp1252"))
    with pytest.warns(UserWarning, match="windows-1252"):
        assert files.read_text(tmp_path / "old.txt") == TEXT


def test_a_byte_order_mark_wins_over_a_named_encoding(count):
    clean, _ = count(TEXT.encode())
    tokens, notice = count(TEXT.encode("utf-16"), "--encoding", "cp1251")
    assert tokens == clean and "mark says utf-16-le, so cp1251 was not used" in notice
    assert count(TEXT.encode("utf-16"), "--encoding", "utf-16") == (clean, "")


def test_escapes_get_a_notice(count):
    assert "escapes, counted as typed" in count(json.dumps("Привет").encode())[1]


@given(
    parts=strategies.lists(
        tricky_text | strategies.sampled_from('a1,;:"。，、！？፡።།។။.ั/\n\t '), max_size=9
    )
)
def test_counting_in_blocks_is_exact(parts):
    text = "".join(parts)
    with patch.multiple(counting, BLOCK=1, LEAD_IN=3):
        for name in NAMES:
            assert counting.count_tokens(text, load(name)) == len(load(name).encode(text)), name


@pytest.mark.parametrize("name", ["o200k_base", "bert", "smollm2", "xlm-r"])
@pytest.mark.parametrize(
    "line", ["人人生而自由，在尊严上一律平等。\n", '1,2.5,"x"\n', "ሰው፡ሁሉ።\n\n", "ที่นี่ ", "[1]\n"]
)
def test_text_in_any_script_is_counted_in_small_blocks(name, line):
    with patch.multiple(counting, BLOCK=20, LONGEST_RUN=40, LONGEST_RUN_FOR_HUGGING_FACE=40):
        assert counting.count_tokens(line * 50, load(name)) == len(load(name).encode(line * 50))


@pytest.mark.parametrize(("name", "limit"), [("gpt2", 1_000_000), ("smollm2", 100_000)])
def test_an_unbroken_run_is_refused(count, name, limit):
    tokens, said = count(b"A b " + b"ACGT" * (limit // 3), "--tokenizer", name)
    assert tokens is None and f"sample.txt: It runs for over {limit:,} characters" in said


def test_reading_holds_no_more_than_two_copies_of_a_text(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SIZE_LIMIT", 2_000_000)  # reading reserves this much
    (tmp_path / "wide.txt").write_text(
        "\ufeff🦔e\u0301\r" + "word\r\n" * 200_000, "utf-8", newline=""
    )
    files.read_file(tmp_path / "wide.txt", None, False, "")  # its imports are not the subject
    tracemalloc.start()
    files.read_file(tmp_path / "wide.txt", None, False, "")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8.5 * (tmp_path / "wide.txt").stat().st_size  # four bytes for each character


@pytest.mark.parametrize("text", ["+Abstract\n", "see~{VPND~} x\n"])
def test_ascii_is_never_taken_for_a_code_of_other_letters(text, count):
    assert count(text.encode()) == (len(load("gpt2").encode(text)), "")


def test_an_image_in_base64_gets_a_notice_and_a_long_word_does_not(count):
    image = base64.b64encode(random.Random(0).randbytes(600)).decode()
    for request in [{"url": "data:image/png;base64,AAAA"}, {"type": "image", "data": image}]:
        assert "Has base64" in count(json.dumps(request).encode())[1]
    assert count(b"ACGT" * 500 + b" Route66 " * 100)[1] == ""
