"""Questions and tours in the real app, as a keen student and a lazy one meet them."""

import re

import pytest
from monkey import play
from student import Student
from test_questions import NETWORK

from tracer.tutor.kinds import card_of

LESSON = """
pages:
  - text:
      - Hello.
      - {question: Why?, right: Because., wrong: {Never.: Do think.}, explain: Quite so., hint: Hm.}
      - {question: "Raise x1?", predict: z1_1, set: {x1: 2}}
      - {question: Reach it., turn: b2_1, goal: loss < 0.1}
  - trace: forward
    ask: z1_2
    say:
      - {solved: All your own., partly: Some yours., watched: Only watched.}
"""
CLOSED = """
pages:
  - trace: all
    closed_book: true
    intro: Pencil ready.
    ask: [z1_2, loss, dw1_2_1, w1_2_1@1]
    say: [{solved: Passed., watched: Not yet., of: page}]
"""
TOUR = """
pages:
  - trace: all
    tour: [z1_1, {at: loss, say: That is the loss.}, dW2]
  - text: Afterwards.
"""


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setattr("tracer.classroom.variants.fresh_id", lambda: "1")

    def opened(pages, **options):
        (tmp_path / "q.yaml").write_text(NETWORK + pages)
        return Student(tmp_path / "q.yaml", **options)

    return opened


def solve(student):
    card = card_of(student.reader.cursor.question)
    return student.press(card.answer if card.options else f"'{card.answer} enter")


def to_the_end(student, at_a_question=None):
    """Every screen on the way."""
    screens = []
    while not student.reader.is_at_end:
        screens.append(student.words)
        if at_a_question and student.reader.cursor.question:
            at_a_question(student)
        else:
            student.press("space")
    return " ".join([*screens, student.words])


def test_a_keen_student_is_praised_and_scored(opened):
    seen = to_the_end(opened(LESSON), solve)
    assert "Quite so." in seen and "All your own." in seen and "4 of 4 unaided." in seen


def test_holding_space_gets_through_and_is_shown_no_answer(opened):
    seen = to_the_end(opened(LESSON))
    assert "Only watched." in seen and "answered 0 of 4" in seen
    for told in ("Quite so.", "It goes from", "What meets", "0.4 × 1.5", "✓", "Some yours"):
        assert told not in seen


def test_help_of_any_kind_is_not_unaided(opened):
    student = opened(LESSON).press("space h")
    assert "Hm." in student.words
    solve(student).press("space 2")
    assert "does not go down" in student.words and "Down ✗" in student.words
    student.press("down enter space '0.4 enter")
    assert "not met yet" in student.words
    student.press("'4 enter").until("Your turn").press("space space left")
    solve(student)
    seen = to_the_end(student)
    assert "Some yours." in seen and "1 of 4 unaided; 3 more with" in seen


def test_a_hint_after_a_slip_is_in_sight(opened):
    student = opened("pages: [{trace: forward, ask: z1_1}]").press("'1.8 enter")
    assert "likely" in student.text and "Multiply each incoming" in student.press("h").text


def test_a_stray_key_chooses_nothing_and_showing_is_deliberate(opened):
    student = opened(LESSON).press("space enter space 9")
    assert "Why?" in student.words and not student.reader.quiz.tries
    assert "Quite so." in student.press("!").words and "✓" not in student.words


def test_new_numbers_start_unanswered_but_new_words_do_not(opened):
    student = opened(LESSON).press("]").until("Your turn")
    assert "✓" in solve(student).press("t").words
    student.press("space n")
    assert student.reader.cursor.question and student.reader.document.variant
    assert solve(student).reader.score().unaided == 1


def test_new_numbers_at_the_end_of_a_watched_lesson_start_it_again(opened):
    student = opened(LESSON).until("Only watched.").press("n")
    assert student.reader.number == 0 and "4 of 4 unaided" in to_the_end(student, solve)


