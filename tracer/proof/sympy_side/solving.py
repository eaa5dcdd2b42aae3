"""Every real solution of some equations, by methods that miss none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from tracer.proof.sympy_side.bridge import Expr
from tracer.proof.sympy_side.equality import vanishes
from tracer.proof.sympy_side.reading import Condition

Solution = dict[Expr, Expr]
_SAMPLES = ("1", "1/7", "7", "0", "-1", "-1/7", "-7", "1/2", "100", "-100")


def solutions(
    zeros: list[Expr], unknowns: list[Expr], domain: Sequence[Condition]
) -> list[Solution] | None:
    """None if sympy cannot be sure. A root at which an equation has no value is no solution."""
    needs = [*domain, *(Condition(s, "positive") for s in unknowns if s.is_positive)]
    found = _roots(zeros, unknowns, needs)
    return found and [root for root in found if not _is_outside(root, needs)]


def members(solution: Solution, unknowns: list[Expr]) -> Iterator[Solution]:
    """The solution itself or, if it leaves some unknowns open, a few of its kind."""
    rest = [s for s in unknowns if s not in solution]
    for first in range(2 * len(_SAMPLES) if rest else 1):
        stride = first // len(_SAMPLES)  # all alike at first, and then each different
        chosen = {
            s: sympy.Rational(_SAMPLES[(first + stride * k) % len(_SAMPLES)])
            for k, s in enumerate(rest)
        }
        yield chosen | {s: x.xreplace(chosen) for s, x in solution.items()}


def _is_outside(root: Solution, domain: Sequence[Condition]) -> bool:
    if any(x.is_real is False for x in root.values()):
        return True
    return any(x._replace(of=sympy.expand(x.of.xreplace(root))).truth is False for x in domain)


def _roots(
    zeros: list[Expr], unknowns: list[Expr], domain: Sequence[Condition]
) -> list[Solution] | None:
    peeled = [sympy.together(_peeled(zero)).as_numer_denom()[0] for zero in zeros]
    zeros = [zero for zero in peeled if not (zero.is_number and vanishes(zero))]
    if any(zero.is_nonzero for zero in zeros):
        return []
    if not zeros:
        return [{}]
    used = [s for s in unknowns if any(zero.has(s) for zero in zeros)]
    if used and all(zero.is_polynomial(*used) for zero in zeros):
        with suppress(NotImplementedError, BasePolynomialError):
            return _polynomial(zeros, used, domain)
    if len(used) == 1:
        with suppress(NotImplementedError, TypeError, ValueError):
            each = (sympy.solveset(zero, used[0], sympy.S.Reals) for zero in zeros)
            roots = sympy.Intersection(*each)
            if roots.is_empty or isinstance(roots, sympy.FiniteSet):
                return [{used[0]: root} for root in roots]
    return None


def _polynomial(
    zeros: list[Expr], unknowns: list[Expr], domain: Sequence[Condition]
) -> list[Solution] | None:
    basis = sympy.groebner(zeros, *unknowns)
    if list(basis) == [1]:
        return []
    if not list(basis):
        return [{}]
    linear = all(sympy.Poly(zero, *unknowns).total_degree() <= 1 for zero in zeros)
    if len(unknowns) == 1 and not linear:
        shared = sympy.Poly(sympy.gcd_list(zeros), *unknowns)
        if shared.degree() > 2:  # `solve` leaves out roots that have no formula
            return [{unknowns[0]: root} for root in sorted(set(shared.real_roots()))]
    if basis.is_zero_dimensional and not linear:
        roots = sympy.solve_poly_system(zeros, *unknowns, strict=True) or ()
        return [dict(zip(unknowns, root, strict=True)) for root in roots]
    found: list[Solution] = sympy.solve(zeros, unknowns[::-1], dict=True)
    ordered = [{s: solution[s] for s in unknowns if s in solution} for solution in found]
    # `solve` divides by what may be 0 and so can miss some. Endlessly many are still many.
    endless = any(len(x) < len(unknowns) and not _is_outside(x, domain) for x in ordered)
    return ordered if linear or endless else None


def _peeled(zero: Expr) -> Expr:
    """`sigmoid(u) = 0.7` as `u = ln(7/3)`: the curve is undone where that has just one answer."""
    curves = [x for x in zero.atoms(sympy.exp, sympy.tanh) if x.free_symbols]
    if len(curves) != 1:
        return zero
    inner = sympy.Dummy(real=True)
    outer = zero.xreplace({curves[0]: curves[0].func(inner)})
    if outer.free_symbols != {inner}:
        return zero
    roots = sympy.solveset(outer, inner, sympy.S.Reals)
    if roots.is_empty:
        return sympy.S.One
    single = isinstance(roots, sympy.FiniteSet) and len(roots) == 1
    return curves[0].args[0] - roots.args[0] if single else zero
