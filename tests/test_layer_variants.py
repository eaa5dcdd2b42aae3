"""Variants of models with layers, and of the perceptron and the hinge."""

from random import Random

import numpy as np
import pytest

from tests.layer_student import Attending, Gated, Norms, Pictures
from tests.networks import document
from tests.test_model_variants import digest
from tracer.classroom.check_code import check_code
from tracer.classroom.variants import variant_of
from tracer.pages.scope import Scope

TIED = """
model:
  x: [[2, 2, 0], [2, 2, 0], [2, 2, 3]]
  K: {value: [[1, 1], [1, 1]], learn: true}
  z: conv(x, K)
  loss: (max_pool(z, 2) - 3)^2 / 2
"""
OPTIONS = """
model:
  size: 2
  small: 0.001
  factor: 0.5
  E: {shape: [3, 4]}
  n: layer_norm(reshape(E[X], -1, 4), eps=small)
  loss: sum(avg_pool(attention(n, n, n, heads=size, scale=factor), size)^2)
examples: [{inputs: [3, 2]}]
"""


def variants(keys, count=8):
    own = document(keys)
    return [variant_of(own, f"student {n}").lesson for n in range(count)]


def table(lesson, name):
    return np.array(Scope(lesson).matrix(name, exact=True), float)


def test_no_pool_is_tied_and_no_kernel_hides_a_flip():
    for lesson in variants(TIED, 30):
        z, kernel = table(lesson, "z").ravel(), table(lesson, "K").ravel()
        assert (z == z.max()).sum() == 1
        assert list(kernel) != list(kernel[::-1])


def test_tokens_and_options_stay_while_the_weights_change():
    drawn = variants(OPTIONS, 4)
    assert len({table(x, "E").tobytes() for x in drawn}) == 4
    for lesson in drawn:
        kept = [table(lesson, x).ravel().tolist() for x in ("X", "size", "small", "factor")]
        assert kept == [[3, 2], [2], [0.001], [0.5]]


@pytest.mark.parametrize(
    ("kind", "weights", "scores", "most"),
    [(Gated, "W", "H_z", 3), (Attending, "Q", "out_scaled", 3), (Norms, "x", "x", 7)],
)
def test_nothing_saturates_and_everything_learns(kind, weights, scores, most):
    drawn = variants(kind(Random(5)).keys(), 4)
    assert len({table(x, weights).tobytes() for x in drawn}) == 4
    for lesson in drawn:
        assert abs(table(lesson, scores)).max() <= most
        assert abs(table(lesson, "d" + weights)).max() > 0.002


@pytest.mark.parametrize("last", ["{units: 1}]\nloss: hinge", "{units: 1, activation: step}]"])
def test_a_classifiers_targets_stay_and_it_has_something_to_learn(last):
    for lesson in variants(f"examples: [{{inputs: [2, -1.5], target: 1}}]\nlayers: [{last}"):
        assert lesson.examples[0].target == (1,)
        assert table(lesson, "dW1").all()


def test_their_numbers_and_codes_are_frozen():
    papers = [variant_of(document(x), "ada") for x in (TIED, Pictures(Random(1)).keys(), OPTIONS)]
    assert [f"{digest(x)} {check_code(x)}" for x in papers] == [
        "6c24c481 FRBRG",
        "899592e2 VPTGR",
        "c738398e RNMJT",
    ]
