"""How often `classify --mix` finds both halves of a joined text, and how often it splits a plain one."""

import json
import random
import tempfile
from pathlib import Path
from typing import Any

from common import Row, classes, latenta, line, load, save, table

TEXTS = 100


def mixes(texts: list[str], model: Path) -> list[dict[str, Any]]:
    rows = save(({"text": text} for text in texts), model.with_name("texts.jsonl"))
    return [json.loads(row) for row in latenta("classify", "-m", model, rows, "--mix").splitlines()]


def halves(first: Row, second: Row) -> str:
    """The first half of the shorter text, and as many words of the other."""
    words = [row["text"].split() for row in (first, second)]
    length = min(map(len, words)) // 2
    return " ".join(words[0][:length] + words[1][:length])


def measure(corpus: str, labels: tuple[str, str] | None, folder: Path) -> None:
    train, test, model = load(corpus, "train"), load(corpus, "test"), folder / "model.latenta"
    latenta("fit", save(train, folder / "train.jsonl"), "-o", model, "--topics", classes(train))
    plain = mixes([row["text"] for row in test], model)
    rng, pairs = random.Random(0), []
    while len(pairs) < TEXTS:
        a, b = rng.sample(range(len(test)), 2)
        ids, found = {plain[a]["topic_id"], plain[b]["topic_id"]}, (test[a]["label"], test[b]["label"])
        if found == labels if labels else found[0] != found[1] and len(ids - {None}) == 2:
            pairs.append((halves(test[a], test[b]), ids))
    joined = mixes([text for text, _ in pairs], model)
    both = [
        sum(
            len({part["topic_id"] for part in row["mix"] if part["share"] > least} & ids) == 2
            for row, (_, ids) in zip(joined, pairs)
        )
        for least in (1 / 4, 1 / 3)
    ]
    split = sum(len(row["mix"]) > 1 and row["mix"][1]["share"] > 1 / 3 for row in plain)
    line(corpus, " and ".join(labels or ["any two"]), *both, f"{100 * split / len(plain):.1f}")


table(
    "Corpus", "Halves", "Both over a quarter, of 100", "Both over a third", "Plain texts with a second over a third, %"
)
with tempfile.TemporaryDirectory() as name:
    for case in [("bbc", ("sport", "business")), ("bbc", None), ("agnews", None), ("de", None), ("20ng", None)]:
        measure(*case, Path(name))
