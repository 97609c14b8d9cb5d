"""scikit-learn's quickest pipeline for the same job, as a program: `fit FILE TOPICS MODEL` or `classify MODEL FILE`."""

from __future__ import annotations

import json
import pickle
import sys
from pathlib import Path

import numpy as np
from sklearn import cluster, decomposition, feature_extraction, pipeline, preprocessing


def read(path: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def fit(path: str, topics: str, model: str) -> None:
    steps = pipeline.make_pipeline(
        feature_extraction.text.TfidfVectorizer(
            stop_words="english", min_df=5, max_df=0.5, sublinear_tf=True, dtype=np.float32
        ),
        decomposition.TruncatedSVD(100, random_state=0),
        preprocessing.Normalizer(copy=False),
        cluster.KMeans(int(topics), n_init=1, max_iter=100, random_state=0),
    )
    Path(model).write_bytes(pickle.dumps(steps.fit([row["text"] for row in read(path)])))


def classify(model: str, path: str) -> None:
    rows = read(path)
    topics = pickle.loads(Path(model).read_bytes()).predict([row["text"] for row in rows])
    for row, topic in zip(rows, topics.tolist(), strict=True):
        sys.stdout.write(json.dumps({"id": row["id"], "topic_id": topic}) + "\n")


if __name__ == "__main__":
    (fit if sys.argv[1] == "fit" else classify)(*sys.argv[2:])
