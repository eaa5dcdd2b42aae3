"""Slips of arithmetic: one line done wrongly, and the rest carried on from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from tracer.core.decimals import WIDE
from tracer.refusal import Refusal
from tracer.steps.working import Step

_MISTAKEN_FOR = {
    "add": "subtract",
    "subtract": "add",
    "multiply": "add",
    "divide": "multiply",
    "max": "min",
    "min": "max",
}


class Miscalculation(NamedTuple):
    line: int
    steps: list[Step]
    what: str  # to watch, in redoing that line


def miscalculations(steps: Sequence[Step]) -> Iterator[Miscalculation]:
    """Those that change the result of one cell's working."""
    for step in steps:
        for result, what in _wrong_results(step):
            with suppress(Refusal):  # such as ln of a negative number
                carried = _carried(steps, replace(step, result=result))
                if result != step.result and carried[-1].result != steps[-1].result:
                    yield Miscalculation(step.line, carried, what)


def _wrong_results(step: Step) -> Iterator[tuple[Decimal, str]]:
    if step.op == "copy":
        return
    if step.op == "gate":
        yield 1 - step.result, "the sign of the score"
    elif step.result:
        yield step.result.copy_negate(), "its sign"
    if other := _MISTAKEN_FOR.get(step.op):
        yield step.working.worked.arithmetic.apply(other, step.values), "which operation it is"
    if step.op in ("multiply", "divide") and step.result != step.result.to_integral_value():
        yield WIDE.scaleb(step.result, 1), "its decimal point"


def _carried(steps: Sequence[Step], wrong: Step) -> list[Step]:
    done = [*steps[: wrong.line], wrong]
    for step in steps[wrong.line + 1 :]:
        operands = tuple(
            x if x.line is None else replace(x, value=done[x.line].result) for x in step.operands
        )
        step = replace(step, operands=operands)
        done.append(replace(step, result=redone(step)))
    return done


def redone(step: Step) -> Decimal:
    """What its operands really give."""
    return step.working.worked.arithmetic.apply(step.op, step.values)
