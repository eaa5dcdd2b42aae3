"""The rules by which the course teaches, as far as they can be counted."""

import re
from dataclasses import replace
from functools import cache

import pytest
from student import Student

from tests.course_reader import (
    answer_of,
    in_sight,
    kind_of,
    lesson,
    numbers_in,
    own_pages,
    questions,
    rows_spare,
    stops,
)
from tracer.classroom.variants import variant_of
from tracer.content.blocks import Paragraph
from tracer.course.catalogue import SHELVES, earlier_editions
from tracer.nn.names import X, Y
from tracer.pages.passages import EarnedBeat, questions_in
from tracer.pages.posed import Posed, asks, posed_on
from tracer.pages.worked import Question
from tracer.train.fit import Fit
from tracer.tutor.asked import Asked
from tracer.tutor.judge import judge
from tracer.tutor.key import Key
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.choices import value_of

PARTS = [part for part in SHELVES if part not in ("From books and articles", "The real thing")]
COURSE = [name for part in PARTS for name in SHELVES[part].split()]
ON_DATA = ["wisconsin", "digits", "mnist", "conv_digits"]
BY_HAND = [name for name in COURSE if name not in ON_DATA]
WORKED = [name for x in earlier_editions() if (name := x.partition("@")[0]) not in COURSE]
EVERY = COURSE + WORKED
MOST_STOPS = 26
# What the tutor says when it has no idea where a number came from.
AT_A_LOSS = re.compile(r"Not that|Too (large|small|near|far)|Far too|It is not 0|The sign is wrong")


@cache
def pages(name):
    """With the rows of real data, which wait on training."""
    document = lesson(name)
    rows = [n for n, leaf in enumerate(document.leaves) if leaf.kind == "row" and name != "mnist"]
    return own_pages(document) + [document.page(n) for n in rows]


def asked(name):
    return [(page, question) for page in pages(name) for question in questions(page)]


def typed(name):
    return [(page, x) for page, x in asked(name) if kind_of(x) in ("number", "count")]


def asking_pages(name):
    return sum(asks(leaf.spec, leaf.lesson) for leaf in lesson(name).leaves)


def specs(name):
    return tuple(leaf.spec for leaf in lesson(name).leaves)


def find(name, title, called):
    return next(x for page, x in asked(name) if page.title == title and x.name == called)


