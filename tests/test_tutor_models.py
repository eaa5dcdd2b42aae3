"""Practice and marking on an author's model. The slipped figures were worked out separately."""

import json
import re
from pathlib import Path

import pytest

from tests.benchmarks.tutor_models import trial, verdicts
from tests.model_lessons import MAX_GATE, MODELS, NAMESAKES, THREE_INPUTS, model
from tracer.cli import run
from tracer.content.blocks import text_of
from tracer.core.numbers import pretty
from tracer.tutor.asked import Asked
from tracer.tutor.hints import hints
from tracer.tutor.judge import judge
from tracer.tutor.key import Key

STRETCHED = "model: {b: 0.5, x: [2, 3, 7], c: [11, 13, 17], loss: sum((x + b) * c) + 100 * b}"
PICKED = """
model:
  tokens: [2, 1, 2, 2]
  E: {value: [0.5, 0.3], learn: true}
  c: [11, 13, 17, 23]
  loss: sum(E[tokens] * c)
"""
PRODUCT = "model: {x: [2, 3], W: [[5, 7, 11], [1, 2, 4]], c: [1, 10, 100], loss: sum((x @ W) * c)}"
LARGEST = "model: {x: [2, 9, 4], loss: 7 * largest(x)}"
NEURON = """
model:
  t: 3
  k: {value: [0.5, -0.25], learn: true}
  j: {value: 0.3, learn: true}
  u: [2, 1]
  n: dot(k, u) + j
  p: 1 / (1 + exp(-n))
  m: mean(k * u)
  loss: -(2 * ln(p)) + (m - t)^2
"""
TWO_WEIGHTS = (
    "model: {u: {value: 2, learn: true}, v: {value: 3, learn: true}, h: 5 * u, loss: v * h}"
)


@pytest.mark.parametrize(
    ("text", "name", "typed", "mistake"),
    [
        (STRETCHED, "db", 41, "one_path"),
        (STRETCHED, "db", 113, "one_path"),
        (STRETCHED, "db", 17, "one_path"),
        (STRETCHED, "db", 128, "missed_path"),
        (PICKED, "dE_2", 23, "shared_once"),
        (PICKED, "dE_2", 34, "missed_path"),
        (PICKED, "E_2@1", -2.5, "missed_path"),
        (PRODUCT, "dx_1", 70, "one_path"),
        (PRODUCT, "dx_1", 1105, "missed_path"),
        (LARGEST, "dx_3", 7, "blamed_loser"),
        (MAX_GATE, "dw", 2, "blamed_loser"),
        (MAX_GATE, "dx", 6, "not_swapped"),
        (MAX_GATE, "dy", 3, "dropped_factor"),
        (THREE_INPUTS, "dx", 3, "not_swapped"),
        ("model: {x: 2, loss: 5 * x^3}", "dx", 20, "dropped_factor"),
        (NEURON, "n", 0.75, "forgot_bias"),
        (NEURON, "p", 0.259, "exp_sign"),
        (NEURON, "m", 0.75, "sum_not_mean"),
        (NEURON, "dm", 5.25, "error_sign"),
        (NEURON, "dm", -2.625, "factor_of_two"),
        (NEURON, "loss", 7.151, "log10"),
        (NEURON, "loss", 6.29, "negative_loss"),
        (NEURON, "j@1", 0.818, "no_learning_rate"),
        (TWO_WEIGHTS, "du", 10, "updated_weights"),
    ],
)
def test_slips_are_named_from_structure(text, name, typed, mistake):
    assert mistake in verdicts(model(text).lesson, {name: typed})[name].mistakes


def test_a_difference_in_a_model_is_not_taken_for_an_update():
    lesson = model("model: {a: 2, r: 0.1, g: 3, b: a - r * g, loss: b^2}").lesson
    assert not verdicts(lesson, {"b": 2.3})["b"].mistakes


def test_a_simulated_student_on_random_graphs():
    tally = trial(range(8))
    assert tally["slips"] > 30 and tally["named"] >= 0.95 * tally["slips"]
    assert tally["worked, cost one"] == tally["worked"]
    assert tally["honest"] > 80 and not tally["honest lost"]
    assert tally["idle"] > 200 and not tally["idle carried"]


@pytest.mark.parametrize("asking", ["units", "operations"])
@pytest.mark.parametrize("name", MODELS)
def test_every_question_takes_its_answer_has_hints_and_explains_its_slips(name, asking):
    questions = list(model(MODELS[name]).page(0).questions(asking))
    for question in questions[:: 1 + len(questions) // 12]:
        answer = pretty(question.answer.written)
        assert judge(question, answer).outcome == "right"
        plan = text_of(hints(question)[0].prose)
        assert plan and "{" not in plan
        if len(answer) > 3 and question.step.result not in question.step.values:
            assert not re.search(rf"{re.escape(answer)}(?!\d)", plan)
        for slip, _ in Key(Asked.of_question(question, on_screen=True)).slips()[:4]:
            verdict = judge(question, str(slip.value.written))
            assert verdict.outcome != "wrong" or slip.mistake in (
                *verdict.mistakes,
                "dropped_minus",
            )


def marked(capsys, tmp_path: Path, text, *answers):
    (path := tmp_path / "model.yaml").write_text(text)
    status = run(["mark", str(path), *answers, "--json"])
    said = capsys.readouterr()
    return said.err if status == 2 else {x: y["right"] for x, y in json.loads(said.out).items()}


def test_mark_tells_names_apart_by_capitals_only_where_it_must(capsys, tmp_path):
    answers = "dz_1=2.836", "Z_2=-0.42", "W@1=1.17452"
    assert "no z1_1" in marked(capsys, tmp_path, NAMESAKES, "z1_1=1")
    assert "w_1" in marked(capsys, tmp_path, NAMESAKES, "w=1")
    assert "capitals" in marked(capsys, tmp_path, NAMESAKES, "DW=1")
    assert "loss" in marked(capsys, tmp_path, NAMESAKES, "los=1")
    right = marked(capsys, tmp_path, NAMESAKES, *answers)
    assert right == {"dz_1": True, "Z_2": True, "W@1": True}


def test_an_entry_called_q1_is_not_question_one(capsys, tmp_path):
    text = "model: {x: 2, a: 3 * x, q1: a + 1, loss: q1 * x}"
    assert marked(capsys, tmp_path, text, "q1=7", "Q1=6") == {"q1": True, "Q1": True}
