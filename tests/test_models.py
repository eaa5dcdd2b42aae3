"""Worked problems from outside, bad models, and the longest chain."""

import json
from pathlib import Path

import pytest
from test_pencil import redo

from tracer.course.check import check
from tracer.course.load import read
from tracer.export.jsonl import render
from tracer.proof.gradients import prove
from tracer.refusal import Refusal
from tracer.steps.run import run_of

# The first two have their figures from the Stanford CS231n notes, "Backpropagation, Intuitions".
# The last starts from PracHub's walkthrough of backpropagation through time, and is recomputed.
WORKED = {
    "6 figures hold, 3 gradients proved": """
model: {x: -2, y: 5, z: -4, q: x + y, loss: q * z}
expect: {q: 3, loss: -12, dq: -4, dx: -4, dy: -4, dz: 3}
""",
    "5 figures hold, 4 gradients proved": """
model: {x: 3, y: -4, z: 2, w: -1, loss: "2 * (x * y + max(z, w))"}
expect: {loss: -20, dx: -8, dy: 6, dz: 2, dw: 0}
""",
    "1 figure holds, 2 gradients proved": """
model: {x: 1, w: {value: 0.8, learn: true}, h: tanh(w * x), loss: tanh(w * h)}
expect: {dw: 0.8485}
""",
    "7 figures hold, 3 gradients proved": """
model:
  Wx: {value: 0.5, learn: true}
  Wh: {value: 0.1, learn: true}
  Wy: {value: 2, learn: true}
  h1: tanh(Wx * 1)
  h2: tanh(Wx * 2 + Wh * h1)
  loss: (Wy * h1 - 1)^2 / 2 + (Wy * h2 - 2)^2 / 2
expect:
  {h1: 0.4621, h2: 0.7803, loss: 0.09938, dh1: -0.1859, dWx: -0.8335, dWh: -0.1588, dWy: -0.3778}
""",
}


def document(text):
    return read(text, Path("lesson.yaml"))


@pytest.mark.parametrize("summary", WORKED)
def test_a_worked_problem_passes_check_and_the_pencil_audit(summary):
    assert check(document(WORKED[summary])).summary() == summary
    steps = [step for step in map(json.loads, render(document(WORKED[summary]))) if "op" in step]
    assert len(steps) > 4
    for step in steps:
        redo(step, 3)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("z: A + v", ["2×3", "a list of 2"]),
        ("z: A @ A", ["2×3 and 2×3"]),
        ("z: stack(A, v)", ["2×3", "a list of 2"]),
        ("z: join(A, v)", ["2×3", "a list of 2"]),
        ("z: reshape(A, 4, -1)", ["2×3", "4×-1"]),
        ("z: sum(A, axis=2)", ["2×3", "no axis 2"]),
        ("z: A[3]", ["2×3", "from 1 to 2"]),
        ("z: A[1, 1, 1]", ["2×3", "3 indices"]),
        ("z: A + B", ['no "B"']),
        ("z: z + 1", ["made from itself"]),
        ("z: later * 2", ["later comes later", "cycle"]),
        ("loss: A * 2", ["one number", "2×3"]),
        ("z: reshape(A, 1, 1, 1, 1, 1, 2, 3)", ["1×1×1×1×1×2×3", "6 axes"]),
        ("z: {shape: [2000, 2000]}", ["2,000,000"]),
        ("z: [[1, 2], [3]]", []),
    ],
)
def test_a_bad_model_is_refused_with_its_line_and_its_shapes(entry, said):
    with pytest.raises(Refusal) as refused:
        document(f"model:\n  A: [[1, 2, 3], [4, 5, 6]]\n  v: [1, 2]\n  {entry}\n  later: z + 1\n")
    message = str(refused.value)
    assert message.startswith("lesson.yaml:4: ")
    assert all(words in message for words in said), message


def test_too_much_work_is_refused_before_it_is_done():
    with pytest.raises(Refusal, match=r"lesson.yaml:3: .*20,000,000 operations"):
        document("model:\n  A: {shape: [300, 300]}\n  z: A @ A\nrounding: pencil\n")
    with pytest.raises(Refusal, match=r"lesson.yaml:3: .*10,000,000,000 operations"):
        document("model:\n  A: {shape: [1400, 1400]}\n  z: A @ A @ A @ A @ A\n")


def chain(entries, link):
    links = (f"  h{k}: {link.format(f'h{k - 1}')}\n" for k in range(1, entries - 2))
    start = "model:\n  w: {value: 1.001, learn: true}\n  h0: 0.5\n"
    return document(f"{start}{''.join(links)}  loss: h{entries - 3}\n")


def test_a_chain_of_a_thousand_entries_runs_and_is_proved():
    long = chain(1000, "w * {}")
    by_w, by_h = prove(run_of(long.lesson)).gradients
    assert float(by_w.engine) == pytest.approx(997 * 1.001**996 * 0.5, rel=1e-12)
    assert float(by_h.engine) == pytest.approx(1.001**997, rel=1e-12)
    assert all(g.agrees and g.wiggle is not None for g in (by_w, by_h))
    assert check(long).summary() == "0 figures hold, 2 gradients proved"


def test_a_chaotic_chain_is_proved_though_no_wiggle_is_small_enough():
    gradients = prove(run_of(chain(200, "3.9 * w * {0} * (1 - {0})").lesson)).gradients[:1]
    assert [(g.agrees, g.sharp, abs(g.engine) > 1e30) for g in gradients] == [(True, True, True)]


def test_a_longer_chain_is_refused():
    with pytest.raises(Refusal, match="1,000"):
        chain(1001, "w * {}")


def test_a_named_loss_offers_no_gradient_for_its_targets():
    text = "model: {W: [[0.5], [1]], output: X @ W}\nexamples: [{inputs: [1, 2], target: 1}]\n"
    assert check(document(text + "expect: {dX: [1.5, 3]}")).passed
    with pytest.raises(Refusal, match="there is no dY"):
        check(document(text + "expect: {dY: 0}"))
