"""Rules for what goes cell by cell, for totals, and for products of matrices."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import isinf
from typing import Any

import torch
from torch import Tensor

from tracer.importers.formulas import softplus
from tracer.importers.pytorch.writer import Rule, Unsupported, Writer
from tracer.nn.activations import LEAK

_SAME_NAME = "relu sigmoid tanh exp sqrt sin cos erf abs sign floor ceil".split()
# With the operation's first arguments, in order. A truth is a 1, and a falsehood a 0.
TEMPLATES = {name: name + "({0})" for name in _SAME_NAME} | {
    "log": "ln({0})",
    "log1p": "ln(1 + {0})",
    "expm1": "exp({0}) - 1",
    "rsqrt": "1 / sqrt({0})",
    "reciprocal": "1 / {0}",
    "neg": "-{0}",
    "square": "{0}^2",
    "mul": "{0} * {1}",
    "maximum": "max({0}, {1})",
    "minimum": "min({0}, {1})",
    "silu": "{0} * sigmoid({0})",
    "mish": "{0} * tanh" + softplus("{0}"),
    "log_sigmoid": "-" + softplus("-{0}"),
    "gt": "step({0} - {1})",
    "lt": "step({1} - {0})",
    "ge": "1 - step({1} - {0})",
    "le": "1 - step({0} - {1})",
    "ne": "step(abs({0} - {1}))",
    "eq": "1 - step(abs({0} - {1}))",
    "logical_not": "1 - step(abs({0}))",
    **dict.fromkeys(["logical_and", "bitwise_and"], "step(abs({0} * {1}))"),
    **dict.fromkeys(["logical_or", "bitwise_or"], "step(abs({0}) + abs({1}))"),
}


def _by_template(name: str, w: Writer, *first: Any, **others: Any) -> Tensor:
    if name.startswith("bitwise") and first[0].dtype != torch.bool:
        raise Unsupported
    operands = (*first, *others.values())
    if name == "mul" and not isinstance(operands[1], Tensor) and operands[1] == 1:
        return first[0]
    return w.cells(name, TEMPLATES[name], *operands)


def _add(sign: str, w: Writer, x: Tensor, other: Any, alpha: float = 1) -> Tensor:
    word, term = "add" if sign == "+" else "sub", "{1}" if alpha == 1 else "{2} * {1}"
    return w.cells(word, f"{{0}} {sign} {term}", x, other, alpha)


def _rsub(w: Writer, x: Tensor, other: Any, alpha: float = 1) -> Tensor:
    return _add("-", w, other, x, alpha)


def _div(w: Writer, x: Tensor, other: Any, rounding_mode: str | None = None) -> Tensor | None:
    template = {None: "{0} / {1}", "floor": "floor({0} / {1})"}.get(rounding_mode)
    return w.cells("div", template, x, other) if template else None


def _pow(w: Writer, x: Tensor | float, exponent: Tensor | float) -> Tensor:
    if isinstance(exponent, Tensor):
        return w.cells("pow", "{0}^{1}", x, exponent)
    return w.cells("pow", f"{{0}}^({repr(float(exponent)).removesuffix('.0')})", x)


def _gelu(w: Writer, x: Tensor, approximate: str) -> Tensor:
    return w.cells("gelu", "gelu_tanh({0})" if approximate == "tanh" else "gelu({0})", x)


def _leaky_relu(w: Writer, x: Tensor, negative_slope: Tensor | float) -> Tensor:
    if not isinstance(negative_slope, Tensor) and negative_slope == float(LEAK):
        return w.cells("leaky_relu", "leaky_relu({0})", x)
    return w.cells("leaky_relu", "relu({0}) + {1} * ({0} - relu({0}))", x, negative_slope)


def _elu(w: Writer, x: Tensor, alpha: float, scale: float, input_scale: float) -> Tensor:
    below = "{0} - relu({0})" if input_scale == 1 else "{3} * ({0} - relu({0}))"
    bent = f"relu({{0}}) + {'' if alpha == 1 else '{1} * '}(exp({below}) - 1)"
    return w.cells("elu", bent if scale == 1 else f"{{2}} * ({bent})", x, alpha, scale, input_scale)


def _softplus(w: Writer, x: Tensor, beta: float, threshold: float) -> Tensor:
    z = x * beta
    smooth = w.cells("softplus", softplus("{0}") + " / {1}" * (beta != 1), z, beta)
    return torch.where(z > threshold, x, smooth) if (z > threshold).numpy().any() else smooth


def _hardtanh(w: Writer, x: Tensor, min_val: float, max_val: float) -> Tensor:
    template = "min(max({0}, {1}), {2})"
    return w.cells("hardtanh", template, x, min_val, max_val)


def _clamp(w: Writer, x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    """Unlike `max`, it hands all of the blame back from a cell that is exactly at its bound."""
    for bound, usual, at_bound in (
        (min, "max({0}, {1})", "{0} + relu({1} - {0})"),
        (max, "min({0}, {1})", "{0} - relu({0} - {1})"),
    ):
        if isinstance(bound, Tensor) or not (bound is None or isinf(bound)):
            is_tied = (x == bound).numpy().any()
            x = w.cells("clamp", at_bound if is_tied else usual, x, bound)
    return x


def _where(w: Writer, condition: Tensor, **sides: Any) -> Tensor:
    if len(sides) != 2:
        raise Unsupported
    if w.is_live(condition):
        return w.cells("where", "{0} * {1} + (1 - {0}) * {2}", condition, *sides.values())
    terms: list[tuple[Any, ...]] = []
    for chosen, side in zip((condition, ~condition), sides.values(), strict=True):
        if w.is_live(side):
            w.call_it(chosen, "keep")
            terms.append(("{} * {}", side, chosen))
        elif (fill := torch.where(chosen, torch.as_tensor(side, dtype=torch.float64), 0)).any():
            w.call_it(fill, "fill")
            terms.append(("{}", fill))
    operands = [x for _, *each in terms for x in each]
    return w.cells("where", " + ".join(term[0] for term in terms), *operands)


def _masked_fill(w: Writer, x: Tensor, mask: Tensor, value: Any) -> Tensor:
    return _where(w, mask, self=value, other=x)


def _fold(name: str, w: Writer, x: Tensor, dim: Sequence[int] | None = None, **_: Any) -> Tensor:
    """The caller gives the result its shape, and so any axes that are kept."""
    axes = sorted(axis % max(1, x.dim()) for axis in dim or range(x.dim()))
    if len(axes) == x.dim():
        return w.entry(name, f"{name}({w.of(x)})", x, ())
    shape = [size for axis, size in enumerate(x.shape) if axis not in axes]
    if len(axes) > 1:
        x, axes = x.movedim(axes, list(range(-len(axes), 0))).reshape(*shape, -1), [len(shape)]
    return w.entry(name, f"{name}({w.of(x)}, axis={axes[0]})", x, shape)


def _max(w: Writer, x: Tensor, other: Any = None, dim: int | None = None, **_: Any) -> Any:
    """Along an axis, the first of equal cells gets all of the blame, as in pooling."""
    if other is not None:
        return torch.maximum(x, other)
    if dim is None:
        return x.amax()
    return (torch.max_pool2d(x.movedim(dim, -1).reshape(1, -1, x.shape[dim]), (1, x.shape[dim])),)


def _min(w: Writer, x: Tensor, other: Any = None, dim: int | None = None, **_: Any) -> Any:
    if other is not None:
        return torch.minimum(x, other)
    return -(-x).amax() if dim is None else (-_max(w, -x, dim=dim)[0],)


def _var(
    w: Writer, x: Tensor, dim: Any = None, correction: Any = None, unbiased: bool = True, **_: Any
) -> Tensor:
    axes = dim or list(range(x.dim()))
    squares = (x - x.mean(axes, keepdim=True)).square().sum(axes)
    return squares / (
        x.numel() // squares.numel() - (unbiased if correction is None else correction)
    )


def _norm(w: Writer, x: Tensor, ord: float, dim: Any, **_: Any) -> Tensor | None:
    return x.square().sum(dim).sqrt() if ord == 2 else x.abs().sum(dim) if ord == 1 else None


def _cumsum(w: Writer, x: Tensor, dim: int, **_: Any) -> Tensor:
    return (x.movedim(dim, -1) @ x.new_ones(x.shape[dim], x.shape[dim]).triu()).movedim(-1, dim)


def _softmax(w: Writer, x: Tensor, dim: int, **_: Any) -> Tensor:
    rows = x.movedim(dim, -1)
    return w.entry("softmax", f"softmax({w.of(rows)})", rows).movedim(-1, dim)


def _log_softmax(w: Writer, x: Tensor, dim: int, **_: Any) -> Tensor:
    rows = x.movedim(dim, -1)
    shifted = w.cells("shifted", "{} - {}", rows, rows.amax(-1, keepdim=True))
    return w.cells("log_softmax", "{0} - ln(total(exp({0})))", shifted).movedim(-1, dim)


def _logsumexp(w: Writer, x: Tensor, dim: Sequence[int], **_: Any) -> Tensor:
    top = x.amax(dim, keepdim=True)
    return (x - top).exp().sum(dim, keepdim=True).log() + top


def _matmul(w: Writer, left: Tensor, **other: Tensor) -> Tensor:
    (right,) = other.values()
    right = right if right.dim() > 1 else right[:, None]
    stack = torch.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    shape = *stack, *left.shape[-2:-1], right.shape[-1]
    return w.entry("matmul", f"{w.of(left)} @ {w.of(right)}", left, shape)


def _linear(w: Writer, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor | None:
    if weight.dim() != 2:
        return None
    sides, shape = (w.of(x), w.of(weight.T)), (*x.shape[:-1], len(weight))
    if bias is not None and bias.shape == shape[-1:]:
        return w.entry("linear", f"dense({', '.join(sides)}, {w.of(bias)})", x, shape)
    product = w.entry("linear", " @ ".join(sides), x, shape)
    return product if bias is None else product + bias


def _add_product(w: Writer, bias: Tensor, beta: float, alpha: float, **sides: Tensor) -> Tensor:
    left, right = sides.values()
    if (beta, alpha, bias.shape) == (1, 1, right.shape[1:]) and right.dim() == 2:
        return _linear(w, left, right.T, bias)
    return left @ right * alpha + bias * beta if beta else left @ right * alpha


RULES: dict[str, Rule] = {
    **{name: partial(_by_template, name) for name in TEMPLATES},
    "add": partial(_add, "+"),
    "sub": partial(_add, "-"),
    "rsub": _rsub,
    "div": _div,
    "pow": _pow,
    "gelu": _gelu,
    "leaky_relu": _leaky_relu,
    "_prelu_kernel": lambda w, x, weight: _leaky_relu(w, x, weight),
    "elu": _elu,
    "softplus": _softplus,
    "hardtanh": _hardtanh,
    **dict.fromkeys(["clamp", "clamp_min", "clamp_max"], _clamp),
    "where": _where,
    "masked_fill": _masked_fill,
    "sum": partial(_fold, "sum"),
    "mean": partial(_fold, "mean"),
    "amax": partial(_fold, "largest"),
    "amin": lambda w, x, dim, keepdim: -(-x).amax(dim),
    "max": _max,
    "min": _min,
    "var": _var,
    "std": lambda w, x, **options: _var(w, x, **options).sqrt(),
    "linalg_vector_norm": _norm,
    "cumsum": _cumsum,
    **dict.fromkeys(["softmax", "_softmax"], _softmax),
    **dict.fromkeys(["log_softmax", "_log_softmax"], _log_softmax),
    "logsumexp": _logsumexp,
    **dict.fromkeys(["matmul", "mm", "bmm", "mv", "dot"], _matmul),
    "linear": _linear,
    **dict.fromkeys(["addmm", "baddbmm", "addmv"], _add_product),
}
