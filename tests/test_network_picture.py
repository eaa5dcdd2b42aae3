"""The picture of a network, read as a newcomer would: by following its wires with a finger."""

import re
import unicodedata
from itertools import count, pairwise, product
from random import Random

import pytest
from networks import SECOND_PATIENT, wide_network

from tracer.content.blocks import text_of
from tracer.core.numbers import pretty
from tracer.course.load import load
from tracer.render.svg import draw
from tracer.render.terminal import draw_figure
from tracer.render.terminal.lines import width_of
from tracer.ui.panes import arrange

STEPS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}
OPPOSITE = {"LEFT": "RIGHT", "RIGHT": "LEFT", "UP": "DOWN", "DOWN": "UP"}
STAGES = (80, 22), (120, 34), (200, 48)


@pytest.fixture
def page_of(tmp_path):
    def build(text):
        (path := tmp_path / "lesson.yaml").write_text(text, encoding="utf-8")
        return load(path).page(0)

    return build


def numbered_network(sizes, activation="tanh"):
    """Every weight and input is a number of its own, so that each can be found on the screen."""
    fresh, weights, layers = count(11), {}, []
    for layer, (inputs, units) in enumerate(pairwise(sizes), 1):
        rows = [[f"0.{next(fresh):03}97" for _ in range(inputs)] for _ in range(units)]
        weights |= {rows[u][k]: (layer, u, k) for u, k in product(range(units), range(inputs))}
        listed = str(rows).replace("'", "")
        layers.append(f"  - {{activation: {activation}, weights: {listed}, biases: {[0] * units}}}")
    example = f"{{inputs: {[k + 1.5 for k in range(sizes[0])]}, target: {[0.5] * sizes[-1]}}}"
    return "\n".join(["layers:", *layers, f"examples: [{example}]"]), weights


def arms(character):
    name = unicodedata.name(character).replace("HORIZONTAL", "LEFT RIGHT")
    words = name.replace("VERTICAL", "UP DOWN").split() if name.startswith("BOX") else []
    return set(words) & set(STEPS)


def follow_back(lines, x, y):
    """Every place at which the wire ends on the left. A wire goes straight under an upright."""
    ends, seen, heads = set(), set(), [(x, y, "LEFT")]
    while heads:
        x, y, way = heads.pop()
        x, y = x + STEPS[way][0], y + STEPS[way][1]
        if (x, y, way) in seen:
            continue
        seen.add((x, y, way))
        here = arms(lines[y][x])
        is_card = lines[y][x] == "├" and lines[y][x - 1] in " ]" and card_at(lines, x, y)
        if is_card or (not here and way == "LEFT" and lines[y][x] != "◀"):
            ends.add((x, y))
        elif OPPOSITE[way] in here:
            heads += [(x, y, turn) for turn in here - {OPPOSITE[way], "RIGHT"}]
        else:
            heads.append((x, y, way))
    return ends


def card_at(lines, x, y):
    """The unit whose card has its right edge here."""
    while lines[y][x] in "│├":
        y -= 1
    found = re.search(r"╭ unit (\d) [^╭]*╮$", lines[y][: x + 1])
    return found and int(found[1])


def card_entered(lines, x, y):
    x = next(k for k in range(x, len(lines[y])) if lines[y][k] in "┤▶")
    while lines[y][x] != "╭":
        y -= 1
    return int(re.match(r"╭ unit (\d)", lines[y][x:])[1])


