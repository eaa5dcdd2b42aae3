"""The lesson as plain text. It streams, however long the trace."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import wrap

from tracer.content.blocks import STATUS_WORDS, Paragraph, Rows, text_of
from tracer.content.figures import Figure
from tracer.course.document import Document
from tracer.export.options import USUAL, Options
from tracer.export.printout import (
    Heading,
    Item,
    Printout,
    Reasoned,
    Task,
    WorkedLine,
    worked_solution,
)
from tracer.notation.typeset import stacked
from tracer.render.terminal import draw_figure, rows_lines

WIDTH, FIGURE_HEIGHT = 88, 18


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    return write([worked_solution(document, options)])


def write(printouts: Iterable[Printout], options: Options = USUAL) -> Iterator[str]:
    for count, printout in enumerate(printouts):
        yield "\n\n" * bool(count) + _underlined(printout.title, "═")
        yield f"{printout.byline}\n" * bool(printout.byline)
        for section in printout.sections:
            yield ("\n" + _underlined(section.title, "─")) * bool(section.title)
            before: Item | None = None
            for item in section.items:
                follows_on = isinstance(item, WorkedLine) and isinstance(
                    before, WorkedLine | Heading
                )
                yield "\n" * (not follows_on) + "\n".join(item_lines(item)) + "\n"
                before = item
        if printout.credit:
            yield "\n" + "\n".join(_wrapped(printout.credit)) + "\n"


def _underlined(title: str, rule: str) -> str:
    return f"{title}\n{rule * min(len(title), WIDTH)}\n"


def _wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    return wrap(text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def item_lines(item: Item) -> list[str]:
    match item:
        case WorkedLine(line):
            return [f"  {line.label:9} {line.text:43} {line.name or ''} {line.note}".rstrip()]
        case Heading(text):
            return [text]
        case Paragraph(prose, "display"):
            return [f"    {line}".rstrip() for line in text_of(prose).splitlines()]
        case Paragraph(prose, "item"):
            return _wrapped(text_of(prose), "  • ", "    ")
        case Paragraph(prose):
            return _wrapped(text_of(prose))
        case Reasoned(maths, why):
            reason = _wrapped(f"{STATUS_WORDS[maths.status]} {why}".strip(), " " * 8, " " * 8)
            return [f"    {line}" for line in stacked(maths.formula, WIDTH - 4)] + reason
        case Task():
            exact = f" (exact {item.exact})" if item.exact else ""
            first, *rest = item.description.split("\n")
            asked = _wrapped(f"{first} [{item.marks}]", f"{item.number:>3}. ", " " * 5)
            asked += (line for text in rest for line in _wrapped(text, " " * 5, " " * 9))
            return [*asked, f"     {item.name} = {item.answer or '_' * 12}{exact}"]
        case Rows():
            return [f"  {text_of(line)}".rstrip() for line in rows_lines(item, WIDTH - 2)]
    return [f"  {line}".rstrip() for line in figure_lines(item)]


def figure_lines(figure: Figure) -> list[str]:
    lines = (text_of(line).rstrip() for line in draw_figure(figure, WIDTH - 12, FIGURE_HEIGHT))
    return "\n".join(lines).strip("\n").split("\n")
