"""Where a command may write, and an export's bytes."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from tracer.course.document import Document
from tracer.refusal import Fault, Refusal

_OPENING_BYTES = 100_000
# How each format has opened since the first release. Any text may be a list of names, so it is
# our own files that are recognised, and not other people's.
_OPENINGS = (
    r".*\n═+\n",
    r"# .*\n\n(.* · [\d.]+ (of [\d.]+ )?marks?\n|(.*\n\n)?## \d+\. )(?![\s\S]*\n(layers|pages):)",
    r"<!doctype html>[\s\S]*content=\"default-src 'none'",
    r'\{"(op|text)": .*"page": \d+, "step": \d+',
    r'"""A lesson from Pencil Trace',
    r"<\?xml .*\n<quiz>\s*<question ",
)
_IS_KEY = re.compile(r"^Answer key", re.MULTILINE)
_FILLED_BLANK = re.compile(r"(marks?\]\n +\S+ =|^\| \d+ \|.*\$ \|)[ \\_]*[-−.\d]", re.MULTILINE)
_SHEET_IN_ARCHIVE = re.compile(r"\d{3,}(-\w+)*\.(txt|md|pdf)")


def is_export(path: Path) -> bool:
    """Whether this program wrote the file, and nobody has filled in its blanks."""
    opening = _opening(path)
    if opening.startswith("%PDF"):
        return re.search(rb"/Creator ?\((Typst|Pencil Trace)", path.read_bytes()) is not None
    if opening.startswith("PK\3\4"):
        return _is_archive_of_sheets(path)
    is_filled_in = _FILLED_BLANK.search(opening) and not _IS_KEY.search(opening)
    return not is_filled_in and any(re.match(pattern, opening) for pattern in _OPENINGS)


def is_web_page(path: Path) -> bool:
    """Stricter than `is_export`, since a site goes among other people's pages."""
    from tracer.export.html.shell import SIGNATURE

    return SIGNATURE in _opening(path).partition("<title>")[0]


def is_marks_or_export(path: Path, replacement: str = "") -> bool:
    from tracer.classroom.gradebooks import are_marks

    return are_marks(_opening(path), replacement) or is_export(path)


def refuse_target(
    target: Path, sources: Iterable[Path], may_replace: Callable[[Path], bool] = is_export
) -> None:
    """Call it before any work is done. `sources` are the files that the command reads."""
    try:
        problem = _problem_with(target, sources, may_replace)
    except OSError as error:
        problem = f"cannot be written: {error.strerror}"
    if problem:
        raise Refusal(Fault(problem, str(target)))


def sources_of(document: Document, options: Namespace) -> list[Path]:
    lessons = (document.lesson, *(leaf.lesson for leaf in document.leaves))
    data = (Path(lesson.data.source) for lesson in lessons if lesson.data)
    return list(filter(None, (document.path, vars(options).get("class"), options.data, *data)))


def encoded(chunk: str | bytes) -> bytes:
    return chunk.encode(errors="replace") if isinstance(chunk, str) else chunk


def _problem_with(
    target: Path, sources: Iterable[Path], may_replace: Callable[[Path], bool]
) -> str:
    if target.is_dir():
        return "is a folder; name a file in it"
    if not target.parent.is_dir():
        return "is in a folder that does not exist; make the folder first"
    if not target.is_file():
        return ""
    if any(path.exists() and target.samefile(path) for path in sources):
        return "is a file that this output is made from; choose another name"
    if target.stat().st_size and not may_replace(target):
        return (
            "already exists, and may hold answers, a class list or a lesson; "
            "choose another name, or delete it first"
        )
    return ""


def _opening(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_OPENING_BYTES)


def _is_archive_of_sheets(path: Path) -> bool:
    """A spreadsheet is a zip file too."""
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            return all(map(_SHEET_IN_ARCHIVE.fullmatch, archive.namelist()))
    except BadZipFile:
        return False
