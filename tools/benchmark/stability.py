"""Whether topics without seeds come back the same, and keep to one aspect each."""

import itertools
import json
import random
import sys
from pathlib import Path
from statistics import fmean

from .results import Table
from .workshop import TOPICS, Workshop, run

SEEDS = 1, 2, 3
SAMPLE = 0.9
RECURRING = {
    "lounge": ("lounge", "train", None),
    "hotel, 10,000": ("hotel", "large", 10_000),
    "restaurants, 10,000": ("restaurants", "train", 10_000),
    "clothing": ("clothing", "train", None),
    "restaurants_fr": ("restaurants_fr", "train", None),
}
LABELLED = {"restaurants": "train", "hotel": "large"}


def _fit(shop: Workshop, train: Path, seed: int) -> Path:
    model = shop.scratch / f"stability-{seed}.ctrf"
    run(shop.program(), "fit", train, "-o", model, "--topics", TOPICS, "--seed", seed)
    return model


def _score(shop: Workshop, metric: str, first: Path, second: Path, figure: str) -> float:
    return float(json.loads(run(sys.executable, shop.scorer, metric, first, second))[figure])


def _stability(shop: Workshop, data: str, split: str, most: int | None) -> float:
    rows = shop.rows(data, split)[:most]
    judged = shop.write("judged", rows[:2500])
    outputs = []
    for seed in SEEDS:
        sample = random.Random(seed).sample(rows, int(SAMPLE * len(rows)))
        outputs.append(shop.predict(_fit(shop, shop.write("sample", sample), seed), judged))
    pairs = itertools.combinations(outputs, 2)
    return fmean(_score(shop, "stability", *pair, "stability") for pair in pairs)


def _purity(shop: Workshop, data: str, split: str) -> float:
    gold = shop.file(data, "aspects")
    outputs = (shop.predict(_fit(shop, shop.file(data, split), seed), gold) for seed in SEEDS)
    return fmean(_score(shop, "mentions", gold, output, "purity") for output in outputs)


def measure_recurrence(shop: Workshop) -> list[Table]:
    figures = {name: _stability(shop, *source) for name, source in RECURRING.items()}
    rows = [[name, f"{value:.2f}"] for name, value in figures.items()]
    method = f"{TOPICS} topics; three fits, each with its own seed and {SAMPLE:.0%} sample."
    return [Table("Topics that two fits share", ["Data", "Stability"], rows, method, figures)]


def measure_purity(shop: Workshop) -> list[Table]:
    figures = {data: _purity(shop, data, split) for data, split in LABELLED.items()}
    rows = [[name, f"{value:.3f}"] for name, value in figures.items()]
    return [
        Table("Purity without seeds", ["Data", "Purity"], rows, "Means of three seeds.", figures)
    ]
