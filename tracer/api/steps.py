"""A lesson's lines of arithmetic, as one sequence whose items are made as they are read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import overload

from tracer.export.jsonl import record
from tracer.pages.tour import Interleaved
from tracer.pages.worked import WorkedPage
from tracer.runtime.lazy import Chain, Made


@dataclass(frozen=True)
class Step:
    """One line of JSON Lines. Its numbers are text, with the digits that the paper has."""

    op: str
    operands: list[str]
    result: str
    name: str | None
    text: str
    page: int
    step: int
    phase: str
    heading: str
    why: str
    places: int | None = None

    def __str__(self) -> str:
        return self.text


class Steps(Sequence[Step]):
    def __init__(self, pages: Iterable[tuple[int, WorkedPage]]) -> None:
        self._steps = Chain(
            Made(len(stretch), partial(_step, number, page, part))
            for number, page in pages
            for part, stretch in page.stretches.items()
        )

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...

    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...

    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return list(map(self._steps.make, range(len(self))[index]))
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no step {index:,}; the trace has {len(self):,}")
        return self._steps[index]

    def __repr__(self) -> str:
        return f"<{len(self):,} steps>"


def _step(number: int, page: WorkedPage, part: int, line: int) -> Step:
    beats = page.parts[part]
    index = page.starts[part] + (beats.index_of(line) if isinstance(beats, Interleaved) else line)
    return Step(**record(page[index], number, index + 1))
