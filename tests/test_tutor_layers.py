"""The tutor on layers and optimisers. The slipped figures were worked out separately."""

from random import Random

import pytest

from tests.benchmarks.tutor_layers import trial
from tests.benchmarks.tutor_models import verdicts
from tests.layer_student import STUDENTS, Attending, Gated, Pictures
from tests.networks import document
from tracer.content.blocks import text_of
from tracer.core.numbers import pretty
from tracer.notation.typeset import inline
from tracer.tutor.asked import Asked
from tracer.tutor.hints import hints
from tracer.tutor.judge import judge, judge_all
from tracer.tutor.judgement import LONGEST_MESSAGE
from tracer.tutor.key import Key
from tracer.tutor.likely import side_by_side
from tracer.tutor.mistakes import MISTAKES

SMALL = {Gated: 1, Pictures: 1, Attending: 3}  # one seed each, as these take longer
FILTER = """
model:
  picture: [[1, 2, 0], [0, 1, 3], [2, 1, 1]]
  F: {value: [[1, 0], [-1, 2]], learn: true}
  m: conv(picture, F)
  loss: (max_pool(m, 2) - 3)^2 / 2
"""
TYPED_HEAD = """
model:
  A: {value: [[1, 2, 0], [0, 1, 1]], learn: true}
  B: [[1, 0, 1], [0, 1, 0]]
  s: A @ transpose(B) / sqrt(3)
  p: softmax(s)
  loss: 2 * s[1, 2]
"""
TYPED_NORM = """
model:
  v: [4, 3, 1]
  apart: v - mean(v)
  n: apart / sqrt(mean(apart^2) + 0.00001)
"""
TOKENS = """
model:
  t: [2, 1, 2]
  E: {value: [[1], [2]], learn: true}
  c: [[3], [5], [7]]
  loss: sum(E[t] * c)
"""


@pytest.mark.parametrize(
    ("text", "name", "typed", "mistakes"),
    [
        (FILTER, "m_1_1", 1, {"flipped_kernel"}),
        (FILTER, "dm_2_2", 4, {"blamed_every_cell"}),
        (TYPED_HEAD, "s_1_2", 2, {"no_root_d"}),
        (TYPED_HEAD, "s_1_2", 0.667, {"wrong_root_d"}),
        (TYPED_HEAD, "dA_1_2", 2, {"no_root_d"}),
        (TYPED_HEAD, "p_1_1", 0.5, {"softmax_axis"}),
        (TYPED_NORM, "n_1", 0.873, {"n_minus_one"}),
        (TYPED_NORM, "n_3", -1.071, {"variance_not_rooted"}),
        (TOKENS, "dE_2_1", 7, {"shared_once"}),
    ],
)
def test_a_slip_is_named_by_structure_and_by_its_closest_name(text, name, typed, mistakes):
    assert set(verdicts(document(text).lesson, {name: typed})[name].mistakes) == mistakes


def test_a_losers_gradient_shows_a_slip_that_was_made_going_forward():
    judged = verdicts(document(FILTER.replace("- 3)", "- 1)")).lesson, {"dm_2_2": 0.5})
    assert judged["dm_2_2"].mistakes == ("mean_for_max",)


def test_a_page_of_work_has_the_same_slips():
    page = document("pages: [{work: {x: [[4, 3, 1], [0, 2, 0]], y: layer_norm(x)}}]").page(0)
    asked = Asked.of_name(page.scope, "y", 0)
    assert judge_all({asked: "0.873"})[asked].mistakes == ("n_minus_one",)


def test_the_blame_follows_the_students_own_winner():
    """They slip in one cell, which then wins, and go on soundly from it."""
    answers = {"m_2_1": 9.5, "dm_2_1": 6.5, "dF_2_1": 13}
    judged = verdicts(document(FILTER).lesson, answers)
    assert [x.outcome for x in judged.values()] == ["wrong", "carried", "carried"]


def test_adamws_shrunk_weight_is_not_taken_for_the_old_one():
    text = "model: {w: {value: 2, learn: true}, loss: -w}\n"
    lesson = document(text + "training: {optimizer: adamw, weight_decay: 2}").lesson
    outcomes = [verdicts(lesson, {"w@1": x})["w@1"].outcome for x in (1.7, 2, 2.1)]
    assert outcomes == ["right", "wrong", "wrong"]


@pytest.mark.parametrize("kind", STUDENTS)
def test_against_an_independent_student(kind):
    tally = trial([SMALL[kind]] if kind in SMALL else [1, 3], [kind])
    assert tally["named"] >= 0.9 * tally["slips"] > 0
    assert tally["honest lost"] == 0


@pytest.mark.parametrize("kind", STUDENTS)
def test_on_the_screen_each_cell_has_hints_and_each_slip_a_reply(kind):
    keys = kind(Random(2)).keys() | {"pages": [{"trace": "all"}], "words": "pencil"}
    questions = {x.step.cell.table: x for x in document(keys).page(0).questions("results")}
    assert len(questions) > 3
    for question in questions.values():
        assert judge(question, pretty(question.answer.written)).outcome == "right"
        plan, _, with_numbers = hints(question)
        assert text_of(plan.prose) and "?" in inline(with_numbers.formula)
        asked = Asked.of_question(question, on_screen=True)
        for slip, _ in Key(asked).slips():
            assert len(slip.feedback) <= LONGEST_MESSAGE
            assert slip.rule is None or side_by_side(asked, slip), (question.name, slip)


@pytest.mark.parametrize("words", ["standard", "pencil"])
def test_every_reply_fits_in_both_vocabularies(words):
    assert [x.id for x in MISTAKES.values() if len(x.feedback(words)) > LONGEST_MESSAGE] == []
