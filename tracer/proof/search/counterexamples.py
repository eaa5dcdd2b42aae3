"""Looking for numbers at which a claim fails."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, cycle
from operator import add, mul
from random import Random
from typing import NamedTuple

from tracer.core.tree import ZERO, Formula, Number, Op, Tensor, term
from tracer.proof.records import Finding
from tracer.proof.search.intervals import Value, decimal, is_exact, sign, subtract
from tracer.proof.search.probe import Point, Probe
from tracer.proof.setting import Query

QUICK, THOROUGH = 5_000, 100_000  # operations
_FEWEST_POINTS = 3
_OPERATIONS_A_POINT = 100  # a short formula needs no more points than a middling one
_LONGEST_EXACT = 14
_DIGITS = (6, 12, 24, 48, 120)


class Outcome(NamedTuple):
    """At how many points the premise held, and at how many of those the sides had a value."""

    counterexample: Finding | None
    tried: int
    valued: int


def search(question: Query, work: int = QUICK, hints: Iterable[Point] = ()) -> Outcome:
    """`hints` are more points to try. They are trusted no more than any others."""
    probe, tried, valued = Probe(question.setting, question.formulas), 0, 0
    hinted = (point for point in hints if _meets(question.premises, probe, point))
    for point in chain(_candidates(question, probe, work), hinted):
        tried += 1
        if not (values := probe.values((*question.sides, *question.valued), point)):
            continue
        valued += 1
        left, right, *_ = values
        if sign(subtract(left, right)):
            where = tuple((letter, _written(value)) for letter, value in point.items())
            return Outcome(Finding("false", where, _told_apart(left, right)), tried, valued)
    return Outcome(None, tried, valued)


def _candidates(question: Query, probe: Probe, work: int) -> Iterator[Point]:
    movable = cycle(probe.setting.letters(question.premises[:1] or question.sides) or [None])
    for number, point in enumerate(probe.points()):
        if number >= _FEWEST_POINTS and max(probe.work, number * _OPERATIONS_A_POINT) > work:
            return
        if not question.premises:
            yield point
            if number % 16 == 15 and (letter := next(movable)):
                yield from probe.along(letter, point)
            continue
        if _meets(question.premises, probe, point):
            yield point
        if number % 3 == 0 and (letter := next(movable)):
            first, *others = question.premises
            yield from (x for x in probe.roots(first, letter, point) if _meets(others, probe, x))


def _meets(premises: Sequence[Formula], probe: Probe, point: Point) -> bool:
    gaps = probe.values(premises, point)
    return gaps is not None and all(sign(gap) == 0 for gap in gaps)


def _written(value: Value, digits: int = _DIGITS[0]) -> Formula:
    if not sign(value):
        return ZERO
    whole = decimal(value, _LONGEST_EXACT)
    near = whole if is_exact(value) and Fraction(whole) == value else decimal(value, digits)
    simple = is_exact(value) and max(map(abs, value.as_integer_ratio())) < 1000
    if simple and Fraction(near) != value:
        return term(value.numerator) / term(value.denominator)
    return Number(near.to_integral_value() if near == near.to_integral_value() else near)


def _told_apart(left: Value, right: Value) -> tuple[Formula, Formula]:
    pairs = [(_written(left, digits), _written(right, digits)) for digits in _DIGITS]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def differ_as_matrices(question: Query) -> bool:
    """Whether the sides differ with a square of random whole numbers for each name."""
    draw = Random(0)
    drawn: dict[Tensor, Value] = defaultdict(
        lambda: [[draw.randint(-99, 99) for _ in range(3)] for _ in range(3)]
    )

    def value(formula: Formula) -> Value:
        match formula:
            case Tensor():
                meant = question.setting.meanings.get(formula)
                return drawn[formula] if meant is None else value(meant)
            case Op("add", (left, right)):
                rows = zip(value(left), value(right), strict=True)
                return [list(map(add, *pair)) for pair in rows]
            case Op("multiply", (left, right)):
                columns = list(zip(*value(right), strict=True))
                return [[sum(map(mul, row, x)) for x in columns] for row in value(left)]
        raise TypeError(formula)

    left, right = map(value, question.sides)
    return bool(left != right)
