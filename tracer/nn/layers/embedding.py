"""An embedding: each token's number picks a row of a table."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from operator import eq

from tracer.core.backward import Path
from tracer.core.picks import Lattice
from tracer.core.tree import Case, Count, Forms, Formula, Gather, View, layout_of, op
from tracer.core.views import Shaped, allowed, reshaped, view
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, routed


@dataclass(frozen=True, eq=False)
class Embedding(LayerCall):
    """`rows` are the tokens, counted from 0, if they are fixed. Else they come with the batch."""

    table: Shaped
    tokens: Shaped
    rows: tuple[int, ...] | None = None

    @property
    def width(self) -> int:
        return self.table.size // self.table.shape[0]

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
