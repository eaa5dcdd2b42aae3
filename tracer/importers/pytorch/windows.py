"""Rules for convolution and pooling. Each kind is brought down to the lesson's own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import ceil, floor
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tracer.importers.pytorch.writer import Rule, Unsupported, Writer

Sizes = Sequence[int]


def _each(sizes: Sizes, axes: int) -> list[int]:
    """One number serves for every axis."""
    return list(sizes) * (axes // len(sizes))


def _pair(w: Writer, word: str, sizes: Sizes) -> str:
    return str(sizes[0]) if len(set(sizes)) == 1 else w.of(torch.tensor(sizes), word)


def _padded(x: Tensor, margins: Sequence[tuple[int, int]], mode: str = "constant") -> Tensor:
    flat = [side for pair in reversed(margins) for side in pair]
    return functional.pad(x, flat, mode) if any(flat) else x


def _spread(x: Tensor, steps: Sizes) -> Tensor:
    """With zeros between its cells, along its last axes."""
    sizes = [(n - 1) * step + 1 for n, step in zip(x.shape[2:], steps, strict=True)]
    wide = x.new_zeros(*x.shape[:2], *sizes)
    wide[(..., *(slice(None, None, step) for step in steps))] = x
    return wide


def _convolution(
    w: Writer, x: Tensor, weight: Tensor, bias: Any, groups: int, transposed: bool, **options: Any
) -> Tensor:
    axes = weight.dim() - 2
    stride, padding, dilation, extra = (
        _each(options[name], axes) for name in ("stride", "padding", "dilation", "output_padding")
    )
    margins = [(n, n) for n in padding]
    if transposed:  # the same as a convolution of the spread input by the flipped kernel
        reach = (gap * (n - 1) for gap, n in zip(dilation, weight.shape[2:], strict=True))
        margins = [(n - p, n - p + e) for n, p, e in zip(reach, padding, extra, strict=True)]
        weight = weight.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1)
        x, weight, stride = _spread(x, stride), weight.flip([*range(2, 2 + axes)]), [1] * axes
    if axes > 2 or groups > 1 or max(dilation) > 1:
        return _by_windows(_padded(x, margins), weight, bias, stride, dilation, groups)
    if any(before != after or before < 0 for before, after in margins):
        x, margins = _padded(x, margins), [(0, 0)] * axes
    padding = [before for before, _ in margins]
    if axes == 1:
        x, weight, stride, padding = x[:, :, None], weight[:, :, None], stride * 2, [0, *padding]
    given = [w.of(y) for y in (x, weight, bias) if y is not None]
    given += [f"stride={_pair(w, 'stride', stride)}"] * (max(stride) > 1)
    given += [f"padding={_pair(w, 'padding', padding)}"] * any(padding)
    sides = zip(x.shape[2:], weight.shape[2:], stride, padding, strict=True)
    places = [(n + 2 * margin - size) // step + 1 for n, size, step, margin in sides]
    return w.entry("conv", f"conv({', '.join(given)})", x, (len(x), len(weight), *places))


def _by_windows(
    x: Tensor, weight: Tensor, bias: Any, stride: Sizes, dilation: Sizes, groups: int
) -> Tensor:
    """Each window laid out as a column, times the filters of its group."""
    axes, pictures = len(stride), len(x)
    for axis, (size, step, gap) in enumerate(zip(weight.shape[2:], stride, dilation, strict=True)):
        x = x.unfold(2 + axis, gap * (size - 1) + 1, step)[..., ::gap]
    places = x.shape[2 : 2 + axes]
    columns = (
        x.flatten(2 + axes).flatten(2, 1 + axes).mT.reshape(pictures, groups, -1, places.numel())
    )
    scores = (weight.reshape(groups, len(weight) // groups, -1) @ columns).reshape(
        pictures, -1, *places
    )
    return scores if bias is None else scores + bias.reshape(-1, *[1] * axes)


def _pool(
    name: str,
    axes: int,
    w: Writer,
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes,
    padding: Sizes,
    ceil_mode: bool,
    **options: Any,
) -> Tensor:
    if max(options.get("dilation", [1])) > 1 or options.get("divisor_override"):
        raise Unsupported("with a dilation or a divisor of its own")
    size, stride, padding = (_each(y, axes) for y in (kernel_size, stride or kernel_size, padding))
    if axes == 1:
        x, size, stride, padding = x[..., None, :], [1, *size], [1, *stride], [0, *padding]
    places, beyond = [], []
    for n, k, step, margin in zip(x.shape[-2:], size, stride, padding, strict=True):
        count = (ceil if ceil_mode else floor)((n + 2 * margin - k) / step) + 1
        places.append(count - ((count - 1) * step >= n + margin))
        beyond.append((0, max(0, (places[-1] - 1) * step + k - n - 2 * margin)))
    margins = [(margin, margin + more) for margin, (_, more) in zip(padding, beyond, strict=True)]
    # A copy of an edge wins no window that the edge would lose, so it serves for PyTorch's −∞.
    padded = _padded(x, margins, "replicate" if name == "max_pool" else "constant")
    formula = f"{name}({w.of(padded)}, {_pair(w, 'size', size)}"
    formula += ")" if stride == size else f", stride={_pair(w, 'stride', stride)})"
    pooled = w.entry(name, formula, x, (*x.shape[:-2], *places))
    if name == "max_pool":
        return pooled
    counted = _padded(x.new_ones(1, *x.shape[-2:]).double(), [(n, n) for n in padding])
    counted = _padded(counted.fill_(1) if options["count_include_pad"] else counted, beyond)
    share = functional.avg_pool2d(counted, size, stride)[0]
    return pooled if (share == 1).all() else pooled / share


def _adaptive(name: str, w: Writer, x: Tensor, output_size: Sizes) -> Any:
    """Windows of uneven sizes are pooled one by one."""
    if len(output_size) == 1:
        return _adaptive(name, w, x[..., None, :], [1, *output_size])
    pool = functional.max_pool2d if name == "max_pool" else functional.avg_pool2d
    sides = list(zip(x.shape[-2:], output_size, strict=True))
    if all(n % count == 0 for n, count in sides):
        return (pool(x, [n // count for n, count in sides]),)
    down, across = (
        [slice(k * n // count, ceil((k + 1) * n / count)) for k in range(count)]
        for n, count in sides
    )
    windows = (x[..., rows, columns] for rows in down for columns in across)
    return (torch.cat([pool(window, window.shape[-2:]) for window in windows], -1),)


RULES: dict[str, Rule] = {
    "convolution": _convolution,
    **{
        f"{name}{axes}d": partial(_pool, name, axes)
        for name in ("max_pool", "avg_pool")
        for axes in (1, 2)
    },
    **{
        f"adaptive_{name}{axes}d": partial(_adaptive, name)
        for name in ("max_pool", "avg_pool")
        for axes in (1, 2)
    },
}
