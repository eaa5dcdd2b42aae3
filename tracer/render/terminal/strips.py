"""An equation at its smallest: of each matrix, the row, column or cell that the step reads."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Equation, Grid, Term
from tracer.core.tree import Axis
from tracer.render.terminal.digits import Digits, digits_in, whole
from tracer.render.terminal.lines import clip, fit, gap

_MOST_WRAPPED = 16  # a longer sum shows only the terms round the live one
_LONGEST_LABEL = 26


def draw_strips(equation: Equation, width: int, height: int) -> list[Prose]:
    """The pairs of a product stand one above the other, on further lines if there is room."""
    terms = equation.terms
    summed = [term for term in terms if term.grid.summed]
    room = min(_LONGEST_LABEL, width // 2 - 2)
    labels = [_label(term, room) for term in terms]
    margin = max(sum(cell_len(span.text) for span in label) for label in labels) + 1
    spare = (height - len(terms)) // max(1, len(summed))
    parts = _parts(summed, width - margin - 1, 1 + spare) if summed else []
    lines: list[Prose] = []
    numbers = count()
    for term, label in zip(terms, labels, strict=True):
        grid = term.grid
        if not grid.summed:
            lines.append((*fit(label, margin), *_live_cell(grid)))
            continue
        lines.append((*fit(label, margin), *parts[0][next(numbers)]))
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
    elif grid.read:
        places = []
    elif 1 in grid.shape:
        places = [f" no. {row + column + 1}" if grid.shape != (1, 1) else ""]
    before = clip(term.before, room // 2)
    name = clip(grid.title.split("  ")[0], max(2, room - cell_len(before + term.after)))
    room -= cell_len(before + name + term.after)
    place = next((text for text in places if len(text) <= room), "")
    signs = Span(before, "formula"), Span(term.after, "formula")
    return signs[0], Span(name, "strong"), signs[1], Span(place, "soft")


def _paired(terms: list[Term], is_centred: bool = False) -> Grid:
    """A row for each. Sums that are at different terms can be shifted, to be centred alike."""
    grids = [term.grid for term in terms]
    lives = [x.summed.index(x.focus) if x.focus in x.summed else 0 for x in grids]
    shifts = [(max(lives) - live) * is_centred for live in lives]

    def cell(row: int, column: int) -> Span:
        grid, k = grids[row], column - shifts[row]
        return grid.at(*grid.summed[k]) if 0 <= k < len(grid.summed) else Span("")

    length = max(len(grid.summed) + shift for grid, shift in zip(grids, shifts, strict=True))
    return Grid("", (len(grids), length), cell, focus=(0, max(lives)), is_matrix=True)


def _parts(terms: list[Term], width: int, most: int) -> list[list[Prose]]:
    pairs = _paired(terms)
    if pairs.shape[1] <= _MOST_WRAPPED:
        every = whole(pairs)
        parts: list[Digits] = []
        for k, size in every.columns.items():
            if not parts or parts[-1].width + size.width > width:
                parts.append(replace(every, columns={}))
            parts[-1].columns[k] = size
        if len(parts) <= most:
            return [_open_ended(part) for part in parts]
    pairs = _paired(terms, is_centred=True)
    near = digits_in(pairs, width + 2, pairs.shape[0] + 1)
    return [_open_ended(Digits(pairs, range(pairs.shape[0]), near.columns))]


def _open_ended(part: Digits) -> list[Prose]:
    """Without brackets, as its rows belong to different matrices."""
    more = Span("⋯" if part.grid.shape[1] - 1 not in part.columns else "", "soft")
    return [(*(line[1:-1] if part.has_brackets else line), more) for line in part.lines()]
