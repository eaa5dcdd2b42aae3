"""sympy's numbers, letters and operations, and the way back from them to formula trees."""

from __future__ import annotations

import operator
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any, TypeAlias

import sympy
from sympy.functions.elementary.hyperbolic import HyperbolicFunction

from tracer.core.operations import OPERATIONS, PI
from tracer.core.tree import (
    ONE,
    ZERO,
    Formula,
    Number,
    Tensor,
    gate,
    larger,
    op,
    term,
)
from tracer.refusal import Refusal

Expr: TypeAlias = Any
_LARGEST_POWER = 10_000
_LONGEST_DECIMAL = 10**12
_JUMPING = (sympy.sign, sympy.floor, sympy.ceiling)


def derivative(expression: Expr, by: Expr) -> Expr:
    """What only moves in jumps is flat between them."""
    flat = {x: sympy.Dummy(real=True) for x in expression.atoms(*_JUMPING)}
    return expression.xreplace(flat).diff(by).xreplace({held: x for x, held in flat.items()})


def _check_power(base: Expr, exponent: Expr) -> None:
    digits = max(abs(base.p), base.q).bit_length() / 100 if base.is_Rational else 1
    if exponent.is_Number and abs(exponent) * max(1, digits) > _LARGEST_POWER:
        raise Refusal(f"algebra takes powers up to {_LARGEST_POWER:,}; use a smaller one")


def _plainly(condition: Expr) -> Expr:
    """2x > 0 as x > 0, so that one corner is not taken for two."""
    if not isinstance(condition, sympy.StrictGreaterThan):
        return condition
    return sympy.factor_terms(condition.lhs - condition.rhs).as_content_primitive()[1] > 0


def _operation_of(expression: Expr) -> str | None:
    """The name of the operation that sympy writes with this function."""
    letters = sympy.symbols(f"x:{len(expression.args)}", real=True)
    for name, operation in OPERATIONS.items():
        fits = operation.arity == len(letters)
        if fits and operation.sympy(sympy, *letters) == expression.func(*letters):
            return name
    return None


