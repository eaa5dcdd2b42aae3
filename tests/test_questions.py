"""The kinds of question that stand among prose, against answers found some other way."""

import json
import math
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from tracer.classroom.variants import variant_of
from tracer.content.blocks import text_of
from tracer.course.load import read
from tracer.pages.posed import posed_on
from tracer.refusal import Refusal
from tracer.tutor.checking import check_with_questions
from tracer.tutor.judge import judge
from tracer.tutor.kinds import card_of

NETWORK = """
layers:
  - {activation: relu, weights: [[2, -3], [0.5, 1.5]], biases: [0.5, -0.2]}
  - {activation: sigmoid, weights: [[1.5, -2]], biases: [0.3]}
examples: [{inputs: [1.5, 0.4], target: 1}]
"""
SIGNAL = (
    "layers: [{activation: sigmoid, weights: [[0.5]]}]\nexamples: [{inputs: [-2], target: 1}]\n"
)


def document(*passages, start=NETWORK):
    return read(f"{start}pages: [{{text: {json.dumps(passages)}}}]", Path("q.yaml"))


def posed(start=NETWORK, **keys):
    (found,) = posed_on(document({"question": "Well?", **keys}, start=start).page(0))
    return found


def failures(start=NETWORK, **keys):
    try:
        report = check_with_questions(document({"question": "Well?", **keys}, start=start))
    except Refusal as refusal:
        return str(refusal)
    return "\n".join(map(str, report.failures))


def loss_of(lesson, w=0.0):
    (first, last), (example,) = lesson.layers, lesson.examples
    rows = [list(map(float, row)) for row in first.weights]
    rows[0][0] += w
    scores = (
        sum(a * float(x) for a, x in zip(row, example.inputs, strict=True)) + float(b)
        for row, b in zip(rows, first.biases, strict=True)
    )
    z = sum(float(a) * max(0, x) for a, x in zip(last.weights[0], scores, strict=True))
    p = 1 / (1 + math.exp(-z - float(last.biases[0])))
    return -math.log(p if example.target[0] else 1 - p)


def test_a_prediction_follows_the_numbers():
    written = document({"question": "?", "predict": "loss", "set": {"w1_1_1": "w1_1_1 + 0.1"}})
    seen = set()
    for variant in (variant_of(written, str(n)) for n in range(12)):
        (question,) = posed_on(variant.page(0))
        change = loss_of(variant.lesson, 0.1) - loss_of(variant.lesson)
        seen.add(way := "no change" if not change else "up" if change > 0 else "down")
        right = [x for x in ("up", "down", "no change") if judge(question, x).outcome == "right"]
        assert right == [way]
    assert len(seen) > 1


def test_a_change_behind_a_shut_gate_is_none_and_one_too_small_to_write_is_shown_in_full():
    shut = NETWORK.replace("biases: [0.5, -0.2]", "biases: [-9, -0.2]")
    assert card_of(posed(shut, predict="loss", set={"w1_1_1": "2.1"})).answer == "3"
    card = card_of(posed(predict="loss", set={"b2_1": "0.30001"}))
    before, after = (span.text for span in card.explanation[0].prose if span.tone == "strong")
    assert card.answer == "2" and Decimal(after) < Decimal(before)


def test_the_right_option_moves_about_and_each_wrong_one_has_its_own_reply():
    keys = {"question": "?", "right": "Yes", "wrong": {"No": "Not no.", "Maybe": "It is {x1}."}}
    places = []
    for variant in (variant_of(document(keys), str(n)) for n in range(20)):
        (question,) = posed_on(variant.page(0))
        options = card_of(question).options
        verdicts = {text: judge(question, str(n)) for n, text in enumerate(options, 1)}
        assert verdicts["Yes"].outcome == "right" and verdicts["No"].message == "Not no."
        assert verdicts["Maybe"].message[6:-1].replace("−", "-") == str(
            variant.lesson.examples[0].inputs[0]
        )
        places.append(options.index("Yes"))
    assert set(places) == {0, 1, 2}
    assert "".join(map(str, places)) == "11111111000100211022", "printed sheets need these"


@pytest.mark.parametrize("typed", ["0", "4", "", "12", "-1", "1.5", "perhaps"])
def test_what_is_no_option_costs_no_attempt(typed):
    assert judge(posed(right="a", wrong={"b": "", "c": ""}), typed).outcome == "unreadable"


