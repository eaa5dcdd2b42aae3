"""The usual slips of weight decay and of the optimisers. Each matches a role in the update."""

from __future__ import annotations

from tracer.core.tree import ZERO, Formula, Number, Op, Role, Tensor, nodes
from tracer.nn.names import RATE
from tracer.tutor.sites import Mistake, Site, Wrong

_ROLES = frozenset({"decay", "push", "normalise"})  # plain descent has none


def _role(role: str, kept: int) -> Wrong:
    """The operation of this role is skipped, and one of its operands goes on."""
    return lambda node, site: (
        node.operands[kept] if _is(node, role) and isinstance(node, Op) else None
    )


def _is(node: Formula, *roles: str) -> bool:
    return isinstance(node, Op) and node.role in roles


def _decay_left_out(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and _is(node, "add_decay", "shrink") else None


def _decay_sign(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (slope, pull), "add_decay"):
            return slope - pull
        case Op(_, (weight, pull), "shrink"):
            return weight + pull
    return None


def _decay_doubled(node: Formula, site: Site) -> Formula | None:
    return 2 * node if _is(node, "decay") else None


def _decay_unscaled(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (_, pull), "decay_stride"):
            return pull
        case Op(_, (slope, pull), "add_decay"):  # so that the rate cancels in the step
            return slope + pull / RATE
    return None


def _decay_coupled(node: Formula, site: Site) -> Formula | None:
    """AdamW, done as Adam with the decay in its gradient."""
    if isinstance(node, Op) and node.role == "shrink":
        return node.operands[0]
    if isinstance(node, Tensor) and node.is_gradient and node.of and site.cell.table.updated:
        update = list(nodes(site.rule_for(node.of.next) or ZERO))
        if any(_is(x, "shrink") for x in update):
            return node + next(x for x in update if _is(x, "decay"))
    return None


def _memory_forgotten(node: Formula, site: Site) -> Formula | None:
    is_old = isinstance(node, Tensor) and node.role is Role.MEMORY and not node.updated
    return ZERO if is_old else None


def _old_memory(node: Formula, site: Site) -> Formula | None:
    """At the start the memory is 0, and a step by it would be no work at all."""
    if isinstance(node, Tensor) and node.role is Role.MEMORY and node.updated:
        old = Tensor(node.name, node.layer, False, node.role, node.of, node.shape)
        return old if any(map(any, site.worked.given[old])) else None
    return None


def _wrong_shares(node: Formula, site: Site) -> Formula | None:
    """The two shares swapped, or all of the new let in."""
    match node:
        case Op(_, (Op(_, (kept, old)), Op(_, (rest, new))), "blend"):
            return (rest * old + kept * new, kept * old + new)[site.way]
    return None


def _momentum_damped(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (Op(_, (Number(share), _)) as coast, slope), "push"):
            return coast + (1 - share) * slope
    return None


def _not_squared(node: Formula, site: Site) -> Formula | None:
    return abs(node.operands[0]) if isinstance(node, Op) and node.role == "square_slope" else None


def _plain_step(node: Formula, site: Site) -> Formula | None:
    table = site.cell.table
    if not (isinstance(node, Op) and node.role == "stride" and table.role is Role.PARAMETER):
        return None
    is_remembering = any(isinstance(x, Tensor) and x.role is Role.MEMORY for x in nodes(node))
    return RATE * table.gradient if is_remembering else None


def _mistake(name: str, did: str, remedy: str, lesson: str, wrong: Wrong, ways: int = 1) -> Mistake:
    def in_update(node: Formula, site: Site) -> Formula | None:
        return wrong(node, site) if site.cell.table.phase == "update" else None

    return Mistake(name, did, remedy, lesson, in_update, ways, needs=_ROLES)


# fmt: off
UPDATE_MISTAKES = (
    _mistake("decay_left_out", "left out the {shrinking}",
             "Each learnt number is also pulled towards 0, by λ times itself.", "weight_decay",
             _decay_left_out),
    _mistake("decay_sign", "turned the {shrinking} round",
             "It pulls towards 0: λ·w is added to the {slope}, and so comes off the {dial}.",
             "weight_decay", _decay_sign),
    _mistake("decay_doubled", "doubled the {shrinking}",
             "The pull is λ·w, which is the slope of ½λ·w².", "weight_decay", _decay_doubled),
    _mistake("decay_unscaled", "took the whole of λ·w off",
             "It is multiplied by the {step size} too.", "weight_decay", _decay_unscaled),
    _mistake("decay_coupled", "put the {shrinking} into AdamW's averages",
             "They see only the {slope}. The decay comes straight off the {dial}.",
             "weight_decay", _decay_coupled),
    _mistake("plain_step", "stepped by the bare {slope}",
             "This optimiser steps by what it remembers, so work that out first.", "optimisers",
             _plain_step),
    _mistake("memory_forgotten", "started the optimiser's memory afresh",
             "It carries on from the last update.", "optimisers", _memory_forgotten),
    _mistake("old_memory", "stepped by the memory as it was",
             "Let this update's {slope} in first, and step by the result.", "optimisers",
             _old_memory),
    _mistake("momentum_damped", "let only part of the {slope} into the velocity",
             "Here all of it is added: v = momentum·v + g.", "optimisers", _momentum_damped),
    _mistake("wrong_shares", "mixed the running average in the wrong shares",
             "Keep β of the old, and let in 1 − β of the new.", "optimisers", _wrong_shares, 2),
    _mistake("slope_not_squared", "did not square the {slope}",
             "What is remembered is g², whose root comes later.", "optimisers", _not_squared),
    _mistake("squares_not_rooted", "divided by the squares without their root",
             "The root turns them back into the size of {a slope}.", "optimisers",
             _role("root", 0)),
    _mistake("no_correction", "left out Adam's corrections",
             "Divide each average by 1 − β^t, since it started at 0.", "optimisers",
             _role("unbias", 0)),
)
# fmt: on
