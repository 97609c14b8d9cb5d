"""The tables of docs/quality.md. Arguments choose among: topics, labels, refusals, growth, embedder."""

from __future__ import annotations

import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import Any

from common import Row, classes, corpora, latenta, line, load, save, scores, table

SEEDS = range(3)
EMBEDDER = "all-MiniLM-L6-v2"


def names() -> list[str]:
    return sorted(path.name.split(".")[0] for path in corpora().glob("*.train.jsonl.gz"))


def test_file(name: str) -> Path:
    return corpora() / f"{name}.test.jsonl.gz"


def peers(train: list[Row], test: list[Row]) -> tuple[float, float]:
    """Macro-F1 of scikit-learn's LSA and k-means with the count given, and of a linear SVM with every label."""
    from scipy.optimize import linear_sum_assignment
    from sklearn import cluster, decomposition, feature_extraction, metrics, pipeline, preprocessing, svm

    texts, labels = [row["text"] for row in train], [row["label"] for row in test]
    # Chinese has no spaces, and the default pattern would cut Hindi words at their vowel signs.
    is_unspaced = sum(text.count(" ") for text in texts) * 20 < sum(map(len, texts))
    words = {"token_pattern": r"[\w\u0900-\u097f]{2,}", "stop_words": "english"}
    tokens = {"analyzer": "char", "ngram_range": (2, 2)} if is_unspaced else words
    terms = feature_extraction.text.TfidfVectorizer(sublinear_tf=True, min_df=3, max_df=0.5, **tokens)
    known, new = terms.fit_transform(texts), terms.transform(row["text"] for row in test)
    steps = pipeline.make_pipeline(
        decomposition.TruncatedSVD(100, random_state=0),
        preprocessing.Normalizer(),
        cluster.KMeans(classes(train), n_init=3, random_state=0),
    )
    found = steps.fit(known).predict(new)
    rows, columns = linear_sum_assignment(-metrics.cluster.contingency_matrix(found, labels))
    topics, kinds = sorted(set(found)), sorted(set(labels))
    matched = {topics[row]: kinds[column] for row, column in zip(rows, columns, strict=True)}
    supervised = svm.LinearSVC(random_state=0).fit(known, [row["label"] for row in train]).predict(new)
    unsupervised = [matched.get(topic, "") for topic in found]
    f1 = [metrics.f1_score(labels, answers, labels=kinds, average="macro") for answers in (unsupervised, supervised)]
    return float(f1[0]), float(f1[1])


def better_level(train: Path, test: Path, seed: int) -> dict[str, Any]:
    topics = [json.loads(row) for row in latenta("fit", train, "--seed", seed).splitlines()]
    evaluation = json.loads(latenta("evaluate", test))
    levels = [level["forced"] for level in (evaluation, evaluation.get("subtopics")) if level]
    counts = f"{len(topics)} / {sum(len(topic.get('subtopics', [])) for topic in topics)}"
    return {"counts": counts, **max(levels, key=lambda level: level["macro_f1"])}


def topics() -> None:
    header = ["Count given", "Error", "No options", "Error", "Named", "scikit-learn", "SVM"]
    table("Corpus", "Classes", "Found", *header)
    lines = []
    for name in names():
        rows, test, categories = load(name, "train"), test_file(name), corpora() / f"{name}.categories.toml"
        train = save(({"id": row["id"], "text": row["text"]} for row in rows), Path("train.jsonl"))
        given = [scores(train, test, "--topics", classes(rows), "--seed", seed) for seed in SEEDS]
        chosen = [better_level(train, test, seed) for seed in SEEDS]
        named = [scores(train, test, "--categories", categories, "--seed", s) for s in SEEDS if categories.exists()]
        cells: list[Any] = [
            mean(run[figure] for run in runs)
            for runs in (given, chosen)
            for figure in ("macro_f1", "calibration_error")
        ]
        cells += [mean(run["macro_f1"] for run in named) if named else "", *peers(rows, load(name, "test"))]
        line(name, classes(rows), chosen[0]["counts"], *cells)
        lines.append(cells)
    line("Mean", "", "", *(mean(cell for cell in column if cell != "") for column in zip(*lines, strict=True)))


def labelled(rows: list[Row], ids: list[str]) -> Path:
    chosen = set(ids)
    return save((row if row["id"] in chosen else {**row, "label": ""} for row in rows), Path("train.jsonl"))


def suggested(rows: list[Row], ids: list[str], count: int) -> list[str]:
    sheet = latenta("suggest", labelled(rows, ids), "--count", count)
    return ids + [json.loads(row)["id"] for row in sheet.splitlines()]


def labels() -> None:
    runs: dict[str, list[dict[str, Any]]] = {}
    for name in names():
        rows = load(name, "train")
        few, more = min(5 * classes(rows), len(rows) // 4), min(20 * classes(rows), len(rows) // 2)
        shuffled = random.Random(0).sample([row["id"] for row in rows], len(rows))
        first = later = suggested(rows, [], few)
        for rounds_left in range(5, 0, -1):
            later = suggested(rows, later, (more - len(later)) // rounds_left)
        ways = {"5, at random": shuffled[:few], "5, suggested": first, "20, at random": shuffled[:more]}
        for way, ids in (ways | {"20, suggested in six rounds": later, "All": shuffled}).items():
            runs.setdefault(way, []).append(scores(labelled(rows, ids), test_file(name), "--use-labels"))
    table("Labels a class", "Macro-F1", "Calibration error")
    for way, each in runs.items():
        line(way, mean(run["macro_f1"] for run in each), mean(run["calibration_error"] for run in each))


def refusals() -> None:
    latenta("fit", corpora() / "bbc.train.jsonl.gz")
    openings = [{**row, "text": " ".join(row["text"].split()[:12])} for row in load("bbc", "test")]
    table("Given to a bbc model", "Share answered")
    for name, rows in [
        ("bbc", load("bbc", "test")),
        ("bbc, first twelve words", openings),
        *((other, load(other, "test")) for other in ["classic3", "stackoverflow", "clinc150"]),
    ]:
        answers = latenta("classify", save(rows, Path("test.jsonl"))).splitlines()
        line(name, mean(float(json.loads(answer)["topic"] is not None) for answer in answers))


def growth() -> None:
    """A hundred updates, each on 150 new posts of 20 Newsgroups."""
    rows = load("20ng", "train") + load("20ng", "test")
    latenta("fit", save(rows[:3000], Path("window.jsonl")))
    table("Update", "Topics", "Model, MB", "Seconds")
    for update in range(1, 101):
        window = save(rows[2850 + 150 * update :][:150], Path("window.jsonl"))
        start = time.perf_counter()
        latenta("update", window)
        seconds = time.perf_counter() - start
        if update in (1, 10, 50, 100):
            line(update, latenta("topics").count("\n"), round(Path("model.latenta").stat().st_size / 1e6), seconds)


def embedder() -> None:
    table("Corpus", "Words alone", "With the embedder", "Distilled")
    for name in ["banking77", "clinc_domains", "huffpost", "stackoverflow", "tickets"]:
        rows = load(name, "train")
        train, count = save(rows, Path("train.jsonl")), ["--topics", classes(rows)]
        modes = [[], ["--embedder", EMBEDDER], ["--embedder", EMBEDDER, "--distil"]]
        line(name, *(scores(train, test_file(name), *count, *mode)["macro_f1"] for mode in modes))


if __name__ == "__main__":
    os.environ["LATENTA_CORPORA"] = str(corpora().resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in [topics, labels, refusals, growth, embedder]:
            if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
                job()
