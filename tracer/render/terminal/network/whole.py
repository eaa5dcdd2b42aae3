"""A small network whole: a card for each unit, and a wire of its own for each weight.

Each source has one upright, from which a branch runs to each unit, to a row of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from operator import le
from typing import Literal, NamedTuple

from rich.cells import cell_len

from tracer.content.network import Picture, Reading
from tracer.render.terminal.lines import clip
from tracer.render.terminal.network.parts import (
    LONGEST_NAME,
    Cards,
    Diagram,
    OutcomeCard,
    Ruler,
    WireLabels,
    arriving_width,
    outcome_phrase,
    phrase_width,
)
from tracer.render.terminal.wires import Position, Wire
from tracer.runtime.owner import remembered

# Rows from one wire to the next, and between cards.
_SPACINGS: tuple[Position, ...] = (
    (6, 4),
    (4, 4),
    (4, 2),
    (3, 2),
    (3, 1),
    (2, 2),
    (2, 1),
    (2, 0),
    (1, 0),
)
_LONGEST_SLACK = 16  # more cells for a wire, where there is room
_LOOKS = (False, False), (True, False), (True, True)
_MOST_PERMUTED = 4
Place = Literal["right", "beneath", "line"]


class Style(NamedTuple):
    """A terse one has no space after its marks, and its uprights may touch.

    A squeezed one also has the blame that comes back to a unit in the top edge of its card.
    """

    pitch: int
    between: int
    outcome: Place
    is_terse: bool
    is_squeezed: bool


@cache
def _styles(has_outcome: bool, has_one_output: bool) -> list[Style]:
    """From the best to the most cramped."""
    cards: list[Place] = ["right", "beneath"] if has_outcome and has_one_output else ["right"]
    lines: list[Place] = ["line"] if has_outcome else []
    return [
        Style(*spacing, place, *look)
        for spacings, places in product((_SPACINGS[:-1], _SPACINGS[-1:]), (cards, lines))
        for look, place, spacing in product(_LOOKS, places, spacings)
    ]


class Whole:
    def __init__(self, picture: Picture) -> None:
        self.picture, columns = picture, picture.columns
        self.sizes = [column.size for column in columns]
        self.units = [list(map(column.unit, range(column.size))) for column in columns]
        self.cards = {n: Cards(picture, self.units[n]) for n in range(1, len(columns))}
        self.weights = {
            n: {at: weight(*at) for at in product(range(self.sizes[n]), range(self.sizes[n - 1]))}
            for n, column in enumerate(columns)
            if (weight := column.weight)
        }
        self.labels = {n: WireLabels(picture, [*x.values()]) for n, x in self.weights.items()}
        self.inputs = Ruler.of(unit.rows[0][1].final for unit in self.units[0])
        self.names = min(LONGEST_NAME, max(cell_len(unit.name) for unit in self.units[0]))
        outputs, outcome = range(self.sizes[-1]), picture.outcome
        self.outcome = outcome and OutcomeCard(outcome, outputs)
        self.in_a_line = outcome_phrase(outcome, outputs) if outcome else []
        self._sizes: dict[Style, Position] = {}
        self.styles = _styles(bool(outcome), self.sizes[-1] == 1)

    def best(self, width: int, height: int) -> Style | None:
        fitting = (x for x in self.styles if all(map(le, self.size(x), (width, height))))
        return next(fitting, None)

    def card_height(self, column: int, style: Style) -> int:
        return 2 + max(self.cards[column].rows, style.pitch * (self.sizes[column - 1] - 1) + 1)

    def column_height(self, column: int, style: Style) -> int:
        height = self.sizes[column] * (self.card_height(column, style) + style.between)
        if style.outcome == "beneath" and self.outcome and column == len(self.sizes) - 1:
            height += self.outcome.height + bool(style.between)
        return height - style.between

    def body_height(self, style: Style) -> int:
        beside = self.outcome.height if self.outcome and style.outcome == "right" else 0
        return max(beside, *(self.column_height(column, style) for column in self.cards))

    def card_width(self, column: int, style: Style) -> int:
        cards = self.cards[column]
        if style.is_squeezed:
            return cards.with_arriving
        return cards.width if style.is_terse else cards.named

    def arriving(self, column: int, style: Style) -> int:
        if not column:
            return arriving_width(self.units[0])
        return 0 if style.is_squeezed else self.cards[column].arriving

    def inputs_width(self, style: Style) -> int:
        numbers = self.inputs.width + 2
        return max(self.names, numbers) if style.pitch > 1 else self.names + numbers

    def uprights_width(self, column: int, style: Style) -> int:
        """From the column before, to where the branches set off."""
        return self.arriving(column - 1, style) + self.sizes[column - 1] * (2 - style.is_terse) + 1

    def gap_width(self, column: int, style: Style) -> int:
        labels = self.labels[column].width(style.pitch > 1, not style.is_terse)
        return self.uprights_width(column, style) + labels + 1

    def tail_width(self, style: Style) -> int:
        if self.outcome and style.outcome == "right":
            return self.uprights_width(len(self.sizes), style) + 1 + self.outcome.width
        arriving = self.arriving(len(self.cards), style)
        return arriving + (2 if style.outcome == "beneath" else bool(arriving))

    def footing(self, style: Style) -> list[str | Reading]:
        parts = [part for note in self.picture.notes for part in (*note, "  ")]
        return parts + (self.in_a_line if style.outcome == "line" else [])

    def size(self, style: Style) -> Position:
        if style not in self._sizes:
            self._sizes[style] = self._measure(style)
        return self._sizes[style]

    def _measure(self, style: Style) -> Position:
        layers = (self.gap_width(n, style) + self.card_width(n, style) for n in self.cards)
        width = self.inputs_width(style) + sum(layers) + self.tail_width(style)
        footing = self.footing(style)
        edges = (1 + bool(footing)) * (1 + (style.between > 1))
        return max(width, phrase_width(footing)), self.body_height(style) + edges

    def roomy_width(self) -> int:
        extra = (cards.roomy - cards.named + _LONGEST_SLACK for cards in self.cards.values())
        return self.size(self.styles[0])[0] + sum(extra)


class Drawing:
    def __init__(self, whole: Whole, style: Style, width: int) -> None:
        self._whole, self._style, self._picture = whole, style, whole.picture
        least, height = whole.size(style)
        spare, self._widths, self._spread = width - least, {}, {}
        for column in whole.cards:  # crossings read better with their uprights apart
            sources = whole.sizes[column - 1]
            wanted = style.is_terse and whole.sizes[column] > 1 and sources <= spare
            self._spread[column], spare = sources * wanted, spare - sources * wanted
        for column, cards in whole.cards.items():
            narrowest = whole.card_width(column, style)
            extra = min(max(0, cards.roomy - narrowest), spare // (len(whole.cards) - column + 1))
            self._widths[column], spare = narrowest + extra, spare - extra
        self._slack = min(_LONGEST_SLACK, spare // len(whole.cards))
        self.diagram = Diagram(width - spare + self._slack * len(whole.cards), height)
        self._top, self._body = 1 + (style.between > 1), whole.body_height(style)
        self._lefts, x = {}, whole.inputs_width(style)
        for column in whole.cards:
            self._lefts[column] = (
                x + whole.gap_width(column, style) + self._spread[column] + self._slack
            )
            x = self._lefts[column] + self._widths[column]
        self._heads: list[tuple[Position, str]] = []
        self._exits: dict[int, list[int]] = {}
        self._draw()

    def _card_top(self, column: int, unit: int) -> int:
        whole, style = self._whole, self._style
        first = self._top + (self._body - whole.column_height(column, style)) // 2
        return first + unit * (whole.card_height(column, style) + style.between)

    def _entry(self, column: int, unit: int, source: int) -> int:
        whole, pitch = self._whole, self._style.pitch
        unused = whole.card_height(column, self._style) - pitch * (whole.sizes[column - 1] - 1) - 1
        return self._card_top(column, unit) + unused // 2 + pitch * source

    def _right_of(self, column: int) -> int:
        if not column:
            return self._whole.inputs_width(self._style) - 1
        return self._lefts[column] + self._widths[column] - 1

    def _ways_out(self, column: int, unit: int) -> tuple[int, ...]:
        """The rows by which a wire may leave, the best first."""
        whole = self._whole
        if not column:  # an input is level with one of its own branches
            nearest = round(unit * (whole.sizes[1] - 1) / max(1, whole.sizes[0] - 1))
            return (self._entry(1, nearest, unit),)
        top, height = self._card_top(column, unit), whole.card_height(column, self._style)
        best = top + whole.cards[column].first_row(height) + whole.units[column][unit].output
        return tuple(sorted(range(top + 1, top + height - 1), key=lambda row: abs(row - best)))

    def _draw(self) -> None:
        whole, diagram, style = self._whole, self.diagram, self._style
        for column in whole.cards:
            units, sources = range(whole.sizes[column]), range(whole.sizes[column - 1])
            entries = [[self._entry(column, unit, k) for unit in units] for k in sources]
            self._wire_up(column, entries, self._lefts[column])
        outcome_at = self._wire_outcome()
        diagram.ink_wires()
        for column in whole.cards:
            self._draw_layer(column)
        self._draw_inputs()
        if whole.outcome and outcome_at:
            whole.outcome.draw(diagram, *outcome_at)
        for column, rows in self._exits.items():
            for unit, y in zip(whole.units[column], rows, strict=True):
                if unit.arriving and unit.arriving.text and whole.arriving(column, style):
                    diagram.number(self._right_of(column) + 2, y + 1, unit.arriving, mark="◂")
        for at, head in self._heads:
            diagram.put(*at, head, "result" if head in "◀▶" else "soft")
        footing = whole.footing(style)
        diagram.phrase((diagram.width - phrase_width(footing)) // 2, diagram.height - 1, footing)

    def _wire_up(self, column: int, entries: list[list[int]], right: int) -> None:
        whole, style, left = self._whole, self._style, self._right_of(column - 1)
        ways_out = tuple(self._ways_out(column - 1, k) for k in range(len(entries)))
        order, rows = _routes(ways_out, tuple(map(tuple, entries)))
        self._exits[column - 1] = list(rows)
        slack = self._slack // 4 if column in whole.cards else 0
        first = left + whole.arriving(column - 1, style) + 2 + slack
        for source, y in enumerate(rows):
            upright = first + order.index(source) * (
                1 if style.is_terse and not self._spread.get(column) else 2
            )
            self._heads += [((left, y), "├")] if column > 1 else []
            for unit, row in enumerate(entries[source]):
                corners = (left, y), (upright, y), (upright, row), (right, row)
                self._add_wire((column, source, unit), corners)

    def _add_wire(self, wire: tuple[int, int, int], corners: Sequence[Position]) -> None:
        (column, source, unit), is_lit = wire, self._picture.lit(*wire)
        drawn = Wire(tuple(corners), is_lit)
        if column in self._whole.weights:
            weight = self._whole.weights[column][unit, source]
            is_weak = self._whole.labels[column].is_weak(weight)
            drawn = drawn._replace(tone=weight.tone, is_dotted=is_weak)
        self.diagram.wires.append(drawn)
        (left, y), (x, row) = corners[0], corners[-1]
        is_from_left = corners[-2][0] < x
        self._heads.append(((x, row), "┤" if is_from_left else "├"))
        if is_lit and self._picture.backward:
            self._heads.append(((left + 1, y), "◀"))
        elif is_lit:
            self._heads.append(((x, row), "▶" if is_from_left else "◀"))

    def _wire_outcome(self) -> Position | None:
        whole, style, last = self._whole, self._style, len(self._whole.cards)
        outputs, left = range(whole.sizes[-1]), self._right_of(last)
        self._exits[last] = [self._ways_out(last, k)[0] for k in outputs]
        if not whole.outcome or style.outcome == "line":
            return None
        if style.outcome == "right":
            x = left + whole.tail_width(style) - whole.outcome.width + 1
            middle = (self._exits[last][0] + self._exits[last][-1] - len(outputs)) // 2
            y = max(self._top, min(middle, self._top + self._body - whole.outcome.height))
            self._wire_up(last + 1, [[y + 1 + k] for k in outputs], x)
            return x, y
        y = self._card_top(last, 0) + whole.column_height(last, style) - whole.outcome.height
        out, upright = self._exits[last][0], left + whole.tail_width(style)
        self._heads.append(((left, out), "├"))
        self._add_wire(
            (last + 1, 0, 0), [(left, out), (upright, out), (upright, y + 1), (left, y + 1)]
        )
        return left + 1 - whole.outcome.width, y

    def _draw_layer(self, column: int) -> None:
        whole, diagram, style, picture = self._whole, self.diagram, self._style, self._picture
        left, size = self._lefts[column], (self._widths[column], whole.card_height(column, style))
        labels, look = whole.labels[column], (style.pitch > 1, not style.is_terse)
        x = left - 1 - self._slack // 3 - labels.width(*look)
        for (unit, source), weight in whole.weights[column].items():
            labels.draw(diagram, (x, self._entry(column, unit, source)), weight, *look)
        for k, card in enumerate(whole.units[column]):
            whole.cards[column].draw(
                diagram, (left, self._card_top(column, k)), size, card, style.is_squeezed
            )
        title = picture.columns[column].title
        title = title if cell_len(title) <= size[0] + 2 else title.partition(" · ")[0]
        diagram.centre(left, size[0], 0, title, "soft")
        start = self._right_of(column - 1) + 3 if column > 1 else len(picture.columns[0].title) + 1
        stop = left + (size[0] - cell_len(title)) // 2 - 1
        legend = picture.legend if len(picture.legend) <= stop - start else picture.weight_name
        at = x + (labels.width(*look) - len(legend)) // 2
        diagram.put(max(start, min(at, stop - len(legend))), 0, legend, "soft")

    def _draw_inputs(self) -> None:
        whole, diagram, right = self._whole, self.diagram, self._right_of(0)
        diagram.put(0, 0, self._picture.columns[0].title, "soft")
        for unit, y in zip(whole.units[0], self._exits[0], strict=True):
            name = clip(unit.name, whole.names)
            if self._style.pitch > 1:
                diagram.put(max(0, right - cell_len(name)), y - 1, name, "strong")
            else:
                diagram.put(0, y, name, "strong")
            diagram.put(right, y, " ")
            diagram.aligned(right - whole.inputs.width, y, whole.inputs, unit.rows[0][1])


Rows = tuple[tuple[int, ...], ...]


@remembered(64)
def _routes(ways_out: Rows, entries: Rows) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The order of the sources' uprights, and the row by which each source reaches its own.

    It may not take a row on which an upright to the left of its own has sent out a branch.
    """
    owners = {row: source for source, rows in enumerate(entries) for row in rows}
    sources = range(len(entries))
    orders = [tuple(sources), tuple(reversed(sources))]

    def tried(order: tuple[int, ...]) -> tuple[tuple[int, int], tuple[int, ...], tuple[int, ...]]:
        rows, detours = [], 0
        for source, ways in enumerate(ways_out):
            before = order[: order.index(source)]
            free = (
                row
                for row in (*ways, min(ways) - 1, max(ways) + 1)
                if owners.get(row) not in before
            )
            rows.append(row := next(free))
            detours += ways.index(row) if row in ways else len(owners)
        spans = [(min(y, *ends), max(y, *ends)) for y, ends in zip(rows, entries, strict=True)]
        crossings = sum(
            sum(spans[b][0] < y < spans[b][1] for y in entries[a])
            + (spans[a][0] < rows[b] < spans[a][1])
            for k, a in enumerate(order)
            for b in order[k + 1 :]
        )
        return (detours, crossings), order, tuple(rows)

    return min(map(tried, permutations(sources) if len(sources) <= _MOST_PERMUTED else orders))[1:]
