"""`tracer [LESSON]`: the app, or plain text where there is no terminal."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from tracer.cli.lesson_options import add_lesson, open_lesson
from tracer.course.document import Document


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser, nargs="?")


def run(options: Namespace) -> int:
    return show(open_lesson(options) if options.lesson else None)


def show(document: Document | None) -> int:
    if sys.stdout.isatty() and sys.stdin and sys.stdin.isatty():
        from tracer.ui.app import PencilTrace

        for stale in ("COLUMNS", "LINES"):  # Textual would trust these over a resized terminal
            os.environ.pop(stale, None)
        app = PencilTrace(document)
        app.run()
        return app.return_code or 0
    if not document:
        from tracer.cli.list import run as list_lessons

        return list_lessons(Namespace())
    if document.awaits:
        raise document.awaits
    from tracer.export.text import render

    sys.stdout.writelines(render(document))
    return 0
