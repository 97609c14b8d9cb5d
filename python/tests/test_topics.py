"""Guiding, searching and showing topics."""

import logging
from types import MappingProxyType

import numpy as np
import pytest

import latenta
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


def test_the_built_in_sections_need_no_documents(command, new_texts, data, tmp_path):
    model = TopicClassifier(categories="news").fit()
    assert model.classify(["The goalkeeper saved a penalty"])[0]["topic"] == "Sport"
    command("fit", "--categories", "news", "-o", tmp_path / "model")
    assert TopicClassifier.load(tmp_path / "model").classify(new_texts) == model.classify(new_texts)
    assert latenta.categories("news") == (data / "sections" / "news.toml").read_text(encoding="utf-8")


def test_subtopics_are_found_by_default_unless_the_topics_are_given(command, data, tickets, tmp_path):
    def below(topics):
        return [[subtopic["name"] for subtopic in topic["subtopics"]] for topic in topics]

    found = below(TopicClassifier().fit(tickets["text"]).topics_)
    assert any(found)
    assert found == below(command("fit", data / "tickets.csv", "-o", tmp_path / "model"))
    for params in {"subtopics": "none"}, {"n_topics": 2}:
        assert not any(below(TopicClassifier(**params).fit(tickets["text"]).topics_))
    assert any(below(TopicClassifier(2, subtopics="auto").fit(tickets["text"]).topics_))


def test_a_subtopic_belongs_to_its_topic(texts):
    model = TopicClassifier(2, subtopics=2).fit(texts)
    pairs = {(topic["id"], sub["id"]) for topic in model.topics_ for sub in topic["subtopics"]}
    assert len(pairs) == 4
    assert {(row["topic_id"], row["subtopic_id"]) for row in model.classify(texts, force=True)} == pairs


def test_search_gives_cosines_in_the_command_s_order(command, data, fitted, new_texts, tmp_path):
    vectors, [query] = fitted.transform(new_texts), fitted.transform(["hospital doctors"])
    cosines = vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query)
    hits = fitted.search("hospital doctors", iter(new_texts), top=5)
    assert [hit["text"] for hit in hits] == [new_texts[hit["id"]] for hit in hits]
    assert [hit["similarity"] for hit in hits] == pytest.approx([cosines[hit["id"]] for hit in hits], abs=1e-4)
    fitted.save(tmp_path / "model")
    rows = command("search", "hospital doctors", data / "news.test.jsonl", "-m", tmp_path / "model", "--top", 5)
    assert [hit["similarity"] for hit in hits] == [row["similarity"] for row in rows]


def test_search_finds_a_word_that_the_model_does_not_know(fitted, new_texts):
    [hit] = fitted.search("zolpt", [*new_texts, "Zolpt wins the cup"], top=1)
    assert (hit["id"], hit["literal"]) == (len(new_texts), True)


def test_nearest_terms_are_ranked(fitted):
    terms, similarities = zip(*fitted.nearest_terms("hospital", top=5), strict=True)
    assert len(terms) == 5
    assert "hospital" not in terms
    assert list(similarities) == sorted(similarities, reverse=True)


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
    assert not any("--" in note for note in model.notes_)
