"""Write an exercise's four notebook cells (task, code, hint, solution) from its definition."""

import inspect
from collections import Counter
from typing import Any

import nbformat

from tokenlab.checking.definition import Exercise, ExerciseError, stub
from tokenlab.checking.judging import solve
from tokenlab.checking.printed import solution_code
from tokenlab.checking.results import example_sentence
from tokenlab.workbook.cells import folded

SLIDE_TYPES = {"task": "slide", "exercise": "fragment", "hint": "notes", "solution": "notes"}


def exercise_cells(exercises: list[Exercise]) -> list[list[Any]]:
    numbers: Counter[str] = Counter()
    groups = []
    for exercise in exercises:
        numbers[exercise.label] += 1
        sources = _sources(exercise, numbers[exercise.label]).items()
        groups.append([_new_cell(exercise.name, part, source) for part, source in sources])
    return groups


def _new_cell(name: str, part: str, source: str) -> Any:
    new = nbformat.v4.new_code_cell if part == "exercise" else nbformat.v4.new_markdown_cell
    metadata = {"slideshow": {"slide_type": SLIDE_TYPES[part]}, "tags": [part]}
    return new(source, id=f"{name}-{part}", metadata=metadata)


def _sources(exercise: Exercise, number: int) -> dict[str, str]:
    name, evidence = exercise.name, exercise.evidence
    title, _, task = (inspect.getdoc(exercise.solution) or "").partition("\n\n")
    if not (task and exercise.hint):
        raise ExerciseError(f"{name} needs a hint, and a docstring with a title and a task.")
    title = f'"{title}"' if exercise.needs_verdict else title
    level = f" ({exercise.level})" if exercise.level else ""
    solution = solution_code(exercise.solution)
    if evidence and exercise.needs_verdict:
        ((trial, _),) = solve(exercise, [exercise.arguments(evidence.case)]).values()
        true = evidence.holds(trial.yours)
        solution += f"\n\n\ncheck({name}, verdict={true})"
    finding = f"\n\n{evidence.finding}" if evidence and evidence.finding else ""
    return {
        "task": f"### {exercise.label} {number}: {title}{level}\n\n{task}"
        + example_sentence(exercise),
        "exercise": stub(name, exercise.parameters, bool(evidence) and exercise.needs_verdict),
        "hint": folded("Hint", exercise.hint),
        "solution": folded("Solution", f"```python\n{solution}\n```{finding}"),
    }
