"""`tokenlab.exercise`: all that is known about one exercise, written once beside its solution."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property, wraps
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import Any, TypeVar, cast

_CONTENT = "tokenlab.exercises.lessons"
Answer = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call
Solution = TypeVar("Solution", bound=Answer)


class ExerciseError(Exception):
    """The exercise itself is faulty. This is for its author, and is never the learner's fault."""


class Flag(StrEnum):
    """A reason for no pass that a teacher should look at. docs/marking.md explains each."""

    BORROWED = "borrowed"
    HELD_OUT = "held-out"
    MISSING = "missing"
    NEW_INPUTS = "new-inputs"
    STOPPED = "stopped"
    UNCHECKED = "unchecked"
    VERDICT = "verdict"


@dataclass(frozen=True)
class Outcome:
    status: str  # "passed", "not yet", "not attempted" or "no verdict"
    message: str
    facts: dict[str, str] = field(default_factory=dict)
    flag: Flag | None = None
    waits_for: str = ""  # a name that the answer uses, and that is not defined or written yet
    kind: str = ""  # for counting a class's mistakes, if the message has details of its own

    @property
    def passed(self) -> bool:
        return self.status == "passed"


@dataclass(frozen=True)
class Evidence:
    """One input whose result stays hidden until the learner's function is right."""

    case: Any
    holds: Callable[[Any], bool]  # does the result bear out the claim, or else `finding`?
    finding: str = ""  # what the result shows; it is said after a pass


@dataclass
class Review:
    """A review with slow groundwork that no answer changes. Marking lays it once for a class."""

    decide: Callable[[Answer, Any], Outcome]
    lay_groundwork: Callable[[], Any]
    groundwork: Any = None

    def __call__(self, answer: Answer) -> Outcome:
        return self.decide(answer, self.groundwork or self.lay_groundwork())


@dataclass(frozen=True)
class Exercise:
    """The solution's docstring is the title, a blank line, and the task in Markdown."""

    solution: Answer
    cases: list[Any]
    generate: Callable[[Random], Any] | None = None
    mistakes: Mapping[str, Answer] = field(default_factory=dict)
    example: tuple[Any, Any] | None = None  # a case and its result, typed in to guard the solution
    samples: int = 200
    seconds: float = 3  # for one call, on top of five times what the solution takes
    keep_arguments: bool = False  # an answer may change only those that the solution changes
    # The rest serves the course's own lessons.
    hint: str = ""
    level: str = ""
    label: str = "Exercise"
    evidence: Evidence | None = None
    needs_verdict: bool = False  # the title is a claim, and the evidence decides it
    review: Callable[[Answer], Outcome] | None = None  # for a task with no single right result
    forbidden_module: str = ""  # it already does what the task asks for
    # Marking sets these.
    fresh_seed: str = ""  # for more inputs, which are tried after the usual ones
    solved: Mapping[str, tuple[Any, float]] = field(default_factory=dict)  # see judging.solve

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def lesson(self) -> str:
        """Its number, such as "04". A teacher's own exercise has none."""
        return _lesson_of(self.solution)

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def arguments(self, case: Any) -> Case:
        if len(self.parameters) == 1:
            return (case,)
        if not isinstance(case, tuple | list):
            raise ExerciseError(f"Each case of {self.name} must be a tuple, but one is {case!r}.")
        return tuple(case)

    def open_cases(self, seed: str = "") -> list[Case]:
        """The chosen and the generated inputs, smallest first, without that of the evidence."""
        cases = [*self.cases, *(self.example or ())[:1]]
        if self.generate:
            random = Random(self.name + seed)
            try:
                cases += [self.generate(random) for _ in range(self.samples)]
            except Exception as error:
                raise ExerciseError(f"`generate` of {self.name} raised {error!r}.") from error
        distinct = {repr(arguments): arguments for arguments in map(self.arguments, cases)}
        if self.evidence:
            distinct.pop(repr(self.arguments(self.evidence.case)), None)
        return [distinct[text] for text in sorted(distinct, key=len)]


