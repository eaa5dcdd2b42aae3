"""The table rule: numpy works whole tables, and each cell's lines come to just what it carries."""

import json
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from graphs import Graph
from layer_graphs import LayerGraph
from networks import TOY, document, random_network, wide_network
from table_lines import check_cell, check_trace, redo

from tracer.classroom.check_code import check_code
from tracer.core.held import ArrayMatrix
from tracer.core.tree import Cell
from tracer.course.load import load
from tracer.course.save import save
from tracer.export.jsonl import render
from tracer.lesson.edits import with_entry
from tracer.lesson.lesson import Lesson
from tracer.lesson.seeded import draw_weights
from tracer.nn.names import LOSS, built_in
from tracer.nn.network import Dense
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.working import Working
from tracer.tutor.judge import judge

WIDE = wide_network(300, 80, 5)
DIGITS = """
data: {source: digits, scale: max}
layers: [{units: 12, activation: relu}, {units: 10, activation: softmax}]
training: {optimizer: adam, learning_rate: 0.01, batch_size: 64, epochs: 3}
pages: [{row: worst, steps: all, ask: [z2_3, a2_3, loss, dz2_3, da1_2]}]
"""


def tabled(model, **keys):
    return run_of(document({"model": model, "rounding": "table", **keys}).lesson)


def number(run, name):
    return run.value(run.quantity(name))


@pytest.mark.parametrize("seed", range(12))
def test_a_random_networks_lines_come_to_its_tables_through_two_updates(seed):
    keys = {"rounding": "table", "digits": (3, 2, 5)[seed % 3]}
    network = random_network(seed, (1.5, 1.5, 8, 40)[seed % 4], dropout=True)
    run = run_of(document(network | keys).lesson)
    assert check_trace(run) > 10 and check_trace(run, 1) > 10


@pytest.mark.parametrize(("kind", "seed"), [(x, k) for x in (Graph, LayerGraph) for k in range(6)])
def test_a_random_models_lines_come_to_its_tables_and_its_floats_are_unrounded(kind, seed):
    graph = kind(seed)
    run = run_of(graph.document(rounding="table").lesson)
    assert check_trace(run) > 10
    for name in (*graph.formulas, *(f"d{x}" for x in graph.given)):
        table, _ = run.tensor(name)
        true = np.array(run.precise().whole(table), float)
        assert run.exact().array(table) == pytest.approx(true, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    ("line", "places"),
    [(("multiply", ["0.25", "0.0002"], "0"), 4), (("add", ["0.1", "0.00001"], "0.1"), None)],
)
def test_the_calculator_catches_a_wrong_line(line, places):
    with pytest.raises(AssertionError):
        redo(*line, places)


def test_ties_go_away_from_zero_after_a_product_a_quotient_and_a_root():
    model = {"a": [2.0001, -2.0001], "b": [6.00015, -6.00015], "c": 4.0002000025}
    run = tabled(model | {"p": "a * 1.5", "q": "b / 3", "r": "sqrt(c * 1)", "s": "sqrt(c)"})
    written = [str(number(run, x).written) for x in ("p_1", "p_2", "q_1", "q_2", "s")]
    assert written == ["3.0002", "-3.0002", "2.0001", "-2.0001", "2.0001"]


@pytest.mark.parametrize("inner", [3, 200_000])
def test_a_sum_past_two_to_the_53_is_still_exact(inner):
    """The large products cancel. In floats they would wipe out the small one that decides."""
    x, w = np.zeros((1, inner)), np.zeros((inner, 1))
    x[0, :3], w[:3, 0] = (98765432.1234, 2.0001, -98765432.1234), (7654321.9871, 1.5, 7654321.9871)
    lesson = document({"model": {"x": [[0]], "w": [[0]], "z": "x @ w"}}).lesson
    arrays = (
        replace(entry, shape=cells.shape, numbers=ArrayMatrix(cells, 4))
        for entry, cells in zip(lesson.model, (x, w), strict=False)
    )
    run = run_of(Lesson(model=(*arrays, lesson.model[2])))
    assert number(run, "z").written == Decimal("3.0002")


def test_a_large_matrix_is_multiplied_as_it_is_written():
    run = run_of(document(wide_network(784, 200, 3)).lesson)
    worked, z = run.written(), built_in("z", 1)
    inputs = list(map(Fraction, run.lesson.examples[0].inputs))
    for unit in (0, 77, 199):
        weights = map(Fraction, worked.given[built_in("w", 1)][unit])
        true = sum(x * w for x, w in zip(inputs, weights, strict=True))
        assert abs(Fraction(worked.cell(z, 0, unit)) - true) * 10 ** worked.places(z) <= 0.5
        check_cell(Working(worked, Cell(z, 0, unit)), every=50)


@pytest.mark.parametrize("rounding", ["pencil", "table"])
def test_a_long_total_has_a_line_for_each_term(rounding):
    draw = Random(1)
    x = [round(draw.gauss(0, 3), 3) for _ in range(70)]
    model = {"x": x, "y": "layer_norm(x)", "top": "largest(y)", "loss": "sum(y * x) + top"}
    run = tabled(model, rounding=rounding)
    for name, lines in (("y_variance", 140), ("top", 69), ("dy_spread", 279)):
        working = Working(run.written(), run.locate(run.quantity(name)))
        assert [step.line for step in working] == list(range(lines))
        assert working[-1].result == number(run, name).written
        for step in working:
            assert all(x.line is None or working[x.line].result == x.value for x in step.operands)
    assert rounding == "pencil" or check_trace(run)


