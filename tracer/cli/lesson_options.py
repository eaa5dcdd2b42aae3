"""The arguments that choose a lesson."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tracer.course.catalogue import find
from tracer.course.document import DataFile, Document, Prompt
from tracer.course.load import load

LESSON_HELP = "a lesson file, or the name of a bundled lesson"


def add_lesson(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("lesson", metavar="LESSON", nargs=nargs, help=LESSON_HELP)
    add_data(parser)
    parser.add_argument("--variant", metavar="ID", help="use the numbers of this variant")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="FILE", help="a table to use as its data")
    parser.add_argument("--label", metavar="COLUMN", help="the answer column: heading or number")


def add_prompt(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for gpt2")
    group.add_argument("--prompt", metavar="TEXT", help="the words to go on from")
    group.add_argument(
        "--target", metavar="TOKEN", help='the right next token, such as " be"; else its own guess'
    )
    group.add_argument("--model", help="a folder, or a name on the hub such as distilgpt2")


def prompt_of(options: Namespace) -> Prompt | None:
    prompt = Prompt(*map(vars(options).get, ("prompt", "target", "model")))  # type: ignore[arg-type]
    return None if prompt == Prompt() else prompt


def open_lesson(options: Namespace, lesson: str | None = None) -> Document:
    data = DataFile(options.data, options.label)
    document = load(find(lesson or options.lesson), data, prompt_of(options))
    if options.variant is None:
        return document
    from tracer.classroom.variants import variant_of

    return variant_of(document, options.variant)
