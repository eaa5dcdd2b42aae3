"""What an author says about the entries of a `work` page or of a model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from tracer.content.blocks import Beat, Maths, Rows, Span
from tracer.core.evaluate import Matrix
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Tensor, equals, layout_of, rewrite
from tracer.lesson.lesson import Lesson
from tracer.nn.custom import Custom
from tracer.notation.authors import cell_of
from tracer.notation.typeset import inline
from tracer.pages.entries import EntryKeys
from tracer.pages.figures.matrices import size_of
from tracer.pages.page import prose_beats, under
from tracer.pages.prose import fill_plainly
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal, counted
from tracer.steps.run import Value
from tracer.steps.stretch import Stretch
from tracer.steps.words import heading_of
from tracer.steps.working import cell_indices

MOST_AT_ONCE = 400
Part = Stretch | list[Beat]


class Captions:
    """`names` has the entry that a tensor is. No other tensor has a caption, whatever its name."""

    def __init__(
        self, keys: Mapping[str, EntryKeys], tensors: Mapping[str, Tensor], scope: Scope
    ) -> None:
        self.keys, self.scope = keys, scope
        self.tensors = {name: tensor for name, tensor in tensors.items() if name in keys}
        self.names = {tensor: name for name, tensor in self.tensors.items()}

    @staticmethod
    def of_model(lesson: Lesson) -> Captions:
        """A dense network has none."""
        model = lesson.network
        entries = model.built(lesson.batch_size).entries if isinstance(model, Custom) else {}
        return Captions(lesson.captions, entries, Scope(lesson))

    def say(self, text: str) -> str:
        return text and fill_plainly(text, self.scope)

    def title(self, name: str) -> str:
        return self.say(self.keys[name].title) or name.replace("_", " ")

    def why(self, name: str | None) -> str:
        return self.say(self.keys[name].why) if name in self.keys and name else ""

    def labels(self, table: Tensor, axis: int) -> Callable[[int], str] | None:
        """A gradient's rows and columns, and a new value's, are those of their entry."""
        whose = table.of or table
        name = self.names.get(Tensor(whose.name, whose.layer, role=whose.role))
        labels = (self.keys[name].rows, self.keys[name].columns)[axis] if name else ()
        return (lambda k: self.say(labels[k])) if labels else None

    def placed(self, subject: str, cell: Cell) -> str:
        """The subject, and then the labels of the cell's row and column."""
        sides = ((self.labels(cell.table, axis), cell[1:][axis]) for axis in (0, 1))
        return ", ".join([subject, *(label(at) for label, at in sides if label)])

    def titled(self, cell: Cell) -> str:
        """The author's words for a cell, if they tell it from the others of its entry."""
        if not (name := self.names.get(cell.table)):
            return ""
        entry, (rows, columns) = self.keys[name], layout_of(cell.table.shape or ())
        if not (entry.title or entry.rows or entry.columns):
            return ""
        said = self.placed(self.title(name), cell)
        if (rows > 1 and not entry.rows) or (columns > 1 and not entry.columns):
            indices = cell_indices(cell.table.shape or (), cell)
            return f"{said} ({inline(cell_of(cell.table, indices))})"
        return said

    def around(self, name: str, working: Iterable[Part]) -> Iterator[Part]:
        """An entry's working between its prose. A fault in any of its keys is refused now."""
        entry = self.keys[name]
        for text in (
            entry.title,
            entry.why,
            *entry.rows[:MOST_AT_ONCE],
            *entry.columns[:MOST_AT_ONCE],
        ):
            self.say(text)
        if table := self.tensors.get(name):
            self._check_labels(name)
            with under("slips"):
                self.foreseen(Cell(table))
        yield prose_beats(entry.intro, self.scope, "intro")
        yield from working
        yield prose_beats(entry.say, self.scope, "say")

    def _check_labels(self, name: str) -> None:
        entry = self.keys[name]
        if not (entry.rows or entry.columns):
            return
        matrix = self.scope.matrix(name)
        for labels, size in ((entry.rows, len(matrix)), (entry.columns, len(matrix[0]))):
            if labels and len(labels) != size:
                has = f"{counted(len(labels), 'label')} for a side of {size}"
                raise Refusal(f"{name} has {has}; give one for each")

    def foreseen(self, cell: Cell, update: int = 0) -> list[tuple[Value, str]]:
        """The entry's `slips`, as they come out in this cell."""
        name, found = self.names.get(cell.table), []
        for text, said in self.keys[name].slips.items() if name else ():
            formula = after(read_formula(text), update)
            like = cell._replace(table=Tensor(name or ""))
            written, exact = (self.scope.evaluate(formula, x, like) for x in (False, True))
            found.append((Value(written, exact), self.say(said)))
        return found

    def whole(self, name: str, matrix: Matrix, formula: Formula | None, phase: str = "") -> Beat:
        """For `at_once`: the formula and all of its result."""
        table = self.tensors[name]
        if len(matrix) * len(matrix[0]) > MOST_AT_ONCE:
            raise Refusal(f"at_once shows at most {MOST_AT_ONCE} numbers; leave it out")
        down, across = (self.labels(table, axis) or (lambda k: "") for axis in (0, 1))
        rows = tuple(
            (Span(down(r), "soft"), *(Span(pretty(number), "result") for number in row))
            for r, row in enumerate(matrix)
        )
        size = size_of(table, (len(matrix), len(matrix[0])))
        result = Rows((size, *map(across, range(len(matrix[0])))), rows)
        blocks = (Maths(equals(table, formula)), result) if formula else (result,)
        return Beat(blocks, heading_of(self.title(name)), self.why(name), phase=phase)


def after(formula: Formula, update: int) -> Formula:
    """The formula with its names as they are after so many updates."""

    def later(node: Formula) -> Formula:
        if isinstance(node, Tensor) and update and "@" not in node.name:
            return Tensor(f"{node.name}@{update}")
        return node

    return rewrite(formula, later)
