"""An equation at its smallest: of each matrix, the row, column or cell that the step reads."""

from __future__ import annotations

from dataclasses import replace

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Equation, Grid, Term
from tracer.core.tree import Axis
from tracer.render.terminal.digits import Digits, digits_in, whole
from tracer.render.terminal.lines import clip, fit, gap

_MOST_WRAPPED = 16  # a longer sum shows only the terms round the live one
_LONGEST_LABEL = 26


def strips_height(equation: Equation, width: int) -> int:
    return len(draw_strips(equation, width, 3 * len(equation.terms)))


def draw_strips(equation: Equation, width: int, height: int) -> list[Prose]:
    """The pairs of a product stand one above the other, on further lines if there is room."""
    terms = equation.terms
    summed = [term for term in terms if term.grid.along is not None]
    room = min(_LONGEST_LABEL, width // 2 - 2)
    labels = [_label(term, room) for term in terms]
    margin = max(sum(cell_len(span.text) for span in label) for label in labels) + 1
    spare = (height - len(terms)) // max(1, len(summed))
    parts = _parts(_paired(summed), width - margin - 1, 1 + spare) if summed else []
    lines: list[Prose] = []
    for term, label in zip(terms, labels, strict=True):
        grid = term.grid
        if grid.along is None:
            lines.append((*fit(label, margin), *_live_cell(grid)))
            continue
        lines.append((*fit(label, margin), *parts[0][summed.index(term)]))
        if term is summed[-1]:
            going_on = fit([gap(margin - 2), Span("⋯", "soft")], margin)
            lines += [(*going_on, *line) for part in parts[1:] for line in part]
    return lines


def _live_cell(grid: Grid) -> Prose:
    return whole(Grid("", (1, 1), lambda *_: grid.at(*grid.focus), is_matrix=True)).lines()[0]


def _label(term: Term, room: int) -> Prose:
    grid, (row, column) = term.grid, term.grid.focus
    places = [f" ({row + 1}, {column + 1})"]
    if grid.along is Axis.ACROSS:
        places = [f" row {row + 1}", f" r{row + 1}"]
    elif grid.along is Axis.DOWN:
        places = [f" column {column + 1}", f" col {column + 1}", f" c{column + 1}"]
    elif 1 in grid.shape:
        places = [f" no. {row + column + 1}" if grid.shape != (1, 1) else ""]
    before = clip(term.before, room // 2)
    name = clip(grid.title.split("  ")[0], max(2, room - cell_len(before + term.after)))
    room -= cell_len(before + name + term.after)
    place = next((text for text in places if len(text) <= room), "")
    signs = Span(before, "formula"), Span(term.after, "formula")
    return signs[0], Span(name, "strong"), signs[1], Span(place, "soft")


def _paired(terms: list[Term]) -> Grid:
    """A row for each, with a column laid on its side."""
    grids = [(term.grid, term.grid.along or Axis.DOWN) for term in terms]

    def cell(row: int, k: int) -> Span:
        grid, along = grids[row]
        if k >= grid.shape[along]:
            return Span("")
        return grid.at(grid.focus[0], k) if along is Axis.ACROSS else grid.at(k, grid.focus[1])

    length = max(grid.shape[along] for grid, along in grids)
    live = max(grid.focus[along] for grid, along in grids)
    return Grid("", (len(grids), length), cell, focus=(0, live), is_matrix=True)


def _parts(pairs: Grid, width: int, most: int) -> list[list[Prose]]:
    if pairs.shape[1] <= _MOST_WRAPPED:
        every = whole(pairs)
        parts: list[Digits] = []
        for k, size in every.columns.items():
            if not parts or parts[-1].width + size.width > width:
                parts.append(replace(every, columns={}))
            parts[-1].columns[k] = size
        if len(parts) <= most:
            return [_open_ended(part) for part in parts]
    near = digits_in(pairs, width + 2, pairs.shape[0] + 1)
    return [_open_ended(Digits(pairs, range(pairs.shape[0]), near.columns))]


def _open_ended(part: Digits) -> list[Prose]:
    """Without brackets, as its rows belong to different matrices."""
    more = Span("⋯" if part.grid.shape[1] - 1 not in part.columns else "", "soft")
    return [(*(line[1:-1] if part.has_brackets else line), more) for line in part.lines()]
