"""What is written on the paper, at a given width."""

from __future__ import annotations

from rich.cells import cell_len

from tracer.content.blocks import Block, Line, Maths, Paragraph, Prose, Rows, Span
from tracer.notation.typeset import stacked
from tracer.render.terminal.lines import fit, gap, split_lines, width_of, wrap

_LABEL = 7
_WIDEST_SUM, _WIDEST_RESULT, _ROOMY = 22, 12, 56
_STATUS = {
    "given": Span(""),
    "assumed": Span("assumed", "term"),
    "verified": Span("✓", "good"),
    "false": Span("✗ false", "bad"),
    "undecided": Span("? unproved", "soft"),
}


def block_lines(block: Block, width: int) -> list[Prose]:
    match block:
        case Line():
            return line_lines(block, width)
        case Paragraph(prose, "display"):
            return [
                (gap(2), *part) for line in split_lines(prose) for part in wrap(line, width - 2)
            ]
        case Paragraph(prose, "item"):
            return _hung(wrap(prose, width - 2), Span("• ", "soft"), gap(2))
        case Paragraph(prose, "verdict"):
            return _hung(wrap(prose, width - 2), Span("┃ ", "result"), Span("┃ ", "result"))
        case Paragraph(prose):
            return wrap(prose, width)
        case Maths():
            return _maths_lines(block, width)
        case Rows():
            return rows_lines(block, width)


def _hung(lines: list[Prose], first: Span, rest: Span) -> list[Prose]:
    return [(rest if k else first, *line) for k, line in enumerate(lines)]


def line_lines(
    line: Line, width: int, result: Span | None = None, aside: Prose = ()
) -> list[Prose]:
    """`label  sum = result  name  aside`, leaving out what it must. The numbers never go."""
    right = Span(f" {line.relation} ", "soft"), result or Span(line.result, "result")
    label, left = _padded((Span(line.label + " ", "soft"),), _LABEL), line.left
    tidy = (*label, *_padded(left, min(_WIDEST_SUM, width - 24)))
    tags = tuple(Span(f"  {tag}", "soft") for tag in (line.note, line.name) if tag)
    ways = [
        (*tidy, *_padded(right, _WIDEST_RESULT), *tags),
        (*tidy, *right, *tags),
        (*tidy, *right, *tags[:1]),
        (*label, *left, *right, *tags[:1]),
        (*tidy, *right),
        (*label, *left, *right),
    ][width < _ROOMY :]
    aside = (gap(2), *aside) if aside else ()
    for way in ways:
        if width_of(way) + width_of(aside) <= width:
            return [(*way, *aside)]
    alone = next(([way] for way in (*ways, (*left, *right)) if width_of(way) <= width), None)
    below = [(gap(min(_LABEL, max(0, width - width_of(aside)))), *aside)] if aside else []
    return (alone or [*wrap(left, width), (gap(2), *right)]) + below


def _padded(prose: Prose, width: int) -> Prose:
    return fit(prose, max(width, width_of(prose)))


def _maths_lines(maths: Maths, width: int) -> list[Prose]:
    status = _STATUS[maths.status]
    texts = stacked(maths.formula, width - 2 - (len(status.text) + 2) * bool(status.text))
    widest = max(map(len, texts))
    lines: list[Prose] = [(gap(2), Span(text.ljust(widest))) for text in texts]
    if status.text:
        lines[len(lines) // 2] += gap(2), status
    return lines


def rows_lines(table: Rows, width: int) -> list[Prose]:
    """Columns side by side or, where they cannot be, each row as a short list."""
    rows = [tuple(Span(name, "soft") for name in table.header), *table.rows]
    rows = [row for row in rows if any(span.text for span in row)]
    count = max(map(len, rows), default=0)
    sizes = [max(cell_len(row[k].text) for row in rows if k < len(row)) for k in range(count)]
    between = min(3, (width - sum(sizes)) // max(1, count - 1))
    if between < 1:
        return [line for row in table.rows for line in _listed(table.header, row, width)]

    def placed(k: int, span: Span) -> Prose:
        padding = sizes[k] - cell_len(span.text)
        return (gap(between + padding), span) if k else (span, gap(padding))

    return [tuple(s for k, span in enumerate(row) for s in placed(k, span)) for row in rows]


def _listed(header: tuple[str, ...], row: Prose, width: int) -> list[Prose]:
    named = zip((*header[1:], *[""] * len(row)), row[1:], strict=False)
    rest = [span for name, cell in named for span in (Span(f"  {name} ", "soft"), cell)]
    return _hung(wrap((*row[:1], *rest), width - 2), gap(0), gap(2))
