"""The usual slips of recurrent layers, and of any layer that shares its weights."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracer.core.tree import Formula, Role, Tensor, tensors_in
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.embedding import Embedding
from tracer.nn.layers.layer import LayerCall, Parts, part_of
from tracer.nn.layers.recurrent import LSTM, Recurrent
from tracer.tutor import paths
from tracer.tutor.sites import Mistake, Site
from tracer.tutor.variations import layer_mistake, layers_in, paths_of, rebuilt, summed

# Two gates swapped, and the orders that other books and libraries use.
_OTHER_ORDERS = ("figo", "ifog", "ofgi", "iogf", "igfo", "fiog", "gifo")
_CUTS = ("h",), ("c",), ("h", "c")  # the states whose way back from the next step is missed


def _without_state(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Recurrent):
        yield rebuilt(layer, "feedback", lambda node: node.operands[0])
    if isinstance(layer, LSTM):
        yield rebuilt(layer, "keep", lambda node: node * 0)


def _never_forgetting(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, LSTM):
        yield rebuilt(layer, "keep", lambda node: node.operands[1])


def _reordered(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, LSTM):
        yield from (replace(layer, order=order).lowered() for order in _OTHER_ORDERS)


def _no_path_through_time(rule: Formula, site: Site) -> Formula | None:
    state = part_of(site.cell.table) if site.cell.table.is_gradient else None
    if not (state and state.step is not None and state.kind in _CUTS[site.way]):
        return None
    if site.way and not isinstance(state.layer, LSTM):
        return None

    def is_from_next_step(path: Formula) -> bool:
        blamed = (part_of(x) for x in tensors_in(path) if x.role is Role.GRADIENT)
        return any(
            x and x.layer is state.layer and x.step not in (None, state.step) for x in blamed
        )

    every = list(paths_of(rule))
    kept = [path for path in every if not is_from_next_step(path)]
    return summed(kept) if len(kept) < len(every) else None


def shared_weights(layer: LayerCall) -> list[Tensor]:
    match layer:
        case Convolution():
            shared = [layer.kernel, layer.bias]
        case Recurrent():
            shared = [layer.weights, layer.feedback, layer.bias]
        case Embedding():
            shared = [layer.table]
        case _:
            shared = []
    return [x for each in shared if each for x in tensors_in(each.formula)]


def _counted_once(rule: Formula, site: Site) -> Formula | None:
    table = site.cell.table
    layers = layers_in(site.worked.links.sources[table]) if table.is_gradient else ()
    if not any(table.of in shared_weights(layer) for layer in layers):
        return None
    return (
        paths.one_path(rule, site._replace(way=site.way - 1))
        if site.way
        else paths.last(rule, site)
    )


# fmt: off
SEQUENCE_MISTAKES = (
    layer_mistake("forgot_state", "left out the state from the step before",
                  "Each step reads its own input, and also what the last step handed on.",
                  "through_time", _without_state, 2),
    layer_mistake("forget_gate_ignored", "kept the whole of the old memory",
                  "Multiply it by the forget gate f, and then add i × g.", "lstm",
                  _never_forgetting),
    layer_mistake("gates_mixed", "mixed up the gates",
                  "The rows come in the order i, f, g, o: input, forget, candidate, output.",
                  "lstm", _reordered, len(_OTHER_ORDERS)),
    Mistake("no_path_through_time", "left out the {blame} that comes back from the next step",
            "A state is used by the step after it too, so add what that hands back.",
            "through_time", _no_path_through_time, len(_CUTS), whole=True, of_layer=True,
            covers=("one_path", "missed_path")),
    Mistake("shared_once", "counted a shared {dial} only once",
            "It was used at every place or step, so add up the {blame} from them all.",
            "convolution", _counted_once, 1 + paths.MOST_PATHS, whole=True, of_layer=True,
            covers=("one_path",)),
)
# fmt: on
