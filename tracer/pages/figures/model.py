"""The picture of an author's model: its graph, and the cells of its matrices beside it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from math import prod

from tracer.content.blocks import Span, Tone
from tracer.content.figures import Figure
from tracer.content.graph import Circuit, Edge, GraphFigure, Labels, Node
from tracer.core.numbers import pretty
from tracer.core.tree import Call, Cell, Dot, Fold, Formula, Number, Op, Tensor, Transpose
from tracer.nn.custom import Custom
from tracer.nn.layers.layer import RESULT, part_of
from tracer.nn.names import LOSS, OWN_LOSS, Y
from tracer.notation.typeset import inline
from tracer.pages.figures.layers import resting_figure, step_figures
from tracer.pages.figures.matrices import size_of, tensor_grid
from tracer.pages.figures.operands import Labels as SideLabels
from tracer.steps.model_phrases import blame_in
from tracer.steps.run import Run
from tracer.steps.words import speak
from tracer.steps.working import Step

_SIGNS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷", "power": "^"}
_SIGNS |= {"negate": "−", "sqrt": "√", "gate": "step"}
_LONGEST_NAME, _LONGEST_CONSTANT = 12, 6
_MOST_LIT, _MOST_GRIDS = 12, 3
_LONGEST_SLOPE = 8  # lines, before the one that multiplies the blame by it


class ModelPicture:
    """Laid out once. `written` are the gradients and new values that the page has steps for."""

    def __init__(
        self, run: Run, update: int, labels: SideLabels, written: Collection[Tensor] = ()
    ) -> None:
        model, rows, worked = run.network, run.examples(update), run.written(update)
        assert isinstance(model, Custom)
        self._side_labels = labels
        self._legend = speak("values above, {slopes} below", run.lesson.words) if written else ""
        built, self._worked, self._written = model.built(rows), worked, written
        names = {tensor: _name(tensor) for tensor in built.entries.values()}
        typed = {built.entries[entry.name]: entry.formula for entry in model.entries}
        self.nodes = {x: Node(x, "", names[x]) for x in built.graph.given}
        self._readers: dict[Node, list[Node]] = {}
        behind: dict[Tensor, tuple[Node, ...]] = {}  # what a result on the way to a node reads
        for tensor in built.graph.rules:
            read = (
                behind[x] if x in behind else (self.nodes[x],) for x in worked.links.sources[tensor]
            )
            sources = tuple(dict.fromkeys(node for nodes in read for node in nodes))
            # A layer is one node, whatever it works out on the way.
            formula = tensor.meaning or typed.get(tensor)
            if (tensor.shape is None or not formula) and tensor not in (LOSS, OWN_LOSS):
                behind[tensor] = sources
                continue
            if not formula and tensor == (LOSS if rows == 1 else OWN_LOSS):
                # A named loss may read the scores too, but only to keep its digits.
                sources = tuple(
                    self.nodes[x] for x in (built.entries["output"], Y) if x in self.nodes
                )
            sign = _sign(formula) if formula else _named_loss(model, tensor, rows)
            node = self.nodes[tensor] = Node(tensor, sign, names.get(tensor, ""), sources)
            for source in sources:
                self._readers.setdefault(source, []).append(node)
        self._goals: dict[Tensor, Tensor] = {}
        goal = LOSS
        for tensor in reversed(worked.sheet):
            if tensor.meaning and tensor.shape is None:
                self._goals[tensor] = goal
            else:
                goal = tensor
        # A screen would hold a hundredth of a vast model's graph. Its outline serves instead.
        drawn = () if run.lesson.is_vast else self.nodes.values()
        self.circuit = Circuit([node for node in drawn if node.sign])
        self.matrices = [x for x in self.nodes if worked.shapes[x] != (1, 1)]
        self._given = [x for x in self.matrices if x in worked.given][:_MOST_GRIDS]

    def figures(
        self,
        shown: Callable[[Cell], Span],
        tones: Mapping[Cell, Tone],
        step: Step | None,
        resting: Tensor | None = None,
    ) -> tuple[Figure, ...]:
        graph, labels = self.graph(shown, tones, step, resting), self._side_labels
        worked = self._worked
        if not self.matrices:
            grids: list[Figure] = []
        elif step:
            grids = list(step_figures(step, shown, labels))
        elif resting and (picked := resting_figure(worked, resting, shown, labels)):
            grids = [picked]
        else:
            is_inner = resting and resting not in self.nodes and prod(resting.shape or ()) > 1
            tables = (
                [resting] if resting and (is_inner or resting in self.matrices) else self._given
            )
            tables = tables or self.matrices[:1]
            grids = [tensor_grid(worked.shapes[x], x, shown, labels, worked) for x in tables]
        if graph and grids:  # under a matrix's wire there would be only its shape again
            has_gradients = graph.has_gradients and 2 * len(self.matrices) < len(self.nodes)
            graph = replace(graph, is_outline=True, has_gradients=has_gradients)
        return (graph, *grids) if graph else tuple(grids)

    def graph(
        self,
        shown: Callable[[Cell], Span],
        tones: Mapping[Cell, Tone],
        step: Step | None = None,
        resting: Tensor | None = None,
    ) -> GraphFigure | None:
        """With no step, it rests at a tensor or else at its start. Numbers alone make no graph."""
        if not self.circuit.columns:
            return None
        live = self._node_of(step.cell.table) if step else None
        lit = tuple(islice(self._lit(step, live), _MOST_LIT)) if step and live else ()
        start = (resting and self._node_of(resting)) or next(filter(None, self.circuit.columns))[0]
        is_back = bool(step and step.cell.table.phase == "backward")
        labels = cache(lambda node: self._labels(node.tensor, shown, tones))
        focus = lit[0][1] if lit else live or start
        return GraphFigure(
            self.circuit,
            labels,
            focus,
            bool(self._written),
            live,
            lit,
            is_back,
            legend=self._legend,
        )

    def along(self, tensors: Sequence[Tensor]) -> Iterator[Edge]:
        """The wires of a path. A loss's shortcut goes past the output, and its wires do not."""
        found = (self.nodes.get(tensor) or self._node_of(tensor) for tensor in tensors)
        for source, target in pairwise(dict.fromkeys(filter(None, found))):  # a layer is one node
            if source in target.sources:
                yield source, target
            elif output := next((x for x in target.sources if source in x.sources), None):
                yield from ((source, output), (output, target))

    def _node_of(self, table: Tensor) -> Node | None:
        """A result on the way to another belongs to that one's node."""
        table = self._goals.get(table, table)
        if (part := part_of(table)) and part.kind != RESULT:
            table = part.layer.naming.result
        node = self.nodes.get(replace(table.of or table, updated=False))
        return node if node and node.column >= 0 else None

    def _lit(self, step: Step, live: Node) -> Iterator[Edge]:
        phase = step.cell.table.phase
        if phase in ("forward", "loss"):
            read = {x.cell.table for x in step.operands if x.cell}
            sources = [source for source in live.sources if source.tensor in read]
            yield from ((source, live) for source in sources or live.sources)
        elif phase == "backward":
            lines = range(step.line, min(len(step.working), step.line + _LONGEST_SLOPE))
            ahead = () if step.op == "add" else (blame_in(step.working[k]) for k in lines)
            blame = next(filter(None, ahead), None)
            reader = self._node_of(blame.cell.table) if blame and blame.cell else None
            readers = [reader] if reader and live in reader.sources else self._readers.get(live, [])
            yield from ((live, reader) for reader in readers)

    def _labels(
        self, table: Tensor, shown: Callable[[Cell], Span], tones: Mapping[Cell, Tone]
    ) -> Labels:
        """A matrix has its shape in place of its numbers, and a new value follows the old."""
        worked, (rows, columns) = self._worked, self._worked.shapes[table]

        def label(of: Tensor) -> tuple[Span, int]:
            if (rows, columns) == (1, 1):
                return shown(Cell(of)), len(pretty(worked.cell(of)))
            size = size_of(table, (rows, columns))
            tone = next((tone for cell, tone in tones.items() if cell.table == of), None)
            if shown(Cell(of, rows - 1, columns - 1)).text in ("?", "…") and not tone:
                return Span(size if of == table else "?", "soft"), len(size)
            return Span(size, tone or "plain"), len(size)

        value, room = label(table)
        if table.next in self._written and (rows, columns) == (1, 1):
            new, length = label(table.next)
            room = max(room, length + 1)
            if new.text not in ("?", "…"):
                value = Span(f"→{new.text}", "strong" if new.tone == "plain" else new.tone)
        gradient, below = (
            label(table.gradient) if table.gradient in self._written else (Span(""), 0)
        )
        if gradient.tone == "plain":
            gradient = gradient._replace(tone="gradient")
        return Labels(value, gradient, max(room, below))


def _name(tensor: Tensor) -> str:
    name = inline(tensor)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _named_loss(model: Custom, tensor: Tensor, rows: int) -> str:
    if tensor == LOSS and rows > 1:
        return model.reduction
    return "loss"


def _sign(typed: Formula) -> str:
    """The last operation of a formula, with any plain number that it takes."""
    match typed:
        case Op(name, (first, second)) if name in _SIGNS:
            return _constant(first) + _SIGNS[name] + _constant(second)
        case Op(name, (first, second)) if constant := _constant(first) or _constant(second):
            return f"{name} {constant}"
        case Op(name) | Call(name):
            return "pick" if name == "index" else _SIGNS.get(name, name)
        case Dot():
            return "@"
        case Fold():
            return "Σ"
    return "turn" if isinstance(typed, Transpose) else "="


def _constant(operand: Formula) -> str:
    if not isinstance(operand, Number):
        return ""
    text = pretty(operand.value)
    return text if len(text) <= _LONGEST_CONSTANT else f"{operand.value:.2g}…".replace("-", "−")
