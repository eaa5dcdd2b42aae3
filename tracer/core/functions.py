"""From a formula as it was typed, on tensors of any number of axes, to the core's primitives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import prod

from tracer.core import views
from tracer.core.shapes import Mismatch, spoken
from tracer.core.tree import (
    PADDING,
    Aside,
    Axis,
    Call,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Number,
    Op,
    Shape,
    Tensor,
    Transpose,
    View,
    layout_of,
)
from tracer.core.views import Shaped
from tracer.refusal import Refusal, counted, suggestion


class Lowering(ABC):
    """A subclass says what names mean, and what becomes of each result on the way."""

    SPANS = ("span", "onward", "up_to", "every")

    @abstractmethod
    def named(self, name: str) -> Shaped: ...

    @abstractmethod
    def numbers(self, name: str) -> Sequence[Decimal] | None:
        """A name's cells, row by row, if they are fixed and so can serve as indices."""

    def kept(self, result: Shaped, typed: Formula) -> Shaped:
        """Called with the result of each primitive that does arithmetic."""
        return result

    def operand(self, typed: Formula) -> Shaped:
        """For what reads it more than once, and so needs it worked out already."""
        return self.lower(typed)

    def lower(self, typed: Formula) -> Shaped:
        match typed:
            case Tensor(name):
                return self.named(name)
            case Op(_, operands):
                return self.kept(self._cell_by_cell(typed, list(map(self.lower, operands))), typed)
            case Dot(left, right):
                return self._product(self.lower(left), self.lower(right), typed)
            case Transpose(of):
                return views.transposed(self.lower(of))
            case Fold(name, of, axis):
                return self.kept(_kept_axis_fold(name, self.lower(of), axis), typed)
            case Aside(kind, of):
                inner = self.lower(of)
                return Shaped(Aside(kind, inner.formula), inner.shape)
            case Forms():
                return self._forms(typed)
            case Call():
                return _labelled(self.call(typed), typed)
        return Shaped(typed, ())

    def call(self, call: Call) -> Shaped:
        if call.name == "index":
            return self._index(call)
        if call.name not in SHAPED:
            raise Refusal(f"{call.name} is only for an option, as in causal={call.name}")
        least, most, options, function = SHAPED[call.name]
        if not least <= len(call.arguments) <= (most or len(call.arguments)):
            wanted = counted(least, "value") if most else f"{least} or more values"
            said = f"{call.name} takes {wanted}, not {len(call.arguments)}"
            if options:
                said += f"; name an option, as in {options[0]}=1"
            raise Refusal(said)
        for option, _ in call.options:
            if option not in options:
                advice = suggestion(option, options) if options else "it takes none"
                raise Refusal(f'{call.name} has no option "{option}"; {advice}')
        return function(self, call)

    def whole(self, typed: Formula) -> int:
        if len(found := self.fixed(typed)) != 1:
            raise Refusal(f"this needs one whole number, not {len(found)}")
        return _whole(found[0])

    def fixed(self, typed: Formula) -> Sequence[Decimal]:
        if isinstance(typed, Number):
            return [typed.value]
        if isinstance(typed, Tensor) and (numbers := self.numbers(typed.name)) is not None:
            return numbers
        raise Refusal("an index or a size must be a number, or an entry of numbers that stay fixed")

    def _cell_by_cell(self, node: Op, operands: Sequence[Shaped]) -> Shaped:
        shape = views.common_shape([operand.shape for operand in operands])
        return Shaped(
            replace(node, operands=tuple(views.stretched(x, shape) for x in operands)), shape
        )

    def _forms(self, forms: Forms) -> Shaped:
        def lowered(formula: Formula) -> Formula:
            return self.lower(formula).formula

        textbook = self.lower(forms.textbook)
        cases = tuple(replace(x, probe=lowered(x.probe), form=lowered(x.form)) for x in forms.cases)
        steady = forms.steady and lowered(forms.steady)
        return Shaped(Forms(textbook.formula, cases, steady), textbook.shape)

    def _product(self, left: Shaped, right: Shaped, typed: Formula) -> Shaped:
        """A list is a row, but on the right it stands up as a column if only that fits."""
        across, (down, columns) = layout_of(left.shape)[1], layout_of(right.shape[-2:])
        if len(right.shape) == 1 and across == columns > 1:
            column = Shaped(left.formula @ right.formula.T, (*left.shape[:-1], 1))
            if len(left.shape) <= 2:
                return self.kept(Shaped(column.formula.T, left.shape[:-1]), typed)
            return views.reshaped(self.kept(column, Call("column", (typed,))), left.shape[:-1])
        if across != down:
            shapes = f"{spoken(left.shape)} and {spoken(right.shape)}"
            raise Mismatch(f"rows of {across} cannot be paired with columns of {down}, in {shapes}")
        if len(right.shape) <= 2:
            shape = views.allowed((*left.shape[:-1], columns))
            return self.kept(Shaped(left.formula @ right.formula, shape), typed)
        stack = views.common_shape([left.shape[:-2], right.shape[:-2]])
        rows = left.shape[-2:-1]  # none, for a list
        first = views.repeated(left, views.allowed((*stack, *(rows or (1,)), across)))
        second = views.repeated(right, views.allowed((*stack, down, columns)))
        shape = views.allowed((*stack, *rows, columns))
        return self.kept(Shaped(Dot(first.formula, second.formula, prod(stack)), shape), typed)

    def _index(self, call: Call) -> Shaped:
        of, items = self.lower(call.arguments[0]), call.arguments[1:]
        if len(items) > len(of.shape):
            raise Refusal(f"{spoken(of.shape)} cannot take {len(items)} indices")
        return views.selected(of, [self._choice(of, *pair) for pair in enumerate(items)])

    def _choice(self, of: Shaped, axis: int, item: Formula) -> int | Sequence[int]:
        """Counted from 1 as it is typed, with both ends of a span included."""
        if isinstance(item, Call) and item.name in self.SPANS:
            ends = [_inside(of, axis, self.whole(end)) for end in item.arguments]
            first = ends[0] if item.name in ("span", "onward") else 0
            last = ends[-1] if item.name in ("span", "up_to") else of.shape[axis] - 1
            if first > last:
                raise Refusal(f"the span {first + 1}:{last + 1} is empty; put the lower end first")
            return range(first, last + 1)
        if isinstance(item, Tensor) and (shape := self.lower(item).shape):
            if len(shape) > 1:
                raise Refusal(f"an index is a number or a list, not {spoken(shape)}")
            return self.indices_in(of, axis, item)
        return _inside(of, axis, self.whole(item))

    def indices_in(self, of: Shaped, axis: int, typed: Formula) -> list[int]:
        return [_inside(of, axis, _whole(number)) for number in self.fixed(typed)]


