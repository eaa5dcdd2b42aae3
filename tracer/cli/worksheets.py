"""Exporting graded work: the sheets, the key, the answers table, and remarks on the variants."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from types import ModuleType

from tracer.classroom.answer_table import blank_table
from tracer.classroom.check_code import check_code
from tracer.classroom.columns import Columns
from tracer.classroom.roster import Roster, Student
from tracer.classroom.variants import variant_of, varies
from tracer.cli.class_options import open_roster
from tracer.cli.export_files import encoded, refuse_target, sources_of
from tracer.cli.export_remarks import print_remarks, remarks_on_fonts
from tracer.course.document import Document
from tracer.course.remarks import NOTHING_VARIES
from tracer.export.exercises import questions_by_page
from tracer.export.fairness import remarks_on
from tracer.export.options import Options
from tracer.export.printout import Printout
from tracer.export.redaction import redacted
from tracer.export.worksheet import sheet_and_key
from tracer.files import read_bytes, write_whole
from tracer.refusal import Fault, Refusal, harmless

MOST_STUDENTS = 1_000


def write_worksheets(
    document: Document, exporter: ModuleType, suffix: str, chosen: Options, options: Namespace
) -> None:
    output, listed, table = options.output, vars(options)["class"], options.answers
    key = options.key or output.with_name(f"{output.stem}-key{suffix}")
    refuse_target(key, sources_of(document, options))
    if key.resolve() == output.resolve():
        raise Refusal("the key must not replace the worksheet; give --key another name")
    roster = _roster(listed, options) if listed else None
    students = roster.students if roster else []
    document, left_out = redacted(document, chosen)
    papers = [(student, variant_of(document, student.variant)) for student in students]
    blank = (
        _blank_table(document, chosen, roster, papers, options, key) if roster and table else b""
    )
    pairs = [sheet_and_key(paper, chosen, student.name) for student, paper in papers]
    sheets, keys = zip(*pairs or [sheet_and_key(document, chosen)], strict=True)
    people = [student.name for student in students]

    content = bundled_printouts(sheets, people or [""], exporter, suffix, chosen, output)
    _write_pair(key, _written(keys, exporter, chosen), output, content)
    said = [f"wrote {output}, and the answers to {key}"]
    if table:
        write_whole(table, blank, overwrite=True)
        said.append(f"fill in {table}, then mark it with `tracer mark LESSON --class {table}`")
    print(*map(harmless, said), sep="\n", file=sys.stderr)
    print_remarks(left_out)
    if suffix == ".pdf":
        print_remarks(
            remarks_on_fonts(
                document,
                (f"{s.name} {s.variant}" if s.variant != s.name else s.name for s in students),
            )
        )
    if roster:
        _remark(document, keys)


def bundled_printouts(
    printouts: Sequence[Printout],
    people: Sequence[str],
    exporter: ModuleType,
    suffix: str,
    chosen: Options,
    target: Path,
) -> bytes:
    """One file of them all or, for a `.zip`, a file for each person."""
    if target.suffix.lower() != ".zip":
        return _written(printouts, exporter, chosen)
    names = (_file_name(number, name) + suffix for number, name in enumerate(people, 1))
    return _archive(zip(names, (_written([x], exporter, chosen) for x in printouts), strict=True))


def _written(printouts: Iterable[Printout], exporter: ModuleType, chosen: Options) -> bytes:
    return b"".join(map(encoded, exporter.write(printouts, chosen)))


def remark_on_quiz(document: Document, chosen: Options) -> None:
    from tracer.export.moodle import variants

    document, left_out = redacted(document, chosen)
    print_remarks(left_out)
    if chosen.variants > 1 and document.variant is None:
        _remark(
            document, (sheet_and_key(own, chosen)[1] for own in variants(document, chosen.variants))
        )


def _remark(document: Document, keys: Iterable[Printout]) -> None:
    print_remarks(remarks_on(keys) if varies(document) else [NOTHING_VARIES])


def _roster(path: Path, options: Namespace) -> Roster:
    roster = open_roster(path, options)
    if len(roster.students) > MOST_STUDENTS:
        message = f"is over the limit of {MOST_STUDENTS:,} students for one export; split the list"
        raise Refusal(Fault(message, str(path)))
    return roster


def _blank_table(
    document: Document,
    chosen: Options,
    roster: Roster,
    papers: Sequence[tuple[Student, Document]],
    options: Namespace,
    key: Path,
) -> bytes:
    """It may replace only its own like, since any other may have answers typed in it."""
    path = options.answers
    if path.resolve() in (key.resolve(), options.output.resolve()):
        raise Refusal(
            "the table must not replace the worksheet or key; give --answers another name"
        )
    questions = Columns(document, lambda paper: questions_by_page(paper, chosen)).numbered
    codes = [check_code(paper) for _, paper in papers]
    blank = blank_table(roster, codes, questions).encode("utf-8-sig")  # the mark is for Excel
    refuse_target(path, sources_of(document, options), lambda old: old.read_bytes() == blank)
    return blank


def _file_name(number: int, student: str) -> str:
    return "-".join([f"{number:03}", *re.findall(r"\w+", student[:60])])


def _archive(members: Iterable[tuple[str, bytes]]) -> bytes:
    from zipfile import ZIP_DEFLATED, ZipFile

    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


def _write_pair(key: Path, answers: bytes, sheet: Path, questions: bytes) -> None:
    """Both or neither, so that a key never sits beside another worksheet than its own."""
    old = read_bytes(key, key.stat().st_size) if key.is_file() else None
    write_whole(key, answers, overwrite=True)
    try:
        write_whole(sheet, questions, overwrite=True)
    except Refusal:
        if old is not None:
            write_whole(key, old, overwrite=True)
        elif key.is_file():
            key.unlink()
        raise