def test_a_formulas_number_and_the_replies_to_wrong_ones():
    question = posed(number="x1 / 7", wrong={"7 / x1": "Other way up."})
    for typed in ("0.214", "0.21", "0.2142857", "3/14", "21.4%"):
        assert judge(question, typed).outcome == "right", typed
    assert judge(question, "0.2").outcome == "coarse"
    said = {
        "4.667": "Other way",
        "-0.214": "not the sign",
        "2.14": "decimal point",
        "0.215": "Close",
    }
    said |= {"0": "not 0", "0.5": "Too large", "0.1": "Too small", "-3": "sign is wrong"}
    for typed, words in said.items():
        assert judge(question, typed).outcome == "wrong" and words in judge(question, typed).message
    assert judge(posed(number="x1 / 7", within="0.05"), "0.25").outcome == "right"


def test_a_number_that_is_a_quantity_has_the_tutors_slips():
    assert judge(posed(number="z1_1"), "1.8").mistakes == ("forgot_bias",)


def test_a_wrong_number_that_no_slip_gives_is_told_which_line_to_redo():
    page = read(NETWORK + "pages: [{trace: forward, ask: z1_2}]", Path("q.yaml")).page(0)
    (question,) = page.questions()
    assert "Redo 0.4 × 1.5, and watch its decimal point" in judge(question, "6.55").message
    assert "1.5 × 0.5, which is only part of the way" in judge(question, "0.75").message
    assert judge(question, "77").message.startswith("Too large. Redo it a line at a time")


def test_a_goal_is_met_exactly_where_algebra_says():
    question = posed(SIGNAL, turn="w1_1_1", goal="loss < 0.3", between=["-3", "3"])
    card, edge = card_of(question), math.log(math.exp(0.3) - 1) / 2
    random = Random(1)
    for w in (round(random.uniform(-3, 3), 2) for _ in range(30)):
        outcomes = {judge(question, str(w)).outcome, card.reply_to(Decimal(str(w))).outcome}
        assert abs(w - edge) < 0.01 or outcomes == {"right" if w < edge else "wrong"}
    assert judge(question, "-4").outcome == "unreadable"


@pytest.mark.parametrize("goal", ["z1_1 = 0.246", ["z1_1 > 0.241", "z1_1 < 0.249"]])
def test_a_goal_between_two_round_trials_is_found(goal):
    question = posed(SIGNAL, turn="w1_1_1", goal=goal)
    assert -0.125 < float(card_of(question).answer.replace("−", "-")) < -0.12


def test_a_work_pages_own_number_can_be_turned_and_set():
    say = [
        {"question": "?", "turn": "v_2", "goal": "t > 10"},
        {"question": "?", "predict": "t", "set": {"v_1": "0"}},
    ]
    page = {"work": {"v": [1, 2], "t": "sum(v * v)"}, "say": say}
    goal, prediction = posed_on(read(json.dumps({"pages": [page]}), Path("q.yaml")).page(0))
    assert [judge(goal, x).outcome for x in ("3", "3.1", "-4")] == ["wrong", "right", "right"]
    assert judge(prediction, "down").outcome == "right"


def is_true(line):
    left, _, right = line.replace("≈", "=").replace("−", "-").rpartition(" = ")
    sums = left.replace("×", "*").replace("÷", "/").replace("e^", "e**")
    return abs(eval(sums, {"e": math.e, "ln": math.log}) - float(right)) < 1e-3


@pytest.mark.parametrize("names", [["z1_2"], ["a1_2", "z1_2"], ["a2_1", "loss"]])
def test_just_one_line_is_wrong_and_it_is_the_answer(names):
    written, answers = document({"wrong_line": names}), set()
    for variant in (variant_of(written, str(n)) for n in range(8)):
        card = card_of(*posed_on(variant.page(0)))
        sums = ((n, x) for n, x in enumerate(card.options, 1) if not x.startswith("So "))
        assert [str(n) for n, line in sums if not is_true(line)] == [card.answer], card.options
        answers.add(card.answer)
    assert len(answers) > 1


def test_a_named_slip_leaves_every_sum_true_and_is_carried_on():
    card = card_of(posed(wrong_line=["z1_1", "a1_1"], slip="forgot_bias"))
    assert all(is_true(line) for line in card.options if not line.startswith("So "))
    assert card.options[int(card.answer) - 1].endswith("is 1.8.") and "1.8" in card.options[-1]
    assert "1.8 + 0.5 = 2.3" in text_of(card.explanation[0].prose)


