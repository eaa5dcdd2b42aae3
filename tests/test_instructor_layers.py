"""Exam questions on layers, from the file to the marks. The class answers in plain numpy."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from tracer.classroom.variants import variant_of
from tracer.cli import run
from tracer.course.load import load

FOLDER = Path(__file__).parent / "lessons"


def convolution(slips, x, K, b):
    kernel, wide = K[::-1, ::-1] if slips else K, np.pad(x, 1)
    under = np.array([[wide[i : i + 2, j : j + 2] for j in (0, 2, 4)] for i in (0, 2, 4)])
    z, dz = (under * kernel).sum((2, 3)) + b, np.zeros((3, 3))
    p = np.zeros((2, 2))
    for i, j in np.ndindex(2, 2):
        down, across = divmod(z[i : i + 2, j : j + 2].argmax(), 2)
        p[i, j] = max(0, z[i + down, j + across])
        dz[i + down, j + across] += (p[i, j] - 4) * (p[i, j] > 0)
    slope = (dz * under[:, :, 0, 1]).sum()
    answers = {"z_1_2": z[0, 1], "z_2_2": z[1, 1], "p_1_1": p[0, 0], "dz_2_2": dz[1, 1]}
    answers |= {"loss": ((p - 4) ** 2).sum() / 2, "dK_1_2": slope, "db": dz.sum()}
    return answers | {"K_1_2@1": K[0, 1] - 0.01 * (slope + 0.5 * K[0, 1])}


def through_time(slips, x, W, U, b):
    h, x, (w, u, b) = [0], x.ravel(), (each.item() for each in (W, U, b))
    for t in range(3):
        h.append(np.tanh(w * x[t] + u * h[t] * (not slips) + b))
    dh, dz = {3: h[3] + 0.5}, {}
    for t in (3, 2, 1):
        dz[t] = dh[t] * (1 - h[t] ** 2)
        dh[t - 1] = dz[t] * u
    du = sum(dz[t] * h[t - 1] for t in dz)
    answers = {f"H_{t}_1": h[t] for t in dz} | {"dH_h_2": dh[2], "dH_h_1": dh[1]}
    answers |= {"loss": dh[3] ** 2 / 2, "dW": sum(dz[t] * x[t - 1] for t in dz)}
    return answers | {"dU": du, "U@1": u - 0.5 * du}


def attention(slips, X, Wq, Wk, Wv):
    q, k, v = X @ Wq, X @ Wk, X @ Wv
    scaled = q @ k.T / 2**0.5
    weights = np.exp(scaled) * (1 if slips else np.tri(3))
    weights /= weights.sum(1, keepdims=True)
    out = weights[1] @ v
    dq = weights[1] * (v @ out - out @ out) @ k / 2**0.5
    answers = {"Q_2_1": q[1, 0], "out_scaled_2_1": scaled[1, 0], "out_2_1": out[0]}
    answers |= {"out_weights_2_1": weights[1, 0], "out_weights_1_2": weights[0, 1]}
    answers |= {"loss": out @ out / 2, "dV_1_1": weights[1, 0] * out[0]}
    return answers | {"dQ_2_1": dq[0], "dWq_1_1": X[1, 0] * dq[0]}


def test_a_layers_inner_result_is_marked_by_its_name_alone(capsys):
    lesson = str(FOLDER / "attention_exam.yaml")
    assert run(["mark", lesson, "out_weights_1_1=1", "OUT_SCALED_1_2=0"]) == 0
    assert "2 of 2" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "work", "slip", "defined"),
    [
        ("conv_exam", convolution, "flipped_kernel", "conv does not flip"),
        ("through_time_exam", through_time, "forgot_state", "starts from a state of 0"),
        ("attention_exam", attention, "missing_mask", "no weight to later ones"),
    ],
)
def test_a_short_file_becomes_a_class_set_and_its_marks(
    name, work, slip, defined, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    lesson = FOLDER / f"{name}.yaml"
    assert len(lesson.read_text().splitlines()) < 25
    Path("class.csv").write_text("name\nAda\nBo\nCy\n")
    assert run(["check", str(lesson)]) == 0
    assert (
        run(["export", str(lesson), *"--class class.csv -o set.txt --answers a.csv".split()]) == 0
    )
    assert defined in " ".join(Path("set.txt").read_text().split())
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    for row in rows:
        given = variant_of(load(lesson), row["variant"]).lesson.parameters
        numbers = {table.name: np.array(cells, float) for table, cells in given.items()}
        answers = work(row["name"] == "Cy", **numbers)
        row.update({x: f"{answers[x.split()[1]]:.5g}" for x in row if x.startswith("Q")})
    with Path("a.csv").open("w", newline="") as table:
        csv.writer(table).writerows([rows[0], *(row.values() for row in rows)])
    capsys.readouterr()
    run(["mark", str(lesson), "--class", "a.csv", "--json"])
    marks = json.loads(capsys.readouterr().out)
    assert [marks["out_of"] - student["total"] for student in marks["students"]] == [0, 0, 1]
    assert marks["commonest"] == [{"mistakes": [slip], "students": 1}]
