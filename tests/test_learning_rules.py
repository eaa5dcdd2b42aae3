"""Optimisers, weight decay, GELU, the hinge and the perceptron, against outside implementations."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Perceptron, SGDClassifier

from tests.networks import document
from tracer.classroom.check_code import check_code
from tracer.cli import run as tracer
from tracer.course.load import load
from tracer.course.save import save
from tracer.nn import losses
from tracer.proof.gradients import prove
from tracer.refusal import Refusal
from tracer.steps.run import Run, after_updates, run_of
from tracer.train.fast_forward import fast_forward
from tracer.train.fit import Fit
from tracer.train.knobs import turned

DRAW = np.random.default_rng(5)
INPUTS = DRAW.normal(size=(12, 2)).round(2)
LABELS = (INPUTS @ [1, -2] + DRAW.normal(size=12) > 0).astype(int)
EXAMPLES = [{"inputs": x.tolist(), "target": int(y)} for x, y in zip(INPUTS, LABELS, strict=True)]
NETWORKS = {
    "layers": {"layers": [{"units": 3, "activation": "gelu"}, {"units": 1}]},
    "model": {
        "model": {
            "A": {"shape": [3, 2]},
            "b": {"value": [0, 0, 0], "learn": True},
            "C": {"shape": [1, 3]},
            "d": {"value": 0, "learn": True},
            "output": "gelu(X @ transpose(A) + b) @ transpose(C) + d",
        }
    },
}
SETTINGS = [
    ("SGD", {"weight_decay": 0.05}),
    ("SGD", {"weight_decay": 0.05, "momentum": 0.8}),
    ("Adagrad", {}),
    ("Adagrad", {"eps": 0.01, "weight_decay": 0.1}),
    ("RMSprop", {}),
    ("RMSprop", {"alpha": 0.8, "momentum": 0.5, "eps": 0.001, "weight_decay": 0.02}),
    ("Adam", {"betas": [0.7, 0.95], "eps": 0.001, "weight_decay": 0.1}),
    ("AdamW", {}),
    ("AdamW", {"betas": [0, 0.9], "weight_decay": 0.3}),
]


def keys_for(network, name, settings, **more):
    training = {"optimizer": name, "learning_rate": 0.02, "batch_size": 4, **settings}
    return NETWORKS[network] | {"examples": EXAMPLES, "loss": "hinge", "training": training, **more}


def learnt(lesson, state):
    return np.concatenate([np.array(state[x], float).ravel() for x in lesson.network.parameters])


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_floats_and_decimals_follow_pytorch(network, name, settings):
    torch = pytest.importorskip("torch")
    lesson = document(keys_for(network, name, settings)).lesson
    start = [np.array(rows, float) for rows in lesson.parameters.values()]
    a, b, c, d = tensors = [torch.tensor(x, requires_grad=True) for x in start]
    if "betas" in settings:
        settings = settings | {"betas": tuple(map(float, settings["betas"]))}
    peer, seen = getattr(torch.optim, name)(tensors, lr=0.02, **settings), []
    for update in range(200):
        rows = slice(update % 3 * 4, update % 3 * 4 + 4)
        output = torch.nn.functional.gelu(torch.tensor(INPUTS[rows]) @ a.T + b) @ c.T + d
        peer.zero_grad()
        torch.relu(1 - torch.tensor(2 * LABELS[rows] - 1) * output[:, 0]).mean().backward()
        peer.step()
        seen.append(torch.cat([x.detach().ravel() for x in tensors]).numpy())
    assert learnt(lesson, Run(lesson).state(3, exact=True)) == pytest.approx(seen[2], abs=1e-9)
    assert learnt(lesson, fast_forward(lesson, 200).state) == pytest.approx(seen[-1], abs=1e-7)


STEPS = {
    "layers": {"layers": [{"weights": [[0.313, 0.207]], "biases": [0.0011], "activation": "step"}]},
    "model": {
        "model": {
            "w": {"value": [[0.313], [0.207]], "learn": True},
            "b": {"value": 0.0011, "learn": True},
            "output": "step(X @ w + b)",
        }
    },
}
ONE_BY_ONE = {"examples": EXAMPLES, "training": {"batch_size": 1, "learning_rate": 0.5}}


def fitted(peer):
    peer.set_params(shuffle=False, eta0=0.5, max_iter=20, tol=None, penalty=None)
    peer.fit(INPUTS, LABELS, coef_init=[[0.313, 0.207]], intercept_init=[0.0011])
    return [*peer.coef_[0], *peer.intercept_]


@pytest.mark.parametrize("network", STEPS)
@pytest.mark.parametrize("loss", [None, "half_squared_error", "mean_squared_error", "perceptron"])
def test_the_perceptron_is_scikit_learns_whatever_keeps_score(network, loss):
    lesson = document(STEPS[network] | ONE_BY_ONE | ({"loss": loss} if loss else {})).lesson
    assert learnt(lesson, fast_forward(lesson, 240).state) == pytest.approx(fitted(Perceptron()))


def test_the_hinge_trains_and_is_scored_as_scikit_learns():
    layer = {"weights": [[0.313, 0.207]], "biases": [0.0011]}
    fit = Fit(document({"layers": [layer], "loss": "hinge"} | ONE_BY_ONE).lesson)
    fit.train(20)
    peer = SGDClassifier("hinge", learning_rate="constant")
    assert learnt(fit.lesson, fit.state) == pytest.approx(fitted(peer))
    assert fit.scores("train")["train"].measure == peer.score(INPUTS, LABELS)


@pytest.mark.parametrize(
    ("source", "last", "loss"),
    [
        ("breast_cancer", "{units: 1, activation: step}", ""),
        ("breast_cancer", "{units: 1}", "loss: hinge"),
        ("digits", "{units: 10}", "loss: hinge"),
    ],
)
def test_they_classify_data(source, last, loss):
    text = f"data: {{source: {source}}}\nlayers: [{last}]\ntraining: {{batch_size: 8}}\n{loss}"
    fit = Fit(document(text).lesson)
    fit.train(10)
    assert fit.measure == "accuracy" and fit.scores("test")["test"].measure > 0.9


@pytest.mark.parametrize("network", STEPS)
def test_the_proof_says_what_the_perceptron_rule_is_not(network, monkeypatch):
    keys = STEPS[network] | {"examples": EXAMPLES, "pages": [{"algebra": "gradients"}]}
    page = document(keys).page(0)
    assert "The perceptron rule is not that gradient" in str(list(page))
    proof = prove(Run(page.lesson))
    assert all(x.agrees and x.wiggle for x in proof.gradients)
    monkeypatch.setattr(losses, "_perceptron_rule", lambda out: out.y - out.a)
    assert not any(
        x.agrees for x in prove(Run(document(keys | {"examples": EXAMPLES[1:]}).lesson)).gradients
    )


def test_any_other_step_passes_nothing_back():
    run = run_of(document("model: {w: {value: 2, learn: true}, loss: 3 * step(w) + w}").lesson)
    assert run.value(run.quantity("dw")) == (1, 1)


@pytest.mark.parametrize(
    ("network", "names"),
    [
        ("layers: [{weights: [[2]]}]", "w1_1_1"),
        ("model: {w: {value: 2, learn: true}, output: X * w}", "w"),
    ],
)
def test_the_decayed_gradient_and_the_memory_have_names(network, names):
    rest = """
