"""A table's cells as arrays. Each bad cell adds a fault, so that all are refused together."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress

import numpy as np

from tracer.data.classes import (
    MOST_CLASSES,
    class_count,
    class_key,
    lesson_order,
    listed,
    misfit,
    natural_order,
)
from tracer.data.dataset import Array
from tracer.data.numbers import LARGEST, NO_NUMBER, is_missing, is_number, quoted, read_number
from tracer.data.records import Record
from tracer.data.table import Table
from tracer.refusal import Fault, counted

MOST_FAULTS = 20

_BLOCK_CELLS = 200_000
_LARGE_TABLE_CELLS = 1_000_000
_GAP = re.compile(
    rf"(?<![^\t]) *(?:{'|'.join(map(re.escape, NO_NUMBER))}) *(?![^\t])", re.IGNORECASE
)


def read_numbers(table: Table, columns: list[int], faults: list[Fault]) -> Array:
    """Rows × columns, with NaN for gaps. A large table of whole numbers to 255 is kept as bytes."""
    step = max(1, _BLOCK_CELLS // table.width)
    large = len(table.rows) * len(columns) > _LARGE_TABLE_CELLS
    blocks = []
    for start in range(0, len(table.rows), step):
        rows = table.rows[start : start + step]
        block = _at_once(table, rows, columns)
        if block is None:
            block = _cell_by_cell(table, rows, columns, faults)
        blocks.append(block.astype(np.uint8) if large and _fits_bytes(block) else block)
        if len(faults) > MOST_FAULTS:
            break
    return np.concatenate(blocks)


def _at_once(table: Table, rows: list[Record], columns: list[int]) -> Array | None:
    """The block by numpy's parser, if every number in it is plainly written."""
    texts = [row.text for row in rows]
    if table.decimal_mark != "." and any("." in text for text in texts):
        return None
    if table.decimal_mark == ",":
        texts = [text.replace(",", ".") for text in texts]
    block = _parsed(texts, columns)
    if block is None:
        padded = (text + "\t" * row.trailing for text, row in zip(texts, rows, strict=True))
        block = _parsed([_GAP.sub("nan", text) for text in padded], columns)
    return block


def _parsed(texts: list[str], columns: list[int]) -> Array | None:
    with suppress(ValueError):
        block = np.loadtxt(texts, delimiter="\t", usecols=columns, comments=None, ndmin=2)
        if not (np.abs(block) > LARGEST).any():
            return block
    return None


def _cell_by_cell(
    table: Table, rows: list[Record], columns: list[int], faults: list[Fault]
) -> Array:
    block = np.zeros((len(rows), len(columns)))
    for values, row in zip(block, rows, strict=True):
        cells = row.cells
        for position, column in enumerate(columns):
            try:
                cell = cells[column] if column < len(cells) else ""
                values[position] = read_number(cell, table.decimal_mark)
            except ValueError as problem:
                faults.append(table.fault(str(problem), row, column))
        if len(faults) > MOST_FAULTS:
            break
    return block


def _fits_bytes(block: Array) -> bool:
    return bool(block.min() >= 0 and block.max() <= 255 and (block == np.rint(block)).all())


def read_categories(table: Table, column: int) -> tuple[Array, tuple[str, ...]]:
    """Each row's category as a position, or NaN, and the names of the categories."""
    cells = table.column(column)
    key_of, name_of = _spellings([cell for cell in cells if not is_missing(cell)])
    position = {key: at for at, key in enumerate(natural_order(name_of))}
    codes = [position[key_of[cell]] if cell in key_of else np.nan for cell in cells]
    return np.array(codes, float), tuple(name_of[key] for key in position)


def read_classes(
    table: Table, column: int, outputs: int | None, classes: tuple[str, ...], faults: list[Fault]
) -> tuple[Array, tuple[str, ...]]:
    """Each row's class as a position, and the names of the classes."""
    cells = table.column(column)
    key_of, name_of = _spellings(cells)
    asked = lesson_order(name_of, classes)
    order = asked or natural_order(name_of)
    plain, keys = tuple(name_of[key] for key in order), [key_of[cell] for cell in cells]
    if outputs and len(order) != class_count(outputs):
        faults.extend(_misfits(table, column, keys, plain, outputs))
    elif not outputs and not 2 <= len(order) <= MOST_CLASSES:
        has = f"{counted(len(order), 'label')} ({listed(plain)})"
        problem = f"this column has {has}, but classes number from 2 to {MOST_CLASSES:,}"
        faults.append(
            table.fault(f"{problem}; to predict a number, use a linear output", column=column)
        )
    position = {key: at for at, key in enumerate(order)}
    return np.array([position[key] for key in keys]), classes if asked else plain


def _spellings(cells: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Each spelling's key, and each key's name: the number, or else its commonest spelling."""
    key_of = {cell: class_key(cell) for cell, _ in Counter(cells).most_common()}
    return key_of, {key: key if is_number(key) else cell for cell, key in reversed(key_of.items())}


def _misfits(
    table: Table, column: int, keys: list[str], names: tuple[str, ...], outputs: int
) -> list[Fault]:
    """The wrong count of labels, and where the rarest are, as they are often slips."""
    problem = misfit(names, outputs)
    surplus = Counter(keys).most_common()[class_count(outputs) :]
    if len(surplus) > 5:
        if all(map(is_number, names)):
            problem += ", or use a regression loss such as mean_squared_error"
        surplus = []
    rows = [table.rows[keys.index(key)] for key, _ in surplus]
    return [table.fault(problem, column=column)] + [
        table.fault(
            f"{quoted(row.cell(column))} is one label too many; mend it if it is a slip",
            row,
            column,
        )
        for row in rows
    ]
