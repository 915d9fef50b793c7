"""Rewrite a custom pattern so that other regex engines cut text exactly as we do."""

import sys
from functools import cache

import numpy as np
import regex

_PART = regex.compile(
    r"""(?P<open>\((?:\?(?:i?:|[=!]))?(?!\?))
      | (?P<close>\))
      | (?P<bar>\|)
      | (?P<repeat>[*+?][+?]?|\{\d+(?:,\d*)?\}(?![?+]))
      | (?P<character>\[\^?\]?(?:\\.|[^\]\[\\])*\] | \\[pP]\{[^}]*\} | \\x\w\w | \\u\w{4}
          | \\[dDsSwWnrtfv] | \\\W | [^\\^$()\[{])""",
    regex.VERBOSE,
)


def portable(pattern: str | None) -> str:
    """Spell out each character class, and match what `pattern` skips, which others would drop."""
    if pattern is None:
        return r"[\s\S]+"
    spelled, consumed, groups, place = "", "", [], 0  # `consumed` leaves out the look-aheads
    while place < len(pattern):
        part = _PART.match(pattern, place)
        if part is None:
            raise _refusal(pattern, f"regex engines differ on {pattern[place : place + 6]!r}")
        place, text = part.end(), part[0]
        if part.lastgroup == "character":
            spelled += _spelled_class(f"(?i:{text})" if "(?i:" in groups else text)
            consumed += "x"
        elif part.lastgroup == "open":
            groups.append(text)
            spelled += text if text in ("(?=", "(?!") else "(?:"
            consumed += "(?:|" if text in ("(?=", "(?!") else "(?:"
        else:
            if part.lastgroup == "close":
                groups.pop()
            spelled, consumed = spelled + text, consumed + text
    if regex.fullmatch(consumed, ""):
        raise _refusal(pattern, "it can match empty text, which regex engines treat differently")
    return rf"(?:{spelled})|(?:(?!{spelled})[\s\S])+"


def _refusal(pattern: str, reason: str) -> ValueError:
    return ValueError(
        f"Cannot export the pattern {pattern!r}: {reason}, so the ids could change. Use a named "
        "pattern, or only characters, classes, groups, |, repeats and look-aheads."
    )


def _every_character() -> str:
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _spelled_class(one_character: str) -> str:
    pattern, everything = regex.compile(f"(?:{one_character})+"), _every_character()
    around_surrogates = [(0, 0xD800), (0xE000, len(everything))]
    runs = (run for span in around_surrogates for run in pattern.finditer(everything, *span))
    members = "".join(rf"\x{{{run.start():X}}}-\x{{{run.end() - 1:X}}}" for run in runs)
    return f"[{members}]" if members else r"[^\s\S]"
