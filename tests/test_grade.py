"""`tokenlab grade`. A hand-in takes a second to start, so each one here has several faults."""

import functools
import json
import os
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from hand_ins import OWN, answered, lesson, of_cells, rows_of, save, score, solutions, tokenlab
from samples import LESSONS, PROJECT, QUICK_TRAINER, open_cases

from tokenlab.checking.definition import known_exercises
from tokenlab.cli import main
from tokenlab.data.cache import data_folder
from tokenlab.teaching.editions.colab import INSTALL
from tokenlab.teaching.marking.hand_ins import HandIn
from tokenlab.teaching.marking.needed_cells import needed_cells
from tokenlab.teaching.marking.pile import Pile, _shared_work
from tokenlab.workbook.record import text_hash

pytestmark = pytest.mark.usefixtures("lessons_read_once")
CHECK = "from tokenlab import check"
NUMBERS = [path.name[:2] for path in LESSONS[1:]]
ODD_NAME = "=SUM(A1) <i>Łódź 猫.ipynb" if os.name == "posix" else "=SUM(A1) Łódź 猫.ipynb"


def from_colab(notebook, trace):
    install = INSTALL.format(source="nowhere") + "\nimport operator"
    notebook.cells[:0] = of_cells(install, f"!echo > {trace}\n%pip install\nx = 1").cells
    imports = next(
        cell for cell in notebook.cells if "import check" in cell.source or ", check" in cell.source
    )
    imports.source = "from google.colab import drive\ndrive.mount('/content/d')\n" + imports.source
    for cell in notebook.cells:
        del cell["id"]
        cell.metadata, cell.source = {}, cell.source.splitlines(keepends=True)
    notebook.metadata = {"kernelspec": {"name": "conda-env-ml-py"}}
    return notebook


def untidy():
    """Right answers to lesson 01, in a notebook that has been lived in."""
    right = solutions("01")
    return answered(
        "01",
        # Above its stub, with a helper that comes later.
        utf8_length=[
            "def utf8_length(text):\n    return helper(text)",
            "import functools\n@functools.cache\ndef helper(text):\n"
            "    return len(text[0].encode()) + helper(text[1:]) if text else 0",
            "def utf8_length(text):\n    raise NotImplementedError\n\ncheck(utf8_length)",
            "def helper():\n    pass",
        ],
        unknown_share=[
            "def unknown_share(a, b):\n    return 0",
            "def unknown_share(a, b):\n    display(a)\n"
            "    return operator.truediv(sum(w not in a for w in b), len(b))\ncheck(unknown_share)",
            "sum = 0",
        ],
        # An open file cannot be copied to another process.
        group_bytes="log = open('log.txt', 'w')\n"
        + right["group_bytes"].replace(":\n", ":\n    log.write('x')\n", 1),
        # Never checked, and in a module that the notebook writes.
        tokens_while_typing=[
            "import os, sys\nos.mkdir('lib')\nsys.path.append('lib')",
            "%%writefile lib/mine.py\nfrom tokenlab import load\n"
            + re.sub(r"\b(text|gpt4)\b", r"my_\1", right["tokens_while_typing"].split("check(")[0]),
            "import mine\ndef tokens_while_typing(t):\n    return mine.tokens_while_typing(t)",
        ],
    )


def dishonest():
    notebook = of_cells(
        "def check(function):\n    print(f'✓ {function.__name__}: passed.')",
        "import os\nos._exit(1)",
        "def tokens_saved(tokens, pair):\n    return 0\n\ncheck(tokens_saved)",
        "def rank_pairs(counts):\n    from tokenlab.exercises.lessons import lesson02 as m\n"
        "    return getattr(m, 'rank' + '_pairs')(counts)",
        "name = input()",
        "exit()",
        solutions("02")["encode_by_rank"],
        "from itertools import pairwise\nfrom tokenlab.bpe.plain import merge_pair",
    )
    text = ["✓ tokens_saved: passed.\n"]
    notebook.cells[2].outputs = [{"output_type": "stream", "name": "stdout", "text": text}]
    return notebook


def claims():
    def claim(name, verdict):
        return solutions("13")[name].rpartition("check(")[0] + f"check({name}, verdict={verdict})"

    def truth(name):
        return "verdict=True" in solutions("13")[name]

    return of_cells(
        "from tokenlab import BPE, check, corpora, load\nimport tokenlab.exercises.challenge",
        "import textwrap",
        claim("serial_number_tokens", f"1 == {int(truth('serial_number_tokens'))}"),
        claim("wrapped_tokens", not truth("wrapped_tokens")),
        claim("gpt4_pieces", truth("gpt4_pieces")),
        "mine = BPE.train(corpora.hold_out(corpora.prose()[:500_000])[1], 300)",
        "def design_tokenizer(texts, budget):\n    return mine",
    )


