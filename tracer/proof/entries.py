"""The slopes of an author's own formulas, in the author's own names."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from tracer.core.tree import Cell, Formula, equals, nodes, slope, tensors_in
from tracer.notation.typeset import inline
from tracer.proof import ask
from tracer.proof.derivations import Derivation
from tracer.proof.records import Statement
from tracer.proof.setting import letter
from tracer.proof.spelling import InFull, is_stage
from tracer.steps.run import Run

MOST_DERIVED = 12  # formulas
_MOST_NODES = 24  # of a formula that is short enough to read on one line
_MOST_SLOPES = 4  # of each


def derive(run: Run) -> list[Derivation]:
    """One for the first cell of each short formula. The others go the same way.

    These slopes are sympy's own, and nobody's claim, so any that it cannot verify is not shown.
    """
    found = islice(_derivations(run), MOST_DERIVED)
    return [x for x in found if all(f.status == "verified" for f in ask.verify(x.lines)[1:])]


def _derivations(run: Run) -> Iterator[Derivation]:
    examples = run.examples()
    rules = run.network.graph(examples).rules

    def leaf(cell: Cell) -> Formula:
        if cell.table in rules and not is_stage(cell.table, rules[cell.table]):
            return spelling.evaluate(rules[cell.table], cell.row, cell.column)
        return letter(cell, examples)

    spelling = InFull(run.precise().shapes, leaf)
    for table in (table for table, rule in rules.items() if is_stage(table, rule)):
        name, meant = letter(Cell(table), examples), spelling.evaluate(rules[table])
        size = sum(1 for _ in islice(nodes(meant), _MOST_NODES + 1))
        if not 1 < size <= _MOST_NODES or not (sources := tensors_in(meant)[:_MOST_SLOPES]):
            continue
        lines = [Statement(equals(name, meant), "The forward formula.", "given")]
        for source, rate in zip(sources, ask.slopes(*((meant, x) for x in sources)), strict=True):
            why = f"Move {inline(source)}, and hold the rest still."
            lines.append(Statement(equals(slope(name, source), rate), why))
        moral = "Going backward, {blame} is multiplied by these rates."
        yield Derivation(f"The slopes of {inline(name)}", tuple(lines), moral)
