"""Questions for sympy. Each is answered once, in a second process, within a time limit."""

from __future__ import annotations

from importlib import import_module
from typing import Any, cast

from tracer.core.tree import Cell, Formula, Tensor
from tracer.proof.records import Finding, NetworkFacts, SolveStep, Statement
from tracer.refusal import Refusal
from tracer.runtime.owner import remembered, runtime

SECONDS = 20.0


def slopes(*pairs: tuple[Formula, Tensor]) -> tuple[Formula, ...]:
    """The derivative of each formula by its letter."""
    return cast(tuple[Formula, ...], _ask("lines", "slopes", pairs))


def corners(*operations: str) -> dict[str, tuple[Formula, ...]]:
    """For each operation, formulas of its operands' slots that are 0 where it bends or jumps."""
    return cast(dict[str, tuple[Formula, ...]], _ask("lines", "corners", operations))


def verify(
    lines: tuple[Statement, ...], positive: tuple[str, ...] = (), matrices: bool = False
) -> tuple[Finding, ...]:
    """Whether each line follows. With `matrices`, the order of a product matters."""
    return cast(tuple[Finding, ...], _ask("lines", "verify", lines, positive, matrices))


def identity(
    claim: Formula, model: NetworkFacts, positive: tuple[str, ...] = ()
) -> tuple[Finding, dict[Cell, Formula]]:
    """Whether it always holds, and what the cells on the way come to, where that is short."""
    answer = _ask("networks", "identity", claim, model, positive)
    return cast(tuple[Finding, dict[Cell, Formula]], answer)


def solve(
    equations: tuple[Formula, ...], model: NetworkFacts, positive: tuple[str, ...] = ()
) -> tuple[SolveStep, ...]:
    """The equations taken one more at a time, as far as the first that cannot be met."""
    return cast(tuple[SolveStep, ...], _ask("networks", "solve", equations, model, positive))


@remembered(256)
def _ask(module: str, function: str, *arguments: object) -> Any:
    return runtime().worker("algebra").call(_answer, module, function, arguments, seconds=SECONDS)


def _answer(module: str, function: str, arguments: tuple[object, ...]) -> Any:
    try:
        return getattr(import_module(f"tracer.proof.sympy_side.{module}"), function)(*arguments)
    except (RecursionError, OverflowError):
        raise Refusal("this is too involved for algebra; split it into smaller steps") from None
