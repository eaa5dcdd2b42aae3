"""A homework, an exam question and a lecture, from the file to the marks."""

import csv
import re
import shutil
from pathlib import Path

import pytest

from tracer.cli import run

LESSONS = sorted((Path(__file__).parent / "lessons").glob("*.yaml"))
CLASS_SET = "--class class.csv --output set.txt --answers answers.csv"


@pytest.fixture
def tracer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for lesson in LESSONS:
        shutil.copy(lesson, tmp_path)
    write("class.csv", "name,id\nAda,007\nZoë,1e3\n=Bo,s3\n't Hooft,\n")
    return lambda command: (run(command.split()), "".join(capsys.readouterr()))


def text_of(name):
    return Path(name).read_text(encoding="utf-8-sig")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def edit(name, old, new):
    assert old in text_of(name)
    write(name, text_of(name).replace(old, new))


def copy_the_keys():
    """Every student writes what their key says."""
    header, *rows = text_of("answers.csv").splitlines()
    answers, count = re.findall(r" = (\S+)", text_of("set-key.txt")), header.count(",Q")
    own = (answers[k : k + count] for k in range(0, len(answers), count))
    filled = (",".join([row[:-count], *cells]) for row, cells in zip(rows, own, strict=True))
    write("answers.csv", "\n".join([header, *filled]))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_each_lesson_passes(tracer, lesson):
    assert tracer(f"check {lesson.name}")[0] == 0


@pytest.mark.parametrize("lesson", ["rent.yaml", "iris.yaml"])
@pytest.mark.parametrize("on_a_page", [False, True])
def test_the_keys_answers_earn_the_keys_marks(tracer, lesson, on_a_page):
    if on_a_page:
        ask = re.search(r"(?m)^ask.*\n", text_of(lesson))[0]
        write(lesson, f"{text_of(lesson).replace(ask, '')}    {ask}")
    assert tracer(f"export {lesson} {CLASS_SET}")[0] == 0
    copy_the_keys()
    assert tracer(f"mark {lesson} --class answers.csv -o marks.csv") == (
        0,
        "4 students, with a mean of 10.0 of 10.\n",
    )
    assert text_of("set-key.txt").count("10 marks") == 4


def test_typed_answers_are_never_replaced(tracer):
    assert [tracer(f"export rent.yaml {CLASS_SET}")[0] for _ in range(2)] == [0, 0]
    copy_the_keys()
    typed = text_of("answers.csv")
    status, said = tracer(f"export rent.yaml {CLASS_SET}")
    assert (status, text_of("answers.csv")) == (2, typed) and "may hold answers" in said


def test_columns_may_be_question_numbers_and_missing_ones_are_named(tracer):
    write("answers.csv", "name,1,Q2,Question 3\nAda,2.2,9.425,13.25\n")
    _, said = tracer("mark rent.yaml --class answers.csv --same -o marks.csv")
    assert next(csv.DictReader(text_of("marks.csv").splitlines()))["total"] == "3"
    assert "Not marked, and not in the total: Q4 loss; Q5" in said


@pytest.mark.parametrize(
    ("headings", "fault"),
    [
        ("Q1,z1_1", "two columns for z1_1"),
        ("Q9", "the worksheet has 8 questions"),
        ("z1_1 (page 2)", "page 2 does not ask for z1_1"),
    ],
)
def test_a_column_that_would_be_mismarked_is_refused(tracer, headings, fault):
    other = '  - {trace: forward, layers: {weights: [[1, 2], [3, 4]]}, ask: "z1_2#2",\n'
    examples = "     examples: [{inputs: [1, 2]}, {inputs: [3, 4]}]}\n"
    write("rent.yaml", text_of("rent.yaml") + other + examples)
    write("answers.csv", f"name,{headings}\nAda,1\n")
    status, said = tracer("mark rent.yaml --class answers.csv")
    assert status == 2 and fault in said


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("answers.csv", "'007", "7", "a spreadsheet has turned the variant 007 into 7"),
        ("rent.yaml", "[55, 2]", "[56, 2]", "that it was printed with"),
        ("rent.yaml", "0.0001", "0.001", "that it was printed with"),
    ],
)
def test_marking_stops_if_its_numbers_are_not_those_printed(tracer, file, old, new, cause):
    tracer(f"export rent.yaml {CLASS_SET}")
    copy_the_keys()
    code = next(csv.DictReader(text_of("answers.csv").splitlines()))["check"]
    assert f"Check {code}" in text_of("set.txt") and f"Check {code}" in text_of("set-key.txt")
    edit("rent.yaml", "title:", "summary: Other words change nothing.\ntitle:")
    assert tracer("mark rent.yaml --class answers.csv")[0] == 0
    edit(file, old, new)
    status, said = tracer("mark rent.yaml --class answers.csv -o marks.csv")
    assert status == 2 and cause in said and not Path("marks.csv").exists()


