"""The form that makes a lesson teach: hidden answers, plain code, real exercises, and a quiz."""

import ast
import copy
import re

import nbformat
import pytest
from samples import LESSONS, NOTEBOOKS

from authoring.quizzes import lesson_quiz
from authoring.written_cells import differing
from refresh_outputs import finish
from tokenlab.checking.definition import lesson_exercises
from tokenlab.workbook.cells import tags
from tokenlab.workbook.source import lesson_number
from tokenlab.workbook.updating import read_lesson

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


@each_notebook
def test_the_written_cells_are_not_stale(path):
    saved = nbformat.read(path, 4)
    written = copy.deepcopy(saved)
    finish(written)
    assert written == saved, f"Run: python scripts/refresh_outputs.py {lesson_number(path)}"
    assert differing(saved, lesson_number(path)) == []


@each_notebook
def test_each_prediction_is_followed_by_a_hidden_answer(path):
    cells = [cell for cell in read_lesson(path).cells if "test" not in tags(cell)]
    for cell, following in zip(cells, cells[1:]):
        if "> **Predict.**" in cell.source and not tags(cell):
            assert cell.source.splitlines()[-1].startswith(">"), "the question ends its cell"
            assert "answer" in tags(following), cell.source
        elif "answer" in tags(following):
            assert "answer" in tags(cell), f"no question comes before: {following.source}"
        if "answer" in tags(cell) and cell.cell_type == "code":
            assert "answer" in tags(following), f"no sentence reads the result of: {cell.source}"
            assert is_folded(cell) or not re.search(r"\bplots\.", cell.source)


def dense_parts(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, COMPREHENSIONS):
            loops = sum(isinstance(inner, ast.comprehension) for inner in ast.walk(node))
            if loops > 1 or node.lineno != node.end_lineno:
                yield ast.unparse(node)
        elif isinstance(node, ast.NamedExpr | ast.Starred):
            yield ast.unparse(node)


@each_notebook
def test_visible_code_is_plain_and_folded_code_says_what_it_does(path):
    for cell in read_lesson(path).cells:
        if cell.cell_type == "code" and is_folded(cell):
            assert cell.source.startswith("# "), cell.source  # JupyterLab shows this line
        elif cell.cell_type == "code":
            assert list(dense_parts(cell.source)) == []
            for node in ast.parse(cell.source).body:
                if isinstance(node, ast.FunctionDef) and "exercise" not in tags(cell):
                    assert ast.get_docstring(node), f"{node.name} needs a docstring"
        elif "solution" in tags(cell):
            assert list(dense_parts(re.search(r"(?s)```python\n(.*?)```", cell.source)[1])) == []


@pytest.mark.parametrize("path", LESSONS[1:13], ids=lambda path: path.stem)
def test_an_exercise_finds_something_out(path):
    assert any(each.evidence for each in lesson_exercises(lesson_number(path)))


@each_lesson
def test_the_quiz_looks_back_and_its_computed_answers_are_right(path):
    number = lesson_number(path)
    questions = lesson_quiz(number)
    assert 4 <= len(questions) <= 6
    earlier = [question.looks_back_to for question in questions if question.looks_back_to]
    assert number == "00" or (earlier and max(earlier) < number)
    assert any(question.computed for question in questions)
    for question in questions:
        assert len(question.wrong) >= 2 and question.right not in question.wrong
        assert not question.computed or question.computed() == question.right
    quiz = "".join(cell.source for cell in read_lesson(path).cells if "quiz" in tags(cell))
    assert len(set(re.findall(r"<summary>(\w)\..*\s+> ✓", quiz))) > 1, "one letter is always right"
