"""Measuring, fitting and wrapping a line of spans, in terminal cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from rich.cells import cell_len, chop_cells, set_cell_size

from tracer.content.blocks import Prose, Span

_WORDS = re.compile(r" +|[^ ]+")


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in line)


def gap(cells: int) -> Span:
    return Span(" " * cells)


def clip(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(line: Iterable[Span], width: int) -> Prose:
    """The line at exactly this width: padded, or cut short with an ellipsis."""
    fitted: list[Span] = []
    for span in line:
        if (cells := cell_len(span.text)) > width:
            return (*fitted, span._replace(text=clip(span.text, width)))
        fitted.append(span)
        width -= cells
    return (*fitted, gap(width))


def spread(left: Prose, right: Prose, width: int) -> Prose:
    """One part at each end of a line."""
    return fit((*fit(left, max(0, width - width_of(right))), *right), width)


def beside(columns: Sequence[Sequence[Prose]], between: int = 2) -> list[Prose]:
    widths = [max(map(width_of, column), default=0) + between for column in columns]
    widths[-1] -= between
    return [
        tuple(
            span
            for column, width in zip(columns, widths, strict=True)
            for span in fit(column[row] if row < len(column) else (), width)
        )
        for row in range(max(map(len, columns)))
    ]


def placed(pieces: Iterable[tuple[int, int, Sequence[Prose]]]) -> list[Prose]:
    """Blocks of lines, each with its corner at a column and a row. None may cover another."""
    lines: list[Prose] = []
    ends: list[int] = []
    for x, y, block in sorted(pieces, key=itemgetter(0)):
        more = y + len(block) - len(lines)
        lines += [()] * more
        ends += [0] * more
        for row, line in enumerate(block, y):
            if line:
                lines[row] += (gap(x - ends[row]), *line) if x > ends[row] else line
                ends[row] = max(x, ends[row]) + width_of(line)
    return lines


def split_lines(prose: Prose) -> list[Prose]:
    lines: list[Prose] = [()]
    for text, tone in prose:
        first, *rest = text.split("\n")
        lines[-1] += (Span(first, tone),)
        lines += [(Span(part, tone),) for part in rest]
    return lines


def wrap(prose: Prose, width: int) -> list[Prose]:
    """Break at spaces. A word may run across spans, as `{clerk}'s` does."""
    words: list[list[Span]] = [[]]
    for text, tone in prose:
        for piece in _WORDS.findall(text.replace("\n", " ")):
            for part in chop_cells(piece, max(2, width)) if len(piece) > width // 2 else [piece]:
                joins = words[-1] and " " not in part and " " not in words[-1][-1].text
                if not joins or width_of(words[-1]) + cell_len(part) > width:
                    words.append([])
                words[-1].append(Span(part, tone))
    lines: list[list[Span]] = [[]]
    room = width
    for word in filter(None, words):
        cells, is_space = width_of(word), word[0].text[0] == " "
        if cells <= room:
            lines[-1] += word
            room -= cells
        elif is_space:
            room = 0
        else:
            lines.append(word)
            room = width - cells
    return [tuple(line) for line in lines]
