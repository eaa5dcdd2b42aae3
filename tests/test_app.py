"""The app, by key presses."""

import os
import re
from pathlib import Path

import pytest
from monkey import play
from networks import SECOND_PATIENT, TOY, wide_network, written
from student import Student

from tests.course_reader import ON_PAPER
from tracer.course.load import load
from tracer.nn.names import Quantity
from tracer.steps.run import run_of
from tracer.tutor.progress import read_progress

SNAPSHOTS = Path(__file__).parent / "snapshots"
MARKUP = 'W[i] [/x] [@click=app.quit]go[/] <b>2*3*4</b> #read("x") $x$'


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_lesson(text=SECOND_PATIENT, **options):
        (path := tmp_path / "lesson.yaml").write_text(text, encoding="utf-8")
        return Student(path, **options)

    return open_lesson


def step(student):
    return int(re.search(r"step ([\d,]+) of", student.text)[1].replace(",", ""))


def current(student):
    return " ".join(re.search(r"│ ▶ ([^│]*)", student.text)[1].split())


@pytest.mark.parametrize(
    ("name", "keys", "size"),
    [
        ("forward", "space*6", (80, 24)),
        ("backward", "g 'dw1_1_2 enter space", (80, 24)),
        ("update", "end", (140, 40)),
        ("matrices", "m space*6", (80, 24)),
        ("editor", "e down '0.25", (80, 24)),
        ("question", "p 2 h h h", (80, 24)),
        ("paths", "c enter end", (80, 24)),
        ("help", "?", (80, 24)),
        ("narrow", "space*6", (44, 14)),
    ],
)
def test_snapshot(opened, name, keys, size):
    """UPDATE_SNAPSHOTS=1 rewrites them, to be looked over in the diff."""
    screen, path = opened(size=size).press(keys).text + "\n", SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    assert screen == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ON_PAPER)
def test_nothing_in_a_lesson_is_cut_off_at_80_by_24(name):
    student = Student(name)
    while not student.reader.is_at_end:
        assert "cannot be shown" not in student.text
        assert not re.search(r"[^\s─━]…│?$", student.text, re.MULTILINE), student.text
        student.press("space")


def test_back_home_and_end(opened):
    student = opened().press("space*5 left")
    assert step(student) == 5
    assert "0.5599" in current(student.press("end")) and step(student) == 55
    assert step(student.press("home")) == 1
    assert "2/2" in student.press("end right").text
    assert step(student.press("left")) == 55


def test_nothing_is_shown_before_it_is_worked_out(opened):
    student = opened()
    while "≈ 0.401" not in student.text:
        assert "0.401" not in student.text
        student.press("space")


def test_strides(opened):
    student = opened()
    assert "max(0, 0.3)" in current(student.press("s space"))
    assert "max(0, 0.9)" in current(student.press("home s space"))
    assert "0.401" in current(student.press("home s space"))


def test_autoplay_runs_until_a_key_stops_it(opened):
    student = opened().press("a").catch_up(3)
    assert step(student) == 5
    assert step(student.press("left").catch_up(3)) == 4


def test_both_vocabularies_and_exact_values(opened):
    student = opened().press("g 'loss enter x")
    assert "exact 0.913015" in student.text and "Loss" in student.text
    assert "Wrongness" in student.press("t").text and "0.914" in current(student)


def test_why_goes_to_the_source_and_back(opened):
    student = opened().press("g 'dw2_1_1 enter")
    asked_at = step(student)
    assert "max(0, 0.3)" in current(student.press("w 2"))
    assert "0.2 + 0.1" in current(student.press("w"))
    assert step(student.press("b b")) == asked_at
    assert "0.401 − 1" in current(student.click("−0.599 × 0.3"))


def test_zeros_fold_into_a_line_that_opens(opened):
    student = opened(TOY).until("2 steps that only multiply by 0")
    assert "−0.378 × 0 = 0" in current(student.press("o"))


def test_an_edit_keeps_the_place_marks_the_change_and_can_be_undone(opened):
    student = opened().press("g 'z1_1 enter")
    assert "0.2 + 1.5 = 1.7 z1_1 was 0.3" in current(student.press("e '1,5 enter escape"))
    assert "0.2 + 0.1 = 0.3" in current(student.press("u"))
    assert "not a number" in student.press("e 'abc enter").text


