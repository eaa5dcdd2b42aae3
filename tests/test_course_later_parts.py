"""The parts of the course after the dense network: their figures, against PyTorch."""

import pytest
import yaml

from tracer.classroom.variants import variant_of
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.pages.scope import Scope
from tracer.train.fit import Fit

BY_HAND = (
    "any_graph perceptron weight_decay optimisers convolution pooling through_time lstm norms "
    "attention transformer_block"
).split()


def in_torch(lesson, page):
    from tests.torch_lessons import Page

    training = lesson.get("training", {}) | page.get("training", {})
    model = page.get("model", lesson.get("model"))
    if "work" in page:
        return Page(page["work"], borrowed=model and Page(model).after(0))
    return model and Page(model, training)


@pytest.mark.parametrize("name", BY_HAND)
def test_pytorch_finds_the_figures_of_its_models_and_work(name):
    pytest.importorskip("torch")
    """Give or take one in the last digit, which the pencil's rounding may move."""
    lesson, compared = yaml.safe_load(find(name).read_text(encoding="utf-8")), 0
    for page, leaf in zip(lesson["pages"], load(find(name)).leaves, strict=True):
        for quantity, figures in leaf.spec.expect.items() if in_torch(lesson, page) else ():
            found = in_torch(lesson, page).value(quantity)
            for figure, number in zip(figures, found, strict=True):
                last_digit = 10.0 ** min(-3 * (figure == int(figure)), figure.as_tuple().exponent)
                assert number == pytest.approx(float(figure), abs=last_digit), quantity
                compared += 1
    assert compared >= 10


@pytest.mark.parametrize(("price", "is_wild"), [(0, True), (0.05, False)])
def test_the_seedling_shrinks_only_without_the_fine(price, is_wild):
    torch = pytest.importorskip("torch")
    from tests.torch_lessons import tensor

    lesson = load(find("weight_decay")).leaves[0].lesson
    scope = Scope(lesson)
    w1, b1, w2, b2, x, y = (
        tensor([list(map(float, row)) for row in scope.matrix(name)]).requires_grad_()
        for name in "W1 B1 W2 B2 X Y".split()
    )
    optimiser = torch.optim.SGD([w1, b1, w2, b2], lr=0.03, momentum=0.9, weight_decay=price)
    for _ in range(2000):
        heights = (x @ w1.T + b1).tanh() @ w2.T + b2
        optimiser.zero_grad()
        ((heights - y) ** 2).mean().backward()
        optimiser.step()
    assert bool((heights.diff(dim=0) < 0).any()) == is_wild
    assert bool(((heights - y).abs() < 0.01).all()) == is_wild


@pytest.mark.parametrize("name", BY_HAND)
def test_only_its_last_page_has_new_numbers_in_a_variant(name):
    document = load(find(name))
    *taught, last = variant_of(document, "ada").leaves
    assert tuple(taught) == document.leaves[:-1] and last != document.leaves[-1]


def test_the_convolutional_network_passes_its_exam():
    fit = Fit(load(find("conv_digits")).lesson)
    fit.train(40)
    assert fit.scores("test")["test"].measure >= 0.97
