"""From a gradebook's own list of the class to marks that it takes back."""

import csv
import re
from pathlib import Path

import pytest

from tracer.classroom.roster import read_roster
from tracer.cli import run
from tracer.refusal import Refusal

LESSON = """title: Sums
layers: [{weights: [[2, 3]], biases: [0.5]}]
examples: [{inputs: [4, 1.5]}]
ask: {z1_1: 1.5}
"""
MOODLE = """"First name","Last name","ID number",Institution,"Email address","Course total (Real)"
Ada,King,12345,,ada@uni.example,-
=Bo,Li,007,,bo@uni.example,7.00
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (41)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"King, Ada",5011,0900111,s1,ML-1,9
"Li, Bo",5012,0900112,s2,ML-1,7
"""
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Last Access","Quiz |77"
"King","Ada","aking","0012","2026-01-04 10:00:00","3"
"Li","Bo","bli","","",""
"""
FINNISH = (
    "Etunimi;Sukunimi;Tunnistenumero;Sähköposti\nAda;King;01;a@x.example\nBo;Li;02;b@x.example"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sums.yaml").write_text(LESSON)


def students(text, *columns):
    Path("class.csv").write_text(text, encoding="utf-8")
    return [(x.name, x.variant) for x in read_roster(Path("class.csv"), *columns).students]


def rows_of(name):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def mark(options=""):
    return run(f"mark sums.yaml --class answers.csv {options}".split())


def marks_from(roster, exporting="", marking="", encoding="utf-8"):
    """The first student is right, and the others hand nothing in."""
    Path("class.csv").write_text(roster, encoding=encoding)
    command = f"export sums.yaml --class class.csv -o s.txt --answers answers.csv {exporting}"
    assert run(command.split()) == 0
    rows = rows_of("answers.csv")
    rows[1][-1] = re.search(r" = (\S+)", Path("s-key.txt").read_text(encoding="utf-8"))[1]
    with Path("answers.csv").open("w", encoding="utf-8", newline="") as file:
        # A spreadsheet saves whatever it took for a number without the leading zeros.
        csv.writer(file).writerows([re.sub(r"^0+(?=\d+$)", "", x) for x in row] for row in rows)
    assert mark(f"-o marks.csv {marking}") == 1
    return rows_of("marks.csv")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CANVAS, [("King, Ada", "5011"), ("Li, Bo", "5012")]),
        ("LastName,FirstName,ID,Section\nPoints Possible,,,\nLi,Bo,7,A", [("Bo Li", "7")]),
        (BLACKBOARD, [("Ada King", "0012"), ("Bo Li", "Bo Li")]),
        ("Vorname;Nachname;Matrikelnummer\nEins;Groß;123", [("Eins Groß", "123")]),
        ("Prénom,Nom,Numéro d’identification\nZoé,Roy,9", [("Zoé Roy", "9")]),
        ("Nombre,Apellido(s),Número de ID\nAna,Ruiz,4", [("Ana Ruiz", "4")]),
        ("name,email\nAda,a@x.example\nada,b@x.example\nBo,c@x.example",
         [("Ada", "a@x.example"), ("ada", "b@x.example"), ("Bo", "Bo")]),
        ("name,id,Q1\nAda,1,2\nMean,2,3\nTotal,,5\nAverage,,2.5", [("Ada", "1"), ("Mean", "2")]),
        ("name,id\nAda,1\nTotal,1", [("Ada", "1")]),
        (CANVAS.replace("Student,ID", "STUDENT,id"), [("King, Ada", "5011"), ("Li, Bo", "5012")]),
        # Sheets have been printed from lists like these, so their variants may never change.
        ("Vorname;Name;Matrikelnummer\nEins;Groß;123", [("Eins Groß", "Groß")]),
        ("name,username\nAda,ak1", [("Ada", "Ada")]),
        ("name,variant\nAda,'12\nBo,'12", [("Ada", "12"), ("Bo", "12")]),
        ("Ada\nSum", [("Ada", "Ada"), ("Sum", "Sum")]),
        ("Ada,1\nBo,2", [("Ada,1", "Ada,1"), ("Bo,2", "Bo,2")]),
        ("Nom, Li\nNome", [("Nom, Li", "Nom, Li"), ("Nome", "Nome")]),
    ],
)  # fmt: skip
def test_who_is_in_the_class(text, expected):
    assert students(text) == expected


@pytest.mark.parametrize(
    ("text", "columns", "fault"),
    [
        ("name,id\nAda,s7\nBo,S7", (), "3: the ID S7 is also on line 2"),
        ("name,section\nAda,A\nAda,B", (), "3: Ada is also on line 2"),
        (FINNISH, (), '--id-column; its columns are 1 "Etunimi", 2 "Sukunimi"'),
        (f"Kurssi\n\n{FINNISH}", (), "--name-column"),
        (FINNISH, (["Nimi"],), 'has no column "Nimi"'),
    ],
)
def test_an_unclear_list_is_refused(text, columns, fault):
    with pytest.raises(Refusal, match=fault):
        students(text, *columns)


def test_moodle_gets_its_ids_and_emails_back_and_no_formula():
    header, *rows = marks_from(MOODLE)
    wanted = [header.index(x) for x in ("First name", "ID number", "Email address", "total")]
    assert [[row[k] for k in wanted] for row in rows] == [
        ["Ada", "12345", "ada@uni.example", "1.5"],
        ["'=Bo", "007", "bo@uni.example", "0"],
    ]


def test_canvas_gets_its_own_columns_in_order_and_one_assignment():
    header, points, *rows = marks_from(CANVAS, marking="--details each.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Sums"]
    assert (points[0], points[-1], len(points)) == ("Points Possible", "1.5", 6)
    assert rows[0] == ["King, Ada", "5011", "0900111", "s1", "ML-1", "1.5"]
    assert "z1_1" in rows_of("each.csv")[0]


def test_blackboard_gets_its_usernames_and_one_column():
    rows = marks_from(BLACKBOARD.replace(",", "\t"), marking="--item Quiz|77", encoding="utf-16")
    assert rows == [
        ["Last Name", "First Name", "Username", "Student ID", "Quiz|77"],
        ["King", "Ada", "aking", "0012", "1.5"],
        ["Li", "Bo", "bli", "", "0"],
    ]


def test_columns_that_were_named_by_option_reach_the_marks():
    rows = marks_from(FINNISH, "--name-column etunimi --name-column 2 --id-column 3")
    assert rows[1][:3] == ["Ada King", "01", "1.5"]
    assert rows[1][-4:] == ["Ada", "King", "01", "a@x.example"]


@pytest.mark.parametrize(
    "roster", [MOODLE, CANVAS, re.sub(",+Manual Posting\n +", "", CANVAS), BLACKBOARD]
)
def test_marks_replace_marks_and_never_the_gradebooks_list(roster):
    marks_from(roster)
    item = rows_of("class.csv")[0][-1]
    assert (mark("-o marks.csv"), mark("-o class.csv"), mark("--details class.csv")) == (1, 2, 2)
    assert run([*"mark sums.yaml --class answers.csv -o class.csv --item".split(), item]) == 2
    assert Path("class.csv").read_text(encoding="utf-8") == roster


def test_marks_are_not_marked_as_answers(capsys):
    marks_from(MOODLE)
    assert run("mark sums.yaml --class marks.csv".split()) == 2
    assert "holds marks" in capsys.readouterr().err


def test_namesakes_get_their_own_feedback():
    marks_from("name,email\nAda,a@x.example\nAda,b@x.example", marking="--feedback back.txt")
    assert "Ada (a@x.example) · 1.5 of" in Path("back.txt").read_text(encoding="utf-8")
