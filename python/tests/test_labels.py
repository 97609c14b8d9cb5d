"""Labels by position and by id, and which texts to label next."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import latenta
from latenta import LabelError, LatentaWarning, TopicClassifier


@pytest.fixture(scope="module")
def news(data):
    return pd.read_json(data / "news.train.jsonl", lines=True)


@pytest.fixture(scope="module")
def some(labels):
    return labels[:40] + [None] * (len(labels) - 40)


@pytest.fixture(scope="module")
def guided(texts, some):
    return TopicClassifier(use_labels=True).fit(texts, some)


def names_of(model, topic_ids):
    names = {topic["id"]: topic["name"] for topic in model.topics_}
    return [names.get(topic_id) for topic_id in topic_ids]


def test_a_few_labels_name_the_topics(guided, new_texts, new_labels):
    assert np.mean(np.array(names_of(guided, guided.predict(new_texts, force=True))) == new_labels) > 0.8


@pytest.mark.parametrize("none", [-1, np.nan])
def test_numbers_are_labels_too(texts, labels, none):
    codes = np.where(np.arange(len(labels)) < 40, pd.factorize(np.array(labels))[0], none)
    model = TopicClassifier(use_labels=True).fit(texts, codes)
    assert sorted(topic["name"] for topic in model.topics_) == ["0", "1", "2", "3", "4"]


def test_a_labelled_text_keeps_its_label_as_on_the_command_line(command, news, some, tmp_path):
    odd = ["politics" if some[0] != "politics" else "sport", *some[1:]]
    news.assign(label=odd).to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    command("fit", tmp_path / "rows.jsonl", "--use-labels", "-o", tmp_path / "m", "--assignments", tmp_path / "a.jsonl")
    model = TopicClassifier(use_labels=True)
    found = names_of(model, model.fit_predict(news["text"], odd))
    assert found[:40] == odd[:40]
    assert found == [json.loads(line)["topic"] for line in (tmp_path / "a.jsonl").read_text().splitlines()]


SHEETS = {
    "dict": lambda sheet: dict(zip(sheet["id"], sheet["label"])),
    "pandas column": lambda sheet: sheet.set_index("id")["label"],
    "rows": lambda sheet: sheet.to_dict("records"),
    "pandas": lambda sheet: sheet,
    "polars": pl.from_pandas,
    "arrow": pa.table,
}


@pytest.mark.parametrize("form", SHEETS.values(), ids=SHEETS)
def test_labels_by_id_give_what_labels_by_position_do(guided, news, new_texts, form):
    sheet = news.assign(label=news["label"].where(news.index < 40))[:50].sample(frac=1, random_state=0)
    model = TopicClassifier().fit(news["text"], ids=news["id"], labels=form(sheet))
    assert model.classify(new_texts, top=2) == guided.classify(new_texts, top=2)
    assert model.topics_[0]["examples"][0]["id"].startswith("news-")


def test_ids_are_positions_by_default_and_an_unknown_one_is_a_warning(guided, texts, labels):
    with pytest.warns(LatentaWarning, match='"999"'):
        model = TopicClassifier().fit(texts, labels={**dict(enumerate(labels[:40])), 999: "sport", 41: -1})
    assert model.topics_ == guided.topics_


def test_labels_that_could_reach_the_wrong_texts_are_refused(news):
    with pytest.raises(LabelError, match=r"ids=X\.index"):
        TopicClassifier().fit(news["text"][::-1], labels=news["label"][:40])
    with pytest.raises(LabelError, match="several documents"):
        TopicClassifier().fit(news["text"], ids=["same"] * len(news), labels={"same": "sport"})
    with pytest.raises(LabelError, match="goes in y"):
        TopicClassifier().fit(news["text"], labels=list(news["label"]))


def test_the_expected_accuracy_holds_on_new_texts(fitted, texts, labels, new_texts, new_labels):
    model = TopicClassifier(use_labels=True).fit(texts, labels)
    accuracy, margin = model.expected_accuracy_["accuracy"], model.expected_accuracy_["margin"]
    low, high = model.evaluate(new_texts, new_labels)["forced"]["intervals"]["accuracy"]
    assert 0 < margin < 0.1
    assert low - margin <= accuracy <= high + margin
    assert fitted.expected_accuracy_ is None


def test_an_update_learns_a_new_label(model, texts):
    bread = [f"Knead the dough and bake the {kind} loaf in a hot oven" for kind in ("rye", "white", "spelt", "seeded")]
    model.update(bread + texts, labels=dict.fromkeys(range(4), "Baking"))
    assert model.classify(["Bake the dough in the oven"])[0]["topic"] == "Baking"
    assert [change["name"] for change in model.changes_ if change["change"] == "appeared"] == ["Baking"]


@pytest.mark.parametrize("known", [0, 30])
def test_suggest_chooses_what_the_command_does(command, news, tmp_path, known):
    rows = news.assign(label=news["label"].where(news.index < known))
    rows.to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    expected = command("suggest", tmp_path / "rows.jsonl", "--count", 12, "--seed", 3)
    assert len(expected) == 12
    assert latenta.suggest(rows, "label", count=12, ids="id", text_fields="text", random_state=3) == expected


def test_suggestions_come_back_as_labels_under_the_callers_ids(news):
    frame = news.set_axis(range(1000, 1000 + len(news)))
    sheet = []
    for _ in range(2):
        chosen = latenta.suggest(frame["text"], count=15, ids=frame.index, labels=sheet)
        assert [row["text"] for row in chosen] == frame["text"].loc[[row["id"] for row in chosen]].tolist()
        sheet += [{**row, "label": frame["label"].loc[row["id"]]} for row in chosen]
    assert len({row["id"] for row in sheet}) == 30
    model = TopicClassifier().fit(frame["text"], ids=frame.index, labels=sheet)
    assert {topic["name"] for topic in model.topics_} == set(news["label"])
    [first] = latenta.suggest(list(news["text"]), count=1)
    assert news["text"][first["id"]] == first["text"]
