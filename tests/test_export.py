import re
import shutil
import subprocess

import nbformat
import pytest
from hand_ins import OWN
from nbclient import NotebookClient
from samples import LESSONS, NOTEBOOKS

from refresh_outputs import finish
from tokenlab.cli import main
from tokenlab.workbook import source
from tokenlab.workbook.cells import tags
from tokenlab.workbook.updating import read_lesson

EDITIONS = ["workbook", "handouts", "slides", "site", "colab"]


@pytest.mark.parametrize("flags", ["", "--no-hints", "--no-outputs", "--no-hints --no-outputs"])
def test_each_handout_flag_takes_out_its_own_part_and_no_other(flags, tmp_path):
    assert export("handouts", tmp_path, "--lesson=1", *flags.split()) == 0
    cells = read_lesson(tmp_path / LESSONS[1].name).cells
    sources = "".join(cell.source for cell in cells)
    assert "NotImplementedError" in sources and "<summary>Solution" not in sources
    assert ("<summary>Hint" in sources) == ("--no-hints" not in flags)
    for part in ("outputs", "execution_count"):
        assert any(cell.get(part) for cell in cells) == ("--no-outputs" not in flags)


def export(edition, folder, *options):
    install = ["--install", "tokenlab-0.2.0-py3-none-any.whl"] if edition == "colab" else []
    return main(["export", edition, str(folder), *install, *options])


def make(edition, folder):
    if edition == "workbook":
        assert main(["lab", "--dir", str(folder), "--copy-only"]) == 0
    else:
        assert export(edition, folder) == 0


def words_in(folder):
    """The cells of each notebook, or the text of each page."""
    lessons = [read_lesson(path) for path in folder.glob("*.ipynb")]
    pages = [path.read_text(encoding="utf-8") for path in folder.glob("*.html")]
    sources = [cell.source for lesson in lessons for cell in lesson.cells]
    return "\n".join(sources + [re.sub("<[^>]*>", "", page) for page in pages])


@pytest.mark.parametrize("edition", ["handouts", "slides", "site", "colab"])
def test_no_sentence_refers_to_what_was_left_out(edition, tmp_path):
    assert export(edition, tmp_path, "--no-solutions", "--no-hints") == 0
    words = words_in(tmp_path)
    assert "NotImplementedError" in words
    assert re.findall(r"(?i)(?:\bsolutions?\b|the \W*hint|\bour function).*", words) == []


@pytest.mark.parametrize(
    ("edition", "options", "kept"),
    [("handouts", [], False), ("handouts", ["--solutions"], True), ("site", [], True)],
)
def test_only_handouts_lose_their_solutions_by_default(edition, options, kept, tmp_path):
    assert export(edition, tmp_path, "--lesson", "1", *options) == 0
    assert ("Solution" in words_in(tmp_path)) == kept


def test_chosen_lessons_link_only_to_each_other(tmp_path):
    assert export("handouts", tmp_path, "--lesson", "3", "--lesson", "primer") == 0
    names = {"03_from_toy_to_gpt.ipynb", "glossary.ipynb", "primer.ipynb"}
    assert {path.name for path in tmp_path.iterdir()} == names
    assert set(re.findall(r"\]\((\w+\.ipynb)", words_in(tmp_path))) <= names
    assert "](primer.ipynb#" in words_in(tmp_path)


def test_one_lesson_comes_with_the_primer_and_no_dead_links(tmp_path):
    assert export("handouts", tmp_path, "--lesson", "13") == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        LESSONS[13].name,
        "glossary.ipynb",
        "primer.ipynb",
    ]
    assert "](primer.ipynb#" in words_in(tmp_path) and "Course map" not in words_in(tmp_path)


@pytest.mark.parametrize("edition", EDITIONS)
def test_an_edition_has_a_saved_edit_and_no_answer(edition, tmp_path, monkeypatch):
    lesson = nbformat.read(LESSONS[1], 4)
    lesson.cells[0].source += "\n\nWelcome to our class."
    answer = next(cell for cell in lesson.cells if cell.id == "utf8_length-exercise")
    answer.source = "def utf8_length(text:\n    return secret"
    answer.outputs = [nbformat.v4.new_output("stream", text="Line 2: return secret")]
    own = "import week3\ndef gaps(text):\n    return secret\ncheck(gaps)"
    extra = ["def unknown_share(a, b):\n    return secret", own]
    lesson.cells[2:2] = map(nbformat.v4.new_code_cell, extra)
    nbformat.write(lesson, tmp_path / LESSONS[1].name)
    monkeypatch.setattr(source, "lessons_folder", lambda: tmp_path)
    make(edition, tmp_path / "out")
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "out").iterdir())
    words = words_in(tmp_path / "out")
    assert "Welcome to our class." in words and "def utf8_length(text):" in words
    assert "import week3\n\n\ndef gaps(text):\n    raise" in words


def code_of(notebook):
    return {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}


