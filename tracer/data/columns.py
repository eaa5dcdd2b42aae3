"""Which columns are features, which of those hold categories, and why the rest are left out."""

from __future__ import annotations

import re
from dataclasses import dataclass
from statistics import median

from tracer.data.classes import class_key
from tracer.data.numbers import is_missing, is_word, lacks_number, quoted, whole_number
from tracer.data.settings import Data
from tracer.data.table import ANSWER_NAMES, Table
from tracer.refusal import Refusal, suggestion

MOST_CATEGORIES = 50  # in a column that the lesson has not asked for

_ID_HEADING = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|unnamed: 0|sample code number)|.*[a-z]I[dD]")
_COUNTER_HEADING = re.compile(
    r"|#|index|row(names?)?|obs|subject"
    r"|(patient|sample|case|subject|record|row|serial|s\.?)?[ _]?(id|no|nr|number)\.?",
    re.IGNORECASE,
)
_AXIS_HEADING = re.compile(r"x\d*|t|(?i:time|hour|day|week|month|year|age)s?")
# Such as 12 kg, $5 or 40%, but not the date 1.2.2024.
_AMOUNT = re.compile(r"(?!\d+\.\d\d?\.)[^\w\s]{0,2} ?\d[\d., ]*\D{0,4}")
_MONEY_OR_SHARE = re.compile(r"[-−(]?[$€£¥] ?-?[\d., ]+\)?|[-−]?[\d.,\s]+[$€£¥%]")
_PLAIN_DIGITS = re.compile(r"[-+.,\deE]*")
_SERIAL_NUMBER = 100_000
_FEWEST_COUNTED = 10  # fewer numbers may run 1, 2, 3 by chance


@dataclass(frozen=True)
class Features:
    """Columns by position. Each one that is `left_out` has its reason."""

    columns: list[int]
    categories: set[int]
    left_out: dict[int, str]


def named_column(table: Table, name: str) -> int:
    """The column with this heading, in any letter case, or with this number."""
    wanted = " ".join(name.split())
    columns = range(table.width)
    matches = (
        [at for at in columns if table.headings[at] == wanted]
        or [at for at in columns if table.headings[at].casefold() == wanted.casefold()]
        or [at for at in columns if wanted.casefold() in (f"{at + 1}", f"column {at + 1}")]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        problem = f"{len(matches)} columns are called {quoted(name)}; rename all but one"
    elif table.header and table.width <= 50:
        problem = f"no column is called {quoted(name)}; {suggestion(name, table.headings)}"
    else:
        problem = f"no column is called {quoted(name)}; give a heading, or 1 to {table.width}"
    raise Refusal(table.fault(problem))


def named_columns(table: Table, names: tuple[str, ...]) -> list[int]:
    return list(dict.fromkeys(named_column(table, name) for name in names))


def choose_features(table: Table, data: Data, answer: int, regression: bool) -> Features:
    """What the lesson names is taken at its word. The other columns are judged by their cells."""
    chosen, unwanted, categories = (
        named_columns(table, names) for names in (data.columns, data.leave_out, data.categories)
    )
    others = [at for at in chosen or range(table.width) if at != answer]
    left_out = {at: "as the lesson asks" for at in others if at in unwanted}
    if not chosen:
        judged = [at for at in others if at not in unwanted and at not in categories]
        left_out |= {at: why for at in judged if (why := why_unusable(table, at))}
        for at in judged:
            can_spare_one = len(others) - len(left_out) > 1
            if at not in left_out and can_spare_one and (why := _numbering(table, at, regression)):
                left_out[at] = why
    columns = [at for at in others if at not in left_out]
    coded = {
        at
        for at in columns
        if at in categories or (_is_text(table, at) and not _is_amount(table, at))
    }
    return Features(columns, coded, dict(sorted(left_out.items())))


def why_unusable(table: Table, column: int) -> str:
    """Why nothing can be learnt from the column, or else nothing."""
    sample, heading = table.samples[column], table.headings[column]
    if not any(sample) and not any(table.column(column)):
        return "empty"
    if _ID_HEADING.fullmatch(heading):
        return "an id"
    if 2 * sum(n for cell, n in sample.most_common(5) if is_missing(cell)) > sample.total():
        return "mostly missing"
    if not _is_text(table, column) or _is_amount(table, column):
        return ""
    if _has_many_values(table, column):
        return "names or free text"
    if len({class_key(cell) for cell in set(table.column(column)) if not is_missing(cell)}) < 2:
        return "only one value"
    return ""


def could_be_answer(table: Table, column: int) -> bool:
    if table.headings[column].casefold() in ANSWER_NAMES:
        return True
    return any(table.samples[column]) and not _ID_HEADING.fullmatch(table.headings[column])


def _is_text(table: Table, column: int) -> bool:
    """Mostly words, or too many for slips among numbers: tickets, or `1`, `2` and `3+`."""
    sample = table.samples[column]
    if table.holds_text(column):
        return True
    if _PLAIN_DIGITS.fullmatch("".join(sample)):
        return False
    words = [count for cell, count in sample.items() if is_word(cell) and not lacks_number(cell)]
    is_common = sum(words) >= max(5, sample.total() / 20)
    return is_common and (len(words) >= 5 or len(sample) <= 10)


def _is_amount(table: Table, column: int) -> bool:
    """Whether its text is numbers with units, which are to be mended and not coded or dropped."""
    words = [cell for cell in table.samples[column] if is_word(cell)]
    if words and all(map(_MONEY_OR_SHARE.fullmatch, words)):
        return True
    amounts = sum(bool(_AMOUNT.fullmatch(word)) for word in words)
    return 2 * amounts > len(words) and _has_many_values(table, column)


def _has_many_values(table: Table, column: int) -> bool:
    """Too many to code, or too few rows for each."""
    cells = [cell.casefold() for cell in table.column(column) if not is_missing(cell)]
    return len(set(cells)) > min(MOST_CATEGORIES, max(2, len(cells) // 2))


def _numbering(table: Table, column: int, regression: bool) -> str:
    """Whether the column's numbers only tell the rows apart: which kind they are, or nothing."""
    sample, heading = table.samples[column], table.headings[column]
    if len(sample) < 0.9 * sample.total():
        return ""
    if any(whole_number(cell) is None for cell in sample):
        return ""
    numbers = [n for cell in table.column(column) if (n := whole_number(cell)) is not None]
    is_distinct = len(set(numbers)) == len(table.rows)
    if not any(any(table.samples[before]) for before in range(column)):
        if table.header is None and median(numbers) >= _SERIAL_NUMBER:
            return "an id"
        if table.header and is_distinct and _COUNTER_HEADING.fullmatch(heading):
            return "an id"
    # Rows may have been shuffled, or a few deleted, since they were counted.
    counts_rows = is_distinct and min(numbers) >= 0 and max(numbers) <= 1.25 * len(numbers)
    is_sure = len(numbers) >= _FEWEST_COUNTED or (not heading and not column)
    is_axis = regression and _AXIS_HEADING.fullmatch(heading)
    return "a row counter" if counts_rows and is_sure and not is_axis else ""
