"""`values`, `check` and `list`, and the package as a user installs it."""

import errno
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from networks import TOY

from tracer.cli import run
from tracer.cli.streams import is_closed_pipe
from tracer.course.catalogue import bundled


def test_values_as_json(capsys):
    assert run(["values", "toy_patient", "loss", "z1_2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "loss": {"written": "0.475", "exact": pytest.approx(0.474076984)},
        "z1_2": {"written": "-1.3", "exact": -1.3},
    }


def test_every_unknown_quantity_is_refused_at_once(capsys):
    assert run(["values", "toy_patient", "z1_3", "loss", "wobble", "w1_1_1#2"]) == 2
    out, err = capsys.readouterr()
    assert not out and len(err.splitlines()) == 3


@pytest.mark.parametrize(
    ("figure", "status"),
    [("0.475", 0), ("0.474", 0), ("0.47", 0), ("0.474077", 0), ("0.476", 1), ("0", 1)],
)
def test_a_figure_holds_if_it_is_the_written_or_the_exact_value(figure, status, tmp_path, capsys):
    (path := tmp_path / "toy.yaml").write_text(f"{TOY}expect:\n  loss: {figure}")
    assert run(["check", str(path)]) == status
    out = capsys.readouterr().out
    assert "9 gradients proved" in out and (f"{path}:13: loss is 0.475" in out) == bool(status)


def test_one_altered_figure_fails_a_published_example(tmp_path):
    text = bundled()["mazur"][1].read_text(encoding="utf-8")
    (path := tmp_path / "mazur.yaml").write_text(text.replace("0.35891648", "0.35891649"), "utf-8")
    assert (run(["check", "mazur"]), run(["check", str(path)])) == (0, 1)


def test_check_expands_the_wildcards_that_a_shell_left(tmp_path, capsys):
    (folder := tmp_path / "week [1]").mkdir()
    for name in ("b.yaml", "a.yaml", "notes.txt"):
        (folder / name).write_text(TOY + "remarks: false")
    assert run(["check", str(folder / "*.yaml")]) == 0
    checked = [line.rpartition(".yaml")[0][-1] for line in capsys.readouterr().out.splitlines()]
    assert checked == ["a", "b"]
    assert run(["check", str(folder / "*.yml")]) == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--help", "list", "toy_patient", "export xor --format html"])
def test_output_into_a_full_disk_ends_with_a_message(command):
    with Path("/dev/full").open("w") as full:
        tracer = [sys.executable, "-m", "tracer", *command.split()]
        env = os.environ | {"PYTHONUNBUFFERED": ""}
        ended = subprocess.run(tracer, stdout=full, stderr=subprocess.PIPE, text=True, env=env)
    assert ended.stderr == f"tracer: could not finish: {os.strerror(errno.ENOSPC)}\n"
    assert ended.returncode == 2


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_an_invalid_argument_is_a_closed_pipe_on_windows_alone(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == (platform == "win32")
    assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.yaml"))


def test_list_names_every_lesson_file(capsys):
    assert run(["list"]) == 0
    listed = capsys.readouterr().out.split()
    files = list((Path(__file__).parent.parent / "lessons").rglob("*.yaml"))
    assert files and all(file.stem in listed for file in files)


def test_a_mistyped_lesson_name_gets_a_suggestion(capsys):
    assert run(["toy_pateint"]) == 2
    assert 'did you mean "toy_patient"' in capsys.readouterr().err


def test_the_wheel_runs_its_lessons_from_any_folder(tmp_path):
    root = Path(__file__).parent.parent
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=root, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("pencil_trace-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    def tracer(*arguments):
        command = [sys.executable, "-m", "tracer", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")

    assert (tmp_path / "site/tracer/lessons/toy_patient.yaml").is_file()
    assert "62.2% malignant" in tracer("toy_patient")
    (metadata,) = (tmp_path / "site").glob("*.dist-info")
    assert tracer("--version") == f"Pencil Trace {metadata.stem.partition('-')[2]}\n"
    assert "<html" in tracer("export", "xor", "--format", "html")
    tracer("new", "mine.yaml")