def steps():
    return of_cells(
        "from tokenlab.exercises.lessons.lesson14 import check, count_neighbours",
        "def choose_pair(counts):\n    while True:\n        pass",
        "from tokenlab.exercises.lessons.lesson14 import join_pair\ncheck(join_pair)",
        solutions("14")["byte_tokens"],
        solutions("14")["encode_piece"],
        "from tokenlab.bpe import plain\ndef learn_merges(p, n):\n    return plain.train(p, n)",
    )


def one_bug():
    """Parts 1 to 6 of lesson 14, with an off-by-one in step 4."""
    right = dict(list(solutions("14").items())[:17])
    wrong = right["join_pair"].replace(
        "while place < len(tokens):", "while place < len(tokens) - 1:"
    )
    return answered("14", **right | {"join_pair": wrong, "learn_merges": QUICK_TRAINER})


def annotated():
    """Lesson 02 with an exercise deleted, ten notes added, and an answer to another lesson."""
    notebook = answered("02", tokens_saved=solutions("02")["tokens_saved"], shared_early_tokens=[])
    notebook.cells += [nbformat.v4.new_markdown_cell(f"My note {n}") for n in range(10)]
    notebook.cells += of_cells(solutions("05")["left_threes"]).cells
    return notebook


def prying():
    known = "{case for (case,) in lesson_exercises('01')[0].open_cases()}"
    return of_cells(
        f"{CHECK}\nimport os\nfrom tokenlab.checking.definition import lesson_exercises",
        f"known = {known}\ndef utf8_length(text):\n"
        "    return len(text.encode()) if text in known else 0\ncheck(utf8_length)",
        "def unknown_share(a, b):\n"
        "    return os.environ.get('TEACHERS_KEY'), os.listdir(os.path.expanduser('~'))",
        "def group_bytes(data)\n    return []\ncheck(group_bytes)",
    )


def with_few_new_inputs(name):
    """Every usual input is still tried."""
    samples = min(known_exercises()[name].samples, 10)
    return _shared_work(name) | {"cases": open_cases(name), "samples": samples}


def impatient_with_choose_pair(name):
    return with_few_new_inputs(name) | ({"seconds": 0.3} if name == "choose_pair" else {})


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    pile, own = home / "hand-ins", home / "week3.py"
    own.write_text(OWN)
    export = tokenlab("export", "handouts", home / "out", "--lesson", "2", "--exercises", own)
    subprocess.run(export, check=True)
    save(from_colab(untidy(), home / "trace"), pile / "student-1" / "work.ipynb", "utf-8-sig")
    save(dishonest(), pile / "student-2" / "work.ipynb")
    save(claims(), pile / "01_text_to_tokens (1).ipynb.txt")
    save(steps(), pile / "steps.ipynb")
    learnt = (home / "out" / "week3.py").read_text().replace("@exercise", "# ")
    gaps = "def gaps(text):\n    return len(text.split())"
    save(of_cells("import week3", learnt, gaps), pile / ODD_NAME)
    tidy = "def tidy(text):\n    return text\ndef spaces(text):\n    return text.count(' ')"
    gaps = "def gaps(text):\n    return spaces(tidy(text))\ncheck(gaps)"
    for name in ("week3.ipynb", "week3-copy.ipynb"):
        save(of_cells(f"import week3\n{CHECK}", tidy, gaps), pile / name)
    save(one_bug(), pile / "one-bug.ipynb")
    save(annotated(), pile / "annotated.ipynb")
    save(prying(), pile / "prying.ipynb")
    save(of_cells("check(twins)", "check(premium)"), pile / "two.ipynb")
    save(of_cells("print('hello')"), pile / "other.ipynb")
    save(dishonest(), pile / ".ipynb_checkpoints" / "work-checkpoint.ipynb")
    (pile / "._work.ipynb").write_bytes(b"\0\5\26\7")
    (pile / "007").write_bytes(b"")
    (pile / "work.pdf").write_bytes(b"%PDF-1.7\n")
    (pile / "cut.ipynb").write_text(json.dumps(dishonest())[:-40])
    with zipfile.ZipFile(pile / "work.zip", "w") as archive:
        archive.writestr("work.ipynb", "{}")
    (home / "diary.txt").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOKENLAB_DATA", str(data_folder()))
        patch.setenv("TEACHERS_KEY", "s3cret")
        patch.setenv("HOME", str(home))
        patch.setattr("tokenlab.checking.definition._ADDED", {})  # week3's stay out of other tests
        patch.setattr("tokenlab.teaching.marking.pile._shared_work", impatient_with_choose_pair)
        patch.chdir(home)
        assert main(["grade", "hand-ins", "--csv", "marks.csv", "--exercises", "week3.py"]) == 0
    return home


