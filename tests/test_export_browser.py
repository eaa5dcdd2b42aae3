"""The web page, stepped in a real browser."""

import shutil

import pytest
from test_export import MARKUP, TOY, exported, lesson

from tracer.export import html

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
LESSON = f"""
title: '{MARKUP}'
input_names: ['<img src=x>', b]
{TOY}
pages: [{{trace: all}}, {{text: [One, Two]}}]
"""
TOUR = (
    TOY + "pages: [{trace: all, tour: [z1_2, {at: loss, say: {question: Twice, number: 2*loss}}]}]"
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture
def page(browser, tmp_path, request):
    """Whatever a test does on it, the page asks for nothing and reports no error."""
    source = getattr(request, "param", LESSON)
    (file := tmp_path / "lesson.html").write_text(exported(html, source), encoding="utf-8")
    page, heard = browser.new_page(), []
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    page.on("pageerror", heard.append)
    page.goto(file.as_uri())
    yield page
    page.close()
    assert heard == [file.as_uri()]


def after(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
    return " ".join(page.inner_text(".step[aria-current]:visible").split())


def test_it_steps_with_the_apps_keys(page):
    assert page.inner_text("h1") == MARKUP
    assert after(page, "Space ArrowRight") == "add 1.0 + (−1.2) = −0.2"
    assert page.inner_text("#count") == f"step 3 of {len(lesson(LESSON).page(0))}"
    assert "0.622" not in page.inner_text("body")
    assert after(page, "ArrowLeft").endswith("−1.2 × 1.0 = −1.2")
    assert page.locator("#figures text.first").all_text_contents() == ["−1.2"]
    assert after(page, "End Space") == "One"
    assert after(page, "Space Space Space") == "Two"
    assert after(page, "Home ArrowLeft Home").endswith("0.5 × 2.0 = 1.0")
    after(page, "?")
    assert page.is_visible("#help")


def test_why_and_stride(page):
    assert after(page, "Space Space w").endswith("0.5 × 2.0 = 1.0")
    assert after(page, "b").endswith("= −0.2")
    assert "max(0, −1.3) = 0" in after(page, "s Space Space")


@pytest.mark.parametrize("page", [TOUR], ids=["tour"], indirect=True)
def test_space_follows_a_tour_and_an_answer_takes_a_press(page):
    assert "−1.3" in after(page, "Space") and "max(" in after(page, "ArrowRight")
    assert after(page, "Space Space") == "Twice" and "0.95" in after(page, "Space")


def test_it_follows_the_readers_theme(page):
    def ink():
        return page.evaluate("getComputedStyle(document.querySelector('svg text')).fill")

    light = ink()
    page.emulate_media(color_scheme="dark")
    assert (light, ink()) == ("rgb(35, 38, 45)", "rgb(228, 230, 234)")
