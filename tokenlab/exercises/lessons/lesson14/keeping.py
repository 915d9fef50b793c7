"""Write my_tokenizer.py: the learner's steps of lesson 14, as a module that stands alone."""

import hashlib
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

import regex

from tokenlab._support.atomic import saving
from tokenlab.bpe.tokenizer import BPE
from tokenlab.checking.calls import names_read, names_used, notebook_of
from tokenlab.checking.definition import is_a_solution, lesson_exercises
from tokenlab.checking.feedback import is_marking
from tokenlab.checking.printed import solution_code
from tokenlab.checking.steps import passes
from tokenlab.exercises.lessons.lesson14 import module_text
from tokenlab.exercises.lessons.lesson14.definitions import CannotStandAlone, definition
from tokenlab.exercises.lessons.lesson14.readiness import all_ready

FILE, FAST = "my_tokenizer.py", "learn_merges_fast"
NEEDED_STEPS = 16
_SEAL = "# If you edit this file, lesson 14 will not replace it. It can tell from this number: "
_SAMPLE = "We'll sing, sing, SING of 12345 hedgehogs:\n\n   ёжик, ёжики 🦔🦔 (singing)!\n"
_TRIAL = """
import sys
sys.modules["tokenlab"] = sys.modules["tiktoken"] = None
sys.path.insert(0, "")
from my_tokenizer import Tokenizer, encode_like_gpt4
Tokenizer.train({text}, 280).save("trial.tiktoken")
mine = Tokenizer.load("trial.tiktoken")
if not mine.encode({text}) == encode_like_gpt4({text}, mine.vocabulary, dict(zz=0)) == {ids}:
    sys.exit("The ids were wrong.")
if mine.decode({ids}) != {text}:
    sys.exit("The decoded text was wrong.")
"""


class _NotWritten(Exception):
    """Its text tells the learner why."""


def write_my_tokenizer(notebook: dict[str, Any]) -> ModuleType | None:
    """Write the steps in `notebook`, its `globals()`, to the current folder. Returns the module.

    If they are not solved, or cannot stand alone, it says why, and returns None.
    """
    needed = lesson_exercises("14")[:NEEDED_STEPS]
    steps = {step.name: notebook.get(step.name) for step in needed}
    if is_marking() or not all_ready(steps):  # no mark depends on the file
        return None
    try:
        path = _free_path()
        steps |= _fast_steps(notebook, path)
        text = _module(steps)
        _try(text)
        with saving(path) as file:
            file.write(_sealed(text).encode())
    except _NotWritten as reason:
        print(f"{FILE} was not written. {reason}")
        return None
    except OSError as error:
        print(f"{FILE} was not written. {error.strerror}: {error.filename}")
        return None
    if path.name != FILE:
        print(f"You have edited {FILE}, so it stays as it is. The new one is {path}, beside it.")
    trainer = "the fast trainer" if FAST in steps else "the plain trainer"
    print(f"Wrote {path}, with {trainer}. It passed a test without tokenlab.")
    return _loaded(path)


def _sealed(text: str) -> str:
    return f"{text}{_SEAL}{hashlib.sha256(text.encode()).hexdigest()[:12]}\n"


def _free_path() -> Path:
    """The first name that is unused, or that holds a file just as we wrote it."""
    for number in count(1):
        path = Path(FILE if number == 1 else f"my_tokenizer_{number}.py")
        if path.is_file():
            text = path.read_text(encoding="utf-8", errors="replace")
            if text == _sealed(text.rpartition(_SEAL)[0]):
                break
        elif not path.exists():
            break
    return path


def _loaded(path: Path) -> ModuleType:
    """Not by `import`, which would give an earlier version again."""
    module = ModuleType(path.stem)
    code = compile(path.read_text(encoding="utf-8"), str(path.resolve()), "exec")
    exec(code, vars(module))
    return module


def _fast_steps(notebook: dict[str, Any], path: Path) -> dict[str, Any]:
    """The fast trainer and the optional steps that it calls, if they are all solved."""
    optional = {step.name: step for step in lesson_exercises("14")[NEEDED_STEPS:]}
    if FAST not in notebook:
        # Its cell comes later than ours, so after a restart only the last file has it.
        last = vars(_loaded(path)) if path.exists() else {}
        kept = {name: last[name] for name in optional if name in last}
        return kept | {name: optional[name].solution for name in kept if name in last["BORROWED"]}
    if not callable(fast := notebook[FAST]):
        return {}
    used = {FAST, *names_used(fast)}
    found = {name: notebook_of(fast).get(name) for name in optional if name in used} | {FAST: fast}
    for name, answer in found.items():
        if not (is_a_solution(answer) or (answer and passes(optional[name], answer))):
            return {}
    return found


def _module(steps: dict[str, Any]) -> str:
    code: dict[str, str] = {}  # by name; each comes after all that it needs
    started = set(steps)

    def add(name: str, value: Any, notebook: dict[str, Any], step: str) -> None:
        try:
            borrowed = name in steps and is_a_solution(value)
            source = solution_code(value) if borrowed else definition(name, value, notebook)
            if name in module_text.NAMES and source not in module_text.IMPORTS:
                raise CannotStandAlone("is a name that the file needs for something else")
        except CannotStandAlone as reason:
            subject = f"Your {step}" if name == step else f"Your {step} uses {name}, which"
            raise _NotWritten(
                f"{subject} {reason}. The file can hold plain functions and values, and can "
                "import only regex and Python's own modules. Change that, and run this cell again."
            ) from None
        known = {"re": sys.modules["re"], "regex": regex} | notebook  # for a compiled pattern
        for other in names_read(source):
            if other in known and other not in started and not other.startswith("__"):
                started.add(other)
                add(other, known[other], notebook, step)
        code[name] = source

    for number, step in enumerate(lesson_exercises("14"), 1):
        if answer := steps.get(step.name):
            add(step.name, answer, notebook_of(answer), step.name)
            whose = ", borrowed from the course" * is_a_solution(answer)
            code[step.name] = f"# Step {number}{whose}\n{code[step.name]}"

    imports = {each for each in code.values() if each.startswith(("import ", "from "))}
    ordered = sorted({*imports, *module_text.IMPORTS}, key=lambda line: (line[0] == "f", line))
    borrowed = [name for name, answer in steps.items() if is_a_solution(answer)]
    top = [
        module_text.TOP,
        "\n".join(ordered),
        f"# The steps that hold the course's code, and not mine.\nBORROWED = {borrowed}",
    ]
    bottom = module_text.BOTTOM.replace("TRAINER", FAST if FAST in steps else "learn_merges")
    definitions = [each for each in code.values() if each not in imports]
    return "\n\n\n".join(["\n\n".join(top), *definitions, bottom]) + "\n\n"


def _try(text: str) -> None:
    """Train, save, load, encode and decode, in a Python that knows nothing of the notebook."""
    ids = BPE.train(_SAMPLE, 280, pattern="GPT-4").encode(_SAMPLE)
    command = [sys.executable, "-X", "utf8", "-c", _TRIAL.format(text=ascii(_SAMPLE), ids=ids)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, FILE).write_text(text, encoding="utf-8")
        try:
            run = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
            )
        except subprocess.TimeoutExpired:
            raise _NotWritten("Outside this notebook, your code did not finish.") from None
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise _NotWritten(f"Your code works in this notebook, but failed outside it. {said}")
