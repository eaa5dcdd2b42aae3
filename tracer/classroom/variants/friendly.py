"""Drawing numbers that are kind to a pencil, in the style and at the scale of the author's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from tracer.classroom.variants.pins import Pins
from tracer.classroom.variants.teaching import gates_wanted, improves, learning_flaws, poor_units
from tracer.core.decimals import WIDE, Exact, at_place
from tracer.core.evaluate import Matrix, Pass
from tracer.core.tree import Cell, Sheet, Tensor
from tracer.lesson.edits import with_parameters
from tracer.lesson.lesson import Example, Lesson, Row
from tracer.nn.names import X, Y, built_in
from tracer.nn.network import Dense, Network
from tracer.runtime.owner import remembered
from tracer.steps.run import run_of

MOST_WEIGHTS = 200  # beyond this nobody uses a pencil, and a new seed will do
MOST_EXAMPLES = 8  # more are a data set, which stays; only these are looked at
_MOST_DRAWS, _MOST_REDRAWS = 60, 30
_EFFORT = 1200  # draws × products in a pass
_UNBOUNDED = ("linear", "relu", "leaky_relu")


class Shared(dict[Hashable, Row]):
    """What each of the author's rows has become, so that pages that shared it still do."""


def is_small(lesson: Lesson) -> bool:
    return not lesson.data and lesson.network.weight_count <= MOST_WEIGHTS


def reseeded(lesson: Lesson, seed: int, pins: Pins) -> Lesson:
    """For data and wide networks: new starting weights, and for data a new split."""
    if lesson.data and (pins.touch(X) or pins.touch(Y)):
        return lesson
    tables = (built_in("w", number) for number in range(1, len(lesson.layers) + 1))
    layers = (
        replace(layer, weights=lesson.parameters[w] if pins.touch(w) else None)
        for layer, w in zip(lesson.layers, tables, strict=True)
    )
    return replace(lesson, seed=seed, layers=tuple(layers)).by_rule_of(lesson)


def keep(lesson: Lesson, shared: Shared) -> None:
    """Its numbers stay as they are, on every page that has them."""
    if is_small(lesson):
        for table, rows in _tables(lesson).items():
            shared.update((_key(lesson, table, r), row) for r, row in enumerate(rows))


