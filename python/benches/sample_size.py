"""Prints macro-F1 on held-out texts against the size of the sample that a model learns from, as a Markdown table.

    python python/benches/sample_size.py FOLDER 20ng agnews stackoverflow

FOLDER holds NAME.train.jsonl.gz and NAME.test.jsonl.gz, with a "text" and a "label" on each line. A model is given the
number of labels, and never the labels. Each figure is a mean over the seeds, with every answer forced.
"""

import argparse
import random
from pathlib import Path
from statistics import mean

from corpus import read

from latenta import TopicClassifier

PER_TOPIC = (10, 25, 50, 100, 200, 400, 800)


def row(folder: Path, name: str, seeds: int) -> list[str]:
    (train, _), (test, labels) = (read(folder / f"{name}.{part}.jsonl.gz") for part in ("train", "test"))
    topics = len(set(labels))

    def macro_f1(size: int, seed: int) -> float:
        model = TopicClassifier(topics, random_state=seed).fit(random.Random(seed).sample(train, size))
        return float(model.evaluate(test, labels)["forced"]["macro_f1"])

    def cell(size: int) -> str:
        return f"{mean(macro_f1(size, seed) for seed in range(seeds)):.2f}" if size <= len(train) else ""

    cells = [cell(each * topics) for each in PER_TOPIC]
    return [name, str(topics), *cells, f"{cell(len(train))} ({len(train) // topics:,})"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()

    heading = ["Corpus", "Topics", *map(str, PER_TOPIC), "All (texts a topic)"]
    print("|", " | ".join(heading), "|\n|" + "---|" * len(heading))
    for name in args.names:
        print("|", " | ".join(row(args.folder, name, args.seeds)), "|", flush=True)


if __name__ == "__main__":
    main()
