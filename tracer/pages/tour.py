"""The prose of a tour's stops, set between the steps of a stretch."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial

from tracer.content.blocks import Beat
from tracer.runtime.lazy import Chain, Lazy, Made


class Interleaved(Chain[Beat]):
    """Its parts are steps and prose by turns. `prose` is keyed by the step that it comes before."""

    def __init__(
        self, count: int, make: Callable[[int], Beat], prose: Mapping[int, list[Beat]]
    ) -> None:
        self._firsts = [0, *sorted(prose)]
        parts: list[Lazy[Beat] | list[Beat]] = []
        for first, stop in zip(self._firsts, [*self._firsts[1:], count], strict=True):
            parts.append(Made(stop - first, partial(_from, first, make)))
            parts.append(prose.get(stop, []) if len(parts) < 2 * len(prose) else [])
        super().__init__(parts)

    def prose_before(self, index: int) -> int | None:
        """How many beats of prose come before this step. None if it is prose itself."""
        part = self.part_at(index)
        return None if part % 2 else self.starts[part] - self._firsts[part // 2]

    def index_of(self, step: int) -> int:
        run = bisect_right(self._firsts, step) - 1
        return self.starts[2 * run] + step - self._firsts[run]


def _from(first: int, make: Callable[[int], Beat], index: int) -> Beat:
    return make(first + index)
