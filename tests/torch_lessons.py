"""A page's formulas worked in PyTorch, from the lesson file alone."""

import re

import torch
import torch.nn.functional as F


def tensor(numbers):
    return torch.as_tensor(numbers, dtype=torch.float64)


def pick(table, *indices):
    """Counted from 1, with both ends included."""

    def shifted(index):
        if isinstance(index, slice):
            return slice(index.start and index.start - 1, index.stop)
        return torch.as_tensor(index).long() - 1

    whole = (
        torch.stack(table) if isinstance(table, list) else table
    )  # a layer keeps its steps apart
    return whole[tuple(map(shifted, indices))]


def conv(x, kernel, bias=None, **window):
    if kernel.dim() == 4:
        return F.conv2d(x, kernel, bias, **window)
    return (F.conv1d, F.conv2d)[x.dim() - 1](x[None], kernel[None, None], **window)[0]


def pool(name):
    return lambda x, size, stride=None: getattr(F, f"{name}{min(x.dim(), 2)}d")(
        x[None], size, stride
    )[0]


FUNCTIONS = {
    **{name: getattr(torch, name) for name in "sum mean sqrt exp relu sigmoid tanh".split()},
    "ln": torch.log,
    "max": lambda a, b: torch.maximum(tensor(a), tensor(b)),
    "dot": torch.inner,
    "total": lambda x: x.sum(-1),
    "total_down": lambda x: x.sum(0),
    "transpose": torch.t,
    "softmax": lambda x: x.softmax(-1),
    "stack": lambda *parts: torch.stack(parts),
    "join": lambda *parts: torch.cat([torch.atleast_1d(tensor(x)) for x in parts]),
    "conv": conv,
    "max_pool": pool("max_pool"),
    "avg_pool": pool("avg_pool"),
    "pick": pick,
    "s_": type("Slices", (), {"__getitem__": lambda _, x: x if type(x) is tuple else (x,)})(),
    "true": True,
}


class Page:
    """Layers are written out, for their inner results, and held to PyTorch's own."""

    def __init__(self, entries, training=None, borrowed=None):
        self.entries = {k: x if isinstance(x, dict) else {"value": x} for k, x in entries.items()}
        self.training, self.borrowed = training or {}, borrowed or {}

    def value(self, name):
        name, _, updates = name.partition("@")
        known = self.after(int(updates or 0))
        base = max((x for x in known if re.fullmatch(rf"{x}(_\d+)*", name)), key=len)
        cell = [int(k) for k in name[len(base) :].split("_")[1:]]
        return pick(known[base], *cell).detach().flatten().tolist()

    def after(self, updates):
        given = {
            name: tensor(x["value"]).requires_grad_()
            for name, x in self.entries.items()
            if not isinstance(x["value"], str)
        }
        learnt = {name: x for name, x in given.items() if self.entries[name].get("learn")}
        optimiser = updates and self.optimiser(learnt.values())
        for _ in range(updates):
            optimiser.zero_grad()
            self.forward(given)["loss"].sum().backward()
            optimiser.step()
        known = self.forward(given)
        for name, x in learnt.items() if updates else ():
            state = optimiser.state[x]
            known["v" + name] = state.get("momentum_buffer", state.get("exp_avg_sq"))
            known["m" + name] = state.get("exp_avg")
        return self.gradients(known) | known

    def optimiser(self, parameters):
        keys = dict(self.training)
        kind = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[keys.pop("optimizer", "sgd")]
        return kind(parameters, lr=keys.pop("learning_rate"), **keys)

    def gradients(self, known):
        def of(x):
            if isinstance(x, list):
                return [of(step) for step in x]
            keys = {"retain_graph": True, "materialize_grads": True}
            return torch.autograd.grad(known["loss"].sum(), x, **keys)[0]

        def flows(x):
            return isinstance(x, list) or (x is not None and x.requires_grad)

        return {"d" + k: of(x) for k, x in known.items() if flows(x)} if "loss" in known else {}

    def forward(self, given):
        self.known = known = self.borrowed | given
        layers = ("layer_norm", "batch_norm", "attention", "rnn", "lstm")
        names = FUNCTIONS | {name: getattr(self, name) for name in layers}
        for name, entry in self.entries.items():
            if name not in given:
                self.name = name
                formula = re.sub(r"(\w+)\[(.*?)\]", r"pick(\1, *s_[\2])", entry["value"])
                formula = re.sub(r"\b([a-z]+)_(\d)\b", r"pick(\1, \2)", formula)
                known[name] = eval(formula.replace("^", "**"), names | known)
        return known

    def keep(self, result, torchs, **inner):
        assert torch.allclose(result, torchs.reshape(result.shape))
        self.known |= {f"{self.name}_{kind}": x for kind, x in inner.items()}
        return result

    def norm(self, x, axis, torchs):
        mean, variance = x.mean(axis, keepdim=True), x.var(axis, correction=0, keepdim=True)
        return self.keep((x - mean) / variance.sqrt(), torchs, mean=mean, variance=variance)

    def layer_norm(self, x, eps):
        return self.norm(x, -1, F.layer_norm(x, x.shape[-1:], eps=eps))

    def batch_norm(self, x, eps):
        return self.norm(x, 0, F.batch_norm(x, None, None, training=True, eps=eps or 1e-30))

    def attention(self, q, k, v, causal=False):
        scores = q @ k.T
        scaled = scores / q.shape[-1] ** 0.5
        hidden = torch.ones_like(scores).triu(1).bool() & causal
        weights = scaled.masked_fill(hidden, -torch.inf).softmax(-1)
        torchs = F.scaled_dot_product_attention(q, k, v, is_causal=causal)
        return self.keep(weights @ v, torchs, scores=scores, scaled=scaled, weights=weights)

    def rnn(self, x, w, u):
        w, u = torch.atleast_2d(tensor(w), tensor(u))
        z, h = [], [tensor([0])]
        for word in x:
            z.append(w @ word + u @ h[-1])
            h.append(z[-1].tanh())
        return self.keep_steps(torch.nn.RNN, (x, w, u, tensor([0])), z=z, h=h[1:])

    def lstm(self, x, w, u, bias=None):
        bias = tensor([0] * 4) if bias is None else bias
        gates, c, h = [], [tensor([0])], [tensor([0])]
        for word in x:
            i, f, g, o = (w @ word + u @ h[-1] + bias).chunk(4)
            gates.append(i.sigmoid())
            c.append(f.sigmoid() * c[-1] + gates[-1] * g.tanh())
            h.append(o.sigmoid() * c[-1].tanh())
        return self.keep_steps(torch.nn.LSTM, (x, w, u, bias), i=gates, c=c[1:], h=h[1:])

    def keep_steps(self, kind, arguments, **inner):
        x, w, u, bias = arguments
        module = kind(x.shape[1], 1).double()
        names = dict(module.named_parameters())
        module.load_state_dict(dict(zip(names, (w, u, bias, 0 * bias), strict=True)))
        return self.keep(torch.stack(inner["h"]), module(x)[0], **inner)
