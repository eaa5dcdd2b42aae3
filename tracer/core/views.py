"""Moving cells about in tensors of any number of axes. Each move is one view."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from tracer.core.picks import Lattice
from tracer.core.shapes import Mismatch, spoken
from tracer.core.tree import Formula, Layout, Shape, View, layout_of
from tracer.refusal import Refusal

MOST_AXES = 6
MOST_CELLS = 2_000_000  # in one tensor


class Shaped(NamedTuple):
    """A formula, laid out in rows and columns, and the axes that it really has."""

    formula: Formula
    shape: Shape

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def offsets(self) -> list[Sequence[int]]:
        """For each axis, how far each index along it lies from the first cell."""
        strides = (prod(self.shape[axis + 1 :]) for axis in range(len(self.shape)))
        return [range(0, n * step, step) for n, step in zip(self.shape, strides, strict=True)]


def allowed(shape: Shape) -> Shape:
    if len(shape) > MOST_AXES or prod(shape) > MOST_CELLS:
        raise Refusal(
            f"this would be {spoken(shape)}, past the limit of {MOST_AXES} axes and "
            f"{MOST_CELLS:,} cells in one tensor"
        )
    return shape


def positions(offsets: Sequence[Sequence[int]]) -> Lattice:
    return Lattice(tuple(offsets))


def view(sources: Sequence[Shaped], shape: Shape, picks: Sequence[int]) -> Shaped:
    return Shaped(View(tuple(x.formula for x in sources), layout_of(shape), picks), shape)


def reshaped(of: Shaped, shape: Shape) -> Shaped:
    """It makes no new cells, so stored weights may have more than the limit."""
    if len(shape) > MOST_AXES:
        allowed(shape)
    if layout_of(shape) == layout_of(of.shape):
        return Shaped(of.formula, shape)
    return view([of], shape, range(of.size))


def selected(of: Shaped, choices: Sequence[int | Sequence[int]]) -> Shaped:
    """Along each of its first axes, one index, which drops the axis, or several."""
    offsets, shape = of.offsets, list[int]()
    for axis, choice in enumerate(choices):
        chosen = [choice] if isinstance(choice, int) else choice
        if chosen != range(of.shape[axis]):
            offsets[axis] = tuple(offsets[axis][index] for index in chosen)
        shape += [] if isinstance(choice, int) else [len(choice)]
    return view([of], allowed((*shape, *of.shape[len(choices) :])), positions(offsets))


def permuted(of: Shaped, order: Sequence[int]) -> Shaped:
    shape, offsets = tuple(of.shape[axis] for axis in order), of.offsets
    return view([of], shape, positions([offsets[axis] for axis in order]))


def transposed(of: Shaped) -> Shaped:
    """The last two axes change places. A list becomes a column."""
    if (axes := len(of.shape)) <= 2:
        return Shaped(of.formula.T, layout_of(of.shape)[::-1] if axes else ())
    return permuted(of, [*range(axes - 2), axes - 1, axes - 2])


def each_turned(matrices: Formula, layout: Layout, stacks: int) -> Formula:
    """Each of a stack of matrices, transposed."""
    shape = (stacks, layout[0] // stacks, layout[1]) if stacks > 1 else layout
    return transposed(Shaped(matrices, shape)).formula


def repeated(of: Shaped, shape: Shape) -> Shaped:
    """With a cell for each of this shape's, along the axes that it stretches on."""
    padded = Shaped(of.formula, (1,) * (len(shape) - len(of.shape)) + of.shape)
    if padded.shape == shape:
        return padded
    offsets = [x if len(x) == n else (0,) * n for x, n in zip(padded.offsets, shape, strict=True)]
    return view([of], shape, positions(offsets))


def common_shape(shapes: Sequence[Shape]) -> Shape:
    """As in numpy: axes pair off from the last, and one of size 1 stretches."""
    axes = max(map(len, shapes))
    padded = [(1,) * (axes - len(shape)) + shape for shape in shapes]
    common = tuple(map(max, zip(*padded, strict=True)))
    if any(n not in (1, whole) for shape in padded for n, whole in zip(shape, common, strict=True)):
        said = " does not fit ".join(map(spoken, shapes))
        if any(len(x) == 2 and x[:1] in shapes for x in shapes):
            said += "; to give each row its own number, make the list a column with transpose(…)"
        raise Mismatch(said)
    return allowed(common)


def stretched(of: Shaped, shape: Shape) -> Formula:
    """Ready to meet a tensor of this shape. One row, or one column, stretches by itself."""
    if layout_of(of.shape)[0] in (1, layout_of(shape)[0]):
        return of.formula
    return repeated(of, (*shape[:-1], of.shape[-1])).formula


def stacked(parts: Sequence[Shaped]) -> Shaped:
    """Along a new first axis."""
    if len({part.shape for part in parts}) > 1:
        raise Mismatch(f"only equal shapes stack, not {_listed(parts)}")
    shape = allowed((len(parts), *parts[0].shape))
    return view(parts, shape, range(prod(shape)))


def joined(parts: Sequence[Shaped], axis: int = -1) -> Shaped:
    """Along the last axis, or along one that is counted from 0."""
    others = {(x.shape[:axis], x.shape[axis:][1:], max(1, len(x.shape))) for x in parts}
    if len(others) > 1:
        which = "their last axis" if axis < 0 else f"axis {axis}"
        raise Mismatch(f"shapes that join differ only in {which}, unlike {_listed(parts)}")
    before, after, _ = others.pop()
    rows, first, spans = prod(before), 0, []
    for part in parts:
        spans.append((first, part.size // rows))
        first += part.size
    shape = allowed((*before, first // rows // prod(after), *after))
    picks = [start + row * n + k for row in range(rows) for start, n in spans for k in range(n)]
    return view(parts, shape, picks)


def _listed(parts: Sequence[Shaped]) -> str:
    return " and ".join(dict.fromkeys(spoken(part.shape) for part in parts))
