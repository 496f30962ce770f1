"""The learning curve: accuracy from few reviews, and what each prior adds to it."""

import functools
import random
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.metrics import r2_score

from ctrf import Model

from . import baseline, fast_text
from .results import Table
from .workshop import Row, Workshop, cached, log_ratings, ratings, read_rows, run

SETS = "hotel", "yelp", "movie", "clothing"
LOGGED = "hotel"
FIRST_TESTED = 1500
PEER_SAMPLES = 2  # tuning them is most of the time
EPOCHS, LEVELS = (25, 100), 5


class Trial(NamedTuple):
    r2: float
    reported: float
    coverage: float


def _responses(data: str, rows: list[Row]) -> list[float]:
    return log_ratings(rows) if data == LOGGED else ratings(rows)


def _samples(shop: Workshop, data: str, size: int) -> list[list[Row]]:
    rows = shop.rows(data, "train")
    seeds = range(shop.scaled(5, 1))
    return [random.Random(seed).sample(rows, min(size, len(rows))) for seed in seeds]


@functools.cache
def _prior(shop: Workshop, data: str) -> Path:
    """A model of the other three sets, with each one's ratings scaled from 0 to 1."""
    rows = []
    for other in (name for name in SETS if name != data):
        given = shop.rows(other, "train")
        low, high = min(ratings(given)), max(ratings(given))
        rows += [{"text": r["text"], "rating": (r["rating"] - low) / (high - low)} for r in given]
    model = shop.scratch / f"all-but-{data}.ctrf"
    run(shop.program(), "fit", shop.write("others", rows), "-o", model, "--threads", 1)
    return model


def _trial(shop: Workshop, data: str, rows: list[Row], *flags: object) -> Trial:
    model, own = shop.scratch / "few.ctrf", ["--log-response"] if data == LOGGED else []
    run(shop.program(), "fit", shop.write("few", rows), "-o", model, "--threads", 1, *own, *flags)
    path = shop.file(data, "test")
    test, said = read_rows(path), read_rows(shop.predict(model, path))
    predicted = _responses(data, [{"rating": row["prediction"]} for row in said])
    pairs = zip(ratings(test), said, strict=True)
    return Trial(
        float(r2_score(_responses(data, test), predicted)),
        Model.load(model).figures["heldout_r2"],
        fmean(row["interval"][0] <= rating <= row["interval"][1] for rating, row in pairs),
    )


def _tfidf(shop: Workshop, data: str, rows: list[Row]) -> float:
    return baseline.ridge_r2(rows, shop.rows(data, "test"), data == LOGGED)


def _in_levels(rows: list[Row], given: list[float]) -> list[Row]:
    """fastText takes ratings as classes, so a fine scale is cut at its quantiles."""
    values = np.array(given)
    if len(set(given)) > LEVELS:
        levels = np.digitize(values, np.quantile(values, np.arange(1, LEVELS) / LEVELS))
        values = np.array([values[levels == level].mean() for level in levels])
    return [{**row, "rating": float(value)} for row, value in zip(rows, values, strict=True)]


def _fasttext(shop: Workshop, data: str, rows: list[Row]) -> float:
    """Its number of epochs is chosen on a fifth of the rows."""

    def r2(train: list[Row], test: list[Row], epochs: int) -> float:
        model = fast_text.fit(_in_levels(train, _responses(data, train)), epochs, shop.scratch)
        said = fast_text.expectations(fast_text.classify(model, fast_text.tokenised(test)))
        return float(r2_score(_responses(data, test), said))

    cut = len(rows) // 5
    best = max(EPOCHS, key=lambda epochs: r2(rows[cut:], rows[:cut], epochs))
    return r2(rows, shop.rows(data, "test"), best)


def _row(size: int, name: str, scores: dict[str, float], *rest: str) -> list[str]:
    cells = (f"{score:.3f}" for score in (*scores.values(), fmean(scores.values())))
    return [f"{size:,}", name, *cells, *rest]


def _peer_scores(
    shop: Workshop, size: int, peer: Callable[[Workshop, str, list[Row]], float]
) -> dict[str, float]:
    def score(data: str, rows: list[Row]) -> float:
        return cached(shop.output, [peer.__name__, data, rows], lambda: peer(shop, data, rows))

    samples = {data: _samples(shop, data, size)[:PEER_SAMPLES] for data in SETS}
    return {data: fmean(score(data, rows) for rows in each) for data, each in samples.items()}


def measure_curve(shop: Workshop) -> list[Table]:
    variants: dict[str, Callable[[str], list[object]]] = {
        "ctrf, `builtin_priors=false`": lambda _: ["--set", "builtin_priors=false"],
        "ctrf": lambda _: [],
        "ctrf, `--prior`": lambda data: ["--prior", _prior(shop, data)],
    }
    table, figures = [], {}
    for size in (100,) if shop.quick else (200, 1000):
        for name, peer in ("Tuned TF-IDF", _tfidf), ("fastText", _fasttext):
            figures[f"{size} {name}"] = scores = _peer_scores(shop, size, peer)
            table.append(_row(size, name, scores, "", ""))
        for name, flags in variants.items():
            trials = {
                data: [
                    _trial(shop, data, rows, *flags(data)) for rows in _samples(shop, data, size)
                ]
                for data in SETS
            }
            scores = {data: fmean(trial.r2 for trial in each) for data, each in trials.items()}
            every = [trial for each in trials.values() for trial in each]
            reported = f"{fmean(trial.reported for trial in every):.3f}"
            coverage = f"{fmean(trial.coverage for trial in every):.1%}"
            figures[f"{size} {name}"] = scores
            table.append(_row(size, name, scores, reported, coverage))
    method = (
        "Test R², on hotel of log ratings, as means of five random samples of the training set, or "
        "for the peers of the first two. "
        "The prior is a model of the other three sets. Reported is the held-out R² that the fit "
        "prints, and coverage that of the 90% intervals."
    )
    columns = ["Reviews", "Model", *SETS, "Mean", "Reported", "Coverage"]
    return [Table("The learning curve", columns, table, method, figures), _beside_roberta(shop)]


def _beside_roberta(shop: Workshop) -> Table:
    """ctrf on the reviews that the manual's RoBERTa figures were measured on."""
    figures = {}
    for data, size in ("clothing", 200), ("clothing", None), ("yelp", None):
        train, test = shop.rows(data, "train")[:size], shop.rows(data, "test")[:FIRST_TESTED]
        model = shop.scratch / "first.ctrf"
        run(shop.program(), "fit", shop.write("first", train), "-o", model, "--threads", 1)
        said = read_rows(shop.predict(model, shop.write("first-tested", test)))
        r2 = r2_score(ratings(test), [row["prediction"] for row in said])
        figures[f"{data}, {len(train):,}"] = float(r2)
    rows = [[name, f"{r2:.3f}"] for name, r2 in figures.items()]
    method = f"R² on the first {FIRST_TESTED:,} test reviews."
    return Table("Beside RoBERTa", ["Training reviews", "ctrf"], rows, method, figures)
