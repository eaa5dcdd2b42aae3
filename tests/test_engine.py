"""The engine against a plain numpy network written from the contract, and the lazy trace."""

import tracemalloc
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from networks import SECOND_PATIENT, TOY, document, random_network, value, wide_network, written

from tracer.core.evaluate import Pass
from tracer.core.numbers import plain
from tracer.core.tree import Cell, Tensor
from tracer.nn.names import LOSS, Quantity, X, built_in
from tracer.pages.paths import PathsPage
from tracer.refusal import Refusal
from tracer.steps.run import after_updates, run_of
from tracer.train.fast_forward import fast_forward

BENDS = {
    "linear": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.where(z > 0, z, z / 100),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}


def reference_loss(lesson):
    losses = []
    for example in lesson["examples"]:
        a, t = np.array(example["inputs"]), np.array(example["target"])
        for layer in lesson["layers"]:
            a = BENDS[layer["activation"]](np.array(layer["weights"]) @ a + layer.get("biases", 0))
        if lesson["loss"] != "cross_entropy":
            squares = (a - t) ** 2
            by_name = {
                "half": squares.sum() / 2,
                "mean_s": squares.mean(),
                "mean_a": abs(a - t).mean(),
            }
            losses += [x for name, x in by_name.items() if lesson["loss"].startswith(name)]
        elif layer["activation"] == "softmax":
            losses.append(-(t * np.log(a)).sum())
        else:
            losses.append(-(t * np.log(a) + (1 - t) * np.log(1 - a)).mean())
    return getattr(np, lesson["reduction"])(losses)


@pytest.mark.parametrize("seed", range(50))
def test_loss_and_gradients_match_a_plain_network(seed):
    lesson = random_network(seed)
    exact = run_of(document(lesson).lesson).exact()
    assert float(exact.cell(LOSS)) == pytest.approx(reference_loss(lesson), abs=1e-12)
    for number, layer in enumerate(lesson["layers"]):
        for unit, source in np.ndindex(np.shape(layer["weights"])):
            up, down = deepcopy(lesson), deepcopy(lesson)
            up["layers"][number]["weights"][unit][source] += 1e-7
            down["layers"][number]["weights"][unit][source] -= 1e-7
            wiggle = (reference_loss(up) - reference_loss(down)) / 2e-7
            gradient = exact.cell(built_in("dw", number + 1), unit, source)
            assert float(gradient) == pytest.approx(wiggle, abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_floats_and_decimals_make_the_same_updates(seed):
    lesson = document(random_network(seed, scale=0.9, dropout=True)).lesson
    floats = fast_forward(lesson, 3).state
    for table, rows in run_of(lesson).state(3, exact=True).items():
        assert np.array(rows, float) == pytest.approx(floats[table], abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_the_paths_from_a_weight_sum_to_its_gradient(seed):
    lesson = document(random_network(seed, dropout=True)).lesson
    page = PathsPage(lesson, Cell(built_in("w", 1)))
    gradient = run_of(lesson).exact().cell(built_in("dw", 1))
    assert float(page.exact(0, Cell(Tensor("sum")))) == pytest.approx(float(gradient), abs=1e-12)
    assert all(page.figures(index) for index in range(len(page)))


@pytest.mark.parametrize("seed", range(10))
def test_a_new_weight_is_the_one_that_the_next_pass_uses(seed):
    run = run_of(document(random_network(seed)).lesson)
    for name in "w1_1_1@1", "w1_1_1@2", "w1_1_1@20", "w1_1_1@21":
        quantity = Quantity.parse(name)
        passes = run.written(quantity.update), run.exact(quantity.update)
        assert run.value(quantity) == tuple(each[Cell(built_in("w", 1))] for each in passes)


def test_the_toy_patient():
    assert written(TOY, "z1_1 z1_2 a2_1 loss db2_1") == ["-0.1", "-1.3", "0.622", "0.475", "-0.378"]
    assert float(value(TOY, "loss").exact) == pytest.approx(0.474077, abs=5e-7)
    assert written(SECOND_PATIENT, "z1_1 z1_2 z2_1 loss") == ["0.3", "0.9", "-0.4", "0.914"]


def test_momentum_by_hand():
    """With the loss w itself every gradient is 1, so v goes 1, 1.9, 2.71."""
    lesson = {
        "layers": [{"weights": [[0]]}],
        "examples": [{"inputs": [1]}],
        "loss": "output",
        "training": {"momentum": 0.9},
    }
    assert written(lesson, "w1_1_1@1 w1_1_1@2 w1_1_1@3") == ["-0.1", "-0.29", "-0.561"]


def test_batches_go_in_file_order_and_start_over():
    examples = [{"inputs": [n], "target": 0} for n in (1, 2, 3)]
    lesson = {"layers": [{"weights": [[0]]}], "examples": examples, "training": {"batch_size": 2}}
    assert written(lesson, "x1 x1#2 x1@1 x1@2 x1@101") == ["1", "2", "3", "1", "3"]
    with pytest.raises(Refusal, match="the batch has 1 example"):
        value(lesson, "x1#2@1")


def test_going_on_from_trained_weights_is_the_same_as_never_stopping():
    lesson = document(SECOND_PATIENT + "training: {optimizer: adam}").lesson
    resumed = run_of(after_updates(lesson, 3)).written(2).cell(LOSS)
    assert resumed == run_of(lesson).written(5).cell(LOSS)


def test_a_seed_gives_these_weights_for_good():
    lesson = "layers: [{units: 2}, {units: 1, init: he}]\nexamples: [{inputs: [1, 2]}]"
    assert written(lesson, "w1_1_1 w1_2_2 w2_1_1") == ["-0.415", "-0.18", "0.237"]


def test_a_rule_can_be_replaced():
    worked = run_of(document(SECOND_PATIENT).lesson).written()
    no_bias = worked.sheet | {built_in("z", 1): X @ built_in("w", 1).T}
    assert plain(Pass(no_bias, worked.given, worked.arithmetic).cell(built_in("z", 2))) == "-1.1"


def test_a_wide_trace_is_counted_and_reached_without_being_built():
    wide = document(wide_network() + "rounding: pencil")
    tracemalloc.start()
    page = wide.page(0)
    last = page[-1].line
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    forward = 100 * (2 * 784 + 1) + 10 * (2 * 100 + 2) + 9
    backward = 10 + 10 * 101 + 100 * (19 + 2) + 100 * 785
    assert len(page) == forward + 1 + 2 + backward + 2 * (78_500 + 1010)
    assert last.name == "b2_10@1" and peak < 10_000_000


def test_a_hundred_layers_do_not_exhaust_the_stack():
    lesson = document(TOY).lesson
    deep = replace(lesson, layers=lesson.layers[:1] * 99 + lesson.layers[1:])
    assert run_of(deep).value(Quantity.parse("dw1_1_1@2")).written == 0
