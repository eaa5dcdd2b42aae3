"""`tracer.load` and the trace that it returns, held to the command line's own answers."""

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

import tracer
from tracer.cli import run


def printed(capsys, *arguments):
    assert run(list(arguments)) == 0
    return capsys.readouterr().out


def test_importing_the_package_imports_nothing_else():
    code = (
        "import sys, tracer; print([x for x in sys.modules if x.startswith(('tracer.', 'nump'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("lesson", "name"),
    [
        *(("toy_patient", name) for name in ("loss", "z1_2", "W1", "dW1", "w1_1_1@1", "loss@2")),
        *(("lstm_two_steps", name) for name in ("W", "dU", "W_2_1")),
    ],
)
def test_numbers_are_those_of_the_values_command(lesson, name, capsys):
    told = json.loads(printed(capsys, "values", lesson, name, "--json"))[name]
    numbers = tracer.load(lesson)[name]
    assert numbers.exact.tolist() == told["exact"]
    assert numbers.written.tolist() == np.array(told["written"], float).tolist()


def test_mazurs_published_figures():
    t = tracer.load("mazur")
    assert t["output"].exact == pytest.approx(np.array([[0.75136507, 0.772928465]]))
    assert t["loss"].exact == pytest.approx(0.298371109)
    assert t.grad("w2_1_1").exact == t.grad("W2").exact[0, 0] == pytest.approx(0.082167041)
    assert all(name in t for name in t.names) and "W3" not in t


@pytest.mark.parametrize("lesson", ["toy_patient", "handshake"])
def test_steps_are_the_arithmetic_of_json_lines(lesson, capsys):
    lines = map(json.loads, printed(capsys, "export", lesson, "--format", "jsonl").splitlines())
    steps = tracer.load(lesson).steps
    assert [{"places": None} | x for x in lines if "op" in x] == list(map(asdict, steps))
    assert steps[-2:] == [steps[len(steps) - 2], steps[-1]]
    with pytest.raises(IndexError, match="the trace has"):
        steps[len(steps)]


def test_the_entries_of_work_pages_are_found(tmp_path):
    (path := tmp_path / "sums.yaml").write_text("pages:\n  - work: {a: [1, 2], b: a / 3}\n")
    t = tracer.load(path)
    assert t.names == ["a", "b"] and t["b"].written.tolist() == [0.333, 0.667]


def test_saving_replaces_a_file_only_when_told_to(tmp_path):
    t, path = tracer.load("toy_patient", variant=7), tmp_path / "mine.yaml"
    t.save(path)
    assert tracer.load(path)["loss"].exact == t["loss"].exact
    assert t["loss"].exact != tracer.load("toy_patient")["loss"].exact
    with pytest.raises(tracer.Refusal, match="already exists"):
        tracer.load("mazur").save(path)
    tracer.load("mazur").save(path, overwrite=True)
    assert tracer.load(path)["output"].shape == (1, 2)


@pytest.mark.parametrize(
    ("attempt", "said"),
    [
        (lambda: tracer.load("toy_patent"), 'did you mean "toy_patient"'),
        (lambda: tracer.load("mazur", prompt="hello"), "a prompt is for a lesson with"),
        (lambda: tracer.load(3), "name or path"),
        (lambda: tracer.load("lstm_two_steps").grad("WW"), '"WW"'),
        (lambda: tracer.load("three_tokens").grad("V"), "no gradients"),
        (lambda: tracer.load("mazur")[3], r"t.steps\[3\]"),
        (lambda: tracer.load("mazur").show(), "needs a terminal"),
    ],
)
def test_mistakes_are_refused(attempt, said):
    with pytest.raises(tracer.Refusal, match=said):
        attempt()
