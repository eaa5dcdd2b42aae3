"""Answers as people type them."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

from tracer.core.decimals import LONGEST_WRITTEN, WIDE, brief
from tracer.core.numbers import MINUS_SIGNS, read_number

LONGEST_ANSWER = 100
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_DRESSING = re.compile(r"^[=≈~\s]+|(?<=[\d%])[.\s]+$")
_LOOSE_SPACE = re.compile(r"(?<!\d)\s|\s(?!\d)")
_BRACKETED = re.compile(r"\((.*)\)")
_TIMES_TEN = re.compile(r"[x×*·]10(?:\^|\*\*)\(?([-+]?\d+)\)?")
_FRACTION = re.compile(r"([-+]?\d+)[/÷⁄]([-+]?\d+)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?")
_MIXED_FRACTION = re.compile(r"\d[¼-¾⅐-⅞]")


def readings(typed: str) -> list[Decimal]:
    """What the text may mean: nothing, one number, or two for `1,250`."""
    if len(typed) > LONGEST_ANSWER or _MIXED_FRACTION.search(typed):
        return []
    text = _plain(typed)
    if bracketed := _BRACKETED.fullmatch(text):
        if _is_signless(bracketed[1]):
            return []
        text = bracketed[1]
    shift = -2 if text.endswith("%") else 0
    text = _TIMES_TEN.sub(r"e\1", text.removesuffix("%"))
    spellings = [text.replace(",", ".")]
    if _THOUSANDS.fullmatch(text):
        spellings.append(re.sub(r"[,\s]", "", text))
    numbers = (_number(spelling) for spelling in spellings)
    return [WIDE.scaleb(number, shift) for number in numbers if number is not None]


def why_unreadable(typed: str) -> str:
    bracketed = _BRACKETED.fullmatch(_plain(typed[:LONGEST_ANSWER]))
    if bracketed and readings(inner := bracketed[1]):
        return f"Brackets can stand for a minus. Is it {inner} or -{inner}? Give it without them."
    return "That is not a number I can read. Try one like 0.5, −1.2, 1/3, 62.2% or 1e-3."


def _plain(typed: str) -> str:
    """Wide, small and raised characters as the usual ones, with nothing around the number."""
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", typed)).translate(MINUS_SIGNS)
    return _LOOSE_SPACE.sub("", _DRESSING.sub("", text))


def _is_signless(text: str) -> bool:
    """A spreadsheet's (1.5) is negative, and a student's is not."""
    return not text.startswith(("-", "+"))


def _number(text: str) -> Decimal | None:
    try:
        if not (fraction := _FRACTION.fullmatch(text)):
            return None if "/" in text else read_number(text)  # 1.5/0.3 is the work left undone
        top, bottom = map(read_number, fraction.groups())
    except ValueError:
        return None
    return brief(WIDE.divide(top, bottom), LONGEST_WRITTEN) if bottom else None
