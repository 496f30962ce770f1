"""The same jobs through the C API, the command and Python."""

import warnings
from collections.abc import Callable
from functools import partial

import pandas

import ctrf

from . import native
from .measuring import timed
from .results import Table, duration
from .workshop import TOPICS, Row, Workshop, ratings, run, texts

Job = Callable[[], object] | None
INTERFACES = "C", "Command", "Python"


def _jobs(shop: Workshop, rows: list[Row]) -> dict[str, tuple[Job, Job, Job]]:
    documents, responses = texts(rows), ratings(rows)
    labels = [f"{rating:g} stars" for rating in responses]
    frame = pandas.DataFrame({"text": documents, "rating": responses, "label": labels})
    lines, table = shop.scratch / "reviews.jsonl", shop.scratch / "reviews.csv"
    frame.to_json(lines, orient="records", lines=True, force_ascii=False)
    frame.to_csv(table, index=False)
    rated, labelled = native.rated(rows), native.labelled(documents, labels)

    regressor = ctrf.Regressor(TOPICS, threads=1).fit(documents, responses)
    classifier = ctrf.Classifier(TOPICS, threads=1).fit(documents, labels)
    model, classes = shop.scratch / "ratings.ctrf", shop.scratch / "classes.ctrf"
    regressor.save(model)
    classifier.save(classes)

    def command(*words: object) -> Job:
        return partial(run, shop.program(), *words, "--threads", 1, "-o", shop.scratch / "output")

    def explain() -> None:
        result = regressor.infer(documents, "tokens")
        for row in range(len(documents)):
            result.explain(row)

    return {
        "Fit": (
            lambda: native.fit(rated, {}),
            command("fit", lines),
            lambda: ctrf.Regressor(TOPICS, threads=1).fit(documents, responses),
        ),
        "Predict": (
            native.Scorer(regressor.model_).job(rated),
            None,
            lambda: regressor.predict(documents),
        ),
        "Read JSON Lines and predict": (
            None,
            command("predict", model, lines),
            lambda: regressor.predict(pandas.read_json(lines, lines=True)["text"]),
        ),
        "Read CSV and predict": (
            None,
            command("predict", model, table, "--format", "csv"),
            lambda: regressor.predict(pandas.read_csv(table)["text"]),
        ),
        "Explain every token and sentence": (
            native.Scorer(regressor.model_, detail="tokens").job(rated),
            command("predict", model, lines, "--tokens", "--sentences"),
            explain,
        ),
        "Evaluate": (
            lambda: native.evaluate(regressor.model_, rated),
            command("eval", model, lines),
            lambda: regressor.evaluate(documents, responses),
        ),
        "Fit classes": (
            lambda: native.fit(labelled, {}),
            command("fit", lines, "--classes"),
            lambda: ctrf.Classifier(TOPICS, threads=1).fit(documents, labels),
        ),
        "Predict classes": (
            native.Scorer(classifier.model_).job(labelled),
            command("predict", classes, lines),
            lambda: classifier.predict(documents),
        ),
        "Write the report": (None, command("report", model, lines), None),
    }


def _measure(shop: Workshop, count: int, repeats: int) -> list[Table]:
    reviews = shop.rows("hotel", "large")[:count]
    warnings.simplefilter("ignore", ctrf.FitWarning)  # a small input teaches little

    def seconds(job: Callable[[], object]) -> float:
        first, _ = timed(job)
        return first if first > 1 or shop.quick else timed(job, repeats)[0]

    figures = {
        name: {way: seconds(job) for way, job in zip(INTERFACES, jobs, strict=True) if job}
        for name, jobs in _jobs(shop, reviews).items()
    }
    rows = [
        [name, *(duration(timings[way]) if way in timings else "" for way in INTERFACES)]
        for name, timings in figures.items()
    ]
    method = (
        f"The default model on one thread. Medians of {repeats}, or one run if it takes over a "
        "second. C starts from a filled corpus and Python from a list, or reads with pandas. The "
        "command's time includes starting, loading the model, reading and writing. Python's "
        "explanations are objects, one for each token. The classes are the five ratings."
    )
    title = f"Each interface on {len(reviews):,} hotel reviews"
    return [Table(title, ["Job", *INTERFACES], rows, method, figures)]


def measure_small(shop: Workshop) -> list[Table]:
    return _measure(shop, 100, 9)


def measure_large(shop: Workshop) -> list[Table]:
    return _measure(shop, shop.scaled(15000, 200), 3)
