"""How many places a table is written to."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tracer.core.decimals import LONGEST_WRITTEN
from tracer.core.placed import Array
from tracer.core.scaled import call
from tracer.core.tree import Dot, Fold, Forms, Formula, Gather, Number, Op, Tensor, parts

_SAMPLED = 4096  # cells of a large given table, by which its places are chosen
MOST_PLACES = 100


def places_for(size: float, digits: int) -> int:
    """So that a number of this size has so many significant digits."""
    return digits - 1 - int(f"{size:.8e}".partition("e")[2]) if 0 < size < np.inf else 0


def within_reach(places: int, largest: float) -> int:
    """No cell is written with more than twelve digits."""
    return min(
        places, MOST_PLACES, places_for(largest, LONGEST_WRITTEN) if largest else MOST_PLACES
    )


def spare_digits(width: int) -> int:
    """Very many small cells add up to something, so a wide table may have more digits."""
    return len(str(width - 1))


def places_of(cells: Array, width: int, digits: int) -> int:
    """One more than `digits`, and more again if the table's cells are small.

    Its largest cell then has that many significant digits. Its middling one has `digits`, as far
    as the table's width allows. A cell near 1, such as a chance, counts by its gap to 1.
    """
    sizes = abs(cells[np.isfinite(cells)])
    gaps = np.minimum(sizes, abs(sizes - 1))
    gaps = gaps[gaps > sizes * 1e-13]
    places = digits + 1
    if gaps.size:
        few = gaps[:: gaps.size // _SAMPLED | 1]
        middling = np.partition(few, few.size // 2)[few.size // 2]
        most = places_for(sizes.max(), digits + 1 + spare_digits(width))
        places = max(
            places, places_for(gaps.max(), digits + 1), min(places_for(middling, digits), most)
        )
    return within_reach(places, sizes.max(initial=0))


def sample_of(cells: Array) -> Array:
    rows, columns = cells.shape
    step = rows * columns // _SAMPLED if columns < _SAMPLED else rows // 4
    return cells[:: max(1, step)].astype(float)


def reach(formula: Formula, largest: Callable[[Tensor], float], terms: Callable[..., int]) -> float:
    """About the most that a cell can come to, from the largest cell of each table that it reads."""
    if isinstance(formula, Tensor):
        return largest(formula)
    if isinstance(formula, Number):
        return abs(float(formula.value))
    inner = [formula.steady or formula.textbook] if isinstance(formula, Forms) else parts(formula)
    sizes = [reach(part, largest, terms) for part in inner]
    match formula:
        case Op("add" | "subtract"):
            return sum(sizes)
        case Op("multiply" | "divide" | "sqrt" | "power" | "exp" as op):
            size = call(op, *map(np.array, sizes)).item()
            return size if size < np.inf else sizes[0]
        case Op("gate" | "sign" | "equal" | "cos" | "ln"):
            return 1
        case Dot():
            return sizes[0] * sizes[1] * terms(formula)
        case Fold("add") | Gather("add"):
            return sizes[0] * terms(formula)
    return max(sizes, default=1)
