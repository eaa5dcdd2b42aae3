"""The pencil rule: any line, redone from its printed operands, gives its printed result."""

import json
import operator
from decimal import Decimal

import mpmath
import pytest
from networks import TOY, document, random_network, value, written

from tracer.core.decimals import Pencil, is_exact
from tracer.core.numbers import plain
from tracer.export.jsonl import render

# A calculator that shares nothing with the product's: mpmath's binary floats.
CALCULATOR = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "max": max,
    "negate": operator.neg,
    "exp": mpmath.exp,
    "ln": mpmath.log,
    "tanh": mpmath.tanh,
    "sqrt": mpmath.sqrt,
    "abs": abs,
    "sign": mpmath.sign,
    "gate": lambda x: int(x > 0),
    "copy": operator.pos,
    "min": min,
    "equal": lambda a, b: int(a == b),
    "sin": mpmath.sin,
    "cos": mpmath.cos,
    "erf": mpmath.erf,
    "floor": mpmath.floor,
    "ceil": mpmath.ceil,
}


def redo(step, digits):
    printed = Decimal(step["result"])
    with mpmath.workdps(80):
        true = mpmath.mpf(CALCULATOR[step["op"]](*map(mpmath.mpf, step["operands"])))
        error = abs(true - mpmath.mpf(step["result"]))
        assert step["result"] != "-0" and len(printed.normalize().as_tuple().digits) <= 12
        if " = " in step["text"]:
            assert error <= abs(true) * 1e-60
            return
        place = printed.as_tuple().exponent
        assert error <= mpmath.mpf(10) ** place / 2 * (1 + mpmath.mpf("1e-50"))
        is_full = len(printed.as_tuple().digits) == 12
        assert is_full or step["op"] not in ("add", "subtract")
        assert is_full or (place <= -digits and len(printed.as_tuple().digits) >= digits)


@pytest.mark.parametrize("seed", range(60))
def test_every_line_of_a_random_network_can_be_redone(seed):
    digits, scale = (3, 2, 5)[seed % 3], (1.5, 1.5, 8, 40)[seed % 4]
    lesson = random_network(seed, scale, dropout=True) | {"digits": digits}
    steps = [step for step in map(json.loads, render(document(lesson))) if "op" in step]
    assert len(steps) > 10
    for step in steps:
        redo(step, digits)


def test_the_calculator_catches_a_wrong_line():
    line = {"op": "exp", "operands": ["-0.5"], "result": "0.606", "text": "e^−0.5 ≈ 0.606"}
    with pytest.raises(AssertionError):
        redo(line, 3)


@pytest.mark.parametrize("seed", range(20))
def test_the_paper_carries_what_it_wrote(seed):
    """Each operand is the printed result of the line that it is said to come from."""
    (page,) = document(random_network(seed, dropout=True)).pages()
    followed = 0
    for index, beat in enumerate(page):
        for operand in beat.line.step.operands if beat.line else ():
            if (origin := page.origin(index, operand)) is not None:
                assert origin < index
                assert plain(page[origin].line.step.result) == plain(operand.value)
                followed += 1
    assert followed > 10


@pytest.mark.parametrize(
    "line",
    [
        "multiply 0.5 2.0 = 1.0",
        "multiply 2 3 = 6",
        "multiply 0 -2.0 = 0",
        "multiply -0.297 0.5 ≈ -0.149",
        "multiply 0.12345 1 = 0.12345",
        "multiply 0.00123 0.0456 ≈ 0.0000561",
        "multiply 123.456 7.89 ≈ 974.068",
        "multiply 1e-5 1e-5 = 1e-10",
        "multiply 2e10 3e10 = 6e20",
        "add 0.25 0.25 = 0.5",
        "add -0.2 0.2 = 0",
        "add 1 1e-20 ≈ 1.00000000000",
        "subtract 17.0 15.0 = 2.0",
        "divide 1 55.598 ≈ 0.0180",
        "divide 1 4 = 0.25",
        "exp 0 = 1",
        "exp 800 ≈ 2.72637457211e347",
        "ln 0.999 ≈ -0.00100",
        "negate -0.00100 = 0.00100",
        "negate 0 = 0",
        "gate 0 = 0",
        "tanh 1e-40 ≈ 1.00e-40",
        "ceil 113.8 = 114",
    ],
)
def test_how_results_are_written(line):
    op, *operands, relation, expected = line.split()
    numbers = list(map(Decimal, operands))
    result = Pencil(3).apply(op, numbers)
    assert (plain(result), is_exact(op, numbers, result)) == (expected, relation == "=")


def one_unit(score, target, activation="sigmoid"):
    layer = {"activation": activation, "weights": [[str(score)]]}
    return {"layers": [layer], "examples": [{"inputs": [1], "target": target}]}


def test_a_probability_near_one_keeps_its_gap():
    assert written(one_unit(10, 0), "a1_1 loss") == ["0.9999546", "10.000"]
    assert written(one_unit(5, 0, "tanh"), "a1_1") == ["0.9999092"]


@pytest.mark.parametrize("score", ["30", "800", "1e6", "1e30", "1e90"])
@pytest.mark.parametrize("sign", ["", "-"])
def test_sure_and_wrong_costs_the_score_itself(score, sign):
    lesson = one_unit(sign + score, 1 if sign else 0)
    for number in value(lesson, "loss"):
        assert float(number) == pytest.approx(float(score))
    assert float(value(lesson, "dz1_1").written) == pytest.approx(-1 if sign else 1)


@pytest.mark.parametrize("score", ["30", "800", "1e30"])
def test_softmax_is_finite_for_any_score(score):
    layer = {"activation": "softmax", "weights": [[score], [0]]}
    lesson = {"layers": [layer], "examples": [{"inputs": [1], "target": [0, 1]}]}
    assert float(value(lesson, "loss").written) == pytest.approx(float(score))


def test_a_score_of_exactly_zero_shuts_the_gate():
    lesson = TOY.replace("[0.1, -0.2]", "[0.2, -0.2]")
    assert written(lesson, "z1_1 db1_1") == ["0", "0"]
    assert value(lesson, "z1_1").exact == value(lesson, "db1_1").exact == 0
    sentences = [beat.why for beat in document(lesson).page(0)]
    assert any("At exactly 0" in sentence for sentence in sentences)
