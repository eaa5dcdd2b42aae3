"""`tracer export LESSON --format F`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from importlib import import_module
from pathlib import Path

from tracer.cli.class_options import add_class_columns, watched
from tracer.cli.export_files import encoded, refuse_target, sources_of
from tracer.cli.export_remarks import print_remarks, remarks_on_fonts
from tracer.cli.lesson_options import add_lesson, add_prompt, open_lesson
from tracer.export.options import USUAL, Options
from tracer.files import write_whole
from tracer.pages.page import STRIDES
from tracer.refusal import Refusal

SUFFIXES = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "markdown": ".md",
    "html": ".html",
    "pdf": ".pdf",
    "python": ".py",
    "moodle": ".xml",
}
_FORMATS_FOR = {
    "worksheet": ("pdf", "markdown", "text"),
    "class": ("pdf", "markdown", "text"),
    "stride": ("pdf", "markdown", "text", "html"),
    "paper": ("pdf",),
    "variants": ("moodle",),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_prompt(parser)
    add = parser.add_argument
    add("--format", choices=SUFFIXES, help="left out, it follows from the name of --output")
    add("--output", "-o", type=Path, metavar="FILE", help="left out, standard output")
    add("--page", type=int, action="append", metavar="N", help="only this page; may be repeated")
    add("--stride", choices=STRIDES, help="how much of a trace one step takes in")
    add("--paper", choices=["a4", "letter"], type=str.lower, help="for pdf (default: a4)")
    add("--worksheet", action="store_const", const=True, help="blanks, and a separate answer key")
    add("--class", type=Path, metavar="FILE", help="a class list: a worksheet for each student")
    add("--key", type=Path, metavar="FILE", help="the answer key (default: OUTPUT with -key)")
    add("--answers", type=Path, metavar="FILE", help="with --class: a blank CSV for `tracer mark`")
    add_class_columns(parser)
    add("--variants", type=int, metavar="N", help=f"for moodle (default: {USUAL.variants})")


def run(options: Namespace) -> int:
    name = _format(options)
    _refuse_misfits(name, options)
    document, exporter = open_lesson(options), import_module(f"tracer.export.{name}")
    chosen = Options(
        tuple(options.page or ()),
        options.stride,
        options.paper or USUAL.paper,
        options.variants or USUAL.variants,
    )
    if options.output:
        refuse_target(options.output, sources_of(document, options))
    if options.worksheet or vars(options)["class"]:
        from tracer.cli.worksheets import write_worksheets

        write_worksheets(document, exporter, SUFFIXES[name], chosen, options)
        return 0
    watching = {"watched": partial(watched, doing="Writing variants")} if name == "moodle" else {}
    content = map(encoded, exporter.render(document, chosen, **watching))
    if options.output:
        write_whole(options.output, content, overwrite=True)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(content)
    if name == "pdf":
        print_remarks(remarks_on_fonts(document))
    elif name == "moodle":
        from tracer.cli.worksheets import remark_on_quiz

        remark_on_quiz(document, chosen)
    return 0


def _format(options: Namespace) -> str:
    suffix = options.output.suffix.lower() if options.output else ""
    name: str | None = options.format or next((n for n, s in SUFFIXES.items() if s == suffix), None)
    if not name:
        raise Refusal(f"say which format with --format: {', '.join(SUFFIXES)}")
    return name


def _refuse_misfits(name: str, options: Namespace) -> None:
    given = {option for option, value in vars(options).items() if value is not None}
    faults = [
        f"--{option} is for {', '.join(formats)}, not for {name}"
        for option, formats in _FORMATS_FOR.items()
        if option in given and name not in formats
    ]
    asks = bool(given & {"worksheet", "class"})
    rules = {
        "a worksheet and its key are two files; name the first with --output": asks
        and "output" not in given,
        "--key goes with --worksheet or --class": "key" in given and not asks,
        "--answers goes with --class": "answers" in given and "class" not in given,
        "--name-column and --id-column go with --class": "class" not in given
        and bool(given & {"name_column", "id_column"}),
        "--class gives each student a variant; leave out --variant": {"class", "variant"} <= given,
        "use --variant for one variant or --variants for several": {"variant", "variants"} <= given,
        "--variants needs a number, 1 or more": "variants" in given and options.variants < 1,
        "a PDF cannot be shown in a terminal; name a file with --output": name == "pdf"
        and not (asks or options.output)
        and sys.stdout.isatty(),
    }
    if faults := faults + [message for message, is_broken in rules.items() if is_broken]:
        raise Refusal(*faults)
