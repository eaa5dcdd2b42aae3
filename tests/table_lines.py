"""Holding the table rule's lines to a calculator, and its tables to their lines."""

from decimal import Decimal

import mpmath
from test_pencil import CALCULATOR

from tracer.core.numbers import plain
from tracer.steps.trace import trace


def redo(op, operands, result, places):
    """A line with `places` is the true result, rounded to them. Any other is exact."""
    with mpmath.workdps(80):
        true = mpmath.mpf(CALCULATOR[op](*map(mpmath.mpf, operands)))
        assert not (Decimal(result).is_zero() and result.startswith("-"))
        if places is None:
            assert abs(true - mpmath.mpf(result)) <= abs(true) * 1e-60
        else:
            units = mpmath.floor(abs(true) * mpmath.mpf(10) ** places + 0.5 + mpmath.mpf("1e-50"))
            assert Decimal(result).scaleb(places) == int(units) * int(mpmath.sign(true))


def redo_step(step):
    redo(step.op, list(map(plain, step.values)), plain(step.result), step.places)


def check_cell(working, every=1):
    """Each operand is what its cell or its line has, and the last line is what is carried."""
    worked = working.worked
    for line in {*range(0, len(working), every), len(working) - 1}:
        redo_step(step := working[line])
        for operand in step.operands:
            if operand.line is not None:
                assert operand.value == working[operand.line].result
            elif operand.cell:
                assert operand.value == worked[operand.cell]
    _, row, column = working.target
    carried = worked.whole(working.target.table)[row][column]
    assert working[-1].result == carried == worked[working.target], working.target


def check_trace(run, update=0):
    """Every line of every cell. Returns how many there are."""
    lines = 0
    for stretch in trace(run, update):
        index = 0
        while index < len(stretch):
            cell, line = stretch.locate(index)
            working = stretch.workings.of(cell)
            assert (line, stretch.lines_of(cell)) == (0, range(index, index + len(working))), cell
            check_cell(working)
            index += len(working)
        lines += index
    return lines