@pytest.mark.parametrize("init", ["glorot", Decimal("0.00002"), Decimal(3000), Decimal(0)])
def test_an_array_is_drawn_with_the_same_numbers(init):
    layer = Dense(1, 170, 120)
    typed, array = (draw_weights(7, layer, init, as_array) for as_array in (False, True))
    assert typed == tuple(map(tuple, array))


def test_only_data_and_large_draws_follow_it_unless_the_lesson_says():
    rules = [TOY, wide_network(100, 50), WIDE, DIGITS, WIDE + "rounding: pencil"]
    follows = [document(x).lesson.follows_table_rule for x in rules]
    assert follows == [False, False, True, True, False]


@pytest.mark.parametrize("text", [WIDE, DIGITS], ids=["drawn", "data"])
def test_a_check_code_does_not_depend_on_the_rule(text):
    assert check_code(document(text)) == check_code(document(text + "rounding: pencil"))


def test_an_edited_lesson_keeps_its_rule_and_its_numbers_when_it_is_saved(tmp_path):
    opened = document(WIDE)
    edited = with_entry(opened.lesson, Cell(built_in("w", 2), 0, 3), Decimal("0.75"))
    save(replace(opened, lesson=edited), tmp_path / "mine.yaml")
    again = run_of(load(tmp_path / "mine.yaml").lesson)
    assert again.lesson.follows_table_rule and number(again, "w2_1_4").written == Decimal("0.75")
    assert again.written().cell(LOSS) == run_of(edited).written().cell(LOSS)


@pytest.mark.parametrize("optimiser", ["sgd", "adam", "rmsprop"])
def test_updates_stay_near_the_unrounded_ones(optimiser):
    rate = 0.02 if optimiser == "sgd" else 0.0004
    run = run_of(
        document(f"{WIDE}training: {{optimizer: {optimiser}, learning_rate: {rate}}}").lesson
    )
    first, third = number(run, "loss"), number(run, "loss@3")
    assert third.exact < first.exact * Decimal("0.9")
    assert third.written == pytest.approx(third.exact, rel=Decimal("0.02"))


def test_a_near_certain_answer_keeps_its_blame():
    layers = [{"weights": [[9], [-4], [-5]], "activation": "softmax"}]
    keys = {"layers": layers, "examples": [{"inputs": [1], "target": [1, 0, 0]}]}
    run = run_of(document(keys | {"rounding": "table"}).lesson)
    for name in ("loss", "dz1_1", "dz1_2"):
        written, exact = number(run, name)
        assert written == pytest.approx(exact, rel=Decimal("0.01"), abs=0)


def test_a_number_with_no_value_is_refused_at_its_entry():
    with pytest.raises(Refusal, match=r"in y, ln\(−1\) has no value"):
        tabled({"x": [2, -1], "y": "ln(x)"}).written()


def test_a_trained_row_says_its_rule_and_has_short_lines_that_can_be_redone():
    steps = list(map(json.loads, render(document(DIGITS.replace("units: 12", "units: 5")))))
    lines = [step for step in steps if "op" in step]
    first = next(k for k, step in enumerate(steps) if step.get("name") == "x64") + 1
    assert "called the table rule" in steps[0]["text"]
    assert sum("Unrounded: " in step["text"] for step in steps) == 1
    for step in steps[first::3]:
        if "op" in step:
            redo(step["op"], step["operands"], step["result"], step.get("places"))
    traced = (Decimal(step["result"]) for step in lines if step["phase"] != "update")
    assert max(len(result.as_tuple().digits) for result in traced) < 12


@pytest.mark.parametrize(
    "text", [DIGITS, WIDE + "pages: [{trace: all, ask: [z2_3, loss, da1_2, b2_1@1]}]"], ids="ab"
)
def test_the_tutor_takes_any_sound_rounding_and_no_slip(text):
    questions = list(document(text).page(0).questions())
    assert len(questions) >= 4
    for question in questions:
        written, exact = question.answer
        for sound in (written, f"{exact:.6g}", f"{question.step.unrounded:.5g}"):
            assert judge(question, str(sound)).outcome == "right", question.name
        for unsound in (-written, written * Decimal("1.2")):
            assert judge(question, str(unsound)).outcome == "wrong", question.name


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ({"loss": "cross_entropy(z, truth)"}, "where p is softmax"),
        ({"loss": "2 * cross_entropy(p, truth)"}, "where p is softmax"),
        ({"loss": "cross_entropy(p, b)"}, "fixed shares that add up to 1"),
        ({"truth": [0.5, 0.4], "loss": "cross_entropy(p, truth)"}, "add up to 1"),
        ({"z": "dense(x, W, x)"}, "a column for each number of b"),
    ],
)
def test_a_dense_layer_and_a_cross_entropy_refuse_what_does_not_fit(entries, said):
    model = {"x": [1, 2, 3], "W": {"shape": [3, 2]}, "b": {"shape": [2]}, "z": "dense(x, W, b)"}
    with pytest.raises(Refusal, match=said):
        tabled(model | {"p": "softmax(z)", "truth": [0, 1]} | entries)
