"""Times the Python package beside the command line and beside scikit-learn's quickest LSA and k-means.

    python python/benches/speed.py 20ng.train.jsonl.gz 20ng.test.jsonl.gz --topics 20 --command target/release/latenta

Each line of a corpus is a JSON object with a "text" and a "label"; the dates and groups for trends are made up. The
contenders take turns, and the best round of each is shown. Python is given pandas columns, except in fit and predict.
The command line's time includes starting it and reading its input, which it is given uncompressed.
"""

import argparse
import copy
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from corpus import read
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import latenta
from latenta import TopicClassifier

HEADLINE = "NASA delays the shuttle launch after an engine fault"


def scikit_learn(topics: int) -> Any:
    """32-bit floats, a small vocabulary and one start."""
    return make_pipeline(
        TfidfVectorizer(max_df=0.5, min_df=5, sublinear_tf=True, dtype=np.float32, stop_words="english"),
        TruncatedSVD(100, random_state=0),
        Normalizer(copy=False),
        KMeans(topics, n_init=1, max_iter=100, random_state=0),
    )


def race(task: str, rounds: int, python: Callable[[], Any], **others: Callable[[], Any]) -> None:
    contenders = {"python": python, **others}
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    for name, seconds in best.items():
        print(f"{task:9} {name:13} {seconds:7.3f} s {seconds / best['python']:6.2f} x Python's time")


def table(path: Path) -> Any:
    """A corpus, with a date every ten minutes and one of five groups."""
    texts, labels = read(path)
    dates = pd.date_range("2030-01-01", periods=len(texts), freq="10min")
    return pd.DataFrame({"text": texts, "label": labels, "date": dates, "rating": np.arange(len(texts)) % 5})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--topics", type=int, required=True)
    parser.add_argument("--command", default="latenta", help="the program to time as the command line")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    old_rows, new_rows = table(args.train), table(args.test)
    train, test = list(old_rows["text"]), list(new_rows["text"])
    ours, theirs = TopicClassifier(args.topics), scikit_learn(args.topics)
    with tempfile.TemporaryDirectory() as folder:
        old, new, model, other = (Path(folder, name) for name in ("train.jsonl", "test.jsonl", "model", "other"))
        for path, rows in (old, old_rows), (new, new_rows):
            rows.to_json(path, orient="records", lines=True, date_format="iso")
        unlabelled = Path(folder, "unlabelled.jsonl")
        new_rows[["text"]].to_json(unlabelled, orient="records", lines=True)

        def command(*words: object) -> None:
            subprocess.run([args.command, *map(str, words), "--quiet"], stdout=subprocess.DEVNULL, check=True)

        race(
            "fit",
            args.rounds,
            lambda: ours.fit(train),
            command_line=lambda: command("fit", old, "--topics", args.topics, "-o", model),
            scikit_learn=lambda: theirs.fit(train),
        )
        race(
            "predict",
            args.rounds,
            lambda: ours.predict(test),
            command_line=lambda: command("classify", "-m", model, new),
            scikit_learn=lambda: theirs.predict(test),
        )
        texts, reading = new_rows["text"], ("-m", model, new)
        tasks: dict[str, tuple[Callable[[], Any], tuple[object, ...]]] = {
            "classify": (lambda: ours.classify(texts), ("classify", *reading)),
            "mix": (lambda: ours.mix(texts), ("classify", "--mix", *reading)),
            "evaluate": (lambda: ours.evaluate(texts, new_rows["label"]), ("evaluate", *reading)),
            "trends": (lambda: ours.trends(texts, dates=new_rows["date"]), ("trends", *reading)),
            "trends by": (lambda: ours.trends(texts, by=new_rows["rating"]), ("trends", "--by", "rating", *reading)),
            "report": (
                lambda: ours.report(texts, y=new_rows["label"], dates=new_rows["date"]),
                ("report", "-o", "-", *reading),
            ),
            "stories": (lambda: latenta.stories(texts, dates=new_rows["date"]), ("stories", new)),
            "update": (lambda: copy.copy(ours).update(texts), ("update", "-o", other, *reading)),
            "labels": (
                lambda: TopicClassifier(use_labels=True).fit(old_rows["text"], old_rows["label"]),
                ("fit", old, "--use-labels", "-o", other),
            ),
            "suggest": (lambda: latenta.suggest(texts), ("suggest", unlabelled)),
        }
        for task, (python, words) in tasks.items():
            race(task, args.rounds, python, command_line=partial(command, *words))
    calls = timeit.repeat(lambda: ours.predict([HEADLINE]), repeat=10_000, number=1)
    print(f"predict on one headline: a median of {median(calls) * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
