"""Float training: against outside optimisers, against the paper, and from the command line."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from tracer import cli
from tracer.course.load import read
from tracer.nn.names import Quantity, X, Y, built_in
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.train import trainer as training
from tracer.train.fit import Diverged, Fit
from tracer.train.knobs import turned
from tracer.train.stand_in import with_one_row

CANCER = """
data: {source: breast_cancer}
layers: [{units: 5, activation: relu, dropout: 0.2}, {units: 1, activation: sigmoid}]
training: {optimizer: adam, learning_rate: 0.01, batch_size: 32, epochs: 3}
"""
LINE = "data: {source: line.csv, split: [0.8, 0, 0.2]}\nlayers: [{units: 1}]\n"


def lesson_of(text, folder=Path()):
    return read(text, folder / "lesson.yaml").lesson


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It holds line.csv, in which y = 3a − 2b + 5. MNIST is not downloaded."""
    monkeypatch.setattr("tracer.data.mnist.cache_file", lambda: tmp_path / "mnist.npz")
    rows = np.random.default_rng(0).integers(-9, 9, (50, 2))
    lines = [f"{a},{b},{3 * a - 2 * b + 5}" for a, b in rows]
    (tmp_path / "line.csv").write_text("\n".join(["a,b,y", *lines]))
    return tmp_path


def trained(capsys, *arguments):
    assert cli.run(["train", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("knobs", "solver", "momentum"),
    [("optimizer sgd", "sgd", 0), ("momentum 0.9", "sgd", 0.9), ("optimizer adam", "adam", 0)],
)
def test_optimisers_follow_scikit_learn(knobs, solver, momentum):
    lesson = turned(lesson_of(CANCER), f"{knobs}, dropout 0")
    fit = Fit(lesson)
    peer = MLPClassifier(
        [5],
        solver=solver,
        alpha=0,
        learning_rate_init=0.01,
        momentum=momentum,
        nesterovs_momentum=False,
        shuffle=False,
    )
    first = fit.batches.at(0)
    peer.partial_fit(first[X], first[Y][:, 0], classes=[0, 1])  # only to give it its shapes
    del peer._optimizer
    peer.coefs_ = [fit.state[built_in("w", n)].T.copy() for n in (1, 2)]
    peer.intercepts_ = [fit.state[built_in("b", n)][0].copy() for n in (1, 2)]
    for update, batch in enumerate(fit.batches.between(0, 33), 1):
        peer.epsilon = 1e-8 * (1 - 0.999**update) ** 0.5  # it adds this before correcting
        if update > 1:
            peer._optimizer.epsilon = peer.epsilon
        peer.partial_fit(batch[X], batch[Y][:, 0])
    fit.train(3)
    for n in 1, 2:
        np.testing.assert_allclose(fit.state[built_in("w", n)].T, peer.coefs_[n - 1], atol=1e-10)
        np.testing.assert_allclose(
            fit.state[built_in("b", n)][0], peer.intercepts_[n - 1], atol=1e-10
        )


@pytest.mark.parametrize("batch", ["1", "2", "all"])
@pytest.mark.parametrize(
    ("hidden", "last", "loss"),
    [
        ("relu", "softmax", "cross_entropy"),
        ("tanh", "sigmoid", "cross_entropy"),
        ("leaky_relu", "linear", "mean_absolute_error"),
        ("softmax", "softmax", "half_squared_error"),
    ],
)
def test_floats_follow_fifty_digit_decimals(hidden, last, loss, batch):
    lesson = lesson_of(f"""
layers: [{{units: 3, activation: {hidden}, dropout: 0.3}}, {{units: 2, activation: {last}}}]
examples:
  - {{inputs: 1, target: [0, 1]}}
  - {{inputs: -2, target: [1, 0]}}
  - {{inputs: 3, target: [1, 0]}}
loss: {loss}
training: {{momentum: 0.5, batch_size: {batch}}}
""")
    fit = Fit(lesson)
    fit.train(2)
    for table, rows in run_of(lesson).state(fit.updates, exact=True).items():
        np.testing.assert_allclose(fit.state[table], np.array(rows, float), atol=1e-12)


def test_a_batch_in_blocks_and_lanes_is_the_same_batch(monkeypatch):
    lesson = turned(lesson_of(CANCER), "batch all")
    whole, halves, losses = Fit(lesson), Fit(lesson), ([], [])
    whole.advance(4, losses[0])
    monkeypatch.setattr(training, "_BLOCK_ROWS", 34)  # which leaves a last block of one row
    monkeypatch.setattr(training, "_FEWEST_PRODUCTS_IN_LANE", 1)
    monkeypatch.setattr(training, "_MOST_LANES", 3)
    halves.advance(4, losses[1])
    np.testing.assert_allclose(*losses)
    for table, rows in whole.state.items():
        np.testing.assert_allclose(halves.state[table], rows, atol=1e-12)


def test_each_epoch_takes_every_row_once_in_a_new_order():
    fit = Fit(lesson_of(CANCER))
    epochs = [list(fit.batches.between(first, first + 11)) for first in (0, 11)]
    first, second = (np.concatenate([batch[X][:, 3] for batch in epoch]) for epoch in epochs)
    assert sorted(first) == sorted(second) == sorted(fit.splits.train.inputs[:, 3])
    assert list(first) != list(second)
    kept = np.concatenate([batch[built_in("keep", 1)] for batch in epochs[0]])
    assert kept.mean() == pytest.approx(0.8, abs=0.03)


def test_the_paper_agrees_with_training_on_data():
    lesson, losses = lesson_of(CANCER), []
    fit, run = Fit(lesson), run_of(lesson)
    fit.advance(25, losses)
    for update in 0, 1, 10, 24:
        value = run.value(Quantity("loss", update=update))
        assert float(value.exact) == pytest.approx(losses[update], abs=1e-3)
    assert run.examples(10) == 341 - 320
    exact = run.value(Quantity.parse("w1_2_3@25")).exact
    assert float(exact) == fit.state[built_in("w", 1)][1, 2]
    written, exact = run.value(Quantity.parse("x4#2"))
    assert written == exact and float(written) == pytest.approx(
        fit.batches.at(0)[X][1, 3], abs=5e-4
    )


@pytest.mark.parametrize(("name", "least"), [("wisconsin", 0.955), ("digits", 0.96)])
def test_bundled_lessons_pass_their_exams_repeatably(capsys, name, least):
    result, again = trained(capsys, name), trained(capsys, name)
    assert list(result) == ["rows", "accuracy", "loss", "seconds", "baseline", "guess"]
    assert list(result["rows"]) == list(result["loss"]) == ["train", "validation", "test"]
    assert result["accuracy"]["test"] >= least
    assert result["loss"] == again["loss"]


def test_a_regression_has_errors_and_may_have_no_validation_split(capsys, folder):
    (folder / "line.yaml").write_text(LINE + "training: {epochs: 200}")
    result = trained(capsys, folder / "line.yaml")
    assert result["rows"] == {"train": 40, "validation": 0, "test": 10}
    assert "accuracy" not in result and result["error"]["validation"] is None
    assert result["error"]["test"] < 1e-6


def test_the_paper_follows_a_change_to_the_file(folder):
    lesson = lesson_of(LINE, folder)
    lesson = replace(lesson, data=replace(lesson.data, scale_target=False))
    for answer in 7, 100:
        (folder / "line.csv").write_text("a,y\n" + "".join(f"{k},{answer}\n" for k in range(9)))
        assert run_of(lesson).value(Quantity.parse("y1")).written == answer
        assert run_of(lesson).value(Quantity.parse("b1_1@1")).written * 5 == answer


def test_examples_train_too(capsys, folder):
    (folder / "or.yaml").write_text("""
layers: [{units: 1, activation: sigmoid}]
examples: [{inputs: [0, 0], target: 0}, {inputs: [0, 1], target: 1}, {inputs: [1, 0], target: 1}]
training: {epochs: 300, learning_rate: 1}
""")
    assert trained(capsys, folder / "or.yaml")["accuracy"]["train"] == 1


def test_other_data_sets_the_width_of_a_layer_of_units(capsys, folder):
    (folder / "own.csv").write_text("a,label\n" + "".join(f"{k},{k > 19}\n" for k in range(40)))
    assert trained(capsys, "wisconsin", "--data", folder / "own.csv")["rows"]["train"] == 24


@pytest.mark.parametrize("epochs", [10, 1000])
def test_divergence_stops_and_says_why(folder, epochs):
    fit = Fit(lesson_of(LINE + "training: {learning_rate: 50}", folder))
    with pytest.raises(Diverged, match="lower the learning rate from 50"):
        fit.train(epochs)
        fit.scores("train")
    assert fit.epoch < 1000


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (LINE.replace("units: 1", "weights: [[1, 2, 3]]"), "2 features, but each unit has 3"),
        (LINE.replace("{units: 1}", "{units: 900000}, {units: 1}"), "limit of 2,000,000 weights"),
        (LINE + "input_names: [a]", "input_names has 1"),
        (LINE + "training: {epochs: 1000000, batch_size: 1}", "over the limit of 500,000"),
        ("layers: [{units: 1}]\nexamples: [{inputs: 1}]", "cannot be trained"),
        ("pages: [{text: hello}]", "no network"),
    ],
)
def test_what_cannot_be_trained_is_refused(capsys, folder, text, complaint):
    (folder / "bad.yaml").write_text(text)
    assert cli.run(["train", str(folder / "bad.yaml")]) == 2
    assert complaint in capsys.readouterr().err


