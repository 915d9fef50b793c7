"""A tokenizer of Hugging Face's library behind our one interface."""

import json
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import tokenlab
from tokenlab._support.input_checks import checked_ids, checked_text
from tokenlab._support.legible import one_line
from tokenlab._support.token import Token
from tokenlab.data.cache import fetch
from tokenlab.data.openai_vocabularies import unspell

if TYPE_CHECKING:
    import tokenizers

_FALLBACK_BYTE = re.compile("<0x([0-9A-F]{2})>")


def huggingface_tokenizer(name: str) -> "tokenizers.Tokenizer":
    import tokenizers

    return tokenizers.Tokenizer.from_file(str(fetch(f"{name}-tokenizer.json")))


def normalised(name: str, text: str) -> str:
    """As that tokenizer's own normaliser leaves it. Unlike its method, this can be pickled."""
    return str(_normaliser(name).normalize_str(text))


@cache
def _normaliser(name: str) -> Any:
    return huggingface_tokenizer(name).normalizer


class HuggingFace:
    """A token's bytes are its spelling, ## and ▁ included, unless that spelling stands for bytes.

    It takes `tokenizer` for its own, and turns off whatever would falsify a count.
    """

    def __init__(
        self, tokenizer: "tokenizers.Tokenizer", name: str, built_in: bool = False
    ) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        if getattr(tokenizer.model, "dropout", None):
            tokenizer.model.dropout = None
        self.name = name
        self.vocab_size = max(tokenizer.get_vocab().values(), default=-1) + 1
        self._added = dict(sorted(tokenizer.get_added_tokens_decoder().items()))
        self.special_tokens = {t.content: id for id, t in self._added.items() if t.special}
        self._tokenizer, self._built_in, self._lock = tokenizer, built_in, threading.Lock()
        steps = _kinds_of_step(tokenizer.normalizer, tokenizer.pre_tokenizer, tokenizer.decoder)
        self._byte_level = "ByteLevel" in steps
        # Added tokens are plain text, but one of a single letter may share its id with a byte.
        self._plain = {id for id, token in self._added.items() if len(token.content) > 1}
        self._byte_fallback = "ByteFallback" in steps or getattr(
            tokenizer.model, "byte_fallback", False
        )

    def encode(self, text: str, allow_special: bool = False) -> list[int]:
        return self._encoding(text, allow_special).ids

    def _offsets(self, text: str, allow_special: bool) -> list[tuple[int, int]]:
        return self._encoding(text, allow_special).offsets

    def _encoding(self, text: str, allow_special: bool) -> "tokenizers.Encoding":
        text = checked_text(text)
        with self._lock:  # the setting belongs to the tokenizer, which threads share
            self._tokenizer.encode_special_tokens = not allow_special
            try:
                return self._tokenizer.encode(text, add_special_tokens=False)
            except Exception as error:  # the library has no error class of its own
                cause = f"{self.name} cannot encode this text ({error})."
                raise ValueError(one_line(cause)) from None

    def decode(self, ids: Iterable[int]) -> str:
        known = checked_ids(ids, self._has, self.name)
        # The library's byte-level decoder would take the ß of an added word for a byte.
        runs = groupby(known, lambda id: self._byte_level and id in self._plain)
        return "".join(
            "".join(self._added[id].content for id in run)
            if plain
            else self._tokenizer.decode(list(run), skip_special_tokens=False)
            for plain, run in runs
        )

    def tokenize(self, text: str, allow_special: bool = False) -> list[Token]:
        return list(map(self._token, self.encode(text, allow_special)))

    def vocabulary(self) -> list[Token]:
        """Every ordinary token, in order of id."""
        special = set(self.special_tokens.values())
        return [
            self._token(id) for id in range(self.vocab_size) if id not in special and self._has(id)
        ]

    def _has(self, id: int) -> bool:
        return 0 <= id < self.vocab_size and self._tokenizer.id_to_token(id) is not None

    def _token(self, id: int) -> Token:
        spelling = str(self._tokenizer.id_to_token(id))
        if self._byte_fallback and (byte := _FALLBACK_BYTE.fullmatch(spelling)):
            return Token(id, bytes.fromhex(byte[1]))
        if self._byte_level and id not in self._plain:
            with suppress(UnicodeEncodeError):  # such a vocabulary may still hold plain text
                return Token(id, unspell(spelling))
        return Token(id, spelling.encode())

    def __reduce__(self) -> tuple[Any, ...]:
        if self._built_in:
            return tokenlab.load, (self.name,)
        return HuggingFace, (self._tokenizer, self.name)

    def __repr__(self) -> str:
        return f"<Hugging Face {self.name!r}: {self.vocab_size:,} tokens>"


def _kinds_of_step(*parts: Any) -> set[str]:
    """The type of each step in these parts of a tokenizer, however deep in a sequence it lies."""
    steps: list[dict[str, Any]] = []
    for part in parts:
        if part is not None:
            json.loads(part.__getstate__(), object_hook=steps.append)
    return {step["type"] for step in steps if "type" in step}
