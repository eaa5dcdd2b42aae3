"""What the reader has read, solved and slipped on. SQLite makes each save atomic."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

# What turns each format into the next, from an empty file on.
_MIGRATIONS = (
    ["CREATE TABLE progress (lesson BLOB PRIMARY KEY, page, step, pages, finished)"],
    [
        "ALTER TABLE progress ADD solved DEFAULT 0",
        "ALTER TABLE progress ADD questions DEFAULT 0",
        "CREATE TABLE solved (lesson BLOB, page, question, PRIMARY KEY (lesson, page, question))",
        "CREATE TABLE slips (mistake PRIMARY KEY, lesson BLOB, page, question, times)",
    ],
)
FORMAT = len(_MIGRATIONS)
_PATIENCE = 2.0  # seconds to wait for another app's save
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)
_SAVE_PLACE = """INSERT INTO progress VALUES (?, ?, ?, ?, ?, 0, 0) ON CONFLICT (lesson) DO UPDATE
    SET page = excluded.page, step = excluded.step, pages = excluded.pages,
    finished = max(finished, excluded.finished)"""
_SAVE_SCORE = """UPDATE progress SET solved = ?, questions = ?
    WHERE lesson = ? AND NOT (questions > 0 AND solved = questions)"""
_SAVE_SLIP = """REPLACE INTO slips VALUES (?1, ?2, ?3, ?4,
    1 + coalesce((SELECT times FROM slips WHERE mistake = ?1), 0))"""

Statement = tuple[str, Sequence[object]]


@dataclass(frozen=True)
class Bookmark:
    page: int
    step: int
    pages: int
    finished: bool  # read to its end
    solved: int = 0  # unaided
    questions: int = 0  # 0 if it has none, or they have not been counted

    @property
    def is_solved(self) -> bool:
        return self.solved == self.questions > 0


@dataclass(frozen=True)
class Slipped:
    """A named mistake that is not yet put right, and the question where it was last made."""

    mistake: str
    lesson: str
    page: int
    question: str
    times: int = 1


def home_folder() -> Path:
    home = os.environ.get("TRACER_HOME") or user_data_path("pencil-trace", appauthor=False)
    return Path(home).absolute()


def progress_file() -> Path:
    return home_folder() / "progress.sqlite"


def read_progress() -> dict[str, Bookmark]:
    return {
        os.fsdecode(lesson): Bookmark(page, step, pages, bool(finished), *score)
        for lesson, _, page, step, pages, finished, *score in _read(
            "SELECT CAST(lesson AS BLOB), * FROM progress"  # format 1 has no score
        )
        if lesson and _are_counts(page, step, pages, *score)
    }


def read_solved(lesson: str) -> set[tuple[int, str]]:
    """The questions that were solved unaided, by page number and name."""
    return set(_read("SELECT page, question FROM solved WHERE lesson = ?", os.fsencode(lesson)))


def read_slips() -> list[Slipped]:
    """The most often made first, and then the latest."""
    columns = "mistake, CAST(lesson AS BLOB), page, question, times"
    rows = _read(f"SELECT {columns} FROM slips ORDER BY times DESC, rowid DESC")
    return [
        Slipped(str(mistake), os.fsdecode(lesson), page, str(question), times)
        for mistake, lesson, page, question, times in rows
        if lesson and _are_counts(page, times)
    ]


def save_progress(lesson: str, record: Bookmark, solved: Iterable[tuple[int, str]] = ()) -> None:
    """Once finished, always finished; and once solved, always solved."""
    key, score = os.fsencode(lesson), (record.solved, record.questions)
    statements: list[Statement] = [(_SAVE_PLACE, (key, *astuple(record)[:4]))]
    if record.questions:
        statements.append((_SAVE_SCORE, (*score, key)))
    statements += [("REPLACE INTO solved VALUES (?, ?, ?)", (key, *one)) for one in solved]
    _write(statements)


def save_slip(slip: Slipped) -> None:
    _write([(_SAVE_SLIP, (slip.mistake, os.fsencode(slip.lesson), slip.page, slip.question))])


def forget_slips(mistakes: Iterable[str]) -> None:
    if statements := [("DELETE FROM slips WHERE mistake = ?", (name,)) for name in mistakes]:
        _write(statements)


def _are_counts(*values: object) -> bool:
    return all(isinstance(value, int) and value >= 0 for value in values)


def _read(query: str, *values: object) -> list[Any]:
    """Nothing, from a file that is missing, damaged, newer, or too old to have that table."""
    path = progress_file()  # never as a URI, in which SQLite refuses a network share
    if not os.path.lexists(path):
        return []
    with (
        suppress(sqlite3.Error, UnicodeError),
        closing(sqlite3.connect(path, timeout=_PATIENCE)) as store,
    ):
        if 0 < _format(store) <= FORMAT:
            return store.execute(query, values).fetchall()
    return []


def _write(statements: Sequence[Statement]) -> None:
    """Never raises: a lesson matters more than its bookmark."""
    path = progress_file()
    with suppress(sqlite3.Error, OSError, ValueError, OverflowError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            _commit(path, statements)
        except sqlite3.Error as error:
            if error.sqlite_errorcode not in _DAMAGE:
                raise
            path.rename(path.with_name(f"progress.damaged-{os.urandom(4).hex()}"))
            _commit(path, statements)


def _commit(path: Path, statements: Sequence[Statement]) -> None:
    """An older file is brought up to date in the same transaction, so wholly or not at all."""
    with closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as store:
        store.execute("BEGIN IMMEDIATE")
        if not 0 <= (found := _format(store)) <= FORMAT:
            return
        for number, migration in enumerate(_MIGRATIONS[found:], found + 1):
            for change in (*migration, f"PRAGMA user_version = {number}"):
                store.execute(change)
        for statement in statements:
            store.execute(*statement)
        store.commit()


def _format(store: sqlite3.Connection) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])
