"""Proving by cases that an expression is 0 wherever it has a value and some others are 0.

Every split covers all real numbers, so no case is lost. A case may be closed because it cannot
arise, and otherwise only because the expression simplifies away in it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy.core.relational import Relational

from tracer.proof.sympy_side.bridge import Expr
from tracer.proof.sympy_side.reading import NO_VALUE, Condition
from tracer.proof.sympy_side.rewriting import (
    factored,
    is_plainly_zero,
    numerator,
    simplifies_away,
)

_MOST_CASES = 150
_DEEPEST = 8


@dataclass(frozen=True)
class Region:
    """The `goal` is to be 0, given that the `zeros` are and that the `domain` holds."""

    goal: Expr
    zeros: tuple[Expr, ...] = ()
    domain: tuple[Condition, ...] = ()
    place: tuple[Expr, ...] = ()  # what some letters of interest have come to

    def given(self, *zeros: Expr, where: Iterable[Condition] = ()) -> Region:
        return replace(self, zeros=(*zeros, *self.zeros), domain=(*self.domain, *where))

    def putting(self, values: Mapping[Expr, Expr]) -> Region:
        kept = [
            Condition(x, "positive") for s, x in values.items() if s.is_Symbol and s.is_positive
        ]
        domain = [x._replace(of=factored(x.of.xreplace(values))) for x in (*self.domain, *kept)]
        if any(x.truth is False for x in domain):
            return Region(sympy.S.Zero)
        zeros, place = (tuple(x.xreplace(values) for x in xs) for xs in (self.zeros, self.place))
        still_open = tuple(x for x in domain if not x.truth)
        return Region(self.goal.xreplace(values), zeros, still_open, place)


def proves(case: Region) -> bool:
    allowance = iter(range(_MOST_CASES))

    def closes(case: Region, depth: int) -> bool:
        if any(x.truth is False for x in case.domain) or is_plainly_zero(case.goal):
            return True
        if depth == _DEEPEST or next(allowance, None) is None or case.goal.has(*NO_VALUE):
            return False
        for cases in _splits(case):
            try:
                if all(closes(each, depth + 1) for each in cases):
                    return True
            except TypeError:  # sympy will not compare what is not a real number
                continue
        return not case.zeros and simplifies_away(case.goal)

    return closes(case, 0)


def places(case: Region) -> Iterator[tuple[Expr, ...]]:
    """The `place` in each case that meets the zeros."""
    waiting = [case]
    for _ in range(_MOST_CASES):
        if not waiting:
            return
        case = waiting.pop(0)
        if case.place and not case.zeros:
            yield case.place
        with suppress(TypeError):
            waiting += next(_splits(case), ())


def vanishes(expression: Expr, domain: Iterable[Condition] = ()) -> bool:
    return proves(Region(expression, (), tuple(domain)))


def _splits(case: Region) -> Iterator[Iterable[Region]]:
    """Ways to split the case. Any one of them will do, if all of its parts close."""
    corners = [x for part in (*case.zeros, case.goal) for x in _corners(part)]
    if case.zeros and not _corners(case.zeros[0]):
        yield from _ways_to_be_zero(case.zeros[0], replace(case, zeros=case.zeros[1:]))
    elif corners:
        yield _by_sign(corners[0], case)
    else:
        for part in (x.of for x in case.domain if x.must_be != "nonzero"):
            if lines := [x for x in _factors(part) if _crossing(x)]:
                yield _by_sign(lines[0], case)
                return


def _kink(part: Expr) -> Expr:
    return part.lhs - part.rhs if isinstance(part, Relational) else part.args[0]


def _corners(x: Expr) -> list[Expr]:
    """What is 0 at each corner, the innermost first."""
    kinks = {_kink(part) for part in x.atoms(Relational, sympy.Abs, sympy.sign)}
    return sorted(kinks, key=lambda kink: (kink.count_ops(), str(kink)))


def _factors(x: Expr) -> list[Expr]:
    parts = sympy.Mul.make_args(factored(x))
    bases = [part.base if part.is_Pow else part for part in parts]
    return [base for base in bases if not base.is_nonzero]


def _crossing(x: Expr) -> tuple[Expr, Expr] | None:
    """A letter in which it is a straight line, and the value of that letter where it is 0."""
    for symbol in sorted(x.free_symbols, key=str):
        if x.is_polynomial(symbol) and (rate := x.diff(symbol)).is_number and rate.is_nonzero:
            root = sympy.expand(symbol - x / rate)
            if not symbol.is_positive or root.is_positive:
                return symbol, root
    return None


def _by_sign(kink: Expr, case: Region) -> Iterator[Region]:
    gap = sympy.Dummy(positive=True)
    if crossing := _crossing(kink):
        symbol, root = crossing
        beside = (root + gap, root - gap)
        if symbol.is_positive:
            beside = (root * (1 + gap), root / (1 + gap))
        for value in (*beside, root):
            yield _settled(case.putting({symbol: value}), kink.xreplace({symbol: value}))
        return
    for side in (1, -1):
        signed = case.given(where=[Condition(side * kink, "positive")])
        yield _settled(signed, kink, side)
    yield _settled(case, kink, 0).given(kink)


def _settled(case: Region, kink: Expr, side: int | None = None) -> Region:
    """The case with no corner left at the kink, which is on that `side` of 0."""
    side = sympy.sign(factored(kink)) if side is None else side
    values = {}
    for part in sympy.Tuple(case.goal, *case.zeros).atoms(Relational, sympy.Abs, sympy.sign):
        own = _kink(part)
        ratio = sympy.S.One if own == kink else sympy.cancel(own / kink) if kink != 0 else own
        if ratio.is_number and ratio.is_nonzero and kink != 0:
            sign = side * sympy.sign(ratio)
            if isinstance(part, Relational):
                values[part] = part.func(sign, 0)
            else:
                values[part] = sign * own if isinstance(part, sympy.Abs) else sign
    return case.putting(values)


# For f(u) = v: what is then 0, and what must hold of v.
_UNDONE: dict[Expr, Callable[[Expr, Expr], tuple[Expr, list[Condition]]]] = {
    sympy.exp: lambda u, v: (u - sympy.log(v), [Condition(v, "positive")]),
    sympy.log: lambda u, v: (u - sympy.exp(v), []),
    sympy.tanh: lambda u, v: (
        2 * u - sympy.log(factored((1 + v) / (1 - v))),
        [Condition(1 - v**2, "positive")],
    ),
}


def _ways_to_be_zero(zero: Expr, case: Region) -> Iterator[Iterable[Region]]:
    if zero.has(*NO_VALUE):
        return
    if is_plainly_zero(zero):
        yield [case]
        return
    factors = _factors(numerator(zero))
    if len(factors) != 1:
        yield (case.given(factor) for factor in factors)
        return
    (factor,) = factors
    curves = [x for x in factor.atoms(*_UNDONE, sympy.Pow) if _can_be_undone(x)]
    unknown = sympy.Dummy(real=True)
    ways = []
    for part in (*sorted(factor.free_symbols, key=str), *sorted(curves, key=str)):
        line = factor.xreplace({part: unknown}).as_poly(unknown)
        if line is not None and line.degree() in (1, 2):
            ways.append((part, line.all_coeffs()))
    ways.sort(key=lambda way: (len(way[1]), not way[0].is_Symbol, not way[1][0].is_nonzero))
    for part, coefficients in ways[:3]:
        yield _by_roots(part, coefficients, case)
    if len(factor.free_symbols) == 1 and factor.is_polynomial():
        line = factor.as_poly(*factor.free_symbols)
        if line.degree() > 2 and (line.domain.is_ZZ or line.domain.is_QQ):
            yield (case.putting({line.gen: root}) for root in line.real_roots())


def _can_be_undone(x: Expr) -> bool:
    if x.is_Pow:
        return bool(x.free_symbols) and (
            x.exp == sympy.S.Half or bool(x.base.is_positive and x.base.is_number)
        )
    return bool(x.free_symbols)


def _by_roots(part: Expr, coefficients: list[Expr], case: Region) -> Iterator[Region]:
    """Dividing by the leading coefficient leaves a case of its own, in which that is 0."""
    lead, *rest = coefficients
    where = [Condition(lead, "nonzero")]
    if len(rest) == 1:
        roots = [-rest[0] / lead]
    else:
        square = factored(rest[0] ** 2 - 4 * lead * rest[1])
        where.append(Condition(square, "nonnegative"))
        roots = [(side * sympy.sqrt(square) - rest[0]) / (2 * lead) for side in (1, -1)]
    for root in roots:
        rooted = case.given(where=where)
        if part.is_Symbol:
            yield rooted.putting({part: root})
            continue
        if part.func in _UNDONE:
            zero, needs = _UNDONE[part.func](part.args[0], root)
        elif part.exp == sympy.S.Half:
            zero, needs = part.base - root**2, [Condition(root, "nonnegative")]
        else:
            zero, needs = _UNDONE[sympy.exp](part.exp * sympy.log(part.base), root)
        yield rooted.given(zero, where=needs)
    if not lead.is_nonzero:
        yield case.given(lead, rest[0] if len(rest) == 1 else rest[0] * part + rest[1])
