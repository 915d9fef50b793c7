"""Say why an answer is wrong. A cause is named only when there is evidence for it."""

from collections.abc import Callable
from dataclasses import replace
from unicodedata import normalize

from tokenlab.checking import crashes, repairs, slips
from tokenlab.checking.definition import Answer, Case, Exercise, Flag, Outcome
from tokenlab.checking.results import Trial, call, same, shown, shown_call

UNEXPLAINED = "A wrong result, which fits no known mistake."
_REMEMBERS = (
    "The same input gave two different results. Does your function change a list, dict or other "
    "variable that was made outside it? Make a new one inside the function."
)


def from_results(
    exercise: Exercise, trials: list[Trial], attempt: Callable[[Case], Trial]
) -> Outcome:
    smallest = next(trial for trial in trials if not trial.right)
    if any(_differ(trial, attempt(trial.case)) for trial in (smallest, trials[0])):
        return Outcome("not yet", _REMEMBERS, _facts(exercise, smallest))
    outcome = from_one_result(exercise, smallest)
    message = _known_mistake(exercise, trials)
    if not (message or smallest.crashed):
        message = slips.name_slip(trials)
    if message:
        return replace(outcome, message=message, kind="")
    pattern = "" if smallest.crashed else slips.when_it_is_wrong(trials)
    return replace(outcome, message=f"{pattern} {outcome.message}".strip())


def from_one_result(exercise: Exercise, trial: Trial) -> Outcome:
    facts, yours = _facts(exercise, trial), trial.yours
    if trial.crashed:
        lacking = (yours.name or "") if type(yours) is NameError else ""
        return Outcome("not yet", crashes.advice(yours), facts, waits_for=lacking)
    if message := slips.wrong_kind(trial):
        return Outcome("not yet", message, facts)
    message = f"{slips.first_difference(trial.expected, yours)} Try this input by hand."
    return Outcome("not yet", message.strip(), facts, kind=UNEXPLAINED)


def from_the_code(
    outcome: Outcome, exercise: Exercise, answer: Answer, trials: list[Trial]
) -> Outcome:
    """Add the line at fault, if one small change to it makes the answer right on every input."""
    if outcome.waits_for or outcome.message is _REMEMBERS:
        return outcome
    if not (repair := repairs.find(answer, trials)):
        return outcome
    if repair.is_the_cause or outcome.kind == UNEXPLAINED:
        outcome = replace(outcome, message=repair.message, kind="")
    elif outcome.message in exercise.mistakes and not repair.is_plain:
        return outcome  # a far-fetched change may only work around the mistake
    elif outcome.message not in exercise.mistakes:
        outcome = replace(outcome, message=f"{outcome.message} {repair.message}")
    facts = {label: fact for label, fact in outcome.facts.items() if fact != repair.line}
    return replace(outcome, facts={f"Look at line {repair.number}": repair.line} | facts)


def changed_argument(exercise: Exercise, ours: Trial, theirs: Trial) -> Outcome | None:
    for name, given, *after in zip(
        exercise.parameters, ours.case, ours.arguments, theirs.arguments
    ):
        if not same(given, after[1]) and same(given, after[0]):
            message = (
                f"The result is right, but your function changed `{name}` itself, and the caller "
                "still needs it. Build a new one, or work on a copy."
            )
            facts = {"Input": shown_call(exercise.name, ours.case), "Afterwards": shown(after[1])}
            return Outcome("not yet", message, facts | theirs.printed_fact())
    return None


def out_of_time(facts: dict[str, str]) -> Outcome:
    message = (
        "Your function did not finish in time, so it was stopped. Look for a loop that never "
        "ends: does each round bring it closer to its end? Or does a loop repeat slow work?"
    )
    return Outcome("not yet", message, facts, Flag.STOPPED)


def out_of_memory(facts: dict[str, str]) -> Outcome:
    message = (
        "Your function did not finish: it kept taking more memory, so it was stopped. "
        "Look for a loop that never ends, or a list or string that grows without end."
    )
    return Outcome("not yet", message, facts, Flag.STOPPED)


def after(failure: Outcome | None, runaway: Outcome) -> Outcome:
    """A wrong result on a smaller input says more, unless the learner is printing from the loop."""
    if not failure or "Printed" in runaway.facts:
        return runaway
    if not (asked := runaway.facts["Input"]):  # it was a changed copy that ran away
        return failure
    return replace(failure, facts=failure.facts | {"Stopped on": asked}, flag=runaway.flag)


def _facts(exercise: Exercise, trial: Trial) -> dict[str, str]:
    facts = {"Input": shown_call(exercise.name, trial.case)}
    if trial.crashed:
        return facts | crashes.facts(trial.yours, exercise.name) | trial.printed_fact()
    facts |= {"Expected": shown(trial.expected), "Yours": shown(trial.yours)}
    if normalize("NFKC", facts["Expected"]) == normalize("NFKC", facts["Yours"]):
        # They look the same and differ, so spell out their code points.
        spelled = shown(trial.expected, ascii), shown(trial.yours, ascii)
        facts["Spelled out"] = " against ".join(spelled)
    return facts | trial.printed_fact()


def _differ(first: Trial, second: Trial) -> bool:
    comparable = isinstance(first.yours, int | float | str | bytes | list | tuple | set | dict)
    has_address = " at 0x" in shown(first.yours)  # of a method or a generator, new each time
    return comparable and not has_address and shown(first.yours) != shown(second.yours)


def _known_mistake(exercise: Exercise, trials: list[Trial]) -> str | None:
    if all(trial.right or trial.crashed for trial in trials):
        return None  # two functions can raise the same error for different reasons
    trials = sorted(
        trials, key=lambda trial: trial.right
    )  # a wrong result tells them apart soonest
    for message, mistaken in exercise.mistakes.items():
        if all(same(call(mistaken, trial.case).yours, trial.yours) for trial in trials):
            return message
    return None
