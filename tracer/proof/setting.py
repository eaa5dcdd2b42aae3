"""What the names in a claim stand for. A derivation and a network both come down to this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tracer.core.shapes import shapes_of
from tracer.core.tree import (
    Aside,
    Cell,
    Forms,
    Formula,
    Number,
    Op,
    Tensor,
    nodes,
    parts,
    rewrite,
)
from tracer.nn.names import Quantity
from tracer.notation.authors import cell_of
from tracer.proof.records import NetworkFacts
from tracer.proof.spelling import InFull
from tracer.steps.working import cell_indices

E = Tensor("e")


@dataclass(frozen=True)
class Setting:
    """`d(f, q)` moves q, works out again every name whose meaning reads it, and holds the rest.

    A `free` name takes any value. If it has a meaning too, it still moves as that meaning does.
    A name with no meaning moves too, if its slope is among the `rates` that have been spoken of.
    """

    meanings: Mapping[Tensor, Formula] = field(default_factory=dict)
    positive: tuple[str, ...] = ()
    free: frozenset[Tensor] = frozenset()
    rates: tuple[Formula, ...] = ()

    def noting(self, formulas: Iterable[Formula]) -> Setting:
        """Whoever writes d(f, x) means f to move with x, in d(2·f, x) as well."""
        rates = filter(self.is_unknown_slope, self.reached(formulas))
        return replace(self, rates=tuple(dict.fromkeys((*self.rates, *rates))))

    def without(self, *names: Formula) -> Setting:
        return replace(self, meanings={k: v for k, v in self.meanings.items() if k not in names})

    def moving_with(self, by: Formula) -> dict[Tensor, Formula]:
        """The names that have no meaning but move with it, and the slope of each."""
        pairs = ((parts(rate)[0], rate) for rate in self.rates if parts(rate)[1] == by)
        return {of: x for of, x in pairs if isinstance(of, Tensor) and of not in self.meanings}

    def is_unknown_slope(self, node: Formula) -> bool:
        """Nothing says how one name depends on the other, so the slope is a letter itself."""
        if not is_slope(node):
            return False
        of, by = parts(node)
        if isinstance(of, Tensor) and of not in self.meanings:
            return of not in (by, E) and of not in self.free
        return any(map(self.is_unknown_slope, filter(is_slope, self.reached([of]))))

    def reached(self, formulas: Iterable[Formula]) -> Iterator[Formula]:
        """Every part of the formulas, and of the meanings that they call on."""
        waiting, seen = list(formulas)[::-1], set[Formula]()
        while waiting:
            yield (node := waiting.pop())
            if isinstance(node, Tensor) and node in self.meanings and node not in seen:
                seen.add(node)
                waiting.append(self.meanings[node])
            if is_slope(node) and node not in seen:
                seen.add(node)
                waiting.extend(self.moving_with(parts(node)[1]).values())
            waiting.extend(reversed(parts(node)))

    def letters(self, formulas: Iterable[Formula]) -> list[Formula]:
        """What the formulas leave free to take any value."""

        def is_letter(node: Formula) -> bool:
            if isinstance(node, Tensor):
                return node != E and (node not in self.meanings or node in self.free)
            return self.is_unknown_slope(node)

        return list(dict.fromkeys(filter(is_letter, self.reached(formulas))))

    def is_positive(self, letter: Formula) -> bool:
        return isinstance(letter, Tensor) and letter.name in self.positive


@dataclass(frozen=True)
class Query:
    """Whether the `sides` agree wherever both have a value and the `premises` hold."""

    sides: tuple[Formula, ...]
    setting: Setting = field(default_factory=Setting)
    premises: tuple[Formula, ...] = ()  # each is 0
    valued: tuple[Formula, ...] = ()  # more that is known to have a value

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (*self.sides, *self.premises, *self.valued)


def letter(cell: Cell, examples: int = 1) -> Tensor:
    """An author's name keeps its role, which tells an entry called e or dz from the other one."""
    table, quantity = cell.table, Quantity.of(cell, examples)
    if quantity and table.layer is not None:
        return Tensor(str(quantity))
    indices = cell_indices(table.shape, cell) if table.shape is not None else cell[1:]
    if quantity:
        meaning = None if quantity.update else cell_of(table, indices)
        return Tensor(str(quantity), role=table.role, meaning=meaning)
    name = "_".join([table.name, *map(str, indices)])
    return Tensor(name, table.layer, role=table.role, meaning=cell_of(table, indices))


def is_slope(node: Formula) -> bool:
    return isinstance(node, Op) and node.op == "slope"


def has_slope(formula: Formula) -> bool:
    return any(map(is_slope, nodes(formula)))


def textbook(formula: Formula) -> Formula:
    def plain(node: Formula) -> Formula:
        return parts(node)[0] if isinstance(node, Forms | Aside) else node

    return rewrite(formula, plain)


def of_network(
    model: NetworkFacts, formulas: Sequence[Formula], positive: tuple[str, ...]
) -> tuple[Setting, list[Formula], dict[Tensor, Cell]]:
    """A meaning for each cell that the formulas need; the formulas; and the cell of each name."""
    sheet, given = dict(model.sheet), dict(model.given)
    shapes = shapes_of(sheet, {t: (len(rows), len(rows[0])) for t, rows in given.items()})
    cells: dict[Tensor, Cell] = {}
    waiting: list[Tensor] = []

    def name_of(cell: Cell) -> Tensor:
        name = letter(cell, model.examples)
        if cells.get(name, cell) != cell:  # an entry called x_1, beside a list called x
            name = Tensor(str(cell))
        if name not in cells:
            cells[name] = cell
            waiting.append(name)
        return name

    # One cell can be typed in several ways, such as a1_1 and a1_1#1.
    typed: dict[Formula, Formula] = {name: name_of(cell) for name, cell in model.names}
    renamed = [rewrite(textbook(x), lambda node: typed.get(node, node)) for x in formulas]
    free, spelling = dict(model.free), InFull(shapes, name_of, tidy=False)
    meanings: dict[Tensor, Formula] = {}
    while waiting:
        table, row, column = cell = cells[name := waiting.pop()]
        if table in sheet:
            meanings[name] = spelling.evaluate(sheet[table], row, column)
        elif cell not in free:
            meanings[name] = Number(given[table][row][column])
    return Setting(meanings, positive, frozenset(free.values())).noting(renamed), renamed, cells
