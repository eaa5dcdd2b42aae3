"""What outlives a call has one owner, and is never handed to a lesson that would differ."""

import os
import re
from decimal import Decimal
from pathlib import Path

import pytest

import tracer
from tracer.core.numbers import plain
from tracer.core.tree import Cell
from tracer.course.load import read
from tracer.lesson.edits import with_entry
from tracer.nn.names import built_in
from tracer.runtime.owner import Runtime, remembered, runtime, using
from tracer.steps.run import run_of

DENSE = "layers: [{weights: [[%s]]}]\nexamples: [{inputs: [3], target: 1}]\n"


def document(text):
    return read(text, Path("lesson.yaml"))


def printed(lesson):
    """Every number that one update works with, as it is written."""
    page = document("layers: [{units: 1}]\nexamples: [{inputs: [1], target: 1}]").leaves[0].spec
    steps = (beat.line.step for beat in page.build(lesson) if beat.line)
    return {plain(number) for step in steps for number in step.values}


def test_results_are_bounded_and_can_be_cleared_or_set_aside():
    made = remembered(2)(lambda name: [name])
    first = made("a")
    with using(Runtime()):
        assert made("a") is not first
    assert made("a") is first
    made("b"), made("c")
    assert (second := made("a")) is not first
    runtime().caches.clear()
    assert made("a") is not second


def test_clearing_ends_its_workers_and_threads_and_it_works_again():
    own = Runtime()
    first, threads = own.worker("job").call(os.getpid), own.threads
    assert own.worker("job").call(os.getpid) == first
    own.clear()
    with pytest.raises(RuntimeError, match="shutdown"):
        threads.submit(int)
    assert own.worker("job").call(os.getpid) != first
    assert own.threads.submit(int, "2").result() == 2
    own.clear()


def test_a_worker_finds_files_from_where_its_caller_is_now(tmp_path, monkeypatch):
    worker = runtime().worker("training")
    worker.call(os.getcwd)
    monkeypatch.chdir(tmp_path)
    assert Path(worker.call(os.getcwd)) == tmp_path


def test_pages_with_the_same_numbers_share_a_run():
    assert run_of(document(DENSE % 2).lesson) is run_of(document(DENSE % 2 + "title: x").lesson)


@pytest.mark.parametrize(
    "text",
    [
        DENSE,
        DENSE % 1 + "training: {learning_rate: %s}",
        DENSE % 1 + "training: {momentum: %s}",
        "model: {c: %s, w: {value: 3, learn: true}, loss: c * w}",
        "model: {w: {value: 3, learn: true}, loss: %s * w}",
    ],
)
def test_each_spelling_of_a_number_shows_its_own_digits(text):
    short, long = (printed(document(text % number).lesson) for number in ("0.7", "0.70000"))
    assert "0.7" in short and "0.70000" not in short
    assert "0.70000" in long


def test_an_edit_that_only_respells_a_number_is_made():
    before = document(DENSE % 2)
    assert "2.00" not in printed(before.lesson)
    new = with_entry(before.lesson, Cell(built_in("w", 1)), Decimal("2.00"))
    assert "2.00" in printed(before.edited(before.lesson, new).leaves[0].lesson)


def test_no_module_keeps_results_or_workers_of_its_own():
    """`functools.cache` is left for constants, and `lru_cache` for an object's own caches."""
    hidden = re.compile(r"^(@|\w.* = )(lru_cache|Worker|ThreadPoolExecutor)\b", re.MULTILINE)
    files = list(Path(tracer.__file__).parent.rglob("*.py"))
    assert files and not [path for path in files if hidden.search(path.read_text("utf-8"))]
