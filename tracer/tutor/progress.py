"""Where the reader is in each lesson. SQLite makes each save atomic, and apps take turns."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from platformdirs import user_data_path

FORMAT = 1
_PATIENCE = 2.0  # seconds to wait for another app's save
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)
_CREATE = "CREATE TABLE progress (lesson BLOB PRIMARY KEY, page, step, pages, finished)"
_READ = "SELECT CAST(lesson AS BLOB), page, step, pages, finished FROM progress"
_SAVE = """INSERT INTO progress VALUES (?, ?, ?, ?, ?) ON CONFLICT (lesson) DO UPDATE SET
    page = excluded.page, step = excluded.step, pages = excluded.pages,
    finished = max(finished, excluded.finished)"""


@dataclass(frozen=True)
class Bookmark:
    page: int
    step: int
    pages: int
    finished: bool


def home_folder() -> Path:
    home = os.environ.get("TRACER_HOME") or user_data_path("pencil-trace", appauthor=False)
    return Path(home).absolute()


def progress_file() -> Path:
    return home_folder() / "progress.sqlite"


def read_progress() -> dict[str, Bookmark]:
    """Each lesson's record. A file that is missing, damaged or from a newer version has none."""
    path = progress_file()  # never as a URI, in which SQLite refuses a network share
    if not os.path.lexists(path):
        return {}
    with (
        suppress(sqlite3.Error, UnicodeError),
        closing(sqlite3.connect(path, timeout=_PATIENCE)) as store,
    ):
        if _format(store) == FORMAT:
            return {
                os.fsdecode(lesson): Bookmark(page, step, pages, bool(finished))
                for lesson, page, step, pages, finished in store.execute(_READ)
                if lesson and all(isinstance(n, int) and n >= 0 for n in (page, step, pages))
            }
    return {}


def save_progress(lesson: str, record: Bookmark) -> None:
    """Never raises: a lesson matters more than its bookmark. Once finished, always finished."""
    path = progress_file()
    with suppress(sqlite3.Error, OSError, ValueError, OverflowError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            _save(path, lesson, record)
        except sqlite3.Error as error:
            if error.sqlite_errorcode not in _DAMAGE:
                raise
            path.rename(path.with_name(f"progress.damaged-{os.urandom(4).hex()}"))
            _save(path, lesson, record)


def _save(path: Path, lesson: str, record: Bookmark) -> None:
    with closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as store:
        store.execute("BEGIN IMMEDIATE")
        if not _format(store):
            store.execute(_CREATE)
            store.execute(f"PRAGMA user_version = {FORMAT}")
        if _format(store) == FORMAT:
            store.execute(_SAVE, (os.fsencode(lesson), *astuple(record)))
            store.commit()


def _format(store: sqlite3.Connection) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])
