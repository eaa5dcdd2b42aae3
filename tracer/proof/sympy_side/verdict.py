"""A claim is verified if algebra proves it and numbers bear it out. Only numbers refute one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import sympy

from tracer.core.tree import Formula, Tensor, parts
from tracer.proof.records import Finding
from tracer.proof.search.counterexamples import THOROUGH, differ_as_matrices, search
from tracer.proof.search.probe import Point
from tracer.proof.setting import Query, is_slope
from tracer.proof.sympy_side.bridge import Algebra, Expr
from tracer.proof.sympy_side.equality import Region, places, proves
from tracer.proof.sympy_side.reading import NO_VALUE, ExpressionReader

_NO_VALUE_FOUND = "no numbers were found for which both sides have a value"
_UNKNOWN_SLOPES = "nothing says how these names depend on each other; give each a meaning"
_NO_PREMISE_FOUND = "no numbers were found for which the lines before hold"


def decide(question: Query, reader: ExpressionReader | None = None) -> Finding:
    setting = question.setting
    finding = _decide(question, reader or ExpressionReader(Algebra(setting.positive), setting))
    if finding.status == "false" and _are_linked([x for x, _ in finding.where if is_slope(x)]):
        return Finding("undecided", doubt=_UNKNOWN_SLOPES)
    return finding


def _are_linked(slopes: list[Formula]) -> bool:
    """Unknown slopes are tried as if any values would do, but a chain of them has its own rules."""
    moved = {parts(slope)[0] for slope in slopes}
    whole = all(isinstance(x, Tensor) for x in moved)
    return len(slopes) > 1 and (not whole or any(parts(x)[1] in moved for x in slopes))


def _decide(question: Query, reader: ExpressionReader) -> Finding:
    left, right, *others = map(reader.read, question.formulas)
    if left.has(*NO_VALUE) or right.has(*NO_VALUE):
        return Finding("false")
    outcome = search(question)
    if outcome.counterexample:
        return outcome.counterexample
    zeros = tuple(others[: len(question.premises)])
    restated = len(zeros) == 1 and _is_multiple(left - right, zeros[0])
    case = Region(left - right, zeros, tuple(dict.fromkeys(reader.domain)))
    proved = restated or proves(case)
    if not (proved and outcome.valued):
        outcome = search(question, THOROUGH, _hints(question, case, reader.algebra))
    if outcome.counterexample:
        return outcome.counterexample
    if not proved:
        return Finding("undecided")
    # What can never hold may be restated, on the way to a contradiction, but proves nothing else.
    if outcome.valued or (restated and not outcome.tried):
        return Finding("verified")
    return Finding("undecided", doubt=_NO_VALUE_FOUND if outcome.tried else _NO_PREMISE_FOUND)


def decide_for_matrices(question: Query) -> Finding:
    reader = ExpressionReader(Algebra(matrices=True), question.setting)
    left, right = map(reader.read, question.sides)
    if differ_as_matrices(question):
        return Finding("false")
    return Finding("verified" if sympy.expand(left - right) == 0 else "undecided")


def _hints(question: Query, case: Region, algebra: Algebra) -> Iterator[Point]:
    """A point for each case, since a root or a corner can be too small a target to hit blindly."""
    letters = question.setting.letters(question.formulas)
    for place in places(replace(case, place=tuple(map(algebra.symbol, letters)))):
        rest = sympy.Tuple(*place).free_symbols
        for sample in (sympy.S.One, sympy.Rational(2, 5)):
            values = [x.xreplace(dict.fromkeys(rest, sample)) for x in place]
            if all(x.is_Rational for x in values):
                yield {k: Fraction(x.p, x.q) for k, x in zip(letters, values, strict=True)}


def _is_multiple(goal: Expr, zero: Expr) -> bool:
    """Whether the one equation is the other, rearranged or scaled."""
    if sympy.expand(goal - zero) == 0 or sympy.expand(goal + zero) == 0:
        return True
    if not zero.free_symbols or sympy.Tuple(goal, zero).has(sympy.Piecewise, *NO_VALUE):
        return False
    ratio = sympy.cancel(goal / zero)
    return bool(ratio.is_number and ratio.is_nonzero)
