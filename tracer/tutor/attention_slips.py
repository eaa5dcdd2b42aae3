"""The usual slips of attention, whether called by name or typed out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracer.core.operations import chain
from tracer.core.picks import PADDING
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    Axis,
    Dot,
    Formula,
    Gather,
    Op,
    Tensor,
    View,
    exp,
    layout_of,
    op,
    total,
)
from tracer.nn.layers.attention import Attention
from tracer.nn.layers.layer import LayerCall, Parts
from tracer.tutor.chain_slips import operation_of
from tracer.tutor.sites import Site
from tracer.tutor.variations import BACK, FORWARD, THROUGHOUT, layer_mistake


def _unscaled(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Attention) and layer.scale != ONE:
        yield replace(layer, scale=ONE).lowered()


def _otherwise_scaled(layer: LayerCall) -> Iterator[Parts]:
    """By d, or by the root of all the heads' widths together."""
    if isinstance(layer, Attention) and layer.scale is None:
        yield replace(layer, scale=ONE / layer.width).lowered()
        if layer.heads > 1:
            yield replace(layer, scale=1 / op("sqrt", layer.queries.shape[-1])).lowered()


def _unmasked(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Attention) and layer.causal:
        yield replace(layer, causal=False).lowered()


def _masked(layer: Attention, cells: Formula) -> Formula:
    rows, columns = layout = layout_of(layer.grid)
    picks = [PADDING if layer.hides(*divmod(k, columns)) else k for k in range(rows * columns)]
    return View((cells,), layout, picks) if layer.causal else cells


def _masked_late(layer: LayerCall) -> Iterator[Parts]:
    """The hidden scores are in each total, and only their shares are struck out."""
    if isinstance(layer, Attention) and layer.causal:
        built, unmasked = layer.lowered(), replace(layer, causal=False).lowered()
        for kind in ("scores", "scaled", "exps", "totals"):
            table = built.tensors[kind, None]
            built.rules[table] = unmasked.rules[table]
        yield built


def _zeros_for_mask(layer: LayerCall) -> Iterator[Parts]:
    """A hidden score is made 0, and so still has a share."""
    if isinstance(layer, Attention) and layer.causal:
        built = replace(layer, causal=False).lowered()
        scores = built.tensors["scores", None]
        built.rules[scores] = _masked(layer, built.rules[scores])
        yield built


def _softmax_down(layer: LayerCall) -> Iterator[Parts]:
    if not isinstance(layer, Attention):
        return
    built, (rows, columns) = layer.lowered(), layout_of(layer.grid)
    z, exps, weights = (built.tensors[kind, None] for kind in ("scaled", "exps", "weights"))
    queries = layer.grid[-2]
    homes = [k // (queries * columns) * columns + k % columns for k in range(rows * columns)]

    def down(cells: Formula) -> Formula:
        """Beside each cell, the total of its column in its own head."""
        totals = Gather(
            "add", _masked(layer, cells), (rows, columns), (rows // queries, columns), homes
        )
        return View((totals,), (rows, columns), homes)

    built.rules[exps] = _masked(layer, exp(z))
    built.rules[weights] = _masked(layer, (exps / down(exps)).named("softmax_share", near_one=True))
    built.declared[weights] = lambda blame: [
        (z, _masked(layer, chain(blame - down(blame * weights), weights)))
    ]
    yield built


def _typed_scale(keeps_d: bool, node: Formula, site: Site) -> Formula | None:
    """A product of matrices over the root of a given number, and the same division going back."""
    if not (isinstance(node, Op) and node.op == "divide"):
        return None
    cells, behind = node.operands[0], site.reading.behind_views
    match operation_of(cells, site) if node.role == "share" else node:
        case Op("divide", (scores, divisor)) if isinstance(behind(scores), Dot):
            match behind(divisor):
                case Op("sqrt", (width,)) if site.reading.is_given(width):
                    return cells / width if keeps_d else cells
    return None


def _typed_softmax_down(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("divide", (Tensor() as grown, _), "softmax_share"):
            if shape_of(grown, site.worked.shapes)[0] > 1:
                return grown / total(grown, Axis.DOWN)
    return None


# fmt: off
ATTENTION_MISTAKES = (
    layer_mistake("no_root_d", "did not scale the scores",
                  "Divide them by √d (or use the scale given), and their {blame} too.",
                  "attention", _unscaled, extents=(THROUGHOUT, FORWARD, BACK),
                  spelt_out=partial(_typed_scale, False), covers=("dropped_factor",)),
    layer_mistake("wrong_root_d", "divided the scores by the wrong number",
                  "It is the square root of d, and d is the length of one head's query.",
                  "attention", _otherwise_scaled, 2, spelt_out=partial(_typed_scale, True)),
    layer_mistake("softmax_axis", "took softmax down the columns",
                  "It goes along each row, so that one row's shares add up to 1.", "attention",
                  _softmax_down, spelt_out=_typed_softmax_down),
    layer_mistake("missing_mask", "left out the mask",
                  "A token may look only at itself and at those before it.", "attention",
                  _unmasked),
    layer_mistake("masked_late", "masked after the softmax",
                  "Strike out the hidden scores first, so that the rest add up to 1.",
                  "attention", _masked_late, extents=(FORWARD,)),
    layer_mistake("masked_with_zero", "gave a hidden token a score of 0",
                  "e⁰ is 1, so it still had a share. Leave it out of the softmax altogether.",
                  "attention", _zeros_for_mask),
)
# fmt: on
