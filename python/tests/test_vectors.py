"""Sentence vectors, from the caller and from an embedder."""

import os
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.model_selection import cross_val_score

from latenta import TopicClassifier, VectorError, _input


@pytest.fixture(scope="module")
def groups(texts):
    """Three groups that no word reveals."""
    return np.arange(len(texts)) % 3


@pytest.fixture(scope="module")
def vectors(groups):
    return np.eye(8)[groups] + np.random.default_rng(0).normal(0, 0.05, (len(groups), 8))


@pytest.fixture(scope="module")
def supplied(texts, vectors):
    return TopicClassifier(3).fit(texts, vectors=vectors)


def test_supplied_vectors_decide_the_topics(supplied, texts, vectors, groups, monkeypatch):
    monkeypatch.setattr(_input, "BATCH_SIZE", 16)
    assert supplied.evaluate(texts, groups, vectors=vectors)["forced"]["accuracy"] > 0.95
    hits = supplied.search("", texts, vectors=vectors, query_vector=np.eye(8)[2])
    assert [groups[hit["id"]] for hit in hits] == [2] * 10


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, np.asfortranarray, pd.DataFrame, lambda rows: pd.Series(list(rows))]
)
def test_any_layout_gives_the_same_answers(supplied, texts, vectors, form):
    assert supplied.classify(texts, vectors=form(vectors)) == supplied.classify(texts, vectors=vectors)


def test_cross_validation_splits_the_vectors_too(texts, vectors, groups):
    with config_context(enable_metadata_routing=True):
        model = TopicClassifier(3).set_fit_request(vectors=True).set_score_request(vectors=True)
        assert cross_val_score(model, texts, groups, cv=2, params={"vectors": vectors}).min() > 0.6


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (None, "give a vector with each text"),
        (np.ones((1, 8)), "more texts than the 1 vectors"),
        (np.ones((3, 8)), "3 vectors for 2 texts"),
        (np.ones((2, 7)), "8 finite numbers"),
        (np.ones(2), "a row of numbers"),
        ([[1] * 8, [1] * 7], "differ in length"),
        ([[1] * 8, [np.nan] * 8], "vector 1 holds NaN"),
    ],
)
def test_wrong_vectors_are_refused(supplied, given, message):
    with pytest.raises(VectorError, match=message):
        supplied.predict(["a goal", "a vote"], vectors=given)


def test_vectors_are_never_silently_ignored(fitted):
    with pytest.raises(VectorError, match="not fitted on supplied vectors"):
        fitted.predict(["a goal"], vectors=np.ones((1, 8)))


def test_distilled_vectors_teach_and_are_not_needed_again(texts, labels, new_texts, new_labels):
    # The words alone would never put these sections together.
    def group(labels):
        return np.isin(labels, ["sport", "business"]).astype(int)

    model = TopicClassifier(2, distil=True)
    assert model.fit_transform(texts, vectors=np.eye(8)[group(labels)]).shape[0] == len(texts)
    assert model.evaluate(new_texts, group(new_labels))["forced"]["accuracy"] > 0.8


def test_category_examples_need_no_vectors_of_their_own(texts, labels):
    sections = sorted(set(labels))
    vectors = np.eye(8)[[sections.index(label) for label in labels]]
    categories = {label: {"examples": [texts[labels.index(label)]]} for label in sections}
    model = TopicClassifier(categories=categories).fit(texts, vectors=vectors)
    assert np.mean([row["topic"] == label for row, label in zip(model.classify(texts, vectors=vectors), labels)]) > 0.9


def test_a_model_of_vectors_is_compared_with_one_of_words(fitted, supplied, texts, vectors, groups):
    assert fitted.evaluate(texts, groups, against=supplied, vectors=vectors)["comparison"]["accuracy"]["against"] > 0.9


@pytest.mark.skipif("LATENTA_EMBEDDER" not in os.environ, reason="set LATENTA_EMBEDDER=all-MiniLM-L6-v2 to download it")
def test_an_embedder_groups_texts_that_share_no_word(tmp_path):
    animals = ["A spaniel barked", "Kittens purr softly", "The pony trotted", "My hamster sleeps", "Puppies chew toys"]
    money = ["Shares fell today", "The loan was repaid", "Inflation hurts savers", "Tax is due", "Banks cut interest"]
    model = TopicClassifier(2, embedder=os.environ["LATENTA_EMBEDDER"])
    ids = model.fit(animals + money).predict(animals + money, force=True)
    assert ids.tolist() == [ids[0]] * 5 + [1 - ids[0]] * 5
    model.save(tmp_path / "model")
    for twin in TopicClassifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert twin.predict(["A terrier growled", "Mortgages cost more"], force=True).tolist() == [ids[0], ids[5]]
