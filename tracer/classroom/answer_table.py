"""A class's answers as a table: a blank one to fill in, and the columns of one that is."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from tracer.classroom.columns import Column, Columns
from tracer.classroom.roster import Student, as_text
from tracer.refusal import Refusal

CHECK = "check"


def blank_table(students: Iterable[tuple[Student, str]], questions: Sequence[Column]) -> str:
    """Each student comes with their sheet's check code."""
    writer = csv.writer(table := io.StringIO(), lineterminator="\n")
    headings = [f"Q{number} {question}" for number, question in enumerate(questions, 1)]
    writer.writerow(["name", "variant", CHECK, *headings])
    for student, code in students:
        writer.writerow(
            [as_text(student.name), as_text(student.variant), code, *[""] * len(headings)]
        )
    return table.getvalue()


def columns_of(known: Columns, headings: Sequence[str]) -> dict[Column, int]:
    """Each question's position. Other columns, such as an email address, are passed over."""
    columns, seen, problems = dict[Column, int](), set[object](), list[str]()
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
