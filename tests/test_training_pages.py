"""The train and row pages, driven as the app drives them."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits

from tracer.content.blocks import Paragraph, Rows, text_of
from tracer.core.tree import Cell
from tracer.course.catalogue import find
from tracer.course.check import check
from tracer.course.load import load, read
from tracer.data.splits import NotDownloaded
from tracer.lesson.edits import with_entry
from tracer.nn.names import Quantity, X, Y, built_in
from tracer.pages.training import row_page, train_page
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.train.fit import Fit

CANCER = """
data: {source: breast_cancer}
layers: [{units: 4, activation: relu, dropout: 0.5}, {units: 1, activation: sigmoid}]
training: {optimizer: adam, learning_rate: 0.01, batch_size: 32, epochs: 4}
"""
READING, TRAINING, COMPARING, MISTAKES, EXAM = range(5)


@pytest.fixture(autouse=True)
def unpaced(monkeypatch):
    monkeypatch.setattr(train_page, "SLICE_SECONDS", 0)


def opened(text=CANCER, page="train:", folder=Path()):
    return read(f"{text}\npages:\n  - {page}", folder / "lesson.yaml").page(0)


def said(page, index):
    """The step's text, once any work that it starts is done."""
    while page.is_running(index):
        page.go_on()
    page.figures(index)
    blocks = page[index].blocks
    lines = [text_of(block.prose) for block in blocks if isinstance(block, Paragraph)]
    rows = [row for block in blocks if isinstance(block, Rows) for row in block.rows]
    return "\n".join(lines + [" ".join(span.text for span in row) for row in rows])


def press(page, index, key, typed=""):
    return next(action for action in page.actions(index) if action.key == key).run(typed)


def value(page, name):
    return run_of(page.lesson).value(Quantity.parse(name))


def test_pausing_and_stepping_change_nothing_but_the_pace():
    page = opened()
    assert "1 = malignant (212 rows)" in said(page, READING)
    page.go_on()
    press(page, TRAINING, "p")
    assert "paused 1/4" in said(page, TRAINING)
    press(page, TRAINING, "n")
    assert "paused 2/4" in said(page, TRAINING)
    press(page, TRAINING, "w")
    press(page, TRAINING, "r", "worst epoch 1")
    press(page, TRAINING, "p")
    assert "epoch 4/4" in said(page, TRAINING)
    fit = Fit(page.lesson)
    fit.train(4)
    (plot,) = page.figures(TRAINING)
    assert [len(series.points) for series in plot.series] == [5, 5]
    assert plot.series[1].points[-1] == (4, fit.scores("validation")["validation"].loss)


def test_runs_are_compared_and_outlast_a_change_of_words():
    page = opened()
    said(page, TRAINING)
    press(page, TRAINING, "k", "clerks 9")
    assert "30-9-1, 289 numbers" in said(page, TRAINING)
    page = page.spec.build(replace(page.lesson, words="pencil"))
    assert "clerks 9" in said(page, COMPARING) and "one room 99.1% 97.4%" in said(page, COMPARING)
    for step in COMPARING, EXAM:
        curves = [series.name for series in page.figures(step)[0].series]
        assert curves == ["run 1 practice", "run 2 practice", "run 2 study"]
    press(page, COMPARING, "k", "run 1")
    assert "30-4-1" in said(page, TRAINING)


def test_the_exam_is_sealed_until_it_is_opened():
    page = opened()
    exam_row = str(Fit(page.lesson).splits.test.rows[0])
    assert said(page, EXAM).startswith("Sealed") and "98.2%" not in said(page, COMPARING)
    with pytest.raises(Refusal, match="sealed"):
        press(page, EXAM, "r", exam_row)
    press(page, EXAM, "o")
    (grid,) = page.figures(EXAM)
    counts = np.array([[int(grid.cell(r, c).text) for c in (0, 1)] for r in (0, 1)])
    assert list(counts.sum(axis=1)) == [71, 43]
    assert f"{counts.trace()} of 114" in said(page, EXAM) and "98.2%" in said(page, EXAM)
    assert press(page, EXAM, "r", exam_row).title == f"Row {exam_row}"


def test_finishing_leaves_the_readers_exam_sealed():
    reader, export = (opened(page="train: {compare: step 0.1}") for _ in range(2))
    export.finish()
    assert "step 0.1" in said(export, COMPARING) and "right" in said(export, EXAM)
    assert export.scope.values("test_baseline")[0].written == Decimal("0.982")
    assert said(reader, EXAM).startswith("Sealed")


def test_a_run_that_diverges_stops_and_another_can_start():
    line = "layers: [{units: 1}]\nexamples: [{inputs: 1, target: 2}, {inputs: 3, target: 6}]"
    page = opened(line + "\ntraining: {learning_rate: 9, epochs: 50}")
    assert "lower the learning rate" in said(page, TRAINING)
    press(page, TRAINING, "k", "step 0.05")
    assert "epoch 50/50" in said(page, TRAINING) and "diverged" in said(page, COMPARING)
    assert value(press(page, MISTAKES, "r", "2"), "x1").written == 3


def test_a_row_goes_from_its_raw_measurements_to_trainings_own_answer():
    page = opened(page="row: worst")
    fit = Fit(read(CANCER, Path("lesson.yaml")).lesson)
    fit.train(4)
    losses = fit.answers(fit.splits.validation).losses
    assert float(value(page, "loss").exact) == pytest.approx(losses.max(), rel=0.01)

    source, (grid,) = load_breast_cancer(), page.figures(0)
    assert grid.row_name(1) == "mean texture"
    assert float(grid.cell(1, 0).text) == source.data[page.one_row.row - 1, 1]
    product = page[page.find("x30") + 1].line.step
    scaled = page.origin(page.find("x30") + 1, product.operands[0])
    assert page[scaled].line.name == "x1" and page[scaled].line.step.result == product.values[0]
    assert page[scaled - 1].line.step.values[0] == Decimal(grid.cell(0, 0).text)
    for index in range(0, len(page), 7):
        assert page[index].why and page.figures(index, hidden=True)
        page.zeros(index, forward_too=True)


