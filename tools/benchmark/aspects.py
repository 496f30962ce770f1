"""Named topics and their mentions, against sentences that people labelled."""

import json
import sys
from pathlib import Path
from statistics import fmean

import numpy as np

from .results import Table
from .workshop import Row, Workshop, read_rows, run, texts

# The reviews that each set's models are fitted to.
SETS = {"restaurants": "train", "hotel": "large"}
EXAMPLES, FEW, SOME = 300, 400, 2500
Scores = dict[str, float]


def _seeds(shop: Workshop, data: str) -> dict[str, list[str]]:
    lines = (shop.data / data / "seeds.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.partition(":") for line in lines)
    return {name.strip(): [seed.strip() for seed in rest.split(",")] for name, _, rest in entries}


def _score(shop: Workshop, data: str, gold: Path, said: Path) -> Scores:
    seeds = shop.data / data / "seeds.txt"
    scores = run(sys.executable, shop.scorer, "mentions", gold, said, "--seeds", seeds)
    return dict(json.loads(scores))


def _score_model(shop: Workshop, data: str, model: Path, rows: list[Row]) -> Scores:
    gold, said = shop.write("gold", rows), model.with_suffix(".predictions")
    run(shop.program(), "predict", model, gold, "--mentions", into=said)
    return _score(shop, data, gold, said)


def _trial(shop: Workshop, data: str, variant: str, seed: int) -> Scores:
    rows, model = shop.rows(data, "aspects"), shop.scratch / "aspects.ctrf"
    train = shop.file(data, SETS[data])
    names = ";".join(_seeds(shop, data))
    flags: list[object] = [
        "--seed-words",
        names if "names" in variant else shop.data / data / "seeds.txt",
    ]
    if "corpus" in variant:
        flags += ["--vectors", "none"]
    if "few" in variant or "corpus" in variant:
        train = shop.write("few", read_rows(train, FEW if "few" in variant else SOME))
    if "examples" in variant:
        count = min(EXAMPLES, len(rows) // 2)
        step = len(rows) // count if "spread" in variant else 1
        chosen = range(0, count * step, step)
        flags += ["--examples", shop.write("examples", (rows[i] for i in chosen))]
        rows = [row for i, row in enumerate(rows) if i not in chosen]
    run(shop.program(), "fit", train, "-o", model, "--seed", seed, *flags)
    scores = _score_model(shop, data, model, rows)
    if data == "restaurants":
        scores["pair_f1"] = _score_model(shop, data, model, shop.rows(data, "mixed"))["pair_f1"]
    return scores


def _table(
    title: str, results: dict[str, dict[str, Scores]], keys: list[str], method: str
) -> Table:
    headings = {"choice": "Choice", "mention_f1": "Mention F1", "pair_f1": "With polarity"}
    rows = [
        [label, *(" / ".join(f"{scores[data][key]:.3f}" for data in SETS) for key in keys)]
        for label, scores in results.items()
    ]
    return Table(title, ["Given", *(headings[key] for key in keys)], rows, method, results)


def measure_named(shop: Workshop) -> list[Table]:
    variants = {
        "Five seeds a topic": "seeds",
        "Names alone": "names",
        f"Five seeds, and the first {EXAMPLES} sentences as examples": "examples",
        f"Five seeds, and {EXAMPLES} examples spread over the file": "spread examples",
        f"Five seeds, {SOME:,} reviews, no outside vectors": "corpus",
        f"Names alone, {SOME:,} reviews, no outside vectors": "names corpus",
        f"Five seeds, {FEW} reviews": "few",
    }
    results: dict[str, dict[str, Scores]] = {label: {} for label in variants}
    for label, variant in variants.items():
        for data in SETS:
            trials = [_trial(shop, data, variant, seed + 1) for seed in range(shop.scaled(3, 1))]
            results[label][data] = {key: fmean(one[key] for one in trials) for key in trials[0]}
    method = "Each cell is restaurants / hotel, as means of three seeds. Examples are not scored."
    return [_table("Named topics", results, ["choice", "mention_f1", "pair_f1"], method)]


def _score_peer(shop: Workshop, data: str, cosines: np.ndarray) -> Scores:
    """A sentence mentions its nearest aspect if the cosine passes the best threshold."""
    trials = []
    for threshold in np.quantile(cosines.max(axis=1), np.linspace(0, 0.7, shop.scaled(15, 2))):
        nearest = [[{"topic": int(row.argmax()), "polarity": None}] for row in cosines]
        said = (
            {"topics": row.tolist(), "mentions": mention if row.max() >= threshold else []}
            for row, mention in zip(cosines, nearest, strict=True)
        )
        trials.append(_score(shop, data, shop.file(data, "aspects"), shop.write("peer", said)))
    return max(trials, key=lambda scores: scores["mention_f1"])


def measure_minilm(shop: Workshop) -> list[Table]:
    from .minilm import MiniLM

    peer = MiniLM()
    results: dict[str, dict[str, Scores]] = {"Five seeds a topic": {}, "Names alone": {}}
    for data in SETS:
        sentences, seeds = peer.embed(texts(shop.rows(data, "aspects"))), _seeds(shop, data)
        centres = np.array([peer.embed(words).mean(axis=0) for words in seeds.values()])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        for scores, aspects in zip(
            results.values(), (centres, peer.embed(list(seeds))), strict=True
        ):
            scores[data] = _score_peer(shop, data, sentences @ aspects.T)
    method = (
        "Each cell is restaurants / hotel. all-MiniLM-L6-v2, in 8 bits, gives each sentence "
        "the aspect whose seeds' mean embedding is nearest, with the best threshold for these "
        "sentences."
    )
    return [_table("The MiniLM peer", results, ["choice", "mention_f1"], method)]
