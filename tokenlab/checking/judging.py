"""Hold an answer against an exercise's solution, and decide whether it passes."""

import inspect
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from tokenlab.checking import crashes, diagnosis
from tokenlab.checking.calls import uses_module
from tokenlab.checking.definition import (
    SOLUTIONS_CALLED,
    Answer,
    Case,
    Exercise,
    ExerciseError,
    Flag,
    Outcome,
    lesson_exercises,
)
from tokenlab.checking.results import Printout, Trial, call, same, shown, shown_call

NOT_ATTEMPTED = Outcome("not attempted", "Replace the raise line with your code.")
BORROWED = Outcome(
    "not attempted",
    "This is our function, or it calls ours. Later answers may build on it, but a pass needs "
    "your own code.",
    flag=Flag.BORROWED,
)


@dataclass(frozen=True)
class Calling:
    """Tells the guard what is about to run, and for how long it may."""

    text: str
    seconds: float
    if_stopped: Outcome | None = None  # what is known to be wrong already


# The guard is told each `Calling`, and then each part of what that call prints.
Tell = Callable[[Calling | str], None]


_SOLVED: dict[str, dict[str, tuple[Any, float]]] = {}  # kept, for the course's own exercises


class _Settled(Exception):
    """Carries an outcome out of a call of the answer."""


def judge(
    exercise: Exercise, answer: Answer, verdict: bool | None = None, tell: Tell | None = None
) -> Outcome:
    """With no guard to `tell`, nothing is run but the answer as it was written."""
    if not _takes(answer, len(exercise.parameters)):
        line = f"def {exercise.name}({', '.join(exercise.parameters)}):"
        return Outcome("not yet", f"Your function has the wrong parameters. Start it with `{line}`")
    if exercise.forbidden_module and uses_module(answer, exercise.forbidden_module):
        return BORROWED
    try:
        return _Examination(exercise, answer, tell).outcome(verdict)
    except _Settled as settled:
        return settled.args[0]


def solve(exercise: Exercise, cases: list[Case]) -> dict[str, tuple[Any, float]]:
    """For the repr of each case: the solution's trial, and the seconds that it took."""
    known = _SOLVED.setdefault(exercise.name, {}) if exercise.lesson else {}
    known |= exercise.solved
    keys = list(map(repr, cases))
    for key, case in zip(keys, cases):
        known[key] = known.get(key) or _solve(exercise, case)
    return {key: known[key] for key in keys}


def usual_cases(exercise: Exercise) -> list[Case]:
    """The evidence comes last."""
    evidence = [exercise.arguments(exercise.evidence.case)] if exercise.evidence else []
    return exercise.open_cases() + evidence


def _solve(exercise: Exercise, case: Case) -> tuple[Trial, float]:
    start = time.process_time()
    trial = call(exercise.solution, case)
    if trial.crashed:
        crashes.raise_if_the_machines(trial.yours)
        raise ExerciseError(
            f"The exercise is faulty, not your answer: its own solution raised {trial.yours!r} "
            f"on {shown_call(exercise.name, case)}. Tell its author."
        )
    _, typed = exercise.example or (None, None)
    if _is_the_example(exercise, case) and not same(trial.yours, typed):
        raise ExerciseError(
            f"The exercise is faulty, not your answer: its own solution gives {shown(trial.yours)} "
            f"for {shown_call(exercise.name, case)}, and its example says {shown(typed)}."
        )
    return trial, time.process_time() - start


def _is_the_example(exercise: Exercise, case: Case) -> bool:
    example = exercise.example
    return example is not None and repr(case) == repr(exercise.arguments(example[0]))


def _takes(answer: Answer, count: int) -> bool:
    try:
        inspect.signature(answer).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in may have no signature
        pass
    return True


