"""The layers as an author and a student meet them. Their numbers are held in test_graphs."""

import re
from dataclasses import replace
from itertools import groupby

import pytest
from graphs import in_floats
from networks import document

from tracer import cli
from tracer.classroom.variants import variant_of
from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.core.tree import op
from tracer.course.check import check
from tracer.course.load import read
from tracer.export import markdown
from tracer.export.exercises import questions_of
from tracer.export.options import Options
from tracer.nn.layers.layer import part_of
from tracer.notation.typeset import inline
from tracer.proof.gradients import prove
from tracer.refusal import Refusal
from tracer.steps.run import Run
from tracer.train.fit import Fit

CONV = """
model:
  x: [[1, 2, 0, 4], [0, 1, 3, 2], [2, 1, 1, 5]]
  K: {value: [[1, 0.5], [-1, 2]], learn: true}
  z: conv(x, K, stride=2, padding=1)
  loss: sum(z^2)
"""
ATTENTION = """
model:
  Q: {value: [[1, 0.5], [0.2, -1], [0.7, 0.3]], learn: true}
  K: {value: [[0.4, 2], [1.5, -0.6], [0.9, 0.1]], learn: true}
  V: {value: [[2, -1], [0.5, 3], [1.2, 0.8]], learn: true}
  out: attention(Q, K, V, causal=true)
  loss: sum(out^2)
"""
LSTM = """
model:
  x: [[1, 2], [0.5, 3]]
  W: {shape: [4, 2]}
  U: {shape: [4, 1]}
  H: lstm(x, W, U)
  loss: sum(H^2)
"""


def run_of(text):
    return Run(document(text).lesson)


def test_a_tensor_knows_its_call_its_kind_and_its_time_step():
    run = run_of(LSTM)
    gate, blame, result = (part_of(run.tensor(name)[0]) for name in ("H_f_2", "dH_c_1", "H"))
    assert (gate.kind, gate.step, blame.kind, blame.step) == ("f", 1, "c", 0)
    assert gate.layer is blame.layer is result.layer
    assert [x.name for x in gate.layer.inputs] == ["x", "W", "U"]
    assert part_of(run.tensor("W")[0]) is None


def test_a_varied_call_is_as_if_it_had_been_typed_so():
    run, other = run_of(ATTENTION), run_of(ATTENTION.replace("true", "false"))
    layer, base = part_of(out := run.tensor("out")[0]).layer, run.exact()
    varied = Pass(base.sheet | replace(layer, causal=False).lowered().rules, base.given, Exact())
    assert varied.whole(out) == other.exact().whole(out) != base.whole(out)


def test_a_window_with_another_stride_keeps_its_places_and_reads_0_past_the_edge():
    run = run_of(CONV)
    layer, base = part_of(z := run.tensor("z")[0]).layer, run.exact()
    wrong = replace(layer, window=replace(layer.window, padding=(0, 0)))
    varied = Pass(base.sheet | wrong.lowered().rules, base.given, Exact())
    assert varied.whole(z) == ((4, 3, 0), (2.5, 3.5, 0))


POOL = "model: {x: [[5, 5, 1], [2, 5, 5]], p: 'max_pool(x, 2, stride=1)', loss: sum(p * p) / 2}\n"
NORM = """
model:
  x: [[4, 3, 1], [0.5, 2, 0]]
  y: batch_norm(layer_norm(x) * x)
  loss: sum(sin(y))
"""
TOKENS = """
model:
  E: {value: [[0.5, -0.3], [0.2, 0.9], [-0.7, 0.4]], learn: true}
  W: {shape: [2, 2]}
  U: {shape: [2, 2]}
  v: {shape: [2, 1]}
  words: X[:, 1:3]
  e: E[words]
  H: rnn(e, W, U)
  output: sigmoid(H[:, 3] @ v * X[:, 4:4])
examples:
  - {inputs: [3, 1, 3, 0.7], target: 1}
  - {inputs: [1, 1, 3, -1.2], target: 0}
"""
HEADS = ATTENTION.replace("causal=true", "heads=2, causal=true")
EVERY = dict(conv=CONV, pool=POOL, norm=NORM, heads=HEADS, lstm=LSTM, tokens=TOKENS)  # noqa: C408
every_model = pytest.mark.parametrize("text", EVERY.values(), ids=EVERY)


