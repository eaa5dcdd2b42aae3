"""A class's answers as a table: a blank one to fill in, and the columns of one that is."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tracer.classroom.class_table import as_csv, as_text, from_text
from tracer.classroom.columns import AnswerColumn, Columns
from tracer.classroom.headings import letters
from tracer.classroom.roster import Roster
from tracer.refusal import Refusal

CHECK = "check"
_OPENING = ["name", "variant", CHECK]
_OURS = {*_OPENING, "total", "outof", "notes", ""}


def blank_table(roster: Roster, codes: Sequence[str], questions: Sequence[AnswerColumn]) -> str:
    """`codes` are the check codes of the students' sheets."""
    carried = [k for k in roster.identifying if letters(roster.headings[k]) not in _OURS]
    asked = [f"Q{number} {question}" for number, question in enumerate(questions, 1)]
    rows = [[*_OPENING, *(as_text(roster.headings[k]) for k in carried), *asked]]
    for student, code in zip(roster.students, codes, strict=True):
        who = (student.name, student.variant, code, *(from_text(student.cells[k]) for k in carried))
        rows.append([*map(as_text, who), *[""] * len(asked)])
    return as_csv(rows)


def carried_columns(table: Roster, questions: Collection[int] = ()) -> list[int]:
    """Those that go on to the marks. A blank table has the class list's before its questions."""
    carried = set(table.identifying)
    if table.headings[: len(_OPENING)] == _OPENING:
        carried.update(range(min(questions, default=0)))
    return [k for k in sorted(carried) if letters(table.headings[k]) not in _OURS]


def columns_of(known: Columns, headings: Sequence[str]) -> dict[AnswerColumn, int]:
    """Each question's position. Other columns, such as an email address, are passed over."""
    if "out_of" in headings:
        raise Refusal("holds marks, not answers; give --class the table of the students' answers")
    columns, seen, problems = dict[AnswerColumn, int](), set[object](), list[str]()
    for position, heading in enumerate(headings):
        try:
            if column := known.headed(heading):
                if known.place(column) in seen:
                    raise Refusal(f"there are two columns for {column}; keep one")
                seen.add(known.place(column))
                columns[column] = position
        except Refusal as refusal:
            problems += (fault.message for fault in refusal.faults)
    if not (columns or problems):
        problems.append("needs a first row of headings such as name,Q1,Q2 or name,z1_1,loss")
    if problems:
        raise Refusal(*dict.fromkeys(problems))
    return columns
