"""The learner's copy: making it, merging updates into it, and reading progress."""

import gzip
import os
import shutil
from contextlib import contextmanager

import nbformat
import pytest
from hand_ins import solutions
from hypothesis import given, strategies
from nbformat.v4 import new_code_cell, new_markdown_cell
from samples import LESSONS, PROJECT, written

from tokenlab import check, status
from tokenlab.cli import main
from tokenlab.workbook import record, source, updating
from tokenlab.workbook.cells import Node, new_cell, tags
from tokenlab.workbook.merging import BOTH_CHANGED, merged
from tokenlab.workbook.syllabus import exercises_in

START, ONE, TWO = (path.name for path in LESSONS[:3])


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Three lessons, whose notebooks/ the package takes for its own. There is no git."""
    (tmp_path / "notebooks").mkdir()
    for path in LESSONS[:3]:
        shutil.copy(path, tmp_path / "notebooks")
    for module in (source, updating):
        monkeypatch.setattr(module, "lessons_folder", lambda: tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def start():
    assert main(["lab", "--dir", "workbook", "--copy-only"]) == 0


@contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if cell.source.startswith(text))


def sources(path):
    nbformat.validate(notebook := nbformat.read(path, 4))
    return [cell.source for cell in notebook.cells]


def publish_news(course, name=TWO):
    with editing(course / "notebooks" / name) as lesson:
        lesson.cells[0].source += "\n\nNews."


def test_a_new_workbook_is_the_course_not_yet_run_and_a_second_start_changes_nothing(course):
    start()
    mine, theirs = (nbformat.read(course / folder / TWO, 4) for folder in ("workbook", "notebooks"))
    assert [c.source for c in mine.cells] == [
        c.source for c in theirs.cells if "test" not in tags(c)
    ]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in mine.cells)
    assert "outputs_hidden" not in str(mine)
    with editing(course / "workbook" / TWO) as mine:
        mine.cells[0].source = "Mine."
    before = {path: path.read_bytes() for path in (course / "workbook").iterdir()}
    start()
    assert {path: path.read_bytes() for path in (course / "workbook").iterdir()} == before


@pytest.mark.parametrize("release", ["a3b8934", "fe9ec85", "this one"])
def test_an_update_brings_the_new_text_and_keeps_all_work(course, capsys, release):
    start()
    path = course / "workbook" / TWO
    if release != "this one":  # as that release's own `tokenlab lab` wrote it
        made = PROJECT / "tests" / "data" / f"workbook-{release}-02.ipynb.gz"
        path.write_bytes(gzip.decompress(made.read_bytes()))
    answer = solutions("02")["tokens_saved"].strip()
    with editing(path) as mine:
        cell = cell_with(mine, "def tokens_saved")
        cell.source, cell.execution_count = answer, 9
        cell.outputs = [nbformat.v4.new_output("stream", text="✓ tokens_saved: passed.")]
        mine.cells.insert(mine.cells.index(cell), new_code_cell("helper = 1"))
        mine.cells.append(new_markdown_cell("My last note."))
        mine.cells[0].source = title = mine.cells[0].source + "\n\nMy first note."
        mine.metadata["my notes"] = mine.cells[1].metadata["my notes"] = "kept"
    before = path.read_bytes()
    publish_news(course)
    assert "newer version of 02" in status().plain
    start()

    new = [c.source for c in updating.for_a_workbook(source.published_lessons()[TWO]).cells]
    place = next(i for i, text in enumerate(new) if text.startswith("def tokens_saved"))
    found = sources(path)
    assert found.index("helper = 1") < found.index(answer)
    found.remove("helper = 1")
    own_start = [new[0], BOTH_CHANGED, title]
    assert found == [*own_start, *new[1:place], answer, *new[place + 1 :], "My last note."]
    mine = nbformat.read(path, 4)
    assert mine.metadata["my notes"] == mine.cells[3].metadata["my notes"] == "kept"
    assert "passed 1 of" in status().plain and "newer" not in status().plain
    (earlier,) = (course / "workbook").glob(f"*/*/{TWO}")
    assert earlier.read_bytes() == before and earlier.parent.name in capsys.readouterr().out

    publish_news(course)  # a second update adds no second copy, and overwrites no earlier file
    with editing(path) as mine:
        cell_with(mine, answer).outputs = []
    start()
    assert len(sources(path)) == len(new) + 4 and earlier.read_bytes() == before
    assert "passed 1 of" in status().plain


def merge_of(old, theirs, new):
    """Each is a dict from id to code."""
    old, theirs, new = (
        Node(cells=[new_cell("code", *each) for each in cells.items()], metadata=Node())
        for cells in (old, theirs, new)
    )
    theirs.metadata = record.remember(old, "workbook").metadata
    return merged(theirs, record.recorded(theirs, ""), record.remember(new, "workbook")).cells


@pytest.mark.parametrize(
    ("old", "theirs", "new", "result"),
    [
        ({"a": "1", "b": "2"}, {"a": "1"}, {"a": "3", "b": "2"}, ["3"]),
        ({"a": "1", "b": "2"}, {"a": "1"}, {"a": "1", "b": "3"}, ["1", "3"]),
        ({"a": "1", "b": "2"}, {"a": "1", "b": "7"}, {"a": "1"}, ["1", "7"]),
        ({"a": "1", "b": "2"}, {"a": "1", "pasted": "2"}, {"a": "1", "b": "3"}, ["1", "3"]),
        ({"a": "x = 1"}, {"a": "x = 1", "m": "f(x)"}, {"a": "y = 1"}, ["x = 1", "y = 1", "f(x)"]),
        (
            {"a": "1", "f-exercise": "2"},
            {"a": "1", "m": "x = 1", "f-exercise": "f(x)"},
            {"f-exercise": "2", "a": "1"},
            ["x = 1", "f(x)", "1"],
        ),
    ],
    ids=["deleted", "deleted, but changed", "edited, but cut", "cut and pasted", "needed", "moved"],
)
def test_each_kind_of_change_merges(old, theirs, new, result):
    assert [cell.source for cell in merge_of(old, theirs, new)] == result


def versions(author):
    cells = strategies.lists(
        strategies.tuples(strategies.sampled_from("abcde"), strategies.booleans())
    )
    return cells.map(
        lambda found: {id: f"'{author if changed else 'old'} {id}'" for id, changed in found}
    )


@given(versions("old"), versions("theirs"), versions("new"))
def test_no_merge_loses_their_work_or_our_news_or_repeats_an_id(old, theirs, new):
    cells = merge_of(old, theirs, new)
    changed = {text for text in [*theirs.values(), *new.values()] if "old" not in text}
    assert sorted(c.source for c in cells if c.source in changed) == sorted(changed)
    assert len({cell.id for cell in cells}) == len(cells)


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_a_link_stays_a_link_and_what_cannot_be_merged_is_left(course, capsys):
    start()
    (course / "workbook" / TWO).rename(course / "elsewhere.ipynb")
    (course / "workbook" / TWO).symlink_to(course / "elsewhere.ipynb")
    (course / "workbook" / START).write_text("not a notebook")
    (course / "workbook" / ONE).unlink()
    (course / "workbook" / ONE).symlink_to(course / "notebooks" / ONE)
    publish_news(course)
    start()
    assert (course / "workbook" / TWO).is_symlink() and "News." in sources("elsewhere.ipynb")[0]
    assert (course / "workbook" / START).read_text() == "not a notebook"
    assert (course / "notebooks" / ONE).read_bytes() == LESSONS[1].read_bytes()
    assert f"Left {START} as it is" in capsys.readouterr().out


def test_a_lesson_in_conflict_is_named(course, capsys):
    (course / "notebooks" / ONE).write_text("<<<<<<< HEAD")
    assert main(["export", "handouts", "out"]) == 1
    assert f"{ONE}: This lesson is not a notebook" in capsys.readouterr().err


def right(number, name):
    imports = "from tokenlab.bpe.plain import merge_pair\n"
    return written(imports + solutions(number)[name].rpartition("check(")[0])


def save_check(path, function, seconds, cell_id=None):
    notebook = nbformat.read(path, 4)
    cell = next(c for c in notebook.cells if c.id == (cell_id or f"{function.__name__}-exercise"))
    data = {"text/plain": check(function).plain}
    cell.outputs = [nbformat.v4.new_output("execute_result", data, execution_count=1)]
    cell.execution_count = 1
    nbformat.write(notebook, path)
    os.utime(path, (seconds, seconds))


def test_status_counts_saved_passes_and_says_what_is_next(course, capsys):
    start()
    save_check(course / "workbook" / START, right("01", "utf8_length"), 1, cell_id="status")
    assert "passed 0 of" in status().plain
    assert "Next, in lesson 01 · Text to tokens: Exercise 1" in status().plain

    save_check(course / "workbook" / TWO, right("02", "tokens_saved"), 2)
    assert "Next, in lesson 02 · BPE merges: Exercise 2" in status().plain
    save_check(course / "workbook" / ONE, right("01", "utf8_length"), 3)
    (course / "workbook" / ONE).rename(course / "workbook" / "renamed.ipynb")
    (course / "workbook" / "&b;.ipynb").write_text("{")
    assert main(["status", "--dir", "workbook"]) == 0
    said = capsys.readouterr().out
    assert "passed 2 of" in said and "Next, in lesson 01 · Text to tokens: Exercise 2" in said
    assert "&b;.ipynb could not be read" in said and "&amp;b;" in status().html

    def tokens_saved(tokens, pair):
        return 0

    save_check(course / "workbook" / TWO, tokens_saved, 4)
    assert "passed 1 of" in status().plain

    before = status().plain
    save_check(course / "workbook" / "renamed.ipynb", right("01", "group_bytes"), 5)
    assert "and 1 optional" in status().plain and "optional" not in before
    assert status().plain.partition("\n\n")[2] == before.partition("\n\n")[2]  # the same total


def test_a_pass_stays_while_the_answer_is_unchanged(course, monkeypatch):
    def save(source):
        notebook = nbformat.read(course / "workbook" / ONE, 4)
        next(c for c in notebook.cells if c.id == "utf8_length-exercise").source = source
        nbformat.write(notebook, course / "workbook" / ONE)

    start()
    monkeypatch.chdir("workbook")
    source = "def utf8_length(text):\n    return size(text.encode())"
    answer = written(source)
    answer.__globals__["size"] = len
    assert check(answer).passed and "passed 0 of" in status().plain
    save(source)  # with no output, as when it is run before the imports
    assert "passed 1 of" in status().plain
    assert not check(written(source)).passed  # nor has the cell that defines `size` been run
    assert "passed 1 of" in status().plain
    save(source.replace(".encode()", ""))
    assert "passed 0 of" in status().plain


def test_status_says_when_there_is_no_workbook(course, capsys):
    assert main(["status"]) == main(["status", "--dir", "nowhere"]) == 1
    assert "no lessons in nowhere" in capsys.readouterr().err


def test_an_exercise_is_set_by_a_def_or_a_lambda_of_its_whole_name():
    code = "def one(x): pass\ntwo = lambda x: x\ndef three_more(x): pass\nmy_four = lambda x: x\n"
    code += "check(one)\ncheck(two)\ncheck(three)\ncheck(four)"
    assert list(exercises_in([new_code_cell(code)])) == ["one", "two"]
