"""Class lists: who is in the class, and which variant each student has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tracer.classroom import headings as known
from tracer.classroom.class_table import from_text, read_table
from tracer.classroom.headings import letters
from tracer.data.records import Record
from tracer.refusal import Fault, Refusal

MOST_STUDENTS = 10_000
MOST_FAULTS = 20
POINTS_POSSIBLE = "Points Possible"
_CANVAS_PREAMBLE = 3  # rows about the assignments, of which that one is the last
_MOST_LISTED = 12
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


@dataclass(frozen=True)
class Student:
    """`variant` is the row's variant, or else its id, or else the name."""

    name: str
    variant: str
    line: int = field(default=0, compare=False)
    cells: tuple[str, ...] = field(default=(), compare=False)  # one for each heading
    has_namesake: bool = field(default=False, compare=False)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.variant})" if self.has_namesake else self.name


@dataclass(frozen=True)
class Roster:
    path: Path
    headings: list[str]
    students: list[Student]
    identifying: list[int]  # the columns that say who a student is
    remarks: list[str]

    @property
    def is_from_canvas(self) -> bool:
        own = set(self.headings)
        return {"ID", "Section"} <= own and not own.isdisjoint({"Student", "LastName"})


def read_roster(path: Path, name_columns: Sequence[str] = (), id_column: str = "") -> Roster:
    """From one name a line, or from a table. A column is chosen by its heading or its number."""
    chosen = [*name_columns, id_column] if id_column else name_columns
    headings, records = read_table(path, chosen)
    if len(records) > MOST_STUDENTS:
        raise Refusal(Fault(f"is over the limit of {MOST_STUDENTS:,} students", str(path)))
    rows = {x: tuple(" ".join(x.cell(k).split()) for k in range(len(headings))) for x in records}
    try:
        layout = _Layout(headings, list(rows.values()), name_columns, id_column)
    except Refusal as refusal:
        raise Refusal(Fault(str(refusal), str(path))) from None
    who = [layout.who(rows[record]) for record in records[:_CANVAS_PREAMBLE]]
    if [POINTS_POSSIBLE] in who and not any(who[: (end := who.index([POINTS_POSSIBLE]))]):
        del records[: end + 1]
    remarks = list[str]()
    while len(headings) > 1 and records and layout.is_of_totals(rows[records[-1]]):
        remarks.insert(0, f"line {records.pop().line} of {path} is passed over, as a row of totals")
    students = _told_apart([layout.student(x.line, rows[x]) for x in records], layout)
    if faults := list(_faults(students, records, layout))[:MOST_FAULTS]:
        raise Refusal(*(Fault(problem, str(path), line) for line, problem in faults))
    if not students:
        raise Refusal(Fault("has no students; give each one a line", str(path)))
    return Roster(path, headings, students, layout.identifying, remarks)


