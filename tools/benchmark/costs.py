"""Memory, latency, and accuracy against training time, beside the peers' on hotel."""

import sys
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import r2_score

from ctrf import Model

from . import native, peers, plotting, ridge
from .measuring import Gauge, alone, latency, timed
from .results import Table, duration, size, times
from .workshop import TOPICS, Row, Workshop, log_ratings, ratings, texts

Figures = dict[str, float]
LOG = {"log_response": True}
SINGLE_DOCUMENTS = 1000
NEAR_BEST = 0.95
SLDA_ITERATIONS = 500
#: Every iteration takes as long, so this many will do where only the time is wanted.
SLDA_SAMPLE = 50


def _hotel(shop: Workshop) -> tuple[list[Row], list[Row]]:
    return shop.rows("hotel", "train"), shop.rows("hotel", "test")


def _r2(test: list[Row], scorer: native.Scorer) -> float:
    return float(r2_score(log_ratings(test), np.log(scorer.predictions(len(test)))))


def _default(shop: Workshop, method: str) -> Figures:
    train, test = _hotel(shop)
    repeats = shop.scaled(3, 1)
    gauge = Gauge()
    fit, model = timed(lambda: native.fit(native.rated(train), LOG, method), repeats)
    memory = gauge.read()
    scorer = native.Scorer(model)
    single = latency(scorer.infer_text, texts(test)[:SINGLE_DOCUMENTS])
    batch, _ = timed(lambda: scorer.infer(native.corpus(texts(test))), repeats)
    return {"fit": fit, "batch": batch, "r2": _r2(test, scorer), **memory, **single}


def _paper(shop: Workshop, method: str) -> Figures:
    train, test = _hotel(shop)
    settings, repeats = native.PAPER | LOG, shop.scaled(3, 1)
    raw = native.corpus(texts(train))
    gauge = Gauge()
    annotated = native.annotate(raw, settings, ratings(train))
    fit, model = timed(lambda: native.fit(annotated, settings, method), repeats)
    memory = gauge.read()
    scorer = native.Scorer(model)
    batch, _ = timed(scorer.job(native.annotate(native.corpus(texts(test)), settings)), repeats)
    return {"fit": fit, "batch": batch, "r2": _r2(test, scorer), **memory}


def _ridge(shop: Workshop, longest: int) -> Figures:
    train, test = _hotel(shop)
    repeats = shop.scaled(3, 1)
    gauge = Gauge()
    fit, model = timed(lambda: ridge.ridge(longest).fit(texts(train), log_ratings(train)), repeats)
    memory = gauge.read()
    terms, linear = model[0], model[1]

    def predict(documents: list[str]) -> Any:
        """Ridge at its fastest: the pipeline would check the matrix again."""
        return terms.transform(documents) @ linear.coef_ + linear.intercept_

    single = latency(lambda text: predict([text]), texts(test)[:SINGLE_DOCUMENTS])
    batch, predictions = timed(lambda: predict(texts(test)), repeats)
    r2 = r2_score(log_ratings(test), predictions)
    return {"fit": fit, "batch": batch, "r2": r2, **memory, **single}


@cache
def slda(shop: Workshop, name: str) -> dict[str, Any]:
    return alone(_slda, shop, name)


def _slda(shop: Workshop, name: str) -> dict[str, Any]:
    train, test = shop.rows(name, "train"), shop.rows(name, "test")
    train_tokens, test_tokens = (native.tokens(rows, native.PAPER) for rows in (train, test))
    gauge = Gauge()
    model = peers.slda(train_tokens, log_ratings(train), TOPICS)
    fit, curve, memory = 0.0, [], Figures()
    steps = (25, 25, 50, 100, 300) if name == "hotel" else (SLDA_SAMPLE,)
    for iterations in (2, 3) if shop.quick else steps:
        fit += timed(partial(model.train, iterations, workers=1))[0]
        memory = memory or gauge.read()  # before inference adds to it
        predictions = peers.slda_predict(model, test_tokens, 5)[1]
        curve.append((fit, r2_score(log_ratings(test), predictions)))
    fit *= SLDA_ITERATIONS / sum(steps)
    batch = np.median([peers.slda_predict(model, test_tokens, 5)[0] for _ in range(5)])
    return {"fit": fit, "batch": batch, "r2": curve[-1][1], "curve": curve, **memory}


