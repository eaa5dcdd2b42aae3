import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from random import Random

import networks
import pytest

from tracer.course.check import check
from tracer.course.load import read
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.losses import CROSS_ENTROPIES, LOSSES
from tracer.pages.kinds import spec_for
from tracer.proof.gradients import prove
from tracer.proof.wiggle import STEP, Wiggler
from tracer.steps.run import run_of


def document(**keys):
    return read(json.dumps(keys), Path("lesson.yaml"))


def claims(lesson, algebra):
    return spec_for("algebra").model_validate({"algebra": algebra}).build(lesson).claims


def random_lesson(hidden, last, loss, seed):
    draw = Random(f"{hidden} {last} {loss} {seed}")
    outputs = 1 if loss == "output" else 2
    targets = [[0, 1], [1, 0], [1, 1] if loss in ("hinge", "perceptron") else [0.25, 0.75]]
    examples = [
        {"inputs": [draw.randint(-20, 20) / 10 for _ in range(2)]}
        | ({} if loss == "output" else {"target": draw.choice(targets)})
        for _ in range(draw.choice([1, 3]))
    ]
    layers = [
        {"units": 4, "activation": hidden, "dropout": draw.choice([0, 0.25])},
        {"units": outputs, "activation": last},
    ]
    reduction = draw.choice(["mean", "sum"])
    return document(layers=layers, examples=examples, loss=loss, reduction=reduction, seed=seed)


EXITS = [(last, "cross_entropy") for last in CROSS_ENTROPIES] + list(
    zip(["softmax", "sigmoid", "relu", "linear", "step", "tanh"], LOSSES, strict=True)
)


@pytest.mark.parametrize("hidden", ACTIVATIONS)
@pytest.mark.parametrize(("last", "loss"), EXITS)
def test_every_rule_is_proved_and_chained(hidden, last, loss):
    lesson = random_lesson(hidden, last, loss, 1).lesson
    proof = prove(run_of(lesson))
    assert len(proof.gradients) == proof.out_of
    assert all(g.agrees and (g.corner or g.wiggle is not None) for g in proof.gradients)
    assert [claim.failure for claim in claims(lesson, {"chain": "w1_2_1"})] == [""]


@pytest.mark.parametrize("weight", [20, 400, -400, 1e30])
@pytest.mark.parametrize("last", CROSS_ENTROPIES)
def test_saturated_scores_are_proved(last, weight):
    layers = [{"activation": last, "weights": [[weight], [-weight]], "biases": [0, 0]}]
    lesson = document(layers=layers, examples=[{"inputs": [2], "target": [0, 1]}]).lesson
    for algebra in ("gradients", {"chain": "w1_1_1"}, {"chain": "b1_2"}):
        assert [claim.failure for claim in claims(lesson, algebra)] == [""]


def test_a_corner_is_not_a_failure():
    layers = [{"activation": "relu", "weights": [[2.0, 1.0]], "biases": [0.2]}]
    lesson = document(layers=layers, examples=[{"inputs": [0.5, -1.2], "target": 1}]).lesson
    found = [(g.corner, g.agrees, g.sympy) for g in prove(run_of(lesson)).gradients]
    assert found == [(True, True, 0)] * 3


@pytest.mark.parametrize(
    "spoil",
    [lambda x, size: 2 * x, lambda x, size: Decimal(7), lambda x, size: x + size.compare(0)],
)
@pytest.mark.parametrize("bias", [0.2, 0.3])
def test_a_wrong_wiggle_fails_wherever_there_is_no_corner(monkeypatch, spoil, bias):
    def wrong(self, cell, size=STEP):
        return spoil(honest(self, cell, size), size)

    honest = Wiggler.slope
    monkeypatch.setattr(Wiggler, "slope", wrong)
    layers = [{"activation": "relu", "weights": [[2, 1], [1, -1]], "biases": [bias, 0]}]
    planted = document(layers=layers, examples=[{"inputs": [0.5, -1.2], "target": [1, 1]}])
    gradients = prove.__wrapped__(run_of(planted.lesson)).gradients
    cornered = [True, True, False, False, True, False] if bias == 0.2 else [False] * 6
    assert [g.corner for g in gradients] == [g.agrees for g in gradients] == cornered


def test_a_sharp_bend_is_wiggled_more_finely():
    layers = [{"weights": [[0.000001]]}]
    lesson = document(layers=layers, examples=[{"inputs": [1000000], "target": 1}]).lesson
    (gradient,) = prove(run_of(lesson)).gradients
    assert (gradient.agrees, gradient.corner, gradient.wiggle) == (True, False, 0)


def test_a_wrong_derivative_in_the_engine_fails_check(monkeypatch):
    assert check(random_lesson("sigmoid", "linear", "half_squared_error", 2)).passed
    wrong = replace(ACTIVATIONS["sigmoid"], backward=lambda blame, z, a: blame * z * (1 - z))
    monkeypatch.setitem(ACTIVATIONS, "sigmoid", wrong)
    planted = random_lesson("sigmoid", "linear", "half_squared_error", 3)
    report = check(planted)
    assert not report.passed
    assert "not proved: for dw1_" in str(report.failures[0])
    for algebra in ({"derive": "sigmoid"}, {"chain": "w1_1_1"}):
        assert claims(planted.lesson, algebra)[0].failure


def test_a_large_network_proves_a_sample_and_says_so():
    big = document(
        layers=[{"units": 40}, {"units": 1}], examples=[{"inputs": [1] * 60, "target": 0}]
    )
    (claim,) = claims(big.lesson, "gradients")
    assert (claim.failure, claim.out_of) == ("", 61 * 40 + 41)
    assert 100 < claim.count < claim.out_of


def test_all_of_a_wide_networks_sample_is_wiggled():
    proof = prove(run_of(networks.document(networks.wide_network()).lesson))
    assert all(gradient.agrees and gradient.wiggle is not None for gradient in proof.gradients)


@pytest.mark.parametrize("seed", range(40))
def test_every_gradient_of_a_random_network_is_proved(seed):
    keys = networks.random_network(seed, (1.5, 1.5, 30)[seed % 3], dropout=True)
    proof = prove(run_of(networks.document(keys).lesson))
    assert len(proof.gradients) == proof.out_of
    assert all(g.agrees and (g.wiggle is not None or g.corner) for g in proof.gradients)
