"""Rules for embeddings, dropout, norms, attention and losses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tracer.importers.formulas import softplus
from tracer.importers.pytorch.writer import HIDDEN, Rule, Unsupported, Writer

_NONE, _MEAN, _SUM = range(3)  # a loss's reduction


def _embedding(w: Writer, table: Tensor, indices: Tensor, padding_idx: int, **_: Any) -> Tensor:
    if w.is_live(indices):
        raise Unsupported("with tokens that the model works out")
    tokens = w.of(indices + 1, "tokens")
    rows = w.entry("embedding", f"{w.of(table)}[{tokens}]", table, (*indices.shape, table.shape[1]))
    if not (is_padding := indices == padding_idx).any():
        return rows
    never_learnt = table.new_tensor(table[padding_idx].tolist())
    return torch.where(is_padding[..., None], never_learnt, rows)


def _dropout(draw: Rule, w: Writer, x: Tensor, p: float, train: bool) -> Tensor:
    w.call_it(keep := draw(torch.ones_like(x), p, train) != 0, "keep")
    return w.cells("dropout", "{0} * {1}" + " / {2}" * (p < 1), x, keep, round(1 - p, 15))


def _with_gain(
    w: Writer, word: str, normal: str, x: Tensor, gain: Tensor | None, shift: Tensor | None
) -> Tensor:
    terms = (f" {sign} {w.of(y)}" for sign, y in (("*", gain), ("+", shift)) if y is not None)
    return w.entry(word, normal + "".join(terms), x)


def _eps(w: Writer, eps: float) -> str:
    return "" if eps == 1e-5 else f", eps={w.of(eps, 'eps')}"


def _by_channel(x: Tensor, *each: Tensor | None) -> list[Any]:
    return [None if y is None else y.reshape(-1, *[1] * (x.dim() - 2)) for y in each]


def _layer_norm(
    w: Writer, x: Tensor, normalized_shape: Sequence[int], weight: Any, bias: Any, **options: Any
) -> Tensor:
    rows = x.flatten(-len(normalized_shape))
    gain, shift = (None if y is None else y.flatten() for y in (weight, bias))
    normal = f"layer_norm({w.of(rows)}{_eps(w, options['eps'])})"
    return _with_gain(w, "layer_norm", normal, rows, gain, shift)


def _group_norm(
    w: Writer, x: Tensor, num_groups: int, weight: Any, bias: Any, eps: float, **_: Any
) -> Tensor:
    groups = x.reshape(len(x), num_groups, -1)
    normal = functional.layer_norm(groups, groups.shape[-1:], eps=eps).reshape(x.shape)
    return _with_gain(w, "group_norm", w.of(normal), x, *_by_channel(x, weight, bias))


def _batch_norm(
    w: Writer, x: Tensor, weight: Any, bias: Any, training: bool, eps: float, **running: Any
) -> Tensor:
    if training:
        normal = f"batch_norm({w.of(x)}{_eps(w, eps)})"
    else:
        mean, variance = map(w.of, _by_channel(x, running["running_mean"], running["running_var"]))
        normal = f"({w.of(x)} - {mean}) / sqrt({variance} + {w.of(eps, 'eps')})"
    return _with_gain(w, "batch_norm", normal, x, *_by_channel(x, weight, bias))


def _rms_norm(
    w: Writer, x: Tensor, normalized_shape: Sequence[int], weight: Any, eps: float | None
) -> Tensor:
    square = x.square().mean(list(range(-len(normalized_shape), 0)), keepdim=True)
    eps = torch.finfo(torch.promote_types(x.dtype, torch.float32)).eps if eps is None else eps
    normal = f"{w.of(x)} / sqrt({w.of(square)} + {w.of(eps, 'eps')})"
    return _with_gain(w, "rms_norm", normal, x, weight, None)


def _attention(
    w: Writer,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None,
    dropout_p: float,
    is_causal: bool,
    scale: float | None,
    enable_gqa: bool = False,
) -> Tensor:
    """The lesson's own layer, unless it takes dropout or a mask of another pattern."""
    if enable_gqa:
        key, value = (x.repeat_interleave(query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    ahead = query.new_full((query.shape[-2], key.shape[-2]), HIDDEN).triu(1)
    mask = ahead if is_causal else ahead * 0 if attn_mask is None else attn_mask
    mask = torch.where(mask, ahead.new_zeros(()), HIDDEN) if mask.dtype == torch.bool else mask
    is_fixed = not w.is_live(mask)
    is_open = is_fixed and not mask.any()
    is_causal = is_fixed and not is_open and bool((mask.clamp(min=HIDDEN) == ahead).all())
    usual = query.shape[-1] ** -0.5
    is_alike = query.shape[:-2] == key.shape[:-2] == value.shape[:-2]
    if dropout_p or not (is_alike and (is_open or is_causal)):
        w.call_it(mask, "mask")
        scores = query @ key.mT * (usual if scale is None else scale)
        shares = (scores if is_open else scores + mask).softmax(-1)
        return functional.dropout(shares, dropout_p) @ value
    heads = query.shape[-3] if query.dim() > 3 else 1
    q, k, v = (
        x.transpose(-2, -3).flatten(-2) if query.dim() > 3 else x for x in (query, key, value)
    )
    options = f", heads={heads}" * (heads > 1) + ", causal=true" * is_causal
    options += "" if scale is None or scale == usual else f", scale={w.of(scale, 'scale')}"
    formula = f"attention({w.of(q)}, {w.of(k)}, {w.of(v)}{options})"
    mixed = w.entry("attention", formula, q, (*q.shape[:-1], v.shape[-1]))
    return mixed.unflatten(-1, (heads, -1)).transpose(-2, -3) if query.dim() > 3 else mixed


def _reduced(w: Writer, each: str, reduction: int, *operands: Any) -> Tensor:
    """A loss, from the formula for each cell's. Its first two operands have one shape."""
    if reduction == _NONE:
        return w.cells("losses", each, *operands)
    formula = each.format(*(None if x is None else w.of(x) for x in operands))
    return w.entry("loss", f"{'mean' if reduction == _MEAN else 'sum'}({formula})", operands[0], ())


def _of_misses(each: str, w: Writer, x: Tensor, target: Tensor, reduction: int) -> Tensor:
    return _reduced(w, each, reduction, x, target)


def _huber(w: Writer, x: Tensor, target: Tensor, reduction: int, **edge: float) -> Tensor:
    size, (width,) = w.cells("miss", "abs({0} - {1})", x, target), edge.values()
    each = "({0}^2 - relu({0} - {1})^2) / 2" + " / {1}" * ("beta" in edge) if width else "{0}"
    return _reduced(w, each, reduction, size, width)


def _of_chances(w: Writer, x: Tensor, target: Tensor, weight: Any, reduction: int) -> Tensor:
    """With targets of 0 and 1, only the chance of the truth needs a logarithm."""
    each = "-({1} * ln({0}) + (1 - {1}) * ln(1 - {0}))"
    if not w.is_live(target) and ((target == 0) | (target == 1)).all():
        each = "-ln({1} * {0} + (1 - {1}) * (1 - {0}))"
    return _reduced(w, each + " * {2}" * (weight is not None), reduction, x, target, weight)


def _of_scores(
    w: Writer, x: Tensor, target: Tensor, weight: Any, pos_weight: Any, reduction: int
) -> Tensor:
    each = f"{softplus('{0}')} - {{1}} * {{0}}"
    if pos_weight is not None:
        each = f"(1 - {{1}}) * {{0}} + (1 + ({{3}} - 1) * {{1}}) * {softplus('-{0}')}"
    each = each if weight is None else f"({each}) * {{2}}"
    return _reduced(w, each, reduction, x, target, weight, pos_weight)


def _nll(
    w: Writer, x: Tensor, target: Tensor, weight: Any, reduction: int, ignore_index: int
) -> Tensor:
    if w.is_live(target):
        raise Unsupported("with classes that the model works out")
    rows, counts = x.movedim(min(1, x.dim() - 1), -1), target != ignore_index
    classes = (target * counts).long()
    picked = rows.gather(-1, classes[..., None]).reshape(target.shape)
    w.name_view(picked, "picked")
    if weight is None and counts.all():
        return _reduced(w, "-{0}", reduction, picked)
    shares = counts.to(x.dtype) * (1 if weight is None else weight[classes])
    w.call_it(shares, "counts")
    summed = _reduced(w, "-{0} * {1}", reduction and _SUM, picked, shares)
    return summed / shares.double().sum() if reduction == _MEAN else summed


def _cross_entropy(w: Writer, x: Tensor, target: Tensor, **options: Any) -> Tensor:
    """The plain kind reads as the lessons have it: its blame is the chance less the truth."""
    loss = torch.ops.aten.cross_entropy_loss.default.decompose(x, target, *options.values())
    is_plain = options["weight"] is None and not options["label_smoothing"]
    is_of_classes = not target.is_floating_point() and (target != options["ignore_index"]).all()
    if is_plain and options["reduction"] == _MEAN and is_of_classes:
        scores = x.movedim(min(1, x.dim() - 1), -1)
        truth = functional.one_hot(target.long(), scores.shape[-1])
        chances = w.entry("chances", f"softmax({w.of(scores)})", scores)
        w.item(loss, "loss").as_loss = f"cross_entropy({w.of(chances)}, {w.of(truth, 'truth')})"
    return loss


RULES: dict[str, Rule] = {
    "cross_entropy_loss": _cross_entropy,
    "embedding": _embedding,
    "dropout": partial(_dropout, torch.dropout),
    "feature_dropout": partial(_dropout, torch.feature_dropout),
    "layer_norm": _layer_norm,
    "group_norm": _group_norm,
    "batch_norm": _batch_norm,
    "rms_norm": _rms_norm,
    "scaled_dot_product_attention": _attention,
    "mse_loss": partial(_of_misses, "({0} - {1})^2"),
    "l1_loss": partial(_of_misses, "abs({0} - {1})"),
    **dict.fromkeys(["huber_loss", "smooth_l1_loss"], _huber),
    "binary_cross_entropy": _of_chances,
    "binary_cross_entropy_with_logits": _of_scores,
    **dict.fromkeys(["nll_loss", "nll_loss_nd"], _nll),
}
