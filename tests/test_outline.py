"""The outline, from a trace's blocks down to single products."""

import pytest
from networks import TOY, document, wide_network
from student import Student

from tracer.cli import run
from tracer.pages.outline import outline

MODEL = """
rounding: table
model:
  x: {value: [[1, -2, 0.5], [2, 1, -1]], rows: [cat, "[b]dog"], block: Going in}
  W: {shape: [3, 30]}
  b: {shape: [30]}
  z: dense(x, W, b)
  n: {value: layer_norm(z) * 2, block: The ruler}
  p: softmax(n[2])
  truth: [TRUTH]
  loss: cross_entropy(p, truth)
""".replace("TRUTH", ", ".join("1" + "0" * 29))


@pytest.fixture
def opened(tmp_path):
    def student(text):
        (tmp_path / "lesson.yaml").write_text(text)
        return Student(tmp_path / "lesson.yaml", size=(100, 40))

    return student


def live(student):
    return student.reader.page[student.reader.cursor.index].line


def cells_under(item):
    """Every cell that it opens to, by name."""
    if item.step or item.order == "the largest terms":
        return {item.name}
    inside = map(item.nth, range(item.count)) if item.nth else item.inside()
    return {name for each in inside for name in cells_under(each)}


@pytest.mark.parametrize("text", [TOY, MODEL], ids=["layers", "model"])
def test_every_cell_that_is_worked_out_can_be_reached(text):
    page = document(text).page(0)
    named = {beat.line.name for beat in page if beat.line and beat.line.name}
    assert len(named) > 20 and named <= cells_under(outline([page], page, 0))


def test_it_opens_a_block_a_table_a_row_and_a_cell_and_comes_back_up(opened):
    student = opened(MODEL).press("O")
    assert "Forward · Going in" in student.words and "Backward · The ruler" in student.words
    assert "z 2×30 dense(x, W, b)" in student.press("enter").words
    assert "the largest of 30" in student.press("enter down enter").words
    assert "▶ row 2" in student.press("left").words
    assert "Count from 1 to 30" in student.press("enter g '31 enter").words
    assert live(student.press("g '17 enter")).name == "z_2_17" and not student.reader.mode
    assert "▶ z_2_17" in student.press("O enter enter enter").words
    assert student.press("escape b").reader.cursor.index == 0


def test_a_long_sum_offers_its_largest_term_first(opened):
    student = opened(wide_network(200, 3, 2)).press("g 'z1_2 enter")
    products = [x for x in live(student).step.working if x.role == "product"]
    assert "the largest terms" in student.press("w 3").words
    assert live(student.press("enter")).step == max(products, key=lambda x: abs(x.result))


def test_it_does_not_tell_an_answer(opened):
    student = opened(TOY + "pages: [{trace: all, intro: Hello, ask: [z1_2]}]")
    listed = student.press("O enter enter").words
    assert "z1_1 −0.1" in listed and "z1_2 ?" in listed


def test_cross_entropy_of_several_rows_is_their_mean(tmp_path):
    (path := tmp_path / "rows.yaml").write_text(
        """
model:
  z: {value: [[0, 0], [1.0986122886681098, 0]], learn: true}
  truth: [[1, 0], [0, 1]]
  p: softmax(z)
  loss: cross_entropy(p, truth)
expect: {loss: 1.040, dz: [[-0.25, 0.25], [0.375, -0.375]]}
"""
    )
    assert run(["check", str(path)]) == 0
