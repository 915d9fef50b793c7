"""OpenAI's published vocabularies, read from the verified data files."""

import binascii
import json

from tokenlab._support.input_checks import unknown_name
from tokenlab.data.cache import fetch

END_OF_TEXT = "<|endoftext|>"
SPECIAL_TOKENS = {
    "gpt2": {END_OF_TEXT: 50256},
    "p50k_base": {END_OF_TEXT: 50256},
    "cl100k_base": {
        END_OF_TEXT: 100257,
        "<|fim_prefix|>": 100258,
        "<|fim_middle|>": 100259,
        "<|fim_suffix|>": 100260,
        "<|endofprompt|>": 100276,
    },
    "o200k_base": {END_OF_TEXT: 199999, "<|endofprompt|>": 200018},
}
_SAME_RANKS = {"r50k_base": "gpt2", "o200k_harmony": "o200k_base"}  # harmony adds chat markers

# Vocabulary files spell each byte as a visible character. The 68 bytes with no glyph of their
# own borrow the characters from U+0100 on, which is how a space came to be written as Ġ.
_INVISIBLE = [*range(33), *range(127, 161), 173]
_SPELLING = {byte: 256 + place for place, byte in enumerate(_INVISIBLE)}
_UNSPELLING = {_SPELLING.get(byte, byte): byte for byte in range(256)}


def spell(token: bytes) -> str:
    return token.decode("latin-1").translate(_SPELLING)


def unspell(spelling: str) -> bytes:
    return spelling.translate(_UNSPELLING).encode("latin-1")


def base_model(name: str) -> str:
    """A fine-tuned model is named ft:BASE:OWNER:..."""
    return name.split(":")[1] if name.startswith("ft:") else name


def encoding_name(name: str) -> str | None:
    """The encoding that `name` stands for, be it an encoding or an OpenAI model."""
    if name in SPECIAL_TOKENS:
        return name
    from tiktoken.model import encoding_name_for_model

    try:
        encoding = name if name in _SAME_RANKS else encoding_name_for_model(base_model(name))
    except KeyError:
        return None
    encoding = _SAME_RANKS.get(encoding, encoding)
    return encoding if encoding in SPECIAL_TOKENS else None


def token_ids(encoding: str) -> dict[bytes, int]:
    """Every ordinary token of an encoding, with its id. A lower id was merged earlier."""
    if encoding not in SPECIAL_TOKENS:
        raise unknown_name("encoding", encoding, SPECIAL_TOKENS)
    if encoding == "p50k_base":
        return token_ids("gpt2") | {b" " * length: 50255 + length for length in range(2, 26)}
    if encoding == "gpt2":
        entries = json.loads(fetch("gpt2-vocab.json").read_bytes())
        return {unspell(token): id for token, id in entries.items() if token != END_OF_TEXT}
    return read_ranks(fetch(f"{encoding}.tiktoken").read_bytes())


def read_ranks(content: bytes) -> dict[bytes, int]:
    """A .tiktoken file has one token on each line: its bytes in base64, then its id."""
    fields = content.split()
    return dict(zip(map(binascii.a2b_base64, fields[::2]), map(int, fields[1::2])))