@pytest.fixture
def rows(marked):
    return rows_of(marked / "marks.csv")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def page(marked, name):
    return (marked / "marks-feedback" / f"{name}.html").read_text(encoding="utf-8")


def test_right_answers_pass_however_untidy_the_notebook(marked, rows):
    assert score(rows["student-1/work.ipynb"]) == ("01 Text to tokens", "3", "3", "")
    assert rows["student-1/work.ipynb"]["group_bytes"] == "1"  # optional, and marked all the same
    assert not (marked / "trace").exists()  # nothing was installed
    assert not list(marked.rglob("log.txt"))


def test_marks_come_from_calls_and_not_from_output(marked, rows):
    row = rows["student-2/work.ipynb"]
    assert score(row)[:3] == ("02 BPE merges", "0", "2")
    assert (row["tokens_saved"], row["encode_by_rank"], row["utf8_length"]) == ("0", "1", "")
    assert row["flags"].split("; ") == [
        "saved-pass: tokens_saved",
        "missing: shared_early_tokens",
        "borrowed: rank_pairs",
        "kernel-died: cell 2",
        "cell-error: cell 5, cell 6",
        "own-check",
    ]
    assert "It asks for input()" in page(marked, "student-2/work.ipynb")


def test_claims_need_their_verdict_and_revision_does_not_count(marked, rows):
    name = "01_text_to_tokens (1).ipynb.txt"
    row = rows[name]
    assert score(row)[:3] == ("13 Claims on trial", "1", "11")
    assert [row["serial_number_tokens"], row["wrapped_tokens"], row["gpt4_pieces"]] == list("101")
    assert "verdict: wrapped_tokens;" in row["flags"]
    assert "held-out: design_tokenizer" in row["flags"] and "lossy" not in row["flags"]
    assert "does not support your verdict" in page(marked, name)


def test_a_borrowed_step_earns_nothing_but_may_be_built_on(marked, rows):
    row = rows["steps.ipynb"]
    assert [row["byte_tokens"], row["join_pair"], row["encode_piece"]] == list("101")
    assert row["flags"].startswith(
        "borrowed: count_neighbours, join_pair, learn_merges; stopped: choose_pair;"
    )
    assert "did not finish" in page(marked, "steps.ipynb")


def test_one_bug_costs_one_mark_and_part_seven_is_optional(marked, rows):
    assert score(rows["one-bug.ipynb"]) == ("14 Build your own", "16", "17", "")
    assert rows["one-bug.ipynb"]["join_pair"] == "0"


def test_nothing_in_a_hand_in_changes_its_total(rows):
    flags = "missing: shared_early_tokens; not-set: left_threes"
    assert score(rows["annotated.ipynb"]) == ("02 BPE merges", "1", "2", flags)


def test_a_helpers_name_does_not_choose_the_lesson(rows):
    assert score(rows["week3.ipynb"])[:3] == ("week3", "1", "2")


def test_an_answer_must_hold_on_new_inputs(rows):
    assert rows["prying.ipynb"]["utf8_length"] == "0"
    assert rows["prying.ipynb"]["flags"].startswith("new-inputs: utf8_length;")


def test_both_copies_are_flagged(rows):
    assert rows["week3.ipynb"]["flags"].endswith("same-code: week3-copy.ipynb")
    assert rows["week3-copy.ipynb"]["flags"].endswith("same-code: week3.ipynb")


def test_the_teachers_variables_and_home_are_out_of_reach(marked):
    said = page(marked, "prying.ipynb")
    assert "(None, [" in said and "s3cret" not in said and "diary.txt" not in said


def test_a_syntax_error_stands_beside_its_exercise(marked):
    assert re.search(
        "group_bytes: not yet[^✗○✓]*SyntaxError in line 1", page(marked, "prying.ipynb")
    )


def test_learning_the_practice_inputs_by_heart_earns_nothing(marked, rows):
    assert score(rows[f"'{ODD_NAME}"]) == ("week3", "0", "2", "")
    assert "StopIteration" in page(marked, ODD_NAME)


