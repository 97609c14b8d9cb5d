"""The speed and memory of `trends` beside `classify`, on short dated texts, where counting costs most."""

import csv
import datetime
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import LATENTA, latenta, line, load, save, table

COMMANDS = [["classify"], ["trends"], ["trends", "--by", "shop"], ["trends", "--by", "price", "--period", "month"]]


def rows(texts: list[str], count: int) -> Iterator[dict[str, Any]]:
    for index in range(count):
        date = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc) + datetime.timedelta(
            days=365 * index / count
        )
        shop, price = f"shop {index % 37}", index * 7919 % 100_000 / 100
        yield {
            "id": index,
            "date": date.isoformat(timespec="seconds"),
            "shop": shop,
            "price": price,
            "text": texts[index % len(texts)],
        }


def cost(command: list[str], path: Path, model: Path) -> tuple[float, int]:
    """CPU seconds, and the most memory in MB."""
    process = subprocess.Popen([LATENTA, "--quiet", *command, path, "-m", model], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


with tempfile.TemporaryDirectory() as name:
    folder, train = Path(name), load("agnews", "train")[:10_000]
    model, texts = folder / "model.latenta", [row["text"] for row in train]
    latenta("fit", save(train, folder / "train.jsonl"), "-o", model, "--topics", 12)
    table("Input", "Documents", "Command", "CPU seconds", "Speed beside classify", "MB")
    for count in (100_000, 400_000):
        with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, next(rows(texts, 1)))
            writer.writeheader()
            writer.writerows(rows(texts, count))
        for path in (save(rows(texts, count), folder / "in.jsonl"), folder / "in.csv"):
            costs = [min(cost(command, path, model) for _ in range(2)) for command in COMMANDS]
            for command, (seconds, memory) in zip(COMMANDS, costs):
                line(path.suffix, count, " ".join(command), seconds, costs[0][0] / seconds, memory)
