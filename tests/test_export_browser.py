"""The web page, used in real browsers. Whatever a test does, the page asks for nothing."""

import io
import json
import os
import random
import shutil
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest
from firefox import firefox_tab
from pypdf import PdfReader
from test_export import MARKUP, TOY, WIDE, exported, lesson

from tracer.classroom.columns import Columns
from tracer.classroom.marking import mark
from tracer.classroom.variants import variant_of
from tracer.cli import run
from tracer.core.tree import Tensor
from tracer.export import html
from tracer.pages.posed import Posed, posed_on
from tracer.render.markup import mathml
from tracer.tutor.answers import readings
from tracer.tutor.asked import Asked
from tracer.tutor.diagnosis import every_slip
from tracer.tutor.judge import judge
from tracer.tutor.kinds import card_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
AXE = os.environ.get("AXE_CORE")  # the path of axe.min.js, from npm's axe-core
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
PHONES = [(390, 844), (390, 664), (844, 390)]
LESSON = f"""
title: '{MARKUP}'
input_names: ['<img src=x>', b]
words: pencil
{TOY.replace("0.5, -1.2", "-0.5, 1.2")}
pages:
  - trace: [forward, loss]
  - trace: backward
    intro: Each {{clerk}} gets blame. Press {{key e}} to edit. Press u to undo. {{key ]}} turns.
    tour: [dz2_1, db1_2]
    ask: dw2_1_2
  - text:
      - {{question: Why a bias?, right: '{MARKUP}', wrong: {{To bend: Bending is later.}}}}
      - {{question: What shape?, shape: W2}}
      - {{question: Lower it., turn: b2_1, goal: loss < 0.3, between: [0, 3]}}
      - {{solved: Bravo., partly: Nearly., watched: Seen it., of: page}}
  - trace: update
    closed_book: true
    ask: [w1_1_2@1, w2_1_1@1]
  - plot: {{over: q, y: q^2}}
pin: all
"""
VARIED = TOY + "pages: [{trace: forward, ask: z1_2}, {text: The end.}]"


@pytest.fixture(scope="module")
def playwright():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(playwright):
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    pytest.importorskip("websockets")
    if not FIREFOX:
        pytest.skip("needs firefox on PATH")
    with firefox_tab(FIREFOX, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@cache
def written(source):
    return exported(html, source)


@pytest.fixture
def visit(request, tmp_path):
    """Opens a lesson at an address, in Chromium unless the test is run `in_both`."""
    pages, heard = [], []

    def visit(address="", source=LESSON, size=(1280, 720), **context):
        (file := tmp_path / f"{len(pages)}.html").write_text(written(source), encoding="utf-8")
        if getattr(request, "param", "") == "firefox":
            page = request.getfixturevalue("firefox")
            page.errors = heard
        else:
            page = request.getfixturevalue("chromium").new_page(**context)
            page.on("request", lambda x: x.url.startswith(tmp_path.as_uri()) or heard.append(x.url))
            page.on("console", lambda message: heard.append(message.text))
            page.on("pageerror", lambda error: heard.append(error))
            request.addfinalizer(page.close)
        pages.append(page)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(file.as_uri() + address)
        if context.get("java_script_enabled", True):
            page.wait_for_selector("body.ready")
        return page

    yield visit
    assert not heard


in_both = pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)


def text(page, selector="#written > [aria-current]"):
    return " ".join(page.evaluate("x => document.querySelector(x).innerText", selector).split())


def after(page, keys):
    """A word that starts with a quote is typed."""
    for key in keys.split():
        page.keyboard.type(key[1:]) if key[0] == "'" else page.keyboard.press(key)
    return text(page)


def place(page):
    return f"{page.evaluate('() => pages.selectedIndex') + 1}.{text(page, '#count').split()[1]}"


def test_it_steps_with_the_apps_keys(visit):
    page = visit()
    assert text(page, "h1") == MARKUP
    assert after(page, "Space ArrowRight") == "add −1.0 + 1.2 = 0.2"
    assert text(page, "#count") == f"step 3 of {len(lesson(LESSON).page(0))}"
    assert "0.401" not in text(page, "body")
    assert after(page, "ArrowLeft").endswith("1.2 × 1.0 = 1.2")
    assert "max(0, 0.3) = 0.3" in after(page, "s Space")
    assert after(page, "End x").endswith("= 0.914 loss exact 0.913015")
    assert after(page, "f x").endswith("= 0.914")
    assert after(page, "Alt+]") == "Each clerk gets blame. ] turns."
    assert after(page, "t") == "Each unit gets blame. ] turns."
    page.click("#written kbd")
    assert place(page) == "3.1"
    page.focus("#pages")
    page.select_option("#pages", index=0)
    after(page, "Space")
    assert place(page) == "1.5"
    after(page, "?")
    assert "clerk · unit" in text(page, "#help")


