"""Progress outlasts damage, newer versions, other apps and a home that cannot be written."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tracer.tutor.progress import Bookmark, progress_file, read_progress, save_progress

START, END = Bookmark(0, 3, 5, False), Bookmark(4, 9, 5, True)


def test_the_place_moves_and_finished_stays():
    assert read_progress() == {} and not progress_file().exists()
    save_progress("/lessons/Zoë.yaml", END)
    save_progress("/lessons/Zoë.yaml", START)
    assert read_progress() == {"/lessons/Zoë.yaml": Bookmark(0, 3, 5, True)}


def test_a_damaged_file_is_set_aside():
    progress_file().write_text("not what was saved" * 50)
    assert read_progress() == {}
    save_progress("softmax", START)
    assert read_progress() == {"softmax": START}
    (aside,) = progress_file().parent.glob("*damaged*")
    assert aside.read_text().startswith("not what was saved")


def test_a_newer_file_is_left_alone():
    with closing(sqlite3.connect(progress_file())) as store:
        store.execute("PRAGMA user_version = 2")
    before = progress_file().read_bytes()
    save_progress("softmax", START)
    assert read_progress() == {} and progress_file().read_bytes() == before


def test_apps_saving_at_once_lose_nothing():
    with ThreadPoolExecutor(2) as apps:
        list(apps.map(save_progress, map(str, range(20)), [END] * 20))
    assert len(read_progress()) == 20


def test_a_home_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TRACER_HOME", str(tmp_path / "file" / "home"))
    save_progress("softmax", START)
    assert read_progress() == {}


def test_a_home_on_a_network_share(monkeypatch):
    """On Windows, such a path's URI names a host, which SQLite refuses."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    save_progress("softmax", START)
    assert read_progress() == {"softmax": START}
