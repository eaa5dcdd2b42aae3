"""A formula as whole matrices, laid out in the best way that the room allows.

In order: all the digits, with a product's row meeting its column; all the digits, in a line; heat
maps, over the rows and columns that the step reads; and those rows and columns alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Equation, Grid, Term
from tracer.content.heat import pixels_of
from tracer.render.terminal.digits import Digits, whole, widest
from tracer.render.terminal.grid import caption
from tracer.render.terminal.heat import bracketed, heat_lines
from tracer.render.terminal.lines import clip, placed, width_of, wrap
from tracer.render.terminal.strips import draw_strips
from tracer.runtime.owner import remembered

_MOST_CELLS, _MOST_FRAMED, _LONGEST_SIDE = 100, 63, 16  # of a matrix that is drawn in digits
_MAP_SIDES, _LARGEST_CELL = (30, 20, 14, 10, 6), 3  # the most pixels, either way
_LONGEST_NAME, _WIDEST_STRIP, _LOW, _AMPLE = 24, 72, 10, 160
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


def _map(grid: Grid, side: int, scale: int) -> _Block:
    if grid.shape == (1, 1):
        return _digits(whole(grid))
    rows, columns = (min(side, size * max(scale, 1 + (2 * size <= side))) for size in grid.shape)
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
    each: list[_Layout] = []
    for term, block in zip(terms, blocks, strict=True):
        name = _text(*_name(term.grid, parts or 1))
        before = Span(term.before, "formula"), *(() if parts else (_name(term.grid, 1)[0], _GAP))
        lead, tail = _text(*before), _text(Span(term.after, "formula"))
        pieces = [(0, 0, lead), (lead.width, -block.middle, block)]
        pieces.append((lead.width + block.width, 0, tail))
        if parts:
            pieces.append((lead.width + block.margin, -block.middle - 1, name))
        each.append(pieces)
    rows: list[_Layout] = [[]]
    x = 0
    for k, pieces in enumerate(each):
        # The two factors of a product stay on one line if they can.
        is_factor = k + 1 < len(terms) and terms[k + 1].before[:1] in ("·", "⊙")
        pair = _size(pieces)[0] + is_factor * (1 + _size(each[k + is_factor])[0])
        if x and x + (pair if pair <= width else _size(pieces)[0]) > width:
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


def _has_labels(equation: Equation) -> bool:
    return any(term.grid.row_name or term.grid.column_name for term in equation.terms)


def _is_small(equation: Equation) -> bool:
    shapes = [term.grid.shape for term in equation.terms]
    most = _MOST_FRAMED if _has_frames(equation) else _MOST_CELLS
    return all(prod(shape) <= most and max(shape) <= _LONGEST_SIDE for shape in shapes)


def _has_frames(equation: Equation) -> bool:
    return any(term.grid.frame for term in equation.terms)


@remembered(8)
def _in_digits(equation: Equation, width: int, labelled: bool) -> list[_Layout]:
    """Those that are narrow enough, from the best."""
    if not _is_small(equation) or (labelled and not _has_labels(equation)):
        return []
    terms, layouts = equation.terms, []
    grids = [term.grid if labelled else _unlabelled(term.grid) for term in terms]
    if equation.is_product:
        blocks = list(map(_digits, _stacked(grids)))
        layouts += [_crossed(terms, blocks, *way) for way in _CROSSED]
    measured = list(map(whole, grids))
    if _has_frames(equation):
        spaced = [_digits(replace(x, is_spaced=bool(x.frame))) for x in measured]
        layouts.append(_in_line(terms, spaced, width, 2, False))
    blocks = list(map(_digits, measured))
    layouts += [_in_line(terms, blocks, width, *way) for way in _IN_LINE]
    return [layout for layout in layouts if _size(layout)[0] <= width]


def _in_maps(equation: Equation, width: int) -> Iterator[_Layout]:
    """Of a window's terms, only the images: a kernel or a bias is there in digits beneath."""
    terms = equation.terms
    if _has_frames(equation):
        *images, result = (x for x in terms if x is terms[-1] or _is_image(x.grid))
        terms = *(Term("", x.grid) for x in images), Term("→ ", result.grid)
    longest = max(size for term in terms for size in term.grid.shape)
    for side in _MAP_SIDES:
        scale = max(1, min(_LARGEST_CELL, side // longest))
        blocks = [_map(term.grid, side, scale) for term in terms]
        ways = [_crossed(terms, blocks, parts, True) for parts in (2, 1) if equation.is_product]
        ways.append(_in_line(terms, blocks, width, 2, True))
        yield from (layout for layout in ways if _size(layout)[0] <= width)


def _is_image(grid: Grid) -> bool:
    return bool(grid.frame and len(grid.frame.cells) < prod(grid.shape))


def _heading(equation: Equation, width: int) -> list[Prose]:
    lines = wrap((Span(equation.title, "formula"),), width)
    return [*lines, ()] if len(lines) <= 2 else []


def equation_widths(equation: Equation) -> tuple[int, int]:
    """The same for all, so that the paper stays put from one formula to the next."""
    return 30, 120


def equation_heights(equation: Equation, width: int) -> tuple[int, int]:
    """A window or a row of labels is the picture, and is worth more room than bare digits."""
    heading, has_frames = len(_heading(equation, width)), _has_frames(equation)
    labelled, bare = ([_size(x)[1] for x in _in_digits(equation, width, y)] for y in (True, False))
    tall = labelled + bare
    wanted = tall[:1] * has_frames + sorted(labelled)[:1]
    enough = [x for x in wanted if x <= 2 * _LOW] or sorted(x for x in tall if x <= _LOW)
    if enough:
        return enough[0], heading + tall[0]
    read = len(_only_what_is_read(equation, width, 3 * len(equation.terms)))
    if tall:
        return min(read, *tall), heading + tall[0]
    maps = [1 + _size(layout)[1] for layout in _in_maps(equation, width)] or [0]
    worth = next((x for x in maps if has_frames and read + x < 2 * _LOW), 0)
    return read + worth, heading + read + maps[0]


def _first(layouts: Iterable[_Layout], height: int) -> list[Prose]:
    layout = next((x for x in layouts if _size(x)[1] <= height), [])
    return placed((x, y, block.draw()) for x, y, block in layout)


@remembered(4)
def _only_what_is_read(equation: Equation, width: int, height: int) -> list[Prose]:
    """Windows keep their shape if there is room. Anything else is laid out in strips."""
    grids = [term.grid for term in equation.terms if term.grid.summed]
    if grids and all(x.frame and list(x.read) == x.frame.cells for x in grids):
        terms = [term._replace(grid=_cropped(term.grid)) for term in equation.terms]
        blocks = [_digits(whole(term.grid)) for term in terms]
        ways = (_in_line(terms, blocks, width, parts, False) for parts in (1, 0))
        if lines := _first((x for x in ways if _size(x)[0] <= width), height):
            return lines
    return draw_strips(equation, min(width, _WIDEST_STRIP), height)


def _cropped(grid: Grid) -> Grid:
    (top, left), (bottom, right) = (grid.read or [grid.focus])[0], (grid.read or [grid.focus])[-1]
    shape = bottom - top + 1, right - left + 1
    return Grid(grid.title, shape, lambda r, c: grid.at(top + r, left + c), is_matrix=True)


def draw_equation(equation: Equation, width: int, height: int) -> list[Prose]:
    heading = _heading(equation, width)
    layouts = _in_digits(equation, width, True) + _in_digits(equation, width, False)
    if not (lines := _first(layouts, height)):
        lines = _only_what_is_read(equation, width, height)
        if maps := _first(_in_maps(equation, width), height - len(lines) - len(heading[1:]) - 1):
            lines = [*maps, (), *lines]
    spare = height - len(lines)
    return [*(heading[:spare] if spare >= len(heading) - 1 else []), *lines]
