"""How formulas and class sets come out in print."""

from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader
from test_export import TRACED, lesson

from tracer.cli import run
from tracer.export import pdf
from tracer.export.markdown import latex
from tracer.export.options import Options
from tracer.export.printout import Task
from tracer.export.worksheet import worksheet
from tracer.notation.layout import lay_out
from tracer.notation.typeset import inline
from tracer.pages.scope import read_formula
from tracer.render.markup import mathml


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.yaml").write_text(TRACED + "ask: [loss]")


def pages(file):
    return [page.extract_text() for page in PdfReader(file).pages]


def test_a_root_has_a_bar_and_greek_names_are_letters():
    formula = read_formula("sqrt(mu + Sigma)")
    assert latex(lay_out(formula)) == r"\sqrt{\mu +\Sigma }"
    assert "<msqrt><mrow><mi>μ</mi><mo>+</mo><mi>Σ</mi></mrow></msqrt>" in mathml(formula)
    assert inline(read_formula("sqrt(beta2 + music)")) == "√(β₂ + music)"
    sheet, _ = worksheet(lesson("pages: [{work: {mu: 2, r: sqrt(mu + 1)}}]"), Options())
    (page,) = pages(BytesIO(b"".join(pdf.write([sheet]))))
    assert "√𝜇+1" in "".join(page.split())


def test_a_weight_has_another_symbol_after_each_update():
    source = TRACED.split("pages:")[0] + "ask: [w2_1_1@1, w2_1_1@2]\ntraining: {epochs: 2}"
    sheet, _ = worksheet(lesson(source), Options())
    tasks = [item for part in sheet.sections for item in part.items if isinstance(item, Task)]
    assert [inline(task.symbol) for task in tasks] == ["new w⁽²⁾₁₁", "w⁽²⁾₁₁@2"]


def test_a_class_set_in_batches_has_everyone_in_order(monkeypatch):
    Path("class.txt").write_text("".join(f"Student {k}x\n" for k in range(5)))
    command = ["export", "toy.yaml", "--class", "class.txt", "-o", "set.pdf"]
    assert run(command) == 0
    whole = pages("set.pdf")
    monkeypatch.setattr(pdf, "_BATCH_WEIGHT", 1)
    assert [run(command), run(command)] == [0, 0]
    assert pages("set.pdf") == whole
    keys = pages("set-key.pdf")
    assert [f"Student {k}x" in page for k, page in enumerate(keys)] == [True] * 5
    assert [page.split()[-1] for page in keys] == list("12345")
    assert "".join(keys).count("Answer keys") == 1


def test_a_name_that_no_font_can_print_is_announced(capsys):
    unassigned = "Bo\U0003fff0"
    Path("class.txt").write_text(f"Åsa Żółć\n{unassigned}\n", encoding="utf-8")
    assert run(["export", "toy.yaml", "--class", "class.txt", "-o", "set.pdf"]) == 0
    said = capsys.readouterr().err
    assert f'no font on this computer can print "{unassigned}"' in said and "Åsa" not in said
