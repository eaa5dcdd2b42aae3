"""Random models, held to a reference that shares no code with the product."""

import json

import pytest
from graphs import Graph, in_decimals, in_floats
from layer_graphs import EVERY_KIND, LayerGraph
from reference import CELL_BY_CELL, gradients, mp
from test_pencil import redo

from tracer.export.jsonl import render
from tracer.proof.gradients import prove
from tracer.steps.run import Run

SEEDS, LAYER_SEEDS = range(60), range(40)
GRAPHS = [*((Graph, seed) for seed in SEEDS), *((LayerGraph, seed) for seed in LAYER_SEEDS)]
PRODUCTS = [f"{a} @ {b}" for a in ("list", "matrix", "stack") for b in ("list", "matrix", "stack")]


@pytest.mark.parametrize(("kind", "seed"), GRAPHS)
def test_values_and_gradients_are_the_references(kind, seed):
    graph = kind(seed)
    entries, run = graph.worked(graph.reference), Run(graph.document().lesson)
    slopes, wanted = gradients(entries["loss"].item()), {}
    for name, array in entries.items():
        assert run.shape(*run.tensor(name)) == array.shape, name
        wanted[name] = [x.value for x in array.flat]
        wanted["d" + name] = [slopes.get(x, 0) for x in array.flat]
    for work_out, tolerance in ((in_decimals, 1e-35), (in_floats, 1e-9)):
        for name, cells in work_out(run, wanted).items():
            for cell, true in zip(cells, wanted[name], strict=True):
                assert abs(mp.mpf(str(cell)) - true) <= tolerance * (1 + abs(true)), name


@pytest.mark.parametrize(("kind", "seed"), GRAPHS[::2])
def test_floats_are_the_same_when_rows_are_reordered_as_in_a_large_model(kind, seed, monkeypatch):
    graph = kind(seed)
    run, names = Run(graph.document().lesson), ["loss", *(f"d{name}" for name in graph.given)]
    usual = in_floats(run, names)
    monkeypatch.setattr("tracer.core.placed._FEWEST_WORTH_SORTING", 1)
    for name, cells in in_floats(run, names).items():
        assert cells == pytest.approx(usual[name], rel=1e-9, abs=1e-9), name


def test_the_graphs_use_everything():
    assert set().union(*(LayerGraph(seed).used for seed in LAYER_SEEDS)) >= EVERY_KIND
    assert set().union(*(Graph(seed).used for seed in SEEDS)) >= {
        *CELL_BY_CELL,
        *PRODUCTS,
        *"+ - * / ^ max min softmax power dot total total_down".split(),
        *"index rows stack join reshape flatten transpose".split(),
        *(fold + how for fold in ("sum", "mean", "largest") for how in ("", " along")),
    }


@pytest.mark.parametrize(("kind", "seed"), GRAPHS[::4])
def test_every_written_line_can_be_redone(kind, seed):
    digits = 3 + seed % 3
    lines = map(json.loads, render(kind(seed).document(digits=digits)))
    steps = [step for step in lines if "op" in step]
    assert {"forward", "loss", "backward"} <= {step["phase"] for step in steps}
    for step in steps:
        redo(step, digits)


@pytest.mark.parametrize(("kind", "seed"), GRAPHS[1::6])
def test_every_gradient_is_proved(kind, seed):
    proof = prove(Run(kind(seed).document().lesson))
    assert len(proof.gradients) == proof.out_of
    assert all(gradient.agrees for gradient in proof.gradients)