def test_a_goal_that_an_edit_has_met_is_no_question(opened):
    student = opened(LESSON.replace("loss < 0.1", "loss < 9"))
    seen = to_the_end(student, solve)
    assert "that is no question" in seen and "3 of 3 unaided" in seen


def test_a_goal_is_reached_by_turning(opened):
    student = opened(LESSON).press("space*5 tab enter")
    assert "Nothing has moved" in student.words
    student.press("tab right*30 enter")
    assert "The goal is met" in student.words and student.reader.score().unaided == 1


def test_practice_keeps_the_lessons_own_score(opened):
    student = solve(opened(LESSON).press("space")).press("] p 1")
    solve(student).press("p escape")
    assert student.reader.score().unaided == 2


def test_a_closed_book_has_nothing_to_copy(opened):
    student = opened(CLOSED, size=(160, 50))
    scope = student.reader.page.scope
    unasked = ("z1_1", "z2_1", "a2_1", "dz2_1", "dz1_2", "dw1_2_2")
    secrets = {str(abs(scope.values(name)[0].written)) for name in unasked}

    def look_about(student):
        answer = str(abs(student.reader.cursor.question.answer.written))
        for key in "x c r g l p w m m m left right".split():
            assert not {answer, *secrets} & set(re.findall(r"[\d.]+\d", student.press(key).text))
        solve(student)

    seen = to_the_end(student, look_about)
    assert "You solved 4 of 4 unaided." in seen and "Passed." in seen
    assert not secrets & set(re.findall(r"[\d.]+\d", seen))


def test_jumping_to_the_end_of_a_closed_book_earns_nothing(opened):
    student = opened(CLOSED).press("end home")
    assert "0 of 4 unaided; 4 more" in (seen := to_the_end(student, solve)) and "Passed" not in seen


def test_space_follows_a_tour_from_wherever_the_reader_has_wandered(opened):
    student = opened(TOUR)
    page, cursor = student.reader.page, student.reader.cursor
    assert student.press("space") and cursor.index == page.find("z1_1")
    assert student.press("right right left") and cursor.index == page.find("z1_1") + 1
    assert "Verdict" in student.press("space").words
    assert "That is the loss." in student.press("space").words
    assert student.press("space") and cursor.index == page.find("dw2_1_2")
    assert "Afterwards." in student.press("space").words


def test_a_question_at_a_stop_hides_nothing_of_the_step_before(opened):
    stop = "{at: z1_1, say: {question: Twice that, number: 2 * z1_1}}"
    student = opened(f"pages: [{{trace: all, tour: [{stop}]}}]").until("Twice that")
    assert "[2.3]" in student.text


@pytest.mark.parametrize("pages", [LESSON, CLOSED, TOUR])
def test_random_events_break_nothing(pages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.yaml").write_text(NETWORK + pages)
    play(tmp_path / "q.yaml", 60, 1)


def test_symbols_are_the_authors_choice_and_then_the_readers(opened):
    student = opened("symbols: false\npages: [{trace: forward}]", size=(120, 70)).press("space*3")
    assert "z1_1" not in student.words and "z⁽¹⁾" not in student.words
    assert "z1_1" in student.press("f").words and "z⁽¹⁾" in student.words
    assert "z2_1, a2_1" in student.press("v").words


def test_a_lesson_that_opens_at_a_choice_shows_its_options(opened):
    pages = "pages: [{text: [{question: Which, right: This one., wrong: {That one.: No.}}]}]"
    assert all(option in opened(pages).text for option in ("This one.", "That one."))


def test_a_closed_book_keeps_the_given_matrices_in_view(tmp_path):
    (tmp_path / "q.yaml").write_text(
        "model: {x: [[4, 2, 75], [3, 6, 2]], K: [[2, -3], [4, -2]], z: 'conv(x, K)'}\n"
        "pages: [{trace: forward, closed_book: true, intro: Ready., ask: z}]"
    )
    student = Student(tmp_path / "q.yaml").until("Your turn")
    assert "75" in student.text and "z₁ = ?" in student.text