def test_a_sound_line_is_not_blamed_for_the_one_left_out_before_it():
    start = "model: {X: [[1.5], [2]], W: [[0.4], [-0.6], [0.5], [0.3]], H: 'lstm(X, W, W)'}\n"
    card = card_of(posed(start, wrong_line="H_c_2", slip="forget_gate_ignored"))
    assert " + " in card.options[int(card.answer) - 1] and " × " in card.options[0]
    assert text_of(card.explanation[0].prose).startswith("A line is missing")


CONVOLUTION = """
model:
  x: {shape: [3, 9, 9]}
  K: {shape: [4, 3, 2, 2]}
  b: {shape: [4]}
  z: relu(conv(x, K, b, 2, padding=1))
"""


def test_a_shape_and_its_slips_are_pytorchs():
    torch = pytest.importorskip("torch")

    def shape(**options):
        sides = torch.nn.Conv2d(3, 4, 2, **options)(torch.zeros(3, 9, 9)).shape
        return str(tuple(sides))

    question = posed(CONVOLUTION, shape="z")
    assert judge(question, shape(stride=2, padding=1)).outcome == "right"
    assert judge(question, shape(stride=2)).mistakes == ("padding_left_out",)
    assert judge(question, shape(padding=1)).mistakes == ("stride_left_out",)
    assert judge(question, "5 by 5").mistakes == ("channels_not_counted",)
    assert judge(question, "3×5×5").mistakes == ("input_channels_kept",)
    assert judge(question, "five").outcome == "unreadable"
    plain = posed(CONVOLUTION.replace(", 2, padding=1", ""), shape="z")
    assert judge(plain, "4x7x7").mistakes == ("plus_one_forgotten",)


def test_a_count_and_its_slips():
    question = posed(CONVOLUTION, count=["K", "b"])
    count = 4 * 3 * 2 * 2 + 4
    assert judge(question, str(count)).outcome == "right"
    slips = {48: "biases_not_counted", 20: "channels_not_counted", 13: "filters_not_counted"}
    assert {n: judge(question, str(n)).mistakes[0] for n in slips} == slips
    assert [judge(posed(count="all"), x).outcome for x in ("9", "6")] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"turn": "b2_1", "goal": "loss < 9"}, "met before anything is turned"),
        ({"turn": "b2_1", "goal": "loss < 0"}, "meets the goal"),
        ({"turn": "z1_1", "goal": "loss < 0.1"}, "cannot be set"),
        ({"turn": "W1", "goal": "loss < 0.1"}, "one number"),
        ({"turn": "b2_1"}, "needs a `goal`"),
        ({"number": "x1 + x1", "wrong": {"2 * x1": "No."}}, "gives the right answer"),
        ({"number": "lose"}, "not a quantity"),
        ({"predict": "loss"}, "say what changes"),
        ({"predict": "loss", "from": "x1", "wrong": {"upp": ""}}, "not an answer here"),
        ({"right": "{x1}", "wrong": {"1.5": ""}}, "two options read"),
        ({"right": "a"}, "`wrong` options"),
        ({"right": "a", "wrong": {"b": "{oops}"}}, "{oops}"),
        ({"right": "a", "number": "1"}, "does not go with"),
        ({"wrong_line": "z1_1", "slip": "log10"}, "these would: forgot_bias"),
        ({"wrong_line": "x1"}, "is given"),
        ({"shape": "W1", "wrong": {"2x2": ""}}, "gives the right answer"),
        ({}, "needs its answer"),
    ],
)
def test_check_fails_a_bad_question_at_its_line(keys, said):
    assert said in failures(**keys) and failures(**keys).startswith("q.yaml:6: ")


def test_a_question_stands_on_any_page_and_beside_any_entry():
    question = {"question": "?", "number": "2"}
    pages = [
        {"trace": "forward", "intro": question},
        {"work": {"u": {"value": 3, "say": question}}},
        {"plot": {"y": {"formula": "z", "say": question}, "over": "z"}, "say": question},
    ]
    model = {"u": {"value": 3, "intro": question}, "v": "2 * u"}
    report = check_with_questions(read(json.dumps({"model": model, "pages": pages}), Path("q")))
    assert report.passed and "5 questions answered" in report.summary()
