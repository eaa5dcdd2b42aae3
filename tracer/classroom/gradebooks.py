"""A class's marks as a file that Moodle, Canvas or Blackboard imports as it is.

Moodle asks which columns to take, so it can have every detail. The other two would make an
assignment of each column, so they get the students and one column of totals.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from tracer.classroom import headings as known
from tracer.classroom.answer_table import carried_columns
from tracer.classroom.class_marks import ClassMarks
from tracer.classroom.class_table import as_csv, from_text, inert
from tracer.classroom.headings import letters
from tracer.classroom.marking import shown
from tracer.classroom.roster import POINTS_POSSIBLE, Roster, Student

DETAILS = ("name", "variant", "total", "out_of")
# Excel needs it to read names as UTF-8. Canvas would take it for part of the first heading.
_BYTE_ORDER_MARK = "\ufeff"
_SIGNATURE = "Marked by Pencil Trace"
_BLACKBOARD_OPENING = (known.LAST_NAMES, known.FIRST_NAMES, known.USERNAMES)


def details(marks: ClassMarks, table: Roster) -> str:
    carried = carried_columns(table, marks.positions)
    rows = [[*DETAILS, *map(str, marks.columns), "notes", *_headings(table, carried)]]
    for student, sheet in marks.sheets:
        each = (sheet.answers[x].marks if x in sheet.answers else Decimal(0) for x in marks.columns)
        rows.append(
            [
                *map(inert, (student.name, student.variant)),
                *map(shown, (sheet.total, marks.out_of, *each)),
                inert(" | ".join(marks.notes(sheet))),
                *_cells(student, carried),
            ]
        )
    return _BYTE_ORDER_MARK + as_csv(rows)


def takes_totals_only(table: Roster) -> bool:
    opening = [letters(table.headings[k]) for k in carried_columns(table)[:3]]
    matches = sum(x in kind for x, kind in zip(opening, _BLACKBOARD_OPENING, strict=False))
    return table.is_from_canvas or matches == len(_BLACKBOARD_OPENING)


def totals(marks: ClassMarks, table: Roster, item: str) -> str:
    """`item` is the heading of the totals: the name of the gradebook's column."""
    carried = carried_columns(table, marks.positions)
    if table.is_from_canvas:  # it finds these by their places
        own = {letters(table.headings[k]): k for k in carried}
        carried = [own[heading] for heading in known.CANVAS if heading in own]
        if "student" in own:
            carried = [k for k in carried if k not in (own.get("lastname"), own.get("firstname"))]
    header = [*_headings(table, carried), inert(item)]
    rows = [[*_cells(student, carried), shown(sheet.total)] for student, sheet in marks.sheets]
    if not table.is_from_canvas:
        return _BYTE_ORDER_MARK + as_csv([header, *rows], quote_all=True)  # as Blackboard asks
    points = [POINTS_POSSIBLE, *[""] * (len(carried) - 2), _SIGNATURE, shown(marks.out_of)]
    return as_csv([header, points, *rows])


def are_marks(opening: str, replacement: str = "") -> bool:
    """Whether a file that opens so is marks of ours, and not a list from the gradebook.

    Blackboard's form has no room to be signed. It must have the very headings of its
    `replacement`, which lack the columns that Blackboard adds to a download.
    """
    header, second, *_ = *opening.split("\n", 2), ""
    if header.startswith(",".join(DETAILS)):
        return True
    if second.startswith(POINTS_POSSIBLE):
        return f",{_SIGNATURE}," in second
    return replacement.startswith(f"{_BYTE_ORDER_MARK}{header}\n")


def _headings(table: Roster, columns: Sequence[int]) -> list[str]:
    return [inert(from_text(table.headings[k])) for k in columns]


def _cells(student: Student, columns: Sequence[int]) -> list[str]:
    return [inert(from_text(student.cells[k])) for k in columns]
