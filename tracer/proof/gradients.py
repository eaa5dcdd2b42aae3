"""Three independent answers for each gradient: sympy's, the engine's and a wiggle's."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from tracer.core.tree import Cell, Tensor
from tracer.proof.sweep import Sweep
from tracer.proof.wiggle import FINE_STEP, STEP, Wiggler
from tracer.refusal import Refusal
from tracer.runtime.owner import remembered
from tracer.steps.run import Run, run_of

MOST_PROVED = 2000
SAMPLE = 240
_SETTLED = Decimal("1e-6")  # two sizes of wiggle agree this well, or neither is small enough
_WIGGLE_BUDGET = 1_500_000  # products: a second or two


@dataclass(frozen=True)
class Gradient:
    """`wiggle` is None where it was not tried or told nothing, as at a `corner` of the loss."""

    cell: Cell
    sympy: Decimal
    engine: Decimal
    agrees: bool
    wiggle: Decimal | None = None
    corner: bool = False
    sharp: bool = False  # the loss bends so much that wiggles of two sizes disagree


@dataclass(frozen=True)
class Proof:
    gradients: tuple[Gradient, ...]
    out_of: int
    valueless: tuple[Cell, ...] = ()  # the engine refuses these, as for √x at 0


def gradient_cell(cell: Cell) -> Cell:
    return cell._replace(table=cell.table.gradient)


def given_numbers(run: Run) -> list[Tensor]:
    """The tensors whose gradients are proved, learnt or not."""
    return list(run.lesson.parameters)


def provable(run: Run) -> Run:
    """The perceptron rule is no gradient of a count of mistakes, but is one of its criterion."""
    return run_of(replace(run.lesson, loss="perceptron")) if run.lesson.is_perceptron else run


@remembered(8)
def sweep_of(run: Run) -> Sweep:
    return Sweep(run.network, run.precise(), run.examples(), given_numbers(run))


@remembered(8)
def prove(run: Run) -> Proof:
    engine, run = run.precise(), provable(run)
    exact, sweep, draw = run.precise(), sweep_of(run), Random(run.lesson.seed)
    shapes = {table: exact.shapes[table] for table in given_numbers(run)}
    every = sum(rows * columns for rows, columns in shapes.values())
    share = every if every <= MOST_PROVED else -(-SAMPLE // len(shapes))
    cells = [
        Cell(table, *divmod(place, columns))
        for table, (rows, columns) in shapes.items()
        for place in sorted(draw.sample(range(rows * columns), min(share, rows * columns)))
    ]
    wiggler = Wiggler(run.network.graph(run.examples()).rules, exact)
    costs, budget, wiggled = {x: wiggler.cost(x) for x in shapes}, _WIGGLE_BUDGET, set()
    for cell in draw.sample(cells, len(cells)):
        if costs[cell.table] <= budget:
            budget -= costs[cell.table]
            wiggled.add(cell)
    gradients, valueless = [], []
    for cell in cells:
        try:
            computed = engine[gradient_cell(cell)]
        except Refusal:
            valueless.append(cell)
            continue
        found = Gradient(cell, sweep[cell], computed, sweep.agrees(cell, computed))
        gradients.append(_wiggled(found, wiggler) if cell in wiggled else found)
    return Proof(tuple(gradients), every - len(valueless), tuple(valueless))


def _wiggled(found: Gradient, wiggler: Wiggler) -> Gradient:
    cell, derived = found.cell, found.sympy
    try:
        wiggle = wiggler.slope(cell)
        fits = wiggler.close(derived, wiggle)
        if wiggler.is_at_corner or not fits:
            smooth = fits and wiggler.close(wiggle, wiggler.slope(cell, -STEP))
            if not smooth and wiggler.crosses_corner(cell):
                return replace(found, corner=True)
    except Refusal:  # the loss ends here, as x^1.5 does at 0
        return replace(found, corner=True)
    if not fits:
        coarse, wiggle = wiggle, wiggler.slope(cell, FINE_STEP)
        fits = wiggler.close(derived, wiggle)
        if not (fits or wiggler.close(wiggle, coarse, _SETTLED)):
            return replace(found, sharp=True)
    return replace(found, agrees=found.agrees and fits, wiggle=wiggle)
