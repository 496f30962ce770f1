"""Accuracy in other languages, and the function words that reach their topics."""

import json
from statistics import fmean
from typing import Any

import numpy as np
import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC

from .results import Table
from .workshop import TOPICS, Row, Workshop, ratings, read_rows, run, texts

# Each data set's languages, as the Stopwords ISO collection names them.
SETS = {
    "chinese": ["zh"],
    "japanese": ["ja"],
    "thai": ["th"],
    "restaurants_fr": ["fr"],
    "yelp+restaurants_fr": ["en", "fr"],
}
MIXED_EACH = 2500
TOP_WORDS = 10


def _rows(shop: Workshop, data: str, split: str) -> list[Row]:
    parts = [shop.rows(name, split) for name in data.split("+")]
    rows = parts[0] if len(parts) == 1 else [row for part in parts for row in part[:MIXED_EACH]]
    return [{key: row[key] for key in ("text", "rating", "label") if key in row} for row in rows]


def _score(test: list[Row], predictions: Any) -> float:
    if "label" in test[0]:
        return fmean(row["label"] == said for row, said in zip(test, predictions, strict=True))
    return float(r2_score(ratings(test), predictions))


def _character_baseline(train: list[Row], test: list[Row]) -> float:
    terms = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2)
    if "label" in train[0]:
        search = GridSearchCV(LinearSVC(dual=True), {"C": [0.1, 0.3, 1]}, cv=3)
        targets: Any = [row["label"] for row in train]
    else:
        search = GridSearchCV(Ridge(), {"alpha": [0.1, 0.3, 1, 3]}, cv=3)
        targets = np.array(ratings(train))
    search.fit(terms.fit_transform(texts(train)), targets)
    return _score(test, search.predict(terms.transform(texts(test))))


def _function_words(language: str) -> set[str]:
    """The collection's English list has words such as "good", "room" and "order"."""
    return set(ENGLISH_STOP_WORDS if language == "en" else stopwordsiso.stopwords(language))


def _trial(shop: Workshop, data: str, seed: int) -> tuple[float, float]:
    """The test score, and the share of the topics' top words that are function words."""
    test, model = _rows(shop, data, "test"), shop.scratch / "language.ctrf"
    flags = ["--topics", TOPICS, "--seed", seed, "--threads", 1]
    flags += ["--classes"] if "label" in test[0] else []
    run(shop.program(), "fit", shop.write("train", _rows(shop, data, "train")), "-o", model, *flags)
    said = read_rows(shop.predict(model, shop.write("test", test)))
    score = _score(test, [row.get("label", row.get("prediction")) for row in said])
    topics = json.loads(run(shop.program(), "topics", model, "--format", "json"))
    listed = set().union(*map(_function_words, SETS[data]))
    return score, fmean(word in listed for topic in topics for word in topic["words"][:TOP_WORDS])


def measure_scripts(shop: Workshop) -> list[Table]:
    rows, figures = [], {}
    for data in SETS:
        trials = [_trial(shop, data, seed) for seed in range(1, shop.scaled(3, 1) + 1)]
        score, listed = (fmean(column) for column in zip(*trials, strict=True))
        baseline = _character_baseline(_rows(shop, data, "train"), _rows(shop, data, "test"))
        figures[data] = {"score": score, "baseline": baseline, "function_words": listed}
        rows.append([data, f"{score:.3f}", f"{baseline:.3f}", f"{listed:.1%}"])
    method = (
        "Test R², or accuracy on thai; means of three seeds. The baseline is ridge, or on thai a "
        "linear SVM, on TF-IDF of character 1- to 3-grams, with its penalty cross-validated on the "
        f"training set. The last column is the share of the {TOP_WORDS} top words of {TOPICS} "
        "topics that are on the Stopwords ISO lists or, for English, scikit-learn's."
    )
    columns = ["Data", "ctrf", "Character n-grams", "Function words"]
    return [Table("Other languages", columns, rows, method, figures)]
