"""A window on an image, for a step of a convolution or a pool; and an embedding's picked row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import prod

from tracer.content.blocks import Span, Tone
from tracer.content.figures import BLANKS, HOLE, Equation, Frame, Grid, Term, window
from tracer.core.evaluate import Pass
from tracer.core.tree import Cell, Tensor, layout_of, rewrite, tensors_in
from tracer.core.views import Shaped, reshaped
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.embedding import Embedding
from tracer.nn.layers.layer import whole
from tracer.nn.layers.pooling import Pooling
from tracer.nn.layers.windows import Window, plane_of
from tracer.nn.names import indices_of
from tracer.notation.typeset import inline
from tracer.pages.figures.operands import (
    Labels,
    Place,
    Shown,
    cells_near,
    grid_of,
    home_of,
    place_of,
    stressed,
)
from tracer.steps.working import Step

_MOST_PLANES = 3  # channels or filters, round the live one
Spot = tuple[int, int, int]  # a plane, and a row and column of it


class Planes:
    """The tensors of one step, as stacks of their last two axes."""

    def __init__(self, worked: Pass[Decimal], shown: Shown, cell: Cell, step: Step | None) -> None:
        self.worked, self.shown, self.cell, self.step = worked, shown, cell, step

    def is_target(self, x: Shaped | None) -> bool:
        """Whether the step works out a cell of its gradient."""
        is_behind = x and tensors_in(x.formula) == [self.cell.table.of]
        return bool(x and is_behind and self.spot(gradient(x), self.cell))

    def spot(self, x: Shaped, cell: Cell) -> Spot | None:
        if not (at := place_of(x.formula, cell, self.worked.shapes)):
            return None
        return *divmod(at[0], plane_of(x.shape)[0]), at[1]

    def target(self, x: Shaped) -> Spot:
        return self.spot(x, self.cell) or (0, 0, 0)

    def read(self, x: Shaped) -> Spot | None:
        """Where the step last read it."""
        cells = cells_near(self.step) if self.step else ()
        return next(filter(None, (self.spot(x, cell) for cell in cells)), None)

    def grid(
        self,
        x: Shaped,
        plane: int,
        focus: Sequence[int],
        read: Sequence[Place] = (),
        frame: Frame | None = None,
        padding: Sequence[int] = (0, 0),
    ) -> Grid:
        """`focus`, `read` and `frame` count from the corner of the padding."""
        (height, width), name = plane_of(x.shape), inline(x.formula)
        if prod(x.shape[:-2]) > 1:
            name += f"[{','.join(map(str, indices_of(x.shape, plane * height, 0)[:-2]))}]"

        def home(row: int, column: int) -> Cell | None:
            row, column = row - padding[0], column - padding[1]
            if 0 <= row < height and 0 <= column < width:
                return home_of(x.formula, plane * height + row, column, self.worked.shapes)
            return None

        shape = height + 2 * padding[0], width + 2 * padding[1]
        title = name + f"  {height}×{width}" * (shape != (1, 1))
        grid = grid_of(title, shape, home, self.shown, self.worked)
        return stressed(replace(grid, focus=(focus[0], focus[1]), read=tuple(read), frame=frame))

    def one(self, x: Shaped, spot: Spot) -> Grid:
        """With a frame round one cell."""
        return self.grid(x, spot[0], spot[1:], (), _one(spot[1:], "result") if x.size > 1 else None)


def gradient(x: Shaped) -> Shaped:
    formula = rewrite(x.formula, lambda node: node.gradient if isinstance(node, Tensor) else node)
    return Shaped(formula, x.shape)


def _frame(slide: Window, place: Sequence[int], tone: Tone = "first") -> Frame:
    """Counted from the corner of the padding."""
    rows, columns = replace(slide, padding=(0, 0)).covers(place)
    return Frame(rows, columns, tone)


def _within(frame: Frame, offset: Sequence[int]) -> Place:
    return frame.rows[offset[0]], frame.columns[offset[1]]


def _covering(slide: Window, at: Sequence[int]) -> list[tuple[Place, Place]]:
    """Each place whose window has this padded cell, and where in that window it is."""
    down, across = (
        [(k, at[axis] - k * stride) for k in range(count) if 0 <= at[axis] - k * stride < size]
        for axis, (count, stride, size) in enumerate(
            zip(slide.places, slide.stride, slide.size, strict=True)
        )
    )
    return [((i, j), (u, v)) for (i, u), (j, v) in product(down, across)]


def _every(sides: Sequence[int]) -> list[Place]:
    return list(product(range(sides[0]), range(sides[1])))


def _summed(pairs: Sequence[tuple[Grid, Grid]], shown: range, count: int) -> Iterator[Term]:
    """Σ a ⊙ b + Σ c ⊙ d, with dots for those that are left out."""
    for k, (first, second) in zip(shown, pairs, strict=True):
        lead = "+ " if k > shown.start else "⋯ + " if k else "  " * (count > 1)
        yield Term(lead + "Σ ", first)
        yield Term("⊙ ", second, " + ⋯" * (k == shown[-1] < count - 1))


def _titled(formula: str, slide: Window, is_pool: bool = False) -> str:
    def pair(sides: Sequence[int]) -> str:
        return "×".join(map(str, dict.fromkeys(sides[slide.size[0] == slide.places[0] == 1 :])))

    usual = slide.size if is_pool else (1, 1)
    notes = [f"stride {pair(slide.stride)}"] * (slide.stride != usual)
    return ", ".join([formula, *notes, *[f"padding {HOLE}"] * any(slide.padding)])


def convolution(planes: Planes, layer: Convolution, result: Tensor) -> Equation | None:
    if planes.cell.table == result:
        return _forward(planes, layer, whole(result))
    blame = whole(result.gradient)
    if planes.is_target(layer.kernel):
        return _to_the_kernel(planes, layer, blame)
    if planes.is_target(layer.x):
        return _to_the_image(planes, layer, blame)
    if not (layer.bias and planes.is_target(layer.bias)):
        return None
    own = gradient(reshaped(layer.bias, (layer.filters,)))
    plane, *place = planes.read(blame) or (planes.target(own)[2], 0, 0)
    summed = planes.grid(blame, plane, place, _every(layer.window.places))
    terms = Term("Σ ", summed), Term("= ", planes.grid(own, 0, planes.target(own)[1:]))
    return Equation(f"{inline(own.formula)} = Σ {inline(blame.formula)}", terms)


def _forward(planes: Planes, layer: Convolution, z: Shaped) -> Equation:
    slide, channels, (plane, *place) = layer.window, layer.channels, planes.target(z)
    example, own = divmod(plane, layer.filters)
    live, *offset = planes.read(layer.kernel) or (0, 0, 0)
    frame, all_of = _frame(slide, place), _frame(slide, (0, 0), "second")
    under, shown = frame.cells, window(channels, live % channels, _MOST_PLANES)
    pairs = [
        (
            planes.grid(
                layer.x, example * channels + c, _within(frame, offset), under, frame, slide.padding
            ),
            planes.grid(layer.kernel, own * channels + c, offset, _every(slide.size), all_of),
        )
        for c in shown
    ]
    terms = list(_summed(pairs, shown, channels))
    formula = f"{inline(z.formula)} = Σ window ⊙ {inline(layer.kernel.formula)}"
    if layer.bias:
        terms.append(Term("+ ", planes.grid(reshaped(layer.bias, (layer.filters,)), 0, (0, own))))
        formula += f" + {inline(layer.bias.formula)}"
    return Equation(_titled(formula, slide), (*terms, Term("= ", planes.one(z, planes.target(z)))))


def _to_the_kernel(planes: Planes, layer: Convolution, blame: Shaped) -> Equation:
    """A weight met one cell in each window, and sums the blame of all of them."""
    slide, own = layer.window, gradient(layer.kernel)
    plane, *offset = planes.target(own)
    filter_, channel = divmod(plane, layer.channels)
    live, *place = planes.read(blame) or (0, 0, 0)
    places, examples = _every(slide.places), blame.size // prod(slide.places) // layer.filters
    met, frame = (
        [_within(_frame(slide, at), offset) for at in places],
        _frame(slide, place, "second"),
    )
    example = live // layer.filters
    pair = (
        planes.grid(blame, example * layer.filters + filter_, place, places, _one(place, "first")),
        planes.grid(
            layer.x,
            example * layer.channels + channel,
            _within(frame, offset),
            met,
            frame,
            slide.padding,
        ),
    )
    terms = _summed([pair], range(example, example + 1), examples)
    formula = f"{inline(own.formula)} = Σ {inline(blame.formula)} ⊙ the cells that it met"
    result = Term("= ", planes.one(own, planes.target(own)))
    return Equation(_titled(formula, slide), (*terms, result))


def _one(place: Sequence[int], tone: Tone) -> Frame:
    return Frame(range(place[0], place[0] + 1), range(place[1], place[1] + 1), tone)


def _to_the_image(planes: Planes, layer: Convolution, blame: Shaped) -> Equation | None:
    """A cell was under several windows, and met a different weight in each."""
    slide, own = layer.window, gradient(layer.x)
    plane, row, column = planes.target(own)
    example, channel = divmod(plane, layer.channels)
    at = row + slide.padding[0], column + slide.padding[1]
    if not (covering := dict(_covering(slide, at))):
        return None
    live, i, j = planes.read(blame) or (0, *next(iter(covering)))
    shown = window(layer.filters, live % layer.filters, _MOST_PLANES)
    places, offsets, offset = list(covering), list(covering.values()), covering[i, j]
    pairs = [
        (
            planes.grid(blame, example * layer.filters + f, (i, j), places, _one((i, j), "first")),
            planes.grid(
                layer.kernel, f * layer.channels + channel, offset, offsets, _one(offset, "second")
            ),
        )
        for f in shown
    ]
    result = planes.grid(own, plane, at, (), _frame(slide, (i, j), "result"), slide.padding)
    formula = f"{inline(own.formula)} = Σ {inline(blame.formula)} ⊙ the weights that it met"
    terms = *_summed(pairs, shown, layer.filters), Term("= ", result)
    return Equation(_titled(formula, slide), terms)


def pooling(planes: Planes, layer: Pooling, result: Tensor) -> Equation | None:
    slide, pooled, is_max = layer.window, whole(result), layer.fold == "max"
    if planes.cell.table == result:
        spot = planes.target(pooled)
        plane, frame = spot[0], _frame(slide, spot[1:])
        focus = (planes.read(layer.x) or (0, *_within(frame, (0, 0))))[1:]
        x = planes.grid(layer.x, plane, focus, frame.cells, frame)
        out = planes.one(pooled, spot)
        is_won = is_max and out.at(*out.focus).text not in BLANKS
        how = "max" if is_max else "mean"
        terms = Term(f"{how} ", _winners(x, [frame] * is_won)), Term("= ", out)
        return Equation(_titled(f"{inline(result)} = {how} of a window", slide, True), terms)
    if not planes.is_target(layer.x):
        return None
    own, blame = gradient(layer.x), whole(result.gradient)
    plane, *at = planes.target(own)
    if not (places := [place for place, _ in _covering(slide, at)]):
        return None
    place = (planes.read(blame) or (0, *places[0]))[1:]
    frame = _frame(slide, place, "result")
    arriving = planes.grid(blame, plane, place, places, _one(place, "first"))
    steps = [Term("Σ " * (len(places) > 1), arriving, "" if is_max else f" ÷ {layer.divisor}")]
    if is_max:
        x = planes.grid(layer.x, plane, at, frame.cells, frame._replace(tone="second"))
        steps.append(Term("→ ", _winners(x, [_frame(slide, each) for each in places])))
    how = "goes to each window's (winner)" if is_max else "is shared within each window"
    steps.append(Term("= ", planes.grid(own, plane, at, (), frame)))
    return Equation(_titled(f"{inline(blame.formula)} {how}", slide, True), tuple(steps))


def _winners(x: Grid, frames: Sequence[Frame]) -> Grid:
    """The first largest cell of each frame is ringed."""
    assert x.final
    number = x.final.number
    won = {max(frame.cells, key=lambda at: number(*at)) for frame in frames}

    def cell(row: int, column: int) -> Span:
        span = x.cell(row, column)
        return span._replace(tone="good") if (row, column) in won else span

    return replace(x, cell=cell)


def embedding(planes: Planes, layer: Embedding, result: Tensor, labels: Labels) -> Equation | None:
    count, width = layer.tokens.size, layer.width
    table = reshaped(layer.table, (layer.table.shape[0], width))
    tokens, picked = reshaped(layer.tokens, (count, 1)), reshaped(whole(result), (count, width))
    rows = layer.rows or [int(planes.worked.evaluate(tokens.formula, k)) - 1 for k in range(count)]
    (source, *_), layout = tensors_in(table.formula), layout_of(table.shape)
    name = (planes.worked.shapes[source] == layout and labels(source, 0)) or (lambda k: str(k + 1))

    def framed(x: Shaped, row: int, column: int, tone: Tone, read: Sequence[Place] = ()) -> Grid:
        grid = planes.grid(
            x, 0, (row, column), read, Frame(range(row, row + 1), range(width), tone)
        )
        is_by_token = x is picked or x is blame
        return replace(grid, row_name=(lambda k: name(rows[k])) if is_by_token else name)

    blame = gradient(picked)
    if planes.cell.table == result:
        _, token, column = planes.target(picked)
        terms = (
            Term("", framed(table, rows[token], column, "first")),
            Term("→ ", framed(picked, token, column, "result")),
        )
        return Equation(f"Each token picks a row of {inline(table.formula)}", terms)
    if not planes.is_target(table):
        return None
    _, row, column = planes.target(own := gradient(table))
    pickers = [(token, column) for token in range(count) if rows[token] == row]
    token = (planes.read(blame) or (0, *(pickers or [(0, 0)])[0]))[1]
    arriving = framed(blame, token, column, "first", pickers)
    if not pickers:
        arriving = replace(arriving, frame=Frame(range(0), range(0)))
    terms = Term("Σ ", arriving), Term("= ", framed(own, row, column, "result"))
    return Equation(f"A row of {inline(own.formula)} sums the tokens that picked it", terms)
