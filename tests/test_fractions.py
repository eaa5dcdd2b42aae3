"""Fractions, and weights typed with a row for each input."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from networks import document, value, written
from test_pencil import redo

from tracer.core.numbers import plain, read_number
from tracer.course.check import check
from tracer.export.jsonl import render
from tracer.refusal import Refusal

THIRDS = "layers: [{weights: [[1/3, 1/3, 1/3]], biases: [0]}]\nexamples: [{inputs: [3, 6, 9]}]\n"
EVERYWHERE = """\
layers:
  - {activation: tanh, weights: [[1/3, -2/7], [1/4, 5/9]], biases: [1/6, 0], dropout: 1/3}
  - {activation: softmax, weights: [[1, 2/3], [-1/3, 1], [1/7, 0]]}
examples: [{inputs: [22/7, 1], target: [1/3, 1/3, 1/3]}]
training: {learning_rate: 1/30, momentum: 2/3}
pages:
  - {trace: all, updates: 2}
  - work: {shares: [1/3, 2/3], doubled: 2 * shares, kept: relu(shares), third: 1/3}
"""
BY_INPUT = """\
weights_by: input
layers:
  - {activation: relu, weights: [[0.5, -1, 2], [1, 0.5, -0.5]], biases: [0, 1, 0]}
  - {weights: [[1], [2], [-1]], biases: [1]}
examples: [{inputs: [1, 2]}]
"""


def test_thirds_make_an_average():
    assert value(THIRDS, "a1_1") == (6, 6)
    assert written(THIRDS, "w1_1_1") == ["0.333333333333"]


def test_the_exact_value_is_that_of_the_true_fraction():
    exact = value(THIRDS.replace("9]", "1/7]"), "a1_1").exact
    assert abs(Fraction(exact) - Fraction(64, 21)) < Fraction(1, 10**48)
    assert check(document(THIRDS + "pages: [{algebra: {identity: a1_1 = 6}}]")).passed


def test_every_line_with_fractions_can_be_redone():
    shown = document(EVERYWHERE)
    steps = [step for step in map(json.loads, render(shown)) if "op" in step]
    for step in steps:
        redo(step, 3)
        assert all(len(Decimal(x).as_tuple().digits) <= 12 for x in step["operands"])
    assert steps[-1]["text"].endswith("1 ÷ 3 ≈ 0.333")
    assert check(shown).passed


def test_a_fraction_as_a_figure_must_be_met():
    assert check(document(THIRDS + "expect: {w1_1_1: 2/6, a1_1: 12/2}")).passed
    assert not check(document(THIRDS + "expect: {w1_1_1: 3/10}")).passed


def test_a_fraction_survives_the_trip_to_a_worker():
    again = pickle.loads(pickle.dumps(read_number("−2 / 6")))
    assert (again.typed, plain(again)) == ("-2/6", "-0.333333333333")


@pytest.mark.parametrize(
    ("typed", "said"),
    [("1/0", "by 0"), ("1/2/3", "not a number"), ("/3", "not a number"), ("1e99/1e-9", "range")],
)
def test_a_faulty_fraction_is_refused(typed, said):
    with pytest.raises(ValueError, match=said):
        read_number(typed)


def test_names_keep_their_meaning_under_weights_by_input():
    assert written(BY_INPUT, "a2_1 w1_3_1 w1_1_2") == ["4.5", "2", "1"]


def test_a_page_takes_the_lessons_weights_by_unless_it_has_its_own():
    square = "layers: [{weights: [[1, 2], [3, 4]]}]"
    pages = f"""pages:
  - {{trace: all, {square}}}
  - {{trace: all, {square}, weights_by: unit}}
  - {{trace: all, layers: [{{weights: [[1], [2]]}}]}}
"""
    first, second, third = (
        x.lesson for x in document(BY_INPUT + "output_names: [rent]\n" + pages).leaves
    )
    assert first.layers[0].weights == ((1, 3), (2, 4))
    assert second.layers[0].weights == ((1, 2), (3, 4))
    assert third.output_names == ("rent",)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("weights_by: input", "", "2 rows of 3, for 2 inputs.*`weights_by: input`"),
        ("[[1], [2], [-1]]", "[[1, 2, -1]]", "1 row of 3, for 3 inputs.*`weights_by: unit`"),
        ("[[1], [2], [-1]]", "[[1], [2]]", "2 rows for 3 inputs"),
        ("[[1], [2], [-1]]", "[[1], [2, 3], [4]]", "layer 2's weights differ in length"),
    ],
)
def test_weights_that_do_not_fit_are_described_as_they_were_typed(old, new, said):
    with pytest.raises(Refusal, match=said):
        document(BY_INPUT.replace(old, new))
