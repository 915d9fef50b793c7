"""Call a function on one input, and compare and show what came of it."""

import copy
import io
import math
import re
from collections import deque
from collections.abc import Callable, Iterator, KeysView, ValuesView
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from tokenlab.checking.definition import Answer, Case, Exercise

LONGEST_VALUE = 240  # characters
PRINTED_LINES, LONGEST_PRINTOUT = 15, 1500
_SELECTOR = re.compile("[\ufe00-\ufe0f]")  # invisible, and yet repr does not spell it out
_PLAIN = (str, bytes, int, float)  # nothing can change these


@dataclass(frozen=True)
class Trial:
    case: Case
    expected: Any
    yours: Any  # a result, or the exception that was raised in its place
    printed: str
    arguments: Case  # as the call left them

    @property
    def crashed(self) -> bool:
        return isinstance(self.yours, BaseException)

    @cached_property
    def right(self) -> bool:
        return same(self.expected, self.yours)

    def printed_fact(self) -> dict[str, str]:
        return {"Printed": self.printed.removesuffix("\n")} if self.printed else {}


class Printout(io.TextIOBase):
    """Keeps the start of what is printed, and passes each part of that on as it comes."""

    def __init__(self, pass_on: Callable[[str], None] = lambda _: None) -> None:
        self.text, self._pass_on, self._is_full = "", pass_on, False

    def write(self, more: str) -> int:
        if more and not self._is_full:
            whole = self.text + more[: LONGEST_PRINTOUT + 1]
            kept = "".join(whole[:LONGEST_PRINTOUT].splitlines(keepends=True)[:PRINTED_LINES])
            self._is_full = kept != whole
            kept += "…" * self._is_full
            self._pass_on(kept[len(self.text) :])
            self.text = kept
        return len(more)


def call(function: Answer, case: Case, expected: Any = None, printout: Any = None) -> Trial:
    """The function gets its own copy of the arguments."""
    arguments, printout = _copied(case), printout or Printout()
    try:
        with redirect_stdout(printout), redirect_stderr(printout):
            result = _as_it_is_now(_ordinary(function(*arguments)))
    except (Exception, SystemExit) as error:
        result = error
    return Trial(case, expected, result, printout.text, arguments)


def _copied(value: Any) -> Any:
    """deepcopy, which is most of the work of a simple check, with a short cut for plain data."""
    if type(value) in (list, tuple):
        return type(value)([each if isinstance(each, _PLAIN) else _copied(each) for each in value])
    if type(value) is dict:
        return {k: each if isinstance(each, _PLAIN) else _copied(each) for k, each in value.items()}
    return copy.deepcopy(value)


def _as_it_is_now(value: Any) -> Any:
    """A function may return the same list each time, and go on changing it."""
    with suppress(Exception):
        return _copied(value) if isinstance(value, list | dict | set | tuple) else value
    return value


def _ordinary(value: Any) -> Any:
    """Python's own list or number, in place of another form of it."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        return value.tolist()
    if isinstance(value, Iterator | range | deque | KeysView | ValuesView):
        return list(value)
    return value


def same(expected: Any, yours: Any) -> bool:
    """Equal, but for a float's last digits, and for a tuple or an array in place of a list."""
    if expected is yours:
        return True
    if type(expected) is type(yours) and type(yours) in (str, bytes, int):
        return bool(expected == yours)
    if isinstance(expected, BaseException) or isinstance(yours, BaseException):
        return type(expected) is type(yours)
    if hasattr(yours, "tolist"):
        yours = _ordinary(yours)
    if isinstance(expected, list | tuple) and isinstance(yours, list | tuple):
        return len(expected) == len(yours) and all(map(same, expected, yours))
    if isinstance(expected, dict) and isinstance(yours, dict):
        return expected.keys() == yours.keys() and all(same(expected[k], yours[k]) for k in yours)
    if (
        isinstance(expected, float)
        and math.isfinite(expected)
        and isinstance(yours, int | float | Fraction | Decimal)
    ):
        return -1e300 < yours < 1e300 and math.isclose(expected, yours, rel_tol=1e-5, abs_tol=1e-9)
    return bool(expected == yours)


def shown(value: Any, write: Callable[[Any], str] = repr) -> str:
    if isinstance(value, int) and abs(value) > 10**LONGEST_VALUE:
        return "a number of hundreds of digits"  # Python may refuse to write it out
    if isinstance(value, set) and value:  # in order, or it would differ from run to run
        text = "{" + ", ".join(sorted(map(write, value))) + "}"
    else:
        text = write(value)
    text = text[:LONGEST_VALUE] + "…" * (len(text) > LONGEST_VALUE)
    return _SELECTOR.sub(lambda found: ascii(found[0])[1:-1], text)


def shown_call(name: str, case: Case) -> str:
    return f"{name}({', '.join(map(shown, case))})"


def example_sentence(exercise: Exercise) -> str:
    """A paragraph to end the task with, or nothing."""
    if not exercise.example:
        return ""
    case, result = exercise.example
    asked = shown_call(exercise.name, exercise.arguments(case))
    return f"\n\nFor example, `{asked}` is `{shown(result)}`."
