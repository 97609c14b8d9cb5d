"""`latenta stories`: its quality on labelled stories, and its time and memory on ever more dated headlines.

python benches/stories.py [quality|speed]
"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from itertools import accumulate
from pathlib import Path

from common import LATENTA, Row, latenta, line, load, save, table

VOCABULARY = 200_000
START = datetime(2030, 1, 1, tzinfo=timezone.utc)


def b_cubed(rows: list[Row], path: Path) -> tuple[float, float]:
    """Precision and F1 (Bagga and Baldwin 1998) of the stories in `path`, against the labels of `rows`."""
    found = [json.loads(row)["story_id"] for row in latenta("stories", path).splitlines()]
    labels = [row["label"] for row in rows]
    both, by_story, by_label = Counter(zip(found, labels)), Counter(found), Counter(labels)
    precision = sum(count**2 / by_story[story] for (story, _), count in both.items()) / len(rows)
    recall = sum(count**2 / by_label[label] for (_, label), count in both.items()) / len(rows)
    return precision, 2 * precision * recall / (precision + recall)


def headlines(count: int, days: int) -> Iterator[Row]:
    """Invented headlines, with words drawn by Zipf's law. Most events have one report, and a few have hundreds."""
    draw = random.Random(1)
    words = [f"w{rank}" for rank in range(VOCABULARY)]
    # Stop words would take the first ranks.
    weights = list(accumulate(1 / (rank + 30) for rank in range(VOCABULARY)))
    made = 0
    while made < count:
        own, day = draw.choices(words, cum_weights=weights, k=8), draw.uniform(0, days)
        for _ in range(min(int(draw.paretovariate(1.5)), 500, count - made)):
            text = " ".join(draw.sample(own, 5) + draw.choices(words, cum_weights=weights, k=3))
            yield {"id": str(made), "text": text, "date": (START + timedelta(day + draw.random())).isoformat()}
            made += 1


def quality(folder: Path) -> None:
    table("googlenews", "Headlines", "Precision", "F1")
    for split in ("train", "test"):
        rows = load("googlenews", split)
        line(split, len(rows), *b_cubed(rows, save(rows, folder / "labelled.jsonl")))


def speed(folder: Path) -> None:
    table("Headlines", "Days", "Seconds", "CPU seconds", "Peak MiB")
    for count, days in [(100_000, 365), (1_000_000, 3650), (1_000_000, 365), (1_000_000, 30)]:
        path = save(headlines(count, days), folder / "headlines.jsonl")
        start = time.perf_counter()
        process = subprocess.Popen([LATENTA, "stories", "--quiet", path], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("latenta stories failed")
        line(count, days, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or ["quality", "speed"]:
            {"quality": quality, "speed": speed}[part](Path(scratch))
