"""Figures as the reader sees them: in characters at any size, without colour, and in SVG."""

import re
from decimal import Decimal
from random import Random
from xml.etree import ElementTree

import pytest
from networks import document

from tracer.cli.streams import _look_alike
from tracer.content.blocks import Span, text_of
from tracer.content.figures import Bar, Bars, Equation, Final, Gallery, Grid, Pixels, Plot, Series
from tracer.core.numbers import pretty
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.render.svg import draw
from tracer.render.terminal.figures import draw_figure, heights, widths
from tracer.render.terminal.lines import width_of
from tracer.ui import palette

SIZES = (34, 5), (34, 19), (64, 12), (126, 46)
NUMBER = re.compile(r"−?\d[\d.]*(?:e−?\d+)?")


def drawn(figure, width, height):
    """Its text, which must fit the room and have a stand-in for every character in ASCII."""
    lines = draw_figure(figure, width, height)
    text = "\n".join(map(text_of, lines))
    assert len(lines) <= height and max(map(width_of, lines)) <= width, text
    assert not [c for c in set(text) if not c.isascii() and _look_alike(c) == "?"]
    return text


def in_svg(figure):
    return " ".join(ElementTree.fromstring("".join(draw(figure).elements())).itertext())


def matrix(rows, columns, number, asked=None, known=None):
    def cell(row, column):
        if asked is not None:
            asked.append((row, column))
        if known is not None and row * columns + column >= known:
            return Span("?", "soft")
        return Span(pretty(number(row, column)), "first" if (row, column) == focus else "plain")

    focus = rows // 2, columns // 2
    return Grid("W", (rows, columns), cell, None, None, focus, Final(number, number), True)


@pytest.fixture(scope="module")
def batch():
    return load(find("softmax_batch@1")).page(1)


@pytest.mark.parametrize("view", ["rows", "columns"])
def test_the_matrix_view_keeps_every_number_that_a_step_reads(batch, view):
    for index in range(1, len(batch) - 1, 3):
        if not (line := batch[index].line):
            continue
        figure = batch.matrices(index, view).figure()
        needed = {pretty(x.value) for x in line.step.operands if x.cell}
        for text in (*(drawn(figure, *size) for size in SIZES), in_svg(figure)):
            assert needed <= set(NUMBER.findall(text)), text


def test_an_open_question_has_its_numbers_in_view_and_not_its_answer(batch):
    for question in list(batch.questions("units"))[::3]:
        figure = batch.matrices(question.steps.start, "rows", hidden=True).figure()
        needed = {
            pretty(x.value) for step in question.step.working for x in step.operands if x.cell
        }
        assert needed <= set(NUMBER.findall(drawn(figure, 34, 19))), drawn(figure, 34, 19)
        assert figure.result.at(*figure.result.focus).text == "…"


def test_a_products_row_and_column_meet_at_the_live_cell():
    page = document("pages: [{work: {A: [[1, 2], [3, 4]], B: [[5, 6], [7, 8]], C: A @ B}}]").page(0)
    figure = page.figures(page.find("C_2_2"))[0]
    lines = drawn(figure, *SIZES[-1]).splitlines()
    (row,) = (line for line in lines if "‹50›" in line)
    assert NUMBER.findall(row)[:2] == ["3", "4"]
    units = row.index("50") + 1
    assert [line[units] for line in lines if line[units : units + 1].isdigit()] == list("6820")


def test_a_matrix_takes_the_same_room_at_every_step_of_its_working(batch):
    steps = range(batch.find("dw2_1_1"), batch.find("dw2_3_2") + 1)
    figures = [batch.matrices(index, "rows").figure() for index in steps]
    figures = [figure for figure in figures if figure.title == figures[0].title]
    assert len(figures) > 20
    assert len({(widths(x), heights(x, 70), len(drawn(x, 70, 20))) for x in figures}) == 1


def test_a_column_lines_up_on_the_point():
    numbers = [Decimal(text) for text in ("-12.5", "0.0625", "3", "100.25")]
    lines = drawn(matrix(4, 1, lambda row, _: numbers[row]), 30, 10).splitlines()[1:]
    assert len({re.search(r"\d(\.|[ ›]|$)", line).start() for line in lines}) == 1
    assert (lines[0][0], lines[-1][-1]) == ("⎡", "⎦")


def test_a_table_has_its_labels_whole_at_the_width_that_it_asks_for():
    table = Grid("", (1, 1), lambda *_: Span("2"), lambda _: "wiggled score")
    assert "wiggled score" in drawn(table, widths(table)[1], 5)


