"""Moodle's embedded answers: a numerical box that gives the tutor's verdicts, and safe text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from html import escape

from tracer.core.decimals import WIDE
from tracer.core.numbers import plain
from tracer.tutor.bands import Band, gap
from tracer.tutor.diagnosis import Slip
from tracer.tutor.key import Key
from tracer.tutor.mistakes import DROPPED_MINUS

# Moodle acts on {boxes}, $$maths$$, \(maths\), @@FILES@@, [[placeholders]] and _____.
_ACTIVE = re.compile(r"[{$\\@_\[]")
_WORD_JOINER = "\u2060"
_MINUS_OF_A_NUMBER = re.compile(r"−(?=\.?\d)")
_FLOAT = Context(prec=15)  # Moodle compares in floats
_ANY_NUMBER = Band(Decimal("-1e300"), Decimal("1e300"))
_NO_KNOWN_SLIP = "Not that. Check each line of your working, and that you kept enough digits."
_FINEST_SCALE, _MOST_WEIGHT = 100, 99_999


def as_text(html: str) -> str:
    """With numbers that Moodle takes back, and an unseen joiner after whatever it might act on."""
    return _ACTIVE.sub(rf"\g<0>{_WORD_JOINER}", _MINUS_OF_A_NUMBER.sub("-", html))


def weights(marks: Sequence[Decimal]) -> list[int]:
    """A box's weight must be whole, so these are in the proportions of the marks."""
    finest = max(1, min(_FINEST_SCALE, int(_MOST_WEIGHT / max(sum(marks), 1))))
    scales = range(1, finest + 1)
    whole = (n for n in scales if all(abs(x * n - round(x * n)) <= x * n / 500 for x in marks))
    scale = next(whole, finest)
    return [max(round(x * scale), 1) if x else 0 for x in marks]


def box(key: Key, weight: int) -> str:
    """Moodle takes the first answer that fits, and shows the first right one as the answer."""
    right = key.right.bands
    answers = [f"={plain(key.right.value.written)}:0", *(f"={_interval(x)}" for x in right)]
    answers += (f"{_interval(band)}#{_feedback(said)}" for band, said in _slips(key, right))
    answers.append(f"{_interval(_ANY_NUMBER)}#{_NO_KNOWN_SLIP}")
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}}}"


def _slips(key: Key, right: Sequence[Band]) -> Iterator[tuple[Band, str]]:
    """The author's own slips come first and a dropped minus last, each from its narrowest band."""
    slips, taken = key.slips(), list(right)
    for rank in range(3):
        peers = [(slip, bands) for slip, bands in slips if _rank(slip) == rank]
        for band in sorted({x for _, bands in peers for x in bands}, key=lambda x: (gap(*x), x)):
            if _is_covered(band, [_ANY_NUMBER]) and not _is_covered(band, taken):
                said = dict.fromkeys(x.feedback for x, bands in peers if _is_covered(band, bands))
                several = "More than one slip gives this number. " if len(said) > 1 else ""
                taken.append(band)
                yield band, several + " Or: ".join(said)


def _rank(slip: Slip) -> int:
    return {"": 0, DROPPED_MINUS.id: 2}.get(slip.mistake, 1)


def _is_covered(band: Band, others: Sequence[Band]) -> bool:
    return any(low <= band.low and band.high <= high for low, high in others)


def _interval(band: Band) -> str:
    middle = WIDE.divide(WIDE.add(*band), 2)
    return f"{_FLOAT.normalize(middle)}:{_FLOAT.normalize(gap(band.high, middle))}"


def _feedback(said: str) -> str:
    """Moodle undoes one layer of entities as it reads a box, and shows the rest as HTML."""
    return escape(as_text(escape(said))).replace("}", "&#125;").replace("~", "&#126;")
