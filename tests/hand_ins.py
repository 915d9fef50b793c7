"""Make hand-ins as students would: a handout, with answers typed into it."""

import csv
import functools
import json
import sys

import nbformat

from tokenlab.teaching.editions import trimmed
from tokenlab.workbook.cells import tags, unfolded
from tokenlab.workbook.source import published_lessons

OWN = '''
from tokenlab import exercise


@exercise(
    example=("a b", 1),
    cases=["secret case"],
    generate=lambda random: "".join(random.choices("ab  ", k=12)),
    mistakes={"You counted <b>words</b>, with `split`.": lambda text: len(text.split())},
)
def gaps(text):
    """Count the spaces."""
    return text.count(" ")


@exercise(generate=lambda random: (random.randint(0, 999), random.randint(0, 999)))
def tidy(a, b):
    """The course has an exercise of this name too."""
    return a * b
'''
lessons = functools.cache(published_lessons)


def lesson(number):
    return next(each for name, each in lessons().items() if name.startswith(number))


def solutions(number):
    """The code of each printed solution, with its `check` line."""
    found = {}
    for cell in lesson(number).cells:
        if "solution" in tags(cell):
            name = cell.id.removesuffix("-solution")
            code = unfolded(cell.source).split("```")[1].removeprefix("python\n")
            found[name] = code if "check(" in code else f"{code}\n\ncheck({name})"
    return found


def answered(number, **answers):
    """An answer is its cell's text, or a list of cells to put in that cell's place."""
    notebook = trimmed(lesson(number), solutions=False, hints=True, outputs=False)
    cells = []
    for cell in notebook.cells:
        answer = answers.get(cell.id.removesuffix("-exercise"))
        if isinstance(answer, str):
            cell.source = answer
        cells += map(nbformat.v4.new_code_cell, answer) if isinstance(answer, list) else [cell]
    notebook.cells = cells
    return notebook


def of_cells(*code):
    return nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, code)))


def save(notebook, path, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding=encoding)


def tokenlab(*arguments):
    return [sys.executable, "-m", "tokenlab", *map(str, arguments)]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def score(row):
    return row["lesson"], row["passed"], row["total"], row["flags"]
