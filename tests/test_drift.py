"""The digits that Adam needs are kept, and drift that remains is reported."""

from decimal import Decimal

import pytest
from networks import TOY, document, value, written

from tracer.cli import run
from tracer.core.decimals import Pencil
from tracer.course.check import check
from tracer.steps.drift import drift
from tracer.steps.run import Value

SURE_AND_WRONG = """\
layers:
  - {activation: relu, weights: [[1.5, -1.5], [0.02, -1.3]], biases: [-0.3, -0.3]}
  - {activation: softmax, weights: [[1.29, 0.86], [-0.13, 0.24]], biases: [-0.24, -0.7]}
examples: [{inputs: [1.9, -1.4], target: [0, 1]}]
loss: half_squared_error
training: {optimizer: adam}
"""
# 0.1234 × 1.1 is written 0.136, so the paper's miss is 0.001 where the true one is 0.00074.
CANCELLING = """\
layers: [{weights: [[0.1234]]}]
examples: [{inputs: [1.1], target: 0.135}]
ask: [dw1_1_1]
"""


@pytest.mark.parametrize("loss", ["half_squared_error", "mean_absolute_error"])
@pytest.mark.parametrize("name", ["dz2_1", "dw1_1_1"])
def test_blame_survives_a_softmax_that_is_sure(loss, name):
    found = value(SURE_AND_WRONG.replace("half_squared_error", loss), name)
    assert abs(found.written / found.exact - 1) < 0.01


def test_adam_on_paper_follows_the_exact_run():
    assert float(value(SURE_AND_WRONG, "loss@20").written) == pytest.approx(1.05e-8, rel=0.1)


def test_a_tanh_near_one_keeps_a_slope_for_adam_to_follow():
    text = "layers: [{activation: tanh, weights: [[5]]}]\nexamples: [{inputs: [1], target: 0}]\n"
    # 2·tanh(5)·sech²(5) is 0.000363, and Adam's first step is the whole rate.
    assert written(text + "training: {optimizer: adam}", "dz1_1 w1_1_1@1") == ["0.000363", "4.9"]


@pytest.mark.parametrize(
    ("on_paper", "exact", "is_far"),
    [
        ("0.00580", "1e-8", True),
        ("-0.2", "0.2", True),
        ("0.475", "0.474", False),
        ("0", "1e-9", False),
    ],
)
def test_what_counts_as_drift(on_paper, exact, is_far):
    assert bool(drift("loss", Value(Decimal(on_paper), Decimal(exact)), 3)) == is_far


def test_values_says_so_beside_its_output(tmp_path, capsys):
    (path := tmp_path / "lesson.yaml").write_text(CANCELLING)
    assert run(["values", str(path), "a1_1", "dw1_1_1", "--json"]) == 0
    out, err = capsys.readouterr()
    assert "drifted" not in out and "a1_1" not in err
    assert "dw1_1_1 is written 0.0022 but is exactly 0.001628" in err


def test_check_remarks_on_it():
    def remarked(text):
        return [x.message for x in check(document(text)).remarks if "drifted" in x.message]

    assert len(remarked(CANCELLING)) == 1
    assert not remarked(CANCELLING + "digits: 6") and not remarked(TOY)
    assert "loss@" in remarked(SURE_AND_WRONG + "digits: 1\npages: [{trace: all, updates: 20}]")[0]


@pytest.mark.parametrize(("digits", "fade"), [(1, "0.99"), (2, "0.989"), (3, "0.9891")])
def test_adams_correction_is_never_rounded_away(digits, fade):
    power = Pencil(digits).apply("power", [Decimal("0.999"), Decimal(11)], near_one=True)
    assert power == Decimal(fade)
