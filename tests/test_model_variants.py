"""Variants of an author's model, and of a page of work."""

from decimal import Decimal
from hashlib import sha256

import pytest

from tests.model_lessons import EMBEDDING, MAX_GATE, MODELS, SKIP, TWICE, model
from tests.networks import TOY, document
from tracer.classroom.check_code import check_code
from tracer.classroom.variants import variant_of, varies
from tracer.content.blocks import text_of
from tracer.pages.scope import Scope
from tracer.refusal import Refusal

IDS = [f"student {n}" for n in range(12)]
WORK = """
title: Shopping
pages:
  - work:
      price: {value: [2.5, 4.0, 1.2], vary: true}
      shares: {value: [0.5, 0.3, 0.2], vary: true}
      which: {value: 2, vary: true}
      tax: 3
      bill: dot(price, shares) * tax + price[which]
    expect: {bill: 12.07}
    say: It comes to {bill}.
"""


def numbers(paper, *names):
    scope = Scope(paper.lesson)
    return [x for name in names for row in scope.matrix(name, exact=True) for x in row]


def variants(text, more=""):
    own = model(text, more)
    return own, [variant_of(own, name) for name in IDS]


def digest(paper):
    lesson = paper.lesson
    facts = list(lesson.parameters.values()), [*map(vars, lesson.examples)]
    return sha256(repr(facts).encode()).hexdigest()[:8]


DIGESTS = {
    "three_inputs": "5c0ea333 TVFDX",
    "max_gate": "0de36167 QGHJJ",
    "twice": "e1eec7b2 QQVHJ",
    "skip": "5f282a15 XXZHK",
    "embedding": "54261160 NQWGM",
    "cube": "2f25b6d2 HXRVB",
    "namesakes": "53fb87bd ZFZSF",
}


@pytest.mark.parametrize("name", MODELS)
def test_an_id_gives_the_same_numbers_and_check_code_for_ever(name):
    paper = variant_of(model(MODELS[name]), "Zoë 李")
    assert f"{digest(paper)} {check_code(paper)}" == DIGESTS[name]


@pytest.mark.parametrize("name", MODELS)
def test_numbers_are_new_and_short_and_every_step_has_a_value(name):
    own, papers = variants(MODELS[name])
    assert len(set(map(digest, papers))) >= len(IDS) - 2
    assert len(set(map(check_code, papers))) == len(set(map(digest, papers)))
    for paper in papers:
        assert all(question.answer for question in paper.page(0).questions("units"))
        for table, rows in paper.lesson.parameters.items():
            largest = max(abs(x) for row in own.lesson.parameters[table] for x in row)
            for number in (x for row in rows for x in row):
                assert abs(number) <= max(2 * largest, 5) and len(number.as_tuple().digits) <= 2


def test_the_same_side_of_a_max_wins_and_the_same_gradients_are_zero():
    for paper in variants(MAX_GATE.replace("w: -1", "w: 1.5"))[1]:
        z, w, dx, dy, dz, dw = numbers(paper, "z", "w", "dx", "dy", "dz", "dw")
        assert z - w >= Decimal("0.1") and dx and dy and dz and not dw


def test_gates_and_classes_stay_and_nothing_saturates():
    own, papers = variants(SKIP)
    for paper in papers:
        assert [x > 0 for x in numbers(paper, "h")[:2]] == [x > 0 for x in numbers(own, "h")[:2]]
        assert numbers(paper, "Y") == [1, 0] and numbers(paper, "X") != numbers(own, "X")
        assert all(0.04 < chance < 0.96 for chance in numbers(paper, "output"))


def test_logarithms_and_roots_keep_their_values():
    for paper in variants("model: {a: 2.5, b: 2.2, c: 0.4, loss: ln(a - b) * sqrt(c) / (a - 2)}")[
        1
    ]:
        a, b, c = numbers(paper, "a", "b", "c")
        assert a - b >= Decimal("0.1") and c > 0 and a != 2


def test_indices_and_sizes_stay():
    for paper in variants(EMBEDDING)[1]:
        assert numbers(paper, "tokens", "n") == [2, 3, 2, 2]


@pytest.mark.parametrize(
    ("pin", "same", "other"),
    [("X", "X", "W"), ("v_2", "v_2", "v_1"), ("h", "X W b", "v"), ("v@1", "X W b v", "")],
)
def test_a_pin_holds_what_it_names_and_all_behind_that(pin, same, other):
    own, papers = variants(SKIP, f"pin: [{pin}]")
    assert all(numbers(x, *same.split()) == numbers(own, *same.split()) for x in papers)
    assert (
        any(numbers(x, other) != numbers(own, other) for x in papers) if other else not varies(own)
    )


def test_pinning_all_leaves_only_the_entries_that_ask_to_vary():
    own = document(
        """
pin: all
layers: [{weights: [[2]]}]
examples: [{inputs: [3], target: 4}]
pages:
  - trace: all
  - {model: {a: 2, b: {value: 3, learn: true}, loss: a * b}, examples: [], trace: all}
  - {model: {a: {value: 4, vary: true}, b: 5, loss: a * b}, examples: [], trace: all}
"""
    )
    papers = [variant_of(own, name) for name in IDS]
    assert all(paper.leaves[:2] == own.leaves[:2] for paper in papers)
    assert len({numbers(paper.leaves[2], "a")[0] for paper in papers}) > 1
    assert {numbers(paper.leaves[2], "b")[0] for paper in papers} == {5}


def test_a_pin_that_names_nothing_is_refused():
    with pytest.raises(Refusal, match="ww"):
        variant_of(model(TWICE, "pin: [ww]"), "Ada")


def test_expect_goes_and_pages_that_shared_numbers_still_do():
    pages = "pages: [{trace: all}, {trace: all, training: {learning_rate: 0.5}}]"
    paper = variant_of(model(TWICE, f"expect: {{h: 0.834}}\n{pages}"), "Ada")
    assert not paper.keys.expect
    assert paper.leaves[0].lesson.parameters == paper.leaves[1].lesson.parameters


def test_a_model_on_one_page_leaves_the_dense_numbers_alone():
    page = "{trace: all, model: {w: {value: [[0.5], [0.2]], learn: true}, output: sigmoid(X @ w)}}"
    paper = variant_of(document(f"{TOY}pages: [{page}, {{trace: all}}]"), "Ada")
    assert paper.lesson == variant_of(document(TOY), "Ada").lesson
    assert paper.leaves[0].lesson.examples == paper.lesson.examples


def test_a_large_model_gets_a_new_seed():
    own = model("model: {W: {shape: [20, 20]}, loss: sum(W * W)}\n")
    assert variant_of(own, "Ada").lesson.parameters != own.lesson.parameters


def test_work_varies_where_it_is_asked_to_and_the_rest_follows():
    own = document(WORK)
    paper = variant_of(own, "Ada")
    page = paper.page(0)
    price, shares, (which,), (tax,), (bill,) = map(page.scope.numbers, page.spec.work)
    assert " ".join(map(str, (*price, *shares))) == "3.6 3.7 3.2 0.43 0.27 0.30"
    assert (which, tax, sum(shares)) == (2, 3, 1)
    assert (
        abs(bill - (3 * sum(p * s for p, s in zip(price, shares, strict=True)) + price[1])) < 0.01
    )
    assert text_of(page[len(page) - 1].blocks[0].prose) == f"It comes to {bill}."
    assert not page.spec.expect and check_code(paper) != check_code(own)
    assert varies(own) and not varies(document(WORK.replace("true", "false")))
