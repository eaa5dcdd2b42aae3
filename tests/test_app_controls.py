"""Typing, typing ahead, the command palette, scrolling and selecting, on the real app."""

import re
from random import Random

import pytest
from networks import SECOND_PATIENT, wide_network
from student import Student, keys_in

from tracer.course.catalogue import bundled, listing
from tracer.refusal import Refusal
from tracer.ui.keys import KEYS
from tracer.ui.staging import Staging

TRACE = SECOND_PATIENT + "pages: [{trace: all}]"
MARKUP = "[/x] [b]W[i] $x"
PLACES_TO_TYPE = {"answer": "p 2", "editor": "e", "go": "g", "save": "S ctrl+u", "run": "r"}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_lesson(text=TRACE, **options):
        (path := tmp_path / "lesson.yaml").write_text(text, encoding="utf-8")
        return Student(path, **options)

    return open_lesson


def step(student):
    return student.reader.cursor.index + 1


@pytest.mark.parametrize("place", [*PLACES_TO_TYPE.values(), "r enter r"], ids=str)
def test_a_typed_line_can_be_mended_anywhere(opened, place):
    student = opened().press(f"{place} '1357 left left '4 home delete right '2 end backspace")
    assert re.search(r"[:›] 3245 ", student.text), student.text
    assert re.search(r"[:›] 32489 65 ", student.press("left").paste("89\n6\n").text)


def test_a_paste_begins_an_answer_and_is_never_taken_for_keys(opened):
    student = opened().paste("qq  ]")
    assert step(student) == 1 and not student.has_quit
    assert "✓" in student.press("p 2").paste("0.3").press("enter").text


def test_moving_along_an_answer_does_not_give_it_away(opened):
    student = opened().press("p 2 '9 left left right right right")
    assert re.search(r"[=›:] 9 ", student.text) and student.reader.cursor.question


def test_the_editor_goes_on_to_the_next_cell_from_the_end_of_a_number(opened):
    student = opened().press("e '7 right '8 right")
    assert student.reader.lesson.layers[0].weights[0] == (7, 8)


@pytest.mark.parametrize("seed", range(6))
def test_a_burst_of_keys_acts_as_they_do_one_by_one(opened, seed):
    phrases = "g 'lss left left 'o enter|e '25 home '- enter escape|space*3|left|? escape|v space*9"
    phrases += "|p down enter '0.3 enter p escape|w down enter b|ctrl+p 'z1_2 enter|m|x|t|u"
    keys = " ".join(Random(seed).sample(phrases.split("|"), 6))
    assert opened().burst(keys).text == opened().press(keys).text


def test_a_burst_waits_for_work_on_real_threads(opened):
    student = opened(threads=True).burst("e '7 enter escape g 'z1_1 enter S enter")
    while "Saved as" not in student.words:
        assert student.app.typed_ahead or student.app.is_busy, student.text
        student.wait(0.01)
    assert "−2.3 + 0.1 = −2.2" in student.words


def test_an_ordinary_key_lays_nothing_out(opened, monkeypatch):
    student, passes = opened(size=(120, 36)).press("space"), []
    compositor = student.app.screen._compositor
    reflow = compositor.reflow
    monkeypatch.setattr(compositor, "reflow", lambda *a: passes.append(a) or reflow(*a))
    student.press("space*8 left*2")
    assert not passes
    student.press("g")
    assert passes


def test_the_palette_lists_every_action_and_lesson_and_page(opened):
    student = opened(SECOND_PATIENT).press("ctrl+p")
    listed = [
        option.hit.prompt.plain for option in student.app.screen.query_one("CommandList").options
    ]
    kinds = [line.split()[0] for line in listed]
    assert kinds.count("key") >= sum(map(len, KEYS.values())) + 4 and kinds.count("page") == 2
    assert [line.split()[1] for line in listed if line.startswith("lesson")] == list(bundled())


def test_the_palette_acts_and_goes_to_quantities_pages_and_lessons(opened):
    student = opened(SECOND_PATIENT).burst("ctrl+p 'exact enter")
    assert student.reader.habits.exact
    assert step(student.burst("ctrl+p 'dw2_1_1 enter")) == student.reader.page.find("dw2_1_1") + 1
    assert student.burst("ctrl+p 'page space '2 enter").reader.number == 1
    assert listing("xor").title in student.burst("ctrl+p 'xor enter").text
    assert listing("mazur").title in Student().burst("ctrl+p 'mazur enter").text


def test_the_palette_finds_any_of_many_quantities_and_lists_few(opened):
    student = opened(wide_network() + "pages: [{trace: all}]").burst("ctrl+p 'dw1")
    assert 0 < student.app.screen.query_one("CommandList").option_count <= 40
    assert step(student.burst("'_57_300 enter")) == student.reader.page.find("dw1_57_300") + 1


