"""The gradient proof of an author's own model, and the faults that it must catch."""

import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from tracer.core import backward, tree
from tracer.core.operations import OPERATIONS
from tracer.course.check import check
from tracer.course.load import read
from tracer.proof.gradients import prove
from tracer.runtime.owner import runtime
from tracer.steps.run import Run

MIXED = {
    "x": [[1, 2, -1], [0.5, -2, 3]],
    "b": {"value": [0.1, -0.2, 0.3], "learn": True},
    "W": {"value": [[0.2, -0.1], [0.4, 0.3], [-0.5, 0.6]], "learn": True},
    "rows": [2, 1, 2],
    "h": "tanh(x * b + b)",
    "cube": "stack(h, sin(h), x)",
    "top": "largest(cube, axis=0)",
    "loss": "sum((top @ W)[rows] ^ 2) + mean(cube[2] * h) + largest(softmax(x))",
}


def document(model, **keys):
    return read(json.dumps({"model": model, **keys}), Path("lesson.yaml"))


def proof_of(model, **keys):
    runtime().caches.clear()  # a planted fault must not outlive its test
    try:
        return prove(Run(document(model, **keys).lesson))
    finally:
        runtime().caches.clear()


def by_name(proof):
    found = {}
    for gradient in proof.gradients:
        found.setdefault(gradient.cell.table.name, []).append(gradient)
    return found


def test_every_given_number_is_proved_three_ways():
    proof = proof_of(MIXED)
    assert {name: len(cells) for name, cells in by_name(proof).items()} == {
        "x": 6, "b": 3, "W": 6, "rows": 3,
    }  # fmt: skip
    assert all(g.agrees and g.wiggle is not None for g in proof.gradients)
    assert check(document(MIXED)).summary() == "0 figures hold, 18 gradients proved"


def test_a_wrong_slope_of_an_operation_fails(monkeypatch):
    wrong = replace(OPERATIONS["sin"], back=lambda blame, _, a: (blame * -tree.op("cos", a),))
    monkeypatch.setitem(OPERATIONS, "sin", wrong)
    assert not all(g.agrees for g in by_name(proof_of(MIXED))["b"])


def test_a_dropped_path_fails(monkeypatch):
    honest = backward._back
    monkeypatch.setattr(backward, "_back", lambda *given: list(dict(honest(*given)).items()))
    (gradient,) = proof_of({"w": 3, "loss": "w * w"}).gradients
    assert (gradient.engine, gradient.sympy, gradient.agrees) == (3, 6, False)


def test_a_wrong_gather_fails(monkeypatch):
    def shares(formula, *rest):
        for operand, share in honest(formula, *rest):
            is_gather = isinstance(share, tree.Gather)
            yield operand, replace(share, picks=share.picks[::-1]) if is_gather else share

    honest = backward._shares
    monkeypatch.setattr(backward, "_shares", shares)
    assert not all(g.agrees for g in proof_of(MIXED).gradients)


def test_the_wiggle_catches_a_fault_that_the_sweep_shares(monkeypatch):
    last_only = property(lambda gather: {pick: [k] for k, pick in enumerate(gather.picks)})
    monkeypatch.setattr(tree.Gather, "pickers", last_only)
    first, _ = by_name(proof_of({"v": [3, 4], "at": [1, 1], "loss": "sum(v[at])"}))["v"]
    assert (first.engine, first.sympy, first.wiggle, first.agrees) == (1, 1, 2, False)


@pytest.mark.parametrize(
    ("loss", "slopes"),
    [
        ("max(a, b)", ["0.5", "0.5"]),
        ("min(a, b)", ["0.5", "0.5"]),
        ("largest(stack(a, b))", ["0.5", "0.5"]),
        ("sum(largest(reshape(stack(a, b), 2, 1, 1), axis=0))", ["0.5", "0.5"]),
        ("max(a, 2) + min(2, b)", ["0", "0"]),
        ("abs(a - b)", ["0", "0"]),
        ("floor(a) + ceil(b)", ["0", "0"]),
        ("step(a - 2) + sign(b - 2)", ["0", "0"]),
        ("leaky_relu(a - b)", ["0.01", "-0.01"]),
        ("(2 - a)^1.5 + (2 - b)^1.5", ["0", "0"]),
    ],
)
def test_a_corner_is_named_and_held_to_its_convention(loss, slopes):
    found = [
        (g.corner, g.agrees, g.sympy) for g in proof_of({"a": 2, "b": 2, "loss": loss}).gradients
    ]
    assert found == [(True, True, Decimal(slope)) for slope in slopes]


def test_a_wrong_convention_at_a_corner_fails(monkeypatch):
    wrong = replace(OPERATIONS["max"], back=lambda blame, _, a, b: (blame, blame))
    monkeypatch.setitem(OPERATIONS, "max", wrong)
    assert not any(g.agrees for g in proof_of({"a": 2, "b": 2, "loss": "max(a, b)"}).gradients)


def test_a_gradient_with_no_value_is_left_out_and_named():
    proof = proof_of({"x": {"value": -2, "learn": True}, "n": 2, "loss": "x ^ n"})
    assert [(g.engine, g.agrees) for g in proof.gradients] == [(-4, True)]
    assert [cell.table.name for cell in proof.valueless] == ["n"]


@pytest.mark.parametrize("last", ["sigmoid", "softmax"])
@pytest.mark.parametrize("weight", [0.5, 400])
def test_a_named_loss_on_examples_is_proved(last, weight):
    model = {"W": {"value": [[weight, -1], [1, 0.2]], "learn": True}, "output": f"{last}(X @ W)"}
    examples = [{"inputs": [1, 2], "target": [0, 1]}, {"inputs": [2, -1], "target": [1, 0]}]
    proof = proof_of(model, examples=examples, loss="cross_entropy")
    assert proof.gradients and all(g.agrees and g.wiggle is not None for g in proof.gradients)
