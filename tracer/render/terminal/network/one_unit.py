"""A window on the live unit of a network too large to draw whole, with its wires in and out."""

from __future__ import annotations

from rich.cells import cell_len

from tracer.content.figures import window
from tracer.content.network import Picture
from tracer.render.terminal.lines import clip
from tracer.render.terminal.network.parts import (
    LONGEST_NAME,
    Cards,
    Diagram,
    OutcomeCard,
    Ruler,
    WireLabels,
    outcome_phrase,
    phrase_width,
)

LOWEST = 10
_MOST_WIRES, _EDGES = 24, 4  # the outline, the card's two edges and a line at the foot
_SHORTEST_NAME, _LONGEST_NAME, _LONGEST_SLACK = 7, 24, 8


def highest(picture: Picture) -> int:
    totals = len(picture.outcome.totals) if picture.outcome else 0
    return max(LOWEST, min(_MOST_WIRES, max(x.size for x in picture.columns) + totals) + _EDGES)


class _Side:
    """The units of the next column to the left or right, each with its wire to the live unit."""

    def __init__(self, picture: Picture, column: int, rows: int) -> None:
        self._picture, self.is_left = picture, column < picture.focus
        self._column, live = picture.columns[column], picture.columns[picture.focus].focus
        self.shown = window(self._column.size, self._column.focus, rows)
        into = max(column, picture.focus)
        weight = picture.columns[into].weight
        assert weight
        ends = [(k, live) if self.is_left else (live, k) for k in self.shown]
        self._weights = [weight(unit, source) for source, unit in ends]
        if not self.is_left:  # what is beneath those wires is another unit's business
            self._weights = [x._replace(beneath=None, new=None) for x in self._weights]
        self._lit = [picture.lit(into, *pair) for pair in ends]
        self._labels = WireLabels(picture, self._weights)
        self._units = list(map(self._column.unit, self.shown))
        self._numbers = [x.rows[x.output if self.is_left else -1][1] for x in self._units]
        self._ruler = Ruler.of(number.final for number in self._numbers)
        self.names = min(_LONGEST_NAME, max(cell_len(unit.name) for unit in self._units))
        self.slack = 0

    @property
    def is_live(self) -> bool:
        return any(self._lit)

    @property
    def width(self) -> int:
        return self.names + self._ruler.width + self._labels.width(False) + 7 + self.slack

    def draw(self, diagram: Diagram, x: int, top: int) -> None:
        ends = self.names + self._ruler.width + 2
        start, stop = (
            (x + ends, x + self.width - 1) if self.is_left else (x, x + self.width - ends - 2)
        )
        names = x if self.is_left else stop + 2
        rows = zip(self._units, self._numbers, self._weights, self._lit, strict=True)
        for y, (unit, number, weight, is_lit) in enumerate(rows, top):
            wire = "━" if is_lit else "┄" if self._labels.is_weak(weight) else "─"
            diagram.put(start, y, wire * (stop - start + 1), "result" if is_lit else weight.tone)
            if is_lit:
                head = (start, y, "◀") if self._picture.backward else (stop, y, "▶")
                diagram.put(*head, "result")
            self._labels.draw(diagram, (start + 2 + self.slack // 2, y), weight, False)
            diagram.put(names, y, clip(unit.name, self.names), "plain" if is_lit else "soft")
            diagram.aligned(names + self.names + 1, y, self._ruler, number)
            diagram.put(
                stop + 1 if self.is_left else start - 1, y, "┤" if self.is_left else "├", "soft"
            )
        legend = self._picture.legend if self.is_left else self._picture.weight_name
        diagram.put(start + 3 + self.slack // 2, top - 1, legend, "soft")
        before, after = self.shown.start, self._column.size - self.shown.stop
        diagram.put(names, top - 1, f"↑ {before:,} more" * bool(before), "soft")
        diagram.put(names, top + len(self.shown), f"↓ {after:,} more" * bool(after), "soft")


def draw_one_unit(picture: Picture, width: int, height: int) -> Diagram:
    height, column = min(height, highest(picture)), picture.columns[picture.focus]
    unit, rows = column.unit(column.focus), max(1, height - _EDGES)
    cards, is_last = Cards(picture, [unit]), picture.focus == len(picture.columns) - 1
    sides = [_Side(picture, picture.focus - 1, rows)]
    if picture.backward and not is_last:
        sides.append(_Side(picture, picture.focus + 1, rows))
    outcome = None
    if is_last and picture.outcome:
        outputs = window(column.size, column.focus, rows - len(picture.outcome.totals))
        outcome = OutcomeCard(picture.outcome, outputs)
    sides, outcome = _fitted(sides, outcome, width - cards.width)
    spare = width - cards.width - sum(side.width for side in sides)
    spare -= outcome.width + 2 if outcome else 0
    card = cards.width + max(0, min(spare, cards.roomy - cards.width))
    for side in sides:
        side.slack = max(0, min(_LONGEST_SLACK, (spare - card + cards.width) // len(sides)))
    diagram = Diagram(width, height)
    tall = 2 + max([cards.rows, *(len(side.shown) for side in sides)])
    used = card + sum(side.width for side in sides) + (outcome.width + 2 if outcome else 0)
    x = max(0, width - used) // 2 + sum(side.width for side in sides if side.is_left)
    top = 1 + max(0, height - 2 - tall) // 2
    cards.draw(diagram, (x, top), (card, tall), unit)
    for side in sides:
        side.draw(
            diagram,
            x - side.width if side.is_left else x + card,
            top + (tall - len(side.shown)) // 2,
        )
    _draw_fellows(diagram, picture, range(x, x + card), range(top, top + tall))
    if outcome:
        left, y = x + card + 2, max(1, top + (tall - outcome.height) // 2)
        outcome.draw(diagram, left, y)
        diagram.put(left, y + 1, "↑" * bool(outputs.start), "term")
        diagram.put(left, y + len(outputs), "↓" * (outputs.stop < column.size), "term")
    _draw_outline(diagram, picture)
    footing = [part for note in picture.notes for part in (*note, "  ")]
    if unit.arriving and unit.arriving.text:
        footing += "comes back", unit.arriving, "  "
    if picture.outcome and not outcome:
        whole = outcome_phrase(picture.outcome, range(column.focus, column.focus + is_last))
        footing += whole if is_last else picture.outcome.totals[-1]
    diagram.phrase(max(0, width - phrase_width(footing)) // 2, height - 1, footing)
    return diagram


def _fitted(
    sides: list[_Side], outcome: OutcomeCard | None, room: int
) -> tuple[list[_Side], OutcomeCard | None]:
    """Names are cut short first, and then whatever the step does not read is left out."""

    def excess() -> int:
        return sum(side.width for side in sides) + (outcome.width + 2 if outcome else 0) - room

    names = [side.names for side in sides]
    if excess() > sum(max(0, length - _SHORTEST_NAME) for length in names):
        if outcome and not sides[0].is_live and outcome.is_live:
            sides = []
        else:
            sides, outcome = [next((side for side in sides if side.is_live), sides[0])], None
    for side in sides:
        side.names = max(min(side.names, _SHORTEST_NAME), side.names - max(0, excess()))
    return sides, outcome


def _draw_fellows(diagram: Diagram, picture: Picture, across: range, down: range) -> None:
    """The other units of the layer take a line each, above and below the card."""
    column = picture.columns[picture.focus]
    above = zip(range(down.start - 1, 0, -1), range(column.focus - 1, -1, -1), strict=False)
    below = zip(
        range(down.stop, diagram.height - 1), range(column.focus + 1, column.size), strict=False
    )
    fellows = {y: column.unit(k) for y, k in (*above, *below)}
    ruler = Ruler.of(unit.rows[-1][1].final for unit in fellows.values())
    for y, unit in fellows.items():
        label = f"{clip(unit.name, LONGEST_NAME)} {unit.rows[-1][0]}"
        diagram.put(across.stop - 3 - ruler.width - cell_len(label), y, label, "soft")
        diagram.aligned(across.stop - 2 - ruler.width, y, ruler, unit.rows[-1][1])


def _draw_outline(diagram: Diagram, picture: Picture) -> None:
    """Every layer in one line, with the place of the live one."""
    names = {n: f"{x.title} ({x.size:,})" for n, x in enumerate(picture.columns)}
    live = picture.columns[picture.focus]
    names[picture.focus] = f"[{live.title}: {live.focus + 1:,} of {live.size:,}]"
    for far in sorted(names, key=lambda n: -abs(n - picture.focus))[:-1]:
        if cell_len(" → ".join(names.values())) > diagram.width:
            del names[far]
    x = max(0, diagram.width - cell_len(" → ".join(names.values()))) // 2
    for k, (number, name) in enumerate(names.items()):
        diagram.put(x, 0, " → " * bool(k), "soft")
        diagram.put(x + 3 * bool(k), 0, name, "strong" if number == picture.focus else "past")
        x += 3 * bool(k) + cell_len(name)
