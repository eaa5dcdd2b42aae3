"""That "verified" means true, and that each check behind it can fail."""

from dataclasses import replace

import claims
import pytest
import sympy
from test_algebra import TOY, failures, page

from tracer.core.grammar import parse
from tracer.core.operations import OPERATIONS
from tracer.proof import ask
from tracer.proof.records import Statement
from tracer.proof.search import counterexamples
from tracer.proof.sympy_side import networks, verdict
from tracer.refusal import Refusal

SIGMOID = {
    "layers": [{"activation": "sigmoid", "weights": [[0.5]], "biases": [0.1]}],
    "examples": [{"inputs": [1], "target": 1}],
}
BATCH = {
    "layers": [{"activation": "relu", "units": 2}, {"activation": "softmax", "units": 2}],
    "examples": [{"inputs": [1], "target": [0, 1]}, {"inputs": [-2], "target": [1, 0]}],
}


def said(network=None, **algebra):
    return claims.verdict((network or {}) | {"pages": [{"algebra": algebra}]})


def lines(text):
    """Lines are parted by semicolons, and an assumed one starts with !."""
    return [{"line": x.lstrip(" !"), "assume": "!" in x} for x in text.split(";")]


@pytest.fixture
def here(monkeypatch):
    """Algebra in this process and with no memory, so that a planted fault reaches it."""
    monkeypatch.setattr(ask, "_ask", lambda module, job, *given: ask._answer(module, job, given))


def test_no_seeded_claim_is_misjudged():
    tally, misjudged = claims.trial([0, 1])
    assert not misjudged
    assert tally.total() == 300
    assert sum(count for (*_, word), count in tally.items() if word == "undecided") <= 6


@pytest.mark.parametrize("free", [[], ["weights"], ["inputs"], ["z1_1"], ["z1_1", "W1"]])
def test_a_slope_runs_through_the_network_whatever_is_free(free):
    assert said(SIGMOID, identity="d(a1_1, z1_1) = 0", free=free) == "false"
    assert said(SIGMOID, identity="d(a1_1, z1_1) = a1_1*(1 - a1_1)", free=free) == "verified"
    assert said(SIGMOID, identity="d(a1_1#1, w1_1_1) = a1_1*(1 - a1_1)*x1", free=free) == "verified"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("d(loss, w2_1_1) = dw2_1_1", "verified"),
        ("d(loss#2, z2_1#2) = a2_1#2 - y1#2", "verified"),
        ("d(a2_1#1, z2_2#1) = -a2_1#1*a2_2#1", "verified"),
        ("d(a2_1#1, z2_2#1) = 0", "false"),
        ("d(a2_1#1, z2_2#2) = 0", "verified"),
    ],
)
def test_slopes_in_a_batch(claim, expected):
    assert said(BATCH, identity=claim, free=["W2"]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ln(a/b); ln(a) - ln(b)", "verified"),
        ("sqrt(a*b); sqrt(a)*sqrt(b)", "verified"),
        ("sigmoid(w*x) = 0.5; w = 0", "false"),
        ("w*x = y; w = y/x", "verified"),
        # Each step holds wherever it has a value, but a case is lost on the way.
        ("x^2 = x; x^2/x = x/x; x = 1", "false"),
        ("x^2 = 4; ln(x) = ln(2); x = 2", "false"),
        ("abs(x); sqrt(x)^2; x", "false"),
        # True only because nothing is left to be true of.
        ("x = -1; ln(x) = 5", "undecided"),
        ("x^2 = -1; x = 5", "undecided"),
        ("sqrt(-1)*sqrt(-1); -1", "undecided"),
        ("2*x = 2; !x = 4; 2*x = 2", "undecided"),
        ("x + 1 = x; 1 = 0", "verified"),
        # Earlier assumptions still stand.
        ("x + y = 3; !x - y = 1; x = 2; y = 1", "verified"),
        ("x + y = 3; !x - y = 1; x = 1", "false"),
        ("p/(1 - p) = e^z; !p = 0.5; z = 0", "verified"),
        # Slopes.
        ("z = w*x; !a = sigmoid(z); d(a, w) = a*(1 - a)*x; d(a, z)*d(z, w)", "verified"),
        ("z = w*x; !a = sigmoid(z); d(a, z) = 0", "false"),
        ("z = w*x; !p/(1 - p) = e^z; p = sigmoid(z); d(p, z) = p*(1 - p)", "verified"),
        ("L = (a - y)^2; d(L, z) = 2*(a - y)*d(a, z)", "verified"),
        ("d(a, z) = 3; d(2*a, z) = 0", "false"),
        ("y^2 = x; d(y^2, x) = 0", "undecided"),
        ("y - x^2 = 0; !x = 3; y = 3*x; d(y, x) = 3", "undecided"),
        ("L = (w*x - y)^2; !d(L, w) = 0; w*x = y", "false"),
        ("d(tanh(1e20*x), x) = 1e20*(1 - tanh(1e20*x)^2)", "undecided"),
        ("d(relu(x) - relu(-x), x) = gate(x) + gate(-x)", "false"),
    ],
)
def test_lines(text, expected):
    assert said(lines=lines(text)) == expected


