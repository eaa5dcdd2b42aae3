"""Page content as HTML, and formulas as MathML. Every piece of text is escaped here."""

from __future__ import annotations

from html import escape

from tracer.content.blocks import STATUS_WORDS, Block, Line, Maths, Paragraph, Prose, Rows, Span
from tracer.core.tree import Formula
from tracer.notation.layout import Atom, Box, Fenced, Fraction, Root, Row, Script, lay_out


def block_html(block: Block, aside: Prose = ()) -> str:
    """An `aside` goes at the end of a line of arithmetic."""
    match block:
        case Line():
            result = prose_html((Span(f"{block.relation} "), Span(block.result, "result")))
            notes = (Span(block.name or "", "formula"), Span(block.note, "soft"), *aside)
            remarks = " ".join(prose_html((note,)) for note in notes if note.text)
            cells = escape(block.label), prose_html(block.left), result, remarks
            return f'<p class="line">{" ".join(f"<span>{cell}</span>" for cell in cells)}</p>'
        case Maths(formula, status):
            words = "✓ verified" if status == "verified" else STATUS_WORDS[status]
            return f'<p class="maths">{mathml(formula)} <span class="{status}">{words}</span></p>'
        case Paragraph(prose, "display"):
            return f"<pre>{prose_html(prose)}</pre>"
        case Paragraph(prose, style):
            return f'<p class="{style}">{prose_html(prose)}</p>'
    return _table(block)


def prose_html(prose: Prose) -> str:
    return "".join(map(_span, prose))


def _span(span: Span) -> str:
    text = escape(span.text)
    if span.tone == "key":
        return f"<kbd>{text}</kbd>"
    return text if span.tone == "plain" else f'<span class="{span.tone}">{text}</span>'


def _table(table: Rows) -> str:
    header = "".join(
        f'<th scope="col">{escape(name)}</th>' if name else "<td></td>" for name in table.header
    )
    rows = "".join(
        f'<tr><th scope="row">{prose_html(row[:1])}</th>'
        + "".join(f"<td>{prose_html((cell,))}</td>" for cell in row[1:])
        + "</tr>"
        for row in table.rows
    )
    return f'<table class="table"><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>'


def mathml(formula: Formula) -> str:
    return f'<math displaystyle="true">{_box(lay_out(formula))}</math>'


def _box(box: Box) -> str:
    match box:
        case Atom(text, "sign"):
            return (
                f'<mo lspace="0" rspace="{0.2 if text in (", ", "Σ") else 0}em">{escape(text)}</mo>'
            )
        case Atom(text, kind):
            tag = {"letter": "mi", "word": "mtext", "number": "mn", "operator": "mo"}[kind]
            return f"<{tag}>{escape(text).replace(' ', '&nbsp;')}</{tag}>"
        case Row(items):
            return f"<mrow>{''.join(map(_box, items))}</mrow>"
        case Fraction(top, bottom):
            return f"<mfrac>{_box(top)}{_box(bottom)}</mfrac>"
        case Script(base, below, above):
            tag = "m" + "sub" * bool(below) + "sup" * bool(above) if below or above else "mrow"
            return f"<{tag}>{''.join(_box(part) for part in (base, below, above) if part)}</{tag}>"
        case Root(inner):
            return f"<msqrt>{_box(inner)}</msqrt>"
        case Fenced(inner, left, right):
            return _box(Row((Atom(left, "sign"), inner, Atom(right, "sign"))))
