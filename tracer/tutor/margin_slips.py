"""The usual slips of the perceptron, the hinge and GELU."""

from __future__ import annotations

from dataclasses import replace

from tracer.core.tree import ONE, ZERO, Formula, Op, gate, larger, op
from tracer.nn.losses import side_of
from tracer.nn.names import Y
from tracer.tutor.sites import Mistake, Site


def _wrong_step(node: Formula, site: Site) -> Formula | None:
    """−1 below 0, or 1 at 0."""
    match node:
        case Op("gate", (z,), "threshold"):
            return (2 * gate(z) - 1, 1 - gate(-z))[site.way]
    return None


def _score_for_answer(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (a, y), "perceptron") if isinstance(step := site.rule_for(a), Op):
            return step.operands[0] - y
    return None


def _always_moved(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (_, y), "perceptron"):
            return 1 - 2 * y
    return None


def _no_floor(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (_, shortfall), "hinge"):
            return shortfall
        case Op(role="short"):
            return ONE
    return None


def _no_margin(node: Formula, site: Site) -> Formula | None:
    return -node.operands[1] if isinstance(node, Op) and node.role == "shortfall" else None


def _wrong_side(node: Formula, site: Site) -> Formula | None:
    """A target of 0 as it stands, or no target at all."""
    return (Y, ONE)[site.way] if node == _SIDE else None


def _hinge_sign(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and node.role == "hinge_flip" else None


def _gelu_as_relu(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op(_, (z, _), "gelu") if not site.way:
            return larger(ZERO, z)
        case Op(_, (_, Op(_, (z, _))), "gelu_slope"):
            return op("gate", z)
    return None


def _share_for_slope(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and node.role == "gelu_slope" else None


_SIDE = side_of(Y)
# fmt: off
_ROLES = frozenset({"threshold", "hinge", "gelu"})
MARGIN_MISTAKES = tuple(replace(mistake, needs=_ROLES) for mistake in (
    Mistake("wrong_step", "used another kind of step",
            "This one gives 1 above 0, and 0 for anything else.", "perceptron", _wrong_step, 2),
    Mistake("score_for_answer", "took the miss from the {raw score}",
            "The perceptron rule uses the answer after the step, 0 or 1.", "perceptron",
            _score_for_answer),
    Mistake("moved_when_right", "moved the {dials} after a right answer",
            "The perceptron learns only from its mistakes.", "perceptron", _always_moved),
    Mistake("hinge_no_floor", "went on past the hinge's corner",
            "With a margin of 1 or more, the {wrongness} is 0 and so is its slope.", "perceptron",
            _no_floor, covers=("gate_ignored",)),
    Mistake("hinge_no_margin", "left the 1 out of the hinge",
            "It is max(0, 1 − y·a): being only just right still costs.", "perceptron", _no_margin),
    Mistake("hinge_target", "did not take the target as −1",
            "For the hinge, the two classes are 1 and −1.", "perceptron", _wrong_side, 2),
    Mistake("hinge_sign", "took y for the hinge's slope",
            "The output is subtracted, so the slope is −y.", "perceptron", _hinge_sign,
            covers=("minus_ignored",)),
    Mistake("gelu_as_relu", "treated GELU as the {zero-out rule}",
            "It hands on a share of the score, and has no corner.", "collapse", _gelu_as_relu, 2),
    Mistake("gelu_share_only", "took GELU's share for its slope",
            "The share grows too: add the score times the bell curve's height.", "chain_rule",
            _share_for_slope),
))
# fmt: on
