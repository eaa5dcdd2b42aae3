"""`tracer site [LESSON…] --output FOLDER`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from tracer.cli.class_options import watched
from tracer.cli.export_files import encoded, is_web_page, refuse_target
from tracer.cli.export_remarks import print_remarks
from tracer.course.catalogue import bundled, find, listing, name_of
from tracer.course.document import Document
from tracer.course.load import load
from tracer.export.html import render
from tracer.export.html.shell import Link
from tracer.export.html.site import Entry, menu
from tracer.files import write_whole
from tracer.refusal import Fault, Refusal, counted

_MENU = "index.html"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("lessons", metavar="LESSON", nargs="*", help="files or names; left out, the whole course")
    add(
        "--output", "-o", type=Path, metavar="FOLDER", required=True, help="made if it is not there"
    )
    add("--title", default="Pencil Trace", help="the heading of the menu")


def run(options: Namespace) -> int:
    folder: Path = options.output
    documents = [load(find(name)) for name in options.lessons]
    documents = documents or [load(path) for _, path in bundled().values()]
    names = [f"{document.path.stem}.html" for document in documents]
    _prepare(folder, [_MENU, *names])
    entries: list[Entry] = []
    # From the last, so that a lesson that is left out is never linked to.
    for document, name in watched(
        list(zip(documents, names, strict=True))[::-1], "Writing lessons"
    ):
        if missing := _missing_data(document):
            print_remarks([f"{document.path.stem} is left out: {missing}"])
            continue
        page = render(document, menu=_MENU, onward=entries[0].link if entries else None)
        write_whole(folder / name, map(encoded, page), overwrite=True)
        known = name_of(document.path)
        shelf = listing(known).shelf if known and not options.lessons else ""
        entries.insert(0, Entry(Link(name, document.title), document.keys.summary, shelf))
    write_whole(folder / _MENU, encoded(menu(options.title, entries)), overwrite=True)
    print(f"Wrote {counted(len(entries), 'lesson')}. Open {folder / _MENU}")
    return 0


def _prepare(folder: Path, names: list[str]) -> None:
    """Nothing is written unless everything may be."""
    counts = Counter(name.casefold() for name in names)
    if twice := next((name for name in names if counts[name.casefold()] > 1), None):
        raise Refusal(f"two pages would be called {twice}; rename a lesson's file, or list it once")
    if folder.exists() and not folder.is_dir():
        raise Refusal(Fault("is a file; name a folder", str(folder)))
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        refuse_target(folder / name, [], is_web_page)


def _missing_data(document: Document) -> str:
    """A training page finds that out without training."""
    if document.awaits:
        return str(document.awaits)
    numbers = (k for k, leaf in enumerate(document.leaves) if leaf.kind in ("train", "row"))
    return next((document.page(number).missing for number in numbers), "")
