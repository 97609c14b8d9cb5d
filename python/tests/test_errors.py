"""Each fault has its own exception, and a message in Python's terms."""

import re

import pytest

import latenta
from latenta import TopicClassifier


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_topics", 0),
        ("n_topics", -3),
        ("n_topics", 2.5),
        ("n_topics", "many"),
        ("subtopics", 1),
        ("subtopics", "some"),
        ("distil", True),
        ("min_df", 0),
        ("min_df", 0.1),
        ("max_df", float("nan")),
        ("stop_words", "english"),
        ("language", "klingon"),
        ("weighting", "bm25"),
        ("dims", 0),
        ("refine", "no"),
        ("random_state", -1),
        ("threads", 0),
        ("categories", 3),
        ("categories", {"sport": "goal"}),
        ("categories", {"sport": {"word": ["goal"]}}),
    ],
)
def test_a_bad_parameter_is_named(texts, name, value):
    with pytest.raises(latenta.InvalidParameterError, match=f"^{name}.* is .*; it must be"):
        TopicClassifier(**{name: value}).fit(texts)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (latenta.CorpusError, lambda model: TopicClassifier().fit([])),
        (latenta.CorpusError, lambda model: TopicClassifier().fit(["and of the"])),
        (latenta.CorpusError, lambda model: model.score([])),
        (latenta.CategoryError, lambda model: TopicClassifier(categories=["tea", "Tea"]).fit(["green tea"])),
        (latenta.LabelError, lambda model: TopicClassifier(use_labels=True).fit(["green tea"])),
        (latenta.LabelError, lambda model: model.update(["green tea"], use_labels=True)),
        (latenta.UnknownTopicError, lambda model: model.rename(99, "Tea")),
        (latenta.UnknownTopicError, lambda model: model.merge(model.classes_[0], -1)),
        (latenta.NameTakenError, lambda model: model.rename(model.classes_[0], model.topics_[1]["name"])),
        (latenta.InvalidParameterError, lambda model: model.predict([], min_confidence=80)),
        (latenta.InvalidParameterError, lambda model: model.classify(["goal"], top=-1)),
        (latenta.InvalidParameterError, lambda model: model.predict(["goal"], level="themes")),
        (latenta.InvalidParameterError, lambda model: model.trends(["goal"])),
        (latenta.InvalidParameterError, lambda model: model.trends(["goal"], dates=["2031"], by=["a"])),
        (latenta.InvalidParameterError, lambda model: model.trends(["goal"], dates=["2031"], period="decade")),
        (latenta.InvalidParameterError, lambda model: model.trends(["goal"], by=["a"], compare="ab")),
        (latenta.InvalidParameterError, lambda model: model.evaluate(["goal"], ["sport"], precision=95)),
        (latenta.InvalidParameterError, lambda model: model.evaluate(["goal"], ["sport"], against="old.latenta")),
        (latenta.InvalidParameterError, lambda model: model.add_words(model.classes_[0], "7")),
        (latenta.InvalidParameterError, lambda model: latenta.categories("shops")),
        (latenta.InvalidParameterError, lambda model: latenta.suggest(["goal"], count=-1)),
        (latenta.InvalidParameterError, lambda model: latenta.stories(["goal"], language="klingon")),
        (latenta.CorpusError, lambda model: model.update([])),
        (latenta.CorpusError, lambda model: model.split(model.classes_[0], ["goal"])),
        (latenta.UnknownTopicError, lambda model: model.drop(99)),
        (latenta.QueryError, lambda model: model.search("zolpt", ["goal"])),
        (latenta.EmbedderError, lambda model: TopicClassifier(embedder="./no/such/folder").fit(["green tea"])),
        (latenta.ModelFileError, lambda model: TopicClassifier.load(__file__)),
    ],
)
def test_a_fault_raises_its_own_exception_and_leaves_the_model(model, fitted, error, call):
    with pytest.raises(error):
        call(model)
    assert model.topics_ == fitted.topics_


def test_file_errors_are_the_usual_ones(fitted, texts, tmp_path):
    path = tmp_path / "nowhere" / "file"
    for call in TopicClassifier.load, fitted.save, lambda path: fitted.report(texts, path):
        with pytest.raises(FileNotFoundError, match=re.escape(str(path))):
            call(path)


def test_a_generator_s_own_error_comes_through(texts):
    with pytest.raises(ZeroDivisionError):
        TopicClassifier().fit(text * (1 // (100 - index)) for index, text in enumerate(texts))
