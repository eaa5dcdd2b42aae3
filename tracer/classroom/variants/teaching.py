"""What makes numbers good to learn from. Frozen: a change here would change every variant.

The bounds are set so that the usual slips change the first number that they touch.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from tracer.core.evaluate import Matrix
from tracer.lesson.lesson import Lesson
from tracer.nn.names import LOSS
from tracer.nn.network import Dense
from tracer.steps.run import Run

_CLEAR_OF_ZERO = Decimal("0.1")  # so that no rounding flips a gate
# The least size of the first example's score, and the greatest of any. Nearer to 0 than 0.8, a
# sigmoid has scores at which its slope, taken from the wrong number, comes out right.
_SIZES = {
    "sigmoid": (Decimal("0.8"), Decimal("2.4")),
    "tanh": (Decimal("0.3"), Decimal("1.4")),
    "gelu": (Decimal("0.3"), Decimal("1.8")),
    "softmax": (_CLEAR_OF_ZERO, Decimal("1.6")),
}
_GATED = ("relu", "leaky_relu")
_LEAST_SLOPES = Decimal("0.1"), Decimal("0.02"), Decimal("0.002")  # last layer, next, the rest


def gates_wanted(layer: Dense, authors: Sequence[Decimal]) -> list[bool]:
    """Which gates are open for the first example: the same in every variant, so that each student
    has the same work. They are the author's if those are mixed, or else all but the last."""
    if layer.activation not in _GATED:
        return []
    are_open = [score > 0 for score in authors]
    if len(set(are_open)) > 1:
        return are_open
    return [unit < max(1, layer.units - 1) for unit in range(layer.units)]


def poor_units(
    layer: Dense, weights: Matrix, scores: Matrix, gates: Sequence[bool], anyone: int
) -> set[int]:
    """The units to draw again. A flaw of the layer as a whole is laid on `anyone`."""
    columns = list(zip(*scores, strict=True))
    poor = {unit for unit, own in enumerate(columns) if not _scores_teach(layer.activation, own)}
    first = scores[0]
    poor |= {unit for unit, is_open in enumerate(gates) if (first[unit] > 0) != is_open}
    if layer.units <= 4 and len(set(first)) < len(first):
        poor.add(anyone)
    if layer.units == layer.inputs > 1 and weights[0][1] == weights[1][0]:
        poor.add(0)
    return poor


def _scores_teach(activation: str, scores: Sequence[Decimal]) -> bool:
    sizes = [score.copy_abs() for score in scores]
    if activation not in _SIZES:
        return min(sizes) >= _CLEAR_OF_ZERO
    least, most = _SIZES[activation]
    return sizes[0] >= least and max(sizes) <= most


def learning_flaws(lesson: Lesson, must_improve: bool) -> int:
    """A count of layers that barely learn, units that get no blame, and a step that overshoots."""
    run = Run(lesson)
    worked, flaws = run.exact(), 0
    for depth, layer in enumerate(reversed(run.lesson.dense.layers)):
        steepest = max(slope.copy_abs() for row in worked.whole(layer.table("dw")) for slope in row)
        flaws += steepest < _LEAST_SLOPES[min(depth, 2)]
        if depth and not layer.dropout:
            flaws += sum(not blame for blame in worked.whole(layer.table("da"))[0])
    return flaws + (must_improve and not improves(run))


def improves(run: Run) -> bool:
    return run.exact(1).cell(LOSS) < run.exact().cell(LOSS)