def lines_of(text):
    return [beat for beat in document(text).page(0) if beat.line]


def exact(text, name):
    run = run_of(text)
    return [float(run.value(quantity).exact) for quantity in run.quantities(name)]


def test_of_equal_cells_the_first_gets_the_blame():
    assert exact(POOL, "dx") == [5, 5, 0, 0, 0, 0]


def test_padding_has_no_lines():
    products = [x.line.step for x in lines_of(CONV) if x.line.step.role == "product"]
    assert len(products) == 2 * 12  # each cell of x lies in one window, forward and back
    assert all(operand.cell for step in products for operand in step.operands)


def test_a_hidden_score_is_never_worked_out_and_its_weight_is_0():
    names = {x.line.name: x for x in lines_of(ATTENTION)}
    assert {"out_scores_2_1", "dout_scaled_2_1"} <= set(names)
    assert not {"out_scores_1_2", "out_exps_1_2", "dout_weights_1_2"} & set(names)
    assert names["out_weights_1_2"].line.step.result == 0 and "mask" in names["out_weights_1_2"].why


def test_vast_scores_behind_a_mask_disturb_nothing():
    text = "model: {x: [[-30], [40]], k: [[40], [-50]], o: 'attention(x, k, x, causal=true)'}"
    assert exact(text, "o") == in_floats(run_of(text), ["o"])["o"].tolist() == [-30, -30]


def test_time_goes_forward_and_then_back_and_the_weights_wait():
    order = [part_of(x.line.step.cell.table) for x in lines_of(LSTM)]
    assert [step for step, _ in groupby(x.step for x in order if x and x.step is not None)] == [
        0,
        1,
        0,
    ]
    names = [x.line.name for x in lines_of(LSTM)]
    assert names.index("dU_1_1") > names.index("dH_z_1_4")


@every_model
@pytest.mark.parametrize("words", ["pencil", "standard"])
def test_every_step_has_a_heading_and_a_sentence(text, words):
    for beat in lines_of(f"{text}words: {words}"):
        said = " ".join([beat.heading, beat.why, beat.line.label, inline(beat.formula)])
        assert (
            beat.heading and beat.why.endswith((".", "…")) and not re.search("[{}]| part \\d", said)
        )
        assert words == "pencil" or not re.search(r"\b(dial|blame|nudge|clerk|note)", said)
        if (part := part_of(beat.line.step.cell.table)) and beat.phase == "forward":
            assert not beat.why.startswith(("Pair them", "Add the next", "Write down")), part.kind


ASKED = [
    (ATTENTION, ["out_scores_2_1", "out_weights_1_2", "out_3_1", "dout_weights_3_2"]),
    (LSTM, ["H_f_2", "H_2_1", "dH_c_1", "dH_h_1"]),
    (TOKENS, ["e_1_3_2", "H_2_1_2", "dH_z_1_2_1", "dE_3_1"]),
    (NORM, ["y_variance_2", "y_batch_norm2_mean_3", "dy_gaps_1_2"]),
    (CONV + "  flat: flatten(relu(z))\n", ["flat_5"]),
]


@pytest.mark.parametrize(("text", "names"), ASKED)
def test_inner_results_and_moved_cells_can_be_asked_for(text, names):
    questions = questions_of(document(f"{text}ask: [{', '.join(names)}]"), Options())
    assert sorted(x.name for x in questions) == sorted(names)
    assert all([float(x.answer.exact)] == exact(text, x.name) for x in questions)


def test_a_recurrent_result_is_asked_where_it_is_worked_out():
    questions = questions_of(document(LSTM + "ask: [H]"), Options())
    assert [(x.name, x.step.op) for x in questions] == [
        ("H_1_1", "multiply"),
        ("H_2_1", "multiply"),
    ]


