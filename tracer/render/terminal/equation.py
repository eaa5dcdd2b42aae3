"""A formula as whole matrices, laid out in the best way that the room allows.

In order: all the digits, with a product's row meeting its column; all the digits, in a line; heat
maps, over the rows and columns that the step reads; and those rows and columns alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import prod
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Equation, Grid, Term
from tracer.content.heat import pixels_of
from tracer.render.terminal.digits import Digits, whole, widest
from tracer.render.terminal.grid import caption
from tracer.render.terminal.heat import bracketed, heat_lines
from tracer.render.terminal.lines import clip, placed, width_of, wrap
from tracer.render.terminal.strips import draw_strips, strips_height
from tracer.runtime.owner import remembered

_MOST_CELLS, _LONGEST_SIDE = 150, 16  # of a matrix that is drawn in digits
_MAP_SIDES = (24, 16, 12, 8, 4)  # the most pixels, either way
_LONGEST_NAME, _WIDEST_STRIP, _LOW, _NARROW, _AMPLE = 24, 72, 10, 36, 160
# Ways to try: how many parts of each title to write, and whether to leave lines blank.
_CROSSED = (3, True), (2, True), (1, True), (1, False)
_IN_LINE = (2, True), (2, False), (1, False), (0, True), (0, False)
_DOWN, _ACROSS, _GAP = Span("↓", "second"), Span("→", "first"), Span(" ")


class _Block(NamedTuple):
    """A matrix, measured. Its numbers start after the `margin` and under the `head`."""

    width: int
    height: int
    draw: Callable[[], list[Prose]]
    margin: int = 0
    head: int = 0
    focus: tuple[int, int] = (0, 0)  # across and down, in characters

    @property
    def middle(self) -> int:
        return self.head + (self.height - self.head - 1) // 2


_Layout = list[tuple[int, int, _Block]]


def _text(*line: Span) -> _Block:
    return _Block(width_of(line), 1, lambda: [line])


def _digits(digits: Digits) -> _Block:
    row, column = digits.grid.focus
    focus = digits.x_of(column), digits.head + row
    return _Block(digits.width, digits.height, digits.lines, digits.margin, digits.head, focus)


def _map(grid: Grid, side: int) -> _Block:
    if grid.shape == (1, 1):
        return _digits(whole(grid))
    rows, columns = (min(side, size * (2 if 2 * size <= side else 1)) for size in grid.shape)
    down, across = map(pixels_of, grid.focus, grid.shape, (rows, columns))
    focus = 1 + across[0], down[0] // 2
    return _Block(
        columns + 2,
        (rows + 1) // 2,
        lambda: bracketed(heat_lines(grid, rows, columns)),
        0,
        0,
        focus,
    )


def _size(layout: _Layout) -> tuple[int, int]:
    return max(x + b.width for x, _, b in layout), max(y + b.height for _, y, b in layout)


def _name(grid: Grid, parts: int) -> Prose:
    name, *notes = grid.title.split("  ")
    return caption("  ".join([clip(name, _LONGEST_NAME), *notes[: parts - 1]]), _AMPLE)


def _signed(term: Term, parts: int) -> _Block:
    """Its name between its signs, and then its notes."""
    name, notes = _name(term.grid, parts)
    before, after = Span(term.before, "formula"), Span(term.after, "formula")
    return _text(before, name, after, notes)


def _crossed(terms: Sequence[Term], blocks: Sequence[_Block], parts: int, airy: bool) -> _Layout:
    """The left factor beside the result, and the rest above it, each named on its right."""
    (left, *stack), corner = blocks, _signed(terms[0], min(2, parts))
    between = 3 if airy else 1
    edge = max(left.width + between + stack[-1].margin, *(block.margin for block in stack))
    edge = max(edge, corner.width + left.margin + 1 + max(block.margin for block in stack))
    right = edge + max(block.width - block.margin for block in stack) + 1
    layout, y = [], 0
    for term, block in zip(terms[1:], stack, strict=True):
        if block is stack[-1]:
            if airy:
                layout.append((edge - block.margin + block.focus[0], y - 1, _text(_DOWN)))
            y = max(y, left.head + 1 - block.head)
            top = y + block.head - left.head
            layout += [(0, top, left), (left.margin, top - 1, corner)]
            if airy:
                layout.append((left.width + 1, top + left.focus[1], _text(_ACROSS)))
        layout += [(edge - block.margin, y, block), (right, y + block.middle, _signed(term, parts))]
        y += block.height + airy
    return layout


def _in_line(
    terms: Sequence[Term], blocks: Sequence[_Block], width: int, parts: int, airy: bool
) -> _Layout:
    """Broken before a sign where it must be. With no `parts`, names stand beside and not above."""
    rows: list[_Layout] = [[]]
    x = 0
    for term, block in zip(terms, blocks, strict=True):
        name = _text(*_name(term.grid, parts or 1))
        before = Span(term.before, "formula"), *(() if parts else (_name(term.grid, 1)[0], _GAP))
        lead, tail = _text(*before), _text(Span(term.after, "formula"))
        pieces = [(0, 0, lead), (lead.width, -block.middle, block)]
        pieces.append((lead.width + block.width, 0, tail))
        if parts:
            pieces.append((lead.width + block.margin, -block.middle - 1, name))
        if x and x + _size(pieces)[0] > width:
            rows.append([])
            x = 0
        rows[-1] += [(x + across, down, piece) for across, down, piece in pieces]
        x += _size(pieces)[0] + 1
    layout: _Layout = []
    for row in rows:
        top = (_size(layout)[1] + airy if layout else 0) - min(y for _, y, _ in row)
        layout += [(x, y + top, block) for x, y, block in row]
    return layout


def _stacked(grids: Sequence[Grid]) -> list[Digits]:
    """A product's rows and columns are named once, and the columns above its result line up."""
    left, right, *rest = grids
    result = rest[-1]
    left = replace(left, cell=left.at, row_name=left.row_name or result.row_name)
    right = replace(right, cell=right.at, column_name=right.column_name or result.column_name)
    stack = [whole(right), *(whole(_unlabelled(grid)) for grid in rest)]
    alike = [x for x in stack if x.grid.shape[1] == result.shape[1]]
    columns = {k: widest(x.columns[k] for x in alike) for k in range(result.shape[1])}
    return [whole(left), *(replace(x, columns=columns) if x in alike else x for x in stack)]


