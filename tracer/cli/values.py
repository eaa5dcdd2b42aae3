"""`tracer values LESSON NAME…`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from decimal import Decimal

from tracer.cli.lesson_options import add_lesson, open_lesson
from tracer.core.decimals import LONGEST_WRITTEN, WIDE, brief
from tracer.core.numbers import plain
from tracer.nn.names import Quantity
from tracer.refusal import Fault, Refusal
from tracer.steps.drift import drift
from tracer.steps.run import Value, run_of


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    parser.add_argument("names", metavar="NAME", nargs="+", help="such as z1_2, dw2_1_1 or loss@10")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    document = open_lesson(options)
    values: dict[str, Value] = {}
    faults = []
    for name in options.names:
        try:
            values[name] = run_of(document.lesson).value(Quantity.parse(name))
        except Refusal as refusal:
            faults += [
                f if f.file else Fault(f.message, str(document.path)) for f in refusal.faults
            ]
    if faults:
        raise Refusal(*dict.fromkeys(faults))
    if options.json:
        entries = (
            f'{json.dumps(name)}: {{"written": "{plain(written)}", "exact": {_json_number(exact)}}}'
            for name, (written, exact) in values.items()
        )
        print("{" + ", ".join(entries) + "}")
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


def _json_number(exact: Decimal) -> str:
    """JSON numbers have no largest value, though floats do."""
    fits = abs(exact.adjusted()) < 300
    return repr(float(exact)) if fits else f"{WIDE.normalize(exact):.17e}"
