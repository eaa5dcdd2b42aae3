"""The names that a page's prose, formulas and figures can use."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from decimal import Decimal

from tracer.core.decimals import Exact, Pencil
from tracer.core.evaluate import Matrix, Pass, shape_of
from tracer.core.grammar import parse
from tracer.core.tree import Cell, Formula, Op, Sheet, Tensor, tensors_in
from tracer.lesson.lesson import LESSON_FUNCTIONS, Lesson
from tracer.nn.names import Quantity, match_matrix
from tracer.refusal import Refusal, suggestion
from tracer.steps.run import Value, run_of
from tracer.steps.working import cell_symbol

_COMPARISONS = {
    "equals": operator.eq,
    "less": operator.lt,
    "at_most": operator.le,
    "greater": operator.gt,
    "at_least": operator.ge,
}


def read_formula(text: str) -> Formula:
    return parse(text, LESSON_FUNCTIONS)


class Scope:
    """The network's quantities and matrices, and any tables of the page's own, which come first."""

    def __init__(
        self,
        lesson: Lesson,
        sheet: Sheet | None = None,
        given: Mapping[Tensor, Matrix] | None = None,
    ) -> None:
        self.lesson = lesson
        sheet, given = sheet or {}, given or {}
        self.own = {table.kind: table for table in (*given, *sheet)}
        borrowed = [
            t for rule in sheet.values() for t in tensors_in(rule) if t.kind not in self.own
        ]

        def work_out(exact: bool) -> Pass[Decimal]:
            known = {table: self._of_network(table.kind, exact) for table in borrowed}
            return Pass(sheet, {**given, **known}, Exact() if exact else Pencil(lesson.digits))

        self.written, self.exact = work_out(False), work_out(True)

    def own_cell(self, name: str) -> Cell | None:
        """One cell of the page's own tables: `total`, `scores_2` or `grid_1_3`."""
        for parts in (name.rsplit("_", cuts) for cuts in range(3)):
            table, indices = self.own.get(parts[0]), parts[1:]
            if table and all(index.isdecimal() and len(index) < 9 for index in indices):
                at = iter(int(index) - 1 for index in indices)
                sides = self.written.shapes[table]
                cell = Cell(table, *(next(at, 0) if size > 1 else 0 for size in sides))
                if cell in self.written and cell_symbol(self.written, cell).kind == name:
                    return cell
        return None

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
        given = {table: self.matrix(table.kind, exact) for table in tensors_in(formula)}
        worked = Pass({}, given, Exact() if exact else Pencil(self.lesson.digits))
        rows, columns = shape_of(formula, worked.shapes)
        if like and (rows, columns) == self.written.shapes.get(like.table):
            return worked.evaluate(formula, like.row, like.column)
        if (rows, columns) != (1, 1):
            raise Refusal(f"this needs one number, not {rows}×{columns}; name a single cell")
        return worked.evaluate(formula)

    def holds(self, comparisons: Iterable[str]) -> bool:
        return all(self._holds(text) for text in comparisons)

    def _holds(self, text: str) -> bool:
        formula = read_formula(text)
        if not isinstance(formula, Op) or formula.op not in _COMPARISONS:
            raise Refusal(f'"{text}" compares nothing; use =, <, <=, > or >=')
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
        whole = match_matrix(name)
        if not (whole or Quantity.match(name)) and self.own:
            raise Refusal(f'there is no "{name}" on this page; {suggestion(name, self.own)}')
        if not (whole or Quantity.match(name)) and (meant := self._labelled(name)):
            raise Refusal(f'"{name}" is only a label; write {meant}')
        quantity = None if whole else Quantity.parse(name)
        run = run_of(self.lesson)
        passes = run.exact if exact else run.written
        if quantity:
            return ((passes(quantity.update)[run.locate(quantity)],),)
        assert whole
        table, update = whole
        if table not in passes(update).shapes:
            raise Refusal(f"there is no {name} in this lesson's network")
        return passes(update).whole(table)
