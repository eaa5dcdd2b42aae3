"""The saved lesson is the one on screen."""

from decimal import Decimal
from random import Random

import pytest
import yaml
from networks import TOY, document, random_network, value, written

from tracer.classroom.variants import variant_of
from tracer.core.numbers import read_number
from tracer.core.tree import Cell
from tracer.course.check import check
from tracer.course.load import load
from tracer.course.save import replace_question, save
from tracer.export.jsonl import render
from tracer.lesson.edits import with_entry
from tracer.nn.names import RATE, X, built_in
from tracer.refusal import Refusal
from tracer.steps.run import after_updates

BATCHES = """\
layers: [{weights: [[0.5]], biases: [0]}]
examples: [{inputs: [1], target: 2}, {inputs: [2], target: -3}, {inputs: [3], target: 1}]
training: {batch_size: 1, momentum: 0.9, learning_rate: 0.05}
"""


def trained(shown, updates):
    return shown.edited(shown.lesson, after_updates(shown.lesson, updates))


def edited(shown, cell, typed):
    return shown.edited(shown.lesson, with_entry(shown.lesson, cell, read_number(typed)))


def saved(shown, folder):
    save(shown, folder / "lesson.yaml")
    return load(folder / "lesson.yaml")


def test_training_goes_on_where_it_had_got_to(tmp_path):
    saved(trained(document(BATCHES), 1), tmp_path)
    text = (tmp_path / "lesson.yaml").read_text()
    # By hand: g = 2(0.5 − 2) = −3, so w = 0.65 and b = 0.15. The second example then misses by
    # 4.45, so v = 0.9(−3) + 17.8 = 15.1 and w = 0.65 − 0.755.
    assert written(text, "x1 loss vw1_1_1 w1_1_1@1") == ["2", "19.803", "-3.0", "-0.105"]


def random_lesson(random):
    lesson = random_network(random.randrange(1000), dropout=True)
    lesson["training"] |= {"batch_size": random.choice((1, 2, "all"))}
    if random.random() < 0.3:
        first = lesson["layers"][0]
        first["units"] = len(first.pop("weights"))
    other = random_network(random.randrange(1000), dropout=True)
    trainings = [{"optimizer": "adam", "momentum": 0}, {"optimizer": "sgd", "momentum": 0.5}]
    own_keys = [
        {},
        {"training": random.choice([*trainings, {"freeze_biases": True}, {"learning_rate": 0.3}])},
        {"examples": lesson["examples"][::-1]},
        {"layers": lesson["layers"], "seed": 7},
        {key: other[key] for key in ("layers", "examples", "loss")},
    ]
    lesson["pages"] = [{"trace": "all"} | keys for keys in random.sample(own_keys, 3)]
    if random.random() < 0.4:
        lesson["weights_by"] = "input"
        for layer in (*lesson["layers"], *other["layers"]):
            if "weights" in layer:
                layer["weights"] = list(map(list, zip(*layer["weights"], strict=True)))
    return lesson


def changed_at_random(shown, random):
    old, action = random.choice(shown.leaves).lesson, random.random()
    if action < 0.15:
        return variant_of(shown.as_written(), str(action))
    if action < 0.6:
        return shown.edited(old, after_updates(old, random.choice((1, 2, 3, 22))))
    cell = Cell(random.choice([RATE, X, *old.parameters]))
    return shown.edited(old, with_entry(old, cell, read_number(random.choice(("0.07", "1/30")))))


@pytest.mark.parametrize("seed", range(30))
def test_every_page_of_the_saved_file_is_the_one_on_screen(seed, tmp_path):
    random = Random(seed)
    shown = document(random_lesson(random))
    for _ in range(2):  # the second time, from a file that resumes
        for _ in range(3):
            try:
                shown = changed_at_random(shown, random)
            except Refusal as refusal:
                assert "diverges" in str(refusal)
        save(shown, tmp_path / "lesson.yaml", overwrite=True)
        again = load(tmp_path / "lesson.yaml")
        assert list(render(again)) == list(render(shown))
        shown = again


