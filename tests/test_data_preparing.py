"""Categories, missing cells, left-out columns and scaled targets, from the file to the pencil."""

import csv
import io
import json
from pathlib import Path
from random import Random

import course_files
import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tracer.cli import run
from tracer.content.blocks import Paragraph, text_of
from tracer.course.document import DataFile
from tracer.course.load import load, read
from tracer.data.settings import Data
from tracer.data.splits import load_splits
from tracer.lesson.lesson import splits_of
from tracer.train.fit import Fit

LINEAR = "layers: [{units: 3, activation: tanh}, {units: 1}]\ntraining: {epochs: 3}\n"


@pytest.fixture(autouse=True)
def tracer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(list(arguments)), "".join(capsys.readouterr()))


def splits(text, label=None, regression=False, outputs=1, **keys):
    (path := Path("own.csv").resolve()).write_text(text)
    return load_splits(Data(path, label, **keys), seed=42, outputs=outputs, regression=regression)


def table(**columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def noise(count=40):
    random = Random(count)
    return [round(random.gauss(0, 1), 3) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "label", "inputs"),
    [
        ("titanic", "Survived", 7),
        ("penguins", None, 6),
        ("auto_mpg", "1", 4),
        ("insurance", "charges", 8),
        ("housing", "14", 13),
    ],
)
def test_a_course_file_trains_unedited_to_about_the_baseline(tracer, name, label, inputs):
    Path("own.data").write_text(getattr(course_files, name)())
    Path("week 1").mkdir()
    lesson = "week 1/own.yaml"
    assert (
        tracer("new", lesson, "--data", "own.data", *(["--label", label] if label else []))[0] == 0
    )
    assert load(Path(lesson)).lesson.input_count == inputs
    result = json.loads(tracer("train", lesson, "--json")[1])
    baseline, guess = result["baseline"]["test"], result["guess"]["test"]
    if "accuracy" in result:
        assert result["accuracy"]["test"] >= baseline - 0.03 > guess
    else:
        assert result["error"]["test"] <= 1.05 * baseline < guess


def test_new_puts_pixels_on_one_scale_with_a_unit_for_each_class(tracer):
    pixels = np.random.default_rng(0).integers(0, 256, (64, 36))
    columns = {f"pixel{k}": column for k, column in enumerate(pixels)}
    Path("own.csv").write_text(table(label=[*range(12)] * 3, **columns))
    assert tracer("new", "own.yaml", "--data", "own.csv")[0] == 0
    lesson = load(Path("own.yaml")).lesson
    assert (lesson.data.scale, lesson.layers[-1].units, lesson.loss) == ("max", 12, "cross_entropy")


def test_new_writes_nothing_until_it_knows_the_answer_column(tracer):
    Path("own.csv").write_text(course_files.insurance())
    status, said = tracer("new", "own.yaml", "--data", "own.csv")
    assert status == 2 and '"charges"' in said and "--label" in said
    assert not Path("own.yaml").exists()


@pytest.mark.parametrize("missing", ["mean", "median"])
def test_the_inputs_are_those_of_a_pipeline_fitted_on_the_training_rows(missing):
    text = course_files.titanic()
    ours = splits(text, "Survived", missing=missing)
    cells = np.array(
        [[cell or np.nan for cell in row] for row in csv.reader(io.StringIO(text))], object
    )
    numbers = make_pipeline(SimpleImputer(strategy=missing), StandardScaler())
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(drop="if_binary"))
    steps = (numbers, [2]), (words, [4]), (numbers, [5, 7]), (words, [9])
    theirs = make_column_transformer(*steps).fit(cells[ours.train.rows - 1])
    for split in ours.by_name.values():
        np.testing.assert_allclose(split.inputs, theirs.transform(cells[split.rows - 1]), atol=1e-9)
    assert ours.feature_names[1:5] == ("Sex = male", "Age", "Fare", "Embarked = C")
    said = "\n".join(ours.summary)
    for told in '"Name"), names', '"Ticket"), names', '"Cabin"), mostly', "Filled: Embarked, 2 ":
        assert told in said


