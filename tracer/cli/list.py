"""`tracer list`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from itertools import groupby

from tracer.course.catalogue import listings


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(options: Namespace) -> int:
    found = listings()
    width = max(len(listing.name) for listing in found) + 2
    for shelf, lessons in groupby(found, lambda listing: listing.shelf):
        print(shelf)
        for listing in lessons:
            print(f"  {listing.name:{width}}{listing.summary}")
    return 0
