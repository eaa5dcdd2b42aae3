import json
import subprocess
import sys
from pathlib import Path

import pytest

from tracer.content.blocks import Maths, Rows
from tracer.core.tree import exp, ln
from tracer.course.load import read
from tracer.nn.activations import ACTIVATIONS, Activation
from tracer.notation.typeset import inline
from tracer.proof import ask
from tracer.proof.topics import topics
from tracer.refusal import Refusal

TOY = {
    "layers": [
        {"activation": "relu", "weights": [[2, 1], [-1, 0.5]]},
        {"activation": "sigmoid", "weights": [[3, -2]]},
    ],
    "examples": [{"inputs": [0, 0], "target": 1}],
}
LINE = {
    "layers": [{"weights": [[1]], "biases": [0]}],
    "examples": [{"inputs": [x], "target": y} for x, y in [(1, 10), (2, 3), (3, 12)]],
}


def page(algebra, **keys):
    return read(json.dumps(keys | {"pages": [{"algebra": algebra}]}), Path("a.yaml")).page(0)


def failures(page):
    assert page.claims
    return [claim.failure for claim in page.claims if claim.failure]


def blocks(page, kind):
    return [block for beat in page for block in beat.blocks if isinstance(block, kind)]


@pytest.mark.parametrize("name", topics())
def test_every_built_in_derivation_holds(name):
    softmax = {"layers": [{"units": 2, "activation": "softmax"}]}
    for keys in (TOY, softmax | {"examples": [{"inputs": [1], "target": [0, 1]}]}):
        derived = page({"derive": name}, **keys)
        assert not failures(derived)
        assert all(0 < len(beat.why) <= 156 for beat in derived)


def test_a_new_activation_needs_no_entry(monkeypatch):
    softplus = Activation(lambda z: ln(1 + exp(z)), lambda blame, z, a: blame * (1 - exp(-a)))
    monkeypatch.setitem(ACTIVATIONS, "softplus", softplus)
    assert not failures(page({"derive": "softplus"}))


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        (["(a + b)^2", "a^2 + 2*a*b + b^2"], "verified"),
        (["(a + b)^2", "a^2 + b^2"], "false"),
        (["p/(1 - p) = e^z", "z = ln(p/(1 - p))"], "verified"),
        (["p/(1 - p) = e^z", "p = 1/(1 + e^z)"], "false"),
        (["2*x + 1 = 7", "x = 3"], "verified"),
        (["x^2 = 4", "x = 2"], "false"),
        (["x*y = 0", "x = 0"], "false"),
        (["p = sigmoid(z)", "d(p, z) = p*(1 - p)"], "verified"),
        (["p = sigmoid(z)", "d(p, z) = z*(1 - z)"], "false"),
        (["d(x^2, x) = 3*x"], "false"),
        (["sqrt(x^2)", "x"], "false"),
        (["x = 1", {"line": "x = 2", "assume": True}, "x + 1 = 3"], "verified"),
    ],
)
def test_an_authors_lines(lines, last):
    derived = page({"lines": lines})
    assert blocks(derived, Maths)[-1].status == last
    assert bool(failures(derived)) == (last == "false")


def test_positive_names_rule_out_negative_counterexamples():
    assert not failures(page({"lines": ["x^2 = 4", "x = 2"], "positive": ["x"]}))


def test_an_identity_is_about_the_lessons_own_network():
    assert not failures(page({"identity": "a2_1 = 0.5", "free": ["weights"]}, **TOY))
    wider = {"identity": "a2_1 = 0.5", "free": ["weights", "inputs"]}
    assert "is false: with" in failures(page(wider, **TOY))[0]
    assert not failures(page(wider | {"holds": False}, **TOY))


@pytest.mark.parametrize(("count", "solutions"), [(1, "many"), (2, "one"), (3, "none")])
def test_a_line_through_points(count, solutions):
    system = {"solve": [f"a1_1#{k + 1} = y1#{k + 1}" for k in range(count)], "free": ["W1", "B1"]}
    for claimed in ("none", "one", "many"):
        solved = page(system | {"solutions": claimed}, **LINE)
        assert bool(failures(solved)) == (claimed != solutions)
    assert ("−4 = 12" in [inline(x.formula) for x in blocks(solved, Maths)]) == (count == 3)


@pytest.mark.parametrize(
    ("equation", "solutions"),
    [("sigmoid(b) = 0.37", "one"), ("sigmoid(b) = 2", "none"), ("x^2 = 4", "many")],
)
def test_curved_equations(equation, solutions):
    assert not failures(page({"solve": equation, "solutions": solutions}))


def test_plain_layers_collapse_and_bent_ones_do_not():
    layers = [{"weights": [[2, 1], [-1, 0.5]], "biases": [0.1, -0.2]}, {"weights": [[3, -2]]}]
    plain = TOY | {"layers": layers}
    merged = page({"collapse": True}, **plain)
    assert not failures(merged)
    assert [span.text for span in blocks(merged, Rows)[0].rows[0][1:]] == ["8", "2", "0.7"]
    assert failures(page({"collapse": False}, **plain))
    assert failures(page({"collapse": True}, **TOY))
    assert not failures(page({"collapse": False}, **TOY))


def test_slow_algebra_says_so(monkeypatch):
    monkeypatch.setattr(ask, "SECONDS", 0.05)
    assert (
        "not proved"
        in failures(page({"identity": "(a+b+c+f)^90 = ((a+b)^2 + (c+f)*(2*a+2*b+c+f))^45"}))[0]
    )


@pytest.mark.parametrize(
    ("algebra", "said"),
    [
        ("gradient table", "gradients"),
        ({"chain": "z1_1"}, "weight or bias"),
        ({"derive": "sigmod"}, "sigmoid"),
        ({"identity": "a2_1"}, "not an equation"),
        ({"identity": "9^9^9 = 1"}, "powers up to"),
        ({"chain": "w1_1_1", "collapse": True}, "exactly one"),
    ],
)
def test_refusals(algebra, said):
    with pytest.raises(Refusal, match=said):
        page(algebra, **TOY)


def test_sympy_stays_out_of_this_process():
    script = """
import sys
from tracer.lesson.lesson import Lesson
from tracer.pages.kinds.algebra import Spec
assert len(Spec.model_validate({"algebra": {"derive": "odds"}}).build(Lesson())) > 5
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