def test_mnist_is_downloaded_only_on_request(capsys, folder, monkeypatch):
    asked = []
    monkeypatch.setattr("tracer.cli.train.download_mnist", lambda: asked.append(True))
    assert cli.run(["train", "mnist"]) == 2
    assert "--download" in capsys.readouterr().err and not asked
    cli.run(["train", "mnist", "--download"])
    assert asked


def test_a_network_has_gradients_without_its_data(folder):
    text = "data: {source: mnist}\nlayers: [{units: 10, activation: softmax}]"
    assert run_of(with_one_row(lesson_of(text))).value(Quantity.parse("db1_1")).written < 0


def test_dead_units_are_counted():
    lesson = lesson_of("""
layers: [{weights: [[1], [-1], [1]], biases: [0, 0, -2], activation: relu}, {units: 1}]
examples: [{inputs: 1, target: 0}, {inputs: 2, target: 0}]
""")
    assert Fit(lesson).scores("train")["train"].dead == 2


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [
        ("rooms 1", [1]),
        ("Layers=3", [5, 5, 1]),
        ("clerks 32, 16, step size 0.5", [32, 16, 1]),
        ("rooms 3, units 7", [7, 7, 1]),
        ("rooms 1, rooms 2", [16, 1]),
    ],
)
def test_knobs_reshape_the_network(typed, sizes):
    assert [layer.units for layer in turned(lesson_of(CANCER), typed).layers] == sizes


@pytest.mark.parametrize(
    "typed", ["", "step", "step -1", "step 0,1", "clerks 0", "clerks 2.5", "dropout 1", "stp 1"]
)
def test_bad_knobs_are_refused(typed):
    with pytest.raises(Refusal):
        turned(lesson_of(CANCER), typed)