def _inside(of: Shaped, axis: int, index: int) -> int:
    if not 1 <= index <= (size := of.shape[axis]):
        raise Refusal(f"index {index} is outside {spoken(of.shape)}; count from 1 to {size}")
    return index - 1


def _whole(number: Decimal) -> int:
    if number != number.to_integral_value():
        raise Refusal(f"an index or a size must be a whole number, not {number}")
    return int(number)


def _labelled(result: Shaped, typed: Call) -> Shaped:
    if isinstance(result.formula, View):
        return Shaped(replace(result.formula, typed=typed), result.shape)
    return result


def _kept_axis_fold(name: str, of: Shaped, axis: Axis) -> Shaped:
    """Each row's total, or each column's, with a side of 1 left in its place."""
    if axis is Axis.ACROSS:
        return Shaped(Fold(name, of.formula, axis), (*of.shape[:-1], 1) if of.shape else ())
    if len(of.shape) > 2:
        raise Refusal(f"total_down is for a matrix, not {spoken(of.shape)}; use sum with an axis")
    return Shaped(Fold(name, of.formula, axis), (1, *of.shape[1:]) if of.shape[1:] else of.shape)


def _fold_along(name: str, of: Shaped, axis: int) -> Shaped:
    shape = of.shape[:axis] + of.shape[axis + 1 :]
    if len(of.shape) <= 2:
        is_last = axis == len(of.shape) - 1
        return Shaped(Fold(name, of.formula.T if is_last else of.formula, Axis.DOWN), shape)
    offsets = Shaped(of.formula, shape).offsets
    offsets.insert(axis, (0,) * of.shape[axis])
    picks = views.positions(offsets)
    return Shaped(Gather(name, of.formula, layout_of(of.shape), layout_of(shape), picks), shape)