@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_another_locale_gives_the_same_splits(delimiter):
    text, saved = course_files.titanic(), io.StringIO()
    rows = ([cell.replace(".", ",") for cell in row] for row in csv.reader(io.StringIO(text)))
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    inputs = splits(text, "Survived").train.inputs
    assert np.array_equal(splits(saved.getvalue(), "Survived").train.inputs, inputs)


@pytest.mark.parametrize("mark", ["", "?", "NA", " nan ", "#N/A", "-", "."])
def test_every_mark_of_a_missing_number_is_filled(mark):
    found = splits(table(label="ab" * 20, x=[mark, 4, 4, 4] * 10), scale="none")
    assert set(found.train.inputs[:, 0]) == {4}
    assert "x, 10 missing cells" in found.summary[-1]


def test_the_lesson_may_choose_otherwise():
    def chosen(**keys):
        return splits(course_files.titanic(), "Survived", **keys)

    assert chosen(columns=("fare", "1")).feature_names == ("Fare", "PassengerId")
    assert "Fare" not in chosen(leave_out=("Fare",)).feature_names
    assert chosen(categories=("Pclass",)).feature_names[:3] == tuple(f"Pclass = {k}" for k in "123")
    ordinal = chosen(columns=("Embarked",), coding="ordinal", scale="none").train.inputs
    assert set(ordinal[:, 0]) == {0, 1, 2}
    dropped = chosen(columns=("Embarked",), missing="drop")
    assert "Left out: 2 rows with a missing cell (lines 401, 801)" in dropped.summary
    assert sum(map(len, dropped.by_name.values())) == 889


def test_rows_with_no_answer_are_left_out_and_named():
    found = splits(table(x=noise(), y=["NA", *noise(39)]), regression=True)
    assert "Left out: 1 row with no y (line 2)" in found.summary


def test_a_category_that_training_never_saw_is_all_zeros():
    unseen = splits(table(x=noise(), label="ab" * 20)).test.rows[0] - 2
    towns = ["Ayr" if k == unseen else "XYZ"[k % 3] for k in range(40)]
    found = splits(table(town=towns, label="ab" * 20))
    assert found.test.inputs.sum(axis=1).tolist() == [0] + [1] * 7


@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_alone_is_read(header):
    text = table(wet=[True, False] * 20, doors=["2", "3", "4", "5more"] * 10, fate="ab" * 20)
    words = text.replace("2,", "two,").replace("3,", "three,").replace("4,", "four,")
    for form in text, words:
        found = splits(form if header else form.partition("\n")[2], "3")
        assert (len(found.feature_names), sum(map(len, found.by_name.values()))) == (5, 40)


def test_spellings_are_one_category_and_dates_are_left_out():
    days = [f"{k % 28 + 1}.{k // 28 + 1}.2024" for k in range(40)]
    found = splits(
        table(day=days, sex=["male", "female", " Male.", "female"] * 10, label="ab" * 20)
    )
    assert found.feature_names == ("sex = male",)


def test_a_category_is_not_shrunk_by_the_largest_number():
    found = splits(table(pay=[500, 1000] * 20, job="pqqp" * 10, label="ab" * 20), scale="max")
    assert found.train.inputs.max(axis=0).tolist() == [1, 1]


COUNTERS = {
    "from 1": range(1, 41),
    "shuffled": Random(0).sample(range(40), 40),
    "with rows deleted": [k for k in range(1, 45) if k % 11],
}


@pytest.mark.parametrize("heading", ["X", "Obs", "subject", "Nummer"])
@pytest.mark.parametrize("counter", COUNTERS.values(), ids=COUNTERS)
def test_a_row_counter_is_left_out_under_any_heading(heading, counter):
    found = splits(table(a=noise(), **{heading: counter}, label="a" * 20 + "b" * 20))
    assert found.feature_names == ("a",) and "a row counter" in found.summary[-1]


def test_the_axis_of_a_regression_is_no_row_counter():
    text = table(day=range(40), rain=noise(), y=range(0, 80, 2))
    assert splits(text, regression=True).feature_names == ("day", "rain")


