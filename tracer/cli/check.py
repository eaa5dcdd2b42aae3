"""`tracer check LESSON…`"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from glob import glob

from tracer.classroom.variants import varies
from tracer.cli.lesson_options import add_lesson, add_prompt, open_lesson
from tracer.course.check import Miss
from tracer.course.document import Document
from tracer.course.remarks import NOTHING_VARIES
from tracer.refusal import Fault, Refusal, harmless
from tracer.steps.words import speak
from tracer.tutor.asked import Asked
from tracer.tutor.checking import check_with_questions
from tracer.tutor.key import Key
from tracer.tutor.likely import first_wrong_line, place_of
from tracer.tutor.mistakes import MISTAKES

_MOST_DIAGNOSED = 30


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser, nargs="+")
    add_prompt(parser)


def run(options: Namespace) -> int:
    lessons = [lesson for typed in options.lesson for lesson in _expanded(typed)]
    return max([_check_one(options, lesson) for lesson in lessons])


def _expanded(typed: str) -> list[str]:
    """Windows shells leave `*` and `?` to the program. A bracket there is part of a name."""
    if os.path.lexists(typed):
        return [typed]
    return sorted(glob(typed.replace("[", "[[]"), recursive=True)) or [typed]  # noqa: PTH207


def _check_one(options: Namespace, lesson: str) -> int:
    try:
        document = open_lesson(options, lesson)
        report = check_with_questions(document)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    for count, miss in enumerate(report.misses):
        print(_explained(miss) if count < _MOST_DIAGNOSED else miss.fault)
    for fault in (*report.failures, *report.remarks, *_unaskable(document)):
        print(fault)
    if document.variant is not None and not varies(document):
        print(Fault(f"remark: {NOTHING_VARIES}", str(document.path)))
    print(f"{harmless(lesson)}: {report.summary()}")
    return 0 if report.passed else 1


def _unaskable(document: Document) -> list[Fault]:
    """The lesson's `ask` can still be marked by name, so this only remarks."""
    if not (document.keys.ask and document.keys.remarks):
        return []
    from tracer.export.exercises import exercises
    from tracer.export.options import USUAL

    try:
        exercises(document, USUAL)
    except Refusal as refusal:
        said = "remark: a worksheet would be refused"
        return [replace(x, message=f"{said}: {x.message}") for x in refusal.faults]
    return []


def _explained(miss: Miss) -> Fault:
    """With the slip, if there is one, that would give the author's figure."""
    asked, guesses = Asked.of_name(miss.scope, miss.name, miss.index), []
    likeliest = {slip.mistake: slip for slip in reversed(Key(asked).slips_giving(miss.figure))}
    for slip in reversed(likeliest.values()):
        found = first_wrong_line(asked, slip)
        did = speak(MISTAKES[slip.mistake].did, asked.lesson.words)
        elsewhere = f" at {place_of(asked, found[0])}" if found and found[0] != asked.spot else ""
        guesses.append(f"{did}{elsewhere} ({slip.mistake})")
    if not guesses:
        return miss.fault
    message = f"{miss.fault.message}; you would get that if you {', or '.join(guesses)}"
    return replace(miss.fault, message=message)