def test_the_steps_of_an_inner_result_stack_and_a_formula_may_read_them():
    text = LSTM.replace("sum(H^2)", "sum(H_c)")
    assert exact(text, "H_c") == exact(text, "H_c_1") + exact(text, "H_c_2")
    assert exact(text, "dH_c")[1] == 1 and exact(text, "dH_c")[0] > 1
    assert all(x.agrees for x in prove(run_of(text)).gradients)


def test_an_authors_own_name_wins():
    text = (
        ATTENTION
        + "  out_scores: 7\n  mask: 3\npages:\n- text: '{mask} {out_attention2_scores_1_1}'"
    )
    assert exact(text, "out_scores") == [7]
    assert "**3** **1.4**" in "".join(markdown.render(document(text)))


def test_a_work_page_gives_what_a_model_gives():
    entries = "{x: [[1, 2], [0.5, 3]], W: [[0.3, -0.2]], U: 0.5, H: 'rnn(layer_norm(x * x), W, U)'"
    entries += ", o: 'relu(attention(x, x, H, causal=true))', f: flatten(o)}"
    page = document(f"pages: [{{work: {entries}, ask: [H_2_1, o_weights_2_1, f_2]}}]").page(0)
    found = {x.name: [float(x.answer.exact)] for x in page.questions()}
    assert found == {x: exact(f"model: {entries}", x) for x in ("H_2", "o_weights_2_1", "f_2")}


def test_tokens_from_the_batch_pick_as_fixed_ones_do():
    fixed = TOKENS.replace("X[:, 1:3]", "[[3, 1, 3], [1, 1, 3]]")
    for name in ("e", "dE", "E@2"):
        assert exact(TOKENS, name) == exact(fixed, name)
    assert in_floats(run_of(TOKENS), ["dE"])["dE"] == pytest.approx(exact(fixed, "dE"))
    varied = variant_of(document(TOKENS), "ada").lesson
    assert [x.inputs[:3] for x in varied.examples] == [(3, 1, 3), (1, 1, 3)]
    assert varied.parameters != document(TOKENS).lesson.parameters


def test_tokens_from_a_file_are_learnt_from(tmp_path):
    rows = [f"{a},{b},{'same' if a == b else 'other'}" for a in (1, 2, 3) for b in (1, 2, 3)] * 10
    (tmp_path / "pairs.csv").write_text("\n".join(["first,second,label", *rows]))
    text = """
data: {source: pairs.csv, scale: none}
model: {E: {shape: [3, 4]}, e: "E[X]", output: "sigmoid(total(e[:, 1] * e[:, 2]) - 2)"}
training: {optimizer: adam, learning_rate: 0.1, epochs: 40}
"""
    fit = Fit(read(text, tmp_path / "pairs.yaml").lesson)
    fit.train(40)
    assert fit.scores("test")["test"].measure == 1
    with pytest.raises(Refusal, match="scale: none"):
        Run(read(text.replace(", scale: none", ""), tmp_path / "pairs.yaml").lesson)


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("conv(x, v)", "the input is 2×3 and the kernel a list of 3"),
        ("conv(x, transpose(x))", "a window of 3×2 does not fit in 2×3"),
        ("conv(x, x, v)", "one number for each filter"),
        ("conv(reshape(x, 2, 1, 3), reshape(x, 2, 3, 1, 1))", "has 2 channels"),
        ("conv(x, x, strides=2)", 'did you mean "stride"'),
        ("conv(x, x, stride=0)", "stride must be a whole number from 1 up"),
        ("conv(x, x, padding=0.5)", "padding must be a whole number from 0 up"),
        ("conv(x, x, padding=same)", "padding must be a whole number"),
        ("conv(x, x, padding=99999)", "past the limit"),
        ("conv(x)", "needs K"),
        ("max_pool(x, 2, 1, stride=1)", "given stride twice"),
        ("max_pool(x, 3)", "does not fit"),
        ("avg_pool(2, 2)", "one number"),
        ("layer_norm(x, eps=-1)", "cannot be negative"),
        ("layer_norm(x, 1, 2)", "at most 2 values"),
        ("batch_norm(v)", "transpose"),
        ("attention(x, x, x, heads=2)", "2 heads cannot share 3 columns"),
        ("attention(x, transpose(x), x)", "a query and a key need the same length"),
        ("attention(x, x, transpose(x))", "same number of rows"),
        ("attention(x, x, x, causal=yes)", "true or false"),
        ("attention(x, x, x, scale=v)", "scale must be one number"),
        ("attention(v, v, v)", "a row for each token"),
        ("rnn(v, x, x)", "a row for each time step"),
        ("rnn(x, x, x)", "it needs to be 2×2"),
        ("rnn(x, v, 1, v)", "one for each row of W"),
        ("lstm(x, x, x)", "4 rows for each unit"),
        ("x[v]", "index 3 is outside 2×3"),
        ("x[X]", "whole numbers from 1 to 2, but it has 2.5"),
        ("x[X + 1]", "an index or a size must be"),
        ("sum(x, axis=true)", "an index or a size must be"),
    ],
)
def test_a_wrong_call_is_refused_at_its_line(formula, said):
    text = "examples: [{inputs: [2.5]}]\nmodel:\n  x: [[1, 2, 3], [4, 5, 6]]\n  v: [1, 2, 3]\n"
    text += f"  y: {formula}"
    with pytest.raises(Refusal, match=re.escape(said)) as refused:
        document(text)
    assert [fault.line for fault in refused.value.faults] == [5]


