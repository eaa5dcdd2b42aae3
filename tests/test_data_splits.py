import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from tracer.data import mnist
from tracer.data.baseline import fit_baseline
from tracer.data.settings import BUILT_IN, Data
from tracer.data.splits import NotDownloaded, download_mnist, load_splits
from tracer.refusal import Refusal

NO_PRACTICE = (Decimal("0.7"), Decimal(0), Decimal("0.3"))


def load(source, outputs=1, regression=False, classes=(), **settings):
    data = Data(source, **settings)
    return load_splits(data, seed=42, outputs=outputs, regression=regression, classes=classes)


@pytest.fixture(autouse=True)
def openml(tmp_path, monkeypatch):
    """An empty cache and no network. Call it with a function to stand in for OpenML."""

    def serve(fetch):
        monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch)

    monkeypatch.setattr(mnist, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    serve(lambda **_: pytest.fail("nothing should be downloaded"))
    return serve


def test_settings_import_no_heavy_library():
    script = "import sys, tracer.data.settings; assert not {'numpy', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[1], check=True)


def test_wisconsin_follows_the_usual_recipe():
    x, benign = load_breast_cancer(return_X_y=True)
    rest, test, rest_y, test_y = train_test_split(x, 1 - benign, test_size=0.2, random_state=42)
    train, practice, _, _ = train_test_split(rest, rest_y, test_size=0.25, random_state=42)
    scaler = StandardScaler().fit(train)
    splits = load("breast_cancer")
    assert [len(split) for split in splits.by_name.values()] == [341, 114, 114]
    for split, raw in zip(splits.by_name.values(), [train, practice, test], strict=True):
        assert np.array_equal(split.raw, raw)
        assert np.array_equal(x[split.rows - 1], raw)
        assert np.allclose(split.inputs, scaler.transform(raw))
        assert np.array_equal(split.inputs, (raw - splits.centre) / splits.spread)
    assert np.array_equal(splits.test.targets[:, 0], test_y)
    assert "1 = malignant (212 rows)" in splits.summary[1]
    assert round(fit_baseline(splits).scores["test"], 3) == 0.982


def test_a_lesson_may_turn_the_classes_round():
    turned = load("breast_cancer", classes=("Malignant", "Benign"))
    assert np.array_equal(turned.test.targets, 1 - load("breast_cancer").test.targets)


def test_digits_are_one_hot_pictures_over_one_maximum():
    splits = load("digits", outputs=10, scale="max", split=NO_PRACTICE)
    assert splits.validation.inputs.shape == (0, BUILT_IN["digits"].features)
    assert np.array_equal(splits.train.inputs, splits.train.raw / 16)
    assert splits.picture == (8, 8)
    assert set(splits.train.targets.sum(axis=1)) == {1}
    with pytest.raises(Refusal, match="give it 10 units"):
        load("digits", outputs=3)


@pytest.mark.parametrize("scale", ["standard", "max", "none"])
def test_a_straight_line_with_a_constant_column_is_fitted_exactly(tmp_path, scale):
    path = tmp_path / "line.csv"
    path.write_text("x,same,y\n" + "".join(f"{x},0.1,{3 * x + 1}\n" for x in range(20)))
    splits = load(path, regression=True, scale=scale)
    assert np.abs(splits.test.inputs[:, 1]).max() <= 0.1
    assert fit_baseline(splits).scores["test"] == pytest.approx(0, abs=1e-12)


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("x,label\n" + "1,a\n2,b\n" * 5)
    assert load(path) is load(path)
    path.write_text("x,label\n1,a\n2,b\n")
    with pytest.raises(Refusal, match="too few"):
        load(path)


def test_mnist_says_how_to_go_on_until_it_is_downloaded(openml):
    with pytest.raises(NotDownloaded, match=r"--download.*--data train.csv"):
        load("mnist", outputs=10)
    pixels = np.random.default_rng(0).integers(0, 256, (1500, 784)).astype(float)
    openml(lambda **_: (pixels, (np.arange(1500) % 10).astype(str).astype(object)))
    saved = download_mnist()
    test = load("mnist", outputs=10, scale="max").test
    assert np.allclose(test.inputs, pixels[test.rows - 1] / 255)
    assert np.array_equal(test.targets.argmax(axis=1), (test.rows - 1) % 10)
    assert (test.raw.dtype, test.inputs.dtype) == (np.uint8, np.float32)
    saved.write_bytes(b"damaged")
    with pytest.raises(NotDownloaded, match="cannot be read"):
        load("mnist", outputs=10, scale="max")


def test_an_offline_download_is_refused(openml):
    def offline(**_):
        raise URLError("no route")

    openml(offline)
    with pytest.raises(Refusal, match=r"no route.*--data"):
        download_mnist()


def test_a_download_that_hangs_is_given_up(openml):
    released = threading.Event()
    openml(lambda **_: released.wait())
    with pytest.raises(Refusal, match="no answer"):
        download_mnist(answer_seconds=0.01)
    released.set()
