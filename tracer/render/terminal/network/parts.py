"""What the drawings of a network are made of: numbers in line, wires, and cards."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import Tone
from tracer.content.network import Outcome, Parameter, Picture, Reading, Unit
from tracer.core.tree import Cell
from tracer.render.terminal.canvas import Canvas
from tracer.render.terminal.lines import clip
from tracer.render.terminal.wires import Position, Wire, inked

LONGEST_NAME = 16
_BEFORE_THE_POINT = re.compile(r"\D*\d*")
_WEAK = 0.25  # of the strongest weight in view


class Ruler(NamedTuple):
    """The room that a column of numbers needs, on each side of the point."""

    left: int
    right: int

    @staticmethod
    def of(texts: Iterable[str]) -> Ruler:
        sides = [(_point(text), len(text) - _point(text)) for text in texts]
        return Ruler(*map(max, zip(*sides, (0, 0), strict=True)))

    @property
    def width(self) -> int:
        return self.left + self.right

    def indent(self, text: str) -> int:
        return self.left - _point(text)


def _point(text: str) -> int:
    found = _BEFORE_THE_POINT.match(text)
    return found.end() if found else 0


def final_text(parameter: Parameter) -> str:
    return parameter.value.final + (f"→{parameter.new.final}" if parameter.new else "")


class Diagram(Canvas):
    """A canvas with wires, which knows where each cell's number stands."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.spots: dict[Cell, tuple[range, int]] = {}
        self.wires: list[Wire] = []

    def ink_wires(self) -> None:
        for stretch in inked(tuple(self.wires)):
            self.put(*stretch)

    def number(
        self, x: int, y: int, reading: Reading, new: Reading | None = None, mark: str = " "
    ) -> None:
        """It takes a cell on each side: for brackets while it is live, or else for its mark."""
        parts = [reading, Reading("→", "soft", ""), new] if new and new.text else [reading]
        live = next((part.tone for part in reversed(parts) if part.is_live), None)
        self.put(x - 1, y, "[" if live else mark, live or "soft")
        for part in parts:
            self.put(x, y, part.text, part.tone)
            if part.cell and part.text:
                self.spots.setdefault(part.cell, (range(x, x + len(part.text)), y))
            x += len(part.text)
        self.put(x, y, "]" if live else " ", live or "plain")

    def aligned(self, x: int, y: int, ruler: Ruler, reading: Reading, mark: str = " ") -> None:
        self.number(x + ruler.indent(reading.text), y, reading, mark=mark)

    def phrase(self, x: int, y: int, parts: Iterable[str | Reading]) -> None:
        for part in parts:
            if isinstance(part, str):
                self.put(x, y, part, "soft")
            else:
                self.number(x + 1, y, part)
            x += _room_for(part)

    def frame(self, x: int, y: int, width: int, height: int, tone: Tone) -> None:
        self.put(x, y, "╭" + "─" * (width - 2) + "╮", tone)
        for row in range(y + 1, y + height - 1):
            self.put(x, row, "│", tone)
            self.put(x + width - 1, row, "│", tone)
        self.put(x, y + height - 1, "╰" + "─" * (width - 2) + "╯", tone)


def _room_for(part: str | Reading) -> int:
    return cell_len(part) if isinstance(part, str) else len(part.final) + 2


def phrase_width(parts: Iterable[str | Reading]) -> int:
    return sum(map(_room_for, parts))


class WireLabels:
    """The weights on one bundle of wires. What goes beneath each may stand beside it instead."""

    def __init__(self, picture: Picture, weights: Sequence[Parameter]) -> None:
        self._mark = picture.beneath_mark
        above = [final_text(weight) for weight in weights]
        below = [weight.beneath.final for weight in weights if weight.beneath]
        self._above, self._below, self._both = map(Ruler.of, (above, below, above + below))
        self._strongest = max(abs(weight.number) for weight in weights)

    def is_weak(self, weight: Parameter) -> bool:
        return abs(weight.number) <= _WEAK * self._strongest

    def width(self, is_stacked: bool, is_airy: bool = True) -> int:
        numbers = (
            self._both.width
            if is_stacked
            else self._above.width + (self._below.width + 3) * bool(self._below.width)
        )
        return numbers + 2 + 2 * is_airy

    def draw(
        self,
        diagram: Diagram,
        at: Position,
        weight: Parameter,
        is_stacked: bool,
        is_airy: bool = True,
    ) -> None:
        (left, y), beneath = at, weight.beneath
        x = left + 1 + 2 * is_airy
        above, below = (self._both,) * 2 if is_stacked else (self._above, self._below)
        indent = above.indent(weight.value.text)
        if is_airy:
            diagram.put(left, y, " ×" + " " * indent, "soft")
        diagram.number(x + indent, y, weight.value, weight.new, " " if is_airy else "×")
        if not (beneath and beneath.text):
            return
        if is_stacked:
            y += 1
        else:
            end = x + indent + len(weight.value.text) + 1
            end += len(weight.new.text) + 1 if weight.new and weight.new.text else 0
            x += above.width + 3
            diagram.put(end, y, " " * (x + below.indent(beneath.text) - end))
        is_apart = is_airy or not is_stacked
        diagram.put(x - 2, y, self._mark * is_apart, "soft")
        diagram.aligned(x, y, below, beneath, " " if is_apart else self._mark)


def arriving_width(units: Sequence[Unit]) -> int:
    return max((len(x.arriving.final) + 1 for x in units if x.arriving), default=0)


