"""The one reader of tables: from a file to numbered rows of cells.

`read_records` does it all. A caller who knows better which delimiter a file has, as from its
headings, takes the two steps itself: `read_lines`, then `split_lines`.
"""

from __future__ import annotations

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from tracer.data.converted import arff_lines, workbook_lines
from tracer.files import decode, read_bytes
from tracer.refusal import Fault, Refusal

MOST_BYTES = 500 * 10**6
MOST_LINES = 2_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 150_000_000

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ALIGNED_NUMBERS = re.compile(r"\d\.? {2,}[-+−]?\.?\d")
_DECIMAL_COMMA = re.compile(r"[^,]*|[-+−]?\d+,\d+")


class Record(NamedTuple):
    """One row. Its cells stay joined by tabs, as millions of small strings would fill memory."""

    line: int
    text: str
    trailing: int = 0  # the empty cells that were written after the text

    @property
    def cells(self) -> list[str]:
        return self.text.split("\t")

    @property
    def width(self) -> int:
        return self.text.count("\t") + 1

    def cell(self, column: int) -> str:
        cells = self.text.split("\t", column + 1)
        return cells[column].strip() if column < len(cells) else ""


def read_records(path: Path) -> tuple[list[Record], str]:
    """The records, and the delimiter that most lines have."""
    lines = read_lines(path, MOST_BYTES)
    delimiter = _delimiter(lines, path)
    if delimiter == "\t" and _is_padded_with_tabs(lines):
        lines = [re.sub("\t+", "\t", line.strip()) for line in lines]
    return split_lines(lines, delimiter, path), delimiter


def read_lines(path: Path, most_bytes: int) -> list[str]:
    """Every line, blank ones too, whatever the file's format, packing, encoding and line ends."""
    content = _unpacked(path, most_bytes)
    if content.startswith(_ZIP):
        return workbook_lines(content, path, most_bytes, MOST_LINES)
    text = decode(content, path).rstrip("\x1a")
    del content  # It can be hundreds of megabytes.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MOST_LINES:
        _refuse(path, f"is over the limit of {MOST_LINES:,} lines; keep fewer rows")
    lines = text.split("\n")
    first = next((line for line in map(str.strip, lines) if line[:1] not in ("", "%")), "")
    return arff_lines(lines, path) if first.lower().startswith("@relation") else lines


def split_lines(lines: list[str], delimiter: str, path: Path) -> list[Record]:
    """The non-blank records, without trailing empty cells. A space stands for any run of blanks."""
    records = [record for record in _records(lines, delimiter, path) if record.text]
    widest = max((record.width for record in records), default=0)
    if widest > MOST_COLUMNS:
        _refuse(path, f"is over the limit of {MOST_COLUMNS:,} columns; keep fewer")
    if widest * len(records) > MOST_CELLS:
        _refuse(path, f"is over the limit of {MOST_CELLS:,} cells; keep fewer rows")
    return records


def _unpacked(path: Path, most_bytes: int) -> bytes:
    content = read_bytes(path, most_bytes)
    if content.startswith(_OLD_WORKBOOK):
        _refuse(path, "is an .xls or a locked workbook; save the sheet as .xlsx or CSV")
    if not content.startswith(_GZIP):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as file:
            # Seeking measures the unpacked size without holding it in memory.
            if file.seek(most_bytes + 1) > most_bytes:
                _refuse(path, f"unpacks to over the limit of {most_bytes // 10**6:,} MB")
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        _refuse(path, "is a damaged or unfinished gzip file; copy or pack it again")


def _delimiter(lines: list[str], path: Path) -> str:
    filled = (_unquoted(line.strip()) for line in lines if line.strip(" \t;,"))
    opening = list(islice(filled, 100))
    if not opening:
        _refuse(path, "is empty; it needs a row for each example")
    below_any_title = opening[len(opening) // 2 :]

    def most(divided: Callable[[str], object]) -> bool:
        return 2 * sum(bool(divided(line)) for line in below_any_title) > len(below_any_title)

    spaced = most(lambda line: " " in line)
    if spaced and most(_ALIGNED_NUMBERS.search):
        return " "
    # Beside another delimiter, a comma is a decimal mark.
    if most(lambda line: "\t" in line):
        return "\t"
    if most(lambda line: ";" in line):
        return ";"
    if spaced and all(_DECIMAL_COMMA.fullmatch(word) for line in opening for word in line.split()):
        return " "
    if most(lambda line: "," in line):
        return ","
    if not spaced:
        _refuse(path, "has only one column; separate the columns with commas, semicolons or tabs")
    return " "


def _unquoted(line: str) -> str:
    return '""'.join(line.split('"')[::2])


def _is_padded_with_tabs(lines: list[str]) -> bool:
    """Whether the rows differ in their tabs, yet fill as many cells: then no cell is missing."""
    if len({line.count("\t") for line in lines if "\t" in line}) < 2:
        return False
    filled = {sum(map(bool, line.split("\t"))) for line in lines if "\t" in line.strip()}
    return len(filled) == 1


def _records(lines: list[str], delimiter: str, path: Path) -> Iterator[Record]:
    numbered = enumerate([*lines, ""], 1)  # Only an unclosed quotation takes the added line.
    for number, line in numbered:
        if delimiter == " ":
            line = re.sub("[ \t]+", " ", line.strip())
        if '"' in line:
            # A quoted cell may run on, taking further lines with it.
            onward = chain([line], (f" {following}" for _, following in numbered))
            reader = csv.reader(onward, delimiter=delimiter, skipinitialspace=True)
            try:
                cells = next(reader)
                closed = number + reader.line_num - 1 <= len(lines)
            except csv.Error:
                closed = False
            if not closed:
                _refuse(path, 'a quotation mark (") is never closed; close or remove it', number)
            text = "\t".join([cell.replace("\t", " ") for cell in cells])
        else:
            text = line if delimiter == "\t" else line.replace("\t", " ").replace(delimiter, "\t")
        filled = text.rstrip()
        yield Record(number, filled, text.count("\t", len(filled)))


def _refuse(path: Path, message: str, line: int | None = None) -> NoReturn:
    raise Refusal(Fault(message, str(path), line)) from None
