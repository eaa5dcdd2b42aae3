"""The known mistakes. Each is one entry: what it is called, and the rule that the student used.

A wrong rule matches structure and roles, never an author's names.
"""

from __future__ import annotations

from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    ZERO,
    Axis,
    Dot,
    Forms,
    Formula,
    Op,
    Role,
    Tensor,
    exp,
    op,
    tensors_in,
    total,
)
from tracer.nn.activations import sigmoid
from tracer.nn.layers.convolution import Convolution
from tracer.nn.names import built_in
from tracer.tutor import chain_slips, paths
from tracer.tutor.attention_slips import ATTENTION_MISTAKES
from tracer.tutor.chain_slips import going_back, is_contest, operation_of
from tracer.tutor.margin_slips import MARGIN_MISTAKES
from tracer.tutor.norm_slips import NORM_MISTAKES
from tracer.tutor.sequence_slips import SEQUENCE_MISTAKES
from tracer.tutor.sites import Mistake, Site
from tracer.tutor.size_slips import SIZE_MISTAKES
from tracer.tutor.update_slips import UPDATE_MISTAKES
from tracer.tutor.variations import layers_in
from tracer.tutor.window_slips import WINDOW_MISTAKES


def _score_behind(chance: Formula, site: Site) -> Formula | None:
    """z, if this is the table of sigmoid(z)."""
    return _sigmoid_of(site.rule_for(chance))


def _sigmoid_of(node: Formula | None) -> Formula | None:
    match node:
        case Forms(Op(role="sigmoid_divide"), cases):
            return cases[0].probe
    return None


