"""An author's model in the app: its words, its graph, its paths, and editing it."""

import re
from decimal import Decimal
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from monkey import play
from student import Student

from tracer.content.blocks import text_of
from tracer.content.graph import Circuit, Node
from tracer.core.tree import Cell, Tensor
from tracer.course.load import load
from tracer.export.markdown import latex
from tracer.nn.names import Y
from tracer.notation.layout import lay_out
from tracer.notation.typeset import inline
from tracer.pages.paths import PathsPage
from tracer.refusal import Refusal
from tracer.render import svg
from tracer.render.markup import mathml
from tracer.render.terminal import draw_figure
from tracer.steps.run import run_of

GATE = "model: {x: 3, y: -4, z: 2, w: -1, loss: '2 * (x * y + max(z, w))'}"
TWICE = """
model:
  x: 1
  w: {value: 0.8, learn: true}
  h: tanh(w * x)
  loss: tanh(w * h)
"""
SKIP = """
classes: [cold, warm]
model:
  W: {shape: [2, 2], rows: [left, right], intro: "It starts from {W_1_1}."}
  v: {value: [[0.5], [-0.3]], learn: true}
  h: {value: tanh(X @ W), title: hidden, at_once: true, say: "That was {h_1_1}."}
  output: {value: sigmoid((X + h * h) @ v), why: Read it out., slips: {h @ v: No skip.}}
examples:
  - {inputs: [1, 2], target: 1}
  - {inputs: [2, -1], target: 0}
training: {optimizer: adam}
pages: [{trace: all}, {text: Look., show: [outputs, W]}]
"""
NAMESAKES = """
model:
  A: {value: [[[1, 2], [3, 3]], [[0, 1], [2, 5]]], learn: true}
  z: reshape(A, 2, 4)
  dz: largest(z, axis=1)
  a1_1: softmax(dz / 2)
  e: z[1, 2:3]
  W1: sqrt(sum(e))
  loss: mean(a1_1 * e) - ln(W1) / W1
pages: [{trace: all}]
"""
WORK = """
pages:
  - work:
      a: 2
      M: {value: [[1, 2], [3, 4]], rows: [p, q]}
      b: {value: a * sum(M), say: "So b is {b}."}
    expect: {b: 20, M_1_1: 1}
"""
MODELS = {"gate": GATE, "twice": TWICE, "skip": SKIP, "namesakes": NAMESAKES}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text):
        (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return path

    return write


def chain(length):
    links = "".join(f"  h{k}: tanh(w * h{k - 1}) + 0.5\n" for k in range(1, length))
    start = "model:\n  w: {value: 0.9, learn: true}\n  h0: 1\n"
    return f"{start}{links}  loss: h{length - 1}\npages: [{{trace: all}}]"


@pytest.mark.parametrize("words", ["standard", "pencil"])
@pytest.mark.parametrize("name", MODELS)
def test_every_step_is_in_a_readers_words_in_every_medium(file, name, words):
    page = load(file(f"words: {words}\n{MODELS[name]}")).page(0)
    for index, beat in enumerate(page):
        said = f"{beat.heading} {beat.why} {inline(beat.formula) if beat.formula else ''}"
        assert not re.search(r"part \d|[{}]|\bunit\b|\bclerk|\blayer|⁽|own.loss", said), said
        assert ("gradient" if words == "pencil" else "blame") not in said
        if beat.formula:
            ElementTree.fromstring(mathml(beat.formula).replace("&nbsp;", " "))
            assert "part" not in latex(lay_out(beat.formula)).replace(r"\partial", "")
        for figure in page.figures(index)[:1]:
            ElementTree.fromstring("".join(svg.draw(figure).elements()))


def test_add_passes_times_swaps_max_routes_and_two_uses_sum(file):
    page = load(file(GATE)).page(0)
    last = {name: page[page.find(name)] for name in ("dx", "dz", "dw")}
    assert [(x.line.label, x.line.text) for x in last.values()] == [
        ("swap", "2 × (−4) = −8"),
        ("route", "2 × 1 = 2"),
        ("route", "2 × 0 = 0"),
    ]
    assert inline(last["dx"].formula) == "∂L/∂x = ∂L/∂(x · y) · ∂(x · y)/∂x = ∂L/∂(x · y) · y"
    assert [x.heading for x in page if x.line.label == "pass"] == [
        "Back to x · y",
        "Back to max(z, w)",
    ]
    page = load(file(TWICE)).page(0)
    assert "used more than once" in page[page.find("dw")].why


def test_an_entry_called_dz_is_not_the_gradient_of_z(file):
    page = load(file(NAMESAKES)).page(0)
    assert page[page.find("dz_1")].phase == "forward"
    assert inline(page[page.find("ddz_1")].formula).startswith("∂L/∂dz₁ =")
    assert [x.phase for x in page if x.line and x.line.name == "dz_1"] == ["forward"]


def test_a_model_has_the_captions_of_a_work_page_and_a_verdict(file):
    student = Student(file(SKIP), (120, 36))
    assert "It starts from" in student.words and "left" in student.words
    assert "Hidden" in student.press("space").words and "h = tanh(X · W)" in student.words
    assert "That was" in student.press("space").words
    assert "Read it out." in student.press("space").words
    assert "(h ⊙ h)₁₁ = h₁₁ · h₁₁" in student.words
    assert "The truth is warm." in student.until("Verdict").words
    page = student.reader.page
    ((wrong, said),) = page.foreseen(page.named("output_2_1")[0][1])
    (h1,), (h2,) = (page.scope.values(f"h_2_{k}") for k in (1, 2))
    assert said == "No skip."
    assert wrong.exact == pytest.approx(h1.exact / 2 - h2.exact * Decimal("0.3"))


def test_labels_that_do_not_fit_are_refused(file):
    with pytest.raises(Refusal, match="W has 1 label for a side of 2"):
        load(file(SKIP.replace("[left, right]", "[left]"))).page(0)


def test_why_and_go_pass_through_views(file):
    student = Student(file(NAMESAKES)).press("w 2")
    assert "2 is A₁₁₂. No step here works it out." in student.words
    student = Student(file("model: {x: [1, 2], y: x * 3, last: 'y[2]', loss: last^2}"))
    assert "▶ times 2 × 3" in student.press("g 'loss enter w").words
    assert "▶ times 2 × 3" in student.press("home g 'last enter").words


def test_a_stride_of_a_layer_takes_one_entry(file):
    student = Student(file(TWICE)).press("s s")
    assert "one entry" in student.words
    assert student.press("space space").reader.cursor.index == student.reader.page.find("loss")


def test_a_models_products_can_be_listed_largest_first(file):
    student = Student(file("model: {x: [1, 2], w: [3, -4], loss: 'dot(x, w)'}")).press("l")
    assert re.search(r"pair 2 2 −4 −8 .* pair 1 1 3 3", student.words)


def test_only_steps_that_multiply_by_zero_are_folded(file):
    text = """
model:
  x: {value: [1, 2, 3], learn: true}
  A: [[0, 0, 0, 5], [1, 2, 3, 4], [0, 0, 1, 1]]
  B: [[1, 1, 1], [0, 0, 2], [2, 0, 0], [3, 0, 0]]
  loss: sum(x @ A) + sum((B @ x)^2)
"""
    page = load(file(text)).page(0)
    runs = {page.zeros(index, forward_too=True) for index in range(len(page))} - {None, range(0)}
    steps = [page[index].line.step for run in runs for index in run]
    assert len(runs) > 3
    assert all(step.term is not None for step in steps)
    assert all(not step.result for step in steps if step.op == "multiply")


def test_drift_is_pointed_out_with_exact_values(file):
    student = Student(file("digits: 2\nmodel: {a: sqrt(2), loss: a - 1.4135}"))
    assert "drifted" not in student.press("space").words
    assert "Rounding has drifted: loss is written" in student.press("left x space").words


def test_values_stand_above_a_wire_and_gradients_below(file):
    lines = Student(file(GATE)).press("end").text.splitlines()
    for name, value, gradient in ("x", "3", "−8"), ("y", "−4", "6"), ("w", "−1", "0"):
        row = next(k for k, line in enumerate(lines) if re.match(rf" *{name}[─◀]", line))
        above, below = (re.search(r"−?\d+", lines[row + k])[0] for k in (-1, 1))
        assert (above, below) == (value, gradient)


@pytest.mark.parametrize("name, answer", [("h", "0.664"), ("dw", "0.849"), ("w@1", "0.7151")])
def test_a_question_does_not_give_its_answer_away(file, name, answer):
    student = Student(file(f"{TWICE}pages: [{{trace: all, ask: [{name}]}}]")).until("Your turn")
    assert answer not in student.text
    assert student.press("!").text.count(answer) >= 2


@pytest.mark.parametrize("seed", range(40))
def test_no_wire_runs_through_a_node_that_it_does_not_serve(seed):
    random, nodes = Random(seed), [Node(Tensor(f"g{k}"), "", "g") for k in range(6)]
    for k in range(30):
        sources = tuple(random.sample(nodes[-12:], random.randint(0, 3)))
        nodes.append(Node(Tensor(f"n{k}"), "+", "", sources))
    circuit = Circuit(nodes[6:])
    for node in nodes[6:]:
        for source in node.sources:
            run = range(source.column, node.column)
            assert run and all(circuit.wire(column, source.lane) is source for column in run)
    for column in circuit.columns:
        spans = [[x.lane for x in (node, *node.sources)] for node in column]
        assert all(max(a) < min(b) or max(b) < min(a) for a, b in combinations(spans, 2))


def test_a_long_model_is_drawn_from_a_window_of_it(file):
    page = load(file(chain(300))).page(0)
    graph, asked = page.figures(page.find("h150"))[0], set()
    spy = lambda node: asked.add(node) or graph.labels(node)  # noqa: E731
    lines = draw_figure(type(graph)(**vars(graph) | {"labels": spy}), 76, 9)
    text = "\n".join(map(text_of, lines))
    assert "h₁₅₀" in text and "…w" in text
    assert len(asked) < 30 and len(graph.circuit.lanes) <= 3


@pytest.mark.parametrize("text", [*MODELS.values(), chain(60)], ids=[*MODELS, "chain"])
def test_the_paths_from_any_given_cell_sum_to_its_gradient(file, text):
    lesson = load(file(text)).lesson
    exact = run_of(lesson).exact()
    given = [table for table in exact.given if table.gradient in exact.sheet and table != Y]
    for table in given:
        cell = Cell(table, exact.shapes[table][0] - 1, exact.shapes[table][1] - 1)
        gradient = exact[cell._replace(table=table.gradient)]
        page = PathsPage(lesson, cell)
        assert page.exact(0, Cell(Tensor("sum"))) == pytest.approx(gradient, abs=Decimal("1e-20"))
        assert all(page.figures(k) and page[k] for k in range(0, len(page), 1 + len(page) // 40))
    assert given


def test_a_weight_used_twice_has_two_paths(file):
    student = Student(file(TWICE), (120, 36)).press("c down enter end")
    assert "w · h 0.507" in student.words and "w · x → h 0.342" in student.words
    assert "together 0.849" in student.words


def test_a_number_that_reaches_nothing_has_no_paths(file):
    lesson = load(file("model: {x: [1, 2], loss: 'x[2]^2'}")).lesson
    with pytest.raises(Refusal, match="no path leads from x_1"):
        PathsPage(lesson, Cell(next(iter(lesson.parameters))))


def test_an_edit_to_a_model_can_be_undone(file):
    student = Student(file(GATE)).press("e '7 enter escape end")
    assert student.reader.page.scope.matrix("loss") == ((46,),)
    assert student.press("u").reader.page.scope.matrix("loss") == ((-20,),)


@pytest.mark.parametrize("keys", ["e down down '1/3 enter escape", "r '2 enter escape"])
def test_a_saved_model_is_the_one_on_screen(file, keys):
    path = file(SKIP)
    student = Student(path).press(f"{keys} S enter")
    shown, saved = student.reader.lesson, load(path.with_name("mine_edited.yaml")).lesson
    assert shown.parameters == saved.parameters != load(path).lesson.parameters
    assert run_of(saved).state(2) == run_of(shown).state(2)
    assert saved.captions["W"].rows == ("left", "right")


def test_a_work_pages_numbers_are_edited_drafted_and_saved(file):
    path = file(WORK)
    student = Student(path).press("end e '3 enter escape")
    assert "So b is 30*." in student.words
    student.catch_up(2).close()
    student = Student(path).catch_up(2).press("y end S enter")
    assert "So b is 30" in student.words
    saved = load(path.with_name("mine_edited.yaml"))
    assert saved.page(0).scope.matrix("b") == ((30,),)
    assert list(saved.leaves[0].spec.expect) == ["M_1_1"]


def test_a_plot_runs_over_a_models_entry_and_over_its_updates(file):
    model = "model: {w: {value: 3, learn: true}, z: 1, loss: (w - z)^2}\n"
    plots = "[{plot: {over: w, y: loss, descent: 1}}, {plot: {over: updates, y: w}}]"
    document = load(file(f"{model}pages: {plots}"))
    (bowl,), (fall,) = (page.figures(len(page) - 1) for page in document.pages())
    assert all(y == pytest.approx((x - 1) ** 2) for x, y in bowl.series[0].points)
    assert bowl.series[-1].points[-1] == pytest.approx((2.6, 2.56))
    assert all(y == pytest.approx(1 + 2 * 0.8**x) for x, y in fall.series[0].points)


@pytest.mark.parametrize("text", [TWICE, SKIP, NAMESAKES, WORK], ids=range(4))
def test_random_keys_crash_nothing(file, text):
    play(file(text), 60, 1)
