"""What updates, copies, codes for "not rated" and balanced classes do to accuracy."""

import json
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from .results import Table
from .workshop import Row, Workshop, run

#: A data set, the reviews of the first fit, those of each update, and the number of updates.
NIGHTS = [
    ("clothing", 1000, 1000, 5),
    ("clothing", 1000, 600, 4),
    ("restaurants_fr", 300, 100, 24),
    ("yelp", 800, 800, 5),
]


def _fit(shop: Workshop, rows: list[Row], *options: object) -> str:
    """Returns the fit's summary."""
    path = shop.write("training", rows)
    words = [shop.program(), "fit", path, "-o", _model(shop), "--threads", 1, *options]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stderr


def _reported(summary: str, pattern: str) -> float:
    found = re.search(pattern, summary)
    return float(found[1]) if found else 0


def _model(shop: Workshop) -> Path:
    return shop.scratch / "retrained.ctrf"


def _evaluate(shop: Workshop, test: Path) -> dict[str, float]:
    words = ["eval", _model(shop), test, "--format", "json", "--threads", 1]
    return dict(json.loads(run(shop.program(), *words)))


def measure_nights(shop: Workshop) -> list[Table]:
    lines = []
    for name, first, each, nights in NIGHTS:
        rows, test = shop.rows(name, "train"), shop.file(name, "test")
        if shop.quick:
            first, each, nights = len(rows) // 2, len(rows) // 4, 2
        end = first + each * nights
        _fit(shop, rows[:end])
        at_once = _evaluate(shop, test)["r2"]
        _fit(shop, rows[:first])
        scores = [_evaluate(shop, test)["r2"]]
        for start in range(first, end, each):
            _fit(shop, rows[start : start + each], "--from", _model(shop))
            scores.append(_evaluate(shop, test)["r2"])
        worst = min(after - before for before, after in pairwise(scores))
        figures = [f"{score:.3f}" for score in (scores[0], scores[-1], at_once)]
        lines.append([f"{name}: {first:,}, then {nights} of {each:,}", *figures, f"{worst:+.4f}"])
    columns = ["Reviews", "First fit", "After the updates", "All at once", "Worst update"]
    return [Table("Nightly updates", columns, lines, "Test R².")]


def measure_copies(shop: Workshop) -> list[Table]:
    rows, test = shop.rows("clothing", "train"), shop.rows("clothing", "test")
    reviews, short = rows[:1000], _shortened(rows[:2000])
    verified = [{**row, "text": f"{row['text']} Verified purchase"} for row in reviews]
    large, hotel = shop.rows("hotel", "large"), shop.rows("hotel", "test")
    cases = {
        "1,000 reviews": (reviews, test),
        'With a copy of each that ends "Verified purchase"': (reviews + verified, test),
        "2,000 texts of eight words": (short, _shortened(test)),
        "Given twice": (short * 2, _shortened(test)),
        "Hotel's large set": (large, hotel),
        "Given 17 times": (large * 17, hotel),
    }
    lines = []
    for name, (training, tested) in cases.items():
        summary = _fit(shop, training)
        copies = _reported(summary, r"add no weight: (\d+)")
        scored = _evaluate(shop, shop.write("tested", tested))
        figures = [_reported(summary, r"R2 (\S+)"), scored["r2"], scored["coverage"]]
        lines.append([name, f"{copies:,.0f}", *(f"{figure:.3f}" for figure in figures)])
    columns = ["Documents", "Copies found", "Reported R²", "Test R²", "Coverage"]
    return [Table("Copies", columns, lines, "The first four are from clothing.")]


def _shortened(rows: list[Row]) -> list[Row]:
    return [{**row, "text": " ".join(row["text"].split()[:8])} for row in rows]


def measure_zeros(shop: Workshop) -> list[Table]:
    rows, test = shop.rows("clothing", "train")[:3000], shop.file("clothing", "test")
    coded = [{**row, "rating": row["rating"] if i % 10 else 0} for i, row in enumerate(rows)]
    lines = []
    for name, training, options in [
        ("No zeros", rows, []),
        ("Zeros kept as ratings", coded, ["--set", "check_ratings=false"]),
        ("With `--missing 0`", coded, ["--missing", "0"]),
    ]:
        _fit(shop, training, *options)
        lines.append([name, f"{_evaluate(shop, test)['r2']:.3f}"])
    method = "3,000 reviews of clothing, of which every tenth has its rating replaced by 0."
    return [Table("Zeros for not rated", ["Fit", "Test R²"], lines, method)]


def measure_balance(shop: Workshop) -> list[Table]:
    train, test = (
        [
            {"text": row["text"], "label": f"{row['rating']:g}"}
            for row in shop.rows("clothing", part)
        ]
        for part in ("train", "test")
    )
    lines = []
    for weights in "none", "balanced":
        for method in "mle", "maxmargin":
            _fit(shop, train, "--classes", "--class-weights", weights, "--method", method)
            scored = _evaluate(shop, shop.write("tested", test))
            keys = "accuracy", "balanced_accuracy", "log_loss"
            lines.append([weights, method, *(f"{scored[key]:.3f}" for key in keys)])
    columns = ["Class weights", "Method", "Accuracy", "Balanced accuracy", "Log loss"]
    return [Table("Balanced classes", columns, lines, "Clothing's stars as five classes.")]
