"""The names that a page's prose, formulas and figures can use."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from decimal import Decimal
from functools import cached_property

from tracer.core.decimals import Exact, Pencil
from tracer.core.evaluate import Matrix, Pass, with_cell
from tracer.core.grammar import parse
from tracer.core.shapes import shape_of
from tracer.core.tree import Call, Cell, Formula, Op, Shape, Sheet, Tensor, layout_of, tensors_in
from tracer.core.views import Shaped
from tracer.lesson.edits import with_entry
from tracer.lesson.lesson import LESSON_FUNCTIONS, Lesson
from tracer.nn.layers.layer import LayerCall, whole
from tracer.nn.layers.lowering import LayerLowering, lowered_as
from tracer.nn.names import RATE, Quantity, X, Y, entry_cell, match_matrix, place_of
from tracer.refusal import Refusal, suggestion
from tracer.steps.run import Run, Value, run_of

_COMPARISONS = {
    "equals": operator.eq,
    "less": operator.lt,
    "at_most": operator.le,
    "greater": operator.gt,
    "at_least": operator.ge,
}


def read_formula(text: str) -> Formula:
    return parse(text, LESSON_FUNCTIONS)


def read_comparison(text: str) -> Op:
    if " and " in text:
        raise Refusal("list comparisons that must all hold, as in [x1 > 0, loss < 1]")
    formula = read_formula(text)
    if not isinstance(formula, Op) or formula.op not in _COMPARISONS:
        raise Refusal(f'"{text}" compares nothing; use =, <, <=, > or >=')
    return formula


class Scope(LayerLowering):
    """The network's quantities and matrices, and any tables of the page's own, which come first."""

    def __init__(
        self,
        lesson: Lesson,
        sheet: Sheet | None = None,
        given: Mapping[Tensor, Matrix] | None = None,
    ) -> None:
        self.lesson = lesson
        sheet, given = sheet or {}, given or {}
        self._sheet, self._given = sheet, given
        self.own = {table.name: table for table in (*given, *sheet)}
        self._layers: Sheet = {}  # the rules of those that the formula in hand calls
        borrowed = [
            t for rule in sheet.values() for t in tensors_in(rule) if t.name not in self.own
        ]

        def work_out(exact: bool) -> Pass[Decimal]:
            known = {table: self._of_network(table.name, exact) for table in borrowed}
            return Pass(sheet, {**given, **known}, Exact() if exact else Pencil(lesson.digits))

        self.written, self.exact = work_out(False), work_out(True)

    @cached_property
    def _run(self) -> Run:
        return run_of(self.lesson)

    def with_number(self, name: str, value: Decimal) -> Scope:
        """The same names, after one given number is changed."""
        self.evaluate(Tensor(name))  # refuses all but one number
        if cell := self.own_cell(name):
            if cell.table not in self._given:
                raise Refusal(f"{name} is worked out, so it cannot be set; name a given number")
            rows = tuple(map(tuple, with_cell(self._given[cell.table], *cell[1:], value)))
            return Scope(self.lesson, self._sheet, {**self._given, cell.table: rows})
        return Scope(
            with_entry(self.lesson, self.given_cell(name), value), self._sheet, self._given
        )

    def given_cell(self, name: str) -> Cell:
        """Where an input, a target, a weight, a bias or the learning rate is."""
        (quantity,) = self._run.quantities(name)
        cell = self._run.locate(quantity)
        is_typed = cell.table in (X, Y) and not self.lesson.data
        if quantity.update or not (is_typed or cell.table in (RATE, *self.lesson.parameters)):
            raise Refusal(
                f"{name} cannot be set; name an input, a target, a weight, a bias or rate"
            )
        return cell

    def own_cell(self, name: str) -> Cell | None:
        """One cell of the page's own tables: `total`, `scores_2` or `grid_1_3`."""
        if name in self.own:
            is_single = self.written.shapes[self.own[name]] == (1, 1)
            return Cell(self.own[name]) if is_single else None
        shapes = {own: self.shape(own) for own in self.own if name.startswith(own)}
        if not (found := entry_cell(name, shapes)):
            return None
        return Cell(self.own[found[0]], *place_of(shapes[found[0]], [k + 1 for k in found[1]]))

    def shape(self, name: str) -> Shape:
        if table := self.own.get(name):
            return self.written.shapes[table] if table.shape is None else table.shape
        self.matrix(name)  # refuses a name that means nothing here
        found = None if self.own_cell(name) else self._run.tensor(name)
        return self._run.shape(*found) if found else ()

    def named(self, name: str) -> Shaped:
        return Shaped(self.own.get(name) or Tensor(name), self.shape(name))

    def numbers(self, name: str) -> Sequence[Decimal]:
        return [number for row in self.matrix(name) for number in row]

    def enter_layer(self, layer: LayerCall, call: Call) -> Shaped:
        name = f"layer {len(self._layers)}"
        parts = lowered_as(layer, call, Tensor(name), name, ())
        self._layers |= parts.rules
        return whole(parts.result)

    def matrix(self, name: str, exact: bool = False) -> Matrix:
        worked = self.exact if exact else self.written
        if name in self.own:
            return worked.whole(self.own[name])
        if cell := self.own_cell(name):
            return ((worked[cell],),)
        return self._of_network(name, exact)

    def values(self, name: str) -> list[Value]:
        """Each of its cells, row by row."""
        written, exact = ((x for row in self.matrix(name, e) for x in row) for e in (False, True))
        return list(map(Value, written, exact))

    def evaluate(self, formula: Formula, exact: bool = False, like: Cell | None = None) -> Decimal:
        """A formula's one number or, if it has the shape of a cell's table, its number there."""
        own = copy(self)  # pages are built on several threads
        own._layers = rules = dict[Tensor, Formula]()
        formula = own.lower(formula).formula
        read = (x for rule in (formula, *rules.values()) for x in tensors_in(rule))
        given = {table: self.matrix(table.name, exact) for table in read if table not in rules}
        worked = Pass(rules, given, Exact() if exact else Pencil(self.lesson.digits))
        rows, columns = shape_of(formula, worked.shapes)
        if like and (rows, columns) == layout_of(self.shape(like.table.name)):
            return worked.evaluate(formula, like.row, like.column)
        if (rows, columns) != (1, 1):
            raise Refusal(f"this needs one number, not {rows}×{columns}; name a single cell")
        return worked.evaluate(formula)

    def holds(self, comparisons: Iterable[str]) -> bool:
        return all(self._holds(text) for text in comparisons)

    def _holds(self, text: str) -> bool:
        formula = read_comparison(text)
        return bool(_COMPARISONS[formula.op](*map(self.evaluate, formula.operands)))

    def _labelled(self, name: str) -> str:
        """The quantity that an author means by the name of an input or an output."""
        lesson = self.lesson
        if name in lesson.input_names:
            return f"x{lesson.input_names.index(name) + 1}"
        if lesson.layers and name in (names := lesson.output_names):
            k = names.index(name) + 1
            return f"a{len(lesson.layers)}_{k} for the output, or y{k} for its target"
        return ""

    def _of_network(self, name: str, exact: bool) -> Matrix:
        is_known = self.lesson.model or match_matrix(name) or Quantity.match(name)
        if not (is_known or (self.lesson.layers and run_of(self.lesson).memory(name))):
            if self.own:
                raise Refusal(f'there is no "{name}" on this page; {suggestion(name, self.own)}')
            if meant := self._labelled(name):
                raise Refusal(f'"{name}" is only a label; write {meant}')
            Quantity.parse(name)  # refuses it, saying what names look like
        run = self._run
        passes = run.exact if exact else run.written
        if not (found := run.tensor(name)):
            quantity = run.quantity(name)
            return ((passes(quantity.update)[run.locate(quantity)],),)
        table, update = found
        if table not in passes(update).shapes:
            raise Refusal(f"there is no {name} in this lesson's network")
        return passes(update).whole(table)
