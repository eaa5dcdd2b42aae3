"""Questions, earned prose and sentences about keys, in print, in Moodle and in a class's marks."""

import csv
import re
from pathlib import Path

import pytest
from moodle_grader import read_quiz, worded_boxes
from test_export import exported
from test_questions import NETWORK

from tracer.cli import run
from tracer.export import html, jsonl, markdown, moodle, python, text
from tracer.refusal import Refusal

MIXED = (
    NETWORK
    + """
pages:
  - text:
      - Look. Press {key x} for more, or {key ?}. Then {key left} goes back! Go on.
      - Press {key e} to edit.
      - question: Why a bias?
        right: "To shift #1 ~ {x1}"
        wrong: {To bend: Bending is later., To scale: That is a weight.}
      - Because it shifts.
      - {question: How many?, count: all, marks: 2}
      - {question: What shape?, shape: W2}
      - wrong_line: z1_2
      - wrong_line: a1_1
  - trace: [forward, loss]
    ask: [z1_1, loss]
    tour: [{at: a2_1, say: [{question: Which way?, predict: a2_1, set: {x1: x1 + 1}}]}]
    say:
      - {question: "It is {loss}. Twice that?", number: 2 * loss, explain: Doubled.}
      - {question: Lower it., turn: b2_1, goal: loss < loss@1 * 0 + 0.01, between: [-20, 20]}
      - {question: Only sometimes., number: x1, when: x1 > 0}
      - {solved: Bravo., watched: Seen it.}
"""
)


@pytest.mark.parametrize("exporter", [text, markdown, html, python, jsonl])
def test_a_solution_has_each_question_with_its_answer_and_no_praise(exporter):
    printed = exported(exporter, MIXED)
    assert printed.count("Answer: ") == 9 and "Doubled." in printed
    assert "Seen it." in printed and "Bravo" not in printed
    assert "Press" not in printed and "Go on." in printed
    assert "goes back" not in printed


def test_a_worksheet_tells_no_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("m.yaml").write_text(MIXED)
    assert run("export m.yaml --worksheet -o sheet.txt".split()) == 0
    sheet, key = Path("sheet.txt").read_text(), Path("sheet-key.txt").read_text()
    assert sheet.count("____\n") == 9 and "Look. Go on." in sheet
    for told in ("2.3", "0.211", "0.422", "Because", "Doubled", "Answer", "sometimes", "later"):
        assert told not in sheet
    assert all(f"= {answer}" in key for answer in ("2.3", "0.211", "0.422", "9", "1×2"))
    remarks = capsys.readouterr().err
    assert "`when` may not hold" in remarks and "working tells an answer" in remarks


def test_moodle_has_the_same_answers_and_replies():
    xml = exported(moodle, MIXED, variants=1)
    why, shape, line, way = worded_boxes(xml)
    why = {option[4:]: verdict for option, verdict in why.items()}
    assert why["To shift #1 ~ 1.5"][0] and why["To bend"] == (False, "Bending is later.")
    assert shape["1x2"][0] and "other way round" in shape["2x1"][1]
    assert sum(scores for scores, _ in line.values()) == 1 and way["(1) Up"][0]
    count, _, _, twice, goal = read_quiz(xml)[0].boxes
    assert count.weight == 2 and count.grade(9)[0] and "biases" in count.grade(6)[1]
    assert twice.grade(0.422)[0] and "Too small" in twice.grade(0.3)[1]
    assert goal.grade(9)[0] and not goal.grade(1)[0] and not goal.grade(21)[0]


def test_a_class_that_copies_its_keys_gets_full_marks_and_one_that_swaps_does_not(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("m.yaml").write_text(MIXED)
    Path("class.csv").write_text("name\nAda\nBen\nCy\n")
    assert (
        run("export m.yaml --worksheet --class class.csv --answers answers.csv -o s.txt".split())
        == 0
    )
    keys = Path("s-key.txt").read_text().split("Answer key")[1:]
    answers = [re.findall(r"(?m)^ {5}\w+ = ([^ ,\n]+)", key) for key in keys]
    table = Path("answers.csv")
    head, *rows = csv.reader(table.read_text(encoding="utf-8-sig").splitlines())

    def totals(given):
        with table.open("w", newline="") as file:
            filled = (row[:3] + own for row, own in zip(rows, given, strict=True))
            csv.writer(file).writerows([head, *filled])
        run(f"mark m.yaml --class {table} -o marks.csv --feedback back.txt".split())
        marks = Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()
        return [float(row["total"]) for row in csv.DictReader(marks)]

    assert totals(answers) == [10, 10, 10]
    assert max(totals([*answers[1:], answers[0]])) < 10
    assert "Why a bias?" in Path("back.txt").read_text()
    Path("m.yaml").write_text(MIXED.replace("To scale", "To stretch"))
    assert run(f"mark m.yaml --class {table}".split()) == 2
    assert "check code" in capsys.readouterr().err


def test_a_goal_that_a_variant_has_already_met_stops_the_export():
    page = "pages: [{text: {question: Lower it., turn: b2_1, goal: loss < 0.2}}]"
    with pytest.raises(Refusal, match=r":6: in variant \d+, the goal is met .* `pin`"):
        exported(moodle, NETWORK + page, variants=30)
