"""The links between one given number and the loss, each derived by sympy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby, product

from tracer.core.decimals import WIDE, Exact, brief
from tracer.core.evaluate import Pass, Walk
from tracer.core.tree import (
    ONE,
    Cell,
    Dot,
    Forms,
    Formula,
    Number,
    Op,
    Tensor,
    equals,
    nodes,
    op,
    rewrite,
    slope,
)
from tracer.nn.names import LOSS, Y
from tracer.proof import ask
from tracer.proof.gradients import sweep_of
from tracer.proof.records import Statement, Status
from tracer.proof.setting import E, letter
from tracer.proof.spelling import Around, Spelling, engine_slope, is_stage, output_of
from tracer.proof.sweep import Bounded, Sweep
from tracer.steps.run import Run

_NARROWEST_GAP = Decimal("1e-22")  # fifty digits keep too little of a chance this near 0 or 1


@dataclass(frozen=True)
class Link:
    """∂reader/∂source: `derived` by sympy, and `tidy` as the engine has it, if it has a rule."""

    reader: Cell
    source: Cell
    forward: Formula
    derived: Formula
    tidy: Formula
    status: Status
    value: Decimal
    numbers: Formula  # `tidy` with the numbers put in, cut short
    tie: bool = False  # between the operands of a max or a min, so that no one rate is right


class _Reading(Walk[frozenset[Cell]]):
    """Which of the `moved` cells a cell reads, looking through the tensors in `between`."""

    def __init__(self, worked: Pass[Decimal], between: Mapping[Tensor, Formula]) -> None:
        self.shapes, self._worked, self._between = worked.shapes, worked, between
        self.moved: dict[Cell, frozenset[Cell]] = {}
        self._through: dict[Cell, frozenset[Cell]] = {}

    def number(self, value: Decimal) -> frozenset[Cell]:
        return frozenset()

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> frozenset[Cell]:
        cell = Cell(table, row, column)
        if table not in self._between:
            return frozenset([cell] if cell in self.moved else ())
        if cell not in self._through:
            self._through[cell] = self.evaluate(self._between[table], row, column)
        return self._through[cell]

    def apply(self, node: Formula, operands: Sequence[frozenset[Cell]]) -> frozenset[Cell]:
        return frozenset[Cell]().union(*operands)

    def dot(self, node: Dot, row: int, column: int) -> frozenset[Cell]:
        terms = self.terms(node, row, column)
        left = [self.evaluate(node.left, row, k) for k in terms]
        return self.apply(node, left + [self.evaluate(node.right, k, column) for k in terms])

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if isinstance(formula, Forms) and not isinstance(formula.textbook, Dot):
            return formula.textbook
        return self._worked.form(formula, row, column)  # a token reads only the row that it picks


class ChainLinks:
    """`readers` has each cell between `start` and the loss, in order, with those that it moves.

    Dense layers keep their examples apart, so one `example` is followed. A model may mix them.
    """

    def __init__(self, run: Run, start: Cell) -> None:
        self.run, self.network, self.start = run, run.network, start
        self.example: int | None = None
        self.worked, self._examples = run.precise(), run.examples()
        if run.lesson.layers and self._examples > 1:
            self.example = next((k for k in range(self._examples) if self.share(k)), 0)
            self.worked, self._examples = self._alone(self.example), 1
        self._rules = self.network.graph(self._examples).rules
        self._sweep = Sweep(self.network, self.worked, self._examples, [start.table])
        logged = self.network.loss == "cross_entropy"
        self._chances = output_of(self.network, self._examples) if logged else None
        chances = (
            [p for row in self.worked.whole(self._chances) for p in row] if self._chances else []
        )
        self.saturated = any(min(p, WIDE.subtract(1, p)) < _NARROWEST_GAP for p in chances)
        self._between = {
            table: rule
            for table, rule in self._rules.items()
            if not is_stage(table, rule) or (self.saturated and table == self._chances)
        }
        self.readers = self._readers()

    def _alone(self, example: int) -> Pass[Decimal]:
        given = {
            table: rows if table.is_parameter else rows[example : example + 1] or rows
            for table, rows in self.run.precise().given.items()
        }
        worked = Pass(self.network.graph(1).rules, given, Exact())
        worked.settle(worked.sheet)
        return worked

    def _readers(self) -> dict[Cell, list[Cell]]:
        reading = _Reading(self.worked, self._between)
        reading.moved[self.start] = frozenset()
        reached = self.worked.links.reached_from([self.start.table])
        for table, rule in self._rules.items():
            if table in reached and table not in self._between:
                for at in product(*map(range, self.worked.shapes[table])):
                    if sources := reading.evaluate(rule, *at):
                        reading.moved[Cell(table, *at)] = sources
        backwards: dict[Cell, list[Cell]] = {Cell(LOSS): []}
        for cell, sources in reversed(reading.moved.items()):
            for source in sources if cell in backwards else ():
                backwards.setdefault(source, []).append(cell)
        return {x: _own_first(x, backwards[x][::-1]) for x in reading.moved if x in backwards}

    @cached_property
    def stages(self) -> list[list[Cell]]:
        return [list(cells) for _, cells in groupby(self.readers, lambda cell: cell.table)]

    @cached_property
    def path_count(self) -> int:
        onward: dict[Cell, int] = {}
        for cell, readers in reversed(self.readers.items()):
            onward[cell] = sum(onward[reader] for reader in readers) or 1
        return onward.get(self.start, 0)

    def paths(self, cell: Cell) -> Iterator[list[Cell]]:
        """Every way from this cell to the loss."""
        if cell.table == LOSS:
            yield [cell]
        for reader in self.readers[cell]:
            yield from ([cell, *path] for path in self.paths(reader))

    def letter(self, cell: Cell) -> Tensor:
        return letter(cell, self._examples)

    def share(self, example: int) -> Decimal:
        """The gradient of one example's own loss, in a dense network."""
        run, network, (table, row, column) = self.run, self.run.lesson.dense, self.start
        layer, is_weight = network.layers[(table.layer or 1) - 1], table.kind == "w"
        blame = sweep_of(run)[Cell(layer.table("z"), example, row if is_weight else column)]
        scale = run.examples() if network.reduction == "mean" else 1
        rate = (
            run.precise()[Cell(network.source(layer), example, column)] if is_weight else ONE.value
        )
        return Exact().dot([WIDE.multiply(blame, scale)], [rate])

    def blame(self, cell: Cell) -> Decimal:
        """∂loss/∂cell. The sweep passes over the chances, so their one link is taken here."""
        if cell.table != self._chances:
            return self._sweep[cell]
        (reader,) = self.readers[cell]
        return Exact().dot([self._sweep[reader]], [self.link(reader, cell).value])

    def link(self, reader: Cell, source: Cell) -> Link:
        meanings: dict[Formula, Formula] = {}

        def leaf(cell: Cell) -> Formula:
            if cell.table in self._between:
                return spelt(cell)
            if cell.table == Y or cell.table.kind == "keep":
                return Number(self.worked[cell])
            meanings[name := self.letter(cell)] = Number(self.worked[cell])
            return name

        def spelt(cell: Cell) -> Formula:
            return spelling.evaluate(self._rules[cell.table], cell.row, cell.column)

        activated, by = reader.table.kind == "a", self.letter(source)
        focus = {source.column, reader.column}
        shapes = self.worked.shapes
        spelling = (
            Spelling(shapes, leaf, focus) if activated else Around(shapes, leaf, by, meanings)
        )
        forward = spelt(reader)
        (derived,) = ask.slopes((forward, by))
        tidy = derived
        status: Status = "verified"
        if activated:
            layer = self.run.lesson.layers[(reader.table.layer or 1) - 1]
            tidy = engine_slope(spelling, layer.activation, reader, source)
            outputs = (reader._replace(column=column) for column in sorted(focus))
            lines = [Statement(equals(letter(a), spelt(a)), "", "given") for a in outputs]
            lines.append(Statement(equals(slope(letter(reader), by), tidy)))
            status = ask.verify(tuple(lines))[-1].status
        tie = not activated and _is_tied(forward, by, meanings)
        numbers = _put_in(tidy, meanings, self.run.lesson.digits + 1)
        value = _value(tidy, meanings)
        return Link(reader, source, forward, derived, tidy, status, value, numbers, tie)


def _own_first(cell: Cell, readers: Iterable[Cell]) -> list[Cell]:
    """Of a layer's outputs, a score's own unit's is the one to tell first."""
    return sorted(readers, key=lambda x: not (x.table.kind == "a" and x.column == cell.column))


def _put_in(formula: Formula, meanings: Mapping[Formula, Formula], digits: int = 0) -> Formula:
    def number(node: Formula) -> Formula:
        if not isinstance(node, Tensor):
            return node
        value = _value(op("exp", 1) if node == E else meanings[node], meanings)
        return Number(brief(value, digits) if digits else value)

    return rewrite(formula, number)


def _value(formula: Formula, meanings: Mapping[Formula, Formula]) -> Decimal:
    return Pass[Decimal]({}, {}, Bounded()).evaluate(_put_in(formula, meanings))


def _is_tied(formula: Formula, by: Tensor, meanings: Mapping[Formula, Formula]) -> bool:
    choices = (x for x in nodes(formula) if isinstance(x, Op) and x.op in ("max", "min"))
    return any(
        not _value(x.operands[0] - x.operands[1], meanings) for x in choices if by in nodes(x)
    )
