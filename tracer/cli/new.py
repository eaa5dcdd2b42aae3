"""`tracer new FILE`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path

from tracer.cli.lesson_options import add_data
from tracer.course.load import read
from tracer.files import write_whole
from tracer.refusal import Refusal, harmless


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="such as homework.yaml")
    add_data(parser)


def run(options: Namespace) -> int:
    if options.data:
        text, summary = _for_data(options.file, options.data, options.label)
    elif options.label is not None:
        raise Refusal("--label names a column of a file; add --data")
    else:
        text, summary = (files("tracer.course") / "template.yaml").read_text("utf-8"), ()
    write_whole(options.file, text.encode(), overwrite=False)
    name = harmless(str(options.file))
    shown = f'"{name}"' if " " in name else name
    then = "train" if options.data else "check"
    advice = f"Wrote {name}. Edit it, then:\n  tracer {shown}\n  tracer {then} {shown}"
    print(*summary, advice, sep="\n")
    return 0


def _for_data(path: Path, data: Path, label: str | None) -> tuple[str, tuple[str, ...]]:
    """The lesson, once it is known to read its table, and what it made of the table."""
    from tracer.course.starter import lesson_for
    from tracer.lesson.lesson import splits_of

    text = lesson_for(data, label, path.parent)
    return text, splits_of(read(text, path, data).lesson).summary
