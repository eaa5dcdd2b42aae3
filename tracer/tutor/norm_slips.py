"""The usual slips of layer norm and batch norm, whether called by name or typed out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracer.core.tree import Fold, Formula, Number, Op
from tracer.nn.layers.layer import LayerCall, Parts
from tracer.nn.layers.norms import Norm
from tracer.tutor.sites import Site
from tracer.tutor.variations import BACK, layer_mistake, rebuilt


def _corrected(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Norm) and layer.count > 1:
        yield replace(layer, correction=1).lowered()


def _rootless(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Norm):
        yield rebuilt(layer, "sqrt", lambda node: node.operands[0])


def _turned(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Norm) and len(layer.x.shape) > 1:
        yield replace(layer, by_channel=not layer.by_channel).lowered()


def _held_still(layer: LayerCall) -> Iterator[Parts]:
    """The mean and the spread, or only the spread, taken as given numbers."""
    for kinds in (("mean", "spread"), ("spread",)) if isinstance(layer, Norm) else ():
        built = layer.lowered()
        built.declared |= {built.tensors[kind, None]: lambda blame: [] for kind in kinds}
        yield built


def _is_variance(formula: Formula, site: Site) -> bool:
    """A total of squared gaps from a mean, divided by a number."""
    behind = site.reading.behind_views
    match behind(formula):
        case Op("divide", (summed, Number())) if isinstance(fold := behind(summed), Fold):
            match behind(fold.of):
                case Op("power", (base, _)) if isinstance(gap := behind(base), Op):
                    mean = behind(gap.operands[-1])
                    return gap.op == "subtract" and isinstance(mean, Op) and mean.op == "divide"
    return False


def _typed_corrected(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("divide", (summed, Number(count))) if count > 1 and _is_variance(node, site):
            return summed / (count - 1)
    return None


def _typed_rootless(node: Formula, site: Site) -> Formula | None:
    if not (isinstance(node, Op) and node.op == "sqrt"):
        return None
    inside = site.reading.behind_views(node.operands[0])
    terms = inside.operands if isinstance(inside, Op) and inside.op == "add" else [inside]
    return node.operands[0] if any(_is_variance(term, site) for term in terms) else None


# fmt: off
NORM_MISTAKES = (
    layer_mistake("n_minus_one", "divided the variance by one too few",
                  "Take the plain mean of the squared gaps: divide by how many there are.", "norms",
                  _corrected, spelt_out=_typed_corrected),
    layer_mistake("variance_not_rooted", "divided by the variance itself",
                  "The spread is its square root.", "norms", _rootless, spelt_out=_typed_rootless),
    layer_mistake("norm_axis", "took the mean and the spread along the wrong axis",
                  "Layer norm goes along each row. Batch norm goes down each column.", "norms",
                  _turned),
    layer_mistake("statistics_held", "held the mean or the spread still",
                  "Every cell helped to make them, so {blame} comes back through them too.",
                  "norms", _held_still, 2, (BACK,), covers=("one_path", "missed_path")),
)
# fmt: on
