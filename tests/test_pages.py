"""Prose, and the text, work and plot pages."""

import math
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer.content.blocks import Paragraph, Rows, text_of
from tracer.course.load import read
from tracer.pages.plots.regions import decision_regions
from tracer.refusal import Refusal

LINE = """
layers: [{weights: [[2]], biases: [1]}]
examples: [{inputs: [1], target: 5}, {inputs: [3], target: 4}]
"""
DATA = """
layers: [{activation: sigmoid, units: 1}]
data: {source: breast_cancer}
"""
VALLEY = """
layers: [{weights: [[1]]}]
examples: [{inputs: [2], target: 6}]
training: {learning_rate: 0.05}
"""


def page(keys, network=LINE):
    return read(f"{network}\npages:\n  - {keys}", Path("lesson.yaml")).page(0)


def said(built):
    blocks = (block for beat in built for block in beat.blocks)
    return [text_of(block.prose) for block in blocks if isinstance(block, Paragraph)]


def cells(figure):
    grid = getattr(figure, "result", figure)
    return [[grid.cell(r, c).text for c in range(grid.shape[1])] for r in range(grid.shape[0])]


def last_plot(built):
    return built.figures(len(built) - 1)[0]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{a1_1#2} and {Z1}", "7 and [3, 7]"),
        ("{dz1_1} has size {dz1_1:size}", "−4 has size 4"),
        ("{rate:%}", "10%"),
        ("{big:,}", "−1,234,567.8912"),
        ("{third} or {third:exact}", "0.333 or 0.333333"),
        ("{A clerk} and its {dials:both}", "A clerk and its dials (weights)"),
        ("{{loss}} and [b]2*3*4[/b]", "{loss} and [b]2*3*4[/b]"),
    ],
)
def test_placeholders(typed, shown):
    keys = f'{{work: {{big: -1234567.8912, third: 1 / 3}}, say: "{typed}"}}'
    assert said(page(keys, LINE + "words: pencil")) == [shown]


def test_a_standard_word_is_not_given_twice():
    assert said(page('text: "{A clerk} and its {dials:both}"')) == ["A unit and its weights"]


def test_a_passage_follows_its_conditions():
    passages = "[{when: [x1 = 1, loss > 0], text: a}, {when: x1 < 1, text: b, otherwise: c}, "
    assert said(page(f"text: {passages}{{when: [x1 = 1, x1 = 2], text: d}}]")) == ["a", "c"]


def test_a_text_page_shows_a_matrix():
    assert cells(page("{text: Look., show: Z1}").figures(0)[0]) == [["3"], ["7"]]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.tuples(*[st.integers(1, 3)] * 3), st.integers(0, 999))
def test_work_on_whole_numbers_agrees_with_numpy(sides, seed):
    random = np.random.default_rng(seed)
    a, b = random.integers(-9, 9, sides[:2]), random.integers(-9, 9, sides[1:])
    formula = "relu(a @ b) - total(a) * total_down(2 * b)"
    built = page(f'work: {{a: {a.tolist()}, b: {b.tolist()}, c: "{formula}"}}', "")
    true = np.maximum(a @ b, 0) - a.sum(1, keepdims=True) * (2 * b).sum(0)
    assert np.array(built.scope.matrix("c"), int).tolist() == true.tolist()
    written = [beat.line.step.result for beat in built if beat.line.name]
    assert written == true.flatten().tolist()


def test_work_gives_nothing_away_before_its_step():
    built = page("{work: {row: [1, 2], twice: 2 * row}, intro: First.}")
    shown = [cells(built.figures(index)[-1]) for index in range(3)]
    assert shown == [[["?", "?"]], [["2", "?"]], [["2", "4"]]]
    assert cells(built.figures(2, hidden=True)[-1]) == [["2", "…"]]


def test_an_entry_has_prose_of_its_own_and_can_come_at_once():
    built = page("work: {a: {value: [1, 2], say: Given.}, b: {value: 3 * a, at_once: true}}")
    assert (len(built), said(built)) == (2, ["Given."])
    assert [span.text for span in built[1].blocks[-1].rows[0][1:]] == ["3", "6"]


def test_a_misfit_shows_the_number_with_no_partner():
    built = page('work: {a: [1, 2], b: [3, 4, 5], c: {value: "dot(a, b)", fits: false}}')
    table = next(block for block in built[0].blocks if isinstance(block, Rows))
    assert [span.text for span in table.rows[-1]] == ["pair 3", "none", "5"]


@pytest.mark.parametrize(
    ("keys", "network", "true"),
    [
        ("y: sigmoid(z), over: z", "", lambda z: 1 / (1 + math.exp(-z))),
        ("y: 3, over: z", "", lambda z: 3),
        ("y: w1_1_1 * m + b1_1, over: m", LINE, lambda m: 2 * m + 1),
        ("y: a1_1, over: x1", LINE, lambda x: 2 * x + 1),
        ("y: a1_1#2 - b1_1, over: b1_1", LINE, lambda b: 6),
        ("y: loss - loss@1, over: w1_1_1", VALLEY, lambda w: (2 * w - 6) ** 2 - 5.76),
        ("y: dw1_1_1, over: w1_1_1", VALLEY, lambda w: 8 * w - 24),
        ("y: {formula: a1_1, after: 1}, over: x1", VALLEY, lambda x: 1.8 * x),
        ("y: w1_1_1, over: updates, x_range: [0, 500]", VALLEY, lambda k: 3 - 2 * 0.6**k),
    ],
)
def test_a_curve_is_its_formula(keys, network, true):
    (curve,) = last_plot(page(f"plot: {{{keys}}}", network)).series
    assert len(curve.points) > 100
    assert [y for _, y in curve.points] == pytest.approx([true(x) for x, _ in curve.points])


