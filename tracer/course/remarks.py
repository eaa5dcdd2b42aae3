"""What spoils a lesson without making it wrong. An author may mean it, so these only remark."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal

from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.lesson.lesson import Lesson
from tracer.nn.custom import Custom
from tracer.nn.names import Quantity
from tracer.nn.network import Dense
from tracer.refusal import Fault, Refusal
from tracer.steps.drift import drift
from tracer.steps.run import Run, run_of

NOTHING_VARIES = (
    "every variant has the same numbers; only a network, a model and `work` entries with "
    "`vary: true` vary, and only where not pinned and no algebra page makes a claim about them"
)
_MOST_PRODUCTS = 100_000  # a larger network is not one to work by hand
_GATED = ("relu", "leaky_relu")
_SATURATED = Decimal("0.999")


def remarks(lesson: Lesson) -> Iterator[Fault]:
    """Each has the key of the layer or the entry that it is about."""
    if lesson.model and not lesson.data and isinstance(model := lesson.network, Custom):
        yield from model.built(lesson.batch_size).stretching.remarks
        if model.parameters and not model.loss:
            said = 'no entry is called "loss", so the model runs forward only and learns nothing'
            yield Fault(said, key=("model",))
    biased = [layer.biases is not None for layer in lesson.layers]
    if biased.count(False) == 1 < len(biased):
        n = biased.index(False)
        said = f"only layer {n + 1} has no biases; if that is an oversight, add `biases:`"
        yield Fault(said, key=("layers", n))
    if not (lesson.layers and _is_by_hand(lesson)):
        return
    run = run_of(lesson)
    for layer in run.lesson.dense.layers:
        for said in filter(None, (_flipped_gate(run, layer), _saturation(run, layer))):
            yield Fault(said, key=("layers", layer.number - 1))
    if run.network.loss:
        yield from _dead_layers(run)


def drifts(lesson: Lesson, names: Iterable[str]) -> Iterator[Fault]:
    """The first of these quantities that rounding has carried far off; the rest follow from it."""
    if not _is_by_hand(lesson):
        return
    run, quantities = run_of(lesson), []
    for name in names:
        with suppress(Refusal):  # a whole tensor, or a name of the page's own
            quantities.append(run.quantity(name))
    for quantity in sorted(quantities, key=lambda quantity: quantity.update):
        if said := drift(str(quantity), run.value(quantity), lesson.digits):
            yield Fault(said, key=("layers" if lesson.layers else "model",))
            return


def _is_by_hand(lesson: Lesson) -> bool:
    return not lesson.data and lesson.network.weight_count * lesson.batch_size <= _MOST_PRODUCTS


def _scores(run: Run, layer: Dense) -> Iterator[tuple[Quantity | None, Cell]]:
    for row in range(run.examples()):
        for unit in range(layer.units):
            cell = Cell(layer.table("z"), row, unit)
            yield Quantity.of(cell, run.examples()), cell


def _flipped_gate(run: Run, layer: Dense) -> str | None:
    for name, cell in _scores(run, layer) if layer.activation in _GATED else ():
        written, exact = run.written()[cell], run.exact()[cell]
        if (written > 0) != (exact > 0):
            return (
                f"rounding flips a gate: {name} is written {pretty(written)} but is exactly "
                f"{pretty(brief(exact))}; move it away from 0, or raise `digits`"
            )
    return None


def _saturation(run: Run, layer: Dense) -> str | None:
    curved = layer.activation in ("sigmoid", "tanh", "softmax")
    for name, cell in _scores(run, layer) if curved else ():
        output = run.exact()[cell._replace(table=layer.table("a"))]
        at_floor = layer.activation == "sigmoid" and output < 1 - _SATURATED
        if at_floor or output.copy_abs() > _SATURATED:
            return (
                f"a unit is saturated: {name} is {pretty(run.written()[cell])}, where "
                f"{layer.activation} is all but flat; use smaller weights or inputs"
            )
    return None


def _dead_layers(run: Run) -> Iterator[Fault]:
    worked, layers = run.written(), run.lesson.dense.layers
    dead = [x.number for x in layers if not any(map(any, worked.whole(x.table("dw"))))]
    if not dead:
        return
    which = "the network" if len(dead) == len(layers) else f"layer {', '.join(map(str, dead))}"
    shut = [
        x
        for x in layers
        if x.activation == "relu" and not any(map(any, worked.whole(x.table("a"))))
    ]
    if any(x.activation == "step" for x in layers[dead[-1] - 1 : -1]):
        advice = "a step is flat, so only the last layer learns; use sigmoid before it"
    elif run.lesson.is_perceptron or run.lesson.loss == "hinge":
        return  # these rules rest on an example that they get right
    elif shut:
        advice = f"every gate of layer {shut[0].number} is shut, so change a number to open one"
    elif not any(map(any, worked.whole(layers[-1].table("dz")))):
        advice = "the outputs already meet their targets"
    else:
        advice = "look for inputs or weights that are 0, or examples that cancel"
    said = f"every weight's gradient in {which} is 0; {advice}"
    yield Fault(said, key=("layers", (shut[0].number if shut else dead[0]) - 1))
