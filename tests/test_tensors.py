"""Lessons whose numbers are in a safetensors file: reading it, refusing it and writing it."""

import json
import pickle
from decimal import Decimal

import numpy as np
import pytest
from safetensors.numpy import save_file

import tracer
from tracer.core.tree import Cell
from tracer.course.load import load
from tracer.course.save import save
from tracer.lesson.edits import with_entry
from tracer.steps.run import after_updates
from tracer.ui.draft import Draft, remove

LESSON = """\
tensors: theirs.safetensors
model:
  x: {{stored: x, shape: [1, {n}]}}
  W: {{stored: fc.weight, shape: [{n}, {n}], learn: true, known_as: fc.weight}}
  loss: sum((x @ W)^2) / 2
pages: [trace: all]
"""


def lesson_in(folder, n=80):
    draw = np.random.default_rng(0)
    arrays = {"x": draw.normal(size=(1, n)), "fc.weight": draw.normal(size=(n, n)).astype("f4")}
    save_file(arrays, folder / "theirs.safetensors")
    (path := folder / "theirs.yaml").write_text(LESSON.format(n=n))
    return path, arrays["x"], arrays["fc.weight"]


def edited(document):
    weight = Cell(document.lesson.network.parameters[0], 0, 1)
    return document.edited(document.lesson, with_entry(document.lesson, weight, Decimal(7)))


@pytest.mark.parametrize(("n", "files"), [(3, 1), (80, 2)])
def test_every_float_outlasts_saving(tmp_path, n, files):
    path, x, w = lesson_in(tmp_path, n)
    (out := tmp_path / "out").mkdir()
    (first := tracer.load(path)).save(out / "mine.yaml")
    again = tracer.load(out.rename(tmp_path / "moved") / "mine.yaml")
    assert len(list((tmp_path / "moved").iterdir())) == files
    assert (again["fc.weight"].exact == w).all() and (again["x"].exact == x).all()
    assert again.grad("fc.weight").exact == pytest.approx(x.T @ (x @ w), rel=1e-12)
    assert again.steps[-30:] == first.steps[-30:]


@pytest.mark.parametrize("n", [3, 80])
def test_edits_and_updates_are_saved(tmp_path, n):
    document = edited(load(lesson_in(tmp_path, n)[0]))
    save(document, tmp_path / "edited.yaml")
    assert tracer.load(tmp_path / "edited.yaml")["W"].exact[0, 1] == 7
    trained = document.edited(document.lesson, after_updates(document.lesson, 1))
    save(trained, tmp_path / "edited.yaml", overwrite=True)
    written = tracer.Trace(document)["W@1"].written
    assert tracer.load(tmp_path / "edited.yaml")["W"].exact == pytest.approx(written)


def test_a_draft_takes_its_weights_away_with_it(tmp_path):
    path = lesson_in(tmp_path)[0]
    (draft := Draft(path)).wanted = edited(load(path))
    draft.write()
    left = Draft(path).left_behind()
    assert tracer.load(left)["W"].exact[0, 1] == 7
    remove(left)
    assert not left.parent.exists()


def test_no_file_is_replaced_unasked_and_a_checkpoint_never(tmp_path):
    path = lesson_in(tmp_path)[0]
    t = tracer.load(path)
    t.save(tmp_path / "mine.yaml")
    (tmp_path / "mine.yaml").unlink()
    (tmp_path / "folder.yaml").mkdir()
    before = {file: file.is_file() and file.read_bytes() for file in tmp_path.iterdir()}
    for name, overwrite, said in [
        ("mine.yaml", False, "mine.safetensors: already exists"),
        ("theirs.yaml", True, "not written by Pencil Trace"),
        ("folder.yaml", True, "already exists"),
        ("new.safetensors", True, "end the lesson's in .yaml"),
        ("nowhere/new.yaml", True, "cannot be written"),
    ]:
        with pytest.raises(tracer.Refusal, match=said):
            t.save(tmp_path / name, overwrite=overwrite)
    assert before == {file: file.is_file() and file.read_bytes() for file in tmp_path.iterdir()}


def packed(header, data=b""):
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def test_bfloat16_is_read(tmp_path):
    header = {"w": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]}}
    (tmp_path / "w.safetensors").write_bytes(packed(header, b"\xc0\x3f\x20\xc0"))
    text = "tensors: w.safetensors\nmodel: {w: {stored: w, shape: 2}, y: 2 * w}"
    (tmp_path / "w.yaml").write_text(text)
    assert tracer.load(tmp_path / "w.yaml")["y"].exact.tolist() == [3, -5]


def rewritten(**changes):
    arrays = {"x": np.ones((1, 80)), "fc.weight": np.ones((80, 80))} | changes
    return lambda file: save_file({k: x for k, x in arrays.items() if x is not None}, file)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.unlink(), r"yaml:1: there is no file"),
        (lambda file: file.write_bytes(b""), "cut short"),
        (lambda file: file.write_bytes(file.read_bytes()[:-1]), "cut short"),
        (lambda file: file.write_bytes(pickle.dumps({"x": 1})), "not a safetensors file"),
        (lambda file: file.write_bytes(b"\xff" * 100), "not a safetensors file"),
        (rewritten(x=None), r'yaml:3: the file of tensors has no "x"'),
        (rewritten(x=np.ones((80, 1))), "is 80×1 in the file of tensors"),
        (rewritten(x=np.full((1, 80), np.nan)), "NaN"),
        (rewritten(x=np.ones((1, 80), "u8")), "holds U64"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, spoil, said):
    path = lesson_in(tmp_path)[0]
    spoil(tmp_path / "theirs.safetensors")
    with pytest.raises(tracer.Refusal, match=said):
        tracer.load(path)


def test_other_weights_of_the_same_shapes_are_noticed(tmp_path):
    tracer.load(lesson_in(tmp_path)[0]).save(tmp_path / "mine.yaml")
    rewritten()(tmp_path / "mine.safetensors")
    with pytest.raises(tracer.Refusal, match="not the file that was saved with this lesson"):
        tracer.load(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("formula", "like"),
    [
        ("permute(A, 2, 0, 1)", lambda a: a.transpose(2, 0, 1)),
        ("join(A, A[:, 1:2], axis=1)", lambda a: np.concatenate([a, a[:, :2]], 1)),
        ("join(A, A[1:1], axis=0)", lambda a: np.concatenate([a, a[:1]], 0)),
        ("take(A, places)", lambda a: np.append(0, a).take([[0, 24], [3, 3]])),
    ],
)
def test_moves_agree_with_numpy(tmp_path, formula, like):
    cells = np.arange(1.0, 25).reshape(2, 3, 4)
    entries = {"A": cells.tolist(), "places": [[0, 24], [3, 3]], "B": formula, "loss": "sum(B^2)/2"}
    (tmp_path / "moves.yaml").write_text(json.dumps({"model": entries}))
    t = tracer.load(tmp_path / "moves.yaml")
    assert (t["B"].exact == like(cells)).all()
    uses = np.bincount(like(cells).astype(int).ravel(), minlength=25)[1:].reshape(cells.shape)
    assert (t.grad("A").exact == cells * uses).all()
