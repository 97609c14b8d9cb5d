"""Tables, their text columns, and the cells of their other columns."""

from datetime import date, datetime, timezone

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from latenta import InvalidParameterError, TopicClassifier, _input


@pytest.fixture(scope="module")
def frame(texts, labels):
    heads, details = zip(*(text.split(". ", 1) for text in texts))
    return pd.DataFrame({"details": [None, *details[1:]], "label": labels, "head": heads, "text": texts[::-1]})


@pytest.fixture(scope="module")
def of_two_columns(frame):
    return TopicClassifier(5, text_fields=["head", "details"]).fit(frame)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.from_pandas, pa.table])
def test_a_model_reads_the_columns_that_it_was_fitted_on(of_two_columns, frame, table, monkeypatch):
    monkeypatch.setattr(_input, "BATCH_SIZE", 100)
    joined = frame["head"] + "\n\n" + frame["details"].fillna("")
    assert of_two_columns.classify(table(frame)) == of_two_columns.classify(joined)
    assert of_two_columns.score(table(frame), "label") == of_two_columns.score(joined, frame["label"])


def test_python_and_the_command_line_remember_columns_for_each_other(command, of_two_columns, frame, tmp_path):
    rows, ours, theirs = tmp_path / "rows.csv", tmp_path / "ours", tmp_path / "theirs"
    frame.to_csv(rows, index=False)
    answers = of_two_columns.classify(frame)
    of_two_columns.save(ours)
    assert [{key: row[key] for key in row if key != "id"} for row in command("classify", rows, "-m", ours)] == answers
    command("fit", rows, "--topics", 5, "--text-field", "head", "--text-field", "details", "-o", theirs)
    assert TopicClassifier.load(theirs).classify(frame) == answers


def test_a_column_s_own_name_is_remembered_through_an_update(frame):
    model = TopicClassifier(5).fit(frame["details"]).update(frame)
    assert model.text_fields_ == ["details"]
    assert model.classify(frame) == model.classify(frame["details"])
    with pytest.raises(InvalidParameterError, match="no column 'details'; its columns are label, head, text"):
        model.predict(frame.drop(columns="details"))


def test_a_file_s_name_is_no_column(texts, tmp_path):
    (tmp_path / "lines").write_text("\n".join(texts), encoding="utf-8")
    with open(tmp_path / "lines", encoding="utf-8") as lines:
        assert TopicClassifier(5).fit(lines).text_fields_ == []


MOMENT = datetime(2031, 1, 1, 23, 30, tzinfo=timezone.utc)
NAIVE = pd.Series([MOMENT.replace(tzinfo=None), None])
AWARE = pd.Series([MOMENT, None]).dt.tz_convert("Asia/Tokyo")
TIMES = {
    "pandas": NAIVE,
    "pandas with a zone": AWARE,
    "pandas index": pd.Index(AWARE),
    "pandas Arrow": AWARE.convert_dtypes(dtype_backend="pyarrow"),
    "numpy": NAIVE.to_numpy("datetime64[ns]"),
    "numpy items": list(NAIVE.to_numpy("datetime64[ns]")),
    "polars": pl.from_pandas(AWARE),
    "arrow": pa.array(AWARE),
    "objects": list(AWARE),
    "ISO": ["2031-01-02T08:30:00+09:00", ""],
    "mail": pd.Series(["Wed, 01 Jan 2031 23:30:00 GMT", None]),
}
DAYS = [date(2031, 1, 1), None]


@pytest.mark.filterwarnings("ignore:1 of 2 documents have no date")
@pytest.mark.parametrize(
    ("column", "hour"),
    [*((column, "23") for column in TIMES.values()), *((form(DAYS), "00") for form in (list, pl.Series, pa.array))],
    ids=[*TIMES, "dates", "polars dates", "arrow dates"],
)
def test_dates_are_read_in_utc(fitted, column, hour):
    rows = fitted.trends(["goal", "goal"], dates=column, period="hour")["rows"]
    assert {row["period"] for row in rows} == {f"2031-01-01T{hour}", None}


@pytest.mark.filterwarnings("ignore:1 of 3 documents have")
def test_years_are_dates_and_the_last_day_is_none(fitted):
    rows = fitted.trends(["goal"] * 3, dates=[2030, 2031.0, date.max], period="year")["rows"]
    assert {row["period"] for row in rows} == {"2030", "2031", None}


def test_an_ambiguous_date_is_refused(fitted):
    with pytest.raises(ValueError, match="'01/02/2031' is ambiguous"):
        fitted.trends(["goal"], dates=["01/02/2031"])


@pytest.mark.parametrize(
    ("column", "groups"),
    [
        (pd.Series([1, 2, None]), {"1", "2", None}),
        (pd.Series([1, 2, None], dtype="Int64"), {"1", "2", None}),
        (pl.Series([4.1, 2, None], dtype=pl.Float32), {"4.1", "2", None}),
        (pd.Series(["a", "b", None], dtype="category"), {"a", "b", None}),
        (np.array([True, False, True]), {"True", "False"}),
        (pl.Series(["x", "a", "b", None])[1:], {"a", "b", None}),
        (pa.chunked_array([["a"], [], ["b", None]], pa.string()), {"a", "b", None}),
        (pa.array(["a", "b", None]), {"a", "b", None}),
        ([np.int8(1), np.float32(0.1), pd.NA], {"1", "0.1", None}),
    ],
)
def test_cells_are_spelled_as_in_a_file(fitted, column, groups):
    assert {row["group"] for row in fitted.trends(["goal"] * 3, by=column)["rows"]} == groups
