"""Measure and end a process together with all that it has started."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_WANTS_A_CORE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
_LEAST_SHARE = 1 / 30  # of a core. A process that gets less is taken to be asleep.
_SEARCH_SECONDS = 0.5


def family(pid: int) -> list[psutil.Process]:
    try:
        return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def marked_with(variable: str) -> list[psutil.Process]:
    """An environment variable is inherited, so it also finds a process whose parent has gone."""
    found = psutil.process_iter(["environ"])
    return [process for process in found if variable in (process.info["environ"] or ())]


def end_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def end_own_children() -> None:
    with suppress(ChildProcessError):
        if sys.platform != "win32":
            os.waitpid(-1, os.WNOHANG)  # it raises if there is none, and `family` is slow
        end_all(family(os.getpid())[1:])


class Meter:
    """What a family of processes has used. Waiting for a free core counts as nothing."""

    def __init__(self, pid: int, is_free: Callable[[psutil.Process], bool] | None = None) -> None:
        self._pid, self._is_free = pid, is_free
        self._used: dict[int, float] = {}
        self._family: list[psutil.Process] = []
        self._search_at = 0.0
        self.memory = 0  # bytes, of the largest process
        self.restart()

    def restart(self) -> None:
        self.worked = self.slept = 0.0  # seconds
        self._read_at: float | None = None

    def read(self) -> None:
        now, charged, all_work, in_line = time.monotonic(), 0.0, 0.0, False
        self.memory = 0
        if now >= self._search_at:
            self._family, self._search_at = family(self._pid), now + _SEARCH_SECONDS
        for process in self._family:
            with suppress(psutil.Error), process.oneshot():
                used = sum(process.cpu_times()[:2])
                work, self._used[process.pid] = used - self._used.get(process.pid, 0), used
                all_work += work
                # Other systems call a sleeping process "running" too.
                in_line |= psutil.LINUX and process.status() in _WANTS_A_CORE
                if not (self._is_free and self._is_free(process)):
                    charged += work
                    self.memory = max(self.memory, process.memory_info().rss)
        if not (all_work or in_line):  # a search reads every process, so it waits while ours work
            self._search_at = now
        if self._read_at is not None:
            waited = 0 if in_line else min(now - self._read_at, 1)  # a laptop's lid may have closed
            self.worked += charged
            self.slept = max(0, self.slept + waited - all_work / _LEAST_SHARE)
        self._read_at = now
