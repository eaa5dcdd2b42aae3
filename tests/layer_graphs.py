"""Seeded random models that mix the layers, and each layer as plain loops over its definition."""

from itertools import product

import numpy as np
from graphs import Graph
from reference import Reference, Unfit, lifted


class Layers(Reference):
    """Pictures come as batch × channels × height × width, and sequences as batch × time × width."""

    def conv(self, x, k, bias, stride, padding):
        (n, channels, *sides), (filters, _, *size) = x.shape, k.shape
        places = _places(sides, size, stride, padding)
        out = np.empty((n, filters, *places), object)
        for e, f, i, j in np.ndindex(out.shape):
            out[e, f, i, j] = lifted(0) if bias is None else bias[f]
            for c, a, b in np.ndindex(channels, *size):
                row, column = i * stride[0] + a - padding[0], j * stride[1] + b - padding[1]
                if 0 <= row < sides[0] and 0 <= column < sides[1]:
                    out[e, f, i, j] += x[e, c, row, column] * k[f, c, a, b]
        return out

    def pool(self, name, x, size, stride):
        out = np.empty((*x.shape[:2], *_places(x.shape[2:], size, stride, (0, 0))), object)
        for e, c, i, j in np.ndindex(out.shape):
            cells = list(x[e, c, i * stride[0] :, j * stride[1] :][: size[0], : size[1]].flat)
            out[e, c, i, j] = _first_top(cells) if name == "max_pool" else sum(cells) / len(cells)
        return out

    def norm(self, name, x, eps):
        axes = (x.ndim - 1,) if name == "layer_norm" else (0, *range(2, x.ndim))
        n = int(np.prod([x.shape[axis] for axis in axes]))
        gaps = x - x.sum(axes, keepdims=True) / n
        return gaps / self.call("sqrt", (gaps * gaps).sum(axes, keepdims=True) / n + eps)

    def attention(self, q, k, v, heads, causal, scale):
        out = np.empty((*q.shape[:2], v.shape[2]), object)
        wide, deep = q.shape[2] // heads, v.shape[2] // heads
        for e, h, i in np.ndindex(len(q), heads, q.shape[1]):
            seen = slice(i + 1 if causal else None)
            own, its = slice(h * wide, (h + 1) * wide), slice(h * deep, (h + 1) * deep)
            scores = k[e, seen, own] @ q[e, i, own] * (scale or lifted(wide) ** -0.5)
            out[e, i, its] = self.call("softmax", scores) @ v[e, seen, its]
        return out

    def recurrent(self, name, x, w, u, bias):
        h = c = self.array(np.zeros((len(x), u.shape[1])))
        states = []
        for t in range(x.shape[1]):
            z = x[:, t] @ w.T + h @ u.T + (0 if bias is None else bias)
            if name == "lstm":
                i, f, g, o = map(self.call, "sigmoid sigmoid tanh sigmoid".split(), np.hsplit(z, 4))
                c = f * c + i * g
            states.append(h := o * self.call("tanh", c) if name == "lstm" else self.call("tanh", z))
        return np.stack(states, 1)


