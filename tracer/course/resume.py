"""The `resume` key, read and written: how far training has got, and what the optimiser keeps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tracer.core.evaluate import Matrix
from tracer.core.tree import Tensor
from tracer.course.schema import ResumeKeys
from tracer.lesson.lesson import Lesson, Resume, starting_memory
from tracer.nn.names import Counts, counts_of
from tracer.nn.optimisers import Training, is_of_squares
from tracer.refusal import Fault, Refusal, counted


def resumed(lesson: Lesson, keys: ResumeKeys, inherited: bool = False) -> Lesson:
    """A page that has `inherited` the keys may train another way, and then remembers nothing."""
    blank = starting_memory(lesson) if keys.memory else {}
    faults = list(_faults(keys.memory, blank, lesson.training))
    if faults and not inherited:
        raise Refusal(*faults).under("resume", "memory")
    memory = () if faults else tuple((t, _laid_out(t, keys.memory[_name(t)])) for t in blank)
    return replace(lesson, resume=Resume(keys.updates, memory))


def resume_keys(lesson: Lesson) -> dict[str, Any]:
    keys: dict[str, Any] = {"updates": lesson.resume.updates}
    if lesson.resume.memory and (memory := starting_memory(lesson)):
        keys["memory"] = {_name(t): rows[0] if _is_list(t) else rows for t, rows in memory.items()}
    return keys


def _name(table: Tensor) -> str:
    return f"{table.name}{table.layer or ''}"


def _is_list(table: Tensor) -> bool:
    return counts_of(table) is Counts.PER_BIAS or len(table.shape or (0, 0)) < 2


def _laid_out(table: Tensor, typed: Matrix) -> Matrix:
    """A plain list is read as a column, but biases are one row."""
    return (tuple(x for row in typed for x in row),) if _is_list(table) else typed


def _faults(
    typed: Mapping[str, Matrix], blank: dict[Tensor, Matrix], training: Training
) -> Iterator[Fault]:
    kept = {_name(table): table for table in blank}
    listed = ", ".join(kept) or "none"
    for name, given in typed.items():
        if not (table := kept.get(name)):
            message = f'"{name[:40]}" is not a table that this training keeps; it keeps {listed}'
            yield Fault(message, key=(name,))
            continue
        rows, like = _laid_out(table, given), blank[table]
        if list(map(len, rows)) != list(map(len, like)):
            shape = counted(len(like[0]), "number")
            if not _is_list(table):
                each = ", a row for each unit" if table.layer else ""
                shape = f"{counted(len(like), 'row')} of {shape}{each}"
            yield Fault(f"{name} needs {shape}", key=(name,))
        elif is_of_squares(table, training) and min(map(min, rows)) < 0:
            yield Fault(f"{name} is made of squares, so it cannot be negative", key=(name,))
    if missing := [name for name in kept if name not in typed]:
        yield Fault(f"memory lacks {', '.join(missing)}; give every table, or leave memory out")
