"""The experiments of Fernandes, Artífice and Fonseca (KDIR 2011) on ten newsgroups: docs/paper.md and its plot."""

from __future__ import annotations

import random
import tempfile
from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt
from common import Row, line, load, save, scores, svm_f1, table

GROUPS = [
    "comp.graphics", "misc.forsale", "rec.autos", "rec.sport.baseball", "sci.crypt", "sci.med", "sci.space",
    "soc.religion.christian", "talk.politics.guns", "talk.politics.mideast",
]  # fmt: skip
DIMS = [10, 20, 35, 50, 75, 100, 155, 235, 320, 450, 640]
ESTIMATES = {320: 100, 640: 155, 1280: 235}


def draws(rows: list[Row], size: int) -> list[list[Row]]:
    """Five samples with as many texts from each group."""
    groups = [[row for row in rows if row["label"] == group] for group in GROUPS]
    return [[row for group in groups for row in random.Random(draw).sample(group, size // 10)] for draw in range(5)]


def main(scratch: Path) -> None:
    train, test_rows = load("20ng", "train"), [row for row in load("20ng", "test") if row["label"] in GROUPS]
    test = save(test_rows, scratch / "test.jsonl")

    def f1(size: int, *options: object) -> float:
        fits = (
            scores(save(rows, scratch / "train.jsonl"), test, "--topics", 10, *options) for rows in draws(train, size)
        )
        return float(mean(fit["macro_f1"] for fit in fits))

    figure, panels = plt.subplots(1, 3, figsize=(10, 3.2), sharey=True, layout="constrained")
    table("Texts", "Estimate", "F1 at the estimate", "F1 at 100", "Best dimension", "F1 there")
    for panel, (size, estimate) in zip(panels, ESTIMATES.items(), strict=True):
        dims = [d for d in DIMS if d <= size]
        curve = {d: f1(size, "--dims", d) for d in dims}
        panel.plot(dims, list(curve.values()), "o-", label="Default pipeline")
        panel.plot(dims, [f1(size, "--dims", d, "--no-refine") for d in dims], "s--", label="Textbook pipeline")
        panel.axvline(estimate, color="grey", linestyle=":", label="The paper's estimate")
        panel.set(title=f"{size:,} texts", xlabel="Dimension", xscale="log")
        panel.set_xticks([10, 30, 100, 300], ["10", "30", "100", "300"])
        best = max(dims, key=curve.__getitem__)
        line(size, estimate, curve[estimate], curve[100], best, curve[best])
    panels[0].set_ylabel("Macro-F1")
    panels[2].legend(frameon=False)
    figure.savefig(Path(__file__).parents[1] / "docs/images/dimensions.png", dpi=90)

    table("Texts", "Latenta, no labels", "Linear SVM, every label")
    for size in [500, 1000]:
        line(size, f1(size), mean(svm_f1(rows, test_rows) for rows in draws(train, size)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
