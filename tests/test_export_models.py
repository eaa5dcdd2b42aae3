"""Every export, for an author's own model."""

import csv
import json
import re
from decimal import Decimal, localcontext
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.model_lessons import MODELS, SKIP, THREE_INPUTS, TWICE, model
from tracer.cli import run
from tracer.export import python
from tracer.steps.run import run_of

CURVES = """
model:
  x: [0.3, -2.5, 1234.5, 1/3, 1e-40, 11]
  sin: {value: 1.5, learn: true}
  range: {value: sin(x) * sin, at_once: true}
  loss: sum(range * cos(x) + erf(x * sin))
"""
SECRET = """
model:
  x: 1.5
  w: {value: [0.8, 0.3], learn: true, columns: [left, right]}
  h: {value: 77 * tanh(w * x), hide_formula: true, title: The squeezed score}
  k: {value: sum(h), title: "The total, {k}"}
  loss: {value: k / 100, title: About 0.967}
pages:
  - trace: all
    intro: ["Start from {x}.", "You should get {h_1}."]
    ask: [h_1, k, loss, dk, dw_1]
"""


@pytest.fixture
def tracer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(name, text, *arguments, ends=0):
        Path("model.yaml").write_text(f"title: A model\n{text}")
        status = run([name, "model.yaml", *arguments])
        said = capsys.readouterr()
        assert status == ends, said.err
        return said.out

    return command


@pytest.mark.parametrize("name", MODELS)
def test_every_format_has_the_loss(tracer, name):
    own = run_of(model(MODELS[name]).lesson)
    loss = str(abs(own.value(own.quantity("loss")).written))
    for kind in ("text", "markdown", "html"):
        assert loss in tracer("export", MODELS[name], "--format", kind, "--page", "1")
    lines = tracer("export", MODELS[name], "--format", "jsonl", "--page", "1").splitlines()
    assert [x["result"].lstrip("-") for x in map(json.loads, lines) if x.get("name") == "loss"] == [
        loss
    ]


@pytest.mark.parametrize("more", [["--page", "1"], ["--worksheet"]])
def test_a_pdf_is_written(tracer, more):
    tracer("export", SKIP, "-o", "out.pdf", *more)
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("text", [*MODELS.values(), CURVES], ids=[*MODELS, "curves"])
def test_the_script_agrees_with_the_exact_values_through_two_updates(text):
    lesson, shown = model(text, "pages: [{trace: all, updates: 2}]"), {}
    script = "".join(python.render(lesson)).replace("\nshow(", "\nnote(")
    # The script sets the thread's decimal context, so it runs inside one of its own.
    with localcontext():
        exec(script, {"note": shown.__setitem__})
    own = run_of(lesson.lesson)
    assert {"loss", "loss@1"} <= set(shown)
    for name, number in shown.items():
        exact = own.value(own.quantity(name)).exact
        assert abs(number - exact) <= abs(exact) * Decimal("1e-47"), name


def test_a_long_chain_makes_a_script():
    chain = "".join(f"  h{k + 1}: {{value: h{k} + 1, at_once: true}}\n" for k in range(600))
    lesson = model(f"model:\n  h0: 1\n{chain}  last: 2 * h600\n", "pages: [{trace: forward}]")
    assert 'last = D("2") * h600' in "".join(python.render(lesson))


def test_a_worksheet_states_the_problem_and_no_answer(tracer):
    tracer("export", TWICE, "--worksheet", "-o", "sheet.txt")
    sheet, key = Path("sheet.txt").read_text(), Path("sheet-key.txt").read_text()
    for stated in ("h = tanh(w · x)", "L = tanh(w · h)", "1.5   0.8", "new W = W − rate · dW"):
        assert stated in sheet
    answers = re.findall(r"= (\S+) \(exact", key)
    assert len(answers) >= 4 and not any(answer in sheet for answer in answers)


def test_a_worksheet_tells_the_two_products_apart(tracer):
    text = "model: {A: [[1, 2], [3, 4]], C: A @ A, D: relu(A) * C, E: 2 * D}"
    tracer("export", text, "--worksheet", "-o", "sheet.txt")
    sheet = Path("sheet.txt").read_text()
    assert "C = A · A" in sheet and "D = relu(A) ⊙ C" in sheet and "E = 2 · D" in sheet


def test_gradients_that_pass_through_a_sum_are_asked(tracer):
    tracer("export", THREE_INPUTS, "--worksheet", "-o", "sheet.txt")
    asked = dict(re.findall(r"(\w+) = (\S+)", Path("sheet-key.txt").read_text()))
    assert asked == {"q": "3", "loss": "−12", "dz": "3", "dq": "−4", "dx": "−4", "dy": "−4"}


def test_hidden_formulas_and_told_answers_stay_off_the_sheet_and_the_quiz(tracer):
    tracer("export", SECRET, "--worksheet", "-o", "sheet.txt")
    quiz = ElementTree.fromstring(tracer("export", SECRET, "--format", "moodle", "--variants", "1"))
    posed = re.sub(r"\{\d+:[^}]*\}", "", quiz.find(".//questiontext/text").text)
    for text in (Path("sheet.txt").read_text(), posed):
        assert "Start from" in text and "The squeezed score" in text and "left" in text
        assert not re.search(r"tanh|77|64\.|96\.|0\.967|should get", text)


def test_moodle_has_a_question_for_each_variant(tracer):
    quiz = ElementTree.fromstring(tracer("export", TWICE, "--format", "moodle", "--variants", "3"))
    assert len({text.text for text in quiz.findall(".//questiontext/text")}) == 3


def test_a_class_gets_its_own_sheets_marks_and_feedback(tracer):
    text = TWICE + "ask: [h, dw, w@1]"
    Path("class.csv").write_text("name\nAda\nBo\n")
    sheets = "--worksheet", "--class", "class.csv", "-o", "sheets.txt", "--answers", "table.csv"
    tracer("export", text, *sheets)
    rows = list(csv.reader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    answers = re.findall(r"(?m)^ +\S+ = (\S+)", Path("sheets-key.txt").read_text())
    assert len(set(answers)) == 6
    rows[1][-3:], rows[2][-3:] = answers[:3], [answers[3], "55", ""]
    with Path("table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    tracer("mark", text, "--class", "table.csv", "--feedback", "back.txt", ends=1)
    back = Path("back.txt").read_text()
    assert "Ada · 3 of 3 marks" in back and "Bo · 1 of 3 marks" in back
