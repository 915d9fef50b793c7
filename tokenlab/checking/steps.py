"""Assess one answer. If it calls earlier answers of its lesson, their faults are not its own."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from operator import is_
from typing import Any

from tokenlab.checking.calls import is_a_stub, names_used, notebook_of
from tokenlab.checking.definition import (
    Answer,
    Exercise,
    Flag,
    Outcome,
    is_a_solution,
    lesson_exercises,
)
from tokenlab.checking.guard import run_guarded
from tokenlab.checking.judging import BORROWED, NOT_ATTEMPTED, Tell, judge

_LAST: dict[str, tuple[list[Any], Outcome]] = {}  # for each exercise: the code, and how it did


def passes(exercise: Exercise, answer: Answer) -> bool:
    """An answer that has just passed is not run again."""
    known = _known_outcome(exercise, answer)
    return bool(known and known.passed) or assess(exercise, answer).passed


def _known_outcome(exercise: Exercise, answer: Answer) -> Outcome | None:
    """The last one, if neither the answer nor anything that it uses has been replaced since."""
    parts, (known, outcome) = _parts(answer), _LAST.get(exercise.name, ([], None))
    return outcome if len(parts) == len(known) and all(map(is_, parts, known)) else None


def _parts(answer: Answer) -> list[Any]:
    return [answer, *map(notebook_of(answer).get, sorted(names_used(answer)))]


def assess(exercise: Exercise, answer: Answer, verdict: bool | None = None) -> Outcome:
    outcome = _with_right_steps(exercise, answer, verdict)
    _LAST[exercise.name] = _parts(answer), outcome
    return outcome


def _with_right_steps(exercise: Exercise, answer: Answer, verdict: bool | None) -> Outcome:
    outcome = _assess(exercise, answer, verdict, {})
    if outcome.passed or outcome.flag == Flag.VERDICT:
        return outcome
    earlier = earlier_steps(exercise, answer)
    theirs = {each.name: notebook_of(answer).get(each.name) for each in earlier}
    earlier = [each for each in earlier if not is_a_solution(theirs[each.name])]
    if not earlier or is_a_solution(answer):
        return outcome
    stand_ins: dict[str, Answer] = {}
    for step in earlier:
        function, step = theirs[step.name], replace(step, fresh_seed=exercise.fresh_seed)
        is_right = callable(function) and _is_right(
            _known_outcome(step, function) or _assess(step, function, None, stand_ins)
        )
        if not is_right:
            stand_ins[step.name] = step.solution
    if stand_ins:
        outcome = _assess(exercise, answer, verdict, stand_ins)
        note = f"{', '.join(stand_ins)}. Yours did not pass, so go back to it."
        outcome = replace(outcome, facts=outcome.facts | {"Tried with our": note})
    if _is_right(outcome) or len(stand_ins) == len(earlier):
        return outcome
    # An earlier step may pass its own check, and still fail on what this one gives it.
    with_ours = _assess(exercise, answer, verdict, {each.name: each.solution for each in earlier})
    if not with_ours.passed:
        return outcome
    note = f"{', '.join(each.name for each in earlier)}. One of yours still has a fault."
    facts = {"Tried with our": note, "With yours": outcome.message}
    return replace(with_ours, facts=outcome.facts | facts)


def earlier_steps(exercise: Exercise, answer: Answer) -> list[Exercise]:
    """Those that the answer calls, itself or through others. The earliest comes first."""
    used, lesson = names_used(answer), lesson_exercises(exercise.lesson)
    place = next((i for i, each in enumerate(lesson) if each.name == exercise.name), 0)
    return [each for each in lesson[:place] if each.name in used]


def _is_right(outcome: Outcome) -> bool:
    return outcome.passed or outcome.flag == Flag.VERDICT


def _assess(
    exercise: Exercise, answer: Answer, verdict: bool | None, stand_ins: Mapping[str, Answer]
) -> Outcome:
    if is_a_stub(answer):  # so that running a lesson from the top starts no process
        return NOT_ATTEMPTED
    if str(getattr(answer, "__module__", "")).startswith("tokenlab."):
        return BORROWED
    judging = partial(_judge_with, dict(stand_ins), exercise, answer, verdict)
    outcome = run_guarded(judging)
    was_left_behind = outcome.waits_for in notebook_of(answer).keys() - names_used(answer)
    return judging(None) if was_left_behind else outcome  # as a name that only eval uses is


def _judge_with(
    stand_ins: dict[str, Answer],
    exercise: Exercise,
    answer: Answer,
    verdict: bool | None,
    tell: Tell | None,
) -> Outcome:
    notebook = notebook_of(answer)
    theirs = {name: notebook[name] for name in stand_ins if name in notebook}
    notebook.update(stand_ins)
    if tell and notebook.get("__name__") == "__main__":  # where pickle looks for a helper
        vars(sys.modules["__main__"]).update(notebook)
    try:
        return judge(exercise, answer, verdict, tell)
    finally:  # an answer that cannot be copied runs in the notebook itself
        for name in stand_ins:
            del notebook[name]
        notebook.update(theirs)
