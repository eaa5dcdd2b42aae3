"""Claims about a lesson's own network: an identity, or equations to solve."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import sympy

from tracer.core.tree import Cell, Formula, Number, equals
from tracer.proof.records import Count, Finding, NetworkFacts, SolveStep, sides_of
from tracer.proof.search.counterexamples import search
from tracer.proof.search.probe import Point
from tracer.proof.search.solutions import System, are_same
from tracer.proof.setting import Query, of_network
from tracer.proof.sympy_side.bridge import Algebra, Expr
from tracer.proof.sympy_side.reading import ExpressionReader
from tracer.proof.sympy_side.solving import Solution, members, solutions
from tracer.proof.sympy_side.verdict import decide

_LONGEST_SHOWN = 40  # nodes
_DIGITS = 60


def _is_short(expression: Expr) -> bool:
    walk = zip(sympy.preorder_traversal(expression), range(_LONGEST_SHOWN + 1), strict=False)
    return len(list(walk)) <= _LONGEST_SHOWN


def identity(
    claim: Formula, model: NetworkFacts, positive: tuple[str, ...]
) -> tuple[Finding, dict[Cell, Formula]]:
    setting, sides, cells = of_network(model, sides_of(claim), positive)
    reader, short = ExpressionReader(Algebra(positive), setting), {}
    finding = decide(Query(tuple(sides), setting), reader)
    worked_out = dict(model.sheet)
    for name, cell in cells.items():
        if cell.table in worked_out and _is_short(value := reader.read(name)):
            written = reader.algebra.write(value)
            shown = Query((name, written), setting)
            if not (isinstance(written, Number) and search(shown, 0).counterexample):
                short[cell] = written
    return finding, short


def solve(
    equations: tuple[Formula, ...], model: NetworkFacts, positive: tuple[str, ...]
) -> tuple[SolveStep, ...]:
    setting, renamed, _ = of_network(model, equations, positive)
    reader = ExpressionReader(algebra := Algebra(positive), setting)
    letters = dict.fromkeys(
        [*dict(model.free).values(), *sorted(setting.letters(renamed), key=repr)]
    )
    unknowns = [algebra.symbol(letter) for letter in letters]
    stages: list[SolveStep] = []
    gaps: list[Formula] = []
    zeros: list[Expr] = []
    known: list[Solution] | None = None
    for equation in renamed:
        left, right = sides_of(equation)
        sides = [reader.read(left), reader.read(right)]
        gaps.append(left - right)
        zeros.append(sides[0] - sides[1])
        stage = SolveStep(_written(algebra, sides) or equation, None)
        if known and len(known) == 1:
            tried = [side.subs(known[0]) for side in sides]
            stage = replace(stage, tried=_written(algebra, tried) if tried != sides else None)
        check = _Check(System(setting, tuple(gaps)), algebra, unknowns)
        count, known = check.of(solutions(zeros, unknowns, reader.domain))
        written = tuple(
            tuple((algebra.letters[s], algebra.write(_brief(x))) for s, x in solution.items())
            for solution in known or ()
        )
        stages.append(replace(stage, count=count, solutions=written))
        if count == "none":
            break
    return tuple(stages)


def _brief(value: Expr) -> Expr:
    return value.evalf(6) if value.has(sympy.CRootOf) else value


def _written(algebra: Algebra, sides: Sequence[Expr]) -> Formula | None:
    return equals(*map(algebra.write, sides)) if all(map(_is_short, sides)) else None


class _Check:
    """Each of sympy's solutions is tried in the equations as typed, and others are looked for."""

    def __init__(self, system: System, algebra: Algebra, unknowns: list[Expr]) -> None:
        self.system, self.algebra, self.unknowns = system, algebra, unknowns

    def of(self, claimed: list[Solution] | None) -> tuple[Count | None, list[Solution] | None]:
        """How many solutions there are, and which, as far as each is sure."""
        borne_out = [self._borne_out(solution) for solution in claimed or ()]
        sure = [point for points in borne_out for point in points]
        found = list(self.system.solutions())
        missed = [x for x in found if not any(self._covers(s, x) for s in claimed or ())]
        whole = claimed is not None and all(borne_out) and not missed
        sure += filter(self.system.is_met_exactly, missed)
        unused = len(self.system.probe.letters) < len(self.unknowns)
        if any(unused or not are_same(sure[0], point) for point in sure):
            return "many", claimed if whole else None
        if not whole or claimed is None or any(len(x) < len(self.unknowns) for x in claimed):
            return None, None
        return ("none", "one", "many")[min(len(claimed), 2)], claimed

    def _borne_out(self, solution: Solution) -> list[Point]:
        points = map(self._point, members(solution, self.unknowns))
        return list(islice((x for x in points if x is not None and self.system.allows(x)), 2))

    def _point(self, values: Solution) -> Point | None:
        near = {s: x if x.is_Rational else x.evalf(_DIGITS, chop=True) for s, x in values.items()}
        if not all(x.is_Rational or x.is_Float for x in near.values()):
            return None
        exact: Iterable[Expr] = map(sympy.Rational, near.values())
        letters = (self.algebra.letters[s] for s in near)
        return {letter: Fraction(x.p, x.q) for letter, x in zip(letters, exact, strict=True)}

    def _covers(self, solution: Solution, point: Point) -> bool:
        at = {s: sympy.Rational(point.get(self.algebra.letters[s], 1)) for s in self.unknowns}
        member = self._point({s: x.xreplace(at) for s, x in solution.items()})
        return member is not None and are_same(member, point)
