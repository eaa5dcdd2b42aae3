"""The entries of a `work` page, and the sheet that they make."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from tracer.core.evaluate import Matrix
from tracer.core.grammar import parse
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    Aside,
    Call,
    Dot,
    Fold,
    Formula,
    Gather,
    Layout,
    Number,
    Sheet,
    Tensor,
    View,
    is_view,
    layout_of,
    nodes,
    pick,
    rewrite,
    tensors_in,
)
from tracer.core.views import Shaped, stacked
from tracer.lesson.lesson import LESSON_FUNCTIONS, Lesson
from tracer.nn.activations import softmax
from tracer.nn.layers.layer import LayerCall, whole
from tracer.nn.layers.lowering import LayerLowering, in_time, lowered_as
from tracer.pages.fields import Keys, Name, Numbers, Text, key, number
from tracer.pages.scope import Scope
from tracer.pages.spec import Passages
from tracer.refusal import Refusal

MOST_OPERATIONS = 1_000_000
MOST_TYPED_AXES = 4
_LOOKS_LIKE_A_NUMBER = re.compile(r"[-+−]?[\d.,]+([eE][-+]?\d+)?")
# Softmax reads its scores several times, and they are to be worked out once.
_FUNCTIONS = {**LESSON_FUNCTIONS, "softmax": (1, lambda z: softmax(Aside("scores", z)))}


def _numbers_or_formula(typed: Any) -> Numbers | str:
    if isinstance(typed, str) and not _LOOKS_LIKE_A_NUMBER.fullmatch(typed.strip()):
        return typed
    if not isinstance(typed, list | str) or not typed:
        raise ValueError("needs a number, a list, a list of rows, or a formula")
    cells, shape = [typed], list[int]()
    while isinstance(first := cells[0], list):
        if not first or any(not isinstance(x, list) or len(x) != len(first) for x in cells):
            raise ValueError("every row must be a list of the same length")
        if len(shape) == MOST_TYPED_AXES:
            raise ValueError(f"has over {MOST_TYPED_AXES} levels of brackets; use reshape for more")
        cells, shape = [cell for row in cells for cell in row], [*shape, len(first)]
    numbers, across = tuple(map(number, cells)), layout_of(tuple(shape))[1]
    return Numbers(
        tuple(numbers[k : k + across] for k in range(0, len(numbers), across)), tuple(shape)
    )


Value = Annotated[
    Numbers | str,
    PlainValidator(_numbers_or_formula),
    WithJsonSchema({"type": ["number", "string", "array"]}),
]


class EntryKeys(Keys):
    value: Value = key(
        "A number, a list, a list of rows, or a formula of earlier entries and quantities."
    )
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
    vary: bool = key(
        "True gives this typed entry of a `work` page new numbers in each variant.", False
    )
    fits: bool = key("False shows a product whose lengths do not match, as a lesson.", True)


class EntrySheet(LayerLowering):
    """Entries, added in order. An entry may use earlier ones and the network's quantities."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._sheet: Sheet = {}
        self._given: dict[Tensor, Matrix] = {}
        self._shapes: dict[Tensor, Layout] = {}
        self._named: dict[str, Shaped] = {}
        self._operations = 0
        self.worked_for: dict[Tensor, str] = {}  # each table that has steps, and its entry
        self.formulas: dict[str, Formula] = {}  # as they were typed
        self.misfits: dict[str, Dot] = {}

    def scope(self) -> Scope:
        return Scope(self._lesson, self._sheet, self._given)

    def add(self, name: str, entry: EntryKeys, is_asked: bool = False) -> None:
        """An entry that only moves cells about has no steps, unless it `is_asked`."""
        if not name.isidentifier():
            raise Refusal(f'"{name[:40]}" cannot be a name; use letters, digits and _')
        formula = parse(entry.value, _FUNCTIONS) if isinstance(entry.value, str) else None
        for used in tensors_in(formula) if formula else ():
            self.named(used.name)
        if name in self._named:
            raise Refusal(f"{name} is already in use on this page; give this entry another name")
        if formula and entry.vary:
            raise Refusal(f"{name} is worked out, so it cannot vary; put `vary` on its numbers")
        if formula:
            self.formulas[name] = formula
        self._entry, self._numbers = name, count(1)
        self._calls: dict[Call, Shaped] = {}
        if not entry.fits:
            self.misfits[name] = self._misfit(formula)
            return
        if isinstance(entry.value, Numbers):
            table = Tensor(name, shape=entry.value.shape)
            self._given[table], self._shapes[table] = entry.value.rows, layout_of(entry.value.shape)
        elif formula:
            rule, shape = self.lower(formula)
            table = Tensor(name, shape=shape)
            if rule == table:  # a layer has entered it
                assert isinstance(rule, Tensor)
                table = rule
            elif is_view(rule) and not is_asked:
                self._sheet[table], self._shapes[table] = rule, layout_of(shape)
            else:
                self._enter(table, self._split(rule, name), name)
        self._named[name] = Shaped(table, table.shape or ())

    def named(self, name: str) -> Shaped:
        """An entry, one of its cells, or something borrowed from the network."""
        if name not in self._named:
            scope, table = self.scope(), Tensor(name)
            self._named[name] = Shaped(table, scope.shape(name))
            self._shapes[table] = layout_of(self._named[name].shape)
            if cell := scope.own_cell(name):
                self._sheet[table] = pick(cell, self._shapes[cell.table])
        return self._named[name]

    def numbers(self, name: str) -> Sequence[Decimal]:
        return self.scope().numbers(name)

    def call(self, call: Call) -> Shaped:
        """An activation reads its operand several times, and a layer is to be entered once."""
        if call not in self._calls:
            self._calls[call] = super().call(call)
        return self._calls[call]

    def operand(self, typed: Formula) -> Shaped:
        rule, shape = self.lower(typed)
        if is_view(rule) or isinstance(rule, Number):
            return Shaped(rule, shape)
        call = Call("operand", (typed,))
        if call not in self._calls:
            table = Tensor(self._next_part(), shape=shape, meaning=typed)
            self._enter(table, self._split(rule, self._entry), self._entry)
            self._calls[call] = whole(table)
        return self._calls[call]

    def enter_layer(self, layer: LayerCall, call: Call) -> Shaped:
        name = self._entry
        is_all = call == self.formulas[name]
        result = Tensor(name) if is_all else Tensor(self._next_part(), meaning=call)
        parts = lowered_as(layer, call, result, name, {name, *self._named})
        for table, rule in parts.rules.items():
            if is_view(rule) and layer.kinds:
                self._sheet[table], self._shapes[table] = rule, layout_of(whole(table).shape)
            else:
                self._enter(table, rule, name)
        self._named |= {inner: whole(table) for inner, table in parts.inner.items()}
        for stack, steps in in_time(parts).items():
            rule, shape = stacked(list(map(whole, steps)))
            table = Tensor(stack, shape=shape)
            self._sheet[table], self._shapes[table] = rule, layout_of(shape)
            self._named[stack] = whole(table)
        return whole(parts.result)

    def _next_part(self) -> str:
        return f"{self._entry} part {next(self._numbers)}"

    def _misfit(self, formula: Formula | None) -> Dot:
        if not (isinstance(formula, Dot) and is_view(formula.left) and is_view(formula.right)):
            raise Refusal("`fits: false` is for one product of two names, such as dot(row, dials)")
        if shape_of(formula.left, self._shapes)[1] == shape_of(formula.right, self._shapes)[0]:
            raise Refusal("these do fit; leave out `fits: false`")
        return formula

    def _split(self, formula: Formula, name: str) -> Formula:
        """Parts that several cells would repeat get tables of their own, and are written once."""
        parts: dict[Formula, Tensor] = {}

        def set_aside(part: Formula) -> Formula:
            if is_view(part):
                return part
            if part not in parts:
                parts[part] = Tensor(self._next_part(), meaning=part)
                self._enter(parts[part], part, name)
            return parts[part]

        def change(layout: Layout, node: Formula) -> Formula:
            if isinstance(node, Dot):
                node = Dot(set_aside(node.left), set_aside(node.right), node.stacks)
            elif isinstance(node, View):
                node = replace(
                    node,
                    sources=tuple(
                        x if isinstance(x, Number) else set_aside(x) for x in node.sources
                    ),
                )
            elif isinstance(node, Fold | Gather) and _has_sums(node.of):
                node = replace(node, of=set_aside(node.of))
            is_repeated = (
                isinstance(node, Dot | Fold | Gather) and shape_of(node, self._shapes) != layout
            )
            return set_aside(node) if is_repeated else node

        def split(rule: Formula) -> Formula:
            return rewrite(rule, partial(change, shape_of(rule, self._shapes)))

        def own_table(node: Formula) -> Formula:
            return set_aside(split(node.of)) if isinstance(node, Aside) else node

        return split(rewrite(formula, own_table))

    def _enter(self, table: Tensor, formula: Formula, name: str) -> None:
        self._sheet[table], self.worked_for[table] = formula, name
        rows, columns = self._shapes[table] = shape_of(formula, self._shapes)
        longest = max((max(self._shapes[used]) for used in tensors_in(formula)), default=1)
        terms = longest if _has_sums(formula) else 1
        self._operations += rows * columns * terms * len(list(nodes(formula)))
        if self._operations > MOST_OPERATIONS:
            raise Refusal(f"this page is over the limit of {MOST_OPERATIONS:,} operations")


def _has_sums(formula: Formula) -> bool:
    return any(isinstance(node, Dot | Fold | Gather) for node in nodes(formula))
