"""The figures of docs/summary.md."""

import json
import os
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy.stats import spearmanr

from .results import Table, duration, size
from .workshop import Workshop, run, texts

ROOT = Path(__file__).resolve().parents[2]
LOW_RATING = 2
QUOTED = {"lounge": "train", "restaurants": "train", "hotel": "test"}
QUOTES_A_SIDE = 3


def seeded_model(shop: Workshop, name: str, split: str, seed: int = 1) -> Path:
    model, seeds = shop.scratch / f"{name}.ctrf", shop.data / name / "seeds.txt"
    options = "--seed-words", seeds, "--seed", seed, "-o", model
    run(shop.program(), "fit", shop.file(name, split), *options)
    return model


def topics_of(shop: Workshop, name: str, split: str, seed: int = 1) -> list[dict[str, Any]]:
    model = seeded_model(shop, name, split, seed)
    found = run(shop.program(), "summarize", model, shop.file(name, split), "--format", "json")
    return list(json.loads(found)["topics"])


def measure_lounge(shop: Workshop) -> list[Table]:
    reviews, rows = shop.rows("lounge", "train"), []
    for seed in range(1, 1 + shop.scaled(5, 1)):
        topics = topics_of(shop, "lounge", "train", seed)
        rated = {t["name"]: [r[t["name"]] for r in reviews if r.get(t["name"])] for t in topics}
        aspects = [topic for topic in topics if rated[topic["name"]]]
        low = [fmean(stars <= LOW_RATING for stars in rated[a["name"]]) for a in aspects]
        agreement = spearmanr(low, [aspect["complaints"] for aspect in aspects]).statistic
        top = max(topics, key=lambda topic: topic["complaints"])
        rows.append([str(seed), top["name"], f"{top['complaints']:.0%}", f"{agreement:.2f}"])
    method = f"Spearman's ρ is against the share of each aspect's ratings up to {LOW_RATING}."
    return [Table("Complaints on lounge", ["Seed", "Top complaint", "Its rate", "ρ"], rows, method)]


def measure_quotes(shop: Workshop) -> list[Table]:
    rows = []
    for name, split in QUOTED.items():
        named = len((shop.data / name / "seeds.txt").read_text().strip().splitlines())
        rows += [
            [name, topic["name"], side, quote]
            for topic in topics_of(shop, name, split)[:named]
            for side in ("complaint", "praise")
            for quote in topic[f"{side}_quotes"][:QUOTES_A_SIDE]
        ]
    method = "To be read: is each on its topic, and of its side?"
    return [Table("Quotes of named topics", ["Data", "Topic", "Side", "Quote"], rows, method)]


def measure_cost(shop: Workshop) -> list[Table]:
    model, documents = seeded_model(shop, "hotel", "train"), shop.scratch / "documents.txt"
    lines = (" ".join(text.split()) + "\n" for text in texts(shop.rows("hotel", "large")))
    documents.write_text("".join(lines), "utf-8")
    rows, peak = [], shop.scratch / "peak"
    cases = [(60_000, 0), (60_000, 100), (1_000_000, 100_000)]
    for reviews, groups in [(1000, 100)] if shop.quick else cases:
        timer = shop.program("time_summary"), model, documents, reviews, groups
        spent = json.loads(run("time", "-f", "%M", "-o", peak, *timer))
        added = f"{spent['summarizing'] / spent['inferring']:.0%}"
        memory = size(1024 * int(peak.read_text()))
        rows.append([f"{reviews:,}", f"{groups:,}", duration(spent["inferring"]), added, memory])
    columns = "Reviews", "Groups", "Inference with mentions", "The summary adds", "Peak memory"
    method = (
        "CPU time in C, on one thread. The reviews are the 60,000 of hotel/large, repeated as "
        "needed. Those with a group have a date too."
    )
    return [Table("The cost of a summary", columns, rows, method)]


def measure_recommender(shop: Workshop) -> list[Table]:
    files = (shop.file("instruments", split) for split in ("train", "test"))
    path = os.pathsep.join(sys.path)
    printed = run("env", f"PYTHONPATH={path}", sys.executable, ROOT / "examples/ease.py", *files)
    rows = [line.split("; ") for line in printed.splitlines()]
    return [Table("A recommender on instruments", ["Alone", "With the text"], rows)]