class Cards:
    """The units of one layer, all of one size. A bias stands in the bottom edge."""

    def __init__(self, picture: Picture, units: Sequence[Unit]) -> None:
        self._bias_name, self.rows = picture.bias_name, len(units[0].rows)
        self._labels = max(len(label) for label, _ in units[0].rows)
        self._ruler = Ruler.of(reading.final for unit in units for _, reading in unit.rows)
        self._bias = max((len(final_text(x.bias)) + 2 for x in units if x.bias), default=0)
        slopes = [x.bias.beneath.final for x in units if x.bias and x.bias.beneath]
        self._slope = max(map(len, slopes), default=-2) + 2
        name = min(LONGEST_NAME, max(cell_len(unit.name) for unit in units))
        self.width = max(self._labels + self._ruler.width + 5, name + 4, self._bias + 2)
        if not (units[0].bias and units[0].bias.new):  # which takes its slope's place, if need be
            self.width = max(self.width, self._bias + self._slope + 2)
        self.named = max(self.width, len(self._bias_name) + self._bias + self._slope + 3)
        self.roomy = max(self.named + 2, name + 11)
        self.arriving = arriving_width(units)
        self.with_arriving = max(self.width, name + 5 + self.arriving)

    def draw(
        self,
        diagram: Diagram,
        at: Position,
        size: Position,
        unit: Unit,
        holds_arriving: bool = False,
    ) -> None:
        (x, y), (width, height) = at, size
        is_live = any(reading.tone == "result" for _, reading in unit.rows)
        diagram.frame(x, y, width, height, "result" if is_live else "soft")
        note = f" {unit.note} " * bool(unit.note)
        name = f" {clip(unit.name, min(LONGEST_NAME, width - 4))} "
        diagram.put(x + 1, y, name, "strong")
        if holds_arriving and unit.arriving and unit.arriving.text:
            diagram.number(x + width - 2 - len(unit.arriving.text), y, unit.arriving, mark="◂")
        elif cell_len(name) + len(note) <= width - 2:
            diagram.put(x + width - 1 - len(note), y, note, "term")
        inner = self._labels + 1 + self._ruler.width
        left = x + 2 + (width - 4 - inner) // 3
        for row, (label, reading) in enumerate(unit.rows, y + self.first_row(height)):
            diagram.put(left, row, label, "soft")
            diagram.aligned(2 * x + width - left - self._ruler.width, row, self._ruler, reading)
        if unit.bias:
            self._draw_bias(diagram, x + 1, y + height - 1, width - 2, unit.bias)

    def first_row(self, height: int) -> int:
        return (height - self.rows) // 2

    def _draw_bias(self, diagram: Diagram, x: int, y: int, room: int, bias: Parameter) -> None:
        slope = bias.beneath if bias.beneath and bias.beneath.text else None
        new = bias.new if bias.new and bias.new.text else None
        used = len(bias.value.text) + 2 + (len(new.text) + 1 if new else 0)
        if slope and used + len(slope.text) + 2 > room:
            slope, new = (slope, None) if slope.is_live else (None, new)
        if slope:
            diagram.number(x + room - len(slope.text) - 1, y, slope, mark="◂")
        is_named = len(self._bias_name) + 1 + self._bias + self._slope <= room
        name = f" {self._bias_name}" * is_named
        diagram.put(x, y, name, "soft")
        mark = " " if name or bias.number < 0 else "+"
        diagram.number(x + len(name) + 1, y, bias.value, new, mark)


class OutcomeCard:
    def __init__(self, outcome: Outcome, outputs: range) -> None:
        self._outcome, self._outputs = outcome, outputs
        columns = zip(*map(outcome.row, outputs), strict=True)
        self._rulers = [Ruler.of(reading.final for reading in column) for column in columns]
        sizes = zip(self._rulers, outcome.headings, strict=True)
        self._widths = [max(ruler.width, len(heading)) + 2 for ruler, heading in sizes]
        self._totals = Ruler.of(reading.final for _, reading in outcome.totals)
        longest = max(len(label) for label, _ in outcome.totals)
        self.width = max(sum(self._widths) + 2, longest + self._totals.width + 5)
        self.is_live = any(reading.tone == "result" for _, reading in outcome.totals)
        self.height = len(outputs) + len(outcome.totals) + 2

    def draw(self, diagram: Diagram, x: int, y: int) -> None:
        outcome = self._outcome
        diagram.frame(x, y, self.width, self.height, "result" if self.is_live else "soft")
        spare, left = self.width - 2 - sum(self._widths), x + 2
        for k, (heading, ruler) in enumerate(zip(outcome.headings, self._rulers, strict=True)):
            left += spare if k == len(self._rulers) - 1 else 0
            diagram.put(left - 1, y, f" {heading} ", "strong")
            start = left + (self._widths[k] - 2 - ruler.width) // 2
            for row, output in enumerate(self._outputs, y + 1):
                diagram.aligned(start, row, ruler, outcome.row(output)[k])
            left += self._widths[k]
        for row, (label, reading) in enumerate(outcome.totals, y + 1 + len(self._outputs)):
            diagram.put(x + 2, row, label, "term")
            diagram.aligned(x + self.width - 2 - self._totals.width, row, self._totals, reading)


def outcome_phrase(outcome: Outcome, outputs: range) -> list[str | Reading]:
    """The outcome in one line, where there is no room for its card."""
    parts: list[str | Reading] = []
    for k, heading in enumerate(outcome.headings):
        parts += heading, *(outcome.row(output)[k] for output in outputs), "  "
    return parts + [part for total in outcome.totals for part in (*total, "  ")][:-1]