@pytest.mark.parametrize("name", BY_HAND)
def test_it_asks_on_three_pages_and_on_half_of_them(name):
    assert asking_pages(name) >= max(3, len(lesson(name).leaves) // 2)


@pytest.mark.parametrize("name", ON_DATA + WORKED)
def test_real_data_and_worked_examples_ask_too(name):
    document = lesson(name)
    count = sum(len(x.spec.ask) + len([*questions_in(x.spec)]) for x in document.leaves)
    assert count >= 2


def test_the_questions_are_of_many_kinds():
    kinds = {name: {x.kind for _, x in questions_in(specs(name))} for name in BY_HAND}
    kinds = {name: found | {"number"} if typed(name) else found for name, found in kinds.items()}
    assert not [name for name, found in kinds.items() if len(found) < 3]
    for kind in ("number", "predict", "right", "turn", "wrong_line"):
        assert sum(kind in found for found in kinds.values()) >= 4, kind


@pytest.mark.parametrize("name", EVERY)
def test_no_answer_is_on_the_screen_and_no_two_are_equal(name):
    answers = []
    for page, question in typed(name):
        answers.append(answer_of(question))
        assert answers[-1] not in numbers_in(in_sight(page, question)), (page.title, question.name)
    assert len(set(answers)) == len(answers)


@pytest.mark.parametrize("name", BY_HAND)
def test_no_question_multiplies_by_an_input_of_1_or_takes_away_a_target_of_0(name):
    for question in (x for _, x in typed(name) if isinstance(x, Question)):
        operands = (x for step in question.step.working for x in step.operands if x.cell)
        assert not {(x.cell.table, abs(x.value)) for x in operands} & {(X, 1), (Y, 0)}


@pytest.mark.parametrize("name", EVERY)
def test_a_long_page_is_a_tour_and_each_passage_fits_the_paper(name):
    for page in pages(name):
        assert len(stops(page)) <= MOST_STOPS, page.title
        for index in (k for k in stops(page) if not page[k].line):
            assert rows_spare(page, index) >= 0, (page.title, index)


@pytest.mark.parametrize("name", EVERY)
def test_a_key_is_named_only_where_it_works(name):
    for page in pages(name):
        said = (b for _, beat in page.prose() for b in beat.blocks if isinstance(b, Paragraph))
        plain = ("".join("" if x.tone == "key" else x.text for x in b.prose) for b in said)
        assert not [text for text in plain if re.search(r"\b[Pp]ress \w", text)]


@pytest.mark.parametrize("name", BY_HAND)
def test_praise_is_earned(name):
    leaves = lesson(name).leaves
    passages = [x for leaf in leaves for x in (*getattr(leaf.spec, "text", ()), *leaf.spec.say)]
    assert any(x.solved and x.solved != x.watched for x in passages)
    assert not [
        x for x in passages if re.search(r"You have done|your own work", x.text + x.watched)
    ]


@pytest.mark.parametrize("name", EVERY)
def test_every_wrong_option_has_a_reply_of_the_lessons_own(name):
    for question in (x for _, x in asked(name) if kind_of(x) in ("right", "predict")):
        card = card_of(question)
        for option in {str(n) for n in range(1, len(card.options) + 1)} - {card.answer}:
            verdict = judge(question, option)
            assert verdict.outcome == "wrong" and len(verdict.message) > 25
            assert "Only the signs matter" not in verdict.message


@pytest.mark.parametrize("name", EVERY)
def test_every_typed_question_foresees_a_slip_and_answers_it(name):
    for page, question in typed(name):
        if isinstance(question, Posed):
            foreseen = question.beat.passage.wrong
            assert foreseen or any(reply.mistake for reply in card_of(question).replies)
            for formula in foreseen:
                verdict = judge(question, str(value_of(formula, page.scope).written))
                assert verdict.outcome == "wrong" and not AT_A_LOSS.match(verdict.message)
            continue
        slips = [slip for slip, _ in Key(Asked.of_question(question, on_screen=True)).slips()]
        verdicts = [judge(question, str(slip.value.written)) for slip in slips]
        replies = [x.message for x in verdicts if x.outcome == "wrong"]
        assert replies and not any(map(AT_A_LOSS.match, replies)), (page.title, question.name)


# Worked out apart from the tutor, as a student might go wrong.
LIKELY = """
toy_patient | Forward | number-1 | -1.1 | nudge
toy_patient | Forward | number-1 | 0 | bend
toy_patient | Forward | number-1 | -0.9 | sign|minus
toy_patient | Sharing the blame | dw2_1_2 | 1.198 | not by the dial|multiplied
toy_patient | Sharing the blame | dw2_1_2 | 0.539 | sign|minus
toy_patient | Sharing the blame | da1_2 | -1.198 | sign|minus
toy_patient | Sharing the blame | da1_2 | -0.539 | dial
toy_patient | The update | w1_1_2@1 | 0.784 | against|subtract
toy_patient | The update | w1_1_2@1 | 3.156 | step size
handshake | Row meets grid | scores_2 | -0.5 | part of the way
handshake | Your turn | scores_2 | 22 | crossed hands
no_nudge | The exact setting | odds | 0.373 | That is the chance
no_nudge | Your turn | at_two | 3 | nudge
straight_line | Meet the first two | answer | -21 | part of the way|nudge
straight_line | Your turn | z2_1 | 8.5 | nudge
collapse | Your turn | z2_1 | 6 | what that clerk says
s_curve | Odds | odds_3 | 3 | odds of no
s_curve | Your turn | chance | 0.818 | sign|−z
wrongness | A better mark | mark_4 | 3 | base 10
wrongness | A whole pile | loss#3 | 0.127 | truth
wrongness | A whole pile | loss | 2.569 | divid
downhill | The smallest machine | loss | -4 | part of the way
downhill | Wiggle it | ratio | -0.1596 | wiggle
downhill | One step | turned | 0.2 | against|subtract
chain_rule | Your turn | dz2_1 | 0.223 | y − p
chain_rule | Your turn | dz2_1 | -0.0386 | already
two_paths | Two answers | loss | 1.69 | part of the way
two_paths | Your turn | answer | 1.2 | part of the way|path
softmax | Your turn | whole | 2.718 | each score first
on_your_own | The whole update | z2_1 | 1.62 | what that clerk says
on_your_own | The whole update | da2_1 | 1.6 | 2
on_your_own | The whole update | da1_1 | 1.12 | path
on_your_own | The whole update | da1_1 | 2.56 | sign|minus
on_your_own | The whole update | dz1_2 | -1.06 | gate
on_your_own | The whole update | dw2_1_1 | 1.12 | not by the dial|multiplied
on_your_own | The whole update | w1_1_1@1 | 0.836 | against|subtract
"""


@pytest.mark.parametrize("row", LIKELY.strip().splitlines())
def test_a_likely_wrong_answer_is_told_why(row):
    name, title, called, answer, reason = row.split(" | ")
    verdict = judge(find(name, title, called), answer)
    assert verdict.outcome == "wrong" and re.search(reason, verdict.message), verdict.message


@pytest.mark.parametrize("name", BY_HAND + WORKED)
def test_every_question_can_be_answered_with_new_numbers(name):
    for variant in ("ada", "bo"):
        for page in own_pages(variant_of(lesson(name), variant)):
            assert all(judge(x, card_of(x).answer).outcome == "right" for x in posed_on(page))


@pytest.mark.parametrize("variant", [None, "ada", "bo", "cy"])
def test_on_your_own_takes_a_shut_gate_a_sum_over_paths_and_a_whole_update(variant):
    document = variant_of(lesson("on_your_own"), variant) if variant else lesson("on_your_own")
    (page,) = (page for page in own_pages(document) if page.spec.closed_book)
    work = {x.name: x for x in page.questions()}
    number = {name: x.answer.written for name, x in work.items()}
    assert number["z1_2"] < 0 and number["da1_2"] and not number["dz1_2"]
    paths = [step.result for step in work["da1_1"].step.working if step.op == "multiply"]
    assert len(paths) == 2 and all(paths)
    learnt = [f"b{k}_{u}" for k in "12" for u in "12"]
    learnt += [f"w{k}_{u}_{i}" for k in "12" for u in "12" for i in "12"]
    moved = {f"{x}@1" for x in learnt if page.scope.matrix(f"{x}@1") != page.scope.matrix(x)}
    assert moved == {name for name in work if "@" in name}
    assert any(isinstance(beat, EarnedBeat) and beat.of_page for _, beat in page.prose())


def trained(settings, *epochs):
    """The study and the practice loss after each of these."""
    fit, losses = Fit(settings), []
    for epoch in epochs:
        fit.allow(epoch)
        fit.train(epoch)
        losses.append([x.loss for x in fit.scores("train", "validation").values()])
    return losses


def test_what_the_data_lessons_foretell_comes_true():
    early, late = trained(lesson("wisconsin").lesson, 30, 200)
    assert late[0] < early[0] and late[1] > 1.2 * early[1]
    wide = lesson("digits").lesson
    narrow = replace(
        wide,
        layers=(replace(wide.layers[0], units=2, biases=wide.layers[0].biases[:2]), wide.layers[1]),
    )
    (many,), (two,) = trained(wide, 40), trained(narrow, 40)
    assert two[0] > 2 * many[0] and two[1] > 2 * many[1]


def test_no_prompt_names_a_cell_by_its_tag():
    for page, question in (x for name in EVERY for x in typed(name)):
        if isinstance(question, Question):
            read = (x.cell for step in question.step.working for x in step.operands if x.cell)
            assert not [x for x in (question.step.cell, *read) if "_" in page.describe(x)]


def test_space_alone_reaches_the_toys_landmarks_in_half_the_presses_that_it_took():
    student, screens = Student("toy_patient"), []
    while "That is the whole lesson" not in student.words:
        screens.append(student.words)
        student.press("space")
    assert len(screens) <= 169 // 2
    assert any("Your turn" in screen for screen in screens[:20])
    sights = "= −0.1|= −1.3|≈ 0.607|≈ 0.622|= 0.475|= −0.378|the S-curve follows|slopes are proved"
    ahead = iter(screens)
    assert all(any(sight in screen for screen in ahead) for sight in sights.split("|"))


@pytest.mark.parametrize(("is_diligent", "verdict"), [(True, "You can do"), (False, "not yet")])
def test_on_your_own_praises_only_whoever_did_it(is_diligent, verdict):
    student = Student("on_your_own").press("]")
    for question in questions(lesson("on_your_own").page(1)) if is_diligent else ():
        student.press(f"space '{answer_of(question)} enter")
    assert ("You can do" in student.until(verdict, most=60).words) == is_diligent


def test_the_toy_goes_back_through_open_gates_first_and_leaves_algebra_to_the_end():
    document = lesson("toy_patient")
    kinds = [leaf.kind for leaf in document.leaves]
    phases = [getattr(leaf.spec, "trace", ()) for leaf in document.leaves]
    first_back = document.page(phases.index(("backward",))).scope
    assert all(x for name in ("dW1", "dW2") for row in first_back.matrix(name) for x in row)
    assert kinds.index("algebra") > phases.index(("update",))
    assert document.page(0).figures(0)
