"""The manual: its commands run, its lessons pass, it has every key, and its links resolve."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from tracer.cli import run
from tracer.course.json_schema import lesson_schema
from tracer.course.load import read
from tracer.tutor.checking import check_with_questions

ROOT = Path(__file__).parents[1]
DOCS = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def whole_lessons():
    for path, text in DOCS.items():
        for block in FENCED.finditer(text):
            keys = yaml.load(block[2], yaml.BaseLoader) if block[1] == "yaml" else None
            if isinstance(keys, dict) and keys.keys() & {"layers", "pages"}:
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[2], id=f"{path.name}:{line}")


@pytest.mark.parametrize("text", list(whole_lessons()))
def test_each_whole_lesson_passes(text):
    assert check_with_questions(read(text, Path("example.yaml"))).passed


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = DOCS[ROOT / "docs" / "tutorial.md"]
    for block in FENCED.finditer(text):
        if block[1] != "console":
            file = Path(re.search(r"`(\S+)`:\s+\Z", text[: block.start()])[1])
            if file.suffix == ".csv" and file.exists():
                blank = file.read_text(encoding="utf-8-sig").splitlines()
                rows = zip(block[2].splitlines(), blank, strict=True)
                assert all(filled.startswith(row.rstrip(",")) for filled, row in rows)
            file.write_text(block[2], encoding="utf-8")
            continue
        for command, shown in re.findall(r"(?m)^\$ tracer (.+)\n((?:[^$].*\n)*)", block[2]):
            status, printed = run(shlex.split(command)), "".join(capsys.readouterr())
            assert status == command.startswith("mark"), printed  # its students make slips
            assert "remark" not in printed and printed == (shown or printed)
    assert "Cy,s3,5,7,1,1,2,0,1," in Path("marks.csv").read_text(encoding="utf-8")
    made = {"sheets.pdf", "sheets-key.pdf", "solution.pdf", "quiz.xml", "rent.html"}
    assert made <= {path.name for path in tmp_path.iterdir()}


def test_every_key_is_documented():
    schema = lesson_schema()
    models = (schema, *schema["$defs"].values())
    keys = {key for model in models for key in model.get("properties", ())}
    documented = set()
    for text in DOCS.values():
        code = re.findall(r"`([^`\n]+)`", FENCED.sub("", text))
        documented.update(word for span in code for word in re.findall(r"\w+", span))
        examples = (body for kind, body in FENCED.findall(text) if kind == "yaml")
        documented.update(key for body in examples for key in re.findall(r"(\w+):", body))
    assert {"layers", "freeze_biases", "otherwise", "x_range", "solutions"} <= keys
    assert keys - documented == set()


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.+)", FENCED.sub("", text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_resolve(path):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCED.sub("", DOCS[path])):
        name, _, anchor = link.partition("#")
        target = (path.parent / name).resolve() if name else path
        if not target.exists() or (anchor and anchor not in anchors(DOCS.get(target, ""))):
            broken.append(link)
    assert broken == []
