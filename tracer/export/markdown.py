"""Markdown, with maths in the LaTeX that GitHub and Jupyter both render."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from tracer.content.blocks import STATUS_WORDS, Paragraph, Prose, Rows, text_of
from tracer.core.tree import Formula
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
from tracer.export.text import figure_lines
from tracer.export.worksheet import answer_notes
from tracer.notation.layout import GREEK, Atom, Box, Fenced, Fraction, Root, Row, Script, lay_out

MOST_STEPS = 2_000

_COMMANDS = {
    "−": "-",
    "·": r"\cdot ",
    "⊙": r"\odot ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "<": r"\lt ",
    ">": r"\gt ",
    "∂": r"\partial ",
    "Σ": r"\sum ",
    "…": r"\ldots ",
    "|": r"\vert ",
}
_GREEK_COMMANDS = {letter: rf"\{name} " for name, letter in GREEK.items()}
_SPECIAL = re.compile(r"[\\`*\[\]<>|~#&$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])")


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    notes = answer_notes(document, options)
    return write([worked_solution(document, options, MOST_STEPS, notes)])


def write(printouts: Iterable[Printout], options: Options = USUAL) -> Iterator[str]:
    for count, printout in enumerate(printouts):
        yield "\n" * bool(count) + f"# {escaped(printout.title)}\n"
        yield f"\n{_sentence(printout.byline)}\n" * bool(printout.byline)
        for section in printout.sections:
            yield f"\n## {escaped(section.title)}\n" * bool(section.title)
            before: Item | None = None
            for item in section.items:
                same_table = isinstance(item, WorkedLine | Task) and type(before) is type(item)
                yield ("" if same_table else _opening(item)) + _item(item) + "\n"
                before = item
        if printout.credit:
            yield f"\n---\n\n{_sentence(printout.credit)}\n"


def escaped(text: str) -> str:
    """Maths is looked for after Markdown has been read, so a dollar gets an element to itself."""
    safe = _SPECIAL.sub(r"\\\g<0>", " ".join(text.splitlines()))
    return safe.replace(r"\$", r"<span>\$</span>")


def _sentence(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\\2", escaped(text.strip()))


def _prose(prose: Prose) -> str:
    """Numbers stand out only where Markdown is sure to see the stars as emphasis."""
    texts = [escaped(span.text) for span in prose]
    for k, span in enumerate(prose):
        before, after = text_of(prose[:k])[-1:], text_of(prose[k + 1 :])[:1]
        if span.tone == "strong" and span.text.strip() == span.text != "" and before in " (":
            texts[k] = f"**{texts[k]}**" if after in " .,;:)" else texts[k]
    return _OPENS_A_BLOCK.sub(r"\1\\\2", "".join(texts).strip())


def _opening(item: Item) -> str:
    if isinstance(item, WorkedLine):
        return "\n| | Working | In symbols | |\n|---|---|---|---|\n"
    if isinstance(item, Task):
        return "\n| | Question | | Answer | Marks |\n|--:|---|---|---|---|\n"
    return "\n"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fenced(lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}text\n{text}\n{fence}"


def _item(item: Item) -> str:
    match item:
        case Heading(text):
            return f"### {escaped(text)}"
        case WorkedLine(line, formula):
            working = f"{escaped(text_of(line.left))} {line.relation} **{line.result}**"
            name = escaped(f"{line.name or ''} {line.note}".strip())
            return _row([escaped(line.label), working, _inline(formula), name])
        case Paragraph(prose, "display"):
            return _fenced(text_of(prose).splitlines())
        case Paragraph(prose, style):
            return {"item": "- ", "verdict": "> "}.get(style, "") + _prose(prose)
        case Reasoned(maths, why):
            reason = _sentence(f"{STATUS_WORDS[maths.status]} {why}")
            return f"$$\n{latex(lay_out(maths.formula))}\n$$" + f"\n\n{reason}" * bool(reason)
        case Task():
            answer = item.answer + f" (exact {item.exact})" * bool(item.exact) or r"\_" * 12
            said = "<br>".join(map(escaped, item.description.split("\n")))
            asked = str(item.number), said, _inline(item.symbol)
            return _row([*asked, answer, item.marks])
        case Rows(header, rows):
            rule = "|---|" + "--:|" * (len(header) - 1)
            body = (_row([escaped(cell.text) for cell in row]) for row in rows)
            return "\n".join([_row(list(map(escaped, header))), rule, *body])
    return _fenced(figure_lines(item))


def _inline(formula: Formula | None) -> str:
    return f"${latex(lay_out(formula)).strip()}$" if formula else ""


def latex(box: Box) -> str:
    """GitHub reads maths as Markdown first, so none of it may look like an escape or emphasis."""
    match box:
        case Atom(text, "word") if text[:1] in "#@":
            marks = re.sub(r"#(\d+)", r" no. \1", text).replace("@", " at ")
            return rf"\text{{{marks}}}"
        case Atom(text, "word"):
            return r"\text{" + re.sub(r"[^\w .,-]|_", " ", text) + "}"
        case Atom(text, "letter") if text in _GREEK_COMMANDS:
            return _GREEK_COMMANDS[text]
        case Atom(text):
            plain = "".join(_COMMANDS.get(character, character) for character in text)
            return re.sub(r"(?<=\d)e(-?\d+)", r"\\times 10^{\1}", plain)
        case Row(items):
            return "".join(map(latex, items))
        case Fraction(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Script(base, below, above):
            # With a space on each side, an underscore can neither open nor close emphasis.
            lower = f" _ {{{latex(below)}}}" if below else ""
            return f"{{{latex(base)}}}{lower}" + (f"^{{{latex(above)}}}" if above else "")
        case Root(inner):
            return rf"\sqrt{{{latex(inner)}}}"
        case Fenced(inner, left, right):
            left, right = _COMMANDS.get(left, left), _COMMANDS.get(right, right)
            return rf"\left{left}{latex(inner)}\right{right}"
