"""Runaway notebooks, and trouble of the marker's own, which must never cost a mark."""

import functools
import os
import signal
import subprocess
import threading
import time
from types import SimpleNamespace

import psutil
import pytest
from hand_ins import of_cells, rows_of, save, score, solutions, tokenlab
from samples import ends

from tokenlab._support import processes
from tokenlab.checking.definition import stub
from tokenlab.cli import main
from tokenlab.data.cache import data_folder
from tokenlab.teaching.marking import report_files, running

pytestmark = pytest.mark.usefixtures("lessons_read_once")
CHECK, RIGHT = "from tokenlab import check", solutions("01")["utf8_length"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def grading(folder):
    """The arguments for a command of its own. One exercise is set, so it loads no vocabulary."""
    save(of_cells(CHECK, RIGHT), folder / "week1.ipynb")
    return "grade", "in", "--csv", "marks.csv", "--handout", "week1.ipynb"


@pytest.fixture
def grade(tmp_path):
    def rows(*options, **notebooks):
        for name, cells in notebooks.items():
            save(of_cells(CHECK, *cells), tmp_path / "in" / name)
        main(["grade", str(tmp_path / "in"), "--csv", str(tmp_path / "marks.csv"), *options])
        return rows_of(tmp_path / "marks.csv")

    return rows


def test_marking_goes_on_past_runaway_cells_and_blames_no_other(grade, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", 0.5)
    monkeypatch.setattr(running, "MEMORY_LIMIT", 150_000_000)
    endless = [
        "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(99)",
        "size = len\n"
        "for n in range(200_000, 201_000):\n"
        "    display({'text/plain': 'x' * n}, raw=True); print('x' * n)\n"
        "while True: pass",
        "def utf8_length(text):\n    return size(text.encode())\ncheck(utf8_length)",
    ]
    hungry = ["import time\nhoard = b'x' * 150_000_000\ntime.sleep(99)", RIGHT]
    rows = grade("--timeout", "1", endless=endless, hungry=hungry)
    assert rows["endless"]["utf8_length"] == rows["hungry"]["utf8_length"] == "1"
    assert rows["endless"]["flags"].endswith("; timeout: cell 2, cell 3")
    assert rows["hungry"]["flags"].endswith("; kernel-died: cell 2")


def test_the_time_of_a_check_is_not_its_cells(grade):
    slow = """
import time
def utf8_length(text):
    start = time.process_time()
    while text in ("cat", "") and time.process_time() < start + 0.7:
        (lambda: None)()
    return len(text.encode())
check(utf8_length)"""
    row = grade("--timeout", "1", slow=[slow])["slow"]
    assert row["utf8_length"] == "1" and "timeout" not in row["flags"]


@pytest.mark.parametrize(
    ("status", "share", "slept"), [("running", 0, 0), ("sleeping", 0.1, 0), ("sleeping", 0, 50)]
)
def test_waiting_for_a_core_is_not_sleeping(monkeypatch, status, share, slept):
    clock = SimpleNamespace(now=0)
    process = psutil.Process()
    process.status, process.cpu_times = lambda: status, lambda: (share * clock.now, 0)
    process.oneshot = threading.Lock
    monkeypatch.setattr(processes, "family", lambda pid: [process])
    monkeypatch.setattr(processes, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(psutil, "LINUX", True)
    meter = processes.Meter(0)
    for clock.now in range(51):
        meter.read()
    assert (meter.worked, meter.slept) == pytest.approx((50 * share, slept))


@posix_only
def test_a_killed_process_or_a_full_disk_gives_the_right_mark_or_none(grade, tmp_path):
    kill = "import os, signal\nos.kill(os.getpid(), signal.SIGKILL)"
    once = f"import os\nif not os.path.exists({str(tmp_path / 'x')!r}):\n"
    once += f"    os.mkdir({str(tmp_path / 'x')!r}); os.kill(os.getpid(), 9)\n"
    full = "import errno\nraise OSError(errno.ENOSPC, 'No space left on device')\n"
    rows = grade(once=[once + RIGHT], always=[f"{kill}\n{RIGHT}"], full=[full + RIGHT])
    assert rows["once"]["utf8_length"] == "1" and "died" not in rows["once"]["flags"]
    assert score(rows["always"])[1:] == (
        "",
        "",
        "not-marked: something ended its process twice, in cell 2",
    )
    assert score(rows["full"])[1:] == ("", "", "not-marked: [Errno 28] No space left on device")


def test_missing_data_is_fetched_for_the_notebook_or_else_it_is_not_marked(
    grade, tmp_path, monkeypatch
):
    needs_data = ["from tokenlab import load\nload('bert')\n" + solutions("05")["left_threes"]]
    real = data_folder()
    monkeypatch.setattr(running, "data_folder", lambda: tmp_path)
    monkeypatch.setattr(running, "fetch", lambda name: None)
    assert grade(mine=needs_data)["mine"]["flags"].startswith("not-marked: Could not get bert")
    monkeypatch.setattr(
        running, "fetch", lambda name: (tmp_path / name).write_bytes((real / name).read_bytes())
    )
    assert grade(mine=needs_data)["mine"]["left_threes"] == "1"


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_what_is_marked_is_on_disk_and_nothing_is_left_running(tmp_path, how):
    started = tmp_path / "started"
    save(of_cells(CHECK, RIGHT), tmp_path / "in" / "a.ipynb")
    hang = f"import os, time\nopen({str(started)!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)"
    save(of_cells(CHECK, RIGHT, hang), tmp_path / "in" / "b.ipynb")
    command = tokenlab(*grading(tmp_path), "--jobs", "1", "--timeout", "600")
    # A shell's background job ignores Ctrl+C, and so would its children.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=tmp_path, start_new_session=True, preexec_fn=heed
    ) as process:
        while not (started.exists() and started.read_text()) and process.poll() is None:
            time.sleep(0.1)
        left = processes.family(int(started.read_text()))
        os.killpg(process.pid, getattr(signal, how))
        assert process.wait(120) in (130, -9)
    rows = rows_of(tmp_path / "marks.csv")
    assert rows["a.ipynb"]["utf8_length"] == "1"
    assert score(rows["b.ipynb"]) == ("week1", "", "", "not-marked")
    assert len(left) == 2 and all(map(ends, left))


def test_marks_go_to_another_file_while_excel_holds_the_first(grade, tmp_path, monkeypatch, capsys):
    def save_unless_locked(path, content, real=report_files._save):
        if path.name == "marks.csv" and path.exists():
            raise PermissionError(13, "Permission denied")
        real(path, content)

    monkeypatch.setattr(report_files, "_save", save_unless_locked)
    grade(mine=[RIGHT])
    assert rows_of(tmp_path / "marks-new-1.csv")["mine"]["utf8_length"] == "1"
    assert "marks-new-1.csv" in capsys.readouterr().out


@posix_only
def test_each_job_needs_few_open_files(tmp_path):
    """Five in 64, so twenty fit in a Mac's 256."""
    for number in range(5):
        save(of_cells(CHECK, stub("utf8_length", ["text"])), tmp_path / "in" / f"n{number}")
    command = ["sh", "-c", 'ulimit -n 64; exec "$@"', "sh"]
    command += tokenlab(*grading(tmp_path), "--jobs", "5")
    subprocess.run(command, cwd=tmp_path, check=True)
    assert [row["passed"] for row in rows_of(tmp_path / "marks.csv").values()] == ["0"] * 5
