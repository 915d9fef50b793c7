"""A lesson's main path stands alone, and each path through the course has all that it needs."""

import functools
import re

import pytest
from samples import LESSONS

from authoring.quizzes import lesson_quiz
from tokenlab.teaching.editions.slides import is_on_a_slide
from tokenlab.workbook.cells import tags
from tokenlab.workbook.syllabus import GOING_DEEPER, exercises_in
from tokenlab.workbook.updating import read_lesson

CELLS = {path.name[:2]: read_lesson(path).cells for path in LESSONS}
CORE = ["01", "02", "03", "04", "05", "06", "07"]
each_lesson = pytest.mark.parametrize("number", list(CELLS)[1:])


def parts(number):
    """The main path, and the rest."""
    cells = CELLS[number]
    starts = [i for i, cell in enumerate(cells) if cell.source.startswith(f"## {GOING_DEEPER}")]
    return (cells[: starts[0]], cells[starts[0] :]) if starts else (cells, [])


@functools.cache
def needs(number):
    """The lessons that its first cell names, and those that they need."""
    if number == "00":
        return set()
    named = re.findall(
        r"\d\d", re.search(r"\*Needs lessons? ([^.]+)\.", CELLS[number][0].source)[1]
    )
    assert named and max(named) < number
    return set(named).union(*map(needs, named))


@each_lesson
def test_the_quiz_looks_back_only_to_a_lesson_that_is_needed(number):
    earlier = {question.looks_back_to for question in lesson_quiz(number) if question.looks_back_to}
    assert earlier <= needs(number)


def test_each_path_lists_what_its_lessons_need_before_them():
    (cell,) = [cell for cell in CELLS["00"] if cell.source.startswith("## Choose a path")]
    paths = [re.findall(r"\[(\d\d)\]", line) for line in cell.source.splitlines() if "→" in line]
    assert len(paths) >= 3
    for path in paths:
        for place, number in enumerate(path):
            assert needs(number) <= {"00", *path[:place]}, (number, path)


@each_lesson
def test_the_quiz_ends_the_main_path_and_the_slides_follow_it(number):
    main, rest = parts(number)
    assert rest or number not in CORE
    assert not rest or "quiz" in tags(main[-1])
    assert [cell.id for cell in rest if is_on_a_slide(cell) or "quiz" in tags(cell)] == []
    assert len(exercises_in(main)) >= 2


def test_the_core_is_short():
    practice = {"task", "hint", "solution", "quiz"}
    cells = [cell for number in CORE for cell in parts(number)[0] if cell.cell_type == "markdown"]
    prose = [cell.source for cell in cells if not practice.intersection(tags(cell))]
    assert len(" ".join(prose).split()) <= 7_500