_COURSE: dict[str, Exercise] = {}
# These win, so that a teacher's exercise still works if a later release takes its name.
_ADDED: dict[str, Exercise] = {}
# Each solution signs here when it is called, so an answer cannot pass one off as its own.
SOLUTIONS_CALLED: set[str] = set()


def exercise(
    cases: Iterable[Any] = (), mistakes: Mapping[str, Answer] | None = None, **details: Any
) -> Callable[[Solution], Solution]:
    """Make the decorated function the solution that `check` holds others of its name against.

    cases: inputs. Each is a tuple of arguments, or the argument if there is only one.
    mistakes: maps what to tell a learner to a function that makes that mistake.
    generate: takes a `random.Random`, and returns one more input. It is called `samples` times.
    example: an input and its result, which the solution is held to.
    seconds: the time that one call may take, on top of five times what the solution takes.
    keep_arguments: fail an answer that changes an argument which the solution leaves alone.
    """
    if callable(cases):
        raise TypeError("Give the exercise its inputs: @exercise(cases=[...]).")
    if isinstance(cases, str | bytes):
        raise TypeError(f"cases must be a list, such as [{cases!r}].")
    example = details.get("example")
    if example is not None and not (isinstance(example, tuple | list) and len(example) == 2):
        raise TypeError(f"example must be a pair, (input, result), but it is {example!r}.")

    def register(written: Solution) -> Solution:
        @wraps(written)
        def solution(*arguments: Any, **options: Any) -> Any:
            _note_call(written.__name__)
            return written(*arguments, **options)

        settings: dict[str, Any] = {"keep_arguments": bool(_lesson_of(written))} | details
        made = Exercise(solution, list(cases), mistakes=mistakes or {}, **settings)
        if not (made.cases or made.generate or made.example or made.review):
            raise ExerciseError(f"{made.name} has no inputs, so every answer would pass.")
        first = _COURSE.get(made.name)
        if first and made.lesson not in ("", first.lesson):
            raise ExerciseError(f"Lesson {first.lesson} has an exercise named {made.name}.")
        (_COURSE if made.lesson else _ADDED)[made.name] = made
        return cast(Solution, solution)

    return register


def stub(name: str, parameters: list[str], needs_verdict: bool = False) -> str:
    """An exercise's cell, before it is answered."""
    line, verdict = f"def {name}({', '.join(parameters)}):", ", verdict=None" * needs_verdict
    return f"{line}\n    raise NotImplementedError\n\n\ncheck({name}{verdict})"


def _note_call(name: str) -> None:
    SOLUTIONS_CALLED.add(name)


def is_a_solution(function: Any) -> bool:
    known = exercise_named(getattr(function, "__name__", ""))
    return bool(known and function in (known.solution, inspect.unwrap(known.solution)))


def exercise_named(name: str) -> Exercise | None:
    """Loading every lesson's exercises takes a moment, so that is the last resort."""
    return _ADDED.get(name) or _COURSE.get(name) or known_exercises().get(name)


def known_exercises() -> dict[str, Exercise]:
    """The course's exercises, and any that a teacher has added."""
    _import_content(_CONTENT)
    return {name: each for name, each in _COURSE.items() if name not in _ADDED} | _ADDED


def added_exercises() -> dict[str, Exercise]:
    return dict(_ADDED)


def lesson_exercises(number: str) -> list[Exercise]:
    """Those of one lesson, such as "04", by the name of their file and then its order."""
    _import_content(f"{_CONTENT}.lesson{number}")
    found = [each for each in _COURSE.values() if each.lesson == number]
    return sorted(found, key=lambda each: each.solution.__module__)


@cache
def _import_content(name: str) -> None:
    folder = getattr(import_module(name), "__path__", []) if find_spec(name) else []
    for module in pkgutil.iter_modules(folder):
        _import_content(f"{name}.{module.name}")


def _lesson_of(solution: Answer) -> str:
    return str(solution.__module__).partition(f"{_CONTENT}.lesson")[2][:2]
