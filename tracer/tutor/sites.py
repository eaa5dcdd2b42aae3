"""What a mistake is: a wrong rule, and the places in a cell's formula where it can be used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from tracer.core.evaluate import Pass
from tracer.core.tree import Cell, Formula, Op, Tensor, op, rewrite
from tracer.lesson.lesson import Words
from tracer.steps.words import speak
from tracer.tutor.rerun import Rule
from tracer.tutor.roles import Reading, reading_of, rule_of


class Site(NamedTuple):
    """The cell being worked out, and which of a mistake's ways of going wrong this is.

    With a `via`, the slip is made only in going back through the operation that has that blame.
    """

    worked: Pass[Decimal]
    cell: Cell
    way: int
    via: Tensor | None = None

    @property
    def reading(self) -> Reading:
        return reading_of(self.worked)

    @property
    def gathers_blame(self) -> bool:
        return self.reading.gathers_blame(self.cell.table)

    def rule_for(self, formula: Formula) -> Formula | None:
        return self.worked.sheet.get(formula) if isinstance(formula, Tensor) else None


Wrong = Callable[[Formula, Site], Formula | None]  # what the student wrote in a formula's place


@dataclass(frozen=True)
class Mistake:
    """`did` follows "you", `remedy` is a sentence, and `lesson` is the bundled one to revisit.

    `wrong` sees each node of a cell's formula in turn, unless it takes the formula `whole`.
    A mistake that `is_local` may be made at just one operation of the backward pass.
    One `of_layer` is a misreading of a whole layer. It `covers` vaguer names for the same slip.
    """

    id: str
    did: str
    remedy: str
    lesson: str
    wrong: Wrong
    ways: int = 1
    whole: bool = False
    is_local: bool = False
    of_layer: bool = False
    covers: tuple[str, ...] = ()
    needs: frozenset[str] = frozenset()  # roles, of which the working must have one

    def may_be_in(self, reading: Reading) -> bool:
        """A quick test, so that a dense network pays nothing for the slips of what it lacks."""
        if self.of_layer:
            return not reading.is_dense
        return not self.needs or not self.needs.isdisjoint(reading.roles)

    def feedback(self, words: Words) -> str:
        return speak(f"It looks as if you {self.did}. {self.remedy}", words)

    @cached_property
    def rules(self) -> Callable[[Tensor | None], tuple[Rule, ...]]:
        """One for each way, by `via`. They are kept, since reruns are known by their rules."""

        def rules(via: Tensor | None) -> tuple[Rule, ...]:
            return tuple(lru_cache(64)(partial(self._revise, k, via)) for k in range(self.ways))

        return lru_cache(256)(rules)

    def _revise(
        self, way: int, via: Tensor | None, worked: Pass[Decimal], cell: Cell
    ) -> Formula | None:
        if via and via not in worked.links.sources[cell.table]:
            return None
        rule, site = rule_of(worked, cell.table), Site(worked, cell, way, via)
        return self.wrong(rule, site) if self.whole else at_each_node(self.wrong, rule, site)


def at_each_node(wrong: Wrong, rule: Formula, site: Site) -> Formula | None:
    changed = False

    def change(node: Formula) -> Formula:
        nonlocal changed
        if (written := wrong(node, site)) is None:
            return node
        changed = True
        # It keeps the role, so that the wrong line can be set beside the right one.
        kept = written if isinstance(written, Op) and not written.role else op("copy", written)
        return kept.named(node.role) if isinstance(node, Op) else written

    revised = rewrite(rule, change)
    return revised if changed else None
