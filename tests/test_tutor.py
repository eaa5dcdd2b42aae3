"""Judging answers: as typed, as rounded, and as slipped."""

from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from tests import layer_student
from tests.benchmarks.tutor import trial, verdicts
from tests.graph_student import SLIPS
from tests.tutor_student import MISTAKES, Student, document_of, random_lesson
from tracer.content.blocks import Paragraph, text_of
from tracer.course.catalogue import bundled
from tracer.course.load import read
from tracer.notation.typeset import inline
from tracer.tutor import mistakes
from tracer.tutor.answers import readings
from tracer.tutor.asked import Asked
from tracer.tutor.attempt import Attempt
from tracer.tutor.hints import hints
from tracer.tutor.judge import judge
from tracer.tutor.key import Key
from tracer.tutor.summary import summary

TOY = """
layers:
  - {activation: relu, weights: [[2.0, 1.0], [-1.0, 0.5]], biases: [0.1, -0.2]}
  - {activation: sigmoid, weights: [[3.0, -2.0]], biases: [0.5]}
examples: [{inputs: [-0.5, 1.2], target: 1}]
"""


def page_of(text):
    return read(text, Path("lesson.yaml")).page(0)


def question(name, text=TOY):
    page = page_of(text)
    return page.question(page.find(name), "units")


def slips(asked):
    return [slip for slip, _ in Key(Asked.of_question(asked, on_screen=True)).slips()]


def on_paper(name, typed, text=TOY):
    return verdicts(page_of(text).lesson, {name: typed})[name]


def shown(blocks):
    return [text_of(b.prose) if isinstance(b, Paragraph) else inline(b.formula) for b in blocks]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *[
            (text, "0.5")
            for text in (".5", "0,5", " = 0.5. ", "1/2", "50 %", "+5E-1", "(+0.5)", "½")
        ],
        ("－０．５", "-0.5"),
        ("≈ 2", "2"),
        ("4.75×10⁻¹", "0.475"),
        ("﹣0.1", "-0.1"),
        ("(−0.1)", "-0.1"),
        *[(text, "-1.2") for text in ("−1.2", "- 1.2", "–1,2", "-6/5")],
        ("1.5 × 10^-3", "0.0015"),
        ("1/3", "0.333333333333"),
        ("327 360", "327360"),
    ],
)
def test_answers_are_read_as_people_type_them(typed, number):
    assert readings(typed) == [Decimal(number)]


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "half",
        "1/0",
        "nan",
        "1 2",
        "0.2+0.1",
        "1e999",
        "9" * 999,
        "(16.5)",
        "1½",
        "2²",
        "1.5/0.3",
    ],
)
def test_other_text_is_unreadable(typed):
    assert judge(question("loss"), typed).outcome == "unreadable"


def test_a_comma_may_also_mark_thousands():
    cost = question("cost", "pages: [{work: {cost: 341 * 960}}]")
    assert judge(cost, "327,360").outcome == "right"


@pytest.mark.parametrize(
    ("name", "typed", "outcome"),
    [
        *[("loss", typed, "right") for typed in ("0.914", "0.913", "0.9138", "0.91")],
        ("loss", "0.9130152523999526", "right"),
        ("loss", "0.9", "coarse"),
        *[("loss", typed, "wrong") for typed in ("0.915", "0.912", "0.92", "0")],
        ("a2_1", "40.1%", "right"),
        ("z1_1", "0.300", "right"),
        ("z1_1", "0.301", "wrong"),
    ],
)
def test_rounding(name, typed, outcome):
    assert judge(question(name), typed).outcome == outcome


def test_a_small_gradient_is_not_zero_and_a_small_step_needs_its_digits():
    faint = TOY.replace("biases: [0.5]", "biases: [9]")
    assert {judge(question("dz2_1", faint), t).outcome for t in ("0", "-0.000")} == {"coarse"}
    assert judge(question("dz2_1", faint), "-0.000303").outcome == "right"
    assert {judge(question("w2_1_1@1", faint), t).outcome for t in ("3", "3.000")} == {"coarse"}


def test_a_slip_is_shown_beside_the_right_line_without_the_answer():
    judgement = judge(question("loss"), "0.397")
    assert judgement.mistakes == ("log10",)
    assert shown(judgement.blocks)[1:] == ["likely −log₁₀(0.401) ≈ 0.397", "right  −ln(0.401) = ?"]


