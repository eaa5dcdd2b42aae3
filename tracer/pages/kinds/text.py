"""A page of prose, with the network or some of its matrices beside it if the author likes."""

from __future__ import annotations

from tracer.content.blocks import Span
from tracer.content.figures import Figure, Grid
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Tensor
from tracer.lesson.lesson import Lesson
from tracer.pages.captions import Captions
from tracer.pages.fields import Name, Several, key
from tracer.pages.figures.matrices import row_names, size_of
from tracer.pages.figures.network import Moment
from tracer.pages.page import Page, PageSpec, prose_beats, under
from tracer.pages.scope import Scope
from tracer.pages.spec import Passages
from tracer.steps.run import run_of
from tracer.steps.wording import Wording


class Spec(PageSpec):
    text: Passages = key("A page of prose. Each passage in a list is one step.")
    show: Several[Name] = key(
        "Beside the prose: `network` (before the pass), `outputs` (after it), or matrices like W1.",
        (),
    )

    def build(self, lesson: Lesson) -> Page:
        scope = Scope(lesson)
        with under("show"):
            figures = [figure for name in self.show for figure in _figures(name, scope)]
        return Page(self, scope, "Story", [prose_beats(self.text, scope, "text")], figures)


def _figures(name: str, scope: Scope) -> tuple[Figure, ...]:
    if name in ("network", "outputs") and name not in scope.lesson.captions:
        lesson, run, model = scope.lesson, run_of(scope.lesson), None
        if lesson.model:
            from tracer.pages.figures.model import ModelPicture

            model = ModelPicture(run, 0, Captions.of_model(lesson).labels)

        def known(cell: Cell) -> bool:
            return name == "outputs" and not cell.table.updated

        return Moment(Wording(lesson), run.written(), known, model=model).figures()
    rows = scope.matrix(name)
    layout, table = (len(rows), len(rows[0])), Tensor(name, shape=scope.shape(name))
    down = across = None
    if scope.lesson.model and (whole := run_of(scope.lesson).tensor(name)):
        down, across = (Captions.of_model(scope.lesson).labels(whole[0], k) for k in (0, 1))
    title, down = f"{name}  {size_of(table, layout)}", down or row_names(table)
    return (
        Grid(title, layout, lambda r, c: Span(pretty(rows[r][c])), down, across, is_matrix=True),
    )
