"""Choosing one of the lesson's own numbers with the arrow keys, where it stands in its grid."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Figure, Grid, Plot
from tracer.core.evaluate import Matrix
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Role, Tensor
from tracer.course.document import Leaf
from tracer.lesson.lesson import Lesson
from tracer.nn.names import RATE, X, Y
from tracer.pages.captions import Captions
from tracer.pages.figures.matrices import tensor_grid
from tracer.pages.figures.network import Moment, weight_cell
from tracer.pages.page import Page
from tracer.steps.run import run_of
from tracer.steps.wording import Wording
from tracer.steps.words import heading_of, speak
from tracer.steps.working import cell_indices
from tracer.ui.modes import Hint, Keys, Mode

_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_LEAPS = {"pageup": (0, -20), "pagedown": (0, 20), "home": (0, -(10**9)), "end": (0, 10**9)}
_EVERY_MOVE = *_MOVES, *_LEAPS, "tab", "shift+tab"
_MOST_GRIDS_SHOWN = 4


@dataclass(frozen=True)
class Panel:
    grid: Grid
    cell: Callable[[int, int], Cell]


def weight_panels(lesson: Lesson) -> list[Panel]:
    if lesson.model:
        return entry_panels(_as_written(lesson), Captions.of_model(lesson))
    moment = Moment(Wording(lesson), run_of(lesson).written())
    return [Panel(moment.weights(x), partial(weight_cell, x)) for x in moment.network.layers]


def _as_written(lesson: Lesson) -> dict[Tensor, Matrix]:
    """The table rule writes floats to their places."""
    given = run_of(lesson).written().given if lesson.follows_table_rule else lesson.parameters
    return {table: given[table] for table in lesson.parameters}


def entry_panels(given: Mapping[Tensor, Matrix], captions: Captions | None) -> list[Panel]:
    """The single numbers in one list, and then each matrix."""

    def number(cell: Cell) -> Span:
        return Span(pretty(given[cell.table][cell.row][cell.column]))

    def matrix(table: Tensor) -> Panel:
        layout = len(given[table]), len(given[table][0])
        labels = captions.labels if captions else lambda table, axis: None
        return Panel(tensor_grid(layout, table, number, labels), partial(Cell, table))

    singles = [table for table, rows in given.items() if len(rows) == len(rows[0]) == 1]
    matrices = [matrix(table) for table in given if table not in singles]
    if not singles:
        return matrices
    listed = Grid(
        "", (len(singles), 1), lambda k, _: number(Cell(singles[k])), lambda k: singles[k].name
    )
    return [Panel(listed, lambda k, _: Cell(singles[k])), *matrices]


def path_panels(lesson: Lesson) -> list[Panel]:
    """A model's paths may start at its inputs too."""
    if not (lesson.model and lesson.examples):
        return weight_panels(lesson)
    inputs = {X: run_of(lesson).written().whole(X)}
    return entry_panels(_as_written(lesson) | inputs, Captions.of_model(lesson))


def all_panels(leaf: Leaf, page: Page) -> list[Panel]:
    """A `work` page's typed numbers, and then those of the lesson's network."""
    from tracer.pages.kinds.work import WorkPage

    lesson = leaf.lesson
    typed = {Tensor(name, shape=x.shape): x.rows for name, x in leaf.spec.typed.items()}
    panels = entry_panels(typed, page.captions if isinstance(page, WorkPage) else None)
    if lesson.data or not lesson.has_network:
        return panels
    if lesson.examples:
        panels.append(_example_panel(lesson))
    panels += weight_panels(lesson)
    if lesson.network.loss and lesson.network.parameters:
        rate = Span(pretty(lesson.training.learning_rate))
        step = Grid("", (1, 1), lambda *_: rate, lambda _: speak("{step size}", lesson.words))
        panels.append(Panel(step, lambda *_: Cell(RATE)))
    return panels


def _example_panel(lesson: Lesson) -> Panel:
    wording, examples, inputs = Wording(lesson), lesson.examples, lesson.input_count

    def heading(column: int) -> str:
        if column >= inputs:
            return f"y{column - inputs + 1}"
        return wording.input_name(column) if lesson.input_names else f"x{column + 1}"

    def number(row: int, column: int) -> Span:
        return Span(pretty((*examples[row].inputs, *(examples[row].target or ()))[column]))

    def cell(row: int, column: int) -> Cell:
        return Cell(X, row, column) if column < inputs else Cell(Y, row, column - inputs)

    shape = len(examples), inputs + len(examples[0].target or ())
    cases = Grid("", shape, number, lambda row: wording.say("{patient} {n}", n=row + 1), heading)
    return Panel(cases, cell)


