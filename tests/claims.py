"""Seeded claims whose truth is known from how they are made, and what the product says of them.

U and V stand for straight lines in different letters. Such a line takes every real value once,
so putting it in leaves a true rule true, a false one false, and a count of solutions as it was.
"""

import json
from collections import Counter
from pathlib import Path
from random import Random

from tracer.content.blocks import Maths
from tracer.course.load import read

# A left side, a right side that equals it, and a near miss that does not.
EQUALS = [
    ("(U + V)^2", "U^2 + 2*U*V + V^2", "U^2 + V^2"),
    ("(U^2 - V^2)/(U - V)", "U + V", "U - V"),
    ("1/U + 1/V", "(U + V)/(U*V)", "2/(U + V)"),
    ("ln(U/V)", "ln(U) - ln(V)", "ln(U)/ln(V)"),
    ("ln(U*V)", "ln(abs(U)) + ln(abs(V))", "ln(U + V)"),
    ("ln(U^2)", "2*ln(U)", "ln(U)^2"),
    ("sqrt(U*V)", "sqrt(U)*sqrt(V)", "sqrt(U) + sqrt(V)"),
    ("sqrt(U^2)", "abs(U)", "U"),
    ("sqrt(U)*sqrt(U^3)", "U^2", "U^3"),
    ("e^(U + V)", "e^U*e^V", "e^U + e^V"),
    ("e^ln(U)", "abs(U)", "U + 1e-40"),
    ("sigmoid(-U)", "1 - sigmoid(U)", "-sigmoid(U)"),
    ("tanh(U)", "2*sigmoid(2*U) - 1", "2*sigmoid(U) - 1"),
    ("ln(sigmoid(U))", "U - ln(1 + e^U)", "U - max(0, U)"),
    ("relu(U) - relu(-U)", "U", "abs(U)"),
    ("max(U, V)", "(U + V + abs(U - V))/2", "U + relu(U - V)"),
    ("gate(U) + gate(-U)", "sign(U)^2", "1"),
    ("abs(U*V)", "abs(U)*abs(V)", "U*abs(V)"),
    ("relu(U - 500)", "max(U, 500) - 500", "0"),
    ("d(sigmoid(U), x)", "K*sigmoid(U)*(1 - sigmoid(U))", "K*U*(1 - U)"),
    ("d(U^3*V, x)", "3*K*U^2*V", "3*K*U^2"),
    ("d(d(e^U, x), x)", "K^2*e^U", "K^2*e^U + 1"),
    ("d(relu(U), x)", "K*gate(U)", "K"),
    ("d(ln(U), x)", "K/U", "K/U^2"),
]
# A premise, something that follows from it, and something that does not.
FOLLOWS = [
    ("U*V = 0", "U^2*V = 0", "U = 0"),
    ("sigmoid(U*V) = 0.5", "U*V = 0", "V = 0"),
    ("U^2 = 9", "abs(U) = 3", "U = 3"),
    ("U^2 = V^2", "abs(U) = abs(V)", "U = V"),
    ("U*V = U", "U*(V - 1) = 0", "V = 1"),
    ("U*V = 6", "U = 6/V", "U = 6 - V"),
    ("e^U = V", "U = ln(V)", "U = 1/V"),
    ("ln(U) = ln(V)", "U = V", "U = 1"),
    ("sqrt(U) = V", "U = V^2", "V = U^2"),
    ("relu(U) = 0", "abs(U) = -U", "U = 0"),
    ("relu(U) = 2", "U = 2", "U = -2"),
    ("tanh(U) = tanh(V)", "U = V", "U = -V"),
    ("sigmoid(U) = V", "U = ln(V/(1 - V))", "U = ln((1 - V)/V)"),
    ("U^2 + V^2 = 0", "U = 0", "U = 1"),
    ("U^3 = U", "U^4 = U^2", "U^2 = 1"),
    ("(U - 37.3)*V = 0", "U*V = 37.3*V", "V = 0"),
    ("abs(U) = V", "U^2 = V^2", "U = V"),
]
SOLVED = [
    (["U = 4"], "one"),
    (["U^2 = 2"], "many"),
    (["U^2 = -1"], "none"),
    (["U^3 + U = 1"], "one"),
    (["ln(U) = ln(2*U + 1)"], "none"),
    (["ln(U) = ln(2*U - 1)"], "one"),
    (["ln(U) + ln(U - 1) = ln(6)"], "one"),
    (["sqrt(U) = U - 2"], "one"),
    (["sqrt(U)^2 = -1"], "none"),
    (["U^2/U = 0"], "none"),
    (["(U^2 - 1)/(U - 1) = 2"], "none"),
    (["U/U = 1"], "many"),
    (["e^U = 0"], "none"),
    (["sigmoid(U) = 0.3"], "one"),
    (["tanh(U) = 1"], "none"),
    (["relu(U) = 0"], "many"),
    (["relu(U) = 3"], "one"),
    (["abs(U) = 2"], "many"),
    (["U + V = 3", "U - V = 1"], "one"),
    (["U + V = 3", "2*U + 2*V = 5"], "none"),
    (["U*V = 0"], "many"),
    (["U*V = 0", "U = V"], "one"),
    (["U/V = 1", "U + V = 0"], "none"),
    (["U^2 + V^2 = 0"], "one"),
]
# For one sigmoid unit after one tanh unit, with half the squared error.
SLOPES = [
    ("d(a2_1, z2_1)", "a2_1*(1 - a2_1)", "0"),
    ("d(a1_1, z1_1)", "1 - a1_1^2", "1 - z1_1^2"),
    ("d(z2_1, a1_1)", "w2_1_1", "a1_1"),
    ("d(z1_1, x1)", "w1_1_1", "0"),
    ("d(loss, a2_1)", "a2_1 - y1", "y1 - a2_1"),
    ("d(loss, z1_1)", "dz1_1", "dz2_1"),
    ("d(loss, w1_1_1)", "dz1_1*x1", "dz1_1*w1_1_1"),
    ("d(loss, b2_1)", "db2_1", "0"),
    ("d(loss, y1)", "y1 - a2_1", "0"),
    ("d(a2_1, x1)", "d(a2_1, a1_1)*d(a1_1, x1)", "d(a2_1, a1_1) + d(a1_1, x1)"),
]


