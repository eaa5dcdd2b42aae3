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
    """The first sheet of an .xlsx file, a line for each row. A formula gives its saved value."""
    too_large = Refusal(
        Fault(f"unpacks to over the limit of {most_bytes // 10**6:,} MB", str(path))
    )
    lines, tabs = [], 0
    for line in islice(_sheet(content, path, most_bytes, too_large), most_lines):
        lines.append(line)
        if (tabs := max(tabs, line.count("\t"))) * len(lines) > most_bytes:
            raise too_large
    # A sheet does not store the empty cells at the end of a row.
    return [line and line + "\t" * (tabs - line.count("\t")) for line in lines]


def _sheet(content: bytes, path: Path, most_bytes: int, too_large: Refusal) -> Iterator[str]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= most_bytes:
            with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
                book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                sheet = next(s for s in book.worksheets if s.sheet_state == "visible")
                sheet.reset_dimensions()  # Programs misstate them.
                yield from map(_line, sheet.iter_rows(values_only=True))
            return
    except Exception:  # A damaged workbook can raise anything, from any of three parsers.
        problem = "is a zip archive, or a workbook other than a sound .xlsx; save the sheet as CSV"
        raise Refusal(Fault(problem, str(path))) from None
    raise too_large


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
