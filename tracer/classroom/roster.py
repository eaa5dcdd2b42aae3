"""Class lists: who is in the class, and which variant each student has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tracer.data.records import Record, read_lines, split_lines
from tracer.refusal import Fault, Refusal, harmless

MOST_BYTES = 20_000_000
MOST_STUDENTS = 10_000
MOST_FAULTS = 20
_TITLE_ROWS = 5
_PADDING = " \t,;"
_LIVE_IN_A_SPREADSHEET = re.compile(r"\s*[-=+@＝＋－＠]|[\d.,:/eE\s-]+$")

# Headings, by their letters alone, best first.
_NAMES = ("name", "names", "fullname", "studentname", "student", "students")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_VARIANTS = ("variant", "variantid")
_IDS = ("id", "studentid", "idnumber", "studentnumber")
_HEADINGS = {*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_VARIANTS, *_IDS}


@dataclass(frozen=True)
class Student:
    """`variant` is the row's variant, or else its id, or else the name."""

    name: str
    variant: str
    line: int = field(default=0, compare=False)
    cells: tuple[str, ...] = field(default=(), compare=False)  # one for each heading


def read_roster(path: Path) -> list[Student]:
    """From one name a line, or from a table with headings."""
    return read_class(path)[1]


def read_class(path: Path) -> tuple[list[str], list[Student]]:
    """The headings, if there are any, and the students."""
    headings, rows = _table(path)
    if len(rows) > MOST_STUDENTS:
        raise Refusal(Fault(f"is over the limit of {MOST_STUDENTS:,} students", str(path)))
    letters = [_letters(heading) for heading in headings]
    students = [_student(row, letters) for row in rows]
    if faults := list(_faults(students, rows, len(headings), path))[:MOST_FAULTS]:
        raise Refusal(*faults)
    if not students:
        raise Refusal(Fault("has no students; give each one a line", str(path)))
    return headings, students


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running `=…`, or turning `007` into a number."""
    return "'" * bool(_LIVE_IN_A_SPREADSHEET.match(cell)) + harmless(cell)


def _from_text(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell != cell[1:] else cell


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _is_heading(line: str) -> bool:
    return any(_letters(cell) in _HEADINGS for cell in re.split("[,;\t]", line))


def _table(path: Path) -> tuple[list[str], list[Record]]:
    lines = read_lines(path, MOST_BYTES)
    filled = [k for k, line in enumerate(lines) if line.strip(_PADDING).strip()]
    top = next((k for k in filled[:_TITLE_ROWS] if _is_heading(lines[k])), -1)
    header = lines[top].strip(_PADDING) if top >= 0 else ""
    if delimiter := next((mark for mark in "\t;," if mark in header), None):
        records = (record for record in split_lines(lines, delimiter, path) if record.line > top)
        headings, *rows = (record for record in records if re.search(r"\w", record.text))
        return [" ".join(cell.split()) for cell in headings.cells], rows
    # Here a comma is part of a name, as in `Lovelace, Ada`.
    names = ((k, _unquoted(lines[k].strip(_PADDING))) for k in filled if k > top)
    return ["name"], [Record(k + 1, name.replace("\t", " ")) for k, name in names]


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if re.fullmatch('".*"', line) else line


def _student(row: Record, letters: Sequence[str]) -> Student:
    cells = tuple(" ".join(row.cell(k).split()) for k in range(len(letters)))

    def under(headings: Sequence[str]) -> str:
        found = (cells[letters.index(heading)] for heading in headings if heading in letters)
        return _from_text(next(filter(None, found), ""))

    first, last = under(_FIRST_NAMES), under(_LAST_NAMES)
    name = under(_NAMES) or f"{first} {last}".strip()
    variant = under(_VARIANTS) or under(_IDS) or name
    return Student(name or under(_IDS) or variant, variant, row.line, cells)


def _faults(
    students: Sequence[Student], rows: Sequence[Record], width: int, path: Path
) -> Iterator[Fault]:
    lines: dict[tuple[str, str], int] = {}
    for student, row in zip(students, rows, strict=True):
        first = lines.setdefault((student.name.casefold(), student.variant.casefold()), row.line)
        if row.width > width:
            problem = "this row has more cells than there are headings; quote any that hold a comma"
        elif not student.name:
            problem = "this row has no name; fill it in, or delete the row"
        elif first != row.line:
            problem = f"{student.name[:60]} is also on line {first}; delete one, or give each an id"
        else:
            continue
        yield Fault(problem, str(path), row.line)