def _forgot_bias(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("add", (first, second), "bias"):
            return second if site.reading.is_given(first) else first
    return None


def _transposed(node: Formula, site: Site) -> Formula | None:
    """Going forward, going back, or both. Only a square grid lets the slip go unnoticed."""
    table = site.cell.table
    if not isinstance(node, Dot) or node.stacks > 1:
        return None
    if any(
        isinstance(x, Convolution)
        for x in layers_in([table, *tensors_in(node)] if table.of else [table])
    ):
        return None  # its windows are no grid that a student sees
    left, right = (shape_of(side, site.worked.shapes) for side in (node.left, node.right))
    if table.layer is None or site.reading.is_authored:
        if right[0] == right[1] > 1 and site.way == 0:
            return Dot(node.left, node.right.T)
        return Dot(node.left.T, node.right) if left[0] == left[1] > 1 and site.way == 1 else None
    applies = table.kind == "z", site.gathers_blame, table.kind == "z" or site.gathers_blame
    return Dot(node.left, node.right.T) if applies[site.way] and right[0] == right[1] > 1 else None


def _skipped_activation(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("max", (first, second), "relu" | "leaky_relu"):
            return first if second == ZERO else second
        case Op("tanh", (score,)) | Op(_, (score, *_), "threshold" | "gelu"):
            return score
        case Op(_, (grown, _), "softmax_share") if isinstance(e := site.rule_for(grown), Forms):
            return e.textbook.operands[0] if isinstance(e.textbook, Op) else None
    return _sigmoid_of(node)


def _exp_sign(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("negate", (score,), "sigmoid_flip"):
            return score
        case Op("exp", (flipped,), "sigmoid_exp"):
            flip = site.reading.meant(flipped)
            if isinstance(flip, Op) and flip.op == "negate":
                return exp(flip.operands[0])
    return None


def _log10(node: Formula, site: Site) -> Formula | None:
    return op("log10", *node.operands) if isinstance(node, Op) and node.op == "ln" else None


def _negative_loss(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and node.role == "log_flip" else None


def _error_sign(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("subtract", (said, truth), "miss" | "shortcut" | "perceptron"):
            return truth - said
    return None


def _slope_twice(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("subtract", (p, y), "shortcut") if _score_behind(p, site):
            return (p - y) * (p * (1 - p))
    return None


def _slope_from_wrong_number(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("multiply", (a, _), "sigmoid_slope") if z := _score_behind(a, site):
            used = (z, sigmoid(a))[site.way]
            return used * (1 - used).named("sigmoid_gap")
        case Op("multiply", (a, _), "tanh_square") if isinstance(tanh := site.rule_for(a), Op):
            used = (tanh.operands[0], op("tanh", a))[site.way]
            return used * used
    return None


def _gate_ignored(node: Formula, site: Site) -> Formula | None:
    is_gate = isinstance(node, Op) and node.op == "gate" and node.role != "threshold"
    return ONE if is_gate and not is_contest(node) else None


def _updated_weights(node: Formula, site: Site) -> Formula | None:
    """Only a weight whose own gradient is already found could have been updated."""
    if not (isinstance(node, Tensor) and node.role is Role.PARAMETER and site.gathers_blame):
        return None
    order = site.worked.links.position
    is_ready = node.next in order and order[node.gradient] < order[site.cell.table]
    return node.next if is_ready else None


def _sum_not_mean(node: Formula, site: Site) -> Formula | None:
    """A model that divides going forward divides again going back."""
    if not isinstance(node, Op):
        return None
    mean = operation_of(node.operands[0], site) if node.role == "share" else node
    is_mean = isinstance(mean, Op) and mean.role in ("batch_mean", "mean")
    return node.operands[0] if is_mean else None


def _update_sign(node: Formula, site: Site) -> Formula | None:
    return op("add", *node.operands) if isinstance(node, Op) and node.role == "descend" else None


def _no_learning_rate(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("multiply", (_, slope), "stride") if site.cell.table.in_model:
            return None if site.way else slope
        case Op("multiply", pair, "stride") if site.reading.is_small_factor(pair[site.way]):
            return pair[1 - site.way]
    return None


def _weight_for_input(node: Formula, site: Site) -> Formula | None:
    table = site.cell.table
    if isinstance(node, Dot) and table.kind == "dw" and table.layer is not None:
        return total(node.left.T, Axis.DOWN).T * built_in("w", table.layer)
    return None


def _factor_of_two(node: Formula, site: Site) -> Formula | None:
    match node:
        case Op("multiply", (_, miss), "double"):
            return miss
        case Op(role="miss") if site.cell.table.kind == "da" and node == site.rule_for(
            site.cell.table
        ):
            return 2 * node
        case Op("multiply", (blame, Op(role="miss") as miss), "chain") if site.reading.is_authored:
            return blame * (2 * miss)
    return None


def _softmax_twice(node: Formula, site: Site) -> Formula | None:
    """On the shares themselves, or only where the loss and its slope read them."""
    shares = node if site.way else site.rule_for(node)
    is_shares = isinstance(shares, Op) and shares.role == "softmax_share"
    if is_shares and (site.way or site.cell.table.kind in ("loss", "own_loss", "dz")):
        return exp(node) / total(exp(node))
    return None


def _wiggle_not_divided(node: Formula, site: Site) -> Formula | None:
    return node.operands[0] if isinstance(node, Op) and node.role == "wiggle" else None


# fmt: off
MISTAKES = {mistake.id: mistake for mistake in (
    # These come first, since they may cover those below.
    *WINDOW_MISTAKES, *SEQUENCE_MISTAKES, *NORM_MISTAKES, *ATTENTION_MISTAKES, *MARGIN_MISTAKES,
    *UPDATE_MISTAKES,
    Mistake("forgot_bias", "left out the {nudge}",
            "Add it after the products.", "no_nudge", _forgot_bias),
    Mistake("transposed", "read the {dial grid} turned over",
            "Check which {dials} belong to which {clerk}.", "handshake", _transposed, ways=3),
    Mistake("skipped_activation", "passed the {raw score} on",
            "It goes through the {room}'s activation first.", "collapse", _skipped_activation),
    Mistake("exp_sign", "used e^z for e^−z",
            "The {S-curve} flips the score's sign first.", "s_curve", _exp_sign),
    Mistake("log10", "used log base 10",
            "That is the calculator's log key. Press ln.", "wrongness", _log10),
    Mistake("negative_loss", "dropped the minus in −ln p",
            "ln of a chance is negative; {a wrongness} never is.", "wrongness", _negative_loss),
    Mistake("error_sign", "took y − p for p − y",
            "The output comes first, then the target.", "chain_rule", _error_sign),
    Mistake("slope_twice", "multiplied p − y by p(1 − p)",
            "The {S-curve}'s slope is already inside p − y.", "chain_rule", _slope_twice),
    Mistake("slope_from_wrong_number", "took the curve's slope from the wrong number",
            "It comes from the output a as it stands, not from the score.", "s_curve",
            _slope_from_wrong_number, ways=2),
    Mistake("gate_ignored", "sent {blame} through a shut gate",
            "Look at the sign of the score going forward.", "chain_rule", _gate_ignored),
    Mistake("one_path", "followed only one path back",
            "Add the {blame} from every place that used it.", "two_paths",
            paths.one_path, paths.MOST_WAYS, whole=True),
    Mistake("missed_path", "missed one of the paths back",
            "Add the {blame} from every place that used it.", "any_graph",
            paths.missed_path, paths.MOST_WAYS, whole=True),
    Mistake("not_swapped", "multiplied the {blame} by the factor itself",
            "Each factor of a product takes the {blame} times the other one.", "any_graph",
            going_back(chain_slips.not_swapped), whole=True, is_local=True),
    Mistake("blamed_loser", "sent {blame} to the loser of a max or min",
            "Only the winner moved the result, so it takes all of it.", "any_graph",
            going_back(chain_slips.blamed_loser), ways=2, whole=True, is_local=True),
    Mistake("dropped_factor", "left a factor out of the chain",
            "Every operation on the way back multiplies in its own slope.", "any_graph",
            going_back(chain_slips.dropped_factor), ways=2, whole=True, is_local=True),
    Mistake("local_slope_only", "gave one operation's own slope",
            "Multiply it by the {blame} that came back to that operation.", "any_graph",
            chain_slips.local_slope_only, whole=True, is_local=True),
    Mistake("minus_ignored", "lost a minus on the way back",
            "What is subtracted, negated or divided by has its {blame} turned round.", "any_graph",
            going_back(chain_slips.minus_ignored), whole=True, is_local=True),
    Mistake("updated_weights", "went back through updated {dials}",
            "Find every {slope} first, and only then update.", "chain_rule", _updated_weights),
    Mistake("sum_not_mean", "summed without dividing",
            "A mean divides by how many there are.", "softmax_batch", _sum_not_mean),
    Mistake("update_sign", "added the step",
            "Downhill is against the {slope}, so subtract it.", "downhill", _update_sign),
    Mistake("no_learning_rate", "stepped by the whole {slope}",
            "Multiply it by the {step size} first.", "downhill", _no_learning_rate, ways=2),
    Mistake("weight_for_input", "multiplied by the {dial}, not its input",
            "Take the {blame} times what the {dial} multiplied.", "chain_rule", _weight_for_input),
    Mistake("factor_of_two", "are out by the square's 2",
            "A square's slope has a 2, which only a half in front cancels.", "chain_rule",
            _factor_of_two),
    Mistake("softmax_twice", "applied softmax twice",
            "The shares are chances already: use them as they are.", "softmax",
            _softmax_twice, ways=2),
    Mistake("wiggle_not_divided", "did not divide by the wiggle",
            "{A slope} is the change for each 1 of wiggle.", "downhill", _wiggle_not_divided),
)}
# It can be made anywhere and has no rule, so it is named only where no other mistake fits.
DROPPED_MINUS = Mistake("dropped_minus", "lost a minus sign",
                        "Go through it again, and watch each sign.", "handshake", lambda *_: None)
NAMED = MISTAKES | SIZE_MISTAKES | {DROPPED_MINUS.id: DROPPED_MINUS}
# fmt: on
