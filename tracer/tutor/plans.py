"""How to go about a whole cell of a layer, an optimiser or a classifier's loss: a first hint."""

from __future__ import annotations

from tracer.core.tree import Role
from tracer.nn.layers.attention import Attention
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.layer import RESULT, LayerCall, part_of
from tracer.nn.layers.norms import Norm
from tracer.nn.layers.pooling import Pooling
from tracer.nn.layers.recurrent import LSTM, Recurrent
from tracer.steps.working import Step
from tracer.tutor.sequence_slips import shared_weights
from tracer.tutor.variations import layers_in

_GATE = "Take this gate's own row of the scores, in the order i, f, g, o, and apply "
_FORWARD: dict[type[LayerCall], dict[str, str]] = {
    Convolution: {
        RESULT: "Find the window by the stride and any padding. Multiply each cell by the {dial} "
        "over it, and add it all up, with any {nudge}."
    },
    Norm: {
        "mean": "Add up the cells of this one's group, and divide by how many there are.",
        "gaps": "Take its group's mean from the cell.",
        "variance": "Square each gap from the mean, add them up, and divide by n, not n − 1.",
        "spread": "Add eps to the variance, and take the square root.",
        RESULT: "Divide the cell's gap from the mean by its group's spread.",
    },
    Attention: {
        "scores": "The row picks a query and the column a key. Multiply them in pairs, and add.",
        "scaled": "Multiply the score by the scale: unless one is given, that is 1/√d.",
        "totals": "Add up the exponentials along this row, but for any that a mask hides.",
        "weights": "Softmax along the row: this exponential over the total of those in sight.",
        RESULT: "Multiply each token's value by this row's share for that token, and add.",
    },
    Recurrent: {
        "z": "Weigh this step's input by W, and any state from the step before by U. Add them, "
        "with any {nudge}.",
        "h": "Take tanh of this step's score.",
    },
    LSTM: {
        "z": "Weigh this step's input by W, and any output of the step before by U. Add them, "
        "with any {nudge}.",
        **dict.fromkeys("ifo", _GATE + "the {S-curve}."),
        "g": _GATE + "tanh.",
        "c": "Keep the share f of any earlier memory, and add i × g.",
        "h": "Multiply tanh of the memory by the output gate o.",
    },
}
_POOLS = {
    "max": "Find the window, and keep its largest cell.",
    "add": "Find the window, add up its cells, and divide by how many there are.",
}
_POOLS_BACK = {
    "max": "Did this cell win its window? It takes the {blame} of each that it won, and no other.",
    "add": "Each window that holds this cell hands it an equal share of that window's {blame}.",
}
_SHARED = "It was used at many places or steps. Find what each hands back, and add them all up."
_WINDOWS = "For each window over this cell, multiply its {blame} by the {dial} that met it. Add up."
_STATE = "Add the {blame} from this step's own output to any that comes back from the next step."
_BY_ROLE = {
    "add_decay": "Add λ times the number itself to its {slope}.",
    "push": "Keep the momentum's share of the old velocity, and add what is new.",
    "blend": "Keep the share β of the old average, and let in 1 − β of what is new.",
    "pile_up": "Square the {slope}, and add it to the total so far.",
    "hinge": "Multiply the output by the target, 1 or −1. How far short of 1 is that, if at all?",
    "hinge_slope": "If the margin fell short of 1, the slope is minus the target. If not, it is 0.",
    "perceptron": "Take the target from the answer that the step gave.",
    "gelu": "Find the share of the bell curve below the score, and multiply the score by it.",
}


def plan_for(step: Step) -> str | None:
    table, worked = step.cell.table, step.working.worked
    part = part_of(table)
    if table.role is not Role.GRADIENT:
        if not part or table.phase == "update":
            return _BY_ROLE.get(step.role) or _descent(step)
        if isinstance(part.layer, Pooling):
            return _POOLS[part.layer.fold]
        return _FORWARD.get(type(part.layer), {}).get(part.kind)
    if part and part.step is not None and part.kind in ("h", "c"):
        return _STATE
    for layer in layers_in(x for x in worked.links.sources[table] if x.is_gradient):
        if table.of in shared_weights(layer):
            return _SHARED
        if isinstance(layer, Pooling):
            return _POOLS_BACK[layer.fold]
        if isinstance(layer, Convolution):
            return _WINDOWS
    return _BY_ROLE.get(step.role)


def _descent(step: Step) -> str | None:
    roles = {line.role for line in step.working} if step.role == "descend" else set()
    if "normalise" not in roles:
        return None
    return (
        "Correct each average for its start. " * ("unbias" in roles)
        + "Divide by the root of the squares, scale by the {step size}, and subtract."
        + " Take the {shrinking} off too." * ("shrink" in roles)
    )