@every_model
def test_every_export_works_and_its_script_gives_the_loss(text, tmp_path, capsys):
    (path := tmp_path / "model.yaml").write_text(text + "ask: [loss]")
    loss = exact(text, "loss")[0]
    for kind in ("text", "markdown", "html", "jsonl", "moodle", "python"):
        assert cli.run(["export", str(path), "--format", kind, "--page", "1"]) == 0
        script = capsys.readouterr().out
    exec(script, variables := {})
    assert float(variables["loss"]) == pytest.approx(loss)


@pytest.mark.parametrize(
    ("text", "name", "route"),
    [
        (CONV, "K_1_1", "K_1_1 → z_2_2 → loss"),
        (POOL, "x_2_2", "x_2_2 → p_1_2 → loss"),
        (NORM, "x_1_1", "y_spread_1"),
        (HEADS, "Q_2_1", "out_weights_1_2_1"),
        (HEADS.replace("0.2, -1", "20, -1"), "Q_2_1", "out_weights_1_2_1"),
        (LSTM, "U_1", "H_s_2 → H_2_1 → loss"),
        (TOKENS, "E_2_1", "No path leads"),
        (TOKENS, "E_3_1", "e_1_1_1"),
    ],
)
def test_the_chain_rule_goes_through_a_layer(text, name, route):
    lesson = document(f"{text}pages: [{{algebra: {{chain: {name}}}}}]")
    assert check(lesson).passed
    assert route in "".join(markdown.render(lesson)).replace("\\", "")


@every_model
def test_every_gradient_is_proved(text):
    proof = prove(run_of(text))
    assert len(proof.gradients) == proof.out_of and all(x.agrees for x in proof.gradients)


@pytest.mark.parametrize(
    ("text", "name", "fault"),
    [
        (POOL, "pooling.first_winner", lambda rows, top, cells: op("equal", rows, top)),
        (HEADS, "attention.chain", lambda blame, slope: blame),
        (TOKENS, "embedding.routed", lambda value, chosen: value),
    ],
)
def test_a_wrong_declared_slope_fails_its_proof(text, name, fault, monkeypatch):
    monkeypatch.setattr(f"tracer.nn.layers.{name}", fault)
    assert not all(x.agrees for x in prove(run_of(text)).gradients)
