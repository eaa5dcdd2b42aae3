"""`tracer gpt2 --prompt TEXT`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from tracer.cli.lesson_options import add_prompt, prompt_of
from tracer.cli.open import show
from tracer.course.catalogue import bundled
from tracer.course.load import load
from tracer.pretrained.hub import NotDownloaded


def add_arguments(parser: ArgumentParser) -> None:
    add_prompt(parser)
    parser.add_argument("--download", action="store_true", help="fetch the model if it is not here")


def run(options: Namespace) -> int:
    opened = partial(load, bundled()["gpt2"][1], prompt=prompt_of(options))
    document = opened()
    if document.awaits and options.download:
        from tracer.pretrained.fetch import fetch

        fetch(document.awaits)
        document = opened()
    if document.awaits and not isinstance(document.awaits, NotDownloaded):
        raise document.awaits
    return show(document)
