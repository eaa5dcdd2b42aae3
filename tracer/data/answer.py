"""Which column is the answer. It is named, or it is the only one that can be."""

from __future__ import annotations

from tracer.data.classes import class_key, lesson_order
from tracer.data.columns import why_unusable
from tracer.data.numbers import is_missing, whole_number
from tracer.data.table import ANSWER_NAMES, Table
from tracer.refusal import Refusal, counted

_MOST_LISTED = 50


def plain_answer(
    table: Table, columns: list[int], class_count: int | None = None, classes: tuple[str, ...] = ()
) -> int:
    """One of `columns`. With no count of classes to go by, only a heading can tell."""
    candidates = [at for at in columns if table.headings[at].casefold() in ANSWER_NAMES]
    called_y = [at for at in columns if table.headings[at].casefold() == "y"]
    if not candidates and class_count is None:
        candidates = called_y
    elif not candidates and class_count is not None:
        texts = [at for at in columns if table.holds_text(at)]
        coded = [at for at in columns if _holds_codes(table, at, class_count)]
        candidates = (
            [at for at in texts if lesson_order(_labels(table, at), classes)]
            or [at for at in called_y if at in texts + coded]
            or sorted({*coded, *(at for at in texts if not why_unusable(table, at))})
            or texts
        )
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        doubt = f"the answer could be {_places(table, candidates)}"
    elif class_count:
        doubt = f"no column is plainly the answer ({counted(class_count, 'class')})"
    elif table.header:
        doubt = f"the answer could be {_places(table, columns)}"
    else:
        doubt = f"the answer could be any of the {table.width} columns"
    raise Refusal(
        table.fault(f"{doubt}; give its heading or number with --label, or set data.label")
    )


def _places(table: Table, columns: list[int]) -> str:
    places = [table.place(column) for column in columns[:_MOST_LISTED]]
    if len(columns) > _MOST_LISTED:
        places.append(f"{len(columns) - _MOST_LISTED:,} more")
    return " or ".join(filter(None, [", ".join(places[:-1]), *places[-1:]])) or "no column"


def _labels(table: Table, column: int) -> list[str]:
    return sorted({class_key(cell) for cell in table.samples[column] if not is_missing(cell)})


def _holds_codes(table: Table, column: int, class_count: int) -> bool:
    """Whether the column has one whole number for each class: any two, or more in a run."""
    if len(table.samples[column]) > 3 * class_count:
        return False
    values = {whole_number(cell) for cell in table.samples[column] if not is_missing(cell)}
    codes = [value for value in values if value is not None]
    if not len(codes) == len(values) == class_count:
        return False
    return class_count == 2 or max(codes) - min(codes) == class_count - 1