examples: [{inputs: [1.5], target: 1}]
loss: half_squared_error
training: {optimizer: rmsprop, alpha: 0.75, weight_decay: 0.5, eps: 0, momentum: 0.5}
"""
    run = run_of(document(network + rest).lesson)
    asked = (x.format(names) for x in ("d{}", "g{}", "s{}@1", "v{}@1", "{}@1"))
    assert [float(run.value(run.quantity(x)).written) for x in asked] == [3, 4, 4, 2, 1.8]


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize(("name", "settings"), SETTINGS[3::2])
def test_a_saved_lesson_goes_on_where_it_stopped(network, name, settings, tmp_path):
    first = document(keys_for(network, name, settings, digits=12))
    save(replace(first, lesson=after_updates(first.lesson, 4)), tmp_path / "on.yaml")
    later = load(tmp_path / "on.yaml").lesson
    whole = learnt(later, fast_forward(first.lesson, 34).state)
    assert learnt(later, fast_forward(later, 30).state) == pytest.approx(whole, abs=1e-8)


PAGES = [{"trace": "all"}, {"algebra": "gradients"}, {"algebra": {"derive": ["gelu", "hinge"]}}]


@pytest.mark.parametrize("words", ["standard", "pencil"])
@pytest.mark.parametrize(
    "keys",
    [
        keys_for("layers", *SETTINGS[5], pages=PAGES, examples=EXAMPLES[:2]),
        keys_for("model", *SETTINGS[3], pages=PAGES[:2], examples=EXAMPLES[:2]),
        keys_for("model", *SETTINGS[8], pages=PAGES[:1], examples=EXAMPLES[:1]),
        STEPS["layers"] | {"examples": EXAMPLES[:4]},
    ],
)
def test_they_check_and_export(keys, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("l.yaml").write_text(json.dumps(keys | {"words": words}))
    assert tracer(["check", "l.yaml"]) == 0, capsys.readouterr()
    for form in ("text", "markdown", "html", "jsonl", "moodle", "python"):
        capsys.readouterr()
        assert tracer(["export", "l.yaml", "--format", form]) == 0, capsys.readouterr()
    exec(capsys.readouterr().out, {})
    printed = dict(x.split(" = ") for x in capsys.readouterr().out.splitlines() if " = " in x)
    run = run_of(load(Path("l.yaml")).lesson)
    assert any("@1" in name for name in printed)
    for name, value in printed.items():
        exact = run.value(run.quantity(name.strip())).exact
        assert float(value) == pytest.approx(float(exact), abs=1e-12), name


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("training: {betas: [0.9, 0.99]}", "betas is for adam and adamw, not for sgd"),
        ("training: {optimizer: adagrad, momentum: 0.5}", "momentum is for sgd and rmsprop"),
        ("training: {optimizer: adam, betas: [0.9]}", "needs two numbers"),
        ("training: {optimizer: adam, betas: [0.9, 1]}", "not including, 1"),
        ("training: {weight_decay: -1}", "cannot be negative"),
        ("training: {optimizer: adam, epsilon: 0.1}", "eps"),
        ("loss: hinge", "target of 1 or −1"),
        ("loss: perceptron", "needs a last layer of step"),
    ],
)
def test_what_makes_no_sense_is_refused_at_its_line(keys, said):
    with pytest.raises(Refusal, match=r":[23]: .*" + said):
        document(f"layers: [{{units: 1}}]\nexamples: [{{inputs: [1], target: 2}}]\n{keys}")


def test_knobs_set_them_and_a_new_optimiser_drops_what_it_cannot_use():
    lesson = document(keys_for("layers", "adam", {})).lesson
    lesson = turned(lesson, "weight decay 0.1, betas 0.8, 0.9, eps 1e-3")
    typed = document(
        keys_for("layers", "adam", {"weight_decay": 0.1, "betas": [0.8, 0.9], "eps": 0.001})
    )
    assert lesson.training == typed.lesson.training
    changed = turned(lesson, "optimizer rmsprop, momentum 0.5").training
    assert (changed.optimizer, changed.betas, changed.eps) == ("rmsprop", None, lesson.training.eps)
    with pytest.raises(Refusal, match="alpha is for rmsprop"):
        turned(lesson, "alpha 0.5")


def test_each_setting_changes_the_check_code():
    settings = {}, {"eps": 0}, {"eps": 0.1}, {"weight_decay": 0.1}, {"betas": [0.5, 0.5]}
    assert len({check_code(document(keys_for("layers", "adam", x))) for x in settings}) == 5