class _Examination:
    def __init__(self, exercise: Exercise, answer: Answer, tell: Tell | None) -> None:
        self.exercise, self.answer = exercise, answer
        self.is_guarded, self.tell = bool(tell), tell or (lambda _: None)
        self.ours: dict[str, Trial] = {}  # the solution's trials
        self.trials: list[Trial] = []
        self.seconds = exercise.seconds
        self.first_failure: Outcome | None = None  # it says more than a runaway on a larger input
        # An answer may build on our solution to an earlier exercise, but not on a later one.
        names = [each.name for each in lesson_exercises(exercise.lesson)] or [exercise.name]
        self.give_aways = set(names[names.index(exercise.name) :])

    def outcome(self, verdict: bool | None) -> Outcome:
        exercise, usual = self.exercise, usual_cases(self.exercise)
        self._try(usual)
        result = self.trials[-1].expected if usual else None
        if exercise.fresh_seed:
            try:
                self._try(exercise.open_cases(exercise.fresh_seed))
            except _Settled as settled:
                failure = settled.args[0]
                return replace(failure, flag=failure.flag or Flag.NEW_INPUTS)
        if exercise.review:
            outcome = exercise.review(self._result_of)
        else:
            outcome = _success(exercise, len(self.trials), result, verdict)
        return replace(outcome, facts=outcome.facts | self._one_printout())

    def _try(self, cases: list[Case]) -> None:
        cases = [case for case in cases if repr(case) not in self.ours]
        for key, (trial, seconds) in solve(self.exercise, cases).items():
            self.ours[key] = trial
            self.seconds = max(self.seconds, self.exercise.seconds + 5 * seconds)
        trials: list[Trial] = []
        for case in cases:
            is_evidence = self.exercise.evidence and case is cases[-1] and not self.trials
            if not (is_evidence and self.first_failure):  # it stays a surprise
                trials.append(trial := self._attempt(case))
                if not (self.first_failure or trial.right):
                    self.first_failure = diagnosis.from_one_result(self.exercise, trial)
        self.trials += trials
        self._stop_the_clock()
        if self.first_failure:
            raise _Settled(self._diagnosis())
        for trial in trials if self.exercise.keep_arguments else ():
            if outcome := diagnosis.changed_argument(self.exercise, self._ours(trial), trial):
                raise _Settled(outcome)

    def _ours(self, trial: Trial) -> Trial:
        return self.ours[repr(trial.case)]

    def _diagnosis(self) -> Outcome:
        outcome = diagnosis.from_results(self.exercise, self.trials, self._attempt_alone)
        for trial in self.trials if self.exercise.keep_arguments else ():
            if changed := diagnosis.changed_argument(self.exercise, self._ours(trial), trial):
                also = f"It changes what it is given, as in {changed.facts['Input']}."
                outcome = replace(outcome, facts=outcome.facts | {"Also": also})
                break
        if not self.is_guarded:
            return outcome
        self.tell(Calling("", self.seconds, if_stopped=outcome))
        with suppress(Exception):  # odd code may defeat the search, and the outcome stands
            return diagnosis.from_the_code(outcome, self.exercise, self.answer, self.trials)
        return outcome

    def _attempt(self, case: Case, is_solved: bool = True) -> Trial:
        asked = shown_call(self.exercise.name, case)
        expected = self.ours[repr(case)].yours if is_solved else None
        SOLUTIONS_CALLED.clear()
        self.tell(Calling(asked, self.seconds, self.first_failure))
        trial = call(self.answer, case, expected, Printout(self.tell))
        if SOLUTIONS_CALLED & self.give_aways:
            raise _Settled(BORROWED)
        if trial.crashed:
            crashes.raise_if_the_machines(trial.yours)
        if isinstance(trial.yours, MemoryError):
            facts = {"Input": asked} | trial.printed_fact()
            raise _Settled(diagnosis.after(self.first_failure, diagnosis.out_of_memory(facts)))
        if isinstance(trial.yours, NotImplementedError):
            raise _Settled(_unwritten(trial, self.answer))
        return trial

    def _attempt_alone(self, case: Case, is_solved: bool = True) -> Trial:
        try:
            return self._attempt(case, is_solved)
        finally:
            self._stop_the_clock()

    def _stop_the_clock(self) -> None:
        """The time that we now take is not the answer's."""
        self.tell(Calling("", math.inf, self.first_failure))

    def _result_of(self, *case: Any) -> Any:
        trial = self._attempt_alone(case, is_solved=False)
        if trial.crashed:
            raise _Settled(diagnosis.from_one_result(self.exercise, trial))
        if trial.printed:
            self.trials.append(trial)
        return trial.yours

    def _one_printout(self) -> dict[str, str]:
        printing = [trial for trial in self.trials if trial.printed]
        if not printing:
            return {}
        examples = (each for each in printing if _is_the_example(self.exercise, each.case))
        trial = next(examples, printing[0])
        return {"Input": shown_call(self.exercise.name, trial.case)} | trial.printed_fact()


def _unwritten(trial: Trial, answer: Answer) -> Outcome:
    frame = crashes.their_frame(trial.yours)
    if frame and frame.name != getattr(answer, "__name__", frame.name):
        message = f"Your function calls {frame.name}, which is not written yet."
        return Outcome("not yet", message, trial.printed_fact(), waits_for=frame.name)
    return replace(NOT_ATTEMPTED, facts=trial.printed_fact())


def _success(exercise: Exercise, count: int, measured: Any, verdict: bool | None) -> Outcome:
    right = f"It is right on all {count} inputs." if count > 1 else "It is right."
    if not (evidence := exercise.evidence):
        return Outcome("passed", right)
    asked = shown_call(exercise.name, exercise.arguments(evidence.case))
    facts = {"Evidence": f"{asked} = {shown(measured)}"}
    if not exercise.needs_verdict:
        return Outcome("passed", f"{right} {evidence.finding}", facts)
    if verdict is None:
        message = "Your measurement is right. Now give verdict=True or verdict=False."
        return Outcome("no verdict", message, facts, Flag.VERDICT)
    if verdict != evidence.holds(measured):
        message = "Your measurement is right, but it does not support your verdict."
        return Outcome("not yet", message, facts, Flag.VERDICT)
    return Outcome(
        "passed", f"The claim is {str(verdict).lower()}. {evidence.finding}".strip(), facts
    )
