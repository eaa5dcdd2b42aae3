"""The layers as an author and a student meet them. Their numbers are held in test_graphs."""

from dataclasses import replace

import pytest
from networks import document

from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.nn.layers.layer import part_of
from tracer.steps.run import Run

CONV = """
model:
  x: [[1, 2, 0, 4], [0, 1, 3, 2], [2, 1, 1, 5]]
  K: {value: [[1, 0.5], [-1, 2]], learn: true}
  z: conv(x, K, stride=2, padding=1)
  loss: sum(z^2)
"""
ATTENTION = """
model:
  Q: {value: [[1, 0.5], [0.2, -1], [0.7, 0.3]], learn: true}
  K: {value: [[0.4, 2], [1.5, -0.6], [0.9, 0.1]], learn: true}
  V: {value: [[2, -1], [0.5, 3], [1.2, 0.8]], learn: true}
  out: attention(Q, K, V, causal=true)
  loss: sum(out^2)
"""
LSTM = """
model:
  x: [[1, 2], [0.5, 3]]
  W: {shape: [4, 2]}
  U: {shape: [4, 1]}
  H: lstm(x, W, U)
  loss: sum(H^2)
"""


def run_of(text):
    return Run(document(text).lesson)


def test_a_tensor_knows_its_call_its_kind_and_its_time_step():
    run = run_of(LSTM)
    gate, blame, result = (part_of(run.tensor(name)[0]) for name in ("H_f_2", "dH_c_1", "H"))
    assert (gate.kind, gate.step, blame.kind, blame.step) == ("f", 1, "c", 0)
    assert gate.layer is blame.layer is result.layer
    assert [x.name for x in gate.layer.inputs] == ["x", "W", "U"]
    assert part_of(run.tensor("W")[0]) is None


@pytest.mark.parametrize(
    ("typed", "change"),
    [("causal=false", {"causal": False}), ("causal=true, heads=1", {})],
)
def test_a_varied_call_is_as_if_it_had_been_typed_so(typed, change):
    run, other = run_of(ATTENTION), run_of(ATTENTION.replace("causal=true", typed))
    layer, base = part_of(run.tensor("out")[0]).layer, run.exact()
    rules = base.sheet | run.network.varied(1, replace(layer, **change))
    varied = Pass(rules, base.given, Exact())
    for name in ("out", "dQ", "dK", "dV"):
        assert varied.whole(tensor := run.tensor(name)[0]) == other.exact().whole(tensor)


def test_a_window_with_another_stride_keeps_its_places_and_reads_0_past_the_edge():
    run = run_of(CONV)
    layer, base = part_of(z := run.tensor("z")[0]).layer, run.exact()
    wrong = replace(layer, window=replace(layer.window, padding=(0, 0)))
    varied = Pass(base.sheet | wrong.lowered().rules, base.given, Exact())
    assert varied.whole(z) == ((4, 3, 0), (2.5, 3.5, 0))
