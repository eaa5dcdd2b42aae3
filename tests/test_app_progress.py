"""The menu tells seen from solved, and slips are reviewed until they are put right."""

import shutil
from pathlib import Path

import pytest
from networks import SECOND_PATIENT
from student import Student

from tracer.course import catalogue
from tracer.tutor.progress import (
    Bookmark,
    Slipped,
    progress_file,
    read_progress,
    read_slips,
    save_progress,
    save_slip,
)

RELEASED = Path(__file__).parent / "data" / "progress_format_1.sqlite"
ASKING = SECOND_PATIENT + "summary: Two sums.\npages: [{trace: forward, ask: [z1_1, z1_2]}]"
RIGHT, NO_BIAS = ("'0.3 enter", "'0.9 enter"), "'0.2 enter"
TO_THE_END = "end space space end space"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course of one lesson, which asks for two sums."""
    (path := tmp_path / "sums.yaml").write_text(ASKING)
    monkeypatch.setattr(catalogue, "SHELVES", {"Sums": "sums"})
    monkeypatch.setattr(catalogue, "_folder", lambda: tmp_path)
    return path


def answered(*answers):
    student = Student().press("s").catch_up()
    for keys in answers:
        student.until("Your turn").press(keys)
    return student.until("That is the whole lesson").press("escape")


def right_answer(student):
    return f"'{student.reader.cursor.question.answer.written} enter"


def test_watching_is_seen_and_only_unaided_answers_are_solved(course):
    assert "0 solved ● 1 seen" in answered().words
    student = answered(RIGHT[0], f"h {RIGHT[1]}")
    assert "● sums" in student.words and "1 of 2 solved unaided" in student.words
    student = answered("space space", RIGHT[1])  # the first was solved last time
    assert "1 solved ● 0 seen" in student.words and "✓ sums" in student.words
    assert "✓ sums" in answered().words


def test_a_slip_is_reviewed_with_new_numbers_until_it_is_put_right(course):
    student = answered(f"{NO_BIAS} {RIGHT[0]}")
    assert "Review 1 slip" in student.words and "bias" in student.press("home").words.replace(
        "nudge", "bias"
    )
    before = read_progress()
    question = student.press("r").reader.cursor.question
    assert question.name == "z1_1" and str(question.answer.written) != "0.3"
    assert "Review 1 of 1" in student.text and "new numbers" in student.words
    assert "You put 0 of 1 slip right" in student.press(f"h {right_answer(student)} space").words
    student.press("r")
    assert "off your list" in student.press(right_answer(student)).words
    assert "You put 1 of 1" in student.press("space").words and "Review" not in student.text
    assert not read_slips() and read_progress() == before


def test_solving_its_question_unaided_another_day_puts_a_slip_right(course):
    answered(f"{NO_BIAS} {NO_BIAS} {RIGHT[0]}", RIGHT[1])
    assert read_slips() == [Slipped("forgot_bias", "sums", 0, "z1_1", 2)]
    assert "Review" not in answered(RIGHT[0]).text and not read_slips()


@pytest.mark.parametrize("mistake", ["forgot_bias", "gate_ignored", "update_sign", "log10"])
def test_a_slip_from_a_file_that_has_gone_is_asked_where_it_could_be_made_again(mistake):
    from tracer.tutor.kinds import card_of

    save_slip(Slipped(mistake, "/no/such/lesson.yaml", 3, "z9_9"))
    card = card_of((student := Student().press("r")).reader.cursor.question)
    assert mistake in {reply.mistake for reply in card.replies}
    assert "off your list" in student.press(f"'{card.answer} {'enter' * (not card.options)}").words


def test_a_review_is_short_and_can_be_skipped_through():
    slips = "forgot_bias log10 update_sign no_learning_rate error_sign exp_sign not_a_slip".split()
    for mistake in slips:
        save_slip(Slipped(mistake, "toy_patient", 1, "z1_1"))
    student = Student().press("r")
    assert "Review 1 of 5" in student.text
    assert "6 slips" in student.until("You put 0 of 5", most=20).words


def test_a_released_file_opens_in_the_menu_and_resumes_in_a_rewritten_lesson():
    shutil.copy(RELEASED, progress_file())
    student = Student()
    assert "● toy_patient" in student.words and "◐ chain_rule" in student.words
    assert "0 solved ● 1 seen" in student.words
    assert student.burst("ctrl+p 'chain_rule enter").reader.number > 0


def test_a_lesson_with_other_pages_resumes_about_as_far_through():
    pages = len(Student("xor").reader.document.leaves)
    save_progress("xor", Bookmark(99, 7, 100, False))
    reader = Student().burst("ctrl+p 'xor enter").reader
    assert (reader.number, reader.cursor.index) == (pages - 1, 0)


def test_a_wide_menu_looks_into_the_lesson(course):
    student = Student(size=(140, 40)).catch_up()
    assert (
        "Two sums." in student.words
        and "1 Forward ?" in student.words
        and "unit 2" in student.words
    )
