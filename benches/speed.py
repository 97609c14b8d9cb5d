"""The tables of docs/speed.md, from whole processes. Arguments choose among: peers, threads, features, formats, scale.

Needs GNU time, and for one row Debian's fasttext.
"""

from __future__ import annotations

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import LATENTA, Row, classes, corpora, latenta, line, load, save, table

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
CORPORA = ["20ng", "bbc", "stackoverflow"]
RESULT = "other.latenta"


def run(*command: object, runs: int = 5) -> tuple[float, float]:
    """The seconds and the peak MiB of the quickest run."""
    # Settings that hold OpenBLAS to older kernels would slow the peer.
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", *map(str, command)],
            env=env,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        results.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(results)


def repeated(rows: list[Row], size: int) -> list[Row]:
    return rows * -(-size // sum(len(json.dumps(row)) for row in rows))


def peers() -> None:
    table("Corpus", "Job", "Seconds", "scikit-learn", "Times as fast", "MiB", "scikit-learn")
    for name in CORPORA:
        rows, test = load(name, "train"), load(name, "test")
        train, count = save(rows, Path("train.jsonl")), classes(rows)
        jobs = [("`fit`", ["fit", train, "--topics", count], ["fit", train, count, "model.pickle"])]
        for job, some in [("`classify`, 50 MB", repeated(test, 50_000_000)), ("`classify`, one document", test[:1])]:
            path = save(some, Path(f"{len(some)}.jsonl"))
            jobs.append((job, ["classify", path], ["classify", "model.pickle", path]))
        for job, ours, theirs in jobs:
            (seconds, memory), (their_seconds, their_memory) = run(LATENTA, *ours), run(*PEER, *theirs, runs=2)
            line(
                name, job, seconds, their_seconds, f"{their_seconds / seconds:.1f}", round(memory), round(their_memory)
            )


def threads() -> None:
    table("Two threads against one", "`fit`", "`classify`, 50 MB")
    for name in CORPORA:
        rows = load(name, "train")
        train, batch = (
            save(rows, Path("train.jsonl")),
            save(repeated(load(name, "test"), 50_000_000), Path("batch.jsonl")),
        )
        gains = []
        for job in [["fit", train, "--topics", classes(rows)], ["classify", batch]]:
            # In turns, so that a slow spell of the machine meets both.
            rounds = [[run(LATENTA, *job, "--threads", count, runs=1)[0] for count in [1, 2]] for _ in range(10)]
            one, two = map(min, zip(*rounds, strict=True))
            gains.append(f"{one / two:.2f}")
        line(name, *gains)


def features() -> None:
    rows, test = load("20ng", "train"), repeated(load("20ng", "test"), 50_000_000)
    train, batch = save(rows, Path("train.jsonl")), save(test, Path("batch.jsonl"))
    tests = save(load("20ng", "test"), Path("test.jsonl"))
    few = save((row if index < 100 else {**row, "label": ""} for index, row in enumerate(rows)), Path("few.jsonl"))
    latenta("fit", train, "--topics", 20)
    latenta("fit", train, "-o", "tree.latenta")
    table("On 20ng", "Seconds", "MiB")
    fits = ["--topics 20", "--topics auto", "--topics 100", "--topics 1000"]
    jobs = {
        f"`fit {options}`": ["fit", train, "-o", RESULT, *options.split()]
        for options in [*fits, "--topics 20 --centering centered"]
    }
    jobs |= {
        "`fit --categories`": ["fit", train, "-o", RESULT, "--categories", corpora() / "20ng.categories.toml"],
        "`fit --use-labels`": ["fit", few, "-o", RESULT, "--use-labels"],
        "`suggest --count 100`": ["suggest", few, "--count", 100],
        "`update`": ["update", tests, "-o", RESULT],
        "`report`": ["report", train, "-o", "report.html"],
        "`evaluate`, 50 MB": ["evaluate", batch],
        "`vectors`, 50 MB": ["vectors", batch, "-o", "vectors.npy"],
        "`search`, 50 MB": ["search", "space shuttle", batch],
        "`classify`, 50 MB": ["classify", batch],
        "`classify`, 50 MB, two levels": ["classify", batch, "-m", "tree.latenta"],
    }
    for job, command in jobs.items():
        seconds, memory = run(LATENTA, *command, runs=3)
        line(job, seconds, round(memory))
    Path("train.txt").write_text("".join(f"__label__{row['label']} {' '.join(row['text'].split())}\n" for row in rows))
    Path("batch.txt").write_text("".join(" ".join(row["text"].split()) + "\n" for row in test))
    run("fasttext", "supervised", "-input", "train.txt", "-output", "fasttext", "-thread", 2, runs=1)
    seconds, memory = run("fasttext", "predict-prob", "fasttext.bin", "batch.txt", runs=2)
    line("`fasttext predict-prob`, the same texts", seconds, round(memory))


def formats() -> None:
    import pyarrow as pa
    from pyarrow import csv, parquet

    latenta("fit", corpora() / "agnews.train.jsonl.gz", "--topics", 4)
    table("`classify`, agnews", "MB of text", "MB a second", "MiB")
    for size in [50_000_000, 500_000_000]:
        rows = repeated(load("agnews", "test"), size)
        megabytes, columns = sum(len(row["text"]) for row in rows) / 1e6, pa.Table.from_pylist(rows)
        save(rows, Path("batch.jsonl"))
        csv.write_csv(columns, "batch.csv")
        parquet.write_table(columns, "batch.parquet", use_dictionary=False)
        for name, extension in [("JSON Lines", "jsonl"), ("CSV", "csv"), ("Parquet", "parquet")]:
            seconds, memory = run(LATENTA, "classify", f"batch.{extension}", runs=2)
            line(name, round(megabytes), round(megabytes / seconds), round(memory))


def recombined() -> Iterator[Row]:
    """Endless documents of four passages from one newsgroup and two new words; one in 200 is made of finance news."""
    passages: dict[str, list[str]] = {}
    for row in load("20ng", "train") + [
        {**row, "label": "rare"} for row in load("r8", "train") if row["label"] == "acq"
    ]:
        words = row["text"].replace(">", " ").split()[:400]
        passages.setdefault(row["label"], []).extend(
            " ".join(words[at : at + 38]) for at in range(0, len(words) - 37, 38)
        )
    draw, groups = random.Random(0), sorted(set(passages) - {"rare"})
    for index in itertools.count():
        label = "rare" if index % 200 == 0 else draw.choice(groups)
        coined = [f"w{draw.randrange(index + 1):x}", f"v{index:x}"]
        yield {"id": str(index), "text": " ".join(draw.choices(passages[label], k=4) + coined), "label": label}


def rare_f1(test: Path) -> float:
    return float(next(c["f1"] for c in json.loads(latenta("evaluate", test))["classes"] if c["label"] == "rare"))


def scale() -> None:
    # Twenty newsgroups, the rare class, and the encoded files that one group is full of.
    table("`fit --topics 22`", "MB", "Seconds", "MiB", "F1 of the class with 0.5%")
    test = save(itertools.islice(recombined(), 20_000), Path("test.jsonl"))
    for count in [10_000, 100_000, 1_000_000]:
        train = save(itertools.islice(recombined(), count), Path("train.jsonl"))
        seconds, memory = run(LATENTA, "fit", train, "--topics", 22, runs=1)
        line(f"{count:,} documents", train.stat().st_size // 10**6, seconds, round(memory), rare_f1(test))
    seconds, memory = run("sh", "-c", 'cat "$1" | "$0" fit - --topics 22', LATENTA, train, runs=1)
    line("The million, from a pipe", train.stat().st_size // 10**6, seconds, round(memory), rare_f1(test))
    table("`classify`, one long document", "Seconds", "MiB")
    for megabytes in [2, 20]:
        text = " ".join(row["text"] for row in itertools.islice(recombined(), 1000 * megabytes))
        seconds, memory = run(LATENTA, "classify", save([{"text": text}], Path("long.jsonl")))
        line(f"{megabytes} MB", seconds, round(memory))


if __name__ == "__main__":
    os.environ["LATENTA_CORPORA"] = str(corpora().resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in [peers, threads, features, formats, scale]:
            if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
                job()