def test_a_wide_variant_keeps_its_seed_and_gains_no_biases(tmp_path):
    layers = [{"units": 15}, {"weights": [[1] * 15]}]
    shown = variant_of(document({"layers": layers, "examples": [{"inputs": [1] * 15}]}), "ada")
    assert shown.lesson.seed != 42
    assert saved(shown, tmp_path).lesson.parameters == shown.lesson.parameters


def test_only_the_figures_that_no_longer_hold_go(tmp_path):
    text = TOY + "expect: {z1_2: -1.3, z1_1: -0.1, da1_1: -1.133}\n"
    shown = edited(document(text), Cell(built_in("b", 1)), "0.9")
    again = saved(shown, tmp_path)
    assert again.keys.expect == {"z1_2": (Decimal("-1.3"),)} and check(again).passed
    assert list(render(again)) == list(render(shown))


def test_a_page_keeps_the_figures_that_still_hold(tmp_path):
    text = TOY + "pages: [{work: {a: 2 * 3, b: 2 * x1}, expect: {a: 6, b: 1}}]"
    again = saved(edited(document(text), Cell(X), "4"), tmp_path)
    assert list(again.leaves[0].spec.expect) == ["a"]


def test_the_question_says_what_the_authors_own_file_would_lose(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(TOY + "expect: {loss: 0.475}  # by hand\n")
    question = replace_question(load(path), path)
    assert "comments" in question and "expect" in question
    assert "already exists" in replace_question(load(path), tmp_path / "other.yaml")


def test_a_file_that_would_not_open_is_not_written(tmp_path):
    shown = trained(edited(document(BATCHES), Cell(RATE), "1e60"), 2)
    with pytest.raises(Refusal, match=r"nothing was saved.*out of range"):
        saved(shown, tmp_path)
    assert not list(tmp_path.iterdir())


def test_fractions_and_the_lie_of_the_weights_are_saved_as_typed(tmp_path):
    text = "weights_by: input\nlayers: [{weights: [[2/6], [1/4]]}]\nexamples: [{inputs: [1, 2]}]"
    saved(edited(document(text), Cell(X), "−1 / 7"), tmp_path)
    keys = yaml.safe_load((tmp_path / "lesson.yaml").read_text())
    assert keys["layers"][0]["weights"] == [["2/6"], ["1/4"]]
    assert keys["examples"][0]["inputs"] == ["-1/7", 2]


def test_a_pages_own_network_starts_afresh():
    text = BATCHES + "resume: {updates: 4, memory: {vw1: [[1e-200]], vb1: [2]}}\n"
    pages = "pages: [{trace: all}, {trace: all, layers: [{weights: [[1]]}]}]"
    assert [leaf.lesson.resume.updates for leaf in document(text + pages).leaves] == [4, 0]
    assert value(text, "vw1_1_1").exact == Decimal("1e-200")


@pytest.mark.parametrize(
    ("resume", "said"),
    [
        ("{updates: -1}", "a whole number, 0 or more"),
        ("{memory: {vw1: [[1]]}}", "lacks mw1"),
        ("{memory: {vw2: [[1]]}}", "it keeps mw1, vw1, mb1, vb1"),
        ("{memory: {vw1: [[1, 2]]}}", "vw1 needs 1 row of 1 number"),
        ("{memory: {vb1: []}}", "vb1 needs 1 number"),
        ("{memory: {vb1: [-1]}}", "cannot be negative"),
        ("{memory: {vb1: [much]}}", "not a number"),
    ],
)
def test_a_faulty_resume_is_refused(resume, said):
    with pytest.raises(Refusal, match=f"lesson.yaml:4: .*{said}"):
        document(BATCHES.replace("momentum: 0.9", "optimizer: adam") + f"resume: {resume}")
