"""`tracer values LESSON NAME…`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from typing import NamedTuple

from tracer.cli.lesson_options import add_lesson, add_prompt, open_lesson
from tracer.core.decimals import LONGEST_WRITTEN, WIDE, brief
from tracer.core.numbers import plain
from tracer.core.tree import Shape
from tracer.refusal import Fault, Refusal
from tracer.steps.drift import drift
from tracer.steps.run import Value, run_of


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_prompt(parser)
    parser.add_argument("names", metavar="NAME", nargs="+", help="such as z1_2, dw2_1_1 or loss@10")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    document = open_lesson(options)
    if document.awaits:
        raise document.awaits
    found, faults = dict[str, _Found](), list[Fault]()
    for name in options.names:
        try:
            run = run_of(document.lesson)
            whole = run.tensor(name)
            values = {str(x): run.value(x) for x in run.quantities(name)}
            found[name] = _Found(values, run.shape(*whole) if whole else ())
        except Refusal as refusal:
            faults += (
                x if x.file else Fault(x.message, str(document.path)) for x in refusal.faults
            )
    if faults:
        raise Refusal(*dict.fromkeys(faults))
    values = {
        name if len(each.values) == 1 else cell: value
        for name, each in found.items()
        for cell, value in each.values.items()
    }
    if options.json:
        print(
            "{" + ", ".join(f"{json.dumps(name)}: {x.as_json()}" for name, x in found.items()) + "}"
        )
    else:
        width = max(map(len, values))
        for name, (written, exact) in values.items():
            shown = plain(brief(exact, LONGEST_WRITTEN))
            print(f"{name:{width}}  {plain(written):>12}  exact {shown}")
    sys.stdout.flush()
    for name, value in values.items():
        if said := drift(name, value, document.lesson.digits):
            print(f"remark: {said}", file=sys.stderr)
    return 0


class _Found(NamedTuple):
    values: dict[str, Value]  # each cell's, row by row
    shape: Shape

    def as_json(self) -> str:
        written = self._nested([f'"{plain(x.written)}"' for x in self.values.values()])
        exact = self._nested([_json_number(x.exact) for x in self.values.values()])
        return f'{{"written": {written}, "exact": {exact}}}'

    def _nested(self, items: list[str]) -> str:
        for size in reversed(self.shape) if len(items) > 1 else ():
            items = [f"[{', '.join(items[k : k + size])}]" for k in range(0, len(items), size)]
        return items[0]


def _json_number(exact: Decimal) -> str:
    """JSON numbers have no largest value, though floats do."""
    fits = abs(exact.adjusted()) < 300
    return repr(float(exact)) if fits else f"{WIDE.normalize(exact):.17e}"
