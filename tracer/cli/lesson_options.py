"""The arguments that choose a lesson."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tracer.course.catalogue import find
from tracer.course.document import DataFile, Document
from tracer.course.load import load

LESSON_HELP = "a lesson file, or the name of a bundled lesson"


def add_lesson(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("lesson", metavar="LESSON", nargs=nargs, help=LESSON_HELP)
    add_data(parser)
    parser.add_argument("--variant", metavar="ID", help="use the numbers of this variant")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="FILE", help="a table to use as its data")
    parser.add_argument("--label", metavar="COLUMN", help="the answer column: heading or number")


def open_lesson(options: Namespace, lesson: str | None = None) -> Document:
    document = load(find(lesson or options.lesson), DataFile(options.data, options.label))
    if options.variant is None:
        return document
    from tracer.classroom.variants import variant_of

    return variant_of(document, options.variant)
