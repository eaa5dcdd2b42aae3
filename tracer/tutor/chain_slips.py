"""Slips in going back through one operation of an author's model.

Each matches the role that the operation's own backward rule gave a node.
"""

from __future__ import annotations

from tracer.core.tree import (
    ONE,
    Dot,
    Fold,
    Formula,
    Gather,
    Op,
    Role,
    Tensor,
    View,
    nodes,
    rewrite,
    tensors_in,
)
from tracer.tutor.roles import rule_of
from tracer.tutor.sites import Site, Wrong, at_each_node

_LINKS = ("chain", "swap", "share", "ln_slope", "root_slope")  # the blame, and then a factor


def going_back(wrong: Wrong) -> Wrong:
    """The slip on each path of a gradient's rule, or on those that come by the site's `via`."""

    def on_paths(rule: Formula, site: Site) -> Formula | None:
        if not (site.reading.is_authored and site.gathers_blame):
            return None
        if isinstance(rule, Op) and rule.role == "paths":
            paths = [on_paths(path, site) for path in rule.operands]
            kept = (new or old for new, old in zip(paths, rule.operands, strict=True))
            return Op("add", tuple(kept), "paths") if any(paths) else None
        blame = _blame_in(rule)
        if blame is None or site.via not in (None, blame):
            return None
        return at_each_node(wrong, rule, site._replace(via=blame))

    return on_paths


def _blame_in(path: Formula) -> Tensor | None:
    return next((x for x in tensors_in(path) if x.is_gradient), None)


def operation_of(blame: Formula, site: Site) -> Formula | None:
    """The forward rule of the value that has this blame."""
    value = blame.of if isinstance(blame, Tensor) and blame.role is Role.GRADIENT else None
    return rule_of(site.worked, value) if value and value in site.worked.sheet else None


def not_swapped(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("multiply", (blame, other), "swap"):
            if isinstance(product := operation_of(blame, site), Op) and product.op == "multiply":
                first, second = product.operands
                return blame * (first if _is_same(other, second) else second)
    return None


def _is_same(a: Formula, b: Formula) -> bool:
    if isinstance(a, View) and isinstance(b, View):
        return a.picks == b.picks and tensors_in(a) == tensors_in(b)
    return a == b


def is_contest(node: Formula) -> bool:
    """Whether it tells the winner of a max or a min. Against 0, that is a gate."""
    match node:
        case Op("equal", role="wins") | Op("gate", (Op("subtract"),), "wins"):
            return True
    return False


def blamed_loser(node: Formula, site: Site) -> Formula | None:
    """As well as the winner, or in its place."""
    return (ONE, 1 - node)[site.way] if is_contest(node) else None


def dropped_factor(node: Formula, site: Site) -> Formula | None:
    """The operation's own slope, or the exponent that comes down in front of it."""
    match node:
        case Op(operands=(blame, factor), role=role) if role in _LINKS and not site.way:
            is_gate = any(isinstance(x, Op) and x.role in ("wins", "gate") for x in nodes(factor))
            return None if is_gate else blame
        case Op("multiply", (_, lowered), "power_slope") if site.way:
            return lowered
    return None


def local_slope_only(rule: Formula, site: Site) -> Formula | None:
    """A 1 in place of the blame that came in. It would not fill a grid that is summed."""
    if not (site.reading.is_authored and site.gathers_blame) or site.via is None:
        return None
    if any(isinstance(node, Dot | Fold | Gather | View) for node in nodes(rule)):
        return None
    return rewrite(rule, lambda node: ONE if node == site.via else node)


def minus_ignored(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and node.op == "negate" else None
