"""Signs and strengths to draw as pixels: an image's, or a sample of a large grid's."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from tracer.content.blocks import FULL_STRENGTH
from tracer.content.figures import BLANKS, Final, Grid
from tracer.runtime.owner import remembered

Levels = tuple[int | None, ...]  # up to the full strength either way; None is a blank
_CONTRAST = 0.85  # below 1, so that one large number does not fade all the rest


class Heat(NamedTuple):
    rows: tuple[Levels, ...]
    largest: Decimal  # the size that has the full strength


def heat_of(grid: Grid, rows: int, columns: int) -> Heat:
    """This many pixels, each showing the cell at its middle."""
    down, across = _middles(grid.shape[0], rows), _middles(grid.shape[1], columns)
    if not grid.final:
        return _levels(lambda row, column: _read(grid.at(row, column).text), down, across)
    heat = _final_levels(grid.final, down, across)

    def blanked(row: int, levels: Levels) -> Levels:
        """Cells are worked out in order, so a row's blanks are all at its end."""

        def is_blank(column: int) -> bool:
            return grid.at(row, column).text in BLANKS

        if not is_blank(across[-1]):
            return levels
        known = 0 if is_blank(across[0]) else bisect_left(across, True, key=is_blank)
        return levels[:known] + (None,) * (len(across) - known)

    if grid.at(down[-1], across[-1]).text not in BLANKS:
        return heat
    return heat._replace(rows=tuple(map(blanked, down, heat.rows)))


@remembered(128)
def image_levels(
    rows: tuple[tuple[float, ...], ...], signed: bool, tall: int, wide: int
) -> list[Levels]:
    """An image at another size. Each pixel has the mean of those that it covers."""
    across = [pixels_of(x, wide, len(rows[0])) for x in range(wide)]

    def level(down: range, columns: range) -> int:
        mean = sum(rows[r][c] for r in down for c in columns) / (len(down) * len(columns))
        return _level(mean) if signed else round(FULL_STRENGTH * max(0, min(1, mean)))

    return [tuple(level(pixels_of(y, tall, len(rows)), xs) for xs in across) for y in range(tall)]


def _level(share: float) -> int:
    """From a share of the largest size, −1 to 1."""
    strength: int = round(FULL_STRENGTH * min(1.0, abs(share)) ** _CONTRAST)
    return -strength if share < 0 else strength


def pixels_of(index: int, size: int, pixels: int) -> range:
    """Where along a side a row or column is drawn."""
    first = index * pixels // size
    return range(first, max(first + 1, (index + 1) * pixels // size))


def _middles(size: int, pixels: int) -> tuple[int, ...]:
    return tuple((2 * k + 1) * size // (2 * pixels) for k in range(pixels))


@remembered(12)
def _final_levels(final: Final, down: tuple[int, ...], across: tuple[int, ...]) -> Heat:
    return _levels(final.number, down, across)


def _levels(
    number: Callable[[int, int], Decimal | None], down: tuple[int, ...], across: tuple[int, ...]
) -> Heat:
    sample = {(row, column): number(row, column) for row in set(down) for column in set(across)}
    largest = max((x.copy_abs() for x in sample.values() if x), default=Decimal(0))
    levels = {
        at: None if x is None else _level(float(x / largest) if x else 0)
        for at, x in sample.items()
    }
    return Heat(tuple(tuple(levels[row, column] for column in across) for row in down), largest)


def _read(text: str) -> Decimal | None:
    try:
        number = Decimal(text.replace("−", "-"))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