def test_an_authors_words_are_never_markup(opened):
    student = opened(SECOND_PATIENT + f"pages: [{{trace: all, title: '{MARKUP}'}}]")
    assert MARKUP in student.text
    assert student.burst("ctrl+p '[/x]").text.count("[/x]") >= 2
    assert f"› {MARKUP}" in student.press("escape g").paste(MARKUP).text


def thumb(student):
    return [(line.rindex("┃"), y) for y, line in enumerate(student.lines) if "┃│" in line]


def test_the_scrollbar_reaches_both_ends_of_a_long_paper(opened):
    student = opened(wide_network() + "pages: [{trace: all}]", size=(60, 24)).press(
        "g '90000 enter"
    )
    (x, foot), there = thumb(student)[-1], student.text
    student.drag((x, foot), (x, foot // 2))
    assert "▶" not in student.text and abs(thumb(student)[0][1] - foot // 2) <= 1
    assert "Layer 1, unit 1 " in student.drag(thumb(student)[0], (x, 0)).text
    assert student.drag(thumb(student)[0], (x, 23)).text == there and step(student) == 90000


def test_the_wheel_reads_back_and_returns(opened):
    student = opened().press("end")
    there = student.text
    assert "Layer 1, unit 1 " in student.wheel(-90).text.split("Trace")[1]
    assert student.wheel(90).text == there


@pytest.mark.parametrize("keys", ["?", "v", "escape"])
def test_long_lists_have_a_scrollbar_that_moves(opened, keys):
    student = opened().press(keys)
    assert thumb(student)[0] < thumb(student.press("end"))[0]


def test_selecting_copies_and_does_not_step(opened):
    student = opened().press("space")
    x, y = student.find("1.2 × 1.0")
    student.drag((x, y), (x + 8, y)).press("ctrl+c")
    assert student.app.clipboard == "1.2 × 1.0" and step(student) == 2 and not student.has_quit
    assert step(student.drag((x, y), (x + 8, y)).click((x + 20, y))) == 2
    assert step(student.click((70, 21)).click((70, 21))) == 4
    assert student.press("ctrl+c").has_quit


def test_the_mouse_works_the_footer_the_bar_a_list_and_earlier_lines(opened):
    student = opened().click("space next").click("space next")
    assert step(student) == 3
    assert step(student.click("times  −0.5 × 2.0")) == 1
    x, y = student.find(" step 1 of")
    assert step(student.click((x - 2, y))) == 55
    assert student.press("p").click("2  each unit").reader.quiz.asking == "units"


def test_the_last_page_leads_to_the_next_lesson_but_space_stays():
    names = list(bundled())
    student = Student("hmkcode").press("]*20 end").until("That is the whole lesson")
    onward = listing(names[names.index("hmkcode") + 1]).title
    assert onward in student.press("space*2").words and "next lesson" in student.text
    assert student.press("enter").reader.document.title == onward


def test_a_window_too_small_says_so_and_recovers(opened):
    student = opened().press("space g 'lo")
    there = student.text
    assert "needs a window" in student.resize(30, 8).words
    assert student.resize(80, 24).text == there


def test_a_step_that_is_refused_says_why_and_can_be_left(opened, monkeypatch):
    student = opened()
    page = student.reader.page
    make = page.make

    def refusing(index):
        if index == 1:
            raise Refusal("too large")
        return make(index)

    monkeypatch.setattr(page, "make", refusing)
    assert "too large q quits" in student.press("space").words
    assert step(student.burst("f1 space")) == 3 and "too large" in student.words
    assert "▶" in student.press("home").text


@pytest.mark.parametrize(
    "keys", ["q ctrl+p", "q g '5", "ctrl+p ctrl+c", "ctrl+p ctrl+p 'x ctrl+q ?"]
)
def test_keys_after_quitting_are_dropped(opened, keys):
    student = opened().burst(keys)
    assert student.has_quit and not student.reader.mode


def test_figures_drawn_ahead_are_those_of_the_step(opened, monkeypatch):
    keys = "space*3 m space left left m m e '7 enter escape space t space l space l p 2 space*3"

    def screens():
        student = opened(size=(120, 36))
        return [student.press(key).wait(0.03).text for key in keys_in(keys)]

    ready_for, used = Staging.ready_for, []
    monkeypatch.setattr(Staging, "ready_for", lambda *a: used.append(x := ready_for(*a)) or x)
    ahead = screens()
    monkeypatch.setattr(Staging, "prepare", lambda *_: None)
    assert sum(map(bool, used)) >= 5 and ahead == screens()


@pytest.mark.parametrize("keys", ["pagedown", "'zzzqqq pagedown pageup", "'exact pagedown"])
def test_paging_in_the_palette_before_its_list_is_drawn(opened, keys):
    student = opened(SECOND_PATIENT).burst(f"ctrl+p {keys}")
    assert "step 2 of" in student.press("escape space").text
