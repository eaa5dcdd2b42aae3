"""Reading a formula into sympy, through what its names mean, and noting where it has a value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import sympy

from tracer.core.tree import Aside, Forms, Formula, Number, Op, Tensor
from tracer.proof.setting import E, Setting
from tracer.proof.sympy_side.bridge import Algebra, Expr, derivative
from tracer.refusal import Refusal

NO_VALUE = (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)


class Condition(NamedTuple):
    of: Expr
    must_be: Literal["positive", "nonnegative", "nonzero"]

    @property
    def truth(self) -> bool | None:
        """None if it depends on the letters, or if sympy cannot tell."""
        return False if self.of.has(*NO_VALUE) else getattr(self.of, f"is_{self.must_be}")


class ExpressionReader:
    """sympy turns x/x into 1 at once, so the `domain` is gathered before it can."""

    def __init__(
        self,
        algebra: Algebra,
        setting: Setting,
        moved: Mapping[Tensor, Expr] | None = None,
        start: ExpressionReader | None = None,
    ) -> None:
        self.algebra, self.setting, self.moved, self.start = algebra, setting, moved or {}, start
        self.known: dict[Tensor, Expr] = dict(self.moved)
        self.domain: list[Condition] = []

    def read(self, formula: Formula) -> Expr:
        match formula:
            case Number(value):
                return self.algebra.number(value)
            case Tensor():
                if formula not in self.known:
                    self.known[formula] = self._named(formula)
                return self.known[formula]
            case Aside(_, of) | Forms(of):
                return self.read(of)
            case Op("slope", (of, Tensor() as by)) if by != E:
                unknown = self.setting.is_unknown_slope(formula)
                return self.algebra.symbol(formula) if unknown else self._slope(of, by)
            case Op("slope"):
                raise Refusal("d(f, x) needs one name as its x, other than the number e")
            case Op(name, operands):
                values = [self.read(x) for x in operands]
                self.domain += [x for x in _conditions(name, values) if not x.truth]
                return self.algebra.apply(name, values)
        raise Refusal("algebra works on single numbers; write the sum out, as in a*b + c*d")

    def _named(self, name: Tensor) -> Expr:
        meant = self.setting.meanings.get(name)
        if meant is None:
            return sympy.E if name == E else self.algebra.symbol(name)
        if name in self.setting.free:
            shift = self.read(meant) - self.start.read(meant) if self.start else 0
            return self.algebra.symbol(name) + shift
        value = self.read(meant)
        if self.setting.is_positive(name):
            self.domain.append(Condition(value, "positive"))
        return value

    def _slope(self, of: Formula, by: Tensor) -> Expr:
        variable = sympy.Dummy(real=True)
        moved, back = {**self.moved, by: variable}, {variable: self.read(by)}
        for name, rate in self.setting.moving_with(by).items():
            moved[name] = self.read(name) + self.read(rate) * (variable - back[variable])
        inner = ExpressionReader(self.algebra, self.setting, moved, self.start or self)
        # sympy doubts that ln u is real, and would take the slope of |ln u| as a complex one.
        moving = (
            inner.read(of).replace(sympy.sign, _sign).replace(sympy.Abs, lambda x: x * _sign(x))
        )
        self.domain += [x._replace(of=x.of.xreplace(back)) for x in inner.domain]
        try:
            return derivative(moving, variable).subs(back)
        except TypeError:
            return sympy.nan


def _sign(x: Expr) -> Expr:
    return sympy.Piecewise((1, x > 0), (-1, x < 0), (0, True))


def _conditions(op: str, operands: Sequence[Expr]) -> Iterator[Condition]:
    first, last = operands[0], operands[-1]
    if op == "ln":
        yield Condition(first, "positive")
    if op == "divide":
        yield Condition(last, "nonzero")
    if op == "sqrt" or (op == "power" and last.is_integer is False):
        yield Condition(first, "nonnegative")
    if op == "power" and last.is_nonpositive:
        yield Condition(first, "nonzero")
