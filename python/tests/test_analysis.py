"""Trends, evaluation, mixes, stories and the report, beside the command line and pandas."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import latenta
from latenta import LatentaWarning, TopicClassifier, _input


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(_input, "BATCH_SIZE", 100)


@pytest.fixture(scope="module")
def desk(tickets):
    return TopicClassifier(5, subtopics=2).fit(tickets["text"])


@pytest.fixture(scope="module")
def on_tickets(command, desk, data, tmp_path_factory):
    path = tmp_path_factory.mktemp("desk") / "model"
    desk.save(path)
    return lambda name, *args: command(name, data / "tickets.csv", "-m", path, *args)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"dates": "date"}, ""),
        ({"dates": "date", "period": "month", "level": "subtopics"}, "--period month --level subtopics"),
        ({"by": "rating", "min_confidence": 0.9}, "--by rating --min-confidence 0.9"),
        ({"by": "channel", "dates": "date", "period": "quarter"}, "--by channel --period quarter"),
    ],
)
def test_trends_are_the_command_s(desk, tickets, on_tickets, options, flags):
    trends = desk.trends(tickets, **options)
    assert trends["rows"] == on_tickets("trends", *flags.split())
    assert trends["changes"] == on_tickets("trends", "--changes", *flags.split())


def test_trends_compare_what_is_named(desk, tickets, on_tickets):
    changes = desk.trends(tickets, dates="date", compare=("2025-Q1", "2025-Q2"))["changes"]
    assert changes == on_tickets("trends", "--compare", "2025-Q1", "2025-Q2")
    changes = desk.trends(tickets["text"], by=tickets["rating"].astype("float32"), compare=(1, 5))["changes"]
    assert changes == on_tickets("trends", "--by", "rating", "--compare", 1, 5)


def test_trends_count_what_pandas_counts(desk, tickets):
    times, found = pd.to_datetime(tickets["date"]), desk.predict(tickets["text"])
    weekly = desk.trends(tickets["text"], dates=times, period="week")
    counts = {(row["period"], row["topic_id"]): row["count"] for row in weekly["rows"] if row["count"]}
    expected = tickets.groupby([times.dt.strftime("%G-W%V"), found]).size()
    assert counts == {(week, None if id < 0 else id): count for (week, id), count in expected.items()}
    # The sample's late parcels.
    assert "2025-W11" in [peak["period"] for peak in weekly["peaks"]]
    means = {row["topic_id"]: row["mean"] for row in desk.trends(tickets, by="rating")["rows"]}
    assert [means[id] for id in desk.classes_] == pytest.approx(tickets.groupby(found)["rating"].mean()[desk.classes_])


def test_trends_warn_of_what_they_leave_out(desk, tickets):
    with pytest.warns(LatentaWarning, match="12 of 712 documents have no date") as caught:
        desk.trends(tickets["text"], dates=tickets["date"].where(tickets.index >= 12))
    assert caught[0].filename == __file__
    with pytest.raises(latenta.CorpusError, match="no dated documents"):
        desk.trends(["A late parcel"], dates=[None])
    with pytest.raises(ValueError, match="more texts than the 711 dates"):
        desk.trends(tickets, dates=pd.to_datetime(tickets["date"])[1:])
    with pytest.raises(ValueError, match="more dates than the 711 texts"):
        desk.trends(tickets[1:], dates=pd.to_datetime(tickets["date"]))


def test_evaluate_gives_the_command_s_figures_at_both_levels(desk, tickets, on_tickets, tmp_path):
    other = TopicClassifier(2).fit(tickets["text"])
    other.save(tmp_path / "other")
    [expected] = on_tickets(
        "evaluate", "--matching", "many-to-one", "--precision", 0.9, "--against", tmp_path / "other"
    )
    figures = desk.evaluate(tickets, "label", matching="many-to-one", precision=0.9, against=other)
    assert {**figures, "unlabelled": 0} == expected
    assert figures["comparison"]["significant"]
    assert figures["precision"]["accuracy"] >= 0.9
    for level, scores in ("topics", figures), ("subtopics", figures["subtopics"]):
        table = pd.crosstab(tickets["label"], desk.predict(tickets, level=level)).drop(columns=-1, errors="ignore")
        assert scores["accuracy"] == pytest.approx(table.max().sum() / len(tickets))


def test_mix_finds_both_halves_as_the_command_does(command, fitted, new_texts, new_labels, tmp_path):
    halves = [new_texts[new_labels.index(label)] for label in ("sport", "health")]
    texts = [" ".join(halves), *new_texts]
    pd.DataFrame({"text": texts}).to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    fitted.save(tmp_path / "model")
    mixes = fitted.mix(texts, force=True)
    assert {part["topic_id"] for part in mixes[0]} == set(fitted.predict(halves, force=True))
    rows = command("classify", tmp_path / "rows.jsonl", "-m", tmp_path / "model", "--mix", "--force")
    assert mixes == [row["mix"] for row in rows]


def test_stories_join_reports_of_one_event_unless_they_are_far_apart():
    texts = ["Storm closes the harbour bridge", "Bakers win a prize", "Harbour bridge shut by storm"]
    assert latenta.stories(iter(texts), language="en").tolist() == [0, 1, 0]
    assert latenta.stories(texts, dates=["2030-01-01", "2030-01-01", "2031-01-01"]).tolist() == [0, 1, 2]
    assert latenta.stories([]).shape == (0,)


def test_stories_are_the_command_s(command, data, tickets):
    expected = [row["story_id"] for row in command("stories", data / "tickets.csv")]
    assert latenta.stories(tickets, dates="date", text_fields="text").tolist() == expected


def test_the_report_is_the_command_s(desk, tickets, on_tickets, tmp_path):
    flags = "--title", "Desk", "--by", "channel", "--period", "month", "--compare", "2025-01", "2025-06"
    on_tickets("report", "-o", tmp_path / "report.html", *flags)
    options = {"title": "Desk", "by": tickets["channel"], "period": "month", "compare": ["2025-01", "2025-06"]}
    page = desk.report(tickets, y="label", ids="id", dates="date", **options)
    assert page.splitlines() == (tmp_path / "report.html").read_text(encoding="utf-8").splitlines()


def test_the_report_shows_topics_and_metadata(model, texts, tmp_path):
    model.rename(model.classes_[0], "Renamed topic")
    days = [date(2031, 1, 1) + timedelta(index) for index in range(len(texts))]
    options = {"title": "My news", "titles": ["A headline"] * 240, "urls": ["https://example.org/a"] * 240}
    page = model.report(texts, dates=days, **options)
    assert all(part in page for part in ("Renamed topic", "My news", "A headline", "example.org", "2031"))
    assert model.report(texts, tmp_path / "report.html", dates=np.array(days, "datetime64[s]"), **options) is None
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == page


def test_a_report_replaces_no_model(fitted, texts, tmp_path):
    fitted.save(tmp_path / "model")
    with pytest.raises(FileExistsError, match="holds a model"):
        fitted.report(texts, tmp_path / "model")
    assert TopicClassifier.load(tmp_path / "model").topics_ == fitted.topics_
