"""Lesson files as people really type and save them."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from networks import TOY, document, random_network, written

from tests.course_reader import ON_PAPER
from tracer.cli import run
from tracer.course.catalogue import bundled
from tracer.course.load import load
from tracer.course.save import save
from tracer.refusal import Refusal

BOMB = "a: &a0 [1, 1]\n" + "".join(f"k{n}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(15))
NAMED = TOY.replace("Toy", "Café − año “Größe”")


def changed(old, new):
    assert old in TOY
    return TOY.replace(old, new)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (changed("[0.5, -1.2]", "[0,5, -1,2]"), 10, "decimal comma"),
        (changed("[0.5, -1.2]", "[0,5,-1,2]"), 10, "decimal comma"),
        (changed("[0.5, -1.2]", "[0,5; -1,2]"), 10, "not a number"),
        (changed("[0.5, -1.2]", '["0,5", "-1,2"]'), 10, "with a point"),
        (changed("[[3.0, -2.0]]", "[[3,0, -2,0]]"), 7, "decimal comma"),
        (changed("[0.5]", "[0,5]"), 8, "decimal comma"),
        (TOY + "training: {learning_rate: 0,1}", 12, "with a point"),
        ("layers:\n  - units: 2\nexamples:\n  - inputs: [0,5, -1,2]", 4, "decimal comma"),
        (changed("    biases: [0.5]", "    biases: [0.5]\n    biases: [0.7]"), 9, "given twice"),
        (changed("biases: [0.1", "baises: [0.1"), 5, 'did you mean "biases"'),
        (changed("relu", "rleu"), 3, 'did you mean "relu"'),
        (TOY + "training: {lr: 0.5}", 12, 'did you mean "learning_rate"'),
        (changed("[0.5, -1.2]", "[.nan, -1.2]"), 10, "not a number"),
        (changed("[0.5, -1.2]", "[.inf, -1.2]"), 10, "not a number"),
        (changed("[0.5, -1.2]", "[true, -1.2]"), 10, "not a number"),
        (changed("[0.5, -1.2]", "[1e999999999, -1.2]"), 10, "out of range"),
        (changed("[-1.0, 0.5]]", "[-1.0]]"), 4, "unit 2 has 1 weight for 2 inputs"),
        (changed("[[3.0, -2.0]]", "[[3.0], [-2.0]]"), 7, "look transposed"),
        (changed("[[3.0, -2.0]]", "[3.0, -2.0]"), 7, "a row for each unit"),
        (changed("target: 1", "target: 2"), 11, "from 0 to 1"),
        (changed("target: 1", "target: [1, 0]"), 11, "2 numbers for 1 output"),
        (changed("target: 1", "target: ill") + "classes: [well, sick]", 11, "not a class"),
        (changed("sigmoid", "tanh") + "loss: cross_entropy", 12, "sigmoid or softmax"),
        (TOY + "input_names: [one]", 12, "needs 2"),
        (TOY + "expect: {a3_1: 1}", 12, "there is no a3_1"),
        (TOY + "expect: {lose: 1}", 12, "not a quantity"),
        (TOY + "ask: [z1_1,\n  z1_9]", 13, "there is no z1_9"),
        (TOY + "format: 2", 12, "newer than this program"),
        (TOY + "pages:\n  - trase: all", 13, 'did you mean "trace"'),
        (TOY + "pages:\n  - text: hello\n  - text: 'it is {z9_9}'", 14, "there is no z9_9"),
        (TOY + "---\n" + TOY, 13, "second document"),
        (changed("    biases: [0.5]", "\tbiases: [0.5]"), 8, "not tabs"),
        (changed("[0.1, -0.2]", "[0.1, -0.2"), 5, "not valid YAML"),
        (changed("Toy", "Toy: the sequel"), 1, "in quotes"),
        (changed("Toy", "!!python/object/apply:os.system [ls]"), 1, "tags"),
        (changed("Toy", "\x1b[2J"), 1, "control character"),
        ("layers:\n  - units: 2000000000\nexamples: [{inputs: [1]}]", 2, "limit of 2,000,000"),
        ("layers: [{units: 9999}, {units: 9999}]\nexamples: [{inputs: [1]}]", 1, "limit of"),
        ("title: " + "[" * 100_000, 1, "nesting"),
        ("a: &a [*a]", 1, "no finished &a"),
        (BOMB, 10, "aliases"),
        ("", 1, "empty"),
        ("# only a comment\n", 1, "empty"),
        ("just some words", 1, "not a lesson"),
    ],
    ids=lambda given: str(given)[-24:],
)
def test_a_fault_is_named_with_its_line(text, line, cause, tmp_path, capsys):
    (path := tmp_path / "bad.yaml").write_text(text, encoding="utf-8")
    assert run(["export", str(path), "--format", "jsonl"]) == 2
    out, err = capsys.readouterr()
    assert not out and err.startswith(f"{path}:{line}: ") and cause in err.splitlines()[0]


def test_all_faults_come_at_once():
    text = changed("relu", "rleu").replace("[0.5]", "[x]") + "pages: [{trace: sideways}]"
    with pytest.raises(Refusal) as refusal:
        document(text)
    assert [fault.line for fault in refusal.value.faults] == [3, 8, 12]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.yaml", "No such file"), ("", "folder"), ("image.yaml", "binary")]
)
def test_files_that_are_not_lessons(name, cause, tmp_path, capsys):
    (tmp_path / "image.yaml").write_bytes(b"\x89PNG\r\n\x1a\n" + Random(1).randbytes(2000))
    assert run([str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        changed("relu", "ReLU").replace("[0.1, -0.2]", "[1e-1, -.2]"),
        changed("[[3.0, -2.0]]", '[[+3, "-2.0"]]').replace("[0.5, -1.2]", "[.5, −1.2]"),
        changed("[0.5]", "0.5").replace("target: 1", "target: [1.0]"),
        changed("[0.5, -1.2]", "[0.5,-1.2]"),
        changed("target: 1", "target: Malignant") + "classes: [benign, malignant]",
        changed("  ", "\xa0\xa0"),
        "---\n" + TOY + "training:\nexpect:\n...\n",
        TOY + "loss: Cross-Entropy",
    ],
)
def test_ordinary_ways_to_type_it(text):
    assert written(text, "a2_1 loss db2_1") == ["0.622", "0.475", "-0.378"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_ordinary_ways_to_save_it(encoding, newline, tmp_path):
    text = NAMED.replace("−", "–") if encoding == "cp1252" else NAMED
    (path := tmp_path / "saved.yaml").write_text(text, encoding=encoding, newline=newline)
    assert load(path).lesson == document(text).lesson


def test_an_escaped_control_character_never_reaches_the_terminal():
    assert "\x1b" not in document(changed("Toy", '"\\e[2J"')).title


def test_a_million_weights_are_accepted():
    lesson = {"layers": [{"units": 1000}], "examples": [{"inputs": [0] * 999 + [1]}]}
    assert written(lesson, "z1_1000") == written(lesson, "w1_1000_1000")


@pytest.mark.parametrize("seed", range(4))
def test_a_mangled_lesson_opens_or_is_refused(seed):
    random = Random(seed)
    scraps = [
        "",
        "[",
        "]",
        "{}",
        "[]",
        "~",
        "-1",
        "0",
        "x",
        ": ",
        "- ",
        "\n",
        "{a: b}",
        "[[1]]",
        "1e99",
    ]
    by_hand = [bundled()[name][1] for name in ON_PAPER]
    for _ in range(120):
        words = random.choice(by_hand).read_text(encoding="utf-8").split(" ")
        spots = [k for k in range(1, len(words)) if words[k - 1].endswith((":", ",", "-"))]
        spot = random.choice(spots)
        words[spot] = random.choice(scraps) + "\n" * words[spot].endswith("\n")
        with suppress(Refusal):
            mangled = document(" ".join(words))
            pages = mangled.pages(n for n, leaf in enumerate(mangled.leaves) if not leaf.spec.slow)
            assert all(page[-1].blocks for page in pages)


@pytest.mark.parametrize("name", [*bundled(), *range(8)])
def test_a_saved_lesson_reads_back_the_same(name, tmp_path):
    original = load(bundled()[name][1]) if name in bundled() else document(random_network(name))
    save(original, tmp_path / "lesson.yaml")
    again = load(tmp_path / "lesson.yaml")
    for before, after in zip(original.leaves, again.leaves, strict=True):
        assert dict(after.spec) == dict(before.spec)
        assert after.lesson == replace(before.lesson, title=after.lesson.title)


def test_a_model_can_extend_another_by_a_merge():
    extended = document(
        """
model: &first {a: 2, b: 3 * a}
pages:
  - {model: {<<: *first, a: 5, c: b + 1}, trace: all, expect: {c: 16}}
"""
    )
    assert [entry.name for entry in extended.leaves[0].lesson.model] == ["a", "b", "c"]
    assert extended.page(0).scope.matrix("c") == ((16,),)


def test_a_work_page_takes_merged_entries_after_its_own():
    pages = "pages: [{work: &first {a: 2, b: 3 * a}}, {work: {<<: *first, c: 4, a: c + 1}}]"
    assert document(pages).page(1).scope.matrix("b") == ((15,),)
