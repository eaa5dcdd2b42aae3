"""Honest rounding: where a careful student lands who does not round quite as the paper does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial, reduce
from zlib import crc32

from tracer.core.decimals import EXACT_DIGITS, WIDE, Exact, Pencil, brief, round_at
from tracer.nn.names import counts_of, is_entry
from tracer.pages.worked import Spot
from tracer.refusal import Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Precision
from tracer.tutor.rerun import UNCHANGED, Change, Habit, Rerun

_MIXTURES = 48


class _Places(Exact):
    """Every result to so many decimal places, as schools teach."""

    def __init__(self, places: int) -> None:
        self.places = places

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        return round_at(super().apply(op, operands), -self.places)

    def dot(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Decimal:
        products = (self.apply("multiply", pair) for pair in zip(left, right, strict=True))
        return reduce(lambda *pair: self.apply("add", pair), products)


def steady_results(asked: Asked, change: Change) -> Iterator[Decimal]:
    """With a digit more than the paper keeps, or with a calculator for part of the work."""
    with suppress(Refusal):
        yield from _finished_by_calculator(asked, change)
    habits = _steady_habits(asked.lesson.digits)
    if asked.in_network and asked.lesson.follows_table_rule:  # and they may know only the pencil's
        habits = [_pencil(asked.lesson.digits), *habits]
        yield from _in_this_cell(asked, change, habits)
    changes = [replace(change, habit=habit) for habit in habits if not asked.problem.is_vast]
    if change.pins:
        changes += (_unrounded(change, asked.lesson.digits, side) for side in (-1, 1))
    yield from _results(asked, changes)


def mixed_results(asked: Asked, change: Change) -> Iterator[Decimal]:
    """With each result to the paper's digits, or one more, or not rounded, as the mood takes."""
    return _results(asked, (replace(change, habit=x) for x in _mixed_habits(asked.lesson.digits)))


def rough_results(asked: Asked, change: Change) -> Iterator[Decimal]:
    """With fixed decimal places, which lose more of a small number."""
    habits = _rough_habits(asked.lesson.digits)
    if asked.in_network and asked.lesson.follows_table_rule:
        yield from _in_this_cell(asked, change, habits)
    if not asked.problem.is_vast:
        yield from _results(asked, (replace(change, habit=habit) for habit in habits))


def _in_this_cell(asked: Asked, change: Change, habits: Iterable[Habit]) -> Iterator[Decimal]:
    """From the written numbers that it reads."""
    cell, paper = asked.spot[1], asked.rerun(change)
    for habit in habits if cell.table in paper.sheet else ():
        student = Rerun(paper, paper.update, UNCHANGED)
        student.arithmetic = habit.arithmetic
        with suppress(Refusal):
            yield student.evaluate(paper.rule_at(cell), cell.row, cell.column)


def _results(asked: Asked, changes: Iterable[Change]) -> Iterator[Decimal]:
    for change in changes:
        with suppress(Refusal):
            yield asked.worked_out(change)


def _unrounded(change: Change, digits: int, side: int) -> Change:
    """A student may go on with more digits than they wrote down."""

    def moved(number: Decimal) -> Decimal:
        if not number or number != brief(number, digits):
            return number
        return WIDE.add(number, WIDE.scaleb(Decimal(side) / 2, Precision(number, digits).asked))

    return change.pinning({spot: moved(number) for spot, number in change.pins})


def _noting(rounded: Callable[[Spot, Decimal], Decimal]) -> Habit:
    """A calculator does the work, and only the named results are rounded as they are noted down."""

    def note(spot: Spot, value: Decimal) -> Decimal:
        table = spot[1].table
        is_named = is_entry(table.of or table) or bool(counts_of(table) and table.kind != "e")
        is_named = is_named or not table.in_model
        return rounded(spot, value) if is_named else value

    return Habit(Exact(), note)


@cache
def _pencil(digits: int) -> Habit:
    return Habit(Pencil(digits))


@cache
def _steady_habits(digits: int) -> list[Habit]:
    return [
        _pencil(digits + 1),
        _noting(lambda _, value: brief(value, digits)),
        _noting(lambda _, value: brief(value, digits + 1)),
    ]


@cache
def _mixed_habits(digits: int) -> list[Habit]:
    choices = digits, digits + 1, EXACT_DIGITS

    def rounded(mood: int, spot: Spot, value: Decimal) -> Decimal:
        return brief(value, choices[crc32(f"{mood} {spot}".encode()) % len(choices)])

    return [_noting(partial(rounded, mood)) for mood in range(_MIXTURES)]


@cache
def _rough_habits(digits: int) -> list[Habit]:
    return [
        Habit(_Places(digits)),
        Habit(_Places(digits + 1)),
        _noting(lambda _, value: round_at(value, -digits)),
        _noting(lambda _, value: round_at(value, -digits - 1)),
    ]


def _finished_by_calculator(asked: Asked, change: Change) -> Iterator[Decimal]:
    """The cell from the written numbers, with its last line or all its lines left unrounded."""
    cell, paper = asked.spot[1], asked.rerun(change)
    if cell.table in paper.sheet and (working := paper.working(cell)):
        last = working[-1]
        yield last.result if last.op == "log10" else last.unrounded
    yield from _in_this_cell(asked, change, [Habit(Exact())])
