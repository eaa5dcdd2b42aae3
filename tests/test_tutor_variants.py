"""Variants: fixed by their ID, good to learn from, and true to the lesson."""

from decimal import Decimal
from pathlib import Path

import pytest

from tests.tutor_student import MISTAKES, Student, toy_keys, typed
from tracer.classroom.variants import fresh_id, variant_of, varies
from tracer.course.load import read
from tracer.pages.scope import Scope
from tracer.steps.run import run_of

TOY = """
layers:
  - {activation: relu, weights: [[2.0, 1.0], [-1.0, 0.5]], biases: [0.1, -0.2]}
  - {activation: sigmoid, weights: [[3.0, -2.0]], biases: [0.5]}
examples: [{inputs: [0.5, -1.2], target: 1}]
"""
REGRESSION = """
layers: [{units: 2, activation: tanh}, {weights: [[1, 2], [3, 4]], biases: [0, 0]}]
examples: [{inputs: [45, 0.5], target: [2, 1]}, {inputs: [60, 1.5], target: [3, 1]}]
training: {learning_rate: 0.001}
"""
SOFTMAX = """
layers: [{units: 3, activation: relu}, {units: 3, activation: softmax}]
examples: [{inputs: [1, -2], target: [0, 1, 0]}]
"""


def variant(text, name="Ada"):
    return variant_of(read(text, Path("lesson.yaml")), name)


def numbers(lesson):
    examples = [row for x in lesson.examples for row in (x.inputs, x.target or ())]
    rows = [*examples, *(row for table in lesson.parameters.values() for row in table)]
    return " | ".join(" ".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("text", "name", "golden"),
    [
        (TOY, "1", "1.5 0.9 | 1 | 1.3 -0.7 | -1.0 -1.0 | 0.4 0.9 | -1.5 0.6 | 0.7"),
        (TOY, "Zoë 李", "0.7 0.9 | 1 | 0.3 0.5 | -0.9 -1.2 | 0.1 -0.7 | -1.3 -0.9 | -0.4"),
        (
            REGRESSION,
            "Ada",
            "60 0.5 | 2 2 | 61 1.6 | 2 1 | -0.01 1.2 | -0.01 0.1 | -0.4 -0.2 | 4 4 | 2 -2 | -2 1",
        ),
        (
            SOFTMAX,
            "Ada",
            "-2 -3 | 0 1 0 | -0.7 0.5 | 1.1 -0.9 | -0.2 1.5 | -0.2 0.2 0.5 "
            "| 1.3 -0.3 0.2 | 1.2 -0.9 0.3 | -0.8 0.6 1.1 | -0.6 -0.7 0.9",
        ),
    ],
)
def test_an_id_gives_these_numbers_in_every_release(text, name, golden):
    """Worksheets are out there. If this fails, mend the code and never the numbers."""
    assert numbers(variant(text, name).lesson) == golden


def test_an_id_is_the_same_however_it_is_typed():
    assert variant(TOY, " ZOE\u0308  Li").lesson == variant(TOY, "zoë li").lesson
    assert len({variant(TOY, name).lesson for name in ("", "\udc80", "a", fresh_id())}) == 4


def test_variants_teach():
    drawn = [variant(TOY, str(student)).lesson for student in range(40)]
    assert len(set(drawn)) == 40
    for lesson in drawn:
        keys = toy_keys(lesson)
        truth = Student(keys).answers
        assert truth["z1_1"] * truth["z1_2"] < 0 and 0.05 < truth["a2_1"] < 0.95
        assert all(len(number.lstrip("-")) <= 3 for number in numbers(lesson).split())
        for mistake in MISTAKES:
            student = Student(keys, mistake)
            changes = (
                typed(student.answers[n], 3) != typed(truth[n], 3) for n, _ in student.places
            )
            assert any(changes) or not student.places, mistake


def test_pages_that_shared_numbers_still_do():
    second = "examples: [{inputs: [-0.5, 1.2], target: 1}]"
    pages = f"pages: [{{trace: all}}, {{trace: all, {second}}}, {{text: Hi, digits: 4, {second}}}]"
    document = variant(TOY + pages)
    first, other, again = (leaf.lesson for leaf in document.leaves)
    assert first == document.lesson == variant(TOY).lesson
    assert first.layers == other.layers == again.layers
    assert first.examples != other.examples == again.examples


@pytest.mark.parametrize(
    "pin", ["x2", "X", "W1", "w2_1_2", "b1_1", "z1_2", "A1", "loss", "w1_1_1@1"]
)
def test_what_is_pinned_stays(pin):
    document = read(f"{TOY}pin: [{pin}]", Path("lesson.yaml"))
    for name in "abc":
        assert Scope(variant_of(document, name).lesson).matrix(pin) == Scope(
            document.lesson
        ).matrix(pin)
    assert varies(document) == (pin not in ("loss", "w1_1_1@1"))


def test_the_authors_figures_are_dropped_with_the_authors_numbers():
    document = variant(TOY + "expect: {loss: 0.475}\npages: [{trace: all, expect: {z2_1: 0.5}}]")
    assert not document.keys.expect and not document.leaves[0].spec.expect
    assert document.variant == "Ada"


def test_numbers_that_algebra_makes_claims_about_stay():
    claim = "pages: [{trace: all}, {algebra: {identity: a1_1 = 0, free: [b2_1]}}]"
    assert not varies(read(TOY + claim, Path("lesson.yaml")))
    assert varies(read(TOY + "pages: [{algebra: {chain: w1_1_1}}]", Path("lesson.yaml")))


def test_other_kinds_of_lesson():
    assert not varies(read("pages: [{work: {r: 1 + 1}}]", Path("lesson.yaml")))
    forward = variant(TOY.replace(", target: 1", "")).lesson
    assert forward.examples[0].target is None and forward.layers[0].weights[0] != (2, 1)
    data = "layers: [{units: 1, activation: sigmoid}]\ndata: {source: breast_cancer}"
    assert variant(data).lesson.seed == 674965226
    wide = "layers: [{units: 300, activation: relu}]\nexamples: [{inputs: [1, 2]}]"
    assert run_of(variant(wide, "a").lesson).state(0) != run_of(variant(wide, "b").lesson).state(0)
    ages = [variant(REGRESSION, name).lesson.examples[0].inputs[0] for name in "abcde"]
    assert all(Decimal(20) < age < Decimal(100) for age in ages)


def test_a_lone_weight_varies_even_where_one_draw_repeats_it():
    lone = "layers: [{weights: [[2]]}]\nexamples: [{inputs: 1, target: 9}]\npin: [X, Y]"
    assert all(varies(variant(lone, name)) for name in "abc")
