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
