"""The pictures of layers: each shows the cells that its step reads, where they really are."""

import pytest
from layer_graphs import LayerGraph
from networks import document
from test_figures import NUMBER, drawn, in_svg

from tracer.content.figures import HOLE, Bars, Equation, Unrolled
from tracer.content.graph import GraphFigure
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.export.stills import Stills
from tracer.pages.kinds.trace import Spec, TracePage
from tracer.pages.paths import PathsPage


def traced(lesson):
    return next(page for page in lesson.pages() if isinstance(page, TracePage))


def published(name, *include):
    return Spec(include=list(include)).build(load(find(name)).lesson)


def model(entries):
    return traced(document(f"model: {{{entries}}}"))


def figure_at(page, name, kind=Equation, hidden=False):
    return next(x for x in page.figures(page.find(name), hidden) if isinstance(x, kind))


def numbers(grid, cells):
    return [0 if (x := grid.at(*at).text) == HOLE else float(x.replace("−", "-")) for at in cells]


def check_step(page, index):
    """Every figure can be drawn, and the equation has the step's numbers even in a small room."""
    step, figures = page[index].line.step, page.figures(index)
    needed = {pretty(x.value) for x in step.operands if x.cell}
    for figure in figures:
        if isinstance(figure, Equation):
            for text in drawn(figure, 44, 19), drawn(figure, 126, 40), in_svg(figure):
                assert needed <= set(NUMBER.findall(text)), (index, needed, text)
        elif not isinstance(figure, GraphFigure):
            assert drawn(figure, 64, 20) and in_svg(figure)


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 5, 6, 7, 8])
def test_a_random_model_keeps_each_steps_numbers_in_view(seed):
    page = traced(LayerGraph(seed).document())
    stretches = {x.tables[0]: page.starts[n] + len(x) // 2 for n, x in page.stretches.items()}
    for index in stretches.values():
        if page[index].line:
            check_step(page, index)


@pytest.fixture(scope="module")
def strided():
    return published("stride_and_padding", "dx")


@pytest.mark.parametrize(
    "name", ["z_1_1_1", "z_2_3_2", "dK_1_1_1_1", "dK_2_2_2_1", "dx_1_4_1", "dx_3_2_2"]
)
def test_a_convolutions_answer_can_be_redone_from_the_cells_that_are_picked_out(strided, name):
    *terms, result = (term.grid for term in figure_at(strided, name).terms)
    pairs = [numbers(grid, grid.read) for grid in terms if grid.read]
    total = sum(
        a * b for k in range(0, len(pairs), 2) for a, b in zip(*pairs[k : k + 2], strict=True)
    )
    total += sum(numbers(grid, [grid.focus])[0] for grid in terms if not grid.read)
    assert [total] == numbers(result, [result.focus])


def test_the_window_lies_over_the_padding_and_moves_by_the_stride(strided):
    first, later = (figure_at(strided, name).terms[0].grid for name in ("z_1_1_1", "z_1_2_3"))
    assert (first.frame[:2], later.frame[:2]) == ((range(3),) * 2, (range(2, 5), range(4, 7)))
    assert first.shape == (7, 7) and first.at(0, 3).text == HOLE
    assert "╭" in drawn(figure_at(strided, "z_1_2_3"), 126, 40)


def test_a_pools_winner_is_ringed_once_it_is_known_and_the_first_wins_a_tie():
    page = model("x: [[1, 5], [5, 2]], p: 'max_pool(x, 2)', loss: 3 * p")
    x = figure_at(page, "p").terms[0].grid
    assert [at for at in x.read if x.at(*at).tone == "good"] == [(0, 1)]
    assert "(5)" in drawn(figure_at(page, "p"), 40, 12)
    assert "(5)" not in drawn(figure_at(page, "p", hidden=True), 40, 12)


def test_time_is_unrolled_with_the_blame_beneath():
    page = published("lstm_two_steps")
    grid = figure_at(page, "dH_c_1_1", Unrolled).grid
    rows = {grid.row_name(k): numbers(grid, [(k, 0), (k, 1)]) for k in range(grid.shape[0])}
    assert rows["x[1]"] == [1, 0.5] and grid.focus[1] == 0
    assert rows["h"] == pytest.approx([0.53631, 0.7720], abs=2e-3)
    assert rows["dh"][1] == pytest.approx(0.7720 - 1.25, abs=2e-3)
    (graph, *_) = page.figures(page.find("H_h_1_1"))
    signs = [node.sign for column in graph.circuit.columns for node in column if node.sign]
    assert signs == ["lstm", "−", "^2", "sum", "÷2"] and graph.live.sign == "lstm"


@pytest.mark.parametrize(("norm", "group"), [("layer_norm", [0, 2, 7]), ("batch_norm", [1, 7])])
def test_a_norm_lists_the_cells_that_share_a_mean(norm, group):
    page = model(f"x: [[4, 3, 1], [0, 2, 7]], y: {norm}(x)")
    table = page.figures(page.find("y_2_3"))[-1]
    assert numbers(table, [(0, k) for k in range(table.shape[1])]) == group
    assert numbers(table, [(1, 0)]) == [sum(group) / len(group)]


def test_attention_has_the_picked_tokens_on_its_sides_and_its_mask_over_it():
    page = model(
        "E: {value: [[1, 0], [0, 2], [1, 1]], rows: [cat, sat, the]}, t: [3, 1, 2], X: 'E[t]', "
        "out: 'attention(X, X, X, causal=true)'"
    )
    grid = figure_at(page, "out_scores_3_3").result
    for name in grid.row_name, grid.column_name:
        assert [name(k) for k in range(3)] == ["the", "cat", "sat"]
    hidden = [(r, c) for r in range(3) for c in range(3) if grid.at(r, c).text == HOLE]
    assert hidden == [(0, 1), (0, 2), (1, 2)]
    assert "sat" in drawn(figure_at(page, "out_scores_3_3"), 34, 19)
    bars = figure_at(page, "out_weights_3_3", Bars).bars
    assert sum(bar.share for bar in bars) == pytest.approx(1, abs=2e-3)


def test_an_embeddings_row_sums_the_tokens_that_picked_it():
    page = model(
        "E: {value: [[1, 0], [0, 2], [1, 1]], learn: true}, t: [2, 1, 2], X: 'E[t]', loss: sum(X^2)"
    )
    arriving, result = (term.grid for term in figure_at(page, "dE_2_2").terms)
    assert arriving.read == ((0, 1), (2, 1)) and result.frame.rows == range(1, 2)


def test_a_sum_over_many_time_steps_shows_those_round_the_live_one():
    rows = [[k / 10] for k in range(1, 21)]
    page = model(
        f"X: {rows}, W: {{value: 0.5, learn: true}}, U: 0.9, H: 'rnn(X, W, U)', loss: sum(H)"
    )
    last = page.find("dW")
    for index in range(last - 38, last + 1, 3):
        check_step(page, index)
    assert len(figure_at(page, "dW").terms) < 10


def test_a_printed_page_ends_with_every_plane_of_a_result():
    work = "x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]], p: 'max_pool(x, 1)'"
    page = document(f"pages: [{{work: {{{work}}}}}]").page(0)
    (grid,) = Stills(page).after(page.body)
    assert numbers(grid, [(row, 1) for row in range(4)]) == [2, 4, 6, 8]


@pytest.mark.parametrize(
    "layer",
    [
        "rnn(X, W, W)",
        "lstm(X, join(W, W, W, W, axis=0), join(W, W, W, W, axis=0))",
        "attention(X @ W, X, X, causal=true)",
        "layer_norm(X @ W)",
        "avg_pool(conv(X, W, padding=1), 2)",
    ],
)
def test_the_paths_from_a_weight_are_lit_through_a_layer(layer):
    model = {"X": [[1, 2], [0.5, -1]], "W": {"value": [[0.3, -0.2], [0.1, 0.4]], "learn": True}}
    lesson = document({"model": model | {"H": layer, "loss": "sum(H * X[1, 1]^2)"}}).lesson
    weight = next(table for table in lesson.parameters if table.name == "W")
    page = PathsPage(lesson, Cell(weight))
    graphs = [page.figures(index)[0] for index in range(len(page))]
    assert all(graph.lit and graph.lit[0][0].name == "W" for graph in graphs)
