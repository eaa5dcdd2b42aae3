"""Tables, matrices in brackets, heat maps of large ones, and formulas made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from tracer.content.figures import HOLE, Equation, Grid, Term, from_the_point, window
from tracer.content.heat import heat_of, pixels_of
from tracer.core.tree import Axis
from tracer.render.svg.canvas import QUIET, SMALL, Canvas, shortened, width_of

MOST_ROWS, MOST_COLUMNS = 10, 7
_WITH_A_MAP, _MAP_PIXELS, _MAP_SIZE = (4, 4), (24, 64), (96, 256)
_ROW, _BETWEEN, _WIDEST = 23, 14, 560
_LONGEST_NAME, _LONGEST_TITLE, _ALL_COLUMN_NAMES = 24, 64, 84  # in characters
_AS_WIDE = str.maketrans("0123456789e−.", "\u2007" * 12 + "\u2008")  # blanks of a digit's width


class _Table:
    """A grid, measured. Its numbers start at `left` and `top`."""

    def __init__(self, grid: Grid, title: str | None = None) -> None:
        self.grid, self.title = grid, grid.title if title is None else title
        most = _WITH_A_MAP if grid.is_large else (MOST_ROWS, MOST_COLUMNS)
        if grid.column_name and grid.shape[1] <= MOST_ROWS and len(grid.column_name(0)) < 3:
            most = most[0], MOST_ROWS  # narrow enough for all ten digits
        if grid.frame and not grid.is_large:
            most = grid.shape
        self.rows, self.columns = map(window, grid.shape, grid.focus, most)
        longest = min(_LONGEST_NAME, _ALL_COLUMN_NAMES // len(self.columns))
        self.down, self.across = (
            [shortened(name(k), most) if name else "" for k in shown]
            for name, shown, most in (
                (grid.row_name, self.rows, _LONGEST_NAME),
                (grid.column_name, self.columns, longest),
            )
        )
        texts = [[grid.room_for(row, column) for row in self.rows] for column in self.columns]
        self.fractions = [max(map(from_the_point, column), key=len) for column in texts]
        self.widths = [
            max(34, width_of(name, 12) + 14, *(width_of(self._padded(x, k)) + 16 for x in column))
            for k, (name, column) in enumerate(zip(self.across, texts, strict=True))
        ]
        self.left = max(map(width_of, self.down)) + 4 + 6 * any(self.down)
        self.pixels = min(grid.shape[0], _MAP_PIXELS[0]), min(grid.shape[1], _MAP_PIXELS[1])
        self.tall, self.wide = (
            min(12, a // b) for a, b in zip(_MAP_SIZE, self.pixels, strict=True)
        )
        self.map_top = 4 + _ROW * bool(self.title)
        mapped = (self.tall * self.pixels[0] + 26) * grid.is_large
        self.top = self.map_top - 2 + mapped + _ROW * any(self.across)

    @property
    def middle(self) -> float:
        return self.top + _ROW * len(self.rows) / 2

    def _padded(self, number: str, k: int) -> str:
        """So that the points of a column line up when it is set flush right."""
        return number + self.fractions[k][len(from_the_point(number)) :].translate(_AS_WIDE)

    def drawn(self) -> Canvas:
        grid, top = self.grid, self.top
        cells = [[grid.at(row, column) for column in self.columns] for row in self.rows]
        edges = list(accumulate(self.widths, initial=self.left))
        bottom, cut = top + _ROW * len(self.rows), self._cut()
        said = (
            f"{name} {', '.join(cell.text for cell in row)}"
            for name, row in zip(self.down, cells, strict=True)
        )
        mapped = (self.left + max(150, self.wide * self.pixels[1]) + 4) * grid.is_large
        width = max(edges[-1] + 4, width_of(self.title) + 4, width_of(cut, SMALL), mapped)
        canvas = Canvas(width, bottom + 3 + 18 * bool(cut), f"{grid.title}: {'; '.join(said)}")
        name, _, notes = self.title.partition("  ")
        canvas.text((1, 11), name, "strong", "start")
        canvas.text((9 + width_of(name), 11), notes, "soft", "start", 12)
        if grid.is_large:
            self._draw_map(canvas)
        self._draw_frame(canvas, edges, bottom, is_bracketed=grid.is_matrix and not cut)
        for name, edge in zip(self.across, edges[1:], strict=True):
            canvas.text((edge - 8, top - 11), name, "soft", "end", 12)
        for row, line in enumerate(cells):
            y = top + _ROW * (row + 0.5)
            canvas.text((edges[0] - 8, y), self.down[row], "soft", "end", 12)
            for k, (text, tone) in enumerate(line):
                if text == HOLE:
                    canvas.box(
                        (edges[k] + 3, y - 9.5), (self.widths[k] - 6, 19), "rule", 0.5, radius=2
                    )
                    continue
                if tone not in QUIET and tone != "gradient":
                    canvas.box(
                        (edges[k] + 3, y - 9.5), (self.widths[k] - 6, 19), tone, 0.12, 1.4, 4
                    )
                canvas.text((edges[k + 1] - 8, y), self._padded(text, k), tone, "end")
        canvas.text((1, bottom + 12), cut, "soft", "start", SMALL)
        return canvas

    def _draw_frame(
        self, canvas: Canvas, edges: Sequence[float], bottom: float, is_bracketed: bool
    ) -> None:
        grid, top, left, right = self.grid, self.top, edges[0], edges[-1]
        if grid.along is Axis.ACROSS:
            y = top + _ROW * self.rows.index(grid.focus[0])
            canvas.box((left, y), (right - left, _ROW), "first", 0.1, radius=3)
        elif grid.along is Axis.DOWN:
            k = self.columns.index(grid.focus[1])
            canvas.box((edges[k], top), (self.widths[k], bottom - top), "second", 0.1, radius=3)
        if grid.frame:
            rows = [k for k, row in enumerate(self.rows) if row in grid.frame.rows]
            columns = [k for k, column in enumerate(self.columns) if column in grid.frame.columns]
            if rows and columns:
                x, y = edges[columns[0]], top + _ROW * rows[0]
                size = edges[columns[-1] + 1] - x, _ROW * len(rows)
                canvas.box((x, y), size, grid.frame.tone, 0.1, 2, 5)
        if not is_bracketed or grid.frame:
            canvas.box((left, top), (right - left, bottom - top), "rule", 0.1, 1, 4)
        elif grid.shape != (1, 1):
            for x, lip in ((left, 5), (right, -5)):
                canvas.line([(x + lip, top), (x, top), (x, bottom), (x + lip, bottom)], "soft", 1.3)

    def _draw_map(self, canvas: Canvas) -> None:
        grid, x, y = self.grid, self.left, self.map_top
        heat, tall = heat_of(grid, *self.pixels), self.tall * self.pixels[0]
        canvas.tiles((x, y), (self.wide, self.tall), heat.rows, signed=True)
        canvas.box((x, y), (self.wide * self.pixels[1], tall), "rule", weight=1)
        if grid.is_live:
            down, across = map(pixels_of, grid.focus, grid.shape, self.pixels)
            corner = x + self.wide * across[0] - 1, y + self.tall * down[0] - 1
            canvas.box(corner, (self.wide + 2, self.tall + 2), "plain", weight=2)
        if heat.largest and heat.rows[0][0] is not None:
            size = f"{heat.largest:.2g}".replace("-", "−")
            canvas.text((x + 44, y + tall + 12), f"−{size}", "soft", "end", SMALL)
            canvas.tiles((x + 48, y + tall + 8), (10, 8), [(-8, -4, 0, 4, 8)], signed=True)
            canvas.text((x + 102, y + tall + 12), size, "soft", "start", SMALL)

    def _cut(self) -> str:
        sides = zip(("rows", "columns"), (self.rows, self.columns), self.grid.shape, strict=True)
        return ", ".join(
            f"{side} {shown.start + 1}–{shown.stop} of {size:,}"
            for side, shown, size in sides
            if len(shown) < size
        )


def draw_grid(grid: Grid) -> Canvas:
    return _Table(grid).drawn()


_Pieces = list[tuple[float, float, Canvas]]


def draw_equation(equation: Equation) -> Canvas:
    pieces = _crossed(equation.terms) if equation.is_product else _in_line(equation.terms)
    formula = shortened(equation.title, _LONGEST_TITLE)
    title = Canvas(width_of(formula), 22, "")
    title.text((1, 11), formula, "soft", "start")
    pieces = [(0, 0, title), *((x, y + 26, piece) for x, y, piece in pieces)]
    canvas = Canvas(
        max(x + piece.width for x, _, piece in pieces),
        max(y + piece.height for _, y, piece in pieces),
        ". ".join([equation.title, *(piece.label for _, _, piece in pieces if piece.label)]),
    )
    for x, y, piece in pieces:
        canvas.place((x, y), piece)
    return canvas


def _sign(text: str, tone: str = "plain") -> Canvas:
    canvas = Canvas(width_of(text, 15) + 6 * bool(text), 20, "")
    canvas.text((canvas.width / 2, 10), text.strip(), tone, size=15)
    return canvas


def _signed(term: Term) -> str:
    name, gap, notes = term.grid.title.partition("  ")
    return term.before + name + term.after + gap + notes.partition("  ")[0]


def _crossed(terms: Sequence[Term]) -> _Pieces:
    """The left factor beside the result, and the rest above it, each named on its right."""
    left, right = _Table(terms[0].grid, _signed(terms[0])), _Table(terms[1].grid, "")
    stack = [right, *(_Table(replace(x.grid, row_name=None), "") for x in terms[2:])]
    alike = [table for table in stack if table.columns == right.columns]
    widths = [max(sizes) for sizes in zip(*(table.widths for table in alike), strict=True)]
    fractions = [max(x, key=len) for x in zip(*(table.fractions for table in alike), strict=True)]
    for table in alike:
        table.widths, table.fractions = widths, fractions
    first, drawn = left.drawn(), [table.drawn() for table in stack]
    edge = max(first.width + _BETWEEN, right.left)
    names = edge + max(x.width - table.left for x, table in zip(drawn, stack, strict=True)) + 6
    pieces: _Pieces = []
    y = 0.0
    for term, table, canvas in zip(terms[1:], stack, drawn, strict=True):
        if table is stack[-1]:
            y = max(y, left.top - table.top)
            pieces.insert(0, (0, y + table.top - left.top, first))
        name, _, size = _signed(term).partition("  ")
        label = Canvas(width_of(f"{name}  {size}") + 6, 22, "")
        label.text((1, 11), name, "strong", "start")
        label.text((9 + width_of(name), 11), size, "soft", "start", 12)
        pieces += [(edge - table.left, y, canvas), (names, y + table.middle - 11, label)]
        y += canvas.height + 8
    return pieces


def _in_line(terms: Sequence[Term]) -> _Pieces:
    """Broken before a sign where it must be."""
    rows: list[_Pieces] = [[]]
    x = 0.0
    for before, grid, after in terms:
        table = _Table(grid, "  ".join(grid.title.split("  ")[:2]))
        parts = (_sign(before), 10.0), (table.drawn(), table.middle), (_sign(after), 10.0)
        if x and x + sum(canvas.width for canvas, _ in parts) > _WIDEST:
            rows.append([])
            x = 0
        for canvas, middle in parts:
            rows[-1].append((x, -middle, canvas))
            x += canvas.width
    pieces: _Pieces = []
    for row in rows:
        bottom = max((y + canvas.height + 8 for _, y, canvas in pieces), default=0)
        top = bottom - min(y for _, y, _ in row)
        pieces += [(x, y + top, canvas) for x, y, canvas in row]
    return pieces
