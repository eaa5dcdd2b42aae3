"""Models at the edges: a value that is used very often, and a name that means something else."""

from tests.networks import document
from tracer.steps.run import run_of


def test_a_weight_used_a_thousand_times_gets_every_path():
    chain = "".join(f"  h{k + 1}: h{k} + w\n" for k in range(997))
    run = run_of(document(f"model:\n  w: 2\n  h0: 1\n{chain}  loss: 3 * h997\n").lesson)
    assert run.value(run.quantity("dw")) == (3 * 997, 3 * 997)


def test_an_entry_called_e_is_squared_like_any_other():
    run = run_of(document("model: {one: e^0, e: 3, loss: one * e^2}").lesson)
    assert [run.value(run.quantity(name)).exact for name in ("loss", "de")] == [9, 6]
