"""Differentiating a formula, and verifying a derivation line by line."""

from __future__ import annotations

from dataclasses import replace

import sympy

from tracer.core.operations import OPERATIONS
from tracer.core.tree import ZERO, Formula, Tensor, parts
from tracer.proof.records import Finding, Statement
from tracer.proof.search.counterexamples import search
from tracer.proof.setting import E, Query, Setting, has_slope, is_slope, textbook
from tracer.proof.spelling import slot
from tracer.proof.sympy_side.bridge import Algebra, derivative
from tracer.proof.sympy_side.equality import vanishes
from tracer.proof.sympy_side.reading import ExpressionReader
from tracer.proof.sympy_side.verdict import decide, decide_for_matrices
from tracer.refusal import Refusal


def slopes(pairs: tuple[tuple[Formula, Tensor], ...]) -> tuple[Formula, ...]:
    algebra, found = Algebra(), []
    for formula, by in pairs:
        expression = ExpressionReader(algebra, Setting()).read(formula)
        slope = derivative(expression, algebra.symbol(by))
        if any(power.exp.free_symbols for power in expression.atoms(sympy.Pow)):
            slope = sympy.powsimp(slope)  # n·xⁿ/x would have no value at 0
        if expression.has(sympy.log) and expression.has(sympy.exp):
            slope = sympy.factor(slope)  # cancels the 1 − p that a saturated score makes 0
        found.append(algebra.write(slope))
    return tuple(found)


def corners(operations: tuple[str, ...]) -> dict[str, tuple[Formula, ...]]:
    algebra, found = Algebra(), {}
    for name in operations:
        operands = [algebra.symbol(slot(k)) for k in range(OPERATIONS[name].arity)]
        result = algebra.apply(name, operands)
        kinks = [x.lhs - x.rhs for x in result.atoms(sympy.Rel)]
        kinks += [x.args[0] for x in result.atoms(sympy.Abs, sympy.sign)]
        for step in result.atoms(sympy.floor, sympy.ceiling):
            kinks.append(step.args[0] - sympy.floor(step.args[0] + sympy.S.Half))
        found[name] = tuple(map(algebra.write, kinks))
    return found


def verify(
    lines: tuple[Statement, ...], positive: tuple[str, ...], matrices: bool
) -> tuple[Finding, ...]:
    derivation, findings = _Derivation(Setting(positive=positive), matrices), []
    for number, line in enumerate(lines):
        try:
            findings.append(derivation.add(line._replace(formula=textbook(line.formula))))
        except Refusal as refusal:
            raise refusal.under(number) from None
    return tuple(findings)