def _plot(jobs: dict[str, Any], path: Path) -> None:
    figure, [[axes]] = plotting.panels(7, 3.6)
    colours = [plotting.BLUE] * 2 + [plotting.GREEN] * 2 + [plotting.ORANGE] * 2 + [plotting.GREY]
    for (name, job), colour, marker in zip(jobs.items(), colours, "oDoDsvo", strict=True):
        points = job.get("curve", [(job["fit"], job["r2"])])
        line = "-" if "curve" in job else ""
        axes.plot(*np.transpose(points), marker + line, color=colour, label=name)
    axes.set(xscale="log", xlabel="Training time on one thread (seconds)", ylabel="Test R²")
    axes.xaxis.set_major_formatter("{x:g}")
    figure.legend(loc="outside right center", frameon=False)
    plotting.save(figure, path)


def measure_jobs(shop: Workshop) -> list[Table]:
    jobs: dict[str, Any] = {
        "ctrf default": alone(_default, shop, "mle"),
        "ctrf default, max-margin": alone(_default, shop, "maxmargin"),
        "ctrf paper preset": alone(_paper, shop, "mle"),
        "ctrf paper preset, max-margin": alone(_paper, shop, "maxmargin"),
        "bigram ridge": alone(_ridge, shop, 2),
        "unigram ridge": alone(_ridge, shop, 1),
        "tomotopy sLDA": slda(shop, "hotel"),
    }
    _plot(jobs, shop.output / "accuracy-against-time.png")
    default, _, paper, *_ = jobs.values()
    model, file = shop.scratch / "speed.ctrf", shop.file("hotel", "train")
    jobs["bigram ridge"]["process_bytes"] = shop.cost(
        sys.executable, ridge.__file__, file
    ).peak_bytes
    fit = shop.program(), "fit", file, "-o", model, "--log-response"
    default["process_bytes"] = shop.cost(*fit, "--threads", 1, "--topics", TOPICS).peak_bytes

    races = [
        ("Train the paper preset, from tokens", paper, "tomotopy sLDA", "fit"),
        ("Raw text to prediction and contributions", default, "bigram ridge", "batch"),
        ("The same", default, "unigram ridge", "batch"),
        ("One raw document, median", default, "bigram ridge", "median"),
        ("One raw document, 99th percentile", default, "bigram ridge", "p99"),
        ("Peak memory that the default fit adds", default, "bigram ridge", "added_bytes"),
        ("Peak memory of the whole process", default, "bigram ridge", "process_bytes"),
    ]
    rows = []
    for job, own, peer, key in races:
        show, theirs = size if key.endswith("bytes") else duration, jobs[peer][key]
        rows.append([job, show(own[key]), peer, show(theirs), times(theirs / own[key])])
    train, test = _hotel(shop)
    method = (
        f"hotel ({len(train):,} training and {len(test):,} test reviews), K = {TOPICS}, one "
        "thread, each model in a process of its own. Times are medians of 3 runs, but "
        "sLDA's 500 iterations run once. ctrf is called through its C API, and its fit includes "
        'its own tuning. "From tokens" starts after `ctrf_corpus_annotate`; tomotopy gets the same '
        "tokens, is not charged for building its documents, and infers with `together=True` and "
        "5 iterations. Ridge is one fit on sublinear TF-IDF, with its penalty chosen beforehand. "
        "Added memory is the rise in resident size over an interpreter that has loaded the same "
        "packages and texts, so neither side pays for Python. The whole process is `ctrf fit` "
        "against a Python that imports only scikit-learn."
    )
    models = [
        [name, duration(job["fit"]), f"{len(test) / job['batch']:,.0f}"]
        + [size(job["added_bytes"]), f"{job['r2']:.3f}"]
        for name, job in jobs.items()
    ]
    columns = ["Model", "Training", "Documents a second", "Added memory", "Test R²"]
    return [
        Table("Latency and memory", ["Job", "ctrf", "Peer", "Peer's", "Ratio"], rows, method, jobs),
        Table("The models that were timed", columns, models, "One seed; R² is of log ratings."),
    ]


