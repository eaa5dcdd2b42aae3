"""Marks that can be defended: one rule, follow-through for work only, and one charge for a slip."""

import csv
import json
import re
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from tests.benchmarks.tutor import idle_sheets, sheets_trial, verdicts
from tests.course_reader import ON_PAPER
from tests.tutor_student import Student, document_of, random_lesson, toy_keys, typed
from tracer.classroom.check_code import check_code
from tracer.classroom.variants import variant_of
from tracer.cli import run
from tracer.course.catalogue import bundled
from tracer.course.load import load, read
from tracer.export.exercises import questions_of
from tracer.export.options import USUAL
from tracer.nn.names import Quantity
from tracer.pages.worked import Question
from tracer.refusal import Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.bands import within
from tracer.tutor.judge import judge_all
from tracer.tutor.right import Right

HOMEWORK = """
layers:
  - {activation: relu, weights: [[0.5, -0.3], [0.8, 0.2], [-0.6, 0.4]], biases: [0.1, -0.2, 0.1]}
  - {activation: sigmoid, weights: [[0.7, -0.5, 0.9]], biases: [0.2]}
examples: [{inputs: [1.5, 0.5], target: 1}]
ask: {z1_1: 1, z1_2: 1, z1_3: 1, a1_1: 1, a1_2: 1, a1_3: 1, z2_1: 1, a2_1: 1, loss: 2, dz2_1: 2,
  dw2_1_1: 1, dw2_1_3: 1, db2_1: 1, da1_1: 1, dz1_1: 1, dw1_1_1: 2, dw1_3_1: 1, w1_1_1@1: 2,
  w2_1_1@1: 2}
"""
# As the first release wrote its tables: with no check code.
ANSWERS = """\
name,variant,z1_1,a1_1,z1_2,a1_2,z1_3,a1_3,z2_1,a2_1,loss,dz2_1,dw2_1_1,dw2_1_3,db2_1,da1_1,\
dz1_1,dw1_1_1,dw1_3_1,w1_1_1@1,w2_1_1@1
No biases,'2027012,1.48,1.48,1.44,1.44,-1.18,0,2.64,0.9334,0.0689,-0.0666,-0.0986,0,-0.0666,\
-0.0799,-0.0799,-0.1278,0,1.0128,1.2099
Zeros,'2027022,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
Hidden zeros,'2027028,0,0,0,0,0,0,0.2,0.55,0.598,-0.45,0,0,-0.45,-0.405,0,0,0,-1,0.9
Copies,'2027029,1.88,1.88,0.66,0.66,-2.7,0,1.694,0.845,0.169,-0.155,-0.292,0,-0.155,-0.14,-0.14,\
-0.056,0,-0.994,0.929
"""
TANH = "layers: [{activation: tanh, weights: [[0.4]]}]\nexamples: [{inputs: [2]}]\nloss: output"
SOFTMAX = """layers: [{activation: softmax, weights: [[1, 0], [0, 1], [0.05, 0]]}]
examples: [{inputs: [2, 1], target: [1, 0, 0]}]"""
LINE = "layers: [{weights: [[0.5, -0.3]], biases: [0.2]}]\nexamples: [{inputs: [2, 1], target: 2}]"


@pytest.fixture
def tracer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("homework.yaml").write_text(HOMEWORK)
    Path("answers.csv").write_text(ANSWERS)
    return lambda command: (run(command.split()), "".join(capsys.readouterr()))


def lesson_of(text):
    return read(text, Path("lesson.yaml")).lesson


def test_a_class_of_one_honest_student_and_three_idle_ones(tracer):
    marks = json.loads(tracer("mark homework.yaml --class answers.csv --json")[1])
    assert [student["total"] for student in marks["students"]] == [23, 3, 10, 3]
    honest, *idle = (student["flag"] for student in marks["students"])
    assert not honest and all(idle) and "Hidden zeros" in idle[2]
    assert marks["commonest"] == [{"mistakes": ["forgot_bias"], "students": 1}]


@pytest.mark.parametrize(("share", "total"), [("1", 23), ("0.5", 13), ("0", 3)])
def test_follow_through_can_be_scaled(tracer, share, total):
    def first(command):
        return json.loads(tracer(f"mark {command} --class answers.csv --json")[1])["students"][0]

    Path("scaled.yaml").write_text(f"{HOMEWORK}follow_through: {share}")
    assert first(f"homework.yaml --follow-through {share}")["total"] == total
    assert first("scaled.yaml")["total"] == total


def test_each_student_gets_feedback_in_sentences_that_names_nobody_else(tracer):
    for _ in range(2):
        assert tracer("mark homework.yaml --class answers.csv --feedback back.md")[0] == 1
    sheets = re.split(r"(?m)^# ", Path("back.md").read_text(encoding="utf-8"))[1:]
    assert "You wrote 1.48; the answer is" in sheets[0] and "left out the bias" in sheets[0]
    assert "23 of 24 marks" in sheets[0] and "no_nudge" in sheets[0]
    assert "Hidden" not in sheets[3] and "the numbers on your sheet" in sheets[3]


@pytest.mark.parametrize("option", ["-o", "--feedback"])
def test_marking_replaces_no_class_list(tracer, option):
    Path("other.txt").write_text("name\nAda\n")
    assert tracer(f"mark homework.yaml --class answers.csv {option} other.txt")[0] == 2
    assert Path("other.txt").read_text() == "name\nAda\n"


def test_marks_in_a_table_add_up(tracer):
    tracer("mark homework.yaml --class answers.csv -o marks.csv")
    for _, _, total, _, *each, _ in [*csv.reader(Path("marks.csv").read_text().splitlines())][1:]:
        assert sum(map(int, each)) == int(total)