class Picker(Mode):
    """Enter hands over the cell. The lesson is asked for afresh, so that edits show at once."""

    def __init__(
        self,
        lesson: Callable[[], Lesson],
        panels: Callable[[], list[Panel]],
        then: Callable[[Cell], object],
        start: Cell | None = None,
    ) -> None:
        self._lesson, self._panels, self._then = lesson, panels, then
        self._panel, self._row, self._column = self._position_of(start)

    @property
    def panels(self) -> list[Panel]:
        return self._panels()

    @property
    def cell(self) -> Cell:
        return self.panels[self._panel].cell(self._row, self._column)

    def _position_of(self, cell: Cell | None) -> tuple[int, int, int]:
        for number, panel in enumerate(self.panels if cell else ()):
            assert cell
            rows, columns = panel.grid.shape
            after_inputs = self._lesson().input_count + cell.column
            places = [cell[1:], (cell.column, columns - 1), (cell.row, after_inputs)]
            if columns == 1:  # it may be a list of single numbers
                places += [(row, 0) for row in range(rows)]
            for row, column in places:
                if row < rows and column < columns and panel.cell(row, column) == cell:
                    return number, row, column
        return 0, 0, 0

    def keys(self) -> Keys:
        return {
            **{key: partial(self.move, key) for key in _EVERY_MOVE},
            **dict.fromkeys(("escape", "space", "q"), self.end),
            "enter": lambda: self.end(partial(self._then, self.cell)),
        }

    def move(self, key: str) -> None:
        panels = self.panels
        down, across = (_MOVES | _LEAPS).get(key, (0, 0))
        self._row += down
        if key == "tab" or self._row >= panels[self._panel].grid.shape[0]:
            self._panel, self._row = (self._panel + 1) % len(panels), 0
        elif key == "shift+tab" or self._row < 0:
            self._panel = (self._panel - 1) % len(panels)
            self._row = panels[self._panel].grid.shape[0] - 1
        self._column = max(0, min(self._column + across, panels[self._panel].grid.shape[1] - 1))

    def figures(self, own: tuple[Figure, ...]) -> tuple[Figure, ...]:
        grids = [panel.grid for panel in self.panels]
        live, at = grids[self._panel], (self._row, self._column)

        def cell(row: int, column: int) -> Span:
            span = live.cell(row, column)
            return Span(span.text, "result") if (row, column) == at else span

        grids[self._panel] = Grid(live.title, live.shape, cell, live.row_name, live.column_name, at)
        first = max(0, self._panel - 1) if len(grids) > _MOST_GRIDS_SHOWN else 0
        plots = (figure for figure in own if isinstance(figure, Plot))  # to watch them change
        return *grids[first : first + _MOST_GRIDS_SHOWN], *plots

    def message(self) -> Prose:
        lesson, (table, row, _) = self._lesson(), self.cell
        if table.layer is None:  # its name is the author's own
            name = "_".join([table.name, *map(str, cell_indices(table.shape or (), self.cell))])
            what = "learnt" if table.role is Role.PARAMETER else "a given number"
            return Span(name, "strong"), Span(f" is {what}.")
        wording = Wording(lesson)
        said = wording.describe(self.cell)
        if table.role is Role.BATCH and len(lesson.examples) > 1:
            said += wording.say(", for {patient} {n}", n=row + 1)
        return (Span(heading_of(said), "strong"),)

    def hints(self) -> list[Hint]:
        return [
            ("←↑↓→", "choose"),
            ("tab", "next grid"),
            ("enter", "its paths"),
            ("escape", "back"),
        ]


class Editor(Picker):
    """Typing a number and Enter sets the cell. The editor stays open, to try another."""

    def __init__(
        self,
        lesson: Callable[[], Lesson],
        panels: Callable[[], list[Panel]],
        set_cell: Callable[[Cell, str], object],
        undo: Callable[[], object],
        start: Cell | None,
    ) -> None:
        super().__init__(lesson, panels, lambda cell: None, start)
        self._set_cell, self._undo = set_cell, undo

    def keys(self) -> Keys:
        if not self.typed:
            return super().keys() | {"u": self._undo, "e": self.end}
        leaving = {*_EVERY_MOVE, "enter", "space"} - {"left", "home", "end"}
        return {key: partial(self._set, key) for key in sorted(leaving)} | {"escape": self._clear}

    def _set(self, key: str) -> None:
        typed, self.typed = self.typed, ""
        self._set_cell(self.cell, typed)
        self.move(key)

    def _clear(self) -> None:
        self.typed = ""

    def entry_label(self) -> str:
        return "new value: "

    def hints(self) -> list[Hint]:
        return [("←↑↓→", "choose"), ("enter", "set it"), ("u", "undo"), ("escape", "done")]
