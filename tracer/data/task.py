"""What a table asks of a network, before there is one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tracer.data.classes import class_key
from tracer.data.csv_file import find_answer
from tracer.data.numbers import is_missing, whole_number
from tracer.data.table import read_table

_MOST_NUMBERED_CLASSES = 10
_FEWEST_PIXELS = 64
_CLASS_HEADINGS = ("class", "label", "labels")


@dataclass(frozen=True)
class Prediction:
    """`label` finds the answer column again. A regression has no `classes`."""

    label: str
    classes: int
    rows: int
    has_pixels: bool


def task_of(path: Path, label: str | None) -> Prediction:
    """Words are classes. So are whole numbers, if they are few or are headed as classes."""
    table = read_table(path)
    column = find_answer(table, label)
    heading = table.headings[column]
    cells = [cell for cell in table.column(column) if not is_missing(cell)]
    values = {class_key(cell) for cell in set(cells)}
    is_few = len(values) <= _MOST_NUMBERED_CLASSES or heading.casefold() in _CLASS_HEADINGS
    is_whole = all(whole_number(value) is not None for value in values)
    has_classes = table.holds_text(column) or (
        is_few and is_whole and 2 * len(values) <= len(cells)
    )
    if not heading or table.headings.count(heading) > 1:
        heading = str(column + 1)
    shades = set[str]().union(*table.samples[:column], *table.samples[column + 1 :])
    has_pixels = table.width > _FEWEST_PIXELS and all(whole_number(x) in range(256) for x in shades)
    return Prediction(heading, len(values) if has_classes else 0, len(cells), has_pixels)