class Algebra:
    """It remembers which letter each of its symbols stands for."""

    def __init__(self, positive: Collection[str] = (), matrices: bool = False) -> None:
        self.positive, self.matrices = positive, matrices
        self.letters: dict[Expr, Formula] = {}

    def number(self, value: Decimal) -> Expr:
        if value == PI:
            return sympy.pi
        return sympy.Rational(*value.as_integer_ratio())

    def apply(self, op: str, operands: Sequence[Expr]) -> Expr:
        if op not in OPERATIONS:
            raise Refusal(f"algebra cannot use {op} here; write one = between two formulas")
        if op == "power":
            _check_power(*operands)
        try:
            result = OPERATIONS[op].sympy(sympy, *operands)
            if isinstance(result, sympy.Piecewise) and result not in operands:
                return sympy.Piecewise(*((value, _plainly(when)) for value, when in result.args))
        except TypeError:  # sympy will not compare what is not a real number
            raise Refusal(f"{op} is given something that has no value") from None
        return result

    def symbol(self, letter: Formula) -> Expr:
        named = isinstance(letter, Tensor) and letter.layer is None
        name = letter.name if named and isinstance(letter, Tensor) else repr(letter)
        nature = {"positive" if name in self.positive else "real": True}
        if named and isinstance(letter, Tensor) and letter.in_model:
            name += f" {letter.role.name}"
        symbol = sympy.Symbol(name, **({"commutative": False} if self.matrices else nature))
        self.letters[symbol] = letter
        return symbol

    def write(self, expression: Expr) -> Formula:
        """The expression as a formula, arranged as a person would write it."""
        if expression in self.letters:
            return self.letters[expression]
        if expression.is_Rational or expression.is_Float:
            return _write_number(expression)
        if expression is sympy.E:
            return Tensor("e")
        if expression is sympy.pi:
            return Number(PI)
        if expression.is_Add:
            return self._write_sum(expression)
        if expression.is_Mul or expression.is_Pow:
            return self._write_product(expression)
        if isinstance(expression, sympy.Piecewise):
            return self._write_cases(expression.args)
        if not expression.args:
            return Tensor("undefined")
        name = _operation_of(expression)
        if not name and isinstance(expression, HyperbolicFunction):
            return self.write(expression.rewrite(sympy.exp))
        return op(name or expression.func.__name__, *map(self.write, expression.args))

    def _write_sum(self, expression: Expr) -> Formula:
        terms = expression.as_ordered_terms()
        if expression.has(sympy.exp) and 1 in terms:
            terms.sort(key=lambda part: part != 1)
        first = next((part for part in terms if not _is_negative(part)), terms[0])
        terms.remove(first)
        written = self.write(first)
        for part in terms:
            written = (
                written - self.write(-part) if _is_negative(part) else written + self.write(part)
            )
        return written

    def _write_product(self, expression: Expr) -> Formula:
        size, _ = expression.as_coeff_Mul()
        if size == -1 or (size < 0 and not isinstance(_write_number(size), Number)):
            return -self.write(-expression)
        over: list[Formula] = []
        under: list[Formula] = []
        for factor in expression.as_ordered_factors():
            base, power = factor.args if factor.is_Pow else (factor, sympy.S.One)
            side, power = (under, -power) if power.is_negative else (over, power)
            if base.is_Rational and power == 1 and _is_fraction(base):
                over += [term(base.p)] * (base.p != 1)
                under.append(term(base.q))
            elif power == sympy.S.Half:
                side.append(op("sqrt", self.write(base)))
            else:
                side.append(
                    self.write(base) ** self.write(power) if power != 1 else self.write(base)
                )
        top = reduce(operator.mul, over) if over else ONE
        return top / reduce(operator.mul, under) if under else top

    def _write_cases(self, cases: Sequence[Expr]) -> Formula:
        (value, condition), *rest = cases
        if not rest:
            return self.write(value)
        other = sympy.Piecewise(*rest)
        if isinstance(condition, sympy.LessThan | sympy.GreaterThan | sympy.Ne):
            value, other, condition = other, value, ~condition
        is_gate = isinstance(condition, sympy.StrictLessThan | sympy.StrictGreaterThan)
        if is_gate and other == 0 and (value / (condition.gts - condition.lts)).is_positive:
            return op("max", 0, self.write(value))
        falls = other != 0 and _is_negative(value - other)
        change, opened = other - value if falls else value - other, self._write_truth(condition)
        if change != 1:
            opened = self.write(change) * opened
        if falls:
            return self.write(other) - opened
        return opened if other == 0 else self.write(other) + opened

    def _write_truth(self, condition: Expr) -> Formula:
        """1 where it holds, and 0 elsewhere."""
        if isinstance(condition, sympy.StrictLessThan | sympy.StrictGreaterThan):
            return gate(self.write(condition.gts - condition.lts))
        if isinstance(condition, sympy.Eq):
            return op("equal", *map(self.write, condition.args))
        if isinstance(condition, sympy.And):
            return reduce(operator.mul, map(self._write_truth, condition.args))
        if isinstance(condition, sympy.Or):
            return reduce(larger, map(self._write_truth, condition.args))
        if isinstance(condition, sympy.Rel):
            return 1 - self._write_truth(~condition)
        return self._write_truth(sympy.to_nnf(condition))


def _is_negative(part: Expr) -> bool:
    return bool(part.as_coeff_Mul()[0] < 0)


def _is_fraction(number: Expr) -> bool:
    return bool(_LONGEST_DECIMAL % number.q)


def _write_number(number: Expr) -> Formula:
    if not number:
        return ZERO
    if number.is_Float:
        return Number(Decimal(str(number)).normalize())
    if _is_fraction(number):
        fraction = term(abs(number.p)) / term(number.q)
        return -fraction if number < 0 else fraction
    places = next(k for k in range(13) if 10**k % number.q == 0)
    return Number(Decimal(f"{number.p * 10**places // number.q}e-{places}"))
