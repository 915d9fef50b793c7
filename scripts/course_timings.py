"""The benchmark's times for `check`, `grade`, `status` and `lab`, in one or more checkouts."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

CLASS_SIZE = 12
SECOND_CHECK = """
import time
from tokenlab import check
def utf8_length(text): return len(text)
check(utf8_length)
def utf8_length(text): return len(text.encode())
start = time.perf_counter()
assert check(utf8_length).passed
print(time.perf_counter() - start)
"""


class Checkout:
    def __init__(self, home: Path, scratch: Path) -> None:
        self.home, self.scratch = home.resolve(), scratch
        self.python("-m", "tokenlab", "lab", "--copy-only")

    def python(self, *arguments: str) -> str:
        env = os.environ | {"PYTHONPATH": str(self.home)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=self.scratch, env=env, text=True)

    def processor_seconds(self, *arguments: str) -> float:
        before = sum(os.times()[2:4])
        self.python("-m", "tokenlab", *arguments)
        return sum(os.times()[2:4]) - before

    def seconds_to_mark(self, number: str) -> float:
        """Every hand-in differs, and has the printed solutions."""
        (path,) = (self.scratch / "tokenlab-lessons").glob(f"{number}_*")
        lesson = json.loads(path.read_bytes())
        texts = {cell["id"]: "".join(cell["source"]) for cell in lesson["cells"]}
        (self.scratch / number).mkdir(exist_ok=True)
        for student in range(CLASS_SIZE):
            for cell in (each for each in lesson["cells"] if each["id"].endswith("-exercise")):
                name = cell["id"].removesuffix("-exercise")
                code = re.findall(r"(?s)```python\n(.*?)```", texts[f"{name}-solution"])[0]
                cell["source"] = code + f"check({name})" * ("check(" not in code) + f"  # {student}"
            (self.scratch / number / f"{student}.ipynb").write_text(json.dumps(lesson))
        start = time.perf_counter()
        said = self.python("-m", "tokenlab", "grade", number, "--csv", "marks.csv")
        assert "to look at: 0." in said, said
        return time.perf_counter() - start


def time_the_course(repeats: int, homes: list[Path]) -> None:
    steps: dict[str, tuple[int, Callable[[Checkout], float]]] = {
        "A second `check` of `utf8_length`": (
            repeats,
            lambda c: float(c.python("-c", SECOND_CHECK)),
        ),
        "`status`, processor time": (repeats, lambda c: c.processor_seconds("status")),
        "A second `lab --copy-only`, processor time": (
            repeats,
            lambda c: c.processor_seconds("lab", "--copy-only"),
        ),
        f"Mark {CLASS_SIZE} of lesson 02": (3, lambda c: c.seconds_to_mark("02")),
        f"Mark {CLASS_SIZE} of lesson 13": (3, lambda c: c.seconds_to_mark("13")),
        f"Mark {CLASS_SIZE} of lesson 14": (3, lambda c: c.seconds_to_mark("14")),
    }
    with TemporaryDirectory() as scratch:
        checkouts = []
        for number, home in enumerate(homes):
            Path(scratch, str(number)).mkdir()
            checkouts.append(Checkout(home, Path(scratch, str(number))))
        print(f"\n| Step |{''.join(f' {home.resolve().name} |' for home in homes)}")
        print("|---" * (len(homes) + 1) + "|")
        for label, (count, measure) in steps.items():
            # They take turns, so that a slow minute of the machine's falls on all of them.
            rounds = [list(map(measure, checkouts)) for _ in range(count)]
            times = map(statistics.median, zip(*rounds))
            print(f"| {label} |{''.join(f' {seconds:.3g} s |' for seconds in times)}", flush=True)
