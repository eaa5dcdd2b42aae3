"""Moodle's embedded answers: a box that gives the tutor's verdicts, and safe text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from html import escape

from tracer.core.decimals import WIDE
from tracer.core.numbers import plain
from tracer.tutor.answers import readings
from tracer.tutor.bands import Band, gap
from tracer.tutor.card import ANY_NUMBER, FAR, Card, Reply, is_covered

# Moodle acts on {boxes}, $$maths$$, \(maths\), @@FILES@@, [[placeholders]] and _____.
_ACTIVE = re.compile(r"[{$\\@_\[]")
_WORD_JOINER = "\u2060"
_MINUS_OF_A_NUMBER = re.compile(r"−(?=\.?\d)")
_FLOAT = Context(prec=15)  # Moodle compares in floats
_BARE_HASH = re.compile("(?<!&)(?<!&amp;)#")  # it would start the feedback
_BETWEEN_SIDES = ("x", " x ", "×", " × ")
_WIDEST = 4  # a band with no end stops this many powers of ten past the answer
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


def box(card: Card, weight: int) -> str:
    """Moodle takes the first answer that fits, and shows the first right one as the answer."""
    if card.options:
        numbered = ((str(n), option) for n, option in enumerate(card.options, 1))
        options = (_answer(f"({n}) {_option(text)}", card.reply_to(n)) for n, text in numbered)
        return f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}"
    if card.entry == "shape":
        shapes = dict.fromkeys(x.fits for x in card.replies if isinstance(x.fits, str))
        spelt = ((shape.replace("×", by), shape) for shape in shapes for by in _BETWEEN_SIDES)
        answers = [_answer(typed, card.reply_to(shape)) for typed, shape in dict(spelt).items()]
        return f"{{{weight}:SHORTANSWER:{'~'.join(answers)}~*#{_feedback(card.otherwise)}}}"
    (right,) = readings(card.answer)
    answers = [f"={plain(right)}:0", *_by_band(card, right)]
    answers.append(f"{_interval(ANY_NUMBER)}#{_feedback(card.otherwise)}")
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}}}"


def _by_band(card: Card, right: Decimal) -> Iterator[str]:
    """A band is a middle and a reach, in floats, so a vast one would lose its near end."""
    far, taken = WIDE.scaleb(max(Decimal(1), right.copy_abs()), _WIDEST), list[Band]()
    for reply in card.replies:
        assert isinstance(reply.fits, Band)
        low, high = reply.fits
        band = Band(-far if low == -FAR else low, far if high == FAR else high)
        if is_covered(band, [ANY_NUMBER]) and not is_covered(band, taken):
            taken.append(band)
            yield _answer(_interval(band), reply)


def _answer(typed: str, reply: Reply) -> str:
    return f"={typed}" if reply.outcome == "right" else f"{typed}#{_feedback(reply.said)}"


def _option(text: str) -> str:
    return _BARE_HASH.sub("&#35;", _feedback(text))


def _interval(band: Band) -> str:
    middle = WIDE.divide(WIDE.add(*band), 2)
    return f"{_FLOAT.normalize(middle)}:{_FLOAT.normalize(gap(band.high, middle))}"


def _feedback(said: str) -> str:
    """Moodle undoes one layer of entities as it reads a box, and shows the rest as HTML."""
    return escape(as_text(escape(said))).replace("}", "&#125;").replace("~", "&#126;")