@pytest.mark.parametrize("formula", ["1 / z", "sqrt(z^2 - 1)", "exp(1000 / abs(z) / 9)"])
def test_a_curve_breaks_where_it_has_no_value(formula):
    left, right = last_plot(page(f'plot: {{y: "{formula}", over: z}}')).series
    assert left.points[-1][0] < 0 < right.points[0][0]
    assert np.isfinite([*left.points, *right.points]).all()


def test_a_plot_grows_step_by_step_on_axes_that_stay_put():
    built = page("plot: {y: [a1_1, 2 * a1_1], over: x1, points: examples, marks: 10}")
    plots = [built.figures(index)[0] for index in range(len(built))]
    assert [len(plot.series) for plot in plots] == [1, 2, 3, 4]
    assert len({(plot.x_range, plot.y_range) for plot in plots}) == 1
    assert plots[0].series[0].points == ((1, 5), (3, 4))
    assert plots[0].x_range[1] >= 10
    assert built.scope.matrix("height") == ((Decimal(21),),)


def test_a_mark_is_on_its_curve_whichever_batch_comes_next():
    keys = "plot: {y: {formula: a1_1, after: 1}, over: x1, marks: 10, x_range: [0, 10]}"
    curve, mark = last_plot(page(keys, LINE + "training: {batch_size: 1}")).series
    assert mark.points[0] == pytest.approx(curve.points[-1])


@pytest.mark.parametrize("extra", ["points: examples", "marks: 1"])
def test_what_needs_typed_examples_is_refused_on_data(extra):
    with pytest.raises(Refusal, match="needs typed `examples`"):
        page(f"plot: {{y: a1_1, over: x1, {extra}}}", DATA)


def test_a_descent_follows_the_updates():
    built = page("plot: {y: loss, over: w1_1_1, descent: 2}", VALLEY)
    assert last_plot(built).series[-1].points == ((1, 16), (1.8, 5.76), (2.28, 2.074))


def test_a_descent_that_explodes_is_still_drawn_in_finite_numbers():
    plot = last_plot(
        page("plot: {y: loss, over: w1_1_1, descent: 20}", VALLEY.replace("0.05", "1e9"))
    )
    assert np.isfinite([point for series in plot.series for point in series.points]).all()


@pytest.mark.parametrize(
    "layers",
    [
        "[{activation: sigmoid, weights: [[0, 1]]}]",
        "[{weights: [[0, 1]], biases: [0.5]}]",
        "[{activation: softmax, weights: [[0, -1], [0, 1]]}]",
        "[{weights: [[0, 1]], dropout: 0.9}, {activation: sigmoid, weights: [[1]]}]",
    ],
)
def test_decision_regions_run_from_the_top_row_down(layers):
    examples = "[{inputs: [0, -1], target: low}, {inputs: [1, 1], target: high}]"
    text = f"classes: [low, high]\nlayers: {layers}\nexamples: {examples}"
    plot = decision_regions(read(text, Path("lesson.yaml")).lesson)
    half = len(plot.regions) // 2
    assert [set(row) for row in plot.regions] == [{1}] * half + [{0}] * half
    assert [(s.name, s.points) for s in plot.series] == [("low", ((0, -1),)), ("high", ((1, 1),))]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('text: "{los}"', "not a quantity"),
        ('text: "{loss:big}"', "not :big"),
        ('text: "{clerk:%}"', "only :both"),
        ("text: {text: a, when: loss}", "compares nothing"),
        ("text: {text: a, when: Z1 > 0}", "one number, not 2×1"),
        ('text: {text: a, otherwise: "{z9_9}"}', "there is no z9_9"),
        ("work: {a: 1, b: c, c: 2}", 'no "c"'),
        ("work: {a: loss, loss: 2}", "already in use"),
        ("work: {a: [[1, 2]], b: a @ a}", "cannot be paired"),
        ("work: {a: 1 / 0}", "has no value"),
        ("work: {a: {value: [1, 2], columns: [x]}}", "1 label for a side of 2"),
        ("work: {a: {value: 1, fits: false}}", "one product"),
        ("{work: {a: 1, b: a + 1}, ask: a}", "does not work out a"),
        ("plot: {over: z}", "needs `y`"),
        ("plot: {y: z}", "needs `over`"),
        ("plot: {y: loss, over: z1_1}", "cannot be an axis"),
        ("plot: {y: loss, over: x2}", "there is no x2"),
        ("plot: {y: z > 1, over: z}", "cannot be drawn"),
        ("plot: {y: z @ z, over: z}", "single numbers"),
        ("plot: {y: total_down(z), over: z}", "single numbers"),
        ("plot: {y: Z1, over: x1}", "one number"),
        ("plot: {y: ln(z), over: z, x_range: [-2, -1]}", "no value within"),
        ("plot: {y: z, over: z, x_range: [1, 1]}", "the lower first"),
        ("plot: {y: z, over: z, points: examples}", "an input such as x1"),
        ("plot: {y: loss, over: x1, descent: 2}", "a weight or a bias"),
        ("plot: {y: loss, over: updates, marks: 0.5}", "whole number"),
        ("plot: {y: loss, over: updates, x_range: [0, 1e9]}", "over the limit"),
        ("plot: {regions: 0}", "exactly two inputs"),
        ("plot: {regions: 0, y: loss}", "stands alone"),
    ],
)
def test_a_faulty_page_is_refused_with_its_cause_and_line(keys, cause):
    with pytest.raises(Refusal) as refusal:
        page(keys)
    (fault,) = refusal.value.faults
    assert cause in fault.message
    assert fault.line == 6