class _Derivation:
    """A line such as `p = …` also says what p means from then on."""

    def __init__(self, setting: Setting, matrices: bool) -> None:
        self.setting, self.matrices = setting, matrices
        self.before: tuple[Formula, ...] = ()
        self.ties: list[Formula] = []  # premises that bind names together, but define none
        self.earlier: tuple[Formula, ...] = ()  # those from before the latest premise
        self.derived: dict[Formula, bool] = {}  # whether a name's meaning was solved for
        self.start = Query(())  # the last line that was not verified, with nothing asked yet
        self.head: Formula = E  # what the present run of expressions began with

    def add(self, line: Statement) -> Finding:
        sides = line.sides
        self.setting = self.setting.noting(sides)
        for side in sides:
            self._reader().read(side)  # so that a premise which cannot be read is refused too
        if line.standing != "follows":
            finding = Finding(line.standing)
        elif self.before:
            finding = self._follows(sides)
        else:
            finding = self._decide(sides) if self._stands_alone(sides) else Finding("given")
        taken = finding.status in ("given", "assumed")
        if len(sides) == 2 and finding.status != "false":
            defined = self._define(*sides, anew=line.standing != "follows")
            if defined:
                self.derived[sides[0]] = not taken
            if taken:
                self.earlier = tuple(self.ties)
            if taken and not defined:
                self.ties.append(sides[0] - sides[1])
        self.before = sides if len(sides) == 2 else (*self.before[:-1], *sides)
        if len(sides) == 2 or finding.status != "verified":
            self.head = self.before[0]
        if finding.status != "verified" or not self.start.formulas:
            self.start = self._question(())
        return finding

    def _reader(self) -> ExpressionReader:
        return ExpressionReader(Algebra(self.setting.positive, self.matrices), self.setting)

    def _stands_alone(self, sides: tuple[Formula, ...]) -> bool:
        """A first line is a premise, unless it is plain arithmetic or works out a slope."""
        letters = self.setting.letters(sides)
        if len(sides) == 1 or any(map(is_slope, letters)):
            return False
        return not letters or (any(map(has_slope, sides)) and sides[0] not in letters)

    def _define(self, name: Formula, meant: Formula, anew: bool) -> bool:
        meanings = self.setting.meanings
        if not isinstance(name, Tensor) or name == E or (name in meanings and not anew):
            return False
        if name in self.setting.reached([meant]):
            return False
        self.setting = replace(self.setting, meanings={**meanings, name: meant})
        return True

    def _question(self, sides: tuple[Formula, ...]) -> Query:
        """The line before is a premise only if it says more than the meanings already do."""
        named, before = tuple(self.setting.meanings), self.before
        if len(before) < 2 or self.matrices:
            return Query(sides, self.setting, valued=named)
        reader = self._reader()
        gap = reader.read(before[0] - before[1])
        if not search(Query(before, self.setting), 0).counterexample and vanishes(
            gap, reader.domain
        ):
            return Query(sides, self.setting, valued=(*named, *before))
        return Query(sides, self.setting, (before[0] - before[1],), named)

    def _decide(self, sides: tuple[Formula, ...]) -> Finding:
        question = self._question(sides)
        return decide_for_matrices(question) if self.matrices else decide(question)

    def _follows(self, sides: tuple[Formula, ...]) -> Finding:
        step = sides if len(sides) == 2 else (self.before[-1], *sides)
        if name := self._implicit(step):
            how = f"nothing says how {name.name} moves; give it a formula, as {name.name} = …"
            return Finding("undecided", doubt=how)
        finding = self._decide(step)
        if finding.status != "verified" and self.earlier:
            finding = decide(self._with_earlier(self._question(step)))
            self.start = self._with_earlier(self.start)
        if finding.status != "verified" or self.matrices:
            return finding
        # A step may pass over numbers at which it has no value, as x²/x = x/x does over 0.
        # They count again as soon as a later line has a value there.
        whole = replace(self.start, sides=sides if len(sides) == 2 else (self.head, *sides))
        if whole == self._question(step) or any(map(has_slope, whole.sides)):
            return finding
        return search(whole).counterexample or finding

    def _with_earlier(self, question: Query) -> Query:
        return replace(question, premises=(*(question.premises or [ZERO]), *self.earlier))

    def _implicit(self, sides: tuple[Formula, ...]) -> Tensor | None:
        """A name under a slope that an earlier line ties to the moving one, without saying how."""
        for of, by in map(parts, filter(is_slope, self.setting.reached(sides))):
            setting = self.setting.without(by)
            tied = (set(setting.reached([tie])) for tie in self.ties if not has_slope(tie))
            ties = [names for names in tied if by in names]
            if isinstance(of, Tensor) and of not in setting.meanings:
                ties.append(set(self.setting.reached([by])))
            bound = set().union(*ties) - {by, E}
            for name in dict.fromkeys(setting.reached([of])):
                if (
                    isinstance(name, Tensor)
                    and name in bound
                    and not self._moves_as_meant(name, by)
                ):
                    return name
        return None

    def _moves_as_meant(self, name: Tensor, by: Formula) -> bool:
        """A meaning that was solved for at one value of `by` says nothing of the values nearby."""
        meanings = self.setting.meanings
        if not self.derived.get(name):
            return name in meanings
        loose = self.setting.without(name, by)
        question = Query((name, meanings[name]), loose, tuple(reversed(self.ties)))
        return by in loose.reached([meanings[name]]) and decide(question).status == "verified"
