"""A bundled lesson may be rewritten, but whatever was printed from it can still be marked."""

import pytest

from tests.course_reader import lesson
from tracer.classroom.check_code import check_code
from tracer.classroom.variants import variant_of
from tracer.cli import run
from tracer.course.catalogue import earlier_editions

# As printed on each lesson's own sheet and on Ada's, before the lessons were rewritten.
PRINTED = """
toy_patient ZRSNH TSRMR  handshake BGFNV MBSCQ  no_nudge WFWML WFWML  straight_line SVVCQ SVVCQ
collapse HMSZX WWGCQ  s_curve TTKCP GWPDW  wrongness GMVCD NBVHG  downhill WLLHH XWMJX
chain_rule JRNKW ZVZCS  softmax RSMNR CFJQB  softmax_batch HXTCM GPSCR  starting_dials NFWBJ FCPCW
three_piles TGZVD TGZVD  one_ruler WLNVS WLNVS  mazur DTQNG FFCXV  hmkcode XBZNQ DLSTL
three_two_one FJJCZ CWWWL  cs231n_neuron KPGSD JSLJX  batch_of_three BLDWN PFQJS
streetlights ZQGXW HFTNN  xor LSDPG TKWVS  relu_softmax GQSNC PRZMX
""".split()
CODES = {PRINTED[k]: PRINTED[k + 1 : k + 3] for k in range(0, len(PRINTED), 3)}


def figures(document):
    held = (document.keys.expect, *(leaf.spec.expect for leaf in document.leaves))
    return {figure for expect in held for listed in expect.values() for figure in listed}


@pytest.mark.parametrize("name", CODES)
def test_an_edition_has_the_numbers_that_were_printed(name):
    first = lesson(f"{name}@1")
    assert [check_code(first), check_code(variant_of(first, "Ada"))] == CODES[name]


@pytest.mark.parametrize("edition", earlier_editions())
def test_a_lesson_keeps_its_numbers_its_variants_and_its_figures(edition):
    then, now = lesson(edition), lesson(edition.partition("@")[0])
    assert (now.keys.ask, now.keys.expect) == (then.keys.ask, then.keys.expect)
    assert figures(now) >= figures(then)
    for old, new in ((then, now), (variant_of(then, "Ada"), variant_of(now, "Ada"))):
        for part in ("layers", "examples", "data", "training", "seed"):
            assert getattr(new.lesson, part) == getattr(old.lesson, part)


def test_an_old_table_is_marked_by_the_edition_that_it_came_from(tmp_path, capsys):
    table = tmp_path / "answers.csv"
    table.write_text("name,variant,check,Q1 z1_1 (page 12)\nAda,Ada,TSRMR,99\n")
    assert run(["mark", "toy_patient", "--class", str(table)]) == 1
    assert "toy_patient@1" in capsys.readouterr().err
    table.write_text(table.read_text().replace("TSRMR", "TSRMB"))
    assert run(["mark", "toy_patient", "--class", str(table)]) == 2


def test_an_old_question_is_found_by_its_name_or_by_its_edition(capsys):
    assert run(["mark", "toy_patient", "z1_1 (page 12)=1.3"]) == 0
    assert run(["mark", "toy_patient@1", "Q2=0.5"]) == 0
    capsys.readouterr()
    assert run(["mark", "toy_patient", "loss=0.475"]) == 0
    assert not capsys.readouterr().err
