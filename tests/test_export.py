"""The formats that show a whole lesson, and the command that writes them."""

import json
import random
import re
import shlex
import subprocess
import sys
from decimal import Decimal, localcontext
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tracer.cli import run
from tracer.content.figures import Pixels, Plot, Series
from tracer.course.catalogue import bundled
from tracer.course.load import load, read
from tracer.export import html, jsonl, markdown, pdf, python, text
from tracer.export.options import Options
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.names import Quantity
from tracer.refusal import Refusal
from tracer.render.svg import draw
from tracer.steps.run import run_of

TOY = """
layers:
  - {activation: relu, weights: [[2.0, 1.0], [-1.0, 0.5]], biases: [0.1, -0.2]}
  - {activation: sigmoid, weights: [[3.0, -2.0]], biases: [0.5]}
examples: [{inputs: [0.5, -1.2], target: 1}]
"""
TRACED = TOY + "pages: [{trace: all}]\n"
WIDE = f"""
layers: [{{units: 30, activation: tanh}}, {{units: 1}}]
examples: [{{inputs: {[0.5] * 40}, target: 1}}]
pages: [{{trace: all}}]
"""
MARKUP = 'W[i](x) </script><b>2*3*4</b> #read("x") $x$ `a` _b_ a|b &amp; \\n """ coding: x'
MARKED_UP = f"""
title: '{MARKUP}'
input_names: ['{MARKUP}', plain]
{TOY}
pages:
  - {{title: '{MARKUP}', trace: forward, say: ['{MARKUP}', '1. not a list', '# not a heading']}}
"""


def lesson(source):
    return read(source, Path("lesson.yaml"))


def exported(module, source, **options):
    return "".join(module.render(lesson(source), Options(**options)))


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def printed_by(script):
    lines = []
    exec(compile(script.encode(), "script", "exec"), {"print": lambda *words: lines.append(words)})
    return {words[0]: Decimal(words[2]) for words in lines if len(words) == 3}


@pytest.fixture(autouse=True)
def own_decimal_context():
    """An exported script sets the context of the thread that runs it."""
    with localcontext():
        yield


def test_text_has_the_published_working():
    page = exported(text, TRACED)
    for line in ("−1.2 × 0.5 = −0.6", "e^−0.5 ≈ 0.607", "1 ÷ 1.607 ≈ 0.622"):
        assert line in page


def test_jsonl_has_an_object_for_each_step():
    steps = [json.loads(line) for line in exported(jsonl, TRACED).splitlines()]
    assert len(steps) == len(lesson(TRACED).page(0))
    product = {"op": "multiply", "operands": ["-1.2", "0.5"], "result": "-0.6", "name": None}
    assert any(product.items() <= step.items() for step in steps)
    assert {step["result"] for step in steps if step.get("name") == "loss"} == {"0.475"}


def test_the_script_prints_the_published_loss(tmp_path):
    (tmp_path / "toy.py").write_text(exported(python, TRACED), encoding="utf-8")
    ran = subprocess.run([sys.executable, "-I", tmp_path / "toy.py"], capture_output=True)
    assert b"loss = 0.474076984" in ran.stdout


@pytest.mark.parametrize("seed", range(12))
def test_the_script_agrees_with_values_on_random_networks(seed):
    dice = random.Random(seed)
    hidden, last = list(ACTIVATIONS)[seed % 6], dice.choice(["sigmoid", "softmax", "linear"])
    examples = [
        {"inputs": [dice.randint(-20, 20) / 10 for _ in range(2)], "target": [k % 2, 1 - k % 2]}
        for k in range(dice.randint(1, 3))
    ]
    source = {
        "seed": seed,
        "layers": [
            {"units": 3, "activation": hidden, "dropout": dice.choice([0, 0.25])},
            {"units": 2, "activation": last},
        ],
        "examples": examples,
        "training": dice.choice([{"optimizer": "adam"}, {"momentum": 0.9}, {"batch_size": 2}]),
        "pages": [{"trace": dice.choice(["all", "backward"]), "updates": 2, "after": seed % 2}],
    }
    document = lesson(json.dumps(source))
    printed = printed_by("".join(python.render(document)))
    assert set(printed) == {b.line.name for b in document.page(0) if b.line and b.line.name}
    for name, value in printed.items():
        exact = run_of(document.lesson).value(Quantity.parse(name)).exact
        assert float(value) == pytest.approx(float(exact), rel=1e-13, abs=1e-40), name


