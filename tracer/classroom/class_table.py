"""A class list or a table of answers as headings and rows, and cells that stay text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Literal

from tracer.classroom.headings import IDENTIFYING, PLAIN, letters
from tracer.data.records import Record, read_lines, split_lines
from tracer.refusal import harmless

MOST_BYTES = 20_000_000
_TITLE_ROWS = 5
_PADDING = " \t,;"
_ID_OR_EMAIL = re.compile(r"[\d@]")
_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_NUMBER_OR_DATE = re.compile(r"[\d.,:/eE\s-]+$")
_SURVIVES_AS_A_NUMBER = re.compile(r"[1-9][0-9]{0,10}")


def read_table(path: Path, named: Collection[str]) -> tuple[list[str], list[Record]]:
    """`named` are the columns that the user spoke of, so there are headings if there are any."""
    lines = read_lines(path, MOST_BYTES)
    filled = {k: line for k, line in enumerate(lines) if line.strip(_PADDING).strip()}
    top = _heading_line(filled, named)
    header = lines[top].strip(_PADDING) if top >= 0 else ""
    unquoted = re.sub('"[^"]*"', "", header)
    if delimiter := next((x for text in (unquoted, header) for x in "\t;," if x in text), None):
        records = split_lines([""] * top + lines[top:], delimiter, path)
        headings, *rows = (record for record in records if re.search(r"\w", record.text))
        return [" ".join(cell.split()) for cell in headings.cells], rows
    # Here a comma is part of a name, as in `Lovelace, Ada`.
    names = ((k, _unquoted(line.strip(_PADDING))) for k, line in filled.items() if k > top)
    return ["name"], [Record(k + 1, name.replace("\t", " ")) for k, name in names]


def _heading_line(filled: dict[int, str], named: Collection[str]) -> int:
    """It is -1 for a bare list of names."""
    opening = {k: set(map(letters, _cells(filled[k]))) for k in list(filled)[:_TITLE_ROWS]}
    first = next(iter(opening), -1)
    spoken = {letters(name) for name in named if not name.isdecimal()}
    candidates = (
        *(k for k, cells in opening.items() if cells & (PLAIN | spoken)),
        # One word of another language may be somebody's name.
        *(k for k, cells in opening.items() if len(cells & IDENTIFYING) > 1),
        *(k for k in opening if _stands_over_ids(k, filled)),
        *(k for k, cells in opening.items() if k == first and (named or cells <= IDENTIFYING)),
    )
    return next(iter(candidates), -1)


def _stands_over_ids(top: int, filled: dict[int, str]) -> bool:
    """Headings in any language: the first full line has a word where most have an ID or email."""
    cells = _cells(filled[top].rstrip(_PADDING))
    above = (_cells(line.rstrip(_PADDING)) for k, line in filled.items() if k < top)
    if len(cells) < 2 or any(len(row) >= len(cells) for row in above):
        return False
    below = [_cells(line) for k, line in filled.items() if k > top]
    words = (k for k, cell in enumerate(cells) if letters(cell) and not _ID_OR_EMAIL.search(cell))
    ids = (sum(bool(_ID_OR_EMAIL.search("".join(x[k : k + 1]))) for x in below) for k in words)
    return any(2 * count > len(below) for count in ids)


def _cells(line: str) -> list[str]:
    return re.split("[,;\t]", line)


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if re.fullmatch('".*"', line) else line


def inert(cell: str) -> str:
    """For a file that a gradebook reads. An apostrophe stops a spreadsheet from running `=…`."""
    return harmless(f"'{cell}" if _FORMULA.match(cell) else cell)


def as_text(cell: str) -> str:
    """For a file that a spreadsheet will save again, which would also turn `007` into 7."""
    is_at_risk = _NUMBER_OR_DATE.match(cell) and not _SURVIVES_AS_A_NUMBER.fullmatch(cell)
    return inert(f"'{cell}" if is_at_risk else cell)


def from_text(cell: str) -> str:
    is_guarded = cell[:1] == "'" and (_FORMULA.match(cell, 1) or _NUMBER_OR_DATE.match(cell, 1))
    return cell[1:] if is_guarded else cell


def as_csv(rows: Iterable[Sequence[str]], quote_all: bool = False) -> str:
    table = io.StringIO()
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(table, lineterminator="\n", quoting=quoting).writerows(rows)
    return table.getvalue()
