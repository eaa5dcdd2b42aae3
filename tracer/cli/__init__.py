"""The commands. Each is a module with `add_arguments` and `run`, imported only when it is run."""

from __future__ import annotations

import gc
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import suppress
from importlib import import_module

from tracer.cli.streams import abandon_streams, is_closed_pipe, prepare_streams
from tracer.refusal import Fault, Refusal
from tracer.version import VERSION

COMMANDS = {
    "list": "list the bundled lessons",
    "values": "print quantities, written and exact",
    "check": "check lessons: their figures, their pages and their gradients",
    "export": "write a lesson as text, a web page, a worksheet, a quiz or a script",
    "site": "write several lessons, or the whole course, as web pages with a menu",
    "train": "train a lesson's network on its data",
    "mark": "mark answers worked on paper, and name the slips",
    "gpt2": "trace GPT-2's next word, after a prompt of your own",
    "new": "write a commented lesson to start from",
    "schema": "print the JSON Schema of a lesson file, for editors",
}
REFUSED, INTERRUPTED = 2, 130


def run(arguments: list[str]) -> int:
    """The exit status: 0 for success, 1 for a failed check or answer, 2 for refused input."""
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
        parser = ArgumentParser(f"tracer {name}", description=COMMANDS[name])
    else:
        name = "open"
        parser = ArgumentParser(
            "tracer",
            description="Step through a neural network, one multiplication at a time.",
            epilog="commands:\n" + "\n".join(f"  {c:8}{what}" for c, what in COMMANDS.items()),
            formatter_class=RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"Pencil Trace {VERSION}")
    command = import_module(f"{__name__}.{name}")
    command.add_arguments(parser)
    try:
        status: int = command.run(parser.parse_intermixed_args(arguments))
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return REFUSED
    return status


def main() -> None:
    gc.set_threshold(150_000)  # most of what is made at the start is kept, so seldom look
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it searches every package
    prepare_streams()
    try:
        try:
            status = run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError as error:
        status = 0 if is_closed_pipe(error) else REFUSED  # a closed pipe has had all it wants
        if status:
            fault = Fault(
                f"could not finish: {error.strerror or error}", error.filename or "tracer"
            )
            with suppress(OSError):
                print(fault, file=sys.stderr, flush=True)
        abandon_streams()
    sys.exit(status)
