"""The process that runs one hand-in's cells in IPython, and reports what `check` says there."""

import ast
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tokenlab._support.worker import Send
from tokenlab.checking import crashes, diagnosis, feedback, passes
from tokenlab.checking.calls import is_a_stub
from tokenlab.checking.definition import (
    Answer,
    Exercise,
    ExerciseError,
    Flag,
    Outcome,
    lesson_exercises,
)
from tokenlab.checking.results import shown
from tokenlab.checking.steps import assess
from tokenlab.teaching.own_exercises import load_exercises


@dataclass(frozen=True)
class Paper:
    lessons: set[str]  # the numbers of those that the exercises come from
    shared: dict[str, Any]  # for each exercise that is set: the fields that are worked out already
    seed: str
    own_file: Path | None


def run(paper: Paper, cells: dict[int, str], send: Send) -> None:
    """Sends (event, detail). `running.py` receives them."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = _Shell.instance(config=config, display_pub_class=_NoDisplay)
    shell.prepare()
    examiner = _Examiner(paper, shell.user_ns, send)
    feedback.report_to(examiner.examine)
    for number, text in cells.items():
        try:
            send(("cell", number))
            result = shell.run_cell(text, silent=True)
            if error := result.error_before_exec or result.error_in_exec:
                _report(error, send)
            examiner.look_for_unchecked_answers()
        except (Exception, KeyboardInterrupt) as error:
            _report(error, send)
    send(("end", None))


def _report(error: BaseException, send: Send) -> None:
    if crashes.is_the_machines(error):
        send(("doubt", error))
    elif isinstance(error, EOFError):
        send(("error", "It asks for input(), and nobody is there to type."))
    elif not isinstance(error, NotImplementedError):
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, SyntaxError):
            said = f"SyntaxError in line {error.lineno}: {error.msg}"
        send(("error", shown(said, str)))


class _Examiner:
    def __init__(self, paper: Paper, namespace: dict[str, Any], send: Send) -> None:
        self.namespace, self.send = namespace, send
        # Taken now, so that the notebook cannot put easier exercises in their place.
        known = {each.name: each for number in paper.lessons for each in lesson_exercises(number)}
        known |= load_exercises(paper.own_file)
        self.exercises = {
            name: replace(known[name], **fields, fresh_seed=paper.seed)
            for name, fields in paper.shared.items()
        }
        self.marked: dict[str, tuple[Answer, Outcome]] = {}
        self.verdicts: dict[str, bool] = {}
        self.bound: dict[str, Any] = {}  # what each name stood for when we last looked

    def examine(self, exercise: Exercise, answer: Answer, verdict: bool | None) -> Outcome:
        name = exercise.name
        if name not in self.exercises:
            if not is_a_stub(answer):
                self.send(("not-set", name))
            return assess(exercise, answer, verdict)
        if verdict is not None:
            self.verdicts[name] = verdict
        self.bound[name] = self.namespace.get(name)
        self.send(("outcome", (name, diagnosis.out_of_time({}))))  # unless we live to say more
        try:
            outcome = assess(self.exercises[name], answer, verdict)
        except Exception as error:
            if not isinstance(error, ExerciseError):
                self.send(("doubt", error))
            message = "This answer could not be checked."
            outcome = Outcome("not yet", message, {"Reason": str(error)}, Flag.UNCHECKED)
        _, earlier = self.marked.setdefault(name, (answer, outcome))
        is_a_leftover = is_a_stub(answer) and earlier.flag != Flag.BORROWED
        if passes.overrules(outcome.status, earlier.status) and not is_a_leftover:
            self.marked[name] = answer, outcome
        self.send(("outcome", (name, self.marked[name][1])))
        return outcome

    def look_for_unchecked_answers(self) -> None:
        """One that was never passed to `check`, or whose helper has only now been written."""
        for name, exercise in self.exercises.items():
            answer, outcome = self.marked.get(name, (None, Outcome("", "")))
            function, helper = self.namespace.get(name), self.namespace.get(outcome.waits_for)
            if callable(function) and function is not self.bound.get(name) and not outcome.passed:
                self.examine(exercise, function, self.verdicts.get(name))
            elif answer and helper is not None and not is_a_stub(helper):
                self.examine(exercise, answer, self.verdicts.get(name))
        check = self.namespace.get("check")
        if callable(check) and check is not feedback.check:
            self.send(("own-check", None))


class _NoDisplay(DisplayPublisher):
    """IPython keeps all that is shown or printed in memory, unless it is publishing."""

    is_publishing = True

    def publish(self, *arguments: Any, **options: Any) -> None:
        pass


class _Shell(InteractiveShell):
    def prepare(self) -> None:
        sys.path.insert(0, "")  # for a module that the notebook writes
        self.ast_transformers.append(_WithoutColab())
        self.system = self.getoutput = lambda *_, **__: []  # type: ignore[method-assign]
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            self.register_magic_function(lambda line: None, "line", installer)
        self.user_ns["exit"] = self.user_ns["quit"] = sys.exit

    def enable_gui(self, gui: Any = None) -> None:
        """For `%matplotlib inline`. Nobody is looking."""

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """Nobody is looking."""


class _WithoutColab(ast.NodeTransformer):
    """Passes over statements that need Colab or that install, and those that use their names."""

    def __init__(self) -> None:
        self.lacking: set[str] = set()

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        cell.body = list(filter(self._can_run, cell.body))
        return cell

    def _can_run(self, statement: ast.stmt) -> bool:
        nodes = list(ast.walk(statement))
        texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
        used = {n.id for n in nodes if isinstance(n, ast.Name)}
        made = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        made |= {n.asname or n.name.split(".")[0] for n in nodes if isinstance(n, ast.alias)}
        if isinstance(statement, ast.Import | ast.ImportFrom):
            is_colabs = "colab" in ast.unparse(statement) and "google" in ast.unparse(statement)
        else:
            is_colabs = {"pip", "install"} <= texts or any(t.startswith("/content") for t in texts)
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self.lacking.discard(statement.name)
        elif is_colabs or self.lacking & (used - made):
            self.lacking |= made
            return False
        else:
            self.lacking -= made
        return True
