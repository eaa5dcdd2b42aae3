"""A second process for slow work, so that it can be stopped and never holds up a key."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO, TypeVar, TypeVarTuple

from tracer.refusal import Refusal

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")


class Stopped(Exception):
    """The job ran out of time, or its process was ended."""


class Worker:
    """Runs module-level functions one at a time. The process starts with the first job."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = threading.Lock()
        atexit.register(self.stop)

    def call(
        self, job: Callable[[*Arguments], R], *arguments: *Arguments, seconds: float = 3600
    ) -> R:
        """Blocks until the job ends. Its refusals are raised here."""
        with self._busy:
            if self._process and self._process.poll() is not None:
                self.stop()
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            alarm = threading.Timer(seconds, process.kill)
            alarm.daemon = True
            alarm.start()
            try:
                pickle.dump((_folder(), job, arguments), process.stdin)
                process.stdin.flush()
                outcome: R | Exception = pickle.load(process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                self.stop()
                raise Stopped from None
            except BaseException:
                self.stop()  # or the next job would be handed this one's answer
                raise
            finally:
                alarm.cancel()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _folder() -> str:
    """A job's paths mean what they mean to its caller now, wherever the worker was started."""
    try:
        return str(Path.cwd())
    except OSError:  # it has been removed
        return os.curdir


def _start() -> subprocess.Popen[bytes]:
    # -P keeps the current folder, which may hold a stranger's files, off the import path.
    start = (
        "import sys; sys.path.append(sys.argv[1]); from tracer.runtime.worker import serve; serve()"
    )
    home = str(Path(__file__).parents[2])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", start, home],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off the standard streams, where libraries would find them.

    On Windows, loading numpy or scipy inspects stdin, and hangs while a thread is reading it.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _listen(requests: BinaryIO, jobs: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent ends, however it ends. That ends this process, mid-job."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def serve() -> None:
    requests, results = _take_pipes()
    jobs = SimpleQueue[Any]()
    if hasattr(os, "nice"):
        os.nice(5)  # the screen comes first
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        folder, job, arguments = jobs.get()
        try:
            with suppress(OSError):
                os.chdir(folder)
            outcome = job(*arguments)
        except MemoryError:
            outcome = Refusal("there is not enough memory for this; use a smaller network or file")
        except Exception as error:
            outcome = error
        results.write(pickle.dumps(outcome))
        results.flush()
