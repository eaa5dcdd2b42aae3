"""Algebra pages about an author's own model, and about operations that the proof never met."""

import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from test_proof_models import MIXED

from tracer.core.grammar import parse
from tracer.core.operations import OPERATIONS, Operation, chain
from tracer.core.tree import exp
from tracer.course.check import check
from tracer.course.load import read
from tracer.export.jsonl import render
from tracer.proof import ask
from tracer.proof.gradients import prove
from tracer.proof.records import Statement, sides_of
from tracer.proof.search.counterexamples import search
from tracer.proof.setting import Query
from tracer.proof.sympy_side import lines
from tracer.refusal import Refusal
from tracer.steps.run import Run

TWICE = {"x": 1, "w": {"value": 0.8, "learn": True}, "h": "tanh(w * x)", "loss": "tanh(w * h)"}
LOOKALIKES = {"e": 2, "z": 3, "dz": 5, "a1_1": "max(e, z) * dz + e", "loss": "gelu(a1_1) * sin(e)"}
TIED = {"a": 2, "b": 2, "loss": "3 * max(a, b)"}
SHARES = {"W": {"value": [[0.5, -1], [1, 0.2]], "learn": True}, "output": "softmax(X @ W)"}
EXAMPLES = [{"inputs": [1, 2], "target": [0, 1]}, {"inputs": [2, -1], "target": [1, 0]}]


def document(model, algebra):
    keys = {"model": model, "pages": [{"algebra": algebra}]}
    if "output" in model:
        keys["examples"] = EXAMPLES
    return read(json.dumps(keys), Path("lesson.yaml"))


def text(model, algebra):
    return "\n".join(json.loads(line)["text"] for line in render(document(model, algebra)))


def test_a_chain_adds_up_both_paths_of_a_weight_used_twice():
    written = text(TWICE, {"chain": "w"})
    assert "∂L/∂w = ∂L/∂h · ∂h/∂w + direct(w)" in written
    assert "0.6108 · 0.5591 + 0.5070 ≈ 0.8485" in written


def test_a_chain_goes_through_the_largest_to_its_winner_alone():
    model = {"v": [1, 5, 2, 4], "top": "largest(v)", "loss": "top^2"}
    assert "10 · 1 = 10" in text(model, {"chain": "v_2"})
    assert "10 · 0 = 0" in text(model, {"chain": "v_4"})


def test_a_chain_says_where_there_is_no_path_or_no_one_rate():
    assert "No path leads from u" in text({"u": 1} | TWICE, {"chain": "u"})
    written = text(TIED, {"chain": "a"})
    assert "∂L/∂a = 1.5" in written and "gate(2 − 2)" not in written


def test_the_middle_of_a_long_chain_is_passed_over():
    model = {"h0": 0.5} | {f"h{k}": f"sin(h{k - 1})" for k in range(1, 999)} | {"loss": "h998"}
    (page,) = document(model, {"chain": "h0"}).pages()
    assert len(page) < 100 and [claim.failure for claim in page.claims] == [""]


@pytest.mark.parametrize(
    ("model", "algebra"),
    [
        (TWICE, {"derive": "network"}),
        (TWICE, {"identity": "d(loss, w) = dw", "free": ["w", "x"]}),
        (TWICE, {"identity": "h = tanh(0.8)", "free": ["inputs"], "holds": False}),
        (TWICE, {"solve": "h = 0", "free": "weights", "solutions": "one"}),
        (LOOKALIKES, {"chain": "e"}),
        (LOOKALIKES, {"derive": "network"}),
        (LOOKALIKES, {"identity": "a1_1 = 17"}),
        (LOOKALIKES, {"identity": "e = 2", "free": "e", "holds": False}),
        (LOOKALIKES, {"solve": "a1_1 = 32", "free": "dz", "solutions": "one"}),
        (TIED, {"identity": "da = 1.5"}),
        (MIXED, {"chain": "db_1"}),
        (MIXED, {"derive": "network"}),
        (SHARES, {"chain": "W_1_1"}),
        (SHARES | {"W": {"value": [[400, -1], [1, 0.2]], "learn": True}}, {"chain": "W_1_1"}),
        (SHARES, {"derive": "network"}),
        (SHARES, {"identity": "output_2_1 + output_2_2 = 1", "free": ["W", "inputs"]}),
    ],
)
def test_a_claim_about_a_model_is_settled(model, algebra):
    report = check(document(model, algebra))
    assert report.passed and "verified" in report.summary()


def test_a_false_claim_about_a_model_fails():
    report = check(document(TWICE, {"identity": "dw = h * (1 - loss^2)", "free": "w"}))
    assert "is false: with w = " in str(report.failures[0])


@pytest.mark.parametrize(
    ("model", "algebra", "said"),
    [
        (TWICE, {"chain": "h"}, "given numbers"),
        (TWICE, {"chain": "ww"}, 'no "ww"'),
        (MIXED, {"chain": "W"}, "W_1_1"),
        (MIXED, {"identity": "h = 0"}, "h_1_1"),
        (TWICE, {"identity": "d(loss, ww) = 0"}, 'no "ww"'),
        (TWICE, {"identity": "h = 0", "free": "biases"}, "no biases"),
        (TWICE, {"identity": "round(w) = w", "free": "w"}, "only the paper rounds"),
        (TWICE, {"collapse": True}, "merges `layers`"),
    ],
)
def test_what_algebra_cannot_do_is_refused(model, algebra, said):
    with pytest.raises(Refusal, match=said):
        check(document(model, algebra))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("min(a, b) + max(a, b) = a + b", "min(a, b) = a"),
        ("floor(a + 1) = floor(a) + 1", "floor(-a) = -floor(a)"),
        ("sin(a)^2 + cos(a)^2 = 1", "sin(2 * a) = 2 * sin(a)"),
        ("d(sin(a), a) = cos(a)", "d(cos(a), a) = sin(a)"),
        ("erf(-a) = -erf(a)", "erf(a) = tanh(a)"),
    ],
)
def test_the_search_knows_the_newer_operations(true, false):
    found = search(Query(sides_of(parse(true))))
    assert found.valued and not found.counterexample
    assert search(Query(sides_of(parse(false)))).counterexample


def test_an_operation_that_the_proof_never_met_needs_only_its_entry(monkeypatch):
    def status(claim):
        left, right = sides_of(parse(claim))
        return lines.verify((Statement(left), Statement(right)), (), False)[1].status

    sinh = Operation(
        lambda c, a: c.divide(c.subtract(c.exp(a), c.exp(c.minus(a))), 2),
        lambda np: np.sinh,
        lambda sympy, a: sympy.sinh(a),
        lambda blame, _, a: (chain(blame, (exp(a) + exp(-a)) / 2),),
        *[""] * 3,
    )
    monkeypatch.setitem(OPERATIONS, "sinh", sinh)
    monkeypatch.setattr(ask, "_ask", lambda module, name, *each: ask._answer(module, name, each))
    proof = prove(Run(document({"w": 0.3, "loss": "sinh(w) * w"}, "gradients").lesson))
    assert [(g.agrees, g.wiggle is not None) for g in proof.gradients] == [(True, True)]
    assert (status("sinh(-a) = -sinh(a)"), status("sinh(a) = a")) == ("verified", "false")
    monkeypatch.setitem(OPERATIONS, "sinh", replace(sinh, decimal=lambda c, a: Decimal(1)))
    assert status("sinh(-a) = -sinh(a)") == "false"
