"""The manual's Python: its notebook in a real kernel and a real browser, and its examples."""

import re
from pathlib import Path

import pytest
from test_export_browser import CHROMIUM, QUIET

import tracer

torch = pytest.importorskip("torch")
DOCS = Path(__file__).parents[1] / "docs"


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "python.md").read_text(encoding="utf-8")
    exec("".join(re.findall(r"(?ms)^```python\n(.*?)^```$", text)), names := {})
    assert names["t"]["output"].shape == (2, 3)
    assert tracer.load("mine.yaml").grad("0.weight").shape == (3, 4)


def test_the_notebook_runs_and_its_steppers_step(tmp_path, monkeypatch):
    pytest.importorskip("ipykernel")
    client, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(DOCS / "your_model.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("t.show()"))
    client.execute(notebook, cwd=str(tmp_path))
    outputs = [x for cell in notebook.cells for x in cell.get("outputs", ())]
    assert not [x for x in outputs if x.get("name") == "stderr"]
    frames = [x.data["text/html"] for x in outputs if "text/html" in x.get("data", ())]
    assert len(frames) == 3 and frames[0] == frames[2]
    host = '<meta charset="utf-8"><div style="height: 900px"></div>' + "".join(frames[:2])
    (file := tmp_path / "notebook.html").write_text(host, encoding="utf-8")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        first, second = (frame.content_frame for frame in page.locator("iframe").all())
        for frame in (first, second):
            frame.locator("body.ready").wait_for()
        assert page.evaluate("scrollY") == 0
        before = second.locator("#count").inner_text()
        first.locator("#paper").click()
        for _ in range(3):
            page.keyboard.press("Space")
        first.locator("#paper .line").first.wait_for()
        assert re.search(r"0\.5000 × .*−1\.2000 × ", first.locator("#paper").inner_text(), re.S)
        assert second.locator("#count").inner_text() == before and not errors
