"""Run the GPT patterns with Unicode 16's idea of a letter, as tiktoken does.

`regex` and Python each know whichever Unicode version they shipped with, and a newer one gives
other ids. So we swap each non-ASCII character for a one-byte stand-in of the same class, and
match that with the standard `re`, which is also the faster engine.
"""

import json
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WALL = 0xFF  # a stand-in of no class: no match runs across it
_LONG_S = 0xDF  # U+017F, the one non-ASCII letter that (?i:s) matches
_CLASSES = {
    r"\p{L}": "A-Za-zÀàªß",
    r"\p{Lu}": "A-ZÀ",
    r"\p{Lt}": "À",
    r"\p{Ll}": "a-zàß",
    r"\p{Lm}": "ª",
    r"\p{Lo}": "ª",
    r"\p{M}": "¨",
    r"\p{N}": "0-9²",
    r"\s": r"\t-\r \xa0",
}


def stand_ins(text: str) -> "NDArray[np.uint8]":
    """One byte for each character of `text`."""
    import numpy as np  # only now, or every command and every check would wait for it

    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return _stand_in_table().take(np.frombuffer(text.encode("utf-32-le"), "<u4"))


@cache
def compile_for_stand_ins(pattern: str) -> re.Pattern[bytes]:
    """Rewrite one of the GPT patterns to match stand-ins. A wall joins the match before it."""

    def spell_out(match: re.Match[str]) -> str:
        members = match[0].removeprefix("[").removesuffix("]")
        for name, characters in _CLASSES.items():
            members = members.replace(name, characters)
        return rf"[{members}\xff]" if members.startswith("^") else f"[{members}]"

    pattern = pattern.replace("(?i:[sdmt]", "(?i:[sdmtß]").replace("(?i:'s", "(?i:'[sß]")
    pattern = re.sub(r"\[.*?\]|\\p\{\w+\}|\\s", spell_out, pattern.replace(r"\S", r"[^\s]"))
    pattern = pattern.replace("$", r"(?![^\xff])")
    return re.compile(rf"(?:{pattern})\xff?+".encode("latin-1"))


@cache
def compile_for_ascii(pattern: str) -> re.Pattern[str]:
    """The same for ASCII text, where each character is its own stand-in."""
    return re.compile(compile_for_stand_ins(pattern).pattern.decode("latin-1"), re.ASCII)


@cache
def _stand_in_table() -> "NDArray[np.uint8]":
    import numpy as np

    runs = json.loads(files("tokenlab.patterns").joinpath("unicode16.json").read_bytes())
    kinds = np.frombuffer(runs["stand_ins"].encode("latin-1"), np.uint8)
    table = np.concatenate([np.arange(128, dtype=np.uint8), np.repeat(kinds, runs["lengths"])])
    table[0x17F] = _LONG_S
    return table