def test_one_adam_update_uses_the_real_memory():
    page = opened(CANCER.replace("0.5", "0"), "{row: 5, epoch: 2, steps: all}")
    fit = Fit(read(CANCER.replace("0.5", "0"), Path("lesson.yaml")).lesson)
    fit.train(2)
    before, (example,) = fit.state[built_in("w", 1)].copy(), page.lesson.examples
    fit.trainer.step({X: np.array([example.inputs], float), Y: np.array([example.target], float)})
    moved = value(page, "w1_2_3@1").exact - value(page, "w1_2_3").exact
    assert float(moved) == pytest.approx((fit.state[built_in("w", 1)] - before)[1, 2], rel=0.02)
    assert page.find("w1_2_3@1")


def test_a_mask_is_traced_only_on_request():
    masked, plain = opened(page="{row: 5, dropout: true}"), opened(page="row: 5")
    assert masked.find("h1_1") and len(masked) > len(plain)


def test_an_edited_input_is_no_longer_said_to_be_measured():
    page = opened(page="row: 5")
    edited = page.spec.build(with_entry(page.lesson, Cell(X), Decimal(7)))
    assert edited[1].line.step.values[0] == 7


def test_a_digit_is_drawn_with_its_live_pixel_lit():
    text = "data: {source: digits, scale: max}\nlayers: [{units: 10, activation: softmax}]"
    page = opened(text, "{row: 3, epoch: 0}")
    assert page.figures(page.find("x12"))[0].lit == 11
    (picture, weights), network = (x := page.figures(page.find("dw1_2_12")))[0].images, x[1]
    assert picture.lit == weights.lit == 11 and network.columns[0].title == "pixels"
    np.testing.assert_allclose(picture.rows, load_digits().images[2] / 16)
    unit = np.array(page.scope.matrix("W1")[1], float)
    np.testing.assert_allclose(np.ravel(weights.rows), unit / abs(unit).max())
    bars = page.figures(page.find("a1_10") + 1)[0].bars
    assert [bar.name for bar in bars] == list("0123456789") and bars[2].note == "truth"


def test_digits_and_what_is_learnt_from_them_are_shown_as_pictures():
    text = (
        "data: {source: digits, scale: max}\nlayers: [{units: 10, activation: softmax}]\n"
        "training: {epochs: 1, batch_size: 200}"
    )
    digits, (gallery,) = load_digits(), opened(text, "{text: Look., show: gallery}").figures(0)
    assert [image.title for image in gallery.images] == list("0123456789" * 2)
    for image in gallery.images:
        alike = [
            np.allclose(x / x.max(), image.rows)
            for x in digits.images[digits.target == int(image.title)]
        ]
        assert any(alike)
    page = opened(text, "train: {show: W1}")
    said(page, TRAINING)
    fit = Fit(page.lesson)
    fit.train(1)
    unit, (learnt,) = fit.learnt[built_in("w", 1)][3], page.figures(TRAINING + 1)
    np.testing.assert_allclose(np.ravel(learnt.images[3].rows), unit / abs(unit).max())
    worst = page.figures(MISTAKES + 1)[0].images
    assert len(worst) == 4
    for image in worst:
        true = digits.images[int(image.title.split()[1]) - 1]
        np.testing.assert_allclose(image.rows, true / true.max())
    with pytest.raises(Refusal, match="try W1"):
        opened(text, "train: {show: W2}")


@pytest.mark.parametrize("typed", ["570", "0", "best", "1 epoch 5", "1 2"])
def test_bad_rows_are_refused(typed):
    page = opened()
    said(page, TRAINING)
    with pytest.raises(Refusal):
        press(page, TRAINING, "r", typed)


@pytest.fixture
def jobs(monkeypatch):
    """The names of the jobs asked for, none of which finds its data."""
    names = []

    def offline(job, *arguments, worker=None):
        names.append(job.__name__)
        raise NotDownloaded("use --data train.csv")

    for module in train_page, row_page:
        monkeypatch.setattr(module, "ask", offline)
    return names


@pytest.mark.parametrize(("page", "figure"), [("train: {}", "test_rows: 9"), ("row: 1", "loss: 9")])
def test_check_does_not_pass_over_missing_data_in_silence(jobs, page, figure):
    text = "data: {source: mnist}\nlayers: [{units: 10, activation: softmax}]\npages:\n- " + page
    (remark,) = check(read(text, Path("lesson.yaml"))).remarks
    assert "not run: use --data" in remark.message
    with pytest.raises(Refusal, match=r"lesson.yaml:5: these figures cannot be checked: use"):
        check(read(f"{text}\n  expect: {{{figure}}}", Path("lesson.yaml")))


def test_missing_data_says_how_to_go_on_and_asks_before_downloading(jobs):
    _, training, row = load(find("mnist@1")).pages()
    assert "--data" in said(training, training.body.start) and "--data" in said(row, 0)
    assert press(training, 0, "y", "") == "Nothing was downloaded."
    assert "download_mnist" not in jobs
    with pytest.raises(NotDownloaded):
        press(training, 0, "y", "Yes")
    assert jobs[-1] == "download_mnist"
