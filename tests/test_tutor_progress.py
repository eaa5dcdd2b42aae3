"""Progress outlasts damage, newer versions, other apps and a home that cannot be written."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tracer.tutor.progress import (
    Bookmark,
    Slipped,
    forget_slips,
    progress_file,
    read_progress,
    read_slips,
    read_solved,
    save_progress,
    save_slip,
)

START, END = Bookmark(0, 3, 5, False), Bookmark(4, 9, 5, True)
SLIP = Slipped("log10", "wrongness", 1, "loss")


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
        store.execute("PRAGMA user_version = 3")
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


def test_a_file_from_the_release_opens_whole_before_and_after_its_migration():
    """The release's own `save_progress` wrote this file."""
    released = (Path(__file__).parent / "data" / "progress_format_1.sqlite").read_bytes()
    marks = {
        "toy_patient": Bookmark(11, 4, 12, True),
        "chain_rule": Bookmark(2, 5, 6, False),
        "xor": Bookmark(0, 0, 3, False),
        "/home/zoë/my lesson.yaml": Bookmark(1, 7, 2, False),
    }
    progress_file().write_bytes(released)
    assert read_progress() == marks and not read_slips() and not read_solved("xor")
    assert progress_file().read_bytes() == released
    with ThreadPoolExecutor(2) as apps:
        list(apps.map(save_slip, [SLIP, SLIP]))
    assert read_progress() == marks and read_slips() == [replace(SLIP, times=2)]
    assert [path.name for path in progress_file().parent.iterdir()] == ["progress.sqlite"]


def test_a_score_stays_until_it_is_counted_again_and_solved_stays_for_good():
    for record, solved, score in (
        (replace(END, solved=1, questions=2), [(0, "z")], (1, 2)),
        (START, [], (1, 2)),
        (replace(END, solved=2, questions=2), [(0, "z"), (3, "choice-1")], (2, 2)),
        (replace(END, solved=1, questions=3), [], (2, 2)),
    ):
        save_progress("xor", record, solved)
        assert (read_progress()["xor"].solved, read_progress()["xor"].questions) == score
    assert read_solved("xor") == {(0, "z"), (3, "choice-1")} and not read_solved("mazur")


def test_slips_come_by_how_often_and_how_lately_they_were_made():
    for mistake in ("often", "often", "early", "late", "mended"):
        save_slip(replace(SLIP, mistake=mistake))
    forget_slips(["mended"])
    assert [slip.mistake for slip in read_slips()] == ["often", "late", "early"]
