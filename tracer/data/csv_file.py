"""A CSV file, as people really save it, read into a dataset or refused."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from tracer.data.answer import plain_answer
from tracer.data.cells import MOST_FAULTS, read_categories, read_classes, read_numbers
from tracer.data.classes import class_count, listed
from tracer.data.columns import Features, choose_features, could_be_answer, named_column
from tracer.data.dataset import Array, Dataset
from tracer.data.numbers import quoted
from tracer.data.records import Record
from tracer.data.rows import gap_faults, gaps_in, long_rows, short_rows, totals
from tracer.data.settings import Data
from tracer.data.table import Table, read_table
from tracer.refusal import Fault, Refusal, counted

_PIXEL_HEADING = re.compile(r"(pixel|px)[\d_ ]+|\d+x\d+|\d*", re.IGNORECASE)


def read_csv(
    data: Data, *, outputs: int | None, regression: bool, classes: tuple[str, ...] = ()
) -> Dataset:
    """With no count of `outputs` to fit, there may be any number of classes."""
    table = read_table(Path(data.source))
    _stop_at(long_rows(table), table)
    count = class_count(outputs) if outputs else len(classes) or 2
    answer = find_answer(table, data.label, None if regression else count, classes)
    features = choose_features(table, data, answer, regression)
    used = [answer, *features.columns]
    _stop_at(short_rows(table, max(used) + 1), table)

    gaps = gaps_in(table, answer, regression, classes)
    if data.missing in ("drop", "refuse"):
        for column in features.columns:
            gaps = gaps_in(table, column, column not in features.categories) | gaps
    if data.missing == "refuse" or len(gaps) == len(table.rows):
        _stop_at(gap_faults(table, gaps, answer), table)
    if gaps:
        table = replace(table, rows=[row for row in table.rows if row not in gaps])

    faults = totals(table, features)
    cells, categories = _read_features(table, features, faults)
    if regression:
        answers, classes = _read_amounts(table, answer, outputs or 1, faults), ()
    else:
        answers, classes = read_classes(table, answer, outputs, classes, faults)
    _stop_at(faults, table)
    return Dataset(
        name=table.path.name,
        features=cells,
        answers=answers,
        rows=np.array([row.line for row in table.rows]),
        feature_names=tuple(map(table.name, features.columns)),
        label_name=table.name(answer),
        classes=classes,
        picture=None if categories else _picture(table, features.columns, cells),
        notes=_notes(table, features, gaps, answer),
        categories=categories,
    )


def find_answer(
    table: Table, label: str | None, count: int | None = None, classes: tuple[str, ...] = ()
) -> int:
    if label is not None:
        return named_column(table, label)
    columns = [column for column in range(table.width) if could_be_answer(table, column)]
    return plain_answer(table, columns, count, classes)


def _read_features(
    table: Table, features: Features, faults: list[Fault]
) -> tuple[Array, dict[int, tuple[str, ...]]]:
    """Rows × features, and the categories of those that have them."""
    if not features.columns:
        reasons = [f"{table.name(at)}: {why}" for at, why in features.left_out.items()]
        problem = "no column is left for the features" + (
            f" ({listed(reasons)})" if reasons else ""
        )
        faults.append(table.fault(f"{problem}; add one, or name some under data.columns"))
    numeric = [column for column in features.columns if column not in features.categories]
    remedy = "write plain numbers, or name it under data.leave_out or data.categories"
    with_units = [column for column in numeric if table.holds_text(column)]
    faults += [_text_fault(table, column, remedy) for column in with_units]
    numeric = [column for column in numeric if column not in with_units]
    numbers = read_numbers(table, numeric, faults) if numeric else np.empty((len(table.rows), 0))
    if faults or not features.categories:
        return numbers, {}
    cells, categories = np.empty((len(table.rows), len(features.columns))), {}
    for at, column in enumerate(features.columns):
        if column in features.categories:
            cells[:, at], categories[at] = read_categories(table, column)
    cells[:, [at for at in range(cells.shape[1]) if at not in categories]] = numbers
    return cells, categories


def _read_amounts(table: Table, answer: int, outputs: int, faults: list[Fault]) -> Array:
    if outputs != 1:
        problem = f"this is one number to predict, but the last layer has {outputs} units"
        faults.append(table.fault(f"{problem}; give it 1, or use cross_entropy", column=answer))
    if table.holds_text(answer):
        faults.append(_text_fault(table, answer, "for classes, use the loss cross_entropy"))
        return np.empty(0)
    return read_numbers(table, [answer], faults)[:, 0].astype(float)


def _text_fault(table: Table, column: int, remedy: str) -> Fault:
    row = next(row for row in table.rows if row.cell(column))
    problem = f"this column holds text, such as {quoted(row.cell(column))}, not plain numbers"
    return table.fault(f"{problem}; {remedy}", row, column)


def _stop_at(faults: list[Fault], table: Table) -> None:
    shown = sorted(faults, key=lambda fault: fault.line or 0)[:MOST_FAULTS]
    if len(faults) > MOST_FAULTS:
        shown.append(Fault(f"has more faults than these {MOST_FAULTS}", str(table.path)))
    if shown:
        raise Refusal(*shown)


def _picture(table: Table, columns: list[int], features: Array) -> tuple[int, int] | None:
    side = math.isqrt(len(columns))
    square = side >= 8 and side * side == len(columns)
    named_so = all(_PIXEL_HEADING.fullmatch(table.headings[column]) for column in columns)
    if square and named_so and features.min() >= 0 and features.max() <= 255:
        return side, side
    return None


def _notes(
    table: Table, features: Features, gaps: dict[Record, int], answer: int
) -> tuple[str, ...]:
    notes = [f"Left out: line {title.line}, a title" for title in table.titles]
    notes += [
        f"Left out: {table.place(column)}, {why}" for column, why in features.left_out.items()
    ]
    if gaps:
        lack = f"no {table.name(answer)}" if set(gaps.values()) == {answer} else "a missing cell"
        lines = listed([str(row.line) for row in sorted(gaps)])
        where = f"line {lines}" if len(gaps) == 1 else f"lines {lines}"
        notes.append(f"Left out: {counted(len(gaps), 'row')} with {lack} ({where})")
    if table.header is None:
        notes.append("No header: columns go by their numbers")
    if table.decimal_mark == ",":
        notes.append("Commas were read as decimal marks")
    return tuple(notes)
