"""What goes on the paper. All of it is plain text and formula trees: never markup, no widgets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, NewType

from tracer.core.numbers import pretty
from tracer.core.tree import Formula
from tracer.steps.wording import written_as
from tracer.steps.working import Step

# `first`, `second` and `result` tie a line's numbers to the same numbers in the figures.
ContentTone = Literal[
    "plain",
    "soft",
    "strong",
    "term",
    "first",
    "second",
    "result",
    "good",
    "bad",
    "changed",
    "gradient",
    "positive",
    "negative",
]
# Two pixels, one above the other, each a tone and its strength: "positive 3 negative 8". The text
# of such a span says as much as one character can, for wherever there is no colour.
Shade = NewType("Shade", str)
Tone = Literal[ContentTone, "past", "formula", "frame", "key"] | Shade  # those four are the app's
FULL_STRENGTH = 8
OPERAND_TONES: tuple[Tone, Tone] = ("first", "second")
LIVE_TONES = (*OPERAND_TONES, "result")
STATUS_WORDS = {
    "given": "",
    "assumed": "assumed",
    "verified": "✓",
    "false": "✗ false",
    "undecided": "not decided",
}


class Span(NamedTuple):
    text: str
    tone: Tone = "plain"


Prose = tuple[Span, ...]


def text_of(prose: Prose) -> str:
    return "".join(span.text for span in prose)


@dataclass(frozen=True)
class Paragraph:
    """`display` keeps its spacing and line breaks; `verdict` is set off as a conclusion."""

    prose: Prose
    style: Literal["body", "item", "display", "verdict"] = "body"


@dataclass(frozen=True)
class Line:
    """One operation. `name` is the quantity that it completes, if any."""

    step: Step
    label: str
    name: str | None = None
    note: str = ""

    @property
    def left(self) -> Prose:
        return tuple(
            Span(text, "plain" if operand is None else OPERAND_TONES[operand])
            for text, operand in written_as(self.step)
        )

    @property
    def relation(self) -> str:
        return "=" if self.step.is_exact else "≈"

    @property
    def result(self) -> str:
        return pretty(self.step.result)

    @property
    def text(self) -> str:
        return f"{text_of(self.left)} {self.relation} {self.result}"


@dataclass(frozen=True)
class Maths:
    """One line of algebra, and what sympy made of it."""

    formula: Formula
    status: Literal["given", "assumed", "verified", "false", "undecided"] = "given"


@dataclass(frozen=True)
class Rows:
    """A table. The first column names the row."""

    header: tuple[str, ...]
    rows: tuple[Prose, ...]


Block = Paragraph | Line | Maths | Rows


@dataclass(frozen=True)
class Beat:
    """What one key press adds to the paper, with why it is done.

    The `heading` is written above it whenever it differs from the beat before.
    """

    blocks: tuple[Block, ...]
    heading: str = ""
    why: str = ""
    formula: Formula | None = None
    phase: str = ""

    @property
    def line(self) -> Line | None:
        return self.blocks[0] if isinstance(self.blocks[0], Line) else None


def paragraph(text: str, tone: Tone = "plain") -> Paragraph:
    return Paragraph((Span(text, tone),))