def friendly(lesson: Lesson, uniform: Callable[[], float], pins: Pins, shared: Shared) -> Lesson:
    """The first flawless draw or, where pins or the shape rule that out, the least flawed."""
    drawing = _Drawing(lesson, uniform, pins, shared)
    best, fewest = drawing.tables, None
    products = lesson.network.weight_count * len(best[X])
    for _ in range(max(4, min(_MOST_DRAWS, _EFFORT // products)) if drawing.free else 0):
        flaws = drawing.draw()
        if lesson.network.loss and (fewest is None or flaws < fewest):
            flaws += learning_flaws(_with_tables(lesson, drawing.tables), _must_improve(lesson))
        if fewest is None or flaws < fewest:
            best, fewest = dict(drawing.tables), flaws
        if not flaws:
            break
    for table, rows in best.items():
        shared.update((_key(lesson, table, r), row) for r, row in enumerate(rows))
    if best == _tables(lesson):
        return lesson
    varied = _with_tables(lesson, best)
    return replace(varied, examples=varied.examples + lesson.examples[MOST_EXAMPLES:])


@remembered(16)
def _must_improve(lesson: Lesson) -> bool:
    """A squared error easily overshoots. If the author's first step does not, no variant's may."""
    one_batch = lesson.batches_in_epoch == 1 and len(lesson.examples) <= MOST_EXAMPLES
    return one_batch and "squared" in (lesson.network.loss or "") and improves(run_of(lesson))


def _tables(lesson: Lesson) -> dict[Tensor, Matrix]:
    examples = lesson.examples[:MOST_EXAMPLES]
    targets = {Y: tuple(x.target or () for x in examples)} if examples[0].target else {}
    return {X: tuple(x.inputs for x in examples)} | targets | lesson.parameters


def _with_tables(lesson: Lesson, tables: dict[Tensor, Matrix]) -> Lesson:
    targets = tables.get(Y, (None,) * len(tables[X]))
    return replace(
        with_parameters(lesson, tables), examples=tuple(map(Example, tables[X], targets))
    )


def _key(lesson: Lesson, table: Tensor, row: int) -> Hashable:
    if table in (X, Y):
        example = lesson.examples[row]
        return table, example.inputs, table == Y and example.target
    weights = lesson.parameters[built_in("w", table.layer)]
    return table, row, weights, lesson.parameters[table]


def _stays(lesson: Lesson, table: Tensor, rows: Matrix) -> bool:
    """Classes, truth tables, data sets and an all-zero input are what a lesson is about."""
    if table not in (X, Y):
        return False
    inputs = {number for example in lesson.examples[:MOST_EXAMPLES] for number in example.inputs}
    if len(lesson.examples) > MOST_EXAMPLES or (len(rows) > 2 and inputs <= {0, 1}):
        return True
    if table == X:
        return inputs == {0}
    return lesson.layers[-1].activation not in _UNBOUNDED or lesson.loss == "hinge"


@remembered(16)
def _forward(network: Network) -> list[Sheet]:
    """Each layer's rules, with nothing silenced."""
    layers = tuple(replace(layer, dropout=Decimal(0)) for layer in network.layers)
    rules = Network(layers).forward()
    return [{t: rule for t, rule in rules.items() if t.layer == x.number} for x in layers]


class _Drawing:
    def __init__(
        self, lesson: Lesson, uniform: Callable[[], float], pins: Pins, shared: Shared
    ) -> None:
        self.network, self.uniform, self.original = lesson.dense, uniform, _tables(lesson)
        rules = {table: rule for sheet in _forward(self.network) for table, rule in sheet.items()}
        authors = Pass(rules, self.original, Exact())
        self.gates = {
            layer: gates_wanted(layer, authors.whole(layer.table("z"))[0])
            for layer in self.network.layers
        }
        self.tables: dict[Tensor, Matrix] = {}
        self.free: set[Cell] = set()
        for table, rows in self.original.items():
            settled = [shared.get(_key(lesson, table, r)) for r in range(len(rows))]
            self.tables[table] = tuple(new or old for new, old in zip(settled, rows, strict=True))
            if not _stays(lesson, table, rows):
                open_rows = (r for r, row in enumerate(settled) if not row)
                cells = (Cell(table, r, c) for r in open_rows for c in range(len(rows[0])))
                self.free |= {cell for cell in cells if not pins.hold(cell)}

    def draw(self) -> int:
        """Draw every free number. Returns how many units are still poor going forward."""
        for table in (X, Y):
            if rows := self.original.get(table):
                self._fill(table, range(len(rows)), partial(self._like, rows))
        flaws, source, received = 0, X, self.tables[X]
        for layer, rules in zip(self.network.layers, _forward(self.network), strict=True):
            poor, worked = self._draw_layer(layer, rules, source, received)
            source = layer.table("a")
            flaws, received = flaws + poor, worked.whole(source)
        return flaws

    def _draw_layer(
        self, layer: Dense, rules: Sheet, source: Tensor, received: Matrix
    ) -> tuple[int, Pass[Decimal]]:
        w, b = layer.table("w"), layer.table("b")
        whole = layer.activation in _UNBOUNDED and all(map(_are_whole, self.original[w]))
        # A large input, such as an age, gets a weight small enough to match.
        powers = [_power(column) for column in zip(*received, strict=True)]
        poor = set(range(layer.units))
        for redraw in range(_MOST_REDRAWS):
            most = 15 - redraw // 3

            def weight(column: int, most: int = most) -> Decimal:
                return self._signed(4, 0) if whole else self._signed(most, -1 - powers[column])

            drawn = self._fill(w, sorted(poor), weight)
            if layer.biased:
                bias = (lambda _: self._signed(3, 0)) if whole else (lambda _: self._signed(9, -1))
                drawn |= self._fill(b, [0], bias, sorted(poor))
            given = {table: self.tables[table] for table in layer.parameters}
            worked = Pass(rules, given | {source: received}, Exact())
            scores = worked.whole(layer.table("z"))
            anyone = self._below(layer.units)
            poor = poor_units(layer, self.tables[w], scores, self.gates[layer], anyone)
            if not (poor and drawn):
                break
        return len(poor), worked

    def _fill(
        self,
        table: Tensor,
        rows: Sequence[int],
        number: Callable[[int], Decimal],
        columns: Sequence[int] = (),
    ) -> bool:
        """Draw the free cells among these. Returns whether there were any."""
        numbers = [list(row) for row in self.tables[table]]
        cells = (Cell(table, r, c) for r in rows for c in columns or range(len(numbers[0])))
        free = [cell for cell in cells if cell in self.free]
        for _, row, column in free:
            numbers[row][column] = number(column)
        self.tables[table] = tuple(map(tuple, numbers))
        return bool(free)

    def _like(self, rows: Matrix, at: int) -> Decimal:
        """An input or a target of about the author's size, negative only if theirs may be."""
        column = [row[at] for row in rows]
        largest = max(number.copy_abs() for number in column)
        if _are_whole(column) and largest < 10:
            place, least, most = 0, 1, max(4, int(largest) + 1)
        elif largest < 2:
            place, least, most = -1, 2, 19
        else:
            place = largest.adjusted() - 1
            leading = int(WIDE.scaleb(largest, -place))
            least, most = leading // 2, leading * 3 // 2
        size = at_place(least + self._below(most - least + 1), place)
        may_be_negative = min(column) < 0 or (largest < 10 and min(map(min, rows)) < 0)
        return size.copy_negate() if may_be_negative and self._below(2) else size

    def _signed(self, most: int, place: int) -> Decimal:
        """Up to `most` units of 10^place, either side of 0, and never 0."""
        count = self._below(2 * most) - most
        return at_place(count + (count >= 0), place)

    def _below(self, limit: int) -> int:
        return int(self.uniform() * limit)


def _power(numbers: Sequence[Decimal]) -> int:
    """The power of ten of the largest, or 0 if all are below 10."""
    return max(Decimal(1), *(number.copy_abs() for number in numbers)).adjusted()


def _are_whole(numbers: Sequence[Decimal]) -> bool:
    """Typed without a point."""
    return all(number.same_quantum(1) for number in numbers)
