"""A slip in a layer is that layer built another way. Its backward pass is then derived afresh."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import reduce
from itertools import islice

from tracer.core.backward import backward
from tracer.core.evaluate import Pass
from tracer.core.picks import PADDING
from tracer.core.shapes import shape_of, shapes_of
from tracer.core.tree import (
    ZERO,
    Formula,
    Gather,
    Layout,
    Op,
    Role,
    Sheet,
    Tensor,
    View,
    parts,
    rewrite,
    tensors_in,
)
from tracer.core.views import Shaped, repeated
from tracer.nn.layers.layer import LayerCall, Parts, part_of
from tracer.runtime.owner import remembered
from tracer.tutor.sites import Mistake, Site, Wrong, at_each_node

Vary = Callable[[LayerCall], Iterable[Parts | None]]  # each wrong way to build it, if it has it

# Where a student builds it wrongly: all the way through, going forward, or only going back.
THROUGHOUT, FORWARD, BACK = frozenset({False, True}), frozenset({False}), frozenset({True})


def layer_mistake(
    name: str,
    did: str,
    remedy: str,
    lesson: str,
    vary: Vary,
    variations: int = 1,
    extents: tuple[frozenset[bool], ...] = (THROUGHOUT, FORWARD),
    spelt_out: Wrong | None = None,
    covers: tuple[str, ...] = (),
) -> Mistake:
    """`spelt_out` finds the same slip, node by node, in a layer that an author typed by hand."""

    def wrong(rule: Formula, site: Site) -> Formula | None:
        table, (number, extent) = site.cell.table, divmod(site.way, len(extents))
        if number == variations:
            is_typed = spelt_out and table.layer is None and not part_of(table)
            return at_each_node(spelt_out, rule, site) if spelt_out and is_typed else None
        if (is_back := table.phase == "backward") not in extents[extent]:
            return None
        revised = site.worked.sheet[table]
        for layer in layers_in([table, *(site.worked.links.sources[table] if is_back else ())]):
            if table in (changed := _changed(site.worked, layer, vary, number)):
                others = [x for x in paths_of(revised) if table.of and not is_via(x, layer)]
                revised = summed([*(others if is_back else ()), *filter(None, [changed[table]])])
        return None if revised is site.worked.sheet[table] else revised

    ways = variations * len(extents) + bool(spelt_out)
    return Mistake(name, did, remedy, lesson, wrong, ways, True, of_layer=True, covers=covers)


def layers_in(tensors: Iterable[Tensor]) -> list[LayerCall]:
    return list(dict.fromkeys(part.layer for part in map(part_of, tensors) if part))


def paths_of(rule: Formula) -> Iterator[Formula]:
    if isinstance(rule, Op) and rule.role == "paths":
        for operand in rule.operands:
            yield from paths_of(operand)
    else:
        yield rule


def summed(paths: list[Formula]) -> Formula:
    return reduce(lambda so_far, path: (so_far + path).named("paths"), paths) if paths else ZERO


def is_via(path: Formula, layer: LayerCall) -> bool:
    return layer in layers_in(x for x in tensors_in(path) if x.role is Role.GRADIENT)


@remembered(512)
def _changed(
    worked: Pass[Decimal], layer: LayerCall, vary: Vary, number: int
) -> dict[Tensor, Formula | None]:
    """The paper's tables that this variation works otherwise. A gradient has only its own paths."""
    if (varied := next(islice(vary(layer), number, None), None)) is None:
        return {}
    right, wrong = (_both_ways(worked, x) for x in (layer.lowered(), varied))
    layouts = shapes_of(wrong, worked.shapes)
    spelt: Sheet = {}
    papers = {table: table for table in worked.shapes}  # equal, but from the right layer

    def spell(node: Formula) -> Formula:
        """A result that the paper has no table of that shape for is worked where it is used."""
        if not isinstance(node, Tensor):
            return node
        return papers[node] if layouts[node] == worked.shapes.get(node) else spelt[node]

    changed: dict[Tensor, Formula | None] = dict.fromkeys(right.keys() - wrong.keys())
    for table, rule in wrong.items():
        written = rewrite(rule, spell)
        spelt[table] = repeated(Shaped(written, shape_of(rule, layouts)), layouts[table]).formula
        if table in right and not _are_alike(written, right[table]):
            layout = worked.shapes.get(table, layouts[table])
            fits = layout == layouts[table]
            changed[table] = written if fits else _in_order(spelt[table], layouts[table], layout)
    return {x: rule for x, rule in changed.items() if x in worked.sheet and (rule or x.of)}


def _both_ways(worked: Pass[Decimal], built: Parts) -> Sheet:
    start = built.result.gradient
    if start not in worked.sheet:
        return built.rules
    shapes = shapes_of(built.rules, worked.shapes)
    return built.rules | backward(built.rules, shapes, built.declared, built.result, start)


def _in_order(cells: Formula, have: Layout, want: Layout) -> View:
    """The student's first result stands in the first place, and so on while they last."""
    picks = [k if k < have[0] * have[1] else PADDING for k in range(want[0] * want[1])]
    return View((cells,), want, picks)


def _are_alike(a: Formula, b: Formula) -> bool:
    """Views are equal only to themselves, so two buildings of one rule need comparing."""
    if type(a) is not type(b) or len(parts(a)) != len(parts(b)):
        return False
    if not parts(a):
        return a == b
    facts = ("op", "axis", "layout", "picks") if isinstance(a, View | Gather) else ("op", "axis")
    return all(getattr(a, x, None) == getattr(b, x, None) for x in facts) and all(
        map(_are_alike, parts(a), parts(b))
    )


def rebuilt(layer: LayerCall, role: str, change: Callable[[Op], Formula]) -> Parts:
    """The layer, with each operation of this role changed."""
    built = layer.lowered()

    def changed(node: Formula) -> Formula:
        return change(node) if isinstance(node, Op) and role in (node.role, node.op) else node

    built.rules = {table: rewrite(rule, changed) for table, rule in built.rules.items()}
    return built
