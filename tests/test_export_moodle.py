"""A Moodle quiz, as Moodle would read and grade it."""

import math
import re
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest
from moodle_grader import read_quiz
from test_export import MARKUP, TRACED, Parsed, exported, lesson
from test_export_worksheets import EXAM

from tracer.classroom.variants import variant_of
from tracer.cli import class_options, run
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.export import moodle
from tracer.export.cloze import weights
from tracer.export.exercises import questions_of
from tracer.export.options import USUAL
from tracer.tutor.asked import Asked
from tracer.tutor.judge import judge_all
from tracer.tutor.key import Key

HOSTILE = MARKUP + r" {1:NUMERICAL:=1} {#1} ~=7:9#x} $$x$$ \(y\) _____ @@PLUGINFILE@@ &lt; end\ "


def quiz(source, variants=1):
    return read_quiz(exported(moodle, source, variants=variants))


def one_variant(name, variant):
    document = variant_of(load(find(f"{name}@1")), variant)
    (question,) = read_quiz("".join(moodle.render(document)))
    return zip(questions_of(document, USUAL), question.boxes, strict=True)


def test_the_written_and_the_exact_value_score_and_a_slip_is_named():
    ((_, _, (box,)),) = quiz(TRACED + "ask: {loss: 2}")
    assert (box.weight, box.shown_as_right) == (2, "0.475")
    assert [box.grade(x)[0] for x in (0.475, 0.474077, 0.474, 0.476)] == [True, True, True, False]
    scores, feedback = box.grade(round(-math.log10(0.622), 3))
    assert not scores and "log base 10" in feedback
    assert "The sign is wrong" in box.grade(-1234.5)[1]


def test_a_rounding_of_a_value_that_is_exact_scores():
    boxes = [box for q, box in one_variant("hmkcode", "3") if str(q.answer.written) == "1.20865"]
    assert boxes and all(box.grade("1.209")[0] and not box.grade("1.208")[0] for box in boxes)


@pytest.mark.parametrize(
    ("name", "variant"), [("hmkcode", "3"), ("mazur", "1"), ("chain_rule", "2")]
)
def test_moodle_and_the_tutor_agree(name, variant):
    random, outcomes, named = Random(name), [], 0
    for question, box in one_variant(name, variant):
        asked = Asked.of_question(question)
        slips = [slip.value.written for slip, _ in Key(asked).slips()]
        typed = {question.answer.written, Decimal(f"{question.answer.exact:.12g}")}
        typed |= {*random.sample(slips, min(len(slips), 3))}
        for place in (Decimal(1).scaleb(question.answer.written.adjusted() - k) for k in range(5)):
            near = random.choice(question.answer).quantize(place)
            typed |= {near, near + random.choice((-2, -1, 1, 2)) * place}
        for number in sorted(typed):
            verdict, (scores, said) = judge_all({asked: str(number)})[asked], box.grade(number)
            assert scores == (verdict.outcome == "right"), (question.name, number)
            if number in slips and len(verdict.mistakes) == 1:
                assert verdict.message.split(". ")[0] in Parsed(said).text.replace("\u2060", "")
                named += 1
            outcomes.append(scores)
    assert 0.1 < sum(outcomes) / len(outcomes) < 0.8 and named


def test_each_variant_is_one_question_on_one_network_with_the_marks_in_proportion():
    found = quiz(EXAM, 3)
    assert len({question.text for question in found}) == 3
    for number, question in enumerate(found, 1):
        own = questions_of(variant_of(lesson(EXAM), str(number)), USUAL)
        assert question.name.endswith(f"variant {number}") and question.text.count("radius of") == 1
        assert [box.weight for box in question.boxes] == [4, 3, 6, 2, 2]
        assert all(x.grade(q.answer.exact)[0] for q, x in zip(own, question.boxes, strict=True))


@pytest.mark.parametrize(
    ("marks", "whole"),
    [("1 2", [1, 2]), ("0.25 1.5", [1, 6]), ("0.333333 1", [1, 3]), ("0.001 1", [1, 100])],
)
def test_weights(marks, whole):
    assert weights([Decimal(x) for x in marks.split()]) == whole


def test_a_question_tells_no_answer_and_says_only_what_holds_in_moodle():
    prose = "Go on. Press space,\\nand see. ← takes it back. Press a button."
    ((_, text, _),) = quiz(EXAM.replace("Show your working.", f'"{prose}"'))
    assert "Go on. Press a button." in text and "Type a decimal number" in text
    assert "-0.5" in text and not re.search(r"−\d|0\.914|0\.401|3\.045|still earns", text)


def test_markup_stays_text_in_a_question_and_in_feedback():
    said = HOSTILE.replace("{", "{{")
    page = "{work: {u: {value: 2 * 3, slips: {'5': '" + said + "'}}}, ask: u}"
    ((_, text, (_,)),) = quiz(TRACED + f"input_names: ['{HOSTILE}', b]\nask: z1_1")
    ((_, _, (box,)),) = quiz(f"pages: [{page}]")
    assert not box.grade(7)[0]
    for shown in (text, box.grade(5)[1]):
        assert HOSTILE.strip() in Parsed(shown).text.replace("\u2060", "")
        assert [x for x in ("<b>", "{1:", "{#", "$$", r"\(", "_____", "@@") if x in shown] == []


def test_a_slip_that_leads_past_moodles_largest_number_is_left_out():
    source = """
    layers: [{activation: sigmoid, weights: [[1]]}, {weights: [[3]]}]
    examples: [{inputs: [1.5], target: 2.5}]
    training: {learning_rate: 0.1, epochs: 20}
    ask: w2_1_1@20
    """
    boxes = [box for question in quiz(source, 2) for box in question.boxes]
    assert all(math.isfinite(float(x[1])) for box in boxes for x in box.answers) and boxes


def test_a_long_export_says_how_far_it_is(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(class_options, "_LONGEST_SILENCE", -1)
    Path("toy.yaml").write_text(TRACED + "ask: z1_1")
    assert run("export toy.yaml -o quiz.xml".split()) == 0
    assert "Writing variants: 4 of 5" in capsys.readouterr().err
