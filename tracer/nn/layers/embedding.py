"""An embedding: each token's number picks a row of a table."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from operator import eq

from tracer.core.backward import Path
from tracer.core.picks import Lattice
from tracer.core.tree import Case, Count, Forms, Formula, Gather, View, layout_of, op
from tracer.core.views import Shaped, allowed, reshaped, view
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, Place, Spot, numbered, routed

_PHRASES = {
    "result.copy": (
        "look up",
        "The {token}'s number picks a row of the {embedding}. Copy {first}.",
    ),
    ">table.copy": ("pass", "One {token} picked this row, so its {blame} comes straight back."),
    ">table.fold_add": ("paths", "Several {tokens} picked this row, so their {blame} is summed."),
    ">table.nothing": ("none", "No {token} picked this row, so its {blame} is 0."),
}


@dataclass(frozen=True, eq=False)
class Embedding(LayerCall):
    """`rows` are the tokens, counted from 0, if they are fixed. Else they come with the batch."""

    table: Shaped
    tokens: Shaped
    rows: tuple[int, ...] | None = None

    phrases = _PHRASES

    @property
    def width(self) -> int:
        return self.table.size // self.table.shape[0]

    def looks_up(self) -> tuple[Shaped, int] | None:
        return (self.tokens, self.table.shape[0]) if self.rows is None else None

    def place(self, spot: Spot) -> Place:
        shape = self.tokens.shape
        if len(shape) not in (1, 2):
            return [], []
        picture = numbered("{patient}", spot.indices[0], shape[0]) if len(shape) == 2 else []
        number, count = spot.indices[len(shape) - 1], shape[-1]
        return [], picture + [spot.token([self.naming.result], number)] * (count > 1)

    def build(self, parts: Parts) -> None:
        shape, width = allowed((*self.tokens.shape, *self.table.shape[1:])), self.width
        if self.rows is not None:
            picks = Lattice((tuple(row * width for row in self.rows), range(width)))
            parts.add(RESULT, view([self.table], shape, picks))
            return
        count, size = self.tokens.size, self.table.shape[0]
        table = reshaped(self.table, (size, width)).formula
        tokens = reshaped(self.tokens, (count, 1)).formula
        chosen = op("equal", tokens, Count(size))  # a row of 0s and one 1, for each token
        rows = (View((table,), (1, width), range(k * width, (k + 1) * width)) for k in range(size))
        cases = tuple(Case(tokens, eq, Decimal(k), row) for k, row in enumerate(rows, 1))
        looked_up = parts.add(
            RESULT, reshaped(Shaped(Forms(chosen @ table, cases), (count, width)), shape)
        )

        def back(blame: Formula) -> list[Path]:
            """On paper, a row sums the blame of only the tokens that picked it."""
            blames = reshaped(Shaped(blame, shape), (count, width)).formula
            spread, cells = (size * count, width), range(0, count * width, width)
            each = View((blames,), spread, Lattice(((0,) * size, cells, range(width))))
            picked = View((chosen.T,), (size * count, 1), range(size * count))
            homes = Lattice((range(0, size * width, width), (0,) * count, range(width)))
            summed = Gather("add", routed(each, picked), spread, layout_of((size, width)), homes)
            return [(table, Forms(summed, (), chosen.T @ blames))]

        parts.declared[looked_up] = back
