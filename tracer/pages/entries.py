"""The entries of a `work` page, and the sheet that they make."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import count
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from tracer.core.evaluate import Matrix, Shape, shape_of
from tracer.core.numbers import read_number
from tracer.core.tree import (
    Aside,
    Dot,
    Fold,
    Formula,
    Pick,
    Sheet,
    Tensor,
    Transpose,
    nodes,
    rewrite,
    tensors_in,
)
from tracer.lesson.lesson import Lesson
from tracer.pages.fields import Model, Name, Text, key, number
from tracer.pages.scope import Scope, read_formula
from tracer.pages.spec import Passages
from tracer.refusal import Refusal, counted

MOST_OPERATIONS = 1_000_000
_LOOKS_LIKE_A_NUMBER = re.compile(r"[-+−]?[\d.,]+([eE][-+]?\d+)?")


def _numbers_or_formula(typed: Any) -> Matrix | str:
    if isinstance(typed, str):
        return ((read_number(typed),),) if _LOOKS_LIKE_A_NUMBER.fullmatch(typed.strip()) else typed
    if not isinstance(typed, list) or not typed:
        raise ValueError("needs a number, a list, a list of rows, or a formula")
    rows = typed if isinstance(typed[0], list) else [typed]
    if any(not isinstance(row, list) or not row or len(row) != len(rows[0]) for row in rows):
        raise ValueError("every row must be a list of the same length")
    return tuple(tuple(map(number, row)) for row in rows)


class Entry(Model):
    value: Annotated[
        Matrix | str,
        PlainValidator(_numbers_or_formula),
        WithJsonSchema({"type": ["number", "string", "array"]}),
    ] = key("A number, a list, a list of rows, or a formula of earlier entries and quantities.")
    title: Name = key("What the paper calls it, in place of its name.", "")
    intro: Passages = key("Prose before it is worked out.", ())
    why: Text = key("The sentence shown while it is worked out.", "")
    say: Passages = key("Prose after it is worked out.", ())
    slips: dict[str, Text] = key(
        "Wrong formulas that a reader may use, each with what to tell them.", {}, max_length=20
    )
    rows: tuple[Name, ...] = key("Labels for its rows.", ())
    columns: tuple[Name, ...] = key("Labels for its columns.", ())
    at_once: bool = key(
        "True gives its formula and its result in one step, with no working.", False
    )
    hide_formula: bool = key("True keeps its formula off worksheets and quizzes.", False)
    fits: bool = key("False shows a product whose lengths do not match, as a lesson.", True)


class EntrySheet:
    """Entries, added in order. An entry may use earlier ones and the network's quantities."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._sheet: Sheet = {}
        self._given: dict[Tensor, Matrix] = {}
        self._shapes: dict[Tensor, Shape] = {}
        self._operations = 0
        self.worked_for: dict[Tensor, str] = {}  # each table that has steps, and its entry
        self.formulas: dict[str, Formula] = {}  # as they were typed
        self.misfits: dict[str, Dot] = {}

    def scope(self) -> Scope:
        return Scope(self._lesson, self._sheet, self._given)

    def add(self, name: str, entry: Entry) -> None:
        if not name.isidentifier():
            raise Refusal(f'"{name[:40]}" cannot be a name; use letters, digits and _')
        table = Tensor(name)
        formula = self._read(entry.value) if isinstance(entry.value, str) else None
        if table in self._shapes:
            raise Refusal(f"{name} is already in use on this page; give this entry another name")
        if formula:
            self.formulas[name] = formula
        if not entry.fits:
            self.misfits[name] = self._misfit(formula)
            return
        if not isinstance(entry.value, str):
            self._given[table], self._shapes[table] = entry.value, _shape(entry.value)
        elif formula and _is_view(formula):
            self._sheet[table], self._shapes[table] = formula, shape_of(formula, self._shapes)
        elif formula:
            self._enter(table, self._split(formula, name), name)
        for labels, size in zip((entry.rows, entry.columns), self._shapes[table], strict=True):
            if labels and len(labels) != size:
                has = f"{counted(len(labels), 'label')} for a side of {size}"
                raise Refusal(f"{name} has {has}; give one for each")

    def _read(self, text: str) -> Formula:
        """The formula, with the shape of everything that it names now known."""
        formula = read_formula(text)
        for table in tensors_in(formula):
            if table not in self._shapes:
                scope = self.scope()
                if cell := scope.own_cell(table.kind):
                    self._sheet[table] = Pick(cell)
                self._shapes[table] = _shape(scope.matrix(table.kind))
        return formula

    def _misfit(self, formula: Formula | None) -> Dot:
        if not (isinstance(formula, Dot) and _is_view(formula.left) and _is_view(formula.right)):
            raise Refusal("`fits: false` is for one product of two names, such as dot(row, dials)")
        if shape_of(formula.left, self._shapes)[1] == shape_of(formula.right, self._shapes)[0]:
            raise Refusal("these do fit; leave out `fits: false`")
        return formula

    def _split(self, formula: Formula, name: str) -> Formula:
        """Parts that several cells would repeat get tables of their own, and are written once."""
        whole = shape_of(formula, self._shapes)
        parts: dict[Formula, Tensor] = {}
        numbers = count(1)

        def set_aside(part: Formula) -> Formula:
            if _is_view(part):
                return part
            if part not in parts:
                parts[part] = Tensor(f"{name} part {next(numbers)}")
                self._enter(parts[part], part, name)
            return parts[part]

        def change(node: Formula) -> Formula:
            if isinstance(node, Aside):
                return set_aside(node.of)
            if isinstance(node, Dot):
                node = Dot(set_aside(node.left), set_aside(node.right))
            elif isinstance(node, Fold) and _has_sums(node.of):
                node = replace(node, of=set_aside(node.of))
            is_repeated = isinstance(node, Dot | Fold) and shape_of(node, self._shapes) != whole
            return set_aside(node) if is_repeated else node

        return rewrite(formula, change)

    def _enter(self, table: Tensor, formula: Formula, name: str) -> None:
        self._sheet[table], self.worked_for[table] = formula, name
        rows, columns = self._shapes[table] = shape_of(formula, self._shapes)
        longest = max((max(self._shapes[used]) for used in tensors_in(formula)), default=1)
        terms = longest if _has_sums(formula) else 1
        self._operations += rows * columns * terms * len(list(nodes(formula)))
        if self._operations > MOST_OPERATIONS:
            raise Refusal(f"this page is over the limit of {MOST_OPERATIONS:,} operations")


def _is_view(formula: Formula) -> bool:
    """Another name for a table, or for it turned over: there is nothing to work out."""
    return isinstance(formula.of if isinstance(formula, Transpose) else formula, Tensor)


def _has_sums(formula: Formula) -> bool:
    return any(isinstance(node, Dot | Fold) for node in nodes(formula))


def _shape(rows: Matrix) -> Shape:
    return len(rows), len(rows[0])
