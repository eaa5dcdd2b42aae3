"""A value that every entry of a long model uses."""

from tests.networks import document
from tracer.steps.run import run_of


def test_a_weight_used_a_thousand_times_gets_every_path():
    chain = "".join(f"  h{k + 1}: h{k} + w\n" for k in range(997))
    run = run_of(document(f"model:\n  w: 2\n  h0: 1\n{chain}  loss: 3 * h997\n").lesson)
    assert run.value(run.quantity("dw")) == (3 * 997, 3 * 997)
