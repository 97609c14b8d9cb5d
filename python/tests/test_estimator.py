"""scikit-learn's contract."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

from latenta import TopicClassifier
from latenta._latenta import default_params


def test_it_finds_the_sections_of_the_news(fitted, new_texts, new_labels):
    assert fitted.n_topics_ == 5
    assert adjusted_rand_score(new_labels, fitted.predict(new_texts, force=True)) > 0.6


def test_it_chooses_the_number_of_topics(texts):
    model = TopicClassifier().fit(texts)
    assert model.n_topics_ == max(model.summary_["counts"], key=lambda count: count["score"])["topics"]
    assert 3 <= model.n_topics_ <= 10


def test_the_methods_agree(fitted, new_texts):
    ids, answers = fitted.predict(new_texts, force=True), fitted.classify(new_texts, force=True)
    probabilities = fitted.predict_proba(new_texts)
    names = {topic["id"]: topic["name"] for topic in fitted.topics_}
    assert [(answer["topic_id"], answer["topic"]) for answer in answers] == [(id, names[id]) for id in ids]
    assert (fitted.classes_[probabilities.argmax(axis=1)] == ids).all()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert probabilities.max(axis=1) == pytest.approx([answer["confidence"] for answer in answers], abs=1e-4)


def test_a_text_with_no_matching_topic_is_minus_one(fitted):
    assert fitted.predict(["vrek zolpt", "?!", ""]).tolist() == [-1, -1, -1]
    assert fitted.classify([""])[0]["reason"] == "no known words"
    assert not fitted.transform([""]).any()


def test_options_reach_the_engine(fitted):
    text = "The minister watched the match"
    [answer] = fitted.classify([text], top=2, explain=True, force=True)
    assert len(answer["top"]) == 2
    assert answer["words"]
    assert answer["confidence"] < 1
    assert fitted.predict([text], min_confidence=1).tolist() == [-1]


def test_fit_predict_and_fit_transform_take_a_generator(fitted, texts):
    assert (TopicClassifier(5).fit_predict(iter(texts)) == fitted.predict(texts)).all()
    assert (TopicClassifier(5).fit_transform(iter(texts)) == fitted.transform(texts)).all()


def test_y_is_not_even_read(fitted, texts):
    def labels():
        raise AssertionError("y was read")
        yield

    assert TopicClassifier(5).fit(texts, labels()).topics_ == fitted.topics_


def test_score_is_the_accuracy_under_the_best_pairing(fitted, new_texts, new_labels):
    from scipy.optimize import linear_sum_assignment

    counts = pd.crosstab(np.array(new_labels), fitted.predict(new_texts)).drop(columns=-1, errors="ignore").to_numpy()
    right = counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert fitted.score(new_texts, new_labels) == pytest.approx(right / len(new_texts))


def test_score_without_labels_prefers_text_like_the_corpus(fitted, new_texts):
    assert fitted.score(new_texts) > fitted.score(["Knead the dough for a day and bake it"]) >= 0


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_mixin_order,
    ],
)
def test_the_checks_of_scikit_learn_that_need_no_numbers(check):
    check("TopicClassifier", TopicClassifier())


def test_every_parameter_of_the_engine_is_offered():
    assert set(TopicClassifier().get_params()) == {*default_params(), "categories", "text_fields", "threads"}


def test_a_clone_is_unfitted(fitted):
    check_is_fitted(fitted)
    twin = clone(fitted)
    assert twin.get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        twin.predict(["goal"])
    with pytest.raises(NotFittedError):
        check_is_fitted(twin)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_gives_the_same_answers(fitted, new_texts, duplicate):
    assert duplicate(fitted).classify(new_texts, top=3) == fitted.classify(new_texts, top=3)


def test_the_seed_matters_and_the_threads_do_not(texts, tmp_path):
    def saved(**params):
        TopicClassifier(5, **params).fit(texts).save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    assert saved(threads=1) == saved(threads=3) != saved(random_state=1)
    assert saved(random_state=np.random.RandomState(1)) == saved(random_state=np.random.RandomState(1))


def test_it_ends_a_pipeline(fitted, texts, new_texts):
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["body"]), TopicClassifier(5))
    pipeline.fit(pd.DataFrame({"body": texts}))
    assert (pipeline.predict(pd.DataFrame({"body": new_texts})) == fitted.predict(new_texts)).all()


def test_it_feeds_a_pipeline(texts, labels, new_texts, new_labels):
    pipeline = make_pipeline(TopicClassifier(5, dims=20), Normalizer(), LogisticRegression())
    assert pipeline.set_output(transform="pandas").fit(texts, labels).score(new_texts, new_labels) > 0.8
    assert list(pipeline[0].transform(new_texts).columns) == [f"latent{index}" for index in range(20)]


@pytest.mark.parametrize(("labelled", "counts"), [(True, [2, 5, 30]), (False, [1, 2, 5])])
def test_a_grid_search_finds_the_number_of_sections(texts, labels, labelled, counts):
    search = GridSearchCV(TopicClassifier(), {"n_topics": counts}, cv=3, error_score="raise")
    assert search.fit(texts, labels if labelled else None).best_params_ == {"n_topics": 5}
