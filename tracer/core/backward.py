"""The backward pass, derived from the forward rules. It is more rules, of the same few kinds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import reduce
from operator import eq

from tracer.core.operations import OPERATIONS, chain
from tracer.core.picks import inverse
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    PADDING,
    Aside,
    Axis,
    Case,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Op,
    Sheet,
    Tensor,
    Transpose,
    View,
    enter_rule,
    op,
    total,
)
from tracer.core.views import each_turned

Path = tuple[Formula, Formula]  # an operand, and the blame that one use hands back to it
# A slope that reads better on paper than the derived one: from a tensor's blame, its paths back.
Declared = Callable[[Formula], list[Path]]

_LONGEST_RUN = 16


def backward(
    rules: Sheet,
    shapes: Mapping[Tensor, Layout],
    declared: Mapping[Tensor, Declared],
    loss: Tensor,
    start: Formula = ONE,
    finish: Callable[[Tensor, Formula], Formula] = lambda tensor, gradient: gradient,
) -> Sheet:
    """A rule for the gradient of all that the `loss` rests on, each the sum over its uses.

    `start` is the loss's own blame. `finish` has the last word on each gradient's rule.
    """
    paths: dict[Tensor, list[Formula]] = {}
    shapes = {**shapes, **{tensor.gradient: shapes[tensor] for tensor in rules}}
    for tensor, rule in reversed(rules.items()):
        if tensor != loss and tensor not in paths:
            continue
        blame = start if tensor == loss else tensor.gradient
        if tensor in declared:
            shares = declared[tensor](blame)
            found = [x for operand, share in shares for x in _back(operand, operand, share, shapes)]
        else:
            found = list(_back(rule, tensor, blame, shapes))
        # A gradient is written once its last use is in: a layer's own first, then the way on.
        for source, path in sorted(found, key=lambda each: not each[0].is_parameter):
            paths[source] = [*paths.pop(source, []), path]
    sheet: Sheet = {}
    for tensor, uses in paths.items():
        enter_rule(sheet, tensor.gradient, finish(tensor, _sum_of(uses)))
    return sheet


def _sum_of(paths: list[Formula]) -> Formula:
    """One after another. Very many go by subtotals, since a formula is walked by recursion."""
    if len(paths) > _LONGEST_RUN:
        firsts = range(0, len(paths), _LONGEST_RUN)
        return _sum_of([_sum_of(paths[first : first + _LONGEST_RUN]) for first in firsts])
    return reduce(lambda so_far, path: (so_far + path).named("paths"), paths)


def _back(
    formula: Formula, result: Formula, blame: Formula, shapes: Mapping[Tensor, Layout]
) -> Iterator[tuple[Tensor, Formula]]:
    """The paths through a formula, whose value is `result`, to each tensor that it reads."""
    if isinstance(formula, Tensor):
        yield formula, blame
    for operand, share in _shares(formula, result, blame, shapes):
        yield from _back(operand, operand, share, shapes)


def _shares(
    formula: Formula, result: Formula, blame: Formula, shapes: Mapping[Tensor, Layout]
) -> Iterator[Path]:
    """One primitive's operands, each with its share of the blame."""
    match formula:
        case Op(name, operands):
            shares = OPERATIONS[name].back(blame, result, *operands)
            for operand, share in zip(operands, shares, strict=True):
                if share is not None:
                    yield operand, _unstretched(share, formula, operand, shapes)
        case Dot(left, right, stacks):
            turned = [each_turned(x, shape_of(x, shapes), stacks) for x in (left, right)]
            yield left, Dot(blame, turned[1], stacks)
            yield right, Dot(turned[0], blame, stacks)
        case Transpose(of) if isinstance(blame, Dot) and blame.stacks == 1:
            yield of, Dot(blame.right.T, blame.left.T)
        case Transpose(of):
            yield of, blame.T
        case Fold() | Gather():
            yield formula.of, _spread_over(formula, result, blame)
        case View((source,), layout, picks):
            own = shape_of(source, shapes)
            undone = inverse(picks, own[0] * own[1])
            if undone and shape_of(blame, shapes) == layout:
                yield source, View((blame,), own, undone)
            else:
                yield source, Gather("add", blame, layout, own, picks)
        case View(sources, layout, picks):
            first = 0
            for source in sources:
                own = shape_of(source, shapes)
                cells = range(first, first := first + own[0] * own[1])
                inside = [pick - cells.start if pick in cells else PADDING for pick in picks]
                yield source, Gather("add", blame, layout, own, inside)


def _unstretched(
    share: Formula, whole: Formula, operand: Formula, shapes: Mapping[Tensor, Layout]
) -> Formula:
    """A cell that was stretched along a row or a column was used once in each place."""
    for axis in Axis:
        if shape_of(operand, shapes)[axis] < shape_of(whole, shapes)[axis]:
            share = total(share, axis)
    return share


def _spread_over(fold: Fold | Gather, result: Formula, blame: Formula) -> Formula:
    """Each term of a total gets all of its blame. The largest's goes to the winners, shared."""

    def spread(folded: Formula) -> Formula:
        return View((folded,), fold.spread, fold.picks) if isinstance(fold, Gather) else folded

    if fold.op == "add":
        return spread(blame)
    wins = op("equal", fold.of, spread(result)).named("wins")
    if isinstance(fold, Gather):
        winners = spread(
            Aside("winners", Gather("add", wins, fold.spread, fold.layout, fold.picks))
        )
    else:
        winners = Aside("winners", total(wins, fold.axis))
    alone = chain(spread(blame), wins)
    return Forms(alone / winners, (Case(winners, eq, Decimal(1), alone),))
