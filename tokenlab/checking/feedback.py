"""`tokenlab.check`: find the exercise that a function answers, and show how it did."""

from collections.abc import Callable
from dataclasses import dataclass

from tokenlab._support.input_checks import unknown_name
from tokenlab._support.legible import one_line
from tokenlab.checking import passes
from tokenlab.checking.definition import Answer, Exercise, Outcome, exercise_named, known_exercises
from tokenlab.checking.steps import assess
from tokenlab.views.markup import GREY, View, banner, literal, with_code

Examiner = Callable[[Exercise, Answer, bool | None], Outcome]

_LOOKS = {
    "passed": ("✓", "#009e73"),
    "not yet": ("✗", "#d55e00"),
    "not attempted": ("○", GREY),
    "no verdict": ("○", GREY),
}


@dataclass(frozen=True, repr=False)
class Feedback(View):
    status: str

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed


def check(function: Answer, verdict: bool | None = None) -> Feedback:
    """Test the exercise that `function` is named after. `verdict` is for lesson 13's claims."""
    if not callable(function):
        raise TypeError("Pass the function itself, without calling it: check(my_function).")
    if hasattr(verdict, "item"):  # NumPy's own True and False
        verdict = verdict.item()  # type: ignore[union-attr]
    if verdict is not None and not isinstance(verdict, bool):
        raise TypeError(f"verdict must be True or False, not {verdict!r}.")
    name = _name_of(function)
    if name == "<lambda>":
        message = "A lambda has no name. Write your answer with def, and the exercise's name."
        return feedback("lambda", Outcome("not yet", message))
    if not (exercise := exercise_named(name)):
        raise unknown_name("exercise", name, known_exercises())
    return feedback(name, _examiner(exercise, function, verdict))


def _for_a_learner(exercise: Exercise, answer: Answer, verdict: bool | None) -> Outcome:
    outcome = assess(exercise, answer, verdict)
    # A missing name may only mean that the cells above have not been run since a restart.
    if outcome.status != "not attempted" and not outcome.waits_for:
        passes.note(exercise.name, answer, outcome.status)
    return outcome


_examiner: Examiner = _for_a_learner


def report_to(examiner: Examiner) -> None:
    """From now on, `check` calls `assess` through `examiner`. Marking listens in this way."""
    global _examiner
    _examiner = examiner


def is_marking() -> bool:
    return _examiner is not _for_a_learner


def _name_of(function: Answer) -> str:
    name = getattr(function, "__name__", repr(function))
    if name == "<lambda>":
        named = (key for key, value in function.__globals__.items() if value is function)
        return next((key for key in named if key in known_exercises()), name)
    return name


def feedback(name: str, outcome: Outcome) -> Feedback:
    mark, colour = _LOOKS[outcome.status]
    heading = f"{mark} {name}: {outcome.status}."
    markup = f"<b>{literal(heading)}</b> {with_code(outcome.message)}"
    plain = one_line(f"{heading} {outcome.message}")
    for label, value in outcome.facts.items():
        lines = value.expandtabs().split("\n") if label == "Printed" else [value]
        markup += (
            '<div style="display:flex;gap:0.5em">'
            f'<div style="min-width:7.5em;color:{GREY}">{literal(label)}</div>'
            f'<code style="white-space:pre-wrap">{"<br>".join(map(literal, lines))}</code></div>'
        )
        plain += f"\n  {label}: " + f"\n    {' ' * len(label)}".join(map(one_line, lines))
    return Feedback(banner(markup, colour), plain, outcome.status)