def claims(seed):
    """Each is its kind, whether it is true, and the lesson that makes it."""
    draw = Random(seed)

    def filled(*texts):
        rate, other = (draw.choice(["1", "2", "-1", "-3", "0.5", "0.7"]) for _ in range(2))
        first, second = (draw.choice(["", " + 1", " - 2", " + 0.3", " - 17"]) for _ in range(2))
        parts = {"U": f"({rate}*x{first})", "V": f"({other}*y{second})", "K": f"({rate})"}
        return [text.translate(str.maketrans(parts)) for text in texts]

    def lesson(**algebra):
        return {"pages": [{"algebra": algebra}]}

    for row in EQUALS:
        left, *rights = filled(*row)
        as_lines = draw.random() < 0.5
        for true, right in zip((True, False), rights, strict=True):
            if as_lines:
                yield "lines", true, lesson(lines=[left, right])
            else:
                yield "identities", true, lesson(identity=f"{left} = {right}")
    for row in FOLLOWS:
        premise, *conclusions = filled(*row)
        for true, conclusion in zip((True, False), conclusions, strict=True):
            yield "lines", true, lesson(lines=[premise, conclusion])
    for equations, count in SOLVED:
        system, wrong = filled(*equations), [x for x in ("none", "one", "many") if x != count]
        for claimed in (count, draw.choice(wrong)):
            yield "equations", claimed == count, lesson(solve=system, solutions=claimed)
    for left, *rights in SLOPES:
        w1, w2, b1, b2, x = (k / 10 for k in draw.sample([-13, -7, -4, 3, 6, 9, 11, 17], 5))
        network = {
            "layers": [
                {"activation": "tanh", "weights": [[w1]], "biases": [b1]},
                {"activation": "sigmoid", "weights": [[w2]], "biases": [b2]},
            ],
            "examples": [{"inputs": [x], "target": 1}],
            "loss": "half_squared_error",
        }
        free = draw.choice([[], ["weights"], ["inputs"], ["weights", "biases"], ["z1_1"]])
        for true, right in zip((True, False), rights, strict=True):
            yield "identities", true, network | lesson(identity=f"{left} = {right}", free=free)


def verdict(lesson):
    """`verified`, `false` or `undecided`, as the page has it."""
    page = read(json.dumps(lesson), Path("claim.yaml")).page(0)
    failures = " ".join(claim.failure for claim in page.claims).strip()
    if not failures:
        statuses = [x.status for beat in page for x in beat.blocks if isinstance(x, Maths)]
        assert page.claims and "undecided" not in statuses
        return "verified"
    return "undecided" if "not proved" in failures or "not solved" in failures else "false"


def trial(seeds):
    """How often each kind, truth and verdict came together, and the claims that were misjudged."""
    tally, misjudged = Counter(), []
    for seed in seeds:
        for kind, true, lesson in claims(seed):
            said = verdict(lesson)
            tally[kind, true, said] += 1
            if said == ("false" if true else "verified"):
                misjudged.append(lesson)
    return tally, misjudged
