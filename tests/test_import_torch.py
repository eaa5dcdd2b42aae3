"""PyTorch's operations, family by family, against autograd."""

import subprocess
import sys

import numpy as np
import pytest
from table_lines import redo

import tracer

torch = pytest.importorskip("torch")
nn, F = torch.nn, torch.nn.functional


class Formula(nn.Module):
    """A function of learnt tensors of these shapes. Its input only scales the first."""

    def __init__(self, function, *shapes):
        super().__init__()
        self.function, self.each = function, nn.ParameterList(map(torch.randn, shapes))

    def forward(self, x):
        first, *others = self.each
        return self.function(first * x, *others)


def weighed(output):
    """A loss that tells every cell of every output apart."""
    cells = torch.cat([x.flatten() for x in torch.utils._pytree.tree_leaves(output)])
    return (cells * torch.arange(len(cells), dtype=cells.dtype).sin()).sum()


def agrees(model, *inputs, target=None, loss=weighed):
    t = tracer.trace(model, *inputs, target=target, loss=loss)
    output = model(*inputs)
    value = loss(output) if target is None else loss(output, target)
    value.backward()
    assert t["loss"].exact == pytest.approx(value.item(), abs=1e-9)
    for name, x in model.named_parameters(remove_duplicate=False):
        theirs = np.zeros(x.shape) if x.grad is None else x.grad.numpy()
        np.testing.assert_allclose(t.grad(name).exact, theirs, rtol=0, atol=1e-8, strict=True)
    # The paper's own pass, which rounds, must come close too.
    assert t["loss"].written == pytest.approx(value.item(), rel=0.01, abs=0.02)
    assert t.steps[-1].phase == "backward"
    return t


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def into_zeros(a):
    grid = torch.zeros(4, 3, 4, dtype=a.dtype)
    grid[1:3] = a
    grid[:, 0].mul_(a[0, 0]).add_(1)
    return grid


