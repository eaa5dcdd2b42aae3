"""Worksheets, their keys and Moodle quizzes."""

import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from test_export import MARKED_UP, MARKUP, TOY, WIDE, lesson

from tracer.classroom.variants import variant_of
from tracer.cli import run
from tracer.export import pdf, text
from tracer.export.options import Options
from tracer.export.worksheet import worksheet
from tracer.nn.names import Quantity
from tracer.refusal import Refusal
from tracer.steps.run import run_of

OPEN_GATES = TOY.replace("[0.5, -1.2]", "[-0.5, 1.2]")
EXAM = f"""{OPEN_GATES}
input_names: [radius, texture]
classes: [benign, malignant]
training: {{learning_rate: 0.25}}
ask: {{a2_1: 2, loss: 1.5, w2_1_1@1: 3}}
pages:
  - text: ["A lump has a radius of {{x1}}.", "The chance is {{a2_1:%}}.", The loss is 0.914.]
  - trace: all
    intro: [Show your working., {{text: It is missed., when: a2_1 < 0.5}}]
    say: So the loss is {{loss}}.
  - {{trace: forward, after: 1, ask: z2_1@1}}
  - work: {{share: 0.35, missed: (1 - a2_1) * share}}
    ask: missed
"""


def sheet_and_key(source):
    return ("".join(text.write([printout])) for printout in worksheet(lesson(source), Options()))


def test_a_worksheet_gives_all_that_is_needed():
    sheet = " ".join(next(sheet_and_key(EXAM)).split())
    givens = "unit 1 2.0 1.0 0.1", "unit 2 −1.0 0.5 −0.2", "3.0 −2.0 0.5", "−0.5 1.2 1", "0.35"
    rules = "max(0, z)", "sigmoid", "cross-entropy", "is 0.25", "3 decimal places", "· share"
    told = "radius", "malignant", "[1.5 marks]", "8.5 marks", "Show your working", "A lump has"
    assert [part for part in (*givens, *rules, *told) if part not in sheet] == []


def test_only_the_key_has_the_answers():
    sheet, key = sheet_and_key(EXAM)
    answers = re.findall(r" = (\S+)", key)
    assert answers[:3] == ["0.401", "0.914", "3.045"]  # 3.0 + 0.25 × 0.599 × 0.3
    assert len(answers) == 5
    assert [told for told in (*answers, "40.1", "It is missed") if told in sheet] == []


def test_no_result_slips_onto_a_worksheet_through_a_title_or_a_label():
    source = """
    pages:
      - work:
          v: {value: [1.5, 2], columns: ["{whole}", b]}
          same: v
          twice: {value: same * 2.5, at_once: true}
          whole: {value: total(twice), title: "It is {whole}"}
        intro: Start from {same}.
        ask: whole
    """
    sheet, key = sheet_and_key(source)
    assert "whole = 8.75" in key and "Start from [1.5, 2]" in sheet
    assert "8.75" not in sheet and "3.75" not in sheet


def test_with_no_ask_each_units_results_are_asked_and_the_prose_is_left_out():
    sheet, key = sheet_and_key(TOY + "pages: [{trace: forward, intro: Both gates are shut.}]")
    assert re.findall(r"(\S+) = ", key) == ["z1_1", "a1_1", "z1_2", "a1_2", "z2_1", "a2_1"]
    assert "shut" not in sheet


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (WIDE, "under `ask`"),
        ("pages: [{text: Hello}]", "nothing to ask"),
        (TOY + "ask: [z1_1, loss]\npages: [{trace: forward}]", "lesson.yaml:6: loss"),
    ],
)
def test_a_worksheet_that_cannot_be_made_is_refused(source, said):
    with pytest.raises(Refusal, match=said):
        worksheet(lesson(source), Options())


def test_a_borrowed_result_that_no_question_needs_is_not_printed():
    source = """
        layers: [{weights: [[0.5, -0.3]], biases: [0.1], activation: sigmoid}]
        examples: [{inputs: [1.5, 2], target: 1}]
        pages:
          - work: {error: a1_1 - y1, mine: error * x1, gap: mine - dw1_1_1}
            ask: [mine]
    """
    sheet, key = sheet_and_key(source)
    assert "0.657" in key and "0.657" not in sheet and "gap" not in sheet  # (0.562 − 1) × 1.5
    assert "0.562" in sheet and "error =" in sheet


def test_each_student_gets_their_own_variant_and_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("exam.yaml").write_text(EXAM)
    Path("class.csv").write_text("name,id\nÅsa Berg,17\n../Bo,18\n", encoding="utf-8")
    command = "export exam.yaml --format text --class class.csv --output set.zip"
    assert run(command.split()) == 0
    with ZipFile("set.zip") as archive:
        assert archive.namelist() == ["001-Åsa-Berg.txt", "002-Bo.txt"]
        assert "Åsa Berg · Variant 17" in archive.read("001-Åsa-Berg.txt").decode()
    runs = (run_of(variant_of(lesson(EXAM), own).lesson) for own in ("17", "18"))
    losses = [str(own.value(Quantity("loss")).written) for own in runs]
    assert re.findall(r"loss = (\S+)", Path("set-key.txt").read_text(encoding="utf-8")) == losses
    assert losses[0] != losses[1]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize(("paper", "width"), [("a4", "595.2"), ("letter", "612.0")])
def test_markup_stays_text_in_a_pdf(paper, width):
    content = b"".join(pdf.render(lesson(MARKED_UP), Options(paper=paper)))

    def extracted(option):
        ran = subprocess.run(["pdftotext", option, "-", "-"], input=content, capture_output=True)
        return "".join(ran.stdout.decode().split())

    assert extracted("-raw").count("".join(MARKUP.split())) >= 3
    assert f'<pagewidth="{width}' in extracted("-bbox")