def test_the_script_keeps_a_score_of_exactly_zero():
    printed = printed_by(exported(python, TRACED.replace("[0.1, -0.2]", "[0.2, -0.2]")))
    assert printed["z1_1"] == printed["dw1_1_1"] == 0


def test_an_authors_names_cannot_clash_with_pythons():
    work = "{lambda: 2, show: lambda * 3, D: show + 1, v: [1, 2], s: v * D, print: s_2 - 1,"
    work += " all: {value: s * 2, at_once: true}}"
    printed = printed_by(exported(python, f"pages: [{{work: {work}}}]"))
    assert printed == {
        "show": 6,
        "D": 7,
        "s_1": 7,
        "s_2": 14,
        "print": 13,
        "all_1": 14,
        "all_2": 28,
    }


def test_markup_stays_text_in_the_script():
    script = exported(python, MARKED_UP)
    assert f"# {MARKUP}\n" in script
    assert printed_by(script)["z2_1"] == Decimal("0.5")


def test_markup_stays_text_in_markdown():
    source = exported(markdown, MARKED_UP)
    page = Parsed(MarkdownIt().enable("table").render(source))
    assert page.text.count(MARKUP) >= 5
    assert not {"a", "b", "em", "ol", "script"} & set(page.tags)
    assert page.tags.count("h1") == 1


def test_markdowns_maths_survives_being_read_as_markdown():
    source = exported(markdown, TOY)
    formulas = re.findall(r"\| (\$.+?\$) \|", source)
    read_back = Parsed(MarkdownIt().enable("table").render(source)).text
    assert any(r"\frac{\partial L}" in formula for formula in formulas)
    assert all(formula in read_back for formula in formulas)


def test_markup_stays_text_in_html():
    page = Parsed(exported(html, MARKED_UP))
    assert page.text.count(MARKUP) >= 4
    assert "b" not in page.tags
    assert page.tags.count("script") == 2


@pytest.mark.parametrize("name", ["toy_patient", "straight_line", "softmax_batch", "s_curve"])
def test_every_format_takes_bundled_lessons(name):
    document = load(bundled()[name][1])
    titles = [page.title for page in document.pages()]
    for module in (text, html):
        shown = Parsed("".join(module.render(document))).text
        assert all(title in shown for title in titles)
    assert "".join(markdown.render(document)).count("\n## ") == len(titles)
    assert printed_by("".join(python.render(document)))
    assert b"".join(pdf.render(document)).startswith(b"%PDF")


def test_a_long_trace_is_summarised_or_refused_with_the_stride_to_use():
    document = lesson(WIDE)
    score = run_of(document.lesson).value(Quantity.parse("z1_30")).written
    summary = exported(markdown, WIDE)
    assert f"| z1_30 | {score} |".replace("-", "−") in summary
    assert summary.count("\n") < len(document.page(0)) / 3
    with pytest.raises(Refusal, match="--stride unit"):
        exported(html, WIDE, stride="operation")
    assert exported(text, WIDE).count("\n") > len(document.page(0))


