"""The first page of a site: its lessons, shelf by shelf."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from tracer.export.html.shell import Link, filled, link_html


class Entry(NamedTuple):
    link: Link
    summary: str
    shelf: str


def menu(title: str, entries: Iterable[Entry]) -> str:
    return filled("menu.html", title, shelves="".join(_shelves(entries)))


def _shelves(entries: Iterable[Entry]) -> Iterator[str]:
    for shelf, on_it in groupby(entries, lambda entry: entry.shelf):
        items = (f"<li>{link_html(x.link, 'lesson')} {escape(x.summary)}</li>\n" for x in on_it)
        yield f"<h2>{escape(shelf)}</h2>\n" * bool(shelf) + f"<ol>\n{''.join(items)}</ol>\n"