@in_both
def test_a_question_is_answered_and_habit_gives_nothing_away(visit):
    page = visit("#2.1")
    assert after(page, "Space Space Space Enter").endswith("= ?")
    assert text(page, "#notice").startswith("This one is yours.")
    assert "0.539" not in text(page, "body")
    after(page, "'1.198 Enter h")
    assert "✗ 1.198 · It looks as if" in text(page, "#notice")
    assert text(page, "#hints").startswith("Multiply the clerk's blame")
    assert after(page, "'-53.9% Enter").endswith("≈ −0.539 dw2_1_2 ✓")
    after(page, "]")
    page.click(f"#choices :nth-child({1 + text(page, '#choices').endswith('To bend')})")
    assert text(page, "#notice") == "Bending is later."
    page.click("#choices button:not(.tried)")
    assert text(page).endswith(f"{MARKUP} ✓")
    assert after(page, "Space '(1,2) Enter").endswith("1×2 ✓")
    after(page, "Space")
    page.click("#dial")
    after(page, "End")
    assert "The goal is met" in text(page, "#notice")
    assert after(page, "Enter Space") == "Nearly."
    after(page, "Space Space Space")
    assert text(page, "#written").count("= ?") == 2 and "×" not in text(page, "#written")
    assert after(page, "ArrowLeft '1.216 Enter").endswith("= 1.216 ✓")
    closed = after(page, "Space ! Space")
    assert closed == "You solved 0 of 2 unaided; 1 more with a hint or another try; 1 not answered."
    after(page, "] End Space")
    assert "You solved 2 of 6 unaided; 3 more" in text(page, "#ending")
    assert text(page, "#ending .item").startswith("You ")
    page.reload()
    page.wait_for_selector("body.ready")
    assert text(page, "#score") == "5 of 6 solved"


def test_another_like_this_has_new_numbers(visit):
    page = visit("#1.6", VARIED)
    after(page, "! n")
    answer = card_of(next(variant_of(lesson(VARIED), "web1").page(0).questions())).answer
    assert answer != "−1.3" and page.url.endswith(".web1")
    assert after(page, f"'{answer.replace('−', '-')} Enter").endswith(f"{answer} z1_2 ✓")
    assert "You solved 1 of 1 unaided." in (after(page, "] Space") and text(page, "#ending"))


@in_both
def test_why_follows_any_operand_across_pages_and_history_comes_back(visit):
    page = visit("#2.3")
    assert "−0.599 × 0.3" in text(page)
    assert after(page, "w 2").endswith("max(0, 0.3) = 0.3 a1_1")
    assert place(page) == "1.5" and page.url.endswith("#1.5")
    page.click("[aria-current] .second")
    assert place(page) == "1.4"
    page.click("[aria-current] .second")
    assert "No step here works it out" in text(page, "#notice")
    page.click("#return")
    assert text(page, "#return").endswith("Back to page 2, step 3")
    after(page, "b")
    assert place(page) == "2.3" and "Back to" not in text(page, "#sheet")
    after(page, "ArrowLeft ]")
    for way, expected in (("back", "2.2"), ("back", "1.5"), ("forward", "2.2")):
        page.evaluate(
            "way => new Promise(done => { onpopstate = () => done(); history[way](); })", way
        )
        assert place(page) == expected


FAULTS = """() => {
  const box = (element) => element.getBoundingClientRect();
  const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1
    && a.bottom <= b.bottom + 1;
  const all = (selector) => [...document.querySelectorAll(selector)].filter((x) => box(x).width);
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const least = matchMedia("(pointer: coarse)").matches ? 44 : 24;
  return [
    ...all("#figures text.result").slice(0, 1).filter((x) => !inside(box(x), box(figures))),
    ...all("[aria-current] .line, #answer").filter((x) => !inside(box(x), box(paper))),
    ...all("header > *, footer button, main").filter((x) => !inside(box(x), screen)),
    ...all("button").filter((x) => Math.min(box(x).width, box(x).height) < least),
    ...all("#figures text").filter((x) => x.getAttribute("font-size") * x.getScreenCTM().a < 10),
    ...all("#paper").filter((x) => x.scrollWidth > x.clientWidth),
  ].map((x) => `${count.textContent}: ${x.outerHTML.slice(0, 150)}`);
}"""
WALK = f"""() => Array.from({{ length: 70 }}).flatMap(() => {{
  paper.dispatchEvent(new KeyboardEvent("keydown", {{ key: "ArrowRight", bubbles: true }}));
  return ({FAULTS})();
}})"""