def test_a_slip_in_one_earlier_cell_is_placed():
    judgement = on_paper("z2_1", "-0.8")  # 3 × 0.3 − 2 × 1.1 + 0.5
    assert judgement.mistakes == ("forgot_bias",)
    assert "layer 1, unit 2" in shown(judgement.blocks)[0]


def test_it_never_guesses():
    assert set(on_paper("b2_1@1", "0.4401").mistakes) == {"error_sign", "update_sign"}
    assert judge(question("loss"), "7.77").mistakes == ()


def test_an_answer_may_follow_from_the_students_own():
    p = question("a2_1")
    assert judge(question("loss"), "1.204", {p: "0.3"}).outcome == "carried"
    assert judge(question("loss"), "0.916", {p: "0.40"}).outcome == "right"
    assert judge(question("loss"), "0.523", {p: "0.3"}).mistakes == ("log10",)
    assert judge(question("loss"), "0.397", {p: "-3"}).mistakes == ("log10",)


def test_one_operation_is_diagnosed_too():
    operations = {q.step.role: q for q in page_of(TOY).questions("operations")}
    assert judge(operations["sigmoid_exp"], "0.670").mistakes == ("exp_sign",)
    assert judge(operations["sigmoid_exp"], "1.4918").outcome == "right"
    assert judge(operations["log"], "-0.397").mistakes == ("log10",)


@pytest.mark.parametrize(
    ("work", "typed", "mistake"),
    [
        ("x: [1, 2], w: [3, 4], nudge: 0.5, r: 'dot(x, w) + nudge'", "11", "forgot_bias"),
        ("x: [1, 2], w: [[3, 4], [5, 7]], r: 'x @ w'", "11", "transposed"),
        ("r: 'max(0, -3) * 2'", "-6", "skipped_activation"),
        ("w: 2, g: 3, gamma: 0.1, r: w - gamma * g", "2.3", "update_sign"),
        ("q: 2, s: 3, k: 0.1, move: s * k, r: q - move", "2.3", "update_sign"),
        ("i: [1, 2], k: [3, 4], c: 0.5, r: 'c + dot(i, k)'", "11", "forgot_bias"),
        ("one: 2.0, two: 2.3, h: 0.1, r: (two - one) / h", "0.3", "wiggle_not_divided"),
        ("u: -3, v: 4, r: u * v", "12", "dropped_minus"),
        ("u: -3, v: 4, r: u * v + v * v", "28", "dropped_minus"),
        ("z: 4, r: 1 / (1 + exp(-z))", "0.018", "exp_sign"),
        ("r: sigmoid(4)", "0.018", "exp_sign"),
        ("p: 0.7, r: -ln(p)", "0.155", "log10"),
        ("p: 0.7, r: -ln(p)", "-0.357", "negative_loss"),
        ("p: 0.7, y: 1, r: p - y", "0.3", "error_sign"),
        ("z: 2, p: sigmoid(z), r: p * (1 - p)", "0.207", "slope_from_wrong_number"),
        ("losses: [1, 2, 6], r: total(losses) / 3", "9", "sum_not_mean"),
        ("w: 2, g: 3, rate: 0.1, r: w - rate * g", "2.3", "update_sign"),
        ("w: 2, g: 3, rate: 0.1, r: w - rate * g", "-1", "no_learning_rate"),
    ],
)
def test_slips_are_named_on_a_work_page(work, typed, mistake):
    asked = question("r", f"pages: [{{work: {{{work}}}}}]")
    assert judge(asked, typed).mistakes == (mistake,)


def test_arithmetic_that_is_no_network_gets_no_diagnosis():
    expected = slips(question("r", "pages: [{work: {u: 3, v: 4, r: (u * v + u - v) / 2}}]"))
    assert {slip.mistake for slip in expected} == {"dropped_minus"}


def test_on_the_screen_no_printed_number_is_blamed():
    assert on_paper("dz2_1", "-0.401").mistakes == ("exp_sign",)
    assert judge(question("dz2_1"), "-0.401").mistakes == ()
    assert judge(question("dw2_1_1"), "-1.797").mistakes == ("weight_for_input",)


