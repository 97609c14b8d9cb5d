"""Times the Python package beside the command line and beside scikit-learn's quickest LSA and k-means.

    python python/benches/speed.py 20ng.train.jsonl.gz 20ng.test.jsonl.gz --topics 20 --command target/release/latenta

Each line of a corpus is a JSON object with a "text". The contenders take turns, and the best round of each is shown.
The command line's time includes starting it and reading its input, which it is given uncompressed.
"""

import argparse
import json
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from corpus import read
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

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
        print(f"{task:8} {name:13} {seconds:7.3f} s {seconds / best['python']:6.2f} x Python's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--topics", type=int, required=True)
    parser.add_argument("--command", default="latenta", help="the program to time as the command line")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    (train, _), (test, _) = read(args.train), read(args.test)
    ours, theirs = TopicClassifier(args.topics), scikit_learn(args.topics)
    with tempfile.TemporaryDirectory() as folder:
        old, new, model = (Path(folder, name) for name in ("train.jsonl", "test.jsonl", "model.latenta"))
        for path, texts in (old, train), (new, test):
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))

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
    calls = timeit.repeat(lambda: ours.predict([HEADLINE]), repeat=10_000, number=1)
    print(f"predict on one headline: a median of {median(calls) * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
