"""What exporting for a class and marking one share: the class list's options, and progress."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from tracer.cli.export_remarks import print_remarks

if TYPE_CHECKING:
    from tracer.classroom.roster import Roster

_Item = TypeVar("_Item")
_LONGEST_SILENCE = 4  # seconds


def add_class_columns(parser: ArgumentParser) -> None:
    add, which = parser.add_argument, "with --class: the heading or number of the students'"
    add("--name-column", action="append", metavar="COLUMN", help=f"{which} names; may be repeated")
    add("--id-column", metavar="COLUMN", help=f"{which} IDs")


def open_roster(path: Path, options: Namespace) -> Roster:
    from tracer.classroom.roster import read_roster

    roster = read_roster(path, options.name_column or (), options.id_column or "")
    print_remarks(roster.remarks)
    return roster


def watched(items: Sequence[_Item], doing: str) -> Iterator[_Item]:
    """The items, with a bar on a terminal, and elsewhere a line now and then."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        with bar:
            yield from bar.track(items, description=doing)
        return
    spoke = monotonic()
    for done, item in enumerate(items):
        if monotonic() - spoke > _LONGEST_SILENCE:
            print(f"{doing}: {done:,} of {len(items):,}", file=sys.stderr)
            spoke = monotonic()
        yield item