def _fold(name: str, lowering: Lowering, call: Call) -> Shaped:
    return lowering.kept(_folded(name, lowering, call)[0], call)


def _mean(lowering: Lowering, call: Call) -> Shaped:
    summed, count = _folded("add", lowering, call)
    formula, shape = lowering.kept(summed, replace(call, name="sum"))
    return lowering.kept(Shaped((formula / count).named("mean"), shape), call)


def _folded(name: str, lowering: Lowering, call: Call) -> tuple[Shaped, int]:
    """Over every cell or along one axis, and how many terms each result has."""
    of = lowering.lower(call.arguments[0])
    if not call.options:
        row = views.reshaped(of, (of.size,))
        return Shaped(Fold(name, row.formula, Axis.ACROSS), ()), of.size
    axis = _axis(lowering, call, of)
    return _fold_along(name, of, axis), of.shape[axis]


def _reshape(lowering: Lowering, call: Call) -> Shaped:
    of, sizes = lowering.lower(call.arguments[0]), list(map(lowering.whole, call.arguments[1:]))
    known = prod(size for size in sizes if size != -1)
    shape: Shape = tuple(of.size // max(1, known) if size == -1 else size for size in sizes)
    if sizes.count(-1) > 1 or min(shape) < 1 or prod(shape) != of.size:
        asked = "×".join(map(str, sizes))
        raise Mismatch(
            f"{spoken(of.shape)} has {counted(of.size, 'cell')}, which do not fill {asked}"
        )
    return views.reshaped(of, shape)


def _flatten(lowering: Lowering, call: Call) -> Shaped:
    of = lowering.lower(call.arguments[0])
    return views.reshaped(of, (of.size,))


def _stack(lowering: Lowering, call: Call) -> Shaped:
    return views.stacked(list(map(lowering.lower, call.arguments)))


def _join(lowering: Lowering, call: Call) -> Shaped:
    parts = list(map(lowering.lower, call.arguments))
    return views.joined(parts, _axis(lowering, call, parts[0]) if call.options else -1)


def _permute(lowering: Lowering, call: Call) -> Shaped:
    of, order = lowering.lower(call.arguments[0]), list(map(lowering.whole, call.arguments[1:]))
    if sorted(order) != list(range(len(of.shape))):
        raise Refusal(f"permute needs each axis of {spoken(of.shape)} once; the first is 0")
    return views.permuted(of, order)


def _take(lowering: Lowering, call: Call) -> Shaped:
    of, places = map(lowering.lower, call.arguments)
    picks = [_whole(number) - 1 for number in lowering.fixed(call.arguments[1])]
    if not PADDING <= min(picks) <= max(picks) < of.size:
        raise Refusal(f"take counts the cells of {spoken(of.shape)} from 1 to {of.size}, or 0")
    return views.view([of], places.shape, picks)


def _axis(lowering: Lowering, call: Call, of: Shaped) -> int:
    axis, axes = lowering.whole(call.options[0][1]), len(of.shape)
    if not -axes <= axis < axes:
        raise Refusal(f"{spoken(of.shape)} has no axis {axis}; as in PyTorch, the first is 0")
    return axis % axes


# The least and the most operands (None: any number), the options, and the function.
SHAPED: dict[str, tuple[int, int | None, tuple[str, ...], Callable[[Lowering, Call], Shaped]]] = {
    "sum": (1, 1, ("axis",), partial(_fold, "add")),
    "mean": (1, 1, ("axis",), _mean),
    "largest": (1, 1, ("axis",), partial(_fold, "max")),
    "stack": (1, None, (), _stack),
    "join": (1, None, ("axis",), _join),
    "permute": (2, None, (), _permute),
    "take": (2, 2, (), _take),
    "reshape": (2, None, (), _reshape),
    "flatten": (1, 1, (), _flatten),
}
