"""No way out of a lesson loses an edit unasked, and none nags a reader who has nothing to lose."""

import os
import signal
from random import Random

import pytest
from networks import SECOND_PATIENT
from student import Student

from tracer.classroom.variants import variant_of
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.tutor.progress import home_folder
from tracer.ui.menu import Menu

EDIT = "g 'z1_1 enter e '7 enter escape b"
ASKED, OFFERED = "your edits are not saved", "edits from last time"
WAYS_OUT = ["escape", "q", "ctrl+c", "? q", "? v q", "v ctrl+c", "e ctrl+c", "c enter q", "n"]
WAYS_OUT += ["ctrl+q", "ctrl+p ctrl+c", "ctrl+p 'xor enter"]


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "lesson.yaml").write_text(SECOND_PATIENT + "pages: [{trace: all}]")
    return path


def has_seven(document):
    layer = document.lesson.layers[0]
    return 7 in (*layer.weights[0], *layer.biases)


def has_left(student):
    if student.has_quit or isinstance(student.app.screen, Menu):
        return True
    return "variant" in student.text or student.reader.document.path.stem == "xor"


def drafts():
    return list(home_folder().glob("drafts/*/*.yaml"))


@pytest.mark.parametrize("way", WAYS_OUT)
def test_every_way_out_asks_and_can_be_called_off(path, way):
    student = Student(path).press(f"{EDIT} {way}")
    assert ASKED in student.words and not has_left(student)
    assert has_seven(student.press("escape").reader.document) and not has_left(student)


@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize("answer", ["s enter", "d"])
def test_once_answered_it_goes_on_its_way(path, way, answer):
    student = Student(path).press(EDIT).catch_up(2).press(f"{way} {answer}")
    assert has_left(student)
    student.close()
    saved = [has_seven(load(file)) for file in path.parent.glob("*_edited.yaml")]
    assert saved == ([] if answer == "d" else [True]) and not drafts()


@pytest.mark.parametrize("before", ["t x m", f"{EDIT} u", f"{EDIT} S enter t", "n n u", "e escape"])
@pytest.mark.parametrize("way", ["escape", "q"])
def test_with_nothing_to_lose_there_is_no_question(path, before, way):
    student = Student(path).press(f"{before} {way}")
    assert student.has_quit if way == "q" else isinstance(student.app.screen, Menu)
    student.close()
    assert not drafts()


@pytest.mark.parametrize(
    "before",
    [f"{EDIT} S enter e '8 enter escape", f"n {EDIT}", f"{EDIT} n d u", f"{EDIT} q s 'x/y enter"],
)
def test_edits_that_no_file_holds_are_still_asked_about(path, before):
    student = Student(path).press(f"{before} q")
    assert ASKED in student.words and not student.has_quit


def test_a_changed_file_does_not_replace_edits_unasked(path):
    student = Student(path).catch_up().press(EDIT)
    path.write_text(path.read_text() + "\ndigits: 4")
    student.saved()
    assert has_seven(student.press("space").reader.document)
    student.saved()
    assert student.press("d").reader.lesson.digits == 4 and not has_seven(student.reader.document)
    assert has_seven(student.press("u").reader.document)


def test_saving_over_the_open_file_raises_no_question(path):
    student = Student(path).catch_up().press(f"{EDIT} S ctrl+u 'lesson enter y")
    student.saved()
    assert has_seven(student.reader.document) and student.press("q").has_quit


def test_undo_goes_all_the_way_back(path):
    student = Student(path).press("e")
    student.burst(" ".join(f"'{number} enter" for number in range(10, 220))).burst("u*210")
    assert student.reader.lesson == load(path).lesson


@pytest.mark.parametrize("ending", ["", "q q", "ctrl+c ctrl+c"])
def test_edits_that_were_left_are_offered_next_time(path, ending):
    path.write_text("\n".join(x for x in path.read_text().splitlines() if "title" not in x))
    first = Student(path).press(EDIT).catch_up().press(ending)
    assert first.has_quit == bool(ending)
    assert OFFERED in Student(path).catch_up().words
    student = Student(path).catch_up().press("y")
    assert student.reader.lesson == first.reader.lesson and len(drafts()) == 1
    assert student.press("q s enter").has_quit and has_seven(load(path.with_stem("lesson_edited")))
    student.close()
    assert OFFERED not in Student(path).catch_up().words


@pytest.mark.parametrize("name", ["toy_patient", "mazur", "xor"])
def test_a_draft_outlasts_a_change_to_its_lesson(path, name):
    path.write_bytes(find(name).read_bytes())
    first = Student(path).press("e '7 enter escape q q")
    path.write_text(SECOND_PATIENT + "pages: [{trace: all}]")
    student = Student(path).catch_up().press("y S enter")
    assert load(path.with_stem("lesson_edited")).lesson.unworded == first.reader.lesson.unworded
    variant = student.press("n").reader.document
    assert variant.lesson.unworded == variant_of(load(path), variant.variant).lesson.unworded


def test_a_draft_that_cannot_be_kept_is_not_promised(path, monkeypatch):
    monkeypatch.setenv("TRACER_HOME", str(path / "home"))
    student = Student(path).press(EDIT).catch_up().press("q q")
    assert "Cannot be written" in student.text and not student.has_quit


def test_quitting_waits_for_an_edit_under_way_unless_it_is_repeated(path):
    student = Student(path, prompt=False).press("e '7 enter ctrl+c")
    assert ASKED in student.catch_up().words and not student.has_quit
    assert Student(path, prompt=False).press("e '7 enter ctrl+c ctrl+c").has_quit


@pytest.mark.parametrize("seed", range(30))
def test_careless_keys_never_lose_an_edit(path, seed):
    """Only `u` and `d` give an edit up, and these keys leave them out."""
    keys = "escape escape q q ctrl+c n s S y enter space w b ? v e c p t ] ["
    random, student = Random(seed), Student(path).press(EDIT)
    for _ in range(25):
        if not has_left(student):
            student.press(random.choice(keys.split()))
    student.close()
    assert any(
        has_seven(load(file))
        for file in (*drafts(), *filter(os.path.isfile, path.parent.iterdir()))
    )


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "closed terminal"])
def test_edits_outlast_the_process(path, ending):
    from terminal import TRACER, Terminal

    with Terminal(*TRACER, path) as terminal:
        terminal.wait_for("quit")
        terminal.send("e", "7", "enter")
        terminal.wait_for("edited")
        if ending == "closed terminal":
            terminal.child.ptyproc.fileobj.close()
        else:
            terminal.child.kill(signal.Signals[ending])
        terminal.child.wait()
    assert [has_seven(load(draft)) for draft in drafts()] == [True]


def test_after_why_escape_goes_back(path):
    student = Student(path).press("end left*20")
    there = student.text
    assert student.press("w 1 w 1").text != there
    while student.reader.trail:
        student.press("escape")
    assert student.text == there


def test_escape_puts_away_the_answer_to_why_and_stays(path):
    student = Student(path).press("w 1")
    assert "No step here works it out" in student.words
    assert "No step here" not in student.press("escape").words and not has_left(student)
    assert has_left(student.press("escape"))


def test_escape_forgets_a_jump_once_the_reader_has_read_on():
    student = Student("toy_patient@1").press("] g '5 enter")
    assert "b jump back" in student.text
    assert has_left(student.until("That is the whole lesson").press("escape"))
