"""Turning a dial, and having the numbers that a question needs."""

from decimal import Decimal
from math import exp, log

import pytest
import yaml
from networks import SECOND_PATIENT, document, random_network, wide_network
from student import Student

from tracer.core.numbers import pretty
from tracer.core.tree import Tensor
from tracer.pages.dial import Dial, dial_cells, name_of
from tracer.pages.scope import Scope, read_formula

TWICE = "model: {x: 1.5, w: {value: 0.8, learn: true}, h: w * x, loss: (w * h - 2)^2}"
LINE = """
layers: [{weights: [[0.5]], biases: [0]}]
examples: [{inputs: [1], target: 2}, {inputs: [3], target: 5}]
pages: [{plot: {y: a1_1, over: x1, points: examples}}]
"""


@pytest.fixture
def opened(tmp_path):
    def open_lesson(text=SECOND_PATIENT, **options):
        (path := tmp_path / "lesson.yaml").write_text(text, encoding="utf-8")
        return Student(path, **options)

    return open_lesson


def toy_loss(weight):
    """Against the first unit's weight for texture."""
    hidden = max(0, -0.5 * 2 + 1.2 * weight + 0.1)
    return log(1 + exp(-(3 * hidden - 2 * 0.9 + 0.5)))


def test_the_curve_the_dot_and_the_tangent_are_the_losss_own():
    dial = Dial.picked(Scope(document(SECOND_PATIENT).lesson), "w1_1_2").turned(Decimal(3))
    curve, tangent, dot = dial.plot().series
    assert all(y == pytest.approx(toy_loss(x)) for x, y in curve.points)
    assert dot.points[0] == pytest.approx((1.3, toy_loss(1.3)), abs=2e-3)
    (left, low), (right, high) = tangent.points
    slope = (toy_loss(1.3001) - toy_loss(1.2999)) / 0.0002
    assert (high - low) / (right - left) == pytest.approx(slope, abs=5e-3)


@pytest.mark.parametrize("seed", range(12))
def test_any_tangent_lies_along_its_curve(seed):
    keys = random_network(seed) | {"digits": 9}
    for layer in keys["layers"]:
        layer["activation"] = layer["activation"].replace("leaky_", "").replace("relu", "tanh")
    lesson = document(keys).lesson
    for cell in dial_cells(lesson)[seed % 3 :: 4]:
        dial, hair = Dial.picked(Scope(lesson), name_of(lesson, cell)), Decimal("1e-6")
        if dial.slope is not None:
            near = (dial.scope.with_number(dial.name, dial.value + k * hair) for k in (-1, 1))
            low, high = (scope.evaluate(Tensor("loss"), exact=True) for scope in near)
            assert float(dial.slope) == pytest.approx(float((high - low) / 2 / hair), abs=1e-5)


def test_the_axes_hold_still_until_the_dial_runs_off_them():
    dial = Dial.picked(Scope(document(SECOND_PATIENT).lesson), "w1_1_2")
    axes = dial.plot().bounds(0), dial.plot().bounds(1)
    for notches in (1, 29, -59):
        dial = dial.turned(Decimal(notches))
        assert (dial.plot().bounds(0), dial.plot().bounds(1)) == axes
    low, high = dial.turned(Decimal(-10)).plot().bounds(0)
    assert low < -2.9 < high


def test_a_goal_may_watch_a_later_update_within_limits():
    scope, limits = Scope(document(TWICE).lesson), (Decimal(0), Decimal("0.3"))
    dial = Dial.picked(scope, "rate", read_formula("loss@1"), limits)
    for rate, loss in dial.plot().series[0].points:
        assert loss == pytest.approx((1.5 * (0.8 + rate * 4.992) ** 2 - 2) ** 2, rel=0.03, abs=0.01)
    assert dial.turned(Decimal(1000)).value == Decimal("0.3") and dial.slope is None


def test_arrows_and_the_wheel_turn_it_and_escape_puts_it_back(opened):
    student = opened().press("g 'dw1_1_2 enter")
    before = student.text
    assert "is 1.3, so the loss is 0.409" in student.press("tab right*3").words
    assert "0.664" in student.text
    student.wheel(1)
    assert "is 1.2, so" in student.words
    assert student.press("escape").text == before


def test_enter_keeps_every_dial_that_was_turned_and_u_undoes_it(opened):
    student = opened().press("tab right down down left enter")
    layer = student.reader.lesson.layers[0]
    assert (layer.weights[0], layer.biases[0]) == ((Decimal("2.1"), 1), 0)
    assert student.press("u").reader.lesson.layers[0].weights[0] == (2, 1)


def test_a_click_picks_a_weight_in_the_picture(opened):
    student = opened().click("−2.0")
    assert student.reader.mode.dial.name == "w2_1_2"
    assert student.click("3.0").reader.mode.dial.name == "w2_1_1"


def test_a_model_has_dials_too(opened):
    assert "w is 1.0, so the loss is 0.25" in opened(TWICE).press("tab right*2").words


def test_a_pages_own_plot_follows_on_its_own_axes(opened):
    student = opened(LINE).press("end")
    (old,) = student.reader.page.figures(student.reader.cursor.index)
    new = student.press("tab right*10").reader.mode.figures((old,))[0]
    assert (new.bounds(0), new.bounds(1)) == (old.bounds(0), old.bounds(1))
    assert all(y == pytest.approx(1.5 * x) for x, y in new.series[-1].points)


def test_it_gives_no_answer_away_and_refuses_what_is_too_large(opened):
    student = opened().press("p 2 tab")
    assert not student.reader.mode and "0.401" not in student.text
    assert "too large to turn" in opened(wide_network(300, 70)).press("tab").words


@pytest.mark.parametrize("size", [(80, 24), (60, 24)])
@pytest.mark.parametrize("lesson", [random_network(3), random_network(8), TWICE], ids=range(3))
def test_a_question_has_every_number_that_it_needs_in_view(opened, lesson, size):
    if isinstance(lesson, dict):
        lesson = yaml.safe_dump(lesson | {"pages": [{"trace": "all"}]})
    student = opened(lesson, size=size).press("p 2")
    reader = student.reader
    questions = list(reader.page.questions("units"))
    for question in questions[:: 1 + len(questions) // 25]:
        reader.cursor.go(question.steps.start)
        student.press("x")
        if reader.cursor.question:
            read = {x.value for step in question.step.working for x in step.operands if x.cell}
            assert all(pretty(number) in student.text for number in read), student.text