def test_a_target_that_the_loss_cannot_take_is_refused(opened):
    assert "from 0 to 1" in opened().press("e up end '7 enter").words


def test_running_updates_moves_the_lesson_on(opened):
    student = opened().press("r '1000 enter").catch_up(40)
    assert "1,000 of 1,000 updates made" in student.text
    (loss,) = written(SECOND_PATIENT, "loss@1000")
    assert loss in current(student.press("escape g 'loss enter"))


def test_saving_asks_before_it_replaces_a_file(opened, tmp_path):
    student = opened().press("e '7 enter escape S enter")
    saved = tmp_path / "lesson_edited.yaml"
    assert run_of(load(saved).lesson).value(Quantity.parse("w1_1_1")).written == 7
    saved.write_text("mine")
    assert "already exists" in student.press("S enter").text
    student.press("enter")
    assert saved.read_text() == "mine"


def test_a_saved_file_is_taken_up_in_place_and_a_broken_one_is_not(opened, tmp_path):
    student = opened().press("g 'z1_2 enter").catch_up()
    for text, sight in (("[0.1, 5]", "1.1 + 5 = 6.1"), ("[0.1, x]", "lesson.yaml:5")):
        (tmp_path / "lesson.yaml").write_text(SECOND_PATIENT.replace("[0.1, -0.2]", text))
        student.saved()
        assert sight in student.words
    assert "6.1" in current(student.press("escape"))


def test_practice_names_a_slip_and_sums_up(opened):
    student = opened().press("p 2")
    assert "Your turn" in student.text and "0.3" not in student.text
    assert "bias" in student.press("'0.2 enter").text and "0.3" not in student.text
    assert "✓" in current(student.press("'.3 enter"))
    assert "no_nudge" in student.press("p").text


def test_keys_pressed_during_slow_work_are_not_lost(opened):
    student = opened(prompt=False).press("end space*3")
    assert "sympy is working" in student.text
    assert step(student.catch_up()) == 3
    assert step(student.press("t left").catch_up(3)) == 2


@pytest.mark.parametrize(
    "keys",
    [
        "] e tab tab tab '5 down escape ] ] ] ] ] ] ] ] ] ] e",
        "] e '5 tab '7 enter enter space",
        "] ? space v escape space",
        "escape down down",
    ],
)
def test_keys_kept_during_slow_work_act_as_if_pressed_one_by_one(keys):
    patient = Student("toy_patient@1").press(f"t {keys}")
    hasty = Student("toy_patient@1", prompt=False).press(f"t {keys}")
    hasty.app.prompt = True
    assert hasty.catch_up().text == patient.text


def test_undo_to_a_network_of_another_shape_closes_the_editor(opened, tmp_path):
    student = opened("layers: [{weights: [[2]]}]\nexamples: [{inputs: [3]}]").catch_up()
    student.press("e '4 enter escape")
    (tmp_path / "lesson.yaml").write_text(TOY)
    student.saved()
    assert "3 × 4 = 12" in student.press("d e tab tab u").words and not student.reader.mode


def test_the_menu_resumes_where_the_student_stopped():
    student = Student().press("enter space*6")
    there = student.text
    assert "You stopped on page 2" in student.press("escape").text
    assert student.press("enter").text == there
    student.until("That is the whole lesson").press("escape")
    assert read_progress()["toy_patient"].finished and "1 seen" in student.text


def test_a_title_is_shown_as_typed(opened):
    assert MARKUP in opened(TOY.replace("Toy", f"'{MARKUP}'")).text


def test_a_wide_layer_is_a_window_that_can_skip_zeros(opened):
    student = opened(wide_network()).press("g '801 enter")
    assert "↑ 396 more" in student.text and "1 of 100" in student.text
    plain, skipping = (step(student.press(keys)) for keys in ("home space*40", "z home space*40"))
    assert skipping > 1.5 * plain
    assert "Largest first" in student.press("l").text


@pytest.mark.parametrize("name", ["toy_patient", "downhill", "three_tokens", "wisconsin"])
def test_random_events_break_nothing(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play(name, 60, seed=0)
