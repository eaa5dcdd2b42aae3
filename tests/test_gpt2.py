"""GPT-2: a tiny random one always, and the published one if it is in the hub's cache."""

import json
import os
import sys
from random import Random

import numpy as np
import pytest
from student import Student
from table_lines import check_cell, check_trace, redo
from tiny_gpt2 import scores, tokens_in, weights_in, write_tiny

import tracer
from tracer.cli import run
from tracer.course.catalogue import bundled, find
from tracer.course.document import Prompt
from tracer.course.load import load
from tracer.course.save import save
from tracer.pretrained.hub import NotDownloaded, cache_folder, folder_of
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.working import Working

OWN_CACHE = os.fspath(cache_folder())  # before any test has hidden it


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_tiny(tmp_path_factory.mktemp("gpt2"))


@pytest.fixture
def published(monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", OWN_CACHE)
    try:
        return folder_of("gpt2")
    except NotDownloaded:
        pytest.skip("GPT-2 is not in the hub's cache")


def opened(folder, text=None, target=None):
    return load(find("gpt2"), prompt=Prompt(text, target, str(folder)))


@pytest.fixture
def lesson_file(tiny, tmp_path):
    save(opened(tiny), tmp_path / "tiny.yaml")
    return tmp_path / "tiny.yaml"


def test_it_is_the_last_lesson():
    assert list(bundled())[-1] == "gpt2"


def test_its_scores_and_gradients_are_those_of_the_published_design(tiny):
    trace = tracer.load("gpt2", model=tiny, prompt="To be or to", target=" be")
    weights, tokens = weights_in(tiny), tokens_in(tiny, "To be or to")
    (target,) = tokens_in(tiny, " be")

    def loss(name="wte.weight", nudge=0):
        found = scores(weights | {name: weights[name] + nudge}, tokens)
        return np.log(np.exp(found).sum()) - found[target]

    assert trace["output"].exact == pytest.approx(scores(weights, tokens), abs=1e-9)
    assert trace["output"].written == pytest.approx(trace["output"].exact, abs=0.02)
    assert trace["loss"].exact == pytest.approx(loss())
    for name, cells in weights.items():
        nudge = np.random.default_rng(1).normal(0, 1e-6, cells.shape)
        gradient = trace.grad(f"transformer.{name}")
        rise = (loss(name, nudge) - loss(name, -nudge)) / 2
        assert (gradient.exact * nudge).sum() == pytest.approx(rise, rel=1e-5, abs=1e-13), name
        assert gradient.written == pytest.approx(gradient.exact, abs=0.05), name
        assert (trace[name].exact == cells).all()


def test_without_a_target_python_runs_it_forward_and_the_command_takes_its_own_guess(tiny, capsys):
    trace = tracer.load("gpt2", model=tiny, prompt="To be")
    assert {trace.steps[k].phase for k in (0, -1)} == {"forward"}
    with pytest.raises(Refusal, match="no target"):
        trace.grad("wte.weight")
    assert run(["values", "gpt2", "loss", "--json", "--model", str(tiny), "--prompt", "To be"]) == 0
    loss = json.loads(capsys.readouterr().out)["loss"]["exact"]
    assert np.exp(-loss) == pytest.approx(trace["chances"].exact.max())


def test_every_line_of_a_small_one_comes_to_its_table(tmp_path):
    lesson = opened(write_tiny(tmp_path, blocks=1, width=4), " be be").lesson
    assert check_trace(run_of(lesson)) > 10_000


@pytest.mark.parametrize(
    ("shape", "prompt"),
    [
        ({"blocks": 1, "heads": 1, "prefix": "transformer."}, "To"),
        ({"blocks": 1, "width": 4}, "é\n {loss}"),
    ],
)
def test_the_tour_holds_for_any_size_and_any_prompt(tmp_path, capsys, shape, prompt):
    words = ["--model", str(write_tiny(tmp_path, **shape))] + ["--prompt", prompt] * bool(prompt)
    assert run(["check", "gpt2", *words]) == 0
    assert "questions answered" in capsys.readouterr().out
    document = opened(tmp_path, prompt)
    assert 20 <= sum(len(leaf.spec.tour) for leaf in document.leaves) <= 24


def test_a_prompt_stays_text(tiny, capsys):
    words = "--model", str(tiny), "--prompt", " {loss} [b] $last \x1b"
    assert run(["export", "gpt2", "--page", "1", "--format", "text", *words]) == 0
    assert "·{  loss  }  ·[  b  ]  ·$  last  ·  \\x1b" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--prompt", ""], "the prompt is empty"),
        (["--prompt", "x" * 33], "33 tokens, and the limit is 32"),
        (["--target", "zq"], "one token, and this is 2: z q"),
        (["--model", "no such"], "neither a folder nor a name"),
        (["--model", "distilgpt2"], "--download --model distilbert/distilgpt2"),
    ],
)
def test_bad_words_are_refused_with_advice(tiny, capsys, words, said):
    assert run(["gpt2", "--model", str(tiny), *words]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "spoil", "said"),
    [
        ("model.safetensors", None, "pytorch_model.bin, is never opened"),
        ("model.safetensors", lambda x: x[:-9], "not a whole safetensors file"),
        ("model.safetensors", lambda x: b"", "not a whole safetensors file"),
        ("tokenizer.json", lambda x: x[:50], "not a whole tokenizer"),
        ("config.json", lambda x: b"[]", "not a GPT-2's settings"),
        ("config.json", lambda x: x.replace(b"gpt2", b"llama"), "only GPT-2's design"),
        ("config.json", lambda x: x.replace(b'embd": 8', b'embd": 6'), "wte.weight should be"),
    ],
)
def test_a_spoilt_folder_is_refused(tmp_path, file, spoil, said):
    path = write_tiny(tmp_path) / file
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    with pytest.raises(Refusal, match=said):
        opened(tmp_path)