def test_a_lost_case_is_named():
    (failure,) = failures(page({"lines": ["sigmoid(w*x) = 0.5", "w = 0"]}))
    assert "x = 0" in failure


def test_a_root_outside_the_domain_is_no_solution():
    assert said(solve="ln(x) = ln(2*x + 1)", solutions="none") == "verified"


@pytest.mark.parametrize(
    ("algebra", "message"),
    [
        ({"identity": "a2_1 = 0.5", "free": ["wieghts"]}, 'did you mean "weights"'),
        ({"identity": "d(a2_1, z) = 0"}, '"z" is not a quantity'),
    ],
)
def test_a_misspelt_name_proves_nothing(algebra, message):
    with pytest.raises(Refusal, match=message):
        page(algebra, **TOY)


def test_the_search_alone_stops_a_prover_that_agrees_to_anything(here, monkeypatch):
    monkeypatch.setattr(verdict, "proves", lambda case: True)
    false = [x for kind, true, x in claims.claims(2) if not true and kind != "equations"]
    passed = [lesson for lesson in false if claims.verdict(lesson) == "verified"]
    assert len(false) > 50
    assert len(passed) <= 1  # a blind search can miss a lone point


def test_algebra_alone_stops_a_search_that_finds_nothing(here, monkeypatch):
    monkeypatch.setattr(verdict, "search", lambda *_: counterexamples.Outcome(None, 1, 1))
    false = [x for kind, true, x in claims.claims(2) if not true and kind != "equations"]
    assert {claims.verdict(lesson) for lesson in false} == {"undecided"}


def test_a_wrong_slope_from_sympy_is_caught(here, monkeypatch):
    wrong = replace(OPERATIONS["tanh"], sympy=lambda sympy, x: sympy.tanh(2 * x))
    monkeypatch.setitem(OPERATIONS, "tanh", wrong)
    assert said(identity="d(tanh(x), x) = 2*(1 - tanh(x)^2)") == "false"
    layers = [{"activation": "tanh", "weights": [[0.37]]}]
    assert "not proved" in failures(page("gradients", **SIGMOID | {"layers": layers}))[0]


@pytest.mark.parametrize(
    ("equations", "roots", "claimed"),
    [
        (["x^2 = 2"], [], "none"),
        (["x^2 = 2"], [[sympy.sqrt(2)]], "one"),
        (["x + 1 = 3"], [[5]], "one"),
        (["x + 1 = 3"], [[2], [5]], "many"),
        (["ln(x) = ln(2*x + 1)"], [[-1]], "one"),
        (["x + y = 3.3", "x*y = 1"], [], "none"),
    ],
)
def test_wrong_solutions_from_sympy_are_caught(here, monkeypatch, equations, roots, claimed):
    def wrong(zeros, unknowns, domain):
        if len(zeros) == len(equations):
            return [dict(zip(unknowns, map(sympy.S, root), strict=True)) for root in roots]
        return None

    monkeypatch.setattr(networks, "solutions", wrong)
    assert said(solve=equations, solutions=claimed) != "verified"


def test_matrices_are_tried_as_matrices(here, monkeypatch):
    monkeypatch.setattr(sympy, "expand", lambda x: 0)
    swapped = tuple(Statement(parse(text)) for text in ("A*B", "B*A"))
    assert ask.verify(swapped, matrices=True)[-1].status == "false"
