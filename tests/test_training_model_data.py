"""An author's own model on data: its targets, its scores and its pages."""

import json
from pathlib import Path

import course_files
import numpy as np
import pytest
from test_training_pages import COMPARING, EXAM, MISTAKES, TRAINING, opened, press, said

from tracer.cli import run
from tracer.course.check import check
from tracer.course.load import read
from tracer.lesson.lesson import splits_of
from tracer.nn.names import LOSS
from tracer.refusal import Refusal
from tracer.train.fit import Fit
from tracer.train.stand_in import with_one_row

RECIPE = "training: {optimizer: adam, learning_rate: 0.01, batch_size: 32, epochs: 3}\n"
CHARGES = (
    """data: {source: insurance.csv, label: charges}
model:
  A: {shape: [8, 4]}
  c: {shape: [4, 1]}
  output: tanh(X @ A) @ c
  loss: mean(abs(output - Y)) + sum(A^2) / 1000
"""
    + RECIPE
)
AUTOENCODER = (
    """data: {source: digits}
model:
  A: {shape: [64, 4]}
  output: X @ A @ transpose(A)
  loss: mean((output - X)^2)
"""
    + RECIPE
)


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("insurance", "penguins"):
        Path(f"{name}.csv").write_text(getattr(course_files, name)())


def document(text):
    return read(text, Path("lesson.yaml").resolve())


def trained(text):
    fit = Fit(document(text).lesson)
    fit.train(3)
    return fit


@pytest.mark.parametrize(
    ("data", "units", "last"),
    [
        ("{source: breast_cancer}", 1, "sigmoid"),
        ("{source: breast_cancer}", 2, "softmax"),
        ("{source: digits}", 10, "softmax"),
        ("{source: penguins.csv, label: species}", 3, "softmax"),
        ("{source: penguins.csv, label: species}", 3, "sigmoid"),
        ("{source: insurance.csv, label: charges}", 1, "linear"),
    ],
)
def test_a_dense_network_spelt_out_trains_to_the_same_weights(data, units, last):
    start = f"data: {data}\n{RECIPE}"
    dense = trained(
        f"{start}layers: [{{units: 5, activation: relu}}, {{units: {units}, activation: {last}}}]"
    )
    given = "".join(
        f"  {name}: {{value: {np.array(rows, float).tolist()}, learn: true}}\n"
        for name, rows in zip("UaVb", dense.lesson.parameters.values(), strict=True)
    )
    formula = f"{last}(relu(X @ transpose(U) + a) @ transpose(V) + b)"
    own = trained(f"{start}model:\n{given}  output: {formula}")
    for ours, theirs in zip(own.state.values(), dense.state.values(), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-9)
    ours, theirs = own.scores("test")["test"], dense.scores("test")["test"]
    assert (ours.loss, ours.measure) == pytest.approx((theirs.loss, theirs.measure))


def test_its_own_loss_is_scored_and_its_worst_row_traced_back_to_the_files_units():
    fit = trained(CHARGES)
    (a, c, *_), split = fit.state.values(), fit.splits.validation
    misses = np.tanh(split.inputs @ a) @ c - split.targets
    score = fit.scores("validation")["validation"]
    assert score.loss == pytest.approx(np.abs(misses).mean() + np.sum(a**2) / 1000)
    assert score.measure == pytest.approx(fit.splits.target_scale[1] * np.mean(misses**2) ** 0.5)
    page = opened(CHARGES, "{row: worst, steps: all}", Path.cwd())
    assert page.title == f"Row {split.rows[np.abs(misses).argmax()]}"
    by_pencil = float(page.run.written().cell(LOSS))
    assert by_pencil == pytest.approx(np.abs(misses).max() + np.sum(a**2) / 1000, abs=0.02)
    assert "Back to charges" in {beat.heading for beat in page}
    assert all(page.figures(index) for index in range(len(page)))


def test_the_train_page_has_its_recipe_and_only_the_knobs_that_apply():
    page = opened(CHARGES, folder=Path.cwd())
    assert "Learning A and c, 36 numbers, Adam" in said(page, TRAINING)
    with pytest.raises(Refusal, match="units is for `layers`; with a model, set step, epochs"):
        press(page, TRAINING, "k", "units 8")
    press(page, TRAINING, "k", "optimizer sgd, step size 0.5")
    assert "plain descent" in said(page, TRAINING)
    assert said(page, MISTAKES).count("row ") == 4
    press(page, EXAM, "o")
    assert "An error of" in said(page, EXAM)


def test_a_model_that_ignores_the_answers_has_a_loss_and_no_accuracy(capsys):
    Path("lesson.yaml").write_text(AUTOENCODER)
    assert run(["train", "lesson.yaml", "--json"]) == 0
    printed, fit = json.loads(capsys.readouterr().out), trained(AUTOENCODER)
    (a, *_), rows = fit.state.values(), fit.splits.test.inputs
    assert printed["loss"]["test"] == pytest.approx(np.mean((rows @ a @ a.T - rows) ** 2))
    assert "accuracy" not in printed and printed["baseline"]["test"] is None
    page = opened(AUTOENCODER)
    assert "%" not in said(page, TRAINING) + said(page, COMPARING) + said(page, MISTAKES)
    press(page, EXAM, "o")
    assert f"{printed['loss']['test']:.3f}" in said(page, EXAM)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[8, 4]", "[7, 4]", r":5: rows of 8 .* 7×4; here X is 32×8, and Y \(charges\) is 32×1$"),
        ("[4, 1]", "[4]", ":6: a list of 32 and the targets, which are 32×1, would stretch"),
        ("X @ A", "reshape(X, 32, 8) @ A", r":5: 2×8 has 16 cells.*here X is 2×8"),
        ("tanh(X @ A) @ c", "softmax(X @ A)", "labels .* classes number from 2 to 1,000"),
    ],
)
def test_what_does_not_fit_is_said_once_at_its_own_line(old, new, message):
    pages = "pages: [{train: {}}, {row: worst}, {trace: forward}]"
    with pytest.raises(Refusal, match=message) as refused:
        document(CHARGES.replace(old, new) + pages).pages()
    assert len(refused.value.faults) == 1


def test_its_gradients_are_proved_on_a_row_of_the_data_or_one_of_its_shape():
    assert "0 figures hold, 36 gradients proved" in check(document(CHARGES)).summary()
    lesson = document(CHARGES).lesson
    (row,) = with_one_row(lesson).examples
    assert np.array(row.inputs, float) == pytest.approx(splits_of(lesson).train.inputs[0], abs=0.01)
    absent = "data: {source: mnist}\nmodel: {W: {shape: [784, 10]}, output: softmax(X @ W)}"
    (row,) = with_one_row(document(absent).lesson).examples
    assert (len(row.inputs), len(row.target)) == (784, 10)


def test_a_batch_too_large_for_paper_still_trains():
    wide = """data: {source: digits}
model: {A: {shape: [64, 300]}, B: {shape: [300, 10]}, output: softmax(relu(X @ A) @ B)}
"""
    assert trained(wide).scores("train")["train"].loss < np.log(10)
    with pytest.raises(Refusal, match="a batch of 1,077 rows is over the paper's limit"):
        opened(wide, "trace: forward")
