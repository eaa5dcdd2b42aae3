"""Rows that are no examples as they stand: too long, too short, with gaps, or of totals."""

from __future__ import annotations

from itertools import islice

from tracer.data.cells import MOST_FAULTS
from tracer.data.classes import class_key
from tracer.data.columns import Features
from tracer.data.numbers import is_missing, lacks_number
from tracer.data.records import Record
from tracer.data.table import Table
from tracer.refusal import Fault, counted

_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


def long_rows(table: Table) -> list[Fault]:
    too_long = (
        table.fault(
            f"this row has {row.width} cells, but the table has {table.width} columns; "
            "remove the extra cells, name their columns, or quote a cell that holds a delimiter",
            row,
        )
        for row in table.rows
        if row.width > table.width
    )
    return list(islice(too_long, MOST_FAULTS + 1))


def short_rows(table: Table, needed: int) -> list[Fault]:
    """Nothing shows which of such a row's cells is the missing one."""
    too_short = (
        table.fault(
            f"this row has {counted(cells, 'cell')}, but the table has {table.width} columns; "
            "write ? for each missing cell, or delete the row",
            row,
        )
        for row in table.rows
        if (cells := row.width + row.trailing) < needed
    )
    return list(islice(too_short, MOST_FAULTS + 1))


def gaps_in(
    table: Table, column: int, of_numbers: bool, classes: tuple[str, ...] = ()
) -> dict[Record, int]:
    """The rows that lack this column. A class may be called `NA`, if the lesson says so."""
    cells, named = table.column(column), set(map(class_key, classes))
    marks = filter(lacks_number if of_numbers else is_missing, set(cells))
    missing = {mark for mark in marks if class_key(mark) not in named}
    return {row: column for row, cell in zip(table.rows, cells, strict=True) if cell in missing}


def gap_faults(table: Table, gaps: dict[Record, int], answer: int) -> list[Fault]:
    problem = "the {} is missing; fill it in, or delete the row"
    return [
        table.fault(problem.format("label" if column == answer else "value"), row, column)
        for row, column in sorted(gaps.items())[: MOST_FAULTS + 1]
    ]


def totals(table: Table, features: Features) -> list[Fault]:
    last = table.rows[-1]
    return [
        table.fault("this row sums up the others and is no example; delete it", last, column)
        for column in (*features.left_out, *features.categories)
        if last.cell(column).casefold() in _TOTALS
        and table.column(column).count(last.cell(column)) == 1
    ]
