"""Judging one student's answers, each in the light of the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from tracer.pages.posed import Posed
from tracer.pages.worked import Question, Spot
from tracer.refusal import Refusal
from tracer.tutor import judgement as verdicts
from tracer.tutor.answers import readings, why_unreadable
from tracer.tutor.asked import Asked, borrowed
from tracer.tutor.card import read_option, read_shape
from tracer.tutor.evidence import Evidence, Explanation
from tracer.tutor.follow_through import is_impossible, takes_no_arithmetic
from tracer.tutor.judgement import Judgement
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.goal import Goal
from tracer.tutor.problem import Problem
from tracer.tutor.rerun import UNCHANGED, Change
from tracer.tutor.right import Right

_NO_WORK = "a 0 or a plain copy earns no mark"


def judge(
    question: Question | Posed, typed: str, earlier: Mapping[Question, str] = {}
) -> Judgement:
    """A question on the screen. `earlier` holds the wrong answers that the student let stand."""
    if isinstance(question, Posed):
        return _by_its_card(question, typed)
    asked = Asked.of_question(question, on_screen=True)
    operands = asked.problem.operands(asked.spot) if question.is_whole else []
    answers = {
        other: text
        for before, text in earlier.items()
        if before.is_whole and (before.update, before.step.cell) in operands
        if (other := Asked.of_question(before, on_screen=True)).problem is asked.problem
    }
    return judge_all(answers | {asked: typed})[asked]


def _by_its_card(posed: Posed, typed: str) -> Judgement:
    card, value = card_of(posed), None
    if card.entry == "number":
        if not (numbers := readings(typed)):
            return Judgement("unreadable", message=why_unreadable(typed))
        judged = Goal(posed) if posed.beat.passage.turn else card
        replies = {number: judged.reply_to(number) for number in numbers}
        value = next((x for x in numbers if replies[x].outcome == "right"), numbers[0])
        reply = replies[value]
    elif text := read_option(typed, card) if card.options else read_shape(typed):
        reply = card.reply_to(text)
    elif card.options:
        return Judgement("unreadable", message=f"Choose from 1 to {len(card.options)}.")
    else:
        return Judgement("unreadable", message="That is not a shape I can read. Try one like 2x3.")
    return Judgement(reply.outcome, value, (reply.mistake,) if reply.mistake else (), reply.said)


def judge_all(answers: Mapping[Asked, str]) -> dict[Asked, Judgement]:
    """Any questions, of any pages, in the order that they are worked out."""
    problems: dict[Problem, dict[Asked, str]] = {}
    for asked in sorted(answers, key=lambda asked: not asked.in_network):
        problems.setdefault(asked.problem, {})[asked] = answers[asked]
    scripts: list[_Script] = []
    for problem, typed in problems.items():
        lender = next((s for s in scripts if s.lends_to(problem)), None)
        scripts.append(_Script(problem, typed, lender))
    return {asked: verdict for script in scripts for asked, verdict in script.verdicts.items()}


@dataclass(frozen=True)
class _Charge:
    """An answer that cost its marks. It `is_proved` if a named slip accounts for real work."""

    asked: Asked
    mistakes: tuple[str, ...] = ()
    is_proved: bool = False
    is_impossible: bool = False


class _Script:
    """The answers to one problem. A page of work may borrow numbers from a `lender`'s network."""

    def __init__(
        self, problem: Problem, typed: Mapping[Asked, str], lender: _Script | None
    ) -> None:
        self._problem, self._in_network = problem, next(iter(typed)).in_network
        self._charges: dict[Spot, list[_Charge]] = {}  # those that each cell suffers from
        self._names: dict[Spot, str] = {}
        self._start = self._working = self._borrow(lender) if lender else UNCHANGED
        in_order = sorted(typed, key=lambda asked: problem.order(asked.spot))
        numbers = {x: n for x in in_order if (n := _number_meant(x, typed[x])) is not None}
        self._evidence, self._copies = Evidence(numbers, self._start), list[Asked]()
        self.verdicts = {
            asked: self._judge(asked, numbers[asked])
            if asked in numbers
            else Judgement("unreadable", message=why_unreadable(typed[asked]))
            for asked in in_order
        }
        self._hold_copies_to_account()

    def lends_to(self, problem: Problem) -> bool:
        return self._in_network and self._problem.lesson == problem.lesson.unworded

    def _borrow(self, lender: _Script) -> Change:
        """The network's numbers on this page, as the student's own working has them."""
        pins = {}
        for cell, asked in borrowed(self._problem):
            charges = lender._charges_behind(asked)
            if charges and (number := lender._own_number(asked)) is not None:
                pins[0, cell] = number
                self._charges[0, cell], self._names[0, cell] = charges, asked.name
        return UNCHANGED.pinning(pins)

    def _own_number(self, asked: Asked) -> Decimal | None:
        try:
            return asked.rerun(self._evidence.typed(self._working))[asked.spot[1]]
        except Refusal:
            return None

    def _judge(self, asked: Asked, number: Decimal) -> Judgement:
        evidence = self._evidence
        if asked in evidence.right:
            return verdicts.right(asked, number)
        if working := evidence.follows(asked, self._working):
            return self._follow_through(asked, number, working)
        key = evidence.key(asked, UNCHANGED)
        assert key
        found = evidence.explanations(asked, self._workings(asked), self._proved())
        slips = [explanation.slip for explanation in found]
        is_slip = any(number in slip.value for slip in slips if not slip.is_remote)
        if key.right.is_too_short(number) and (number == asked.before_update() or not is_slip):
            self._charge(asked, number, _Charge(asked))
            return verdicts.coarse(asked, number)
        if repeats := [x for x in found if x.slip.rule and x.slip.mistake in self._proved()]:
            return self._repeat(asked, number, repeats[0])
        verdict, proof = (
            verdicts.wrong(asked, number, slips),
            next(filter(evidence.proves, found), None),
        )
        charge = _Charge(asked, verdict.mistakes, bool(proof), is_impossible(asked, number))
        self._charge(asked, number, charge, proof)
        if foreseen := key.foreseen_giving(number):
            return replace(verdict, message=foreseen[0].feedback)
        return verdict

    def _workings(self, asked: Asked) -> list[Change]:
        """The last leaves out the slips so far, which may be misplaced or, on a screen, mended."""
        working = self._working
        afresh = UNCHANGED if asked.on_screen else replace(working, slips=frozenset())
        return [self._evidence.typed(working), working, afresh]

    def _proved(self) -> dict[str, _Charge]:
        """The mistakes already paid for. On the screen, each is pointed out afresh."""
        charges = (charge for each in self._charges.values() for charge in each)
        paid = (charge for charge in charges if charge.is_proved and not charge.asked.on_screen)
        return {mistake: charge for charge in paid for mistake in charge.mistakes}

    def _charge(
        self, asked: Asked, number: Decimal, charge: _Charge, proof: Explanation | None = None
    ) -> None:
        self._names[asked.spot], self._charges[asked.spot] = asked.name, [charge]
        if proof and proof.slip.rule:
            self._adopt(proof, charge)
        elif asked.line is None:
            self._working = self._working.pinning({asked.spot: number})

    def _adopt(self, explanation: Explanation, charge: _Charge) -> None:
        """From here on the student's working has this slip, in cells that were asked or not."""
        slips = explanation.slip.made_at(explanation.spots).slips
        self._working = replace(self._working, slips=slips)
        for spot in explanation.spots:
            self._charges.setdefault(spot, [charge])

    def _repeat(self, asked: Asked, number: Decimal, explanation: Explanation) -> Judgement:
        self._adopt(explanation, self._proved()[explanation.slip.mistake])
        return self._follow_through(asked, number, explanation.slip.change)

    def _suspects(self, asked: Asked) -> list[Spot]:
        """The wrong numbers that an answer rests on directly, and the slips on its way."""
        behind = self._problem.behind(asked.spot, self._names)
        return sorted((x for x in behind if x in self._charges), key=self._problem.order)

    def _charges_behind(self, asked: Asked) -> list[_Charge]:
        found = (charge for spot in self._suspects(asked) for charge in self._charges[spot])
        return list(dict.fromkeys(found))

    def _follow_through(self, asked: Asked, number: Decimal, working: Change) -> Judgement:
        if not (charges := self._charges_behind(asked)):  # from right answers, as they were rounded
            return verdicts.right(asked, number)
        nearest = [spot for spot in self._suspects(asked) if spot in self._names]
        sources = [self._names[spot] for spot in nearest] or [x.asked.name for x in charges]
        is_repeat = asked.spot in self._charges
        self._charges[asked.spot], self._names[asked.spot] = charges, asked.name
        if unproved := [charge for charge in charges if not charge.is_proved]:
            if impossible := [charge.asked.name for charge in unproved if charge.is_impossible]:
                return verdicts.unearned(number, impossible, "no network could give that")
            typed = dict(self._evidence.as_typed.pins)
            if nearest and not any(typed[spot] for spot in nearest):
                return verdicts.unearned(number, sources, _NO_WORK)
            if takes_no_arithmetic(asked, working):
                if not (number and takes_no_arithmetic(asked)):
                    return verdicts.unearned(number, sources, _NO_WORK)
                self._copies.append(asked)
            elif any(number == typed.get(spot) for spot in nearest):  # as tanh(0.1) is, in short
                self._copies.append(asked)
        mistakes = dict.fromkeys(mistake for charge in charges for mistake in charge.mistakes)
        if is_repeat:
            sources = [charge.asked.name for charge in charges]
        return verdicts.carried(number, sources, list(mistakes), is_repeat)

    def _hold_copies_to_account(self) -> None:
        """Where the paper itself only copies, so may a student who has done some arithmetic."""
        sound = {
            x for x, verdict in self.verdicts.items() if verdict.outcome in ("right", "carried")
        }
        has_worked = any(self._evidence.shows_work(asked, sound) for asked in sound)
        guesses = Counter(
            x.value for x in self.verdicts.values() if x.is_slip or x.outcome == "coarse"
        )
        for asked in self._copies:
            number, sources = self._evidence.numbers[asked], self.verdicts[asked].sources
            if guesses[number] > 1 or not has_worked:
                self.verdicts[asked] = verdicts.unearned(number, sources, _NO_WORK)


def _number_meant(asked: Asked, typed: str) -> Decimal | None:
    """`1,250` is 1.25, unless 1250 is right."""
    numbers = readings(typed)
    if len(numbers) > 1 and numbers[1] in Right(asked):
        return numbers[1]
    return numbers[0] if numbers else None
