"""A file's records sorted into title, header and rows."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mode

from tracer.data.numbers import MARKS, Mark, is_missing, is_number, is_word, quoted, readings
from tracer.data.records import Record, read_records
from tracer.refusal import Fault, Refusal

ANSWER_NAMES = {"answer", "class", "diagnosis", "label", "labels", "outcome", "species", "target"}

_OPENING_RECORDS = 60
_SAMPLED_CELLS = 1_000_000


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    titles: list[Record]
    header: Record | None
    rows: list[Record]
    width: int

    @cached_property
    def headings(self) -> list[str]:
        """One for each column, empty where the file gives none."""
        cells = self.header.cells if self.header else [""] * self.width
        return [" ".join(cell.split()) for cell in cells]

    @cached_property
    def samples(self) -> list[Counter[str]]:
        """Each column's values in rows drawn from all over the file, which may be sorted."""
        count = min(len(self.rows), 2000, _SAMPLED_CELLS // self.width)
        drawn = random.Random(0).sample(self.rows, count)
        padded = ((row.cells + [""] * self.width)[: self.width] for row in drawn)
        return [Counter(map(str.strip, column)) for column in zip(*padded, strict=True)]

    @cached_property
    def decimal_mark(self) -> Mark | None:
        """The mark that the file's unambiguous numbers use, if they agree."""
        used = [mark for mark in MARKS if self._uses(mark)]
        if not used and self.delimiter != ";":
            return None if any("," in row.text for row in self.rows) else "."
        return used[0] if len(used) == 1 else None

    def _uses(self, mark: Mark) -> bool:
        cells = (cell for row in self.rows if mark in row.text for cell in row.cells)
        return any(mark in cell and list(readings(cell)) == [mark] for cell in cells)

    def name(self, column: int) -> str:
        return self.headings[column] or f"column {column + 1}"

    def place(self, column: int) -> str:
        heading = self.headings[column]
        return f"column {column + 1}" + (f" ({quoted(heading)})" if heading else "")

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def holds_text(self, column: int) -> bool:
        """Whether words outnumber numbers, judging by the column's commonest values."""
        return self._text_columns[column]

    @cached_property
    def _text_columns(self) -> list[bool]:
        return [
            sum(n * (is_word(cell) - is_number(cell)) for cell, n in sample.most_common(25)) > 0
            for sample in self.samples
        ]

    def fault(self, message: str, row: Record | None = None, column: int | None = None) -> Fault:
        """A fault in a row or, without one, at the top of the table."""
        where = "" if column is None else f"{self.place(column)}: "
        return Fault(where + message, str(self.path), (row or self.header or self.rows[0]).line)


def read_table(path: Path) -> Table:
    records, delimiter = read_records(path)
    opening = records[:_OPENING_RECORDS]
    typical = opening[len(opening) // 2 :]
    width = mode(record.width for record in typical) if typical else 0
    numeric = _numeric_columns(typical[-9:], width)
    if numeric:
        start, has_header = _top(opening, width, numeric)
    elif width > 1 and delimiter != " ":
        start, has_header = _top_of_words(opening, width)
    else:
        raise Refusal(Fault("has no rows of numbers; it needs one for each example", str(path)))
    header = records[start] if has_header else None
    rows = records[start + has_header :]
    if not rows:
        raise Refusal(Fault("has no rows below its header; add one for each example", str(path)))
    return Table(path, delimiter, records[:start], header, rows, header.width if header else width)


def _numeric_columns(records: list[Record], width: int) -> list[int]:
    votes = Counter(
        column
        for record in records
        for column, cell in enumerate(record.cells[:width])
        if is_number(cell)
    )
    return [column for column, count in votes.items() if 2 * count >= len(records)]


def _top(opening: list[Record], width: int, numeric: list[int]) -> tuple[int, bool]:
    """Where the table starts, and whether with a header. In doubt, a record counts as a row."""
    for position, record in enumerate(opening):
        if record.width >= width:
            cells = record.cells
            if _is_header(cells, numeric):
                return position, True
            if 2 * sum(is_number(cells[column]) for column in numeric) > len(numeric):
                break
    start = next((at for at, record in enumerate(opening) if not _is_title(record, width)), 0)
    # A header with too few names must not pass for a title: its rows are to be refused.
    if start and opening[start - 1].width > 1:
        return start - 1, True
    return start, False


def _top_of_words(opening: list[Record], width: int) -> tuple[int, bool]:
    """With no numbers to go by, a header is a row whose cells do not come again below it."""
    start = next(at for at, record in enumerate(opening) if record.width >= width)
    first, *below = opening[start:]
    recurring = sum(any(row.cell(at) == first.cell(at) for row in below) for at in range(width))
    return start, 2 * recurring < width


def _is_header(cells: list[str], numeric: list[int]) -> bool:
    names = [cell.strip().casefold() for cell in cells]
    numbered_from_zero = len(names) > 3 and names == [str(at) for at in range(len(names))]
    return (
        2 * sum(is_word(cells[column]) for column in numeric) > len(numeric)
        or numbered_from_zero
        or not ANSWER_NAMES.isdisjoint(names)
    )


def _is_title(record: Record, width: int) -> bool:
    return record.width < width and not any(
        is_number(cell) or (cell and is_missing(cell)) for cell in record.cells
    )
