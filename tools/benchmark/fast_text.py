"""fastText as a regressor: the ratings are classes, and a prediction is their expectation."""

import re
from pathlib import Path
from typing import Any

import fasttext
import numpy as np

from .workshop import Row, ratings, texts

SETTINGS = {"dim": 10, "wordNgrams": 2, "minCount": 2, "bucket": 1_000_000, "lr": 0.5}
_LABEL = "__label__"
_TOKEN = re.compile(r"\w+|[^\w\s]")


def tokenised(rows: list[Row]) -> list[str]:
    """fastText parts words at spaces alone, and keeps their case."""
    return [" ".join(_TOKEN.findall(text.lower())) for text in texts(rows)]


def fit(rows: list[Row], epochs: int, scratch: Path) -> Any:
    path = scratch / "fasttext.txt"
    lines = zip(ratings(rows), tokenised(rows), strict=True)
    path.write_text("".join(f"{_LABEL}{rating} {line}\n" for rating, line in lines), "utf-8")
    return fasttext.train_supervised(str(path), epoch=epochs, thread=1, verbose=0, **SETTINGS)


def classify(model: Any, lines: list[str]) -> Any:
    """The part of predicting that is timed."""
    return model.predict(lines, k=5)


def expectations(classified: Any) -> list[float]:
    return [
        float(np.average([float(label.removeprefix(_LABEL)) for label in labels], weights=chances))
        for labels, chances in zip(*classified, strict=True)
    ]
