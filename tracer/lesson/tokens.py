"""Token numbers that come with the examples or the data, as in `E[X]`."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.core.tree import Tensor, layout_of
from tracer.lesson.lesson import Lesson, splits_of
from tracer.nn.custom import Custom
from tracer.nn.names import X, Y
from tracer.refusal import Fault, Refusal


def token_columns(lesson: Lesson) -> dict[tuple[Tensor, int], tuple[str, int]]:
    """Each column of X or Y that picks rows, with the entry that does so and how many there are."""
    if not isinstance(model := lesson.network, Custom):
        return {}
    built = model.built(lesson.batch_size)
    found: dict[tuple[Tensor, int], tuple[str, int]] = {}
    columns = [(x, k) for x, n in ((X, model.inputs), (Y, model.targets)) for k in range(n)]
    for parts in built.layers:
        if not (looked_up := parts.layer.looks_up()):
            continue
        # With each cell holding the number of its column, the tokens say where they come from.
        given = {
            x: [[Decimal(k) for k, (of, _) in enumerate(columns) if of == x]] * lesson.batch_size
            for x in (X, Y)
        }
        worked, (tokens, size) = Pass({}, given, Exact()), looked_up
        rows, across = layout_of(tokens.shape)
        for cell in range(rows * across):
            number = worked.evaluate(built.of_batch(tokens.formula), *divmod(cell, across))
            if size < found.get(column := columns[int(number)], ("", size + 1))[1]:
                found[column] = built.owners[parts.result], size
    return found


def check_tokens(lesson: Lesson) -> None:
    for (table, column), (entry, size) in token_columns(lesson).items():
        wrong = (x for x in _numbers(lesson, table, column) if x % 1 or not 1 <= x <= size)
        if (number := next(wrong, None)) is not None:
            said = (
                f"column {column + 1} of {table.name.upper()} picks a row, so it needs whole "
                f"numbers from 1 to {size}, but it has {number:g}"
            )
            if lesson.data and lesson.data.scale != "none":
                said += "; give `data` the key `scale: none`"
            raise Refusal(Fault(said, key=("model", entry)))


def _numbers(lesson: Lesson, table: Tensor, column: int) -> Iterable[Decimal | float]:
    if not lesson.data:
        return ((x.inputs if table == X else x.target or ())[column] for x in lesson.examples)
    splits = splits_of(lesson).by_name.values()
    return (n for x in splits for n in (x.inputs if table == X else x.targets)[:, column].tolist())
