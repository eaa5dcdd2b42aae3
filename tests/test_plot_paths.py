"""Plots that compare ways of training."""

import numpy as np
import pytest

from tests.networks import document
from tracer.refusal import Refusal

VALLEY = """
model: {a: {value: -4, learn: true}, b: {value: 1.5, learn: true}, loss: a^2 / 2 + 5 * b^2}
pages:
  - plot: {%s}
"""


def drawn(keys):
    page = document(VALLEY % keys).page(0)
    return page.figures(len(page) - 1)[0].series


def test_paths_follow_the_closed_form_over_level_lines():
    *lines, start, plain, decayed = drawn(
        "over: a, y: b, contours: loss, updates: 20, paths: [step 0.18, 'step 0.1, decay 1']"
    )
    k = np.arange(21)
    assert start.points == ((-4, 1.5),)
    assert plain.points == pytest.approx(np.c_[-4 * 0.82**k, 1.5 * (-0.8) ** k])
    assert decayed.points == pytest.approx(np.c_[-4 * 0.8**k, 1.5 * (-0.1) ** k])
    assert len(lines) >= 5
    for line in lines:
        heights = [a**2 / 2 + 5 * b**2 for a, b in line.points]
        assert max(heights) - min(heights) < 0.02


def test_a_path_of_any_two_quantities_ends_where_it_leaves_the_plot():
    path = drawn("over: b, y: ln(loss), x_range: [-10, 10], paths: [step 0.3]")[-1]
    assert [b for b, _ in path.points] == pytest.approx([1.5, -3, 6])


def test_each_curve_may_train_its_own_way():
    plain, decayed = drawn(
        "over: updates, y: [a, {formula: a, settings: decay 1}], x_range: [0, 3]"
    )
    assert (plain.points[-1][1], decayed.points[-1][1]) == pytest.approx((-4 * 0.9**3, -4 * 0.8**3))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("over: a, y: loss, contours: loss, paths: [step 0.1]", "on each axis"),
        ("over: a, y: b, paths: [optimizer adan]", "adam"),
        ("over: a, y: [b, loss], paths: [step 0.1]", "one quantity across and one up"),
        ("over: a, y: b, x_range: [0, 1], paths: [step 0.1]", "starts outside"),
        ("over: a, y: loss, contours: loss", "goes with `paths`"),
        ("over: c, y: b, paths: [step 0.1]", 'no "c"'),
    ],
)
def test_what_cannot_be_drawn_is_refused(keys, said):
    with pytest.raises(Refusal, match=said):
        drawn(keys)