@pytest.mark.parametrize("edition", ["workbook", "handouts", "colab"])
def test_an_edition_is_valid_and_has_all_the_code_but_the_tests(edition, tmp_path):
    make(edition, tmp_path)
    for name, lesson in source.published_lessons().items():
        nbformat.validate(made := nbformat.read(tmp_path / name, 4))
        kept = [cell.id for cell in lesson.cells if "test" not in tags(cell)]
        assert code_of(made).keys() - {"install"} == code_of(lesson).keys() & kept
        assert not re.search(r"(?m)^ *assert\b", "\n".join(code_of(made).values()))


def run(path):
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id != "install"]
    NotebookClient(notebook, resources={"metadata": {"path": str(path.parent)}}).execute()
    return notebook


@pytest.mark.opt_in("thorough")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_workbooks_lesson_runs(path, tmp_path):
    """Handouts and Colab have the same code, and tests/test_slide_form.py covers the slides."""
    make("workbook", tmp_path)
    run(tmp_path / path.name)


@pytest.mark.opt_in("thorough")
@pytest.mark.parametrize("edition", ["handouts", "slides", "colab"])
def test_an_exported_lesson_runs(edition, tmp_path):
    export(edition, tmp_path, "--lesson", "2")
    run(tmp_path / LESSONS[2].name)


def test_own_exercises_reach_colab_and_come_back_to_be_marked(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tokenlab.checking.definition._ADDED", {})
    (tmp_path / "week3.py").write_text(OWN)
    options = ["--exercises", str(tmp_path / "week3.py")]
    assert export("colab", tmp_path / "out", "--lesson", "1", *options) == 0
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".ipynb"}
    path = tmp_path / "out" / "week3.ipynb"
    assert "text.count" not in path.read_text() and "secret case" not in path.read_text()
    path.write_text(
        path.read_text().replace("raise NotImplementedError", "return text.count(' ')", 1)
    )
    assert "gaps: passed" in str(run(path))
    assert main(["grade", str(path), *options]) == 0
    said = capsys.readouterr().out
    assert "You passed 1 of 2" in said and "did not finish" not in said


def test_force_replaces_an_export_and_keeps_anyones_work(tmp_path, capsys):
    one, two = (tmp_path / path.name for path in LESSONS[1:3])
    both = "--lesson=1", "--lesson=2"
    export("handouts", tmp_path, "--solutions", *both)
    one.write_text(one.read_text("utf-8").replace("raise NotImplementedError", "return 7"), "utf-8")
    work = one.read_bytes()
    assert export("handouts", tmp_path, "--force", *both) == 1
    assert one.read_bytes() == work and f"Kept {one}" in capsys.readouterr().err
    assert "<summary>Solution" not in two.read_text("utf-8")
    make("workbook", tmp_path / "mine")
    before = (tmp_path / "mine" / two.name).read_bytes()
    assert export("handouts", tmp_path / "mine", "--force", *both) == 1
    assert (tmp_path / "mine" / two.name).read_bytes() == before


def test_a_smaller_site_loses_the_pages_that_it_wrote_and_no_others(tmp_path):
    export("site", tmp_path, *(f"--lesson={number}" for number in (1, 2, 4, 5)))
    (tmp_path / "mine.html").write_text("mine")
    edited, released = (tmp_path / f"{LESSONS[number].stem}.html" for number in (2, 4))
    edited.write_bytes(edited.read_bytes().replace(b"<body>", b"<body>Mine"))
    released.write_bytes(released.read_bytes().rpartition(b"<!--")[0])  # fe9ec85 wrote no seal
    assert export("site", tmp_path, "--lesson", "1", "--no-solutions", "--force") == 0
    pages = {path.stem for path in tmp_path.glob("*.html")}
    assert pages == {"index", "glossary", "primer", "mine", LESSONS[1].stem, edited.stem}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_forks_cut_and_our_edit_merge(tmp_path):
    def changed(name, change):
        notebook = nbformat.read(LESSONS[1], 4)
        change(notebook.cells)
        for number, cell in enumerate((c for c in notebook.cells if "outputs" in c), 1):
            cell.execution_count = number  # as running it does
        finish(notebook)
        nbformat.write(notebook, tmp_path / name)

    changed("base", lambda cells: None)
    changed("fork", lambda cells: cells.__delitem__(slice(4, 9)))
    changed("ours", lambda cells: cells.insert(30, nbformat.v4.new_code_cell("x = 'news'")))
    subprocess.run(["git", "merge-file", "fork", "base", "ours"], cwd=tmp_path, check=True)
    assert len(nbformat.read(tmp_path / "fork", 4).cells) == len(read_lesson(LESSONS[1]).cells) - 4


def test_a_changed_file_stops_the_whole_export(tmp_path, capsys):
    mine = tmp_path / LESSONS[2].name
    mine.write_text("my work")
    assert export("handouts", tmp_path, "--lesson=1", "--lesson=2") == 2
    assert "--force" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "my work"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["handouts", "out", "--lesson", "99"], "no lesson 99"),
        (["colab", "out"], "--install"),
        (["site", "out", "--install", "a.whl"], "--install"),
        (["handouts", str(NOTEBOOKS[0].parent), "--force"], "published lessons"),
    ],
)
def test_wrong_usage_is_named_and_writes_nothing(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", *arguments]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