def _unlabelled(grid: Grid) -> Grid:
    return replace(grid, cell=grid.at, row_name=None, column_name=None)


def _is_small(equation: Equation) -> bool:
    shapes = [term.grid.shape for term in equation.terms]
    return all(prod(shape) <= _MOST_CELLS and max(shape) <= _LONGEST_SIDE for shape in shapes)


@remembered(4)
def _measured(equation: Equation, labelled: bool, crossed: bool) -> list[_Block]:
    grids = [term.grid if labelled else _unlabelled(term.grid) for term in equation.terms]
    return list(map(_digits, _stacked(grids) if crossed else map(whole, grids)))


def _in_digits(equation: Equation, width: int) -> Iterator[_Layout]:
    """Those that are narrow enough, from the best."""
    terms = equation.terms
    has_labels = any(term.grid.row_name or term.grid.column_name for term in terms)
    for labelled in (True, False)[not has_labels :] if _is_small(equation) else ():
        ways: list[Callable[[], _Layout]] = []
        if equation.is_product:
            crossed = partial(_crossed, terms, _measured(equation, labelled, True))
            ways += [partial(crossed, *x) for x in _CROSSED]
        in_line = partial(_in_line, terms, _measured(equation, labelled, False))
        ways += [partial(in_line, width, *x) for x in _IN_LINE]
        yield from (layout for way in ways if _size(layout := way())[0] <= width)


def _in_maps(equation: Equation, width: int) -> Iterator[_Layout]:
    terms = equation.terms
    for side in _MAP_SIDES:
        blocks = [_map(term.grid, side) for term in terms]
        ways = [_crossed(terms, blocks, parts, True) for parts in (2, 1) if equation.is_product]
        ways.append(_in_line(terms, blocks, width, 2, True))
        yield from (layout for layout in ways if _size(layout)[0] <= width)


def _heading(equation: Equation, width: int) -> list[Prose]:
    lines = wrap((Span(equation.title, "formula"),), width)
    return [*lines, ()] if len(lines) <= 2 else []


def equation_heights(equation: Equation, width: int) -> tuple[int, int]:
    heading, strips = len(_heading(equation, width)), strips_height(equation, width)
    if tall := [_size(layout)[1] for layout in _in_digits(equation, width)]:
        return min(tall) if min(tall) <= _LOW else min(strips, *tall), heading + tall[0]
    maps = next(_in_maps(equation, width), None)
    return strips, heading + strips + (_size(maps)[1] + 1 if maps else 0)


def equation_widths(equation: Equation) -> tuple[int, int]:
    best = next(_in_digits(equation, _AMPLE), None)
    if not best:
        maps = next(_in_maps(equation, _AMPLE), None)
        return _NARROW, max(_WIDEST_STRIP, _size(maps)[0] if maps else 0)
    most = max(_size(best)[0], min(_WIDEST_STRIP, cell_len(equation.title)))
    return min(most, _NARROW), most


def draw_equation(equation: Equation, width: int, height: int) -> list[Prose]:
    def first(layouts: Iterator[_Layout], room: int) -> list[Prose]:
        layout = next((x for x in layouts if _size(x)[1] <= room), [])
        return placed((x, y, block.draw()) for x, y, block in layout)

    heading = _heading(equation, width)
    if not (lines := first(_in_digits(equation, width), height)):
        lines = draw_strips(equation, min(width, _WIDEST_STRIP), height)
        if maps := first(_in_maps(equation, width), height - len(lines) - len(heading[1:]) - 1):
            lines = [*maps, (), *lines]
    spare = height - len(lines)
    return [*(heading[:spare] if spare >= len(heading) - 1 else []), *lines]
