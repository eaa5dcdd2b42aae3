"""A page of prose, with the network or some of its matrices beside it if the author likes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tracer.content.blocks import Span
from tracer.content.figures import Bars, Figure, Grid
from tracer.core.evaluate import Matrix
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Tensor
from tracer.lesson.lesson import Lesson
from tracer.pages.captions import Captions
from tracer.pages.fields import Name, Several, key
from tracer.pages.figures.matrices import row_names, size_of
from tracer.pages.figures.network import Moment
from tracer.pages.figures.pictures import bars_of, pictures_of
from tracer.pages.page import Page, PageSpec, prose_beats, under
from tracer.pages.scope import Scope
from tracer.pages.spec import Passages
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.wording import Wording


class Spec(PageSpec):
    text: Passages = key("A page of prose. Each passage in a list is one step.")
    show: Several[Name] = key(
        "Beside the prose: `network` (before the pass), `outputs` (after it), a `gallery` of the "
        "data, or matrices like W1, which may be `W1 as pictures` or `A2 as bars`.",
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
    if name == "gallery" and name not in scope.lesson.captions:
        from tracer.pages.training.gallery import data_gallery

        return data_gallery(scope.lesson)
    name, _, manner = name.partition(" as ")
    if manner not in ("", "bars", "pictures"):
        raise Refusal(f"write `{name} as bars` or `{name} as pictures`")
    if manner == "pictures":
        return (pictures_of(name, scope.numbers(name), scope.shape(name)),)
    rows = scope.matrix(name)
    layout, table = (len(rows), len(rows[0])), Tensor(name, shape=scope.shape(name))
    down = across = None
    if scope.lesson.model and (whole := run_of(scope.lesson).tensor(name)):
        down, across = (Captions.of_model(scope.lesson).labels(whole[0], k) for k in (0, 1))
    if manner == "bars":
        return (_bars(name, rows, (down, across), scope.lesson),)
    title, down = f"{name}  {size_of(table, layout)}", down or row_names(table)
    return (
        Grid(title, layout, lambda r, c: Span(pretty(rows[r][c])), down, across, is_matrix=True),
    )


def _bars(
    name: str, rows: Matrix, labels: Sequence[Callable[[int], str] | None], lesson: Lesson
) -> Bars:
    numbers = [number for row in rows for number in row]
    if (len(rows) > 1 and len(rows[0]) > 1) or min(numbers) < 0:
        raise Refusal(f"bars need one row or column of numbers, none negative, and {name} is not")
    names = lesson.output_names or lesson.classes
    if len(names) != len(numbers):
        names = tuple(str(k + 1) for k in range(len(numbers)))
    return bars_of(name, numbers, labels[len(rows) == 1] or names.__getitem__)
