"""A new operation, a new loss and a new optimiser are one entry each, and then work everywhere."""

import json
import math
import pickle
from decimal import Decimal, localcontext
from pathlib import Path

import pytest

from tracer.cli import run
from tracer.core.operations import OPERATIONS, Operation, chain
from tracer.core.tree import op, total
from tracer.nn.losses import LOSSES, Loss
from tracer.nn.names import RATE
from tracer.nn.optimisers import OPTIMISERS, Optimiser
from tracer.runtime.worker import Worker

CUBE = Operation(
    lambda context, a: context.power(a, 3),
    lambda np: lambda a, out: np.power(a, 3, out),
    lambda _, a: a**3,
    lambda blame, _, a: (chain(blame, 3 * (a * a)),),
    "{} ** 3",
    "cube",
    "Use {first} as a factor three times.",
)
CUBED_MISS = Loss(
    "the size of the miss, cubed",
    "summed",
    value=lambda out: total(op("cube", abs(out.miss))),
    slope=lambda out: 3 * (out.miss * abs(out.miss)),
)


def cautious(w, g, training):
    """Each step is divided by the root of all the squared gradients so far."""
    s = w.memory("s")
    stride = (RATE * (g / (op("sqrt", s.next) + Decimal("0.5")))).named("stride")
    return {s.next: s + g * g, w.next: (w - stride).named("descend")}


COMMON = """
title: New parts
examples: [{inputs: [2], target: 3}]
loss: cubed_miss
training: {optimizer: cautious, learning_rate: 0.2, epochs: 30}
"""
# In both, the output is 1 and the miss −2, so the loss is 8 and its slope by the output −12.
LAYERS = "layers: [{weights: [[0.5]]}]", "w1_1_1", -12 * 2
MODEL = "model: {w: {value: 0.5, learn: true}, output: cube(X * w)}", "w", -12 * 3 * 2


@pytest.fixture(params=[LAYERS, MODEL], ids=["layers", "model"])
def lesson(request, tmp_path, monkeypatch):
    monkeypatch.setitem(OPERATIONS, "cube", CUBE)
    monkeypatch.setitem(LOSSES, "cubed_miss", CUBED_MISS)
    monkeypatch.setitem(OPTIMISERS, "cautious", Optimiser("Cautious", cautious))
    monkeypatch.setattr(Worker, "call", in_this_process)
    monkeypatch.chdir(tmp_path)
    network, weight, slope = request.param
    Path("new.yaml").write_text(f"{COMMON}{network}\n")
    return weight, slope, 0.5 - 0.2 * slope / (abs(slope) + 0.5)


def in_this_process(worker, job, *arguments, seconds=None):
    """A second process would not have the new entries. The job is still sent as it would be."""
    job, arguments = pickle.loads(pickle.dumps((job, arguments)))
    return job(*arguments)


@pytest.fixture
def tracer(capsys):
    def command(name, *arguments, status=0):
        ended, said = run([name, "new.yaml", *arguments]), capsys.readouterr()
        assert ended == status, said
        return said.out

    return command


def test_it_steps(lesson, tracer):
    weight, slope, new = lesson
    names = ["loss", f"d{weight}", f"s{weight}@1", f"{weight}@1"]
    values = json.loads(tracer("values", *names, "--json"))
    assert [float(values[x]["exact"]) for x in names] == pytest.approx([8, slope, slope**2, new])
    steps = map(json.loads, tracer("export", "--format", "jsonl", "--page", "1").splitlines())
    cubes = [step for step in steps if step.get("op") == "cube"]
    assert cubes[-1]["result"] in ("8", "8.0")
    assert weight != "w" or "three times" in cubes[0]["why"]  # a dense loss has its own words


def test_it_is_proved_and_a_wrong_slope_is_caught(lesson, tracer, monkeypatch):
    proof = tracer("export", "--format", "text", "--page", "2")
    assert "✓" in proof and "✗" not in proof
    tracer("check")
    wrong = Loss("", "", CUBED_MISS.value, slope=lambda out: 2 * out.miss)
    monkeypatch.setitem(LOSSES, "slipped", wrong)
    Path("new.yaml").write_text(Path("new.yaml").read_text().replace("cubed_miss", "slipped"))
    tracer("check", status=1)


def test_it_trains(lesson, tracer):
    weight, _, _ = lesson
    w, squares, is_cubed = 0.5, 0, weight == "w"
    for _ in range(30):
        output, rate = ((2 * w) ** 3, 24 * w**2) if is_cubed else (2 * w, 2)
        slope = 3 * (output - 3) * abs(output - 3) * rate
        squares += slope**2
        w -= 0.2 * slope / (math.sqrt(squares) + 0.5)
    trained = json.loads(tracer("values", f"{weight}@30", "--json"))[f"{weight}@30"]
    assert float(trained["exact"]) == pytest.approx(w, rel=1e-5)
    assert "30 updates" in tracer("train")


def test_it_is_marked(lesson, tracer):
    weight, slope, new = lesson
    answers = "loss=8", f"d{weight}={slope}", f"s{weight}@1={slope**2}"
    tracer("mark", *answers, f"{weight}@1={new:.4f}")
    marked = json.loads(tracer("mark", f"{weight}@1={1 - new:.4f}", "--json", status=1))
    assert "update_sign" in marked[f"{weight}@1"]["mistakes"]


def test_it_is_exported(lesson, tracer, capsys):
    weight, slope, _ = lesson
    for kind in ("text", "markdown", "html", "moodle"):
        assert "cube" in tracer(
            "export", "--format", kind, *(["--variants", "2"] if kind == "moodle" else [])
        )
    tracer("export", "-o", "new.pdf")
    tracer("export", "--worksheet", "-o", "sheet.txt")
    sheet = " ".join(Path("sheet.txt").read_text().split())
    assert "the size of the miss, cubed" in sheet and "remembers starts at 0" in sheet
    assert "new s = s + dW · dW" in sheet
    with localcontext():
        exec(tracer("export", "--format", "python"), {})
    assert f"d{weight} = {slope}\n" in capsys.readouterr().out
