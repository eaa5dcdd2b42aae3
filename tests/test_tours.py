"""A tour's prose goes between the steps, and changes none of them."""

from pathlib import Path

import pytest
from test_questions import NETWORK

from tracer.course.load import read
from tracer.pages.page import STRIDES
from tracer.refusal import Refusal
from tracer.tutor.checking import check_with_questions

STOPS = """[{at: z1_1, intro: A, say: [B, C]}, {at: a1_1, intro: D, every_line: true}, Z2,
  {at: dW1, intro: E, say: F}, {at: w2_1_2@1, say: G}]"""


def page_of(keys):
    return read(f"{NETWORK}pages: [{{{keys}}}]", Path("t.yaml")).page(0)


def test_the_arithmetic_is_that_of_the_plain_trace():
    plain, toured = page_of("trace: all"), page_of(f"trace: all, tour: {STOPS}")
    steps = [[k for k, beat in enumerate(page) if beat.line] for page in (plain, toured)]
    moved = dict(zip(*steps, strict=True))
    for old, new in moved.items():
        line = plain[old].line
        assert line.text == toured[new].line.text
        assert toured.index_of(plain.place(old)) == new
        for operand in line.step.operands:
            assert toured.origin(new, operand) == moved.get(plain.origin(old, operand))
        for stride in STRIDES:
            assert new in (span := toured.stops(new, stride)) and all(toured[k].line for k in span)


def test_where_it_stops():
    page = page_of(f"trace: all, ask: loss, tour: {STOPS}")
    said = [x.line.name if x.line else x.blocks[0].prose[0].text for x in map(page.make, page.tour)]
    assert said == [*"ABCD", "a1_1", "z2_1", "Verdict: ", "loss", *"EFG"]
    after_b = page.tour[1]
    assert page[after_b - 1].line.name == "z1_1" == page[page.pictured(after_b + 1)].line.name


def test_a_closed_book_asks_every_result_but_copies_or_else_shows_only_what_is_asked():
    names = [question.name for question in page_of("trace: all, closed_book: true").questions()]
    assert {"z1_2", "loss", "dz1_1", "dw1_2_1", "b2_1@1"} <= set(names) and "db1_1" not in names
    page = page_of("trace: all, closed_book: true, ask: [z1_1, db1_1]")
    moment, cell = page.moment(page.find("db1_1")), lambda name: page.named(name)[0][1]
    shown = {name: moment.shown(cell(name)).text for name in ("z1_1", "z1_2", "dz1_1", "x1")}
    assert shown["z1_1"] == "2.3" and shown["x1"] == "1.5"
    assert not any(x.isdigit() for x in shown["z1_2"] + shown["dz1_1"])


@pytest.mark.parametrize(
    ("intro", "fails"), [("It is {z1_1}.", True), ("Is it 2.3?", True), ("It is {x1}.", False)]
)
def test_check_finds_an_answer_in_a_closed_books_prose(intro, fails):
    keys = f"trace: all, closed_book: true, ask: z1_1, intro: '{intro}', say: 'It was {{z1_1}}.'"
    report = check_with_questions(read(f"{NETWORK}pages: [{{{keys}}}]", Path("t.yaml")))
    assert ["tells z1_1" in str(fault) for fault in report.failures] == [True] * fails


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("trace: forward, tour: loss", "does not work out loss"),
        ("text: Hello, tour: loss", "is for a `trace`"),
        ("text: 'Press {key spacebar}.'", "space"),
        ("question: Why, number: loss", "under a page's `text`"),
        ("trace: all, tour: {loss: Hello}", "write a stop as"),
        ("text: {question: Why, predict: loss, form: x1}", 'mean "from"'),
        ("text: {solved: Bravo}", "needs `watched`"),
    ],
)
def test_refusals(keys, said):
    with pytest.raises(Refusal, match=said):
        page_of(keys)
