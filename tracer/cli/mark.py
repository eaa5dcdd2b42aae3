"""`tracer mark LESSON NAME=ANSWER…` and `tracer mark LESSON --class FILE`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from tracer.classroom.columns import AnswerColumn, Columns
from tracer.classroom.marking import MarkedSheet, mark, shown
from tracer.cli.class_options import add_class_columns
from tracer.cli.lesson_options import add_lesson, open_lesson
from tracer.cli.mark_json import as_json
from tracer.content.blocks import Paragraph, text_of
from tracer.core.numbers import read_number
from tracer.course.catalogue import editions_before
from tracer.course.document import Document
from tracer.nn.names import Quantity
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.refusal import Fault, Refusal, harmless
from tracer.steps.run import run_of
from tracer.tutor.answers import readings, why_unreadable

_VERDICTS = {
    "right": "✓ right",
    "wrong": "✗ wrong",
    "carried": "→ carried",
    "coarse": "? coarse",
    "unreadable": "? unreadable",
}
_FOR_A_CLASS = ("output", "details", "item", "same", "feedback", "name_column", "id_column")


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add = parser.add_argument
    add("answers", metavar="NAME=ANSWER", nargs="*", help="such as z1_2=-1.3 or Q3=0.475")
    add("--json", action="store_true", help="print one JSON object")
    add(
        "--follow-through", metavar="SHARE", help="of its marks that a carried answer earns, 0 to 1"
    )
    add("--class", dest="table", type=Path, metavar="FILE", help="a CSV of a class's answers")
    add("--same", action="store_true", help="with --class: all had the lesson's own numbers")
    add("--output", "-o", type=Path, metavar="FILE", help="with --class: a CSV for the marks")
    add("--item", metavar="HEADING", help="with --class: the gradebook's column for the totals")
    add("--details", type=Path, metavar="FILE", help="with --class: a CSV of each question's marks")
    add("--feedback", type=Path, metavar="FILE", help="with --class: a .txt, .md, .pdf or .zip")
    add_class_columns(parser)


def run(options: Namespace) -> int:
    if bool(options.answers) == bool(options.table):
        raise Refusal("give either answers, as in loss=0.475, or --class FILE")
    if not options.table and (given := [x for x in _FOR_A_CLASS if vars(options)[x]]):
        raise Refusal(f"--{given[0].replace('_', '-')} is for marking a class; add --class FILE")
    try:
        return _mark(open_lesson(options), options)
    except Refusal:  # the sheets may have been printed from a bundled lesson as it once was
        for name in editions_before(options.lesson):
            with suppress(Refusal):
                status = _mark(open_lesson(options, name), options)
                print(f"These answers fit {name}, an earlier edition.", file=sys.stderr)
                return status
        raise


def _mark(document: Document, options: Namespace) -> int:
    known, share = Columns(document, _worksheet), _follow_through(document, options)
    if options.table:
        from tracer.cli.mark_class import mark_table

        return mark_table(document, known, share, options)
    names, typed = _read_answers(document, known, options.answers)
    with document.placing():
        sheet = mark(known.asked(document, list(typed)), typed, share)
    if options.json:
        print(json.dumps({names[column]: as_json(sheet.answers[column]) for column in typed}))
    else:
        print(*_report(sheet), sep="\n")
    return int(any(each.judgement.outcome != "right" for each in sheet.answers.values()))


def _worksheet(document: Document) -> Sequence[tuple[int, Question | Posed]]:
    from tracer.export.exercises import questions_by_page
    from tracer.export.options import USUAL

    try:
        return questions_by_page(document, USUAL)
    except Refusal:  # a lesson that makes no worksheet is still marked by its quantities' names
        return []


def _follow_through(document: Document, options: Namespace) -> Decimal:
    if options.follow_through is None:
        return document.keys.follow_through
    try:
        if 0 <= (share := read_number(options.follow_through)) <= 1:
            return share
    except ValueError:
        pass
    raise Refusal("--follow-through needs a share from 0 to 1, such as 0.5; 0 switches it off")


def _read_answers(
    document: Document, known: Columns, pairs: list[str]
) -> tuple[dict[AnswerColumn, str], dict[AnswerColumn, str]]:
    """Each question's name as it was typed, and its answer."""
    names, answers, faults = dict[AnswerColumn, str](), dict[AnswerColumn, str](), list[Fault]()
    for name, _, typed in (pair.partition("=") for pair in pairs):
        try:
            if not (column := known.headed(name)):
                read = run_of(document.lesson).quantity if document.lesson.model else Quantity.parse
                read(name)  # refuses it, saying what names look like
                raise Refusal(f"{name[:40]} is not something to mark")
            if known.place(column) in map(known.place, names):
                raise Refusal(f"{column} is answered twice; keep one answer")
            if not (readings(typed) or column.is_posed):
                raise Refusal(f"{column} needs a number. {why_unreadable(typed)}")
            names[column], answers[column] = name.strip(), typed.strip()
        except Refusal as refusal:
            faults += (Fault(f.message, f.file or str(document.path)) for f in refusal.faults)
    if faults:
        raise Refusal(*dict.fromkeys(faults))
    return names, answers


def _report(sheet: MarkedSheet) -> Iterator[str]:
    names = max(len(str(column)) for column in sheet.answers)
    answers = max(len(each.typed) for each in sheet.answers.values())
    for column, each in sheet.answers.items():
        judgement = each.judgement
        line = f"{column!s:{names}}  {each.typed:>{answers}}  {_VERDICTS[judgement.outcome]}"
        if judgement.outcome == "right":
            yield harmless(line)
            continue
        yield harmless(f"{line}: it is {each.answer}")
        lines = (text_of(b.prose) for b in judgement.blocks if isinstance(b, Paragraph))
        yield from (harmless(f"    {text}") for text in (judgement.message, *lines))
    out_of = sum((column.marks for column in sheet.answers), Decimal(0))
    said = f"Marks: {shown(sheet.total)} of {shown(out_of)}."
    if sheet.flag:
        said += f" Flagged: {sheet.flag}."
    elif first := next((x for x, each in sheet.answers.items() if each.judgement.is_slip), None):
        said += f" The first slip is at {first}."
    yield said
