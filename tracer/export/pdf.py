"""PDF, set by typst. A lesson reaches it only as JSON, and it has no folder to read from."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.resources import files
from io import BytesIO
from itertools import groupby, zip_longest
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from tracer.content.blocks import STATUS_WORDS, Paragraph, Rows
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
from tracer.export.worksheet import answer_notes
from tracer.notation.layout import Atom, Box, Fenced, Fraction, Root, Row, Script, lay_out
from tracer.notation.typeset import inline
from tracer.refusal import Refusal
from tracer.render.svg import draw
from tracer.render.svg.canvas import COLOURS, width_of

MOST_STEPS = 1_000
_POINTS_IN_PIXEL, _CELL_MARGINS = 0.74, 14
_HEADER_SIZE, _CELL_SIZE = 6.5, 7.4  # the serif is narrower than `width_of` supposes
_SURE_TO_FIT = 30  # characters of a formula; measuring one is slow in a class set
_BATCH_WEIGHT = 45_000  # characters of JSON. typst needs memory in step with them
_STEPS_IN_LINE, _FEWEST_LINES, _MOST_LINES = 2, 3, 8  # of room for working
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def render(document: Document, options: Options = USUAL) -> Iterator[bytes]:
    _library("typst")  # say that it is missing before any work is done
    notes = answer_notes(document, options)
    return write([worked_solution(document, options, MOST_STEPS, notes)], options)


def write(printouts: Iterable[Printout], options: Options = USUAL) -> Iterator[bytes]:
    """A class is set in batches, which are then joined."""
    first, *later = _batches(printouts)
    is_class = bool(later) or len(first) > 1
    if not later:
        yield _compiled(first, options, is_class)
        return
    whole = _library("pypdf").PdfWriter()
    for batch in (first, *later):
        part = _library("pypdf").PdfReader(
            BytesIO(_compiled(batch, options, is_class, len(whole.pages)))
        )
        for page in part.pages:
            whole.add_page(page)
    whole.add_metadata({"/Title": part.metadata.title or "", "/Creator": "Pencil Trace"})
    whole.write(joined := BytesIO())
    yield joined.getvalue()


def unprintable(texts: Iterable[str]) -> Iterator[str]:
    """The texts with a character that no font here has, and that would be printed as a box."""
    doubtful = [text for text in dict.fromkeys(texts) if not text.isascii()]
    if doubtful and not _prints(" ".join(doubtful)):
        yield from (text for text in doubtful if not _prints(text))


def _prints(text: str) -> bool:
    """typst is silent about a missing glyph, except in PDF/A, which forbids one."""
    probe = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.data"
    try:
        _typeset(probe, text, pdf_standards="a-2b", pdf_tags=False)
    except _library("typst").TypstError:
        return False
    return True


def _batches(printouts: Iterable[Printout]) -> Iterator[list[str]]:
    batch: list[str] = []
    for printout in printouts:
        if sum(map(len, batch)) > _BATCH_WEIGHT:
            yield batch
            batch = []
        batch.append(json.dumps(_printout(printout)))
    yield batch


def _compiled(batch: list[str], options: Options, is_class: bool, pages_before: int = 0) -> bytes:
    data = {
        "paper": _PAPERS[options.paper],
        "colours": COLOURS,
        "printouts": list(map(json.loads, batch)),
        "is_class": is_class,
        "pages_before": pages_before,
    }
    template = (files("tracer.export") / "assets" / "printout.typ").read_bytes()
    # Tags are for screen readers; a whole class's sheets are for the printer.
    return _typeset(template, json.dumps(data), pdf_tags=not is_class)


def _typeset(template: bytes, data: str, **settings: object) -> bytes:
    with TemporaryDirectory() as empty:
        content: bytes = _library("typst").compile(
            template, root=empty, font_paths=_fonts(), sys_inputs={"data": data}, **settings
        )
    return content


def _library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise Refusal(
            f"PDF needs {name}, of the optional extra `pdf`; install it with `pip install {name}`"
        ) from None


@cache
def _fonts() -> Any:
    return _library("typst").Fonts()


def _printout(printout: Printout) -> dict[str, object]:
    """Neighbouring items of a kind go together, to share a table or a row of figures."""
    sections = [
        {
            "title": section.title,
            "runs": [
                {"kind": kind, "items": [fields for _, fields in run]}
                for kind, run in groupby(map(_item, section.items), lambda item: item[0])
            ],
        }
        for section in printout.sections
    ]
    return vars(printout) | {"sections": sections}


def _item(item: Item) -> tuple[str, dict[str, object]]:
    match item:
        case Heading():
            return "heading", vars(item)
        case WorkedLine(line, formula):
            return "operation", {
                "label": line.label,
                "left": "".join(span.text for span in line.left),
                "relation": line.relation,
                "result": line.result,
                "completes": bool(line.name),
                "note": line.note,
                "formula": formula and _box(lay_out(formula)),
            }
        case Reasoned(maths, why):
            return "maths", {
                "formula": _box(lay_out(maths.formula)),
                "is_short": len(inline(maths.formula)) <= _SURE_TO_FIT,
                "why": why,
                "status": maths.status,
                "words": STATUS_WORDS[maths.status],
            }
        case Task(answer=""):
            lines = min(max(item.steps // _STEPS_IN_LINE, _FEWEST_LINES), _MOST_LINES)
            return "blank", vars(item) | {"symbol": _box(lay_out(item.symbol)), "lines": lines}
        case Task():
            return "answer", vars(item) | {"symbol": None}
        case Paragraph():
            return "paragraph", vars(item)
        case Rows():
            return "exhibit", vars(item) | {"widths": _column_widths(item)}
    canvas = draw(item)
    return "exhibit", {
        "svg": "".join(canvas.elements()),
        "widths": [canvas.width * _POINTS_IN_PIXEL],
        "alt": canvas.label,
    }


def _column_widths(table: Rows) -> list[float]:
    """In points. Reckoning them here halves the time that typst takes over a class set."""
    header = [width_of(t, _HEADER_SIZE if k else _CELL_SIZE) for k, t in enumerate(table.header)]
    rows = ([width_of(cell.text, _CELL_SIZE) for cell in row] for row in table.rows)
    return [_CELL_MARGINS + max(column) for column in zip_longest(header, *rows, fillvalue=0.0)]


def _box(box: Box | None) -> list[object] | None:
    match box:
        case Atom(text, kind):
            return [kind, text]
        case Row(items):
            return ["row", *map(_box, items)]
        case Fraction(top, bottom):
            return ["fraction", _box(top), _box(bottom)]
        case Script(base, below, above):
            return ["script", _box(base), _box(below), _box(above)]
        case Root(inner):
            return ["root", _box(inner)]
        case Fenced(inner, left, right):
            return ["fenced", _box(inner), left, right]
    return None
