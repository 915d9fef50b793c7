"""Lesson 14's "Try it" cells run the learner's own steps, so they wait until those are right."""

from tokenlab.checking.calls import notebook_of
from tokenlab.checking.definition import Answer, is_a_solution, lesson_exercises
from tokenlab.checking.steps import earlier_steps, passes


def ready(*functions: Answer) -> bool:
    """Can a cell use these steps? If not, say which to solve first."""
    steps = {each.name: each for each in lesson_exercises("14")}
    used: dict[str, Answer | None] = {}
    for function in functions:
        earlier = earlier_steps(steps[function.__name__], function)
        used |= {each.name: notebook_of(function).get(each.name) for each in earlier}
        used[function.__name__] = function
    return all_ready(used)


def all_ready(used: dict[str, Answer | None]) -> bool:
    """`ready`, for the answers to these steps and no others."""
    waiting, borrowed = [], []
    for number, step in enumerate(lesson_exercises("14"), 1):
        if (name := step.name) not in used:
            continue
        if is_a_solution(answer := used[name]):
            borrowed.append(f"step {number} ({name})")
        elif not (answer and passes(step, answer)):
            waiting.append(str(number))
    if waiting:
        *others, last = waiting
        listed = f"steps {', '.join(others)} and {last}" if others else f"step {last}"
        print(f"This cell runs your own code. Please solve {listed} first.")
    elif borrowed:
        print(f"Using ours for: {', '.join(borrowed)}.")
    return not waiting
