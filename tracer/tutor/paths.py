"""Missed paths. A gradient is a sum over a value's uses, and a use may be a sum of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import reduce
from itertools import islice
from operator import add

from tracer.core.evaluate import Pass, unstacked, viewed
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    PADDING,
    Axis,
    Cell,
    Dot,
    Fold,
    Formula,
    Gather,
    Op,
    Transpose,
    View,
    nodes,
    parts,
)
from tracer.runtime.owner import remembered
from tracer.tutor.sites import Site, at_each_node

MOST_PATHS = 10  # of one sum
MOST_WAYS = 16

Use = tuple[Formula, list[Formula]]  # all that it hands back to a cell, and the first few terms
Choices = Callable[[Sequence[Use]], Iterator[list[Formula]]]  # what a student might add up


def one_path(rule: Formula, site: Site) -> Formula | None:
    return _in_sums(_one_kept, rule, site) or (None if site.way else _own_share_only(rule, site))


def missed_path(rule: Formula, site: Site) -> Formula | None:
    """Of two, that is the same as keeping one."""
    return _in_sums(_one_dropped, rule, site)


def last(rule: Formula, site: Site) -> Formula | None:
    """The last term of the last use, however many there are."""
    *_, (use, _) = _survey(site.worked, site.cell)[0] or [(rule, [])]
    return next(reversed(list(_terms(use, *site.cell[1:], site))), rule)


def _in_sums(choices: Choices, rule: Formula, site: Site) -> Formula | None:
    """On a page of work, the author has typed the sum somewhere, as a product of matrices."""

    def in_product(node: Formula, site: Site) -> Formula | None:
        return _chosen(choices(_uses(node, site)), site) if isinstance(node, Dot) else None

    if not site.gathers_blame:
        return None
    if not site.cell.table.in_model:
        return at_each_node(in_product, rule, site)
    uses, has_repeats = _survey(site.worked, site.cell)
    # Cells of a gather differ in their paths, so it counts as open to the slip in all of them.
    return _chosen(choices(uses), site) or (rule if has_repeats else None)


@remembered(256)
def _survey(worked: Pass[Decimal], cell: Cell) -> tuple[list[Use], bool]:
    rule = worked.sheet[cell.table]
    return _uses(rule, Site(worked, cell, 0)), any(map(_repeats, nodes(rule)))


def _repeats(node: Formula) -> bool:
    return isinstance(node, Gather) and any(
        len(pickers) > 1 for pick, pickers in node.pickers.items() if pick != PADDING
    )


def _one_kept(uses: Sequence[Use]) -> Iterator[list[Formula]]:
    wholes = [whole for whole, _ in uses]
    if len(uses) > 1:  # the last comes early: it is what is left if each overwrites the sum
        yield from ([x] for x in (wholes[0], wholes[-1], *wholes[1:-1][: MOST_PATHS - 2]))
    for k, (_, terms) in enumerate(uses):
        for term in terms[:MOST_PATHS] if len(terms) > 1 else ():
            yield [*wholes[:k], term, *wholes[k + 1 :]]
    for _, terms in uses if len(uses) > 1 else ():
        yield from ([term] for term in terms[:MOST_PATHS] if len(terms) > 1)


def _one_dropped(uses: Sequence[Use]) -> Iterator[list[Formula]]:
    wholes = [whole for whole, _ in uses]
    yield from _each_left_out(wholes)
    for k, (_, terms) in enumerate(uses):
        yield from ([*wholes[:k], *rest, *wholes[k + 1 :]] for rest in _each_left_out(terms))


def _each_left_out(paths: list[Formula]) -> Iterator[list[Formula]]:
    if 2 < len(paths) <= MOST_PATHS:
        yield from (paths[:k] + paths[k + 1 :] for k in range(len(paths)))


def _chosen(choices: Iterator[list[Formula]], site: Site) -> Formula | None:
    kept = next(islice(choices, site.way, None), None)
    return reduce(add, kept) if kept and len(kept) <= 2 * MOST_PATHS else None


def _uses(rule: Formula, site: Site) -> list[Use]:
    if isinstance(rule, Op) and rule.role == "paths":
        return [use for operand in rule.operands for use in _uses(operand, site)]
    terms = list(islice(_terms(rule, *site.cell[1:], site), MOST_PATHS + 1))
    return [(rule, terms)] if terms else []


def _terms(formula: Formula, row: int, column: int, site: Site) -> Iterator[Formula]:
    """Of a product of matrices, a stretched operand, or a cell that several places read."""
    rows, columns = shape_of(formula, site.worked.shapes)
    row, column = min(row, rows - 1), min(column, columns - 1)
    match formula:
        case Dot():
            left, right = parts(unstacked(formula, row, site.worked.shapes))
            for k in range(shape_of(left, site.worked.shapes)[1]):
                yield _pick(left, row, k, site) * _pick(right, k, column, site)
        case Fold("add", of, axis):
            for k in range(shape_of(of, site.worked.shapes)[axis]):
                yield from _terms(of, *((row, k) if axis is Axis.ACROSS else (k, column)), site)
        case Gather("add", of, spread):
            for k in formula.pickers.get(row * columns + column, ()):
                yield from _terms(of, *divmod(k, spread[1]), site)
        case Transpose(of):
            yield from _terms(of, column, row, site)
        case View() if found := viewed(formula, row, column, site.worked.shapes):
            yield from _terms(*found, site)
        case _:
            yield _pick(formula, row, column, site)


def _pick(grid: Formula, row: int, column: int, site: Site) -> Formula:
    return View((grid,), (1, 1), (row * shape_of(grid, site.worked.shapes)[1] + column,))


def _own_share_only(rule: Formula, site: Site) -> Formula | None:
    """A score moves every share of a softmax, and not just its own."""
    match rule:
        case Op("multiply", (Op(operands=(blame, _), role="softmax_excess"), share), role):
            return ((blame * (1 - share)).named("softmax_excess") * share).named(role)
    return None
