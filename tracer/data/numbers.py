"""Numbers as people write them: 1.5, 1,5, −2e3, 1 234,5. Nothing ambiguous is guessed."""

from __future__ import annotations

import math
import re
from typing import Literal

Mark = Literal[".", ","]
MARKS: tuple[Mark, ...] = (".", ",")
LARGEST = 1e30  # Leaves room for scaling in single precision.

_MISSING = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"}
NO_NUMBER = _MISSING | {"-", "–", "—", ".", "none"}  # Among words, these may be categories.
_PLAIN_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")
_SPELLINGS = {
    mark: re.compile(
        rf"""[+-]? (?=[{mark}]?\d)
        (?: \d* | [1-9]\d{{0,2}} (?P<gap>[{other}\ ']) \d{{3}} (?:(?P=gap)\d{{3}})* )
        (?: [{mark}]\d* )? (?: [eE][+-]?\d+ )?""",
        re.VERBOSE | re.ASCII,
    )
    for mark, other in zip(MARKS, reversed(MARKS), strict=True)
}


def readings(cell: str) -> dict[Mark, float]:
    """The cell's value under each decimal mark that makes a number of it."""
    text = cell.strip().translate(_PLAIN_SIGNS)
    return {
        mark: float((text.replace(match["gap"], "") if match["gap"] else text).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if (match := spelling.fullmatch(text))
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


def lacks_number(cell: str) -> bool:
    return cell.strip().casefold() in NO_NUMBER


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def whole_number(cell: str) -> int | None:
    values = set(readings(cell).values())
    return int(value) if len(values) == 1 and (value := values.pop()).is_integer() else None


def read_number(cell: str, mark: Mark | None) -> float:
    """Its value or NaN, given the decimal mark if known. A ValueError says what is wrong."""
    if lacks_number(cell):
        return math.nan
    values = readings(cell)
    if not values:
        raise ValueError(f"{quoted(cell)} is not a number; write a plain one, such as 12.5")
    if mark in values:
        value = values[mark]
    elif len(choices := sorted(set(values.values()), key=abs)) == 1:
        value = choices[0]
    else:
        fraction, thousands = choices
        raise ValueError(
            f"{quoted(cell)} could be a fraction or thousands; "
            f"write {fraction:.4f} or {thousands:.0f}"
        )
    if abs(value) > LARGEST:
        raise ValueError(f"{quoted(cell)} is over the limit of {LARGEST:g}; use a larger unit")
    return value


def quoted(cell: str) -> str:
    text = cell.strip()
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'