def test_a_heat_map_reads_without_colour():
    grid = matrix(40, 40, lambda row, column: Decimal(column - 20), known=30 * 40)
    lines = [line[2:-1] for line in drawn(grid, 43, 19).splitlines() if line[1:2] in ("⎡", "⎢")]
    assert re.fullmatch(r"=+−+ +\++#+", lines[0])
    assert "".join(lines).count("◆") == 1 and lines[-1].isspace()


def test_a_key_asks_no_more_of_a_vast_matrix_than_of_a_modest_one():
    def cost(rows, columns):
        asked = []

        def number(row, column):
            asked.append((row, column))
            return Decimal((row * 7 + column * 3) % 11 - 5)

        for _ in range(2):
            asked.clear()
            drawn(matrix(rows, columns, number, asked), 110, 20)
        return len(asked)

    assert cost(1000, 784) <= cost(20, 20) < 200


def test_pixels_are_half_blocks_in_colour_and_letters_without(monkeypatch):
    line = draw_figure(Pixels("", ((1, -1), (0, -1)), signed=True), 2, 1)[0]
    monkeypatch.setattr(palette, "_has_half_blocks", lambda: True)
    left, right = (segment.style for segment in palette.segments(line, True, False))
    ink, blank, negative = (x.get_truecolor() for x in (left.color, left.bgcolor, right.color))
    assert ink.blue > ink.red and negative.red > negative.blue and max(blank) < 60
    monkeypatch.setattr(palette, "_has_half_blocks", lambda: False)
    assert [segment.text for segment in palette.segments(line, True, False)] == ["#", "="]


def test_an_image_grows_with_the_room():
    image = Pixels("7", ((1.0,) * 8,) * 8)
    assert [drawn(image, *size).count("█") for size in SIZES] == [32, 512, 128, 512]


def test_a_gallery_says_how_many_it_leaves_out():
    random = Random(1)
    images = (tuple((random.uniform(-1, 1),) * 8 for _ in range(8)) for _ in range(30))
    gallery = Gallery("W", tuple(Pixels(f"n{k}", x, signed=True) for k, x in enumerate(images)))
    small, large = drawn(gallery, 34, 19), drawn(gallery, 126, 46)
    assert f"{len(re.findall('n[0-9]', small))} of 30" in small and "n29" in large


def test_bars_are_as_long_as_their_shares_and_keep_the_truth_in_view():
    shares = [0.5, 0.25, 0.001, *[0.01] * 20]
    bars = (Bar(f"c{k}", Span(str(x)), x, "truth" * (k == 2)) for k, x in enumerate(shares))
    figure = Bars("Chances", tuple(bars))
    lines = drawn(figure, 80, 4).splitlines()
    assert "3 of 23" in lines[0] and "truth" in lines[3] and "truth" in in_svg(figure)
    assert [line.count("█") for line in lines[1:]] == [16, 8, 0]


def test_curves_that_coincide_each_show_their_letter_and_their_colour():
    points = tuple((x / 10, x / 20) for x in range(50))
    plot = Plot("", "x", "y", (Series("one", points), Series("two", points, tone="second")))
    area = draw_figure(plot, 60, 14)[1:-3]
    assert {"a", "b"} <= set("".join(map(text_of, area)))
    inked = (span for line in area for span in line if any("⠀" < c <= "⣿" for c in span.text))
    assert {span.tone for span in inked} == {"first", "second"}


def test_a_line_that_runs_far_past_the_axes_keeps_its_slope():
    def through(reach):
        line = Series("", ((-reach, -2 * reach), (reach, 2 * reach)))
        return drawn(Plot("", "", "", (line,), (-1, 1), (-4, 4)), 41, 13)

    assert through(1e6) == through(1.0)


def test_show_draws_numbers_as_bars_or_pictures():
    def shown(name):
        model = "model: {p: [0.7, 0.3], K: [[[1, -2], [0, 1]], [[4, 0], [0, 2]]], q: 2 * p}"
        return document(f"{model}\npages: [{{text: Look., show: {name}}}]").page(0).figures(0)[0]

    assert [bar.share for bar in shown("p as bars").bars] == [0.7, 0.3]
    assert shown("K as pictures").images[0].rows == ((0.5, -1), (0, 0.5))
    for name in ("K as bars", "p as pictures", "p as pie", "gallery"):
        with pytest.raises(Refusal):
            shown(name)


def test_a_summed_gradient_shows_only_the_parts_that_reach_its_cell():
    model = {"E": {"value": [[1, 2], [3, 4]], "learn": True}, "loss": "sum(E[2] * 7) + sum(E * 9)"}
    page = document({"model": model}).page(0)
    for name, is_reached in (("dE_1_1", False), ("dE_2_1", True)):
        (title,) = (x.title for x in page.figures(page.find(name)) if isinstance(x, Equation))
        assert "9" in title and ("7" in title) == is_reached
