"""A plain Python script with one line for each operation, which prints the exact values."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import count, product

from tracer.core.decimals import EXACT_DIGITS
from tracer.core.evaluate import Pass, Walk
from tracer.core.numbers import plain
from tracer.core.operations import OPERATIONS
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Dot, Fold, Formula, Gather, Op, Tensor
from tracer.course.document import Document
from tracer.export.options import USUAL, Options
from tracer.export.printout import block_items
from tracer.export.text import item_lines
from tracer.nn.names import Quantity, X
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.page import Page
from tracer.pages.worked import WorkedPage
from tracer.refusal import Fault, Refusal
from tracer.steps.stretch import Stretch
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
_TAKEN = {"D", "math", "show", "tanh", "max", "min", "abs", "print", "localcontext", "__debug__"}


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    pages = options.built(document)
    for number, page in pages:
        if len(page) > MOST_OPERATIONS:
            message = (
                f"page {number} has {len(page):,} operations, over a script's limit of "
                f"{MOST_OPERATIONS:,}; choose other pages with --page, or use --format jsonl"
            )
            raise Refusal(Fault(message, str(document.path)))
    yield _OPENING + "\n" + _comment(document.title)
    for number, page in pages:
        title = f"{number}. {page.title}"
        yield f"\n\nprint({'# ' + title!r})\n"
        yield from _page(page)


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
                "\n" + _comment("\n".join(item_lines(item))) for item in block_items(page[index])
            )
            index += 1
            continue
        stretch, start = found
        if stretch.update not in scripts:
            scripts[stretch.update] = _script_for(page, stretch, names)
        cell, script = stretch.locate(index - start)[0], scripts[stretch.update]
        lines = len(stretch.lines_of(cell))
        if not script.works_out(cell):  # a measurement's scaling: it is taken as written
            yield from (_comment(b.line.text) for k in range(lines) if (b := page[index + k]).line)
        variable = script.cell(*cell)
        yield from script.written()
        if name := page.name(stretch.update, cell):
            yield f"show({name!r}, {variable})\n"
        index += lines
    if isinstance(page, WorkPage):
        yield from _worked_at_once(page, names)


def _worked_at_once(page: WorkPage, names: _Names) -> Iterator[str]:
    """The paper shows only the results of these; a script has to work them out."""
    exact = page.scope.exact
    script = _Script(exact, names, lambda cell: cell_symbol(exact, cell).name)
    entries = page.spec.work.items()
    for table in (Tensor(name) for name, entry in entries if entry.at_once and entry.fits):
        yield "\n" + _comment(table.name)
        for cell in _cells(exact, table):
            variable = script.cell(*cell)
            yield from script.written()
            yield f"show({page.name(0, cell)!r}, {variable})\n"


def _cells(worked: Pass[Decimal], table: Tensor) -> Iterator[Cell]:
    return (Cell(table, *at) for at in product(*map(range, worked.shapes[table])))


def _script_for(page: WorkedPage, stretch: Stretch, names: _Names) -> _Script:
    update = stretch.update
    exact = page.run.exact(update) if isinstance(page, TracePage) else page.scope.exact

    def name(cell: Cell) -> str:
        if cell.table.layer is None:
            return cell_symbol(exact, cell).name
        if quantity := Quantity.of(cell, exact.shapes[X][0], update):
            return str(quantity)
        example = f"#{cell.row + 1}" * (exact.shapes[cell.table][0] > 1)
        return f"{cell.table.name}{cell.table.layer or ''}{example}" + f"@{update}" * bool(update)

    script = _Script(exact, names, name)
    if stretch.phase not in ("", "forward"):  # first what came before, in order, to spare recursion
        for table in exact.sheet:
            if table in stretch.tables or table.phase in ("backward", "update"):
                break
            for cell in _cells(exact, table):
                script.cell(*cell)
    return script


class _Names(dict[str | Cell, str]):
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

    def __init__(self, exact: Pass[Decimal], names: _Names, name: Callable[[Cell], str]) -> None:
        self.shapes, self._exact, self._names, self._name = exact.shapes, exact, names, name
        self._lines: list[str] = []
        self._working: list[tuple[str, str]] = []  # the cell in hand: each variable, and its code
        self._variable, self._parts = "", count(1)

    def written(self) -> list[str]:
        lines, self._lines = self._lines, []
        return lines

    def works_out(self, cell: Cell) -> bool:
        return cell.table in self._exact.sheet

    def number(self, value: Decimal) -> str:
        return f'D("{plain(value)}")'

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> str:
        cell = Cell(table, row, column)
        name = self._name(cell)
        # A network's cell is known by its name, which carries it from one update to the next.
        if (key := cell if table.layer is None else name) in self._names:
            return self._names[key]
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
        for k in range(shape_of(node.left, self.shapes)[1]):
            pair = self.evaluate(node.left, row, k), self.evaluate(node.right, k, column)
            term = self._operate("multiply", *pair)
            so_far = self._operate("add", so_far, term) if k else term
        return so_far

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        return self._exact.form(formula, row, column)

    def _operate(self, op: str, *operands: str) -> str:
        variable = self._names.fresh(f"{self._variable}_step{next(self._parts)}")
        self._working.append((variable, OPERATIONS[op].python.format(*operands)))
        return variable
