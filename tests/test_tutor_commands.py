"""`tracer mark`, class lists, and what `tracer check` says beyond pass or fail."""

import csv
import json
from pathlib import Path

import pytest

from tracer.classroom.roster import read_roster
from tracer.cli import run
from tracer.course.load import read
from tracer.course.remarks import remarks
from tracer.refusal import Refusal

TOY = """layers:
  - {activation: relu, weights: [[2.0, 1.0], [-1.0, 0.5]], biases: [0.1, -0.2]}
  - {activation: sigmoid, weights: [[3.0, -2.0]], biases: [0.5]}
examples: [{inputs: [-0.5, 1.2], target: 1}]
ask: {z1_1: 1, loss: 2}
"""


@pytest.fixture
def tracer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("toy.yaml").write_text(TOY)
    return lambda *arguments: (run(list(arguments)), *capsys.readouterr())


def test_mark_names_the_slip(tracer):
    status, out, _ = tracer("mark", "toy_patient", "loss=0.206", "--json")
    assert (status, json.loads(out)) == (1, {"loss": {"right": False, "mistakes": ["log10"]}})
    assert tracer("mark", "toy_patient", "loss=0,474", "a2_1=62.2%", "w2_1_1=3")[0] == 0


def test_a_slip_costs_its_marks_once_in_whatever_order_answers_come(tracer):
    answers = "loss=1.103", "a2_1=0.33", "z1_1=0.2", "z1_2=0.9"
    marked = json.loads(tracer("mark", "toy.yaml", *answers, "--json")[1])
    assert marked["z1_1"] == {"right": False, "mistakes": ["forgot_bias"]}
    assert marked["loss"]["carried"] and marked["loss"]["mistakes"] == ["forgot_bias"]
    assert "Marks: 4 of 5. The first slip is at z1_1." in tracer("mark", "toy.yaml", *answers)[1]


def test_mark_refuses_every_fault_at_once(tracer):
    status, out, err = tracer("mark", "toy.yaml", "z9_1=1", "loss", "what=2", "z1_1=1", "z1_1=2")
    assert (status, out, len(err.splitlines())) == (2, "", 4)


def test_a_class_is_marked_each_on_their_own_variant(tracer):
    def own(name, quantity):
        values = tracer("values", "toy.yaml", quantity, "--variant", name, "--json")[1]
        return json.loads(values)[quantity]["written"]

    rows = [
        "Name,Email,z1_1,Loss",
        f"Zoë,z@school.example,{own('Zoë', 'z1_1')},{own('Zoë', 'loss')}",
        f"=1+1,,{own('=1+1', 'z1_1')},-{own('=1+1', 'loss')}",
        f"007,,no idea,-{own('007', 'loss')}",
        "Absent",
    ]
    Path("class.csv").write_text("\n".join(rows), encoding="utf-8")
    status, out, _ = tracer("mark", "toy.yaml", "--class", "class.csv", "--output", "marks.csv")
    marks = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    totals = [(row["name"], row["total"]) for row in marks]
    assert totals == [("Zoë", "3"), ("'=1+1", "1"), ("007", "0"), ("Absent", "0")]
    assert marks[2]["notes"] == "z1_1: unreadable | loss: negative_loss"
    assert status == 1 and "2  dropped the minus" in out
    assert tracer("mark", "toy.yaml", "--class", "class.csv", "--output", "class.csv")[0] == 2


def test_a_class_with_the_same_numbers_and_decimal_commas(tracer):
    Path("class.csv").write_text("student;loss\nAda;0,914\nBo;0,913\n")
    status, out, _ = tracer("mark", "toy.yaml", "--class", "class.csv", "--same", "--json")
    assert status == 0 and [s["total"] for s in json.loads(out)["students"]] == [2, 2]


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("name,loss\nAda,0,914", "class.csv:2: this row has more cells"),
        ("name,loss\nAda,1\nada,2", "class.csv:3: ada is also on line 2"),
        ("name,dw1_1\nAda,1", '"dw1_1" is not a quantity'),
        ("who,loss\nAda,1", "headings such as name"),
        ('name,loss\n"Ada,1\nBo,2\n', "class.csv:2: a quotation mark"),
        ("name,loss\n", "has no students"),
    ],
)
def test_a_table_that_could_be_mismarked_is_refused(tracer, table, fault):
    Path("class.csv").write_text(table)
    status, _, err = tracer("mark", "toy.yaml", "--class", "class.csv")
    assert status == 2 and fault in err


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ada\r\n\r\nLi,  Bo \r\n", [("Ada", "Ada"), ("Li, Bo", "Li, Bo")]),
        ('\ufeffName\n"Li, Bo"\n', [("Li, Bo", "Li, Bo")]),
        ("name,variant\nAda,7\nBo\nCy\n", [("Ada", "7"), ("Bo", "Bo"), ("Cy", "Cy")]),
        ("Class 9\nFirst name;Surname;ID number\nAda;King;007\n", [("Ada King", "007")]),
    ],
)
def test_class_lists(tmp_path, text, students):
    (path := tmp_path / "class.csv").write_bytes(text.encode())
    assert [(student.name, student.variant) for student in read_roster(path).students] == students


def test_an_empty_class_list_is_refused(tmp_path):
    (path := tmp_path / "class.txt").write_text("\n")
    with pytest.raises(Refusal, match="no students"):
        read_roster(path)


def test_check_explains_a_failed_figure_and_only_remarks_on_the_rest(tracer):
    work = "pages: [{work: {r: -ln(0.7)}, expect: {r: 0.155}}]"
    Path("slip.yaml").write_text(TOY + "expect: {Z1: [0.3, 1.1]}\n" + work)
    status, out, _ = tracer("check", "slip.yaml")
    assert status == 1 and "not 1.1; you would get that if you left out the bias" in out
    assert "slip.yaml:7: r is 0.357" in out and "(log10)" in out
    assert tracer("check", "slip.yaml", "--variant", "Ada")[0] == 0
    Path("dead.yaml").write_text(TOY.replace("-0.5, 1.2", "0.5, -1.2"))
    status, out, _ = tracer("check", "dead.yaml")
    assert status == 0 and "dead.yaml:2: remark: every weight's gradient" in out


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        ("", "", None),
        (", biases: [0.5]", "", "only layer 2 has no biases"),
        ("[0.5]}", "[-12]}", "saturated"),
        (
            "[2.0, 1.0], [-1.0, 0.5]], biases: [0.1",
            "[2.0, 1.0001], [-1.0, 0.5]], biases: [-0.2",
            "flips",
        ),
    ],
)
def test_remarks(old, new, remark):
    said = [r.message for r in remarks(read(TOY.replace(old, new), Path("toy.yaml")).lesson)]
    assert [remark in message for message in said] == [True] * bool(remark)


def test_the_manuals_example_is_what_mark_prints(tracer):
    manual = (Path(__file__).parents[1] / "docs" / "tutor.md").read_text(encoding="utf-8")
    command, printed = manual.split("$ tracer ")[1].split("```")[0].split("\n", 1)
    assert tracer(*command.split())[1] == printed
