"""Reads the benchmarks' corpora."""

import gzip
import json
from pathlib import Path


def read(path: Path) -> tuple[list[str], list[str | None]]:
    """The texts and labels of a JSON Lines file, which may be compressed with gzip."""
    data = path.read_bytes()
    rows = [json.loads(line) for line in (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()]
    return [row["text"] for row in rows], [row.get("label") for row in rows]
