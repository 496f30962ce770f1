"""Fits every model of Figure 3, and keeps what the other figures need."""

import functools
import itertools
import sys
from concurrent.futures import Future
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from benchmark import native, peers
from benchmark.measuring import processes
from benchmark.workshop import Row, cached, log_ratings, ratings, texts
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVR

import ctrf

CTRF_MARGIN, CTRF_MLE = "sCTRF (max-margin)", "sCTRF (MLE)"
CDTM_MARGIN, CDTM_MLE = "sCdTM (max-margin)", "sCdTM (MLE)"
MEDLDA, SLDA = "Featureless (max-margin)", "Featureless (MLE)"
HTMM, TOMOTOPY = "Sentence topics + SVR", "tomotopy sLDA"
SVR_COUNTS, SVR_TFIDF = "SVR on word counts", "SVR on TF-IDF"

UNLINKED = native.PAPER | {"links": "none"}
SUPERVISED: dict[str, tuple[native.Settings, Any]] = {
    CTRF_MARGIN: (native.PAPER, "maxmargin"),
    CTRF_MLE: (native.PAPER, "mle"),
    CDTM_MARGIN: (UNLINKED, "maxmargin"),
    CDTM_MLE: (UNLINKED, "mle"),
    MEDLDA: (native.FEATURELESS, "maxmargin"),
    SLDA: (native.FEATURELESS, "mle"),
}
TIED: native.Settings = native.FEATURELESS | {"links": "neighbours", "link_strength": 10}

#: Figure 5's features, by the paper's names.
FEATURES = {
    "Default": "default",
    "Pos-JJ": "positive_adjective",
    "Re-Pos-JJ": "denied_positive_adjective",
    "Neg-JJ": "negative_adjective",
    "Re-Neg-JJ": "denied_negative_adjective",
}
SHOWN_TOPICS = 5, 10, 15
TABLE_TOPICS, TABLE_WORDS = 10, 15
SLDA_ITERATIONS, SLDA_INFERENCES = 200, 5

Fit = dict[str, Any]
#: By model and number of topics, one for each seed.
Fits = dict[str, dict[int, list[Fit]]]


@dataclass(frozen=True)
class Study:
    train: list[Row]
    test: list[Row]
    seeds: int
    output: Path
    quick: bool

    @property
    def topic_counts(self) -> tuple[int, ...]:
        return SHOWN_TOPICS if self.quick else (*SHOWN_TOPICS, 20, 25)

    @property
    def levels(self) -> list[int]:
        """The whole ratings by which Figure 4 groups reviews."""
        return sorted({round(rating) for rating in ratings(self.test)})

    def r2(self, log_predictions: Any) -> float:
        return float(r2_score(log_ratings(self.test), log_predictions))

    def svr(self, train_inputs: Any, test_inputs: Any) -> float:
        """The R² of a linear SVR whose C is chosen by cross-validation on the training set."""
        responses = np.array(log_ratings(self.train))
        machine = LinearSVR(epsilon=0.1, loss="squared_epsilon_insensitive", dual=False)
        folds = KFold(3, shuffle=True, random_state=1)
        search = GridSearchCV(machine, {"C": np.logspace(-4, 1, 11)}, cv=folds)
        search.fit(train_inputs, responses - responses.mean())
        return self.r2(search.predict(test_inputs) + responses.mean())


