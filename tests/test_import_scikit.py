"""scikit-learn's estimators, against their own answers and a wiggle of their own weights."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn import linear_model, preprocessing
from sklearn.base import is_classifier
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import tracer

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ROWS = np.random.default_rng(0).normal([0, 50, -3], [1, 20, 0.1], (30, 3))
THREE = np.array(["cat", "dog", "eel"])[np.arange(30) % 3]
TWO, AMOUNTS, TAGS = ROWS[:, 0] > 0, ROWS[:, :2] ** 2 / 50, (ROWS > [0, 50, -3]).astype(int)
SMALL = {"hidden_layer_sizes": (4, 3), "max_iter": 5, "random_state": 0}


def own_loss(fitted, rows, target):
    if not is_classifier(fitted):
        squares = np.mean((fitted.predict(rows) - target) ** 2)
        return squares / 2 if isinstance(fitted[-1], MLPRegressor) else squares
    chances = fitted.predict_proba(rows)
    if target.ndim == 2:
        return -np.log(np.where(target, chances, 1 - chances)).sum(1).mean()
    return -np.log(chances[fitted.classes_ == target[:, None]]).mean()


@pytest.mark.parametrize(
    ("scaler", "estimator", "target"),
    [
        (preprocessing.StandardScaler(), MLPClassifier(**SMALL), THREE),
        (preprocessing.MinMaxScaler(clip=True), MLPClassifier(activation="tanh", **SMALL), TWO),
        (preprocessing.RobustScaler(), MLPClassifier(activation="logistic", **SMALL), TAGS),
        (preprocessing.MaxAbsScaler(), MLPRegressor(**SMALL), AMOUNTS[:, 0]),
        ("passthrough", MLPRegressor(activation="identity", **SMALL), AMOUNTS),
        (preprocessing.StandardScaler(with_mean=False), linear_model.LogisticRegression(), THREE),
        ("passthrough", linear_model.LogisticRegression(fit_intercept=False), TWO),
        ("passthrough", linear_model.LinearRegression(), AMOUNTS[:, 0]),
        (preprocessing.StandardScaler(), linear_model.Ridge(), AMOUNTS),
    ],
)
def test_answers_losses_and_gradients_are_the_estimators_own(scaler, estimator, target):
    fitted, rows = make_pipeline(scaler, estimator).fit(ROWS, target), ROWS[:5] * 1.01
    t = tracer.trace(fitted, rows, target=target[:5])
    answer = (fitted.predict_proba if is_classifier(fitted) else fitted.predict)(rows)
    np.testing.assert_allclose(t["output"].exact, answer, atol=1e-12, strict=True)
    assert t["loss"].exact == pytest.approx(own_loss(fitted, rows, target[:5]))
    assert t["loss"].written == pytest.approx(t["loss"].exact, rel=0.02)
    name = "coefs_[0]" if hasattr(estimator, "coefs_") else "coef_"
    weights = estimator.coefs_[0] if hasattr(estimator, "coefs_") else estimator.coef_
    wiggled = np.zeros(weights.shape)
    for cell in np.ndindex(weights.shape):
        for move in (1e-6, -1e-6):
            weights[cell] += move
            wiggled[cell] += own_loss(fitted, rows, target[:5]) / (2 * move)
            weights[cell] -= move
    np.testing.assert_allclose(t.grad(name).exact, wiggled, rtol=1e-4, atol=1e-6, strict=True)


def test_a_data_frame_and_one_of_its_rows():
    frame = pytest.importorskip("pandas").DataFrame(ROWS, columns=list("abc"))
    fitted = linear_model.LogisticRegression().fit(frame, THREE)
    t = tracer.trace(fitted, frame.iloc[1], target="dog")
    assert t["loss"].exact == pytest.approx(-np.log(fitted.predict_proba(frame)[1, 1]))
    with pytest.raises(tracer.Refusal, match="same order"):
        tracer.trace(fitted, frame[list("cba")])


class Shifted(linear_model.LinearRegression):
    def predict(self, rows):
        return super().predict(rows) + 1


def logistic(*before):
    return make_pipeline(*before, linear_model.LogisticRegression()).fit(ROWS, THREE)


@pytest.mark.parametrize(
    ("made", "rows", "target", "said"),
    [
        (MLPClassifier, ROWS, None, "MLPClassifier is not fitted yet"),
        (DecisionTreeClassifier, ROWS, None, "DecisionTreeClassifier cannot be traced"),
        (lambda: logistic(PCA()), ROWS, None, "PCA cannot be traced in a pipeline"),
        (lambda: Shifted().fit(ROWS, TWO), ROWS, None, "its own answers differ"),
        (logistic, ROWS[:, :2], None, "has 2 features"),
        (logistic, ROWS * np.nan, None, "none missing"),
        (logistic, [["a", 1, 2]], None, "a table of numbers"),
        (logistic, ROWS[:2], ["cat", "cow"], "'cow' is not one of the estimator's classes"),
        (logistic, ROWS[:2], THREE[:3], "a list of 3; it needs a class for each of 2 rows"),
        (lambda: linear_model.Ridge().fit(ROWS, TWO), ROWS[:2], THREE[:2], "finite numbers"),
    ],
)
def test_what_cannot_be_traced_is_refused(made, rows, target, said):
    with pytest.raises(tracer.Refusal, match=said):
        tracer.trace(made(), rows, target=target)


def test_torch_is_not_imported():
    code = """
import sys, tracer
from sklearn.linear_model import Ridge
tracer.trace(Ridge().fit([[1], [2]], [1, 3]), [[4]], target=[2]).steps[0]
sys.exit("torch" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


SHOWING = """
import gc, signal, numpy as np, tracer
from sklearn.linear_model import Ridge
rows = np.random.default_rng(0).normal(size=(3, 3000))
t = tracer.trace(Ridge().fit(rows, [1, 2, 4]), rows[0], target=5)
signal.signal(signal.SIGTERM, print)
before = gc.get_threshold(), signal.getsignal(signal.SIGTERM)
t.show()
print("as it was:", before == (gc.get_threshold(), signal.getsignal(signal.SIGTERM)))
"""


def test_the_app_opens_saves_and_hands_the_process_back(tmp_path):
    terminal = pytest.importorskip("terminal").Terminal
    with terminal(sys.executable, "-c", SHOWING, cwd=tmp_path, size=(100, 30)) as screen:
        screen.wait_for("Ridge", 60)
        screen.press("S")
        screen.wait_for("ridge_edited.yaml")
        screen.press("enter")
        screen.wait_for("Saved as")
        screen.press("q")
        screen.wait_for("as it was: True")
    assert tracer.load(tmp_path / "ridge_edited.yaml").grad("coef_").shape == (3000,)
    assert (tmp_path / "ridge_edited.safetensors").exists()