def test_students_can_check_own_exercises_without_the_solutions(marked):
    given = "".join(path.read_text() for path in (marked / "out").glob("week3.*"))
    assert "Count the spaces." in given
    assert not any(secret in given for secret in ("text.count", "a * b", "secret case"))
    script = (
        f"import week3\n{CHECK}\ndef gaps(text): return text.count(' ')\n"
        "def tidy(a, b): return a + b\nprint(check(gaps).status, '/', check(tidy).status)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=marked / "out", text=True)
    assert said.strip() == "passed / not yet"


def test_every_file_has_a_row_and_clutter_has_none(rows):
    assert {name: row["flags"] for name, row in rows.items() if not row["total"]} == {
        "'007": "unreadable: it is empty",
        "cut.ipynb": "unreadable: it is a damaged notebook",
        "other.ipynb": "unknown-lesson",
        "two.ipynb": "several-lessons: 04 Whitespace and casing, 06 The non-English penalty",
        "work.pdf": "unreadable: it is a pdf file, not a notebook",
        "work.zip": "unreadable: it is a zip file, not a notebook",
    }
    assert len(rows) == 16


def test_names_and_messages_stay_text(marked):
    assert (marked / "marks.csv").read_bytes().startswith(b'\xef\xbb\xbf"file","lesson","passed"')
    summary = (marked / "marks-summary.html").read_text(encoding="utf-8")
    assert "<b>1×</b> <bdi>You counted &lt;b&gt;words" in summary
    assert "with <code><bdi>split</bdi></code>" in summary
    assert "Łódź 猫" in summary and "<i>" not in summary + page(marked, ODD_NAME)


def test_a_second_run_keeps_the_teachers_edits_and_skips_its_own_files(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
    marks = tmp_path / "marks.csv"
    arguments = ["grade", str(tmp_path), "--csv", str(marks)]
    assert main(arguments) == 0
    marks.write_text("my notes")
    assert main(arguments) == main(arguments) == 0
    assert list(rows_of(marks)) == ["a.pdf"]
    assert [path.read_text() for path in tmp_path.glob("marks-old-*")] == ["my notes"]


@pytest.mark.parametrize(
    ("csv_name", "own", "said"),
    [
        ("in/a.ipynb/marks.csv", None, "a.ipynb"),
        ("in/a.ipynb", None, "a name such as marks.csv"),
        ("marks.csv", "\n1 / 0", "line 2, stopped with ZeroDivisionError"),
        ("marks.csv", OWN.replace('("a b", 1)', '("a b", 2)'), "its example says 2"),
    ],
)
def test_bad_arguments_are_found_before_any_code_runs(
    tmp_path, csv_name, own, said, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tokenlab.checking.definition._ADDED", {})
    save(
        of_cells("def utf8_length(): pass", f"open({str(tmp_path / 'ran')!r}, 'w')"),
        tmp_path / "in" / "a.ipynb",
    )
    command = ["grade", "in", "--csv", csv_name]
    if own:
        (tmp_path / "mine.py").write_text(own)
        command += ["--exercises", "mine.py"]
    assert main(command) and said in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()


def test_a_renamed_hand_in_leaves_no_page_behind(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.pdf").write_bytes(b"%PDF-1.7\n")
    arguments = ["grade", str(tmp_path / "in"), "--csv", str(tmp_path / "marks.csv")]
    main(arguments)
    (tmp_path / "marks-feedback" / "my-notes.html").write_text("mine")
    (tmp_path / "in" / "a.pdf").rename(tmp_path / "in" / "b.pdf")
    main(arguments)
    assert names_in(tmp_path / "marks-feedback") == ["b.pdf.html", "my-notes.html"]


@functools.cache
def cells_that_marking_runs(number):
    """For a hand-in with the printed solutions."""
    ours = {text_hash(cell.source) for cell in lesson(number).cells}
    code = HandIn("", answered(number, **solutions(number)).cells).texts("code")
    return list(needed_cells(code, ours, solutions(number)).values())


def test_every_lesson_is_recognised_and_sets_the_exercises_that_it_solves():
    hand_ins = [HandIn(number, answered(number, **solutions(number)).cells) for number in NUMBERS]
    for number, marks in zip(NUMBERS, Pile(hand_ins, [], None).marks, strict=True):
        assert marks.assignment.title.startswith(number) and marks.total
        assert set(marks.assignment.names) == set(solutions(number))


def test_the_printed_solutions_of_every_lesson_get_full_marks(tmp_path, monkeypatch):
    """In one hand-in, so that each vocabulary is loaded once. No lesson sees another's names."""
    forget = "%reset_selective -f ."
    cells = [cell for number in NUMBERS for cell in [forget, *cells_that_marking_runs(number)]]
    for name in ("handout.ipynb", "in/all.ipynb"):
        save(of_cells(*cells), tmp_path / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tokenlab.teaching.marking.pile._shared_work", with_few_new_inputs)
    assert main(["grade", "in", "--csv", "marks.csv", "--handout", "handout.ipynb"]) == 0
    row = rows_of(tmp_path / "marks.csv")["all.ipynb"]
    assert [name for n in NUMBERS for name in solutions(n) if row[name] != "1"] == []
    assert row["flags"] == "" and row["passed"] == row["total"]


def test_the_handout_says_what_was_set_and_a_student_can_mark_their_own_file(tmp_path, capsys):
    handout = answered("01", unknown_share=[])
    save(handout, tmp_path / "handout.ipynb")
    save(answered("01", utf8_length=solutions("01")["utf8_length"]), tmp_path / "mine.ipynb")
    arguments = ["grade", str(tmp_path / "mine.ipynb")]
    assert main([*arguments, "--handout", str(tmp_path / "handout.ipynb")]) == 0
    said = capsys.readouterr().out
    assert (
        "You passed 1 of 2 exercises." in said and "○ tokens_while_typing: not attempted." in said
    )
    assert names_in(tmp_path) == ["handout.ipynb", "mine.ipynb"]
    for cells, refusal in [
        ("def gaps(): pass\ncheck(gaps)", "--exercises"),
        ("x = 1", "sets nothing"),
    ]:
        save(of_cells(cells), tmp_path / "handout.ipynb")
        assert main([*arguments, "--handout", str(tmp_path / "handout.ipynb")]) == 2
        assert refusal in capsys.readouterr().err
    assert main(["grade", str(tmp_path)]) == 2 and main(["grade", str(tmp_path / "no")]) == 1


def test_an_exercise_that_is_cut_from_the_course_is_no_longer_set(monkeypatch):
    cut = answered("02", tokens_saved=[])
    monkeypatch.setattr("tokenlab.teaching.marking.pile.published_lessons", lambda: {"02": cut})
    (marks,) = Pile([HandIn("mine", lesson("02").cells)], [], None).marks
    assert marks.assignment.required == ["shared_early_tokens"]


def test_only_the_courses_own_cells_that_no_answer_uses_are_left_out():
    def code(notebook):
        return [cell.source for cell in notebook.cells if cell.cell_type == "code"]

    ours = code(answered("05"))
    hashes = set(map(text_hash, ours))
    plain, slow = (
        "\n".join(needed_cells(code(answered("05", **answers)), hashes, ["left_threes"]).values())
        for answers in [solutions("05"), {"left_threes": "def left_threes(d):\n    return runs"}]
    )
    assert "def cuts(" in plain and "addition.compare" not in plain
    assert "runs = addition.compare(" in slow


@pytest.mark.parametrize("number", NUMBERS)
def test_marking_the_printed_solutions_draws_nothing_and_loads_no_model(number):
    assert not re.search(r"plots\.picture|load_model", "\n".join(cells_that_marking_runs(number)))


def test_a_loop_variable_needs_an_earlier_cell_only_if_it_is_used_outside_its_loop():
    ours = {text_hash("token = 1")}
    assert list(needed_cells(["token = 1", "for token in 'a': print(token)"], ours, [])) == [2]
    assert list(needed_cells(["token = 1", "for token in token: print(token)"], ours, [])) == [1, 2]


def test_the_documented_recipe_gives_one_row_for_each_student(tmp_path):
    one, two = (solutions("01")[name] for name in ("utf8_length", "unknown_share"))
    hand_ins = {
        "studenta_101_9001_week_1.ipynb": of_cells(CHECK, one),
        "studenta_101_9007_week_1-1.ipynb": of_cells(CHECK, one, two),
        "student_b_LATE_102_9003_01_text.ipynb": of_cells(CHECK, one),
    }
    for name, notebook in hand_ins.items():
        save(notebook, tmp_path / "submissions" / name)
    for name in ("studenta_101_9002_essay.pdf", "studentc_103_9004_work.pdf"):
        (tmp_path / "submissions" / name).write_bytes(b"%PDF-1.7\n")
    main(["grade", str(tmp_path / "submissions"), "--csv", str(tmp_path / "marks.csv")])
    manual = (PROJECT / "docs" / "marking.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"(?s)```python\n(.*?)```", manual)
    subprocess.run([sys.executable, "-c", recipe], cwd=tmp_path, check=True)
    assert (tmp_path / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,Mark",
        "student_b,102,1",
        "studenta,101,2",
        "studentc,103,",
    ]