@in_both
def test_it_fits_a_phone_either_way_up(visit):
    page = visit(has_touch=True, is_mobile=True)
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        after(page, "[ [ [ [ Home")
        assert page.evaluate(WALK) == []
        assert place(page).startswith("5.")


def test_it_fills_a_projector_in_either_theme(visit):
    page = visit(size=(1920, 1080))
    assert page.locator("main").bounding_box()["width"] > 1800
    assert page.evaluate("parseFloat(getComputedStyle(paper).fontSize)") >= 22
    ink = "getComputedStyle(document.querySelector('#figures text.plain')).fill"
    light = page.evaluate(ink)
    page.emulate_media(color_scheme="dark")
    assert (light, page.evaluate(ink)) == ("rgb(43, 47, 54)", "rgb(217, 222, 231)")
    after(page, "d")
    assert page.evaluate(ink) == light


def test_in_a_notebook_it_leaves_the_scroll_and_the_history_alone(visit):
    page = visit(source=VARIED)
    page.goto("about:blank")
    page.set_content('<iframe sandbox="allow-scripts" width="900" height="900"></iframe>')
    page.evaluate("source => document.querySelector('iframe').srcdoc = source", written(LESSON))
    cell, entries = page.frame_locator("iframe"), page.evaluate("history.length")
    cell.locator("#written h3").click()
    for key in "End ] Space Space".split():
        page.keyboard.press(key)
    cell.locator("#answer").fill("-0.539")
    cell.locator("#check").click()
    assert cell.locator("#notice").inner_text() == "Right."
    assert page.evaluate("[scrollY, history.length]") == [0, entries]


@in_both
def test_it_prints_whole_with_its_figures_in_the_readers_words(visit):
    page = visit()
    after(page, "t")
    printed = " ".join(x.extract_text() for x in PdfReader(io.BytesIO(page.pdf())).pages)
    for part in ("0.914", "Each unit gets blame.", "Answer: 1×2", "× −1.0", "Layer 1 weights"):
        assert part.replace(" ", "") in "".join(printed.split())
    assert "Next" not in printed and "] turns" not in printed


def test_it_reads_without_scripts(visit):
    page = visit(java_script_enabled=False)
    assert page.locator("h2:visible").count() == 5 and not page.locator("button:visible").count()
    assert page.locator("section:last-of-type svg:visible").count() == 1


@pytest.mark.skipif(not AXE, reason="needs AXE_CORE, the path of axe.min.js")
def test_axe_finds_nothing_serious(visit):
    page, found = visit(), []
    page.evaluate(Path(AXE).read_text(encoding="utf-8") + ";0")
    for keys in ("End w", "d ] Space Space '1 Enter h h", "]", "d ! Space ! Space", "?"):
        after(page, keys)
        found += page.evaluate("axe.run({preload: false}).then(x => x.violations)")
    serious = [x for x in found if x["impact"] in ("serious", "critical")]
    assert [(x["id"], x["nodes"][0]["html"]) for x in serious] == []


def spelt(number, chance):
    """As students write it, well or badly."""
    plain = f"{number:f}"
    ways = [f"{number * 100:f}%", f"{number:e}", f"{number:e}".replace("e", " × 10^"), f"({plain})"]
    ways += [plain.replace(".", ","), plain.replace("-", "−"), f"≈ {plain}.", plain + "x"]
    ways += [plain.replace("0.", "."), "{}/{}".format(*number.as_integer_ratio())]
    return chance.choice([plain, chance.choice(ways)])


def answers_to(question, chance, count):
    """Near the right number, and near what each slip gives."""
    if isinstance(question, Posed):
        centres = [*readings(card_of(question).answer), Decimal(3), Decimal("1.95")]
    else:
        slips = every_slip(Asked.of_question(question))
        centres = [*question.answer, *question.answer, *(x for s in slips for x in s.value)]
    for _ in range(count):
        number = chance.choice(centres) * chance.choice([1, 1, 1, 1, -1, 10])
        number += Decimal(chance.choice([0, chance.randint(-40, 40)])) / 10_000
        yield spelt(round(number, chance.choice([0, 1, 2, 3, 3, 3, 4, 6])), chance)


