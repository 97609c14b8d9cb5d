"""What the benchmarks share: the corpora, the command, and the scikit-learn pipelines to compare with."""

from __future__ import annotations

import gzip
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, str]

LATENTA = os.environ.get("LATENTA", str(Path(__file__).parents[1] / "target/release/latenta"))


def corpora() -> Path:
    """The folder of NAME.train.jsonl.gz and NAME.test.jsonl.gz, whose rows have `id`, `text` and `label`."""
    return Path(os.environ.get("LATENTA_CORPORA") or sys.exit("LATENTA_CORPORA must name the folder of the corpora"))


def load(name: str, split: str) -> list[Row]:
    with gzip.open(corpora() / f"{name}.{split}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def save(rows: Iterable[Row], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def classes(rows: list[Row]) -> int:
    return len({row["label"] for row in rows})


def latenta(*arguments: object) -> str:
    return subprocess.run(
        [LATENTA, "--quiet", *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def scores(train: Path, test: Path, *options: object) -> dict[str, Any]:
    """Fits on one file and evaluates on another, with every answer forced."""
    model = train.with_name("model.latenta")
    topics = latenta("fit", train, "-o", model, *options).count("\n")
    return {"topics": topics, **json.loads(latenta("evaluate", "-m", model, test))["forced"]}


def svm_f1(train: list[Row], test: list[Row]) -> float:
    """Macro-F1 of a linear SVM that is given every training label."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import f1_score
    from sklearn.svm import LinearSVC

    terms = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=3, max_df=0.5)
    svm = LinearSVC(random_state=0).fit(terms.fit_transform(r["text"] for r in train), [r["label"] for r in train])
    return float(
        f1_score([r["label"] for r in test], svm.predict(terms.transform(r["text"] for r in test)), average="macro")
    )


def table(*header: str) -> None:
    """Starts a Markdown table."""
    print()
    line(*header)
    print("|---" * len(header) + "|")


def line(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
