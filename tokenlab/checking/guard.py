"""Judge an answer in a second process, which is ended if the answer runs away.

The process is kept for the next answer, because starting it takes longer than most checks.
This protects the learner's kernel from accidents. It is not a sandbox.
"""

import atexit
import builtins
import importlib
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from tokenlab._support.processes import Meter, end_own_children
from tokenlab._support.worker import Send, Worker, WorkerGone
from tokenlab.checking import crashes, diagnosis, parcels
from tokenlab.checking.definition import ExerciseError, Flag, Outcome
from tokenlab.checking.judging import Calling, Tell

ROLE = "tokenlab-check"
MEMORY_LIMIT = 800_000_000  # bytes, on top of what the solution needed
SLEEP_FACTOR = 4  # an answer may sleep or wait for this many times its processor time
POLL_SECONDS = 0.04
Judging = Callable[[Tell | None], Outcome]


@dataclass(frozen=True)
class _Settings:
    """What an answer can notice of the notebook's Python, besides its own names."""

    variables: dict[str, str]
    recursion_limit: int
    most_digits: int


class _CannotCopy(Exception):
    pass


class _Guard:
    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._place: Any = None
        self._variables: set[str] = set()
        self._lock = threading.Lock()
        atexit.register(self.close)

    def run(self, judging: Judging) -> Outcome:
        if parcel := parcels.packed(judging):
            with self._lock:
                try:
                    return self._with_a_second_try(parcel)
                except _CannotCopy:
                    pass
        return judging(None)  # it uses something like an open file, so it has to run here

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _with_a_second_try(self, parcel: bytes) -> Outcome:
        """A kept process may have left, and the system may end any."""
        for _ in range(2):
            try:
                return self._once(parcel)
            except WorkerGone:
                continue
        raise ChildProcessError("Something ended the process that checks your answer. Try again.")

    def _once(self, parcel: bytes) -> Outcome:
        place, variables = (Path.cwd(), list(sys.path)), set(os.environ)
        if place != self._place or self._variables - variables:  # a job only sets variables
            self.close()
        if not self._worker:
            self._worker = Worker(ROLE)
            self._meter = Meter(self._worker.pid)  # kept, because a new one starts with a search
        self._place, self._variables = place, variables
        limits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
        try:
            self._worker.start(partial(_job, parcel, _Settings(dict(os.environ), *limits)))
            outcome, is_finished = _watch(self._worker, self._meter)
        except BaseException:
            self.close()
            raise
        if not is_finished:
            self.close()
        return outcome


def _watch(worker: Worker, meter: Meter) -> tuple[Outcome, bool]:
    """The outcome, and whether the worker came to it by itself."""
    calling, printed, memory_limit, read_at = None, "", 0, time.monotonic()
    while True:
        stopped = None
        try:
            message = worker.message(POLL_SECONDS)
        except WorkerGone as gone:
            if gone.was_killed or not calling:
                raise
            message, stopped = None, _python_stopped
        if isinstance(message, Exception):
            raise message
        if isinstance(message, Outcome):
            return message, True
        if isinstance(message, Calling):
            calling, printed = message, ""
            meter.restart()
        elif isinstance(message, str):
            printed += message
        elif isinstance(message, int):
            memory_limit = message + MEMORY_LIMIT
        if calling and not stopped and time.monotonic() - read_at >= POLL_SECONDS:
            meter.read()
            read_at = time.monotonic()
            if meter.memory > memory_limit:
                stopped = diagnosis.out_of_memory
            elif max(meter.worked, meter.slept / SLEEP_FACTOR) > calling.seconds:
                stopped = diagnosis.out_of_time
        if calling and stopped:
            facts = {"Input": calling.text} | ({"Printed": printed.rstrip("\n")} if printed else {})
            return diagnosis.after(calling.if_stopped, stopped(facts)), False


def _python_stopped(facts: dict[str, str]) -> Outcome:
    message = "Python itself stopped while it ran your function. Your notebook is not harmed."
    return Outcome("not yet", message, facts, Flag.STOPPED)


_SAVED_AT: dict[str, float] = {}  # in the worker: for each file that it has imported


def _job(parcel: bytes, settings: _Settings, send: Send) -> None:
    if {file: _saved_at(file) for file in _SAVED_AT} != _SAVED_AT:
        sys.exit()  # the learner has edited a module, and only a new process reads it for certain
    importlib.invalidate_caches()
    os.environ.update(settings.variables)
    sys.setrecursionlimit(settings.recursion_limit)
    sys.set_int_max_str_digits(settings.most_digits)
    vars(builtins)["display"] = lambda *things, **_: print(*map(repr, things), sep="\n")
    folder, is_first = Path.cwd(), True

    def tell(notice: Calling | str) -> None:
        nonlocal is_first
        if is_first:
            is_first = False
            send(psutil.Process().memory_info().rss)
        send(notice)

    try:
        judging = parcels.unpacked(parcel)
    except Exception:
        send(_CannotCopy())
        return
    try:
        result = judging(tell)
    except Exception as error:
        is_known = crashes.is_the_machines(error) or isinstance(error, ExerciseError)
        result = error if is_known else ExerciseError(f"The check failed: {error!r}")
    end_own_children()
    os.chdir(folder)
    files = {getattr(each, "__dict__", {}).get("__file__") for each in [*sys.modules.values()]}
    _SAVED_AT.update({file: _saved_at(file) for file in files - _SAVED_AT.keys() if file})
    send(result)


def _saved_at(file: str) -> float:
    try:
        return os.path.getmtime(file)  # noqa: PTH204 (for hundreds of files, Path is slow)
    except OSError:
        return 0


run_guarded = _Guard().run
