"""Every path from one given number to the loss: the product along each, and their sum."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from functools import cached_property, reduce
from operator import add, mul

from tracer.content.blocks import Beat, Line, Paragraph, Rows, Span
from tracer.content.figures import Figure
from tracer.content.graph import GraphFigure
from tracer.core.evaluate import Pass
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Op, Sheet, Tensor, slope, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.names import LOSS, OWN_LOSS, Quantity
from tracer.notation.typeset import inline
from tracer.pages.captions import Captions
from tracer.pages.figures.model import ModelPicture
from tracer.pages.figures.network import Moment
from tracer.pages.kinds import spec_for
from tracer.pages.page import Action, Page, Unwritten
from tracer.pages.scope import Scope
from tracer.pages.worked import Spot, WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.routes import Routes
from tracer.steps.run import run_of
from tracer.steps.stretch import Stretch, Workings
from tracer.steps.wording import Wording
from tracer.steps.words import capital, heading_of
from tracer.steps.working import Step, cell_symbol

_SUM = Tensor("sum")
_LINKS = {
    "wire": ("wire", "Back along a wire: multiply by its {dial}."),
    "input": ("input", "The last link: a {dial}'s pull on the score is what it multiplied."),
    "add": ("add", "The paths act together, so their products are summed."),
}


Path = tuple[Cell, ...]  # the numbers that it goes through, from its start onward


class PathsPage(WorkedPage):
    def __init__(self, lesson: Lesson, start: Cell) -> None:
        self.run, self.start, self.captions = run_of(lesson), start, Captions.of_model(lesson)
        self.wording = Wording(lesson, self.captions.titled)
        if not self.run.network.loss:
            raise Refusal("this network has no target and no loss, so no path leads to one")
        self._gradient = start._replace(table=start.table.gradient)
        self._cells: dict[Tensor, Cell] = {}
        self.paths: dict[Tensor, Path] = {}
        sheet = self._sheet()
        self.written = self._pass(sheet, self.run.written())
        workings = Workings(self.written)
        stretches = [Stretch(workings, [table], 0) for table in sheet if sheet[table] not in sheet]
        parts: list[Stretch | list[Beat]] = [[self._opening()], *stretches, [self._closing()]]
        super().__init__(Unwritten(), Scope(lesson), f"Paths from {self._name(start)}", parts)

    def _sheet(self) -> Sheet:
        """A batch's mean is taken once, of the sum."""
        worked, sheet = self.run.written(), Sheet()
        rule = worked.sheet[self._gradient.table]
        mean = rule if isinstance(rule, Op) and rule.role == "batch_mean" else None
        routes = Routes(worked, self._symbol)
        for n, route in enumerate(routes.to_loss(self._gradient, mean and mean.operands[0]), 1):
            table = Tensor(f"path_{n}")
            sheet[table] = route.product(self._symbol(route.stops[-1]))
            self.paths[table] = tuple(x._replace(table=x.table.of or x.table) for x in route.stops)
        if not sheet:
            said = "no path leads from {it} to the {wrongness}, so its {slope} is 0"
            raise Refusal(self.wording.say(said, it=self._name(self.start)))
        summed: Formula = reduce(add, self.paths)
        return sheet | {
            _SUM: replace(mean, operands=(summed, mean.operands[1])) if mean else summed
        }

    def _name(self, cell: Cell) -> str:
        quantity = Quantity.of(cell, self.run.examples())
        return str(quantity) if quantity else cell_symbol(self.run.written(), cell).name

    def _symbol(self, cell: Cell) -> Tensor:
        """A table of one cell, which stands for a cell of the pass."""
        symbol = Tensor(self._name(cell))
        if self.run.lesson.model:  # its role keeps it apart from any other of that name
            written = cell_symbol(self.run.written(), cell)
            symbol = Tensor(symbol.name, role=cell.table.role, meaning=written)
        self._cells[symbol] = cell
        return symbol

    def _pass(self, sheet: Sheet, whole: Pass[Decimal]) -> Pass[Decimal]:
        read = (x for rule in sheet.values() for x in tensors_in(rule) if x not in sheet)
        return Pass(sheet, {x: ((whole[self._cells[x]],),) for x in read}, whole.arithmetic)

    @cached_property
    def _exact(self) -> Pass[Decimal]:
        return self._pass(self.written.sheet, self.run.exact())

    def _landmarks(self, path: Path) -> list[Tensor]:
        """Its first stop, which tells it from its fellows, and then those that have names."""
        named = (x for x in path[1:] if Quantity.of(x) and x.table not in (LOSS, OWN_LOSS))
        return [cell_symbol(self.run.written(), cell) for cell in (path[0], *named)]

    def _links(self, path: Path) -> Formula:
        stops = self._landmarks(path)[path[0].table == LOSS :]
        chain = [LOSS, *reversed(stops), cell_symbol(self.run.written(), self.start)]
        links: list[Op] = list(map(slope, chain, chain[1:]))
        return reduce(mul, links)

    def _route(self, path: Path) -> str:
        if self.run.lesson.model:
            return " → ".join(map(inline, self._landmarks(path)))
        example = f"#{path[0].row + 1} " if self.run.examples() > 1 else ""
        return example + " → ".join(stop.name for stop in self._landmarks(path))

    def _opening(self) -> Beat:
        lesson, paths = self.run.lesson, counted(len(self.paths), "path")
        said = "{What} reaches the {wrongness} by {paths}. Multiply along "
        said += "each, then add." if len(self.paths) > 1 else "it, from the far end."
        ends = [path[-1].table for path in self.paths.values()]
        if lesson.layers and ends[0].layer != len(lesson.layers):
            said += " Beyond {room} {n} the paths are bundled: its {blame} already sums them."
        elif lesson.model and set(ends) != {LOSS}:
            said += " Further on they are bundled: the {blame} there already sums them."
        what = self.wording.describe(self.start)
        what = capital(what) if lesson.layers else heading_of(what)
        text = self.wording.say(said, What=what, paths=paths, n=ends[0].layer)
        return Beat((Paragraph((Span(text),)),))

    def _closing(self) -> Beat:
        def row(name: str, value: Decimal) -> tuple[Span, Span]:
            return Span(name), Span(pretty(value), "strong")

        written, gradient = self.written, self._gradient
        traced, summed = self.run.written()[gradient], written.cell(_SUM)
        rows = [row(self._route(path), written.cell(table)) for table, path in self.paths.items()]
        rows += row("together", summed), row(f"{self._name(gradient)} in the trace", traced)
        why = "The backward pass gets the same without listing paths: it sums at each "
        why += "{clerk}." if self.run.lesson.layers else "fork."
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
        if source := self._cells.get(cell.table):
            return self.wording.describe(source)
        if not (path := self.paths.get(cell.table)):
            return "The sum over the paths"
        if self.run.lesson.layers:
            return f"The path through {self._route(path)}"
        return f"{capital(cell.table.name).replace('_', ' ')}, through {self._route(path)}"

    def exact(self, update: int, cell: Cell) -> Decimal:
        return self._exact[cell]

    def named(self, name: str) -> list[Spot]:
        if Tensor(name) not in self.written.sheet:
            self.scope.matrix(name)
        return [(0, Cell(Tensor(name)))]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        line = self[index].line
        live = self.paths.get(line.step.cell.table) if line else None
        paths = [live] if live else list(self.paths.values())
        moment = Moment(
            self.wording, self.run.written(), lambda cell: True, tones={self.start: "result"}
        )
        if self.run.lesson.layers:
            return self._layers_lit(
                replace(moment, example=paths[0][0].row, phase="backward"), paths
            )
        graph, *grids = replace(moment, model=self._picture, resting_at=self.start.table).figures()
        assert isinstance(graph, GraphFigure)
        tensors = ([cell.table for cell in (self.start, *path)] for path in paths)
        lit = tuple(dict.fromkeys(edge for each in tensors for edge in self._picture.along(each)))
        return replace(
            graph, lit=lit, focus=lit[0][1] if lit else graph.focus, backward=True, is_outline=False
        ), *grids

    @cached_property
    def _picture(self) -> ModelPicture:
        return ModelPicture(self.run, 0, self.captions.labels)

    def _layers_lit(self, moment: Moment, paths: list[Path]) -> tuple[Figure, ...]:
        first, beyond = self.start.table.layer or 0, paths[0][-1].table.layer or 0
        source = self.start.column if self.start.table.kind == "w" else None
        units = [[cell.column for cell in path] for path in paths]
        wires = {
            (first + hop, *pair)
            for each in units
            for hop, pair in enumerate(zip((source, *each), each, strict=False))
        }
        picture, focus = moment.picture(), dict(enumerate((source or 0, *units[0]), first - 1))
        picture = replace(
            picture,
            columns=tuple(replace(c, focus=focus.get(n, 0)) for n, c in enumerate(picture.columns)),
            lit=lambda *wire: wire in wires or wire[0] > beyond,
            focus=first,
        )
        return picture, moment.weights(moment.network.layers[first - 1], units[0][0], source)

    def actions(self, index: int) -> tuple[Action, ...]:
        def in_symbols(_: str) -> Page:
            chain = {"algebra": {"chain": self._name(self.start)}}
            return spec_for("algebra").model_validate(chain).build(self.lesson)

        return (Action("enter", "in symbols", in_symbols),)