def test_a_slip_repeated_over_updates_is_named():
    keys = random_lesson(Random(5))
    for _ in range(3):
        answers = Student(keys, "update_sign").answers
        for n, layer in enumerate(keys["layers"], 1):
            for j, row in enumerate(layer["weights"], 1):
                row[:] = [answers[f"w{n}_{j}_{i}@1"] for i in range(1, len(row) + 1)]
                layer["biases"][j - 1] = answers[f"b{n}_{j}@1"]
    answer = {"loss@3": f"{Student(keys).answers['loss']:.4f}"}
    judged = verdicts(document_of(random_lesson(Random(5))).lesson, answer)
    assert "update_sign" in judged["loss@3"].mistakes


def test_a_deep_network_is_judged():
    layers = ", ".join(["{activation: tanh, weights: [[1.1]], biases: [0.1]}"] * 60)
    deep = f"layers: [{layers}]\nexamples: [{{inputs: 1, target: 0}}]"
    assert on_paper("a60_1", f"{2 * 1.1**60 - 1:.3f}", deep).mistakes == ("skipped_activation",)


@pytest.mark.parametrize("words", ["pencil", "standard"])
@pytest.mark.parametrize("asking", ["units", "operations"])
def test_every_expected_slip_gets_a_short_message_and_every_question_hints(words, asking):
    for asked in page_of(f"{TOY}words: {words}").questions(asking):
        assert shown(hints(asked))[2].endswith("= ?")
        for slip in slips(asked):
            judgement = judge(asked, f"{slip.value.written:.6f}")
            is_last_resort = slip.mistake == "dropped_minus" and judgement.mistakes
            assert (
                slip.mistake in judgement.mistakes or judgement.outcome == "right" or is_last_resort
            )
            assert len(judgement.message) <= 150


def test_the_table_has_the_students_mistakes_and_each_points_to_a_lesson():
    simulated = {*MISTAKES, *SLIPS, *layer_student.SLIPS}
    assert set(mistakes.MISTAKES) == simulated | {"wiggle_not_divided"}
    lessons = {mistake.lesson for mistake in mistakes.NAMED.values()}
    assert lessons <= set(bundled())


def test_the_summary_scores_and_points_to_the_lesson():
    def attempt(name, *answers, hints=0):
        return Attempt(question(name), tuple(judge(question(name), a) for a in answers), hints)

    attempts = [
        attempt("z1_1", "oops", "0.3"),
        attempt("loss", ".397", ".914", hints=2),
        attempt("a2_1"),
    ]
    score, rest, slip = shown(summary(attempts, page_of(TOY).lesson))
    assert score == "1 of 3 right first time."
    assert rest == "1 right on another try; 1 skipped; 2 hints taken."
    assert slip.startswith("You used log base 10 (the loss).") and slip.endswith("See wrongness.")


def test_against_an_independent_student():
    tally = trial(range(10), each=3)
    assert all(tally[mistake] for mistake in MISTAKES)
    assert tally["named"] >= 0.95 * tally["slips"]
    assert tally["honest wrong"] == tally["erratic wrong"] == tally["diagnosed"] == 0


def test_rounding_that_falls_just_outside_the_sampled_mixtures_is_right():
    lesson = document_of(random_lesson(Random(70114))).lesson  # its dw1_3_2 is 0.005785
    outcomes = [verdicts(lesson, {"dw1_3_2": x})["dw1_3_2"].outcome for x in ("0.00564", "0.0055")]
    assert outcomes == ["right", "wrong"]


def test_zero_is_right_where_only_rounding_makes_the_paper_say_otherwise():
    text = "pages: [{work: {third: 1/3, left: third * 3 - 1, tiny: 0.0001 * 0.001}}]"
    assert question("left", text).answer.written == Decimal("-0.001")
    assert judge(question("left", text), "0").outcome == "right"
    assert judge(question("tiny", text), "0").outcome == "coarse"


def test_an_authors_own_slip_gets_their_words():
    text = """
pages:
  - work:
      sums: [[8], [12]]
      means: {value: sums / 4, why: Share it out., slips: {sums / 2: Count again.}}
"""
    asked = question("means_2", text)
    assert judge(asked, "6").message == "Count again." != judge(asked, "4").message
    assert "sign" in judge(asked, "-3").message
    assert shown(hints(asked))[0] == "Share it out."
