"""Telling what a student is given from what would give an answer away."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from tracer.core.decimals import WIDE
from tracer.core.tree import Role, Tensor
from tracer.nn.names import RATE
from tracer.pages.page import Page
from tracer.pages.worked import Question
from tracer.refusal import Refusal
from tracer.steps.run import run_of

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|(?-i:May)|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
# What comes before `digits` is matched only to be passed over.
_TYPED = re.compile(
    rf"""
    \{{[^\W\d][^{{}}]*\}}                                   # a placeholder
    | \b{_MONTH}\.?\ \d\d?\b(?![.,]\d) | \d\d?(?:st|nd|rd|th|\.)?\ (?:of\ )?{_MONTH}
    | \d+(?P<between>[-/.])\d\d?(?P=between)\d+ | \d\d?:\d\d    # a date, or a time
    | \d+\ (?:marks|minutes)\b
    | (?P<stated>(?:\b(?:is|equals|gives|comes\ to)|=)\ *[-−]?)?
      (?<![a-z_\d])(?P<digits>\d{{1,3}}(?:,\d{{3}})+\.\d+|\d+(?:[.,·]\d+)*|\.\d+)
      (?: (?:e|\ ?[×x*·]\ ?10(?:\^\(?|(?=[⁻⁰¹²³⁴-⁹])))(?P<power>[-−+⁻]?[\d⁰¹²³⁴-⁹]{{1,3}})
        | \ ?/\ ?(?P<under>[1-9]\d*)(?![.,]?\d) )?
      (?P<percent>\s?(?:%|per\ ?cent))?
    | [a-z_]\w*                                             # a name, such as z1_12
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LOWERED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Secrets:
    """The sizes of the answers, and of the given numbers, which prose is free to repeat."""

    answers: frozenset[Decimal] = frozenset()
    given: frozenset[Decimal] = frozenset()

    def masked(self, text: str) -> str:
        """The text with dots for each answer in it, however that is spelt or rounded."""
        return _TYPED.sub(
            lambda typed: (typed["stated"] or "") + "…" if self._is_told(typed) else typed[0], text
        )

    def _is_told(self, typed: re.Match[str]) -> bool:
        with localcontext(WIDE):
            return any(
                number not in self.given and any(_rounds_to(x, number) for x in self.answers)
                for number in _readings(typed)
            )


NO_SECRETS = Secrets()


def secrets_of(questions: Sequence[Question]) -> Secrets:
    passes = {question.step.working.worked for question in questions}
    tables = (rows for worked in passes for rows in worked.given.values())
    return Secrets(
        frozenset(x.copy_abs() for question in questions for x in question.answer),
        frozenset(x.copy_abs() for rows in tables for row in rows for x in row),
    )


def _readings(typed: re.Match[str]) -> Iterator[Decimal]:
    """A comma may be a decimal point, a mark of thousands, or a break in a list."""
    if not (digits := typed["digits"]):
        return
    if len(digits) == 1 and not any(typed.group("stated", "power", "under", "percent")):
        return  # prose is full of lone digits
    digits = digits.replace("·", ".")
    spellings = [digits.replace(",", "."), *(x for x in digits.split(",") if len(x) > 1)]
    if _THOUSANDS.fullmatch(digits):
        spellings.append(digits.replace(",", ""))
    power = int((typed["power"] or "0").translate(_LOWERED)) - (2 if typed["percent"] else 0)
    for number in (Decimal(x).scaleb(power) for x in spellings if x.count(".") < 2):
        if not typed["under"]:
            yield number
        elif share := number / Decimal(typed["under"]):
            yield share.quantize(Decimal(1).scaleb(share.adjusted() - 2))


def _rounds_to(answer: Decimal, typed: Decimal) -> bool:
    """Rounded or cut short. One digit says too little to be cut short, or rounded to a whole."""
    _, digits, exponent = typed.as_tuple()
    last_place = Decimal(1).scaleb(int(exponent))
    if len(digits) == 1 and (last_place >= 1 or not typed):
        return answer == typed
    above = last_place if len(digits) > 1 else last_place / 2
    return typed - last_place / 2 <= answer < typed + above


def is_given(name: str, page: Page) -> bool:
    """Whether the name is of something that the work starts from, and not of a result."""
    cell = page.scope.own_cell(name)
    if table := cell.table if cell else page.scope.own.get(name):
        if (rule := page.scope.written.sheet.get(table)) is None:
            return True
        renamed = (form for form in (rule, rule.T) if isinstance(form, Tensor))
        return any(form.name != name and is_given(form.name, page) for form in renamed)
    bare, _, update = name.partition("@")
    try:
        run = run_of(page.lesson)
        table = whole[0] if (whole := run.tensor(bare)) else run.quantity(bare).cell().table
    except Refusal:
        return True  # a word of the vocabulary
    is_start = table == RATE or table.role in (Role.BATCH, Role.PARAMETER, Role.CONSTANT)
    return is_start and not update.strip("0")


def is_safe(text: str, page: Page, secrets: Secrets = NO_SECRETS) -> bool:
    """Whether an author's text neither fills in a result nor has an answer typed in it."""
    placeholders = re.findall(r"\{([^{}:]+)", text.replace("{{", ""))
    return all(is_given(name, page) for name in placeholders) and secrets.masked(text) == text
