"""Guiding, editing, searching and showing topics."""

import logging
from datetime import date, timedelta
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest

from latenta import LatentaWarning, TopicClassifier

SECTIONS = {"sport": ["match", "team"], "health": ["patients", "hospital"], "politics": ["election", "minister"]}


def names(model):
    return [topic["name"] for topic in model.topics_]


def test_categories_are_a_dict_a_list_or_a_file(texts, tmp_path):
    (tmp_path / "sections.toml").write_text("".join(f"[{name}]\nwords = {words}\n" for name, words in SECTIONS.items()))
    forms = (
        MappingProxyType(SECTIONS),
        {name: {"words": words} for name, words in SECTIONS.items()},
        tmp_path / "sections.toml",
    )
    first, *others = (TopicClassifier(categories=form).fit(texts) for form in forms)
    assert names(first) == list(SECTIONS)
    assert all(other.topics_ == first.topics_ for other in others)
    assert first.classify(["Doctors treated the patients"], force=True)[0]["topic"] == "health"
    assert names(TopicClassifier(categories=["hospital", "election"]).fit(texts)) == ["hospital", "election"]


def test_a_seed_that_never_occurs_is_a_warning(texts):
    with pytest.warns(LatentaWarning) as caught:
        TopicClassifier(categories={**SECTIONS, "opera": ["aria"]}).fit(texts)
    assert any("opera" in str(warning.message) and warning.filename == __file__ for warning in caught)


def test_a_few_labels_name_the_topics(texts, labels, new_texts, new_labels):
    some = labels[:40] + [None] * (len(labels) - 40)
    model = TopicClassifier(use_labels=True).fit(texts, some)
    assert (
        np.mean(
            [
                row["topic"] == label
                for row, label in zip(model.classify(new_texts, force=True), new_labels, strict=True)
            ]
        )
        > 0.8
    )


@pytest.mark.parametrize("none", [-1, np.nan])
def test_numbers_are_labels_too(texts, labels, none):
    codes = np.where(np.arange(len(labels)) < 40, pd.factorize(np.array(labels))[0], none)
    assert sorted(names(TopicClassifier(use_labels=True).fit(texts, codes))) == ["0", "1", "2", "3", "4"]


def test_a_subtopic_belongs_to_its_topic(texts):
    model = TopicClassifier(2, subtopics=2).fit(texts)
    pairs = {(topic["id"], sub["id"]) for topic in model.topics_ for sub in topic["subtopics"]}
    assert len(pairs) == 4
    assert {(row["topic_id"], row["subtopic_id"]) for row in model.classify(texts, force=True)} == pairs


def test_rename_and_merge(model, fitted, new_texts):
    kept, absorbed = model.classes_[:2]
    before = model.predict_proba(new_texts)
    assert model.rename(kept, "Both").merge(kept, absorbed) is model
    assert (model.n_topics_, names(model)[0]) == (4, "Both")
    assert model.classes_.tolist() == [id for id in fitted.classes_ if id != absorbed]
    assert model.predict_proba(new_texts)[:, 0] == pytest.approx(before[:, :2].sum(axis=1), abs=1e-5)


def test_an_update_keeps_ids_and_names(model, texts, new_texts):
    model.rename(model.classes_[0], "First")
    before = {(topic["id"], topic["name"]) for topic in model.topics_}
    model.update(texts + new_texts)
    assert before <= {(change["id"], change["name"]) for change in model.changes_}
    assert model.summary_["documents"] == 300


def test_search_ranks_by_cosine(fitted, new_texts):
    vectors, [query] = fitted.transform(new_texts), fitted.transform(["hospital doctors"])
    cosines = vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query)
    hits = fitted.search("hospital doctors", iter(new_texts), top=3)
    assert [(hit["id"], hit["text"]) for hit in hits] == [(id, new_texts[id]) for id in np.argsort(-cosines)[:3]]
    assert hits[0]["similarity"] == pytest.approx(cosines.max(), abs=1e-4)


def test_nearest_terms_are_ranked(fitted):
    terms, similarities = zip(*fitted.nearest_terms("hospital", top=5), strict=True)
    assert len(terms) == 5
    assert "hospital" not in terms
    assert list(similarities) == sorted(similarities, reverse=True)


def test_the_report_shows_topics_and_metadata(model, texts, tmp_path):
    model.rename(model.classes_[0], "Renamed topic")
    days = [date(2031, 1, 1) + timedelta(index) for index in range(len(texts))]
    options = {"title": "My news", "titles": ["A headline"] * 240, "urls": ["https://example.org/a"] * 240}
    page = model.report(texts, dates=days, **options)
    assert all(part in page for part in ("Renamed topic", "My news", "A headline", "example.org", "2031"))
    for dates in pd.to_datetime(days), np.array(days, "datetime64[s]"), map(str, days):
        model.report(texts, tmp_path / "report.html", dates=dates, **options)
        assert (tmp_path / "report.html").read_text(encoding="utf-8") == page


def test_a_notebook_shows_the_topics_as_text(model):
    html = model.rename(model.classes_[0], "<script>")._repr_mimebundle_()["text/html"]
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert model.topics_[1]["terms"][0] in html
    assert "TopicClassifier" in TopicClassifier()._repr_mimebundle_()["text/html"]


def test_progress_and_notes_are_logged(texts, caplog):
    with caplog.at_level(logging.INFO, "latenta"):
        model = TopicClassifier().fit(texts)
    assert model.notes_
    assert {"finding topics", *model.notes_} <= set(caplog.messages)