@pytest.mark.parametrize(
    ("command", "marks"),
    [
        ("toy_patient a2_1=7 loss=-1.946 dz2_1=6", "0 of 3"),
        ("toy_patient a2_1=0.7 loss=0.357 dz2_1=-0.3", "2 of 3"),
        ("mazur w1_1_1@1=0.15000", "0 of 1"),
        ("mazur w1_1_1@1=0.1502", "0 of 1"),
        ("mazur w1_1_1@1=0.1498", "1 of 1"),
        ("homework.yaml --variant b1@u.example w1_1_1@1=0.81 w2_1_1@1=1.32", "4 of 4"),
        ("homework.yaml z1_1=1 a1_1=1 z1_2=1 a1_2=1 z2_1=1 a2_1=0.731", "1 of 6"),
        ("homework.yaml --variant 2027029 dw1_1_1=-0.083", "2 of 2"),
        ("homework.yaml --variant 2027001 dw1_1_1=-0.018", "2 of 2"),
        ("homework.yaml z1_1=0.4 a1_1=0.4 z1_2=1.1", "2 of 3"),
        ("homework.yaml z1_1=0.4 a1_1=0.4 z1_2=0.4", "0 of 3"),
    ],
)
def test_marks(tracer, command, marks):
    assert f"Marks: {marks}." in tracer(f"mark {command}")[1]


@pytest.mark.parametrize(
    ("text", "answers", "mistakes"),
    [
        (TANH, {"dw1_1_1": "0.72"}, {"skipped_activation", "slope_from_wrong_number"}),
        (TANH, {"a1_1": "0.664", "dw1_1_1": "0.72"}, {"slope_from_wrong_number"}),
        (SOFTMAX, {"loss": "0.802"}, {"softmax_twice"}),
        (SOFTMAX, {"a1_1": "0.659", "loss": "0.802"}, {"softmax_twice"}),
        (LINE, {"dw1_1_1": "-2.2"}, {"factor_of_two"}),
        (LINE, {"loss": "1.69"}, {"forgot_bias"}),
        (LINE, {"dz1_1": "-2.2", "loss": "1.69"}, set()),  # dz shows that the bias was added
    ],
)
def test_a_diagnosis_fits_every_answer(text, answers, mistakes):
    assert set(verdicts(lesson_of(text), answers)[[*answers][-1]].mistakes) == mistakes


def test_whole_sheets_of_an_independent_student():
    tally = sheets_trial([1, 3, 5, 8, 36])
    assert tally["cost one"] == tally["slipped"] > 30
    assert tally["honest sheets lose"] == tally["idle over a tenth"] == 0


@pytest.mark.parametrize("name", ON_PAPER)
def test_no_arithmetic_earns_next_to_nothing(name):
    document = load(bundled()[name][1])
    try:
        listed = questions_of(document, USUAL)
        asked = [
            Asked.of_question(question) for question in listed if isinstance(question, Question)
        ]
    except Refusal:
        pytest.skip("it makes no worksheet")
    each = (idle_sheets(question.lesson, [question.name], Random(name)) for question in asked)
    for answers in zip(*each, strict=True):
        sheet = {x: answer[x.name] for x, answer in zip(asked, answers, strict=True)}
        outcomes = [judgement.outcome for judgement in judge_all(sheet).values()]
        assert outcomes.count("carried") <= len(asked) / 10


@pytest.mark.parametrize("variant", range(25))
def test_whoever_rounds_as_asked_is_right_in_every_variant(variant):
    lesson = variant_of(read(HOMEWORK, Path("homework.yaml")), str(variant)).lesson
    keys = toy_keys(lesson)
    for digits in (3, 4, None):
        student = Student(keys, digits=digits)
        judged = verdicts(lesson, student.sheet(student.answers))
        assert {x.outcome for x in judged.values()} == {"right"}


@pytest.mark.parametrize("seed", range(6))
def test_a_verdict_is_the_numbers_alone_and_the_bands_give_the_same(seed):
    rng = Random(seed)
    keys = random_lesson(rng)
    lesson, truth = document_of(keys).lesson, Student(keys).answers
    for name in rng.sample(list(truth), 4):
        asked = Asked.of_quantity(lesson, Quantity.parse(name))
        bands, old = Right(asked).bands, asked.before_update()
        for _ in range(40):
            number = Decimal(typed(truth[name] * rng.gauss(1, 0.004), rng.randint(1, 5)))
            assert (number in Right(asked)) == within(number, bands)
        spellings = f"{number.normalize():f}", f"{number:.12f}"
        assert len({verdicts(lesson, {name: text})[name].outcome for text in spellings}) == 1
        if old is not None and old not in asked.answer:
            assert not any(within(x, bands) for x in (old, 2 * old - asked.answer.written))


def test_check_codes_never_change():
    document = read(HOMEWORK, Path("homework.yaml"))
    assert [check_code(document), check_code(variant_of(document, "Ada"))] == ["MDQBK", "HDTGG"]


def test_a_constant_that_a_curve_hardly_changes_earns_nothing():
    layers = "layers: [{activation: tanh, weights: [[0.9], [-0.7]]}]\nexamples: [{inputs: [2]}]"
    judged = verdicts(lesson_of(layers), dict.fromkeys(["z1_1", "z1_2", "a1_1", "a1_2"], "0.1"))
    assert {judgement.outcome for judgement in judged.values()} == {"wrong"}


def test_only_typed_numbers_may_vary():
    with pytest.raises(Refusal, match="cannot vary"):
        read("pages: [{work: {a: 2, b: {value: a * 3, vary: true}}}]", Path("x.yaml")).page(0)
