"""The one owner of all that outlives a call: caches, worker processes and threads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from tracer.runtime.worker import Worker

P = ParamSpec("P")
R = TypeVar("R")

MOST_THREADS = 8


class Runtime:
    """Each thing is made when it is first wanted, so a first frame waits for none of them.

    A worker process has a runtime of its own, which ends when the worker is stopped.
    """

    def __init__(self) -> None:
        self.caches: dict[Callable[..., Any], Callable[..., Any]] = {}
        self.workers: dict[str, Worker] = {}

    def worker(self, purpose: str) -> Worker:
        """Jobs of one purpose wait for each other, and never for those of another."""
        from tracer.runtime.worker import Worker

        return self.workers.get(purpose) or self.workers.setdefault(purpose, Worker())

    @cached_property
    def threads(self) -> Executor:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(MOST_THREADS)

    def clear(self) -> None:
        """Forgets every result, and ends every worker and thread. It can be used again."""
        self.caches.clear()
        for worker in self.workers.values():
            worker.stop()
        if threads := vars(self).pop("threads", None):
            threads.shutdown()


_current = Runtime()


def runtime() -> Runtime:
    return _current


@contextmanager
def using(other: Runtime) -> Iterator[Runtime]:
    """For every thread of the process, until the block ends."""
    global _current
    before, _current = _current, other
    try:
        yield other
    finally:
        _current = before


def remembered(most: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Has the runtime keep a function's `most` recent results."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def recall(*arguments: P.args, **options: P.kwargs) -> R:
            caches = _current.caches
            cached = caches.get(function) or caches.setdefault(function, lru_cache(most)(function))
            result: R = cached(*arguments, **options)
            return result

        return recall

    return decorate
