"""An author's own model, trained in floats."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
import yaml

from tracer.core.arrays import Program
from tracer.core.numbers import plain
from tracer.core.tree import Axis, Tensor, op, total
from tracer.course.load import read
from tracer.course.resume import resume_keys
from tracer.nn.names import RATE, X, Y
from tracer.nn.optimisers import OPTIMISERS, Optimiser
from tracer.refusal import Refusal
from tracer.steps.run import Run, after_updates
from tracer.train.fast_forward import fast_forward
from tracer.train.fit import Fit

EXAMPLES = """
examples:
  - {inputs: [1, 2], target: 1}
  - {inputs: [2, -1], target: 0}
  - {inputs: [-1, 0.5], target: 1}
"""
MODELS = {
    "no examples": "model: {x: 1.23456, w: {value: 0.8, learn: true}, loss: tanh(w * tanh(w * x))}",
    "stretched gradients": """
model:
  A: {shape: [2, 3]}
  b: {shape: [3]}
  s: {value: 0.5, learn: true}
  unused: {shape: [2]}
  loss: sum(A) + mean((A * s + b)^2) + s
""",
    "views and gathers": """
model:
  T: {shape: [2, 3, 2]}
  E: {shape: [3, 2]}
  tokens: [1, 3, 1]
  picked: E[tokens] * T[2] + T
  loss: sum(largest(picked, axis=1)^2) + mean(join(transpose(E), reshape(T, 2, -1))^2)
""",
    "a skip": """
model:
  W: {shape: [2, 2]}
  v: {value: [[0.5], [-0.3]], learn: true}
  output: sigmoid((X + tanh(X @ W)) @ v)
"""
    + EXAMPLES,
    "mixed rows and its own loss": """
model:
  v: {shape: [4, 1]}
  turned: transpose(X)
  centred: transpose(turned) - mean(X, axis=0)
  output: join(centred, X * X[1]) @ v
  loss: mean((output - Y)^2) + sum(v^2) / 10
"""
    + EXAMPLES,
}


def lesson_of(text):
    return read(text, Path("model.yaml")).lesson


def nesterov(w, g, training):
    """Reads the old velocity after the new one is made, and keeps memory under a long name."""
    v = w.memory("speed_")
    return {v.next: v / 2 - RATE * w.gradient, w.next: w - v / 2 + 3 * v.next / 2}


def normalised(w, g, training):
    size = op("sqrt", 1 + total(total(w.gradient**2), Axis.DOWN))
    return {w.next: w - RATE * w.gradient / size}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("optimizer", ["sgd", "adam", nesterov, normalised])
def test_floats_agree_with_exact_decimals(name, optimizer, monkeypatch):
    if callable(optimizer):
        monkeypatch.setitem(OPTIMISERS, optimizer.__name__, Optimiser("", optimizer))
        optimizer = optimizer.__name__
    lesson = lesson_of(MODELS[name] + "\ntraining: {batch_size: 2}")
    lesson = replace(lesson, training=replace(lesson.training, optimizer=optimizer))
    exact, trained = Run(lesson).state(5, exact=True), fast_forward(lesson, 5)
    assert trained.state.keys() >= set(lesson.network.parameters)
    for table, rows in trained.state.items():
        assert rows == pytest.approx(np.array(exact[table], float), abs=1e-9), table


def test_a_hundred_updates_follow_the_closed_form_and_leave_constants_as_typed():
    model = "model: {c: 1.23456789, w: {value: 3, learn: true}, loss: (w - c)^2 / 2}"
    run = Run(lesson_of(model + "\ntraining: {learning_rate: 0.01}"))
    expected = 1.23456789 + (3 - 1.23456789) * 0.99**100
    assert float(run.value(run.quantity("w@100")).exact) == pytest.approx(expected, abs=1e-12)
    assert run.value(run.quantity("c@100")) == (Decimal("1.23456789"),) * 2


def test_a_large_batch_that_mixes_its_rows_is_not_split():
    lesson = lesson_of(
        "model: {w: {value: [[1], [2]], learn: true}, output: '(X - mean(X, axis=0)) @ w'}"
        + EXAMPLES
    )
    inputs = np.random.default_rng(1).normal(size=(1500, 2)).cumsum(axis=0)
    targets, centred, w = inputs[:, :1] / 3, inputs - inputs.mean(0), np.array([[1.0], [2.0]])
    fit = Fit(lesson)
    fit.trainer.step({X: inputs, Y: targets})
    expected = w - 0.1 * 2 * centred.T @ (centred @ w - targets) / 1500
    assert next(iter(fit.state.values())) == pytest.approx(expected)


def test_with_nothing_learnt_it_says_so():
    lesson = lesson_of("model: {x: 2, loss: x^2}")
    for train in (fast_forward, after_updates):
        with pytest.raises(Refusal, match=r"nothing in this model is learnt.*learn: true"):
            train(lesson, 100)


@pytest.mark.parametrize("name", MODELS)
def test_resuming_goes_on_as_if_training_had_not_stopped(name):
    text = MODELS[name] + "\ndigits: 12\ntraining: {optimizer: adam, batch_size: 2}\n"
    lesson = lesson_of(text)
    later = after_updates(lesson, 31)
    keys = resume_keys(later)
    typed = {x: np.vectorize(plain)(rows).tolist() for x, rows in keys["memory"].items()}
    assert lesson_of(text + yaml.dump({"resume": keys | {"memory": typed}})).resume == later.resume
    straight = fast_forward(lesson, 40).state
    for table, rows in fast_forward(later, 9).state.items():
        assert rows == pytest.approx(straight[table], abs=1e-8)


def test_a_result_that_only_renames_a_fed_table_follows_it():
    same, turned = Tensor("same"), Tensor("turned")
    program = Program({same: X, turned: same.T}, {X: np.zeros((2, 2))}, [turned])
    program.feed(X, np.array([[1.0, 2], [3, 4]]))
    program.run()
    assert (program[same][0, 1], program[turned][0, 1]) == (2, 3)
