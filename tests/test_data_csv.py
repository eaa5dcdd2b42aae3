import gzip
import io

import numpy as np
import pytest
from openpyxl import Workbook
from sklearn.datasets import load_breast_cancer

from tracer.data import records
from tracer.data.csv_file import read_csv
from tracer.data.settings import Data
from tracer.refusal import Refusal

PLAIN = "größe,mass,ill\n1.5,1200,yes\n-2.25,30,no\n3,4.5,no\n0.5,6,yes\n"
BODY = PLAIN.partition("\n")[2]
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
FEATURES = [[1.5, 1200], [-2.25, 30], [3, 4.5], [0.5, 6]]
ROWS = [[*row, ill] for row, ill in zip(FEATURES, ["yes", "no", "no", "yes"], strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(content, label=None, outputs=1, regression=False, classes=(), **keys):
        path = tmp_path / "own.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_csv(
            Data(path, label, **keys), outputs=outputs, regression=regression, classes=classes
        )

    return read


def workbook(*rows):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["A cover note"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def prefixed(*cells):
    return "".join(f"{a},{b}\n" for a, b in zip(cells, PLAIN.splitlines(), strict=True))


FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "grouped thousands": EUROPEAN.replace("1200", "1.200,0"),
    "spaced thousands": EUROPEAN.replace("1200", "1\u00a0200"),
    "quoted decimal commas": '"' + EUROPEAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "real minus": PLAIN.replace("-", "−"),
    "spaces": PLAIN.replace(",", " , "),
    "single spaces": PLAIN.replace(",", " "),
    "aligned": "".join(f"  {line.replace(',', '    ')} \n" for line in PLAIN.splitlines()),
    "aligned, then a tab": PLAIN.replace(",yes", '\t"yes"').replace(",n", "\tn").replace(",", "  "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "a doubled tab": PLAIN.replace(",30", ",,30").replace(",", "\t"),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode("utf-8-sig")),
    "title": "Clinic export,,\nYear,2024\n\n" + PLAIN,
    "excel hint": "sep=;\n" + EUROPEAN,
    "no header": BODY,
    "title and no header": "Clinic export\n" + BODY,
    "two-line heading": PLAIN.replace("mass", '"mass\n(g)"'),
    "blank rows": PLAIN.replace("\n", "\n\n,,\n"),
    "trailing column": PLAIN.replace("\n", ",\n"),
    "leading column": prefixed("", "", "", "", ""),
    "id": prefixed("Patient ID", 7, 3, 3, 9),
    "case numbers": prefixed("Case no.", 7, 3, 4, 9),
    "names": prefixed("who", "Ann", "Bo", "Cy", "Di"),
    "pandas index": prefixed("", 0, 1, 2, 3),
    "arff": "% about\n@RELATION r\n@attribute size real\n@attribute 'the mass' numeric\n"
    f"@attribute ill {{yes, no}}\n\n@data\n% rows\n{BODY}",
    "xlsx": workbook(["Export"], [], ["größe", "mass", "ill"], *ROWS),
    "letter case": PLAIN.replace("yes", " YES", 1).replace("no", "No", 1),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_usual_form_gives_the_same_numbers(read, content):
    data = read(content)
    assert data.features.tolist() == FEATURES
    assert data.answers.tolist() == [1, 0, 0, 1]


def test_rows_know_their_lines_and_what_is_left_out_is_said(read):
    data = read("Export\n\n" + prefixed("id", 1, 2, 3, 4).replace("no\n", "no\n\n", 1))
    assert data.rows.tolist() == [4, 5, 7, 8]
    assert data.feature_names == ("größe", "mass")
    assert data.notes == ("Left out: line 1, a title", 'Left out: column 1 ("id"), an id')


def test_converted_files_keep_their_row_numbers_and_their_gaps(read):
    assert read(FORMS["arff"]).rows.tolist() == [9, 10, 11, 12]
    sheet = read(workbook(["label", "x", "z"], [], ["a", 1, 2], ['"b', 3], ["a", None, 0.1 + 0.2]))
    assert (sheet.rows.tolist(), sheet.classes) == ([3, 4, 5], ('"b', "a"))
    np.testing.assert_array_equal(sheet.features, [[1, 2], [3, np.nan], [np.nan, 0.3]])


def test_a_measurement_that_happens_to_count_up_is_kept(read):
    assert read(prefixed("acid", 1, 2, 3, 4)).feature_names == ("acid", "größe", "mass")


@pytest.mark.parametrize("form", ["uci", "kaggle"])
def test_wisconsin_files_match_the_published_data(read, form):
    truth = load_breast_cancer()
    lines = [
        ",".join([str(842302 + 17 * at), "MB"[benign], *map(str, row)])
        for at, (row, benign) in enumerate(zip(truth.data.tolist(), truth.target, strict=True))
    ]
    if form == "kaggle":
        lines.insert(0, "".join(f'"{name}",' for name in ["id", "diagnosis", *truth.feature_names]))
    data = read("\n".join(lines))
    assert np.array_equal(data.features, truth.data)
    assert (data.classes, data.answers.sum()) == (("B", "M"), 212)


@pytest.mark.parametrize("form", ["kaggle", "mlxtend"])
def test_mnist_files_are_pictures(read, form):
    pixels = np.random.default_rng(1).integers(0, 256, (30, 784))
    pixels[:, :40] = 0
    digits = np.arange(30) // 3
    if form == "kaggle":
        rows = [["label", *(f"pixel{at}" for at in range(784))], *np.c_[digits, pixels].tolist()]
    else:
        rows = np.c_[pixels, digits].astype(float).tolist()
    data = read("\n".join(",".join(map(str, row)) for row in rows), outputs=10)
    assert np.array_equal(data.features, pixels)
    assert np.array_equal(data.answers, digits)
    assert (data.picture, data.classes) == ((28, 28), tuple("0123456789"))


def test_the_lessons_classes_fix_the_order_when_they_match(read):
    assert read(PLAIN, classes=("Yes", "No")).answers.tolist() == [0, 1, 1, 0]
    assert read(PLAIN, classes=("cat", "dog")).classes == ("no", "yes")
    assert read("x,d\n1,M\n2,B\n", classes=("malignant", "benign")).answers.tolist() == [0, 1]


@pytest.mark.parametrize("label", ["price", "PRICE", "2", "column 2"])
def test_a_numeric_answer_is_a_regression(read, label):
    data = read("area;price\n50;1,5\n80;2,25\n", label, regression=True)
    assert (data.answers.tolist(), data.classes) == ([1.5, 2.25], ())


REFUSED = [
    (
        PLAIN.replace("30", ""),
        {"missing": "refuse"},
        3,
        r'column 2 \("mass"\): the value is missing',
    ),
    (PLAIN.replace("30", "nan"), {"missing": "refuse"}, 3, "missing"),
    (PLAIN.replace("30", "1e999"), {}, 3, "over the limit"),
    (PLAIN.replace("30", "3_0"), {}, 3, '"3_0" is not a number'),
    (BODY.replace("1200", "abc"), {}, 1, '"abc" is not a number'),
    (PLAIN.replace("30,no", "30"), {}, 3, "has 2 cells"),
    (PLAIN.replace("30,no", "30,no,7"), {}, 3, "4 cells"),
    (PLAIN.replace("30,no", '30,"no'), {}, 3, "never closed"),
    (PLAIN + "1,2,yse\n", {}, 6, '"yse" is one label too many'),
    (PLAIN, {"outputs": 3}, 1, "2 labels.*3 units"),
    (PLAIN, {"label": "il"}, 1, 'did you mean "ill"'),
    (PLAIN, {"label": "ill", "regression": True}, 2, "cross_entropy"),
    (PLAIN, {"regression": True}, 1, "set data.label"),
    ("a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", {}, 1, "set data.label"),
    ("sex,age,lived\nm,30,0\nf,40,1\nf,50,1\n", {}, 1, "set data.label"),
    ("x,label\n1,\n2,\n3,\n4,a\n5,b\n6,a\n7,b\n", {"missing": "refuse"}, 2, "label is missing"),
    ("x;label\n1,234;a\n5;b\n", {}, 2, "fraction or thousands"),
    ("x;label\n1.234;a\n5;b\n", {}, 2, "fraction or thousands"),
    ("x,label\n1,5,a\n2,5,b\n", {}, 2, "3 cells"),
    ("id,x,y\n1,2,3\n2,4,5\nTotal,6,8\n", {"regression": True}, 4, "sums up"),
    ("x,label\n1,\n2,?\n", {}, 2, "label is missing"),
    ("x,cost,label\n1,$5,a\n2,$5,b\n3,$6,a\n4,$6,b\n", {}, 2, r'such as "\$5"'),
    ("x,mass,label\n1,5 kg,a\n2,6 kg,b\n3,7 kg,a\n", {}, 2, 'such as "5 kg"'),
    ("label x z\na 1 2\nb 3\na 4 5\nb 6 7\n", {}, 3, "has 2 cells"),
    ("age,lived,sex\n30,0,m\n40,1,f\n50,1,f\n", {}, 1, r'"lived"\) or column 3 \("sex'),
    (PLAIN, {"columns": ("mas",)}, 1, 'did you mean "mass"'),
    (PLAIN, {"leave_out": ("1", "2")}, 1, "no column is left"),
    (b"\xd0\xcf\x11\xe0...", {}, None, "save the sheet as"),
    ("@relation r\n@attribute a string\n@data\nx\n", {}, None, "ARFF"),
    ("", {}, None, "empty"),
    ("a,b,label\n", {}, None, "no rows"),
    ("1|2|a\n3|4|b\n", {}, None, "only one column"),
    (b"PK\x03\x04...", {}, None, "workbook"),
    (gzip.compress(PLAIN.encode(), mtime=0)[:-9], {}, None, "gzip"),
]


@pytest.mark.parametrize(("content", "options", "line", "cause"), REFUSED)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, content, options, line, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read(content, **options)
    assert line in [fault.line for fault in refusal.value.faults]


def test_faults_come_together_but_not_without_end(read):
    with pytest.raises(Refusal) as refusal:
        read(PLAIN.replace("1200", "abc").replace("0.5,6,yes", "x,6,yse"), "ill")
    assert [fault.line for fault in refusal.value.faults] == [1, 2, 5, 5]
    with pytest.raises(Refusal, match="more faults") as refusal:
        read(PLAIN + "".join(f"1,x,no\n1,{k},no\n1,2,no\n" for k in range(500)))
    assert len(refusal.value.faults) == 21


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_LINES", "MOST_COLUMNS", "MOST_CELLS"])
def test_limits_hold_for_the_unpacked_file(read, monkeypatch, limit):
    monkeypatch.setattr(records, limit, 200 if limit == "MOST_BYTES" else 2)
    with pytest.raises(Refusal, match="over the limit"):
        read(gzip.compress((PLAIN + BODY * 50).encode()))