def test_every_candidate_for_the_answer_is_listed_and_label_picks_one(tracer):
    Path("own.csv").write_text(table(x=noise(), **{f"c{k}": "01" * 20 for k in range(6)}))
    status, said = tracer("train", "wisconsin", "--data", "own.csv")
    assert status == 2 and all(f'"c{k}"' in said for k in range(6))
    assert "Label: c4" in tracer("train", "wisconsin", "--data", "own.csv", "--label", "c4")[1]
    assert tracer("train", "wisconsin", "--label", "c4")[0] == 2


def test_a_label_survives_a_reload():
    Path("lesson.yaml").write_text(LINEAR + "data: {source: own.csv, label: age}")
    old = load(Path("lesson.yaml"), DataFile(label="bmi"))
    assert load(old.path, old.data_file).lesson.data.label == "bmi"


def insurance(keys="", rest=LINEAR):
    Path("own.csv").write_text(course_files.insurance().replace(",male,", ",,", 1))
    text = f"data: {{source: own.csv, label: charges, {keys}}}\n{rest}"
    Path("lesson.yaml").write_text(text)
    return read(text, Path("lesson.yaml").resolve())


def test_a_target_is_scaled_and_its_errors_are_in_its_own_units(tracer):
    fit = Fit(insurance().lesson)
    fit.train(3)
    charges = np.genfromtxt("own.csv", delimiter=",", usecols=5)
    train, test = charges[fit.splits.train.rows - 1], charges[fit.splits.test.rows - 1]
    said = fit.answers(fit.splits.test).outputs[:, 0] * train.std() + train.mean()
    result = json.loads(tracer("train", "lesson.yaml", "--json")[1])
    assert result["error"]["test"] == pytest.approx(np.sqrt(np.mean((said - test) ** 2)))
    assert result["guess"]["test"] == pytest.approx(np.sqrt(np.mean((train.mean() - test) ** 2)))
    assert f"{result['baseline']['test']:,.0f}" in tracer("train", "lesson.yaml")[1]


@pytest.mark.parametrize(
    ("keys", "activation", "is_scaled"),
    [
        ("scale_target: false", "linear", False),
        ("scale: none", "linear", False),
        ("scale: none, scale_target: true", "linear", True),
        ("", "relu", False),
    ],
)
def test_when_a_target_is_scaled(keys, activation, is_scaled):
    lesson = insurance(keys, f"layers: [{{units: 1, activation: {activation}}}]").lesson
    assert (splits_of(lesson).train.targets.max() < 10) == is_scaled


def test_a_traced_row_is_filled_coded_scaled_and_read_back(tracer):
    lines = course_files.insurance().splitlines()
    row = next(n for n, line in enumerate(lines, 1) if ",male," in line)
    *_, region, charges = lines[row - 1].split(",")
    document = insurance(rest=f"{LINEAR}pages: [{{row: {row}, steps: all}}]")
    page, fit = document.page(0), Fit(document.lesson)
    under = {}
    for index, beat in enumerate(page):
        under.setdefault(beat.heading, []).append(index)
        assert page.figures(index, hidden=True) and page.moment(index).figures()

    def said(heading):
        blocks = [block for index in under[heading] for block in page[index].blocks]
        return [text_of(x.prose) if isinstance(x, Paragraph) else x.step for x in blocks]

    assert "commonest value" in said("Filling: sex")[0]
    assert [x for x in said("Coding: region") if x.endswith("1")] == [f"region = {region}? 1"]
    centring, scaling = said("Standardising: charges, the answer")
    assert float(centring.values[0]) == float(charges)
    assert page.lesson.examples[0].target == (scaling.result,)

    fit.train(3)
    split = fit.splits.by_name[page.one_row.split]
    exact = fit.splits.in_own_units(fit.answers(split).outputs)[split.rows == row].item()
    _, prediction, error = said("Back to charges")
    assert float(prediction.result) == pytest.approx(exact, abs=100)
    assert float(error.result) == pytest.approx(exact - float(charges), abs=100)
    first = under["Back to charges"][0]
    assert page[page.origin(first, page[first].line.step.operands[0])].line.name in ("z2_1", "a2_1")
    for kind in "py", "jsonl", "html":
        assert tracer("export", "lesson.yaml", "-o", f"row.{kind}")[0] == 0