@pytest.mark.parametrize(
    "points",
    [(), ((1, 1),), ((0, -1e308), (1, 1e308)), ((1, 1), (1 + 2e-16, 1)), ((0, 0), (1e-300, 5))],
)
@pytest.mark.parametrize("y_range", [None, (0, 1)])
def test_a_plot_stays_on_its_canvas(points, y_range):
    series = Series("<a>", points), Series("dots", points, "dots")
    canvas = draw(Plot(MARKUP, "x", "y", series, y_range=y_range, regions=((0, 1), (1, 1))))
    drawing = ElementTree.fromstring("".join(canvas.elements()))
    assert MARKUP in "".join(drawing.itertext())
    for pair in (pair for shape in drawing for pair in shape.get("points", "").split()):
        x, y = map(float, pair.split(","))
        assert 0 <= x <= canvas.width and 0 <= y <= canvas.height


def test_pixels_are_as_dark_as_their_ink():
    drawing = ElementTree.fromstring("".join(draw(Pixels("7", ((0, 1), (0.5, 0)))).elements()))
    assert [shape.get("fill-opacity") for shape in drawing][1:3] == ["0.5", "1"]


EARLIER = "# Old\n\nAnswer key - kept\n\n## 1. Forward\n"


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.yaml").write_text(TRACED)
    return tmp_path


def test_the_format_follows_from_the_files_name(toy):
    assert run(["export", "toy.yaml", "--output", "toy.md"]) == 0
    assert Path("toy.md").read_text(encoding="utf-8").startswith("# toy\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--format text --output toy.yaml", "made from"),
        ("--output old.txt --worksheet --key toy.yaml", "made from"),
        ("--output old.txt --worksheet --key old.txt", "must not replace"),
        ("--output old.txt --worksheet --key nowhere/key.txt", "does not exist"),
        ("--output old.txt --class nobody.csv", "cannot be read"),
        ("--output old.txt --page 4", "no page 4"),
        ("--output old.txt --paper letter", "is for pdf"),
        ("--format text --output .", "is a folder"),
        ("--format pdf --worksheet", "two files"),
        ("--format moodle --variants 0", "1 or more"),
        (f"--output {'x' * 300}.txt", "cannot be written"),
        ("--output old.docx", "--format"),
    ],
)
def test_a_refused_export_changes_no_file(toy, capsys, arguments, said):
    Path("old.txt").write_text(EARLIER, encoding="utf-8")
    assert run(["export", "toy.yaml", *arguments.split()]) == 2
    assert said in capsys.readouterr().err
    files = {p.name: p.read_text(encoding="utf-8") for p in toy.iterdir()}
    assert files == {"toy.yaml": TRACED, "old.txt": EARLIER}


@pytest.mark.parametrize("before", [{}, {"sheet-key.txt": EARLIER}])
def test_a_worksheet_that_cannot_be_written_leaves_the_key_as_it_was(toy, monkeypatch, before):
    def full_disk(draft, target, replace=Path.replace):
        if target.name == "sheet.txt":
            raise OSError(28, "No space left on device")
        return replace(draft, target)

    for name, content in before.items():
        Path(name).write_text(content)
    monkeypatch.setattr(Path, "replace", full_disk)
    assert run(["export", "toy.yaml", "--worksheet", "--output", "sheet.txt"]) == 2
    assert {p.name: p.read_text() for p in toy.iterdir()} == {"toy.yaml": TRACED} | before


def test_without_typst_the_message_says_how_to_install_it(toy, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert run(["export", "toy.yaml", "--output", "toy.pdf"]) == 2
    assert "pip install typst" in capsys.readouterr().err
    assert not Path("toy.pdf").exists()


def test_the_manuals_commands_run(toy):
    manual = (Path(__file__).parent.parent / "docs" / "exports.md").read_text(encoding="utf-8")
    Path("class.csv").write_text("name,id\nAnn,1\nBo,2\n")
    for command in re.findall(r"(?m)^\$ tracer (.+)", manual):
        assert run(shlex.split(command)) == 0, command
    assert {"sheet-key.pdf", "class.zip", "class-key.pdf"} <= {p.name for p in toy.iterdir()}
    (excerpt,) = re.findall(r"(?s)```python\n(.+?)```", manual)
    assert excerpt in "".join(python.render(load(Path("seed.yaml"))))