CUBE, PICTURES = (2, 3, 4), (2, 4, 5, 6)
MASK = torch.tensor([[True, False, True, True]] * 3)
CLASSES = torch.tensor([2, 0, 3])
HALVES = torch.linspace(0, 1, 12, dtype=torch.float64).reshape(3, 4)
FAMILIES = {
    "moves": (
        lambda a: [
            *(a.permute(2, 0, 1), a.mT, a[:, 1:, ::2], a[1, :, -1], a.flip(1), a.roll(1, 2)),
            *(a.reshape(4, 6).T, a[:, [2, 2, 0]], a[:1].expand(3, 3, 4), a.repeat(1, 2, 1)),
            *(torch.cat([a, a * a], 1), torch.stack([a, -a], -1), a.unfold(2, 2, 1), a.tril()),
            *(F.pad(a, (1, 2)), F.pad(a, (1, 0), value=2.5), F.pad(a, (2, 1), "reflect")),
            *(a.diagonal(0, 1, 2), a.repeat_interleave(2, 1), *a.chunk(2, 2), into_zeros(a)),
        ],
        CUBE,
    ),
    "activations": (
        lambda a, slope: [
            *(f(a) for f in (F.relu, F.gelu, F.silu, F.mish, F.elu, F.selu, F.celu, F.relu6)),
            *(f(a) for f in (F.leaky_relu, F.softplus, F.logsigmoid, F.softsign, F.hardswish)),
            *(f(a) for f in (F.hardsigmoid, F.tanhshrink, F.glu, torch.sigmoid, F.softshrink)),
            *(F.gelu(a, approximate="tanh"), F.leaky_relu(a, 0.2), F.prelu(a, slope)),
            *(a.softmax(1), a.log_softmax(0), F.softplus(a * 20), F.softplus(a * 0)),
            *((a * 0).clamp(0, 1), a.clamp(-0.5, 0.123456789), (a * 0).relu_()),
        ],
        CUBE,
        (3,),
    ),
    "arithmetic": (
        lambda a, b: [
            *(1 - a, a / (b * b + 1), a.abs() ** 1.5, 2**a, torch.add(a, b, alpha=2), a.max(b)),
            *(torch.where(a > b, a, b * b), a.masked_fill(~MASK, -torch.inf).softmax(-1)),
            *(a * ((a > 0) & (a <= b)), a.sum((0, 2)), a.mean(1, keepdim=True), a.amin(2)),
            *(a.relu().max(1).values, a.var(2), a.std(), F.normalize(a), a.logsumexp(1)),
            torch.where(MASK, a, torch.finfo(a.dtype).min).softmax(-1),
            *(a.cumsum(1), a @ b, b @ a.mT, torch.einsum("bik,bjk->bij", a, a), b @ b),
        ],
        CUBE,
        (4,),
    ),
    "windows": (
        lambda a, k, b: [
            F.conv2d(a, k, b, stride=(2, 1), padding=1),
            F.conv2d(a, k[:, :2], groups=2, dilation=2, padding=2),
            F.conv2d(a, k, padding="same"),
            F.conv1d(a[:, :, 0], k[:, :, 0], b, stride=2, padding=1),
            F.conv3d(a[:, None], k[:, None]),
            F.conv_transpose2d(a[:, :2, :2, :3], k, stride=2, padding=1, output_padding=1),
            *(F.max_pool2d(a, 3, 2, 1), F.max_pool2d(a, 2, ceil_mode=True)),
            *(F.avg_pool2d(a, 3, 2, 1), F.avg_pool2d(a, 3, 2, 1, True, False)),
            *(F.max_pool1d(a[0], 2), F.avg_pool1d(a[0], 3, 1), F.adaptive_avg_pool2d(a, 1)),
            *(F.adaptive_max_pool2d(a, (2, 3)), F.interpolate(a, scale_factor=2)),
            F.interpolate(a[:1, :1], scale_factor=2, mode="bilinear"),
        ],
        PICTURES,
        (2, 4, 3, 2),
        (2,),
    ),
    "norms and attention": (
        lambda a, g: [
            *(F.layer_norm(a, (5, 6)), F.group_norm(a, 2, g, -g), F.rms_norm(a, (6,))),
            *(F.instance_norm(a, weight=g, bias=g), F.dropout(a, 0.3), F.dropout2d(a.mT)),
            F.scaled_dot_product_attention(a, a.flip(2), a, is_causal=True, scale=0.3),
            F.scaled_dot_product_attention(a, a[:, :2], a[:, 2:], enable_gqa=True),
            F.scaled_dot_product_attention(a[..., :3, :], *[a[..., 1:, :]] * 2, MASK, 0.2),
            F.embedding(CLASSES, a[0, 0], padding_idx=0),
        ],
        PICTURES,
        (4,),
    ),
    "losses": (
        lambda a: [
            *(f(a, HALVES) for f in (F.mse_loss, F.l1_loss, F.huber_loss, F.smooth_l1_loss)),
            *(F.cross_entropy(a, CLASSES), F.cross_entropy(a, HALVES.softmax(1))),
            F.cross_entropy(a, CLASSES, HALVES[1], ignore_index=0, label_smoothing=0.1),
            F.cross_entropy(a.T[None], CLASSES[None], reduction="none"),
            *(F.binary_cross_entropy(a.sigmoid(), y) for y in (HALVES, HALVES.round())),
            F.binary_cross_entropy_with_logits(a, HALVES, HALVES, pos_weight=HALVES[2]),
            F.binary_cross_entropy_with_logits(a * 0, HALVES, reduction="sum"),
            F.kl_div(a.log_softmax(1), HALVES.softmax(1), reduction="batchmean"),
            F.nll_loss(a[0], CLASSES[0]),
        ],
        (3, 4),
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_gradients_are_autograds(family):
    agrees(Formula(*FAMILIES[family]).double(), torch.tensor([0.9], dtype=torch.float64))


@pytest.mark.parametrize("kind", ["RNN", "LSTM", "GRU"])
@pytest.mark.parametrize("has_start", [False, True])
def test_recurrent_layers(kind, has_start):
    options = {
        "bidirectional": True,
        "dropout": 0.3,
        "batch_first": has_start,
        "bias": not has_start,
    }
    model, x = getattr(nn, kind)(2, 3, 2, **options).double(), torch.randn(3, 3, 2).double()
    h = torch.randn(4, 3, 3).double()
    agrees(model, x, *[(h, -h) if kind == "LSTM" else h] * has_start)


def test_a_transformer_with_masks_and_its_lines():
    model = nn.Transformer(4, 2, 1, 1, 6, batch_first=True).double()
    x, ahead = torch.randn(3, 4, 4).double(), nn.Transformer.generate_square_subsequent_mask(4)
    t = agrees(model, x, -x, None, ahead.double(), None, ~MASK)  # it asks if `ahead` is causal
    for k in range(0, len(t.steps), len(t.steps) // 100):
        redo(t.steps[k].op, t.steps[k].operands, t.steps[k].result, t.steps[k].places)


class Net(nn.Module):
    def __init__(self, last=lambda net, x: x):
        super().__init__()
        self.fc1, self.norm, self.drop = nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout(0.25)
        self.fc2, self.last = nn.Linear(4, 4), last
        self.fc2.weight = self.fc1.weight

    def forward(self, x):
        return self.last(self, self.fc2(self.drop(self.norm(self.fc1(x)).relu_())))


ROWS, ANSWERS, LOSS = np.linspace(-2, 3, 12).reshape(3, 4) ** 2, [2, 0, 3], nn.CrossEntropyLoss()


@pytest.mark.parametrize("is_training", [True, False])
def test_tied_weights_batch_norm_and_dropout_in_either_mode(is_training):
    model, x = Net().double(), torch.tensor(ROWS)
    model(x)  # so that its running figures are not the first ones
    t = agrees(model.train(is_training), x, target=CLASSES, loss=LOSS)
    assert ("drop_keep" in t, "norm_running_var" in t) == (is_training, not is_training)
    assert t.names[:2] == ["x", "fc1_weight"] and "fc2_weight" not in t.names
    assert (t["fc2"].exact == t["output"].exact).all()


def test_the_model_and_the_random_state_are_left_as_they_were():
    model, x = Net(lambda net, x: x + np.random.rand()), torch.tensor(ROWS).float().requires_grad_()
    model.drop.eval()
    model.fc1.bias.grad = torch.ones(4)

    def state():
        tensors = (*model.state_dict().values(), model.fc1.bias.grad, x, torch.get_rng_state())
        modes = [module.training for module in model.modules()]
        return [y.tolist() for y in tensors], modes, str(np.random.get_state()[1:3])

    before = state()
    with torch.no_grad():
        tracer.trace(model, x, target=ANSWERS, loss=LOSS)
    assert state() == before and model.fc1.weight.grad is None and x.grad is None


def test_a_penalty_on_the_users_own_parameters_is_differentiated():
    model = Net().double()
    agrees(model, torch.tensor(ROWS), loss=lambda y: y.sum() + model.fc1.weight.square().sum())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("given", [ROWS.round(), ROWS.round().astype(int).tolist()])
def test_arrays_and_whole_numbers_become_the_models_floats(dtype, given):
    model = Net(lambda net, x: (x, x.argmax(1), -x)).eval().to(dtype)
    t = tracer.trace(model, given, target=np.array(ANSWERS, "int32"), loss=LOSS)
    output = model.double()(torch.tensor(ROWS.round()))[0].detach()
    assert t["output"].exact == pytest.approx(output.numpy(), abs=1e-12)
    assert (t["output2"].exact == -t["output"].exact).all()
    assert t["loss"].exact == pytest.approx(LOSS(output, CLASSES).item())


def test_a_saved_model_opens_where_torch_cannot_be_imported(tmp_path):
    model = nn.Sequential(nn.Embedding(900, 6), nn.Flatten(), nn.Linear(12, 4))
    t = tracer.trace(model, [[899, 0]], target=3, loss=LOSS, learning_rate=0.5)
    t.save(tmp_path / "mine.yaml")
    code = "import sys; sys.modules['torch'] = None; import tracer; t = tracer.load(sys.argv[1]); "
    code += "print(t.grad('0.weight').exact.sum(), t.steps[-1])"
    said = subprocess.check_output([sys.executable, "-c", code, tmp_path / "mine.yaml"], text=True)
    assert said.strip() == f"{t.grad('0.weight').exact.sum()} {t.steps[-1]}"
    assert (tmp_path / "mine.safetensors").exists() and t.steps[-1].phase == "update"


class Reversed(torch.autograd.Function):
    forward = staticmethod(lambda context, x: x * 1)
    backward = staticmethod(lambda context, blame: -blame)


@pytest.mark.parametrize(
    ("last", "said"),
    [
        (lambda net, x: x.sort().values, r"`sort` cannot be traced, in Net\n.*py:\d+: .*x\.sort"),
        (lambda net, x: x if x.sum() > 0 else -x, r"(?s)an `if`.*py:\d+: .*x if x.sum"),
        (lambda net, x: x * x.detach(), "`detach`, which holds back a gradient"),
        (
            lambda net, x: x.gather(1, x.argsort()),
            "`gather`, with indices that the model works out",
        ),
        (lambda net, x: x.long() * x, "makes whole numbers"),
        (lambda net, x: Reversed.apply(x), "the gradient of fc1.weight is 200% away"),
        (lambda net, x: x.masked_fill(~MASK, -1e9), "its output is 100% away"),
        (lambda net, x: x.log(), "NaN or an infinity"),
    ],
)
def test_what_cannot_be_written_is_refused(last, said):
    with pytest.raises(tracer.Refusal, match=said):
        tracer.trace(Net(last), ROWS, target=ANSWERS, loss=LOSS)


def test_a_wrong_rule_is_caught_by_the_check(monkeypatch):
    from tracer.importers.pytorch.arithmetic import TEMPLATES

    monkeypatch.setitem(TEMPLATES, "relu", "relu({0}) * 1.02")
    with pytest.raises(tracer.Refusal, match="would not be this model's"):
        tracer.trace(Net(), ROWS)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"target": ANSWERS}, "needs a loss"),
        ({"target": ANSWERS, "loss": nn.CrossEntropyLoss}, "an instance"),
        ({"target": list("abc"), "loss": LOSS}, "each class as its number"),
        ({"target": [0, 1], "loss": LOSS}, "output of 3×4 and a target of a list of 2"),
        ({"target": [1.0, 2, 3, 4], "loss": nn.MSELoss()}, "would stretch"),
        ({"loss": lambda y: y * y}, "one number, but it is 3×4"),
    ],
)
def test_a_hurried_call_is_told_what_to_do(options, said):
    with pytest.raises(tracer.Refusal, match=said):
        tracer.trace(Net(), ROWS, **options)