@pytest.mark.parametrize("seed", range(24))
def test_each_weight_lies_on_the_wire_between_its_own_units(page_of, seed):
    random = Random(seed)
    sizes = [random.randint(1, 5) for _ in range(random.randint(2, 4))]
    text, weights = numbered_network(sizes)
    page = page_of(text)
    tallest = max(units * (2 + max(3, inputs)) for inputs, units in pairwise(sizes))
    height = 3 + max(tallest, 8) + random.choice([0, 2, 8, 30])
    index = random.choice([k for k in range(len(page)) if page[k].phase == "forward"])
    lines = list(map(text_of, draw_figure(page.figures(index)[0], 220, height)))
    for number, (layer, unit, source) in weights.items():
        ((x, y),) = [(line.index(number), y) for y, line in enumerate(lines) if number in line]
        assert card_entered(lines, x, y) == unit + 1
        while not arms(lines[y][x]):
            x -= 1
        ((x, y),) = follow_back(lines, x + 1, y)
        if layer == 1:
            assert re.search(rf"{source + 1.5}[ \]]$", lines[y][: x + 1]), "\n".join(lines)
        else:
            assert card_at(lines, x, y) == source + 1, "\n".join(lines)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize(
    "text",
    [
        SECOND_PATIENT,
        numbered_network([2, 2, 2], "sigmoid")[0],
        numbered_network([3, 4, 2], "relu")[0],
        numbered_network([8, 2, 7])[0],
    ],
)
def test_every_number_that_a_step_reads_is_in_the_picture_and_nothing_is_clipped(
    page_of, text, stage
):
    page = page_of(text)
    for index in range(0, len(page), 1 + len(page) // 55):
        panes = arrange(page.figures(index), *stage).panes
        assert all(width_of(line) <= pane.area.width for pane in panes for line in pane.lines)
        assert all(text_of(x).count("[") == text_of(x).count("]") for x in panes[0].lines)
        lines, spots = list(map(text_of, panes[0].lines)), panes[0].spots
        for operand in page[index].line.step.operands if page[index].line else ():
            if operand.cell:
                assert operand.cell in spots, "\n".join([page[index].line.text, *lines])
                x, y, width, _ = spots[operand.cell]
                assert lines[y][x : x + width] == pretty(operand.value)


def test_the_toy_is_whole_at_80_by_24_and_keeps_its_forward_numbers_going_back(page_of):
    page = page_of(SECOND_PATIENT)
    (pane,) = arrange(page.figures(page.find("db1_2")), 80, 22).panes
    picture = " ".join(" ".join(map(text_of, pane.lines)).split())
    for sight in ("z 0.3", "a 0.9", "dz −1.797", "◂−2.156", "a 0.401", "loss 0.914", "×−2.0"):
        assert sight in picture


def test_a_hidden_step_leaves_no_trace_of_its_result(page_of):
    page = page_of(numbered_network([3, 2, 2])[0])
    for index in range(len(page)):
        if not (line := page[index].line):
            continue
        before = page.figures(index - 1)[0] if index else None
        for paint in (
            lambda picture: " ".join(map(text_of, draw_figure(picture, 200, 40))),
            lambda picture: " ".join(draw(picture).elements()),
        ):
            is_new = len(line.result) > 4 and line.step.op != "copy"
            if is_new and not (before and line.result in paint(before)):
                operands = " ".join(pretty(x.value) for x in line.step.operands)
                shown = paint(page.figures(index, hidden=True)[0])
                assert line.result not in shown or line.result in operands, line.text


def test_the_web_page_has_the_same_numbers_as_the_terminal(page_of):
    page, number = page_of(SECOND_PATIENT), re.compile(r"−?\d+\.\d+")
    for index in range(len(page)):
        picture = page.figures(index)[0]
        drawn = " ".join(map(text_of, draw_figure(picture, 200, 40)))
        texts = " ".join(re.findall(r">([^<]+)</text>", "".join(draw(picture).elements())))
        assert sorted(number.findall(drawn)) == sorted(number.findall(texts))


def test_a_wide_layer_is_a_window_on_the_live_unit(page_of):
    page = page_of(wide_network())
    picture = " ".join(map(text_of, arrange(page.figures(800), 80, 22).panes[0].lines))
    assert "1 of 100" in picture and "↑ 396 more" in picture and "↓ 379 more" in picture


def test_a_live_number_keeps_its_brackets_at_every_width(page_of):
    page = page_of(numbered_network([2, 2, 2])[0])
    picture = page.figures(page.find("da2_2"))[0]
    for width in range(70, 130):
        lines = map(text_of, draw_figure(picture, width, 13))
        assert all(line.count("[") == line.count("]") for line in lines), width