def test_without_the_extra_it_says_what_to_install(tiny, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert run(["gpt2", "--model", str(tiny)]) == 2
    assert "pip install 'pencil-trace[gpt]'" in capsys.readouterr().err
    assert "pencil-trace[gpt]" in Student("gpt2").words


def test_a_variant_keeps_the_published_weights(tiny):
    losses = (tracer.load("gpt2", model=tiny, variant=x)["loss"].exact for x in (None, "ada"))
    assert len(set(map(float, losses))) == 1


def test_check_passes_without_the_download(capsys):
    assert run(["check", "gpt2"]) == 0
    assert "not downloaded yet" in capsys.readouterr().out


def test_a_reader_takes_the_whole_tour_and_then_gives_words_of_their_own(lesson_file):
    student = Student(lesson_file).until("Verdict").until("That is the whole lesson")
    assert "too large for that" in student.press("r").words
    assert "·that ·is" in student.press("e").paste("x that is").press("enter").words
    assert student.press("q").has_quit


def test_asking_why_leads_from_the_last_block_back_to_an_embedding(lesson_file):
    student = Student(lesson_file).press("] g 'x2_5_2 enter")
    reader = student.reader
    for _ in range(8):
        step = reader.page[reader.cursor.index].line.step
        if step.cell.table.name == "words":
            break
        if student.press("w").reader.mode:
            student.press("1")
        assert "No step here" not in student.words
    assert "No step here works it out" in student.press("w").words and "E[" in student.words


def test_the_published_one_knows_its_hamlet_and_any_step_can_be_redone(published):
    document = load(find("gpt2"))
    trace, worked, draw = tracer.Trace(document), run_of(document.lesson).written(), Random(1)
    assert trace["chances"].written.argmax() == tokens_in(published, " be")[0]
    assert trace["chances"].exact.max() == pytest.approx(0.96, abs=0.005)
    assert trace["output"].written == pytest.approx(trace["output"].exact, abs=0.2)
    for step in (trace.steps[draw.randrange(len(trace.steps))] for _ in range(100)):
        redo(step.op, list(map(str, step.operands)), str(step.result), step.places)
    stretches = [x for n in (1, 2) for x in document.page(n).stretches.values()]
    for stretch in draw.sample([x for x in stretches if not x.tables[0].is_parameter], 60):
        cell, _ = stretch.locate(draw.randrange(len(stretch)))
        check_cell(working := Working(worked, cell), every=len(working) // 5 + 1)
    with pytest.raises(Refusal, match="over the limit of 20,000,000 weights"):
        trace["loss@1"]