class _Layout:
    """Which columns say what about a student."""

    def __init__(
        self, headings: list[str], rows: list[tuple[str, ...]], names: Sequence[str], id_column: str
    ) -> None:
        self.headings, self._letters = headings, [letters(heading) for heading in headings]
        self._chosen_names = [self._position(name) for name in names]
        self._chosen_ids = [self._position(id_column)] if id_column else []
        self._ids = self._chosen_ids or self._under(known.IDS)
        emails = [k for k in range(len(headings)) if _are_emails(row[k] for row in rows)]
        self.personal = [*self._chosen_ids, *self._under(known.PERSONAL), *emails]
        self.identifying = sorted(
            {*self._under(known.IDENTIFYING), *self._chosen_names, *self.personal}
        )
        naming = (*known.PLAIN, *known.NAMES, *known.FIRST_NAMES, *known.LAST_NAMES)
        if not (names or id_column or self._under(naming)):
            raise Refusal(
                "needs headings such as name and id, or else say which columns those are, with "
                f"--name-column (twice, for a first and a last name) and --id-column; {self._has}"
            )

    @property
    def _has(self) -> str:
        listed = enumerate(self.headings[:_MOST_LISTED], 1)
        return "its columns are " + ", ".join(f'{n} "{heading[:40]}"' for n, heading in listed)

    def _position(self, column: str) -> int:
        if column.isdecimal() and len(column) < 6 and 1 <= int(column) <= len(self.headings):
            return int(column) - 1
        if letters(column) not in self._letters:
            raise Refusal(f'has no column "{column[:40]}"; {self._has}')
        return self._letters.index(letters(column))

    def _under(self, headings: Iterable[str]) -> list[int]:
        return [self._letters.index(heading) for heading in headings if heading in self._letters]

    def id_of(self, cells: Sequence[str]) -> str:
        return _first(cells, self._ids)

    def assigned(self, cells: Sequence[str]) -> str:
        return _first(cells, self._under(known.VARIANTS))

    def who(self, cells: Sequence[str]) -> list[str]:
        return [cells[k] for k in self.identifying if cells[k]]

    def is_of_totals(self, cells: Sequence[str]) -> bool:
        """With an ID, Mean or Sum is somebody's name. A total may have added the IDs up."""
        label, *rest = map(letters, self.who(cells) or [next(filter(None, cells), "")])
        are_sums = label.startswith("total") and all(x.isdecimal() for x in rest)
        return label in known.TOTALS and (are_sums or not rest)

    def student(self, line: int, cells: tuple[str, ...]) -> Student:
        name, own_id = self._name(cells), self.id_of(cells)
        variant = self.assigned(cells)
        if not (variant or self._chosen_ids or self._chosen_names):
            variant = _first(cells, self._under(known.PLAIN_IDS)) or self._plain_name(cells)
        return Student(name or own_id or variant, variant or own_id or name, line, cells)

    def _plain_name(self, cells: Sequence[str]) -> str:
        parts = (known.PLAIN_FIRST_NAMES, known.PLAIN_LAST_NAMES)
        joined = " ".join(_first(cells, self._under(part)) for part in parts).strip()
        return _first(cells, self._under(known.PLAIN_NAMES)) or joined

    def _name(self, cells: Sequence[str]) -> str:
        if self._chosen_names:
            return " ".join(from_text(cells[k]) for k in self._chosen_names if cells[k])
        parts = (known.NAMES, known.FIRST_NAMES, known.LAST_NAMES)
        whole, first, last = (_first(cells, self._under(part)) for part in parts)
        if first and last:
            return _first(cells, self._under(known.PLAIN_NAMES)) or f"{first} {last}"
        # Beside a first name, `Name` or `Nom` is often the last name.
        return (whole or last) if first in whole else f"{first} {whole}".strip()


def _first(cells: Sequence[str], columns: Iterable[int]) -> str:
    return from_text(next((cells[k] for k in columns if cells[k]), ""))


def _are_emails(cells: Iterable[str]) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(len(x) < 255 and bool(_EMAIL.fullmatch(x)) for x in filled) > len(filled)


def _told_apart(students: Sequence[Student], layout: _Layout) -> list[Student]:
    """Those whose names would give them one variant take their username or email for it."""
    names = Counter(student.name.casefold() for student in students)
    variants = Counter(student.variant.casefold() for student in students)
    told = []
    for student in students:
        variant = student.variant
        if variants[variant.casefold()] > 1 and not layout.assigned(student.cells):
            variant = _first(student.cells, layout.personal) or variant
        has_namesake = names[student.name.casefold()] > 1
        told.append(replace(student, variant=variant, has_namesake=has_namesake))
    return told


def _faults(
    students: Sequence[Student], rows: Sequence[Record], layout: _Layout
) -> Iterator[tuple[int, str]]:
    people, ids = dict[tuple[str, ...], int](), dict[tuple[str, str], int]()
    for student, row in zip(students, rows, strict=True):
        line, own_id = row.line, layout.id_of(student.cells)
        who = (student.name, student.variant, _first(student.cells, layout.personal))
        sheet = own_id.casefold(), layout.assigned(student.cells)
        if row.width > len(layout.headings):
            yield line, "this row has more cells than there are headings; quote any with a comma"
        elif not student.name:
            yield line, "this row has no name; fill it in, or delete the row"
        elif (first := people.setdefault(tuple(map(str.casefold, who)), line)) != line:
            advice = "delete one, or give each an id"
            yield line, f"{student.name[:60]} is also on line {first}; {advice}"
        elif own_id and (first := ids.setdefault(sheet, line)) != line:
            yield line, f"the ID {own_id[:60]} is also on line {first}; give each student their own"
