"""The plain records that pass to sympy's process and back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracer.core.evaluate import Matrix
from tracer.core.tree import Cell, Formula, Op, Tensor

Meanings = tuple[tuple[Formula, Formula], ...]
Count = Literal["none", "one", "many"]
Status = Literal["given", "assumed", "verified", "false", "undecided"]


@dataclass(frozen=True)
class Finding:
    """A false statement comes with values `where` it fails, and its two `sides` there."""

    status: Status
    where: Meanings = ()
    sides: tuple[Formula, ...] = ()
    doubt: str = ""  # why it is undecided, where more can be said than that sympy gave up


class Statement(NamedTuple):
    """One line of a derivation: an equation or an expression, and the reason for it."""

    formula: Formula
    why: str = ""
    standing: Literal["follows", "given", "assumed"] = "follows"

    @property
    def sides(self) -> tuple[Formula, ...]:
        return sides_of(self.formula)


def sides_of(formula: Formula) -> tuple[Formula, ...]:
    """An equation's two sides, or an expression's one."""
    return formula.operands if isinstance(formula, Op) and formula.op == "equals" else (formula,)


@dataclass(frozen=True)
class NetworkFacts:
    """A network's rules and numbers, with the `free` cells left as letters."""

    sheet: tuple[tuple[Tensor, Formula], ...] = ()
    given: tuple[tuple[Tensor, Matrix], ...] = ()
    free: tuple[tuple[Cell, Tensor], ...] = ()
    names: tuple[tuple[Tensor, Cell], ...] = ()  # the cells that the question speaks of
    examples: int = 1


@dataclass(frozen=True)
class SolveStep:
    """One more equation taken into account, and what is still possible after it."""

    equation: Formula
    count: Count | None  # None: sympy could not tell
    solutions: tuple[Meanings, ...] = ()
    tried: Formula | None = None  # the equation, with what was known before put in
