"""`tracer mark LESSON --class FILE`: the marks, the overview and the feedback sheets."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tracer.classroom import gradebooks
from tracer.classroom.class_marks import ClassMarks, mark_class
from tracer.classroom.columns import Columns
from tracer.classroom.marking import shown
from tracer.classroom.variants import variant_of
from tracer.cli.class_options import open_roster, watched
from tracer.cli.export_files import is_marks_or_export, refuse_target, sources_of
from tracer.cli.mark_json import as_json
from tracer.course.document import Document
from tracer.files import write_whole
from tracer.refusal import Refusal, counted, harmless
from tracer.steps.words import speak
from tracer.tutor.mistakes import NAMED

_MOST_LISTED = 8
_FEEDBACK_FORMATS = {".txt": "text", ".md": "markdown", ".pdf": "pdf", ".zip": "pdf"}


def mark_table(document: Document, known: Columns, share: Decimal, options: Namespace) -> int:
    def paper_of(variant: str) -> Document:
        one_paper = options.same or options.variant is not None
        return document if one_paper else variant_of(document, variant)

    output, details, feedback = options.output, options.details, options.feedback
    if feedback and feedback.suffix.lower() not in _FEEDBACK_FORMATS:
        raise Refusal(f"--feedback needs a file that ends in {', '.join(_FEEDBACK_FORMATS)}")
    targets = list(filter(None, (output, details, feedback)))
    if len({target.resolve() for target in targets}) < len(targets):
        raise Refusal("one file must not replace another; give each output a name of its own")
    sources = [options.table, *sources_of(document, options)]
    for target in targets:  # what the marks may replace is known once they are made
        refuse_target(target, sources, lambda old: old == output or is_marks_or_export(old))
    table = open_roster(options.table, options)
    with document.placing():
        marks = mark_class(
            document, known, table, paper_of, share, partial(watched, doing="Marking")
        )
    written = in_full = gradebooks.details(marks, table)
    if options.item or gradebooks.takes_totals_only(table):
        written = gradebooks.totals(marks, table, options.item or document.title)
    if output:
        refuse_target(output, sources, partial(is_marks_or_export, replacement=written))
        write_whole(output, written.encode(), overwrite=True)
    if details:
        write_whole(details, in_full.encode(), overwrite=True)
    if feedback:
        _write_feedback(document, marks, feedback)
    if options.json:
        print(json.dumps(_as_json(marks)))
    else:
        sys.stdout.write("" if output else written.removeprefix("\ufeff"))
        lines = list(map(harmless, _overview(document, marks)))
        if written != in_full and not details:
            lines.append("The gradebook gets totals only; add --details FILE for each question.")
        print(*lines, sep="\n", file=sys.stdout if output else sys.stderr)
    return int(not marks.all_right)


def _write_feedback(document: Document, marks: ClassMarks, path: Path) -> None:
    from tracer.cli.worksheets import bundled_printouts
    from tracer.export.feedback import feedback
    from tracer.export.options import USUAL

    name = _FEEDBACK_FORMATS[path.suffix.lower()]
    sheets = [feedback(document.title, who.label, marks.columns, x) for who, x in marks.sheets]
    people, exporter = [x.student for x in sheets], import_module(f"tracer.export.{name}")
    write_whole(
        path, bundled_printouts(sheets, people, exporter, ".pdf", USUAL, path), overwrite=True
    )


def _as_json(marks: ClassMarks) -> dict[str, Any]:
    students = [
        {
            "name": student.name,
            "variant": student.variant,
            "total": float(sheet.total),
            "flag": sheet.flag or None,
            "answers": {str(column): as_json(each) for column, each in sheet.answers.items()},
        }
        for student, sheet in marks.sheets
    ]
    commonest = [{"mistakes": ids, "students": count} for ids, count in marks.commonest()]
    return {"out_of": float(marks.out_of), "students": students, "commonest": commonest}


def _overview(document: Document, marks: ClassMarks) -> Iterator[str]:
    totals = [sheet.total for _, sheet in marks.sheets]
    mean = sum(totals) / len(totals)
    yield f"{counted(len(totals), 'student')}, with a mean of {mean:.1f} of {shown(marks.out_of)}."
    if commonest := marks.commonest():
        yield "Commonest mistakes, by number of students:"
    for ids, count in commonest:
        did = ", or ".join(f"{NAMED[name].did} ({name})" for name in ids)
        yield f"{count:5}  {speak(did, document.lesson.words) or 'no known slip'}"
    if marks.unmarked:
        yield f"Not marked, and not in the total: {_some(marks.unmarked)}."
    if absent := [student.label for student, sheet in marks.sheets if not sheet.answers]:
        yield f"No answers, so given 0: {_some(absent)}."
    if unreadable := list(_unreadable(marks)):
        yield f"Not read as a number, so given no marks: {_some(unreadable)}."
    if flagged := [(student, sheet.flag) for student, sheet in marks.sheets if sheet.flag]:
        yield "Flagged for you to look at, and not counted among the mistakes:"
        yield from (f"       {student.label}: {flag}" for student, flag in flagged)
    if 3 * len(flagged) > 2 * len(totals) or not any(totals):
        yield "Check each variant against its sheet, or use --same if all had the lesson's numbers."


def _unreadable(marks: ClassMarks) -> Iterator[str]:
    for student, sheet in marks.sheets:
        for column, each in sheet.answers.items():
            if each.judgement.outcome == "unreadable":
                yield f'"{each.typed[:20]}" from {student.label} for {column}'


def _some(items: Sequence[str]) -> str:
    said = "; ".join(items[:_MOST_LISTED])
    return said + f"; and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else said
