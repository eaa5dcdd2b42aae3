"""Version 2: short numbers in the style of the author's, for any sheet of rules. Frozen.

All are drawn at once. If that will not do, each half is drawn in turn, down to single numbers, so
the numbers in hand are good at every moment.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from tracer.classroom.variants.likeness import Likeness
from tracer.core.decimals import WIDE, at_place
from tracer.core.evaluate import Matrix
from tracer.core.tree import Cell, Role, Tensor

Uniform = Callable[[], float]
Tables = dict[Tensor, Matrix]
Piece = Sequence[Cell]  # what is drawn together: one number, or a row of shares

_EFFORT = 40_000  # trials × named numbers
_FEWEST_TRIALS, _MOST_TRIALS = 8, 400
_TRIES_OF_ALL, _TRIES_OF_PART = 16, 4
_FEW = 3  # with fewer numbers to vary, each gets a second digit, or a class would share them


class Style(NamedTuple):
    """From `least` to `most` units of 10^place."""

    least: int
    most: int
    place: int
    either_sign: bool

    @staticmethod
    def of(numbers: Sequence[Decimal], is_learnt: bool, is_fine: bool = False) -> Style:
        largest = max(number.copy_abs() for number in numbers)
        is_whole = bool(largest) and all(number.same_quantum(1) for number in numbers)
        largest = largest or Decimal("0.5")
        place = largest.adjusted() - 1
        one_digit_will_do = largest < 1 and WIDE.scaleb(largest, -place) >= 30 and not is_fine
        if one_digit_will_do or (is_whole and largest < 10):
            place += 1
        count = int(WIDE.scaleb(largest, -place))
        most = max(5, count * 3 // 2 + 1)
        if largest < 1:  # it may be a chance
            most = min(most, 10**-place - 1)
        least = max(2, count // 3) if len(numbers) == 1 else max(1, count // 5)
        return Style(least, most, place, is_learnt or min(numbers) < 0 < max(numbers))

    def draw(self, old: Decimal, uniform: Uniform, keep_sign: bool) -> Decimal:
        count = self.least + int(uniform() * (self.most - self.least + 1))
        is_free = self.either_sign and not (keep_sign and old)
        is_negative = uniform() < 0.5 if is_free else old < 0
        return at_place(-count if is_negative else count, self.place)


def are_shares(rows: Matrix) -> bool:
    """Whether each row splits 1 into parts, none of them 0."""
    return 1 < len(rows[0]) <= 20 and all(
        min(row) > 0 and sum(map(Fraction, row)) == 1 for row in rows
    )


def redrawn(
    tables: Tables, free: Sequence[Cell], judge: Likeness, uniform: Uniform, like: Tables
) -> Tables:
    """From `tables`, in the style of those that it is to be `like`."""
    return _Redrawing(tables, free, uniform, like).judged_by(judge)


class _Redrawing:
    def __init__(
        self, tables: Tables, free: Sequence[Cell], uniform: Uniform, like: Tables
    ) -> None:
        self._tables, self._uniform = tables, uniform
        self._pieces = list(_pieces(tables, free))
        self._styles = {
            cell: Style.of(_kin(like, cell), cell.table.role is Role.PARAMETER, len(free) < _FEW)
            for cell in free
        }

    def judged_by(self, judge: Likeness) -> Tables:
        trials = max(_FEWEST_TRIALS, min(_MOST_TRIALS, _EFFORT // judge.size))
        waiting = deque([(self._pieces, min(_TRIES_OF_ALL, trials // 4))] if self._pieces else [])
        while waiting and trials > 0:
            pieces, tries = waiting.popleft()
            for attempt in range(tries):
                trials -= 1
                drawn = self._drawn(pieces, keep_signs=attempt >= tries // 2)
                if judge.holds_for(drawn):
                    self._tables = drawn
                    break
            else:
                if half := len(pieces) // 2:
                    waiting += (pieces[:half], _TRIES_OF_PART), (pieces[half:], _TRIES_OF_PART)
        return self._tables

    def _drawn(self, pieces: Sequence[Piece], keep_signs: bool) -> Tables:
        numbers = {table: list(map(list, rows)) for table, rows in self._tables.items()}
        for piece in pieces:
            table, row, column = first = piece[0]
            line = numbers[table][row]
            if len(piece) > 1:
                line[:] = _shares(len(piece), self._uniform)
            else:
                line[column] = self._styles[first].draw(line[column], self._uniform, keep_signs)
        return {table: tuple(map(tuple, rows)) for table, rows in numbers.items()}


def _pieces(tables: Mapping[Tensor, Matrix], free: Sequence[Cell]) -> Iterator[Piece]:
    shares = {x for x, rows in tables.items() if x.role is not Role.PARAMETER and are_shares(rows)}
    for cell in free:
        if cell.table not in shares:
            yield [cell]
        elif not cell.column:
            row = [cell._replace(column=k) for k in range(len(tables[cell.table][0]))]
            if all(each in free for each in row):
                yield row


def _kin(tables: Mapping[Tensor, Matrix], cell: Cell) -> list[Decimal]:
    """The numbers that one is like. An example's inputs each have a size of their own."""
    rows = tables[cell.table]
    if cell.table.role is Role.BATCH:
        return [row[cell.column] for row in rows]
    return [number for row in rows for number in row]


def _shares(count: int, uniform: Uniform) -> list[Decimal]:
    """Hundredths that add up to 1."""
    spare = 100 - 5 * count
    cuts = sorted(int(uniform() * (spare + 1)) for _ in range(count - 1))
    return [at_place(5 + high - low, -2) for low, high in pairwise([0, *cuts, spare])]
