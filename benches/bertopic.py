"""Latenta beside BERTopic, both with no options: whole processes that fit on a corpus and classify its test split.

python benches/bertopic.py [DOCUMENTS]

It takes a few minutes, and needs GNU time and `pip install bertopic`.
DOCUMENTS cuts every split to that many, for a quick check.
"""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from common import LATENTA, line, load, save, table
from speed import run

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
# One corpus of short texts, and one of long.
CORPORA = ["googlenews", "bbc"]


def read(path: str) -> list[dict[str, str]]:
    return [json.loads(row) for row in Path(path).read_bytes().splitlines()]


def fit(path: str, model: str) -> None:
    from bertopic import BERTopic

    fitted = BERTopic(embedding_model=EMBEDDER).fit([row["text"] for row in read(path)])
    # The way of saving that BERTopic recommends. It also gives the quicker `transform`, which skips UMAP and HDBSCAN.
    fitted.save(model, serialization="safetensors", save_embedding_model=EMBEDDER)


def transform(path: str, model: str) -> None:
    from bertopic import BERTopic

    rows = read(path)
    topics, _ = BERTopic.load(model).transform([row["text"] for row in rows])
    for row, topic in zip(rows, topics, strict=True):
        print(json.dumps({"id": row["id"], "topic_id": int(topic)}))


def compare(folder: Path, most: int | None) -> None:
    from huggingface_hub import snapshot_download

    snapshot_download(EMBEDDER, allow_patterns=["*.json", "vocab.txt", "model.safetensors"])
    table("Corpus", "Job", "Documents", "Seconds", "BERTopic", "Times as fast", "MiB", "BERTopic")
    for name in CORPORA:
        ours, theirs = folder / f"{name}.latenta", folder / name
        for split, job, flag, their_job in [("train", "fit", "-o", "fit"), ("test", "classify", "-m", "transform")]:
            rows = load(name, split)[:most]
            path = save(rows, folder / f"{split}.jsonl")
            seconds, memory = run(LATENTA, job, path, flag, ours)
            their_seconds, their_memory = run(sys.executable, __file__, their_job, path, theirs, runs=1)
            ratio = round(their_seconds / seconds)
            line(name, f"`{job}`", len(rows), seconds, their_seconds, ratio, round(memory), round(their_memory))


if __name__ == "__main__":
    if len(sys.argv) == 4:
        # This file has the package's name, and would be imported in its place.
        sys.path.remove(str(Path(__file__).resolve().parent))
        {"fit": fit, "transform": transform}[sys.argv[1]](*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else None)
