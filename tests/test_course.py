"""The bundled lessons: their figures hold, their lines can be redone, their prose stays true."""

import json
import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from tests.course_reader import lesson, own_pages
from tracer.classroom.variants import variant_of
from tracer.content.blocks import Paragraph, text_of
from tracer.course.catalogue import bundled, earlier_editions, listings
from tracer.export import jsonl
from tracer.lesson.edits import with_entry
from tracer.nn.names import Quantity
from tracer.pages.scope import Scope
from tracer.render.terminal.blocks import block_lines
from tracer.tutor.checking import check_with_questions

SHELVES = {
    name: shelf
    for name, (shelf, _) in bundled().items()
    if name != "gpt2" and not lesson(name).lesson.data
}
BY_HAND = [name for name, shelf in SHELVES.items() if "books" not in shelf]
PENCIL_ONLY = re.compile(r"\b(clerk|dial|nudge|wrongness|building|knob|humbling)s?\b", re.I)


def prose(page):
    blocks = (block for beat in page for block in beat.blocks)
    return " ".join(text_of(block.prose) for block in blocks if isinstance(block, Paragraph))


def titled(document, title):
    return document.page([leaf.spec.title for leaf in document.leaves].index(title))


def edited(document, title, name, value):
    old = titled(document, title).lesson
    return document.edited(old, with_entry(old, Quantity.parse(name).cell(), Decimal(value)))


def test_every_lesson_file_is_listed_with_a_line_that_fits_the_menu():
    found = listings()
    listed = {*(x.path for x in found), *earlier_editions().values()}
    assert listed == set(found[0].path.parent.rglob("*.yaml"))
    assert all(x.title and 0 < len(x.summary) <= 58 for x in found)


@pytest.mark.parametrize("name", SHELVES)
def test_its_figures_hold(name):
    report = check_with_questions(lesson(name))
    assert report.passed, [*report.failures, *report.misses]
    assert any(claim.kind == "figure" for claim in report.claims)


@pytest.mark.parametrize("name", [name for name in SHELVES if name not in BY_HAND])
def test_a_published_example_credits_its_source(name):
    assert lesson(name).keys.credit


@pytest.mark.parametrize("name", SHELVES)
def test_each_passage_and_sentence_fits_a_small_screen(name):
    for page in own_pages(lesson(name)):
        assert len(page.title) <= 20
        for index, beat in enumerate(page):
            assert len(beat.why) <= 150
            if not beat.line:
                width = 42 if page.figures(index) else 76
                rows = sum(len(block_lines(block, width)) + 1 for block in beat.blocks) - 1
                assert rows <= 15, (page.title, index)


@pytest.mark.parametrize("name", BY_HAND)
def test_no_pencil_word_is_left_in_the_standard_vocabulary(name):
    for page in own_pages(lesson(name).mapped(lambda x: replace(x, words="standard"))):
        said = " ".join([page.title, prose(page), *(beat.why + beat.heading for beat in page)])
        assert not PENCIL_ONLY.findall(said), page.title


@pytest.mark.parametrize("name", BY_HAND)
def test_a_variant_still_builds_every_page(name):
    pages = own_pages(variant_of(lesson(name), "ada"))
    assert not any("{" in prose(page) for page in pages)


def test_the_tour_reaches_its_landmarks_in_order():
    document = lesson("toy_patient")
    steps = map(json.loads, "".join(jsonl.render(document)).splitlines())
    results = (step.get("result") for step in steps)
    landmarks = ["-0.1", "-1.3", "0.607", "1.607", "0.622", "0.475", "0.401", "0.914", "-0.378"]
    assert all(landmark in results for landmark in landmarks)


def test_the_tour_says_the_gates_are_shut_only_while_they_are():
    document = lesson("toy_patient")
    assert "Eight of the nine" in prose(titled(document, "Shut gates"))
    assert "Eight of the nine" not in prose(
        titled(edited(document, "Forward", "x1", 2), "Shut gates")
    )


def test_the_tour_says_the_loss_fell_only_if_it_did():
    document = lesson("toy_patient")
    assert "fell from 0.914 to 0.153" in prose(titled(document, "Did it help?"))
    assert "no better" in prose(titled(edited(document, "Forward", "rate", 0), "Did it help?"))


def test_the_tour_does_not_blame_overshooting_once_all_is_learnt():
    document = edited(lesson("toy_patient"), "Forward", "b2_1", 9)
    said = prose(titled(document, "Did it help?"))
    assert "little is left to learn" in said
    assert "overshoot" not in said


def test_the_hunt_for_the_perfect_step_has_a_prize():
    document = lesson("downhill")
    assert "in one step" not in prose(titled(document, "Too bold"))
    assert "in one step" in prose(titled(edited(document, "Too bold", "rate", "0.125"), "Too bold"))


def test_xor_claims_its_stripe_only_while_it_has_one():
    document = lesson("xor")
    assert "stripe" in prose(titled(document, "The regions"))
    assert "stripe" not in prose(titled(edited(document, "The trace", "b1_2", 3), "The regions"))


def test_a_verdict_keeps_numbers_apart():
    assert "42.9% for output 1" in prose(titled(lesson("relu_softmax"), "The trace"))
    assert "The targets are 0.01, 0.99." in prose(titled(lesson("mazur"), "The trace"))


def test_the_matrix_pages_give_the_numbers_of_the_trace():
    document = lesson("softmax_batch")
    forward, back = (titled(document, f"{way}, as grids").scope for way in ("Forward", "Back"))
    network = Scope(document.lesson)
    for scope, names in ((forward, "Z1 A1 Z2 A2"), (back, "dZ2 dZ1 dB2 dB1")):
        for name in names.split():
            assert scope.matrix(name) == tuple(zip(*network.matrix(name), strict=True))
    for own, name in (("dW2", "dW2"), ("dW1", "dW1"), ("new", "W2@1")):
        assert back.matrix(own) == network.matrix(name)


def test_equal_starting_weights_stay_equal():
    scope = Scope(lesson("starting_dials").lesson)
    first, second = scope.matrix("W1@100")
    assert first == second != scope.matrix("W1")[0]


def test_xor_is_learnt_from_random_weights():
    page = titled(lesson("xor"), "Learn it instead")

    def corners(index):
        regions = np.array(page.figures(index)[0].regions)
        rows, columns = (np.array([1, 5]) * side // 6 for side in regions.shape)
        return regions[np.ix_(rows, columns)].tolist()

    assert corners(0) != corners(len(page) - 1) == [[1, 0], [0, 1]]
