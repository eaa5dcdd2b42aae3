"""Attention: queries meet keys, and a softmax of their scores mixes the values."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from math import prod
from operator import lt, ne

from tracer.core.backward import Path
from tracer.core.operations import chain
from tracer.core.picks import PADDING
from tracer.core.shapes import spoken
from tracer.core.tree import (
    NEVER,
    ONE,
    ZERO,
    Aside,
    Case,
    Cell,
    Dot,
    Forms,
    Formula,
    Gather,
    Shape,
    Tensor,
    View,
    exp,
    largest,
    layout_of,
    op,
    tensors_in,
    total,
)
from tracer.core.views import Shaped, allowed, permuted, reshaped, transposed
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, Place, Spot, numbered
from tracer.refusal import counted
from tracer.runtime.owner import remembered

_VAST_SCORE = Decimal(25)  # as in softmax, whose exponentials would be too vast to be of use

_TITLES = {
    "scores": "scores",
    "root": "scale",
    "scaled": "scaled scores",
    "shift": "largest score",
    "exps": "exponentials",
    "totals": "total",
    "weights": "{attention shares}",
}
_CELLS = {
    "scores": "the score of {query} for {key}",
    "root": "the root of a {query}'s length",
    "scaled": "the scaled score of {query} for {key}",
    "shift": "the largest score of {query}",
    "exps": "the exponential of {query} for {key}",
    "totals": "the total of the exponentials of {query}",
    "weights": "the {attention share} of {query} for {key}",
}
_PHRASES = {
    "scores.product": (
        "times",
        "One {token}'s {query} meets a {key}: multiply them, number by number.",
    ),
    "scores.sum": ("add", "Their total is the score. It is high if {query} and {key} are alike."),
    "root.sqrt": (
        "root",
        "Longer {queries} make larger scores, by about the root of their length.",
    ),
    "scaled.divide": ("scale", "Dividing by that root keeps any one score from taking all."),
    "scaled.multiply": ("scale", "Every score is multiplied by the same scale."),
    "shift.fold_max": (
        "largest",
        "Find the largest score, to take it from each, so that no exponential is huge.",
    ),
    "exps.exp": ("exp", "Raise e to the score: always positive, and a higher score stays higher."),
    "totals.fold_add": ("add", "This {token}'s exponentials are totalled, to share them out."),
    "totals.copy": ("total", "This {token} can look at only one, so that one is the total."),
    "weights.softmax_share": (
        "share",
        "Its part of the total is the {attention share} it is given.",
    ),
    "weights.nothing": ("mask", "The {mask}: {a token} may not look ahead, so a later one gets 0."),
    "result.product": ("mix", "A number of that {token}'s value, times {first}."),
    "result.sum": ("add", "Added up, they are a mix of the values that this {token} looked at."),
    "result>weights.product": (
        "times",
        "This share let in a value: multiply the {blame} by that value.",
    ),
    "result>weights.sum": (
        "paths",
        "It let in each number of that value, so the paths are summed.",
    ),
    "result>.product": (
        "times",
        "A share of this value was let in, so that share of the {blame} returns.",
    ),
    "result>.sum": ("paths", "Several {tokens} mixed it in, so the {blame} from each is summed."),
    "weights>.softmax_excess": (
        "excess",
        "Shares total 1, so only the {blame} over the average counts.",
    ),
    "weights>.chain": ("chain", "Times the share itself: a small share hardly moves."),
    "weights>.fold_add": ("add", "Their total is this {token}'s average {blame}."),
    "scaled>.share": ("scale", "The score was divided by the root, and so is its {blame}."),
    "scores>.product": (
        "swap",
        "A score is {query} times {key}: multiply its {blame} by the other one.",
    ),
    "scores>.sum": ("paths", "It was in several scores, so the {blame} from each is summed."),
}


@dataclass(frozen=True, eq=False)
class Attention(LayerCall):
    """With no `scale`, scores are divided by the root of a head's width."""

    queries: Shaped
    keys: Shaped
    values: Shaped
    heads: int
    causal: bool
    scale: Formula | None

    titles, phrases = _TITLES, _PHRASES
    bypassed = ("root", "shift", "exps", "totals")

    @property
    def width(self) -> int:
        """Of one head's queries and keys."""
        return self.queries.shape[-1] // self.heads

    @property
    def grid(self) -> Shape:
        """The shape of the scores: any batch, the heads if there are several, queries and keys."""
        heads = [self.heads] if self.heads > 1 else []
        return *self.queries.shape[:-2], *heads, self.queries.shape[-2], self.keys.shape[-2]

    def hides(self, row: int, column: int) -> bool:
        """Whether the mask covers this cell of the grid."""
        return self.causal and column > row % self.grid[-2]

    def spares(self, kind: str, cell: Cell) -> bool:
        """The mask is written once, as a weight of 0."""
        if kind == "weights" and not cell.table.of:
            return False
        return kind == "shift" or (kind != RESULT and self.hides(cell.row, cell.column))

    def place(self, spot: Spot) -> Place:
        if spot.kind == "root":
            return [], []
        return [], [*self._within(spot), self._token(spot, self.queries, spot.indices[-2])]

    def describe(self, spot: Spot) -> str:
        if spot.kind in ("root", RESULT):
            return _CELLS.get(spot.kind, "")
        *_, row, column = spot.indices
        said = _CELLS[spot.kind].replace("{query}", self._token(spot, self.queries, row))
        said = said.replace("{key}", self._token(spot, self.keys, column))
        return ", in ".join([said, *self._within(spot)[::-1]])

    def _within(self, spot: Spot) -> list[str]:
        batch = self.queries.shape[:-2]
        example = numbered("{patient}", spot.indices[0], batch[0]) if batch else []
        if spot.kind == RESULT or self.heads == 1:
            return example
        return [*example, f"{{head}} {spot.indices[-3]}"]

    def _token(self, spot: Spot, of: Shaped, number: int) -> str:
        is_square = self.grid[-1] == self.grid[-2]
        others = [self.naming.result, *self.inputs] if is_square else []
        return spot.token([*tensors_in(of.formula), *others], number)

    def build(self, parts: Parts) -> None:
        grid, stacks = allowed(self.grid), prod(self.grid[:-2])
        queries, keys, values = map(self._by_head, (self.queries, self.keys, self.values))
        met = Dot(queries.formula, transposed(keys).formula, stacks)
        scores = parts.add("scores", Shaped(self._masked(met), grid))
        weights = self._softmax(parts, self._scaled(parts, scores))
        mixed = Dot(self._masked(weights), values.formula, stacks)
        by_head = Shaped(mixed, (*grid[:-1], values.shape[-1]))
        shape = *self.queries.shape[:-1], self.values.shape[-1]
        parts.add(RESULT, reshaped(_swapped(by_head), shape) if self.heads > 1 else by_head)

    def _by_head(self, x: Shaped) -> Shaped:
        """Each head has its own run of the columns."""
        if self.heads == 1:
            return x
        return _swapped(reshaped(x, (*x.shape[:-1], self.heads, x.shape[-1] // self.heads)))

    def _masked(self, cells: Formula) -> Formula:
        """A hidden cell is padding, so it is never worked out and is in no sum."""
        if not self.causal:
            return cells
        return View((cells,), layout_of(self.grid), _causal_picks(self.grid))

    def _scaled(self, parts: Parts, scores: Tensor) -> Tensor:
        if self.scale is not None:
            rule = scores if self.scale == ONE else self._masked(scores * self.scale)
            return parts.add("scaled", Shaped(rule, self.grid))
        root = parts.add("root", Shaped(op("sqrt", self.width), ()))
        scaled = parts.add("scaled", Shaped(self._masked(scores / root), self.grid))
        parts.declared[scaled] = lambda blame: [
            (scores, self._masked((blame / root).named("share")))
        ]
        return scaled

    def _softmax(self, parts: Parts, z: Tensor) -> Tensor:
        grid, column = self.grid, (*self.grid[:-1], 1)
        modest = Case(largest(abs(z)), lt, _VAST_SCORE, ZERO, in_tables=NEVER)
        shift = parts.add("shift", Shaped(Forms(self._top(z), (modest,)), column))
        shifted = self._masked(exp(self._masked((z - shift).named("softmax_shift"))))
        plain = self._masked(exp(z))
        rule = Forms(plain, (Case(shift, ne, Decimal(0), shifted),), shifted)
        exps = parts.add("exps", Shaped(rule, grid))
        totals = parts.add("totals", Shaped(total(self._masked(exps)), column))
        shares = (exps / totals).named("softmax_share", near_one=True)
        weights = parts.add("weights", Shaped(self._masked(shares), grid))

        def back(blame: Formula) -> list[Path]:
            weighed = (blame * weights).named("softmax_weigh", near_one=True)
            average = Aside("average", total(self._masked(weighed)))
            return [(z, self._masked(chain((blame - average).named("softmax_excess"), weights)))]

        parts.declared[weights] = back
        return weights

    def _top(self, z: Tensor) -> Formula:
        """Each row's largest score, of those that are not hidden."""
        if not isinstance(mask := self._masked(z), View):
            return largest(z)
        rows, columns = mask.layout
        return Gather("max", z, mask.layout, (rows, 1), [k // columns for k in mask.picks])


@remembered(8)
def _causal_picks(grid: Shape) -> Sequence[int]:
    rows, columns = layout_of(grid)
    cells = product(range(rows), range(columns))
    return array("q", (PADDING if c > r % grid[-2] else r * columns + c for r, c in cells))


def _swapped(x: Shaped) -> Shaped:
    """Tokens and heads change places."""
    last = len(x.shape) - 1
    return permuted(x, [*range(last - 2), last - 1, last - 2, last])


def attention(given: Arguments) -> Attention:
    q, k, v = given["Q"], given["K"], given["V"]
    shapes = f"Q is {spoken(q.shape)}, K is {spoken(k.shape)} and V is {spoken(v.shape)}"
    if min(len(x.shape) for x in (q, k, v)) < 2:
        raise given.refusal(f"{shapes}; each needs a row for each token")
    if not q.shape[:-2] == k.shape[:-2] == v.shape[:-2]:
        raise given.refusal(f"{shapes}; they need the same axes before their last two")
    if q.shape[-1] != k.shape[-1]:
        raise given.refusal(f"{shapes}; a query and a key need the same length")
    if k.shape[-2] != v.shape[-2]:
        raise given.refusal(f"{shapes}; K and V need the same number of rows, one for each token")
    (heads,) = given.counts("heads", (1,))
    for width in (q.shape[-1], v.shape[-1]):
        if width % heads:
            raise given.refusal(f"{heads} heads cannot share {counted(width, 'column')} equally")
    return Attention(q, k, v, heads, given.flag("causal"), given.number("scale"))