JUDGE = """([page, name, answers]) => {
  const question = sheet({ page, variant: "" }).questions.find((each) => each.name === name);
  const words = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
  const replies = answers.map((typed) => judge(question, typed));
  return replies.map(({ outcome, mistake, said }) => [outcome, mistake, words(said)]);
}"""


def test_it_judges_as_mark_does(visit):
    page, document, chance, seen = visit(), lesson(LESSON), random.Random(1), set()
    columns, count = Columns(document, lambda _: []), int(os.environ.get("ANSWERS", "100"))
    listed = [x for k in (1, 3) for x in document.page(k).questions()]
    for question in (*listed, posed_on(document.page(2))[-1]):
        answers = list(answers_to(question, chance, count))
        verdicts = page.evaluate(JUDGE, [question.page.number, question.name, answers])
        for typed, (outcome, slip, said) in zip(answers, verdicts, strict=True):
            if isinstance(question, Posed):
                assert outcome == judge(question, typed).outcome, typed
                continue
            column = columns.headed(question.name)
            sheet = mark(columns.asked(document, [column]), {column: typed})
            marked = sheet.answers[column].judgement
            named = marked.mistakes[0] if len(marked.mistakes) == 1 else ""
            assert (outcome, slip) == (marked.outcome, named), typed
            assert said == marked.message or outcome in ("right", "unreadable"), typed
            seen |= {outcome, slip}
    assert seen > {"right", "wrong", "coarse", "unreadable"} and len(seen) > 9


def test_it_reads_what_is_typed_as_mark_does(visit):
    chance = random.Random(2)
    parts = [*"0123456789001..,,--−+ %/()e=≈﹣５½x", "×10^", "*10**", "⁻¹", "²", "000", "e101", "÷"]
    answers = ["".join(chance.choices(parts, k=chance.randint(1, 6))) for _ in range(6000)]
    read = visit().evaluate("answers => JSON.stringify(answers.map(readings))", answers)
    expected = [[float(number) for number in readings(typed)] for typed in answers]
    assert [
        x
        for x in zip(answers, json.loads(read, parse_int=float), expected, strict=True)
        if x[1] != x[2]
    ] == []
    assert sum(map(bool, expected)) > 1000


def test_a_site_has_a_menu_and_links_onward(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("first #1", "second"):
        Path(f"{name}.yaml").write_text(
            f"title: The {name!r} one\npages: [{{text: Hello.}}]".replace(" #", "#")
        )
    assert run(["site", "first #1.yaml", "second.yaml", "-o", "site"]) == 0
    page = visit(source=VARIED)
    page.goto((tmp_path / "site" / "index.html").as_uri())
    page.click("a:has-text('first')")
    page.click("#next")
    page.click("#ending a")
    page.wait_for_selector("body.ready h1:has-text('second')")
    page.click(".menu")
    page.wait_for_url("**/index.html")


@pytest.mark.parametrize("name", ["index.html", "mine.html"])
def test_a_site_replaces_only_its_own_pages(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text("pages: [{text: Hello.}]")
    assert run("site mine.yaml -o site".split()) == run("site mine.yaml -o site".split()) == 0
    shutil.rmtree("site")
    Path("site").mkdir()
    theirs = """<!doctype html><meta content="default-src 'none'"><title>Mine</title>"""
    Path("site", name).write_text(theirs)
    assert run("site mine.yaml -o site".split()) == 2 and name in capsys.readouterr().err
    assert [file.read_text() for file in Path("site").iterdir()] == [theirs]
    assert run("site mine.yaml mine.yaml -o other".split()) == 2 and not Path("other").exists()


def test_a_long_trace_keeps_what_it_teaches_and_says_what_is_summarised(visit):
    source = WIDE.replace("{trace: all}", "{trace: all, tour: z1_20, ask: a1_25}")
    trace = lesson(source).page(0)
    page = visit(source=source)
    assert f"This page has {len(trace):,} steps" in text(page)
    assert len(written(source).encode()) < 500_000
    done = trace.find("z1_20")
    assert trace[done].line.text in after(page, "Space") and place(page) == f"1.{done + 1:,}"
    assert trace[done - 1].line.text in after(page, "ArrowLeft")
    assert after(page, "Space Space").endswith("= ?")


def test_a_layer_is_set_apart_from_the_indices():
    assert "<msubsup><mtext>dB</mtext><mn>1</mn>" in mathml(Tensor("dB2_1"))