def _places(sides, size, stride, padding):
    room = [n + 2 * p - k for n, k, p in zip(sides, size, padding, strict=True)]
    if min(room) < 0:
        raise Unfit
    return [spare // step + 1 for spare, step in zip(room, stride, strict=True)]


def _first_top(cells):
    top = max(cells, key=lambda x: x.value)
    close = [x for x in cells if top.value - x.value < 1e-4]
    if len(close) > 1 and not all(x.whole for x in close):
        raise Unfit
    return top


def _with_axes(x, axes):
    return x.reshape((1,) * (axes - x.ndim) + tuple(x.shape))


class LayerGraph(Graph):
    reference, most_cells = Layers(), 144

    def __init__(self, seed):
        super().__init__(seed, formulas=3)

    def _shape(self):
        draw = self.draw
        sizes = [draw.randint(1, 2), draw.randint(1, 3), draw.randint(2, 4), draw.choice([3, 4, 6])]
        return tuple(sizes[draw.choice([0, 0, 1, 1, 2, 2, 3]) :])

    def _formula(self):
        term, kinds = (
            self.draw.choice([x for x in self._named if x.text in ("g0", *self.formulas)][-2:]),
            [],
        )
        layers = [self._conv, self._pool, self._norm, self._rows]
        layers += [self._attention, self._attention, self._recurrent]
        for _ in range(self.draw.randint(1, 2)):
            if self.draw.random() < 0.3:
                name = self.draw.choice(["relu", "tanh"])
                term = self.made(name + "({})", lambda lib, a, name=name: lib.call(name, a), term)
            words, term = self.draw.choice(layers)(term)
            kinds += words
        self.used |= {*kinds}
        return term

    def _pair_of(self, choices, axes):
        """One number for down and across, or an entry of two."""
        down, across = self.draw.choices(choices, k=2)
        if axes == 1 or self.draw.random() < 0.7:
            return str(across), (across if axes > 1 else choices[0], across)
        self.model[name := f"pair{len(self.model)}"] = [down, across]
        return name, (down, across)

    def _conv(self, x):
        draw, axes = self.draw, len(x.shape)
        size = [draw.randint(1, 3) for _ in x.shape[-2:]]
        filters = draw.randint(1, 3) if axes > 2 else 1
        operands = [x, self._of_shape((filters, x.shape[-3], *size) if axes > 2 else size)]
        operands += [self._of_shape((filters,))] * draw.randint(0, 1)
        step, stride = self._pair_of([1, 2, 3], axes)
        margin, padding = self._pair_of([0, 1, 2], axes)

        def conv(library, a, k, bias=None):
            out = library.conv(_with_axes(a, 4), _with_axes(k, 4), bias, stride, padding)
            return out.reshape(out.shape[-axes:])

        typed = f"conv({', '.join(['{}'] * len(operands))}, stride={step}, padding={margin})"
        words = [f"conv on {axes}", f"stride {stride[1]}", f"padding {padding[1]}"]
        return words, self.made(typed, conv, *operands)

    def _pool(self, x):
        name, axes = self.draw.choice(["max_pool", "max_pool", "avg_pool"]), len(x.shape)
        side, size = self._pair_of([1, 2, 2, 3], axes)
        step, stride = self._pair_of([1, 2], axes) if self.draw.random() < 0.6 else ("", size)

        def pool(library, a):
            out = library.pool(name, _with_axes(a, 4), size, stride)
            return out.reshape(out.shape[-axes:])

        return [name], self.made(f"{name}({{}}, {side}{step and ', stride=' + step})", pool, x)

    def _norm(self, x):
        name, eps = self.draw.choice(["layer_norm", "batch_norm"]), self.draw.choice([1e-5, 0.1])
        if name == "batch_norm" and (len(x.shape) < 2 or x.value.size == x.shape[1]):
            raise Unfit
        typed = name + ("({})" if eps == 1e-5 else "({}, eps=0.1)")
        return [name], self.made(typed, lambda library, a: library.norm(name, a, eps), x)

    def _attention(self, q):
        draw = self.draw
        if len(q.shape) not in (2, 3):
            raise Unfit
        *batch, tokens, width = q.shape
        heads = draw.choice([n for n in (1, 2, 3) if not width % n])
        tokens, causal = draw.choice([tokens, tokens, 3]), draw.random() < 0.5
        scale = draw.choice([None, 1, None, 0.4])
        k, v = (self._of_shape((*batch, tokens, n)) for n in (width, heads * draw.randint(1, 2)))

        def attend(library, *three):
            out = library.attention(*(_with_axes(a, 3) for a in three), heads, causal, scale)
            return out if batch else out[0]

        options = f"heads={heads}, causal={str(causal).lower()}" + f", scale={scale}" * bool(scale)
        words = [f"{heads} heads", f"causal {causal}", f"scale {scale}", f"attend {len(q.shape)}"]
        return words, self.made(f"attention({{}}, {{}}, {{}}, {options})", attend, q, k, v)

    def _recurrent(self, x):
        name, units = self.draw.choice(["rnn", "lstm"]), self.draw.randint(1, 2)
        if (axes := len(x.shape)) not in (2, 3):
            raise Unfit
        rows = units * (4 if name == "lstm" else 1)
        shapes = [(rows, x.shape[-1]), (rows, units), (rows,)][: self.draw.randint(2, 3)]

        def run(library, a, w, u, bias=None):
            out = library.recurrent(name, _with_axes(a, 3), w, u, bias)
            return out if axes == 3 else out[0]

        typed = f"{name}({', '.join(['{}'] * (1 + len(shapes)))})"
        return [f"{name} on {axes}"], self.made(typed, run, x, *map(self._of_shape, shapes))

    def _rows(self, table):
        if len(table.shape) not in (2, 3):
            raise Unfit
        shape = self.draw.choice([(3,), (2, 2)])
        rows = np.reshape(self.draw.choices(range(table.shape[0]), k=np.prod(shape)), shape)
        self.model[name := f"rows{len(self.model)}"] = (rows + 1).tolist()
        return ["embedding"], self.made(f"{{}}[{name}]", lambda _, a: a[rows], table)


EVERY_KIND = {
    *(f"{name} on {axes}" for name, axes in product(("rnn", "lstm"), (2, 3))),
    *(f"conv on {axes}" for axes in (1, 2, 3, 4)),
    *(f"{word} {n}" for n in (1, 2) for word in ("stride", "padding")),
    *"max_pool,avg_pool,layer_norm,batch_norm,embedding,stride 3,attend 2,attend 3".split(","),
    *"1 heads,2 heads,3 heads,causal True,causal False,scale None,scale 1,scale 0.4".split(","),
}
