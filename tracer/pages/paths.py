"""Every path from one weight to the loss: the product along each, and their sum."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import product
from operator import add, mul
from typing import NamedTuple

from tracer.content.blocks import Beat, Line, Paragraph, Rows, Span
from tracer.content.figures import Figure
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Op, Sheet, Tensor, rewrite, slope
from tracer.lesson.lesson import Lesson
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.names import LOSS, Quantity
from tracer.nn.network import Dense
from tracer.pages.kinds import spec_for
from tracer.pages.network_figures import Moment
from tracer.pages.page import Action, Page, Unwritten
from tracer.pages.scope import Scope
from tracer.pages.worked import Spot, WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.run import run_of
from tracer.steps.stretch import Stretch, Workings
from tracer.steps.wording import Wording
from tracer.steps.working import Step

MOST_PATHS = 200
MOST_HOPS = 8
_SUM = Tensor("sum")
_LINKS = {
    "wire": ("wire", "Back along a wire: multiply by its {dial}."),
    "input": ("input", "The last link: a {dial}'s pull on the score is what it multiplied."),
    "add": ("add", "The paths act together, so their products are summed."),
}


class Path(NamedTuple):
    example: int
    units: tuple[int, ...]  # one in each layer, starting with the weight's own


class PathsPage(WorkedPage):
    def __init__(self, lesson: Lesson, weight: Cell) -> None:
        self.run, self.wording, self.weight = run_of(lesson), Wording(lesson), weight
        if not self.run.network.loss:
            raise Refusal("this network has no target and no loss, so no path leads to one")
        assert weight.table.layer
        self.layers = self._layers_crossed(weight.table.layer)
        self.paths = {Tensor(f"path_{n}"): path for n, path in enumerate(self._paths(), 1)}
        sheet: Sheet = {table: self._product(path) for table, path in self.paths.items()}
        sheet[_SUM] = self.run.lesson.dense.reduce(reduce(add, self.paths), self.run.examples())
        self.scope = Scope(lesson, sheet)
        workings = Workings(self.scope.written)
        stretches = [Stretch(workings, [table], 0) for table in sheet if sheet[table] not in sheet]
        title = f"Paths from {Quantity.of(weight)}"
        super().__init__(
            Unwritten(), self.scope, title, [[self._opening()], *stretches, [self._closing()]]
        )

    def _layers_crossed(self, first: int) -> list[Dense]:
        """As far on as paths can be told apart. The last one's blame sums all that is beyond."""
        crossed, count = [self.run.lesson.dense.layers[first - 1]], self.run.examples()
        if count > MOST_PATHS:
            raise Refusal(f"a batch of over {MOST_PATHS} examples has too many paths to list")
        for layer in self.run.lesson.dense.layers[first : first + MOST_HOPS]:
            if crossed[-1].activation == "softmax" or (count := count * layer.units) > MOST_PATHS:
                break
            crossed.append(layer)
        return crossed

    def _paths(self) -> Iterator[Path]:
        own = self.weight.row if self.weight.table.kind == "w" else self.weight.column
        onward = (range(layer.units) for layer in self.layers[1:])
        for example, *units in product(range(self.run.examples()), [own], *onward):
            yield Path(example, tuple(units))

    def _named(self, table: Tensor, row: int, column: int) -> Tensor:
        return Tensor(str(Quantity.of(Cell(table, row, column), self.run.examples())))

    def _product(self, path: Path) -> Formula:
        """The engine's own backward rules, on one unit of each layer."""
        stops = list(zip(self.layers, path.units, strict=True))
        after, onward = stops.pop()
        blame: Formula = self._named(after.table("dz"), path.example, onward)
        for layer, unit in reversed(stops):
            blame = (blame * self._named(after.table("w"), onward, unit)).named("wire")
            blame = layer.drop(blame) if layer.dropout else blame
            blame = ACTIVATIONS[layer.activation].backward(
                blame, layer.table("z"), layer.table("a")
            )
            blame = self._on_unit(blame, path.example, unit)
            after, onward = layer, unit
        if self.weight.table.kind == "b":
            return blame
        source = self._named(self.run.lesson.dense.source(after), path.example, self.weight.column)
        return (blame * source).named("input")

    def _on_unit(self, formula: Formula, example: int, unit: int) -> Formula:
        def narrow(node: Formula) -> Formula:
            if isinstance(node, Tensor) and node.layer is not None:
                return self._named(node, example, unit)
            return node

        return rewrite(formula, narrow)

    def _links(self, path: Path) -> Formula:
        stops = zip(self.layers, path.units, strict=True)
        scores = [Tensor(str(Quantity.of(Cell(layer.table("z"), 0, u)))) for layer, u in stops]
        chain = [LOSS, *reversed(scores), Tensor(str(Quantity.of(self.weight)))]
        links: list[Op] = list(map(slope, chain, chain[1:]))
        return reduce(mul, links)

    def _route(self, path: Path) -> str:
        example = f"#{path.example + 1} " * (self.run.examples() > 1)
        return example + " → ".join(
            str(Quantity.of(Cell(layer.table("z"), 0, unit)))
            for layer, unit in zip(self.layers, path.units, strict=True)
        )

    def _opening(self) -> Beat:
        paths = counted(len(self.paths), "path")
        said = "{What} reaches the {wrongness} by {paths}. Multiply along "
        said += "each, then add." if len(self.paths) > 1 else "it, from the far end."
        if self.layers[-1] != self.run.lesson.dense.layers[-1]:
            said += " Beyond {room} {n} the paths are bundled: its {blame} already sums them."
        what = self.wording.describe(self.weight)
        text = self.wording.say(
            said, What=what[0].upper() + what[1:], paths=paths, n=self.layers[-1].number
        )
        return Beat((Paragraph((Span(text),)),))

    def _closing(self) -> Beat:
        def row(name: str, value: Decimal) -> tuple[Span, Span]:
            return Span(name), Span(pretty(value), "strong")

        written = self.scope.written
        gradient = self.weight._replace(table=self.weight.table.gradient)
        traced, summed = self.run.written()[gradient], written.cell(_SUM)
        rows = [row(self._route(path), written.cell(table)) for table, path in self.paths.items()]
        rows += row("together", summed), row(f"{Quantity.of(gradient)} in the trace", traced)
        why = "The backward pass gets the same without listing paths: it sums at each {clerk}."
        if traced != summed:
            why += " The last digits differ only because the two routes round in different places."
        table = Rows(("through", "product"), tuple(rows))
        return Beat((table,), "All the paths", self.wording.say(why), phase="backward")

    def beat(self, stretch: Stretch, step: Step) -> Beat:
        wording, path = self.wording, self.paths.get(step.cell.table)
        own = _LINKS.get(step.role if path else step.role or step.op)
        label, why = map(wording.say, own) if own else (wording.label(step), wording.sentence(step))
        line = Line(step, label, None, wording.note(step))
        links = self._links(path) if path else None
        return Beat((line,), self.describe(step.cell), why, links, "backward")

    def name(self, update: int, cell: Cell) -> str | None:
        return cell.table.name

    def describe(self, cell: Cell) -> str:
        if path := self.paths.get(cell.table):
            return f"The path through {self._route(path)}"
        return "The sum over the paths"

    def exact(self, update: int, cell: Cell) -> Decimal:
        return self.scope.exact[cell]

    def named(self, name: str) -> list[Spot]:
        self.scope.matrix(name)
        return [(0, Cell(Tensor(name)))]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        line = self[index].line
        live = self.paths.get(line.step.cell.table) if line else None
        paths, first = [live] if live else list(self.paths.values()), self.layers[0].number
        source = self.weight.column if self.weight.table.kind == "w" else None
        wires = {
            (first + hop, *pair)
            for path in paths
            for hop, pair in enumerate(zip((source, *path.units), path.units, strict=False))
        }
        moment = Moment(
            self.wording, self.run.written(), lambda cell: True, example=paths[0].example
        )
        moment = replace(moment, tones={self.weight: "result"})
        picture, beyond = moment.picture(), self.layers[-1].number
        focus = dict(enumerate((source or 0, *paths[0].units), first - 1))
        picture = replace(
            picture,
            columns=tuple(replace(c, focus=focus.get(n, 0)) for n, c in enumerate(picture.columns)),
            lit=lambda *wire: wire in wires or wire[0] > beyond,
            backward=True,
            focus=first,
        )
        return picture, moment.weights(self.layers[0], paths[0].units[0], source)

    def actions(self, index: int) -> tuple[Action, ...]:
        def in_symbols(_: str) -> Page:
            chain = {"algebra": {"chain": str(Quantity.of(self.weight))}}
            return spec_for("algebra").model_validate(chain).build(self.lesson)

        return (Action("enter", "in symbols", in_symbols),)
