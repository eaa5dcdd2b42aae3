"""Marking a whole class from one table: a student a row, a question a column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from tracer.classroom.answer_table import CHECK, columns_of
from tracer.classroom.check_code import check_code
from tracer.classroom.columns import AnswerColumn, Columns
from tracer.classroom.marking import MarkedSheet, mark
from tracer.classroom.other_variants import Variants
from tracer.classroom.roster import MOST_FAULTS, Roster, Student
from tracer.course.document import Document
from tracer.refusal import Fault, Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.judgement import Judgement

PaperOf = Callable[[str], Document]  # the lesson as the student of this variant had it

_NOTES = {"carried": "carried forward", "coarse": "too few digits", "unreadable": "unreadable"}
_OWN_NUMBERS = "the lesson's own numbers"
_LONGEST_ID = 12


@dataclass(frozen=True)
class ClassMarks:
    columns: list[AnswerColumn]
    positions: list[int]  # of those columns, in the table of answers
    sheets: list[tuple[Student, MarkedSheet]]
    unmarked: list[str]  # the worksheet's questions that have no column

    @property
    def out_of(self) -> Decimal:
        return sum((column.marks for column in self.columns), Decimal(0))

    @property
    def all_right(self) -> bool:
        return not any(next(self.notes(sheet), None) for _, sheet in self.sheets)

    def commonest(self) -> list[tuple[tuple[str, ...], int]]:
        """How many students made each mistake. Several ids: it was one of them. None: unknown."""
        counts = Counter[tuple[str, ...]]()
        for _, sheet in self.sheets:
            slips = (x.judgement for x in sheet.answers.values() if x.judgement.is_slip)
            counts.update(() if sheet.flag else dict.fromkeys((x.mistakes for x in slips), 1))
        return sorted(counts.items(), key=lambda item: (not item[0], -item[1]))

    def notes(self, sheet: MarkedSheet) -> Iterator[str]:
        if sheet.flag:
            yield f"FLAGGED: {sheet.flag}"
        for column in self.columns:
            if not (marked := sheet.answers.get(column)):
                yield f"{column}: blank"
            elif marked.judgement.outcome != "right":
                yield f"{column}: {_note(marked.judgement)}"


def _note(judgement: Judgement) -> str:
    if judgement.outcome != "wrong":
        return _NOTES[judgement.outcome]
    return "no work" if judgement.sources else " or ".join(judgement.mistakes) or "wrong"


def mark_class(
    document: Document,
    known: Columns,
    table: Roster,
    paper_of: PaperOf,
    follow_through: Decimal = Decimal(1),
    watched: Callable[[Sequence[Student]], Iterable[Student]] = iter,
) -> ClassMarks:
    """`watched` may show progress as it hands the students over."""
    headings, students, path = table.headings, table.students, table.path
    try:
        positions = columns_of(known, headings)
    except Refusal as refusal:
        raise Refusal(*(Fault(fault.message, str(path)) for fault in refusal.faults)) from None
    columns, paper_of = list(positions), cache(paper_of)
    _refuse_other_numbers(headings, students, paper_of, path)
    questions = cache(lambda paper: known.asked(paper, columns))
    sheets, papers = [], {_OWN_NUMBERS: questions(document)}
    for student in watched(students):
        whose = f"the numbers of {student.name} (line {student.line})"
        asked = papers[whose] = questions(paper_of(student.variant))
        typed = {column: student.cells[k] for column, k in positions.items() if student.cells[k]}
        sheets.append(mark(asked, typed, follow_through))
    variants = Variants(papers)
    for k, sheet in enumerate(sheets):
        if other := variants.fitted_by(sheet):
            sheets[k] = sheet.from_other_numbers(f"the answers fit {other}")
        elif _fits_nothing(sheet):
            sheets[k] = MarkedSheet(sheet.answers, "no answer fits this variant's numbers")
    marked = list(zip(students, sheets, strict=True))
    return ClassMarks(columns, list(positions.values()), marked, known.left_out(columns))


def _fits_nothing(sheet: MarkedSheet) -> bool:
    """Whether its answers are neither right nor known slips, as if from unknown numbers."""
    answers = sheet.answers.values()
    telling = [
        x.judgement for x in answers if isinstance(x.asked, Asked) and x.asked.answer.written
    ]
    fits = (x.outcome in ("right", "coarse") or x.mistakes for x in telling)
    return not sheet.flag and sum(x.is_slip for x in telling) > 1 and not any(fits)


def _refuse_other_numbers(
    headings: Sequence[str], students: Sequence[Student], paper_of: PaperOf, path: Path
) -> None:
    position = next((k for k, heading in enumerate(headings) if heading.lower() == CHECK), None)
    faults = []
    for student in students if position is not None else ():
        printed = student.cells[position or 0].upper()
        if printed and printed != (now := check_code(paper_of(student.variant))):
            said = f"{student.name}'s sheet has the check code {printed[:12]}, but these numbers "
            said += f"have {now}; {_likely_cause(student.variant, printed, paper_of)}"
            faults.append(Fault(said, str(path), student.line))
        if len(faults) == MOST_FAULTS:
            break
    if faults:
        raise Refusal(*faults)


def _likely_cause(variant: str, printed: str, paper_of: PaperOf) -> str:
    for width in range(len(variant) + 1, _LONGEST_ID + 1) if variant.isdecimal() else ():
        if check_code(paper_of(whole := variant.zfill(width))) == printed:
            return f"a spreadsheet has turned the variant {whole} into {variant}; put it back"
    return "mark with the lesson file, the variant and the options that it was printed with"