def test_every_page_of_a_worksheet_is_marked(tracer):
    write(
        "pages.yaml",
        """
layers: [{weights: [[2, 3]], biases: [0.5]}]
examples: [{inputs: [4, 1.5]}]
pages:
  - {trace: forward, ask: z1_1}
  - {work: {twice: 2 * z1_1, more: twice + 7}, ask: {twice: 2, more: 1}}
  - {trace: forward, layers: [{weights: [[-1, 5]]}], ask: z1_1}
""",
    )
    assert tracer(f"export pages.yaml {CLASS_SET}")[0] == 0
    copy_the_keys()
    assert "mean of 5.0 of 5" in tracer("mark pages.yaml --class answers.csv")[1]
    said = tracer("mark pages.yaml Q1=12.5 twice=25 more=32 Q4=3.5")[1]  # the bias is forgotten
    assert "Marks: 4 of 5" in said and said.count("carried") == 2


@pytest.mark.parametrize("export", ["--class class.csv -o set.txt", "-o quiz.xml"])
@pytest.mark.parametrize(
    ("lesson", "pin", "remark"),
    [
        ("iris.yaml", "[]", None),
        ("iris.yaml", "[A1]", "every variant has the same numbers"),
        ("rent.yaml", "[]", "the gradient is 0 for question 6 (dw1_2_1) in 4 of"),
        ("rent.yaml", "[A1]", "the same answer to question 1 (z1_1#1)"),
    ],
)
def test_questions_that_need_no_work_are_remarked_on(tracer, export, lesson, pin, remark):
    edit(lesson, "pages:", f"pin: {pin}\npages:")
    status, said = tracer(f"export {lesson} {export}")
    assert status == 0 and (remark in said if remark else "remark" not in said)


def test_a_solution_notes_each_answer(tracer):
    solution = tracer("export iris.yaml --format markdown")[1]
    assert re.findall(r"Q(\d), (\d) mark", solution) == list(zip("123456", "122221", strict=True))
    assert re.search(r"0\.402.*Q3", solution)


def test_decision_regions_count_what_is_right(tracer):
    lecture = tracer("export xor.yaml --format text --page 2 --page 5")[1]
    one_unit, two_layers = re.findall(r"After 500 updates, it gets (\d) of 4 right", lecture)
    assert one_unit < two_layers == "4"
    assert "At the start, it gets 1 of 4 right" in lecture  # z is 0.1, −0.3, 0.6 and 0.2


@pytest.mark.parametrize(
    ("right", "typed", "advice"),
    [
        ("mean_squared_error", "MSE", 'did you mean "mean_squared_error"'),
        ("training: {learning_rate: 0.0001}", "lr: 0.1", 'put "learning_rate" under `training`'),
        ("    say:", "    pin:", "it belongs to the lesson"),
        ("loss: 2,", "loss:2,", "a space after its colon"),
        ("z1_1:", "rent:", "write a2_1 for the output"),
        ("{x1}", "{area}", "write x1"),
        ("[55, 2]", "[55 2]", "is several numbers"),
        ("  - intro", "    intro", "start each page with a dash"),
    ],
)
def test_a_newcomers_slip_is_told_its_remedy(tracer, right, typed, advice):
    edit("rent.yaml", right, typed)
    status, said = tracer("check rent.yaml")
    assert status == 2 and advice in said
