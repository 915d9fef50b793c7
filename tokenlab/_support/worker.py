"""A second Python that runs jobs for this one. Only another process can be stopped for certain."""

import _thread
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from tokenlab._support.processes import end_all, family, marked_with

Send = Callable[[Any], None]
Job = Callable[[Send], None]

IDLE_SECONDS = 600  # then the worker leaves, and its memory is free again
_INTERRUPT, _GONE = "interrupt", "gone"


class WorkerGone(Exception):
    def __init__(self, exit_code: int) -> None:
        super().__init__(exit_code)
        # As a system does when it runs out of memory. A crash gives another signal, or none.
        self.was_killed = exit_code in (-9, -signal.SIGTERM)


class _Unhurried(io.FileIO):
    """Lets messages gather. A check sends hundreds, and waking for each costs more than judging."""

    def readinto(self, buffer: Any) -> int | None:
        time.sleep(0.003)
        return super().readinto(buffer)


class Worker:
    def __init__(
        self,
        role: str,
        folder: Path | None = None,
        env: Mapping[str, str] = os.environ,
        own_session: bool = False,
    ) -> None:
        """`role` is the last word of its command line."""
        self._mark = f"TOKENLAB_WORKER_{uuid.uuid4().hex.upper()}"
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", role],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env={**env, "PYTHONPATH": paths, self._mark: "1"},
            start_new_session=own_session,
        )
        self.pid = self._process.pid
        self._messages: SimpleQueue[Any] = SimpleQueue()
        assert self._process.stdout
        with self._process.stdout as pipe:
            reader = io.BufferedReader(_Unhurried(os.dup(pipe.fileno())), buffer_size=1 << 16)
        arguments = (reader, self._messages.put)
        threading.Thread(target=_read_all, args=arguments, daemon=True).start()

    def start(self, job: Job) -> None:
        self._write(pickle.dumps(job))

    def interrupt(self) -> None:
        self._write(_INTERRUPT)

    def message(self, seconds: float) -> Any:
        """What the job has sent, or None if nothing comes in that time."""
        exit_code = self._process.poll()  # a child of the worker may hold the pipe open
        try:
            message = self._messages.get(timeout=seconds if exit_code is None else 1)
        except Empty:
            message = None if exit_code is None else _GONE
        if message is _GONE:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            raise WorkerGone(self._process.returncode or 0)
        return message

    def close(self) -> None:
        doomed = family(self.pid) if self._process.poll() is None else []
        for _ in range(100):  # one of them may start another before it ends
            end_all(doomed)
            if not (doomed := marked_with(self._mark)):
                break
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def _write(self, order: bytes | str) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `message` will say that it has gone
            pickle.dump(order, self._process.stdin)
            self._process.stdin.flush()


def _read_all(pipe: IO[bytes], take: Send) -> None:
    with suppress(Exception), pipe:
        while True:
            take(pickle.load(pipe))
    take(_GONE)


def serve() -> None:
    """The worker's side."""
    orders, messages = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # input() must not wait for the next job
    os.dup2(2, 1)  # nothing that a job prints may get among the messages
    jobs: SimpleQueue[bytes] = SimpleQueue()
    asked_to_stop, sending, pid = threading.Event(), threading.Lock(), os.getpid()

    def send(message: Any) -> None:
        if os.getpid() == pid:  # and not a copy that a job has forked
            with sending:
                messages.write(pickle.dumps(message))
                messages.flush()

    def take(order: Any) -> None:
        if order is _GONE:
            end_all(family(pid)[::-1])
        elif order != _INTERRUPT:
            jobs.put(order)
        else:
            asked_to_stop.set()
            if sys.platform == "win32":
                _thread.interrupt_main()
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def on_interrupt(*_: Any) -> None:
        if asked_to_stop.is_set():  # a Ctrl+C is for our parent to act on
            asked_to_stop.clear()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, on_interrupt)
    threading.Thread(target=_read_all, args=(orders, take), daemon=True).start()
    try:
        while True:
            pickle.loads(jobs.get(timeout=IDLE_SECONDS))(send)
    finally:
        os._exit(1)  # at once: a job may have left a thread behind
