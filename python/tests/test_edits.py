"""Editing and updating a model, beside the command line."""

import pytest

from latenta import CorpusError, TopicClassifier


@pytest.fixture
def on_the_command_line(command, fitted, tmp_path):
    """Runs a command on a saved copy of the model, and gives its rows and the model afterwards."""

    def run(*args):
        fitted.save(tmp_path / "model")
        return command(*args, "-m", tmp_path / "model"), TopicClassifier.load(tmp_path / "model")

    return run


def test_rename_and_merge(model, fitted, new_texts):
    kept, absorbed = model.classes_[:2]
    before = model.predict_proba(new_texts)
    assert model.rename(kept, "Both").merge(kept, absorbed) is model
    assert (model.n_topics_, model.topics_[0]["name"]) == (4, "Both")
    assert model.classes_.tolist() == [id for id in fitted.classes_ if id != absorbed]
    assert model.predict_proba(new_texts)[:, 0] == pytest.approx(before[:, :2].sum(axis=1), abs=1e-5)


def test_a_dropped_topic_s_texts_get_none(model, fitted, texts):
    before, dropped = fitted.predict(texts), fitted.classes_[1]
    after = model.drop(dropped).predict(texts)
    assert dropped not in model.classes_
    assert set(after[before == dropped]) == {-1}
    assert (after == before)[before != dropped].all()


def test_added_words_are_evidence(model, on_the_command_line, new_texts):
    topic_id, texts = model.classes_[2], ["zolpt", "quidditch broom", *new_texts]
    _, expected = on_the_command_line("topics", "add-words", topic_id, "zolpt", "quidditch broom")
    assert model.add_words(topic_id, "zolpt", ["quidditch broom"]).predict(texts[:2]).tolist() == [topic_id] * 2
    assert model.classify(texts) == expected.classify(texts)


def test_a_split_makes_topics_of_subtopics(texts):
    model = TopicClassifier(2, subtopics=2).fit(texts)
    first, second = model.topics_
    model.split(first["id"])
    assert set(model.classes_) == {second["id"], *(subtopic["id"] for subtopic in first["subtopics"])}


def test_a_split_finds_parts_in_texts(model, on_the_command_line, data, texts, new_texts):
    topic_id = model.classes_[0]
    with pytest.raises(CorpusError, match="give documents"):
        model.split(topic_id)
    _, expected = on_the_command_line("topics", "split", topic_id, data / "news.train.jsonl", "--topics", 2)
    assert model.split(topic_id, texts, n_topics=2).n_topics_ == 6
    assert model.classify(new_texts) == expected.classify(new_texts)


def test_lookalikes_are_the_command_s(command, texts, tmp_path):
    model = TopicClassifier(2).fit([text + ending for text in texts[:60] for ending in ("", " again")])
    model.split(model.classes_[0], texts, n_topics=4).save(tmp_path / "model")
    rows = command("topics", "lookalikes", "-m", tmp_path / "model")
    assert rows
    assert model.lookalikes() == [(row["id"], row["other_id"], round(row["similarity"], 4)) for row in rows]


def test_an_update_keeps_ids_and_given_names(model, fitted, texts, new_texts):
    model.rename(model.classes_[0], "First").update(texts + new_texts)
    assert set(fitted.classes_) <= set(model.classes_)
    assert (model.changes_[0]["name"], model.changes_[0]["previous_name"]) == ("First", None)
    assert model.summary_["documents"] == 300
    for change in model.changes_:
        assert change["share"] == pytest.approx(change["size"] / 300, abs=1e-4)
        assert change["previous_share"] == pytest.approx(change["previous_size"] / 240, abs=1e-4)


def test_an_update_changes_what_the_command_does(model, on_the_command_line, data, tickets):
    changes, expected = on_the_command_line("update", data / "tickets.csv", "--prune")
    assert model.update(tickets["text"], prune=True).changes_ == changes
    assert {"appeared", "pruned"} <= {change["change"] for change in changes}
    assert model.classify(tickets["text"]) == expected.classify(tickets["text"])
