"""The course is `notebooks/`, as it is on disk. Every copy that leaves it is made by `edition`."""

import copy
import errno
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tokenlab.workbook.cells import parse, tags
from tokenlab.workbook.predictions import hide_answers, show_output
from tokenlab.workbook.save_hook import keep_still_pictures
from tokenlab.workbook.syllabus import checked_in, defines, exercises_in

_NAME = re.compile(r"(\d\d_\w+|primer|glossary)\.ipynb")
_DECORATED = re.compile(r"(?m)^@[\w.]*exercise\b")
_STUB = re.compile(
    r"def (\w+)\([\w, ]*\):\n    raise NotImplementedError\n\n\ncheck\(\1(, verdict=None)?\)"
)


def lessons_folder() -> Path:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"


def lesson_number(path: Path) -> str:
    """The part of the name before any underscore: 04, or primer."""
    return path.stem.partition("_")[0]


def published_lessons() -> dict[str, Any]:
    """By file name, in course order."""
    found = {}
    for path in sorted(path for path in lessons_folder().iterdir() if _NAME.fullmatch(path.name)):
        found[path.name] = parse(path.read_bytes())
        if not found[path.name]:
            reason = "This lesson is not a notebook now. Has a merge left a conflict in it?"
            raise OSError(errno.EINVAL, reason, str(path))
    return found


def edition(lesson: Any, *, outputs: bool, without: Collection[str] = ()) -> Any:
    """With no answer to an exercise, no cell that tests the text, and none with a tag `without`."""
    made = copy.deepcopy(lesson)
    made.cells = [cell for cell in made.cells if not {"test", *without}.intersection(tags(cell))]
    _empty_the_exercises(made)
    hide_answers(made)
    keep_still_pictures(made, all_widgets=True)
    for number, cell in enumerate((c for c in made.cells if c.cell_type == "code"), 1):
        if not outputs:
            show_output(cell)
            cell.outputs = []
        cell.execution_count = number if outputs else None
        for output in (each for each in cell.outputs if "execution_count" in each):
            output.execution_count = number
    return made


def _empty_the_exercises(lesson: Any) -> None:
    """An exercise keeps one cell, with its stub. Any other cell that answers it goes."""
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    checked = [(cell, checked_in(cell.source)) for cell in code]
    for name in exercises_in(lesson.cells):
        # A teacher's own exercise may stand in the lesson on purpose, with @exercise above it.
        answers = [c for c in code if defines(c, name) and not _DECORATED.search(c.source)]
        answers.sort(key=lambda cell: (cell.id != f"{name}-exercise", "check(" not in cell.source))
        others = [cell.id for cell in answers[1:] if "exercise" not in tags(cell)]
        lesson.cells = [cell for cell in lesson.cells if cell.id not in others]
        for cell in (each for each, names in checked if name in names):
            cell.outputs = []
        if answers and not _STUB.fullmatch(answers[0].source):
            answers[0].source, answers[0].outputs = _stub(name, answers[0].source), []


def _stub(name: str, code: str) -> str:
    from tokenlab.checking.definition import known_exercises, stub  # slow, and seldom needed

    if known := known_exercises().get(name):
        return stub(name, known.parameters, bool(known.evidence) and known.needs_verdict)
    imports = re.findall(r"(?m)^(?:import|from) [\w., ]+$", code)
    parameters = re.findall(rf"def {name}\(([^)]*)\)", code)[:1]
    return "\n\n\n".join(filter(None, ["\n".join(imports), stub(name, parameters)]))
