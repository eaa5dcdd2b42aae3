"""The network: a card for each unit, and each wire's weight on its last, level stretch.

A large one is a window on its live unit, whose neighbours have one line each.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product

from tracer.content.figures import Point, window
from tracer.content.network import Labelled, Outcome, Parameter, Picture, Reading, Unit
from tracer.render.svg.canvas import SMALL, Canvas, shortened, width_of

_MOST_NEIGHBOURS, _LONGEST_NAME = 8, 22
_TOP, _ROW, _WIRE_PITCH, _BETWEEN, _FAN, _PAD = 34, 19, 44, 14, 48, 9
_NARROWEST = 84


@dataclass
class _Placed:
    number: int
    units: dict[int, Unit]
    is_brief: bool
    sources: list[int]
    left: float = 0
    width: float = 0
    stub: float = 0
    top: float = 0

    @property
    def rows(self) -> int:
        unit = next(iter(self.units.values()))
        return 1 if self.is_brief else 1 + len(unit.rows) + bool(unit.bias)

    @property
    def card(self) -> float:
        return max(_ROW * self.rows + _PAD, _WIRE_PITCH * len(self.sources))

    @property
    def height(self) -> float:
        return len(self.units) * (self.card + _BETWEEN) - _BETWEEN

    def middle(self, unit: int) -> float:
        return self.top + (unit - min(self.units)) * (self.card + _BETWEEN) + self.card / 2

    def entry(self, unit: int, source: int) -> float:
        return self.middle(unit) + _WIRE_PITCH * (source - (self.sources[0] + self.sources[-1]) / 2)


def draw_network(picture: Picture) -> Canvas:
    placed = _place(picture)
    last, right = placed[-1], placed[-1].left + placed[-1].width
    outcome = picture.outcome if last.number == len(picture.columns) - 1 else None
    across, down = _outcome_size(outcome, last) if outcome else (0, 0)
    body = max(down, *(column.height for column in placed))
    for column in placed:
        column.top = _TOP + (body - column.height) / 2
    left = right + _FAN / 2 + _arriving_width(last)
    foot = 8 + _ROW * bool(picture.notes)
    canvas = Canvas(left + across + 2, _TOP + body + foot, _label(picture, placed))
    for before, after in pairwise(placed):
        _wires(canvas, picture, before, after)
    for column in placed:
        _column(canvas, picture, column)
    if outcome:
        _outcome(canvas, outcome, last, (left, _TOP + (body - down) / 2))
    for note in picture.notes:
        _row(canvas, (2, canvas.height - 10), _row_width([note]), note)
    return canvas


def _place(picture: Picture) -> list[_Placed]:
    placed: list[_Placed] = []
    x = 2.0
    for number, column in enumerate(picture.columns):
        is_live = number == picture.focus
        if not picture.is_small and abs(number - picture.focus) > 1:
            continue
        room = 1 if is_live and not picture.is_small else _MOST_NEIGHBOURS
        units = {k: column.unit(k) for k in window(column.size, column.focus, room)}
        is_brief = not number or not (picture.is_small or is_live)
        here = _Placed(number, units, is_brief, list(placed[-1].units) if placed else [])
        if placed and column.weight:
            weights = (column.weight(*pair) for pair in product(units, here.sources))
            here.stub = 14 + max(map(_parameter_width, weights))
            x += _FAN + _arriving_width(placed[-1]) + here.stub
        here.left, here.width = x, max(_card_width(picture, here, unit) for unit in units.values())
        here.width = max(here.width, _NARROWEST)
        placed.append(here)
        x += here.width
    return placed


def _arriving_width(column: _Placed) -> float:
    readings = (unit.arriving for unit in column.units.values() if unit.arriving)
    return max((width_of(x.final, SMALL) + 14 for x in readings), default=0)


def _parameter_width(parameter: Parameter) -> float:
    above = f"× {parameter.value.final}" + (f" → {parameter.new.final}" if parameter.new else "")
    return max(
        width_of(above), width_of("= " + parameter.beneath.final) if parameter.beneath else 0
    )


def _rows_of(picture: Picture, column: _Placed, unit: Unit) -> list[Labelled]:
    if column.is_brief:
        shown = unit.rows[unit.output if column.number < picture.focus else -1][1]
        return [(shortened(unit.name, _LONGEST_NAME), shown)]
    return list(unit.rows)


def _row_width(rows: list[Labelled]) -> float:
    return max(width_of(label, SMALL) + width_of(x.final) + 12 for label, x in rows)


def _card_width(picture: Picture, column: _Placed, unit: Unit) -> float:
    needs = [_row_width(_rows_of(picture, column, unit))]
    if not column.is_brief:
        needs.append(
            width_of(shortened(unit.name, _LONGEST_NAME)) + 34 * bool(picture.beneath_name)
        )
        if bias := unit.bias:
            parts = (x.final for x in (bias.value, bias.new, bias.beneath) if x)
            needs.append(width_of(picture.bias_name, SMALL) + width_of("   ".join(parts)) + 8)
    return 2 * _PAD + max(needs)


def _label(picture: Picture, placed: list[_Placed]) -> str:
    def said(column: _Placed, unit: Unit) -> str:
        rows = (f"{label} {x.text}" for label, x in _rows_of(picture, column, unit))
        return " ".join([*[unit.name] * (not column.is_brief), *rows])

    columns = (
        f"{picture.columns[x.number].title}: {', '.join(said(x, u) for u in x.units.values())}"
        for x in placed
    )
    return f"The network. {'. '.join(columns)}."


def _wires(canvas: Canvas, picture: Picture, before: _Placed, after: _Placed) -> None:
    weight_of = picture.columns[after.number].weight
    assert weight_of
    weights = {pair: weight_of(*pair) for pair in product(after.units, before.units)}
    strongest = max(abs(weight.number) for weight in weights.values()) or 1
    start, level = before.left + before.width, after.left - after.stub
    canvas.text((level + 3, 25), picture.legend, "soft", "start", SMALL)
    for (unit, source), weight in weights.items():
        out, y = before.middle(source), after.entry(unit, source)
        points = [(start, out), (level - _FAN, out), (level, y), (after.left, y)]
        if picture.lit(after.number, source, unit):
            canvas.line(points, "result", 3.5)
            (x, level_with), way = (points[0], 1) if picture.backward else (points[-1], -1)
            tail = x + 10 * way
            canvas.solid(
                [(x, level_with), (tail, level_with - 6), (tail, level_with + 6)], "result"
            )
        else:
            thickness = round(0.7 + 1.8 * min(1, abs(weight.number) / strongest), 1)
            canvas.line(points, weight.tone, thickness)
        _phrase(canvas, (level + 3, y - 9), [("× ", weight.value), ("→ ", weight.new)])
        _phrase(canvas, (level + 3, y + 10), [(picture.beneath_mark + " ", weight.beneath)])


def _phrase(canvas: Canvas, at: Point, parts: list[tuple[str, Reading | None]]) -> None:
    x, y = at
    for mark, reading in parts:
        if reading and reading.text:
            canvas.text((x, y), mark + reading.text, reading.tone, "start", SMALL + 0.5)
            x += width_of(mark + reading.text)


def _row(canvas: Canvas, at: Point, width: float, row: Labelled) -> None:
    (x, y), (label, reading) = at, row
    canvas.text(at, label, "soft", "start", SMALL)
    if reading.is_live:
        room = width_of(reading.text) + 4
        canvas.box((x + width - room + 1, y - 9), (room + 3, 18), reading.tone, 0.12, 1.2, 4)
    canvas.text((x + width, y), reading.text, reading.tone, "end")


def _column(canvas: Canvas, picture: Picture, placed: _Placed) -> None:
    column, left, width = picture.columns[placed.number], placed.left, placed.width
    first, last = min(placed.units) + 1, max(placed.units) + 1
    shown = f"{first:,}" + f"–{last:,}" * (last > first) + f" of {column.size:,}"
    canvas.text((left + width / 2, 9), column.title, "strong")
    canvas.text(
        (left + width / 2, 24), shown * (last - first + 1 < column.size), "soft", size=SMALL
    )
    for number, unit in placed.units.items():
        middle, x, inner = placed.middle(number), left + _PAD, width - 2 * _PAD
        rows = _rows_of(picture, placed, unit)
        is_live = any(reading.tone == "result" for _, reading in rows)
        look = ("result", 0.05, 2, 7) if is_live else ("soft", 0.05, 1, 7)
        canvas.box((left, middle - placed.card / 2), (width, placed.card), *look)
        y = middle - _ROW * (placed.rows - 1) / 2
        _phrase(canvas, (left + width + 4, middle + 11), [("◂ ", unit.arriving)])
        if not placed.is_brief:
            canvas.text((x, y), shortened(unit.name, _LONGEST_NAME), "strong", "start")
            canvas.text((x + inner, y), unit.note, "soft", "end", SMALL)
            y += _ROW
        for k, row in enumerate(rows):
            _row(canvas, (x, y + _ROW * k), inner, row)
        if (bias := unit.bias) and not placed.is_brief:
            y, name = y + _ROW * len(rows), picture.bias_name
            canvas.text((x, y), name, "soft", "start", SMALL)
            parts = [("", bias.value), ("→ ", bias.new), ("◂ ", bias.beneath)]
            _phrase(canvas, (x + width_of(name, SMALL) + 4, y), parts)


def _outcome_size(outcome: Outcome, last: _Placed) -> Point:
    texts = [*outcome.headings, *(x.final for k in last.units for x in outcome.row(k))]
    columns = len(outcome.headings) * (max(map(width_of, texts)) + 6)
    rows = 1 + len(last.units) + len(outcome.totals)
    return 2 * _PAD + max(columns, _row_width(list(outcome.totals))), _ROW * rows + _PAD


def _outcome(canvas: Canvas, outcome: Outcome, last: _Placed, corner: Point) -> None:
    (left, top), size = corner, _outcome_size(outcome, last)
    is_live = any(reading.tone == "result" for _, reading in outcome.totals)
    canvas.box(corner, size, "result" if is_live else "soft", 0.05, 1 + is_live, 7)
    x, y, inner = left + _PAD, top + (_PAD + _ROW) / 2, size[0] - 2 * _PAD
    each = inner / len(outcome.headings)
    for k, heading in enumerate(outcome.headings):
        canvas.text((x + each * (k + 1), y), heading, "strong", "end")
    for output in last.units:
        y, out = y + _ROW, last.middle(output)
        canvas.line([(last.left + last.width, out), (left - _FAN / 2, out), (left, y)], "soft")
        for k, reading in enumerate(outcome.row(output)):
            _row(canvas, (x + each * k, y), each, ("", reading))
    for k, total in enumerate(outcome.totals, 1):
        _row(canvas, (x, y + _ROW * k), inner, total)