def _supervised(study: Study, name: str, topics: int, seed: int) -> Fit:
    settings, method = SUPERVISED[name]
    estimator = ctrf.Regressor(
        topics, method=method, seed=seed, threads=1, log_response=True, **settings
    )
    model = estimator.fit(texts(study.train), ratings(study.train)).model_
    result = estimator.infer(texts(study.test))
    fit: Fit = {"r2": study.r2(np.log(result.predictions[:, 0]))}
    if name not in (CTRF_MARGIN, MEDLDA) or topics not in SHOWN_TOPICS:
        return fit
    shares, levels = result.topics.astype(float), np.round(ratings(study.test))
    # Adding one number to a feature's weights in every topic changes nothing, so centre them.
    means = dict(zip(model.features, model.feature_means, strict=True))
    return fit | {
        "shares": [shares[levels == level].mean(axis=0).tolist() for level in study.levels],
        "topic_ratings": (ratings(study.test) @ shares / shares.sum(axis=0)).tolist(),
        "weights": {
            label: (means[feature] - means[feature].mean()).tolist()
            for label, feature in FEATURES.items()
            if feature in means
        },
        "words": native.top_words(model, TABLE_WORDS),
    }


def _tied(study: Study, topics: int, seed: int) -> Fit:
    model = ctrf.TopicModel(topics, seed=seed, threads=1, **TIED).fit(texts(study.train))
    train, test = (model.transform(texts(rows)) for rows in (study.train, study.test))
    scaler = StandardScaler().fit(train)
    return {"r2": study.svr(scaler.transform(train), scaler.transform(test))}


def _tomotopy(study: Study, tokens: list[peers.Tokens], topics: int, seed: int) -> Fit:
    iterations = 5 if study.quick else SLDA_ITERATIONS

    def fit() -> Fit:
        model = peers.slda(tokens[0], log_ratings(study.train), topics, seed)
        model.train(iterations, workers=1)
        draws = [peers.slda_predict(model, tokens[1], 10)[1] for _ in range(SLDA_INFERENCES)]
        return {"r2": study.r2(np.mean(draws, axis=0))}

    settings = version("tomotopy"), iterations, SLDA_INFERENCES, peers.RESPONSE_VARIANCE
    return cached(study.output, [*settings, topics, seed, tokens, *_responses(study)], fit)


def _word_svr(study: Study, tokens: list[peers.Tokens], name: str) -> Fit:
    def fit() -> Fit:
        tfidf = functools.partial(TfidfVectorizer, sublinear_tf=True)
        terms = (CountVectorizer if name == SVR_COUNTS else tfidf)(analyzer=list, min_df=2)
        return {"r2": study.svr(terms.fit_transform(tokens[0]), terms.transform(tokens[1]))}

    return cached(study.output, [name, version("scikit-learn"), tokens, *_responses(study)], fit)


def _responses(study: Study) -> list[list[float]]:
    return [ratings(study.train), ratings(study.test)]


def run(study: Study, jobs: int) -> Fits:
    tokens = [native.tokens(rows, native.PAPER) for rows in (study.train, study.test)]
    seeds = range(1, study.seeds + 1)
    with processes(jobs) as pool:
        pending: dict[tuple[str, int, int], Future[Fit]] = {}
        for name in SVR_COUNTS, SVR_TFIDF:  # they have neither topics nor seeds
            job = pool.submit(_word_svr, study, tokens, name)
            pending |= {(name, k, seed): job for k in study.topic_counts for seed in seeds}
        for k, seed in itertools.product(study.topic_counts, seeds):
            for name in SUPERVISED:
                pending[name, k, seed] = pool.submit(_supervised, study, name, k, seed)
            pending[HTMM, k, seed] = pool.submit(_tied, study, k, seed)
            pending[TOMOTOPY, k, seed] = pool.submit(_tomotopy, study, tokens, k, seed)
        fits: Fits = {name: {} for name in (*SUPERVISED, HTMM, TOMOTOPY, SVR_COUNTS, SVR_TFIDF)}
        try:
            for (name, k, seed), job in pending.items():
                fits[name].setdefault(k, []).append(job.result())
                if name == TOMOTOPY:
                    print(f"K = {k}, seed {seed}: done", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)
    return fits


def scores(fits: Fits, name: str) -> Any:
    """R², as numbers of topics by seeds."""
    return np.array([[fit["r2"] for fit in by_seed] for by_seed in fits[name].values()])
