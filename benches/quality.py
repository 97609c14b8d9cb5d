"""The tables of docs/quality.md. With `embedder` as its argument, the table of docs/embedder.md."""

from __future__ import annotations

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, pstdev

from common import classes, corpora, latenta, line, load, save, scores, table

SEEDS = range(3)


def main_table(scratch: Path) -> None:
    table("Corpus", "Classes", "Count given", "Textbook", "Count chosen", "Topics", "Named", "Calibration error")
    columns = []
    for name in sorted(path.name.split(".")[0] for path in corpora().glob("*.train.jsonl.gz")):
        rows, test = load(name, "train"), corpora() / f"{name}.test.jsonl.gz"
        train, count, categories = (
            save(rows, scratch / "train.jsonl"),
            classes(rows),
            corpora() / f"{name}.categories.toml",
        )
        modes = [["--topics", count], ["--topics", count, "--no-refine"], []]
        modes += [["--categories", categories]] if categories.exists() else []
        runs = [[scores(train, test, "--seed", seed, *mode) for seed in SEEDS] for mode in modes]
        f1 = [mean(run["macro_f1"] for run in mode) for mode in runs]
        chosen = ", ".join(str(run["topics"]) for run in runs[2])
        line(name, count, *f1[:3], chosen, *(f1[3:] or [""]), mean(run["calibration_error"] for run in runs[0]))
        columns.append(f1)
    line(
        "Mean",
        "",
        *(mean(f1[mode] for f1 in columns) for mode in range(3)),
        "",
        mean(f1[3] for f1 in columns if f1[3:]),
        "",
    )


def seeds_and_labels(scratch: Path) -> None:
    table("Corpus", "Standard deviation of accuracy, ten seeds", "Macro-F1 from five labels a class")
    for name in ["20ng", "agnews"]:
        rows, test = load(name, "train"), corpora() / f"{name}.test.jsonl.gz"
        train = save(rows, scratch / "train.jsonl")
        spread = pstdev(
            scores(train, test, "--topics", classes(rows), "--seed", seed)["accuracy"] for seed in range(10)
        )
        f1 = []
        for seed in SEEDS:
            seen: Counter[str] = Counter()
            partly = []
            for row in rows[300 * seed :] + rows[: 300 * seed]:
                seen[row["label"]] += 1
                partly.append(row if seen[row["label"]] <= 5 else {**row, "label": ""})
            f1.append(scores(save(partly, train), test, "--use-labels", "--seed", seed)["macro_f1"])
        line(name, spread, mean(f1))


def refusals(scratch: Path) -> None:
    model = scratch / "model.latenta"
    latenta("fit", corpora() / "bbc.train.jsonl.gz", "--topics", 5, "-o", model)
    openings = [{**row, "text": " ".join(row["text"].split()[:12])} for row in load("bbc", "test")]
    table("Given to a bbc model", "Share answered")
    for name, rows in [
        ("bbc", load("bbc", "test")),
        ("bbc, first twelve words", openings),
        *((n, load(n, "test")) for n in ["classic3", "stackoverflow"]),
    ]:
        answers = latenta("classify", "-m", model, save(rows, scratch / "test.jsonl")).splitlines()
        line(name, mean(float(json.loads(answer)["topic"] is not None) for answer in answers))


def subtopics(scratch: Path) -> None:
    from sklearn.metrics import normalized_mutual_info_score

    model, test = scratch / "model.latenta", corpora() / "20ng.test.jsonl.gz"
    table("20ng", "NMI of the leaves")
    for options in ["--topics 20", "--topics 6 --subtopics auto"]:
        latenta("fit", corpora() / "20ng.train.jsonl.gz", "-o", model, *options.split())
        answers = map(json.loads, latenta("classify", "-m", model, test, "--force").splitlines())
        leaves = [answer.get("subtopic") or answer["topic"] for answer in answers]
        line(
            f"`{options}`", float(normalized_mutual_info_score([row["label"] for row in load("20ng", "test")], leaves))
        )


def embedder(scratch: Path) -> None:
    table("Corpus", "Macro-F1 with the embedder")
    for name in ["agnews", "banking77", "huffpost", "stackoverflow"]:
        rows = load(name, "train")
        options = ["--topics", classes(rows), "--embedder", "all-MiniLM-L6-v2"]
        line(
            name, scores(save(rows, scratch / "train.jsonl"), corpora() / f"{name}.test.jsonl.gz", *options)["macro_f1"]
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for job in [embedder] if sys.argv[1:] == ["embedder"] else [main_table, seeds_and_labels, refusals, subtopics]:
            job(Path(folder))
