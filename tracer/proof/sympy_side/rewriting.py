"""Rewriting an expression, in ways that keep its value wherever it has one."""

from __future__ import annotations

import sympy

from tracer.proof.sympy_side.bridge import Expr
from tracer.proof.sympy_side.reading import NO_VALUE

_LARGEST = 60  # operations in what is factored or simplified
_HIGHEST_DEGREE = 6


def factored(x: Expr) -> Expr:
    small = x.count_ops() <= _LARGEST and not x.has(sympy.Piecewise, *NO_VALUE)
    if not small:
        return x
    # sympy factors e^(1000·x) as a polynomial of degree 1000, unless it is hidden behind a letter.
    powers = x.atoms(sympy.exp)
    terms = {term for power in powers for term in sympy.Add.make_args(power.exp.expand())}
    if sum(abs(term.as_coeff_Mul(rational=True)[0].p) for term in terms) <= _HIGHEST_DEGREE:
        return sympy.factor(x)
    hidden = {power: sympy.Dummy(positive=True) for power in sorted(powers, key=str)}
    return sympy.factor(x.xreplace(hidden)).xreplace({v: k for k, v in hidden.items()})


def numerator(x: Expr) -> Expr:
    return sympy.together(x).as_numer_denom()[0]


def _in_exps(x: Expr) -> Expr:
    return x.replace(sympy.tanh, lambda u: 1 - 2 / (sympy.exp(2 * u) + 1))


def _opened(expression: Expr) -> Expr:
    """Where ln(a·b) has a value it is ln|a| + ln|b|, whatever the signs. So too for roots."""

    def sizes(x: Expr) -> list[tuple[Expr, Expr]]:
        factors = (part.as_base_exp() for part in sympy.Mul.make_args(factored(x)))
        return [(abs(base), power) for base, power in factors]

    def is_root(x: Expr) -> bool:
        return bool(x.is_Pow and x.exp.is_integer is False)

    def logs(x: Expr) -> Expr:
        return sympy.Add(*(power * sympy.log(base) for base, power in sizes(x)))

    def roots(x: Expr) -> Expr:
        return sympy.Mul(*(base ** (power * x.exp) for base, power in sizes(x.base)))

    return expression.replace(sympy.log, logs).replace(is_root, roots)


def is_plainly_zero(x: Expr) -> bool:
    if x == 0:
        return True
    if x.has(sympy.Piecewise, *NO_VALUE):
        return False
    x = _in_exps(x)
    return bool(sympy.expand(numerator(x)) == 0 or sympy.expand(numerator(_opened(x))) == 0)


def simplifies_away(x: Expr) -> bool:
    x = _opened(_in_exps(x))
    return x.count_ops() <= _LARGEST and not x.has(sympy.Piecewise) and sympy.simplify(x) == 0