def measure_ctm(shop: Workshop) -> list[Table]:
    train, test = _hotel(shop)
    coherence = peers.Coherence(texts(test))
    annotated = native.annotate(native.corpus(texts(train)), native.FEATURELESS)
    own = []
    for rounds in (1, 4) if shop.quick else (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48):
        settings = native.FEATURELESS | {"max_rounds": rounds, "tolerance": 0}
        seconds, model = timed(partial(native.fit, annotated, settings), shop.scaled(3, 1))
        own.append((seconds, coherence(native.top_words(model)), model.figures["rounds"]))
        if model.stop_reason == "converged":
            break
    peer = peers.topic_model("CT", native.tokens(train, native.FEATURELESS), TOPICS)
    theirs, seconds, most = [], 0.0, shop.scaled(200, 10)
    while peer.global_step < most:
        seconds += timed(lambda: peer.train(5, workers=1))[0]
        theirs.append((seconds, coherence(peers.top_words(peer)), peer.global_step))

    curves = {"ctrf": own, "tomotopy": theirs}
    # The sampler's NPMI wanders, so its best value would overstate where it ends.
    settled = float(np.median([npmi for _, npmi, _ in theirs[len(theirs) // 2 :]]))
    bests = [max(npmi for _, npmi, _ in own), settled]
    wanted = settled - (1 - NEAR_BEST) * abs(settled)
    target = min(wanted, bests[0])
    firsts = [next(point for point in curve if point[1] >= target) for curve in curves.values()]
    rows = [
        [name, duration(seconds), f"{passes:.0f}", f"{npmi:.3f}", f"{best:.3f}"]
        + [times(seconds / firsts[0][0])]
        for name, (seconds, npmi, passes), best in zip(curves, firsts, bests, strict=True)
    ]
    method = (
        f"The time to first reach an NPMI of {target:.3f} on the test reviews, from the same "
        f"tokens. tomotopy is checked every 5 of {most} iterations, and its level is the median "
        "over the second half. ctrf's time is a whole fit with that `max_rounds` and "
        "`tolerance=0`, and its level is the best of those fits. "
    ) + (
        f"The target is {NEAR_BEST:.0%} of tomotopy's level."
        if target == wanted
        else f"**ctrf does not reach {NEAR_BEST:.0%} of tomotopy's level**; the target is its own."
    )
    columns = ["CTM", "Time", "Rounds or iterations", "NPMI then", "Level", "Against ctrf"]
    figures = {"target": target, "reached": target == wanted, "seconds_npmi_passes": curves}
    return [Table("Unsupervised, to the same coherence", columns, rows, method, figures)]


def measure_model(shop: Workshop) -> list[Table]:
    train = shop.rows("hotel", "train")
    raw, repeats = native.rated(train), shop.scaled(9, 1)
    megabytes = sum(len(text.encode()) for text in texts(train)) / 1e6
    rows, figures = [], {}
    for preset in "default", "paper":
        settings, path = {"preset": preset, **LOG}, shop.scratch / f"{preset}.ctrf"
        native.fit(raw, settings).save(path)
        load, _ = timed(partial(Model.load, path), repeats)
        rate = megabytes / timed(partial(native.annotate, raw, settings), repeats)[0]
        own = megabytes / shop.time_internals(path, train)["annotation_seconds"]
        saved = path.stat().st_size
        figures[preset] = {"bytes": saved, "load": load, "annotation": own, "into_corpus": rate}
        rows.append([preset, size(saved), duration(load), f"{own:.0f} MB/s", f"{rate:.0f} MB/s"])
    method = (
        "Medians of 9 runs on hotel, on one thread. Annotation is what fitting and inference do to "
        "raw text: tokenising and, under the paper preset, the English features. The last column "
        "is `ctrf_corpus_annotate`, which also writes the tokens and features into a new corpus."
    )
    columns = ["Preset", "Model file", "Loading", "Annotation", "Into a corpus"]
    return [Table("Model files and annotation", columns, rows, method, figures)]
