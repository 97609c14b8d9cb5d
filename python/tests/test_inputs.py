"""Every container gives what a list gives."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from latenta import LabelError, TopicClassifier, _arrow, _input

CONTAINERS = {
    "tuple": tuple,
    "generator": lambda texts: (text for text in texts),
    "numpy objects": lambda texts: np.array(texts, object),
    "numpy column": lambda texts: np.array(texts, object)[:, None],
    "numpy strings": lambda texts: np.array([text or "" for text in texts]),
    "pandas": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
    "pandas objects": lambda texts: pd.Series(texts, dtype=object),
    "pandas NA": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas categories": lambda texts: pd.Series(texts, dtype="category"),
    "pandas Arrow": lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    "pandas index": pd.Index,
    "pandas frame": lambda texts: pd.DataFrame({"text": texts}),
    "polars": pl.Series,
    "polars slice": lambda texts: pl.Series(["left out", *texts])[1:],
    "polars categories": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "polars frame": lambda texts: pl.DataFrame({"text": texts}),
    "arrow": pa.array,
    "arrow slice": lambda texts: pa.array(["left out", *texts], pa.large_string())[1:],
    "arrow views": lambda texts: pa.array(texts, pa.string_view()),
    "arrow chunks": lambda texts: pa.chunked_array([texts[:7], [], texts[7:]], pa.string()),
    "arrow rows": lambda texts: pa.chunked_array([[text] for text in texts], pa.string()),
    "arrow dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "arrow table": lambda texts: pa.table({"text": texts}),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(_input, "BATCH_SIZE", 16)
    monkeypatch.setattr(_arrow, "_SMALL_CHUNK", 2)


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_a_container_gives_what_a_list_gives(fitted, new_texts, container):
    # Arrow's views hold up to twelve bytes in place.
    texts = [*new_texts, "", "goal", "league match", "league champs", "Café élection vote 🗳", None]
    expected = [fitted.classify([text or ""], top=2)[0] for text in texts]
    assert fitted.classify(container(texts), top=2) == expected


@pytest.mark.parametrize("container", ["generator", "pandas", "polars", "arrow chunks"])
def test_a_container_fits_as_a_list_does(fitted, texts, container):
    assert TopicClassifier(5).fit(CONTAINERS[container](texts)).topics_ == fitted.topics_


def test_polars_needs_no_pyarrow(fitted, new_texts, monkeypatch):
    monkeypatch.setattr(_arrow, "find_spec", lambda name: None)
    assert fitted.classify(pl.Series([*new_texts, None])) == fitted.classify([*new_texts, ""])


def test_tiny_chunks_are_joined_into_full_batches():
    assert [length for _, length in _arrow.pieces(CONTAINERS["arrow rows"](["goal"] * 40), 16)] == [16, 16, 8]


def test_missing_values_are_empty_documents(fitted):
    assert fitted.predict([None, float("nan"), np.float32("nan"), pd.NA, pd.NaT]).tolist() == [-1] * 5
    assert fitted.predict(pa.nulls(2)).tolist() == fitted.predict(pa.array(["", ""])).tolist() == [-1, -1]


def test_text_under_a_null_is_not_read(fitted, new_texts):
    _, offsets, text = pa.array(new_texts[:1]).buffers()
    hidden = pa.Array.from_buffers(pa.string(), 1, [pa.py_buffer(b"\0"), offsets, text])
    assert fitted.classify(hidden) == fitted.classify([""])


def test_a_lone_surrogate_spoils_only_itself(fitted, new_texts):
    assert fitted.classify([new_texts[0] + " \udcff"]) == fitted.classify(new_texts[:1])


def test_no_texts_give_no_rows(fitted):
    assert fitted.classify([]) == []
    assert fitted.predict([]).shape == (0,)
    assert fitted.predict_proba([]).shape == (0, 5)
    assert fitted.transform([]).shape == (0, len(fitted.get_feature_names_out()))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("a late goal", r"one string; use \[text\]"),
        (b"a late goal", "one string"),
        ({"id": "a late goal"}, "a mapping"),
        (pd.DataFrame({"id": ["1"], "text": ["a late goal"]}), "select one"),
        (["goal"] * 20 + [7], "document 20 is of type int"),
        (pl.Series([1.5]), "document 0 is of type float"),
        ([b"goal"], "decode it"),
        ([["late", "goal"]], "as one string"),
    ],
)
def test_what_is_not_a_column_of_texts_is_refused(fitted, given, message):
    for method in fitted.predict, TopicClassifier().fit, TopicClassifier().fit_predict:
        with pytest.raises(TypeError, match=message):
            method(given)


def test_labels_must_line_up_with_the_texts(fitted, new_texts, new_labels):
    with pytest.raises(ValueError, match="more texts than the 59 labels"):
        fitted.score(new_texts, new_labels[1:])
    with pytest.raises(ValueError, match="more labels than the 59 texts"):
        fitted.score(new_texts[1:], new_labels)
    with pytest.raises(LabelError, match='"40"'):
        fitted.score(new_texts, [*new_labels[:40], None, *new_labels[41:]])
