"""Finding the sheets whose wrong answers are right for somebody else's numbers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from decimal import Decimal

from tracer.classroom.columns import AnswerColumn
from tracer.classroom.marking import MarkedSheet
from tracer.core.decimals import brief
from tracer.tutor.asked import Asked
from tracer.tutor.right import Right

_FEWEST_MATCHES = 2
_MOST_TRIED = 5


class Variants:
    """Every paper in a class, by what it is called, and an index from answers to papers."""

    def __init__(self, papers: Mapping[str, Mapping[AnswerColumn, object]]) -> None:
        self._papers = {
            name: {column: x for column, x in paper.items() if isinstance(x, Asked)}
            for name, paper in papers.items()
        }
        self._index: dict[Hashable, set[str]] = defaultdict(set)
        for name, paper in self._papers.items():
            for column, asked in paper.items():
                for value in asked.answer:
                    self._index[column, _roughly(value)].add(name)

    def fitted_by(self, sheet: MarkedSheet) -> str | None:
        """The paper, if any, on which most of the sheet's fresh slips would be right answers.

        Answers that follow from one another count once, or a large class would match by chance.
        """
        slips = {
            column: judgement.value
            for column, marked in sheet.answers.items()
            if (judgement := marked.judgement).is_slip
            and judgement.value
            and isinstance(marked.asked, Asked)
        }
        rough = (self._index.get((column, _roughly(n)), ()) for column, n in slips.items())
        votes = Counter(name for names in rough for name in sorted(names))
        own = sum(marked.judgement.outcome == "right" for marked in sheet.answers.values())
        for name, count in votes.most_common(_MOST_TRIED):
            if count < _FEWEST_MATCHES:
                break
            right = self._right_on(name, sheet)
            matches = {slips[column] for column in slips if column in right}
            enough = max(_FEWEST_MATCHES, 2 * len(set(slips.values())) / 3)
            if len(matches) >= enough and len(right) > own:
                return name
        return None

    def _right_on(self, name: str, sheet: MarkedSheet) -> set[AnswerColumn]:
        numbers = {column: marked.judgement.value for column, marked in sheet.answers.items()}
        paper = self._papers[name]
        return {
            x for x, n in numbers.items() if n is not None and x in paper and n in Right(paper[x])
        }


def _roughly(number: Decimal) -> Decimal:
    return brief(number, 2)
