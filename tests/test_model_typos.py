"""What a hurried author types into a model: it gives the value meant, or says what to change."""

import math

import pytest

from tests.networks import document
from tracer.cli import run as tracer
from tracer.course.check import check
from tracer.refusal import Refusal
from tracer.steps.run import run_of

START = "model:\n  x: [1, 2]\n  w: {value: [0.5, -1], learn: true}\n"
EXAMPLES = "examples: [{inputs: [1, 2], target: 1}, {inputs: [2, 0], target: 0}]\n"


def exact(text, name):
    run = run_of(document(text).lesson)
    return float(run.value(run.quantity(name)).exact)


def remarks(text):
    return [str(remark) for remark in check(document(text)).remarks]


@pytest.mark.parametrize("loss", ["mean((p - Y)^2)", "mean((1 - Y) * p)"])
def test_a_list_is_not_stretched_against_the_targets(loss):
    with pytest.raises(Refusal, match=r"yaml:5: .* stretch to 2×2 .* transpose"):
        document(f"{START}  p: X @ w\n  loss: {loss}\n{EXAMPLES}")


@pytest.mark.parametrize(
    ("miss", "loss"),
    [("transpose(p) - Y", 3.625), ("p - flatten(Y)", 3.625), ("reshape(p, 1, -1) - Y", 2.375)],
)
def test_an_author_can_say_which_pairs_are_meant(miss, loss):
    assert exact(f"{START}  p: X @ w\n  loss: mean(({miss})^2)\n{EXAMPLES}", "loss") == loss


def test_row_totals_that_meet_a_squares_columns_are_remarked_on():
    text = "model:\n  S: [[1, 2], [3, 5]]\n  n: sqrt(sum(S^2, axis={}))\n  P: S / {}\n"
    (remark,) = remarks(text.format(1, "n"))
    assert remark.startswith("lesson.yaml:4: remark: in P, a list")
    assert not remarks(text.format(1, "transpose(n)"))
    assert not remarks(text.format(0, "n"))


def test_a_loss_by_another_name_is_remarked_on():
    (remark,) = remarks(START + "  L: sum(w * x)\n")
    assert 'no entry is called "loss"' in remark


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("  h: ln(w)\n  loss: sum(h)", "4: in h, ln(−1) has no value"),
        ("  loss: sqrt(w[1] - 0.5)", "4: going back through loss, "),
        ("  loss: w.T @ x", "write transpose(A)"),
        ("  loss: x.sum()", "as in sum(A)"),
        ("  loss: sum(w * [1, 2])", "an entry of its own"),
        ("  loss: max(w)", "largest(A)"),
        ("  loss: sum(w, 0)", "as in axis=1"),
        ("  h: concat(w, x)", "join(A, B)"),
        ("  A: [[1, 2, 3], [4, 5, 6]]\n  B: A / sum(A, axis=1)", "a column with transpose"),
        ("  h: {value: max(w, x), title: H}", "put a formula in quotes"),
        ("  b: {value: 1, requires_grad: true}", 'did you mean "learn"?'),
        ("  training: {learning_rate: 0.1}", "4: training is not part of the model"),
        ("  ask: [dw]", "4: ask is not part of the model"),
        ("loss: sum(w * x)", "indent it under `model`"),
        ("  L: sum(w)\nask: [dw_1]", 'only if an entry is called "loss"'),
        ("  loss: sum(w)\nask: [dw_0]", "the cells of dw are dw_1 to dw_2"),
        ("  output: X @ w\n" + EXAMPLES, "as a column"),
    ],
)
def test_a_typo_is_told_what_to_change(typed, said):
    with pytest.raises(Refusal) as refusal:
        check(document(START + typed))
    assert said in str(refusal.value)


def test_check_says_if_a_question_cannot_go_on_a_worksheet(tmp_path, capsys):
    lesson = tmp_path / "lesson.yaml"
    lesson.write_text(START + "  v: w[2]\n  loss: v^2\nask: [w_2, loss]\n")
    assert tracer(["check", str(lesson)]) == 0
    assert ":6: remark: a worksheet would be refused: w_2: " in capsys.readouterr().out


@pytest.mark.parametrize("answer", ["loss=-1.5", "loss@1=-1.2"])
def test_marking_knows_the_authors_own_slips(tmp_path, capsys, answer):
    lesson = tmp_path / "lesson.yaml"
    lesson.write_text(
        "model:\n  w: {value: 0.5, learn: true}\n"
        "  loss: {value: (w - 2)^2, slips: {w - 2: Square the miss.}}\n"
    )
    assert tracer(["mark", str(lesson), answer]) == 1
    assert "Square the miss." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("scores", "first"),
    [
        ("s", []),
        ("s / 2", ["divide"] * 2),
        ("s * 20", ["multiply"] * 2 + ["max"]),
    ],
)
def test_softmax_on_a_work_page_writes_only_what_a_person_would(scores, first):
    (page,) = document(f"pages: [{{work: {{s: [2, 1], p: softmax({scores})}}}}]").pages()
    steps = [beat.line.step for beat in page if beat.line]
    each = ["subtract", "exp"] if "max" in first else ["exp"]
    assert [step.op for step in steps] == [*first, *each, *each, "add", "divide", "divide"]
    gap = {"s": 1, "s / 2": 0.5, "s * 20": 20}[scores]
    assert float(page.scope.values("p_2")[0].exact) == pytest.approx(1 / (1 + math.exp(gap)))
