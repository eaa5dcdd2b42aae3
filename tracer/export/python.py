"""A plain Python script with one line for each operation, which prints the exact values."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from importlib.resources import files
from itertools import count, product

from tracer.core.decimals import EXACT_DIGITS
from tracer.core.evaluate import Pass, Walk
from tracer.core.numbers import plain
from tracer.core.operations import OPERATIONS
from tracer.core.tree import Cell, Dot, Fold, Formula, Gather, Op, Role, Tensor, nodes
from tracer.course.document import Document
from tracer.export.options import USUAL, Options
from tracer.export.printout import block_items
from tracer.export.summary import printed
from tracer.export.text import item_lines
from tracer.nn.names import Quantity
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.page import Page
from tracer.pages.worked import WorkedPage
from tracer.refusal import Fault, Refusal
from tracer.steps.working import cell_symbol

MOST_OPERATIONS = 500_000

# It comes first, so that no comment of a lesson's can be read as the file's encoding.
_OPENING = f'''"""A lesson from Pencil Trace, one line for each operation, to {EXACT_DIGITS} digits.

Names are the lesson's own: a1_2_ex3 is a1_2#3, and w1_2_1_at5 is w1_2_1@5.
Decimals take the place of floats, so that a score of exactly 0 is exactly 0.
"""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, localcontext, setcontext
from decimal import Decimal as D

setcontext(Context({EXACT_DIGITS}, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX))


def show(name, value):
    rounded = Context(15, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX).normalize(value)
    print(name, "=", f"{{rounded + 0:.15g}}")


def tanh(x):
    with localcontext(prec=200):
        grown = (2 * max(D(-99), min(x, D(99)))).exp()
        return (grown - 1) / (grown + 1)

'''
_TAKEN = """D math show tanh sin cos erf max min abs print range localcontext Context ROUND_HALF_UP
MIN_EMIN MAX_EMAX __debug__""".split()
_BY_SERIES = ("sin", "cos", "erf")  # `math` has these to 16 digits only


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    pages = options.built(document)
    for number, page in pages:
        if len(page) > MOST_OPERATIONS:
            message = (
                f"page {number} has {len(page):,} operations, over a script's limit of "
                f"{MOST_OPERATIONS:,}; choose other pages with --page, or use --format jsonl"
            )
            raise Refusal(Fault(message, str(document.path)))
    yield _OPENING
    if any(_needs_series(page) for _, page in pages):
        yield f"\n{(files('tracer.export') / 'assets' / 'functions.txt').read_text('utf-8')}\n"
    yield "\n" + _comment(document.title)
    for number, page in pages:
        title = f"{number}. {page.title}"
        yield f"\n\nprint({'# ' + title!r})\n"
        yield from _page(page)


def _needs_series(page: Page) -> bool:
    if not isinstance(page, WorkedPage):
        return False
    passes = {page.scope.written, *(stretch.worked for stretch in page.stretches.values())}
    if isinstance(page, TracePage):
        passes.add(page.run.written(page.updates[0]))
    every = (node for worked in passes for rule in worked.sheet.values() for node in nodes(rule))
    return any(isinstance(node, Op) and node.op in _BY_SERIES for node in every)


def _comment(text: str) -> str:
    return "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())


def _page(page: Page) -> Iterator[str]:
    names, heading, index, unit = _Names(), "", 0, range(0)
    scripts: dict[int, _Script] = {}
    while index < len(page):
        if index >= unit.stop:  # a heading holds for a whole unit, and wording a step is slow
            unit, beat = page.stops(index, "unit"), page[index]
            if beat.heading and beat.heading != heading:
                yield "\n" + _comment(heading := beat.heading)
        if not (isinstance(page, WorkedPage) and (found := page.stretch_at(index))):
            yield from (
                "\n" + _comment("\n".join(item_lines(item)))
                for item in block_items(printed(page, index))
            )
            index += 1
            continue
        stretch, start = found
        if stretch.update not in scripts:
            scripts[stretch.update] = _script_for(page, stretch.update, names)
            if page.lesson.layers and stretch.phase not in ("", "forward"):
                scripts[stretch.update].catch_up(stretch.tables[0])
        cell, script = stretch.locate(index - start)[0], scripts[stretch.update]
        lines = len(stretch.lines_of(cell))
        if not script.works_out(cell):  # a measurement's scaling: it is taken as written
            yield from (_comment(b.line.text) for k in range(lines) if (b := page[index + k]).line)
        if page.lesson.model and cell.table.in_model:
            script.catch_up(cell.table)
        variable = script.cell(*cell)
        yield from script.written()
        if name := page.name(stretch.update, cell):
            yield f"show({name!r}, {variable})\n"
        index += lines
    if isinstance(page, TracePage | WorkPage):
        yield from _worked_at_once(page, names)


def _worked_at_once(page: TracePage | WorkPage, names: _Names) -> Iterator[str]:
    """The paper shows only the results of these; a script has to work them out."""
    keys = page.captions.keys
    tables = [
        x for name, x in page.captions.tensors.items() if keys[name].at_once and keys[name].fits
    ]
    for update in page.updates if isinstance(page, TracePage) else [0]:
        script = _script_for(page, update, names)
        for table in tables:
            yield "\n" + _comment(table.name)
            if table.in_model:
                script.catch_up(table)
            for cell in script.cells(table):
                variable = script.cell(*cell)
                yield from script.written()
                yield f"show({page.name(update, cell)!r}, {variable})\n"


def _script_for(page: WorkedPage, update: int, names: _Names) -> _Script:
    if isinstance(page, TracePage):
        return _Script(page.run.precise(update), names, update, page.run.examples(update))
    return _Script(page.scope.exact, names)


class _Names(dict[tuple[int, Cell], str]):
    """A lesson's names as Python's, each unlike every other."""

    def __init__(self) -> None:
        self._used = set(_TAKEN)

    def fresh(self, name: str) -> str:
        spelt = unicodedata.normalize("NFKC", name).replace("#", "_ex").replace("@", "_at")
        variable = re.sub(r"\W", "_", spelt)
        variable = variable if variable.isidentifier() else "value"
        while variable in self._used or keyword.iskeyword(variable):
            variable += "_"
        self._used.add(variable)
        return variable


class _Script(Walk[str]):
    """The walk whose values are variables. Asking for a cell writes the lines that it needs."""

    def __init__(
        self, exact: Pass[Decimal], names: _Names, update: int = 0, examples: int = 1
    ) -> None:
        self.shapes, self._exact, self._names = exact.shapes, exact, names
        self._update, self._examples, self._done = update, examples, set[Tensor]()
        self._lines: list[str] = []
        self._working: list[tuple[str, str]] = []  # the cell in hand: each variable, and its code
        self._variable, self._parts = "", count(1)

    def written(self) -> list[str]:
        lines, self._lines = self._lines, []
        return lines

    def cells(self, table: Tensor) -> Iterator[Cell]:
        return (Cell(table, *at) for at in product(*map(range, self.shapes[table])))

    def catch_up(self, table: Tensor) -> None:
        """All that it rests on, in order, to spare recursion."""
        for earlier in self._exact.links.behind(table, done=self._done):
            self._done.add(earlier)
            for cell in self.cells(earlier):
                self.cell(*cell)

    def _name(self, cell: Cell, update: int) -> str:
        table = cell.table
        if quantity := Quantity.of(cell, self._examples, update):
            return str(quantity)
        if table.layer is None:
            name = cell_symbol(self._exact, cell).name
        else:
            example = f"#{cell.row + 1}" if self.shapes[table][0] > 1 else ""
            name = f"{table.name}{table.layer or ''}{example}"
        return f"{name}@{update}" if update else name

    def works_out(self, cell: Cell) -> bool:
        return cell.table in self._exact.sheet

    def number(self, value: Decimal) -> str:
        return f'D("{plain(Decimal(value))}")'  # a typed fraction, in full

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> str:
        cell = Cell(table, row, column)
        update = 0 if table.role is Role.CONSTANT else self._update
        # A new weight is the same variable as the next pass's weight.
        key = update + table.updated, Cell(replace(table, updated=False), row, column)
        if key in self._names:
            return self._names[key]
        name = self._name(cell, update)
        outer = self._working, self._variable, self._parts
        self._working, self._variable, self._parts = [], self._names.fresh(name), count(1)
        if self.works_out(cell):
            code = self.evaluate(self._exact.sheet[table], row, column)
        else:
            code = self.number(self._exact[cell])
        if self._working:
            code = self._working.pop()[1]
        self._lines += [f"{a} = {b}\n" for a, b in (*self._working, (self._variable, code))]
        self._names[key] = self._variable
        self._working, self._variable, self._parts = outer
        return self._names[key]

    def apply(self, node: Op | Fold | Gather, operands: Sequence[str]) -> str:
        return self._operate(node.op, *operands)

    def dot(self, node: Dot, row: int, column: int) -> str:
        so_far = ""
        for k in self.terms(node, row, column):
            pair = self.evaluate(node.left, row, k), self.evaluate(node.right, k, column)
            term = self._operate("multiply", *pair)
            so_far = self._operate("add", so_far, term) if so_far else term
        return so_far

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        return self._exact.form(formula, row, column)

    def _operate(self, op: str, *operands: str) -> str:
        variable = self._names.fresh(f"{self._variable}_step{next(self._parts)}")
        self._working.append((variable, OPERATIONS[op].python.format(*operands)))
        return variable
