"""The grammar, against Python's own arithmetic; and how formulas are set."""

import math
from decimal import Decimal
from random import Random

import pytest

from tracer.lesson.lesson import Lesson
from tracer.notation.typeset import inline, stacked
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal


def worked_out(text):
    return Scope(Lesson()).evaluate(read_formula(text), exact=True)


def random_text(random, depth=3):
    if not depth or random.random() < 0.2:
        return random.choice(["1", "2", "3", "0.5", "7"])
    left, right = random_text(random, depth - 1), random_text(random, depth - 1)
    shape = random.choice(["{} + {}", "{} - {}", "{} * {}", "{} / {}", "-{}", "({})", "({})^2"])
    return random.choice([shape, shape, shape, "max({}, {})", "abs({})"]).format(left, right)


@pytest.mark.parametrize("seed", range(5))
def test_precedence_is_pythons_and_survives_typesetting(seed):
    random = Random(seed)
    for text in (random_text(random) for _ in range(60)):
        try:
            expected = eval(text.replace("^", "**"))
        except ZeroDivisionError:
            continue
        assert float(worked_out(text)) == pytest.approx(expected, abs=1e-9)
        if "abs" not in text:
            shown = inline(read_formula(text)).replace("²", "^2")
            assert float(worked_out(shown)) == pytest.approx(expected, abs=1e-9), shown


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_a_number_or_a_refusal(seed):
    random = Random(seed)
    pieces = [
        *"()+-*/^@=<,.#_ ",
        *"1 0 9e99 e x1 ln( exp( sigmoid( softmax( dot( d( total( ² 界".split(),
    ]
    refused = 0
    for _ in range(600):
        try:
            assert worked_out("".join(random.choices(pieces, k=random.randint(1, 7)))).is_finite()
        except Refusal:
            refused += 1
    assert 0 < refused < 600


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').system('true')", "goes wrong"),
        ("2 x", "write products with"),
        ("(1 + 2", "ends too soon"),
        ("log(2)", "is ln"),
        ("max(1)", "takes 2 values"),
        ("1/0", "has no value"),
        ("ln(0)", "has no value"),
        ("9^9^9^9", "too large"),
        ("-" * 900 + "1", "nests over"),
        ("1+" * 600 + "1", "over 1,000 characters"),
        ("sigmoid(" * 30 + "1" + ")" * 30, "too involved"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        worked_out(text)


def test_the_signs_that_people_paste():
    assert worked_out("2 × −3 ÷ 4") == Decimal("-1.5")
    assert float(worked_out("e^-0.5")) == pytest.approx(math.exp(-0.5))


def test_typesetting():
    assert inline(read_formula("dw2_1_3 = dz2_1*a1_3")) == "∂L/∂w⁽²⁾₁₃ = ∂L/∂z⁽²⁾₁ · a⁽¹⁾₃"
    assert stacked(read_formula("p = 1/(1 + e^-z)")) == ["       1", "p = ────────", "    1 + e^−z"]
    long = read_formula(" + ".join(f"w1_1_{k}*x{k}" for k in range(1, 20)))
    assert max(map(len, stacked(long, 40))) <= 40
