"""An export loses nobody's work, and gives away no answer."""

from decimal import Decimal
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from moodle_grader import read_quiz
from test_export import TOY, TRACED

from tracer.cli import run
from tracer.cli.export_files import is_marks_or_export, refuse_target
from tracer.export.spoilers import Secrets
from tracer.refusal import Refusal

MARKS = "name,variant,total,out_of,loss,notes\nAda,1,1,1,1,\n"
THEIRS = [
    TOY,
    f"# Homework\n\n## 1. The network\n{TOY}",
    "Ada\n",
    "# Class\n\n- Ada\n- Bo\n",
    "name,variant,Q1 loss\nAda,1,0.475\n",
    "%PDF-1.4 /Creator (A scanner)",
    MARKS,
]
LEAKY = f"""{TOY}
title: Why the loss is 0.475
input_names: [radius 62%, texture]
ask: [a2_1, loss]
pages:
  - text: [It says 62.2% sick., It is .622 sure, Loss is 0.4741, "Sie sagt 0,622.", Good luck.]
  - {{title: Getting 0.622, trace: all}}
  - work:
      v: {{value: [3, 4], columns: [not 0.47, b]}}
      whole: {{value: total(v) * 1.1, title: Nearly 7.7}}
    ask: whole
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("toy.yaml", TRACED + "ask: [loss]")
    write("class.txt", "Ada\nBo\n")


def write(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)


def read(name):
    return Path(name).read_text(encoding="utf-8")


def export(arguments):
    return run(["export", *arguments.split()])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content", THEIRS)
@pytest.mark.parametrize("option", ["-o x.txt", "-o s.txt --key x.txt", "-o s.txt --answers x.txt"])
def test_nobody_elses_file_is_replaced(option, content, encoding):
    write("x.txt", content, encoding)
    assert export(f"toy.yaml --class class.txt {option}") == 2
    assert Path("x.txt").read_text(encoding) == content and not Path("s.txt").exists()


def test_a_spreadsheet_is_not_taken_for_an_archive_of_sheets():
    with ZipFile("set.zip", "w") as book:
        book.writestr("xl/workbook.xml", "")
    assert export("toy.yaml --class class.txt --format text -o set.zip") == 2


@pytest.mark.parametrize(
    "options",
    [
        *(f"-o out.{ending}" for ending in ("txt", "jsonl", "md", "html", "pdf", "py", "xml")),
        *(f"--worksheet -o out.{ending}" for ending in ("txt", "md", "pdf")),
        "--variant 7 -o out.md",
        "--class class.txt --format markdown -o out.zip --answers a.csv",
    ],
)
def test_an_earlier_export_is_replaced(options):
    assert [export(f"toy.yaml {options}") for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("name", "blank"), [("s.txt", "= " + "_" * 12), ("s.md", "| " + r"\_" * 12)]
)
def test_a_worksheet_that_was_filled_in_is_not_replaced(name, blank):
    assert export(f"toy.yaml --worksheet -o {name}") == 0
    write(name, read(name).replace(blank, blank[:2] + "0.475"))
    assert export(f"toy.yaml --worksheet -o {name}") == 2


def test_marks_may_replace_marks_but_not_answers():
    write("marks.csv", MARKS, "utf-8-sig")
    refuse_target(Path("marks.csv"), [], is_marks_or_export)
    write("marks.csv", "name,variant,Q1 loss\nAda,1,0.475\n")
    with pytest.raises(Refusal, match="may hold answers"):
        refuse_target(Path("marks.csv"), [], is_marks_or_export)


@pytest.mark.parametrize("options", ["--worksheet --format text", "--format moodle --variants 1"])
def test_no_answer_is_in_a_title_a_label_or_the_prose(options, capsys):
    write("leak.yaml", LEAKY)
    assert export(f"leak.yaml {options} -o out") == 0
    sheet = read("out")
    if "moodle" in options:
        sheet = "".join(question.name + question.text for question in read_quiz(sheet))
    assert [told for told in ("62", "47", "7.7") if told in sheet] == []
    assert "Good luck." in sheet and "radius …" in sheet
    said = capsys.readouterr().err
    assert "Sie sagt 0,622." in said and "Why the loss is 0.475" in said


def test_every_student_gets_the_same_statement():
    write(
        "due.yaml",
        """
        layers: [{weights: [[2, 3]], biases: [1]}]
        examples: [{inputs: [4, 2], target: 10}]
        ask: [a1_1]
        pages: [{trace: all, intro: [Due 15 January., You should get 15., Rooms 21 and 24.]}]
        """,
    )
    write("class.txt", "".join(f"{2027000 + k}\n" for k in range(40)))
    assert export("due.yaml --class class.txt -o s.txt") == 0
    assert any(f"= {n}\n" in read("s-key.txt") for n in (21, 24))
    told = ("Due 15 January", "Rooms 21", "should get")
    assert [read("s.txt").count(text) for text in told] == [40, 40, 0]


def test_a_number_that_another_page_starts_from_is_not_taken_for_a_rounded_answer():
    assert export("wrongness@1 --worksheet -o s.txt") == 0
    assert "The first said 0.4" in read("s.txt") and "0.357" in read("s-key.txt")


def test_an_answer_is_found_in_any_spelling_and_rounding():
    dice = Random(1)
    for _ in range(200):
        x = dice.uniform(0.1, 1) * 10 ** dice.randint(0, 4)
        places = dice.randint(2, 6)
        fixed, (digits, power) = f"{x:.{places}f}", f"{x:.{places}e}".split("e")
        spellings = [fixed, fixed.lstrip("0"), fixed.replace(".", ","), f"{x:,.{places}f}"]
        spellings += [f"{x:.{places}%}", f"{x:.{places}e}", f"{digits} × 10^{int(power)}"]
        for text in spellings:
            assert Secrets(frozenset({Decimal(x)})).masked(f"So −{text}.") == "So −…."
            assert Secrets(frozenset({Decimal(x * 1.3)})).masked(text) == text


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        *((text, True) for text in ("it is 2", "z=2", "1/3", "3.3×10⁻¹", "[12,15]", "33 percent")),
        *((text, False) for text in ("2 layers", "Jan 15", "2027-01-15", "15:00", "z1_15", "0.5")),
    ],
)
def test_what_counts_as_telling(text, is_told):
    secrets = Secrets(
        frozenset(map(Decimal, ("2", "15", "0.333", "0.5"))), frozenset({Decimal("0.5")})
    )
    assert (secrets.masked(text) != text) == is_told


@pytest.mark.parametrize("options", ["--worksheet --format text", "--format moodle"])
@pytest.mark.parametrize("hidden", [True, False])
def test_an_author_can_hide_a_formula(options, hidden):
    entry = f"{{value: w - gamma * g, title: The next weight, hide_formula: {hidden}}}"
    write("w.yaml", f"pages: [{{work: {{w: 1.5, gamma: 0.1, g: 0.4, u: {entry}}}, ask: u}}]")
    assert export(f"w.yaml {options} -o out") == 0
    assert ("w − γ · g" not in read("out")) == hidden
    assert "The next weight" in read("out") and "0.4" in read("out")


def test_a_lesson_that_diverges_gets_a_message(capsys):
    write(
        "wild.yaml",
        """
        layers: [{weights: [[3]]}, {weights: [[3]]}, {weights: [[3]]}]
        examples: [{inputs: [100], target: 0}]
        training: {learning_rate: 1, epochs: 20}
        """,
    )
    assert export("wild.yaml --worksheet -o s.txt") == 2
    assert "lower `learning_rate`" in capsys.readouterr().err
