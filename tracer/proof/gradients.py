"""Three independent answers for each gradient: sympy's, the engine's and a wiggle's."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from random import Random

from tracer.core.tree import Cell
from tracer.proof.sweep import Sweep
from tracer.proof.wiggle import FINE_STEP, STEP, Wiggler
from tracer.steps.run import Run

MOST_PROVED = 2000
SAMPLE = 240
_WIGGLE_BUDGET = 1_500_000  # products: a second or two


@dataclass(frozen=True)
class Gradient:
    """`wiggle` is None where it was not tried, or where the loss has a `corner`."""

    cell: Cell
    sympy: Decimal
    engine: Decimal
    agrees: bool
    wiggle: Decimal | None = None
    corner: bool = False


@dataclass(frozen=True)
class Proof:
    gradients: tuple[Gradient, ...]
    out_of: int


def gradient_cell(cell: Cell) -> Cell:
    return cell._replace(table=cell.table.gradient)


@lru_cache(maxsize=8)
def sweep_of(run: Run) -> Sweep:
    return Sweep(run.lesson.dense, run.exact())


@lru_cache(maxsize=8)
def prove(run: Run) -> Proof:
    exact, sweep, draw = run.exact(), sweep_of(run), Random(run.lesson.seed)
    shapes = {table: exact.shapes[table] for table in run.network.parameters}
    every = sum(rows * columns for rows, columns in shapes.values())
    share = every if every <= MOST_PROVED else -(-SAMPLE // len(shapes))
    cells = [
        Cell(table, *divmod(place, columns))
        for table, (rows, columns) in shapes.items()
        for place in sorted(draw.sample(range(rows * columns), min(share, rows * columns)))
    ]
    wiggler, budget, wiggled = Wiggler(run.lesson.dense, exact), _WIGGLE_BUDGET, set()
    for cell in draw.sample(cells, len(cells)):
        if (cost := wiggler.cost(cell)) <= budget:
            budget -= cost
            wiggled.add(cell)

    def judge(cell: Cell) -> Gradient:
        derived, computed = sweep[cell], exact[gradient_cell(cell)]
        agrees = sweep.agrees(cell, computed)
        if cell not in wiggled:
            return Gradient(cell, derived, computed, agrees)
        wiggle = wiggler.slope(cell)
        fits = wiggler.close(derived, wiggle)
        if sweep.arithmetic.met_corner or not fits:
            smooth = fits and wiggler.close(wiggle, wiggler.slope(cell, -STEP))
            if not smooth and wiggler.crosses_corner(cell):
                return Gradient(cell, derived, computed, agrees, corner=True)
        if not fits:
            wiggle = wiggler.slope(cell, FINE_STEP)
        return Gradient(cell, derived, computed, agrees and wiggler.close(derived, wiggle), wiggle)

    return Proof(tuple(map(judge, cells)), every)
