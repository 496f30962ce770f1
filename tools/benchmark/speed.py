"""ctrf against a fast peer for each job, on two data sets that it was tuned on, and one more."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sklearn.metrics import r2_score

import ctrf

from . import costs, fast_text, native, ridge, scale
from .measuring import side_by_side, timed
from .minilm import MiniLM
from .results import Table, duration, times
from .workshop import Row, Workshop, log_ratings, ratings, texts

#: With fastText's epochs, chosen on a fifth of each training set.
SETS = {"hotel": 50, "clothing": 5, "instruments": 5}
ASPECTS = ["quality", "price", "service", "size", "comfort"]
#: About two seconds of MiniLM.
MINILM_CHARACTERS = 150_000
RIDGE = "one bigram ridge fit"
LARGE_FIT = "Default fit on hotel's large set, two threads"


class Race(NamedTuple):
    job: str
    peer: str
    seconds: float
    peer_seconds: float


def _predicting(
    shop: Workshop, name: str, regressor: ctrf.Regressor, test: list[Row]
) -> tuple[list[Race], dict[str, float]]:
    documents, lines = texts(test), fast_text.tokenised(test)
    peer = fast_text.fit(shop.rows(name, "train"), SETS[name], shop.scratch)
    own, python, theirs = side_by_side(
        [
            native.Scorer(regressor.model_).job_from_texts(documents),
            lambda: regressor.infer(documents).contributions,
            lambda: fast_text.classify(peer, lines),
        ],
        shop.scaled(7, 1),
    )
    job, against = "Raw text to prediction and contributions", "fastText, given ready tokens"
    scores = {
        "ctrf": regressor.score(documents, ratings(test)),
        "fastText": r2_score(
            ratings(test), fast_text.expectations(fast_text.classify(peer, lines))
        ),
    }
    races = [
        Race(f"{job}, in C", against, own, theirs),
        Race(f"{job}, in Python", against, python, theirs),
    ]
    return races, scores


def _mentioning(shop: Workshop, model: ctrf.Model, test: list[Row], peer: MiniLM) -> Race:
    documents, aspects = texts(test), peer.embed(ASPECTS)
    characters = sum(map(len, documents))
    some = documents[:: 1 + characters // shop.scaled(MINILM_CHARACTERS, 3000)]
    theirs, _ = timed(lambda: peer.nearest_aspects(some, aspects))
    job = native.Scorer(model, mentions=True).job_from_texts(documents)
    own, _ = timed(job, shop.scaled(5, 1))
    theirs *= characters / sum(map(len, some))
    return Race("Raw text to mentions", "MiniLM, int8, in ONNX Runtime", own, theirs)


def _fitting(shop: Workshop, name: str, train: list[Row]) -> list[Race]:
    jobs: list[Callable[[], object]] = [
        lambda: native.fit(native.rated(train), {"topics": None}),
        lambda: ridge.ridge(2).fit(texts(train), log_ratings(train)),
    ]
    own, theirs = side_by_side(jobs, shop.scaled(3, 1))
    slda = costs.slda(shop, name)["fit"]
    return [Race("Default fit", RIDGE, own, theirs), Race("The same", "tomotopy sLDA", own, slda)]


def _paper_inference(shop: Workshop, name: str, train: list[Row], test: list[Row]) -> Race:
    model = native.fit(native.rated(train), native.PAPER)
    annotated = native.annotate(native.corpus(texts(test)), native.PAPER)
    own, _ = timed(native.Scorer(model).job(annotated), shop.scaled(5, 1))
    theirs = costs.slda(shop, name)["batch"]
    return Race("Paper preset, batch inference", "tomotopy at its fastest", own, theirs)


def _large_fit(shop: Workshop) -> Race:
    own, theirs = scale.large_fit(shop)["seconds"], scale.large_ridge(shop)["seconds"]
    return Race(LARGE_FIT, RIDGE, own, theirs)


def measure_peers(shop: Workshop) -> list[Table]:
    minilm, scores = MiniLM(), {}
    races: dict[tuple[str, str], dict[str, Race]] = {}
    for name in SETS:
        train, test = shop.rows(name, "train"), shop.rows(name, "test")
        regressor = ctrf.Regressor(threads=1).fit(texts(train), ratings(train))
        found, scores[name] = _predicting(shop, name, regressor, test)
        found += [_mentioning(shop, regressor.model_, test, minilm), *_fitting(shop, name, train)]
        found += [_large_fit(shop)] if name == "hotel" else []
        for race in [*found, _paper_inference(shop, name, train, test)]:
            races.setdefault(race[:2], {})[name] = race

    def cell(race: Race | None) -> str:
        if race is None:
            return ""
        ratio = times(race.peer_seconds / race.seconds)
        return f"{ratio} ({duration(race.seconds)} / {duration(race.peer_seconds)})"

    rows = [[*key, *(cell(by_set.get(name)) for name in SETS)] for key, by_set in races.items()]
    accuracy = ", ".join(f"{s['ctrf']:.3f} / {s['fastText']:.3f}" for s in scores.values())
    method = (
        "Each cell is how many times as fast ctrf is, then its time and the peer's, for the whole "
        "training or test set on one thread. Predictions take turns with fastText's, for a median "
        "of 7, and fits with ridge's, for a median of 3. MiniLM embeds each sentence and takes the "
        f"nearest aspect; it is timed once, on {MINILM_CHARACTERS:,} characters, and scaled to the "
        f"set. sLDA is timed once: {costs.SLDA_ITERATIONS} iterations on hotel, and elsewhere "
        f"{costs.SLDA_SAMPLE}, scaled to {costs.SLDA_ITERATIONS}. It infers with `together=True` "
        "and 5 iterations, from the same tokens as the paper preset. The large fit is the command, "
        f"with reading and saving. Test R² of ctrf / fastText, set by set: {accuracy}."
    )
    figures: dict[str, Any] = {
        f"{job}: {peer}": {name: race[2:] for name, race in by_set.items()}
        for (job, peer), by_set in races.items()
    }
    columns = ["Job", "Peer", *SETS]
    return [Table("Against the peers", columns, rows, method, figures | {"r2": scores})]
