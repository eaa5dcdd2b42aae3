"""Tables that are not delimited text, read by their own libraries and set out as lines of it."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tracer.refusal import Fault, Refusal


def workbook_lines(content: bytes, path: Path, most_bytes: int, most_lines: int) -> list[str]:
    """The first table in an .xlsx file, a line for each row. A formula gives its saved value."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()), most_bytes, path)
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
            names: list[str] = []
            for rows in _sheets(content):
                lines = _sheet_lines(rows, path, most_bytes, most_lines)
                if any("\t" in line for line in lines):
                    return lines
                names = names or lines  # One column is a cover note, or else a list of names.
            return names
    except Refusal:
        raise
    except Exception:  # A damaged workbook can raise anything, from any of three parsers.
        problem = "is a zip archive, or a workbook other than a sound .xlsx; save the sheet as CSV"
        raise Refusal(Fault(problem, str(path))) from None


def _sheets(content: bytes) -> Iterator[Iterable[Iterable[object]]]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Programs misstate them.
            yield sheet.iter_rows(values_only=True)


def _sheet_lines(
    rows: Iterable[Iterable[object]], path: Path, most_bytes: int, most_lines: int
) -> list[str]:
    lines, tabs = [], 0
    for line in map(_line, islice(rows, most_lines)):
        lines.append(line)
        tabs = max(tabs, line.count("\t"))
        _check_size(tabs * len(lines), most_bytes, path)
    # A sheet does not store the empty cells at the end of a row.
    return [line and line + "\t" * (tabs - line.count("\t")) for line in lines]


def _check_size(size: int, most_bytes: int, path: Path) -> None:
    if size > most_bytes:
        raise Refusal(Fault(f"unpacks to over the limit of {most_bytes // 10**6:,} MB", str(path)))


def arff_lines(lines: list[str], path: Path) -> list[str]:
    """Weka's format. The headings stand where `@data` did, and each row stays on its line."""
    from scipy.io.arff import loadarff

    kept = {at: line.strip() for at, line in enumerate(lines) if line.strip()[:1] not in ("", "%")}
    try:
        rows, attributes = loadarff(io.StringIO("\n".join(kept.values())))
    except Exception:  # scipy has no one error for what it cannot read.
        problem = (
            "is an ARFF file that is damaged, or has sparse rows, strings or accented values; "
            "open it in Weka's ARFF viewer, and save it as CSV"
        )
        raise Refusal(Fault(problem, str(path))) from None
    converted = [""] * len(lines)
    places = list(kept)[-len(rows) - 1 :]
    for at, row in zip(places, [attributes.names(), *rows.tolist()], strict=True):
        converted[at] = _line(row)
    return converted


def _line(row: Iterable[object]) -> str:
    return "\t".join(_cells(row)).rstrip("\t")


def _cells(row: Iterable[object]) -> Iterator[str]:
    for cell in row:
        if isinstance(cell, float):
            cell = f"{cell:.15g}"
        text = "" if cell is None else cell.decode() if isinstance(cell, bytes) else str(cell)
        text = " ".join(text.split())
        yield '"' + text.replace('"', '""') + '"' if '"' in text else text
